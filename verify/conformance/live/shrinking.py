"""Making a failure shorter. Only the program can say whether a game still fails."""

from collections.abc import Iterable, Sequence

from verify.conformance.live.lockstep import Played
from verify.conformance.live.steering import Steering
from verify.conformance.live.survey_kernels import MOST_MOVES
from verify.conformance.live.tester import Failure
from verify.conformance.live.views import WINDOW, shared_moves, twin_of
from verify.engines.reference.engine import Engine
from verify.model.actions import Action

MOVES = 12_000
RESTART = 400
"""What it counts for, in moves, to start a program again after a crash."""
SHORT = 8
"""For a game of up to this many moves, machine code does not pay."""
CUTS = 3_000
MOST_IDLE_ROUNDS = 3


class Shrinker:
    def __init__(self, steering: Steering, failure: Failure) -> None:
        self.steering, self.tester, self.best = steering, steering.tester, failure
        self._until = self.tester.lockstep.moves + MOVES

    def shrunk(self) -> Failure:
        if self.best.game.hangs:
            return self.best
        setup = self.best.game.setup
        is_usual = setup.unknowns == self.tester.setups[setup.players].unknowns
        if is_usual and SHORT < len(self._actions) <= MOST_MOVES:
            survey = self.steering.survey(setup.players)
            self._try_each(survey.shortcuts(self._actions), MOVES // 5)
            while self._try_each(survey.cuts(self._actions, CUTS), MOVES // 4):
                pass
        idle = 0
        while idle < MOST_IDLE_ROUNDS:
            length = size = len(self._actions)
            while size:
                self._cut(size)
                size = size * 2 // 3
            idle = idle + 1 if len(self._actions) == length else 0
        return self.best

    @property
    def _actions(self) -> list[Action]:
        return self.best.game.actions

    def _try_each(self, games: Iterable[list[Action]], moves: int) -> bool:
        """Until one fails, or the moves are used up."""
        until = self.tester.lockstep.moves + moves
        for actions in games:
            if self.tester.lockstep.moves > min(until, self._until):
                break
            if self._still_fails(actions, len(actions)):
                return True
        return False

    def _cut(self, size: int) -> None:
        at = 0
        while at + size <= len(self._actions) and self.tester.lockstep.moves < self._until:
            rest = self._actions[:at] + self._actions[at + size :]
            if not self._still_fails(rest, min(len(self._actions) - 1, len(rest) + SHORT)):
                at += max(size // 2, 1)

    def _still_fails(self, actions: Sequence[Action], most_moves: int) -> bool:
        tester, best = self.tester, self.best
        game = tester.attempt(best.game.setup, actions, most_moves)
        self._until -= MOVES if game.hangs else RESTART * bool(game.mishap)
        if best.twin:
            since = len(self._actions) - shared_moves(self._actions, best.twin.actions)
            found = self._leak(game, max(min(len(actions), len(game.actions)) - since, 0))
        else:
            found = tester.failure_in(game)
        if not found or found.game.hangs or found.problem.kind != best.problem.kind:
            return False
        self.best = found
        return True

    def _leak(self, game: Played, first: int) -> Failure | None:
        tester, engine = self.tester, Engine(self.tester.model, game.setup)
        self._until -= first + WINDOW
        if not game.is_sound or not (
            twin := twin_of(engine, game.actions, first, self.best.seat, tester.dice)
        ):
            return None
        self._until -= 2 * twin.work
        other = tester.attempt(game.setup, twin.actions, len(twin.actions))
        if not other.is_sound or other.actions != twin.actions:
            return None
        leaks = (tester.leak_in(game, other, seat, steps) for seat, steps in twin.alike.items())
        return next((one for one in leaks if one and not tester.excuses(one)), None)
