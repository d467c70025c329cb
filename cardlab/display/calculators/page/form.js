// What every calculator shares: words, fields, and an address that keeps them.
// Each kind of calculator supplies layout(), which returns its elements and its refresh().

const root = document.currentScript.parentElement;
const tables = JSON.parse(root.querySelector("script[type='application/json']").textContent);
const place = [...document.querySelectorAll("div.calculator")].indexOf(root);
const prefix = place ? `${place + 1}.` : ""; // for the second calculator of a page, and later ones
const inputs = new Map(
  [...new URLSearchParams(location.search)]
    .filter(([name]) => name.startsWith(prefix) && !/^\d+\./.test(name.slice(prefix.length)))
    .map(([name, value]) => [name.slice(prefix.length), value]),
);
let inChinese = (inputs.get("lang") ?? navigator.language).startsWith("zh");

const say = (english, chinese) => (inChinese ? chinese : english);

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

const answerBox = () => tag("div", { class: "answer", role: "status" });
const small = (...words) => tag("p", { class: "about" }, words.filter(Boolean).join(" "));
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

function keepInAddress(form) {
  const address = new URL(location);
  for (const name of inputs.keys()) address.searchParams.delete(prefix + name);
  inputs.clear();
  for (const control of form.querySelectorAll("[name]")) inputs.set(control.name, control.value);
  inputs.set("lang", say("en", "zh"));
  for (const [name, value] of inputs) address.searchParams.set(prefix + name, value);
  history.replaceState(null, "", address);
}

// Put a fresh form in the place of the last one, or of the still, and focus this part of it.
function draw(focus) {
  const { title, elements, refresh } = layout();
  const language = button(say("中文", "English"), switchLanguage, {
    class: "language",
    lang: say("zh", "en"),
  });
  const heading = tag("header", {}, tag("b", {}, title), language);
  const form = tag("form", { lang: say("en", "zh"), "aria-label": title }, heading, ...elements);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    if ("resets" in target.dataset) {
      for (const control of form.querySelectorAll("input")) control.removeAttribute("name");
      keepInAddress(form);
      draw(`#${CSS.escape(target.id)}`);
    } else {
      refresh();
      keepInAddress(form);
    }
  });
  function switchLanguage() {
    inChinese = !inChinese;
    keepInAddress(form);
    draw(".language");
  }
  refresh();
  root.querySelector("form, .still").replaceWith(form);
  if (focus) form.querySelector(focus).focus();
}

async function start() {
  await unpackAll(tables);
  draw();
  if (inputs.has("lang") && !location.hash) root.scrollIntoView(); // it is a shared answer
}
