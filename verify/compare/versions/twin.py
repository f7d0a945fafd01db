"""Their version as terms about our state, so that code which is the same gives the same terms."""

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from verify.compare.versions.cases import Case
from verify.compare.versions.matching import Matching, inverse, kinds_of
from verify.compiler.ir.nodes import CellArray
from verify.compiler.lowering.lower import lower
from verify.engines.smt.logic import at_most, both, choose, every, has_value, less, pick
from verify.engines.smt.system import System, cells_of
from verify.engines.smt.terms import ZERO, Term, add, constant, variable
from verify.language.sorts import NONE, Sort
from verify.model.actions import Parameter
from verify.model.members import Move
from verify.model.structure import BagOf, Cell, RowOf

FREE_VARIABLES = 8
"""Their numbers start at this multiple of `first_unused`, past all others."""


class Recoded(NamedTuple):
    """Our value as their cells. A single kind that they lack has a code that is out of range."""

    cells: list[Term]
    strays: list[Term]
    """How many it holds of each kind that they lack."""


def recoded(ours: Any, theirs: Any, cells: Sequence[Term]) -> Recoded:
    """Both are sorts, parts of a state, parameters, or ranges that stand for their subsets."""
    if isinstance(ours, Sort):
        return Recoded([_looked_up(cells[0], _codes(ours, theirs))], [])
    if isinstance(ours, range):
        return _counts(dict(zip(ours, cells, strict=True)), {n: n for n in theirs})
    if isinstance(ours, Parameter) and ours.is_subset:
        return recoded(ours.sort.codes, theirs.sort.codes, cells)
    if isinstance(ours, Cell | Parameter):
        return recoded(ours.sort, theirs.sort, cells)
    kinds, source = ours.sort.kinds, inverse(kinds_of(ours.sort.of, theirs.sort.of))
    counts = dict(zip(kinds, cells[-len(kinds) :], strict=True))
    bag = _counts(counts, {kind: source.get(kind) for kind in theirs.sort.kinds})
    if isinstance(ours, BagOf):
        return bag
    assert isinstance(ours, RowOf)
    length, codes, slots = cells[0], _codes(ours.sort, theirs.sort), [ZERO] * theirs.capacity
    for at, slot in enumerate(cells[1 : 1 + min(ours.capacity, theirs.capacity)]):
        slots[at] = _looked_up(slot, codes)
        if codes.get(0):  # A slot past the end holds 0 in both.
            slots[at] = choose(less(constant(at), length), slots[at], ZERO)
    return Recoded([length, *slots, *bag.cells], bag.strays)


def _counts(ours: dict[Any, Term], source: dict[Any, Any]) -> Recoded:
    shared = set(source.values())
    strays = [count for kind, count in ours.items() if kind not in shared]
    return Recoded([ours.get(kind, ZERO) for kind in source.values()], strays)


def _codes(ours: Sort, theirs: Sort) -> dict[int, int]:
    """Empty for numbers and truths, which are their own codes."""
    if ours.of in (int, bool, type(None)):
        return {}
    kinds, lacking = kinds_of(ours.of, theirs.of), len(theirs.kinds)
    return {
        at: theirs.positions[kinds[kind]] if kind in kinds else max(at, lacking)
        for at, kind in enumerate(ours.kinds)
    }


def _looked_up(code: Term, codes: dict[int, int]) -> Term:
    if all(ours == theirs for ours, theirs in codes.items()):
        return code
    return pick(add(code, constant(-NONE)), list(map(constant, [NONE, *codes.values()])))


def within(term: Term, low: int, high: int) -> Term:
    return both(at_most(constant(low), term), at_most(term, constant(high)))


class Twin(System):
    """What only they have is a free variable. The rest means something where `fits_state`."""

    def __init__(self, ours: System, case: Case) -> None:
        super().__init__(lower(case.matching.theirs))
        self.ours, self.matching = ours, case.matching
        self._free = itertools.count(FREE_VARIABLES * ours.first_unused)
        shared, strays = self.cells_for(ours.state)
        bounds = [(cell.low, cell.high) for cell in self.state]
        self.state = [shared.get(at) or self.free(*ends) for at, ends in enumerate(bounds)]
        in_range = (within(cell, *bounds[at]) for at, cell in shared.items())
        self.fits_state = every([*in_range, *(has_value(count, 0) for count in strays)])
        self.outcome = self.state[self.layout.outcome.offset]
        self.step = self.state[self.program.step.offset] if self.program.step else ZERO
        self.goes_on = has_value(self.outcome, 0)
        self.ended = within(self.outcome, 1, len(self.model.endings))
        self._share_config(case)
        self.fits_arguments: dict[Move, Term] = {}
        self.fits_probes: dict[Move, Term] = {}
        """By our move: whether they have the action at all."""
        for move, codes in self.arguments.items():
            self.arguments[move] = self.probes[move] = [self.free(c.low, c.high) for c in codes]
        self.any_arguments = dict(self.arguments)
        for one, other in self.matching.moves.items():
            made = action_for(self.matching, one, ours.arguments[one])
            self.arguments[other], self.fits_arguments[one] = made
            considered = action_for(self.matching, one, ours.probes[one])
            self.probes[other], self.fits_probes[one] = considered

    def free(self, low: int, high: int) -> Term:
        return variable(next(self._free), low, high)

    def cells_for(self, ours: Sequence[Term]) -> tuple[dict[int, Term], list[Term]]:
        """The cells that both have, by their position in their state; and the strays."""
        layout, shared, strays = self.ours.layout, dict[int, Term](), list[Term]()
        for one, other in self.matching.spots.items():
            own = recoded(one.part, other.part, [ours[at] for at in layout.positions(one)])
            shared.update(zip(self.layout.positions(other), own.cells, strict=True))
            strays += own.strays
        ids = [None, *self.model.outcomes]
        codes = {0: 0} | {
            at: ids.index(self.matching.outcomes[id]) if id in self.matching.outcomes else len(ids)
            for at, id in enumerate(self.ours.model.outcomes, 1)
        }
        shared[self.layout.outcome.offset] = _looked_up(ours[layout.outcome.offset], codes)
        return shared, strays

    def _share_config(self, case: Case) -> None:
        """Our variables serve even where they are fixed, as long as both are fixed alike."""
        ours, matching = self.ours, self.matching
        self.config = list(map(constant, self.layout.encode_setup(case.theirs)))
        for one, other in matching.questions.items():
            options, theirs = matching.options[one], list(self.model.options(other))
            if options.get(case.ours.readings[one]) == case.theirs.readings[other]:
                ids = enumerate(ours.model.options(one))
                codes = {at: theirs.index(options[id]) if id in options else at for at, id in ids}
                [cell] = cells_of(ours.layout.readings[one], ours.config)
                self._set(self.layout.readings[other], [_looked_up(cell, codes)])
        for one, other in matching.unknowns.items():
            if case.ours.unknowns[one] == case.theirs.unknowns[other]:
                cells = cells_of(ours.layout.unknowns[one], ours.config)
                self._set(self.layout.unknowns[other], cells)

    def _set(self, array: CellArray, cells: Sequence[Term]) -> None:
        self.config[array.offset : array.offset + array.size] = cells


def action_for(matching: Matching, move: Move, codes: Sequence[Term]) -> tuple[list[Term], Term]:
    """Their codes for an action of ours, and whether they have it."""
    given, theirs = iter(codes), matching.moves[move]
    own = {
        other: recoded(one, other, list(itertools.islice(given, len(one.slots))))
        for one, other in matching.parameters(move, theirs).items()
    }
    parameters = matching.theirs.parameters[theirs]
    cells = [cell for one in parameters for cell in own[one].cells]
    slots = (slot for one in parameters for slot in one.slots)
    fits = [within(cell, slot[0], slot[-1]) for cell, slot in zip(cells, slots, strict=True)]
    return cells, every([*fits, *(has_value(n, 0) for one in own.values() for n in one.strays)])
