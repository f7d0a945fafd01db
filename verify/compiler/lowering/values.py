"""What a Python expression stands for while it is being lowered.

No value is ever changed. The most common ones are not frozen, since that makes them slow to build.
"""

import functools
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from types import NoneType
from typing import Any, TypeAlias

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local
from verify.compiler.lowering.heaps import Heap
from verify.language.sorts import NONE, Sort
from verify.model.annotations import is_kind_class
from verify.model.structure import Structure
from verify.support.hashes import digest


@dataclass(eq=False, slots=True)
class Static:
    """Any Python object that is known now."""

    value: Any


@dataclass(unsafe_hash=True, slots=True)
class Scalar:
    """A number, truth or kind that is known only in play, as its code."""

    code: Expr
    of: Any = int
    optional: bool = False


@dataclass(unsafe_hash=True, slots=True)
class Group:
    """A tuple."""

    items: "tuple[Value, ...]"


@dataclass(unsafe_hash=True, slots=True)
class Place:
    """The game or a container in its state."""

    part: Structure
    indexes: tuple[Expr, ...] = ()
    before: bool = False


@dataclass(frozen=True)
class Span:
    """A range."""

    start: Expr
    times: Expr
    step: int


@dataclass(frozen=True)
class Picked:
    """A subset: for each position, whether it is in."""

    positions: range
    truths: tuple[Expr, ...]


@dataclass(frozen=True)
class Pointer:
    """A list, by its number in a heap. Two names for one list hold the same pointer."""

    heap: Heap
    number: Expr


@dataclass(frozen=True)
class Sparse:
    """A tuple of some of `times` candidates. `find(codes, n)` gives one, and whether it is in."""

    times: int
    find: "Callable[[tuple[Expr, ...], Expr], tuple[Value, Expr]]"
    codes: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Allowance:
    """A `Limit`, with the rounds that it has left."""

    left: Local
    made_within: tuple[object, ...]


@dataclass(unsafe_hash=True, slots=True)
class Method:
    receiver: "Value"
    name: str


@dataclass(frozen=True)
class Text:
    """A string that is known only in play. It can be narrated, and nothing else.

    Equal codes mean equal strings: each piece is a tag, and then the codes that its tag calls for.
    """

    codes: tuple[Expr, ...] | None = None
    """None if it is built up in a loop."""


@dataclass(frozen=True)
class Unusable:
    """A variable that has no one value here. Reading it is refused."""

    reason: str
    fix: str


Value: TypeAlias = (
    Static
    | Scalar
    | Group
    | Place
    | Span
    | Picked
    | Pointer
    | Sparse
    | Allowance
    | Method
    | Text
    | Unusable
)
REFUSED = Unusable("this comes from a line that was refused", "mend that line.")
NOTHING = Static(None)
MOST_NUMBER = 2**62
_listing = functools.lru_cache(maxsize=1024)(Sort.listing)


def known(value: object) -> Value:
    """A Python object as a value."""
    if type(value) is tuple:
        return Group(tuple(map(known, value)))
    if isinstance(value, range) and max(abs(value.start), abs(value.stop)) < MOST_NUMBER:
        return Span(Const(value.start), Const(len(value)), value.step)
    return Static(value)


def scalar(code: Expr, of: Any = int, optional: bool = False) -> Value:
    """A code as a value; static if it is constant."""
    if code.low != code.high:
        return Scalar(code, of, optional and code.low < 0)
    if of is NoneType or (optional and code.low == NONE):
        return NOTHING
    return Static(code.low if of is int else _listing(of).kinds[code.low])


def truth_value(code: Expr) -> Value:
    return scalar(code, bool)


def as_scalar(value: Value) -> Scalar | None:
    if not isinstance(value, Static):
        return value if isinstance(value, Scalar) else None
    constant, of = value.value, type(value.value)
    if constant is None:
        return Scalar(Const(NONE), NoneType, True)
    if of in (int, bool):
        return Scalar(Const(int(constant)), of) if abs(constant) <= MOST_NUMBER else None
    # The most basic class that lists it, so that a joker and a plain card are of one type.
    for base in reversed(of.__mro__) if is_kind_class(of) else ():
        if (code := codes_by_identity(base).get(id(constant))) is not None:
            return Scalar(Const(code), base)
    return None


@functools.lru_cache(maxsize=1024)
def codes_by_identity(of: Any) -> Mapping[int, int]:
    """Empty for a class that lists no kinds. No `__eq__` or `__hash__` of the model is asked."""
    with suppress(Exception):
        return {id(kind): code for code, kind in enumerate(of)} if is_kind_class(of) else {}
    return {}


def common_type(scalars: list[Scalar]) -> tuple[Any, bool] | None:
    """The type and the optionality of a variable that can hold each of these."""
    types = {one.of for one in scalars} - {NoneType}
    optional = any(one.optional for one in scalars)
    if types == {int, bool}:
        types = {int}
    if len(types) > 1 or (optional and any(s.code.low < 0 and not s.optional for s in scalars)):
        return None
    return next(iter(types), NoneType), optional


def same(a: Value, b: Value) -> bool:
    if isinstance(a, Static) and isinstance(b, Static):
        plain = type(a.value) is type(b.value) and isinstance(a.value, int | str)
        return a.value is b.value or (plain and a.value == b.value)
    return a == b


def is_text(value: Value) -> bool:
    return isinstance(value, Text) or (isinstance(value, Static) and isinstance(value.value, str))


def tag(*words: object) -> Const:
    """Never 0, which pads a shorter text."""
    return Const(1 + int(digest(list(map(str, words)))[:12], 16))


def text_codes(text: Value) -> tuple[Expr, ...] | None:
    assert isinstance(text, Text | Static)
    return text.codes if isinstance(text, Text) else (tag(text.value),)


def concatenated(texts: Iterable[Value]) -> Text:
    pieces = list(map(text_codes, texts))
    return Text(None if None in pieces else tuple(code for one in pieces for code in one or ()))


def is_none(value: Scalar) -> Expr:
    return ops.eq(value.code, Const(NONE)) if value.optional else ops.FALSE
