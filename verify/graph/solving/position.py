"""The game that is to be solved: its graph of states, or its forest if it has secrets."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verify.engines.native.machine import Machine
from verify.engines.native.search import Search
from verify.engines.reference.replay import Replay
from verify.graph.solving.arena import Arena, Ends, Floats, Places, movers, with_a_choice
from verify.graph.solving.forest import Forest, unfold
from verify.graph.solving.histories import Observer
from verify.graph.solving.situation import situation
from verify.language.audiences import EVERYONE
from verify.language.game import Game
from verify.model.actions import Action
from verify.model.model import Shape
from verify.support.jobs import Progress


def has_secret_moves(shape: Shape) -> bool:
    """If not, each seat can work out the state from the moves, whatever lies face down."""
    return any(
        move.can_go_unnoticed
        or (move.seen_by.declared is not EVERYONE and any(one.secret for one in parameters))
        for move, parameters in shape.parameters.items()
    )


@dataclass(frozen=True, eq=False)
class Position:
    machine: Machine
    run: Replay
    arena: Arena
    ends: Ends
    forest: Forest | None
    moves: int
    """Of the given game, those before the arena's start."""
    real: int | None = 0
    """The node of the given game. None if the forest was cut off before it."""

    def as_seen_by(self, seat: int, shares: Floats) -> tuple[Places, Floats]:
        """The nodes that a seat may take the given game for, and how likely each is."""
        if not (forest := self.forest) or self.real is None:
            nodes = np.zeros(int(self.real is not None), int)
            return nodes, np.ones(len(nodes))
        is_alike = forest.knowledge[:, seat] == forest.knowledge[self.real, seat]
        nodes = np.flatnonzero(is_alike)
        entries = forest.entry[nodes]
        nodes = nodes[(entries < 0) | ~is_alike[self.arena.source[entries]]]
        # The given game may hold a move that best play never makes.
        reach = forest.reach(np.maximum(shares, 1e-9))[nodes] if nodes[1:].size else np.ones(1)
        return nodes, reach / reach.sum()

    def state(self, node: int) -> Game:
        """Of a node that `as_seen_by` gives."""
        if not (forest := self.forest):
            return self.run.states[-1]
        actions = []
        while (edge := forest.entry[node]) >= 0:
            actions.append(self.run.engine.shape.actions[self.arena.action[edge]])
            node = self.arena.source[edge]
        state = self.machine.unpack(forest.root_states[np.searchsorted(forest.roots, node)])
        for action in reversed(actions):
            state = self.run.engine.apply(state, action)
        return state


def position(machine: Machine, run: Replay, most_bytes: int, progress: Progress) -> Position:
    """At the end of a given game. Raises a fault, and MemoryError if it does not fit."""
    if has_secret_moves(machine.shape) and not run.states[-1].over:
        observer = Observer(machine, progress)
        histories, real, moves = situation(observer, run, most_bytes)
        forest = unfold(observer, histories, most_bytes)
        node = _node_after(forest, real, run.actions[moves:])
        return Position(machine, run, forest.arena, forest.ends, forest, moves, node)
    search = Search(machine, start=run.states[-1], edges=True, most_bytes=most_bytes)
    while search.advance():
        progress("Visiting states", search.states, None)
    for fault, _ in search.faults.values():
        raise fault
    if not search.complete:
        raise MemoryError
    source, target, action, weight, _ = search.edges
    mover = with_a_choice(movers(machine, search.packed, source, action), source)
    ends = np.flatnonzero(outcomes := search.outcomes())
    arena, moves = Arena(source, target, action, weight, mover), len(run.actions)
    return Position(
        machine, run, arena, Ends(ends, search.packed[ends], outcomes[ends]), None, moves
    )


def _node_after(forest: Forest, node: int, actions: Sequence[Action]) -> int | None:
    arena = forest.arena
    for action in actions:
        edges = slice(*arena.first[node : node + 2])
        [node] = arena.target[edges][arena.action[edges] == action.number].tolist()
        if node in forest.cut:
            return None
    return node
