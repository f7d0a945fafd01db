"""What kinds of card have in common, so that a lesson about one carries over to the others."""

import functools
import inspect
from collections.abc import Hashable
from contextlib import suppress
from enum import Enum
from typing import Any

from verify.language.faults import Fault
from verify.language.pieces import Piece, back_of
from verify.language.sorts import Seat, Sort

MOST_RELATED = 2
Traits = dict[Hashable, float]


@functools.lru_cache(maxsize=256)
def traits_of(sort: Sort, seat: int, players: int) -> list[tuple[Hashable, Traits]]:
    """For each kind, a name and its traits. An owner is counted from the seat, in both."""
    values = [_attributes(kind) for kind in sort.kinds]
    names = [name for name in values[0] if all(name in own for own in values)]
    owners = [name for name in names if _is_owner(sort, name, [own[name] for own in values])]
    most = {name: max(abs(_number(own[name])) for own in values) or 1 for name in names}
    found: list[tuple[Hashable, Traits]] = []
    for code, (kind, own) in enumerate(zip(sort.kinds, values, strict=True)):
        turned = {name: (own[name] - seat) % players for name in owners if own[name] < players}
        traits: Traits = {(*turned.values(), "any"): 1}
        for name in (name for name in names if name not in owners):
            if isinstance(own[name], Enum):
                traits[*turned.values(), name, own[name].name] = 1
            elif own[name]:
                traits[*turned.values(), name] = own[name] / most[name]
        traits |= _sides(kind, own, seat, players)
        fields = getattr(kind, "__match_args__", ())
        found.append((repr([turned.get(it, getattr(kind, it)) for it in fields] or code), traits))
    return found


@functools.lru_cache(maxsize=256)
def relations(cards: Sort, anchor: Sort) -> list[list[int]] | None:
    """For each kind of the anchor and each card, a bit for each field in which the two agree."""
    if cards.of in (int, bool) or anchor.of in (int, bool):
        return None
    if not (issubclass(cards.of, Piece) and issubclass(anchor.of, Piece)):
        is_same = cards.of is anchor.of
        return [[a is b for a in cards.kinds] for b in anchor.kinds] if is_same else None
    ours, theirs = (getattr(sort.of, "__match_args__", ()) for sort in (cards, anchor))
    shared = [name for name in ours if name in theirs][:MOST_RELATED]

    def agreement(a: Any, b: Any) -> int:
        return sum((getattr(a, it) == getattr(b, it)) << at for at, it in enumerate(shared))

    return [[agreement(a, b) for a in cards.kinds] for b in anchor.kinds] if shared else None


def _attributes(kind: object) -> dict[str, Any]:
    """Its fields and properties that are numbers, truths or members of an enum."""
    members = (pair for of in type(kind).__mro__ for pair in vars(of).items())
    names = [name for name, one in members if isinstance(one, property) and name[0] != "_"]
    found = {}
    for name in dict.fromkeys([*getattr(kind, "__match_args__", ()), *names]):
        with suppress(Exception, Fault):  # A property need not be defined for every kind.
            if isinstance(value := getattr(kind, name), int | Enum):
                found[name] = value
    return found


def _sides(kind: object, attributes: dict[str, Any], seat: int, players: int) -> Traits:
    """An enum with a member for each seat may be their colours, as are noughts and crosses."""
    enums = {name: it for name, it in {"": kind, **attributes}.items() if isinstance(it, Enum)}
    plain = tuple(it.name for it in enums.values() if len(type(it)) != players)
    return {
        ("side", name, (list(type(it)).index(it) - seat) % players, *plain): 1
        for name, it in enums.items()
        if len(type(it)) == players
    }


def _number(value: object) -> int:
    return value if isinstance(value, int) else 0


def _is_owner(sort: Sort, name: str, values: list[Any]) -> bool:
    """Whether a field is a seat: by its type, or since it counts from 0 and the back shows it."""
    if any(type(one) is not int for one in values):
        return False
    if inspect.get_annotations(sort.of).get(name) in (Seat, "Seat"):
        return True
    looks = set(zip(values, map(back_of, sort.kinds), strict=True))
    return min(values) == 0 and 1 < len(looks) == len(set(values)) == len({b for _, b in looks})
