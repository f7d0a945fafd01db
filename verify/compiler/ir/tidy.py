"""Removing what a function does not need, and rewriting its statements."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import pairwise
from types import UnionType

from verify.compiler.ir.nodes import (
    NESTING,
    Assign,
    Block,
    Exit,
    Expr,
    For,
    Function,
    If,
    Load,
    Local,
    Mark,
    Op,
    Stmt,
    bodies,
    reads,
    walk,
)

Rewrite = Callable[[Stmt, Stmt | None], Iterable[Stmt]]
"""From a statement and the next to what stands in its place."""


def tidy(function: Function) -> Function:
    """Drop unread variables, exits that go nowhere, and the blocks and loops that this empties."""
    size = -1
    while size != (size := len(statements := list(walk(function.body)))):
        _drop_last_exits(function.body, frozenset())
        left = {one.block for one in walk(function.body) if type(one) is Exit}
        function.body[:] = _pruned(function.body, _needed(statements, function.results), left)
    return function


def without(dropped: UnionType | type, body: list[Stmt], blocks: dict[Block, Block]) -> list[Stmt]:
    """A copy without some kinds of statement. `blocks` has the copy of each block around it."""
    copied: list[Stmt] = []
    for statement in body:
        if type(statement) not in NESTING and type(statement) is not Exit:
            if not isinstance(statement, dropped):
                copied.append(statement)
            continue
        match statement:
            case If(condition, then, otherwise):
                arms = (without(dropped, arm, blocks) for arm in (then, otherwise))
                copied.append(If(condition, *arms))
            case For(counter, times, inner):
                copied.append(For(counter, times, without(dropped, inner, blocks)))
            case Block(inner):
                copied.append(block := blocks.setdefault(statement, Block([])))
                block.body = without(dropped, inner, blocks)
            case Exit(target):
                copied.append(Exit(blocks[target]))
    return copied


def rewritten(body: list[Stmt], rewrite: Rewrite) -> list[Stmt]:
    """A copy without marks. What `rewrite` gives is not rewritten again."""
    copied = without(Mark, body, {})
    for own in [copied, *(inner for one in walk(copied) for inner in bodies(one))]:
        pairs = pairwise([*own, None])
        own[:] = [new for one, following in pairs if one for new in rewrite(one, following)]
    return copied


def _drop_last_exits(body: list[Stmt], ending_here: frozenset[Block]) -> None:
    if body and isinstance(body[-1], Exit) and body[-1].block in ending_here:
        body.pop()
    for statement in (one for one in body if type(one) in NESTING):
        inherits = statement is body[-1] and not isinstance(statement, For)
        ending = ending_here if inherits else frozenset()
        for inner in bodies(statement):
            _drop_last_exits(
                inner, ending | {statement} if isinstance(statement, Block) else ending
            )


def _needed(statements: list[Stmt], results: tuple[Expr, ...]) -> set[Local]:
    sources: dict[Local, list[Expr]] = defaultdict(list)
    waiting = [*results]
    for one in statements:
        if type(one) is Assign:
            sources[one.target].append(one.value)
        elif type(one) is Load:
            sources[one.target] += one.indexes
        else:
            waiting += reads(one)
    needed = set()
    while waiting:
        if type(read := waiting.pop()) is Op:
            waiting += read.operands
        elif type(read) is Local and read not in needed:
            needed.add(read)
            waiting += sources.get(read, ())
    return needed


def _pruned(body: list[Stmt], needed: set[Local], left: set[Block]) -> list[Stmt]:
    kept: list[Stmt] = []
    for statement in body:
        if type(statement) is Assign or type(statement) is Load:
            if statement.target in needed:
                kept.append(statement)
            continue
        for inner in (inside := bodies(statement)):
            inner[:] = _pruned(inner, needed, left)
        if type(statement) is Block and statement not in left:
            kept += statement.body
        elif any(inside) or not isinstance(statement, (If, For)):
            kept.append(statement)
    return kept
