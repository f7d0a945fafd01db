"""Lowering all of a model, and so refusing whatever is outside the subset."""

from verify.compiler.ir.nodes import Function
from verify.compiler.ir.program import Program
from verify.compiler.lowering.lower import (
    lower_hint,
    lower_property,
    lower_rating,
    lower_what_it_can,
)
from verify.compiler.lowering.observations import lower_observations
from verify.model.members import BLANK, Move, Property
from verify.model.model import Model, Shape, class_members
from verify.support.errors import ModelError, noted_in, raise_together, suggestion


def validate(model: Model, shape: Shape) -> list[Function]:
    """Raises one error that lists all that is refused."""
    program, of_rules = lower_what_it_can(shape)
    refusals = list(of_rules)
    functions: list[Function | None] = [program.set_up, program.allows_unknowns]
    functions += (program.score, program.wins)
    for claim in model.properties.values():
        with noted_in(refusals):
            functions.append(lower_hint(program, claim))
        with noted_in(refusals):
            functions += (lower_property(program, claim, move) for move in claim.moves or (None,))
    for move, code in program.moves.items():
        with noted_in(refusals):
            _check_narration(shape, move)
        functions += (code.guard, code.effect, code.actor)
        for policy in model.policies.values():
            with noted_in(refusals):
                functions.append(lower_rating(program, policy, move))
    with noted_in(refusals):
        functions += lower_observations(program).functions
    raise_together(refusals)
    return list(filter(None, functions))


def of_claim(program: Program, claim: Property) -> list[Function]:
    hint = lower_hint(program, claim)
    own = [lower_property(program, claim, move) for move in claim.moves or (None,)]
    return [hint, *own] if hint else own


def _check_narration(shape: Shape, move: Move) -> None:
    names = ["actor", *move.parameters, *shape.structure.fields, *vars(shape.scale)]
    names += class_members(shape.model.game, property)
    for name in BLANK.findall(move.narration):
        if name not in names:
            reason = f"the docstring names {{{name}}}, which is no parameter, field or property"
            raise ModelError(move.where, reason, suggestion(name, names))
