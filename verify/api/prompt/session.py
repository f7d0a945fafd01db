"""The table of the prompt: who plays by hand, what that person may see, and taking moves back."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from verify.engines.native.machine import MindfulPolicy
from verify.engines.reference.engine import Choice, Event
from verify.engines.reference.playout import Dice, pick, preferred
from verify.engines.reference.replay import Replay
from verify.language.game import Game
from verify.language.moves import MoveKind
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.setup import Setup
from verify.players.bots import Player, ask
from verify.players.referee import Referee
from verify.players.scenario import Scenario
from verify.support.errors import VerifyError


class Session(Scenario[Any]):
    """With a `seat`, that seat alone is played by hand, and only its view is shown."""

    def __init__(
        self,
        run: Replay,
        seed: int,
        policy: str | Player,
        seating: Callable[[list[str | Player], Setup], Sequence[Player]],
        *,
        seat: int | None = None,
        bots: Mapping[int, str | Player] | None = None,
        rolls: bool = False,
    ) -> None:
        self.policy, self.seat, self.bots, self.rolls = policy, seat, bots or {}, rolls
        self._dice, self._seating = Dice(seed), seating
        self.resume(run)

    def resume(self, run: Replay) -> None:
        """Go on from the end of a replayed game."""
        for seat in (self.seat, *self.bots):
            run.engine.shape.require_seat(seat)
        # Every step is narrated, which only the model's own Python can do.
        self._begin(Referee(run.engine, python_moves=sys.maxsize), self._dice)
        self.engine, self.events = run.engine, [self._referee.events(self._position)]
        self._named: dict[str, Player] = {}
        for action in run.actions[: len(run.states) - 1]:
            self.make(action)

    def table(self) -> Scenario[Any]:
        """The same game, for a program to go on with."""
        table: Scenario[Any] = Scenario.of(self.engine.model, self.engine.setup)
        table._go_to(self._position)
        table._dice = self._dice
        return table

    @property
    def state(self) -> Game:
        return self._referee.game(self._position)

    @property
    def steps(self) -> int:
        return len(self.events) - 1

    @property
    def player(self) -> Player:
        """Who would decide now, if nobody did by hand."""
        given = self.policy if self.mover is None else self.bots.get(self.mover, self.policy)
        return self.named(given) if isinstance(given, str) else given

    def named(self, name: str) -> Player:
        """One that learns does so when it is first asked, since `load` may change the setup."""
        if name not in self._named:
            self._named[name] = self._seating([name], self.engine.setup)[0]
        return self._named[name]

    @property
    def offered(self) -> Sequence[Choice]:
        """The legal moves, unless they would show what the seat cannot see."""
        return self.engine.legal(self.state) if self.seat in (None, self.mover) else ()

    @property
    def has_secrets(self) -> bool:
        return self.engine.shape.has_secrets

    def is_by_hand(self, state: Game) -> bool:
        mover = self.engine.mover(state, self.engine.legal(state))
        if self.seat is not None:
            return mover == self.seat
        return not self.rolls if mover is None else mover not in self.bots

    def suggest(self) -> Action:
        """What a bot or luck would do."""
        return pick(self.liked(), self._dice)

    def liked(self, player: Player | None = None) -> Sequence[Choice]:
        choices = self.engine.legal(self.state)
        if self.mover is None:
            return choices
        if isinstance(player := player or self.player, MindfulPolicy):
            best = player.preferred_after([it[0].action for it in self.events if it[0].action])
            return [one for one in choices if one.action in best]
        if isinstance(player, Policy):
            return preferred(player, self.state, choices)
        return [choices[ask(player, self.view(self.mover), self.legal())]]

    def make(self, action: Action) -> None:
        self._go_to(self._referee.after(self._position, action))
        self.events.append(self._referee.events(self._position))

    def take_back(self, anyway: bool = False) -> list[list[Event]]:
        """Go back to the last move that was made by hand, and give the steps that are gone."""
        earlier = (
            n for n in reversed(range(self.steps)) if self.is_by_hand(self.events[n][-1].after)
        )
        if (steps := next(earlier, None)) is None:
            raise VerifyError("There is no move to take back.")
        gone = self.events[steps + 1 :]
        if not anyway and self._may_have_shown(gone):
            raise VerifyError(
                "What has happened since may have told you about hidden cards. "
                "`undo anyway` takes it back all the same."
            )
        for _ in gone:
            self.undo().events.pop()
        return gone

    def _may_have_shown(self, steps: list[list[Event]]) -> bool:
        """This looks only at what the seat has seen, or the refusal itself would tell."""
        if self.seat is None or not self.has_secrets:
            return False
        for before, action, after, journal, _ in (event for step in steps for event in step):
            assert before and action
            if any(self.seat in one.seats for one in journal.revealed) or after.over:
                return True
            move = action.move
            if move.kind is MoveKind.CHANCE:
                return True
            if move.kind is MoveKind.DECISION and self.engine.actor(before, move) != self.seat:
                return True
        return False
