"""A call of `reveal` in the model's own words."""

import ast
import functools
import re
from typing import Any, NamedTuple

from verify.model.source import nodes_of, source_text


class RevealText(NamedTuple):
    values: tuple[str, ...] = ()
    """Each as it is written, without `self.`."""
    about: str = ""
    to: str = ""


def reveal_text(namespace: dict[str, Any], file: str, line: int) -> RevealText:
    return _calls(source_text(namespace, file)).get(line, RevealText())


@functools.lru_cache(maxsize=256)
def _calls(text: str) -> dict[int, RevealText]:
    calls = (one for one in nodes_of(text, ast.Call) if getattr(one.func, "attr", "") == "reveal")
    found: dict[int, RevealText] = {}
    for call in calls:  # Two on one line cannot be told apart.
        line = call.func.end_lineno
        found[line] = RevealText() if line in found else _read(call)
    return found


def _read(call: ast.Call) -> RevealText:
    def written(node: ast.expr) -> str:
        return re.sub(r"\bself\.", "", ast.unparse(node))

    texts = {
        one: one.value
        for one in call.args
        if isinstance(one, ast.Constant) and isinstance(one.value, str)
    }
    to = "".join(written(one.value) for one in call.keywords)
    values = tuple(written(one) for one in call.args if one not in texts)
    return RevealText(values, " ".join(texts.values()), "" if to == "None" else to)
