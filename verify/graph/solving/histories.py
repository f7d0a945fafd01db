"""Many games at once, each with what every seat has observed of it so far.

What a seat has observed is kept as a fingerprint of 64 bits.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.batches import UNDEFINED, expand
from verify.engines.native.machine import Machine, Packed
from verify.engines.native.speech import Speech
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import narrate
from verify.engines.reference.observation import revealed, shown
from verify.engines.reference.playout import GOLDEN, MIX_1, MIX_2
from verify.engines.reference.visibility import viewer
from verify.graph.connections import Mask, Numbers
from verify.graph.solving.arena import (
    CHANCE,
    Floats,
    Places,
    movers,
    shares_of,
    totals,
    with_a_choice,
)
from verify.support.jobs import Progress

Prints: TypeAlias = NDArray[np.uint64]
MOST_SAYINGS = 30_000
"""Each is worked out by the reference engine."""
_PARENTS_AT_ONCE = 2**13


class TooLarge(Exception):
    """With the reason."""


def fingerprint(columns: Iterable[NDArray[Any]]) -> Prints:
    word: Any = np.uint64(GOLDEN)
    for column in columns:
        word = word + column.astype(np.uint64, copy=False)
        word = (word ^ word >> 30) * MIX_1
        word = (word ^ word >> 27) * MIX_2
        word ^= word >> 31
    return np.asarray(word)


@dataclass(frozen=True, eq=False)
class Histories:
    states: Packed
    prints: Prints
    """Of the states."""
    views: Prints
    knowledge: Prints
    """By history and seat."""
    stage: Numbers
    chance: Floats
    """Of its chance moves, from the start of its stage."""
    at_random: Floats
    """The same with its decisions, if those are made at random."""
    earlier: Prints
    """Of some earlier state, to see whether play comes back."""

    def __len__(self) -> int:
        return len(self.prints)

    def __getitem__(self, rows: Places | Mask) -> "Histories":
        return Histories(**{name: column[rows] for name, column in vars(self).items()})

    def linked_to(self, marked: Mask) -> Mask:
        """These, those that some seat cannot tell from one of them, and so on."""
        groups, count = [np.unique(it, return_inverse=True)[1] for it in self.knowledge.T], 0
        while count < (count := int(marked.sum())) < len(marked):
            for group in groups:
                marked = np.bincount(group, marked)[group] > 0
        return marked

    def are_known(self) -> Mask:
        """Where all seats know the state, and know that all do, and so on."""
        doubts = np.zeros(len(self), bool)
        for knowledge in self.knowledge.T:
            order = np.argsort(knowledge)
            doubts[order[1:]] |= (np.diff(knowledge[order]) == 0) & (
                np.diff(self.prints[order]) > 0
            )
        return ~self.linked_to(doubts) if doubts.any() else ~doubts

    def merged(self) -> tuple["Histories", Places]:
        """One for all that nobody can tell apart and that have one state; and where each went."""
        keys = fingerprint([self.prints, *self.knowledge.T])
        _, firsts, place = np.unique(keys, return_index=True, return_inverse=True)
        chance, at_random = (totals(place, one) for one in (self.chance, self.at_random))
        return replace(self[firsts], chance=chance, at_random=at_random), place


class Moves(NamedTuple):
    """All moves of some histories, by parent."""

    parent: Numbers
    action: Numbers
    weight: Numbers
    outcome: Numbers
    states: Packed


class Step(NamedTuple):
    mover: Numbers
    knowledge: Prints
    """Of the histories that were given, now with who is to move and how."""
    following: Histories
    """For each move that does not end the game."""
    is_unnoticed: Mask
    """For each of those, whether some seat may not know that it was made."""


class Observer:
    """Machine code sorts moves into those that say the same. The reference engine says what."""

    def __init__(self, machine: Machine, progress: Progress) -> None:
        self.machine, self.progress = machine, progress
        self.engine, self.speech = Engine(machine.model, machine.setup), Speech(machine)
        self.bytes_each = 16 * (machine.rules.packed_words + 3 * machine.shape.players + 6)
        """Of a history, while it is worked on."""
        self._heard: dict[int, list[int]] = {}
        self._numbers: dict[Hashable, int] = {(None, (), ()): 0}

    def known(self, states: Packed, first_stage: int = 0) -> Histories:
        """Each state begins a stage, in which all that went before is forgotten."""
        prints, ones = fingerprint(states.T), np.ones(len(states))
        knowledge = np.repeat(prints[:, None], self.machine.shape.players, axis=1)
        stages = np.arange(first_stage, first_stage + len(states), dtype=np.int32)
        return Histories(states, prints, self._views(states), knowledge, stages, ones, ones, prints)

    def moves(self, level: Histories, most: int) -> Moves | None:
        """None if there are more than that. A fault is raised."""
        parts, count = [], 0
        at_once = max(min(_PARENTS_AT_ONCE, most // len(self.machine.shape.actions)), 1)
        for first in range(0, len(level), at_once):
            found = expand(self.machine, level.states[first : first + at_once])
            for *_, fault in found.faults:
                raise fault
            if (count := count + len(found.parent)) > most:
                return None
            parent = found.parent + np.int32(first)
            parts.append((parent, found.action, found.weight, found.outcome, found.states))
        return Moves._make(map(np.concatenate, zip(*parts, strict=True)))

    def step(self, level: Histories, moves: Moves) -> Step:
        mover = movers(self.machine, level.states, moves.parent, moves.action)
        knowledge, mover = self._with_turn(level, moves, mover), with_a_choice(mover, moves.parent)
        goes_on = moves.outcome == 0
        parent, states = moves.parent[goes_on], moves.states[goes_on]
        share = shares_of(moves.parent, moves.weight)[goes_on]
        heard, views = self._hear(level.states, parent, moves.action[goes_on]), self._views(states)
        is_news = (heard != 0) | (views != level.views[parent])
        following = Histories(
            states,
            fingerprint(states.T),
            views,
            np.where(is_news, fingerprint([knowledge[parent], heard, views]), knowledge[parent]),
            level.stage[parent],
            level.chance[parent] * np.where(mover[parent] == CHANCE, share, 1),
            level.at_random[parent] * share,
            level.earlier[parent],
        )
        return Step(mover, knowledge, following, ~np.asarray(is_news.all(axis=1)))

    def _with_turn(self, level: Histories, moves: Moves, mover: Numbers) -> Prints:
        firsts = np.searchsorted(moves.parent, np.arange(len(level)))
        legal = np.add.reduceat(fingerprint([moves.action]), firsts)
        is_own = mover[:, None] == np.arange(self.machine.shape.players)
        told = fingerprint([level.knowledge, mover[:, None], legal[:, None] * is_own])
        return np.where(is_own | self.machine.model.shows_mover, told, level.knowledge)

    def _views(self, states: Packed) -> Prints:
        views = self.speech.views(states)
        for row, seat in np.argwhere(views == UNDEFINED)[:1].tolist():
            viewer(self.machine.shape, seat).of_state(self.machine.unpack(states[row]))
            raise AssertionError("the reference engine does not confirm a fault in an audience")
        return views.view(np.uint64)

    def _hear(self, states: Packed, parent: Numbers, action: Numbers) -> NDArray[np.int32]:
        """By move and seat, a number for what the seat is shown and told. 0 for nothing."""
        keys = self.speech.keys(states, parent, action)
        keys, firsts, place = np.unique(keys, return_index=True, return_inverse=True)
        pairs = zip(keys.tolist(), firsts.tolist(), strict=True)
        new = {key: at for key, at in pairs if key not in self._heard}
        if len(self._heard) + len(new) > MOST_SAYINGS:
            raise TooLarge(f"its moves tell the seats more than {MOST_SAYINGS:,} different things")
        for key, at in new.items():
            self.progress("Listening to the moves", len(self._heard), None)
            self._heard[key] = self._listen(states[parent[at]], int(action[at]))
        heard = np.array([self._heard[key] for key in keys.tolist()], np.int32)
        return heard.reshape(-1, self.machine.shape.players)[place]

    def _listen(self, state: Packed, action: int) -> list[int]:
        engine, events = self.engine, list[Event]()
        engine.apply(self.machine.unpack(state), engine.shape.actions[action], events.append)

        def heard(seat: int) -> Hashable:
            reveals = tuple(one for event in events for one in revealed(event, seat).values())
            return shown(engine, events, seat), reveals, tuple(narrate(engine, events, seat))

        each = map(heard, range(engine.shape.players))
        return [self._numbers.setdefault(one, len(self._numbers)) for one in each]
