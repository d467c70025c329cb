"""The READMEs quote the notebooks' findings, which nbval computes again."""

import re

import pytest

from cardlab.display.text import IN_CHINESE
from cardlab.files import NOTEBOOKS
from cardlab.report import notebooks

ROW = re.compile(r"^\| \[.*\]\(notebooks/(.*?)\) .*\| (.*) \|$", re.MULTILINE)


def quoted(readme):
    return ROW.findall((NOTEBOOKS.parent / readme).read_text("utf-8"))


def bare(text):
    return re.sub(r"[\s*]|<sup>.*?</sup>", "", text).lower()


@pytest.mark.parametrize(
    ("notebook", "claim", "form"),
    [(*row, "text/markdown") for row in quoted("README.md")]
    + [(*row, IN_CHINESE) for row in quoted("README.zh.md")],
)
def test_a_result_is_one_of_its_notebooks_findings(notebook, claim, form):
    cells = notebooks.read(NOTEBOOKS / notebook).cells
    (findings,) = [cell for cell in cells if "findings" in cell.metadata.get("tags", [])]
    assert bare(claim) in bare(findings.outputs[-1].data[form])


def test_every_notebook_has_its_row():
    shipped = [path.name for path in notebooks.shipped().values()]
    assert [notebook for notebook, _ in quoted("README.md")] == shipped
    assert quoted("README.zh.md")
