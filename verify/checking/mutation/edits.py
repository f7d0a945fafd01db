"""The small edits of a game's rules."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from verify.model.workspace import Workspace
from verify.support.errors import Location

_OPERATORS: dict[type, type] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.FloorDiv: ast.Mod,
    ast.Mod: ast.FloorDiv,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
_EVERYONE = ast.Name("EVERYONE")
_FUNCTIONS = {"min": "max", "max": "min", "any": "all", "all": "any"}
_ONLY_WORDS = {"tell", "cite", "reveal", "__str__", "face", "back", "tint"}


class SightChange(Enum):
    """An edit that leaves play alone, and changes what seats see."""

    SHOWS_MORE = auto()
    DECLARES_LESS = auto()


@dataclass(frozen=True)
class Edit:
    where: Location
    old: str
    new: str
    span: tuple[int, int]
    """Where `old` stands in the file's UTF-8 bytes."""
    is_statement: bool
    sight: SightChange | None = None

    def applied(self, workspace: Workspace) -> Workspace:
        """Every line keeps its number."""
        source, (start, end) = workspace.files[self.where.file].encode(), self.span
        lines = "\n" * source.count(b"\n", start, end)
        new = self.new
        if new == _EVERYONE.id and self.sight:
            new = f"__import__('verify').{new}"  # The file need not have imported it.
        new = f"{new}{lines}" if self.is_statement else f"({new}{lines})"
        text = (source[:start] + new.encode() + source[end:]).decode()
        return Workspace(workspace.root, {**workspace.files, self.where.file: text})


def edits_of(workspace: Workspace, game: str) -> list[Edit]:
    """In functions, constants and who sees what; not in narration or policies."""
    edits = []
    for file, text in sorted(workspace.rule_files(game).items()):
        tree, starts = ast.parse(text), [0]
        for line in text.encode().splitlines(keepends=True):
            starts.append(starts[-1] + len(line))
        of_play = ((node, new, None) for node in _rule_nodes(tree) for new in _variations(node))
        for node, new, sight in (*of_play, *_changes_of_sight(tree)):
            assert node.end_lineno and node.end_col_offset is not None
            start = starts[node.lineno - 1] + node.col_offset
            span = start, starts[node.end_lineno - 1] + node.end_col_offset
            texts, where = map(ast.unparse, (node, new)), Location(file, node.lineno)
            edits.append(
                Edit(where, next(texts), next(texts), span, isinstance(node, ast.stmt), sight)
            )
    return edits


def _changes_of_sight(
    module: ast.Module,
) -> Iterator[tuple[ast.stmt | ast.expr, ast.AST, SightChange]]:
    for node in ast.walk(module):
        match node:
            case ast.Subscript(ast.Name("Secret") | ast.Attribute(attr="Secret"), inner):
                yield node, inner, SightChange.SHOWS_MORE
            case ast.keyword("seen_by" | "noticed_by", audience):
                if not ast.unparse(audience).endswith("EVERYONE"):
                    yield audience, _EVERYONE, SightChange.SHOWS_MORE
            case ast.Expr() if _called(node) == "reveal":
                yield node, ast.Pass(), SightChange.DECLARES_LESS


def _rule_nodes(module: ast.Module) -> Iterator[ast.stmt | ast.expr]:
    functions = [one for one in ast.walk(module) if isinstance(one, ast.FunctionDef)]
    if any(map(_is_rating, functions)) and not any(
        isinstance(one, ast.ClassDef) for one in module.body
    ):
        return
    for statement in module.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            yield from _inside(statement.value)
    for function in functions:
        if function.name not in _ONLY_WORDS and not _is_rating(function):
            for statement in function.body:
                yield from _inside(statement)


def _is_rating(function: ast.FunctionDef) -> bool:
    return any(_called(one) == "rates" for one in function.decorator_list)


def _called(node: ast.AST) -> str:
    call = node.value if isinstance(node, ast.Expr) else node
    return ast.unparse(call.func).rpartition(".")[2] if isinstance(call, ast.Call) else ""


def _inside(node: ast.AST) -> Iterator[ast.stmt | ast.expr]:
    if _called(node) in _ONLY_WORDS or isinstance(node, ast.JoinedStr | ast.FunctionDef):
        return
    if isinstance(node, ast.stmt | ast.expr):
        yield node
    for child in ast.iter_child_nodes(node):
        if child is not getattr(node, "annotation", None):
            yield from _inside(child)


def _variations(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        twin = copy.copy(node)
        vars(twin).update(fields)
        return twin

    match node:
        case ast.Constant(bool() as truth):
            yield ast.Constant(not truth)
        case ast.Constant(int() as number):
            yield ast.Constant(number + 1)
        case ast.UnaryOp(ast.Not() | ast.USub(), operand):
            yield operand
        case ast.Compare(ops=operators):
            for at, one in enumerate(operators):
                yield changed(ops=[*operators[:at], _OPERATORS[type(one)](), *operators[at + 1 :]])
        case ast.BinOp(op=one) | ast.BoolOp(op=one) | ast.AugAssign(op=one) if (
            type(one) in _OPERATORS
        ):
            yield changed(op=_OPERATORS[type(one)]())
        case ast.Call(ast.Name(name)) if name in _FUNCTIONS:
            yield changed(func=ast.Name(_FUNCTIONS[name]))
        case ast.IfExp(body=first, orelse=second):
            yield changed(body=second, orelse=first)
    match node:
        case (
            ast.Expr(ast.Call())
            | ast.AugAssign()
            | ast.Assign([ast.Attribute() | ast.Subscript()])
            | ast.Return(None)
            | ast.Break()
            | ast.Continue()
        ):
            yield ast.Pass()
