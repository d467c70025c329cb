"""What nbval cannot see in any notebook, and proof that what it can see makes it fail."""

import ast
import base64
import copy
import re
import subprocess
import sys
from itertools import takewhile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cardlab import display
from cardlab.files import DATA, NOTEBOOKS, csv_bytes
from cardlab.report import notebooks

ALL = sorted(NOTEBOOKS.glob("*.ipynb"))
SCREENSHOTS = {"calculator.png"}
INPUTS = {"bao_published.csv"}
FIGURES = DATA.parent / "figures"
WIDGET = "application/vnd.jupyter.widget-view+json"
UNREADABLE = re.compile(r"\bnan\b|\d{25}| at 0x|np\.(float|int)")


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
            if WIDGET in output.get("data", {}):
                yield "a dead widget"
            if "image/png" in output.get("data", {}) and "<Figure" in output.data["text/plain"]:
                yield "a chart without its data"
            text = output.get("text") or output.get("data", {}).get("text/plain", "")
            if found := UNREADABLE.search(text):
                yield f"unreadable output: {found[0]}"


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
        ({"outputs": [new_output("display_data", {WIDGET: {}})]}, "dead widget"),
        ({"outputs": [new_output("stream", text="wins nan%")]}, "unreadable"),
    ],
)
def test_the_guard_can_fail(change, fault):
    cell = new_code_cell(**{"source": "1", "execution_count": 1} | change)
    (found,) = faults(new_notebook(cells=[cell]))
    assert fault in found


def tagged(cells, tag):
    return [place for place, cell in enumerate(cells) if tag in cell.metadata.get("tags", [])]


def is_answer(cell):
    forms = [output.get("data", {}).get("text/markdown", "") for output in cell.get("outputs", [])]
    return any('class="cardlab-answer"' in form for form in forms)


def departures(cells):
    """The ways in which a notebook is not a lab."""
    if wrong := [
        tag for tag in ("parameters", "findings", "cover") if len(tagged(cells, tag)) != 1
    ]:
        yield f"not one cell tagged {wrong[0]}"
        return
    (parameters,), (findings,) = tagged(cells, "parameters"), tagged(cells, "findings")
    code = {place: cell.source for place, cell in enumerate(cells) if cell.cell_type == "code"}
    trees = {place: ast.parse(source) for place, source in code.items()}
    if any(isinstance(node, ast.Assert) for tree in trees.values() for node in ast.walk(tree)):
        yield "an assert"
    if len([place for place in code if place < parameters]) > 1:
        yield "work before the parameters"
    below = [node for place in code if place > parameters for node in ast.walk(trees[place])]
    names = [node for node in below if isinstance(node, ast.Name)]
    for name in {node.id for node in ast.walk(trees[parameters]) if is_stored(node)}:
        if {type(node.ctx) for node in names if node.id == name} != {ast.Load}:
            yield f"{name} is unused, or set again"
    yield from unanswered(cells[findings + 1 :])


def is_stored(node):
    return isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)


def unanswered(cells):
    """After the findings come only questions, each in its own cell and with a folded answer."""
    starts = [place for place, cell in enumerate(cells) if "## Things to try" in cell.source]
    if not starts or any(cell.cell_type == "code" for cell in cells[: starts[0]]):
        yield "the things to try do not follow the findings"
        return
    cells = cells[starts[0] :]
    if not any(map(is_answer, cells)):
        yield "no thing to try"
    for place, cell in enumerate(cells):
        work = list(takewhile(lambda cell: cell.cell_type == "code", cells[place + 1 :]))
        asks = cell.cell_type == "markdown" and (work or re.search(r"\?(\W*$|\s)", cell.source))
        if asks and not (work and is_answer(work[-1])) and "Next:" not in cell.source:
            yield f"no answer to: {cell.source}"


@pytest.mark.parametrize("path", ALL, ids=notebooks.name_of)
def test_a_notebook_is_a_lab(path):
    assert list(departures(notebooks.read(path).cells)) == []


def small_lab():
    def cell(source, *tags):
        return new_code_cell(source, metadata={"tags": list(tags)})

    answered = new_code_cell("answer('So.')")
    answered.outputs = [new_output("display_data", display.answer("So.").data)]
    return [
        cell("import cardlab"),
        cell("SEED = 1", "parameters"),
        cell("chart(SEED)", "cover"),
        cell("say('Found.')", "findings"),
        new_markdown_cell("## Things to try\n\nHow?"),
        answered,
    ]


@pytest.mark.parametrize(
    ("place", "added", "departure"),
    [
        (2, [new_code_cell("X = 1", metadata={"tags": ["parameters"]})], "tagged parameters"),
        (1, [new_code_cell("game()")], "before the parameters"),
        (2, [new_code_cell("if SEED:\n    assert 1")], "an assert"),
        (2, [new_code_cell("SEED = 2")], "SEED is unused, or set again"),
        (4, [new_code_cell("more()")], "do not follow the findings"),
        (6, [new_markdown_cell("And why?")], "no answer to: And why?"),
        (6, [new_markdown_cell("Try it."), new_code_cell("1")], "no answer to: Try it."),
    ],
)
def test_the_lab_guard_can_fail(place, added, departure):
    cells = small_lab()
    assert list(departures(cells)) == []
    cells[place:place] = added
    (found,) = departures(cells)
    assert departure in found


@pytest.mark.parametrize("path", ALL, ids=notebooks.name_of)
def test_links_lead_somewhere(path):
    cells = notebooks.read(path).cells
    links = re.findall(r"\]\(([^):#]+\.\w+)[)#]", " ".join(cell.source for cell in cells))
    assert links
    assert [link for link in links if not (NOTEBOOKS / link).exists()] == []


@pytest.mark.parametrize("path", ALL, ids=notebooks.name_of)
def test_a_notebook_imports_only_names_that_the_manual_shows(path):
    pages = [DATA.parent / "README.md", *(DATA.parent / "docs").glob("*.md")]
    manual = "\n".join(page.read_text("utf-8") for page in pages)
    shown = set(re.findall(r"\w+", " ".join(re.findall(r"(?s)```.*?```|`.*?`", manual))))
    code = [cell.source for cell in notebooks.read(path).cells if cell.cell_type == "code"]
    imported = {
        alias.name
        for node in ast.walk(ast.parse("\n".join(code)))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("cardlab")
        for alias in node.names
    }
    assert imported
    assert imported - shown == set()


def test_start_here_links_every_other_notebook():
    start, *others = ALL
    sources = " ".join(cell.source for cell in notebooks.read(start).cells)
    assert [path.name for path in others if f"]({path.name})" not in sources] == []


def test_figures_and_result_files_are_the_notebooks_outputs():
    made = {}
    cells = [cell for path in ALL for cell in notebooks.read(path).cells]
    for output in (each for cell in cells for each in cell.get("outputs", [])):
        if name := output.get("metadata", {}).get("figure"):
            made[FIGURES / f"{name}.png"] = base64.b64decode(output.data["image/png"])
        if name := output.get("metadata", {}).get("csv"):
            made[DATA / f"{name}.csv"] = csv_bytes(output.data["text/csv"])
    kept = {*FIGURES.glob("*.png"), *DATA.glob("*.csv")} - {DATA / name for name in INPUTS}
    assert kept - {FIGURES / name for name in SCREENSHOTS} == set(made)
    assert [path for path in made if path.read_bytes() != made[path]] == []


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
