"""Fixed-size containers of state, which check each value that is stored in them."""

import sys
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, Self, TypeVar

from verify.language.faults import Fault, FaultKind
from verify.language.sorts import Sort

K = TypeVar("K")
T = TypeVar("T")


class Indexed(Generic[T]):
    """`sort` is None where the items are containers, which are changed and never replaced."""

    def __init__(self, name: str, items: list[T], sort: Sort | None, keys: Sort | None) -> None:
        self._name, self._items, self._sort, self._keys = name, items, sort, keys

    def __len__(self) -> int:
        return len(self._items)

    def __repr__(self) -> str:
        return repr(self._items)

    def __copy__(self) -> Self:
        nested: list[Any] = self._items
        items = nested[:] if self._sort else [item.__copy__() for item in nested]
        return type(self)(self._name, items, self._sort, self._keys)

    def _store(self, position: int, value: T) -> None:
        if self._sort is None:
            raise TypeError(f"the parts of {self._name} can be changed, but not replaced")
        self._items[position] = self._sort.checked(value, self._name)


class Array(Indexed[T]):
    """A fixed number of items, indexed from 0 like a list."""

    def __getitem__(self, index: int) -> T:
        try:
            return self._items[index]
        except IndexError:
            raise Fault(FaultKind.RANGE, f"{self._name} has no position {index}") from None

    def __setitem__(self, index: int, value: T) -> None:
        self[index]
        self._store(index, value)

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)


class BySeat(Array[T]):
    """One item for each seat."""


class ByKind(Indexed[T], Generic[K, T]):
    """One item for each member of an enum or each kind of a piece."""

    _keys: Sort

    def __getitem__(self, kind: K) -> T:
        return self._items[self._keys.positions[kind]]

    def __setitem__(self, kind: K, value: T) -> None:
        self._store(self._keys.positions[kind], value)


class Record:
    """A part of the state with fields of its own, declared as a game's are."""

    _namespace: ClassVar[dict[str, Any]] = {}
    _file: ClassVar[str] = ""
    _sorts: dict[str, Sort]
    _fields: tuple[str, ...]
    _nested: tuple[str, ...]

    def __init_subclass__(cls) -> None:
        # A workspace's modules leave `sys.modules` once loaded, and annotations are read later.
        cls._namespace = vars(sys.modules[cls.__module__])
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_name in ("__init_subclass__", "__new__"):
            frame = frame.f_back
        cls._file = frame.f_code.co_filename

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._sorts:
            raise AttributeError(f"'{name}' is not a declared field that holds a single value")
        self.__dict__[name] = self._sorts[name].checked(value, name)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        fields = twin.__dict__
        fields.update(self.__dict__)
        for name in self._nested:
            fields[name] = fields[name].__copy__()
        return twin
