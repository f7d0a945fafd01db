"""The numbers of a state of which lemmas are guessed, each as a term and as a model writes it."""

import itertools
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from verify.engines.smt.logic import less, negate, pick
from verify.engines.smt.system import System
from verify.engines.smt.terms import ZERO, Term, total
from verify.language.containers import BySeat
from verify.language.pieces import Piece, fields_of
from verify.language.sorts import Sort
from verify.model.spots import Spot
from verify.model.structure import Cell, Leaf, ListOf

TRUTH = Sort.listing(bool)


class Amount(NamedTuple):
    term: Term
    code: str
    """Python, about `game`."""
    sort: Sort | None = None
    """None for a sum or a size."""

    @property
    def is_number(self) -> bool:
        return not self.sort or (self.sort.of in (int, bool) and not self.sort.optional)


def source_of_value(value: object) -> str:
    if isinstance(value, Piece):
        return f"{type(value).__name__}({', '.join(map(source_of_value, fields_of(value)))})"
    return f"{type(value).__name__}.{value.name}" if isinstance(value, Enum) else repr(value)


def source_of_spot(spot: Spot) -> str:
    keys = iter(spot.keys)
    steps = (
        f".{it}" if isinstance(it, str) else f"[{source_of_value(next(keys))}]" for it in spot.path
    )
    return f"game{''.join(steps)}"


class Amounts:
    def __init__(self, system: System) -> None:
        self.system = system
        by_part = itertools.groupby(sorted(system.shape.spots, key=self._place), lambda it: it.part)
        self.spots: dict[Leaf, list[Spot]] = {part: list(spots) for part, spots in by_part}
        fields = system.shape.structure.fields.values()
        self._lists = {one.item: one for one in fields if isinstance(one, ListOf) and not one.keys}

    def cells(self, spot: Spot) -> list[Term]:
        """Of a zone, its counts."""
        cells = [self.system.state[at] for at in self.system.layout.positions(spot)]
        return cells if isinstance(spot.part, Cell) else cells[-len(spot.part.sort.kinds) :]

    def singles(self) -> Iterator[Amount]:
        """Each field's value or each zone's size, and whether an optional field is filled."""
        for part, spots in self.spots.items():
            for spot in spots:
                yield from self._of(part, total(self.cells(spot)), source_of_spot(spot))

    def totals(self) -> Iterator[Amount]:
        """One for each field: of its numbers, its cards or the places that are filled."""
        for part, spots in self.spots.items():
            each = [self.size(spot) for spot in spots]
            if not spots[1:] and each[0].is_number:
                yield each[0]
            elif each[0].is_number and not (each[0].sort and each[0].sort.is_seat):
                code = " + ".join(one.code for one in each)
                if part in self._lists:
                    item = each[0].code.replace(source_of_spot(spots[0]), "one")
                    code = f"sum({item} for one in game.{part.name})"
                yield Amount(total(one.term for one in each), code)

    def of_movers(self) -> Iterator[Amount]:
        """The same as `singles`, for the seat that a field names."""
        seats = [
            spots[0]
            for part, spots in self.spots.items()
            if part.sort.is_seat and not part.sort.optional and not spots[0].at
        ]
        for seat, (part, spots) in itertools.product(seats, self.spots.items()):
            if part in self._lists and self._lists[part].container is BySeat:
                term = pick(self.cells(seat)[0], [total(self.cells(spot)) for spot in spots])
                yield from self._of(part, term, f"game.{part.name}[{source_of_spot(seat)}]")

    def size(self, spot: Spot) -> Amount:
        return [*self._of(spot.part, total(self.cells(spot)), source_of_spot(spot))][-1]

    def _of(self, part: Leaf, term: Term, code: str) -> Iterator[Amount]:
        if not isinstance(part, Cell):
            yield Amount(term, f"len({code})")
            return
        yield Amount(term, code, part.sort)
        if part.sort.optional:
            yield Amount(negate(less(term, ZERO)), f"({code} is not None)", TRUTH)

    def _place(self, spot: Spot) -> tuple[bool, int]:
        return not isinstance(spot.part, Cell), self.system.layout.positions(spot)[0]
