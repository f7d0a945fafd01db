"""Lowering all of a model, and so refusing whatever is outside the subset."""

from verify.compiler.ir.nodes import Function
from verify.compiler.lowering.lower import lower, lower_hint, lower_property, lower_rating
from verify.compiler.lowering.observations import lower_observations
from verify.model.members import BLANK, Move
from verify.model.model import Model, Shape, class_members
from verify.support.errors import ModelError, suggestion


def validate(model: Model, shape: Shape) -> list[Function]:
    program = lower(shape)
    functions: list[Function | None] = [program.set_up, program.allows_unknowns]
    functions += (program.score, program.wins)
    for claim in model.properties.values():
        functions.append(lower_hint(program, claim))
        functions += (lower_property(program, claim, move) for move in claim.moves or (None,))
    for move, code in program.moves.items():
        _check_narration(shape, move)
        functions += (code.guard, code.effect, code.actor)
        functions += (lower_rating(program, policy, move) for policy in model.policies.values())
    return [*filter(None, functions), *lower_observations(program).functions]


def _check_narration(shape: Shape, move: Move) -> None:
    names = ["actor", *move.parameters, *shape.structure.fields, *vars(shape.scale)]
    names += class_members(shape.model.game, property)
    for name in BLANK.findall(move.narration):
        if name not in names:
            reason = f"the docstring names {{{name}}}, which is no parameter, field or property"
            raise ModelError(move.where, reason, suggestion(name, names))
