"""Statements, and the inlining of calls."""

import ast
import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import NoneType

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.nodes import Const, Expr
from verify.compiler.lowering import expressions, storage
from verify.compiler.lowering.context import Arrival, Context, Frame, Target
from verify.compiler.lowering.iteration import rounds, unpacked
from verify.compiler.lowering.joins import join, join_variables
from verify.compiler.lowering.loops import counted_loop, unrolled_loop
from verify.compiler.lowering.operators import arithmetic, settled
from verify.compiler.lowering.values import NOTHING, Place, Static, Value, as_scalar, known, same
from verify.language.moves import GUARDS, draw, pick
from verify.language.sheet import Clause
from verify.model.members import plain_parameters
from verify.model.source import Source, guard_calls
from verify.model.structure import ListOf, RecordOf
from verify.support.errors import Location, ModelError, is_toolkit, suggestion

MOST_CALL_DEPTH = 24
ADVICE = {
    ast.While: "loop with `for` over a range and `break`, or take one automatic step a round.",
    ast.Try: "test first with `if`.",
    ast.Raise: "state what must not happen as a property.",
    ast.Assert: "state it as a property; for a card that may be None, test with `if`.",
    ast.Match: "use if/elif.",
    ast.FunctionDef: "define the helper outside this function.",
}


class Lowerer(Context):
    repeats_guards = False
    """Whether an effect works out its guards' conditions, as it must if those say something."""

    def evaluate(self, node: ast.expr) -> Value:
        with self._at(node):
            return expressions.evaluate(self, node)

    def test(self, node: ast.expr) -> Expr:
        with self._at(node):
            return expressions.test(self, node)

    def truth(self, value: Value) -> Expr:
        return expressions.truth(self, value)

    def inline(
        self, source: Source, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        callers = [frame.source.tree for frame in self.frames if frame.source]
        if source.tree in callers or len(callers) > MOST_CALL_DEPTH:
            fix = "use a loop, or an automatic step that repeats."
            self.refuse(f"{source.tree.name} calls itself, or calls nest too deeply", fix)
        signature = inspect.signature(source.function, follow_wrapped=False)
        try:
            given = signature.bind(*arguments, **named).arguments
        except TypeError as error:
            self.refuse(f"this call does not fit: {error}", "mend its arguments.")
        if source.function.__code__ not in self.inlined:
            _refuse_what_changes_a_whole_function(source)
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
        arrivals = returns.arrivals
        from_loop = any(one.loops > loops for one in arrivals)
        if len(arrivals) == 1 and not from_loop:
            _drop_exit(returns.block)
        return join([one.tail for one in arrivals], [one.value for one in arrivals], from_loop)

    def run(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            if self.alive:
                with self._at(node):
                    self._statement(node)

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
                    self._assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, settled(self, self.evaluate(value)))
            case ast.AugAssign(target, operator, value):
                place = None if isinstance(target, ast.Name) else self._place(target)
                old = storage.read(self, place) if place else self.evaluate(target)
                new = settled(self, arithmetic(self, operator, old, self.evaluate(value)))
                if place:
                    storage.write(self, place, new)
                else:
                    self._assign(target, new)
            case ast.If(test, then, otherwise):
                self._branch(self.test(test), then, otherwise)
            case ast.For(target, iterable, body, orelse=[]):
                source = rounds(self, iterable, in_order=True)
                loop = unrolled_loop if isinstance(source, list) else counted_loop
                loop(self, source, target, body, self.run)  # type: ignore[arg-type]
            case ast.Return(value):
                result = settled(self, self.evaluate(value)) if value else NOTHING
                self._jump(self.frame.returns, result)
            case ast.Break():
                self._jump(self.frame.breaks)
            case ast.Continue():
                self._jump(self.frame.continues)
            case _:
                first_line = ast.unparse(node).partition("\n")[0][:60]
                fix = ADVICE.get(
                    type(node), "use assignments, calls, `if`, and `for` without `else`."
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

    def _jump(self, target: Target | None, value: Value = NOTHING) -> None:
        assert target is not None
        variables = dict(self.frame.variables)
        target.arrivals.append(Arrival(self.placeholder(), value, variables, self.loops))
        self.emit(ir.Exit(target.block))
        self.alive = False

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

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.frame.variables[target.id] = value
        elif isinstance(target, ast.Tuple):
            for part, item in unpacked(self, target, value):
                self._assign(part, item)
        else:
            with self._at(target):
                storage.write(self, self._place(target), value)

    def _place(self, target: ast.expr) -> Place:
        owner = (
            self.evaluate(target.value)
            if isinstance(target, ast.Attribute | ast.Subscript)
            else None
        )
        match target, owner:
            case ast.Attribute(attr=name), Place(RecordOf(fields=fields), indexes, before):
                if name not in fields:
                    fix = f"declare it in the class. {suggestion(name, fields)}"
                    self.refuse(f"{name} is not a field, so it cannot be changed", fix)
                return Place(fields[name], indexes, before)
            case ast.Subscript(slice=index), Place(ListOf()) as place:
                return storage.item(self, place, self.evaluate(index))
        fix = "change only fields and the items of arrays; a row changes by append, pop and remove."
        self.refuse("this cannot be assigned to", fix)
        return None

    @contextmanager
    def _at(self, node: ast.stmt | ast.expr) -> Iterator[None]:
        """Point errors and checks at a node; inside our own helpers, still at the model's call."""
        outer = self.where, self.node
        if not self.frame.source:
            self.node = node
        elif not is_toolkit(self.frame.namespace):
            # CPython puts an attribute, and a call of one, on the line of its name.
            part = node.func if isinstance(node, ast.Call) else node
            line = part.end_lineno if isinstance(part, ast.Attribute) else node.lineno
            self.where = Location.of(self.frame.source.function, line or node.lineno)
        yield
        self.where, self.node = outer


def _drop_exit(block: ir.Block) -> None:
    """A helper that only returns at its end needs no jump, and can then run ahead of its turn."""
    if isinstance(block.body[-1], ir.Exit):
        block.body.pop()


def _refuse_what_changes_a_whole_function(source: Source) -> None:
    """These take effect even where they never run."""
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Yield | ast.YieldFrom | ast.Global | ast.Nonlocal):
            reason = f"`{ast.unparse(node)[:60]}` is outside the rules language"
            raise ModelError(source.at(node), reason, "return a value, or keep it in a field.")
