"""Breadth-first search on the reference engine, with the interface of the native one."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir.interpret import interpret
from verify.compiler.ir.nodes import Function
from verify.compiler.lowering.lower import lower
from verify.engines.native.batches import UNDEFINED
from verify.engines.native.search import Edges
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.monitor import triggers
from verify.language.claims import ClaimKind
from verify.language.faults import Fault, FaultKind
from verify.language.game import Game, Journal
from verify.model.actions import Action
from verify.model.members import Property

SLICE = 200


class ReferenceSearch:
    def __init__(
        self, engine: Engine, watch: Sequence[Property], start: Game | None, most_states: int
    ) -> None:
        self.engine, self.most_states = engine, most_states
        self.expanded = 0
        self.limit: str | None = None
        self.goes_back = False
        self.fired: set[str] = set()
        self.faults: dict[FaultKind, tuple[Fault, list[Action]]] = {}
        self.ending_counts: Counter[str] = Counter()
        self.first_of: dict[str, int] = {}
        self._watch = watch
        self._triggers: dict[Property, list[Action]] = {}
        self._games: list[Game] = []
        self._parents: list[tuple[int, Action | None]] = []
        self._numbers: dict[Hashable, int] = {}
        self._edges: list[tuple[int, int, int, int, bool]] = []
        self._is_triggering = False
        self._making: tuple[int, Action | None] = (0, None)
        if start is not None:
            self._watch = [claim for claim in watch if claim.kind is not ClaimKind.FACT]
            self._observe(Event(None, None, start, Journal(), True))
        try:
            self._number(start or self._successor(None, None))
        except Fault as fault:
            self.faults[fault.kind] = fault, []

    @property
    def states(self) -> int:
        return len(self._games)

    @property
    def complete(self) -> bool:
        return self.expanded == self.states

    @property
    def edges(self) -> Edges:
        *numbers, triggered = np.array(self._edges, np.int32).reshape(-1, 5).T
        return Edges._make([*numbers, triggered.astype(bool)])

    def advance(self, states: int = SLICE) -> bool:
        for state in range(self.expanded, min(self.expanded + states, self.states)):
            self._expand(state)
            if self.limit:
                return False
            self.expanded += 1
        return not self.complete

    def path(self, state: int) -> list[Action]:
        actions = []
        while (link := self._parents[state])[1]:
            state = link[0]
            actions.append(link[1])
        return actions[::-1]

    def game(self, state: int) -> Game:
        return self._games[state]

    def trigger(self, claim: Property) -> list[Action] | None:
        return self._triggers.get(claim)

    def outcomes(self) -> NDArray[np.int32]:
        known = [None, *self.engine.model.outcomes.values()]
        return np.array([known.index(game._outcome) for game in self._games], np.int32)

    def values(self, function: Function) -> NDArray[np.int64]:
        layout = lower(self.engine.shape).layout
        config = layout.encode_setup(self.engine.setup)

        def value(game: Game) -> int:
            try:
                return interpret(function, layout.encode(game), config)[0]
            except Fault:
                return UNDEFINED

        return np.array([value(game) for game in self._games], np.int64)

    def _expand(self, state: int) -> None:
        self._making = state, None
        try:
            choices = self.engine.legal(self._games[state])
        except Fault as fault:
            self.faults.setdefault(fault.kind, (fault, self._way()))
            return
        edges = []
        for action, weight in choices:
            self._making, self._is_triggering = (state, action), False
            try:
                target = self._number(self._successor(self._games[state], action))
            except Fault as fault:
                self.faults.setdefault(fault.kind, (fault, self._way()))
                target = NEVER
            if self.limit:
                return
            self.goes_back |= NEVER < target <= state
            edges.append((state, target, action.number, weight, self._is_triggering))
        self._edges += edges

    def _successor(self, game: Game | None, action: Action | None) -> Game:
        """With no game and no action, the start."""
        see = self._observe
        return self.engine.apply(game, action, see) if game and action else self.engine.start(see)

    def _number(self, game: Game) -> int:
        if (key := self.engine.key(game)) not in self._numbers:
            if self.states == self.most_states:
                self.limit = "states"
                return NEVER
            if ending := self.engine.ending(game):
                self.ending_counts[ending] += 1
                self.first_of.setdefault(ending, self.states)
            self._numbers[key] = self.states
            self._games.append(game)
            self._parents.append(self._making)
        return self._numbers[key]

    def _observe(self, event: Event) -> None:
        if event.action:
            self.fired.add(event.action.move.id)
        for claim in self._watch:
            if triggers(claim, event):
                self._is_triggering = True
                if claim not in self._triggers:
                    self._triggers[claim] = self._way()

    def _way(self) -> list[Action]:
        """The moves up to the one that is being made."""
        state, action = self._making
        return (self.path(state) if self._games else []) + ([action] if action else [])
