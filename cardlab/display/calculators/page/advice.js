// Blind or seen: the actions so far lead to a decision, and the hand to a column of its chances.

const actionName = (action) => say(...tables.actions[action]);
const isWord = (word) => Object.hasOwn(tables.words, word);

// The words of a history. Chinese needs no spaces, unless one word could be read as two.
function wordsIn(typed) {
  const chinese = Object.keys(tables.words)
    .filter((word) => word > "z")
    .sort((a, b) => b.length - a.length);
  const doubtful = chinese.filter((word) => word.length > 1 && [...word].every(isWord));
  const runs =
    typed
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return runs.flatMap((run) => {
    const unclear = !isWord(run) && doubtful.find((word) => run.includes(word));
    if (unclear)
      throw new Mistake(
        say(
          `“${unclear}” may be one action or two; put in spaces.`,
          `“${unclear}”可能是一个或两个动作，请加空格。`,
        ),
      );
    const words = run.match(new RegExp([...chinese, "[a-z]+", "."].join("|"), "gu"));
    return words.every(isWord) ? words : [run];
  });
}

function decisionAfter(typed) {
  let decision = tables.decisions[0];
  wordsIn(typed).forEach((word, before) => {
    const action =
      isWord(word) && (decision.blind || !tables.blindWords.includes(word)) && tables.words[word];
    if (!(action in decision.next)) {
      const allowed = Object.keys(decision.next).map(actionName);
      throw new Mistake(
        say(
          `Action ${before + 1} cannot be “${word.slice(0, 20)}”. It can be ${allowed.join(", ")}.`,
          `第 ${before + 1} 个动作不能是“${word.slice(0, 20)}”，可以是${allowed.join("、")}。`,
        ),
      );
    }
    decision = tables.decisions[decision.next[action]];
    if (!decision)
      throw new Mistake(
        say(`Action ${before + 1} ends the betting.`, `第 ${before + 1} 个动作已结束下注。`),
      );
  });
  return decision;
}

function advice(decision, cards) {
  const kinds = decision.blind ? 1 : tables.categories.length;
  const kind = decision.blind ? 0 : lookUp(cards, tables.cards, tables);
  const options = Object.entries(decision.prices).map(([action, price], row) => ({
    action,
    price,
    chance: tables.chances[decision.start + row * kinds + kind],
  }));
  const best = options.reduce((one, other) => (other.chance > one.chance ? other : one));
  const seat = [say("First seat", "先手"), say("Second seat", "后手")][decision.seat];
  const holding = decision.blind
    ? [say("Blind, so the cards make no difference.", "闷牌中，与手牌无关。")]
    : [shownCards(cards), " ", say(...tables.labels[tables.categories[kind]])];
  const lines = options.map(({ action, price, chance }) =>
    tag(
      "div",
      { class: "option" },
      tag(
        "span",
        {},
        actionName(action),
        price ? tag("small", {}, say(` pay ${price}`, ` 付 ${price}`)) : "",
      ),
      tag("progress", { max: 100, value: chance, "aria-hidden": "true" }),
      tag("span", {}, ` ${chance}%`),
    ),
  );
  return [
    tag(
      "p",
      {},
      say(`${seat} to act, with a pot of ${decision.pot}.`, `轮到${seat}，底池 ${decision.pot}。`),
    ),
    tag("p", {}, ...holding),
    tag(
      "p",
      {},
      tag("strong", {}, actionName(best.action)),
      best.chance < 100 ? say(" most often", " 为主") : "",
    ),
    ...lines,
    decision.seldom
      ? small(
          say(
            "Best play seldom comes here: someone has slipped.",
            "最优打法很少走到这里：此前已有人失误。",
          ),
        )
      : "",
  ];
}

function layout() {
  const hand = handField(tables.hand, [tables.cards]);
  const spoken = (action) => actionName(action).toLowerCase();
  const actions = textField(
    "history",
    say("Both players' actions so far", "双方至今的动作"),
    tables.history.map(spoken).join(" "),
  );
  actions.element.classList.add("tapped");
  const keys = Object.keys(tables.actions).map((action) => [
    action,
    button(
      actionName(action),
      () => actions.write(`${actions.control.value} ${spoken(action)}`.trim()),
      { class: "word" },
    ),
  ]);
  const undo = () => actions.write(actions.control.value.replace(/\s*\S+\s*$/, ""));
  const answer = answerBox();

  function refresh() {
    const decision = actions.read(decisionAfter);
    const needsNone = (text) => decision?.blind && !text.trim();
    const cards = hand.read((text) => (needsNone(text) ? [] : wholeHand(text, tables.cards)));
    for (const [action, key] of keys) key.disabled = !decision?.next[action];
    answer.replaceChildren(...(decision && cards ? advice(decision, cards) : []));
  }

  const canContinue = ([action]) => tables.decisions.some((decision) => decision.next[action]);
  const offered = keys.filter(canContinue).map(([, key]) => key);
  const others = [
    button(say("Undo", "撤销"), undo, { class: "word" }),
    button(say("Restart", "重来"), () => actions.write(""), { class: "word" }),
  ];
  const asked = tag(
    "div",
    {},
    hand.element,
    ...hand.keys,
    actions.element,
    tag("div", { class: "keys actions" }, ...offered, ...others),
  );
  const elements = [tag("div", { class: "sides" }, asked, answer), small(say(...tables.about))];
  return { title: say("What should I do?", "我该怎么打？"), elements, refresh };
}
