"""Taking HTML, inline Markdown and simple formulas out of a text."""

import functools
import re
from html.entities import html5
from html.parser import HTMLParser

from markdown_it import MarkdownIt

PICTURE = "□"
"""Stands for a box whose picture was lost."""
_HIDDEN = {"script", "style", "title"}
_INLINE_TAGS = (
    "a abbr b big cite code em font head i img link mark meta o:p s small span strong sub sup tt"
    " u wbr"
)
_BLOCK_TAGS = (
    "article aside blockquote body caption center dd div dl dt figcaption figure footer h1 h2 h3 h4"
    " h5 h6 header hr html li main nav ol p pre section table tbody tfoot thead tr ul"
)
_BLOCKS = set(_BLOCK_TAGS.split())
_KNOWN = {*_HIDDEN, *_INLINE_TAGS.split(), *_BLOCKS, "br", "td", "th", "col", "colgroup"}
_FORMULA = re.compile(r"\$(?=[^$]{0,80}\\[a-zA-Z])([^$]{1,80})\$(?: (?=[,.]))?")
_TEX_NAMES = {"neq": "ne", "to": "rarr", "cdot": "middot"}


def without_tags(text: str) -> str:
    """With HTML's headings, lists and paragraphs as plain text has them. Unknown tags are text."""
    parser = _Untagger()
    parser.feed(text)
    parser.close()
    return _FORMULA.sub(_formula, "".join(parser.parts))


def without_inline_marks(text: str) -> str:
    [parsed] = _markdown().parseInline(text)
    return " ".join("".join(one.content for one in parsed.children or ()).split())


@functools.cache
def _markdown() -> MarkdownIt:
    return MarkdownIt("zero").enable(["emphasis", "link", "image", "escape", "backticks"])


def _formula(found: re.Match[str]) -> str:
    """HTML knows most of TeX's signs by the same names."""

    def sign(name: re.Match[str]) -> str:
        return html5.get(f"{_TEX_NAMES.get(name[1], name[1])};", name[0])

    return re.sub(r"\\([a-zA-Z]+)", sign, found[1])


class _Untagger(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.lists: list[int | None] = []
        """For each open list the number of its latest item, or None if it has bullets."""
        self.opening: str | None = None
        """What the next text begins with, if it starts a block."""
        self.is_hidden = self.is_empty_box = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.is_hidden = tag in _HIDDEN
        if tag not in _KNOWN:
            self.handle_data(self.get_starttag_text() or "")
        elif tag == "br":
            self.parts.append("\n")
        elif tag in ("td", "th") and self.opening is None:
            self.parts.append(" | ")
        elif tag in _BLOCKS:
            self.opening = self._opening(tag, dict(attrs).get("style") or "")

    def handle_endtag(self, tag: str) -> None:
        self.is_hidden = False
        if tag not in _KNOWN:
            self.handle_data(f"</{tag}>")
        elif tag in _BLOCKS:
            if tag == "div" and self.is_empty_box:
                self.handle_data(PICTURE)
            if tag in ("ul", "ol"):
                del self.lists[-1:]
            self.opening = ""

    def handle_data(self, data: str) -> None:
        if self.is_hidden:
            return
        if self.opening is None:
            is_in_heading = self.parts and self.parts[-1].startswith("\n\n#")
            if is_in_heading:
                self.parts[-1] += data.replace("\n", " ")
            else:
                self.parts.append(data)
        elif data.strip():
            text = data.lstrip().replace("\n", " ") if "#" in self.opening else data.lstrip()
            self.parts.append(f"\n\n{self.opening}{text}")
            self.opening, self.is_empty_box = None, False

    def _opening(self, tag: str, style: str) -> str:
        self.is_empty_box = tag == "div" and re.search(r"\bborder:\s*[1-9]", style) is not None
        if self.is_empty_box:
            # Sheets draw a card as a box, above the rule for it.
            self.lists.clear()
            return "### "
        if tag[0] == "h" and tag[1:].isdigit():
            return "#" * int(tag[1:]) + " "
        if tag in ("ul", "ol"):
            self.lists.append(0 if tag == "ol" else None)
        elif tag != "li" and self.opening:
            if not self.opening.isspace() and "#" not in self.opening:
                return self.opening  # A paragraph within an item.
        elif tag != "li":
            self.lists.clear()  # Converters often leave a list unclosed.
        indent = "  " * len(self.lists[1:])
        if tag != "li":
            return indent
        if self.lists and (number := self.lists[-1]) is not None:
            self.lists[-1] = number + 1
            return f"{indent}{number + 1}. "
        return f"{indent}- "
