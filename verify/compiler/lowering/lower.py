"""Lowering a model's moves, properties and ratings, each to one IR function."""

import functools
from collections.abc import Callable, Sequence
from types import NoneType
from typing import Any

from verify.compiler.ir import nodes as ir
from verify.compiler.ir import ops
from verify.compiler.ir.layout import Layout
from verify.compiler.ir.nodes import Expr, Function, Local
from verify.compiler.ir.program import MoveCode, Program
from verify.compiler.ir.tidy import tidy, without
from verify.compiler.lowering.attributes import attribute
from verify.compiler.lowering.context import Frame
from verify.compiler.lowering.expressions import truth
from verify.compiler.lowering.operators import branch, number, usable
from verify.compiler.lowering.statements import Lowerer
from verify.compiler.lowering.storage import zone_code
from verify.compiler.lowering.values import Group, Picked, Place, Static, Value, as_scalar, scalar
from verify.language.claims import ClaimKind
from verify.language.faults import FaultKind
from verify.language.policies import Policy
from verify.model.members import Move, Property
from verify.model.model import Shape
from verify.model.source import Source, source_of
from verify.model.structure import Cell
from verify.support.errors import Location, ModelError, noted_in, raise_together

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


def _as_answer(lowerer: Lowerer, value: Value) -> list[Expr]:
    if (one := as_scalar(usable(lowerer, value))) and one.optional:
        lowerer.refuse("this does not always give a truth", "return one on every path.")
    return as_truth(lowerer, value)


def as_number(lowerer: Lowerer, value: Value) -> list[Expr]:
    return [number(lowerer, value)]


def as_numbers(lowerer: Lowerer, value: Value) -> list[Expr]:
    items = value.items if isinstance(value, Group) and value.items else [value]
    return [number(lowerer, one) for one in items]


def lower(shape: Shape) -> Program:
    program, refusals = lower_what_it_can(shape)
    raise_together(refusals)
    return program


@functools.lru_cache(maxsize=64)
def lower_what_it_can(shape: Shape) -> tuple[Program, list[ModelError]]:
    """An empty function stands in for each that is refused."""
    layout, game, refusals = Layout(shape), shape.model.game, list[ModelError]()
    step = shape.structure.fields.get("step")

    def hook(function: Any, results: Results, takes_seat: bool) -> Function:
        seats = [Local("seat", 0, shape.players - 1)] * takes_seat
        arguments = [Place(shape.structure), *map(scalar, seats)]
        return _or_empty(
            refusals,
            lambda: _function(
                layout, source_of(function), seats, arguments, results, function.__name__
            ),
        )

    allows = hook(game.allows_unknowns, _as_answer, False)
    loaded = (one.array for one in ir.walk(allows.body) if isinstance(one, ir.Load))
    if any(one.space is ir.Space.STATE or one in layout.readings.values() for one in loaded):
        fix = "let it read only unknowns and settings."
        where = source_of(game.allows_unknowns).where
        refusals.append(ModelError(where, "this reads the state or a reading", fix))
    whole = [Place(shape.structure)]
    program = Program(
        shape,
        layout,
        layout.cells[step] if isinstance(step, Cell) else None,
        _or_empty(
            refusals, lambda: _function(layout, shape.model.set_up, [], whole, lambda *_: (), "")
        ),
        {move: _move(layout, move, refusals) for move in shape.model.moves.values()},
        hook(game.score, as_number, True),
        hook(game._is_winner, as_truth, True),
        allows,
    )
    return program, refusals


def _or_empty(refusals: list[ModelError], lowered: Callable[[], Function]) -> Function:
    with noted_in(refusals):
        return lowered()
    return Function("refused", (), [], ())


def lower_property(program: Program, claim: Property, move: Move | None = None) -> Function:
    """Gives a truth, or for `terminates` the numbers of the measure.

    A property of steps is lowered for one of its moves, and takes all of that move's codes.
    """
    return _property(program, claim, move)


@functools.lru_cache(maxsize=4096)
def _property(program: Program, claim: Property, move: Move | None) -> Function:
    game = program.shape.structure
    codes: list[Local] = []
    arguments: list[Value] = [Place(game)]
    if claim.moves:
        assert move is not None
        codes, values = parameters_of(program.shape, move)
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
    codes, values = parameters_of(program.shape, move)
    arguments = [Place(program.shape.structure), *values]
    return _function(program.layout, source_of(rating), codes, arguments, as_number, "a rating")


def begin(layout: Layout, where: Location, frozen: str) -> Lowerer:
    lowerer = Lowerer(layout, where)
    lowerer.frozen = frozen
    lowerer.frames.append(Frame({}, {}))
    return lowerer


def finish(
    lowerer: Lowerer, name: str, codes: Sequence[Local], results: Sequence[Expr]
) -> Function:
    draft = ir.Draft(lowerer.body, frozenset(lowerer.inlined))
    body = without(ir.Mark | ir.Say, lowerer.body, {})
    return tidy(Function(name, tuple(codes), body, tuple(results), draft))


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


def parameters_of(shape: Shape, move: Move) -> tuple[list[Local], list[Value]]:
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


def lower_guard(layout: Layout, move: Move, source: Source) -> Function:
    codes, values = parameters_of(layout.shape, move)
    arguments, frozen = (
        [Place(layout.shape.structure), *values],
        "the code up to a move's last guard",
    )
    return _function(layout, source, codes, arguments, as_number, frozen)


def says(function: Function) -> list[ir.Say]:
    return (
        [one for one in ir.walk(function.draft.body) if isinstance(one, ir.Say)]
        if function.draft
        else []
    )


def actor_of(lowerer: Lowerer, move: Move) -> Expr:
    shape = lowerer.layout.shape

    def first_waiting(seat: int) -> Value:
        waits = has_to_choose(lowerer, move, Static(seat)) if seat < shape.players else ops.TRUE
        return branch(lowerer, waits, lambda: Static(seat), lambda: first_waiting(seat + 1))

    game = Place(shape.structure)
    seat = first_waiting(0) if move.is_simultaneous else attribute(lowerer, game, str(move.by))
    message = f"{move.by} is no seat"
    return lowerer.checked(number(lowerer, seat), 0, shape.players - 1, FaultKind.RANGE, message)


def has_to_choose(lowerer: Lowerer, move: Move, seat: Value) -> Expr:
    shape = lowerer.layout.shape
    method = source_of(getattr(shape.model.game, str(move.by)))
    return truth(lowerer, lowerer.inline(method, [Place(shape.structure), seat], {}))


def _move(layout: Layout, move: Move, refusals: list[ModelError]) -> MoveCode:
    actor = None if move.by is None else _or_empty(refusals, lambda: _actor(layout, move))
    during = frozenset(list(type(one)).index(one) for one in move.during or ())
    guard = _or_empty(refusals, lambda: lower_guard(layout, move, move.guard_source))
    effect = _or_empty(refusals, lambda: _effect(layout, move, bool(says(guard))))
    return MoveCode(move, None if move.during is None else during, guard, effect, actor)


def _actor(layout: Layout, move: Move) -> Function:
    lowerer = begin(layout, move.where, "`by`")
    return finish(lowerer, str(move.by), [], [actor_of(lowerer, move)])


def _effect(layout: Layout, move: Move, repeats_guards: bool) -> Function:
    codes, values = parameters_of(layout.shape, move)
    lowerer = begin(layout, move.where, "")
    lowerer.repeats_guards, lowerer.step = repeats_guards, ir.Block([])
    lowerer.emit(lowerer.step)
    with lowerer.into(lowerer.step.body):
        lowerer.inline(move.source, [Place(layout.shape.structure), *values], {})
    return finish(lowerer, move.source.tree.name, codes, ())
