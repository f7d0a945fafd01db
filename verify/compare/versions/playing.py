"""Seeded games of two versions: how often they part, and what that does to the results."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.compare.sampling import Games
from verify.compare.shifts import Measure, Shift, Topic, measures, shift
from verify.compare.versions.cases import Case
from verify.compare.versions.functions import function_of
from verify.compare.versions.matching import inverse
from verify.compare.versions.parting import SIGHT, SideBySide, Witness
from verify.compare.versions.twin import Twin
from verify.engines.native.lockstep import in_lockstep
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of
from verify.engines.native.watches import NEVER
from verify.engines.smt.system import system_of
from verify.engines.smt.terms import ZERO
from verify.language.policies import Policy
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.sampling.batches import play_in_batches
from verify.sampling.statistics import Rate, rate
from verify.support.jobs import Progress

SIGHT_MOVES = 15_000
"""Only the reference engine knows who sees what, so it plays fewer games."""


class Lockstep:
    """Games in machine code, under any setups of one case."""

    def __init__(self, case: Case) -> None:
        ours, theirs = system_of(case.matching.ours), system_of(case.matching.theirs)
        shared, strays = Twin(ours, case).cells_for(ours.state)
        self._tables = (
            function_of(ours, [*shared.values(), *strays]),
            function_of(theirs, [theirs.state[at] for at in shared] + [ZERO] * len(strays)),
        )

    def partings(
        self,
        case: Case,
        seed: int,
        games: int,
        policies: Sequence[Policy] = (),
        progress: Callable[[int], None] | None = None,
    ) -> tuple[NDArray[np.int32], Witness | None]:
        """After how many moves each game parts, and the one that does so soonest."""
        matching = case.matching
        machines = (
            Machine(matching.ours.model, case.ours),
            Machine(matching.theirs.model, case.theirs),
        )
        moves = in_lockstep(
            machines,
            self._tables,
            matching.actions,
            seed,
            range(games),
            policies=policies,
            progress=progress,
        )
        if not len(parted := np.flatnonzero(moves != NEVER)):
            return moves, None
        game = int(parted[moves[parted].argmin()])
        actions = actions_of(machines[0], seed, game, policies=policies)
        witness = SideBySide(case).follow(actions[: moves[game]])
        assert witness, "games that part in machine code part on the reference engine too"
        return moves, witness


class Frequency(NamedTuple):
    arises: Rate
    witness: Witness | None


def how_often(
    case: Case,
    policies: Sequence[Policy],
    seed: int,
    games: int,
    in_sight: bool,
    progress: Progress,
) -> Frequency:
    """With `in_sight`, who sees what may differ too."""
    done = 0

    def count(more: int) -> None:
        nonlocal done
        progress("Playing both", done := done + more, games)

    moves, witness = Lockstep(case).partings(case, seed, games, policies, count)
    if in_sight:
        both, machine = SideBySide(case), Machine(case.matching.ours.model, case.ours)
        found, left = list[Witness | None](), SIGHT_MOVES
        while left > 0 and len(found) < games:
            actions = actions_of(machine, seed, len(found), policies=policies)
            found.append(one := both.follow(actions))
            left -= (1 + len(one.actions if one else actions)) * both.ours.shape.width
            progress("Looking at who sees what", SIGHT_MOVES - left, SIGHT_MOVES)
        if seen := [one for one in found if one and one.parting.kind == SIGHT]:
            return Frequency(rate(len(found) - found.count(None), len(found)), witness or seen[0])
    return Frequency(rate(int((moves != NEVER).sum()), games), witness)


def shifts_of(
    case: Case,
    policies: tuple[Sequence[Policy], Sequence[Policy]],
    seed: int,
    games: int,
    threads: int,
    progress: Progress,
) -> tuple[Shift, ...]:
    """From their results to ours. Each version plays the same seeds by its own policies."""

    def play(shape: Shape, setup: Setup, seats: Sequence[Policy]) -> Games:
        machine, numbers = Machine(shape.model, setup), range(games)
        parts, _ = play_in_batches(
            machine, seed, seats, numbers, Games.of, threads=threads, progress=progress
        )
        if sum(len(part.moves) for part in parts) < games:
            raise KeyboardInterrupt
        return Games.joined(parts)

    matching, model = case.matching, case.matching.ours.model
    ours = play(matching.ours, case.ours, policies[0])
    theirs = play(matching.theirs, case.theirs, policies[1])
    their_model, our_id = matching.theirs.model, inverse(matching.outcomes)
    ids = [our_id.get(id, id) for id in their_model.outcomes]
    every = list(dict.fromkeys([*model.outcomes, *ids]))
    by_id = replace(theirs, outcomes=_renumbered(theirs, [every.index(id) + 1 for id in ids]))
    # An ending that only they have still gives a result.
    kinds = [
        1 if id in their_model.endings else len(model.endings) + 1 for id in their_model.outcomes
    ]
    by_kind = replace(theirs, outcomes=_renumbered(theirs, kinds))

    def ending(code: int, id: str) -> Measure:
        return Measure(Topic.ENDING, f"games ending “{id}”", lambda games: games.outcomes == code)

    endings = [ending(code, id) for code, id in enumerate(every, 1)]
    labels = {one.label for one in endings}
    others = [one for one in measures(model, case.ours.players) if one.label not in labels]
    pairs = [*((one, by_kind) for one in others), *((one, by_id) for one in endings)]
    return tuple(filter(None, (shift(model, one, old, ours, len(pairs)) for one, old in pairs)))


def _renumbered(games: Games, codes: Sequence[int]) -> NDArray[Any]:
    renumbered: NDArray[Any] = np.array([0, *codes])[games.outcomes]
    return renumbered
