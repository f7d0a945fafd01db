"""A beam search: move by move, keep only the states that are nearest to a target.

Hill climbing varies whole games, and suits a goal that is rare. This suits a target with many
details, each to be got right in turn. Its games are short, so they disturb little else.
"""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir.nodes import Function
from verify.engines.native.codegen.buffers import Routine, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import below
from verify.engines.native.kernels.engine import action_of, apply, begin, list_legal
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import copy, mixed
from verify.engines.native.machine import Machine
from verify.engines.reference.playout import MOST_MOVES, Dice
from verify.graph.explore import Origin
from verify.language.moves import MoveKind
from verify.model.actions import Action

MOST_CHILDREN = 256
"""Of a state with more legal moves, a random run of this many is tried."""
MOST_BYTES = 64 << 20
PATIENCE = 100
"""Moves without coming nearer, after which a beam is given up."""
CREDIT, FADING = 1.0, 0.9
"""What a lucky draw counts against the distance, and how much of that outlasts a move."""


class Level(Struct):
    run: Runner
    distance: Routine
    states: Words
    following: Words
    count: int = 1
    parents: Words
    """This and the next three have an entry for each child."""
    actions: Words
    distances: Words
    hashes: Words


@kernel
def rate_children(level: Level) -> int:
    """Gives their number. A game that breaks down, or is over short of the target, has none."""
    run, child, words, children = level.run, level.following, level.run.rules.words, 0
    for parent in range(level.count):
        state = level.states[parent * words :]
        if not outcome_of(state) and not list_legal(run, state):
            tried = min(run.count, MOST_CHILDREN)
            first = below(run, run.count - tried + 1)
            for at in range(tried):
                action = action_of(run.choices[first + at])
                copy(child, state, words)
                fault = apply(run, child, action)
                fault = fault or level.distance(child, run.config, child, 0, run.out)
                if not fault and not (run.out[0] and outcome_of(child)):
                    mark = 0
                    for word in range(words):
                        mark = mixed(mark + child[word] + 1)
                    level.parents[children], level.actions[children] = parent, action
                    level.distances[children], level.hashes[children] = run.out[0], mark
                    children += 1
    return children


@kernel
def make_children(level: Level, kept: Words, count: int) -> None:
    run, words = level.run, level.run.rules.words
    for at in range(count):
        child = level.following[at * words :]
        copy(child, level.states[level.parents[kept[at]] * words :], words)
        apply(run, child, level.actions[kept[at]])


class Beam:
    def __init__(
        self,
        origin: Origin,
        distance: Function,
        lucky: Collection[object],
        width: int,
        seed: int,
        stream: int,
    ) -> None:
        """A chance move is preferred for a while if it brings up one of the `lucky` cards, since
        those may have to pass through other places, where the distance does not see them."""
        machine = self.machine = Machine(origin.engine.model, origin.engine.setup)
        actions, words = machine.shape.actions, machine.rules.words
        self.width = max(1, min(width, MOST_BYTES // (16 * words)))
        room = self.width * min(len(actions), MOST_CHILDREN)
        self.level = Level(
            run=machine.run(from_set_up=origin.run is None),
            distance=machine.routine(distance),
            states=Words.zeros(self.width, words),
            following=Words.zeros(self.width, words),
            parents=Words.zeros(room),
            actions=Words.zeros(room),
            distances=Words.zeros(room),
            hashes=Words.zeros(room),
        )
        self.level.run.dice = Dice(seed, stream).state
        begin(self.level.run, self.level.states, machine.given(origin.state))
        self.moves = 0
        self.nearest: list[Action] = []
        self.distance: int | None = None
        """That of the `nearest` game, once a move has been made."""
        self._depths = MOST_MOVES - origin.moves
        self._random = np.random.default_rng((seed, stream))
        self._credit = np.zeros(1)
        self._luck = np.array([CREDIT * _is_lucky(action, lucky) for action in actions])
        self._history: list[tuple[NDArray[np.int32], NDArray[np.int32]]] = []

    def advance(self) -> bool:
        """Go one move deeper, and say whether it is worth going on."""
        level, is_last = self.level, len(self._history) >= self._depths
        count = 0 if is_last else rate_children(level)
        self.machine.refuse_overflow(level.run)
        if not count:
            return False
        self.moves += count
        parents, actions = level.parents.array[:count], level.actions.array[:count]
        distances, lots = level.distances.array[:count], self._random.random(count) / 100
        best = int(np.argmin(distances + lots))
        if self.distance is None or distances[best] < self.distance:
            self.distance, self.nearest = int(distances[best]), self._way_to(best)
        credit = self._credit[parents] * FADING + self._luck[actions]
        kept = self._fittest(distances - credit + lots)
        self._credit = credit[kept]
        self._history.append((parents[kept].astype(np.int32), actions[kept].astype(np.int32)))
        make_children(level, Words(kept), len(kept))
        level.states, level.following, level.count = level.following, level.states, len(kept)
        return self.distance > 0 and len(self._history) - len(self.nearest) < PATIENCE

    def _fittest(self, costs: NDArray[np.float64]) -> NDArray[np.int64]:
        """The cheapest children, each state once."""
        most = min(len(costs), 4 * self.width)  # Enough, unless nearly all are the same state.
        cheap = np.argpartition(costs, most - 1)[:most]
        order = cheap[np.argsort(costs[cheap])]
        first = np.unique(self.level.hashes.array[order], return_index=True)[1]
        return order[np.sort(first)[: self.width]].astype(np.int64)

    def _way_to(self, child: int) -> list[Action]:
        at, numbers = self.level.parents[child], [self.level.actions[child]]
        for parents, actions in reversed(self._history):
            numbers.append(actions[at])
            at = parents[at]
        return [self.machine.shape.actions[number] for number in reversed(numbers)]


def _is_lucky(action: Action, lucky: Collection[object]) -> bool:
    return action.move.kind is MoveKind.CHANCE and any(one in lucky for one in action.arguments)
