"""What nbval cannot see for itself, and proof that what it can see makes it fail."""

import base64
import copy
import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from cardlab.files import DATA, NOTEBOOKS
from cardlab.report import notebooks

ALL = sorted(NOTEBOOKS.glob("*.ipynb"))
INPUTS = {"bao_published.csv"}
FIGURES = DATA.parent / "figures"


def faults(notebook):
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for number, cell in enumerate(cells, start=1):
        if cell.execution_count != number:
            yield "never run, or run out of order"
        marks = " ".join([cell.source, *cell.metadata.get("tags", [])])
        if re.search(
            r"(?i)nbval.(ignore|skip|raises)|pytest_validate|raises-exception|skip-exec", marks
        ):
            yield "an ignore marker"
        for output in cell.outputs:
            if output.output_type == "error" or output.get("name") == "stderr":
                yield "a stored error"
            if notebooks.WIDGET in output.get("data", {}):
                yield "a dead widget"
            if "image/png" in output.get("data", {}) and "<Figure" in output.data["text/plain"]:
                yield "a chart without its data"


@pytest.mark.parametrize("path", ALL, ids=notebooks.name_of)
def test_nothing_is_hidden_from_nbval(path):
    assert list(faults(notebooks.read(path))) == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"execution_count": None}, "never run"),
        ({"source": "# NBVAL_IGNORE_OUTPUT"}, "ignore marker"),
        ({"metadata": {"tags": ["nbval-skip"]}}, "ignore marker"),
        ({"outputs": [new_output("error", ename="E", evalue="", traceback=[])]}, "stored error"),
    ],
)
def test_the_guard_can_fail(change, fault):
    cell = new_code_cell(**{"source": "1", "execution_count": 1} | change)
    (found,) = faults(new_notebook(cells=[cell]))
    assert fault in found


@pytest.mark.parametrize("path", ALL, ids=notebooks.name_of)
def test_findings_a_cover_and_links(path):
    cells = notebooks.read(path).cells
    tags = [tag for cell in cells for tag in cell.metadata.get("tags", [])]
    assert (tags.count("findings"), tags.count("cover")) == (1, 1)
    links = re.findall(r"\]\(([^):#]+)", " ".join(cell.source for cell in cells))
    assert links
    assert [link for link in links if not (NOTEBOOKS / link).exists()] == []


def test_figures_and_result_files_are_the_notebooks_outputs():
    made = {}
    for output in (o for path in ALL for o in notebooks.outputs(notebooks.read(path))):
        if name := output.get("metadata", {}).get("figure"):
            made[FIGURES / f"{name}.png"] = base64.b64decode(output.data["image/png"])
        if name := output.get("metadata", {}).get("csv"):
            made[DATA / f"{name}.csv"] = output.data["text/csv"].encode()
    kept = {*FIGURES.glob("*.png"), *DATA.glob("*.csv")} - {DATA / name for name in INPUTS}
    assert kept == set(made)
    assert [path for path in kept if path.read_bytes() != made[path]] == []


def test_nbval_fails_on_a_changed_rule_sentence_or_chart(tmp_path):
    source = [
        "from cardlab import display, zhajinhua\ngame = zhajinhua.game(a23='low')",
        "display.say(f\"A-2-3 wins {display.percent(game.odds('As 2h 3d').win)}.\")",
        "display.Chart('Counts').line(range(15), game.counts()['count'] + 0)",
    ]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, source))), tmp_path / "same.ipynb")
    same = notebooks.execute(tmp_path / "same.ipynb")
    rule, sentence, chart = (copy.deepcopy(same) for _ in range(3))
    rule.cells[0].source = source[0].replace("low", "high")
    said = sentence.cells[1].outputs[0].data
    said["text/markdown"] = said["text/markdown"].replace("wins 9", "wins 8")
    chart.cells[2].source = source[2].replace("+ 0", "+ 1")
    for name, notebook in {
        "same": same,
        "rule": rule,
        "sentence": sentence,
        "chart": chart,
    }.items():
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-c",
        DATA.parent / "pyproject.toml",
        "--rootdir",
        ".",
        ".",
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    failed = set(re.findall(r"FAILED (\w+)\.ipynb::Cell (\d)", result.stdout))
    assert failed == {("rule", "1"), ("sentence", "1"), ("chart", "2")}, result.stdout
