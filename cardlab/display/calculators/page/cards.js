// Cards, typed or tapped. The pattern and the spellings are those of _input/cards.py.
// A card is text such as "10♥" or "Joker". One that was typed without a suit is its rank, "10".

const lacksSuit = (card) => !/[♠♥♣♦]|Joker/.test(card);
const rankOf = (card) => card.replace(/[♠♥♣♦]/, "");
const fits = (card, typed) => card === typed || rankOf(card) === typed;

function cleaned(typed) {
  return [...typed.normalize("NFKC")]
    .map((letter) => readers.replaced[letter.codePointAt(0)] ?? letter)
    .join("")
    .replace(/[^\S \n]/g, " ");
}

const CARD = new RegExp(readers.cards, "giu");
const tokensIn = (text) => [...text.matchAll(CARD)];

// Every card in some text, with or without its suit.
function spelt(typed) {
  const text = cleaned(typed);
  const cards = [];
  for (const { groups: token, index } of tokensIn(text)) {
    if (token.unknown) {
      const words = [...text.matchAll(new RegExp(`[^${readers.separators}]+`, "gu"))];
      const word = words.find((found) => found.index + found[0].length > index)[0].slice(0, 20);
      throw new Mistake(
        say(
          `Cannot read “${word}”. Write cards as in As or 10♥.`,
          `看不懂“${word}”。牌可以写成 黑桃A、10♥。`,
        ),
      );
    }
    const rank = token.rank ?? token.led_rank ?? token.bare_rank;
    const suit = token.suit ?? token.joined_suit ?? token.lead ?? token.joined_lead;
    if (token.joker) cards.push("Joker");
    else if (rank)
      cards.push(readers.ranks[rank.toLowerCase()] + (readers.suits[suit?.toLowerCase()] ?? ""));
  }
  return cards;
}

const cardName = (card) => (card === "Joker" ? say("Joker", "王") : card);

// Refuse cards that one hand from this deck cannot hold. `deck` gives [position, copies] by card.
function checkHeld(cards, { deck, size }) {
  for (const card of cards) {
    const isOne = (other) => fits(other, card);
    const copies = Object.keys(deck)
      .filter(isOne)
      .reduce((sum, other) => sum + deck[other][1], 0);
    const name = cardName(card);
    if (!copies) throw new Mistake(say(`${name} is not in this deck.`, `这副牌里没有 ${name}。`));
    if (cards.filter(isOne).length > copies) {
      throw new Mistake(
        say(`The deck has only ${copies} ${name}.`, `这副牌里只有 ${copies} 张 ${name}。`),
      );
    }
  }
  if (cards.length > size) throw wrongSize(cards, size);
}

const wrongSize = (cards, size) =>
  new Mistake(
    say(
      `A hand has ${size} cards, and this is ${cards.length}.`,
      `一手牌有 ${size} 张，现在是 ${cards.length} 张。`,
    ),
  );

// A whole hand, with every suit, that the deck can deal.
function wholeHand(typed, grammar) {
  const cards = spelt(typed);
  const bare = cards.find(lacksSuit);
  if (bare) throw new Mistake(say(`Give the suit of the ${bare}.`, `请给出 ${bare} 的花色。`));
  checkHeld(cards, grammar);
  if (cards.length < grammar.size) throw wrongSize(cards, grammar.size);
  return cards;
}

// Where a hand leads in a tree of cardlab/showdown/trees.py.
function lookUp(cards, grammar, tree) {
  const positions = cards.map((card) => grammar.deck[card][0]).sort((a, b) => b - a);
  return positions.reduce((here, position) => tree.branches[here + position], tree.root);
}

const colour = (card) => (/[♥♦]/.test(card) ? "red" : "");
const shownCards = (cards) =>
  tag(
    "span",
    { class: "hand" },
    ...cards.map((card) => tag("span", { class: colour(card) }, cardName(card))),
  );

// A field for a hand, and keys. A rank goes in at once, and a suit may come before or after it.
// `read` gives the cards that some text holds.
function handField(opening, grammars, read = spelt) {
  const hand = textField(
    "hand",
    say("Your hand: type it, or tap ranks and suits", "你的牌：可输入，也可点选点数和花色"),
    opening,
  );
  hand.element.classList.add("tapped", "cards");
  const typed = () => cleaned(hand.control.value).trimEnd();
  let waiting = null; // the key of a suit that was tapped before its rank

  function wait(key) {
    waiting?.setAttribute("aria-pressed", "false");
    key?.setAttribute("aria-pressed", "true");
    waiting = key;
  }
  function put(text) {
    wait(null);
    hand.write(text.trim());
  }
  function count(text) {
    try {
      return read(text).length;
    } catch {
      return NaN;
    }
  }
  function add(card) {
    const isWhole = count(typed()) >= grammars[0].size;
    put(isWhole ? card : `${typed()} ${card}`); // a whole hand starts anew
  }
  function pressSuit({ currentTarget: key }) {
    const suited = typed() + key.textContent;
    const completesRank = count(suited) === count(typed());
    if (completesRank) put(suited);
    else wait(key === waiting ? null : key);
  }
  function back() {
    if (waiting) wait(null);
    else put(typed().slice(0, tokensIn(typed()).at(-1)?.index ?? 0));
  }

  const names = (keys) => [...new Set(grammars.flatMap((grammar) => grammar[keys]))];
  const ranks = names("rankKeys").map((rank) =>
    button(rank, () => add(rank + (waiting?.textContent ?? ""))),
  );
  const suits = names("suitKeys").map((suit) =>
    button(suit, pressSuit, { "aria-pressed": "false", class: colour(suit) }),
  );
  const hasJoker = grammars.some((grammar) => grammar.deck.Joker);
  const others = [
    ...(hasJoker ? [button(cardName("Joker"), () => add("Joker"), { class: "word" })] : []),
    button(say("Back", "删除"), back, { class: "word" }),
    button(say("Clear", "清空"), () => put(""), { class: "word" }),
  ];
  const keys = [ranks, [...suits, ...others]].map((row) => tag("div", { class: "keys" }, ...row));
  return { ...hand, keys };
}
