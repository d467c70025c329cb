// Cards and names of hands, typed or tapped. The patterns and spellings are those of _input.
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
const cardName = (card) => (card === "Joker" ? say("Joker", "王") : card);
const isUnknown = ({ groups }) => groups.unknown && groups.unknown !== "王"; // as cardName has it
const isWord = (token) => isUnknown(token) || token.groups.count; // so it may be part of a name

// The card that a token stands for, if any.
function cardOf({ groups: token }) {
  if (token.joker || token.unknown === "王" || /joker/i.test(token.plural)) return "Joker";
  const rank = token.rank ?? token.led_rank ?? token.bare_rank ?? token.counted ?? token.plural;
  const suit = token.suit ?? token.joined_suit ?? token.lead ?? token.joined_lead;
  return rank && readers.ranks[rank.toLowerCase()] + (readers.suits[suit?.toLowerCase()] ?? "");
}

// Typed text, cleaned, unless a word in it may be either a count or a card.
function certain(typed) {
  const text = cleaned(typed).trim();
  const [unclear] = text.match(new RegExp(readers.countOrCard, "u")) ?? [];
  if (!unclear) return text;
  throw new Mistake(
    say(
      `In “${unclear}”, the first word may be a count or a card. Write the cards one by one, with commas.`,
      `“${unclear}”的第一个词可能是张数，也可能是牌。请逐张写出，用逗号隔开。`,
    ),
  );
}

// A token for each card in cleaned text. `forms` are examples for a message, in each language.
function cardTokens(text, forms) {
  const tokens = tokensIn(text);
  const unknown = tokens.find(isUnknown);
  const copies = (token) => Array(readers.counts[tidy(token.groups.count ?? "")] ?? 1).fill(token);
  if (!unknown) return tokens.filter(cardOf).flatMap(copies);
  const words = [...text.matchAll(new RegExp(`[^${readers.separators}]+`, "gu"))];
  const word = words.find(({ index, 0: all }) => index + all.length > unknown.index)[0].slice(0, 20);
  throw new Mistake(
    say(`Cannot read “${word}”. Try ${forms[0]}.`, `看不懂“${word}”。可写成 ${forms[1]}。`),
  );
}

function refusePlurals(tokens) {
  const [plural] = tokens.find(({ groups }) => groups.plural) ?? [];
  if (!plural) return;
  throw new Mistake(
    say(
      `“${plural}” does not say how many. Write the cards one by one, as in 9 9 4.`,
      `“${plural}”没说是几张。请逐张写出，如 9 9 4。`,
    ),
  );
}

// As `spelt` in _input/cards.py: every card in some text, with or without its suit.
function spelt(typed) {
  const tokens = cardTokens(certain(typed), ["As Ah or A A", "黑桃A 红桃A、A A"]);
  refusePlurals(tokens);
  return tokens.map(cardOf);
}

// A token such as "2s", which is twos or 2♠, unless it stands beside a card such as "7h".
function spadeOrPlural(tokens) {
  const lettered = (letters) => tokens.find(({ groups }) => letters.test(groups.suit));
  return lettered(/^[hcd]$/i) ? undefined : lettered(/^s$/i);
}

// As `wild_text` in _input/cards.py: wild cards and ranks. Here a plural is its rank.
function wildIn(typed) {
  const tokens = cardTokens(certain(typed), ["2, twos or 10♥", "2、黑桃A、10♥"]);
  const unclear = tokens.find(({ groups }) => groups.count) ?? spadeOrPlural(tokens);
  if (!unclear) return tokens.map(cardOf);
  const rank = rankOf(cardOf(unclear));
  throw new Mistake(
    say(
      `Which cards does “${unclear[0]}” make wild? Write ${rank} for all of that rank, or ${rank}♠ for the spade alone.`,
      `“${unclear[0]}”指哪些牌？所有的 ${rank} 请写 ${rank}，只有黑桃请写 黑桃${rank}。`,
    ),
  );
}

// As `_bare` in _input/labels.py, but any hyphen is a space.
const bareName = (typed) => simplified(tidy(typed)).replace(/[\s_-]+/g, " ").trim();
const byName = (entries) => new Map(entries.map(([name, value]) => [bareName(name), value]));
const NAMES = byName(tables.names);
const REPEATS = byName(Object.entries(readers.repeats));
const HIGH = byName(
  readers.high.flatMap((form) =>
    Object.entries(readers.ranks).map(([name, rank]) => [form.replace("{}", name), rank]),
  ),
);

// Any name of a hand, unless it could be cards. Further on, the A of "9 9 A pair" is an ace.
const NAME = new RegExp(
  [...NAMES.keys(), ...REPEATS.keys()]
    .filter((name) => tokensIn(name).some(isUnknown))
    .sort((a, b) => b.length - a.length)
    .map((name) =>
      name
        .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
        .replace(/^a (?!high)/, "^$&")
        .replaceAll(" ", "[ _-]+")
        .replace(/^[a-z]/, "(?<![a-z])$&")
        .replace(/^\d/, "(?<!\\d)$&")
        .replace(/[a-z]$/, "$&(?![a-z])")
        .replace(/\d$/, "$&(?!\\d)"),
    )
    .join("|")
    .replace(/.+/, "($&)(?: +of\\b *)?"),
  "gi",
);

// The names of hands in cleaned text, and that text with commas in their place.
// The rank of "K high" or 单K stays, as a card.
function withoutNames(text) {
  const plain = simplified(text);
  const names = tokensIn(text).some(isWord) ? [...plain.matchAll(NAME)] : [];
  if (!names.length) return { names, rest: text };
  const blank = (words) => ",".repeat(words.length);
  const rest = plain.replace(NAME, (name) =>
    name.replace(HIGH.has(bareName(name)) ? /单|.high/i : /.+/, blank),
  );
  return { names, rest };
}

// The tokens of the `count` ranks that a name such as 对 repeats: those on the side that it touches.
function repeatedBy({ index, 0: name }, tokens, count) {
  const before = tokens.filter((token) => token.index < index);
  const after = tokens.slice(before.length);
  const touchesBefore = before.some((token) => token.index + token[0].length === index);
  const touchesAfter = after[0]?.index === index + name.length;
  if (!before.length || (touchesAfter && !touchesBefore)) return after.slice(0, count);
  const isBefore = !after.length || (touchesBefore && !touchesAfter);
  if (isBefore && before.length <= count) return before;
  throw new Mistake(
    say("Which rank is repeated? Write it out, as in 9 9 4.", "哪张是重复的？请逐张写出，如 9 9 4。"),
  );
}

// The cards in some text, and the name of a hand beside them: "flush A K 9", "单A" or "对9".
// A name that adds cards, as 对 adds a second 9, `isRepeat`.
function handIn(typed, size) {
  const { names, rest } = withoutNames(certain(typed));
  const tokens = cardTokens(rest, ["9s 9h 4d, 9 9 4 or 对9", "黑桃A、9 9 4、对9"]);
  const cards = tokens.map((token) => [cardOf(token)]);
  const held = (rank) => tokens.filter((token) => rankOf(cardOf(token)) === rank).length;
  const words = names.map((name) => bareName(name[1]));
  if (words.length > 1 && !words.every((word) => REPEATS.has(word)))
    throw new Mistake(say("Name one kind of hand.", "请只写一种牌型。"));
  const high = HIGH.get(words[0]);
  const again = tokens.findIndex((token) => token.index >= names[0]?.index && cardOf(token) === high);
  if (again >= 0 && held(high) > 1) cards[again] = []; // "K 9 4, K high" has one king
  names.forEach((name, number) => {
    const [, copies] = REPEATS.get(words[number]) ?? [];
    if (!copies || tokens.length >= size) return;
    const repeated = repeatedBy(name, tokens, copies.length);
    const ranks = repeated.map((token) => rankOf(cardOf(token)));
    if (ranks.some((rank) => held(rank) > 1)) return; // they are written out
    repeated.forEach((token, group) => {
      const isPlural = /^s$/i.test(token.groups.suit); // "a pair of 9s"
      const first = isPlural ? ranks[group] : cardOf(token);
      cards[tokens.indexOf(token)] = [first, ...Array(copies[group] - 1).fill(ranks[group])];
    });
  });
  refusePlurals(tokens.filter((_, place) => cards[place].length < 2));
  const isRepeat = cards.flat().length > tokens.length;
  const name = words.length === 1 ? (REPEATS.get(words[0])?.[0] ?? words[0]) : undefined;
  const mayBePlural = !isRepeat && spadeOrPlural(tokens);
  return { cards: cards.flat(), name, isRepeat, mayBePlural, word: names[0]?.[1] };
}

// One suit that opens or closes a run of ranks, as in 红桃J85, may be meant for all of those `cards`.
function refuseLoneSuit(typed, cards) {
  const tokens = tokensIn(cleaned(typed)).filter(cardOf);
  const isAtAnEnd = tokens[0]?.groups.led_rank || tokens[tokens.length - 1]?.groups.rank;
  const [bare, suited] = [cards.filter(lacksSuit), cards.filter((card) => /[♠♥♣♦]/.test(card))];
  const ranks = [...bare, ...suited].map(rankOf);
  if (!isAtAnEnd || !bare.length || suited.length !== 1 || new Set(ranks).size < ranks.length) return;
  const suit = suited[0].slice(-1);
  const all = cards.map((card) => (lacksSuit(card) ? card + suit : cardName(card))).join(" ");
  const one = [suited[0], ...cards.filter((card) => card !== suited[0])].map(cardName).join(" ");
  throw new Mistake(
    say(
      `Is ${suit} the suit of every card? Write ${all} if so, and ${one} if not.`,
      `每张都是 ${suit} 吗？是的话请写 ${all}，不是请写 ${one}。`,
    ),
  );
}

// As handIn, for a hand that this deck can hold. `missing` counts its other cards.
function heldIn(typed, grammar) {
  const hand = handIn(typed, grammar.size);
  if (!hand.cards.length)
    throw new Mistake(say("Give at least one card.", "请至少给出一张牌。"));
  checkHeld(hand.cards, grammar);
  if (!hand.word) refuseLoneSuit(typed, hand.cards);
  return { ...hand, missing: grammar.size - hand.cards.length };
}

// The numbers of the categories that a name covers. `order` has their own names, weakest first.
function categoriesNamed(typed, order) {
  const names = order.includes(typed) ? [typed] : (NAMES.get(bareName(typed)) ?? []);
  return [...order.keys()].filter((number) => names.includes(order[number]));
}

// The categories that a hand is taken to be of, among those that it `canBe`: the named ones, or
// else the weakest for a whole hand. There are none if its other cards are still to come.
function takenAs({ name, word, isRepeat, missing }, order, canBe) {
  const named = name === undefined ? [] : categoriesNamed(name, order);
  const every = [...order.keys()];
  let found = named.filter(canBe);
  if (named.length && !found.length && !isRepeat) {
    // A suited A K Q is called a flush, and is a straight flush.
    const isWider = (wide) => named.some((one) => order[wide].split(" ").includes(order[one]));
    found = every.filter(isWider).filter(canBe);
    if (!found.length)
      throw new Mistake(say(`These cards cannot make “${word}”.`, `这些牌凑不成“${word}”。`));
  }
  return missing ? found : [found[0] ?? every.find(canBe)];
}

const suitsAssumed = (name) =>
  say(`Suits left out are taken as any that make it “${name}”.`, `没写花色，按牌型是${name}来算。`);

// Refuse cards that one hand from this deck cannot hold. `deck` gives [position, copies] by card.
function checkHeld(cards, { deck, size }) {
  for (const card of cards) {
    const isOne = (other) => fits(other, card);
    const copies = Object.keys(deck)
      .filter(isOne)
      .reduce((sum, other) => sum + deck[other][1], 0);
    const name = cardName(card);
    if (cards.filter(isOne).length <= copies) continue;
    const hasMenu = tables.wildCards || tables.menus?.some((one) => one.name === "jokers");
    if (card === "Joker" && hasMenu) {
      const [english, chinese] = copies ? ["Too few", "王不够"] : ["No", "没有王"];
      throw new Mistake(
        say(`${english} jokers in this deck: set Jokers below.`, `这副牌${chinese}，请在下面设置大小王张数。`),
      );
    }
    if (!copies) throw new Mistake(say(`${name} is not in this deck.`, `这副牌里没有 ${name}。`));
    throw new Mistake(
      say(`The deck has only ${copies} ${name}.`, `这副牌里只有 ${copies} 张 ${name}。`),
    );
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

function shownHand({ cards, missing, name }) {
  const all = shownCards([...cards, ...Array(missing).fill("?")]);
  return tag("p", {}, all, " ", tag("b", { class: "category" }, name));
}

// A field for a hand, and keys. A rank goes in at once, and a suit then sets or replaces its suit.
// Only in a hand that was begun with a suit does a suit wait for the next rank.
function handField(opening, grammars) {
  const { size } = grammars[0];
  const hand = textField(
    "hand",
    say("Your hand: type it or tap it", "你的牌：可输入，也可点选"),
    opening.replaceAll("Joker", cardName("Joker")),
  );
  hand.element.classList.add("tapped", "cards");
  const typed = () => cleaned(hand.control.value).trim();
  let waiting = null; // the key of a suit that was tapped before its rank
  let order = "typed"; // or, once keys are used, "rank first" or "suit first"

  function wait(key) {
    waiting?.setAttribute("aria-pressed", "false");
    key?.setAttribute("aria-pressed", "true");
    waiting = key;
  }
  hand.control.addEventListener("input", () => {
    wait(null);
    order = "typed";
  });
  function put(text) {
    const isSuitFirst = order === "suit first" && text.trim();
    hand.write(text.trim());
    order = isSuitFirst ? "suit first" : "rank first";
  }
  function isWhole() {
    try {
      return handIn(typed(), size).cards.length >= size;
    } catch {
      return false;
    }
  }
  function add(rank) {
    const suit = rank === "Joker" ? "" : (waiting?.textContent ?? "");
    if (isWhole()) put(""); // a whole hand starts anew
    put(`${typed()} ${cardName(rank)}${suit}`);
  }
  function pressSuit({ currentTarget: key }) {
    const text = typed();
    const tokens = tokensIn(withoutNames(text).rest);
    const last = tokens.reverse().find((token) => cardOf(token) && cardOf(token) !== "Joker");
    const isLast = last && !last.groups.count && !/[\p{L}\p{N}🃏]/u.test(text.slice(last.index + last[0].length));
    const isBare = isLast && lacksSuit(cardOf(last));
    const startsAnew = !isBare && order !== "rank first" && isWhole();
    if (startsAnew) put("");
    if (startsAnew || !last || (order === "suit first" && !isBare)) {
      order = "suit first";
      wait(key);
    } else if (isLast) {
      const card = rankOf(cardOf(last)) + key.textContent;
      put(text.slice(0, last.index) + card + text.slice(last.index + last[0].length));
    }
  }
  function back() {
    if (waiting) {
      wait(null);
      if (!typed()) order = "rank first";
      return;
    }
    const { names, rest } = withoutNames(typed());
    const starts = [...names, ...tokensIn(rest)].map(({ index }) => index);
    put(typed().slice(0, Math.max(0, ...starts)));
  }

  const names = (keys) => [...new Set(grammars.flatMap((grammar) => grammar[keys]))];
  const ranks = names("rankKeys").map((rank) => button(rank, () => add(rank)));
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
