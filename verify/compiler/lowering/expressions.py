"""Expressions, in Python's order of evaluation and with its short circuits."""

import ast
import builtins
from collections.abc import Callable, Sequence
from enum import EnumType
from functools import partial
from types import ModuleType

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.lowering import storage
from verify.compiler.lowering.attributes import attribute, subscript
from verify.compiler.lowering.built_ins import length
from verify.compiler.lowering.calls import call
from verify.compiler.lowering.comprehensions import comprehended, each_of
from verify.compiler.lowering.constants import certain, container
from verify.compiler.lowering.context import Context, is_harmless
from verify.compiler.lowering.iteration import Counted, rounds_of
from verify.compiler.lowering.joins import join
from verify.compiler.lowering.list_methods import equal_lists, operated, sliced
from verify.compiler.lowering.lists import ListCode, new_list
from verify.compiler.lowering.operators import (
    branch,
    equal,
    less,
    number,
    scalar_truth,
    settled,
    usable,
)
from verify.compiler.lowering.texts import formatted
from verify.compiler.lowering.values import (
    Allowance,
    Group,
    Method,
    Picked,
    Pointer,
    Scalar,
    Span,
    Sparse,
    Static,
    Value,
    as_scalar,
    concatenated,
    is_text,
    known,
    scalar,
    truth_value,
)
from verify.language.sheet import Question
from verify.support.errors import suggestion

ADVICE = {
    ast.Set: "use a tuple or a list.",
    ast.SetComp: "use a list comprehension.",
    ast.DictComp: "use a list, with a number for the key.",
    ast.Starred: "join lists or tuples with +.",
    ast.Dict: "define the dict as a constant at the top of the file.",
    ast.Lambda: "write a helper with `def`. A lambda can only be a `key=`.",
    ast.GeneratorExp: "put it right inside sum, any, all, min, max or sorted, or use [brackets].",
    ast.NamedExpr: "assign on a line of its own.",
}


def evaluate(context: Context, node: ast.expr) -> Value:
    match node:
        case ast.Name():
            return _name(context, node.id)
        case ast.Attribute():
            return attribute(context, context.evaluate(node.value), node.attr)
        case ast.Call():
            return call(context, node)
        case ast.Constant(value) if value is None or isinstance(value, int | str):
            return Static(value)
        case ast.Constant():
            context.refuse("only whole numbers are in the rules language", "scale it, and use //.")
        case ast.Subscript(owner, ast.Slice() as ends):
            if not isinstance(whole := context.evaluate(owner), Pointer):
                context.refuse("only a list can be sliced", "make one, as in list(self.row)[1:].")
            return sliced(context, ListCode(context, whole), ends)
        case ast.List(items):
            with new_list(context) as (made, push):
                for item in items:
                    push(settled(context, context.evaluate(item)))
            return made.pointer
        case ast.ListComp():
            return comprehended(context, node)
        case ast.Subscript(owner, index):
            return subscript(context, context.evaluate(owner), context.evaluate(index))
        case ast.Tuple(items):
            return Group(tuple(context.evaluate(item) for item in items))
        case ast.BinOp(left, operator, right):
            return operated(context, operator, context.evaluate(left), context.evaluate(right))
        case ast.UnaryOp(ast.Not()) | ast.Compare():
            return truth_value(context.test(node))
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            one = number(context, context.evaluate(operand))
            return scalar(ops.sub(ops.ZERO, one) if isinstance(sign, ast.USub) else one)
        case ast.BoolOp(operator, operands):
            return _first_deciding(context, isinstance(operator, ast.And), operands)
        case ast.IfExp(test, a, b):
            return branch(
                context,
                context.test(test),
                lambda: context.evaluate(a),
                lambda: context.evaluate(b),
            )
        case ast.JoinedStr(parts):
            return concatenated(
                formatted(context, one)
                if isinstance(one, ast.FormattedValue)
                else evaluate(context, one)
                for one in parts
            )
    fix = ADVICE.get(type(node), "see the language reference for what is in it.")
    context.refuse(f"`{ast.unparse(node)[:60]}` is outside the rules language", fix)
    return None


def test(context: Context, node: ast.expr) -> Expr:
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return ops.negate(context.test(operand))
        case ast.BoolOp(operator, [first, *others]):
            source = context.frame.source
            for one in others:
                if (
                    source
                    and isinstance(one, ast.Attribute)
                    and isinstance(source.resolve(one.value), EnumType)
                ):
                    truth(context, context.evaluate(one))
                    fix = "compare with each, as in `suit in (Suit.A, Suit.B)`."
                    context.refuse(f"{ast.unparse(one)} on its own is no condition", fix)
                if isinstance(one, ast.Constant) and is_text(Static(one.value)):
                    context.refuse("a text is always true", "leave it out of the condition.")
            is_and, result = isinstance(operator, ast.And), context.test(first)
            for other in others:
                result = _short_circuit(context, is_and, result, partial(context.test, other))
            return result
        case ast.Compare(left, operators, rights):
            return _chain(context, context.evaluate(left), operators, rights)
    return truth(context, context.evaluate(node))


def truth(context: Context, value: Value) -> Expr:
    match usable(context, value):
        case Static(Question() as option):
            fix = f"ask whether it is played: self.reads({type(option).__name__}.{option.name})."
            context.refuse("an option on its own is always true", fix)
        case Static(constant) if callable(constant) or isinstance(constant, ModuleType):
            name = getattr(constant, "__name__", "this")
            context.refuse(f"{name} is always true, since it is not called", f"call it: {name}(…).")
        case Static(constant):
            container(context, value)
            return number(context, certain(context, "its truth", lambda: bool(constant)))
        case Scalar() as one:
            return context.mark_test(scalar_truth(context, one))
        case Group(items) if items:
            context.refuse("a tuple is always true", "join its parts with `and`, or use all(…).")
        case Allowance():
            context.refuse("a limit is always true", "write limit.allows(condition).")
        case Method(name=name):
            context.refuse(f"{name} is a method", f"call it: {name}(…).")
    return context.mark_test(ops.lt(ops.ZERO, length(context, value)))


def compare(context: Context, operator: ast.cmpop, left: Value, right: Value) -> Expr:
    a, b = as_scalar(left), as_scalar(right)
    if a and b and a.of is b.of is int and not isinstance(operator, ast.Eq | ast.NotEq):
        context.mark(ops.eq(a.code, b.code))  # The boundary.
    match operator:
        case ast.Lt() | ast.LtE():
            return less(context, left, right, isinstance(operator, ast.LtE))
        case ast.Gt() | ast.GtE():
            return less(context, right, left, isinstance(operator, ast.GtE))
        case ast.In() | ast.NotIn():
            result = _contains(context, right, left)
        case ast.Is() | ast.IsNot():
            sides = [a, b]
            is_none = any(side and side.code.high < 0 and side.optional for side in sides)
            if not is_none and not all(side and side.of is not int for side in sides):
                context.refuse("`is` compares only None, truths, enums and cards", "use ==.")
            result = equal(context, left, right, by_identity=True)
        case _ if isinstance(left, Pointer) and isinstance(right, Pointer):
            result = equal_lists(context, ListCode(context, left), ListCode(context, right))
        case _:
            result = equal(context, left, right)
    return ops.negate(result) if isinstance(operator, ast.NotIn | ast.IsNot | ast.NotEq) else result


def _name(context: Context, name: str) -> Value:
    frame = context.frame
    if name in frame.variables:
        return usable(context, frame.variables[name])
    code = frame.source and frame.source.function.__code__
    if code and name in code.co_varnames + code.co_cellvars:
        context.refuse(f"{name} is read before it is set", "set it first.")
    if name.startswith("__"):
        context.refuse(f"{name} is outside the rules language", "use the model's own names.")
    if name in frame.namespace:
        return known(frame.namespace[name])
    if hasattr(builtins, name):
        return Static(getattr(builtins, name))
    names = [*frame.variables, *frame.namespace, "len", "max", "min", "sum"]
    context.refuse(f"unknown name '{name}'", suggestion(name, names))
    return None


def _short_circuit(context: Context, is_and: bool, first: Expr, rest: Callable[[], Expr]) -> Expr:
    if isinstance(first, Const):
        return rest() if first.value == is_and else first
    first = context.named(first)
    body, second = context.attempt(rest)
    if is_harmless(body):
        context.run_ahead(body, first if is_and else ops.negate(first))
        return context.named((ops.both if is_and else ops.either)(first, second))
    skipped: list[ir.Stmt] = []
    context.emit(ir.If(first, body, skipped) if is_and else ir.If(first, skipped, body))
    return number(context, join((body, skipped), (truth_value(second), Static(not is_and))))


def _first_deciding(context: Context, is_and: bool, operands: Sequence[ast.expr]) -> Value:
    """`and` and `or` give one of their operands, which need not be a truth."""
    first = settled(context, context.evaluate(operands[0]))
    if isinstance(first, Method):
        truth(context, first)
    if not operands[1:]:
        return first
    is_true, deciding = truth(context, first), first
    if isinstance(first, Scalar) and first.of is bool and not first.optional:
        deciding = Static(not is_and)
    elif isinstance(first, Scalar) and first.optional and not is_and:
        deciding = scalar(ops.most(first.code, ops.ZERO), first.of)
    goes_on = is_true if is_and else ops.negate(is_true)
    return branch(
        context, goes_on, lambda: _first_deciding(context, is_and, operands[1:]), lambda: deciding
    )


def _chain(
    context: Context, left: Value, operators: Sequence[ast.cmpop], rights: Sequence[ast.expr]
) -> Expr:
    right = settled(context, context.evaluate(rights[0]))
    first = context.mark_test(compare(context, operators[0], settled(context, left), right))
    if not rights[1:]:
        return first
    return _short_circuit(
        context, True, first, lambda: _chain(context, right, operators[1:], rights[1:])
    )


def _contains(context: Context, holder: Value, value: Value) -> Expr:
    if zone := storage.zone_code(context, holder):
        return ops.lt(ops.ZERO, number(context, zone.count(value)))
    if isinstance(holder, Pointer | Sparse):
        is_in = ir.Local("found", 0, 1, joined=True)

        def take(item: Value) -> None:
            context.emit(ir.Assign(is_in, ops.either(is_in, equal(context, value, item))))

        context.emit(ir.Assign(is_in, ops.FALSE))
        each_of(context, holder, take)
        return is_in
    one = as_scalar(value)
    is_number = one and one.of in (int, bool) and not one.optional
    if one and is_number and isinstance(holder, Span) and holder.step == 1:
        end = ops.add(holder.start, holder.times)
        return ops.both(ops.le(holder.start, one.code), ops.lt(one.code, end))
    if isinstance(holder, Static) and isinstance(holder.value, EnumType):
        context.refuse("`in` an enum class differs between versions of Python", "use tuple(…).")
    if isinstance(items := container(context, holder), set | frozenset):
        holder = known(tuple(sorted(items, key=str)))
    source = rounds_of(context, holder, in_order=not isinstance(holder, Picked))
    if isinstance(source, Counted):
        if not isinstance(source.times, Const):
            context.refuse("`in` cannot search this", "use any(… for … in …).")
        source = [(source.item(Const(n)), ops.TRUE) for n in range(source.times.value)]
    found: Expr = ops.FALSE
    for item, there in source:
        found = context.named(ops.either(found, ops.both(there, equal(context, value, item))))
    return found
