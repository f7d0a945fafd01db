"""A game in progress: who plays by hand, what that person may see, and taking moves back."""

from collections.abc import Collection, Iterator, Sequence

from verify.engines.reference.engine import Choice, Event
from verify.engines.reference.playout import Dice, pick, preferred
from verify.engines.reference.replay import Replay
from verify.language.fields import EVERYONE
from verify.language.game import Game
from verify.language.moves import MoveKind
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.structure import ListOf, RecordOf, Structure
from verify.results.trace import Trace
from verify.support.errors import VerifyError


class Session:
    """With a `seat`, that seat alone is played by hand, and only its view is shown."""

    def __init__(
        self,
        run: Replay,
        dice: Dice,
        policy: Policy,
        *,
        seat: int | None = None,
        bots: Collection[int] = (),
        rolls: bool = False,
    ) -> None:
        self.dice, self.policy = dice, policy
        self.seat, self.bots, self.rolls = seat, bots, rolls
        self.resume(run)

    def resume(self, run: Replay) -> None:
        """Go on from the end of a replayed game."""
        for seat in (self.seat, *self.bots):
            run.engine.shape.require_seat(seat)
        if not run.states:
            raise run.fault or AssertionError("a replay has a start or a fault")
        self.engine = run.engine
        self.states, self.events = run.states[:], run.events[: len(run.states)]
        self.actions = run.actions[: len(run.states) - 1]

    @property
    def state(self) -> Game:
        return self.states[-1]

    @property
    def trace(self) -> Trace:
        return Trace.of(self.engine.model, self.engine.setup, self.actions)

    @property
    def mover(self) -> int | None:
        return self.engine.mover(self.state, self.engine.legal(self.state))

    @property
    def offered(self) -> Sequence[Choice]:
        """The legal moves, unless they would show what the seat cannot see."""
        return self.engine.legal(self.state) if self.seat in (None, self.mover) else ()

    @property
    def has_secrets(self) -> bool:
        shape = self.engine.shape
        hidden = any(audience is not EVERYONE for audience in _audiences(shape.structure))
        return hidden or any(one.secret for each in shape.parameters.values() for one in each)

    def is_by_hand(self, state: Game) -> bool:
        mover = self.engine.mover(state, self.engine.legal(state))
        if self.seat is not None:
            return mover == self.seat
        return not self.rolls if mover is None else mover not in self.bots

    def suggest(self) -> Action:
        """What a bot or luck would do."""
        return pick(self.liked(), self.dice)

    def liked(self) -> Sequence[Choice]:
        return preferred(self.policy, self.state, self.engine.legal(self.state))

    def make(self, action: Action) -> None:
        events: list[Event] = []
        after = self.engine.apply(self.state, action, events.append)
        self.actions.append(action)
        self.events.append(events)
        self.states.append(after)

    def undo(self, anyway: bool = False) -> list[list[Event]]:
        """Go back to the last move that was made by hand, and give the steps that are gone."""
        earlier = (n for n in reversed(range(len(self.actions))) if self.is_by_hand(self.states[n]))
        if (steps := next(earlier, None)) is None:
            raise VerifyError("There is no move to take back.")
        gone = self.events[steps + 1 :]
        if not anyway and self._may_have_shown(gone):
            raise VerifyError(
                "What has happened since may have told you about hidden cards. "
                "`undo anyway` takes it back all the same."
            )
        del self.actions[steps:], self.states[steps + 1 :], self.events[steps + 1 :]
        return gone

    def _may_have_shown(self, steps: list[list[Event]]) -> bool:
        """This looks only at what the seat has seen, or the refusal itself would tell."""
        if self.seat is None or not self.has_secrets:
            return False
        for before, action, after, journal, _ in (event for step in steps for event in step):
            assert before and action
            if journal.revealed or after.over:
                return True
            move = action.move
            if move.kind is MoveKind.CHANCE:
                return True
            if move.kind is MoveKind.DECISION and self.engine.actor(before, move) != self.seat:
                return True
        return False


def _audiences(part: Structure) -> Iterator[object]:
    yield part.seen_by
    if isinstance(part, ListOf):
        yield from _audiences(part.item)
    elif isinstance(part, RecordOf):
        for field in part.fields.values():
            yield from _audiences(field)
