// The switch between English and Chinese. style.css shows the parts that are marked `data-in` for
// the language in <html data-language>, and calculators listen for "cardlab-language".
(() => {
  const KEY = "cardlab-language";
  const valid = (name) => name?.match(/^(en|zh)\b/i)?.[1].toLowerCase();

  // Storage and the address may both be refused, in a preview or by a browser's settings.
  function attempt(action) {
    try {
      return action();
    } catch {
      return undefined;
    }
  }
  const stored = () => valid(attempt(() => localStorage.getItem(KEY)));
  const addressed = valid(new URLSearchParams(location.search).get("lang"));
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  let chosen = (cameBack && stored()) || addressed || stored();

  function show() {
    const language = chosen ?? valid(navigator.language) ?? "en";
    const hasChanged = document.documentElement.dataset.language !== language;
    document.documentElement.dataset.language = language;
    if (hasChanged) dispatchEvent(new Event(KEY));
    if (!chosen) return;
    attempt(() => localStorage.setItem(KEY, chosen));
    attempt(() => history.replaceState(null, "", withLanguage(location.href)));
  }
  function withLanguage(href) {
    const address = new URL(href);
    address.searchParams.set("lang", chosen);
    return address;
  }
  const folderOf = (href) => href.replace(/[^/?#]*([?#].*)?$/, "");

  addEventListener("click", ({ target }) => {
    if (target.closest?.(".switch")) {
      chosen = document.documentElement.dataset.language === "zh" ? "en" : "zh";
      show();
    }
    // Some browsers give each file its own storage, so a link to another page carries the choice.
    const link = target.closest?.("a[href*='.html']");
    if (chosen && link?.href && folderOf(String(link.href)) === folderOf(location.href))
      link.href = withLanguage(link.href);
  });
  addEventListener("popstate", show);
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted) chosen = stored() ?? chosen;
    show();
  });
  show();
})();
