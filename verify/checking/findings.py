"""What one job of a check has seen. Nothing here is a verdict yet."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from verify.checking.plan import GraphSummary, Plan
from verify.checking.subjects import Subject, subjects
from verify.engines.smt.prover import Attempt
from verify.language.claims import Evidence
from verify.language.names import kebab
from verify.language.sheet import Reading
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.results.scope import Extent, Scope
from verify.results.trace import Trace
from verify.results.validation import Validation
from verify.results.verdict import Verdict
from verify.support.errors import Location, NumberTooLarge

Item: TypeAlias = str | Reading
"""What a game can exercise: a move, a clause or an ending by its id, or an option."""


@dataclass(frozen=True)
class Task:
    """A game and a plan, in a form that can be sent to a worker."""

    workspace: Workspace
    game: str
    plan: Plan
    kept: tuple[Verdict, ...] = field(default=(), kw_only=True)
    """Those of an earlier check that still stand. Their properties are no `subjects`."""

    @property
    def model(self) -> Model:
        return self.workspace.load(self.game)

    @property
    def subjects(self) -> dict[str, Subject]:
        kept = {one.property for one in self.kept}
        return {id: it for id, it in subjects(self.model, self.plan).items() if id not in kept}

    @property
    def proved_before(self) -> list[str]:
        return [one.property for one in self.kept if one.verdict is Evidence.PROVED]

    @property
    def claims(self) -> list[Property]:
        return [one.claim for one in self.subjects.values() if one.claim]

    @cached_property
    def setup(self) -> Setup:
        """At the smallest player count of the plan."""
        return self.plan.setup(self.model)

    @cached_property
    def scope(self) -> Scope:
        """All that the plan spans."""
        return replace(
            Scope.of(self.model, self.setup, Extent.ALL),
            players=self.plan.player_counts(self.model),
            variant=self.plan.size(self.model),
            fixed=tuple(map(Reading._make, self.plan.readings.items())),
            values=self.fixed_unknowns,
        )

    @property
    def fixed_unknowns(self) -> dict[str, tuple[int, ...]]:
        return {kebab(name): values for name, values in self.plan.unknowns.items()}

    def spans(self, setup: Setup) -> bool:
        """Whether a game fits all that the plan fixes. Unless it names a size, any will do."""
        plan = self.plan
        return (
            plan.players in (None, setup.players)
            and plan.readings.items() <= setup.readings.items()
            and self.fixed_unknowns.items() <= setup.unknowns.items()
            and not ((plan.variant or plan.settings) and plan.differs_in_size(self.model, setup))
        )

    def covers(self, claim: Property, setup: Setup) -> bool:
        """Whether a game is in a claim's scope. An option that the plan fixes always is."""
        return not self.excluded(claim, setup)

    def excluded(self, claim: Property, setup: Setup) -> list[Reading]:
        """The readings of a game that the claim leaves out."""
        played = (one for one in claim.unless if setup.readings[one.about().id] == one.id)
        return [one.reading for one in played if one.about().id not in self.plan.readings]

    def home_of(self, goal: Property, players: int) -> Setup:
        """Where a witness is first looked for."""
        plan = self.plan
        if goal.variant:
            return self.own_setup(goal, players)
        return self.model.setup(
            players,
            variant=plan.variant,
            settings=plan.settings,
            unknowns=plan.unknowns,
            readings=goal.under,
        )

    def own_setup(self, goal: Property, players: int) -> Setup:
        """What a goal speaks of, whatever the plan fixes."""
        return self.model.setup(players, variant=goal.variant, readings=goal.under)

    def admits(self, goal: Property, setup: Setup) -> bool:
        """Whether a game may serve as a goal's witness."""
        own = self.own_setup(goal, setup.players)
        sizes = (own.settings, self.home_of(goal, setup.players).settings)
        return setup.readings == own.readings and setup.settings in sizes


@dataclass(frozen=True)
class CandidateTrace:
    """A game that breaks a property, or witnesses a goal. It is replayed before it counts."""

    id: str
    trace: Trace
    engine: str
    reason: str = ""
    twin: Trace | None = None
    where: Location | None = None


@dataclass
class Findings:
    engine: str
    players: int
    seconds: float = 0.0
    candidates: list[CandidateTrace] = field(default_factory=list)
    games: Counter[str] = field(default_factory=Counter)
    """By id, the games within the plan in which it was watched."""
    attempts: dict[str, Attempt] = field(default_factory=dict)
    depths: dict[str, int] = field(default_factory=dict)
    """By id, the number of moves within which nothing breaks it."""
    graph: GraphSummary | None = None
    exhausted: set[str] = field(default_factory=set)
    """The ids that were watched in every state of the graph."""
    refuted: dict[str, str] = field(default_factory=dict)
    """By the id of a goal or a coverage property, why no game can reach it."""
    doubts: dict[str, str] = field(default_factory=dict)
    """By id, what keeps this engine from vouching for it."""
    samples: list[Trace] = field(default_factory=list)
    stored: list[Trace] = field(default_factory=list)
    """The stored witnesses, as far as they replay."""
    exercised: dict[str, set[Item]] = field(default_factory=dict)
    """By the id of a coverage property, what some replayed game has used."""
    validation: Validation = field(default_factory=Validation)
    vacuous: dict[str, bool | None] = field(default_factory=dict)
    """By a property's id, whether its condition never arises; None if that is not known."""
    idle: dict[str, list[str]] = field(default_factory=dict)
    """By the id of a coverage property, the rules that are used but never take effect."""
    failure: str = ""

    def add_trace(self, id: str, trace: Trace, reason: str = "") -> None:
        self.candidates.append(CandidateTrace(id, trace, self.engine, reason))


@contextmanager
def gathering(engine: str, players: int) -> Iterator[Findings]:
    found, started = Findings(engine, players), time.perf_counter()
    try:
        yield found
    except NumberTooLarge as error:
        found.games, found.graph, found.exhausted = Counter(), None, set()
        found.failure = f"Machine code could not go on, since {error.reason}."
    found.seconds = time.perf_counter() - started
