"""A model as terms: its start, its steps, and what holds of every state by construction."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from verify.compiler.ir.nodes import CellArray, Function
from verify.compiler.ir.program import Program
from verify.compiler.lowering.lower import lower
from verify.engines.smt.budget import Values
from verify.engines.smt.decide import MOST_CASES, clauses
from verify.engines.smt.execute import Execution, execute
from verify.engines.smt.logic import at_most, both, equal, every, has_value, implies, negate, some
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    below,
    constant,
    support_of,
    total,
    variable,
)
from verify.language.moves import MoveKind
from verify.language.sheet import Question
from verify.model.members import Move
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell

SEARCHED = 12
"""An index of more terms than this is the result of a search."""
FEWEST_KINDS = 16
"""For fewer, one question about all is as quick."""
MANY_SEATS = 7
"""From here on, a decision is proved for each actor apart. For fewer, one question is quicker."""
OUTLINE_VARIABLES = 2
"""Their numbers start at this multiple of `first_unused`, past those of a second copy."""


class Outline(NamedTuple):
    effect: Execution
    names: Mapping[Term, Term]


def _is_searched(index: Term) -> bool:
    is_large = any(itertools.islice(below([index]), SEARCHED, None))
    return is_large and index.high - index.low < MOST_CASES


@functools.lru_cache(maxsize=4)
def system_of(shape: Shape) -> "System":
    return System(lower(shape))


class System:
    """Each function runs once, on variables. Other states are put in by substitution."""

    def __init__(self, program: Program) -> None:
        self.program, self.layout, self.shape = program, program.layout, program.shape
        self.model = self.shape.model
        self._numbers = itertools.count()
        self.config = self._cells(self.layout.config)
        self.arguments = {move: self._codes(move) for move in program.moves}
        self.probes = {move: self._codes(move) for move in program.moves}
        """Arguments of a move that is only considered, for claims about all of them."""
        self.state = self._cells(self.layout.state)
        self.next_state = self._cells(self.layout.state)
        self.first_unused = next(self._numbers)
        self.outcome = self.state[self.layout.outcome.offset]
        self.step = self.state[program.step.offset] if program.step else ZERO
        self.goes_on = has_value(self.outcome, 0)
        self.ended = both(self.outcome, at_most(self.outcome, constant(len(self.model.endings))))
        self.automatic = [move for move in program.moves if move.kind is MoveKind.AUTOMATIC]
        self._zone_spots = [spot for spot in self.shape.spots if not isinstance(spot.part, Cell)]
        self.of_many_kinds = [s for s in self._zone_spots if len(s.part.sort.kinds) >= FEWEST_KINDS]
        self.outlined = functools.cache(self._outlined)
        self.execution = functools.lru_cache(maxsize=1024)(self._execution)

    @cached_property
    def guards(self) -> dict[Move, Execution]:
        moves = self.program.moves.items()
        return {move: self.run(code.guard, self.arguments[move]) for move, code in moves}

    def run(self, function: Function, arguments: Sequence[Term] = ()) -> Execution:
        return self.execution(function, tuple(arguments), False)

    def effect(self, move: Move) -> Execution:
        return self.run(self.program.moves[move].effect, self.arguments[move])

    def container_indexes(self, run: Execution, spots: Iterable[Spot]) -> set[Term]:
        """Those that pick one of these spots, and not a card in it."""
        depths = self._depths(spots)
        return {one for array, indexes in run.reached for one in indexes[: depths.get(array, 0)]}

    def _depths(self, spots: Iterable[Spot]) -> dict[CellArray, int]:
        return {array: len(spot.at) for spot in spots for array in self.layout.arrays(spot.part)}

    @cached_property
    def zones(self) -> list[int]:
        """The support of each zone's counts."""
        cells = ([self.state[at] for at in self.layout.positions(it)] for it in self.shape.spots)
        return [bits for own in cells if (bits := support_of(c for c in own if c in self.kinds))]

    @cached_property
    def kinds(self) -> dict[Term, tuple[int, int]]:
        """For each count of a state, the code of its kind and the last code of that class."""
        return {
            self.state[at]: (code, spot.part.sort.high)
            for spot in self._zone_spots
            for code, at in enumerate(self.layout.positions(spot)[-len(spot.part.sort.kinds) :])
        }

    def _outlined(self, move: Move) -> "Outline":
        """The effect, with a variable for each index that it searches for, and each long test then.

        Such an index would stand in the count of every kind, and hide that the counts cancel.
        """
        effect, first, names = (
            self.effect(move),
            OUTLINE_VARIABLES * self.first_unused,
            dict[Term, Term](),
        )
        depths = self._depths(self.shape.spots)

        def name(array: CellArray | None, depth: int, index: Term) -> Term:
            picks_a_spot = array is None or depth < depths.get(array, 0)
            if picks_a_spot and index not in names and _is_searched(index):
                names[index] = variable(first + len(names), index.low, index.high)
            return names.get(index, index)

        if any(map(_is_searched, self.container_indexes(effect, self.of_many_kinds))):
            code = self.program.moves[move].effect
            effect = execute(code, self.state, self.config, self.arguments[move], self.state, name)
        return Outline(effect, names)

    def _execution(
        self, function: Function, codes: tuple[Term, ...], is_of_step: bool
    ) -> Execution:
        """A property of steps reads `state` as before, and `next_state` as after."""
        state = self.next_state if is_of_step else self.state
        return execute(function, state, self.config, codes, self.state)

    def fits(self, move: Move) -> Term:
        """The game goes on, at a step during which the move can be made."""
        during = self.program.moves[move].during
        steps = TRUE if during is None else some(has_value(self.step, n) for n in sorted(during))
        return both(self.goes_on, steps)

    def is_asked(self, move: Move) -> Term:
        """The engine runs the move's guard: no automatic step comes before it."""
        earlier = itertools.takewhile(lambda other: other is not move, self.automatic)
        return both(self.fits(move), every(self._declines[other] for other in earlier))

    def enabled(self, move: Move) -> Term:
        return both(self.is_asked(move), self.guards[move].holds)

    @cached_property
    def at_rest(self) -> Term:
        return every(self._declines.values())

    @cached_property
    def _declines(self) -> dict[Move, Term]:
        guards = {move: self.guards[move] for move in self.automatic}
        return {
            move: implies(self.fits(move), both(guard.safe, negate(guard.results[0])))
            for move, guard in guards.items()
        }

    @cached_property
    def allowed(self) -> list[Term]:
        """What the unknowns satisfy, beyond their bounds."""
        return [*clauses(self.run(self.program.allows_unknowns).holds), *self.totals]

    @property
    def totals(self) -> list[Term]:
        wanted = {a: self.shape.unknowns[name].total for name, a in self.layout.unknowns.items()}
        return [
            has_value(total(cells_of(a, self.config)), n)
            for a, n in wanted.items()
            if n is not None
        ]

    @cached_property
    def trusted(self) -> list[Term]:
        """A row is as long as its counts say, and holds the cards that guards read from it."""
        facts = [fact for move in self.automatic for fact in self.guards[move].trusted]
        for row in self.layout.rows.values():
            counts, kinds = cells_of(row.counts, self.state), row.counts.shape[-1]
            for at, length in enumerate(cells_of(row.length, self.state)):
                facts.append(equal(length, total(counts[at * kinds : (at + 1) * kinds])))
        return facts

    @cached_property
    def set_up(self) -> Execution:
        return execute(self.program.set_up, list(map(constant, self.layout.blank)), self.config)

    @cached_property
    def at_start(self) -> Substitution:
        cells = [self.set_up.writes.get(at, constant(n)) for at, n in enumerate(self.layout.blank)]
        return Substitution(zip(self.state, cells, strict=True))

    @cached_property
    def transitions(self) -> "list[Transition]":
        """One for each move and each step during which it can be made."""
        return list(self._transitions())

    def _transitions(self) -> "Iterator[Transition]":
        views: dict[int | None, Substitution] = {}
        for move, code in self.program.moves.items():
            for step in [None] if code.during is None else sorted(code.during):
                fixed = {} if step is None else {self.step: constant(step)}
                before = views.setdefault(step, Substitution({self.outcome: ZERO} | fixed))
                if before(self.enabled(move)) is not FALSE:
                    yield Transition(self, move, before)

    def reads(self, question: str, option: str) -> Term:
        return self.under({question: option}, {})

    def scope(self, unless: Iterable[Question]) -> Term:
        return every(negate(self.reads(option.about().id, option.id)) for option in unless)

    def pins(self, readings: Mapping[str, str], unknowns: Mapping[str, Sequence[int]]) -> Values:
        """The values of the cells that these readings and unknowns fix."""
        layout, values = self.layout, {}
        for question, option in readings.items():
            position = list(self.model.options(question)).index(option)
            values[self.config[layout.readings[question].offset]] = position
        for name, numbers in unknowns.items():
            values.update(zip(cells_of(layout.unknowns[name], self.config), numbers, strict=True))
        return values

    def under(self, readings: Mapping[str, str], unknowns: Mapping[str, Sequence[int]]) -> Term:
        """These readings and unknowns are played."""
        return every(itertools.starmap(has_value, self.pins(readings, unknowns).items()))

    def valuation(self, values: Values) -> Substitution:
        """Gives each term about a state and a move its value, filling in what was left open."""
        codes = (code for one in (*self.arguments.values(), *self.probes.values()) for code in one)
        known = {one: max(one.low, min(0, one.high)) for one in (*self.state, *codes)} | values
        known.update(zip(self.config, self.layout.encode_setup(self.setup_in(values)), strict=True))
        return Substitution.of_values(known, known.values())

    def setup_in(self, values: Values) -> Setup:
        """What the values leave open takes its default."""
        defaults = [0] * len(self.layout.readings)
        defaults += [n for unknown in self.shape.unknowns.values() for n in unknown.default]
        pairs = zip(self.config, defaults, strict=True)
        return self.layout.decode_setup([values.get(cell, default) for cell, default in pairs])

    def _cells(self, arrays: Sequence[CellArray]) -> list[Term]:
        counts = [row.counts for row in self.layout.rows.values()]
        counts += [array for part, array in self.layout.cells.items() if isinstance(part, BagOf)]
        return [
            variable(next(self._numbers), a.low, a.high, a in counts)
            for a in arrays
            for _ in a.values
        ]

    def _codes(self, move: Move) -> list[Term]:
        codes = self.program.moves[move].guard.parameters
        return [variable(next(self._numbers), code.low, code.high) for code in codes]


@dataclass(frozen=True, eq=False)
class Transition:
    """One step of a move. `before` puts in what is known of the state that it starts from."""

    system: System
    move: Move
    before: Substitution

    @cached_property
    def cells(self) -> list[Term]:
        """Each cell after the step."""
        writes, state = self.system.outlined(self.move).effect.writes, self.system.state
        return [self.before(writes.get(at, cell)) for at, cell in enumerate(state)]

    @cached_property
    def after(self) -> Substitution:
        """Turns a term about a state into one about the state after the step."""
        return Substitution(zip(self.system.state, self.cells, strict=True))

    @cached_property
    def across(self) -> Substitution:
        """For a term about both `state` and `next_state`."""
        earlier = {cell: self.before(cell) for cell in self.system.state}
        later = dict(zip(self.system.next_state, self.cells, strict=True))
        return Substitution(earlier | later)

    @cached_property
    def begins(self) -> list[Term]:
        """What holds when the step is taken."""
        system, move = self.system, self.move
        effect = system.outlined(move).effect
        trusted = [*system.trusted, *system.guards[move].trusted, *effect.trusted]
        facts = [*clauses(self.before(system.enabled(move))), *map(self.before, trusted)]
        return [*facts, *system.allowed]

    @cached_property
    def selectors(self) -> list[Term]:
        """The indexes that the move searches for or, among many seats, decides. Widest first."""
        system = self.system
        indexes = [it for it in system.outlined(self.move).names.values() if not it.is_truth]
        is_decision = self.move.kind is MoveKind.DECISION
        if not indexes and is_decision and system.shape.players >= MANY_SEATS:
            fields = (spot for spot in system.shape.spots if spot.name == self.move.by)
            actors = map(system.layout.positions, fields)
            codes = (it for it in system.arguments[self.move] if it.high - it.low < MANY_SEATS)
            indexes = [*(system.state[at] for [at] in actors), *codes]
        return sorted(indexes, key=lambda one: one.low - one.high)

    @cached_property
    def definitions(self) -> list[Term]:
        """Of the variables in the move's outline. Few proofs need them."""
        names = self.system.outlined(self.move).names
        return [self.before(equal(*pair)) for pair in names.items()]

    @cached_property
    def completes(self) -> list[Term]:
        """What also holds when the step does not stop with a fault."""
        return list(clauses(self.before(self.system.outlined(self.move).effect.safe)))


def cells_of(array: CellArray, space: Sequence[Term]) -> Sequence[Term]:
    return space[array.offset : array.offset + array.size]
