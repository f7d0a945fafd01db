"""Statements, and the inlining of calls."""

import ast
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from types import NoneType

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.lowering import built_ins, expressions, storage
from verify.compiler.lowering.assignments import assign, update
from verify.compiler.lowering.context import Arrival, Context, Frame, Target
from verify.compiler.lowering.iteration import rounds
from verify.compiler.lowering.joins import join, join_variables
from verify.compiler.lowering.loops import counted_loop, jump, unrolled_loop
from verify.compiler.lowering.operators import settled, usable
from verify.compiler.lowering.passes import in_passes, past_refusals
from verify.compiler.lowering.patterns import match_statement
from verify.compiler.lowering.values import (
    NOTHING,
    REFUSED,
    Static,
    Value,
    as_scalar,
    known,
    same,
)
from verify.compiler.lowering.while_loops import while_loop
from verify.language.moves import GUARDS, draw, pick
from verify.language.sheet import Clause
from verify.model.members import plain_parameters
from verify.model.source import Source, guard_calls
from verify.support.errors import ModelError

MOST_CALL_DEPTH = 24
ADVICE = {
    ast.Try: "test first with `if`.",
    ast.Raise: "state what must not happen as a property.",
    ast.Assert: "state it as a property; for a card that may be None, test with `if`.",
    ast.Delete: "use pop.",
    ast.FunctionDef: "define the helper outside this function.",
}


class Lowerer(Context):
    repeats_guards = False
    """Whether an effect works out its guards' conditions, as it must if those say something."""

    _is_under_way = False

    def as_a_whole(self, lower: Callable[[], Value]) -> Value:
        """Lower an outermost call or expression."""
        self._is_under_way = True
        value = in_passes(self, lower)
        self._is_under_way = False
        return value

    def length(self, value: Value) -> Expr:
        return built_ins.length(self, value)

    def evaluate(self, node: ast.expr) -> Value:
        outer = self.enter(node)
        value = expressions.evaluate(self, node)
        self.leave(outer)
        return value

    def test(self, node: ast.expr) -> Expr:
        outer = self.enter(node)
        truth = expressions.test(self, node)
        self.leave(outer)
        return truth

    def truth(self, value: Value) -> Expr:
        return expressions.truth(self, value)

    def inline(
        self, source: Source, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        if not self._is_under_way:
            return self.as_a_whole(lambda: self.inline(source, arguments, named))
        callers = [frame.source.tree for frame in self.frames if frame.source]
        if source.tree in callers or len(callers) > MOST_CALL_DEPTH:
            fix = "use a loop, or an automatic step that repeats."
            self.refuse(f"{source.tree.name} calls itself, or calls nest too deeply", fix)
        signature = source.signature
        try:
            given = signature.bind(*arguments, **named).arguments
        except TypeError as error:
            self.refuse(f"this call does not fit: {error}", "mend its arguments.")
        refusals = len(self.refusals)
        self.refusals += _what_changes_a_whole_function(source)
        self.inlined.add(source.function.__code__)
        defaults = signature.parameters
        variables = {
            name: given[name] if name in given else known(defaults[name].default)
            for name in plain_parameters(source)
        }
        returns, loops = Target(ir.Block([])), self.loops
        self.frames.append(Frame(source.namespace, variables, source, returns))
        self.emit(returns.block)
        with self.into(returns.block.body):
            self.run(source.tree.body)
            if self.alive:
                returns.arrivals.append(Arrival(self.placeholder(), NOTHING, {}, self.loops))
        self.frames.pop()
        self.alive = True
        if self.refusals[refusals:]:
            usable(self, REFUSED)
        arrivals = returns.arrivals
        from_loop = any(len(one.loops) > len(loops) for one in arrivals)
        if len(arrivals) == 1 and not from_loop:
            _drop_exit(returns.block)
        return join([one.tail for one in arrivals], [one.value for one in arrivals], from_loop)

    def run(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            if self.alive:
                outer = self.enter(node)
                past_refusals(self, node, functools.partial(self._statement, node))
                self.leave(outer)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.AnnAssign(value=None) | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Call() as call) if self._is_guard(node):
                self._held_guard(call)
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign(targets, value):
                result = settled(self, self.evaluate(value))
                for target in targets:
                    assign(self, target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                assign(self, target, settled(self, self.evaluate(value)))
            case ast.AugAssign(target, operator, value):
                update(self, target, operator, value)
            case ast.If(test, then, otherwise):
                self._branch(self.test(test), then, otherwise)
            case ast.For(target, iterable, body, orelse=[]):
                source = rounds(self, iterable, in_order=True, with_gaps=True)
                loop = unrolled_loop if isinstance(source, list) else counted_loop
                loop(self, source, target, body)  # type: ignore[arg-type]
            case ast.While(orelse=[]):
                while_loop(self, node)
            case ast.Match():
                match_statement(self, node)
            case ast.Global() | ast.Nonlocal():
                pass  # Refused with the whole function.
            case ast.Return(value):
                result = settled(self, self.evaluate(value)) if value else NOTHING
                jump(self, self.frame.returns, result)
            case ast.Break():
                jump(self, self.frame.breaks)
            case ast.Continue():
                jump(self, self.frame.continues)
            case _:
                first_line = ast.unparse(node).partition("\n")[0][:60]
                fix = ADVICE.get(
                    type(node), "use assignments, calls, `if`, `match`, and loops without `else`."
                )
                self.refuse(f"`{first_line}` is outside the rules language", fix)

    def _is_guard(self, node: ast.Expr) -> bool:
        source = self.frame.source
        is_move = source is not None and hasattr(source.function, "move")
        return source is not None and is_move and any(guard_calls(source, node))

    def _held_guard(self, call: ast.Call) -> None:
        """An effect runs only once its guards have held, but Python still builds their reasons."""
        guard, named = self.evaluate(call.func), {str(k.arg): k.value for k in call.keywords}
        if not isinstance(guard, Static) or guard.value not in GUARDS:
            self.refuse("a variable has the name of a guard", "rename it.")
        try:
            given = inspect.signature(guard.value).bind(*call.args, **named).arguments
        except TypeError as error:
            self.refuse(f"this call does not fit: {error}", "mend its arguments.")
        if guard.value is draw or guard.value is pick:
            self._take({name: settled(self, self.evaluate(one)) for name, one in given.items()})
            return
        if self.repeats_guards:
            self.test(call.args[0])
        with self.unchanging("the reason of a guard"):
            for argument in (*call.args[1:], *named.values()):
                one = as_scalar(self.evaluate(argument))
                is_clause = one and (one.of is NoneType or issubclass(one.of, Clause))
                if argument is given.get("clause") and not is_clause:
                    fix = "join conditions with `and`, and give words as reason='…'."
                    self.refuse("a guard's second argument is a clause", fix)

    def _take(self, given: Mapping[str, Value]) -> None:
        if (source := storage.zone_code(self, given["source"])) is None:
            self.refuse("this is not a bag or a row", "name the zone that the card leaves.")
        if same(to := given.get("to", NOTHING), NOTHING):
            source.remove(given["card"])
        else:
            source.move(given["card"], to)

    def _branch(self, test: Expr, then: list[ast.stmt], otherwise: list[ast.stmt]) -> None:
        if isinstance(test, Const):
            self.run(then if test.value else otherwise)
            return
        statement, before = ir.If(test, [], []), self.frame.variables
        self.emit(statement)
        tails, scopes = [], []
        for nodes, body in ((then, statement.then), (otherwise, statement.otherwise)):
            self.frame.variables, self.alive = dict(before), True
            with self.into(body):
                self.run(nodes)
            if self.alive:
                tails.append(body)
                scopes.append(self.frame.variables)
        self.frame.variables, self.alive = join_variables(tails, scopes), bool(tails)


def _drop_exit(block: ir.Block) -> None:
    """A helper that only returns at its end needs no jump, and can then run ahead of its turn."""
    if isinstance(block.body[-1], ir.Exit):
        block.body.pop()


@functools.lru_cache(maxsize=1024)
def _whole_function_nodes(tree: ast.FunctionDef) -> list[ast.stmt | ast.expr]:
    kinds = ast.Yield | ast.YieldFrom | ast.Global | ast.Nonlocal
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


def _what_changes_a_whole_function(source: Source) -> Iterator[ModelError]:
    """These take effect even where they never run."""
    for node in _whole_function_nodes(source.tree):
        reason = f"`{ast.unparse(node)[:60]}` is outside the rules language"
        yield ModelError(source.at(node), reason, "return a value, or keep it in a field.")
