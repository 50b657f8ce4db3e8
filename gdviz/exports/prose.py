"""A lesson's Markdown as HTML, with its mathematics as MathML, which needs no script or font."""

import html
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _as_mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        math = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter's errors share no base class.
        return html.escape(latex)
    for part in math.iter():
        part.text = part.text and html.unescape(part.text)  # It writes symbols as entities.
        part.attrib = {name: v for name, v in part.attrib.items() if name not in ("href", "style")}
    return ElementTree.tostring(math, encoding="unicode")


# An image would make a browser fetch from elsewhere.
_MARKDOWN = (
    MarkdownIt("js-default")
    .disable("image")
    .use(dollarmath_plugin, renderer=_as_mathml, allow_labels=False, allow_space=False)
)


def as_html(markdown: str) -> str:
    rendered: str = _MARKDOWN.render(markdown)
    return rendered
