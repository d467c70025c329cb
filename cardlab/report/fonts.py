"""Just the Chinese and the suits that a page uses, as a font small enough to embed."""

import base64
import io
from dataclasses import dataclass

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont
from noto_cjk_sans_otc import FONT_PATH

SIMPLIFIED = 2  # the place of that face in the font's file
FIRST_SYMBOL = "\u2600"  # every system has fonts for the characters before this one


@dataclass(frozen=True)
class Font:
    """A WOFF file, and the code points that it covers."""

    woff: bytes
    codes: list[int]

    @property
    def css(self) -> str:
        """The `@font-face` rule, with the file inside it."""
        source = f"url(data:font/woff;base64,{base64.b64encode(self.woff).decode()})"
        ranges = ",".join(f"U+{code:X}" for code in self.codes)
        face = f'font-family: "cardlab Chinese"; src: {source}; unicode-range: {ranges};'
        return f"@font-face {{ {face} }}"


def font_for(text: str, within: Font | None = None) -> Font:
    """A font for the symbols in a `text`. It is much quicker cut from a small one, `within`."""
    source = io.BytesIO(within.woff) if within else str(FONT_PATH)
    font = TTFont(source, fontNumber=SIMPLIFIED, recalcTimestamp=False)
    wanted = {ord(character) for character in set(text + "♠♥♦♣") if character >= FIRST_SYMBOL}
    codes = sorted(wanted.intersection(font.getBestCmap()))
    subsetter = Subsetter(Options(layout_features=[], hinting=False))
    subsetter.populate(unicodes=codes)
    subsetter.subset(font)
    font.flavor = "woff"
    file = io.BytesIO()
    font.save(file)
    return Font(file.getvalue(), codes)
