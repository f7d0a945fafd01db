"""A search on a small board, as a look-up in a table.

It asks one question of a few cells, whose places follow from a few small numbers. So all cells are
asked at once, the answers of those few are picked out, and a table has the result for each case.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.nodes import Const, Expr, Local, Operator
from verify.engines.native.codegen.flattening import Flattener, Path, Unfit
from verify.engines.native.codegen.jit import host_features
from verify.engines.native.codegen.lanes import Lanes
from verify.engines.native.codegen.scalars import COMPARISONS, ScalarWriter, span

MOST_CELLS, _MOST_CASES = 64, 2048
_MEANING: dict[Operator, Callable[..., Any]] = ops.MEANING | {
    **{Operator.EQ: np.equal, Operator.LT: np.less, Operator.LE: np.less_equal},
    **{Operator.MIN: np.minimum, Operator.MAX: np.maximum, Operator.SELECT: np.where},
}
_Values = dict[Expr, NDArray[np.int64]]
"""An axis for each of the small numbers, and a last one for the answers."""


def looked_up(writer: ScalarWriter, flat: Flattener, result: Expr) -> str:
    """The word of a result. If it is `Unfit`, nothing was written."""
    steps = flat.needed([result])[0]
    loads = (one for one in steps if isinstance(one, ir.Load) and one.indexes)
    probes = [one for one in loads if one.array.space is ir.Space.STATE]
    if len(probes) < 2 or len({(one.array, one.before) for one in probes}) > 1:
        raise Unfit
    board, places = probes[0].array, _read_by(flat, [at for one in probes for at in one.indexes])
    shape = (*map(span, places), 2 ** len(probes))
    if board.size > MOST_CELLS or math.prod(shape) > _MOST_CASES or "+bmi2" not in host_features():
        raise Unfit
    answers, question = _question(steps, probes)
    *axes, patterns = np.indices(shape, sparse=True)
    values: _Values = {one: axis + one.low for one, axis in zip(places, axes, strict=True)}
    _work_out(steps, values)
    cells = [
        np.ravel_multi_index([_of(at, values) for at in it.indexes], board.shape) for it in probes
    ]
    bits = [np.uint64(1) << np.asarray(one, np.uint64) for one in cells]
    masks = np.bitwise_or.reduce(np.broadcast_arrays(*bits, np.zeros((*shape[:-1], 1), np.uint64)))
    for answer, bit in zip(answers, bits, strict=True):
        values[answer] = patterns >> np.bitwise_count(masks & bit - np.uint64(1)) & 1
    _work_out(steps, values)
    results = np.broadcast_to(_of(result, values), shape)
    others = [one for one in question.operands if one is not probes[0].target]
    if any(one in probes for one in flat.needed(others)[0]):
        raise Unfit

    writer.body([*flat.needed(others)[0]])
    case = tuple(ops.sub(one, Const(one.low)) for one in places)
    mask = writer.load(_table(masks[..., 0], 0, 2**64 - 1), case, "")
    asked = f"i64 {_ask_all(writer, probes[0], question)}, i64 {mask}"
    picked = Local("picked", 0, shape[-1] - 1)
    writer.assign(picked, writer.code.let(f"call i64 @llvm.x86.bmi.pext.64({asked})"))
    return writer.load(_table(results, result.low, result.high), (*case, picked), "")


def _read_by(flat: Flattener, values: list[Expr]) -> list[Local]:
    """The variables from outside, in an order that is the same in each process."""
    steps, outside = flat.needed(values)
    expressions = [*(one for step in steps for one in ir.reads(step)), *values]
    read = dict.fromkeys(local for one in expressions for local in ir.locals_in(one))
    return [one for one in read if one in outside]


def _question(
    steps: Sequence[ir.Assign | ir.Load], probes: list[ir.Load]
) -> tuple[list[Local], ir.Op]:
    """The truth that is made of each cell, and how it is made of the first."""
    first = probes[0].target
    if (first.low, first.high) == (0, 1) and not _comparisons(steps, first):
        return [one.target for one in probes], ir.Op(Operator.EQ, (first, ops.ONE), 0, 1)
    answers, questions = [], []
    for cell in (one.target for one in probes):
        if not (found := _comparisons(steps, cell)):
            raise Unfit
        answer, test = found[0]
        answers.append(answer)
        operands = tuple(first if one is cell else one for one in test.operands)
        questions.append((test.operator, operands))
    if len(set(questions)) > 1:
        raise Unfit
    return answers, ir.Op(*questions[0], 0, 1)


def _comparisons(steps: Sequence[ir.Assign | ir.Load], cell: Local) -> list[tuple[Local, ir.Op]]:
    assigned = ((one.target, one.value) for one in steps if isinstance(one, ir.Assign))
    return [
        (target, value)
        for target, value in assigned
        if isinstance(value, ir.Op) and value.operator in COMPARISONS and cell in value.operands
    ]


def _work_out(steps: Sequence[ir.Assign | ir.Load], values: _Values) -> None:
    """Adds all that follows from them."""
    for step in steps:
        match step:
            case ir.Assign(target, ir.Op(operator, operands)):
                meaning = _MEANING[operator]
            case ir.Load(target, array, operands) if array.space is ir.Space.TABLE:
                cells = np.reshape(array.values, array.shape)
                meaning = lambda *at, cells=cells: cells[at]  # noqa: E731
            case _:
                continue
        if target not in values and all(type(one) is Const or one in values for one in operands):
            values[target] = np.asarray(meaning(*(_of(one, values) for one in operands)), np.int64)


def _of(value: Expr, values: _Values) -> Any:
    if isinstance(value, Const):
        return value.value
    if value not in values:
        raise Unfit
    return values[value]


def _table(cells: NDArray[Any], low: int, high: int) -> ir.CellArray:
    values = tuple(cells.ravel().tolist())
    return ir.CellArray("table", ir.Space.TABLE, cells.shape, low, high, values)


def _ask_all(writer: ScalarWriter, probe: ir.Load, question: ir.Op) -> str:
    """A word with a bit for each cell."""
    shape = probe.array.shape
    indexes = tuple(Local("lane", 0, length - 1) for length in shape)
    flat, path = Flattener(1, indexes), Path()
    flat.run([ir.Load(probe.target, probe.array, indexes, probe.before)], path)
    truth = flat.read(question, path)
    given = dict(zip(indexes, np.indices(shape).reshape(len(shape), -1).tolist(), strict=True))
    lanes = Lanes(writer, flat, given, [truth])
    return writer.cast("zext", f"i{lanes.width}", lanes.mask(truth), "i64")
