"""What every search for holes shares: the games to play, and how one of them becomes a trace."""

import functools
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from verify.checking.holes.flags import Counted, flag
from verify.checking.holes.games import (
    Batch,
    Example,
    Sightings,
    assumed_in,
    events_of,
    fitted,
)
from verify.checking.holes.order_sites import order_sites
from verify.compiler.lowering.whole import validate
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine
from verify.engines.reference.replay import Replay, replay
from verify.graph.explore import Origin
from verify.language.policies import Policy
from verify.language.sheet import Reading
from verify.model.assumptions import Assumption, assuming
from verify.model.generated_claims import Writer
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.policies import RANDOM
from verify.results.engine_names import EXHAUSTIVE, GUIDED
from verify.results.trace import Trace
from verify.search.effort import Budget
from verify.search.find import find
from verify.search.goals import Goal
from verify.search.guided import Climber
from verify.support.errors import VerifyError
from verify.support.jobs import Progress, no_progress

T = TypeVar("T")
GAMES, MOVES = 2_000, 10_000_000
SHRINKING = 400_000
SAMPLED_MOVES, SAMPLED_GAMES = 3_000, 40
"""What the reference engine looks at."""


@dataclass
class Study:
    model: Model
    setups: Sequence[Setup]
    """One for each player count."""
    policies: Callable[[Model, Setup], Sequence[Policy]]
    """Those that shares are counted by, for a derived model."""
    games: int = GAMES
    moves: int = MOVES
    """Of guided search for breakdowns, at one player count. Other searches get a part."""
    seed: int = 0
    threads: int = 1
    progress: Progress = no_progress
    assumptions: tuple[Assumption, ...] = ()
    limits: list[str] = field(default_factory=list)
    """What could not be examined."""
    _counted: dict[tuple[Assumption, ...], Counted] = field(default_factory=dict)

    @property
    def mended(self) -> Model:
        return assuming(self.model, self.assumptions)

    @property
    def counted(self) -> Counted:
        if self.assumptions not in self._counted:
            derive = functools.cache(functools.partial(Counted.of, self.model, self.assumptions))
            sites = self.accepted(lambda some: derive(*some).model, order_sites(self.model))
            self._counted[self.assumptions] = derive(*sites)
        return self._counted[self.assumptions]

    @property
    def ends(self) -> list[Setup]:
        """The least and the greatest player count, at which searches are guided."""
        return list(dict.fromkeys((self.setups[0], self.setups[-1])))

    def accepts(self, derive: Callable[[], Model]) -> bool:
        """Whether an edited model is still within the language."""
        try:
            model = derive()
            return all(validate(model, model.shape(setup)) for setup in self.setups)
        except (VerifyError, NameError):  # A default argument may name what only its class had.
            return False

    def accepted(
        self, derive: Callable[[Sequence[T]], Model], edits: Sequence[T], kept: Sequence[T] = ()
    ) -> list[T]:
        """As many of the edits as leave it there."""
        if not edits or self.accepts(lambda: derive([*kept, *edits])):
            return [*kept, *edits]
        if not (half := len(edits) // 2):
            return list(kept)
        return self.accepted(derive, edits[half:], self.accepted(derive, edits[:half], kept))

    def random_games(self, model: Model, setup: Setup, games: int) -> Batch:
        return Batch(
            Machine(model, fitted(model, setup)), setup, (), self.seed, range(games), False
        )

    def batches(self) -> Iterator[Batch]:
        """Of the counted model. A policy may never go where random play does, so both play."""
        for setup in self.setups:
            batch = self.random_games(self.counted.model, setup, self.games)
            policies = self.policies(batch.machine.model, batch.machine.setup)
            yield batch._replace(policies=policies, counts=True)
            if any(one is not RANDOM for one in policies):
                yield batch

    def watch(self, goals: Sequence[Property]) -> list[Sightings]:
        seen = [Sightings() for _ in goals]
        for batch in self.batches() if goals else ():
            for one, moves in zip(seen, batch.play(goals).triggered.T, strict=True):
                one.add(batch, moves)
        return seen

    def seek(self, goal: Property | Reading) -> list[Example]:
        """What random play has not turned up: a goal, or a move that an option changes."""
        model = self.counted.model
        budget = Budget(moves=max(self.moves // 20, 1), engines=(EXHAUSTIVE, GUIDED))
        for setup in self.ends if self.moves else ():
            shape, played = model.shape(setup), fitted(model, setup)
            aim = Goal.parting(shape, *goal) if isinstance(goal, Reading) else Goal.of(shape, goal)
            for trace in find(model, played, aim, budget, seed=self.seed).traces:
                return [Example.of(setup, replay(model, trace).actions)]
        return []

    def shortened(self, example: Example, goal: Property | Reading | int) -> Example:
        """The goal may also be the code of a fault."""
        model = self.counted.model
        origin = Origin(Engine(model, fitted(model, example.setup)))
        watch = [goal] if isinstance(goal, Property) else []
        climber = Climber(origin, None, watch, goal if isinstance(goal, Reading) else None)
        climber.job.fault = goal if isinstance(goal, int) else NEVER
        climber.shrink(example.actions(model), SHRINKING)
        return Example.of(example.setup, climber.actions) if climber.is_hit else example

    def shown(
        self, example: Example, without: Collection[Assumption] = (), loop_start: int | None = None
    ) -> Replay:
        """On the reference engine, with those assumptions that the game rests on."""
        allowed = tuple(one for one in self.assumptions if one not in without)
        trace = Trace.of(self.model, example.setup, example.actions(self.model), loop_start)
        whole = replay(self.model, replace(trace, assumptions=allowed))
        assert whole.legal, f"the reference engine refuses a game that was found: {whole.refusal}"
        used = assumed_in(allowed, events_of(whole))
        # A step that breaks down tells nothing, and may yet have rested on one more.
        for more in dict.fromkeys([None, *(one for one in allowed if one not in used)]):
            if (fewer := tuple(one for one in allowed if one in (*used, more))) != allowed:
                run = replay(self.model, replace(trace, assumptions=fewer))
                if (len(run.actions), str(run.fault)) == (len(whole.actions), str(whole.fault)):
                    return run
        return whole

    def shortest(self, examples: Sequence[Example], goal: Property) -> Replay:
        return self.shown(self.unassuming(goal) or self.shortened(examples[0], goal))

    def unassuming(self, goal: Property, own: Collection[Assumption] = ()) -> Example | None:
        """A short game to the goal that rests on no other assumption, if play shows one."""
        if flags := [flag(n) for n, one in enumerate(self.assumptions) if one not in own]:
            plain = Writer(self.counted.model).narrowed(goal, f"not ({' or '.join(flags)})")
            for example in self.watch([plain])[0].examples:
                return self.shortened(example, plain)
        return None

    @functools.cached_property
    def samples(self) -> list[Replay]:
        """A few whole random games. Ask for them once the assumptions are final."""
        runs, model = list[Replay](), self.mended
        left = SAMPLED_MOVES // model.shape(self.setups[0]).width
        while left > 0 and len(runs) < SAMPLED_GAMES:
            setup = self.ends[len(runs) % len(self.ends)]
            actions = actions_of(Machine(model, setup), self.seed, len(runs), most_moves=left)
            runs.append(Example.of(setup, actions).replayed(model))
            left -= len(actions)
        return runs
