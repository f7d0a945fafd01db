"""Choosing the assumption on which games go on past a breakdown."""

import ast
import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from verify.checking.holes.flags import Counted
from verify.checking.holes.games import (
    Example,
    code_for,
    events_of,
    native_fault,
    state_of,
    states_along,
)
from verify.checking.holes.study import Study
from verify.engines.native.codegen.faults import fault_of
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of, playouts
from verify.engines.native.stepper import Stepper
from verify.engines.reference.replay import Replay
from verify.language.faults import FaultKind
from verify.language.moves import MoveKind, draw, pick, weight
from verify.language.names import id_of, kebab
from verify.model.assumptions import Assumption, Way, assuming, moves_during, shortages, step_ids
from verify.model.members import Move
from verify.model.model import Model
from verify.model.rewriting import line_at, methods_of
from verify.model.source import guard_calls
from verify.model.structure import BagOf, RowOf
from verify.support.errors import Location

TRIAL_MOVES, FEWEST_STATES = 600, 20
"""A game that has seen so few states in the second half of so many moves is going in circles."""
_GUESSES = Way.NEXT_STEP, Way.PASS
"""They run none of the model's code, so the faults that follow may be their own doing."""
TRIALS, TRIAL_GAMES, HARMLESS = 10, 30, 0.01


class Site(NamedTuple):
    """Where the model breaks down."""

    kind: FaultKind
    where: Location
    step: str | None
    """If nothing is legal, the id of the step."""

    @classmethod
    def of(cls, model: Model, run: Replay) -> "Site":
        fault, step = run.fault, None
        assert fault and fault.where, "the reference engine does not confirm a breakdown"
        if fault.kind is FaultKind.NO_MOVE or fault.message.endswith(" has nothing to draw"):
            step = "" if "" in step_ids(model) else id_of(vars(run.states[-1])["step"])
        return cls(fault.kind, fault.where, step)

    def moves(self, model: Model) -> list[Move]:
        """Those of its step."""
        return [] if self.step is None else moves_during(model, step_ids(model)[self.step])


def way_on(
    study: Study, site: Site, examples: Sequence[Example], known: Collection[int]
) -> Assumption | None:
    """One that gets these games past their fault, and traps none in circles.

    An assumption that suits the game brings few faults beyond the `known`. The first such is
    taken, or else the one with the fewest.
    """
    harms = {}
    for one in (it for it in _candidates(study, site, examples) if it not in study.assumptions):
        wider = (*study.assumptions, one)
        if not study.accepts(functools.partial(_flagged, study.model, wider)):
            continue
        model = assuming(study.model, wider)
        helped = (it for it in examples if not native_fault(model, it))
        trials = [_trial(model, it, study.seed) for it in itertools.islice(helped, TRIALS)]
        if trials and not any(it.is_trapped for it in trials):
            new = sum(code not in known for it in trials for code in it.faults)
            harms[one] = new / (TRIAL_GAMES * len(trials))
            # A reshuffle leaves no step undone, so what lies behind it is the game's own.
            if harms[one] <= HARMLESS or one.way is Way.RESHUFFLE:
                return one
            if one.way in _GUESSES and harms[one] > 0.5:
                del harms[one]
        elif not trials and site.step is None and _gets_further(study.mended, model, examples[0]):
            harms[one] = 1
    return min(harms, key=harms.__getitem__, default=None)


def _gets_further(model: Model, mended: Model, example: Example) -> bool:
    """A later statement of the same step may have a hole of its own."""
    code = native_fault(mended, example)
    spins = code and fault_of(code).kind is FaultKind.ENDLESS_STEPS
    return not spins and code != native_fault(model, example)


def _flagged(model: Model, assumptions: Sequence[Assumption]) -> Model:
    """No flag can be raised in a guard, so none takes an assumption."""
    return Counted.of(model, assumptions).model


def supply_of(move: Move) -> str | None:
    """The field that a chance move draws from, as its code names it: `pile`, `hands[…]`."""
    for guard, call in guard_calls(move.source, move.source.tree):
        match guard, call.args:
            case _, [_, zone, *_] if guard is draw:
                return _field(zone)
            case _, [ast.Call(ast.Attribute(zone, "count"))] if guard is weight:
                return _field(zone)
    return None


def _field(zone: ast.expr) -> str | None:
    match zone:
        case ast.Attribute(ast.Name(), name):
            return name
        case ast.Subscript(ast.Attribute(ast.Name(), name)):
            return f"{name}[…]"
    return None


def _candidates(study: Study, site: Site, examples: Sequence[Example]) -> Iterator[Assumption]:
    model = study.model
    if site.step is None:
        if not (line := line_at(model, site.where)):
            return
        # A helper that is to give a card cannot do without one.
        gives = any(isinstance(it, ast.Return) and it.value for it in ast.walk(line.source.tree))
        if site.kind is FaultKind.EMPTY_ZONE and not gives:
            for number, _ in enumerate(shortages(line.node), 1):
                yield Assumption(Way.SKIP, line.id, (str(number),))
        elif site.kind in (FaultKind.RANGE, FaultKind.TWO_ENDINGS):
            yield Assumption(Way.CAP if site.kind is FaultKind.RANGE else Way.FIRST_ENDING, line.id)
        return
    moves = site.moves(model)
    for move in moves if site.kind is FaultKind.EMPTY_ZONE else ():
        if move.kind is MoveKind.CHANCE:
            for pair in _discards(study, move, examples):
                yield Assumption(Way.RESHUFFLE, site.step, pair)
            yield Assumption(Way.GO_WITHOUT, site.step, (move.id,))
            for step in _steps_named(model, move):
                for way_out in _ways_out(model, moves_during(model, step)):
                    yield Assumption(Way.GO_WITHOUT, site.step, (move.id, way_out.id))
    for move in _ways_out(model, moves):
        yield Assumption(Way.MOVE_ON, site.step, (move.id,))
    decisions = [one for one in moves if one.kind is MoveKind.DECISION]
    for id, following in step_ids(model).items() if decisions else ():
        if id != site.step and all(following in _steps_named(model, one) for one in decisions):
            yield Assumption(Way.NEXT_STEP, site.step, (id,))
    for move in decisions:
        yield Assumption(Way.PASS, site.step, (kebab(str(move.by)),))


def _steps_named(model: Model, move: Move) -> list[Enum]:
    body = ast.Module(move.source.tree.body, [])
    named = [move.source.resolve(one) for one in _attributes(body)]
    return [step for step in step_ids(model).values() if step and step in named]


def _attributes(tree: ast.AST) -> list[ast.Attribute]:
    return [one for one in ast.walk(tree) if isinstance(one, ast.Attribute)]


def _ways_out(model: Model, moves: Sequence[Move]) -> Iterator[Move]:
    """The automatic steps of a step. To force one that ends the game would make up a result."""
    for move in reversed(moves):
        named = (move.source.resolve(one) for one in _attributes(move.source.tree))
        ends = any(isinstance(one, model.game.endings) for one in named)
        if move.kind is MoveKind.AUTOMATIC and move.during and not ends:
            yield move


def _discards(study: Study, move: Move, examples: Sequence[Example]) -> Iterator[tuple[str, str]]:
    """Open zones that gather cards of the supply, and that no rule takes single cards from."""
    shape, supply = study.model.shape(examples[0].setup), supply_of(move) or ""
    zones = {n: it for n, it in shape.structure.fields.items() if isinstance(it, BagOf | RowOf)}
    if not isinstance(zones.get(supply), BagOf):
        return
    runs = [one.replayed(study.mended) for one in examples[:3]]
    held = [{card for it in events_of(run) for card in getattr(it.after, supply)} for run in runs]
    closed = {supply, *(one.part.name for one in shape.hidden), *_in_use(study.model, supply)}
    for name in sorted(zones, key=lambda name: "discard" not in name):
        if name not in closed and zones[name].sort == zones[supply].sort:
            ends = (getattr(run.states[-1], name) for run in runs)
            if not zones[name].is_marker and all(map(set.issuperset, held, ends)):
                yield kebab(name), kebab(supply)


def _in_use(model: Model, supply: str) -> Iterator[str | None]:
    for source in methods_of(model).values():
        for node in ast.walk(source.tree):
            match node:
                case ast.Call(ast.Attribute(zone, "move_all"), [to]) if _field(to) == supply:
                    pass
                case ast.Call(ast.Attribute(zone, method)) if method in _TAKING:
                    yield _field(zone)
                case ast.Call(called, [_, zone, *rest], named) if source.resolve(called) in _GUARDS:
                    yield _field(zone)
                    if _field(zone) == supply:  # What is dealt there is not discarded.
                        yield from map(_field, [*rest, *(one.value for one in named)])


_GUARDS = draw, pick
_TAKING = ("remove", "remove_last", "pop", "move", "move_all")


class _Trial(NamedTuple):
    faults: list[int]
    is_trapped: bool


def _trial(model: Model, example: Example, seed: int) -> _Trial:
    """Games that go on from the end of one."""
    stepper = Stepper(machine := Machine(model, example.setup))
    states = states_along(stepper, example.numbers)
    if states[-1] in states[-2:-1]:  # The player could only ask for the same again.
        return _Trial([], is_trapped=True)
    start = state_of(machine, states[-1])
    played = playouts(machine, seed, range(TRIAL_GAMES), start=start, most_moves=TRIAL_MOVES)

    def circles(game: int) -> bool:
        actions = actions_of(machine, seed, game, start=start, most_moves=TRIAL_MOVES)
        whole = states_along(stepper, [*example.numbers, *(one.number for one in actions)])
        return len(set(whole[-TRIAL_MOVES // 2 :])) <= FEWEST_STATES

    long = (played.moves == TRIAL_MOVES).nonzero()[0][:3].tolist()
    return _Trial([*map(code_for, played.faults.values())], any(map(circles, long)))
