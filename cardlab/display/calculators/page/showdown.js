// A showdown game: a hand's win rate at each table size, and whether a call is worth its price.

// For Run: add the first seat's share of the pot to totals[opponents], for 1 opponent and up.
// As in `best` in showdown/ranking.py, a spoiler at the table puts out every victim.
function shareOfPot(dealer, scores, totals) {
  const mine = scores[0];
  let [sharers, hasSpoiler, victimIsAbove] = [1, mine & SPOILER, false];
  for (let seat = 1; seat < totals.length; seat++) {
    const theirs = seat < scores.length ? scores[seat] : dealer.deal(seat);
    if (theirs > mine && !(theirs & VICTIM)) return;
    if (theirs > mine) victimIsAbove = true;
    if (theirs === mine) sharers++;
    hasSpoiler |= theirs & SPOILER;
    if (hasSpoiler ? !(mine & VICTIM) : !victimIsAbove) totals[seat] += 1 / sharers;
  }
}

// A game's cards with so many jokers. A wild card is looked up as a joker, since it acts as one.
function withWildCards({ deck: { Joker, ...ordinary }, ...grammar }, jokers, wild = []) {
  const entries = Object.entries(ordinary).map(([card, [position, copies]]) => [
    card,
    [wild.some((typed) => fits(card, typed)) ? Joker[0] : position, copies],
  ]);
  if (jokers) entries.push(["Joker", [Joker[0], jokers]]);
  return { ...grammar, deck: Object.fromEntries(entries) };
}

function seatsFor({ deck, size }, out = []) {
  const cards = Object.values(deck).reduce((sum, [, copies]) => sum + copies, -out.length);
  return Math.min(Math.floor(cards / size), tables.mostPlayers);
}

// The least score of an opponent who holds a named category, or the weakest hand with some cards.
function atLeast(typed, game, grammar) {
  const [category] = categoriesNamed(typed, game.categories);
  if (category !== undefined)
    return { least: leastScore(game, category), name: labelOf(game, category) };
  try {
    const { cards, missing, mayBePlural, weakest } = partHand(typed, game, grammar);
    const least = weakest() & ~(SPOILER | VICTIM);
    const kind = labelOf(game, game.firsts.filter((first) => first <= least >> ROLE_BITS).length - 1);
    const read = cards.map(cardName).join(" ");
    if (!(missing && mayBePlural)) return { least, name: say(`${read} (${kind})`, ` ${read}（${kind}）`) };
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
  }
  throw new Mistake(
    say(
      `Give a kind of hand, such as ${labelOf(game, game.categories.length - 1)}, or cards, such as K K.`,
      `请写牌型（如${labelOf(game, game.categories.length - 1)}），或写出牌（如 K K）。`,
    ),
  );
}

function chart(points, here) {
  const [left, right, top, bottom] = [44, 330, 24, 144];
  const steps = Math.max(points.length - 1, 1);
  const x = (players) => left + ((right - left) * (players - points[0].players)) / steps;
  const y = (chance) => bottom - (bottom - top) * chance;
  const through = (list, height) =>
    list.map((point) => `${x(point.players)},${y(height(point))}`).join(" ");
  const words = (text, atX, atY, anchor, look = "") =>
    tag("text", { x: atX, y: atY, "text-anchor": anchor, class: look }, text);
  const levels = [0, 0.5, 1].flatMap((level) => [
    tag("line", { x1: left, x2: right, y1: y(level), y2: y(level) }),
    words(`${level * 100}%`, left - 7, y(level) + 4, "end"),
  ]);
  const ticks = points
    .filter((_, step) => step % Math.ceil(points.length / 8) === 0)
    .map(({ players }) => words(players, x(players), bottom + 17, "middle"));
  const band = `M${through(points, (p) => p.high)} ${through([...points].reverse(), (p) => p.low)}Z`;
  const said = points.map(({ players, value }) => `${players}: ${percent(value)}`).join(", ");
  return tag(
    "svg",
    {
      viewBox: "0 0 340 184",
      role: "img",
      "aria-label": `${say("Win rate by players", "各人数的胜率")}: ${said}`,
    },
    ...levels,
    ...ticks,
    words(say("Players still in", "没弃牌的人数"), (left + right) / 2, bottom + 35, "middle"),
    words(say("━ your win rate", "━ 你的胜率"), left, 13, "start", "yours"),
    words(say("┄ an even share", "┄ 人人均分"), right, 13, "end"),
    tag("path", { class: "average", d: `M${through(points, (p) => 1 / p.players)}` }),
    tag("path", { class: "band", d: band }),
    tag("path", { class: "rate", d: `M${through(points, (p) => p.value)}` }),
    tag("circle", { cx: x(here.players), cy: y(here.value), r: 5 }),
  );
}

// Call or fold, if no bet follows. The pot holds every chip but those of the call.
function callOrFold(rate, pot, price) {
  const needed = price && price / (pot + price);
  const [value, low, high] = [rate.value, rate.low, rate.high].map((share) => share * (pot + price) - price);
  const gain = `${signed(value, 2)} (${signed(low, 2, Math.floor)} ${say("to", "至")} ${signed(high, 2, Math.ceil)})`;
  let verdict = say("Too close to say", "跟不跟难分");
  if (low >= 0) verdict = say("Call", "跟");
  else if (high < 0) verdict = say("Fold", "弃牌");
  const reason = say(
    ` To break even, a call needs a win rate of ${percent(needed)}. Compared with a fold, it averages ${gain} chips, if no bet follows.`,
    ` 胜率要到 ${percent(needed)}，跟注才不亏。后面没人再下注的话，和弃牌相比，跟注平均输赢 ${gain} 个筹码。`,
  );
  return tag("p", { class: "verdict" }, tag("strong", {}, verdict), reason);
}

function strongOpponents(strong, others, name) {
  if (!strong) return "";
  const who = strong === 1 ? "The first opponent has" : `The first ${strong} opponents have`;
  return say(
    `${who} “${name}” or better at the showdown${others ? `; the rest stay in with any cards` : ""}.`,
    `前 ${strong} 家对手亮牌时至少是${name}${others ? `，其余各家不论好坏都跟到底` : ""}。`,
  );
}

// Cards as they were read, after some words. With no cards there is nothing.
const asRead = (words, cards) =>
  cards.length ? tag("p", { class: "about" }, `${words} `, shownCards(cards)) : "";

// Fields for the face-up cards of each opponent, and of those who folded.
// read() gives the cards `showing` at each seat and those that are `out`, or else undefined.
function faceUpFields(most) {
  const box = (name, words) => textField(name, words, "", { placeholder: say("none", "没有可不填") });
  const shows = (seat) => say(`Opponent ${seat} shows`, `对手 ${seat} 的明牌`);
  const folded = say("Folded face up", "已弃的明牌");
  const seats = Array.from({ length: most - 1 }, (_, seat) => box(`shows${seat + 1}`, shows(seat + 1)));
  const out = box("folded", folded);

  function read(players, mine, grammar) {
    const known = [...mine];
    const cardsOf = (size) => (typed) => {
      const cards = spelt(typed);
      if (cards.length > size) throw wrongSize(cards, size);
      refuseLoneSuit(typed, cards);
      checkHeld([...known, ...cards], { ...grammar, size: Infinity });
      known.push(...cards);
      return cards;
    };
    seats.forEach(({ element }, seat) => (element.hidden = seat + 1 >= players));
    const showing = seats.slice(0, players - 1).map((seat) => seat.read(cardsOf(grammar.size)));
    const found = { showing, out: out.read(cardsOf(Infinity)) };
    return [...showing, found.out].includes(undefined) ? undefined : found;
  }
  function said({ showing, out }) {
    const none = say("No face-up cards are given, so each opponent's are taken as unknown.", "没填对手的明牌，按全都未知来算。");
    const each = showing.map((cards, seat) => asRead(shows(seat + 1), cards));
    return [...(showing.flat().length ? each : [small(none)]), asRead(folded, out)];
  }
  return { all: [...seats, out], read, said };
}

const FACE_DOWN = { all: [], read: () => ({ showing: [], out: [] }), said: () => [] };

// The fields of the house rules. read() gives the game, its cards, those that are `wild`, and a key.
function houseRules() {
  const menus = tables.menus.map(menu);
  const games = Object.values(tables.games);
  if (!tables.wildCards) {
    function read() {
      const key = chosen(menus);
      const game = tables.games[key];
      return game && { key, game, grammar: game.grammar, wild: [] };
    }
    return { all: menus, grammars: games.map((game) => game.grammar), read };
  }
  const opening = tables.wildCards;
  const mostJokers = Math.max(4, opening.jokers);
  const jokers = numberMenu("jokers", ["Jokers", "大小王张数"], 0, mostJokers, opening.jokers);
  const wild = textField("wild", say("Wild ranks or cards", "癞子"), opening.wild, {
    placeholder: say("none", "没有可不填"),
  });
  function wildCards(typed, grammar) {
    const cards = wildIn(typed);
    for (const card of cards) checkHeld([card], grammar);
    return cards;
  }
  function read() {
    const [key, count] = [chosen(menus), jokers.read(Number)];
    if (key === undefined || count === undefined) return undefined;
    const game = tables.games[key];
    const cards = wild.read((typed) => wildCards(typed, withWildCards(game.grammar, count)));
    const grammar = withWildCards(game.grammar, count, cards);
    const isWild = (card) => grammar.deck[card][0] === game.grammar.deck.Joker[0];
    const found = { game, grammar, wild: Object.keys(grammar.deck).filter(isWild) };
    return cards && { ...found, key: [key, count, cards] };
  }
  const grammars = games.map((game) => withWildCards(game.grammar, mostJokers));
  return { all: [...menus, jokers, wild], grammars, read };
}

// A field for what strong opponents hold, with a key for each category above a high card.
function atLeastField() {
  const [game] = Object.values(tables.games);
  const highCards = [0, ...categoriesNamed("high card", game.categories)];
  const offered = [...game.categories.keys()].filter((number) => !highCards.includes(number));
  const names = offered.map((category) => labelOf(game, category));
  const label = say("They hold at least", "他们至少是");
  const box = textField("at_least", label, names[0] ?? "");
  const keys = names.map((name) => button(name, () => box.write(name), { class: "word" }));
  box.element.append(tag("div", { class: "keys names" }, ...keys));
  return box;
}

function layout() {
  const rules = houseRules();
  const hand = handField(tables.hand, rules.grammars);
  const most = Math.max(...rules.grammars.map((grammar) => seatsFor(grammar)));
  const players = numberMenu("players", ["Players still in, with you", "没弃牌的人数（含你）"], 2, most, tables.players);
  const strong = numberMenu("strong", ["Strong opponents", "其中几家有好牌"], 0, most - 1, 0);
  const holding = atLeastField();
  const faceUp = tables.faceUp ? faceUpFields(most) : FACE_DOWN;
  const chips = { inputmode: "decimal", placeholder: say("optional", "可不填") };
  const pot = textField("pot", say("Pot, before your call", "跟注前的底池"), "", chips);
  const price = textField("price", say("Price of a call", "跟注要付"), "", chips);
  const [answer, picture, about] = [answerBox(), tag("div", { class: "picture" }), tag("div")];

  function atMost(limit, english, chinese) {
    return (typed) => {
      if (Number(typed) > limit) throw new Mistake(say(english, chinese));
      return Number(typed);
    };
  }
  function refresh() {
    clearAnswer(answer);
    for (const part of [picture, about]) part.replaceChildren();
    holding.element.hidden = strong.control.value === "0";
    const { key, game, grammar, wild } = rules.read() ?? {};
    if (!game || !isUnpacked(game, answer, refresh)) return;
    const held = hand.read((typed) => partHand(typed, game, grammar));
    const seen = faceUp.read(Number(players.control.value) || most, held?.cards ?? [], grammar);
    const seats = Math.max(seatsFor(grammar, seen?.out), 1);
    const count = players.read(atMost(seats, `There are cards for only ${seats}.`, `这些牌最多够 ${seats} 人。`));
    const others = (count ?? seats) - 1;
    const ranged = strong.read(atMost(others, `At most ${others}.`, `最多 ${others} 家。`));
    const range = ranged ? holding.read((typed) => atLeast(typed, game, grammar)) : { least: 0 };
    const amounts = [pot, price].map((box) => box.read((typed) => (typed.trim() ? amount(typed) : null)));
    if (!held || !seen || !count || ranged === undefined || !range) return;

    function show(run) {
      const sizes = Array.from({ length: seats }, (_, opponents) => opponents + 1);
      const points = sizes
        .slice(Math.max(ranged, 1, ...seen.showing.map((cards, seat) => cards.length && seat + 1)))
        .map((size) => ({ players: size, ...run.rate(size - 1) }));
      const here = points.find((point) => point.players === count);
      const rate = say(` win rate with ${count} still in`, ` 胜率（${count} 人没弃牌）`);
      answer.replaceChildren(
        shownHand(held),
        tag("p", {}, tag("strong", {}, percent(here.value)), rate),
        interval(here, percent),
        amounts.every(Number.isFinite) ? callOrFold(here, ...amounts) : "",
        asRead(say("Wild:", "癞子："), wild),
        ...faceUp.said(seen),
        small(assumed(held), strongOpponents(ranged, others - ranged, range.name)),
      );
      picture.replaceChildren(points.length > 1 ? chart(points, here) : "");
      const meaning = say(
        "The win rate is your mean share of the pot if nobody else folds; a tie splits it. Leave out players who have folded: their hidden cards are taken as random.",
        "胜率是再没人弃牌时平均分得底池的比例，打平则平分。已弃牌的人不要算进人数，他们的暗牌按随机算。",
      );
      about.replaceChildren(small(meaning, sampled(run), say(...game.note)));
    }
    const asked = { ...seen, hand: dealtAs(held), strong: ranged };
    const isStrong = (score) => score >= range.least;
    const question = { ...asked, game, grammar, isStrong, figures: seats, settle: shareOfPot };
    sharpen(answer, JSON.stringify([key, asked, range.least]), question, show);
  }

  const table = [fields([players, strong]), holding.element, fields(faceUp.all), fields([pot, price])];
  const elements = [
    tag(
      "div",
      { class: "sides" },
      tag("div", {}, hand.element, ...hand.keys, ...table),
      tag("div", { class: "dealt" }, answer, picture),
    ),
    fields(rules.all),
    about,
  ];
  return { title: say("What are my odds?", "我的胜率是多少？"), elements, refresh };
}
