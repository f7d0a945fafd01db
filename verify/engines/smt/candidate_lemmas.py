"""Guessing lemmas from real games: what is conserved, and what holds in each step."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.monitor import triggers
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.engines.smt.amounts import Amount, Amounts, source_of_spot, source_of_value
from verify.engines.smt.evaluate import Evaluation
from verify.engines.smt.logic import at_most, both, equal, every, has_value, implies, negate
from verify.engines.smt.relations import equations
from verify.engines.smt.system import System
from verify.engines.smt.terms import TRUE, ZERO, Term, constant, subtract, total, weighted
from verify.language.faults import Fault, FaultKind
from verify.model.members import Property
from verify.model.setup import Setup
from verify.model.structure import Cell, Leaf

MOST_STATES, MOST_MOVES = 3000, 600
MOST_PAIRED = 16
FEWEST_STATES = 12
"""In a situation, for an equation to be worth a try."""


class Guess(NamedTuple):
    invariant: Term
    text: str
    """Python about `game`, unless it compares with the start of the game."""
    is_python: bool = True


class _Situation(NamedTuple):
    condition: Term
    otherwise: str
    """Python for its opposite, up to an `or`."""
    states: NDArray[np.bool_]

    def guess(self, claim: Term, code: str) -> Guess:
        return Guess(implies(self.condition, claim), f"{self.otherwise}{code}")


class Guesser:
    """Each guess is true of every state of some seeded games. Nothing more is known of it."""

    def __init__(self, system: System, setups: Iterable[Setup]) -> None:
        self.system, self.events, self.faults = system, list[Event](), list[Fault]()
        starts, most_moves = list[int](), MOST_MOVES // system.shape.width
        for number, setup in enumerate(setups):
            if (first := len(self.events)) >= MOST_STATES // system.shape.width:
                break
            game = record_game(Engine(system.model, setup), Dice(0, number), most_moves)
            self.events += game.events
            self.faults += [game.fault] if game.fault else []
            starts += [first] * len(game.events)
        rows = [system.layout.encode(event.after) for event in self.events]
        self.columns = {cell: at for at, cell in enumerate(system.state)}
        self.seen = Evaluation(
            np.array(rows, np.int64).reshape(-1, len(system.state)), self.columns
        )
        self.starts, self.amounts = np.array(starts, np.int64), Amounts(system)
        self.totals = list(self.amounts.totals())
        self.singles = list(dict.fromkeys([*self.amounts.singles(), *self.totals]))
        self.of_movers = list(self.amounts.of_movers())
        self.conserved = list(self._conserved())
        self.has_seen_broken = functools.cache(self._has_seen_broken)
        self.proved: dict[Term, dict[Guess, None]] = {}
        """By scope, the guesses that some proof has established."""
        self._general: dict[Term, list[Guess]] = {}

    def _has_seen_broken(self, one: Property | FaultKind) -> bool:
        """If so, no lemma can help."""
        if isinstance(one, FaultKind):
            return any(fault.kind is one for fault in self.faults)
        return any(triggers(one, event) for event in self.events)

    def against(self, state: Sequence[int], rings: Sequence[int]) -> Iterator[Guess]:
        """Guesses that may be false of the state, the likeliest to be true first.

        Each ring is a support. Those that come first have the cells that matter most.
        """
        now = Evaluation(np.array([state], np.int64), self.columns)
        every_situation = list(self._situations(now))
        for one in every_situation:
            if one.condition.support & self.system.step.support and not one.states.any():
                yield Guess(negate(one.condition), one.otherwise.removesuffix(" or "))
        situations = [one for one in every_situation if one.states.any()]
        for is_tight, is_pair, ring in itertools.product((True, False), (False, True), rings):
            if is_tight and (is_pair or ring == rings[0]):
                yield from (one for one in self.conserved if one.invariant.support & ring)
            amounts = [one for one in self.singles if one.term.support & ring]
            if is_pair:
                amounts = list(_pairs(amounts[:MOST_PAIRED]))
            else:
                amounts += (one for one in self.of_movers if one.term.support & ring)
            for situation, amount in itertools.product(situations, amounts):
                seen, value = self.seen(amount.term)[situation.states], int(now(amount.term)[0])
                low, high = int(seen.min()), int(seen.max())
                if (low == high) == is_tight and not low <= value <= high:
                    bounds = _bounds(amount, low, high, value, is_pair)
                    yield from itertools.starmap(situation.guess, bounds)
            if is_tight and not is_pair:
                general = (guess for one in situations for guess in self._in_general(one))
                yield from (one for one in general if one.invariant.support & ring)

    def _situations(self, now: Evaluation) -> Iterator[_Situation]:
        """Conditions that hold of the state, each with the sampled states of which it holds."""
        system, goes_on = self.system, self.seen(self.system.goes_on) != 0
        yield _Situation(TRUE, "", np.ones_like(goes_on))
        yield _Situation(system.goes_on, "game.over or ", goes_on)
        for one in self.singles:
            if one.term is system.step or (
                one.sort and one.sort.of is bool and "[" not in one.code
            ):
                holds = has_value(one.term, value := int(now(one.term)[0]))
                otherwise = f"game.over or {_compared(one, value, is_equal=False)} or "
                yield _Situation(
                    both(system.goes_on, holds), otherwise, goes_on & (self.seen(holds) != 0)
                )

    def _in_general(self, situation: _Situation) -> list[Guess]:
        """What does not depend on the state that is to be ruled out."""
        if situation.condition not in self._general:
            found = self._general[situation.condition] = []
            if situation.states.sum() >= FEWEST_STATES:
                found += self._equations(situation)
            if situation.condition is TRUE:
                found += self._absent_kinds()
        return self._general[situation.condition]

    def _equations(self, situation: _Situation) -> Iterator[Guess]:
        table = np.array([self.seen(one.term)[situation.states] for one in self.totals], np.int64)
        for factors, value in equations(table.T) if self.totals else ():
            term = weighted((self.totals[at].term, factor) for at, factor in factors.items())
            parts = (f"{factor:+d} * {self.totals[at].code}" for at, factor in factors.items())
            code = " ".join(parts).replace("+1 * ", "+").replace("-1 * ", "-").removeprefix("+")
            code = code.replace(" +", " + ").replace(" -", " - ")
            yield situation.guess(has_value(term, value), f"{code} == {value}")

    def _absent_kinds(self) -> Iterator[Guess]:
        for part, spots in self.amounts.spots.items():
            if not isinstance(part, Cell):
                counts = zip(*map(self.amounts.cells, spots), strict=True)
                absent = {
                    k: it
                    for k, it in zip(part.sort.kinds, counts, strict=True)
                    if not self.seen(total(it)).any()
                }
                if absent:
                    claim = every(equal(count, ZERO) for own in absent.values() for count in own)
                    zones, kinds = map(source_of_spot, spots), map(source_of_value, absent)
                    loops = f"for zone in ({', '.join(zones)},) for card in ({', '.join(kinds)},)"
                    yield Guess(claim, f"not any(card in zone {loops})")

    def _conserved(self) -> Iterator[Guess]:
        yield from self._conserved_kinds()
        parts = {
            part.name: self._sum(part)
            for part in self.amounts.spots
            if isinstance(part, Cell) and part.sort.of is int and not part.sort.is_seat
        }
        found: list[int] = []
        names = list(parts)[:MOST_PAIRED]
        for group in (one for size in (1, 2, 3) for one in itertools.combinations(names, size)):
            amount = total(parts[name] for name in group)
            if all(support & ~amount.support for support in found) and self._stays(amount):
                found.append(amount.support)
                text = f"the total of {', '.join(group)} never changes"
                yield Guess(self._as_at_start(amount), text, is_python=False)

    def _conserved_kinds(self) -> Iterator[Guess]:
        """Over all zones of one sort of card, perhaps with a field that holds such a card."""
        spots, cells = self.amounts.spots, self.amounts.cells
        zones = [part for part in spots if not isinstance(part, Cell)]
        for of in dict.fromkeys(zone.sort.of for zone in zones):
            own = [zone for zone in zones if zone.sort.of is of]
            counts = list(zip(*(cells(spot) for zone in own for spot in spots[zone]), strict=True))
            fields = [part for part in spots if isinstance(part, Cell) and part.sort.of is of]
            for extra in ([], *([one] for one in fields), *[fields] * (len(fields) > 1)):
                held = [cells(spot)[0] for field in extra for spot in spots[field]]
                kept = [
                    total([*inside, *(has_value(cell, kind) for cell in held)])
                    for kind, inside in enumerate(counts)
                ]
                if all(map(self._stays, kept)):
                    names = ", ".join(part.name for part in (*own, *extra))
                    text = f"each kind of card is conserved among {names}"
                    yield Guess(every(map(self._as_at_start, kept)), text, is_python=False)
                    break

    def _sum(self, part: Leaf) -> Term:
        return total(cell for spot in self.amounts.spots[part] for cell in self.amounts.cells(spot))

    def _stays(self, amount: Term) -> bool:
        return bool((self.seen(amount) == self.seen(amount)[self.starts]).all())

    def _as_at_start(self, amount: Term) -> Term:
        return equal(amount, self.system.at_start(amount))


def _pairs(amounts: Sequence[Amount]) -> Iterator[Amount]:
    """Sums and differences of two numbers, or of two seats."""
    for a, b in itertools.combinations([one for one in amounts if one.is_number], 2):
        if bool(a.sort and a.sort.is_seat) == bool(b.sort and b.sort.is_seat):
            yield Amount(subtract(a.term, b.term), f"{a.code} - {b.code}")
            yield Amount(total([a.term, b.term]), f"{a.code} + {b.code}")


def _bounds(
    amount: Amount, low: int, high: int, value: int, is_pair: bool
) -> Iterator[tuple[Term, str]]:
    """Claims that allow `low` to `high` and rule out `value`.

    The extremes of a sample are mostly luck, so plain bounds come first, and alone for pairs.
    """
    term, code = amount.term, amount.code
    if low == high:
        yield has_value(term, low), _compared(amount, low, is_equal=True)
    if amount.sort and (amount.sort.of is not int or amount.sort.optional):
        yield negate(has_value(term, value)), _compared(amount, value, is_equal=False)
        return
    for limit in (1, 0, -1, *(() if is_pair else (low if value < low else high,))):
        if value < limit <= low:
            yield at_most(constant(limit), term), f"{code} >= {limit}"
        elif high <= limit < value:
            yield at_most(term, constant(limit)), f"{code} <= {limit}"


def _compared(amount: Amount, code: int, is_equal: bool) -> str:
    value = amount.sort.decode(code) if amount.sort else code
    if isinstance(value, bool) and amount.sort and not amount.sort.optional:
        return amount.code if value == is_equal else f"not {amount.code}"
    signs = ("!=", "==") if type(value) is int else ("is not", "is")
    return f"{amount.code} {signs[is_equal]} {source_of_value(value)}"
