"""Inputs for a function: readings and unknowns, arguments, and states within their ranges.

A state need not be one that a game reaches, since an induction does not know which those are.
"""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.engines.smt.budget import Values
from verify.engines.smt.logic import both, equal, every, has_value, less
from verify.engines.smt.system import System, cells_of
from verify.engines.smt.terms import Term, constant, support_of, total, variable
from verify.model.members import Move
from verify.model.setup import Setup

Points = NDArray[np.int64]
BATCH = 256
MOST_GAMES, MOST_STEPS = 50, 1000


class _Row(NamedTuple):
    slots: Sequence[Term]
    length: Term
    counts: Sequence[Term]

    @property
    def cells(self) -> list[Term]:
        return [*self.slots, self.length, *self.counts]


@functools.lru_cache(maxsize=4)
def inputs_of(system: System) -> "Inputs":
    return Inputs(system)


class Inputs:
    def __init__(self, system: System) -> None:
        self.system = system
        self.seat = variable(system.first_unused, 0, system.shape.players - 1)
        codes = [code for one in system.arguments.values() for code in one]
        every = [*system.config, *codes, self.seat, *system.state, *system.next_state]
        self.columns = {term: at for at, term in enumerate(dict.fromkeys(every))}
        self.rows = [*self._rows(system.state), *self._rows(system.next_state)]
        self._units = np.arange(len(self.columns))
        """Columns that make sense only together share a number."""
        unknowns = (cells_of(array, system.config) for array in system.layout.unknowns.values())
        for cells in (*unknowns, *(row.cells for row in self.rows)):
            self._units[self.at(cells)] = max(self.at(c for c in cells if c.support), default=0)
        self.random = self._drawn(np.random.default_rng(0))
        self.played = self._played()

    def at(self, terms: "Sequence[Term] | Iterator[Term]") -> list[int]:
        return [self.columns[term] for term in terms]

    def facts(self, support: int, is_exact: bool) -> Iterator[Term]:
        """What Z3 must know of the rows in a question. Exact facts are slow, and seldom needed."""
        for row in (row for row in self.rows if support_of(row.cells) & support):
            yield equal(row.length, total(row.counts))
            if is_exact and support_of(row.slots) & support:
                yield _counted(row)

    def points(self, values: Values, seed: int) -> list[Points]:
        """What Z3 gives, with the rest drawn. Its rows are mended by their counts, and by slots."""
        points = []
        for mended in (_by_counts, _by_slots):
            given = dict(values)
            for row in (row for row in self.rows if row.length in values):
                given |= mended(row, values)
            points.append(point := self.random[seed % BATCH].copy())
            point[self.at([*given])] = [*given.values()]
        return points

    def around(self, points: Sequence[Points], seed: int) -> Points:
        """The points, then others that differ from one of them in some places."""
        dice = np.random.default_rng(seed)
        rates = np.geomspace(0.01, 0.7, BATCH, dtype=np.float32)[:, None]
        changes = (dice.random(self.random.shape, np.float32) < rates)[:, self._units]
        changes[: len(points)] = False
        parents = np.array(points)[np.arange(BATCH) % len(points)]
        return np.where(changes, self.random[dice.permutation(BATCH)], parents)

    def _rows(self, state: Sequence[Term]) -> Iterator[_Row]:
        for arrays in self.system.layout.rows.values():
            slots, counts = cells_of(arrays.slots, state), cells_of(arrays.counts, state)
            room, kinds = arrays.slots.shape[-1], arrays.counts.shape[-1]
            for n, length in enumerate(cells_of(arrays.length, state)):
                yield _Row((*slots[n * room :][:room],), length, (*counts[n * kinds :][:kinds],))

    def _played(self) -> Points:
        """Steps of real games, of each move alike. There the properties are true."""
        system, steps = self.system, defaultdict[Move, list[tuple[Setup, Event]]](list)
        most = MOST_STEPS // system.shape.width
        for number in range(MOST_GAMES):
            dice = Dice(0, number)
            engine = Engine(system.model, system.shape.draw_setup(dice.between))
            for event in record_game(engine, dice, most).events:
                if event.action:
                    own = steps[event.action.move]
                    own.insert(dice.below(len(own) + 1), (engine.setup, event))
            if sum(map(len, steps.values())) > most:
                break
        points, layout = self.random.copy(), system.layout
        turns = (one for turn in itertools.zip_longest(*steps.values()) for one in turn if one)
        for point, (setup, (before, action, after, *_)) in zip(points, turns, strict=False):
            assert before and action
            point[self.at(system.config)] = layout.encode_setup(setup)
            point[self.at(system.arguments[action.move])] = action.codes
            point[self.at(system.state)] = layout.encode(before)
            point[self.at(system.next_state)] = layout.encode(after)
        return points

    def _drawn(self, dice: np.random.Generator) -> Points:
        """From nearly empty tables to crowded ones. Half of the steps change little."""
        system, shape = self.system, self.system.shape
        low, high = np.array([(term.low, term.high) for term in self.columns]).T
        points: Points = dice.integers(low, high + 1, (BATCH, len(low)))
        crowding = dice.choice([0.05, 0.3, 1.0, 1.0], (BATCH, 1))
        for state in (system.state, system.next_state):
            is_drawn = dice.random((BATCH, len(state))) < crowding
            points[:, self.at(state)] = np.where(
                is_drawn, points[:, self.at(state)], system.layout.blank
            )
        for row in self.rows:
            box = np.repeat(range(len(row.counts)), row.counts[0].high)
            most = min(len(row.slots), len(box))
            lengths = np.minimum(points[:, [self.columns[row.length]]], most)
            cards = box[dice.random((BATCH, len(box))).argsort()[:, :most]]
            cards = np.where(np.arange(most) < lengths, cards, -1)
            counts = (cards[:, :, None] == np.arange(len(row.counts))).sum(axis=1)
            slots = np.pad(cards.clip(0), ((0, 0), (0, len(row.slots) - most)))
            points[:, self.at(row.cells)] = np.hstack([slots, lengths, counts])
        before, after = self.at(system.state), self.at(system.next_state)
        stays = (dice.random((BATCH // 2, len(low))) < 0.9)[:, self._units[after]]
        points[::2, after] = np.where(stays, points[::2, before], points[::2, after])
        for number, point in enumerate(points if system.config else ()):
            setup = shape.draw_setup(Dice(0, number).between)
            point[self.at(system.config)] = system.layout.encode_setup(setup)
        return points


@functools.lru_cache(maxsize=64)
def _counted(row: _Row) -> Term:
    filled = [(less(constant(at), row.length), slot) for at, slot in enumerate(row.slots)]
    return every(
        equal(count, total(both(is_filled, has_value(slot, kind)) for is_filled, slot in filled))
        for kind, count in enumerate(row.counts)
    )


def _by_slots(row: _Row, values: Values) -> Values:
    cards = {slot: values.get(slot, 0) for slot in row.slots[: values[row.length]]}
    counts = Counter(cards.values())
    if any(n > row.counts[0].high for n in counts.values()):
        return _by_counts(row, values)
    return dict.fromkeys(row.slots, 0) | cards | {c: counts[k] for k, c in enumerate(row.counts)}


def _by_counts(row: _Row, values: Values) -> Values:
    """Cards for the slots that agree with the counts, and are those that Z3 chose if they can."""
    left = Counter({kind: values.get(count, count.low) for kind, count in enumerate(row.counts)})
    cards: Values = {}
    for slot in (filled := row.slots[: values[row.length]]):
        if slot in values and left[values[slot]] > 0:
            cards[slot] = values[slot]
            left[values[slot]] -= 1
    cards.update(zip((slot for slot in filled if slot not in cards), left.elements(), strict=False))
    return dict.fromkeys(row.slots, 0) | cards
