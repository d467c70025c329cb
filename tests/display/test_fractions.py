"""What a reader sees in a kernel of their own."""

import nbformat
import pytest
from nbclient import NotebookClient

pytestmark = pytest.mark.slow

CELLS = {
    "imports": "from cardlab import baccarat, display, shuffles",
    "progress": "from cardlab._engine.progress import progress",
    "fraction": "distance = shuffles.riffle_distance(416, 12); distance",
    "exact": "type(distance).__name__, distance.denominator > 10**1000",
    "frame": "bets = baccarat.rules().bets(); bets",
    "series": "bets.edge",
    "cell": "bets.win['bpair']",
    "bar": """
import time
with progress("deals", 2) as bar:
    time.sleep(0.6)
    bar.update()
    print(bool(bar._output))
""",
}


@pytest.fixture(scope="module")
def outputs():
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS.values()]
    notebook = nbformat.v4.new_notebook(cells=cells)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("CARDLAB_PROGRESS")
        NotebookClient(notebook).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def test_fractions_show_as_figures_and_stay_exact(outputs):
    shown = {
        name: outputs[name][-1].data for name in ("fraction", "exact", "frame", "series", "cell")
    }
    assert shown["fraction"]["text/plain"].startswith("≈ 0.2")
    assert shown["exact"]["text/plain"] == "('Fraction', True)"
    assert shown["cell"]["text/plain"] == "31/415 ≈ 0.0746988"
    for text in (*shown["frame"].values(), *shown["series"].values()):
        assert "0.010579" in text
        assert "/415" not in text


def test_a_progress_bar_leaves_nothing_to_see(outputs):
    assert [output.get("data", output.get("text")) for output in outputs["bar"]] == [{}, "True\n"]
