// Cards, typed or tapped. The pattern and the spellings are those of _input/cards.py.

function spelt(typed, grammar) {
  const text = [...typed.normalize("NFKC")]
    .map((letter) => grammar.replaced[letter.codePointAt(0)] ?? letter)
    .join("")
    .replace(/[^\S \n]/g, " ");
  const cards = [];
  for (const { groups: token, index } of text.matchAll(new RegExp(grammar.pattern, "giu"))) {
    if (token.unknown || token.bare_rank) {
      const words = [...text.matchAll(new RegExp(`[^${grammar.separators}]+`, "gu"))];
      const word = words.find((found) => found.index + found[0].length > index)[0].slice(0, 20);
      throw new Mistake(
        say(
          `Cannot read “${word}”. A card is a rank and a suit, as in As or 10♥.`,
          `无法识别“${word}”。每张牌要有花色和点数，如 黑桃A、10♥。`,
        ),
      );
    }
    const rank = token.rank ?? token.led_rank;
    const suit = token.suit ?? token.joined_suit ?? token.lead ?? token.joined_lead;
    if (token.joker) cards.push("Joker");
    else if (rank)
      cards.push(grammar.ranks[rank.toLowerCase()] + grammar.suits[suit.toLowerCase()]);
  }
  return cards;
}

// A whole hand that the deck can deal.
function wholeHand(typed, grammar) {
  const cards = spelt(typed, grammar);
  for (const card of cards) {
    const copies = grammar.deck[card]?.[1];
    if (!copies) throw new Mistake(say(`${card} is not in this deck.`, `这副牌里没有 ${card}。`));
    if (cards.filter((other) => other === card).length > copies) {
      throw new Mistake(
        say(`The deck has only ${copies} ${card}.`, `这副牌里只有 ${copies} 张 ${card}。`),
      );
    }
  }
  if (cards.length !== grammar.size) {
    throw new Mistake(
      say(
        `A hand has ${grammar.size} cards, and this is ${cards.length}.`,
        `一手牌有 ${grammar.size} 张，现在是 ${cards.length} 张。`,
      ),
    );
  }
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
    ...cards.map((card) => tag("span", { class: colour(card) }, card)),
  );

// A field for a hand, and keys: a rank and a suit, in either order, make a card.
function handField(opening, grammars) {
  const hand = textField(
    "hand",
    say("Your hand: type it, or tap ranks and suits", "你的牌：可输入，也可点选点数和花色"),
    opening,
  );
  hand.element.classList.add("tapped", "cards");
  const waiting = { rank: null, suit: null };

  function held() {
    try {
      return spelt(hand.control.value, grammars[0]);
    } catch {
      return [];
    }
  }
  function put(cards) {
    for (const part in waiting) wait(part, null);
    hand.write(cards.join(" "));
  }
  function add(card) {
    const cards = held();
    put(cards.length < grammars[0].size ? [...cards, card] : [card]); // a whole hand starts anew
  }
  function wait(part, key) {
    waiting[part]?.setAttribute("aria-pressed", "false");
    key?.setAttribute("aria-pressed", "true");
    waiting[part] = key;
  }
  function keysFor(part) {
    const names = new Set(grammars.flatMap((grammar) => grammar[`${part}Keys`]));
    function press({ currentTarget: key }) {
      wait(part, key);
      if (waiting.rank && waiting.suit) add(waiting.rank.textContent + waiting.suit.textContent);
    }
    return [...names].map((name) =>
      button(name, press, { "aria-pressed": "false", class: colour(name) }),
    );
  }

  const hasJoker = grammars.some((grammar) => grammar.deck.Joker);
  const others = [
    ...(hasJoker ? [button(say("Joker", "王"), () => add("Joker"), { class: "word" })] : []),
    button(say("Back", "删除"), () => put(held().slice(0, -1)), { class: "word" }),
    button(say("Clear", "清空"), () => put([]), { class: "word" }),
  ];
  const rows = [keysFor("rank"), [...keysFor("suit"), ...others]];
  const keys = rows.map((row) => tag("div", { class: "keys" }, ...row));
  return { ...hand, keys };
}
