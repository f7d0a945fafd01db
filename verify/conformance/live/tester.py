"""Playing games against a program, and keeping what they show of it."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from verify.conformance.judge import Problem
from verify.conformance.live.departures import complaint, leak
from verify.conformance.live.lockstep import Lockstep, Played, Script
from verify.conformance.live.views import WINDOW, Steps, alike_steps, shared_moves, twin_of
from verify.conformance.readings import ALL, NONE, Readings
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.engines.reference.replay import replay
from verify.language.sheet import Clause, Reading
from verify.model.actions import Action
from verify.model.setup import Setup
from verify.results.trace import Trace

TWINS = "twins"
TWINS_A_GAME = 8
TWIN_SHARE, FREE_TWIN_MOVES = 0.3, 3_000
"""Twins get this share of the moves, and these besides."""


@dataclass
class Failure(Exception):
    game: Played
    problem: Problem
    twin: Played | None = None
    """In a leak, the other game."""
    seat: int = 0


class Record(NamedTuple):
    why: str
    setup: Setup
    actions: list[Action]


class Pair(NamedTuple):
    """Two of the games that were played, by their positions."""

    games: tuple[int, int]
    seat: int
    steps: Steps


class Tester:
    """Its methods raise the first `Failure`."""

    def __init__(
        self, lockstep: Lockstep, setups: dict[int, Setup], readings: Readings, seed: int
    ) -> None:
        self.lockstep, self.model, self.dice = lockstep, lockstep.model, Dice(seed)
        self.setups = setups
        """By player count."""
        self.readings = readings
        """Those that fit so far."""
        self.games: list[Record] = []
        self.pairs: list[Pair] = []
        self.moves = 0
        self.clauses: set[Clause] = set()
        self.endings: set[str | None] = set()
        self.ruled_out: dict[Reading, Trace] = {}
        """Each option, with the game that did it."""
        self.breakdown: Trace | None = None
        """A game in which the model ran into a fault."""
        self._known: set[tuple[int, tuple[Action, ...]]] = set()
        self._twin_moves = 0

    def setup(self, players: int) -> Setup:
        """As the program plays, for all that is known."""
        return replace(self.setups[players], readings=self.lockstep.first(self.readings))

    def is_new(self, players: int, actions: Sequence[Action]) -> bool:
        return (players, tuple(actions)) not in self._known

    def attempt(self, setup: Setup, actions: Sequence[Action], most_moves: int) -> Played:
        """A game that counts for nothing yet. Where the actions give out, it goes on at random."""
        return self.lockstep.play(setup, self.readings, Script(actions, self.dice), most_moves)

    def play(
        self, why: str, players: int, actions: Sequence[Action], focus: int | None, most_moves: int
    ) -> None:
        """A game, and twins of it: the first of them shortly before the `focus`."""
        game = self.attempt(self.setup(players), actions, most_moves)
        shape = self.model.shape(game.setup)
        if not (
            self.accept(why, game) and shape.has_secrets and "views" in self.lockstep.dialogue.given
        ):
            return
        number, length = len(self.games) - 1, len(game.actions)
        for count in range(TWINS_A_GAME):
            if self._twin_moves > TWIN_SHARE * self.moves + FREE_TWIN_MOVES:
                return
            near = self._place(length) if count or focus is None else min(focus, length)
            self._try_twin(game, number, max(near - 1 - self.dice.below(WINDOW), 0))

    def accept(self, why: str, game: Played) -> bool:
        """Whether it counts. It does not if the model breaks down in it."""
        if failure := self.failure_in(game):
            raise failure
        if not game.is_sound:
            self.breakdown = self.breakdown or self.trace(game)
            return False
        self._narrow(game.readings, game)
        self.games.append(Record(why, game.setup, game.actions))
        self._known.add((game.setup.players, tuple(game.actions)))
        self.moves += len(game.actions)
        self.clauses |= game.clauses
        self.endings.add(game.ending)
        return True

    def failure_in(self, game: Played) -> Failure | None:
        if game.is_sound:
            return None
        run = replay(self.model, self.trace(game))
        if game.mishap:
            return Failure(game, Problem("error", len(game.actions), None, game.mishap))
        return (
            None
            if run.fault
            else Failure(game, Problem.at_end_of(run, complaint(run, game.answers[-1])))
        )

    def fitting_alone(self, game: Played) -> Readings:
        """For a game that departs: the readings that would fit if nothing else were known."""
        if not game.departs:
            return NONE
        match, fitting = self.lockstep.rerun(game, game.setup, ALL)
        return match.union(match.tables) if fitting == len(game.answers) else NONE

    def compare_views(self, game: Played, twin: Played, seat: int, steps: Steps) -> None:
        """A question may be about what is seen, so a difference may only rule out readings."""
        if not (failure := self.leak_in(game, twin, seat, steps)):
            return
        if not (excusing := self.excuses(failure)):
            raise failure
        self._narrow(excusing, game)

    def leak_in(self, game: Played, twin: Played, seat: int, steps: Steps) -> Failure | None:
        common = ((n, n) for n in range(shared_moves(game.actions, twin.actions) + 1))
        for a, b in (*common, *steps):
            if a >= len(game.answers) or b >= len(twin.answers):
                break
            ours, theirs = game.answers[a].views, twin.answers[b].views
            if ours and theirs and ours[seat] != theirs[seat]:
                game, twin = game.cut(a), twin.cut(b)
                run, other = (replay(self.model, self.trace(one)) for one in (game, twin))
                found = leak(run, other, seat, ours[seat], theirs[seat])
                return Failure(game, Problem.at_end_of(run, found), twin, seat)
        return None

    def excuses(self, failure: Failure) -> Readings:
        """The open readings under which the seat can tell the two games of a leak apart."""
        assert failure.twin
        sets, game, twin = self.lockstep.sets, failure.game, failure.twin
        fitting = functools.reduce(sets.both, (self.readings, game.readings, twin.readings))

        @functools.cache
        def tells_apart(setup: Setup) -> bool:
            steps = alike_steps(Engine(self.model, setup), game.actions, twin.actions, failure.seat)
            return (len(game.actions), len(twin.actions)) not in steps

        excusing = NONE
        for question, options in sets.open_options(fitting).items():
            for option in options if options[1:] and game.actions != twin.actions else ():
                these = sets.both(fitting, sets.having(question, option))
                if tells_apart(replace(game.setup, readings=self.lockstep.first(these))):
                    excusing = sets.either(excusing, these)
        # The pair was found to look the same by the first reading, so that one is no excuse.
        return NONE if sets.both(excusing, sets.agreeing(game.setup.readings)) else excusing

    def trace(self, game: Played) -> Trace:
        return Trace.of(self.model, game.setup, game.actions)

    def _place(self, length: int) -> int:
        """Early twins are cheap, and the end of a game often shows more than it should."""
        way = self.dice.below(4)
        return (
            length
            if way == 0
            else self.dice.below(1 + (min(length, 3 * WINDOW) if way == 1 else length))
        )

    def _try_twin(self, game: Played, number: int, first: int) -> None:
        setup = replace(game.setup, readings=self.lockstep.first(self.readings))
        seat, before = self.dice.below(setup.players), self.moves
        twin = twin_of(Engine(self.model, setup), game.actions, first, seat, self.dice)
        self._twin_moves += first // 2 + 2 * (twin.work if twin else WINDOW)
        if not twin or not self.accept(
            TWINS, other := self.attempt(setup, twin.actions, len(twin.actions))
        ):
            return
        self._twin_moves += self.moves - before
        if other.actions == twin.actions and other.setup == setup:
            for seat, steps in twin.alike.items():
                steps = [(a, b) for a, b in steps if b <= len(twin.actions)]
                self.pairs.append(Pair((number, len(self.games) - 1), seat, steps))
                self.compare_views(game, other, seat, steps)
                if self.lockstep.first(self.readings) != setup.readings:
                    return

    def _narrow(self, readings: Readings, game: Played) -> None:
        if readings != self.readings:
            before, after = map(self.lockstep.sets.open_options, (self.readings, readings))
            gone = (Reading(id, one) for id in before for one in before[id] if one not in after[id])
            self.ruled_out |= dict.fromkeys(gone, self.trace(game))
            self.readings = readings
