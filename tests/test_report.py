import os
import signal
import subprocess
import sys
import time
import zipfile
from functools import partial

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from cardlab.cli import main
from cardlab.files import NOTEBOOKS
from cardlab.report import notebooks


def write(path, *code, prose="# Mine"):
    cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
    nbformat.write(new_notebook(cells=cells), path)
    return str(path)


def page(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_a_readers_notebook_is_rendered_from_a_copy(tmp_path):
    (tmp_path / "beside.txt").write_text("<b>42")
    prose = "# A &lt;b&gt; 牛牛\n\nHalf is $\\frac12$; $\\frac{$ is broken.\n\n## Part"
    plot = "import matplotlib.pyplot as plt; plt.plot([1, 2]);"
    mine = write(
        source := tmp_path / "我的 #1.ipynb", "print(open('beside.txt').read())", plot, prose=prose
    )
    source.write_bytes(before := b"\xef\xbb\xbf" + source.read_bytes().replace(b"\n", b"\r\n"))
    assert main(["report", mine, "--out", str(tmp_path / "out")]) == 0
    assert source.read_bytes() == before
    made, index = page(tmp_path / "out/我的 #1.html"), page(tmp_path / "out/index.html")
    assert "<b>42" in made.article.get_text()
    assert [image["alt"] for image in made("img")] == ["\\frac12", "The picture made by cell 3"]
    assert made.nav("a")[1].get_text() == "Part"
    assert (index.h2.get_text(), index.h2.a["href"]) == (
        "A <b> 牛牛",
        "%E6%88%91%E7%9A%84%20%231.html",
    )


@pytest.mark.parametrize(
    ("code", "cause"), [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "died")]
)
def test_a_failure_names_its_cell_and_keeps_the_last_good_page(code, cause, tmp_path, capsys):
    out = ["--out", str(tmp_path)]
    assert main(["report", write(tmp_path / "mine.ipynb", "6 * 7"), *out]) == 0
    good = {path: path.read_bytes() for path in tmp_path.glob("*.html")}
    assert main(["report", write(tmp_path / "mine.ipynb", "6 * 8", code), *out]) == 1
    message = capsys.readouterr().err
    assert "mine.ipynb failed in cell 3" in message
    assert cause in message
    assert {path: path.read_bytes() for path in tmp_path.glob("*.html")} == good


def test_a_later_report_joins_the_earlier_ones(tmp_path):
    out = ["--out", str(tmp_path)]
    main(["report", write(tmp_path / "one.ipynb", prose="# One\n\n[Two](index.ipynb)"), *out])
    assert not page(tmp_path / "one.html").article.a.has_attr("href")
    main(["report", write(tmp_path / "index.ipynb", prose="# Two"), *out])
    assert page(tmp_path / "one.html").article.a["href"] == "my_index.html"
    assert {heading.get_text() for heading in page(tmp_path / "index.html")("h2")} == {"One", "Two"}


def test_a_readers_own_page_is_never_replaced(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["report", "bao", "--out", str(tmp_path)]) == 2
    assert "index.html is not a cardlab report" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_names(tmp_path, capsys):
    names = ["Start-Here", "ｂａｏ", "bao", "01_zhajinhua"]
    assert [notebooks.name_of(p) for p in notebooks.find(names)] == [
        "start_here",
        "bao",
        "zhajinhua",
    ]
    (tmp_path / "bad.ipynb").write_text("[1]")
    for name, message in [("poker", "zhajinhua, bao"), (tmp_path / "bad.ipynb", "not a notebook")]:
        assert main(["report", str(name), "--out", str(tmp_path / "out")]) == 2
        assert message in capsys.readouterr().err


def test_copies_never_replace_an_edited_notebook(tmp_path):
    assert notebooks.copy_to(tmp_path) == []
    edited, removed, *_ = sorted(tmp_path.iterdir())
    edited.write_text("mine")
    removed.unlink()
    assert notebooks.copy_to(tmp_path) == [edited]
    assert edited.read_text() == "mine"
    assert removed.read_bytes() == (NOTEBOOKS / removed.name).read_bytes()


def test_a_wheel_carries_the_notebooks_the_data_and_the_templates(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=NOTEBOOKS.parent, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site := tmp_path / "site")
    mine = write(
        tmp_path / "mine.ipynb",
        "from cardlab import files, monopoly_express; from cardlab.report import notebooks",
        "print(files.DATA, len(notebooks.shipped()), monopoly_express.game().jail_within(1))",
    )
    command = [sys.executable, "-m", "cardlab", "report", mine]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, check=True)
    assert f"{site / 'cardlab/data'} 8 1/27" in page(tmp_path / "reports/mine.html").get_text()


def test_a_readers_pictures_links_widgets_and_streams(tmp_path):
    (tmp_path / "我的 图.png").write_bytes(b"picture")
    prose = "# Mine\n\n![a](我的%20图.png) [go](#My-part) $P(\\text{赢})$\n\n## My part"
    counting = "for n in range(3): print('step', n, end='\\r' if n < 2 else '', flush=True)"
    widgets = "import ipywidgets; ipywidgets.interact(lambda x=1: print(x));"
    mine = write(tmp_path / "bao.ipynb", counting, widgets, prose=prose)
    assert main(["report", mine, "--out", str(tmp_path)]) == 0
    made = page(tmp_path / "my_bao.html").article
    assert made.img["src"] == "data:image/png;base64,cGljdHVyZQ=="
    assert made.a["href"] == "#" + made.h2["id"]
    assert "赢" in made.p.get_text()
    assert made.select_one("details + div").get_text() == "step 2"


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
