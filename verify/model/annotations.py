"""Reading type annotations."""

import types
import typing
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, Flag
from typing import Annotated, Any, get_args, get_origin

from verify.language.names import id_of
from verify.language.pieces import Piece, fields_of
from verify.language.sorts import Sort
from verify.support.errors import Location, ModelError


@dataclass(frozen=True)
class Hint:
    """An annotation without its wrappers: `Secret[Seat | None]` is `int` with three flags."""

    base: Any
    arguments: tuple[Any, ...] = ()
    optional: bool = False
    marks: frozenset[object] = frozenset()


def read_hint(annotation: Any, namespace: dict[str, Any], where: Location) -> Hint:
    # Only a class may annotate with ClassVar, so a class has to carry the annotation.
    holder = type("Holder", (), {"__annotations__": {"it": annotation}})
    try:
        annotation = typing.get_type_hints(holder, namespace, {}, include_extras=True)["it"]
    except (NameError, TypeError, SyntaxError) as error:
        fix = "import or define the type in this file."
        raise ModelError(where, f"cannot read the annotation: {error}", fix) from error
    optional, marks = False, set[object]()
    while True:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated:
            annotation = arguments[0]
            marks.update(mark for mark in arguments[1:] if isinstance(mark, str))
        elif origin in (typing.Union, types.UnionType) and arguments[1:] == (types.NoneType,):
            annotation, optional = arguments[0], True
        else:
            return Hint(origin or annotation, arguments, optional, frozenset(marks))


def is_kind_class(of: object) -> bool:
    return isinstance(of, type) and issubclass(of, Enum | Piece)


def kind_sort(of: Any, optional: bool, where: Location) -> Sort:
    """The sort of an enum or piece class, once it is known to be fit for use."""
    if not is_kind_class(of) or issubclass(of, int | str):
        reason = f"{getattr(of, '__name__', of)} is not a type of the rules language"
        fix = "use int, bool, Seat, a plain Enum or a Piece, or one of them `| None`."
        raise ModelError(where, reason, fix)
    try:
        ids = [id_of(kind) for kind in of]
    except ModelError as error:
        raise ModelError(error.where or where, error.reason, error.fix) from error
    except Exception as error:
        raise ModelError(where, f"cannot list the kinds: {error}", "mend `kinds`.") from error
    bases = dict.fromkeys(base for one in (of, *map(type, of)) for base in one.__mro__)
    for base in (base for base in bases if base not in (Enum, Piece, object)):
        for name in ("__bool__", "__len__", "__eq__", "__ne__"):
            if name in vars(base):
                reason = f"{base.__name__} defines {name}, which only CPython would heed"
                raise ModelError(where, reason, "give that method a plain name, and call it.")
    for enum in dict.fromkeys(_enums_in(of)):
        _refuse_aliases(enum, where)
    if not ids or len(set(ids)) < len(ids):
        fix = "list at least one, and let `__str__` give each its own letters and digits."
        raise ModelError(where, f"the kinds of {of.__name__} cannot be told apart by name", fix)
    return Sort.listing(of, optional)


def _enums_in(values: Iterable[object]) -> Iterator[type[Enum]]:
    for value in values:
        if isinstance(value, Enum) and not isinstance(value, Flag):
            yield type(value)
        elif isinstance(value, Piece | tuple | frozenset):
            yield from _enums_in(fields_of(value) if isinstance(value, Piece) else value)


def _refuse_aliases(of: type[Enum], where: Location) -> None:
    for name, member in of.__members__.items():
        if name != member.name:
            reason = f"{of.__name__}.{name} has the value of {member.name}, so the two are one kind"
            fix = (
                "give each member its own value, such as auto(), and keep points in a property "
                f"or a dict. For a second name, write `{name} = {of.__name__}.{member.name}` "
                "below the class."
            )
            raise ModelError(where, reason, fix)


def scalar_sort(hint: Hint, players: int, bounds: tuple[int, int] | None, where: Location) -> Sort:
    if hint.base is bool:
        return Sort.listing(bool, hint.optional)
    if hint.base is not int:
        return kind_sort(hint.base, hint.optional, where)
    if "seat" in hint.marks:
        return Sort(int, 0, players - 1, hint.optional, is_seat=True)
    if bounds is None:
        fix = "declare a field as `number(low, high)`, a parameter with `among={name: range(…)}`."
        raise ModelError(where, "this number has no range", fix)
    low, high = bounds
    if not -(2**31) <= low <= high < 2**31:
        fix = "give a range that holds a number, within ±2,147,483,647."
        raise ModelError(where, f"the range {low} to {high} is empty or too wide", fix)
    if hint.optional and low != 0:
        raise ModelError(where, "an optional number must start at 0", "give it the low end 0.")
    return Sort(int, low, high, hint.optional)
