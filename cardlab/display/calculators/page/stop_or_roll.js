// Monopoly Express. limits["policemen,dice left,buildings"] holds three numbers of chips: the fewest
// at which the policy ever stops, its usual threshold, and the most at which it ever rolls.

const NEVER = 1e15;
const JAIL = 3;
const NO_HOUSE_DIE = "-1";

function chips(typed) {
  const text = tidy(typed);
  if (/^(\d{1,12}|\d{1,3}([, ]\d{3}){1,3})$/.test(text)) return Number(text.replace(/\D/g, ""));
  throw new Mistake(say("Give a whole number of chips, such as 2500.", "请输入整数，如 2500。"));
}

// What to do, and why.
function advice(limits, banked) {
  if (!limits)
    return [
      say("No such board", "没有这种局面"),
      say("Too few dice are placed to complete a colour group.", "放下的骰子还凑不齐一组颜色。"),
    ];
  const [firstStop, usual, lastRoll] = limits;
  const [low, , high] = limits.map((limit) => Math.ceil(limit).toLocaleString("en"));
  const [stop, roll] = [say("Stop", "停手"), say("Roll", "再掷")];
  const who = tables.isBest ? say("best play", "最优打法") : say("the rule", "这条规则");
  if (firstStop === NEVER)
    return [roll, say("Always roll here, whatever your chips.", "这种局面，不管有多少分都再掷。")];
  if (lastRoll < firstStop)
    return [
      banked >= firstStop ? stop : roll,
      say(`Here ${who} stops at ${low} chips or more.`, `这种局面，${who}到 ${low} 分就停。`),
    ];
  const range = say(
    `Here ${who} always rolls below ${low} chips, and always stops above ${high}.`,
    `这种局面，${who}不到 ${low} 分一定再掷，超过 ${high} 分一定停手。`,
  );
  if (banked < firstStop) return [roll, range];
  if (banked > lastRoll) return [stop, range];
  const between = say(
    " In between it depends on the board: the nearer you are to a rich group, the more reason to roll.",
    "在这之间要看盘面：越接近凑齐一组高分地产，越值得再掷。",
  );
  const likely = banked >= usual ? ["Probably stop", "多半该停手"] : ["Probably roll", "多半该再掷"];
  return [say(...likely), range + between];
}

function buildingsMenu() {
  const houses = Array.from({ length: tables.hotel }, (_, count) => [
    String(count),
    [`Yes, houses: ${count}`, `有，${count} 栋房子`],
  ]);
  return menu({
    name: "buildings",
    words: ["Full colour group?", "有凑齐的颜色组吗？"],
    options: [
      [NO_HOUSE_DIE, ["No", "没有"]],
      ...houses,
      [String(tables.hotel), ["Yes, and a hotel", "有，已建旅馆"]],
    ],
    opening: NO_HOUSE_DIE,
  });
}

function layout() {
  const { mostDice, diceMatter, isBest } = tables;
  const police = numberMenu("police", ["Policemen", "警察"], 0, JAIL, 1);
  const diceWords = ["Property dice left", "剩余地产骰"];
  const dice = diceMatter && numberMenu("dice", diceWords, 0, mostDice, Math.ceil(mostDice / 2));
  const buildings = tables.hotel >= 0 && buildingsMenu();
  const banked = textField("chips", say("Chips if you stop", "停手可得分数"), "1500", {
    inputmode: "numeric",
  });
  const answer = answerBox();

  function refresh() {
    const cell = [
      police.read(Number),
      dice ? dice.read() : 0,
      buildings ? buildings.read() : NO_HOUSE_DIE,
    ];
    const inHand = banked.read(chips);
    answer.replaceChildren();
    if ([...cell, inHand].includes(undefined)) return;
    const [action, reason] =
      cell[0] === JAIL
        ? [say("Jail", "入狱"), say("The turn is over, and scores nothing.", "本回合结束，不得分。")]
        : advice(tables.limits[cell.join()], inHand);
    answer.append(tag("p", {}, tag("strong", {}, action)), tag("p", {}, reason));
  }

  const about = isBest
    ? say(
        "Place your dice first, then count the chips and the dice left. This ignores the scores, and covers turns with up to 15 Gos.",
        "先放好骰子，再数分数和剩余骰子。这里不考虑各家总分，适用于掷出 Go 不超过 15 次的回合。",
      )
    : say(
        "A rule of thumb, which is coarser than the best play. Count the chips as if you had placed this roll for the most.",
        "这是经验法则，比最优打法粗略。分数按本次得分最多的放法计算。",
      );
  const controls = fields([police, dice, buildings, banked].filter(Boolean));
  return {
    title: say("Stop or roll?", "停手还是再掷？"),
    elements: [controls, answer, small(about, say(...tables.note))],
    refresh,
    unused: { dice: say("This rule does not count the dice left.", "这条规则不看剩余骰子。") },
  };
}
