// Blind or seen: the actions so far lead through the tables' spots, and a hand to its advice.

const actionName = (action) => say(...tables.actions[action]);
const spoken = (action) => actionName(action).toLowerCase();
const seatName = (seat) => [say("First seat", "先手"), say("Second seat", "后手")][seat];
const chips = (number) => String(+number.toFixed(4));
const priceOf = (spot, action) => spot.next[action].paid[spot.seat] - spot.paid[spot.seat];
const paragraph = (...parts) => tag("p", {}, ...parts);

function listed(words) {
  const english = [words.slice(0, -1).join(", "), words.at(-1)].filter(Boolean).join(" and ");
  return say(english, words.join("、"));
}

// The patterns are those of betting/histories.py.
const WORD = new RegExp(`${tables.patterns.word}|[\\p{L}\\p{N}]+`, "gu");
const wordsIn = (typed) => [...tidy(typed).matchAll(WORD)];

function withoutLastAction(typed) {
  const previous = wordsIn(typed).at(-2);
  return previous ? tidy(typed).slice(0, previous.index + previous[0].length) : "";
}

// Each action of a history with the spot at which it was taken, and the spot that they lead to.
function followed(typed) {
  const [unclear] = tidy(typed).match(new RegExp(tables.patterns.unclear, "u")) ?? [];
  if (unclear)
    throw new Mistake(
      say(
        `“${unclear}” may be one action or two. Use one word for each, with commas.`,
        `“${unclear}”可能是一个动作，也可能是两个，请用逗号隔开。`,
      ),
    );
  const steps = [];
  let spot = tables.first;
  for (const [word] of wordsIn(typed)) {
    const fits = spot.next && (spot.blinds[spot.seat] || !tables.blindWords.includes(word));
    const action = fits && Object.hasOwn(tables.words, word) && tables.words[word];
    if (!spot.next?.[action]) throw refusal(spot, word.slice(0, 20), steps.length);
    steps.push({ spot, action });
    spot = spot.next[action];
  }
  return { steps, spot };
}

function refusal(spot, word, taken) {
  if (!spot.next)
    return new Mistake(
      say(`The hand ended with action ${taken}.`, `这一局到第 ${taken} 个动作已经结束。`),
    );
  const allowed = Object.keys(spot.next).map(spoken);
  return new Mistake(
    say(
      `Action ${taken + 1} cannot be “${word}”. The choices are ${listed(allowed)}.`,
      `第 ${taken + 1} 个动作不能是“${word}”，只能是${listed(allowed)}。`,
    ),
  );
}

// Who did what: a row for each round, and a column for each seat.
function record(steps) {
  if (!steps.length) return "";
  function turn(round, seat) {
    const own = steps.filter(({ spot }) => spot.round === round && spot.seat === seat);
    const done = own.map(({ spot, action }) => {
      const price = priceOf(spot, action);
      return spoken(action) + (price ? ` ${chips(price)}` : "");
    });
    return tag("td", {}, done.join(say(", ", "，")));
  }
  const heads = [say("Round", "轮"), seatName(0), seatName(1)].map((head) => tag("th", {}, head));
  const rounds = [...new Set(steps.map(({ spot }) => spot.round))];
  const rows = rounds.map((round) =>
    tag("tr", {}, tag("td", {}, String(round)), turn(round, 0), turn(round, 1)),
  );
  return tag("table", { class: "record" }, tag("tr", {}, ...heads), ...rows);
}

function situation({ seat, round, blinds, paid }) {
  const state = (blind) => (blind ? say("blind", "闷牌中") : say("seen", "已看牌"));
  const [mine, theirs] = [state(blinds[seat]), state(blinds[1 - seat])];
  const pot = chips(paid[0] + paid[1]);
  return paragraph(
    tag("b", {}, say(`${seatName(seat)} to act`, `轮到${seatName(seat)}`)),
    say(
      `, ${mine}, against a ${theirs} player. Round ${round} of ${tables.rounds}, pot ${pot}.`,
      `（${mine}），对方${theirs}。第 ${round} 轮，共 ${tables.rounds} 轮，底池 ${pot}。`,
    ),
  );
}

function ending({ paid, gains: [lose, tie, win] }) {
  function result(gain) {
    const [winner, won] = [seatName(gain > 0 ? 0 : 1), chips(Math.abs(gain))];
    if (!gain) return say("nobody wins or loses.", "不输不赢。");
    return say(`the ${winner.toLowerCase()} wins ${won}.`, `${winner}赢 ${won}。`);
  }
  const [first, second, pot] = [...paid, paid[0] + paid[1]].map(chips);
  const shown = [
    [say("If the first seat's hand is better, ", "先手牌大："), win],
    [say("If the second seat's is, ", "后手牌大："), lose],
    [say("If they tie, ", "一样大："), tie],
  ];
  const results = lose === win ? [[say("No cards are shown, and ", "不用亮牌，"), win]] : shown;
  return [
    paragraph(tag("strong", {}, say("The hand is over", "本局结束"))),
    paragraph(
      say(
        `The first seat paid ${first} and the second ${second}, antes included: a pot of ${pot}.`,
        `连底注在内，先手共下 ${first}，后手共下 ${second}，底池 ${pot}。`,
      ),
    ),
    ...results.map(([when, gain]) => paragraph(when, result(gain))),
  ];
}

// A chance of -1 in the tables marks an action that is clearly worse than the best.
function advice(spot, cards) {
  const blind = spot.blinds[spot.seat];
  const kinds = blind ? 1 : tables.categories.length;
  const kind = blind ? 0 : lookUp(cards, tables.cards, tables);
  const options = Object.keys(spot.next).map((action, row) => ({
    action,
    chance: tables.advice[spot.start + row * kinds + kind],
  }));
  const best = options.reduce((one, other) => (other.chance > one.chance ? other : one));
  const equal = options.filter(({ chance }) => chance >= 0).map(({ action }) => spoken(action));
  const holding = blind
    ? [say("Blind, so the cards make no difference.", "没看牌，打法与手牌无关。")]
    : [shownCards(cards), " ", say(...tables.labels[tables.categories[kind]])];
  const mix = best.chance < 100 ? say(" Mix them as shown.", "可按下面的比例换着打。") : "";
  const remark =
    equal.length > 1
      ? say(`About equal: ${listed(equal)}.`, `${listed(equal)}差不多。`) + mix
      : say("Every other action is worth less.", "别的打法都不如它。");
  const rare = say(
    "Best play seldom comes here, so this advice is rougher.",
    "最优打法很少走到这一步，建议仅供参考。",
  );
  return [
    paragraph(...holding),
    paragraph(say("Advice: ", "建议："), tag("strong", {}, actionName(best.action))),
    paragraph(remark),
    ...options.map(({ action, chance }) => option(spot, action, Math.max(chance, 0))),
    spot.rare ? small(rare) : "",
  ];
}

function option(spot, action, chance) {
  const price = chips(priceOf(spot, action));
  const cost = +price ? tag("small", {}, say(` pay ${price}`, ` 付 ${price}`)) : "";
  return tag(
    "div",
    { class: "option" },
    tag("span", {}, actionName(action), cost),
    tag("progress", { max: 100, value: chance, "aria-hidden": "true" }),
    tag("span", {}, ` ${chance}%`),
  );
}

function layout() {
  const hand = handField(tables.hand, [tables.cards]);
  const actions = textField(
    "history",
    say("Both players' actions so far", "双方至今的动作"),
    tables.history.map(spoken).join(" "),
  );
  actions.element.classList.add("tapped");
  const key = (label, press) => button(label, press, { class: "word" });
  function add(action) {
    const taken = followed(actions.control.value).steps.map((step) => step.action);
    actions.write([...taken, action].map(spoken).join(" "));
  }
  const keys = Object.keys(tables.actions).map((action) => [
    action,
    key(actionName(action), () => add(action)),
  ]);
  const back = [
    key(say("Undo", "撤销"), () => actions.write(withoutLastAction(actions.control.value))),
    key(say("Restart", "重来"), () => actions.write("")),
  ];
  const answer = answerBox();

  function refresh() {
    const { steps, spot } = actions.read(followed) ?? {};
    const needsCards = spot?.next && !spot.blinds[spot.seat];
    const cards = hand.read((text) => (needsCards ? wholeHand(text, tables.cards) : []));
    for (const [action, one] of keys) one.disabled = !spot?.next?.[action];
    if (!spot) return answer.replaceChildren();
    const ask = paragraph(
      say("Give this player's cards above, for advice.", "在上面填好这位玩家的牌，就能看到建议。"),
    );
    const advised = () => [situation(spot), ...(cards ? advice(spot, cards) : [ask])];
    const now = spot.next ? advised() : ending(spot);
    answer.replaceChildren(...now, record(steps));
  }

  const asked = tag(
    "div",
    {},
    hand.element,
    ...hand.keys,
    actions.element,
    tag("div", { class: "keys actions" }, ...keys.map(([, one]) => one)),
    tag("div", { class: "keys actions" }, ...back),
  );
  const elements = [tag("div", { class: "sides" }, asked, answer), small(say(...tables.about))];
  return { title: say("What should I do?", "我该怎么打？"), elements, refresh };
}
