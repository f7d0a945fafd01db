"""`value.name` and `value[index]`, and what the base class `Game` does for a model."""

import functools
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Exit, Expr, If, Stmt
from verify.compiler.lowering import saying, storage
from verify.compiler.lowering.constants import certain, container, worked_out
from verify.compiler.lowering.context import Context
from verify.compiler.lowering.grids import grid_code
from verify.compiler.lowering.joins import join
from verify.compiler.lowering.list_methods import ListMethods
from verify.compiler.lowering.lists import list_code
from verify.compiler.lowering.operators import (
    branch,
    equal,
    kind_code,
    number,
    pick_known,
    tabulate,
    usable,
)
from verify.compiler.lowering.values import (
    NOTHING,
    Allowance,
    Group,
    Method,
    Place,
    Pointer,
    Scalar,
    Span,
    Static,
    Value,
    as_scalar,
    is_none,
    known,
    scalar,
    truth_value,
)
from verify.language.faults import FaultKind
from verify.language.fields import Unknown
from verify.language.names import kebab
from verify.language.sheet import ALL_WIN, Ending, Question, SharedResult
from verify.language.sorts import NONE
from verify.model.annotations import is_kind_class
from verify.model.structure import ListOf, RecordOf
from verify.support.errors import suggestion

_MISSING = object()
MOST_KEYS = 10_002


def attribute(context: Context, owner: Value, name: str) -> Value:
    if name.startswith("__"):
        context.refuse(f"{name} is outside the rules language", "use the model's own names.")
    match usable(context, owner):
        case Place(RecordOf() as record) as place:
            return _member(context, place, record, name)
        case Scalar(of=of) as kind if is_kind_class(of):
            context.mark(kind.code)
            return _of_kind(context, kind, name)
        case Static(None):
            fix = "test for None first, in a way that does not depend on constants alone."
            context.refuse(f"None has no {name}", fix)
        case Static(constant):
            _require_name(context, [constant], name)
            return certain(context, f".{name}", lambda: getattr(constant, name))
        case Pointer():
            return _method_of(context, owner, "a list", name, ListMethods.METHODS)
        case Allowance():
            return _method_of(context, owner, "a limit", name, ["allows"])
    if grid := grid_code(context, owner):
        if name == "directions":
            return known(grid.of.directions)
        return _method_of(context, owner, "a grid", name, grid.METHODS)
    if zone := storage.zone_code(context, owner):
        return _method_of(context, owner, zone.zone.name, name, zone.METHODS)
    context.refuse(f"this value has no {name}", "only games, records, zones and cards have parts.")
    return None


def _method_of(context: Context, owner: Value, what: str, name: str, names: Sequence[str]) -> Value:
    if name not in names:
        context.refuse(f"{what} has no {name}", suggestion(name, names))
    return Method(owner, name)


def item_of(context: Context, array: Place, index: Value) -> Place:
    if isinstance(index, Group) and (grid := grid_code(context, array)):
        return grid.at(index)
    return storage.item(context, array, index)


def subscript(context: Context, owner: Value, index: Value) -> Value:
    if held := list_code(context, owner):
        return held.get(held.position(index))
    match usable(context, owner):
        case Place(ListOf()) as place:
            return storage.read(context, item_of(context, place, index))
        case Group(items) if items:
            at = storage.position(context, index, Const(len(items)), FaultKind.RANGE, "the tuple")
            return pick_known(context, items, at, "")
        case Span(start, times, step):
            at = storage.position(context, index, times, FaultKind.RANGE, "the range")
            return scalar(ops.add(start, ops.mul(at, Const(step))))
    items = container(context, owner, is_looked_up=True)
    if isinstance(items, list | tuple):
        return subscript(context, known(tuple(items)), index)
    if isinstance(items, Mapping):
        return _entry(context, items, index)
    if isinstance(row := storage.zone_code(context, owner), storage.RowCode):
        return row.card_at(row.position(index))
    context.refuse(
        "this cannot be indexed", "index a tuple, a list, a constant dict, an array or a row."
    )
    return None


def public_names(of: Any) -> list[str]:
    names = [*dir(of), *getattr(of, "__annotations__", ())]
    return [name for name in dict.fromkeys(names) if not name.startswith("_")]


def _require_name(context: Context, constants: Sequence[object], name: str) -> None:
    def has_it(one: object) -> bool:
        return inspect.getattr_static(one, name, _MISSING) is not _MISSING or hasattr(one, name)

    if not any(map(has_it, constants)):
        what = getattr(constants[0], "__name__", type(constants[0]).__name__)
        context.refuse(f"{what} has no {name}", suggestion(name, public_names(constants[0])))


def _of_kind(context: Context, kind: Scalar, name: str) -> Value:
    """Each kind is asked, since some may be of a subclass."""
    _require_name(context, list(kind.of), name)
    members = [vars(one).get(name) for one in kind.of]
    one_of_each_class = {type(one): one for one in kind.of}.values()
    members += (inspect.getattr_static(one, name, None) for one in one_of_each_class)
    if not any(map(inspect.isfunction, members)):
        return tabulate(context, kind, lambda one: getattr(one, name), f".{name}")
    tabulate(context, kind, lambda one: bool(getattr(one, name)), f".{name}")
    return Method(scalar(kind_code(context, kind, kind.of), kind.of), name)


def _entry(context: Context, table: Mapping[Any, Any], index: Value) -> Value:
    missing = "the dict has no such key"
    if isinstance(index, Scalar) and index.of is not int:
        return tabulate(context, index, table.__getitem__, "this key")
    keys: list[Any]
    at: Expr
    if isinstance(index, Static):
        keys, at = [index.value], ops.ZERO
    else:
        code = index.code if isinstance(index, Scalar) else number(context, index)
        if not all(key is None or type(key) in (int, bool, str) for key in table):
            context.refuse("this dict has keys of another type", "key it by plain whole numbers.")
        # One key stands for all that are too low, and one for all that are too high.
        is_optional = isinstance(index, Scalar) and index.optional
        numbers = [0] * is_optional + [key for key in table if isinstance(key, int)] or [0]
        low, high = (min(max(n, code.low), code.high) for n in (min(numbers) - 1, max(numbers) + 1))
        if high - low > MOST_KEYS:
            context.refuse("this dict cannot be looked up in play", "key it by small numbers.")
        keys = [None if is_optional and n == NONE else n for n in range(low, high + 1)]
        at = context.named(ops.sub(ops.least(ops.most(code, Const(low)), Const(high)), Const(low)))
    lookups = (functools.partial(table.__getitem__, key) for key in keys)
    found = worked_out(context, "this key", lookups)
    items = [None if isinstance(one, Exception) else one for one in found]
    if any(items):
        return pick_known(context, items, at, missing)
    context.check(ops.FALSE, FaultKind.RANGE, missing)
    return known(next(iter(table.values()), 0))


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
    if type(member) is property and inspect.isfunction(member.fget):
        return context.inline(context.source_of(member.fget), [place], {})
    if inspect.isfunction(member):
        return Method(place, name)
    if member is _MISSING:
        names = [*record.fields, *public_names(record.of)]
        context.refuse(f"{record.of.__name__} has no {name}", suggestion(name, names))
    if hasattr(type(member), "__get__") and type(member) not in (staticmethod, classmethod):
        reason = f"{name} is a {type(member).__name__}, which only CPython would heed"
        context.refuse(reason, "make it a plain method or a @property.")
    return known(getattr(record.of, name))


class GameCode:
    """The methods of `Game` that are not written in the subset themselves."""

    METHODS = (
        *("end", "ended", "stopped", "reads", "goes_by", "stop_if_unruled"),
        *("_all_win", "_all_lose"),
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
        one = as_scalar(ending or NOTHING)
        return branch(
            self.context,
            is_none(one) if one else ops.FALSE,
            lambda: truth_value(ops.within(self.outcome(), 1, len(self.model.endings))),
            lambda: truth_value(ops.eq(self.outcome(), self._ending(ending or NOTHING))),
        )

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

    def goes_by(self, option: Value) -> Value:
        context, one = self.context, as_scalar(option)
        if context.frozen or context.step is None:
            fix = "use it after a move's last guard. Elsewhere, use self.reads(…)."
            context.refuse("goes_by may stop the game, which only a move's effect can do", fix)
        with context.when(number(context, self.stop_if_unruled(Static(one and one.of)))):
            context.emit(Exit(context.step))
        return self.reads(option)

    def _all_win(self) -> Value:
        return self._has_result(ALL_WIN)

    def _all_lose(self) -> Value:
        return self._has_result((SharedResult.LOST,))

    def _has_result(self, results: Sequence[SharedResult]) -> Value:
        endings = [one for one in self.model.endings.values() if one.result in results]
        is_each = [ops.eq(self.outcome(), self._code(one)) for one in endings]
        return truth_value(functools.reduce(ops.either, [ops.FALSE, *is_each]))

    def weight_of(self, move: Value, *arguments: Value) -> Value:
        context, function = self.context, move.value if isinstance(move, Static) else None
        if not hasattr(function, "move"):
            context.refuse(
                "this is not a move", "name one, like MyGame.give, and then its arguments."
            )
        named = self.model.moves[kebab(getattr(function, "__name__", ""))]
        if named.run is not function or len(arguments) != len(named.parameters):
            fix = f"write {self.model.game.__name__}.{named.run.__name__}, then each argument."
            context.refuse("this does not fit the game's move", fix)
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
        saying.tell(self.context, sentence)
        return NOTHING

    def reveal(self, *values: Value, to: Value = NOTHING) -> Value:
        saying.reveal(self.context, values, to)
        return NOTHING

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
