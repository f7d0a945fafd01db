"""Each `seen_by` and `noticed_by` as a function, which is run and translated like any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from verify.language.audiences import EVERYONE, NOBODY, OTHERS, OWNER, TEAM, SeenBy, Visibility
from verify.model.source import Source, source_of
from verify.support.errors import Location, ModelError

T = TypeVar("T")
OWNED = (OWNER, OTHERS, TEAM)


def _everyone(game: Any, seat: int) -> bool:
    return True


def _nobody(game: Any, seat: int) -> bool:
    return False


def _owner(game: Any, seat: int, owner: int) -> bool:
    return seat == owner


def _others(game: Any, seat: int, owner: int) -> bool:
    return seat != owner


def _team(game: Any, seat: int, owner: int) -> Any:
    return game.team_of(seat) == game.team_of(owner)


_RULES = {EVERYONE: _everyone, NOBODY: _nobody, OWNER: _owner, OTHERS: _others, TEAM: _team}


@dataclass(frozen=True)
class Audience:
    """Its function takes the game, a seat, and some of the things that are given for it.

    Those are a field's indexes, from the outermost; or a move's actor and then its arguments.
    """

    declared: SeenBy
    takes: tuple[int, ...] = ()

    @property
    def function(self) -> Any:
        return _RULES[self.declared] if isinstance(self.declared, Visibility) else self.declared

    @property
    def source(self) -> Source:
        return source_of(self.function)

    @property
    def is_fixed(self) -> bool:
        """Whether it is the same in every state."""
        return self.declared in (EVERYONE, OWNER, OTHERS, NOBODY)

    def taken(self, given: Sequence[T]) -> list[T]:
        return [given[at] for at in self.takes]

    def includes(self, game: object, seat: int, given: Sequence[object]) -> bool:
        return bool(self.function(game, seat, *self.taken(given)))


def field_audience(declared: SeenBy, by_seat: Sequence[bool], name: str, at: Location) -> Audience:
    """`by_seat` says of each container around the field whether it is a `BySeat`."""
    if declared in OWNED:
        if not any(by_seat):
            raise ModelError(at, f"{name} has no owner", "put it inside a BySeat[…].")
        return Audience(declared, (by_seat.index(True),))
    if len(further := _further(declared)) > len(by_seat):
        fix = "take (game, seat), and then at most an index for each container around the field."
        raise ModelError(at, f"the seen_by of {name} takes too many parameters", fix)
    return Audience(declared, tuple(range(len(further))))


def move_audience(declared: SeenBy, parameters: Sequence[str], at: Location) -> Audience:
    names = ["actor", *parameters]
    wanted = ["actor"] if declared in OWNED else _further(declared)
    for name in (name for name in wanted if name not in names):
        fix = "take (game, seat), and then `actor` or parameters of the move, by their names."
        raise ModelError(at, f"who sees this move depends on {name}, which it does not have", fix)
    return Audience(declared, tuple(map(names.index, wanted)))


def _further(declared: SeenBy) -> list[str]:
    if isinstance(declared, Visibility):
        return []
    source = source_of(declared)
    if len(names := [one.arg for one in source.tree.args.args]) < 2:
        fix = "write it like `lambda game, seat: game.over or seat == game.dealer`."
        raise ModelError(source.where, "this function must take the game and a seat", fix)
    return names[2:]
