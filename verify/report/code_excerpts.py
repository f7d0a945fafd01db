"""The pieces of a model that a page cites. The page carries them, so that it can be moved alone."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import NamedTuple

from verify.model.source import nodes_of
from verify.report.data import CodeLink


class Line(NamedTuple):
    number: int
    text: str
    anchor: str
    """Empty unless a link leads here."""


class CodeExcerpts:
    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files
        self._cited: dict[str, set[int]] = defaultdict(set)

    def cite(self, code: CodeLink) -> str:
        """The anchor of the line; empty if its file is not the workspace's."""
        if code.file not in self._files:
            return ""
        self._cited[code.file].add(code.line)
        return _anchor(code.file, code.line)

    def by_file(self) -> dict[str, list[list[Line]]]:
        """All that has been cited so far, as runs of lines."""
        return {file: list(self._runs(file)) for file in sorted(self._cited)}

    def _runs(self, file: str) -> Iterator[list[Line]]:
        text, cited = self._files[file], self._cited[file]
        lines, done = text.split("\n"), 0
        for span in sorted({_span(text, one) for one in cited}, key=lambda s: (s.start, -s.stop)):
            if span.stop > done:
                yield [
                    Line(at, lines[at - 1].rstrip(), _anchor(file, at) if at in cited else "")
                    for at in range(max(span.start, done), span.stop)
                ]
                done = span.stop


def _anchor(file: str, line: int) -> str:
    return f"code-{file}:{line}"


def _span(text: str, line: int) -> range:
    """The lines of the outermost statement around a line. A class counts only at its head."""
    spans = [range(line, line + 1)]
    for node in nodes_of(text, ast.stmt):
        first = min(one.lineno for one in (node, *getattr(node, "decorator_list", ())))
        if first <= line <= (node.lineno if isinstance(node, ast.ClassDef) else node.end_lineno):
            spans.append(range(first, _last_line(node) + 1))
    return max(spans, key=len)


def _last_line(node: ast.stmt) -> int:
    """A class is shown without its methods, which in a game's class are all the rules."""
    if isinstance(node, ast.ClassDef):
        head = takewhile(lambda one: not isinstance(one, ast.FunctionDef), node.body)
        return max((_last_line(one) for one in head), default=node.lineno)
    return node.end_lineno or node.lineno
