"""What each cell of a state is called, in the model's own words."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.compiler.ir.layout import Layout
from verify.language.names import words
from verify.language.sorts import Sort
from verify.model.structure import Cell, Leaf, RowOf


class Label(NamedTuple):
    text: str
    sort: Sort | None = None
    """None for a count or a length."""
    zone: str = ""
    """The bag or row, for a count of one kind in it."""

    def show(self, code: int) -> str:
        return words(self.sort.decode(code)) if self.sort and code in self.sort.codes else str(code)


def labels(layout: Layout) -> dict[int, Label]:
    """By position. The outcome has none."""
    found: dict[int, Label] = {}
    for spot in layout.shape.spots:
        found.update(zip(layout.positions(spot), _labels(spot.part, spot.name), strict=True))
    return dict(sorted(found.items(), key=lambda pair: pair[0]))


def _labels(part: Leaf, name: str) -> Iterator[Label]:
    if isinstance(part, Cell):
        yield Label(name, part.sort)
        return
    if isinstance(part, RowOf):
        yield Label(f"len({name})")
        yield from (Label(f"{name}[{at}]", part.sort) for at in range(part.capacity))
    yield from (Label(f"{name}.count({words(kind)})", zone=name) for kind in part.sort.kinds)
