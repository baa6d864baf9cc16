"""HTML in which every plain `str` is text: only these functions make `Html`."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterable, Sequence


class Html(str):
    """Markup that is safe to put in the page as it is."""

    __slots__ = ()


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(part if isinstance(part, Html) else html.escape(part) for part in parts))


def tag(name: str, /, *children: str, **attributes: str) -> Html:
    """An element. In an attribute's name `_` stands for `-`, and is dropped from the end."""
    opening = name + "".join(
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(value)}"'
        for key, value in attributes.items()
    )
    return Html(
        f"<{opening}>" if name in ("img", "meta") else f"<{opening}>{joined(children)}</{name}>"
    )


def image(svg: bytes, alt: str) -> Html:
    """As an image, so that the ids of different plots cannot clash."""
    return tag("img", src="data:image/svg+xml;base64," + base64.b64encode(svg).decode(), alt=alt)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    """The first cell of each row is its heading. A wide table scrolls by itself."""
    body = (
        tag("tr", tag("th", first, scope="row"), *(tag("td", cell) for cell in rest))
        for first, *rest in rows
    )
    top = tag("thead", tag("tr", *(tag("th", cell, scope="col") for cell in head)))
    columns = len(head) - 1
    whole = tag(
        "table",
        top,
        tag("tbody", *body),
        class_="wide" if columns > 2 else "",
        style=f"--columns:{columns}",
    )
    return tag("div", whole, class_="scroll", tabindex="0")
