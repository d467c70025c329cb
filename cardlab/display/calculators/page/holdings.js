// A hand as far as it is known: some of its cards, ranks without suits, or words such as 对9.

// As `_bare` in _input/labels.py.
const bareName = (typed) =>
  simplified(tidy(typed))
    .replace(/_|(?<=[\p{L}\p{N}])-(?=[a-z])/gu, " ")
    .trim()
    .replace(/\s+/g, " ");

const NAMES = new Map(tables.names.map(([name, covered]) => [bareName(name), covered]));
const anyOf = (words) => words.sort((a, b) => b.length - a.length).join("|");
const REPEATED = new RegExp(
  `(${anyOf(Object.keys(readers.repeats))}) *(?:of +)?(${anyOf(Object.keys(readers.ranks))})(?:e?s)?`,
  "gi",
);

// The numbers of the categories that a name covers, weakest first.
function categoriesNamed(typed, game) {
  const names = game.categories.includes(typed) ? [typed] : (NAMES.get(bareName(typed)) ?? []);
  return [...game.categories.keys()].filter((number) => names.includes(game.categories[number]));
}

const leastScore = (game, category) => (game.firsts[category] ?? Infinity) * 2 ** ROLE_BITS;
const categoryOf = (game, score) => game.firsts.filter((one) => one <= score >> ROLE_BITS).length - 1;
const labelOf = (game, category) => say(...tables.labels[game.categories[category]]);

// The cards in some text, where 对9 is two nines, and the name of the hand in each such word.
function speltWithNames(typed) {
  const names = [];
  const text = simplified(cleaned(typed)).replace(REPEATED, (_, word, rank) => {
    const [name, copies] = readers.repeats[word.toLowerCase()];
    names.push(name);
    return `,${rank},`.repeat(copies);
  });
  return { cards: spelt(text), names };
}

const partHandField = (grammars) =>
  handField(tables.hand, grammars, (typed) => speltWithNames(typed).cards);

// Typed cards, and the scores from `least` up to `beyond` that their hand is taken to have.
// A named hand is of that category, if it can be. A whole one is of the weakest that suits allow.
function partHand(typed, game, grammar) {
  const { cards, names } = speltWithNames(typed);
  if (!cards.length) throw new Mistake(say("Give at least one card.", "请至少给出一张牌。"));
  checkHeld(cards, grammar);
  const missing = grammar.size - cards.length;
  const [named] = missing && names.length === 1 ? categoriesNamed(names[0], game) : [];
  const open = { cards, missing, least: 0, beyond: Infinity };
  if (missing && named === undefined) return open;
  const weakest = new Dealer(game, grammar).weakest(cards, leastScore(game, named ?? 0));
  if (missing && weakest >= leastScore(game, named + 1)) return open;
  const category = categoryOf(game, weakest);
  const [least, beyond] = [leastScore(game, category), leastScore(game, category + 1)];
  return { cards, missing, category, weakest, least, beyond };
}

function shownHand({ cards, missing, category }, game) {
  const name = category === undefined ? "" : labelOf(game, category);
  const all = shownCards([...cards, ...Array(missing).fill("?")]);
  return tag("p", {}, all, " ", tag("b", { class: "category" }, name));
}

// What was assumed of a hand, or nothing if all of it was given.
function assumed({ cards, missing, category }, game) {
  const lacksSuits = cards.some(lacksSuit);
  if (category === undefined) {
    const rest = missing === 1 ? "The last card is" : `The other ${missing} cards are`;
    return say(
      `${rest} still to come, at random${lacksSuits ? ", and suits left out may be any" : ""}.`,
      `还有 ${missing} 张牌随机发${lacksSuits ? "，没写的花色按任意花色算" : ""}。`,
    );
  }
  const name = labelOf(game, category);
  if (missing) {
    return say(
      `Averaged over all finished hands of “${name}” with these cards. If cards are still to come, type ${cards.join(" ")}.`,
      `按发完牌仍是${name}来算，其余的牌任意。如果牌还没发完，请输入 ${cards.join(" ")}。`,
    );
  }
  if (!lacksSuits) return "";
  return say(
    `Suits left out are taken as any that make it “${name}”.`,
    `没写花色，按牌型是${name}来算。`,
  );
}

// A chance in per cent. An end of an interval is rounded outwards.
function percent(chance, round = Math.round) {
  const places = Math.min(chance, 1 - chance) < 0.01 ? 2 : 1;
  return `${(round(chance * 10 ** (places + 2)) / 10 ** places).toFixed(places)}%`;
}

function signed(number, places, round = Math.round) {
  const size = round(number * 10 ** places) / 10 ** places;
  const digits = Math.abs(size).toLocaleString("en", { minimumFractionDigits: places });
  return (size < 0 ? "−" : "+") + digits;
}

function interval({ low, high }, write) {
  const [from, to] = [write(low, Math.floor), write(high, Math.ceil)];
  const words = say(`95% interval ${from} to ${to}`, `95% 置信区间 ${from} 至 ${to}`);
  return tag("p", { class: "interval" }, words);
}

function sampled(run) {
  const deals = run.deals.toLocaleString("en");
  return say(
    `Dealt in this page: ${deals} deals${run.isDone ? "" : " so far"}, seed ${tables.seed}.`,
    `本页现场模拟${run.isDone ? "了" : "中，已有"} ${deals} 局，种子 ${tables.seed}。`,
  );
}
