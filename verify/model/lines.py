"""A source file apart from its comments and blank lines, and where its lines have moved."""

import ast
import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from verify.support.errors import Location
from verify.support.hashes import digest

CodeLines = Mapping[str, tuple[int, ...]]
"""By file, the lines on which a piece of code starts or ends."""


class Skeleton(NamedTuple):
    digest: str
    """Of the syntax tree, and of which of its nodes share a line."""
    lines: tuple[int, ...]


@functools.lru_cache(maxsize=256)
def skeleton_of(text: str) -> Skeleton:
    tree = ast.parse(text)
    ends = [vars(node).get(end, 0) for node in ast.walk(tree) for end in ("lineno", "end_lineno")]
    ranks = {line: rank for rank, line in enumerate(sorted(set(ends)))}
    return Skeleton(digest((ast.dump(tree), [ranks[line] for line in ends])), tuple(ranks))


class Shift:
    """From files to others whose skeletons have the same digests."""

    def __init__(self, old: CodeLines, new: CodeLines) -> None:
        self._moved = {
            Location(file, was): Location(file, now)
            for file, lines in old.items()
            for was, now in zip(lines, new[file], strict=True)
            if was != now
        }
        self._files = "|".join(map(re.escape, sorted({one.file for one in self._moved})))

    def __call__(self, where: Location) -> Location:
        return self._moved.get(where, where)

    def in_text(self, text: str) -> str:
        def moved(named: re.Match[str]) -> str:
            return str(self(Location(named[1], int(named[2]))))

        return re.sub(rf"(?<![\w/])({self._files}):(\d+)", moved, text) if self._moved else text
