"""A page shows what JupyterLab shows."""

import base64
import io

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from cardlab import display
from cardlab.cli import main
from cardlab.report.article import article

FINDINGS = "## Findings\n<!-- zh: 结论 -->"


def render(*cells, folder=None, warn=pytest.fail):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return article(new_notebook(cells=cells), folder, warn)


def showing(part, *tags):
    output = new_output("display_data", part.data, metadata=part.metadata)
    return new_code_cell("pass", outputs=[output], metadata={"tags": list(tags)})


def formulas(tree):
    return [formula["aria-label"] for formula in tree.select("mjx-container")]


def test_a_bar_in_a_formula_does_not_break_its_table():
    tree = render("| What | Is |\n|---|---|\n| $P(A|B)$ | half |")
    first, second = tree.select("table td")
    assert (formulas(first), second.get_text()) == (["P(A|B)"], "half")


def test_formulas_are_typeset_with_chinese_labels_rules_and_earlier_macros():
    tree = render(
        r"$\frac{\text{赢}}{\text{总}}$ and $\newcommand{\odds}{\frac{p}{q}}$",
        r"\begin{equation} a \not= b \tag{7} \label{one} \end{equation}",
        r"$\odds$, $\eqref{one}$ and $$\begin{array}{c} 1 \\ \hline 2 \end{array}$$",
    )
    chinese, _, labelled, macro, reference, ruled = tree.select("mjx-container")
    assert [text.get_text() for text in chinese.select("[data-mml-node=mfrac] text")] == [
        "赢",
        "总",
    ]
    assert labelled.select("[data-c='2260']")  # the sign ≠
    assert macro.select("[data-mml-node=mfrac]")
    assert reference.select("[data-c='37']")  # the digit 7
    assert ruled.select("[data-line=h]")
    assert not tree.select("[data-mml-node=merror], [fill=red]")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\$5 or \$6", "$5 or $6"),
        ("`$a$` costs $5", "$a$ costs $5"),
        ("```\n$a|b$\n```", "$a|b$"),
        (display.literal("$5 or $6"), "$5 or $6"),
    ],
)
def test_dollars_that_are_no_formula(source, text):
    tree = render(source)
    assert (tree.get_text().strip(), formulas(tree)) == (text, [])


def test_a_broken_formula_spoils_only_itself():
    tree = render(r'$\frac{1}$ then $x < "y"$ and $\matrix{a &lt}$')
    assert formulas(tree) == [r"\frac{1}", 'x < "y"', r"\matrix{a &lt}"]
    assert len(tree.select("[data-mml-node=merror]")) == 1


def test_pictures_are_embedded_or_reported_missing(tmp_path):
    (tmp_path / "我的 图.png").write_bytes(b"picture")
    warnings = []
    prose = "![a](我的%20图.png?raw=true) ![b](gone.png)"
    tree = render(prose, folder=tmp_path, warn=warnings.append)
    assert [image["src"] for image in tree("img")] == ["data:image/png;base64,cGljdHVyZQ=="]
    assert "Missing picture: gone.png" in tree.get_text()
    assert ["gone.png" in warning for warning in warnings] == [True]


def test_findings_rise_to_the_top_with_their_heading_and_answers_stay_folded():
    findings = showing(display.say("- Found."), "findings")
    answer = showing(display.answer("Seven."))
    tree = render("# Title\n\nWhy?", "## Method", "## Findings", findings, "## To try", answer)
    words = [tag.get_text() for tag in tree.select("h1, h2, p, li")]
    assert words == ["Title", "Why?", "Findings", "Found.", "Method", "To try", "Seven."]
    assert not tree.select_one("details.cardlab-answer").has_attr("open")


def test_a_sentence_before_the_findings_rises_with_them():
    findings = showing(display.findings("- Found.", "- 找到了。"), "findings")
    chinese = new_markdown_cell("总之：", metadata={"tags": ["zh"]})
    tree = render("# Title", "## Method", "How.", f"{FINDINGS}\n\nIn short:", chinese, findings)
    words = [tag.get_text() for tag in tree.select("h1, h2, p, li")]
    lifted = ["Findings结论", "In short:", "总之：", "Found.", "找到了。"]
    assert words == ["Title", *lifted, "Method", "How."]


def test_a_heading_stays_over_the_work_that_led_to_the_findings():
    work, findings = showing(display.say("Work.")), showing(display.say("- Found."), "findings")
    tree = render("# Title", "## Method", work, "So:", findings)
    words = [tag.get_text() for tag in tree.select("h1, h2, p, li")]
    assert words == ["Title", "Found.", "Method", "Work.", "So:"]


def said_in(language, tree):
    return [" ".join(part.get_text().split()) for part in tree.select(f"[data-in={language}]")]


def test_the_opening_and_the_findings_are_marked_by_language_and_the_body_is_not():
    chinese = new_markdown_cell("为什么？", metadata={"tags": ["zh"]})
    findings = showing(display.findings("- Found.", "- 找到了。"), "findings")
    opening = "# Title\n\nWhy?\n\n- Because."
    tree = render(opening, chinese, "More.", "## Method", "How.", FINDINGS, findings)
    assert said_in("en", tree) == ["Why?", "Because.", "Findings", "Found."]
    assert said_in("zh", tree) == ["为什么？", "结论", "找到了。"]
    assert [heading["id"] for heading in tree("h2")] == ["Findings", "Method"]


def test_a_heading_takes_the_chinese_in_the_comment_under_it_and_keeps_its_anchor():
    tree = render("## The *rules*\n<!-- zh: <规则> -->\nRoll.\n\n## More\n\nSo.\n<!-- zh: 不 -->")
    assert (said_in("en", tree), said_in("zh", tree)) == (["The rules"], ["<规则>"])
    assert [heading["id"] for heading in tree("h2")] == ["The-rules", "More"]
    assert [each.get_text() for each in tree("p")] == ["Roll.", "So."]


def test_a_notebook_with_no_chinese_has_nothing_to_hide():
    tree = render("# Title\n\nWhy?", "## Findings", showing(display.findings("So."), "findings"))
    assert tree.select("[data-in]") == []


def test_any_table_in_an_output_links_its_csv_in_which_text_stays_text():
    tree = render(showing(display.say("| Bet | Pays |\n|-|-|\n| =1+1 | 8 |")))
    csv = base64.b64decode(tree.select_one("table + .csv a")["href"].partition(",")[2])
    assert csv == b"Bet,Pays\n'=1+1,8\n"


def test_a_bare_value_shows_its_code():
    true = new_output("execute_result", {"text/plain": "True"})
    tree = render(showing(display.note("Said.")), new_code_cell("d", outputs=[true]))
    assert [fold.has_attr("open") for fold in tree("details")] == [False, True]


READERS_PROSE = "# Mine\n\nSee [below](#My-part).\n\n## My part\n\n## The chance $p^2$"
READERS_CODE = {
    "chinese": "import matplotlib.pyplot as plt\nplt.title('对子的胜率');",
    "styled": "with plt.style.context('ggplot'): plt.title('对子的胜率'); plt.show()",
    "maths": "plt.title('对子的胜率 $p^2$');",
    "interact": """import ipywidgets
@ipywidgets.interact(players=(2, 8), rule=["low", "high"])
def show(players=6, rule="high"):
    print("seats:", players)
    plt.plot([1, players]); plt.show()""",
    "tabs": "ipywidgets.Tab([ipywidgets.HTML('6%'), ipywidgets.HTML('9%')], titles=['Two', ''])",
    "pictures": "from IPython.display import Image\ndisplay(Image('x.gif'), Image('x.webp'))",
    "frame": "import pandas\npandas.DataFrame({'牌': range(100)})",
    "stream": r"for n in range(3): print('step', n, end='\r' if n < 2 else '', flush=True)",
}


@pytest.fixture(scope="module")
def readers(tmp_path_factory):
    """The folder of a reader's notebook and its report."""
    folder = tmp_path_factory.mktemp("mine")
    for name in ("x.gif", "x.webp"):
        Image.new("RGB", (4, 4), "red").save(folder / name)
    cells = [new_code_cell(code, metadata={"tags": [tag]}) for tag, code in READERS_CODE.items()]
    notebook = new_notebook(cells=[new_markdown_cell(READERS_PROSE), *cells])
    nbformat.write(notebook, folder / "mine.ipynb")
    assert main(["report", str(folder / "mine.ipynb"), "--out", str(folder)]) == 0
    return folder


def found(folder, selector, name="mine"):
    html = (folder / f"{name}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser").select(selector)


@pytest.mark.parametrize("cell", ["chinese", "styled", "maths"])
def test_a_chinese_title_is_drawn_with_no_missing_glyph(cell, readers):
    (results,) = found(readers, f".tag-{cell} .results")
    assert (len(results("img")), results.get_text()) == (1, "")  # matplotlib warns of each box


def test_a_widget_leaves_its_settings_and_its_output(readers):
    (results,) = found(readers, ".tag-interact .results")
    assert list(results.stripped_strings) == ["players: 6", "rule: high", "seats: 6"]
    assert len(results("img")) == 1


def test_tabs_leave_their_titles_and_contents(readers):
    (results,) = found(readers, ".tag-tabs .results")
    assert results.get_text() == "Two6%9%"


def test_gif_and_webp(readers):
    kinds = [image["src"].partition(";")[0] for image in found(readers, ".tag-pictures img")]
    assert kinds == ["data:image/gif", "data:image/webp"]


def test_a_frame_links_all_of_its_rows(readers):
    (link,) = found(readers, ".tag-frame a[download]")
    csv = base64.b64decode(link["href"].partition(",")[2])
    assert pd.read_csv(io.BytesIO(csv))["牌"].tolist() == list(range(100))


def test_a_rewritten_line_shows_as_it_ended(readers):
    assert found(readers, ".tag-stream .results")[0].get_text() == "step 2"


def test_the_contents_keep_formulas_and_the_index_keeps_links(readers):
    assert formulas(found(readers, "nav")[0]) == ["p^2"]
    (link,) = found(readers, "section div div a", "index")
    assert link["href"] == "mine.html#My-part"
    assert found(readers, "h2#My-part")
