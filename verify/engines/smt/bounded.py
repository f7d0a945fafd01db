"""Bounded model checking: the shortest game that triggers a property, or none within N moves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from verify.engines.reference.engine import MOST_AUTOMATIC_STEPS
from verify.engines.smt.budget import PER_TERM, OutOfBudget, SolverBudget, Values
from verify.engines.smt.claims import Claim, claim_of
from verify.engines.smt.faults import claim_against
from verify.engines.smt.logic import both, choose, conjuncts, every, has_value, negate, some
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System, system_of
from verify.engines.smt.terms import FALSE, TRUE, Term, constant, variable
from verify.language.faults import FaultKind
from verify.language.game import Game
from verify.language.moves import MoveKind
from verify.model.actions import Action
from verify.model.members import Move, Property
from verify.model.model import Shape
from verify.model.setup import Setup

DEFAULT = 20_000_000


@dataclass(frozen=True)
class Bounded:
    clear: int
    """No game of at most this many moves triggers the target. -1 if not even that is known."""
    setup: Setup | None = None
    actions: tuple[Action, ...] | None = None
    """A game of `clear` + 1 moves that does, so none is shorter."""


def bounded(
    shape: Shape,
    target: Property | FaultKind,
    most_moves: int,
    *,
    readings: Mapping[str, str] | None = None,
    unknowns: Mapping[str, Sequence[int]] | None = None,
    start: Game | None = None,
    budget: int = DEFAULT,
    stop: Callable[[], bool] = bool,
) -> Bounded:
    """Search by number of moves, until `most_moves`, the end of the budget, or `stop()`.

    A property triggers as in `monitor.triggers`. Readings and unknowns that are not given may be
    any in its scope. `start` is a state at rest, and needs all of them given.
    """
    system = system_of(shape)
    if target is FaultKind.ENDLESS_STEPS:
        return Bounded(-1)  # A thousand steps are too many to unroll.
    if isinstance(target, FaultKind):
        claim = claim_against(system, target)
    else:
        claim = claim_of(system, target)
    games = Games(
        system, claim, system.pins(readings or {}, unknowns or {}), SolverBudget(budget), stop
    )
    clear = -1
    try:
        while clear < most_moves:
            hit = games.begin(start) if clear < 0 else games.move_on()
            if (values := games.example(hit)) is not None:
                return Bounded(clear, system.setup_in(values), tuple(games.actions(values)))
            clear = clear + 1 if games.resting else most_moves
    except OutOfBudget:
        pass
    return Bounded(clear)


class _State(NamedTuple):
    """The cells, in those games for which `reached` holds."""

    reached: Term
    cells: list[Term]


class Games:
    """All games of some number of moves. States are kept apart by `step`, so that much folds."""

    def __init__(
        self,
        system: System,
        claim: Claim,
        pins: Values,
        budget: SolverBudget,
        stop: Callable[[], bool],
    ) -> None:
        self.system, self.claim, self.budget, self.stop = system, claim, budget, stop
        self.pins = pins
        self.fixed = {cell: constant(value) for cell, value in pins.items()}
        self.facts = list(map(Substitution(self.fixed), [*system.allowed, claim.scope]))
        self.choices = [m for m in system.program.moves if m.kind is not MoveKind.AUTOMATIC]
        self.turns: list[tuple[Term, dict[Move, list[Term]]]] = []
        """For each move so far: which one it is, and the arguments that each would have."""
        self.resting: dict[int, _State] = {}
        self._hits: list[Term] = []
        self._met: set[int] = set()
        self._possible: dict[Term, bool] = {}
        self._unused = system.first_unused

    def begin(self, start: Game | None) -> Term:
        """This and `move_on` give the condition under which the target has just triggered."""
        system, fix = self.system, Substitution(self.fixed)
        if start is not None:
            return self._settle([_State(TRUE, list(map(constant, system.layout.encode(start))))])
        safe = fix(system.set_up.safe)
        self._hits += [negate(fix(self.claim.set_up)), both(safe, negate(fix(self.claim.start)))]
        return self._settle([_State(safe, [fix(system.at_start(cell)) for cell in system.state])])

    def move_on(self) -> Term:
        which = self._fresh(0, max(len(self.choices) - 1, 0))
        codes = {
            move: [self._fresh(code.low, code.high) for code in self.system.arguments[move]]
            for move in self.choices
        }
        self.turns.append((which, codes))
        given = {
            old: new
            for move in self.choices
            for old, new in zip(self.system.arguments[move], codes[move], strict=True)
        }
        self._hits, arrived = [], []
        for state in self.resting.values():
            view = self._view(state, given)
            for number, move in enumerate(self.choices):
                if view(self.system.fits(move)) is not FALSE:
                    is_made = both(has_value(which, number), view(self.system.guards[move].holds))
                    arrived.append(self._step(state, view, move, is_made))
            self._charge(view)
        return self._settle(arrived)

    def example(self, condition: Term) -> Values | None:
        if condition is FALSE:
            return None
        values = self.budget.example([*self.facts, condition])
        return None if values is None else values | self.pins

    def actions(self, values: Values) -> Iterator[Action]:
        for which, codes in self.turns:
            move = self.choices[values.get(which, which.low)]
            chosen = tuple(values.get(code, code.low) for code in codes[move])
            yield next(one for one in self.system.shape.actions_of[move] if one.codes == chosen)

    def _settle(self, arrived: list[_State]) -> Term:
        """Run the automatic steps, until each game is at rest."""
        system, rested, seen = self.system, [], set()
        for _ in range(MOST_AUTOMATIC_STEPS + 1):
            states, arrived = self._by_step(arrived), []
            for step, state in states.items():
                # Asking Z3 pays off for a step that may be out of reach yet, and it ends cycles.
                if (step in seen or step not in self._met) and not self._can_be(state.reached):
                    continue
                seen.add(step)
                self._met.add(step)
                view = self._view(state, {})
                self._hits.append(both(state.reached, negate(view(self.claim.invariant))))
                rests = view(both(system.goes_on, system.at_rest))
                rested.append(_State(both(state.reached, rests), state.cells))
                for move in system.automatic:
                    fits = view(system.fits(move)) is not FALSE
                    if fits and (is_made := view(system.enabled(move))) is not FALSE:
                        arrived.append(self._step(state, view, move, is_made))
                self._charge(view)
            if not arrived:
                break
        else:
            raise OutOfBudget
        self.resting = self._by_step(rested)
        return some(self._hits)

    def _can_be(self, reached: Term) -> bool:
        if reached not in self._possible:
            self._possible[reached] = self.example(reached) is not None
        return self._possible[reached]

    def _step(self, state: _State, view: Substitution, move: Move, is_made: Term) -> _State:
        system, effect = self.system, self.system.effect(move)
        begins = both(state.reached, is_made)
        self._hits.append(both(begins, negate(view(self.claim.effects.get(move, TRUE)))))
        writes = {at: view(value) for at, value in effect.writes.items()}
        cells = [writes.get(at, cell) for at, cell in enumerate(state.cells)]
        after = _State(both(begins, view(effect.safe)), cells)
        if move in self.claim.steps:
            others = {code: view(code) for code in system.arguments[move]}
            across = self._view(state, others | dict(zip(system.next_state, cells, strict=True)))
            self._hits.append(both(after.reached, negate(across(self.claim.steps[move]))))
            self._charge(across)
        return after

    def _by_step(self, states: list[_State]) -> dict[int, _State]:
        """One state for each value of `step`. No game is in two of the given states."""
        system, merged = self.system, dict[int, _State]()
        place = system.program.step.offset if system.program.step else None
        for state in states:
            step = system.step if place is None else state.cells[place]
            for value in range(system.step.low, system.step.high + 1):
                if (reached := both(state.reached, has_value(step, value))) is FALSE:
                    continue
                cells = [constant(value) if at == place else c for at, c in enumerate(state.cells)]
                if other := merged.get(value):
                    test = _telling_apart(reached, other.reached)
                    cells = [choose(test, *pair) for pair in zip(cells, other.cells, strict=True)]
                    reached = choose(test, reached, other.reached)
                    self.budget.charge(len(cells) * PER_TERM)
                merged[value] = _State(reached, cells)
        return merged

    def _view(self, state: _State, others: dict[Term, Term]) -> Substitution:
        cells = dict(zip(self.system.state, state.cells, strict=True))
        return Substitution(self.fixed | cells | others)

    def _charge(self, view: Substitution) -> None:
        if self.stop():
            raise OutOfBudget
        self.budget.charge(view.work * PER_TERM)

    def _fresh(self, low: int, high: int) -> Term:
        self._unused += 1
        return variable(self._unused, low, high)


def _telling_apart(ours: Term, theirs: Term) -> Term:
    """True where the first holds and false where the second does. They never both hold."""
    return every(conjuncts(ours) - conjuncts(theirs))
