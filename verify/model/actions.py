"""Moves with their arguments filled in, numbered in the order that every engine shares."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verify.language.game import Game
from verify.language.sorts import Sort
from verify.model.annotations import read_hint, scalar_sort
from verify.model.members import Move
from verify.model.structure import sized
from verify.support.errors import ModelError

MOST_ACTIONS = 65_535


class _Ascending(frozenset[int]):
    """A subset. `any` and `all` stop early, so the order in which it is read must be fixed."""

    def __iter__(self) -> Iterator[int]:
        return iter(sorted(super().__iter__()))

    def __repr__(self) -> str:
        return repr(frozenset(self))


@dataclass(frozen=True)
class Parameter:
    name: str
    sort: Sort
    """For a subset, the positions that it picks from."""
    secret: bool
    is_subset: bool

    @property
    def slots(self) -> tuple[range, ...]:
        """The codes that it takes up: one, or for a subset a 0 or 1 for each position."""
        return (range(2),) * len(self.sort.codes) if self.is_subset else (self.sort.codes,)

    def decode(self, codes: tuple[int, ...]) -> Any:
        if self.is_subset:
            return _Ascending(itertools.compress(self.sort.codes, codes))
        return self.sort.decode(codes[0])


@dataclass(frozen=True, eq=False, slots=True)
class Action:
    """Numbers run through the moves as declared, and within one by codes, the last fastest."""

    number: int
    move: Move
    arguments: tuple[Any, ...]
    codes: tuple[int, ...]

    def __repr__(self) -> str:
        return f"{self.move.id}{self.arguments}"


def read_parameters(move: Move, scale: Game) -> tuple[Parameter, ...]:
    return tuple(_read_parameter(move, name, scale) for name in move.parameters)


def _read_parameter(move: Move, name: str, scale: Game) -> Parameter:
    annotations = move.run.__annotations__
    if name not in annotations:
        raise ModelError(move.where, f"the parameter {name} has no type", "annotate it.")
    hint = read_hint(annotations[name], move.source.namespace, move.where)
    among = sized(move.among.get(name), scale, move.where)
    is_subset = hint.base is frozenset
    is_number = hint.base is int and "seat" not in hint.marks
    if among is not None or is_subset:
        if not (is_number or is_subset) or not isinstance(among, range) or among.step != 1:
            fix = f"give an int or a Subset `among={{'{name}': range(…)}}`; narrow with require."
            raise ModelError(move.where, f"{name} and its among= do not fit together", fix)
        if not 0 < len(among) <= MOST_ACTIONS:
            fix = f"give it from 1 to {MOST_ACTIONS:,} values."
            raise ModelError(move.where, f"{name} ranges over {len(among):,} values", fix)
    bounds = (among[0], among[-1]) if among else None
    if is_subset and bounds:
        sort = Sort(int, *bounds)
    else:
        sort = scalar_sort(hint, scale.player_count, bounds, move.where)
    return Parameter(name, sort, "secret" in hint.marks, is_subset)


def list_actions(move: Move, parameters: tuple[Parameter, ...], first: int) -> Iterator[Action]:
    if first + math.prod(len(slot) for one in parameters for slot in one.slots) > MOST_ACTIONS:
        reason = f"with {move.id} the game has more than {MOST_ACTIONS:,} different moves"
        raise ModelError(move.where, reason, "split it into several smaller decisions.")
    choices = [list(itertools.product(*one.slots)) for one in parameters]
    for number, choice in enumerate(itertools.product(*choices), first):
        arguments = tuple(one.decode(codes) for one, codes in zip(parameters, choice, strict=True))
        yield Action(number, move, arguments, sum(choice, ()))
