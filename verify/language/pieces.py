"""Cards and other pieces: frozen records with a finite list of kinds."""

import dataclasses
from collections.abc import Iterable, Iterator
from typing import Any, Self, TypeVar, dataclass_transform

from verify.language.faults import Fault, FaultKind
from verify.language.names import words

T = TypeVar("T")


class PieceType(type):
    """Makes a piece class iterable like an enum, with one instance per kind."""

    _kinds: dict[tuple[object, ...], Any] | None
    _listing: bool

    def __init__(cls, *arguments: Any) -> None:
        super().__init__(*arguments)
        cls._kinds, cls._listing = None, False
        dataclasses.dataclass(frozen=True, eq=False)(cls)  # type: ignore[arg-type]

    def __call__(cls, *arguments: Any, **named: Any) -> Any:
        piece = super().__call__(*arguments, **named)
        if cls._listing:
            return piece
        if (known := cls._by_fields().get(fields_of(piece))) is None:
            raise Fault(FaultKind.RANGE, f"there is no such {cls.__name__}")
        return known

    def __iter__(cls: type[T]) -> Iterator[T]:
        return iter(cls._by_fields().values())  # type: ignore[attr-defined, no-any-return]

    def __len__(cls) -> int:
        return len(cls._by_fields())

    def __bool__(cls) -> bool:
        return True

    def _by_fields(cls) -> dict[tuple[object, ...], Any]:
        if cls._kinds is None:
            cls._listing = True
            try:
                kinds: dict[tuple[object, ...], Any] = {}
                for kind in cls.kinds():  # type: ignore[attr-defined]
                    if type(twin := kinds.setdefault(fields_of(kind), kind)) is not type(kind):
                        names = f"a {type(twin).__name__} and a {type(kind).__name__}"
                        raise ValueError(f"{names} have the same fields, {fields_of(kind)}")
                cls._kinds = kinds
            finally:
                cls._listing = False
        return cls._kinds


@dataclass_transform(frozen_default=True)
class Piece(metaclass=PieceType):
    """A card, tile or token. Declare its fields, and list its kinds in `kinds`.

    `str(piece)` names it in narration and traces. Optional properties say how it looks:
    `back` (what all see while it is face down), `face` (a short text) and `tint` (a CSS colour).
    """

    @classmethod
    def kinds(cls) -> Iterable[Self]:
        raise NotImplementedError(f"{cls.__name__} needs a class method `kinds` that lists them")

    def __str__(self) -> str:
        return " ".join(words(value) for value in fields_of(self) if value is not None)


def fields_of(piece: Any) -> tuple[object, ...]:
    return tuple(getattr(piece, name) for name in piece.__match_args__)


def back_of(kind: object) -> str:
    return str(getattr(kind, "back", "card"))
