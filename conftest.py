"""Settings for every test, the notebooks' kernels included, and the shared fixtures."""

import ast
import contextlib
import io
import linecache
import os
import shutil
import signal
import warnings
from dataclasses import dataclass, field

import pytest
from hypothesis import settings

os.environ["CARDLAB_PROGRESS"] = "0"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_configure(config):
    # A background job starts with Ctrl-C ignored, and a test that sends it would never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.option.nbval_sanitize_with = str(config.rootpath / "tests" / "nbval.cfg")


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium. Without one on PATH a test is skipped, except in CI."""
    from playwright.sync_api import sync_playwright

    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    chromium = next(filter(None, found), None)
    if not chromium and not os.environ.get("CI"):
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@dataclass
class Lab:
    """A notebook that has been run. `lab["name"]` is one of its variables."""

    variables: dict = field(default_factory=lambda: {"__name__": "__main__"})
    results: list = field(default_factory=list)  # the value that each cell ended in, if any
    shown: list = field(default_factory=list)  # each cell's tags, and its output as text

    def __getitem__(self, name):
        return self.variables[name]

    def tagged(self, tag):
        """What each cell with this tag showed."""
        return [text for tags, text in self.shown if tag in tags]

    @property
    def text(self):
        return "\n".join(text for _, text in self.shown if text)

    @property
    def findings(self):
        """The findings on one line, so that a test need not know where they wrap."""
        (text,) = self.tagged("findings")
        return " ".join(text.split())

    def run(self, source, tags, place):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            result = self._execute(source, place)
            if result is not None:
                _draw(result)
                self.results.append(result)
                print(repr(result))
        self.shown.append((tags, printed.getvalue().strip()))

    def _execute(self, source, place):
        """Run a cell as IPython would, and return the value of a last expression."""
        linecache.cache[place] = (len(source), None, source.splitlines(keepends=True), place)
        tree = ast.parse(source, place)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, place, "exec"), self.variables)
        if last:
            return eval(compile(ast.Expression(last.value), place, "eval"), self.variables)
        return None

    def set_parameters(self, source, parameters):
        names = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
        known = [name.id for name in names if isinstance(name.ctx, ast.Store)]
        if unknown := [name for name in parameters if name not in known]:
            raise ValueError(f"no parameter {unknown[0]}; there are {', '.join(known)}")
        self.variables.update(parameters)


def _draw(result):
    for method in ("_repr_mimebundle_", "_repr_html_"):
        if hasattr(result, method):
            getattr(result, method)()


@pytest.fixture(scope="session")
def run_lab():
    """`run_lab("bao", SEED=7)` runs a notebook in this process, with other parameters.

    `cells={"rules": source}` replaces the source of the cell with that tag. Every chart is drawn,
    and a warning that a reader would see is an error.
    """
    from cardlab.files import NOTEBOOKS
    from cardlab.report import notebooks

    def run(name, cells=None, **parameters):
        (path,) = NOTEBOOKS.glob(f"[0-9][0-9]_{name}.ipynb")
        code = [cell for cell in notebooks.read(path).cells if cell.cell_type == "code"]
        tagged = {tag: cell for cell in code for tag in cell.metadata.get("tags", [])}
        for tag, source in (cells or {}).items():
            tagged[tag].source = source
        lab = Lab()
        with contextlib.chdir(NOTEBOOKS), warnings.catch_warnings():
            for kind in (UserWarning, RuntimeWarning, FutureWarning):
                warnings.simplefilter("error", kind)
            for number, cell in enumerate(code, start=1):
                lab.run(cell.source, cell.metadata.get("tags", []), f"{path.name}, cell {number}")
                if cell is tagged["parameters"]:
                    lab.set_parameters(cell.source, parameters)
        return lab

    return run
