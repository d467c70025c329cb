// Monte Carlo in the page: deal cards, and look each hand's score up in the game's tree.
// A score is as in showdown/ranking.py: the strength, and two bits for a role in a knockout.

const [SPOILER, VICTIM, ROLE_BITS] = [1, 2, 2];
const MOST_TRIES = 2 ** 14; // of one part-deal at one seat: a few milliseconds, so taps do not wait
const HANDS_A_DEAL = 30; // that a run may use on average: a full table, with room for misses
const FEWEST_DEALS = 30; // independent ones, the usual least for a normal interval
const SLICE = 10; // milliseconds of dealing without a pause, which is under one frame
const REDRAW = 150; // milliseconds between answers, so that the digits can be read
const Z = 1.959964; // for a 95% interval

// Uniform numbers from 0 up to 1, by Doty-Humphrey's sfc32. The seed is text.
function generator(seed) {
  const state = Int32Array.of(0, 0, 0, 1);
  function uniform() {
    const sum = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum;
    return (sum >>> 0) / 2 ** 32;
  }
  for (const letter of seed.padEnd(40)) {
    state[1] ^= letter.charCodeAt(0);
    uniform();
  }
  return uniform;
}

// A game's cards in a `pack`. At its front are the known cards: those in each seat's `hands`, and
// those that are `out` of play. Behind them, a stretch for each seat makes up its hand.
class Dealer {
  constructor(game, { deck, size }, hands = [], out = []) {
    this.names = Object.keys(deck).flatMap((card) => Array(deck[card][1]).fill(card));
    this.positions = Int32Array.from(this.names, (card) => deck[card][0]); // in the tree
    this.pack = Int32Array.from(this.names.keys());
    this.sorted = new Int32Array(size);
    this.game = game;
    this.size = size;
    this.uniform = generator(tables.seed);
    this.hands = 0; // looked up so far

    const known = [out, ...hands]
      .flatMap((cards, owner) => cards.map((card) => ({ card, seat: owner - 1 })))
      .sort((one, other) => lacksSuit(one.card) - lacksSuit(other.card));
    this.known = known.map(({ card }) => this.fitting(card));
    this.firstRank = known.filter(({ card }) => !lacksSuit(card)).length;
    for (let slot = 0; slot < this.firstRank; slot++) this.place(slot, this.known[slot]);

    this.slots = new Int32Array(this.pack.length); // of the cards of one hand after another
    this.stretches = [known.length]; // where each seat's begins
    for (let seat = 0, free = known.length; (seat + 1) * size <= this.pack.length; seat++) {
      const own = [...known.keys()].filter((slot) => known[slot].seat === seat);
      for (let i = 0; i < size; i++) this.slots[seat * size + i] = own[i] ?? free++;
      this.stretches.push(free);
    }
  }

  // The numbers of the cards that a typed card or rank may be.
  fitting(typed) {
    return [...this.names.keys()].filter((card) => fits(this.names[card], typed));
  }

  swap(one, other) {
    const card = this.pack[one];
    this.pack[one] = this.pack[other];
    this.pack[other] = card;
  }

  // Put in a slot, at random, one of these cards that no earlier slot holds.
  place(slot, cards) {
    let found = -1;
    while (found < 0) found = this.pack.indexOf(cards[(this.uniform() * cards.length) | 0], slot);
    this.swap(slot, found);
  }

  // Give new suits to the cards that are known only by rank.
  dealSuits() {
    for (let slot = this.firstRank; slot < this.known.length; slot++)
      this.place(slot, this.known[slot]);
  }

  // Fill a seat's hand at random from the cards behind it, and give its score.
  deal(seat) {
    const left = this.pack.length;
    for (let slot = this.stretches[seat]; slot < this.stretches[seat + 1]; slot++)
      this.swap(slot, slot + ((this.uniform() * (left - slot)) | 0));
    return this.score(seat);
  }

  // Where the first `size` cards of a seat's hand lead in a tree: by default, to the hand's score.
  score(seat, { branches, root } = this.game, size = this.size) {
    const { sorted } = this;
    for (let i = 0; i < size; i++) {
      const position = this.positions[this.pack[this.slots[seat * this.size + i]]];
      let j = i;
      for (; j > 0 && sorted[j - 1] < position; j--) sorted[j] = sorted[j - 1];
      sorted[j] = position;
    }
    let here = root;
    for (let i = 0; i < size; i++) here = branches[here + sorted[i]];
    this.hands++;
    return here;
  }

  // The lowest score from `least` up among all the hands that hold these cards, or Infinity.
  weakest(cards, least = 0) {
    const every = [...this.names.keys()];
    const options = cards.map((card) => this.fitting(card));
    const from = (slot, previous) => {
      if (slot === this.size) {
        const score = this.score(0);
        return score >= least ? score : Infinity;
      }
      const isLikePrevious = slot > 0 && cards[slot] === cards[slot - 1]; // so order is no matter
      let lowest = Infinity;
      for (const card of options[slot] ?? every) {
        if (isLikePrevious && card <= previous) continue;
        const isLaterCopy = this.names[card] === this.names[card - 1];
        if (isLaterCopy && this.pack.includes(card - 1, slot)) continue; // that one comes first
        const found = this.pack.indexOf(card, slot);
        if (found < 0) continue;
        this.swap(slot, found);
        lowest = Math.min(lowest, from(slot + 1, card));
      }
      return lowest;
    };
    return from(0, -1);
  }
}

// The deals for one question, and the means of some figures over them.
//
// `hand` is from partHand, `showing` has each opponent's known cards, and `out` the folded ones.
// The first `strong` opponents must each pass `isStrong(score, dealer)`, and are conditioned
// together as in showdown/families.py. Trying one seat again until it fits would be biased, so each
// part-deal gets the same number of tries at the next seat, and every try that fits goes on.
// Deals with one ancestor are a family. Families are independent, and the intervals rest on them.
// `settle(dealer, scores, totals)` deals any other seats, and adds a deal's figures to `totals`.
class Run {
  constructor({ game, grammar, hand, showing = [], out, strong, isStrong, figures, settle }) {
    const dealer = new Dealer(game, grammar, [hand.cards, ...showing], out);
    Object.assign(this, { hand, strong, isStrong, settle, dealer });
    this.scores = new Int32Array(strong + 1);
    this.tries = new Float64Array(strong + 1).fill(1);
    [this.tried, this.fitted] = [this.tries.slice(), this.tries.slice()];
    this.family = new Float64Array(figures);
    [this.totals, this.squares, this.products] = [1, 2, 3].map(() => this.family.slice());
    [this.deals, this.sizeSquares] = [0, 0];
  }

  // This depends on counts alone, never on the clock, so that a seed repeats the final answer.
  get isDone() {
    const mostHands = HANDS_A_DEAL * Math.max(tables.deals, 1e6);
    return this.deals >= tables.deals || this.dealer.hands >= mostHands;
  }

  get independentDeals() {
    return this.deals ** 2 / this.sizeSquares || 0;
  }

  get hasAnswer() {
    return this.independentDeals >= FEWEST_DEALS;
  }

  dealFor(milliseconds) {
    const end = performance.now() + milliseconds;
    while (!this.isDone && performance.now() < end) {
      const pause = this.dealer.hands + 1000;
      while (this.dealer.hands < pause && !this.isDone) this.dealFamily();
    }
  }

  dealFamily() {
    const { dealer, hand, family } = this;
    dealer.dealSuits();
    const mine = (this.scores[0] = dealer.deal(0));
    const size = mine >= hand.least && mine < hand.beyond ? this.descendants(1) : 0;
    // From the second strong seat on, aim at one fit for each part-deal.
    for (let seat = 2; seat <= this.strong; seat++)
      this.tries[seat] = Math.min(this.tried[seat] / this.fitted[seat], MOST_TRIES);
    if (!size) return;
    this.deals += size;
    this.sizeSquares += size * size;
    for (let figure = 0; figure < family.length; figure++) {
      this.totals[figure] += family[figure];
      this.squares[figure] += family[figure] * family[figure];
      this.products[figure] += family[figure] * size;
      family[figure] = 0;
    }
  }

  // Deal on from a seat, and count the whole deals that come of it.
  descendants(seat) {
    if (seat > this.strong) {
      this.settle(this.dealer, this.scores, this.family);
      return 1;
    }
    let count = 0;
    for (let left = (this.tries[seat] + this.dealer.uniform()) | 0; left > 0; left--) {
      this.tried[seat]++;
      this.scores[seat] = this.dealer.deal(seat);
      if (!this.isStrong(this.scores[seat], this.dealer)) continue;
      this.fitted[seat]++;
      count += this.descendants(seat + 1);
    }
    return count;
  }

  // A figure's mean, with the variance of a ratio of sums and its normal 95% interval.
  mean(figure) {
    const value = this.totals[figure] / this.deals;
    const spread =
      this.squares[figure] - 2 * value * this.products[figure] + value ** 2 * this.sizeSquares;
    const variance = Math.max(spread, 0) / this.deals ** 2;
    const margin = Z * Math.sqrt(variance);
    return { value, variance, low: value - margin, high: value + margin };
  }

  // A mean from 0 to 1, with Wilson's interval for as many independent deals as it is worth.
  rate(figure) {
    const { value, variance } = this.mean(figure);
    const trials = Math.min((value * (1 - value)) / variance || Infinity, this.independentDeals);
    const weight = Z ** 2 / trials;
    const middle = (value + weight / 2) / (1 + weight);
    const margin = Math.sqrt(weight * value * (1 - value) + weight ** 2 / 4) / (1 + weight);
    return { value, low: Math.max(middle - margin, 0), high: Math.min(middle + margin, 1) };
  }
}

let latest = {}; // the run that is on the page, and its question's key
let timer;

// Empty an answer box, and stop whatever was dealing for it.
function clearAnswer(answer) {
  clearTimeout(timer);
  answer.replaceChildren();
  answer.setAttribute("aria-busy", "false");
}

// Call show(run) at once, and again as the run goes on. The last run is kept if `key` is its own.
function sharpen(answer, key, question, show) {
  if (latest.key !== key) latest = { key, run: new Run(question) };
  const { run } = latest;
  let shown = -Infinity;
  function step() {
    run.dealFor(SLICE);
    if (!run.hasAnswer) {
      answer.replaceChildren(tag("p", {}, run.isDone ? tooRare() : say("Dealing…", "发牌中…")));
    } else if (run.isDone || performance.now() > shown + REDRAW) {
      show(run);
      shown = performance.now();
    }
    answer.setAttribute("aria-busy", String(!run.isDone));
    if (!run.isDone) timer = setTimeout(step);
  }
  step();
}

const tooRare = () =>
  say(
    "This deck deals such hands together too seldom to measure, or never. Ask for fewer or weaker ones.",
    "这副牌很难同时发出这些牌，甚至不可能。请减少人数或降低牌型。",
  );

// Whether a game's tree is ready. If not, unpack it and then call `again`.
function isUnpacked(game, answer, again) {
  if (game.branches) return true;
  answer.setAttribute("aria-busy", "true");
  unpacked(game.tree).then((branches) => {
    game.branches = Int32Array.from(branches);
    if (answer.isConnected) again();
  });
  return false;
}
