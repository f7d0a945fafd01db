"""Evidence from random games in machine code."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from verify.checking.findings import Findings, Task, gathering
from verify.checking.setups import drawn, one_option_each
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Playouts, actions_of, playouts
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import MOST_MOVES, Dice
from verify.language.built_in import ENDING_IN_REACH, FAULTS, NO_LOOP
from verify.language.claims import ClaimKind
from verify.language.policies import Policy
from verify.model.members import Property
from verify.model.setup import Setup
from verify.results.engine_names import PLAYOUTS
from verify.sampling.triggers import earliest_triggers, first_loop, trace_of

MOVES_A_SETUP = 30_000
MOST_GAMES_A_SETUP = 500
BASELINE_SHARE = 20
"""The baseline is played this many times as much as each other setup."""
DRAWN_SETUPS = 40


def play_at_random(
    task: Task, players: int, proved: Collection[str], suspects: Iterable[Setup]
) -> Findings:
    """Watch what is not proved. `suspects` are setups under which an induction has failed."""
    base, dice = task.plan.setup(task.model, players), Dice(task.plan.seed, players)
    claims = [
        claim
        for claim in task.claims
        if claim.kind is not ClaimKind.CAN_LOOP and (claim.id not in proved or claim.unless)
    ]
    homes = [task.home_of(claim, players) for claim in claims if claim.is_goal]
    with gathering(PLAYOUTS, players) as found:
        player = _Player(task, claims, found)
        for setup in dict.fromkeys([base, *homes]):
            player.play(setup, BASELINE_SHARE)
        for policy in task.model.policies.values():
            player.play(base, BASELINE_SHARE // 4, [policy] * players)
        for setup in dict.fromkeys(suspects):
            player.play(setup, BASELINE_SHARE // 4)
        for setup in one_option_each(task, base):
            player.play(setup)
        for _ in range(DRAWN_SETUPS if task.model.questions or task.model.unknowns else 0):
            player.play(drawn(task, base, dice.between))
    return found


def play_first_games(task: Task) -> Findings:
    """With all properties watched, in code that is quick to compile.

    `play_at_random` starts with the same games, so whatever these break is found again.
    """
    with gathering(PLAYOUTS, task.setup.players) as found:
        player = _Player(task, [one for one in task.claims if not one.is_goal], found, quick=True)
        player.looks_for_loops = False
        player.play(task.setup, BASELINE_SHARE // 4)
    return found


class _Player:
    def __init__(
        self, task: Task, claims: Sequence[Property], found: Findings, quick: bool = False
    ) -> None:
        self.task, self.claims, self.found, self.quick = task, claims, found, quick
        self.shortest: dict[object, int] = {}
        self.sampled: set[object] = set()
        self.games = 0
        self.batch = 0
        self.loops = [claim for claim in task.claims if claim.kind is ClaimKind.CAN_LOOP]
        self.looks_for_loops = NO_LOOP in task.subjects or bool(self.loops)
        """Only in the longest games, since that takes the reference engine."""

    def play(self, setup: Setup, share: int = 1, policies: Sequence[Policy] = ()) -> None:
        task, seed = self.task, self.task.plan.seed
        machine = Machine(task.model, setup, quick=self.quick)
        if not self.batch:
            length = playouts(machine, seed, range(10)).moves.mean()
            self.batch = min(MOST_GAMES_A_SETUP, int(MOVES_A_SETUP // max(length, 1)))
        numbers = range(self.games, self.games + self.batch * share)
        self.games = numbers.stop
        played = playouts(machine, seed, numbers, policies=policies, watch=self.claims)
        is_planned = not task.plan.differs_in_size(task.model, setup) and all(
            setup.readings[question] == option for question, option in task.plan.readings.items()
        )
        # By each id that these games bear on, the options in force that it does not cover.
        excluded = {
            claim.id: tuple(task.excluded(claim, setup))
            for claim in self.claims
            if (task.admits(claim, setup) if claim.is_goal else is_planned)
        }
        excluded |= dict.fromkeys((*FAULTS, ENDING_IN_REACH) if is_planned else (), ())
        self.found.games.update({id: 0 if out else len(numbers) for id, out in excluded.items()})
        for moves, game, id in earliest_triggers(played, self.claims):
            is_wanted = id in excluded and len(excluded[id]) < 2
            if is_wanted and moves < self.shortest.get((id, excluded[id]), MOST_MOVES + 1):
                self.shortest[id, excluded[id]] = moves
                self.found.add_trace(id, trace_of(machine, seed, game, moves, policies))
        for row in self._novel(played):
            self.found.samples.append(trace_of(machine, seed, numbers[row], MOST_MOVES, policies))
        if not is_planned:
            return
        is_unfinished = ((played.outcomes == 0) & (played.moves >= MOST_MOVES)).any()
        if is_unfinished and not policies:
            doubt = f"A random game was still going after {MOST_MOVES:,} moves."
            self.found.doubts[ENDING_IN_REACH] = doubt
        for row in np.argsort(-played.moves, kind="stable")[: share // 4 or int(is_unfinished)]:
            if self.looks_for_loops and numbers[row] not in played.faults:
                self._look_for_loop(machine, numbers[row], policies)

    def _novel(self, played: Playouts) -> list[int]:
        """The games that show a move or an outcome for the first time."""
        firsts: dict[object, int] = {id: n - played.games[0] for id, n in played.fired.items()}
        for code in np.unique(played.outcomes[played.outcomes != 0]).tolist():
            rows = np.flatnonzero(played.outcomes == code)
            firsts[code] = int(rows[played.moves[rows].argmin()])
        novel = {row for what, row in firsts.items() if what not in self.sampled}
        self.sampled.update(firsts)
        return sorted(novel)

    def _look_for_loop(self, machine: Machine, game: int, policies: Sequence[Policy]) -> None:
        engine = Engine(machine.model, machine.setup)
        actions = actions_of(machine, self.task.plan.seed, game, policies=policies)
        self.found.games[NO_LOOP] += 1
        if trace := first_loop(engine, actions):
            for id in (NO_LOOP, *(claim.id for claim in self.loops)):
                self.found.add_trace(id, trace)
            self.looks_for_loops = bool(self.loops)
