"""Games as they pass between the engines, and between a model and those derived from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from verify.checking.holes.hole import Share
from verify.engines.native.codegen.faults import code_of
from verify.engines.native.kernels.engine import apply, begin, find_scores, list_legal
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Playouts, actions_of, playouts
from verify.engines.native.stepper import Stepper
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.replay import Replay, replay
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.assumptions import Assumption
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results.trace import Trace

EXAMPLES = 3
"""Kept from each batch of games."""


class Example(NamedTuple):
    """A game by the numbers of its actions, which all derived models share."""

    setup: Setup
    numbers: tuple[int, ...]

    @classmethod
    def of(cls, setup: Setup, actions: Sequence[Action]) -> "Example":
        return cls(setup, tuple(one.number for one in actions))

    def actions(self, model: Model) -> list[Action]:
        return [model.shape(self.setup).actions[number] for number in self.numbers]

    def replayed(self, model: Model, loop_start: int | None = None) -> Replay:
        setup = fitted(model, self.setup)
        return replay(model, Trace.of(model, setup, self.actions(model), loop_start))


class Batch(NamedTuple):
    """Seeded games at one setup."""

    machine: Machine
    setup: Setup
    policies: Sequence[Policy]
    seed: int
    games: range
    counts: bool
    """Whether shares are of these games."""

    def play(self, watch: Sequence[Property] = ()) -> Playouts:
        return playouts(self.machine, self.seed, self.games, policies=self.policies, watch=watch)

    def example(self, game: int, moves: int) -> Example:
        machine, policies = self.machine, self.policies
        actions = actions_of(
            machine, self.seed, int(game), policies=policies, most_moves=int(moves)
        )
        return Example.of(self.setup, actions)


@dataclass
class Sightings:
    shares: dict[int, Share] = field(default_factory=dict)
    examples: list[Example] = field(default_factory=list)
    """The shortest first."""

    def add(self, batch: Batch, moves: np.ndarray) -> None:
        """For each game, after how many moves it happens, or NEVER."""
        games = np.flatnonzero(moves != NEVER)
        if batch.counts:
            self.shares[batch.setup.players] = Share(len(games), len(batch.games))
        shortest = games[np.argsort(moves[games], kind="stable")[:EXAMPLES]]
        self.examples += (batch.example(game, moves[game]) for game in shortest)
        self.examples.sort(key=lambda one: len(one.numbers))


def fitted(model: Model, setup: Setup) -> Setup:
    """With the baseline of the questions that a derived model adds."""
    return replace(setup, readings={**model.baseline, **setup.readings})


def events_of(run: Replay, first: int = 0) -> list[Event]:
    return [event for events in run.events[first:] for event in events]


def assumed_in(
    assumptions: Sequence[Assumption], events: Sequence[Event]
) -> tuple[Assumption, ...]:
    told = {sentence for event in events for sentence in event.journal.told}
    return tuple(one for one in assumptions if one.narration in told)


def states_along(stepper: Stepper, numbers: Sequence[int]) -> list[bytes]:
    """The start and the state after each move, as far as the game does not break down."""
    machine, states = stepper.machine, []
    with suppress(Fault):
        states.append(machine.given(Engine(machine.model, machine.setup).start()).array.tobytes())
        for number in numbers:
            if (step := stepper.step(states[-1], number)) is None:
                break
            states.append(step[0])
    return states


def state_of(machine: Machine, state: bytes) -> Game:
    return machine.program.layout.decode(machine.memory.decode(state), machine.setup)


def code_for(fault: Fault) -> int:
    """Of one that machine code has run into."""
    return code_of(fault.kind, fault.message, fault.where)


def native_fault(model: Model, example: Example) -> int:
    """The code of the fault at the end of a game, or 0."""
    machine = Machine(model, fitted(model, example.setup))
    run, state = machine.run(), machine.state()
    fault = begin(run, state, machine.given(None))
    for number in example.numbers:
        fault = fault or apply(run, state, number)
    return fault or (0 if outcome_of(state) else list_legal(run, state)) or find_scores(run, state)
