// Blind or seen: the actions so far lead through the tables' spots, and a hand to its advice.

const actionName = (action) => say(...tables.actions[action]);
const spoken = (action) => actionName(action).toLowerCase();
const seatName = (seat) => [say("First seat", "先手"), say("Second seat", "后手")][seat];
const chips = (number) => String(+number.toFixed(4));
const priceOf = (spot, action) => spot.next[action].paid[spot.seat] - spot.paid[spot.seat];
const paragraph = (...parts) => tag("p", {}, ...parts);

function listed(words) {
  const english = [words.slice(0, -1).join(", "), ...words.slice(-1)].filter(Boolean).join(" and ");
  return say(english, words.join("、"));
}

// The patterns are those of betting/histories.py.
const [WORD, IGNORED, UNCLEAR] = tables.patterns;
const bare = (typed) => tidy(typed).replace(new RegExp(IGNORED, "gu"), "");
const wordsIn = (typed) => [...bare(typed).matchAll(new RegExp(`${WORD}|[\\p{L}\\p{N}]+`, "gu"))];

const isKnown = (word) => Object.keys(tables.words).includes(word);

function withoutLastAction(typed) {
  const [previous] = wordsIn(typed).slice(-2, -1);
  return previous ? bare(typed).slice(0, previous.index + previous[0].length) : "";
}

// Each action of a history with the spot at which it was taken, and the spot that they lead to.
function followed(typed) {
  const [unclear] = bare(typed).match(new RegExp(UNCLEAR, "u")) ?? [];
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
    const action = fits && isKnown(word) && tables.words[word];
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
  const fault = isKnown(word) ? say("is not allowed here", "现在不行") : say("is unknown", "不认识");
  return new Mistake(
    say(
      `Action ${taken + 1}, “${word}”, ${fault}. The choices are ${listed(allowed)}.`,
      `第 ${taken + 1} 个动作“${word}”${fault}，只能是${listed(allowed)}。`,
    ),
  );
}

// Who did what: a row for each round, and a column for each seat.
function record(steps, mine) {
  if (!steps.length) return "";
  function turn(round, seat) {
    const own = steps.filter(({ spot }) => spot.round === round && spot.seat === seat);
    const done = own.map(({ spot, action }) => {
      const price = priceOf(spot, action);
      return spoken(action) + (price ? ` ${chips(price)}` : "");
    });
    return tag("td", {}, done.join(say(", ", "，")));
  }
  const seats = [0, 1].map((seat) => seatName(seat) + (seat === mine ? say(" (you)", "（你）") : ""));
  const heads = [say("Round", "轮"), ...seats].map((head) => tag("th", {}, head));
  const rounds = [...new Set(steps.map(({ spot }) => spot.round))];
  const rows = rounds.map((round) =>
    tag("tr", {}, tag("td", {}, String(round)), turn(round, 0), turn(round, 1)),
  );
  return tag("table", { class: "record" }, tag("tr", {}, ...heads), ...rows);
}

function situation({ seat, round, blinds, paid }, mine) {
  const state = (blind) => (blind ? say("blind", "闷牌中") : say("seen", "已看牌"));
  const [you, they] = [state(blinds[mine]), state(blinds[1 - mine])];
  const pot = chips(paid[0] + paid[1]);
  return paragraph(
    tag("b", {}, seat === mine ? say("Your turn.", "轮到你。") : say("Their turn.", "轮到对方。")),
    say(
      ` You are ${you}, they are ${they}. Round ${round} of ${tables.rounds}, pot ${pot}.`,
      `你${you}，对方${they}。第 ${round} 轮，共 ${tables.rounds} 轮，底池 ${pot}。`,
    ),
  );
}

const theirTurn = () => [
  paragraph(tag("strong", {}, say("What did they do?", "对方怎么打？"))),
  paragraph(say("Tap their action above.", "请在上面点对方的动作。")),
];

function ending({ paid, gains }, mine) {
  function result(gain) {
    const amount = chips(Math.abs(gain));
    if (!gain) return say("you neither win nor lose.", "你不输不赢。");
    return gain > 0 ? say(`you win ${amount}.`, `你赢 ${amount}。`) : say(`you lose ${amount}.`, `你输 ${amount}。`);
  }
  const [lose, tie, win] = mine ? gains.map((gain) => -gain).reverse() : gains;
  const [you, they, pot] = [paid[mine], paid[1 - mine], paid[0] + paid[1]].map(chips);
  const shown = [
    [say("If your hand is better, ", "你的牌大："), win],
    [say("If theirs is, ", "对方牌大："), lose],
    [say("If they tie, ", "一样大："), tie],
  ];
  const results = lose === win ? [[say("No cards are shown, and ", "不用亮牌，"), win]] : shown;
  return [
    paragraph(tag("strong", {}, say("The hand is over", "本局结束"))),
    paragraph(
      say(
        `You paid ${you} and they paid ${they}, antes included: a pot of ${pot}.`,
        `连底注在内，你共下 ${you}，对方共下 ${they}，底池 ${pot}。`,
      ),
    ),
    ...results.map(([when, gain]) => paragraph(when, result(gain))),
  ];
}

// The kind of each hand that holds these cards. Each order of its cards counts.
function kindsWith(cards, dealt = []) {
  const { deck, size } = tables.cards;
  if (dealt.length === size) return [lookUp(dealt, tables.cards, tables)];
  const typed = cards[dealt.length];
  const isLeft = (card) => dealt.filter((one) => one === card).length < deck[card][1];
  return Object.keys(deck)
    .filter((card) => (!typed || fits(card, typed)) && isLeft(card))
    .flatMap((card) => kindsWith(cards, [...dealt, card]));
}

// Typed cards, with the `kinds` that their hand may be. There are none while cards are to come.
function myHand(typed) {
  if (!typed.trim()) return { cards: [], missing: tables.cards.size, kinds: [] };
  const held = heldIn(typed, tables.cards);
  const isOpen = held.missing > 2 || (held.missing && held.name === undefined);
  const all = isOpen ? [] : kindsWith(held.cards);
  const canBe = (category) => all.some((kind) => tables.categories[kind] === category);
  const categories = isOpen ? [] : takenAs(held, tables.order, canBe);
  const name = categories.map((category) => say(...tables.labels[category])).join(" / ");
  const kinds = all.filter((kind) => categories.includes(tables.categories[kind]));
  return { ...held, name, kinds };
}

// Each action with its mean chance for some kinds of hand. A chance of -1, here and in the tables,
// marks an action that is clearly worse than the best; here, for any one of the kinds.
function optionsFor(spot, kinds) {
  const width = spot.blinds[spot.seat] ? 1 : tables.categories.length;
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const rows = Object.keys(spot.next).map((action, row) => {
    const chances = kinds.map((kind) => tables.advice[spot.start + row * width + kind]);
    return { action, isWorse: chances.includes(-1), weight: sum(chances.filter((one) => one > 0)) };
  });
  const weights = (some) => sum(some.map(({ weight }) => weight));
  const kept = weights(rows.filter(({ isWorse }) => !isWorse));
  if (kept <= weights(rows) / 2) return undefined; // they are played too differently
  const share = kept / weights(rows);
  return rows.map(({ action, isWorse, weight }) => ({
    action,
    chance: isWorse ? -1 : Math.round(weight / kinds.length / share),
  }));
}

// What a seen player must add to a hand to be advised.
function askForRest({ cards, missing }) {
  let what = say("the suits", "花色");
  if (!cards.length) what = say("your cards", "你的牌");
  else if (missing === 1) what = say("your last card", "最后一张牌");
  else if (missing) what = say(`your other ${missing} cards`, `其余 ${missing} 张牌`);
  return paragraph(say(`Give ${what} above, for advice.`, `请在上面补上${what}，才能给建议。`));
}

function remark(options, isPart) {
  const named = (test) => options.filter(({ chance }) => test(chance)).map((one) => spoken(one.action));
  const [used, spare] = [named((chance) => chance > 0), named((chance) => chance === 0)];
  const mix = say(`About equal: ${listed(used)}. Mix them as shown.`, `${listed(used)}差不多，按下面的比例换着打。`);
  const close = say(
    `Nearly as good, but not needed: ${listed(spare)}.`,
    `${listed(spare)}也差不了多少，但用不着。`,
  );
  const said = [used.length > 1 && mix, spare.length && close].filter(Boolean).join(say(" ", ""));
  if (said) return said;
  if (isPart) return say("No other action suits all such hands.", "别的打法不是每手都合适。");
  return say("Every other action is worth less.", "别的打法都不如它。");
}

// For a blind player, `held` is nothing.
function advice(spot, held) {
  const options = optionsFor(spot, held?.kinds ?? [0]);
  const holding = held
    ? shownHand({ name: "", ...held })
    : paragraph(say("Blind, so the cards make no difference.", "没看牌，打法与手牌无关。"));
  if (!options) return [holding, askForRest(held)];
  const best = options.reduce((one, other) => (other.chance > one.chance ? other : one));
  const anyRest = say(
    `This suits any “${held?.name}” with these cards; give every card for its own mix.`,
    `含这些牌的${held?.name}都可以这样打，写全了比例更准。`,
  );
  const anySuits = held?.cards.some(lacksSuit) && suitsAssumed(held.name);
  const assumed = say(
    `Best play all but never comes here. This assumes that they hold ${spot.assumed} or better.`,
    `最优打法几乎走不到这一步。这里假设对方至少有 ${spot.assumed}。`,
  );
  return [
    paragraph(say("Advice: ", "建议："), tag("strong", {}, actionName(best.action))),
    spot.assumed ? paragraph(assumed) : "",
    holding,
    small(held?.missing ? anyRest : anySuits),
    paragraph(remark(options, held?.missing)),
    tag("p", { class: "about bars" }, say("How often to take each action", "各动作的使用比例")),
    ...options.map(({ action, chance }) => option(spot, action, Math.max(chance, 0))),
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
  // Until the reader chooses, as in an address with no seat, the hand is that of the player to act.
  const seat = menu({
    name: "seat",
    words: ["Your seat", "你的位置"],
    options: [
      ["first", ["First", "先手"]],
      ["second", ["Second", "后手"]],
    ],
    opening: actions.read(followed)?.spot.seat ? "second" : "first",
  });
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
    key(say("Restart", "重来"), () => [hand, actions].forEach((field) => field.write(""))),
  ];
  const [answer, past] = [answerBox(), tag("div")];

  function refresh() {
    const { steps, spot } = actions.read(followed) ?? {};
    const mine = seat.read(() => seat.control.selectedIndex);
    const isSeen = spot?.next && spot.seat === mine && !spot.blinds[mine];
    const held = hand.read((typed) => (isSeen ? myHand(typed) : null));
    for (const [action, one] of keys) one.disabled = !spot?.next?.[action];
    for (const part of [answer, past]) part.replaceChildren();
    if (!spot || mine === undefined) return;
    past.append(record(steps, mine));
    if (!spot.next) return answer.append(...ending(spot, mine));
    answer.append(situation(spot, mine));
    if (spot.seat !== mine) answer.append(...theirTurn());
    else if (held === undefined) answer.append(askForRest({ cards: [] }));
    else answer.append(...advice(spot, held));
  }

  const moves = tag("div", { class: "keys actions" }, ...keys.map(([, one]) => one), ...back);
  moves.addEventListener("click", () => answer.scrollIntoView({ block: "nearest" }));
  const asked = tag(
    "div",
    {},
    tag("div", { class: "seated" }, hand.element, seat.element),
    ...hand.keys,
    moves,
  );
  answer.classList.add("advised");
  const told = tag("div", {}, answer, actions.element, past);
  const elements = [tag("div", { class: "sides" }, asked, told), small(say(...tables.about))];
  return { title: say("What should I do?", "我该怎么打？"), elements, refresh };
}
