"""Cards and other pieces: frozen records with a finite list of kinds."""

import dataclasses
import inspect
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any, Self, TypeVar, dataclass_transform

from verify.language.faults import Fault, FaultKind
from verify.language.names import words
from verify.support.errors import ModelError

T = TypeVar("T")


class PieceType(type):
    """Makes a piece class iterable like an enum, with one instance per kind."""

    _kinds: dict[tuple[object, ...], Any] | None
    _listing: bool
    _takes_more: bool
    """Whether making one takes other arguments than the fields that tell kinds apart."""

    def __init__(cls, *arguments: Any) -> None:
        super().__init__(*arguments)
        cls._kinds, cls._listing = None, False
        dataclasses.dataclass(frozen=True, eq=False)(cls)  # type: ignore[arg-type]
        of: Any = cls
        plain = [one.name for one in dataclasses.fields(of) if one.init and not one.kw_only]
        cls._takes_more = list(inspect.signature(of.__init__).parameters)[1:] != plain

    def __call__(cls, *arguments: Any, **named: Any) -> Any:
        piece = super().__call__(*arguments, **named)
        if cls._listing:
            return piece
        known = cls._by_fields().get(fields_of(piece))
        if known is None or (cls._takes_more and _difference(piece, known, _VALUES)):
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
                    if twin is not kind and type(kind)._takes_more:
                        _refuse_merging(kind, twin)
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


_VALUES = (int, float, str, tuple, frozenset, Enum, Piece, type(None))
"""Other objects may be made anew with each piece, and so differ though the kind is the same."""


def _difference(piece: Piece, twin: Piece, among: tuple[type, ...] = (object,)) -> str | None:
    """An attribute in which two pieces with the same fields differ."""
    own = (name for name, value in vars(piece).items() if isinstance(value, among))
    return next((name for name in own if getattr(piece, name) != getattr(twin, name, None)), None)


def _refuse_merging(kind: Piece, twin: Piece) -> None:
    if name := _difference(kind, twin) or _difference(twin, kind):
        reason = f"two kinds of {type(kind).__name__} differ only in {name}, and would become one"
        fix = f"declare `{name}` as a plain field: not keyword-only, nor set by a method."
        raise ModelError(None, reason, fix)


def back_of(kind: object) -> str:
    return str(getattr(kind, "back", "card"))
