"""Just the Chinese and the suits that a page uses, as a font small enough to embed."""

import io

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from noto_cjk_sans_otc import FONT_PATH

SIMPLIFIED = 2  # the place of that face in the font's file
FIRST_SYMBOL = "\u2600"  # every system has fonts for those before it; page.html has it too


def font_for(text: str, within: bytes = b"") -> bytes:
    """A WOFF font for the symbols in a `text`. It is far quicker cut from a small one, `within`."""
    source = io.BytesIO(within) if within else str(FONT_PATH)
    font = TTFont(source, fontNumber=SIMPLIFIED, recalcTimestamp=False)
    subsetter = Subsetter(Options(layout_features=[], hinting=False))
    subsetter.populate(unicodes={ord(each) for each in text + "♠♥♦♣" if each >= FIRST_SYMBOL})
    subsetter.subset(font)
    font.flavor = "woff"
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()
