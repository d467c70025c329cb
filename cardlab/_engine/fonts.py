"""The font that puts Chinese in a chart."""

from matplotlib.font_manager import fontManager
from noto_cjk_sans_otc import FONT_PATH


def add_chinese_font() -> str:
    """Register the font with matplotlib, and return its name.

    Its file has a face for each region. matplotlib 3.10 sees only the first, the Japanese one,
    which has the same characters.
    """
    fontManager.addfont(str(FONT_PATH))
    simplified = "Noto Sans CJK SC"
    return simplified if simplified in fontManager.get_font_names() else "Noto Sans CJK JP"
