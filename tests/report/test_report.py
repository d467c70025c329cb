"""`cardlab report` and `cardlab lab`, short of a browser."""

import base64
import io
import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from functools import partial, partialmethod
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from cardlab import display
from cardlab.cli import main
from cardlab.files import NOTEBOOKS
from cardlab.report import copies, notebooks
from cardlab.report.single import write_page


def write(path, *code, prose="# Mine"):
    cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)
    return str(path)


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def stored(out, *paths):
    return main(["report", "--stored", *map(str, paths), "--out", str(out)])


def index(out):
    """Each title in a folder's index, and the file that it leads to."""
    return {heading.get_text(): heading.a["href"] for heading in page(out / "index.html")("h2")}


def test_a_readers_notebook_is_rendered_from_a_copy(tmp_path):
    (tmp_path / "beside.txt").write_text("<b>42")
    prose = "# A &lt;b&gt; 牛牛\n\n## Part"
    plot = "import matplotlib.pyplot as plt; plt.plot([1, 2]);"
    source = tmp_path / "我的 #1.ipynb"
    write(source, "print(open('beside.txt').read())", plot, prose=prose)
    source.write_bytes(before := b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
    assert main(["report", str(source), "--out", str(tmp_path / "out")]) == 0
    assert source.read_bytes() == before
    made = page(tmp_path / "out/我的 #1.html")
    assert "<b>42" in made.article.get_text()
    assert [image["alt"] for image in made("img")] == ["The picture made by cell 3"]
    assert made.nav("a")[1].get_text() == "Part"
    assert index(tmp_path / "out") == {"A <b> 牛牛": "%E6%88%91%E7%9A%84%20%231.html"}


CHART_FAILS = "from cardlab import display; display.Chart('', y_format='bad').line([1], [1])"
WIDGET_FAILS = "import ipywidgets; ipywidgets.interact(lambda x=1: x / 0);"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "ZeroDivision"),
        ("import os; os._exit(1)", "died"),
        (WIDGET_FAILS, "ZeroDivision"),
        (CHART_FAILS, "ValueError: Invalid format"),
    ],
)
def test_a_failure_names_its_cell_and_keeps_the_last_good_page(code, cause, tmp_path, capsys):
    assert stored(tmp_path, write(tmp_path / "mine.ipynb")) == 0
    good = {path: path.read_bytes() for path in tmp_path.glob("*.html")}
    mine = write(tmp_path / "mine.ipynb", "6 * 8", code)
    assert main(["report", mine, "--out", str(tmp_path)]) == 1
    message = capsys.readouterr().err
    assert "mine.ipynb: failed in cell 3" in message
    assert cause in message
    assert {path: path.read_bytes() for path in tmp_path.glob("*.html")} == good


def test_a_later_report_joins_the_earlier_ones(tmp_path):
    stored(tmp_path, write(tmp_path / "one.ipynb", prose="# One\n\n[Two](index.ipynb#Two)"))
    assert not page(tmp_path / "one.html").article.a.has_attr("href")
    stored(tmp_path, write(tmp_path / "index.ipynb", prose="# Two"))
    assert page(tmp_path / "one.html").article.a["href"] == "my_index.html#Two"
    assert index(tmp_path) == {"One": "one.html", "Two": "my_index.html"}


def test_notebooks_of_one_name_get_a_page_each_and_keep_it(tmp_path):
    a, b, c = (write(tmp_path / name / "analysis.ipynb", prose=f"# {name}") for name in "abc")
    assert (stored(tmp_path, a), stored(tmp_path, b, c)) == (0, 0)
    write(tmp_path / "b/analysis.ipynb", prose="# b again")
    assert stored(tmp_path, b) == 0
    expected = {"a": "analysis.html", "b again": "analysis-2.html", "c": "analysis-3.html"}
    assert index(tmp_path) == expected
    assert {page(tmp_path / file).h1.get_text(): file for file in expected.values()} == expected


def test_an_edited_copy_leaves_the_projects_page_alone(tmp_path):
    stored(tmp_path, "start_here")
    (title,) = index(tmp_path)
    stored(tmp_path, write(tmp_path / "00_start_here.ipynb"))
    assert index(tmp_path) == {title: "start_here.html", "Mine": "my_start_here.html"}
    assert page(tmp_path / "start_here.html").h1.get_text() == title


def test_runs_at_once_all_reach_the_index(tmp_path):
    command = [sys.executable, "-m", "cardlab", "report", "--stored", "--out", tmp_path]
    paths = [write(tmp_path / name / "same.ipynb", prose=f"# {name}") for name in "abc"]
    runs = [subprocess.Popen([*command, path]) for path in paths]
    assert [run.wait() for run in runs] == [0, 0, 0]
    pages = index(tmp_path)
    assert sorted(pages) == ["a", "b", "c"]
    assert [page(tmp_path / file).h1.get_text() for file in pages.values()] == list(pages)


@pytest.mark.parametrize("flags", [[], ["--stored"]])
def test_unreadable_notebooks_do_not_stop_the_others(flags, tmp_path, capsys):
    bad = {"list": b"[1]", "empty": b"", "cut": b'{"cells": [', "binary": b"\xff\xfe"}
    bad["no_cells"] = json.dumps({"nbformat": 4, "nbformat_minor": 5}).encode()
    for name, content in bad.items():
        (tmp_path / f"{name}.ipynb").write_bytes(content)
    paths = [str(tmp_path / f"{name}.ipynb") for name in [*bad, "absent"]]
    good = write(tmp_path / "good.ipynb")
    assert main(["report", *flags, *paths, good, "--out", str(tmp_path)]) == 1
    message = capsys.readouterr().err
    assert [path for path in paths if path not in message] == []
    assert index(tmp_path) == {"Mine": "good.html"}


def test_a_readers_own_files_are_never_replaced(tmp_path, capsys):
    (tmp_path / "mine.html").write_text("mine")
    assert stored(tmp_path, write(tmp_path / "mine.ipynb")) == 0
    assert index(tmp_path) == {"Mine": "mine-2.html"}
    (tmp_path / "index.html").write_text("mine")
    assert main(["report", "bao", "--out", str(tmp_path)]) == 2
    assert "index.html is not a cardlab report" in capsys.readouterr().err
    assert [(tmp_path / name).read_text() for name in ("mine.html", "index.html")] == ["mine"] * 2


def test_names(tmp_path, capsys):
    found = notebooks.find(["Start-Here", "ｂａｏ", "bao", "01_zhajinhua"])
    assert list(map(notebooks.name_of, found)) == ["start_here", "bao", "zhajinhua"]
    assert main(["report", "poker", "--out", str(tmp_path)]) == 2
    assert "zhajinhua, bao" in capsys.readouterr().err


def test_stored_runs_nothing_and_says_what_was_not_saved(tmp_path, capsys):
    saved = [new_output("stream", text="saved")]
    ran = new_code_cell("open('ran', 'w')", execution_count=1, outputs=saved)
    nbformat.write(new_notebook(cells=[ran, new_code_cell("2")]), tmp_path / "mine.ipynb")
    assert stored(tmp_path, tmp_path / "mine.ipynb") == 0
    assert page(tmp_path / "mine.html").select_one(".results").get_text() == "saved"
    assert not (tmp_path / "ran").exists()
    assert "no output was saved for cell 2" in capsys.readouterr().err


def test_one_page_from_display_parts(tmp_path):
    frame = pd.DataFrame({"座位": [1, 2], "share": [0.25, 0.75]})
    parts = [display.note("<b>"), display.table(frame), display.Chart("Up").line([1, 2], [3, 4])]
    made = page(write_page(tmp_path / "new/verdict.html", "<i>log</i>", parts))
    assert (made.h1.get_text(), made.p.get_text(), made.img["alt"]) == ("<i>log</i>", "<b>", "Up")
    csv = base64.b64decode(made.select_one("a[download]")["href"].partition(",")[2])
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(csv)), frame)
    assert page(write_page(tmp_path / "new/verdict.html", "Again", [])).h1.get_text() == "Again"
    (tmp_path / "mine.html").write_text("mine")
    with pytest.raises(ValueError, match="already exists"):
        write_page(tmp_path / "mine.html", "Mine", [])
    assert (tmp_path / "mine.html").read_text() == "mine"


def test_copies_never_replace_an_edited_notebook(tmp_path):
    assert copies.copy_to(tmp_path) == []
    edited, removed, *_ = sorted(tmp_path.glob("*.ipynb"))
    edited.write_text("mine")
    removed.unlink()
    assert copies.copy_to(tmp_path) == [edited]
    assert edited.read_text() == "mine"
    assert removed.read_bytes() == (NOTEBOOKS / removed.name).read_bytes()


def test_an_untouched_copy_follows_its_original(tmp_path, monkeypatch):
    original = tmp_path / "01_game.ipynb"
    monkeypatch.setattr(copies, "shipped", lambda: {"game": original})
    for version in ("old", "new"):
        original.write_text(version)
        assert copies.copy_to(tmp_path / "mine") == []
        assert (tmp_path / "mine" / original.name).read_text() == version


@pytest.mark.parametrize("folder", [[], ["notebooks"]])
def test_lab_opens_copies_and_never_the_originals(folder, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("jupyterlab.labapp.main", opened.append)
    monkeypatch.setattr("cardlab.cli.NOTEBOOKS", tmp_path / "notebooks")
    monkeypatch.chdir(tmp_path)
    assert main(["lab", *folder]) == 0
    assert opened[0][0] == str(tmp_path / "cardlab-notebooks")
    assert opened[0][1].endswith("=cardlab.report.kernel.Kernels")  # with Chinese in its charts
    assert (tmp_path / "cardlab-notebooks/01_zhajinhua.ipynb").is_file()


def test_make_lab_uses_a_folder_that_git_ignores():
    home = NOTEBOOKS.parent
    assert "cardlab lab $(FLAGS)" in (home / "Makefile").read_text()
    assert "cardlab-notebooks/" in (home / ".gitignore").read_text().split()


def test_a_wheel_carries_the_notebooks_the_data_and_the_templates(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=NOTEBOOKS.parent, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    mine = write(
        tmp_path / "mine.ipynb",
        "from cardlab import files, monopoly_express; from cardlab.report import notebooks",
        "print(files.DATA, len(notebooks.shipped()), monopoly_express.game().jail_within(1))",
        prose="$x^2$",
    )
    command = [sys.executable, "-m", "cardlab", "report", mine]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, check=True)
    made = page(tmp_path / "reports/mine.html")
    assert f"{site / 'cardlab/data'} {len(notebooks.shipped())} 1/27" in made.get_text()
    assert made.article.svg
    assert (site / "cardlab/report/mathjax/LICENSE").is_file()


def test_ctrl_c_ends_the_report_and_its_kernel(tmp_path):
    code = "import os, pathlib; pathlib.Path(f'{os.getpid()}.pid').touch()\nwhile True: pass"
    command = [sys.executable, "-m", "cardlab", "report", write(tmp_path / "mine.ipynb", code)]
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # even in a background job
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=listen) as run:
        while not (started := list(tmp_path.glob("*.pid"))):
            assert run.poll() is None
            time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        try:  # the kernel shares the pipe, so this waits for it too
            assert b"Traceback" not in run.communicate(timeout=60)[1]
        except subprocess.TimeoutExpired:
            os.kill(int(started[0].stem), signal.SIGKILL)
            raise
    assert run.returncode == 130
    assert not list(tmp_path.rglob("*.html"))


def test_a_failed_write_leaves_no_draft(tmp_path, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(OSError, match="No space"):
        write_page(tmp_path / "note.html", "Note", [])
    assert list(tmp_path.iterdir()) == []


def test_windows_line_ends_never_lengthen_a_page(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "write_text", partialmethod(Path.write_text, newline="\r\n"))
    stored(tmp_path, write(tmp_path / "one.ipynb", "a = 1\nb = 2\nc = 3"))
    one = tmp_path / "one.html"
    one.write_bytes(one.read_bytes().replace(b"\n", b"\r\n"))  # as an earlier release wrote it
    code = page(one).pre.get_text()
    for _ in range(2):
        stored(tmp_path, write(tmp_path / "two.ipynb"))
    assert b"\r" not in one.read_bytes()
    assert page(one).pre.get_text() == code


def test_a_chinese_name_on_a_windows_terminal(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert stored(tmp_path, write(tmp_path / "我的牌.ipynb")) == 0
    assert (tmp_path / "我的牌.html").is_file()


def test_windows_gets_the_event_loop_that_pyzmq_needs(tmp_path, monkeypatch):
    chosen = []
    monkeypatch.setattr("cardlab.cli.sys", SimpleNamespace(**vars(sys) | {"platform": "win32"}))
    monkeypatch.setattr("asyncio.WindowsSelectorEventLoopPolicy", lambda: "selector", raising=False)
    monkeypatch.setattr("asyncio.set_event_loop_policy", chosen.append)
    stored(tmp_path, write(tmp_path / "mine.ipynb"))
    assert chosen == ["selector"]
