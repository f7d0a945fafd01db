"""The syntax trees of a model's functions, and the guard at the head of a move."""

import ast
import builtins
import copy
import functools
import inspect
import linecache
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from verify.language.moves import GUARDS, draw, pick, require
from verify.support.errors import Location, ModelError, is_toolkit

WEIGHT = "_weight"
_guards: WeakKeyDictionary[ast.FunctionDef, dict[object, ast.FunctionDef]] = WeakKeyDictionary()
"""By a move's tree, and then by which of its calls are which guards."""


@dataclass(frozen=True, eq=False)
class Source:
    tree: ast.FunctionDef
    function: Any

    @functools.cached_property
    def closure(self) -> dict[str, Any]:
        cells = self.function.__closure__ or ()
        names = self.function.__code__.co_freevars
        return {name: cell.cell_contents for name, cell in zip(names, cells, strict=True)}

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.function, follow_wrapped=False)

    @functools.cached_property
    def users_file(self) -> str | None:
        """None for a function of the toolkit."""
        return None if is_toolkit(self.namespace) else Location.of(self.function).file

    @property
    def namespace(self) -> dict[str, Any]:
        globals_: dict[str, Any] = self.function.__globals__
        return {**globals_, **self.closure} if self.closure else globals_

    def resolve(self, node: ast.expr) -> object:
        """What a global name, or a dotted one, stands for; None for anything else."""
        if isinstance(node, ast.Attribute):
            return getattr(self.resolve(node.value), node.attr, None)
        if isinstance(node, ast.Name):
            return self.namespace.get(node.id, getattr(builtins, node.id, None))
        return None

    def at(self, node: ast.stmt | ast.expr) -> Location:
        return Location.of(self.function, node.lineno)

    @property
    def where(self) -> Location:
        return self.at(self.tree)


def source_text(namespace: dict[str, Any], file: str) -> str:
    """The text that a module, or a cell of a notebook, was loaded from."""
    if "__source__" in namespace:
        return str(namespace["__source__"])
    linecache.checkcache(file)
    return "".join(linecache.getlines(file, namespace))


@functools.lru_cache(maxsize=256)
def _definitions(text: str) -> dict[int, ast.FunctionDef]:
    return {
        (node.decorator_list[0].lineno if node.decorator_list else node.lineno): node
        for node in nodes_of(text, ast.FunctionDef)
    }


def source_of(function: Any) -> Source:
    if not inspect.isfunction(function):
        raise ModelError(None, f"{function!r:.80} is no plain function", "write it with `def`.")
    code = function.__code__
    if rewritten := vars(function).get("rewritten_tree"):
        return Source(rewritten, function)
    if code.co_name == "<lambda>":
        return _source_of_lambda(function)
    tree = _definitions(source_text(function.__globals__, code.co_filename)).get(
        code.co_firstlineno
    )
    if tree is None or tree.name != code.co_name:
        fix = "write it with `def`, in a file or in a cell of IPython or Jupyter."
        raise ModelError(Location.of(function), f"{code.co_name} has no source to read", fix)
    return Source(tree, function)


def _source_of_lambda(function: Any) -> Source:
    """As if it were written with `def`. Of several on a line, the one that its code lies in."""
    code = function.__code__
    spans = [one for one in code.co_positions() if one[2] or one[3]]
    nodes = nodes_of(source_text(function.__globals__, code.co_filename), ast.Lambda)
    for node in reversed([one for one in nodes if one.lineno == code.co_firstlineno]):
        start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        if all(start <= (one[0], one[2]) and (one[1], one[3]) <= end for one in spans):
            [tree] = _statements("def lambda_(): return", node)
            tree.args, tree.body[0].value = node.args, node.body
            return Source(tree, function)
    raise ModelError(Location.of(function), "this lambda has no source to read", "use `def`.")


@functools.lru_cache(maxsize=256)
def nodes_of(text: str, of: type[ast.AST]) -> list[Any]:
    return [node for node in _nodes(text) if isinstance(node, of)]


@functools.lru_cache(maxsize=256)
def _nodes(text: str) -> list[ast.AST]:
    return list(ast.walk(ast.parse(text)))


def class_lines(of: Any) -> Mapping[str, Location]:
    """Where a game or record class annotates each name; for any other name, where it starts."""
    start, lines = _class_lines(source_text(of._namespace, of._file), of.__name__)
    at = functools.partial(Location.within, of._namespace, of._file)
    return defaultdict(lambda: at(start), {name: at(line) for name, line in lines.items()})


@functools.lru_cache(maxsize=256)
def _class_lines(text: str, name: str) -> tuple[int, dict[str, int]]:
    for node in nodes_of(text, ast.ClassDef):
        if node.name == name:
            fields = (one for one in node.body if isinstance(one, ast.AnnAssign))
            return node.lineno, {ast.unparse(one.target): one.lineno for one in fields}
    return 1, {}


def guard_calls(source: Source, root: ast.AST) -> Iterator[tuple[object, ast.Call]]:
    nodes = [root]
    for node in nodes:
        if not isinstance(node, ast.Expr):
            nodes += (one for one in ast.iter_child_nodes(node) if not isinstance(one, ast.expr))
        elif isinstance(call := node.value, ast.Call):
            called = source.resolve(call.func)
            if any(called is guard for guard in GUARDS):
                yield called, call


def guard_of(move: Source) -> Source:
    """The move up to its last guard, as a function that returns its weight: 0 if it is illegal."""
    # A `Scenario` reads its class anew, and so does each edited copy of a workspace.
    known, calls = _guards.setdefault(move.tree, {}), tuple(guard_calls(move, move.tree))
    if calls not in known:
        known[calls] = _rewritten_guard(move)
    return Source(known[calls], move.function)


def _rewritten_guard(move: Source) -> ast.FunctionDef:
    body = move.tree.body
    guarded = [at for at, statement in enumerate(body) if any(guard_calls(move, statement))]
    tree = copy.copy(move.tree)
    tree.body = _copied(body[: guarded[-1] + 1]) if guarded else []
    tree.decorator_list, tree.returns = [], None
    tree.args = ast.arguments([], [ast.arg(a.arg) for a in tree.args.args], None, [], [], None, [])
    for node in ast.walk(tree):
        if isinstance(node, ast.Return):
            raise ModelError(move.at(node), "a move returns before its last guard", "use if/else.")
    calls = sorted(guard_calls(move, tree), key=lambda one: (one[1].lineno, one[1].col_offset))
    for called, call in calls:
        is_last = call is calls[-1][1] and getattr(tree.body[-1], "value", None) is call
        if (called is draw or called is pick) and not is_last:
            fix = "put it after all other guards, and outside any `if` or `for`."
            raise ModelError(move.at(call), "this moves a card, so it must be the last guard", fix)
    rewritten: ast.FunctionDef = _GuardsToReturns(move).visit(tree)
    rewritten.body = [
        *_statements(f"{WEIGHT} = 1", tree),
        *rewritten.body,
        *_statements(f"return {WEIGHT}", tree),
    ]
    return ast.fix_missing_locations(rewritten)


def _copied(part: Any) -> Any:
    """Several times faster than `deepcopy`."""
    if isinstance(part, list):
        return list(map(_copied, part))
    if isinstance(part, ast.AST):
        # Only its own fields: IPython leaves links to parents on nodes that all trees share.
        names = (name for name in (*part._fields, *part._attributes) if hasattr(part, name))
        return type(part)(**{name: _copied(getattr(part, name)) for name in names})
    return part


def in_seat_order(guard: Source, waits: str) -> Source:
    """The guard of a simultaneous choice, which of the seats that wait lets the first choose."""
    tree, (game, seat) = copy.copy(guard.tree), (one.arg for one in guard.tree.args.args[:2])
    order = f"""
for {WEIGHT} in {game}.seats:
    if {WEIGHT} < {seat} and {game}.{waits}({WEIGHT}): return 0
if not {game}.{waits}({seat}): return 0
"""
    tree.body = [*_statements(order, tree), *tree.body]
    return Source(tree, guard.function)


def generated(text: str, names: Mapping[str, object], of: Any, line: int) -> Source:
    """A function that the toolkit writes for a game class, as if it stood on one of its lines."""
    [tree] = _statements(
        text, ast.Pass(lineno=line, col_offset=0, end_lineno=line, end_col_offset=0)
    )
    namespace = {"__name__": of._namespace["__name__"], **names}
    exec(compile(ast.Module([tree], []), of._file, "exec"), namespace)
    return Source(tree, namespace[tree.name])


def compiled(source: Source) -> Callable[..., Any]:
    """A rewritten function, which keeps the file and lines of the one it came from."""
    scope: dict[str, Any] = {}
    module = ast.Module([source.tree], [])
    exec(compile(module, source.function.__code__.co_filename, "exec"), source.namespace, scope)
    function: Callable[..., Any] = scope[source.tree.name]
    return function


def _statements(text: str, place: ast.AST) -> list[Any]:
    module = ast.parse(text)
    for node in ast.walk(module):
        ast.copy_location(node, place)
        if isinstance(node, ast.Name) and node.id == WEIGHT:
            node.id = "(weight)"  # No variable of a model can be called so.
    return module.body


class _GuardsToReturns(ast.NodeTransformer):
    def __init__(self, move: Source) -> None:
        self.move = move

    def visit_Expr(self, node: ast.Expr) -> Any:
        for called, call in guard_calls(self.move, node):
            if not call.args:
                fix = "pass it first, without a keyword."
                raise ModelError(self.move.at(node), "a guard needs a value", fix)
            value = call.args[0]
            if called is draw or called is pick:
                if len(call.args) < 2:
                    fix = "write draw(card, self.pile, to=…), with no keyword before the zone."
                    raise ModelError(self.move.at(node), "this guard needs a card and a zone", fix)
                [count] = _statements("_.count(_)", node)
                count.value.func.value, count.value.args[0] = call.args[1], value
                value = count.value
            if called is require or called is pick:
                [test] = _statements("if not _: return 0", node)
                test.test.operand = value
                return test
            steps = _statements(f"{WEIGHT} *= _\nif {WEIGHT} <= 0: return {WEIGHT}", node)
            steps[0].value = value
            return steps
        return node
