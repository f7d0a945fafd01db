"""Taking the jumps out of IR code, so that both arms of each branch can be run."""

import functools
from collections.abc import Callable

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Local, Stmt


def without_exits(
    body: list[Stmt], flags: dict[ir.Block, Local], rewrite: Callable[[list[Stmt]], list[Stmt]]
) -> list[Stmt]:
    """The same code with a flag for each block, and what follows an exit under `if not flag`."""

    def unless_left(leaving: Stmt, rest: list[Stmt]) -> list[Stmt]:
        exits = (one.block for one in ir.walk([leaving]) if isinstance(one, ir.Exit))
        raised = [flags[block] for block in dict.fromkeys(exits) if block in flags]
        if not raised:
            return rest
        lowered: list[Stmt] = [ir.Assign(flag, ops.FALSE) for flag in raised]
        return [ir.If(functools.reduce(ops.either, list[ir.Expr](raised)), [], lowered + rest)]

    result: list[Stmt] = []
    tail = result
    for statement in rewrite(body):
        match statement:
            case ir.Exit(block):
                tail.append(ir.Assign(flags[block], ops.TRUE))
                break
            case ir.Block(inner):
                flag = Local("left", 0, 1, joined=True)
                tail.append(ir.Assign(flag, ops.FALSE))
                tail += without_exits(inner, {**flags, statement: flag}, rewrite)
            case ir.If(condition):
                arms = (without_exits(arm, flags, rewrite) for arm in ir.bodies(statement))
                tail.append(ir.If(condition, *arms))
            case ir.For(counter, times, inner):
                each = unless_left(statement, without_exits(inner, flags, rewrite))
                tail.append(ir.For(counter, times, each))
            case _:
                tail.append(statement)
        if guarded := unless_left(statement, []):
            tail += guarded
            [tail] = ir.bodies(guarded[0])[1:]
    return result
