"""How likely a goal is to be reached in one game: exactly where the states can all be listed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from verify.engines.native.census import outgrows
from verify.engines.native.machine import Machine, MindfulPolicy
from verify.engines.native.playouts import Playouts
from verify.engines.native.search import Search
from verify.engines.native.watches import NEVER
from verify.engines.reference.replay import Replay
from verify.engines.validation.validate import validate_translation
from verify.graph.conditions import CONDITION, EVENT, Marked, chance_given
from verify.graph.connections import Mask
from verify.graph.explore import Origin
from verify.graph.solving.extremes import extremes
from verify.language.faults import Fault
from verify.language.moves import MoveKind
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
MOST_TRIES = 10
"""Games that are played for each that is to meet a condition."""
_Z = 1.96
_TOO_MANY = "the states do not fit into the memory for it"
_NO_MEMORY = "there is not enough memory to solve it"


@dataclass(frozen=True)
class Odds:
    probability: float
    """If it is exact, it is 0 only for the impossible, and 1 only for the certain."""
    interval: tuple[float, float] | None = None
    """95%, after Clopper and Pearson. None if the probability is exact."""
    states: int = 0
    games: int = 0
    """Those that met the condition, if there is one."""
    hits: int = 0
    unfinished: int = 0
    """Games that were cut off short of the goal. The interval allows for either result."""
    is_interrupted: bool = False
    why_sampled: str | None = None
    """What stood in the way of an exact answer, if one was tried."""
    given_probability: float | None = None
    """That the condition holds."""
    worst: float | None = None
    best: float | None = None
    """With `worst`, the least and the greatest over all strategies that see the whole state."""
    why_unbounded: str | None = None
    """What stood in the way of those two, if they were tried."""

    @property
    def exact(self) -> bool:
        return self.interval is None


class _Graph(NamedTuple):
    """All states, and for each move whether the goal and the condition hold in it."""

    states: int
    marked: Marked
    has_choice: Mask


def odds(
    model: Model,
    setup: Setup | None,
    goal: Goal,
    *,
    given: Goal | None = None,
    policies: Sequence[Player] = (),
    start: Replay | None = None,
    precision: float = PRECISION,
    most_bytes: int = MOST_BYTES,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = no_progress,
) -> Odds:
    """With a player for each seat, or at random. With no `most_bytes`, always by sampling.

    With `given`, among the games that reach that too, sooner or later.
    `precision` is the half width of the interval. A fault in a game is raised.
    """
    claims = [one.claim for one in (goal, given) if one and one.claim]
    if len(claims) < 1 + bool(given):
        raise VerifyError("`verify compare` says how often two readings part.")
    origin = Origin.of(model, setup, start)
    progress("Validating", 0, None)
    mindful = [one for one in policies if isinstance(one, MindfulPolicy)]
    compiled = [one for one in policies if isinstance(one, Policy) and one not in mindful]
    validate_translation(origin.engine.shape, claims, compiled)
    progress("Compiling", 0, None)
    machine = Machine(model, origin.engine.setup)
    visit = partial(_visit, machine, claims, origin, most_bytes, jobs, progress)
    sample = partial(_sampled, machine, claims, origin, policies, precision, seed, jobs, progress)
    if not most_bytes:
        return sample()
    found: Odds | str
    whole = None
    if mindful:
        found = f"the policy {mindful[0].name} remembers the game, so its games can only be played"
    elif len(compiled) < len(policies):
        found = "a bot may choose by more than the state, so its games can only be played"
    else:
        graph = visit(compiled)
        found = graph if isinstance(graph, str) else _exactly(graph, bool(given), progress)
        # Random play has every move, and where a policy's states do not fit, all do not either.
        if isinstance(graph, str) or not any(one.ratings for one in compiled):
            whole = graph
    if isinstance(found, str):
        found = replace(sample(), why_sampled=found)
    if found.is_interrupted:
        return found
    try:
        return _with_extremes(found, whole or visit(()), progress)
    except Fault as fault:
        return replace(found, why_unbounded=f"other play breaks down, as {fault}")
    except MemoryError:
        return replace(found, why_unbounded=_NO_MEMORY)
    except KeyboardInterrupt:
        return replace(found, why_unbounded="the search for them was interrupted")


def _sampled(
    machine: Machine,
    claims: Sequence[Property],
    origin: Origin,
    policies: Sequence[Player],
    precision: float,
    seed: int,
    jobs: int,
    progress: Progress,
) -> Odds:
    play = partial(play_in_batches, machine, seed, policies, watch=claims, start=origin.state)

    def sample(games: range, fewest: int) -> _Counts:
        counts, _ = play(games, _count, threads=jobs, progress=progress)
        if sum(one.played for one in counts) < fewest:
            raise KeyboardInterrupt
        return _Counts._make(map(sum, zip(*counts, strict=True)))

    # The pilot's games only size the sample. Stopping by what the sample itself shows would make
    # the interval cover less often than it says.
    total = _games_for(0.5, precision)
    if total > FEWEST_GAMES or claims[1:]:
        pilot = sample(range(PILOT_GAMES), PILOT_GAMES)
        low, high = interval(pilot.hits, pilot.games)
        total = _games_for(min(max(0.5, low), high), precision)
        if claims[1:]:
            total = math.ceil(total / max(interval(pilot.games, PILOT_GAMES)[0], 1 / MOST_TRIES))
    played, games, hits, unfinished, unsure = sample(range(PILOT_GAMES, PILOT_GAMES + total), 1)
    if not games:
        fix = "`verify find` looks harder, and --from starts nearer to it."
        raise VerifyError(f"The condition held in none of {played:,} games. {fix}")
    bounds = interval(hits, games + unsure)[0], interval(hits + unfinished, games + unsure)[1]
    found = Odds(hits / games, bounds, 0, games, hits, unfinished, played < total)
    return replace(found, given_probability=games / played) if claims[1:] else found


class _Counts(NamedTuple):
    played: int
    games: int
    """Those that meet the condition."""
    hits: int
    unfinished: int
    """Those that were cut off short of the goal or of the condition."""
    unsure: int
    """Those that were cut off short of the condition."""


def _count(played: Playouts) -> _Counts:
    for fault in played.faults.values():
        raise fault
    has_held, is_cut_off = played.triggered != NEVER, played.outcomes == 0
    is_hit, is_met = has_held.all(axis=1), has_held[:, 1:].all(axis=1)
    kinds = is_met, is_hit, is_cut_off & ~is_hit, is_cut_off & ~is_met
    return _Counts(len(is_hit), *(int(one.sum()) for one in kinds))


def _games_for(chance: float, precision: float) -> int:
    """The last term pays for an exact interval being wider than a normal one."""
    games = math.ceil(_Z**2 * chance * (1 - chance) / precision**2 + 2 / precision)
    return max(games, FEWEST_GAMES if precision <= PRECISION else 0)


def _visit(
    machine: Machine,
    claims: Sequence[Property],
    origin: Origin,
    most_bytes: int,
    jobs: int,
    progress: Progress,
    policies: Sequence[Policy],
) -> _Graph | str:
    """The graph, or why there is none. An edge has room for one watch, so each has a search."""
    watching = partial(Search, machine, start=origin.state, policies=policies, edges=True)
    searches = [watching(watch=[claim], most_bytes=most_bytes, jobs=jobs) for claim in claims]
    at_start = (search.trigger(claim) == [] for search, claim in zip(searches, claims, strict=True))
    first = sum(np.array([*at_start, True][:2]) * (EVENT, CONDITION))
    is_settled, is_random = first == EVENT | CONDITION, not any(one.ratings for one in policies)
    if is_random and not is_settled and outgrows(machine, origin.state, most_bytes):
        return _TOO_MANY
    marks = []
    try:
        for search, mark in zip(searches, (EVENT, CONDITION), strict=False):
            while not is_settled and search.advance():
                progress("Visiting states", search.states, None)
            for fault, _ in search.faults.values():
                raise fault
            if not (search.complete or is_settled):
                return _TOO_MANY
            marks.append(search.edges.triggered * np.int8(mark))
        source, target, action, weight, _ = search.edges
        decisions = np.array([one.move.kind is MoveKind.DECISION for one in machine.shape.actions])
        has_choice = np.bincount(source[decisions[action]], minlength=search.states) > 1
        marked = Marked.of(search.states, (source, target, weight), np.sum(marks, axis=0), first)
    except MemoryError:
        return _NO_MEMORY
    return _Graph(search.states, marked, has_choice)


def _exactly(graph: _Graph, is_conditional: bool, progress: Progress) -> Odds | str:
    """The exact odds, or why there are none."""
    try:
        found = chance_given(graph.marked, progress)
    except MemoryError:
        return _NO_MEMORY
    if found is None:
        return f"the loops among the {graph.states:,} states are too hard to solve"
    if not found.condition:
        raise VerifyError("The condition never holds in this play, so nothing follows from it.")
    given = found.condition if is_conditional else None
    return Odds(found.chance, states=graph.states, given_probability=given)


def _with_extremes(found: Odds, graph: _Graph | str, progress: Progress) -> Odds:
    if isinstance(graph, str):
        return replace(found, why_unbounded=graph)
    if found.exact and not graph.has_choice.any():
        return replace(found, worst=found.probability, best=found.probability)
    if not (both := extremes(graph.marked, graph.has_choice, progress)):
        return replace(found, why_unbounded="the loops are too hard to solve")
    # They have fewer digits than an exact chance, which lies between them.
    known = [*both, found.probability] if found.exact else both
    return replace(found, worst=min(known), best=max(known))
