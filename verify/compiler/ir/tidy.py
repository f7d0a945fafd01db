"""Removing what a function does not need."""

from collections import defaultdict
from types import UnionType

from verify.compiler.ir.nodes import (
    Assign,
    Block,
    Exit,
    For,
    Function,
    If,
    Load,
    Local,
    Stmt,
    bodies,
    locals_in,
    reads,
    walk,
)


def tidy(function: Function) -> Function:
    """Drop unread variables, exits that go nowhere, and the blocks and loops that this empties."""
    size = -1
    while size != (size := sum(1 for _ in walk(function.body))):
        _drop_last_exits(function.body, frozenset())
        left = {id(one.block) for one in walk(function.body) if isinstance(one, Exit)}
        function.body[:] = _pruned(function.body, _needed(function), left)
    return function


def without(dropped: UnionType | type, body: list[Stmt], blocks: dict[Block, Block]) -> list[Stmt]:
    """A copy without some kinds of statement. `blocks` has the copy of each block around it."""
    copied: list[Stmt] = []
    for statement in body:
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
            case _ if not isinstance(statement, dropped):
                copied.append(statement)
    return copied


def _drop_last_exits(body: list[Stmt], ending_here: frozenset[Block]) -> None:
    if body and isinstance(body[-1], Exit) and body[-1].block in ending_here:
        body.pop()
    for statement in body:
        inherits = statement is body[-1] and not isinstance(statement, For)
        ending = ending_here if inherits else frozenset()
        for inner in bodies(statement):
            _drop_last_exits(
                inner, ending | {statement} if isinstance(statement, Block) else ending
            )


def _needed(function: Function) -> set[Local]:
    sources: dict[Local, list[Local]] = defaultdict(list)
    waiting = [local for result in function.results for local in locals_in(result)]
    for statement in walk(function.body):
        into = sources[statement.target] if isinstance(statement, Assign | Load) else waiting
        into += (local for expression in reads(statement) for local in locals_in(expression))
    needed = set()
    while waiting:
        if (local := waiting.pop()) not in needed:
            needed.add(local)
            waiting += sources[local]
    return needed


def _pruned(body: list[Stmt], needed: set[Local], left: set[int]) -> list[Stmt]:
    kept: list[Stmt] = []
    for statement in body:
        for inner in bodies(statement):
            inner[:] = _pruned(inner, needed, left)
        match statement:
            case Assign() | Load() if statement.target not in needed:
                pass
            case Block() if id(statement) not in left:
                kept += statement.body
            case If() | For() if not any(bodies(statement)):
                pass
            case _:
                kept.append(statement)
    return kept
