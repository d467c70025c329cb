// A pay table: each edge is a constant, plus a slope for each pay. Fractions are [top, bottom].

const times = ([a, b], [c, d]) => [a * c, b * d];
const plus = ([a, b], [c, d]) => [a * d + c * b, b * d];
const over = ([a, b], [c, d]) => (c ? [a * d, b * c] : null);
const isBelow = ([a, b], [c, d]) => a * d < c * b;
const isOne = ([top, bottom]) => top === bottom;

// As `read_pay` in _input/pays.py, with no limits: the gain on a stake of 1, or else null.
function readPay(typed) {
  const [, left, word, right] = matchAllOf(readers.odds, tidy(typed)) ?? [];
  if (!word) return written(typed);
  const [first, second] = [written(left), written(right)];
  if (!first || !second) return null;
  if ("赔賠".includes(word)) return over(second, first);
  const ratio = over(first, second);
  if (!ratio || word === "to") return ratio;
  if (word === "for") return plus(ratio, [-1n, 1n]);
  if (isOne(second) || !(isOne(first) || isBelow(first, second))) return ratio;
  throw new Mistake(
    say(
      `Chinese and English read “${typed.trim()}” in opposite ways. Write ${left}赔${right} or ${right} to ${left} if a stake of ${left} wins ${right}, and ${left} to ${right} if a stake of ${right} wins ${left}.`,
      `“${typed.trim()}”中英文的读法正好相反。押 ${left} 赢 ${right}，请写 ${left}赔${right}；押 ${right} 赢 ${left}，请写 ${right}赔${left}。`,
    ),
  );
}

function pay(typed) {
  const { least, most, whole } = tables.limits;
  const found = readPay(typed);
  if (!found && !whole) {
    throw new Mistake(
      say(
        "Give a pay such as 8, 0.95, 3/2, 8 to 1, 8:1, 9 for 1 or 1赔8.",
        "赔率可以写成 8、0.95、3/2 或 1赔8。",
      ),
    );
  }
  const fits = found && !isBelow(found, [BigInt(least), 1n]) && !isBelow([BigInt(most), 1n], found);
  if (fits && !(whole && found[0] % found[1])) return found;
  const limit = most.toLocaleString("en");
  throw new Mistake(
    say(
      `Give a ${whole ? "whole number" : "pay"} from ${least} to ${limit}.`,
      `请输入 ${least} 至 ${limit} 的${whole ? "整数" : "赔率"}。`,
    ),
  );
}

// How a pay was read.
function reading([top, bottom]) {
  const millionths = (top * 10n ** 6n) / bottom;
  const figure = (Number(millionths) / 1e6).toLocaleString("en", { maximumFractionDigits: 6 });
  const chips = (top * 10n ** 6n) % bottom ? `${figure}…` : figure;
  return say(`1 wins ${chips}`, `押 1 赢 ${chips}`);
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

// A phone's number pad has no ":" or "赔", so it serves only where pays are whole numbers.
function payField({ name, words, opening }) {
  const keypad = tables.limits.whole ? { inputmode: "numeric" } : {};
  const box = textField(name, say(...words), opening, keypad);
  const echo = tag("p", { class: "reading" });
  box.control.after(echo);
  function read() {
    const chips = box.read(pay);
    echo.textContent = chips ? reading(chips) : "";
    return chips;
  }
  return { ...box, read };
}

function layout() {
  const menus = tables.menus.map(menu);
  const bets = (tables.sheets[chosen(menus)] ?? []).map((bet) => {
    const lines = bet.pays.map(payField);
    const answer = answerBox();
    const name = tag("b", {}, say(...bet.words));
    const look = lines.length > 2 ? "bet long" : "bet";
    const group = { class: look, role: "group", "aria-label": name.textContent };
    const note = tag("p", { class: "about" });
    const result = tag("div", { class: "result" }, name, answer);
    return { lines, answer, note, element: tag("div", group, result, note, fields(lines)) };
  });
  if (!bets.length) for (const one of menus) one.control.dataset.resets = "";

  function refresh() {
    const sheet = tables.sheets[chosen(menus)];
    bets.forEach(({ lines, answer, note, element }, number) => {
      const pays = lines.map((line) => line.read());
      answer.replaceChildren();
      element.style.removeProperty("--edge");
      note.textContent = sheet?.[number].note ? say(...sheet[number].note) : "";
      if (!sheet || pays.includes(undefined)) return;
      const { constant, pays: slopes } = sheet[number];
      const terms = pays.map((chips, line) => times(chips, written(slopes[line].slope)));
      answer.append(...verdict(terms.reduce(plus, written(constant))));
      element.style.setProperty("--edge", `"${answer.firstChild.textContent}"`);
    });
  }

  const elements = [fields(menus), ...bets.map((bet) => bet.element), small(say(...tables.about))];
  return { title: say("Who has the edge?", "谁占优势？"), elements, refresh };
}
