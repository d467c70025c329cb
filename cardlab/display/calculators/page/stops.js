// Monopoly Express: limits[policemen][dice left] is the chips at which to stop, or null for never.

function chips(typed) {
  const text = typed.normalize("NFKC").trim();
  if (/^(\d{1,12}|\d{1,3}([, ]\d{3}){1,3})$/.test(text)) return Number(text.replace(/\D/g, ""));
  throw new Mistake(say("Give a whole number of chips, such as 2500.", "请输入整数，如 2500。"));
}

function advice(policemen, diceLeft, banked) {
  if (policemen === tables.limits.length) {
    return [
      say("Jail", "入狱"),
      say("The turn is over, and scores nothing.", "本回合结束，不得分。"),
    ];
  }
  const limit = tables.limits[policemen][diceLeft];
  if (limit === null)
    return [say("Roll", "再掷"), say("The rule never stops here.", "这种局面总是再掷。")];
  const figure = Math.ceil(limit).toLocaleString("en");
  const reason = say(
    `Here the rule stops at ${figure} chips or more.`,
    `这种局面到 ${figure} 分就停。`,
  );
  return [banked >= limit ? say("Stop", "停手") : say("Roll", "再掷"), reason];
}

function layout() {
  const mostDice = tables.limits[0].length - 1;
  const police = numberMenu("police", ["Policemen", "警察"], 0, tables.limits.length, 1);
  const dice = numberMenu(
    "dice",
    ["Property dice left", "剩余地产骰"],
    0,
    mostDice,
    Math.ceil(mostDice / 2),
  );
  const banked = textField("chips", say("Chips if you stop", "停手可得分数"), "1500", {
    inputmode: "numeric",
  });
  const answer = answerBox();

  function refresh() {
    const given = [police.read(Number), dice.read(Number), banked.read(chips)];
    answer.replaceChildren();
    if (given.includes(undefined)) return;
    const [action, reason] = advice(...given);
    answer.append(tag("p", {}, tag("strong", {}, action)), tag("p", {}, reason));
  }

  const about = say(
    "A rule of thumb, which is coarser than the best play. Count the chips and the dice left as if you had placed this roll for the most chips.",
    "这是经验法则，比最优策略粗略。分数和剩余骰子按本次得分最多的放法计算。",
  );
  const elements = [fields([police, dice, banked]), answer, small(about, say(...tables.note))];
  return { title: say("Stop or roll?", "停手还是再掷？"), elements, refresh };
}
