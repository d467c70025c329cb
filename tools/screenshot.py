"""Rewrite figures/calculator.png: the Zha Jin Hua calculator on a phone, from the stored outputs.

Usage: python tools/screenshot.py, with Chromium on PATH
"""

import io
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from cardlab.files import DATA
from cardlab.report.site import report

PICTURE = DATA.parent / "figures" / "calculator.png"

with TemporaryDirectory() as folder, sync_playwright() as playwright:
    (file,) = report(["zhajinhua"], Path(folder), stored=True).pages.values()
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 390, "height": 844}, device_scale_factor=2)
    page.goto(f"{file.as_uri()}?hand=9♠ 9♥ 4♦&players=6")
    page.wait_for_selector(".calculator:has(svg) [aria-busy=false]")
    page.add_style_tag(content="form > :is(.fields, :last-child) { display: none !important; }")
    shot = Image.open(io.BytesIO(page.locator(".calculator").screenshot())).convert("RGB")
    shot.quantize(method=Image.Quantize.MAXCOVERAGE).save(PICTURE, optimize=True)
