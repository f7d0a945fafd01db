"""Lowering a model's moves, properties and ratings, each to one IR function."""

import functools
from collections.abc import Callable, Sequence
from types import NoneType
from typing import Any

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.layout import Layout
from verify.compiler.ir.nodes import Expr, Function, Local
from verify.compiler.ir.program import MoveCode, Program
from verify.compiler.ir.tidy import tidy, unmarked
from verify.compiler.lowering.attributes import attribute
from verify.compiler.lowering.context import Frame
from verify.compiler.lowering.expressions import truth
from verify.compiler.lowering.operators import number, usable
from verify.compiler.lowering.statements import Lowerer
from verify.compiler.lowering.storage import zone_code
from verify.compiler.lowering.values import Group, Picked, Place, Value, as_scalar, scalar
from verify.language.claims import ClaimKind
from verify.language.faults import FaultKind
from verify.language.policies import Policy
from verify.model.members import BLANK, Move, Property
from verify.model.model import Model, Shape, class_members
from verify.model.source import Source, source_of
from verify.model.structure import Cell
from verify.support.errors import Location, ModelError, suggestion

Results = Callable[[Lowerer, Value], Sequence[Expr]]


def as_truth(lowerer: Lowerer, value: Value) -> list[Expr]:
    return [truth(lowerer, value)]


def as_claim(lowerer: Lowerer, value: Value) -> list[Expr]:
    """Python takes nearly anything for true, and such a property would claim nothing."""
    one = as_scalar(usable(lowerer, value))
    if one and one.optional and one.of in (bool, NoneType):
        lowerer.refuse("this property does not always give a truth", "return one on every path.")
    if one and one.of is int:
        fix = "compare it, as in `n > 0`."
        lowerer.refuse("this property gives a number, and not a truth", fix)
    results = as_truth(lowerer, value)
    if not (one and (one.of is bool or one.optional)) and not zone_code(lowerer, value):
        lowerer.refuse("this property does not give a truth", "compare what it returns.")
    return results


def as_number(lowerer: Lowerer, value: Value) -> list[Expr]:
    return [number(lowerer, value)]


def as_numbers(lowerer: Lowerer, value: Value) -> list[Expr]:
    items = value.items if isinstance(value, Group) and value.items else [value]
    return [number(lowerer, one) for one in items]


@functools.lru_cache(maxsize=64)
def lower(shape: Shape) -> Program:
    layout, game = Layout(shape), shape.model.game
    step = shape.structure.fields.get("step")

    def hook(function: Any, results: Results, takes_seat: bool) -> Function:
        seats = [Local("seat", 0, shape.players - 1)] * takes_seat
        arguments = [Place(shape.structure), *map(scalar, seats)]
        return _function(layout, source_of(function), seats, arguments, results, function.__name__)

    allows = hook(game.allows_unknowns, as_truth, False)
    loaded = (one.array for one in ir.walk(allows.body) if isinstance(one, ir.Load))
    if any(one.space is ir.Space.STATE or one in layout.readings.values() for one in loaded):
        fix = "let it read only unknowns and settings."
        raise ModelError(
            source_of(game.allows_unknowns).where, "this reads the state or a reading", fix
        )
    return Program(
        shape,
        layout,
        layout.cells[step] if isinstance(step, Cell) else None,
        _function(layout, source_of(game.set_up), [], [Place(shape.structure)], lambda *_: (), ""),
        {move: _move(layout, move) for move in shape.model.moves.values()},
        hook(game.score, as_number, True),
        hook(game.wins, as_truth, True),
        allows,
    )


@functools.lru_cache(maxsize=4096)
def lower_property(program: Program, claim: Property, move: Move | None = None) -> Function:
    """Gives a truth, or for `terminates` the numbers of the measure.

    A property of steps is lowered for one of its moves, and takes all of that move's codes.
    """
    game = program.shape.structure
    codes: list[Local] = []
    arguments: list[Value] = [Place(game)]
    if claim.moves:
        assert move is not None
        codes, values = _parameters(program.shape, move)
        given = dict(zip(move.parameters, values, strict=True))
        arguments = [Place(game, before=True), Place(game), *(given[n] for n in claim.arguments)]
    results = as_numbers if claim.kind is ClaimKind.TERMINATES else as_claim
    return _function(program.layout, claim.source, codes, arguments, results, "a property")


@functools.lru_cache(maxsize=256)
def lower_hint(program: Program, claim: Property) -> Function | None:
    if claim.hint is None:
        return None
    return _function(
        program.layout, claim.hint, [], [Place(program.shape.structure)], as_number, "a hint"
    )


@functools.lru_cache(maxsize=1024)
def lower_rating(program: Program, policy: Policy, move: Move) -> Function | None:
    """Takes the move's codes. None if the policy does not rate the move."""
    if (rating := policy.ratings.get(move.run.__name__)) is None:
        return None
    codes, values = _parameters(program.shape, move)
    arguments = [Place(program.shape.structure), *values]
    return _function(program.layout, source_of(rating), codes, arguments, as_number, "a rating")


def validate(model: Model, shape: Shape) -> list[Function]:
    """Lower the rules, properties and policies, and so refuse whatever is outside the subset."""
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
    return list(filter(None, functions))


def begin(layout: Layout, where: Location, frozen: str) -> Lowerer:
    lowerer = Lowerer(layout, where)
    lowerer.frozen = frozen
    lowerer.frames.append(Frame({}, {}))
    return lowerer


def finish(
    lowerer: Lowerer, name: str, codes: Sequence[Local], results: Sequence[Expr]
) -> Function:
    draft = ir.Draft(lowerer.body, frozenset(lowerer.inlined))
    return tidy(Function(name, tuple(codes), unmarked(lowerer.body, {}), tuple(results), draft))


def _function(
    layout: Layout,
    source: Source,
    codes: Sequence[Local],
    arguments: Sequence[Value],
    results: Results,
    frozen: str,
) -> Function:
    lowerer = begin(layout, source.where, frozen)
    value = lowerer.inline(source, arguments, {})
    return finish(lowerer, source.tree.name, codes, results(lowerer, value))


def _parameters(shape: Shape, move: Move) -> tuple[list[Local], list[Value]]:
    codes: list[Local] = []
    values: list[Value] = []
    for one in shape.parameters[move]:
        own = [Local(one.name, slot[0], slot[-1]) for slot in one.slots]
        codes += own
        if one.is_subset:
            values.append(Picked(one.sort.codes, tuple(own)))
        else:
            values.append(scalar(own[0], one.sort.of, one.sort.optional))
    return codes, values


def _move(layout: Layout, move: Move) -> MoveCode:
    shape = layout.shape
    game = Place(shape.structure)

    def part(source: Source, results: Results, frozen: str) -> Function:
        codes, values = _parameters(shape, move)
        return _function(layout, source, codes, [game, *values], results, frozen)

    actor = None
    if move.by is not None:
        lowerer = begin(layout, move.where, "`by`")
        seat = number(lowerer, attribute(lowerer, game, move.by))
        message = f"{move.by} is no seat"
        seat = lowerer.checked(seat, 0, shape.players - 1, FaultKind.RANGE, message)
        actor = finish(lowerer, move.by, [], [seat])
    during = frozenset(list(type(one)).index(one) for one in move.during or ())
    guard = part(move.guard_source, as_number, "the code up to a move's last guard")
    effect = part(move.source, lambda *_: (), "")
    return MoveCode(move, None if move.during is None else during, guard, effect, actor)


def _check_narration(shape: Shape, move: Move) -> None:
    names = ["actor", *move.parameters, *shape.structure.fields, *vars(shape.scale)]
    names += class_members(shape.model.game, property)
    for name in BLANK.findall(move.narration):
        if name not in names:
            reason = f"the docstring names {{{name}}}, which is no parameter, field or property"
            raise ModelError(move.where, reason, suggestion(name, names))
