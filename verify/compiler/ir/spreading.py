"""A `Spread` in plain statements, for the engines that run code."""

import functools

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Local, Stmt


@functools.lru_cache(maxsize=64)
def spelled_out(spread: ir.Spread) -> list[Stmt]:
    """A breadth-first search."""
    cells, ways = len(spread.neighbours), max(1, *map(len, spread.neighbours))
    # A cell at the edge is its own neighbour, and that one is reached already.
    padded = (n for at, near in enumerate(spread.neighbours) for n in (*near, *[at] * ways)[:ways])
    table = ir.CellArray("table", ir.Space.TABLE, (cells, ways), 0, cells - 1, tuple(padded))
    queue, size = ir.scratch((cells,), 0, cells - 1), Local("size", 0, cells, joined=True)
    each, head, cell, near = (Local("cell", 0, cells - 1) for _ in range(4))
    way, is_passable, is_reached = Local("way", 0, ways - 1), Local("t", 0, 1), Local("t", 0, 1)

    def reach(one: ir.Expr) -> list[Stmt]:
        return [
            ir.Store(spread.reached, (one,), ops.TRUE),
            ir.Store(queue, (size,), one),
            ir.Assign(size, ops.add(size, ops.ONE)),
        ]

    look: list[Stmt] = [
        ir.Load(near, table, (cell, way)),
        ir.Load(is_passable, spread.passable, (near,)),
        ir.Load(is_reached, spread.reached, (near,)),
        ir.If(ops.both(is_passable, ops.negate(is_reached)), reach(near), []),
    ]
    search = ir.Block([])
    visit: list[Stmt] = [
        ir.If(ops.le(size, head), [ir.Exit(search)], []),
        ir.Load(cell, queue, (head,)),
        ir.For(way, Const(ways), look),
    ]
    search.body.append(ir.For(head, Const(cells), visit))
    clear = ir.For(each, Const(cells), [ir.Store(spread.reached, (each,), ops.FALSE)])
    return [clear, ir.Assign(size, ops.ZERO), *reach(spread.start), search]
