// What every calculator shares: words, fields, and an address that keeps them.
// Each kind of calculator supplies layout(), which returns its title, elements and refresh().
// It may also return `unused`: a sentence for each parameter that older addresses hold.
// Every script must run on Chromium 86, as in WeChat; tests/browser/test_old_chromium.py checks.

const root = document.currentScript.parentElement;
const saved = root.querySelector("script[type='application/json']").textContent;
const [tables, readers] = JSON.parse(saved);
const place = [...document.querySelectorAll("div.calculator")].indexOf(root);
const prefix = place ? `${place + 1}.` : ""; // for the second calculator of a page, and later ones
const inputs = new Map(inAddress());
inputs.delete("lang"); // report/language.js keeps that one

// This calculator's parameters in the address, as [name, value].
function inAddress() {
  return [...new URLSearchParams(location.search)]
    .filter(([name]) => name.startsWith(prefix) && !/^\d+\./.test(name.slice(prefix.length)))
    .map(([name, value]) => [name.slice(prefix.length), value]);
}

let inChinese = false;
const simplified = (text) =>
  text.replace(/./gu, (letter) => readers.simplified[letter.codePointAt(0)] ?? letter);
const say = (english, chinese) => (inChinese ? simplified(chinese) : english);

class Mistake extends Error {}

// An element. Text among its children stays text.
function tag(name, attributes = {}, ...children) {
  const isDrawing = ["svg", "path", "line", "circle", "text"].includes(name);
  const element = isDrawing
    ? document.createElementNS("http://www.w3.org/2000/svg", name)
    : document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children);
  return element;
}

function button(label, action, attributes = {}) {
  const element = tag("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

// A labelled control. read(parse) gives what it holds or, with a message beside it, undefined.
function field(name, label, control, opening) {
  const id = `calculator-${place}-${name}`;
  const message = tag("p", { class: "message", id: `${id}-message`, "aria-live": "polite" });
  const printed = tag("b", { class: "printed" });
  Object.assign(control, { id, name, value: inputs.get(name) ?? opening });
  control.setAttribute("aria-describedby", message.id);
  const element = tag(
    "div",
    { class: "field" },
    tag("label", { for: id }, label),
    control,
    printed,
    message,
  );
  function read(parse = (text) => text) {
    printed.textContent = control.selectedOptions?.[0]?.text ?? control.value;
    element.classList.toggle("empty", !printed.textContent);
    message.textContent = "";
    control.removeAttribute("aria-invalid");
    try {
      if (control.selectedIndex === -1)
        throw new Mistake(say("Choose one of these.", "请选择一项。"));
      return parse(control.value);
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      message.textContent = error.message;
      control.setAttribute("aria-invalid", "true");
    }
  }
  function write(text) {
    control.value = text;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return { element, control, read, write };
}

function textField(name, label, opening, attributes = {}) {
  const plain = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return field(name, label, tag("input", { ...plain, ...attributes }), opening);
}

// A menu that `resets` has options with fields of their own, so choosing one starts them afresh.
function menu({ name, words, options, opening, resets }) {
  const choices = options.map(([value, label]) => tag("option", { value }, say(...label)));
  const control = tag("select", resets ? { "data-resets": "" } : {}, ...choices);
  return field(name, say(...words), control, opening);
}

function numberMenu(name, words, least, most, opening) {
  const numbers = Array.from({ length: most - least + 1 }, (_, step) => String(least + step));
  return menu({ name, words, options: numbers.map((n) => [n, [n, n]]), opening });
}

// The key of the table for what some menus hold, or undefined.
function chosen(menus) {
  const values = menus.map((one) => one.read());
  return values.includes(undefined) ? undefined : values.join();
}

// As `tidy` in _input/labels.py.
const tidy = (typed) => typed.normalize("NFKC").trim().toLowerCase();
const matchAllOf = (pattern, text) => text.match(`^(?:${pattern})$`);

// As `written` in _input/numbers.py: an exact fraction [top, bottom] of BigInts, or else null.
function written(typed) {
  let text = tidy(typed).replaceAll("−", "-");
  if (matchAllOf(readers.thousands, text)) text = text.replaceAll(",", "");
  else if (matchAllOf(readers.decimalComma, text)) text = text.replace(",", ".");
  text = text.replace(/(?<=\d)_(?=\d)/g, "");
  const [, top, bottom] = text.match(/^([-+]?\d+)\/(\d+)$/) ?? [];
  if (top) return BigInt(bottom) ? [BigInt(top), BigInt(bottom)] : null;
  const parts = text.match(/^([-+]?)(?=\.?\d)(\d*)\.?(\d*)(?:e([-+]?\d+))?$/);
  if (!parts || !Number.isFinite(Number(text))) return null;
  if (Number(text) === 0) return [0n, 1n];
  const [, sign, units, places, exponent = 0] = parts;
  const [digits, power] = [BigInt(sign + units + places), BigInt(exponent - places.length)];
  return power < 0n ? [digits, 10n ** -power] : [digits * 10n ** power, 1n];
}

// An amount of chips, from 0 up.
function amount(typed) {
  const [top, bottom] = written(typed) ?? [-1n, 1n];
  const number = Number(top) / Number(bottom);
  if (number >= 0 && number <= 1e30) return number;
  throw new Mistake(
    say("Give an amount such as 20, 0.5 or 1,000.", "请输入数额，如 20、0.5 或 1,000。"),
  );
}

const answerBox = () => tag("div", { class: "answer", role: "status" });
const small = (...words) => tag("p", { class: "about" }, words.filter(Boolean).join(say(" ", "")));
const fields = (list) => tag("div", { class: "fields" }, ...list.map((one) => one.element));

// The reverse of `packed` in calculator.py.
async function unpacked(text) {
  const zipped = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  const stream = zipped.stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const numbers = new Float64Array(bytes.length / 4);
  for (let i = 0, number = 0; i < numbers.length; i++) {
    let folded = 0;
    for (let plane = 3; plane >= 0; plane--)
      folded = folded * 256 + bytes[plane * numbers.length + i];
    number += folded % 2 ? -(folded + 1) / 2 : folded / 2;
    numbers[i] = number;
  }
  return numbers;
}

// Every object's `arrays` in the tables, unpacked in place.
async function unpackAll(part) {
  for (const [name, text] of Object.entries(part.arrays ?? {})) part[name] = await unpacked(text);
  const inner = Object.values(part).filter((value) => value?.constructor === Object);
  await Promise.all(inner.map(unpackAll));
}

// Take the form's values as the inputs.
function remember(form) {
  inputs.clear();
  for (const control of form.querySelectorAll("[name]"))
    if (control.value || !control.closest("[hidden]")) inputs.set(control.name, control.value);
}

function keepInAddress() {
  const address = new URL(location);
  for (const [name] of inAddress()) if (name !== "lang") address.searchParams.delete(prefix + name);
  for (const [name, value] of inputs) address.searchParams.set(prefix + name, value);
  replaceAddress(address);
}

function replaceAddress(address) {
  try {
    history.replaceState(null, "", address);
  } catch {
    // A preview at blob: or about:srcdoc cannot change its address.
  }
}

// A sentence for each parameter of the address that no control takes.
function unknownParameters(form, unused = {}) {
  const known = [...form.querySelectorAll("[name]")].map((control) => control.name);
  const names = [...inputs.keys()].filter((name) => !known.includes(name));
  return names.map((name) => {
    if (Object.keys(unused).includes(name)) return tag("p", { class: "about unused" }, unused[name]);
    const given = `${prefix}${name}=${inputs.get(name)}`.slice(0, 40);
    return unknownParameter(given);
  });
}

function unknownParameter(given) {
  const words = say(
    `The address holds “${given}”, which this page does not know. The answer leaves it out.`,
    `网址里的“${given}”本页不认识，下面的结果没有用到它。`,
  );
  return tag("p", { class: "message unused", role: "alert" }, words);
}

// Put a fresh form in the place of the last one, or of the still.
function draw(layout) {
  inChinese = document.documentElement.dataset.language === "zh";
  const { title, elements, refresh, unused } = layout();
  const heading = tag("header", {}, tag("b", {}, title));
  const attributes = { lang: say("en", "zh"), "aria-label": title, autocomplete: "off" };
  const form = tag("form", attributes, heading, ...elements);
  heading.after(...unknownParameters(form, unused));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    for (const notice of form.querySelectorAll(".unused")) notice.remove();
    if ("resets" in target.dataset) {
      for (const control of form.querySelectorAll("input")) control.removeAttribute("name");
      remember(form);
      draw(layout);
      document.getElementById(target.id).focus();
    } else {
      remember(form);
      refresh();
    }
    keepInAddress();
  });
  refresh();
  root.querySelector("form, .still").replaceWith(form);
}

// Report the parameters that are numbered for a calculator that the page does not have.
function reportStrays() {
  const count = document.querySelectorAll("div.calculator").length;
  for (const [name, value] of new URLSearchParams(location.search)) {
    const number = Number(name.match(/^(\d+)\./)?.[1] ?? NaN);
    if (number < 2 || number > count)
      root.querySelector("header").after(unknownParameter(`${name}=${value}`.slice(0, 40)));
  }
}

// An address with inputs is a shared answer, whichever heading its sender last went to.
function showAnswer() {
  replaceAddress(location.href.split("#")[0]);
  root.scrollIntoView();
  root.querySelector(".answer")?.scrollIntoView({ block: "nearest" });
}

// A browser that stops before "live" keeps the still, and the reason that calculator.py gives.
async function start(layout) {
  const isPacked = /"(arrays|tree)":/.test(saved);
  if (!root.replaceChildren || (isPacked && !window.DecompressionStream)) return;
  root.classList.add("live");
  await unpackAll(tables);
  draw(layout);
  addEventListener("cardlab-language", () => draw(layout));
  addEventListener("popstate", keepInAddress); // Back from a contents link restores an old address
  if (inputs.size) showAnswer();
  if (place) return;
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", reportStrays);
  else reportStrays();
}
