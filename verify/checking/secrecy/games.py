"""Games on the reference engine, with what each seat observes of them, worked out once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import narrate
from verify.engines.reference.observation import shown, standing
from verify.language.faults import Fault
from verify.language.game import Game
from verify.model.actions import Action
from verify.results.trace import Trace

T = TypeVar("T")


class _BySeat(Generic[T]):
    """Like `functools.cache`, which takes longer to set up than most of these are used."""

    def __init__(self, work_out: Callable[[int], T]) -> None:
        self._work_out = work_out
        self._known: dict[int, T] = {}

    def __call__(self, seat: int) -> T:
        if seat not in self._known:
            self._known[seat] = self._work_out(seat)
        return self._known[seat]


class Node:
    """A state at rest."""

    def __init__(self, engine: Engine, state: Game) -> None:
        self.state, self.choices = state, engine.legal(state)
        self.mover = engine.mover(state, self.choices)
        self.standing = _BySeat(partial(standing, engine, state, self.choices))
        self.edges: dict[Action, Edge | None] = {}
        """None for a move that faults, which is for other checks to report."""


class Edge:
    def __init__(self, engine: Engine, action: Action, events: list[Event], end: Node) -> None:
        self.action, self.events, self.end = action, events, end
        self.shown = _BySeat(partial(shown, engine, events))
        self.heard = _BySeat(partial(narrate, engine, events))


class Path(NamedTuple):
    """A game so far."""

    node: Node
    edge: Edge | None = None
    before: "Path | None" = None

    def then(self, edge: Edge) -> "Path":
        return Path(edge.end, edge, self)

    @property
    def actions(self) -> list[Action]:
        path, actions = self, []
        while path.before and path.edge:
            actions.append(path.edge.action)
            path = path.before
        return actions[::-1]


@dataclass
class Games:
    engine: Engine
    nodes: dict[Hashable, Node] = field(default_factory=dict)
    work: int = 0
    """The moves that were made."""

    def start(self) -> Path | None:
        try:
            return Path(self._node(self.engine.start()))
        except Fault:
            return None

    def edge(self, node: Node, action: Action) -> Edge | None:
        if action not in node.edges:
            events: list[Event] = []
            self.work += self.engine.shape.width
            try:
                end = self._node(self.engine.apply(node.state, action, events.append))
                node.edges[action] = Edge(self.engine, action, events, end)
            except Fault:
                node.edges[action] = None
        return node.edges[action]

    def trace(self, path: Path) -> Trace:
        return Trace.of(self.engine.model, self.engine.setup, path.actions)

    def _node(self, state: Game) -> Node:
        if (key := self.engine.key(state)) not in self.nodes:
            self.nodes[key] = Node(self.engine, state)
        return self.nodes[key]
