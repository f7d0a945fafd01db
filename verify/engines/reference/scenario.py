"""Playing a model by hand, in tests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Self, TypeVar, cast

from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import narrate
from verify.engines.reference.replay import action_of, why_not
from verify.language.game import Game
from verify.language.names import kebab
from verify.language.sheet import Question
from verify.model.actions import Action
from verify.model.model import Model
from verify.results.trace import Step, written
from verify.support.errors import VerifyError

G = TypeVar("G", bound=Game)


class Scenario(Generic[G]):
    """A game in progress. A test may arrange `game` as it likes, and then play moves on it."""

    def __init__(
        self,
        game: type[G],
        players: int | None = None,
        *,
        readings: Iterable[Question] = (),
        variant: str | None = None,
        settings: Mapping[str, int] | None = None,
        unknowns: Mapping[str, Sequence[int]] | None = None,
    ) -> None:
        model = Model(game)
        setup = model.setup(
            players, variant=variant, settings=settings, unknowns=unknowns, readings=readings
        )
        self._engine = Engine(model, setup)
        self._events: list[Event] = []
        self.game = cast(G, self._engine.start(self._events.append))

    def play(self, move: Callable[..., None], *arguments: Any) -> Self:
        """Make a move, such as `play(MyGame.give, 1)`, and the automatic steps that follow."""
        action = self._action(move, arguments)
        if refusal := why_not(self._engine, self.game, action):
            raise VerifyError(
                f"'{Step.of(action)}' is illegal: {refusal.reason} ({refusal.where})."
            )
        self.game = cast(G, self._engine.apply(self.game, action, self._events.append))
        return self

    def options(self, move: Callable[..., None]) -> list[tuple[Any, ...]]:
        """The arguments with which a move is legal now."""
        actions = (choice.action for choice in self._engine.legal(self.game))
        return [action.arguments for action in actions if action.move.id == kebab(move.__name__)]

    @property
    def mover(self) -> int | None:
        return self._engine.mover(self.game, self._engine.legal(self.game))

    @property
    def ending(self) -> str | None:
        return self._engine.ending(self.game)

    @property
    def winners(self) -> list[int]:
        return self._engine.winners(self.game)

    @property
    def story(self) -> list[str]:
        return narrate(self._engine, self._events)

    def _action(self, move: Callable[..., None], arguments: tuple[Any, ...]) -> Action:
        known = self._engine.model.moves[kebab(move.__name__)]
        values = dict(zip(known.parameters, map(written, arguments), strict=True))
        return action_of(self._engine.shape, Step(known.id, values))
