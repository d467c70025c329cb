// A showdown game: a hand's category, and its win rate against the number of players.

const percent = (tenths) => `${(tenths / 10).toFixed(1)}%`;

// A row's win rate and interval at each table size, in tenths of a percent.
function winRates(game, row) {
  return Array.from({ length: game.seats - 1 }, (_, column) => {
    const cell = column * game.hands.length + row;
    const [rate, margin] = [game.rates[cell], game.margins[cell]];
    return {
      players: column + 2,
      rate,
      low: Math.max(rate - margin, 0),
      high: Math.min(rate + margin, 1000),
    };
  });
}

function chart(points, here) {
  const [left, right, top, bottom] = [44, 330, 24, 144];
  const x = (players) => left + ((right - left) * (players - 2)) / Math.max(points.length - 1, 1);
  const y = (tenths) => bottom - ((bottom - top) * tenths) / 1000;
  const through = (list, height) =>
    list.map((point) => `${x(point.players)},${y(height(point))}`).join(" ");
  const words = (text, atX, atY, anchor, look = "") =>
    tag("text", { x: atX, y: atY, "text-anchor": anchor, class: look }, text);
  const levels = [0, 500, 1000].flatMap((level) => [
    tag("line", { x1: left, x2: right, y1: y(level), y2: y(level) }),
    words(`${level / 10}%`, left - 7, y(level) + 4, "end"),
  ]);
  const ticks = points
    .filter((_, step) => step % Math.ceil(points.length / 8) === 0)
    .map(({ players }) => words(players, x(players), bottom + 17, "middle"));
  const band = `M${through(points, (p) => p.high)} ${through([...points].reverse(), (p) => p.low)}Z`;
  const said = points.map(({ players, rate }) => `${players}: ${percent(rate)}`).join(", ");
  return tag(
    "svg",
    {
      viewBox: "0 0 340 184",
      role: "img",
      "aria-label": `${say("Win rate by players", "各人数的胜率")}: ${said}`,
    },
    ...levels,
    ...ticks,
    words(say("Players at the table", "桌上人数"), (left + right) / 2, bottom + 35, "middle"),
    words(say("━ your win rate", "━ 你的胜率"), left, 13, "start", "yours"),
    words(say("┄ an average hand", "┄ 平均一手牌"), right, 13, "end"),
    tag("path", { class: "average", d: `M${through(points, (p) => 1000 / p.players)}` }),
    tag("path", { class: "band", d: band }),
    tag("path", { class: "rate", d: `M${through(points, (p) => p.rate)}` }),
    tag("circle", { cx: x(here.players), cy: y(here.rate), r: 5 }),
  );
}

function method(game, row) {
  const { deals, seed, tried, gap } = tables.run;
  const hands = game.hands[row].toLocaleString("en");
  const averaged = say(
    `It is sampled (${deals} deals, seed ${seed}) and averaged over the hands that rank with yours (${hands} in all), so it is coarser than the notebook: in ${tried} trials, a hand's own odds were up to ${gap} points from it.`,
    `数字来自模拟（${deals} 局，种子 ${seed}），是与你的牌大小相当的 ${hands} 手牌的平均，比笔记本粗略：抽查 ${tried} 手牌，最多相差 ${gap} 个百分点。`,
  );
  const meaning = say(
    "The win rate is your mean share of the pot if everyone stays in; a tie splits it.",
    "胜率是无人弃牌时平均分得底池的比例，打平则平分。",
  );
  return small(meaning, averaged, say(...game.note));
}

function layout() {
  const hand = handField(tables.hand, tables.cards);
  const seats = Math.max(...Object.values(tables.games).map((game) => game.seats));
  const players = numberMenu(
    "players",
    ["Players, with you", "人数（含你）"],
    2,
    seats,
    tables.players,
  );
  const rules = tables.menus.map(menu);
  const [answer, picture, about] = [answerBox(), tag("div"), tag("div")];

  function seated(text, game) {
    if (Number(text) <= game.seats) return Number(text);
    throw new Mistake(say(`This deck seats ${game.seats}.`, `这副牌最多 ${game.seats} 人。`));
  }
  function refresh() {
    for (const part of [answer, picture, about]) part.replaceChildren();
    const game = tables.games[chosen(rules)];
    if (!game) return;
    const grammar = tables.cards[game.cards];
    const cards = hand.read((text) => wholeHand(text, grammar));
    const count = players.read((text) => seated(text, game));
    if (!cards || !count) return;
    const row = game.rows[lookUp(cards, grammar, game)];
    const points = winRates(game, row);
    const here = points[count - 2];
    const [low, high] = [percent(here.low), percent(here.high)];
    answer.append(
      tag(
        "p",
        {},
        shownCards(cards),
        " ",
        tag("b", { class: "category" }, say(...game.labels[game.categories[row]])),
      ),
      tag(
        "p",
        {},
        tag("strong", {}, percent(here.rate)),
        say(` win rate with ${count} players`, ` 胜率（${count} 人）`),
      ),
      tag(
        "p",
        { class: "interval" },
        say(`95% interval ${low} to ${high}`, `95% 置信区间 ${low} 至 ${high}`),
      ),
    );
    picture.append(chart(points, here));
    about.append(method(game, row));
  }

  const asked = tag("div", {}, hand.element, ...hand.keys, players.element);
  const elements = [
    tag("div", { class: "sides" }, asked, tag("div", {}, answer, picture)),
    fields(rules),
    about,
  ];
  return { title: say("What are my odds?", "我的胜率是多少？"), elements, refresh };
}
