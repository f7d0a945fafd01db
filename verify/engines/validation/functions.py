"""Each translated function of a model, beside the Python that it stands for."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.program import Program
from verify.compiler.lowering.lower import lower_property, lower_rating
from verify.compiler.lowering.observations import lower_observations, lower_out_of_turn
from verify.engines.reference.engine import Engine
from verify.engines.reference.visibility import notice
from verify.language.claims import ClaimKind
from verify.language.game import Game
from verify.language.policies import Policy
from verify.model.actions import Action
from verify.model.audiences import Audience
from verify.model.members import Move, Property
from verify.model.setup import Setup
from verify.model.source import source_of
from verify.support.errors import Location


@dataclass(frozen=True)
class Translation:
    """`python` takes the state, or two for a step, and then the seat or the move's arguments."""

    name: str
    where: Location
    function: ir.Function
    python: Callable[..., Any]
    move: Move | None = None
    is_effect: bool = False
    is_claim: bool = False
    is_of_steps: bool = False


def of_rules(program: Program) -> Iterator[Translation]:
    shape, game = program.shape, program.shape.model.game
    engine = Engine(shape.model, Setup(shape.players, shape.settings, {}, {}))
    set_up = shape.model.set_up
    yield Translation("set_up", set_up.where, program.set_up, set_up.function)
    for name in ("allows_unknowns", "score", "wins"):
        hook = getattr(game, name)
        python = game._is_winner if name == "wins" else hook
        python = python if name == "score" else partial(_truth, python)
        yield Translation(name, source_of(hook).where, getattr(program, name), python)
    for move, code in program.moves.items():
        yield Translation(f"the guard of {move.id}", move.where, code.guard, move.guard, move)
        yield Translation(move.id, move.where, code.effect, move.make, move, is_effect=True)
        if code.actor:
            actor = partial(engine.actor, move=move)
            yield Translation(f"the mover of {move.id}", move.where, code.actor, actor)


def of_observations(program: Program) -> Iterator[Translation]:
    """What a move says is compared along with its effect."""
    shape, observations = program.shape, lower_observations(program)
    engine = Engine(shape.model, Setup(shape.players, shape.settings, {}, {}))
    python: Callable[..., Any]
    for spot, function in observations.seen.items():
        python = partial(_for_each_seat, spot.is_seen)
        yield Translation(f"who sees {spot.name}", shape.model.where, function, python)
    for move, observed in observations.moves.items():
        if observed.notice:
            python = partial(_notices, engine, move)
            yield Translation(f"who sees {move.id}", move.where, observed.notice, python, move)
        if move.is_simultaneous:
            waits, guard = lower_out_of_turn(program, move)
            python = partial(_truth, getattr(shape.model.game, str(move.by)))
            yield Translation(str(move.by), move.where, waits, python)
            yield Translation(f"the guard of {move.id}", move.where, guard, move.own_guard, move)


def of_property(program: Program, claim: Property) -> Iterator[Translation]:
    is_claim = claim.kind is not ClaimKind.TERMINATES
    python = partial(_truth, claim.function) if is_claim else claim.function
    if not claim.moves:
        function = lower_property(program, claim)
        yield Translation(claim.id, claim.where, function, python, is_claim=is_claim)
    for move in claim.moves if claim.arguments else claim.moves[:1]:
        function, of_step = lower_property(program, claim, move), partial(_of_step, claim, move)
        yield Translation(claim.id, claim.where, function, of_step, move, False, True, True)


def of_policies(program: Program, policies: Iterable[Policy]) -> Iterator[Translation]:
    for policy in dict.fromkeys(policies):
        for move in program.moves:
            if function := lower_rating(program, policy, move):
                rating = policy.ratings[move.run.__name__]
                yield Translation(rating.__name__, source_of(rating).where, function, rating, move)


def _truth(function: Callable[..., object], *arguments: object) -> bool:
    return bool(function(*arguments))


def _of_step(claim: Property, move: Move, before: Game, after: Game, *arguments: object) -> bool:
    given = dict(zip(move.parameters, arguments, strict=True))
    return bool(claim.function(before, after, *(given[name] for name in claim.arguments)))


def _for_each_seat(function: Callable[[Game, int], object], game: Game) -> tuple[object, ...]:
    return tuple(function(game, seat) for seat in game.seats)


def _notices(engine: Engine, move: Move, game: Game, *arguments: object) -> tuple[int, ...]:
    action = Action(0, move, arguments, ())
    return tuple(notice(engine, game, action, seat, Audience.includes) for seat in game.seats)
