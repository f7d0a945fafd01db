"""Each single cell, bag and row of a state, such as `hands[1]`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from verify.language.names import words
from verify.model.structure import Leaf, ListOf, RecordOf, Structure


@dataclass(frozen=True, eq=False)
class Spot:
    part: Leaf
    name: str
    at: tuple[int, ...]
    """Its position in each container around it."""
    keys: tuple[object, ...]
    """The same, as the model indexes them."""
    path: tuple[str | int, ...]

    def value_in(self, game: object) -> Any:
        value: Any = game
        for step in self.path:
            value = vars(value)[step] if isinstance(step, str) else value._items[step]
        return value

    def is_seen(self, game: object, seat: int) -> bool:
        return self.part.audience.includes(game, seat, self.keys)


def spots_of(
    part: Structure, name: str = "", keys: tuple[object, ...] = (), path: tuple[str | int, ...] = ()
) -> Iterator[Spot]:
    if isinstance(part, RecordOf):
        for field, inner in part.fields.items():
            yield from spots_of(inner, f"{name}.{field}".lstrip("."), keys, (*path, field))
    elif isinstance(part, ListOf):
        for at in range(part.length):
            key = part.keys.decode(at) if part.keys else at
            yield from spots_of(part.item, f"{name}[{words(key)}]", (*keys, key), (*path, at))
    else:
        yield Spot(part, name, tuple(one for one in path if isinstance(one, int)), keys, path)
