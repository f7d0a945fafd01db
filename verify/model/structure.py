"""The tree of a game's fields, with every size known."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, TypeAlias

from verify.language.audiences import EVERYONE
from verify.language.containers import Array, ByKind, BySeat, Record
from verify.language.faults import MODEL_ERRORS, Fault
from verify.language.fields import Declaration, Setting, Unknown
from verify.language.game import Game
from verify.language.grids import Grid, HexGrid, SquareGrid
from verify.language.sorts import Sort
from verify.language.zones import Bag, Row
from verify.model.annotations import Hint, kind_sort, read_hint, scalar_sort
from verify.model.audiences import Audience, field_audience
from verify.model.source import class_lines
from verify.support.errors import Location, ModelError

MOST_CELLS = 20_000
_LISTS = (Array, BySeat, ByKind, SquareGrid, HexGrid)
_IDLE = ("__str__", "__repr__", "__annotate__", "__annotate_func__")
"""Special methods that never run in play."""


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    """The dotted path of field names, without indexes."""
    label: str
    audience: Audience
    is_marker: bool


@dataclass(frozen=True, eq=False)
class Cell(Part):
    sort: Sort
    start: object


@dataclass(frozen=True, eq=False)
class BagOf(Part):
    sort: Sort
    copies: int


@dataclass(frozen=True, eq=False)
class RowOf(Part):
    sort: Sort
    copies: int
    capacity: int


@dataclass(frozen=True, eq=False)
class ListOf(Part):
    container: type[Array[Any]] | type[ByKind[Any, Any]]
    length: int
    keys: Sort | None
    item: "Structure"

    @property
    def is_grid(self) -> bool:
        """If so, its items are its rows."""
        return issubclass(self.container, Grid)


@dataclass(frozen=True, eq=False)
class RecordOf(Part):
    of: type[Record]
    fields: "dict[str, Structure]"


Leaf: TypeAlias = Cell | BagOf | RowOf
Structure: TypeAlias = Leaf | ListOf | RecordOf


def build(part: Structure) -> Any:
    """A fresh value of this structure."""
    match part:
        case Cell():
            return part.start
        case BagOf():
            return Bag(part.name, part.sort, part.copies)
        case RowOf():
            return Row(part.name, part.sort, part.copies, part.capacity)
        case ListOf(item=item):
            items = [build(item) for _ in range(part.length)]
            sort = item.sort if isinstance(item, Cell) else None
            return part.container(part.name, items, sort, part.keys)
        case RecordOf(fields=fields):
            record = object.__new__(part.of)
            sorts = {name: one.sort for name, one in fields.items() if isinstance(one, Cell)}
            nested = tuple(name for name in fields if name not in sorts)
            vars(record).update({name: build(one) for name, one in fields.items()})
            vars(record).update(_sorts=sorts, _fields=tuple(fields), _nested=nested)
            return record


def snapshot(part: Structure, value: Any) -> object:
    """A hashable value that is equal for equal contents."""
    # `match` on classes would take twice as long, for each state of a search.
    if type(part) is RecordOf:
        fields = vars(value)
        return tuple([snapshot(one, fields[name]) for name, one in part.fields.items()])
    if type(part) is ListOf:
        if type(part.item) is Cell:
            return tuple(value._items)
        return tuple([snapshot(part.item, item) for item in value._items])
    if type(part) is Cell:
        return value
    return tuple(value._counts if type(part) is BagOf else value)


def cell_count(part: Structure) -> int:
    match part:
        case Cell():
            return 1
        case BagOf():
            return len(part.sort.kinds)
        case RowOf():
            return len(part.sort.kinds) + part.capacity + 1
        case ListOf():
            return part.length * cell_count(part.item)
        case RecordOf():
            return sum(map(cell_count, part.fields.values()))


def sized(size: Any, scale: Any, where: Location) -> Any:
    """A size that may be a function of the settings, worked out."""
    try:
        return size(scale) if callable(size) else size
    except Exception as error:
        fix = "let it read only settings and player_count."
        raise ModelError(where, f"cannot work out a size: {error}", fix) from error


class StructureReader:
    """Reads field declarations at one scale: a game that has only its settings and seats."""

    def __init__(self, scale: Game) -> None:
        self.scale = scale
        self.open_records: list[type] = []
        self.boxes = boxes_of(type(scale))

    def game(self) -> RecordOf:
        return self.record(type(self.scale), Part("", "", Audience(EVERYONE), False), ())

    def record(self, of: type[Record], part: Part, by_seat: tuple[bool, ...]) -> RecordOf:
        self.open_records.append(of)
        refuse_special_methods(of)
        fields: dict[str, Structure] = {}
        for name, hint, declared in _declared_fields(of):
            path = f"{part.name}.{name}".lstrip(".")
            if declared.box is not None and part.name:
                fix = "give box= to a field of the game itself, and move the cards on in set_up."
                raise ModelError(declared.where, f"the components cannot start in {path}", fix)
            label = declared.label or name.replace("_", " ")
            audience = Audience(declared.seen_by or part.audience.declared)
            own = Part(path, label, audience, declared.marker or part.is_marker)
            fields[name] = self.read(hint, declared, own, by_seat, of._namespace)
            if sum(map(cell_count, fields.values())) > MOST_CELLS:
                reason = f"with {path} the state has more than {MOST_CELLS:,} numbers"
                raise ModelError(declared.where, reason, "use fewer kinds or shorter arrays.")
        self.open_records.pop()
        return RecordOf(**vars(part), of=of, fields=fields)

    def read(
        self,
        hint: Hint,
        declared: Declaration,
        part: Part,
        by_seat: tuple[bool, ...],
        names: dict[str, Any],
    ) -> Structure:
        where, base = declared.where, hint.base
        is_record = isinstance(base, type) and issubclass(base, Record)
        if base in (*_LISTS, Bag, Row) or is_record:
            wanted = 0 if is_record else 2 if base is ByKind else 1
            if hint.optional or len(hint.arguments) != wanted or base in self.open_records:
                fix = "write it like Bag[Card] or ByKind[Suit, int]: not optional, not in itself."
                raise ModelError(where, f"the type of {part.name} has no fixed size", fix)
        if is_record:
            return self.record(base, part, by_seat)
        if base in _LISTS:
            length, keys, declared = self.extent(hint, declared, part)
            inner = read_hint(hint.arguments[-1], names, where)
            if issubclass(base, Grid):
                inner = Hint(Array, hint.arguments)
            item = self.read(inner, declared, part, (*by_seat, base is BySeat), names)
            return ListOf(**vars(part), container=base, length=length, keys=keys, item=item)
        audience = field_audience(part.audience.declared, by_seat, part.name, where)
        part = replace(part, audience=audience)
        if base in (Bag, Row):
            return self.zone(hint, declared, part)
        return self.cell(hint, declared, part)

    def extent(
        self, hint: Hint, declared: Declaration, part: Part
    ) -> tuple[int, Sort | None, Declaration]:
        if hint.base is BySeat:
            return self.scale.player_count, None, declared
        if hint.base is ByKind:
            keys = kind_sort(hint.arguments[0], False, declared.where)
            return len(keys.kinds), keys, declared
        lengths = declared.length if isinstance(declared.length, tuple) else (declared.length,)
        length = self.count(lengths[0] if lengths else None, "length", declared, part)
        return length, None, replace(declared, length=lengths[1:])

    def zone(self, hint: Hint, declared: Declaration, part: Part) -> BagOf | RowOf:
        sort = kind_sort(hint.arguments[0], False, declared.where)
        if hint.base is Bag:
            if declared.capacity is not None:
                fix = "give copies= alone, and state the limit as a property."
                raise ModelError(declared.where, "only a row has a capacity", fix)
            copies = self.count(declared.copies or self.in_box(sort), "copies", declared, part)
            return BagOf(**vars(part), sort=sort, copies=copies)
        capacity = self.count(declared.capacity, "capacity", declared, part)
        copies = self.count(declared.copies or capacity, "copies", declared, part)
        return RowOf(**vars(part), sort=sort, copies=min(copies, capacity), capacity=capacity)

    def in_box(self, sort: Sort) -> int | None:
        """The most copies of a kind, unless that depends on an unknown."""
        boxes = [one for one in self.boxes if one.of is sort.of]
        with suppress(*MODEL_ERRORS):
            return max(sum(one.copies(self.scale, kind) for one in boxes) for kind in sort.kinds)
        return None

    def cell(self, hint: Hint, declared: Declaration, part: Part) -> Cell:
        where = declared.where
        low, high, start = (
            sized(size, self.scale, where) for size in (declared.low, declared.high, declared.start)
        )
        bounds = (low, high) if isinstance(low, int) and isinstance(high, int) else None
        sort = scalar_sort(hint, self.scale.player_count, bounds, where)
        if start is None and not sort.optional:
            start = sort.decode(min(max(0, sort.low), sort.high))
        try:
            return Cell(**vars(part), sort=sort, start=sort.checked(start, part.name))
        except (Fault, TypeError) as error:
            raise ModelError(where, str(error), "start it at a value that fits.") from error

    def count(self, size: Any, what: str, declared: Declaration, part: Part) -> int:
        value = sized(size, self.scale, declared.where)
        if not isinstance(value, int) or not 0 < value <= MOST_CELLS:
            maker = "state" if what == "length" else "zone"
            fix = f"declare it like `{maker}({what}=5)`, with a number from 1 to {MOST_CELLS:,}."
            if what == "length":
                fix += " A grid, or an array of arrays, takes two: `length=(3, 5)`."
            raise ModelError(declared.where, f"{part.name} needs its {what}", fix)
        return value


class BoxField(NamedTuple):
    """A field in which the components start."""

    name: str
    of: Any
    is_by_seat: bool
    declared: Declaration

    def copies(self, game: Game, kind: object) -> int:
        box: Any = self.declared.box
        return int(box(game, kind) if callable(box) else box) * (
            game.player_count if self.is_by_seat else 1
        )


def boxes_of(game: type[Game]) -> list[BoxField]:
    boxes = []
    for name, hint, declared in _declared_fields(game):
        if declared.box is None:
            continue
        bag = (
            read_hint(hint.arguments[0], game._namespace, declared.where)
            if hint.base is BySeat
            else hint
        )
        if bag.base is not Bag or len(bag.arguments) != 1:
            fix = "give it to a Bag[…] or a BySeat[Bag[…]], and move the cards on in set_up."
            raise ModelError(declared.where, f"the components cannot start in {name}", fix)
        boxes.append(BoxField(name, bag.arguments[0], hint.base is BySeat, declared))
    return boxes


def refuse_special_methods(of: type[Record]) -> None:
    for base in (base for base in of.__mro__ if base not in (Game, Record, object)):
        for name, member in vars(base).items():
            is_special = name.startswith("__") and name.endswith("__") and name not in _IDLE
            if is_special and inspect.isfunction(member):
                where = Location.of(member)
                reason = f"{base.__name__} defines {name}, which only CPython would heed"
                fix = "give that method a plain name, and call it."
                if name == "__init__":
                    reason, fix = "__init__ is never run", "lay out the table in set_up."
                raise ModelError(where, reason, fix)


def _declared_fields(of: type[Record]) -> Iterator[tuple[str, Hint, Declaration]]:
    reserved = {*dir(Game), *inspect.get_annotations(Game)} if issubclass(of, Game) else set()
    for owner in reversed(of.__mro__):
        if owner in (Game, Record) or not issubclass(owner, Record):
            continue
        lines = class_lines(owner)
        annotations = inspect.get_annotations(owner)
        for name, value in vars(owner).items():
            if isinstance(value, Declaration) and name not in annotations:
                fix = f"write `{name}: TYPE = …`."
                raise ModelError(value.where, f"the field {name} has no type", fix)
        for name, annotation in annotations.items():
            value, where = getattr(of, name, None), lines[name]
            hint = read_hint(annotation, owner._namespace, where)
            if hint.base is ClassVar or isinstance(value, Setting | Unknown):
                continue
            if name in reserved or name.startswith("_"):
                raise ModelError(where, f"a field cannot be called {name}", "rename it.")
            if hasattr(type(inspect.getattr_static(of, name, None)), "__get__"):
                reason = f"{name} is both a field and a method or property"
                raise ModelError(where, reason, "rename one of them.")
            declared = value if isinstance(value, Declaration) else Declaration(value, where=where)
            yield name, hint, declared
