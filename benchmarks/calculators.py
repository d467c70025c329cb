"""How soon a page's calculator answers, and how long it makes a tap wait, on a slowed processor.

Usage: python benchmarks/calculators.py, with Chromium on PATH
"""

import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from cardlab.report.site import report

SLOWDOWNS = (1, 6)  # 6 is the low-end phone of Chrome's developer tools
RUNS = 3
QUESTIONS = [
    ("zhajinhua", "hand=9s9h4d&players=6"),
    ("zhajinhua", "hand=对9&players=6&strong=2&jokers=2&wild=2"),
    ("suoha", "hand=AsAhKd&players=5&strong=3"),
    ("niuniu", "hand=K Q 5 5"),
]
# Milliseconds from the opening of the page to its first figure.
WATCH = """new MutationObserver(() => {
    if (document.querySelector(".answer strong")) window.firstFigure ??= performance.now();
}).observe(document, {childList: true, subtree: true})"""
# After a change of hand: to the first figure, to the last, and the longest frame between them.
CHANGE = """async () => {
    const box = document.querySelector("[name=hand]"), answer = document.querySelector(".answer");
    const start = performance.now();
    box.value = "Q Q";
    box.dispatchEvent(new Event("input", {bubbles: true}));
    let first, longest = 0;
    while (answer.ariaBusy === "true") {
        const before = performance.now();
        await new Promise(go => requestAnimationFrame(() => setTimeout(go)));
        if (first) longest = Math.max(longest, performance.now() - before);
        else if (answer.querySelector("strong")) first = performance.now() - start;
    }
    return [window.firstFigure, first, performance.now() - start, longest];
}"""


def timed(browser, address, slowdown):
    page = browser.new_page(viewport={"width": 390, "height": 844})
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    page.add_init_script(WATCH)
    page.goto(address)
    page.wait_for_selector(".answer strong")
    times = page.evaluate(CHANGE)
    page.close()
    return times


with TemporaryDirectory() as folder, sync_playwright() as playwright:
    report(sorted({name for name, _ in QUESTIONS}), Path(folder), stored=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    print("median ms: opening | first figure | last figure | longest frame")
    for name, query in QUESTIONS:
        for slowdown in SLOWDOWNS:
            address = f"{Path(folder, f'{name}.html').as_uri()}?{query}"
            runs = [timed(browser, address, slowdown) for _ in range(RUNS)]
            figures = " | ".join(f"{median(times):,.0f}" for times in zip(*runs, strict=True))
            print(f"{name}?{query}, {slowdown}× slower: {figures}")
