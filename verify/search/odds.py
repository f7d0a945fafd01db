"""How likely a goal is to be reached in one game: exactly where the states can all be listed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Playouts
from verify.engines.native.search import Search
from verify.engines.native.watches import NEVER
from verify.engines.reference.replay import Replay
from verify.engines.validation.validate import validate_translation
from verify.graph.chances import chance_of
from verify.graph.explore import Origin
from verify.language.policies import Policy
from verify.model.members import Property
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.bots import Player
from verify.sampling.batches import play_in_batches
from verify.sampling.statistics import interval
from verify.search.goals import Goal
from verify.support.errors import VerifyError
from verify.support.jobs import Progress, no_progress

PRECISION = 0.005
MOST_BYTES = 128 << 20
"""For the states and moves of an exact answer."""
FEWEST_GAMES, PILOT_GAMES = 10_000, 2000
_Z = 1.96


@dataclass(frozen=True)
class Odds:
    probability: float
    """If it is exact, it is 0 only for the impossible, and 1 only for the certain."""
    interval: tuple[float, float] | None = None
    """95%, after Clopper and Pearson. None if the probability is exact."""
    states: int = 0
    games: int = 0
    hits: int = 0
    unfinished: int = 0
    """Games that were cut off short of the goal. The interval allows for either result."""
    is_interrupted: bool = False
    why_sampled: str | None = None
    """What stood in the way of an exact answer, if one was tried."""

    @property
    def exact(self) -> bool:
        return self.interval is None


def odds(
    model: Model,
    setup: Setup | None,
    goal: Goal,
    *,
    policies: Sequence[Player] = (),
    start: Replay | None = None,
    precision: float = PRECISION,
    most_bytes: int = MOST_BYTES,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Odds:
    """With a player for each seat, or at random. With no `most_bytes`, always by sampling.

    `precision` is the half width of the interval. A fault in a game is raised.
    """
    if goal.claim is None:
        raise VerifyError("`verify compare` says how often two readings part.")
    origin = Origin.of(model, setup, start)
    progress("Validating", 0, None)
    compiled = [one for one in policies if isinstance(one, Policy)]
    validate_translation(origin.engine.shape, [goal.claim], compiled)
    progress("Compiling", 0, None)
    machine = Machine(model, origin.engine.setup)
    why_sampled = None
    if most_bytes and len(compiled) < len(policies):
        why_sampled = "a bot may choose by more than the state, so its games can only be played"
    elif most_bytes:
        try:
            found = _exactly(machine, goal.claim, origin, compiled, most_bytes, progress)
        except MemoryError:
            found = "there is not enough memory to solve it"
        if isinstance(found, Odds):
            return found
        why_sampled = found

    play = partial(play_in_batches, machine, seed, policies, watch=[goal.claim], start=origin.state)

    def sample(games: range, fewest: int) -> list[int]:
        counts, _ = play(games, _count, threads=jobs, progress=progress)
        if sum(games for games, _, _ in counts) < fewest:
            raise KeyboardInterrupt
        return [sum(column) for column in zip(*counts, strict=True)]

    # The pilot's games only size the sample. Stopping by what the sample itself shows would make
    # the interval cover less often than it says.
    total = _games_for(0.5, precision)
    if total > FEWEST_GAMES:
        low, high = interval(sample(range(PILOT_GAMES), PILOT_GAMES)[1], PILOT_GAMES)
        total = _games_for(min(max(0.5, low), high), precision)
    games, hits, unfinished = sample(range(PILOT_GAMES, PILOT_GAMES + total), 1)
    bounds = interval(hits, games)[0], interval(hits + unfinished, games)[1]
    return Odds(hits / games, bounds, 0, games, hits, unfinished, games < total, why_sampled)


def _count(played: Playouts) -> tuple[int, int, int]:
    """The games, those that reach the goal, and those that were cut off short of it."""
    for fault in played.faults.values():
        raise fault
    is_hit = played.triggered[:, 0] != NEVER
    return len(is_hit), int(is_hit.sum()), int((~is_hit & (played.outcomes == 0)).sum())


def _games_for(chance: float, precision: float) -> int:
    """The last term pays for an exact interval being wider than a normal one."""
    games = math.ceil(_Z**2 * chance * (1 - chance) / precision**2 + 2 / precision)
    return max(games, FEWEST_GAMES if precision <= PRECISION else 0)


def _exactly(
    machine: Machine,
    claim: Property,
    origin: Origin,
    policies: Sequence[Policy],
    most_bytes: int,
    progress: Progress,
) -> Odds | str:
    """The exact odds, or why there are none."""
    search = Search(
        machine,
        watch=[claim],
        start=origin.state,
        policies=policies,
        edges=True,
        most_bytes=most_bytes,
    )
    is_there = search.trigger(claim) == []
    while not is_there and search.advance():
        progress("Visiting states", search.states, None)
    for fault, _ in search.faults.values():
        raise fault
    if is_there:
        return Odds(1.0, states=1)
    if not search.complete:
        return "the states do not fit into the memory for it"
    source, target, _, weight, triggered = search.edges
    chance = chance_of(search.states, source, target, weight, triggered, progress)
    if chance is None:
        return f"the loops among the {search.states:,} states are too hard to solve"
    return Odds(chance, states=search.states)
