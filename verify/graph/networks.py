"""The graph of states as a NetworkX graph: whole, or folded by what its states have in common.

Nodes have a `label`, a `kind` (start, state, ending, hole or fault) and an `ending` id or "".
Edges have a `label`, a `move` id and the move's `kind`.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np

from verify.compiler.ir.nodes import Function
from verify.engines.native.batches import UNDEFINED
from verify.engines.native.search import Search
from verify.engines.reference.engine import Engine
from verify.engines.reference.view import view
from verify.graph.flow import outcome_kind
from verify.graph.reference_search import ReferenceSearch
from verify.language.faults import Fault
from verify.model.model import Model
from verify.results.trace import Step
from verify.support.errors import VerifyError

MOST_NODES = 100_000
MOST_EDGES = 500_000
FAULT = -1
ADVICE = (
    "Fold it with --group-by and an expression of few values, start later with --from, "
    "or take a smaller --variant."
)


def require_size(
    nodes: int,
    edges: int,
    is_whole: bool,
    most: tuple[int, int] = (MOST_NODES, MOST_EDGES),
    purpose: str = "to write",
) -> None:
    if nodes > most[0] or edges > most[1]:
        size = f"{nodes:,} nodes" + (f" and {edges:,} edges" if edges else "")
        limit = f"the limit is {most[0]:,} nodes and {most[1]:,} edges"
        graph = f"A graph of {size}{'' if is_whole else ' or more'}"
        raise VerifyError(f"{graph} is too large {purpose}: {limit}.\n{ADVICE}")


def of_states(engine: Engine, linked: Search | ReferenceSearch) -> "nx.MultiDiGraph[int]":
    """A node's label is its table, face up. It also has its `mover`, `scores` and `winners`.

    An edge also has its `weight`, and its `probability` if every seat plays at random.
    """
    edges, shape = linked.edges, engine.shape
    require_size(linked.states, len(edges.source), linked.complete)
    network: nx.MultiDiGraph[int] = nx.MultiDiGraph(name=shape.model.title)
    nothing: dict[str, Any] = {"mover": None, "scores": None, "winners": ()}
    totals = {}
    for state, outcome in enumerate(linked.outcomes().tolist()):
        game = linked.game(state)
        label = "\n".join(f"{area.label}: {area}" for area in view(shape, game).areas)
        data = nothing | _looks(shape.model, label, outcome, state == 0)
        with suppress(Fault):
            data.update(scores=tuple(engine.scores(game)), winners=tuple(engine.winners(game)))
        with suppress(Fault):
            data["mover"] = engine.mover(game, choices := engine.legal(game))
            totals[state] = sum(choice.weight for choice in choices)
        network.add_node(state, **data)
    for source, target, number, weight in zip(*(part.tolist() for part in edges[:4]), strict=True):
        action = shape.actions[number]
        data = {"label": str(Step.of(action)), "move": action.move.id, "weight": weight}
        data.update(kind=action.move.kind.value, probability=weight / totals.get(source, weight))
        network.add_edge(source, target, **data)
    return _with_fault(network, **nothing)


def quotient(
    engine: Engine,
    linked: Search | ReferenceSearch,
    function: Function,
    name: Callable[[Sequence[int]], str],
) -> "nx.MultiDiGraph[int]":
    """One node for the states with equal results and outcome, and one edge for each move between.

    `name` words the results. A node also has its number of `states`, and an edge its `count`.
    """
    shape = engine.shape
    columns = [linked.values(replace(function, results=(one,))) for one in function.results]
    columns.append(linked.outcomes().astype(np.int64))
    groups = np.zeros(linked.states, np.int64)
    for column in columns:
        ranks = np.unique(column, return_inverse=True)[1]
        _, firsts, groups, sizes = np.unique(
            groups * (ranks.max() + 1) + ranks, True, return_inverse=True, return_counts=True
        )
    edges, moves = linked.edges, list(shape.model.moves.values())
    move_of = np.array([moves.index(action.move) for action in shape.actions])
    targets = np.where(edges.target < 0, FAULT, groups[edges.target])
    sizes_of_key = (len(sizes), len(sizes) + 1, len(moves))
    keys = np.ravel_multi_index(
        (groups[edges.source], targets + 1, move_of[edges.action]), sizes_of_key
    )
    links, counts = np.unique(keys, return_counts=True)
    require_size(len(sizes), len(links), linked.complete)
    network: nx.MultiDiGraph[int] = nx.MultiDiGraph(name=shape.model.title)
    for group, (first, size) in enumerate(zip(firsts.tolist(), sizes.tolist(), strict=True)):
        *codes, outcome = (int(column[first]) for column in columns)
        label = f"{'undefined' if UNDEFINED in codes else name(codes)}\n{counted(size, 'state')}"
        network.add_node(group, states=size, **_looks(shape.model, label, outcome, first == 0))
    parts = (part.tolist() for part in (*np.unravel_index(links, sizes_of_key), counts))
    for source, target, at, count in zip(*parts, strict=True):
        move = moves[at]
        label = f"{move.id} ×{count:,}" if count > 1 else move.id
        network.add_edge(
            source, target - 1, label=label, move=move.id, kind=move.kind.value, count=count
        )
    return _with_fault(network)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def _looks(model: Model, label: str, outcome: int, is_start: bool) -> dict[str, str]:
    if not outcome:
        return {"label": label, "kind": "start" if is_start else "state", "ending": ""}
    ending = list(model.outcomes)[outcome - 1]
    return {"label": f"{label}\n{ending}", "kind": outcome_kind(model, ending), "ending": ending}


def _with_fault(network: "nx.MultiDiGraph[int]", **more: Any) -> "nx.MultiDiGraph[int]":
    if FAULT in network:
        network.add_node(FAULT, label="the game breaks down", kind="fault", ending="", **more)
    return network
