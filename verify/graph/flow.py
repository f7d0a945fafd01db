"""A game's flow: its steps, the moves between them and its endings, as real games show them."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeGuard

import networkx as nx

from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.engines.reference.replay import replay
from verify.language.game import Game
from verify.language.names import words
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.structure import Cell
from verify.results.trace import Trace

GAMES = 20
MOST_MOVES = 2000
START, UNSEEN = ("start", "start"), ("unseen", "not seen in these games")


def outcome_kind(model: Model, outcome: str) -> str:
    return "ending" if outcome in model.endings else "hole"


def flow(
    model: Model, setup: Setup | None = None, traces: Iterable[Trace] = (), games: int = GAMES
) -> "nx.MultiDiGraph[int]":
    """From some random games and the given ones. A move that none makes leads to a node of its own.

    Nodes and edges have a `label` and a `kind`, and their order depends on the model alone.
    """
    engine = Engine(model, setup)
    field = engine.shape.structure.fields.get("step")
    steps = [words(one) for one in field.sort.kinds] if _is_listed(field) else []
    seen: set[tuple[tuple[str, str], tuple[str, str], str]] = set()

    def place(state: Game) -> tuple[str, str]:
        if (ending := engine.ending(state)) is not None:
            return outcome_kind(model, ending), ending
        return "state", words(vars(state)["step"]) if steps else "play"

    played = (record_game(engine, Dice(0, game), MOST_MOVES).events for game in range(games))
    given = (events for trace in traces for events in replay(model, trace).events)
    for event in chain.from_iterable(chain(played, given)):
        before = place(event.before) if event.before else START
        seen.add((before, place(event.after), event.action.move.id if event.action else ""))
    made = {move for _, _, move in seen}
    for move in model.moves.values():
        during = [words(one) for one in move.during or ()] or steps[:1] or ["play"]
        seen.update((("state", step), UNSEEN, move.id) for step in during if move.id not in made)
    used = {end for link in seen for end in link[:2]} | {("ending", id) for id in model.endings}
    order = [START, *(("state", step) for step in (*steps, "play", "none"))]
    order += [*((outcome_kind(model, id), id) for id in model.outcomes), UNSEEN]
    numbers = {node: at for at, node in enumerate(dict.fromkeys(n for n in order if n in used))}
    network: nx.MultiDiGraph[int] = nx.MultiDiGraph(name=model.title)
    for (kind, label), number in numbers.items():
        network.add_node(number, label=label, kind=kind)
    for source, target, name in sorted((numbers[a], numbers[b], name) for a, b, name in seen):
        kind = model.moves[name].kind.value if name else "automatic"
        network.add_edge(source, target, label=name, kind=kind)
    return network


def _is_listed(field: object) -> TypeGuard[Cell]:
    return isinstance(field, Cell) and field.sort.of is not int
