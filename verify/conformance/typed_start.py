"""Taking apart what `--from` is given: a file, moves, a position, or these one after another."""

import os
import re
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from verify.conformance.log import CLAIMS, HEADINGS
from verify.language.names import kebab, plain_forms
from verify.model.model import Shape
from verify.players.marks import words_of
from verify.players.spelling import meanings
from verify.search.names import MOVER, game_names
from verify.search.typed_values import PATH, is_field
from verify.support.errors import VerifyError

MOST_CHARACTERS = 100_000
_HEADING = re.compile(rf"\s*({'|'.join(HEADINGS)})\s*:", re.I)
_KEYED = re.compile(rf"\s*({'|'.join((*HEADINGS, *CLAIMS))}|(seat\s*)?\d+)\s*:", re.I)
_FILE_NAME = re.compile(r"[^=<>]*(?:[/\\][^=<>]*|\.[a-z]\w*(?::\d+)?)", re.I)
_SUFFIX = re.compile(r"[^=<>\[(]*\w\.(?:json|log|txt)(?::\d+)?", re.I)


class Kind(Enum):
    FILE = auto()
    LOG = auto()
    """Lines as in a plain log: moves, headings and claims."""
    POSITION = auto()


class Part(NamedTuple):
    kind: Kind
    text: str
    number: int
    """Its line in a file, or else its place among the parts."""

    @property
    def is_heading(self) -> bool:
        return self.kind is Kind.LOG and bool(_HEADING.match(self.text))


def is_saved(start: str) -> bool:
    """Whether it names something to read, with or without `:STEP`."""
    names = (start, re.sub(r":\d{1,9}$", "", start))
    return any(os.path.exists(name) and not os.path.isdir(name) for name in names)


def parts_of(shape: Shape, text: str, is_in_file: bool = False) -> list[Part]:
    if len(text) > MOST_CHARACTERS:
        raise VerifyError(f"A typed start has at most {MOST_CHARACTERS:,} characters.")
    parts: list[Part] = []
    for number, line in enumerate(text.splitlines(), 1):
        first = line.partition(";")[0].strip()
        if not (parts or is_in_file) and _is_file(shape, first):
            parts.append(Part(Kind.FILE, first, 1))
            line = line.partition(";")[2]
        for piece in _pieces(shape, plain_forms(line)):
            place = number if is_in_file else len(parts) + 1
            parts.append(Part(*_classified(shape, piece), place))
    return parts


def has_position(shape: Shape, text: str) -> bool:
    """Whether a file is more than a log with a slip in it."""
    if len(text) > MOST_CHARACTERS or text.lstrip().startswith(("{", "[")):
        return False
    known = {kebab(name) for name in (*game_names(shape), MOVER)}
    parts = parts_of(shape, text, is_in_file=True)
    return any(one.kind is Kind.POSITION and kebab(_head(one.text)) in known for one in parts)


def runs_of(parts: list[Part]) -> list[list[Part]]:
    """Those of one kind that follow each other."""
    return [list(run) for _, run in groupby(parts, lambda part: part.kind)]


def _is_file(shape: Shape, text: str) -> bool:
    """A name with nothing behind it is still meant as a file, and gets that error."""
    if is_saved(text) or os.path.isdir(text) or _SUFFIX.fullmatch(text):
        return not _is_move(shape, text) or not os.path.isdir(text)
    is_known = _is_move(shape, text) or _head(text) in game_names(shape) or _KEYED.match(text)
    return not is_known and bool(_FILE_NAME.fullmatch(text)) and "(" not in text


def _pieces(shape: Shape, line: str) -> list[str]:
    """A comma parts two things only in front of `NAME =`, or between two moves."""
    # A grid draws a truth as #, so after an = only a # with words behind it starts a comment.
    line = re.sub(r"^([^=#]*)#.*|\s#+\s*[^\W\d]{2}.*", lambda found: found[1] or "", line)
    pieces = []
    for piece in re.split(rf";|,\s*(?={PATH}\s*=(?!=)(?![^(]*\)))", line):
        is_moves = _is_move(shape, re.sub(r"^[^:]*:", "", piece))
        if is_moves and len(piece) < 500 and meanings(shape, piece):
            is_moves = False
        first, *others = piece.split(",") if is_moves else [piece]
        pieces.append(first)
        for other in others:
            if _is_move(shape, other) or _KEYED.match(other):
                pieces.append(other)
            else:
                pieces[-1] += f",{other}"
    return [piece.strip() for piece in pieces if piece.strip()]


def _classified(shape: Shape, text: str) -> tuple[Kind, str]:
    if _KEYED.match(text) or kebab(_head(text)) in shape.model.moves:
        return Kind.LOG, text
    given = re.fullmatch(rf"({PATH})\s*(?::|=(?!=))(.*)", text)
    if given and (is_field(shape, given[1]) or not _is_move(shape, given[1])):
        return Kind.POSITION, f"{given[1]} = {given[2].strip()}"
    is_named = _head(text) in game_names(shape)
    is_formula = re.search(r"[=<>\[(]|\b(not|in|is)\b", text)
    if is_named and (text == _head(text) or not _is_move(shape, text) or re.search("[=<]", text)):
        return (Kind.POSITION if is_formula or " " not in text else Kind.LOG), text
    return (Kind.POSITION if is_formula and not _is_move(shape, text) else Kind.LOG), text


def _head(text: str) -> str:
    return re.split(r"[^\w-]", text.strip(), maxsplit=1)[0]


def _is_move(shape: Shape, text: str) -> bool:
    """Whether it starts with the name of one, after any numbering."""
    said = "-".join(words_of(re.sub(r"^[\W\d]*", "", text)[:200]))
    return any(f"{said}-".startswith(f"{id}-") for id in shape.model.moves)
