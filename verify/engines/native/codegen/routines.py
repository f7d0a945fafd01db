"""From functions of the IR to a `Routine`."""

import functools

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.nodes import Function
from verify.engines.native.codegen.buffers import Routine
from verify.engines.native.codegen.memory import Memory
from verify.engines.native.codegen.writer import Writer

ACTION_BITS = 16
"""A choice is one word: its weight, shifted past its action's number."""


@functools.lru_cache(maxsize=1024)
def routine(memory: Memory, function: Function, quick: bool) -> Routine:
    writer = Writer(memory, function)
    writer.body(function.body)
    for position, result in enumerate(function.results):
        writer.code.set(writer.word("%out", position), writer.value(result), writer.out_region)
    return writer.finish(quick)


@functools.lru_cache(maxsize=1024)
def first_passed(memory: Memory, guards: tuple[tuple[int, Function], ...], quick: bool) -> Routine:
    """Tries numbered guards that take no arguments. Gives the first that does not refuse, or 0."""
    passed, tries = ir.Local("passed", 0, max(dict(guards)), joined=True), ir.Block([])
    for number, guard in guards:
        found: list[ir.Stmt] = [ir.Assign(passed, ir.Const(number)), ir.Exit(tries)]
        tries.body += [*guard.body, ir.If(guard.results[0], found, [])]
    tries.body.append(ir.Assign(passed, ir.Const(0)))
    name = " or ".join(guard.name for _, guard in guards)
    return routine(memory, Function(name, (), [tries], (passed,)), quick)
