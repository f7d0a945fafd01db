"""Places where cards lie: unordered in a bag, or ordered in a row."""

from collections.abc import Iterator
from itertools import compress
from typing import Generic, Self, TypeVar

from verify.language.faults import Fault, FaultKind
from verify.language.names import words
from verify.language.sorts import Sort

K = TypeVar("K")


class Zone(Generic[K]):
    """What bags and rows share: a count for each kind."""

    def __init__(self, name: str, sort: Sort, copies: int) -> None:
        self._name, self._sort, self._copies = name, sort, copies
        self._counts = [0] * len(sort.kinds)

    def count(self, kind: K) -> int:
        return self._counts[self._sort.positions[kind]]

    def clear(self) -> None:
        self._counts = [0] * len(self._counts)

    def move_all(self, to: "Bag[K]") -> None:
        """Empty this zone into a bag."""
        counts = self._counts
        self.clear()
        for kind, count in zip(self._sort.kinds, counts, strict=True):
            if count:
                to.add(kind, count)

    def remove(self, kind: K) -> None:
        raise NotImplementedError

    def move(self, kind: K, to: "Bag[K] | Row[K]") -> None:
        """Take one card out, and put it into a bag or at the end of a row."""
        self.remove(kind)
        (to.append if isinstance(to, Row) else to.add)(kind)

    def __contains__(self, kind: K) -> bool:
        return self.count(kind) > 0

    def __len__(self) -> int:
        return sum(self._counts)

    def __iter__(self) -> Iterator[K]:
        counts = self._counts
        for at in compress(range(len(counts)), counts):
            yield from [self._sort.kinds[at]] * counts[at]

    def __str__(self) -> str:
        return ", ".join(map(words, self)) or "nothing"

    def __repr__(self) -> str:
        return f"[{', '.join(map(words, self))}]"

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin._name, twin._sort, twin._copies = self._name, self._sort, self._copies
        twin._counts = self._counts[:]
        return twin

    def _put(self, kind: K, copies: int) -> None:
        position = self._sort.positions[kind]
        if copies < 0:
            raise Fault(FaultKind.RANGE, f"cannot put {copies} cards into {self._name}")
        if self._counts[position] + copies > self._copies:
            message = f"{self._name} would hold more than {self._copies} of {words(kind)}"
            raise Fault(FaultKind.RANGE, message)
        self._counts[position] += copies

    def _take(self, kind: K, copies: int) -> None:
        position = self._sort.positions[kind]
        if copies < 0:
            raise Fault(FaultKind.RANGE, f"cannot take {copies} cards from {self._name}")
        if self._counts[position] < copies:
            raise Fault(FaultKind.EMPTY_ZONE, f"{self._name} has no {words(kind)} left to take")
        self._counts[position] -= copies


class Bag(Zone[K]):
    """Cards in no order. A face-down pile is a bag, and drawing from it is a chance move."""

    def add(self, kind: K, copies: int = 1) -> None:
        self._put(kind, copies)

    def remove(self, kind: K, copies: int = 1) -> None:
        self._take(kind, copies)


class Row(Zone[K]):
    """Cards in the order in which they were laid."""

    def __init__(self, name: str, sort: Sort, copies: int, capacity: int) -> None:
        super().__init__(name, sort, copies)
        self._capacity = capacity
        self._cards: list[K] = []

    def append(self, kind: K) -> None:
        if len(self._cards) == self._capacity:
            message = f"{self._name} would hold more than {self._capacity} cards"
            raise Fault(FaultKind.RANGE, message)
        self._put(kind, 1)
        self._cards.append(kind)

    def pop(self, index: int = -1) -> K:
        self._take(self[index], 1)
        return self._cards.pop(index)

    def remove(self, kind: K) -> None:
        """Take out the earliest card of this kind."""
        self._take(kind, 1)
        self._cards.remove(kind)

    def remove_last(self, kind: K) -> None:
        """Take out the latest card of this kind."""
        self._take(kind, 1)
        del self._cards[-1 - self._cards[::-1].index(kind)]

    def clear(self) -> None:
        super().clear()
        self._cards = []

    def __getitem__(self, index: int) -> K:
        if not -len(self._cards) <= index < len(self._cards):
            raise Fault(FaultKind.EMPTY_ZONE, f"{self._name} has no card at position {index}")
        return self._cards[index]

    def __len__(self) -> int:
        return len(self._cards)

    def __iter__(self) -> Iterator[K]:
        return iter(self._cards)

    def __copy__(self) -> Self:
        twin = super().__copy__()
        twin._capacity, twin._cards = self._capacity, self._cards[:]
        return twin
