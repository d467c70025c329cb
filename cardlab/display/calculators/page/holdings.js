// A hand as far as it is known: some of its cards, ranks without suits, or words such as 对9.

const leastScore = (game, category) => (game.firsts[category] ?? Infinity) * 2 ** ROLE_BITS;
const labelOf = (game, category) => say(...tables.labels[game.categories[category]]);

// Typed cards, and the scores from `least` up to `beyond` that their hand is taken to have.
// weakest() gives the lowest score that it can have.
function partHand(typed, game, grammar) {
  const held = heldIn(typed, grammar);
  const lowestFrom = (least) => new Dealer(game, grammar).weakest(held.cards, least);
  const canBe = (one) => lowestFrom(leastScore(game, one)) < leastScore(game, one + 1);
  const categories = takenAs(held, game.categories, canBe);
  const [least, beyond] = categories.length
    ? [leastScore(game, categories[0]), leastScore(game, Math.max(...categories) + 1)]
    : [0, Infinity];
  const name = categories.map((one) => labelOf(game, one)).join(" / ");
  return { ...held, name, least, beyond, weakest: () => lowestFrom(least) };
}

// What a run for a hand depends on, in either language.
const dealtAs = ({ cards, least, beyond }) => ({ cards, least, beyond });

// What was assumed of a hand, or nothing if all of it was given.
function assumed({ cards, missing, isRepeat, name }) {
  const lacksSuits = cards.some(lacksSuit);
  if (!missing) return lacksSuits ? suitsAssumed(name) : "";
  if (!name) {
    const rest = missing === 1 ? "The last card is" : `The other ${missing} cards are`;
    return say(
      `${rest} still to come, at random${lacksSuits ? ", and suits left out may be any" : ""}.`,
      `还有 ${missing} 张牌随机发${lacksSuits ? "，没写的花色按任意花色算" : ""}。`,
    );
  }
  const [english, chinese] = isRepeat
    ? [`If cards are still to come, type ${cards.join(" ")}.`, `如果牌还没发完，请输入 ${cards.join(" ")}。`]
    : ["The rest may be higher or lower, so give every card if you can.", "其余的牌可大可小，写全了才准。"];
  return say(
    `Averaged over all finished hands of “${name}” with these cards. ${english}`,
    `按含这些牌、发完是${name}的所有牌平均来算。${chinese}`,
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
