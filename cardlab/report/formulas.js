// MathJax with JupyterLab's settings, outside a browser. formulas.py supplies read().
var global = globalThis;
var console = { log() {}, warn() {}, error() {} };
var MathJax = {
  loader: {
    paths: { mathjax: "mathjax" },
    load: ["adaptors/liteDOM", "input/tex-full", "output/svg"],
    require: (file) => (0, eval)(read(file)),
  },
  startup: { typeset: false },
  tex: {
    inlineMath: [
      ["$", "$"],
      ["\\(", "\\)"],
    ],
    packages: { "[-]": ["require", "autoload"] },
  },
  svg: { fontCache: "none" }, // so that a formula can be copied to the contents or the index
};
MathJax.loader.require("mathjax/startup.js");

// A JSON list of escaped texts in, and the same list with its formulas drawn out.
function typeset(texts) {
  const { adaptor, getDocument } = MathJax.startup;
  const page = getDocument(
    JSON.parse(texts)
      .map((text) => `<p>${text}</p>`)
      .join(""),
  );
  page.render();
  for (const formula of page.math) {
    if (formula.isEscaped) continue;
    adaptor.setAttribute(formula.typesetRoot, "role", "img");
    adaptor.setAttribute(formula.typesetRoot, "aria-label", formula.math.replaceAll("&", "&amp;"));
  }
  const paragraphs = adaptor.childNodes(adaptor.body(page.document));
  return JSON.stringify(paragraphs.map((paragraph) => adaptor.innerHTML(paragraph)));
}
