"""The first choices of a game. Chance may come before them, and so there may be many."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from verify.engines.reference.engine import Event
from verify.engines.reference.narration import narrate
from verify.graph.connections import Mask
from verify.graph.solving.arena import CHANCE, Floats, Places, totals
from verify.graph.solving.open_play import Play
from verify.graph.solving.position import Position
from verify.results.trace import Step

MOST_OPENINGS = 200
_MOST_STEPS, _MOST_VISITS, _NEGLIGIBLE = 1000, 2 * 10**7, 1e-9


@dataclass(frozen=True)
class Opening:
    """A first choice, as its seat sees it."""

    seat: int
    chance: float
    after: str
    """What the seat has been told since the start. Where several games lead here, one of them."""
    value: float
    """What the seat can expect, by all that it knows."""
    play: dict[str, float]
    """The best moves, and how often to make each."""
    values: dict[str, float]
    """Every legal move, and what the seat can expect after it."""


class _Layer(NamedTuple):
    """Where games are after equally many moves."""

    nodes: Places
    chance: Floats
    edge: Places
    earlier: Places
    """With `edge`, one way to each node: the place in the layer before."""


class _Choice(NamedTuple):
    chance: float
    seat: int
    nodes: Places
    weights: Floats
    way: Callable[[], tuple[int, list[int]]]
    """A node to start from, and the edges to one of `nodes`."""


def openings(
    position: Position, play: Play, best_moves: Callable[[int], Mask]
) -> tuple[list[Opening], int]:
    """The likeliest, and how many more there are."""
    seats = range(position.machine.shape.players)
    found = [_first_choices(position, play.shares, seat) for seat in seats]
    choices = [one for own, _ in found for one in own]
    choices = sorted(choices, key=lambda one: -round(one.chance, 12))[:MOST_OPENINGS]
    told = [_opening(position, play, one, best_moves(int(one.nodes[0]))) for one in choices]
    told.sort(key=lambda one: (one.seat, -round(one.chance, 12), one.after))
    return told, sum(count for _, count in found) - len(told)


def _layers(position: Position, shares: Floats, seat: int) -> Iterator[_Layer]:
    """Through chance, forced moves, and choices that are made at once with one of this seat."""
    arena, actions, visits = position.arena, position.machine.shape.actions, 0
    is_at_once = np.array([action.move.is_simultaneous for action in actions])
    nodes, chance = position.as_seen_by(seat, shares)
    yield _Layer(nodes, chance, nodes, nodes)
    for _ in range(_MOST_STEPS):
        edges, earlier = arena.edges_of(nodes)
        mover = arena.mover[nodes][earlier]
        kept = (mover == CHANCE) | ((mover < seat) & is_at_once[arena.action[edges]])
        edges, earlier = edges[kept], earlier[kept]
        nodes, firsts, place = np.unique(arena.target[edges], True, True)
        chance = totals(place, chance[earlier] * shares[edges])
        if chance.sum() < _NEGLIGIBLE or (visits := visits + len(edges)) > _MOST_VISITS:
            return
        yield _Layer(nodes, chance, edges[firsts], earlier[firsts])


def _first_choices(position: Position, shares: Floats, seat: int) -> tuple[list[_Choice], int]:
    layers = list(_layers(position, shares, seat))
    nodes = np.concatenate([layer.nodes for layer in layers])
    chance = np.concatenate([layer.chance for layer in layers])
    offsets = np.cumsum([0, *(len(layer.nodes) for layer in layers)])
    own = np.flatnonzero((position.arena.mover[nodes] == seat) & (chance > 0))
    keys = position.forest.information_set[nodes[own]] if position.forest else nodes[own]
    _, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
    chances = totals(group, chance[own])

    def choice(number: int) -> _Choice:
        def way() -> tuple[int, list[int]]:
            depth = int(np.searchsorted(offsets, own[firsts[number]], "right")) - 1
            place, edges = own[firsts[number]] - offsets[depth], []
            for layer in layers[depth:0:-1]:
                edges.append(int(layer.edge[place]))
                place = layer.earlier[place]
            return int(layers[0].nodes[place]), edges[::-1]

        alike, total = own[group == number], float(chances[number])
        return _Choice(total, seat, nodes[alike], chance[alike] / total, way)

    order = np.lexsort((firsts, -chances.round(12)))
    return list(map(choice, order[:MOST_OPENINGS].tolist())), len(order)


def _opening(position: Position, play: Play, choice: _Choice, is_best: Mask) -> Opening:
    arena, engine, seat = position.arena, position.run.engine, choice.seat
    edges = arena.edges_of(choice.nodes)[0].reshape(len(choice.nodes), -1)
    values = choice.weights @ play.values[arena.target[edges], seat]
    names = [str(Step.of(engine.shape.actions[number])) for number in arena.action[edges[0]]]
    shares = play.shares[edges[0]] * is_best
    (start, way), events = choice.way(), list[Event]()
    state = position.state(start)
    for edge in way:
        state = engine.apply(state, engine.shape.actions[arena.action[edge]], events.append)
    best = sorted(np.flatnonzero(is_best), key=lambda at: -round(shares[at], 9))
    return Opening(
        seat,
        choice.chance,
        " ".join(narrate(engine, events, seat)),
        float(play.shares[edges[0]] @ values),
        {names[at]: float(shares[at] / shares.sum()) for at in best},
        dict(zip(names, values.tolist(), strict=True)),
    )
