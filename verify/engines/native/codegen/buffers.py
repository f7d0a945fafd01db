"""The memory that Python and kernels share. To a kernel, each of these is an address."""

import ctypes
import inspect
import math
from collections.abc import Iterable, Iterator
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Self,
    TypeAlias,
    TypeVar,
    dataclass_transform,
    overload,
)

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.codegen.jit import Code

T = TypeVar("T")
FaultCode: TypeAlias = Annotated[int, "differs from process to process"]
_MARGIN_BITS = 8 * 128
"""Kept free around each buffer, so that two threads never write to one cache line."""
_LINE_BYTES = 64


class Buffer:
    """Signed numbers in a row. Nothing checks a kernel's indexes. `buffer[n:]` is the rest."""

    bits: ClassVar[int]

    def __init__(self, array: NDArray[Any]) -> None:
        """Shares the array's memory."""
        assert array.flags.c_contiguous and array.itemsize * 8 == self.bits
        self.array = array
        self.address: int = array.ctypes.data

    @classmethod
    def zeros(cls, *shape: int) -> Self:
        """They start at a cache line. The system lends the memory only as it is touched."""
        margin, count = _MARGIN_BITS // cls.bits, math.prod(shape)
        whole = np.zeros(count + 3 * margin, f"int{cls.bits}")
        first = margin + -whole.ctypes.data % _LINE_BYTES // whole.itemsize
        return cls(whole[first : first + count].reshape(shape))

    @classmethod
    def of(cls, numbers: Any) -> Self:
        buffer = cls.zeros(*np.shape(numbers))
        buffer.array[...] = numbers
        return buffer

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> int | Self:
        found = self.array.reshape(-1)[index]
        return type(self)(found) if isinstance(index, slice) else int(found)

    def __setitem__(self, index: int, value: int) -> None:
        self.array.reshape(-1)[index] = value


class Words(Buffer):
    bits = 64


class Halves(Buffer):
    bits = 32


class Bytes(Buffer):
    bits = 8


class Routine:
    """A function of a model. It puts its results in `out`, and returns a fault's code or 0.

    `number` stands for its arguments: a seat, or the position of an action within its move.
    `other` is the state before a step, for a property of steps.
    """

    def __init__(self, code: Code) -> None:
        self.code, self.address = code, code.address

    def __call__(self, state: Words, config: Words, other: Words, number: int, out: Words) -> int:
        pointers = [ctypes.c_int64] * 5
        call = ctypes.CFUNCTYPE(ctypes.c_int64, *pointers)(self.address)
        return int(call(*map(word_of, (state, config, other, number, out))))


class Hook(Routine):
    """A kernel, for one that cannot import it. Only kernels call it."""

    def __call__(self, *words: Any) -> int:
        raise NotImplementedError


class PointerArray(Generic[T]):
    """Structs, routines or tables in a row. None is a false item, at which a loop stops."""

    def __init__(self, items: Iterable[T | None]) -> None:
        self.items: list[Any] = list(items)
        self._words = Words.of([*map(word_of, self.items), 0])
        self.address = self._words.address

    def __getitem__(self, index: int) -> T:
        item: T = self.items[index]
        return item

    def __iter__(self) -> Iterator[T]:
        return iter(self.items)


@dataclass_transform(kw_only_default=True, eq_default=False)
class Struct:
    """Annotated fields of one word each. What a field points to lives as long as the struct."""

    fields: ClassVar[dict[str, tuple[int, Any]]]
    """The position and the type of each."""

    def __init_subclass__(cls) -> None:
        cls.fields = {}
        for position, (name, kind) in enumerate(inspect.get_annotations(cls).items()):
            cls.fields[name] = position, kind
            setattr(cls, name, _Field(name, position, kind, getattr(cls, name, 0)))

    def __init__(self, **values: Any) -> None:
        words = Words.zeros(len(self.fields))
        self._words, self.address = words.array, words.address
        for name in {**self.fields, **values}:
            setattr(self, name, values.get(name, vars(type(self))[name].default))


class _Field:
    def __init__(self, name: str, position: int, kind: Any, default: int) -> None:
        self.name, self.position, self.default = name, position, default
        self.is_number = kind in (int, bool, FaultCode)

    def __get__(self, struct: Struct, owner: type) -> Any:
        return int(struct._words[self.position]) if self.is_number else vars(struct)[self.name]

    def __set__(self, struct: Struct, value: Any) -> None:
        vars(struct)[self.name] = value
        struct._words[self.position] = word_of(value)


def word_of(value: Any) -> int:
    """A number as a kernel sees it, or the address of anything else."""
    return ctypes.c_int64(0 if value is None else int(getattr(value, "address", value))).value
