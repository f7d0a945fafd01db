"""What the translation tells about a model's code."""

from collections.abc import Collection

from verify.compiler.ir import nodes as ir
from verify.compiler.lowering.lower import lower
from verify.model.members import Move
from verify.model.model import Shape


def moves_running(shape: Shape, methods: Collection[str]) -> list[Move]:
    """Those whose effects take in any of these methods."""
    drafts = ((move, code.effect.draft) for move, code in lower(shape).moves.items())
    return [move for move, it in drafts if it and any(one.co_name in methods for one in it.inlined)]


def questions_in_guard(shape: Shape, move: Move) -> list[str]:
    program = lower(shape)
    statements = ir.walk(program.moves[move].guard.body)
    loaded = {one.array for one in statements if isinstance(one, ir.Load)}
    return [id for id, array in program.layout.readings.items() if array in loaded]
