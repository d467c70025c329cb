// A pay table: each edge is a constant, plus a slope for each pay. Fractions are [top, bottom].

function fraction(text) {
  const [top, bottom = "1"] = text.split("/");
  return [BigInt(top), BigInt(bottom)];
}

const times = ([a, b], [c, d]) => [a * c, b * d];
const plus = ([a, b], [c, d]) => [a * d + c * b, b * d];

function decimal(text) {
  const [units, places = ""] = text.split(".");
  return [BigInt(units + places), 10n ** BigInt(places.length)];
}

// A pay as a board may show it: 8, 0.95, 3/2, 8:1, 8 to 1 or 1赔8.
function pay(typed) {
  const { least, most, whole } = tables.limits;
  const number = String.raw`(\d{1,12}(?:\.\d{0,12})?|\.\d{1,12})`;
  const text = typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s*(?:[/:]|to)\s*/, "/")
    .trim();
  const [, first, second = "1"] = text.match(`^${number}(?:(?:/| ?[赔賠] ?)${number})?$`) ?? [];
  const [won, staked] = /[赔賠]/.test(text) ? [second, first] : [first, second];
  if (first) {
    const [top, bottom] = times(decimal(won), decimal(staked).reverse());
    const fits = bottom > 0n && top >= BigInt(least) * bottom && top <= BigInt(most) * bottom;
    if (fits && !(whole && top % bottom)) return [top, bottom];
  }
  const limit = most.toLocaleString("en");
  throw new Mistake(
    say(
      `Give a ${whole ? "whole " : ""}number from ${least} to ${limit}.`,
      `请输入 ${least} 至 ${limit} 的${whole ? "整数" : "数"}。`,
    ),
  );
}

function verdict([top, bottom]) {
  const points = Number((top * 10n ** 14n) / bottom) / 1e12;
  const figure = top && Math.abs(points) < 0.005 ? points.toPrecision(1) : points.toFixed(2);
  const side = top ? say(...tables.sides[top > 0n ? 0 : 1]) : "";
  const favours = side
    ? say(`favours ${side}`, `对${side}有利`)
    : say("favours neither", "双方公平");
  return [
    tag("strong", {}, `${figure.replace("-", "−")}%`),
    tag("span", { class: top < 0n ? "favours against" : "favours" }, favours),
  ];
}

function layout() {
  const menus = tables.menus.map(menu);
  const bets = (tables.sheets[chosen(menus)] ?? []).map((bet) => {
    const lines = bet.pays.map((line) =>
      textField(line.name, say(...line.words), line.opening, { inputmode: "decimal" }),
    );
    const answer = answerBox();
    const name = tag("b", {}, say(...bet.words));
    const look = lines.length > 2 ? "bet long" : "bet";
    const group = { class: look, role: "group", "aria-label": name.textContent };
    return { lines, answer, element: tag("div", group, name, fields(lines), answer) };
  });
  if (!bets.length) for (const one of menus) one.control.dataset.resets = "";

  function refresh() {
    const sheet = tables.sheets[chosen(menus)];
    bets.forEach(({ lines, answer }, number) => {
      const pays = lines.map((line) => line.read(pay));
      answer.replaceChildren();
      if (!sheet || pays.includes(undefined)) return;
      const { constant, pays: slopes } = sheet[number];
      const terms = pays.map((chips, line) => times(chips, fraction(slopes[line].slope)));
      answer.append(...verdict(terms.reduce(plus, fraction(constant))));
    });
  }

  const elements = [fields(menus), ...bets.map((bet) => bet.element), small(say(...tables.about))];
  return { title: say("Who has the edge?", "谁占优势？"), elements, refresh };
}
