"""Guessing lemmas from real games: what is conserved, and what holds in each step."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.monitor import triggers
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.engines.smt.cells import Label, labels
from verify.engines.smt.logic import at_most, both, equal, every, has_value, implies, negate
from verify.engines.smt.system import System, cells_of
from verify.engines.smt.terms import TRUE, Term, constant, spread, subtract, total
from verify.language.faults import Fault, FaultKind
from verify.language.sorts import Sort
from verify.model.members import Property
from verify.model.setup import Setup
from verify.model.structure import BagOf, Cell, RowOf

Numbers = NDArray[np.int64]
MOST_STATES, MOST_MOVES = 3000, 600
MOST_PAIRED = 16


class Guess(NamedTuple):
    invariant: Term
    text: str


class _Amount(NamedTuple):
    """A sum of cells, and its value in each sampled state."""

    term: Term
    text: str
    seen: Numbers
    sort: Sort | None = None


class Guesser:
    """Each guess is true of every state of some seeded games. Nothing more is known of it."""

    def __init__(self, system: System, setups: Iterable[Setup]) -> None:
        self.system, self.labels = system, labels(system.layout)
        self.events: list[Event] = []
        self.faults: list[Fault] = []
        starts, most_moves = list[int](), MOST_MOVES // system.shape.width
        for number, setup in enumerate(setups):
            if (first := len(self.events)) >= MOST_STATES // system.shape.width:
                break
            game = record_game(Engine(system.model, setup), Dice(0, number), most_moves)
            self.events += game.events
            self.faults += [game.fault] if game.fault else []
            starts += [first] * len(game.events)
        rows = [system.layout.encode(event.after) for event in self.events]
        self.states: Numbers = np.array(rows, np.int64).reshape(-1, len(system.state))
        self.starts = np.array(starts, np.int64)
        self.places = {cell: at for at, cell in enumerate(system.state)}
        self.amounts = list(self._amounts())
        self.conserved = list(self._conserved())

    def has_seen_broken(self, one: Property | FaultKind) -> bool:
        """If so, no lemma can help."""
        if isinstance(one, FaultKind):
            return any(fault.kind is one for fault in self.faults)
        return any(triggers(one, event) for event in self.events)

    def against(self, state: Sequence[int], rings: Sequence[int]) -> Iterator[Guess]:
        """Guesses that may be false of the state, the likeliest to be true first.

        Each ring is a support. Those that come first have the cells that matter most.
        """
        situations = [one for one in self._situations(state) if one[2].any()]
        for is_tight, is_pair, ring in itertools.product((True, False), (False, True), rings):
            if is_tight and (is_pair or ring == rings[0]):
                yield from (one for one in self.conserved if one.invariant.support & ring)
            amounts = [one for one in self.amounts if one.term.support & ring]
            candidates = list(_pairs(amounts[:MOST_PAIRED])) if is_pair else amounts
            for (condition, words, rows), amount in itertools.product(situations, candidates):
                seen, value = amount.seen[rows], self._value(amount.term, state)
                low, high = int(seen.min()), int(seen.max())
                if (low == high) == is_tight and not low <= value <= high:
                    for claim, text in _bounds(amount, low, high, value, is_pair):
                        yield Guess(implies(condition, claim), f"{words}{text}")

    def _amount(self, term: Term, text: str, sort: Sort | None = None) -> _Amount:
        factors, offset = spread(((term, 1),))
        cells = self.states[:, [self.places[cell] for cell in factors]]
        return _Amount(term, text, cells @ np.array([*factors.values()], np.int64) + offset, sort)

    def _value(self, term: Term, state: Sequence[int]) -> int:
        factors, offset = spread(((term, 1),))
        return offset + sum(factor * state[self.places[cell]] for cell, factor in factors.items())

    def _amounts(self) -> Iterator[_Amount]:
        layout, state = self.system.layout, self.system.state
        for part, array in layout.cells.items():
            if isinstance(part, Cell):
                for at in range(array.offset, array.offset + array.size):
                    yield self._amount(state[at], self.labels[at].text, part.sort)
                if array.size > 1 and part.sort.of in (int, bool) and not part.sort.optional:
                    yield self._amount(total(cells_of(array, state)), f"sum({part.name})")
        zones: dict[str, list[Term]] = {}
        for at, label in self.labels.items():
            if label.zone:
                zones.setdefault(label.zone, []).append(state[at])
        for zone, counts in zones.items():
            yield self._amount(total(counts), f"len({zone})")

    def _situations(self, state: Sequence[int]) -> Iterator[tuple[Term, str, NDArray[np.bool_]]]:
        """Conditions that hold of the state, each with the sampled states of which it holds."""
        system, goes_on = self.system, self.states[:, -1] == 0
        yield TRUE, "", np.ones(len(self.states), np.bool_)
        yield system.goes_on, "until the end, ", goes_on
        for one in self.amounts:
            if one.term is system.step or (
                one.sort and one.sort.of is bool and "[" not in one.text
            ):
                value = self._value(one.term, state)
                condition = both(system.goes_on, has_value(one.term, value))
                words = f"while {one.text} is {_shown(one, value)}, "
                yield condition, words, goes_on & (one.seen == value)

    def _conserved(self) -> Iterator[Guess]:
        yield from self._conserved_kinds()
        parts = [
            self._amount(total(cells_of(array, self.system.state)), part.name)
            for part, array in self.system.layout.cells.items()
            if isinstance(part, Cell) and part.sort.of is int and not part.sort.is_seat
        ][:MOST_PAIRED]
        found: list[int] = []
        for group in (one for size in (1, 2, 3) for one in itertools.combinations(parts, size)):
            amount = total(one.term for one in group)
            is_new = all(support & ~amount.support for support in found)
            if is_new and self._stays(sum(one.seen for one in group)):
                found.append(amount.support)
                names = ", ".join(one.text for one in group)
                yield Guess(self._as_at_start(amount), f"the total of {names} never changes")

    def _conserved_kinds(self) -> Iterator[Guess]:
        """Over all zones of one sort of card, perhaps with a field that holds such a card."""
        layout, state = self.system.layout, self.system.state
        zones = [part for part in (*layout.cells, *layout.rows) if isinstance(part, BagOf | RowOf)]
        for of in dict.fromkeys(zone.sort.of for zone in zones):
            own = [zone for zone in zones if zone.sort.of is of]
            counts = [cell for zone in own for cell in cells_of(layout.counts(zone), state)]
            fields = [p for p in layout.cells if isinstance(p, Cell) and p.sort.of is of]
            kinds = len(own[0].sort.kinds)
            for extra in ([], *([one] for one in fields), *[fields] * (len(fields) > 1)):
                held = [cell for one in extra for cell in cells_of(layout.cells[one], state)]
                codes = self.states[:, [self.places[cell] for cell in held if cell.support]]
                kept = []
                for kind in range(kinds):
                    inside = self._amount(total(counts[kind::kinds]), "")
                    if self._stays(inside.seen + (codes == kind).sum(axis=1)):
                        kept.append(total([inside.term, *(has_value(c, kind) for c in held)]))
                if len(kept) == kinds:
                    names = ", ".join(part.name for part in (*own, *extra))
                    text = f"each kind of card is conserved among {names}"
                    yield Guess(every(map(self._as_at_start, kept)), text)
                    break

    def _stays(self, seen: Numbers | int) -> bool:
        return bool((np.asarray(seen) == np.asarray(seen)[self.starts]).all())

    def _as_at_start(self, amount: Term) -> Term:
        return equal(amount, self.system.at_start(amount))


def _pairs(amounts: Sequence[_Amount]) -> Iterator[_Amount]:
    """Sums and differences of two numbers, or of two seats."""
    numbers = [one for one in amounts if not one.sort or one.sort.of in (int, bool)]
    for a, b in itertools.combinations(numbers, 2):
        if bool(a.sort and a.sort.is_seat) == bool(b.sort and b.sort.is_seat):
            yield _Amount(subtract(a.term, b.term), f"{a.text} - {b.text}", a.seen - b.seen)
            yield _Amount(total([a.term, b.term]), f"{a.text} + {b.text}", a.seen + b.seen)


def _bounds(
    amount: _Amount, low: int, high: int, value: int, is_pair: bool
) -> Iterator[tuple[Term, str]]:
    """Claims that allow `low` to `high` and rule out `value`.

    The extremes of a sample are mostly luck, so plain bounds come first, and alone for pairs.
    """
    term, text = amount.term, amount.text
    if low == high:
        yield has_value(term, low), f"{text} is {_shown(amount, low)}"
    if amount.sort and amount.sort.of is not int:
        yield negate(has_value(term, value)), f"{text} is not {_shown(amount, value)}"
        return
    for limit in (1, 0, -1, *(() if is_pair else (low if value < low else high,))):
        if value < limit <= low:
            yield at_most(constant(limit), term), f"{text} >= {limit}"
        elif high <= limit < value:
            yield at_most(term, constant(limit)), f"{text} <= {limit}"


def _shown(amount: _Amount, code: int) -> str:
    return Label(amount.text, amount.sort).show(code)
