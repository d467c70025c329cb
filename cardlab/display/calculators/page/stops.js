// Monopoly Express. limits["policemen,dice left,buildings"] holds two numbers of chips: the fewest
// at which the policy ever stops, and the most at which it ever rolls.
// Between them the board decides, and `boards`, if the page has it, lists them all.
//
// A piece is a face on a group, numbered from 1. A layout is the pieces that are down, and has a
// `score`, dice `left` and a `houseDie`. `layouts` has every first piece, then every second; 0 is none.
// A board is a `layout`, a bit for each die that is `free`, and a `play`. That is a row of `plays`,
// which has for each of the `states` a bit for each count of Gos at which best play rolls on.

const NEVER = 1e15;
const JAIL = 3;
const NO_HOUSE_DIE = "-1";
const IN_CHINESE = new Map([
  ["brown", "棕色"],
  ["light_blue", "浅蓝"],
  ["pink", "粉色"],
  ["orange", "橙色"],
  ["red", "红色"],
  ["yellow", "黄色"],
  ["green", "绿色"],
  ["dark_blue", "深蓝"],
  ["railroad", "铁路"],
  ["utility", "公用事业"],
  ["chance", "机会"],
  ["blank", "空白"],
]);

function chips(typed) {
  const text = tidy(typed);
  if (/^(\d{1,12}|\d{1,3}([, ]\d{3}){1,3})$/.test(text)) return Number(text.replace(/\D/g, ""));
  throw new Mistake(say("Give a whole number of chips, such as 2500.", "请输入整数，如 2500。"));
}

const stopOrRoll = (rolls) => (rolls ? say("Roll", "再掷") : say("Stop", "停手"));
const noSuchBoard = (why) => [say("No such board", "没有这种局面"), why];
const depends = (need) => [say("It depends on the board", "要看盘面"), need];

// What to do and why, or nothing if the board decides.
function byChips(limits, banked) {
  if (!limits)
    return noSuchBoard(
      say("Too few dice are placed to complete a colour group.", "放下的骰子还凑不齐一组颜色。"),
    );
  const [firstStop, lastRoll] = limits;
  const [low, high] = limits.map((limit) => Math.ceil(limit).toLocaleString("en"));
  const who = tables.isBest ? say("best play", "最优打法") : say("the rule", "这条规则");
  const action = stopOrRoll(banked < firstStop);
  if (firstStop === NEVER)
    return [action, say("Always roll here, whatever your chips.", "这种局面，不管有多少分都再掷。")];
  if (lastRoll < firstStop)
    return [
      action,
      say(`Here ${who} stops at ${low} chips or more.`, `这种局面，${who}到 ${low} 分就停。`),
    ];
  if (firstStop <= banked && banked <= lastRoll) return undefined;
  return [
    action,
    say(
      `Here ${who} always rolls below ${low} chips, and always stops above ${high}.`,
      `这种局面，${who}不到 ${low} 分一定再掷，超过 ${high} 分一定停手。`,
    ),
  ];
}

// Each board that could bank these chips here: its pieces, its free dice, and whether to roll.
function boardsThatFit([police, diceLeft, buildings], banked) {
  const { layouts, score, left, houseDie } = tables.boards;
  const { layout, free, play, plays, states, goMoney } = tables.boards;
  const hasHouseDie = buildings !== NO_HOUSE_DIE;
  const column = (place, row) => layouts[place * score.length + row];
  const found = [];
  states.forEach(([policemen, built, rent], state) => {
    if (policemen !== police || built !== Math.max(buildings, 0)) return;
    layout.forEach((row, board) => {
      if (left[row] !== diceLeft || Boolean(houseDie[row]) !== hasHouseDie) return;
      const gos = goMoney.indexOf(banked - rent - score[row]);
      if (gos < 0) return;
      const pieces = tables.boards.dice.map((_, place) => column(place, row)).filter(Boolean);
      const rolls = (plays[play[board] * states.length + state] >> gos) & 1;
      found.push({ pieces, free: free[board], rolls });
    });
  });
  return found;
}

const isSettled = (boards) => boards.every(({ rolls }) => rolls === boards[0].rolls);
const copies = (list, wanted) => list.filter((each) => each === wanted).length;
const freeOfKind = (board, kind) =>
  tables.boards.kinds.filter((its, die) => its === kind && (board.free >> die) & 1).length;
const faceWords = (face) => [face.replace(/_/g, " "), IN_CHINESE.get(face) ?? face];

// A question with no answer yet. ask() shows it, and gives the number chosen or else null.
function question(name, words, options) {
  const choices = [["", ["Choose…", "请选择…"]], ...options];
  const one = menu({ name, words, options: choices, opening: "" });
  function ask() {
    one.element.hidden = false;
    const value = one.read();
    return value ? Number(value) : null;
  }
  return { ...one, ask };
}

function pieceQuestion(_, place) {
  const options = tables.boards.pieces.map(([face, group], number) => {
    const [english, chinese] = faceWords(group);
    const words = face === group ? [english, chinese] : [`Chance as ${english}`, `机会当${chinese}`];
    return [String(number + 1), words];
  });
  return question(`placed${place + 1}`, [`Placed die ${place + 1}`, `已放骰子 ${place + 1}`], options);
}

function kindQuestion(kind) {
  const faces = tables.boards.dice[kind].map(faceWords);
  const [english, chinese] = [", ", "、"].map((gap, i) => faces.map((face) => face[i]).join(gap));
  const alike = copies(tables.boards.kinds, kind);
  const words = [
    `How many of the dice left have the faces ${english}?`,
    `剩下的骰子里，六个面是${chinese}的有几颗？`,
  ];
  const counts = Array.from({ length: alike + 1 }, (_, count) => String(count));
  const options = counts.map((count) => [count, [count, count]]);
  return { ...question(`left${kind + 1}`, words, options), kind };
}

// What to do and why, asking for the placed dice, and then for the others, only while they matter.
function byBoard(cell, banked, placed, kinds) {
  let boards = boardsThatFit(cell, banked);
  if (!isSettled(boards)) {
    const answers = placed.slice(0, tables.mostDice - cell[1]).map((one) => one.ask());
    const given = answers.filter(Boolean);
    const holds = ({ pieces }) => given.every((one) => copies(pieces, one) >= copies(given, one));
    boards = boards.filter(holds);
    if (!isSettled(boards) && answers.includes(null))
      return depends(say("Say what you have placed, in any order.", "请选出已放的骰子，顺序不限。"));
  }
  while (!isSettled(boards)) {
    const withFree = (kind, count) => boards.filter((board) => freeOfKind(board, kind) === count);
    const splits = ({ kind }) => boards.map((board) => withFree(kind, freeOfKind(board, kind)));
    const open = kinds.filter((one) => splits(one)[0].length < boards.length);
    const next = open.find((one) => splits(one).every(isSettled)) ?? open[0];
    if (!next) return depends(useTheAdviser()); // on which of some unlike jail dice are down
    const count = next.ask();
    if (count === null)
      return depends(say("Look at the dice that you would roll.", "请看看还没放下的骰子。"));
    boards = withFree(next.kind, count);
  }
  if (!boards.length)
    return noSuchBoard(
      say(
        "These answers do not fit together. Check the chips, with the Go money, and the dice.",
        "所填各项对不上。请核对分数（含 Go 的奖金）和骰子。",
      ),
    );
  const named = placed
    .filter(({ element, control }) => !element.hidden && control.value)
    .map(({ control }) => control.selectedOptions[0].text);
  const why = named.length
    ? say(`Best play does so with ${named.join(", ")} placed.`, `已放${named.join("、")}，最优打法如此。`)
    : say("Best play does so on every board that fits.", "凡是符合这些数字的盘面，最优打法都如此。");
  return [stopOrRoll(boards[0].rolls), why];
}

const useTheAdviser = () =>
  say("The notebook's adviser can tell you.", "笔记本里的顾问可以给出答案。");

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
  const { mostDice, diceMatter, isBest, boards } = tables;
  const police = numberMenu("police", ["Policemen", "警察"], 0, JAIL, 1);
  const diceWords = ["Property dice left", "剩余地产骰"];
  const dice = (diceMatter || isBest) && numberMenu("dice", diceWords, 0, mostDice, Math.ceil(mostDice / 2));
  const buildings = tables.hotel >= 0 && buildingsMenu();
  const banked = textField("chips", say("Chips if you stop", "停手可得分数"), "1500", {
    inputmode: "numeric",
  });
  const placed = boards ? boards.dice.map(pieceQuestion) : [];
  const kinds = boards ? [...new Set(boards.kinds)].map(kindQuestion) : [];
  const answer = answerBox();

  // Which dice are left is an answer about one board, and must not be taken for the next.
  for (const one of [dice, ...placed].filter(Boolean))
    one.control.addEventListener("input", () => kinds.forEach(({ control }) => (control.value = "")));

  function advice(cell, inHand) {
    if (cell[0] === JAIL)
      return [say("Jail", "入狱"), say("The turn is over, and scores nothing.", "本回合结束，不得分。")];
    return (
      byChips(tables.limits[cell.join()], inHand) ??
      (boards ? byBoard(cell, inHand, placed, kinds) : depends(useTheAdviser()))
    );
  }

  function refresh() {
    const cell = [
      police.read(Number),
      dice ? dice.read(Number) : 0,
      buildings ? buildings.read() : NO_HOUSE_DIE,
    ];
    const inHand = banked.read(chips);
    answer.replaceChildren();
    for (const one of [...placed, ...kinds]) one.element.hidden = true;
    if ([...cell, inHand].includes(undefined)) return;
    const [action, reason] = advice(cell, inHand);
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
  const questions = [fields(placed), ...kinds.map((one) => one.element)];
  return {
    title: say("Stop or roll?", "停手还是再掷？"),
    elements: [controls, answer, ...questions, small(about, say(...tables.note))],
    refresh,
    unused: { dice: say("This rule does not count the dice left.", "这条规则不看剩余骰子。") },
  };
}
