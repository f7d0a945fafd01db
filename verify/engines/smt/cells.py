"""What each cell of a state is called, in the model's own words."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.compiler.ir.layout import Layout
from verify.language.names import words
from verify.language.sorts import Sort
from verify.model.structure import Cell, ListOf, RecordOf, RowOf, Structure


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
    return dict(sorted(_labels(layout, layout.shape.structure, "", ()), key=lambda pair: pair[0]))


def _labels(
    layout: Layout, part: Structure, path: str, indexes: tuple[int, ...]
) -> Iterator[tuple[int, Label]]:
    if isinstance(part, RecordOf):
        for name, field in part.fields.items():
            yield from _labels(layout, field, f"{path}.{name}" if path else name, indexes)
    elif isinstance(part, ListOf):
        for at in range(part.length):
            key = words(part.keys.decode(at)) if part.keys else at
            yield from _labels(layout, part.item, f"{path}[{key}]", (*indexes, at))
    elif isinstance(part, Cell):
        yield layout.cells[part].position(indexes), Label(path, part.sort)
    else:
        for at, kind in enumerate(part.sort.kinds):
            label = Label(f"{path}.count({words(kind)})", zone=path)
            yield layout.counts(part).position((*indexes, at)), label
        if isinstance(part, RowOf):
            row = layout.rows[part]
            yield row.length.position(indexes), Label(f"len({path})")
            for at in range(part.capacity):
                yield row.slots.position((*indexes, at)), Label(f"{path}[{at}]", part.sort)
