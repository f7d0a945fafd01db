"""Fields and their values as people type them: `rows[0] = plain 4, hand`, `grid = x./.o`."""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from verify.language.faults import Fault
from verify.language.names import id_of, kebab, signed_kebab, words
from verify.language.sorts import Sort
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.model.spots import Spot, spots_of
from verify.model.structure import (
    MOST_CELLS,
    Cell,
    ListOf,
    RecordOf,
    RowOf,
    Structure,
    boxes_of,
)
from verify.support.errors import VerifyError, look_up, suggestion

PATH = r"[^\W\d][\w-]*+(?:\s*\[[^\[\]]*\]|\.[\w-]+)*+"
"""A field, with its indexes and the fields of its records."""
ANY, MORE = "?", "..."
_NOTHING = ("none", "empty", "nothing", "", ".", "·", "-", "_")
_TRUTHS = dict.fromkeys(("yes", "true", "1", "#"), True) | dict.fromkeys(
    ("no", "false", "0", ".", "·", "-", "_"), False
)
_COPIES = re.compile(r"(\d{1,5})\s*(?:[×*]|x\s)\s*(.+)")
_Path = tuple[str | int, ...]


class Content(NamedTuple):
    """What is wanted in one cell, bag or row."""

    spot: Spot
    items: tuple[Any, ...]
    """A cell has one. A zone's may be `ANY`."""
    more_before: bool = False
    more_after: bool = False


def is_field(shape: Shape, path: str) -> bool:
    """Whether it names a part of the state, and not something worked out, as `card.value` is."""
    if not re.fullmatch(PATH, path):
        return False
    part: Structure = shape.structure
    for name, index in _steps(path):
        if isinstance(part, RecordOf) and index is None and kebab(name) in _fields(part):
            part = part.fields[_fields(part)[kebab(name)]]
        elif isinstance(part, ListOf) and index is not None and not _is_computed(shape, index):
            part = part.item
        else:
            return False
    return True


def read_contents(shape: Shape, path: str, text: str) -> list[Content]:
    """For a path that `is_field`."""
    part: Structure = shape.structure
    at: list[str | int] = []
    for name, index in _steps(path):
        if isinstance(part, RecordOf):
            at.append(field := _fields(part)[kebab(name)])
            part = part.fields[field]
        else:
            assert isinstance(part, ListOf) and index is not None
            at.append(_position(part, index))
            part = part.item
    if not text.strip():
        raise VerifyError("The value is missing. For no card, write `none`.")
    return list(_contents(shape, part, tuple(at), text))


def refuse_beyond_the_box(shape: Shape, setup: Setup, contents: Sequence[Content]) -> None:
    """Counts as the property of conservation does."""
    boxes, blank = boxes_of(shape.model.game), shape.blank(setup)
    places: dict[Any, list[str]] = defaultdict(list)
    for spot, items, *_ in contents:
        part = spot.part
        holds_cards = not part.is_marker and (part.sort.optional or not isinstance(part, Cell))
        if holds_cards and any(box.of is part.sort.of for box in boxes):
            for kind in (one for one in items if one not in (None, ANY)):
                places[kind].append(spot.name)
    for kind, names in places.items():
        most = sum(box.copies(blank, kind) for box in boxes if isinstance(kind, box.of))
        if len(names) > most:
            where = " and ".join(dict.fromkeys(names))
            raise VerifyError(
                f"The position has {len(names)} × {words(kind)} ({where}), "
                f"but the game is played with {most or 'none'}."
            )


def _steps(path: str) -> Iterator[tuple[str, str | None]]:
    """Each name or index. `grid[1, 2]` is `grid[1][2]`."""
    for found in re.finditer(r"([\w-]+)|\[([^\]]*)\]", path):
        if found[1]:
            yield found[1], None
        else:
            yield from (("", index.strip()) for index in found[2].strip(" ()").split(","))


def _fields(record: RecordOf) -> dict[str, str]:
    return {kebab(name): name for name in record.fields}


def _is_computed(shape: Shape, index: str) -> bool:
    return "(" in index or not shape.structure.fields.keys().isdisjoint(re.findall(r"\w+", index))


def _position(part: ListOf, index: str) -> int:
    if part.keys:
        return part.keys.encode(_value(part.keys, index))
    number = re.fullmatch(r"(?:seat\s*)?(\d{1,9})", index, re.I)
    if not number or int(number[1]) >= part.length:
        raise VerifyError(f"{part.name} has the positions 0 to {part.length - 1}, not '{index}'.")
    return int(number[1])


def _contents(shape: Shape, part: Structure, at: _Path, text: str) -> Iterator[Content]:
    text = _bare(text)
    if text == ANY:
        return
    if isinstance(part, RecordOf):
        raise VerifyError(f"Give each part of {part.name} by itself: .{', .'.join(part.fields)}.")
    if isinstance(part, ListOf):
        for index, item in enumerate(_items(part, text)):
            yield from _contents(shape, part.item, (*at, index), item)
        return
    spot = _spots(shape)[at]
    if not isinstance(part, Cell):
        yield _zone(spot, text)
        return
    try:
        yield Content(spot, (part.sort.checked(_value(part.sort, text), spot.name),))
    except Fault as fault:
        raise VerifyError(f"{fault.message}.") from None


@functools.lru_cache(maxsize=8)
def _spots(shape: Shape) -> dict[_Path, Spot]:
    return {spot.path: spot for spot in spots_of(shape.structure)}


def _bare(text: str) -> str:
    """Without the brackets or quotes around the whole."""
    around = re.fullmatch(r"""\[([^\[\]]*)\]|\(([^()]*)\)|"([^"]*)"|'([^']*)'""", text.strip())
    return (around[around.lastindex or 0] if around else text).strip()


def _items(part: ListOf, text: str) -> list[str]:
    if isinstance(part.item, Cell):
        ways, mark = [text.split(","), text.split(), list(text)], "commas"
    else:
        ways, mark = [text.split("/"), re.findall(r"\[([^\[\]]*)\]", text)], "slashes"
    # A word such as "none" or a number such as 12 must not be taken for a value in each letter.
    if "," in text or not _is_drawn(part.item, text):
        del ways[2:]
    for items in ways:
        if len(items) == part.length:
            return items
    raise VerifyError(
        f"'{text}' must be {part.length} values of {part.name}, with {mark} between them. "
        f"Write {ANY} for one that does not matter."
    )


def _is_drawn(item: Structure, text: str) -> bool:
    is_number = isinstance(item, Cell) and item.sort.of is int and item.sort.high > 9
    return not is_number and " " not in text and text.lower() not in _NOTHING[:3]


def _zone(spot: Spot, text: str) -> Content:
    part = spot.part
    assert not isinstance(part, Cell)
    if text.lower() in _NOTHING and _key(text) not in _spellings(part.sort):
        return Content(spot, ())
    entries = [_bare(one) for one in text.split(",") if one.strip()]
    if len(entries) == 1 and not _is_kind(part.sort, text):
        apart = text.split()
        entries = apart if all(_is_kind(part.sort, one) for one in apart) else entries
    before, after = entries[:1] == [MORE], entries[-1:] == [MORE]
    entries = entries[before : len(entries) - after]
    if MORE in entries or (before and after and entries):
        raise VerifyError(f"Put {MORE} once: in front of the cards or after them.")
    items: list[Any] = []
    for entry in entries:
        several = None if _is_kind(part.sort, entry) else _COPIES.fullmatch(entry)
        copies, name = (int(several[1]), several[2]) if several else (1, entry)
        items += [ANY if name == ANY else _value(part.sort, name)] * copies
        if len(items) > (most := part.capacity if isinstance(part, RowOf) else MOST_CELLS):
            raise VerifyError(f"{spot.name} has room for {most:,}, and no more.")
    for kind, copies in Counter(items).items():
        if kind != ANY and copies > part.copies:
            raise VerifyError(f"{spot.name} holds at most {part.copies} × {words(kind)}.")
    return Content(spot, tuple(items), before, after)


def _is_kind(sort: Sort, text: str) -> bool:
    return text in (ANY, MORE) or _key(text) in _spellings(sort)


def _value(sort: Sort, text: str) -> Any:
    key = _key(text)
    is_kind = sort.of not in (int, bool)
    if is_kind and key in _spellings(sort):
        return _spellings(sort)[key]
    if sort.optional and key in _NOTHING:
        return None
    if is_kind:
        hint = suggestion(key, map(id_of, sort.kinds))
        raise VerifyError(f"'{text}' is no {sort.of.__name__}. {hint}")
    if sort.of is bool:
        return look_up("truth", key, _TRUTHS if key in _TRUTHS else {"yes": True, "no": False})
    if not (
        number := re.fullmatch(r"(?:seat\s*)?" * sort.is_seat + r"([-+]?\d{1,18})", text, re.I)
    ):
        raise VerifyError(f"'{text}' is no whole number. To compare with an expression, use ==.")
    return int(number[1])


def _key(text: str) -> str:
    """Only plain words are joined up: any other mark may be part of a face, as in `3+`."""
    is_plain = re.fullmatch(r"[\w\s-]+", text) and re.search(r"[^\W_]", text)
    return signed_kebab(text.lower()) if is_plain else text.lower()


@functools.lru_cache(maxsize=64)
def _spellings(sort: Sort) -> dict[str, Any]:
    """Each kind by its id, and by any other name or face that it does not share."""
    others = defaultdict(set)
    for kind in sort.kinds:
        in_code = f"{sort.of.__name__}.{getattr(kind, 'name', kind)}"
        for name in (words(kind), in_code, str(getattr(kind, "face", kind))):
            others[_key(name)].add(kind)
    unique = {key: kinds.pop() for key, kinds in others.items() if len(kinds) == 1}
    return unique | {id_of(kind): kind for kind in sort.kinds}
