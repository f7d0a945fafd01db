"""`value.name` and `value[index]`, and what the base class `Game` does for a model."""

import functools
import inspect
from collections.abc import Mapping
from typing import Any

from verify.errors import suggestion
from verify.ir import ops
from verify.ir.nodes import Const, Expr, If, Stmt
from verify.language.faults import FaultKind
from verify.language.fields import Unknown
from verify.language.names import kebab
from verify.language.sheet import Ending, Question
from verify.lowering import storage
from verify.lowering.context import Context
from verify.lowering.joins import join
from verify.lowering.operators import equal, kind_code, number, pick_known, tabulate, usable
from verify.lowering.values import (
    NOTHING,
    Group,
    Method,
    Place,
    Scalar,
    Span,
    Static,
    Value,
    as_scalar,
    is_text,
    known,
    scalar,
    truth_value,
)
from verify.model.hints import is_kind_class
from verify.model.source import source_of
from verify.model.structure import ListOf, RecordOf

_MISSING = object()


def attribute(context: Context, owner: Value, name: str) -> Value:
    if name.startswith("__"):
        context.refuse(f"{name} is outside the rules language", "use the model's own names.")
    match usable(context, owner):
        case Place(RecordOf() as record) as place:
            return _member(context, place, record, name)
        case Scalar(of=of) as kind if is_kind_class(of):
            _require_name(context, next(iter(of)), name)
            if inspect.isfunction(inspect.getattr_static(of, name, None)):
                return Method(scalar(kind_code(context, kind, of), of), name)
            return tabulate(context, kind, lambda one: getattr(one, name), f".{name}")
        case Static(None):
            fix = "test for None first, in a way that does not depend on constants alone."
            context.refuse(f"None has no {name}", fix)
        case Static(constant):
            _require_name(context, constant, name)
            try:
                return known(getattr(constant, name))
            except Exception as error:
                context.refuse(f".{name} fails with {error!r}", "mend it.")
    if zone := storage.zone_code(context, owner):
        if name not in zone.METHODS:
            context.refuse(f"{zone.zone.name} has no {name}", suggestion(name, zone.METHODS))
        return Method(owner, name)
    context.refuse(f"this value has no {name}", "only games, records, zones and cards have parts.")
    return None


def subscript(context: Context, owner: Value, index: Value) -> Value:
    match usable(context, owner):
        case Place(ListOf()) as place:
            return storage.read(context, storage.item(context, place, index))
        case Static(list() as items):
            return subscript(context, known(tuple(items)), index)
        case Group(items) if items:
            at = storage.position(context, index, Const(len(items)), FaultKind.RANGE, "the tuple")
            return pick_known(context, items, at, "")
        case Span(start, times, step):
            at = storage.position(context, index, times, FaultKind.RANGE, "the range")
            return scalar(ops.add(start, ops.mul(at, Const(step))))
        case Static(Mapping() as table) if table:
            return _entry(context, table, index)
    if isinstance(row := storage.zone_code(context, owner), storage.RowCode):
        return row.card_at(row.position(index))
    context.refuse("this cannot be indexed", "index a tuple, a constant dict, an array or a row.")
    return None


def public_names(of: Any) -> list[str]:
    names = [*dir(of), *getattr(of, "__annotations__", ())]
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def _require_name(context: Context, constant: object, name: str) -> None:
    if inspect.getattr_static(constant, name, _MISSING) is _MISSING and not hasattr(constant, name):
        what = getattr(constant, "__name__", type(constant).__name__)
        context.refuse(f"{what} has no {name}", suggestion(name, public_names(constant)))


def _entry(context: Context, table: Mapping[Any, Any], index: Value) -> Value:
    missing = "the dict has no such key"
    if isinstance(index, Static):
        context.check(Const(int(index.value in table)), FaultKind.RANGE, missing)
        return known(table.get(index.value, next(iter(table.values()))))
    if isinstance(index, Scalar) and index.of is not int:
        return tabulate(context, index, table.__getitem__, "this key")
    keys = [key for key in table if isinstance(key, int)]
    if not keys or max(keys) - min(keys) > 10_000:
        context.refuse("this dict cannot be looked up in play", "key it by cards or small numbers.")
    low, high = min(keys), max(keys)
    key = context.checked(number(context, index), low, high, FaultKind.RANGE, missing)
    items = [known(table[one]) if one in table else None for one in range(low, high + 1)]
    return pick_known(context, items, context.named(ops.sub(key, Const(low))), missing)


def _member(context: Context, place: Place, record: RecordOf, name: str) -> Value:
    if name in record.fields:
        return storage.read(context, Place(record.fields[name], place.indexes, place.before))
    layout = context.layout
    member = inspect.getattr_static(record.of, name, _MISSING)
    if record is layout.shape.structure:
        if name in vars(layout.shape.scale):
            return known(vars(layout.shape.scale)[name])
        if isinstance(member, Unknown):
            array = layout.unknowns[kebab(name)]
            return Group(tuple(scalar(context.load(array, [Const(n)])) for n in range(array.size)))
        if name == "over":
            return truth_value(ops.ne(GameCode(context, place).outcome(), ops.ZERO))
    if isinstance(member, property):
        return context.inline(source_of(member.fget), [place], {})
    if inspect.isfunction(member):
        return Method(place, name)
    if member is _MISSING:
        names = [*record.fields, *public_names(record.of)]
        context.refuse(f"{record.of.__name__} has no {name}", suggestion(name, names))
    return known(getattr(record.of, name))


class GameCode:
    """The methods of `Game` that are not written in the subset themselves."""

    METHODS = (
        *("end", "ended", "stopped", "reads", "stop_if_unruled"),
        *("weight_of", "is_legal", "cite", "tell", "reveal"),
    )

    def __init__(self, context: Context, game: Place) -> None:
        self.context, self.game = context, game
        self.model = context.layout.shape.model

    def outcome(self) -> Expr:
        return self.context.load(self.context.layout.outcome, (), self.game.before)

    def end(self, ending: Value) -> Value:
        self._conclude(self._ending(ending))
        return NOTHING

    def ended(self, ending: Value | None = None) -> Value:
        if ending is None:
            return truth_value(ops.within(self.outcome(), 1, len(self.model.endings)))
        return truth_value(ops.eq(self.outcome(), self._ending(ending)))

    def stopped(self, question: Value | None = None) -> Value:
        if question is None:
            return truth_value(ops.lt(Const(len(self.model.endings)), self.outcome()))
        return truth_value(ops.eq(self.outcome(), self._code(self._unruled(question))))

    def reads(self, option: Value) -> Value:
        one = as_scalar(option)
        self.model.require_question(one.of if one else "this", self.context.where)
        assert one is not None
        chosen = self.context.load(self.context.layout.readings[one.of.about().id])
        return truth_value(ops.eq(chosen, kind_code(self.context, option, one.of)))

    def stop_if_unruled(self, question: Value) -> Value:
        option = self._unruled(question)
        unruled = self.context.named(number(self.context, self.reads(Static(option))))
        with self.context.when(unruled):
            self._conclude(self._code(option))
        return truth_value(unruled)

    def weight_of(self, move: Value, *arguments: Value) -> Value:
        context, function = self.context, move.value if isinstance(move, Static) else None
        if not hasattr(function, "move"):
            context.refuse(
                "this is not a move", "name one, like MyGame.give, and then its arguments."
            )
        named = self.model.moves[kebab(getattr(function, "__name__", ""))]
        is_due = ops.eq(self.outcome(), ops.ZERO)
        if named.during is not None:
            step = attribute(context, self.game, "step")
            fits = [ops.FALSE, *(equal(context, step, Static(one)) for one in named.during)]
            is_due = ops.both(is_due, functools.reduce(ops.either, fits))
        is_due, skipped = context.named(is_due), list[Stmt]()
        guard, weight = context.attempt(
            lambda: context.inline(named.guard_source, [self.game, *arguments], {})
        )
        context.emit(If(is_due, guard, skipped))
        return join((guard, skipped), (weight, Static(0)))

    def is_legal(self, move: Value, *arguments: Value) -> Value:
        return truth_value(ops.lt(ops.ZERO, number(self.context, self.weight_of(move, *arguments))))

    def cite(self, *_: Value) -> Value:
        return NOTHING

    def tell(self, sentence: Value) -> Value:
        if not is_text(usable(self.context, sentence)):
            self.context.refuse("this is not a text", 'write it like f"Seat {seat} passes".')
        return NOTHING

    def reveal(self, what: Value) -> Value:
        return self.tell(what)

    def _ending(self, ending: Value) -> Expr:
        return ops.add(kind_code(self.context, ending, self.model.game.endings), ops.ONE)

    def _unruled(self, question: Value) -> Question:
        of: Any = question.value if isinstance(question, Static) else "this"
        self.model.require_question(of, self.context.where)
        if "UNRULED" not in of.__members__:
            self.context.refuse(f"{of.__name__} has no option UNRULED", "add one.")
        option: Question = of.UNRULED
        return option

    def _code(self, outcome: Ending | Question) -> Expr:
        return Const(1 + list(self.model.outcomes.values()).index(outcome))

    def _conclude(self, code: Expr) -> None:
        now = self.outcome()
        fits = ops.either(ops.eq(now, ops.ZERO), ops.eq(now, code))
        self.context.check(fits, FaultKind.TWO_ENDINGS, "the game reaches two endings at once")
        self.context.store(self.context.layout.outcome, (), code)
