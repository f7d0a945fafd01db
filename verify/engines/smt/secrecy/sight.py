"""What it takes for two states, or two steps, to look the same to a seat."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from verify.compiler.ir.observations import Notice, backs, holds_cards
from verify.compiler.lowering.observations import lower_observations
from verify.engines.smt.execute import Execution, Said
from verify.engines.smt.grouping import regroup
from verify.engines.smt.logic import (
    both,
    choose,
    either,
    equal,
    every,
    implies,
    less,
    negate,
    pick,
    some,
)
from verify.engines.smt.system import System
from verify.engines.smt.terms import (
    FALSE,
    TRUE,
    ZERO,
    Kind,
    Term,
    constant,
    spread,
    subtract,
    support_of,
    total,
    weighted,
)
from verify.model.actions import Parameter
from verify.model.members import Move
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell, Leaf, RowOf

Copy = Callable[[Term], Term]
"""Turns a term about `System.state` into one about a particular state."""
Equality = tuple[Term, Term, Term]
"""A condition, and our term and theirs, which are equal under it."""
MOST_REORDERED = 30


def same(a: Term, b: Term) -> Term:
    return TRUE if a is b else equal(regroup(subtract(a, b)), ZERO)


def agree(terms: Iterable[Term], first: Copy, second: Copy) -> Term:
    return every(same(first(term), second(term)) for term in terms)


def back_of(place: Leaf | Parameter, code: Term) -> Term:
    """A choice of cards gives a choice of backs, whose arms then match those of the hypothesis."""
    factors, offset = spread(((code, 1),))
    for choice in (one for one in factors if one.kind is Kind.IF and len(factors) == 1):
        arms = (weighted([(arm, factors[choice])], offset) for arm in choice.parts[1:])
        return choose(choice.parts[0], *(back_of(place, arm) for arm in arms))
    numbers = list(map(constant, backs(place)))
    return pick(subtract(code, constant(place.sort.codes[0])), numbers)


class Sight:
    """One seat's view, as terms about `System.state` and `System.arguments`."""

    def __init__(self, system: System, seat: int) -> None:
        self.system, self.seat = system, seat
        self.observations = lower_observations(system.program)
        spots = system.shape.spots
        self.cells = {s: [system.state[at] for at in system.layout.positions(s)] for s in spots}
        self.is_seen = {spot: self._is_seen(spot) for spot in spots}
        self.covered = [spot for spot in spots if self.is_seen[spot] is not TRUE]
        self.knowable = {spot.name: self.cells[spot] for spot in self.covered}
        """What is hidden, and may yet follow from earlier play."""
        for spot in (s for s in self.covered if s.part.sort.optional and not holds_cards(s.part)):
            self.knowable[f"whether {spot.name} is None"] = [less(self.cells[spot][0], ZERO)]

    def alike(self, spot: Spot, first: Copy, second: Copy) -> Term:
        if (is_seen := self.is_seen[spot]) is TRUE:
            return agree(self.cells[spot], first, second)
        face_down = every(map(same, self._backs(spot, first), self._backs(spot, second)))
        if is_seen is FALSE:
            return face_down
        face_up = implies(first(is_seen), agree(self.cells[spot], first, second))
        return both(agree([is_seen], first, second), face_up, face_down)

    def by_back(self, spot: Spot) -> list[list[Term]]:
        """A zone's counts, in groups with one back. For a row, their sums follow from its slots."""
        if isinstance(spot.part, Cell):
            return []
        groups = defaultdict(list)
        counts = self.cells[spot][-len(spot.part.sort.kinds) :]
        for back, count in zip(backs(spot.part), counts, strict=True):
            groups[back].append(count)
        return list(groups.values())

    def selectors(self, run: Execution, mover: Term = ZERO) -> list[Term]:
        """The variables that the seat sees, and that say who moves or which hidden spot is used."""
        support = support_of([mover, *self.system.container_indexes(run, self.covered)])
        support &= ~support_of(cell for spot in self.covered for cell in self.cells[spot])
        codes = (code for codes in self.system.arguments.values() for code in codes)
        return [one for one in (*self.system.state, *codes) if one.support & support]

    def notice(self, move: Move) -> Term:
        if (function := self.observations.moves[move].notice) is None:
            return constant(Notice.ALL)
        return self.system.run(function, self.system.arguments[move]).results[self.seat]

    def secrets(self, move: Move) -> dict[Term, Parameter]:
        parameters = self.system.shape.parameters[move]
        owners = (parameter for parameter in parameters for _ in parameter.slots)
        codes = zip(self.system.arguments[move], owners, strict=True)
        return {code: parameter for code, parameter in codes if parameter.secret}

    def observed_effect(self, move: Move) -> Execution:
        return self.system.run(self.observations.moves[move].effect, self.system.arguments[move])

    def narration(self, move: Move) -> Execution:
        return self.system.run(self.observations.moves[move].narration, self.system.arguments[move])

    def told(self, move: Move) -> list[Said]:
        return [one for one in self.observed_effect(move).said if not one.hears]

    def revealed(self, move: Move) -> list[Said]:
        """Each is `reached` only where this seat learns it."""
        reveals = (one for one in self.observed_effect(move).said if one.hears)
        heard = (one._replace(reached=both(one.reached, one.hears[self.seat])) for one in reveals)
        return [one for one in heard if one.reached is not FALSE]

    def _is_seen(self, spot: Spot) -> Term:
        if spot in self.observations.seen:
            return self.system.run(self.observations.seen[spot]).results[self.seat]
        return constant(spot.is_seen(None, self.seat))

    def _backs(self, spot: Spot, copy: Copy) -> list[Term]:
        part, cells = spot.part, self.cells[spot]
        if isinstance(part, BagOf):
            return [copy(total(counts)) for counts in self.by_back(spot)]
        if isinstance(part, RowOf):
            slots = cells[1 : 1 + part.capacity]
            return [copy(cells[0]), *(back_of(part, copy(slot)) for slot in slots)]
        return [back_of(part, copy(cells[0]))]


def in_copy(said: Iterable[Said], copy: Copy) -> list[Said]:
    return [it._replace(reached=copy(it.reached), codes=(*map(copy, it.codes),)) for it in said]


def same_sentences(ours: Sequence[Said], theirs: Sequence[Said]) -> Term:
    """More than equal narration needs: each sentence is told in both, or in neither."""
    ours, theirs = ([one for one in side if one.reached is not FALSE] for side in (ours, theirs))
    if any(one.say.codes is None for one in (*ours, *theirs)):
        return FALSE
    if [(one.say.where, len(one.codes)) for one in ours] != [
        (one.say.where, len(one.codes)) for one in theirs
    ]:
        return every(negate(one.reached) for one in (*ours, *theirs))
    return every(
        both(same(a.reached, b.reached), implies(a.reached, every(map(same, a.codes, b.codes))))
        for a, b in zip(ours, theirs, strict=True)
    )


def same_reveals(
    ours: Sequence[Said], theirs: Sequence[Said], is_noticed: bool
) -> Iterator[Equality]:
    """What holds unless the reveals tell the games apart, as `checking.secrecy.reveals` has it.

    Of a move that the seat does not notice, it also learns that there is a reveal at all.
    """
    for where in dict.fromkeys(one.say.where for one in (*ours, *theirs)):
        sides = [[one for one in side if one.say.where == where] for side in (ours, theirs)]
        ranks = [
            [total(one.reached for one in side[:at]) for at in range(len(side) + 1)]
            for side in sides
        ]
        first, second = (some(one.reached for one in side) for side in sides)
        yield both(first, second) if is_noticed else TRUE, ranks[0][-1], ranks[1][-1]
        for (i, a), (j, b) in itertools.product(*map(enumerate, sides)):
            if a.say.form == b.say.form and (i == j or len(sides[0]) <= MOST_REORDERED):
                when = both(a.reached, b.reached, same(ranks[0][i], ranks[1][j]))
                if is_noticed and i == j:
                    when = either(
                        when, both(a.reached, negate(second)), both(b.reached, negate(first))
                    )
                pairs = zip(a.codes, b.codes, strict=True) if when is not FALSE else ()
                yield from ((when, *pair) for pair in pairs)
