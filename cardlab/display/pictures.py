"""A picture as HTML, alike in an explorer, a folded answer and a report."""

import base64
from collections.abc import Mapping
from html import escape
from typing import Any

PNG, SVG = "image/png", "image/svg+xml"
PHONE_PICTURE = "application/vnd.cardlab.phone+png"


def picture_html(kind: str, data: Mapping[str, str], metadata: Mapping[str, Any], alt: str) -> str:
    """The form `kind` of an output's `data`, with its second drawing for phones if it has one.

    A dark page inverts a "chart", which is any picture but one from a file.
    """
    content = data[kind].encode() if kind == SVG else base64.b64decode(data[kind])
    about = {"alt": alt} | metadata.get(kind, {})
    named = [name for name in ("alt", "width", "height") if name in about]
    attributes = "".join(f' {name}="{escape(str(about[name]))}"' for name in named)
    is_from_a_file = data.get("text/plain", "").startswith("<IPython.core.display.")
    look = "chart true-colours" if metadata.get("true_colours") else "chart"
    image = (
        f'<img class="{"true-colours" if is_from_a_file else look}"{attributes} '
        f'style="max-width:100%" src="{data_address(kind, content)}">'
    )
    if PHONE_PICTURE not in data:
        return image
    narrow = data_address(PNG, base64.b64decode(data[PHONE_PICTURE]))
    return f'<picture><source media="(max-width: 40rem)" srcset="{narrow}">{image}</picture>'


def data_address(kind: str, content: bytes) -> str:
    """An address that holds this `content`, of the MIME type `kind`."""
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
