"""What has to hold of our reachable states, for two versions never to part.

The two take their steps together. An automatic step that is `folded` has no counterpart, and
counts as the tail of the step before it.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from verify.compare.versions.cases import Case
from verify.compare.versions.matching import are_comparable, other_backs
from verify.compare.versions.twin import Twin, action_for, recoded, within
from verify.compiler.ir.observations import Notice, face_down, parts_of
from verify.compiler.lowering.lower import says
from verify.compiler.lowering.observations import lower_observations
from verify.engines.reference.engine import MOST_WEIGHT
from verify.engines.smt.claims import Claim
from verify.engines.smt.execute import Execution, Said
from verify.engines.smt.faults import total_weight
from verify.engines.smt.logic import (
    at_most,
    both,
    choose,
    either,
    equal,
    every,
    has_value,
    implies,
    less,
    multiply,
    negate,
    some,
    truth,
)
from verify.engines.smt.secrecy.sight import Sight, same
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System, cells_of, system_of
from verify.engines.smt.terms import FALSE, TRUE, ZERO, Term, constant, total
from verify.language.moves import MoveKind
from verify.language.sorts import NONE, Sort
from verify.model.members import Move
from verify.model.spots import Spot
from verify.model.structure import Cell

MOST_FOLDED = 4
"""Steps in a row."""


@dataclass(frozen=True, eq=False)
class Obligation:
    about: str
    claim: Claim
    broken: Term
    """Of our state and config. Its other variables may have any value."""
    move: Move | None = None
    """If it is about what that does."""
    is_sight: bool = False

    @property
    def is_of_set_up(self) -> bool:
        return self.claim.set_up is not TRUE


class _After(NamedTuple):
    """A step, and the folded steps that follow it."""

    cells: list[Term]
    safe: Term
    reveals: list[Said]
    is_calm: Term


class Sameness:
    def __init__(self, case: Case, also_folded: Collection[Move] = ()) -> None:
        self.case, self.matching = case, case.matching
        self.ours = system_of(self.matching.ours)
        self.theirs = Twin(self.ours, case)
        self.moves = {a: b for a, b in self.matching.moves.items() if a not in also_folded}
        shared = {*self.moves, *self.moves.values()}
        self.folded = {
            side: [move for move in side.automatic if move not in shared]
            for side in (self.ours, self.theirs)
        }
        calm = (_calm(*one) for one in self.folded.items())
        self.related = both(self.theirs.fits_state, *calm)
        pins = self.ours.pins(*case.fixed)
        self._pinned = Substitution.of_values(pins, pins.values())
        self._seats = range(case.ours.players)

    @cached_property
    def scope(self) -> Term:
        """The setups of the case that both versions allow."""
        ours, theirs = self.ours, self.theirs
        lacking = [
            option
            for id in self.case.questions
            for option in ours.model.questions[id]
            if option.id not in self.matching.options[id]
        ]
        in_range = (
            within(cell, array.low, array.high)
            for array in theirs.layout.unknowns.values()
            for cell in cells_of(array, theirs.config)
        )
        return both(ours.scope(lacking), ours.under(*self.case.fixed), *in_range, *theirs.allowed)

    @cached_property
    def obligations(self) -> list[Obligation]:
        """Those that do not hold by their form."""
        every_one = [*self._of_steps(), *self._of_choices(), *self._of_results()]
        if self.matching.has_secrets:
            every_one += self._of_sight()
        return [one for one in every_one if one.broken is not FALSE]

    def _same(self, ours: Term, theirs: Term) -> Term:
        return TRUE if ours is theirs else same(self._pinned(ours), self._pinned(theirs))

    def _same_runs(self, ours: Execution, theirs: Execution) -> Term:
        results = every(map(self._same, ours.results, theirs.results))
        return both(self._same(ours.safe, theirs.safe), implies(ours.safe, results))

    def _in_states(
        self, about: str, holds: Term, runs: Sequence[Execution] = (), is_sight: bool = False
    ) -> Obligation:
        trusted = [fact for run in runs for fact in run.trusted] * (holds is not TRUE)
        claim = Claim(self.scope, invariant=implies(both(self.related, *trusted), holds))
        return Obligation(about, claim, both(self.related, negate(holds)), None, is_sight)

    def _in_step(self, about: str, move: Move, holds: Term, is_sight: bool = False) -> Obligation:
        given = both(self.related, self.theirs.fits_arguments[move])
        trusted = [] if holds is TRUE else self.theirs.effect(self.moves[move]).trusted
        known = set(self.ours.effect(move).trusted)
        assumed = both(given, *(fact for fact in trusted if fact not in known))
        claim = Claim(self.scope, effects={move: implies(assumed, holds)})
        broken = both(self.ours.enabled(move), given, negate(holds))
        return Obligation(about, claim, broken, move, is_sight)

    def _of_steps(self) -> Iterator[Obligation]:
        starts = (self._after(side, None) for side in (self.ours, self.theirs))
        holds = self._same_table(*starts)
        yield Obligation("the set-up", Claim(self.scope, set_up=holds), negate(holds))
        for one, other in self.moves.items():
            ours, theirs = self._after(self.ours, one), self._after(self.theirs, other)
            yield self._in_step(f"what {one.id} does", one, self._same_table(ours, theirs))
            if self.matching.has_secrets:
                heard = (self._same_reveals(ours.reveals, theirs.reveals, n) for n in self._seats)
                holds = implies(ours.safe, every(heard))
                yield self._in_step(f"what {one.id} reveals", one, holds, True)

    def _after(self, side: System, move: Move | None) -> _After:
        run = side.effect(move) if move else side.set_up
        before = side.state if move else map(constant, side.layout.blank)
        cells = [run.writes.get(at, cell) for at, cell in enumerate(before)]
        safe, reveals = run.safe, self._reveals(side, move) if move else []
        if not (folded := self.folded[side]):
            return _After(cells, safe, reveals, TRUE)
        plain = system_of(side.shape)

        def now() -> Substitution:
            return Substitution(
                zip([*plain.state, *plain.config], [*cells, *side.config], strict=True)
            )

        for _ in range(min(len(folded), MOST_FOLDED)):
            then = now()
            for step in folded:
                if (is_due := then(plain.enabled(step))) is FALSE:
                    continue
                safe = both(safe, implies(is_due, then(plain.effect(step).safe)))
                for at, value in plain.effect(step).writes.items():
                    cells[at] = choose(is_due, then(value), cells[at])
                reveals += (
                    Said(
                        both(is_due, then(one.reached)),
                        tuple(map(then, one.codes)),
                        tuple(map(then, one.hears)),
                        one.say,
                    )
                    for one in self._reveals(plain, step)
                )
        return _After(cells, safe, reveals, now()(_calm(plain, folded)))

    def _same_table(self, ours: _After, theirs: _After) -> Term:
        shared, strays = self.theirs.cells_for(ours.cells)
        cells = (self._same(cell, theirs.cells[at]) for at, cell in shared.items())
        table = every([*cells, *(has_value(n, 0) for n in strays), ours.is_calm, theirs.is_calm])
        return both(self._same(ours.safe, theirs.safe), implies(ours.safe, table))

    def _of_choices(self) -> Iterator[Obligation]:
        ours, theirs = self.ours, self.theirs
        # Then a guard is asked in both or in neither, given that those before it agree.
        is_in_order = [self.moves.get(move) for move in ours.automatic] == theirs.automatic
        for one, other in self.moves.items():
            codes = ours.program.moves[one], theirs.program.moves[other]
            a = ours.run(codes[0].guard, ours.probes[one])
            b = theirs.run(codes[1].guard, theirs.probes[other])
            here = ours.is_asked(one)
            is_alike = is_in_order and ours.fits(one) is theirs.fits(other)
            there = here if is_alike else theirs.is_asked(other)
            weights = choose(here, a.results[0], ZERO), choose(there, b.results[0], ZERO)
            safe = implies(here, a.safe), implies(there, b.safe)
            as_likely = implies(here, self._same(a.results[0], b.results[0]))
            if here is not there:
                as_likely = self._same(*weights)
            if as_likely is not TRUE and one.kind is MoveKind.CHANCE:
                as_likely = either(as_likely, self._in_proportion(*weights))
            holds = both(self._same(*safe), implies(safe[0], as_likely))
            holds = implies(theirs.fits_probes[one], holds)
            yield self._in_states(f"when {one.id} is legal", holds, (a, b))
            if one.kind is MoveKind.DECISION and codes[0].actor and codes[1].actor:
                runs = ours.run(codes[0].actor), theirs.run(codes[1].actor)
                holds = implies(both(here, a.holds), self._same_runs(*runs))
                yield self._in_states(f"who decides on {one.id}", holds, runs)
        flipped = self.matching.flipped()
        for side, matching, codes_of in (
            (ours, self.matching, ours.probes),
            (theirs, flipped, theirs.any_arguments),
        ):
            for move, code in side.program.moves.items():
                given = codes_of[move]
                is_shared = (
                    action_for(matching, move, given)[1] if move in matching.moves else FALSE
                )
                if is_shared is not TRUE and move.kind is not MoveKind.AUTOMATIC:
                    guard = side.run(code.guard, given)
                    is_barred = both(guard.safe, has_value(guard.results[0], 0))
                    holds = implies(both(side.is_asked(move), negate(is_shared)), is_barred)
                    yield self._in_states(f"when {move.id} is legal", holds, [guard])

    def _in_proportion(self, ours: Term, theirs: Term) -> Term:
        here, there = (
            total_weight(side, [one for one in side.program.moves if one.kind is MoveKind.CHANCE])
            for side in (self.ours, self.theirs)
        )
        are_valid = (
            both(less(ZERO, weight), at_most(whole, constant(MOST_WEIGHT)))
            for weight, whole in ((ours, here), (theirs, there))
        )
        return both(*are_valid, equal(multiply(ours, there), multiply(theirs, here)))

    def _of_results(self) -> Iterator[Obligation]:
        ours, theirs = self.ours, self.theirs
        for about, here, there in (
            ("the scores", ours.program.score, theirs.program.score),
            ("who wins", ours.program.wins, theirs.program.wins),
        ):
            seats = [[constant(seat)] for seat in self._seats]
            runs = [(ours.run(here, seat), theirs.run(there, seat)) for seat in seats]
            holds = implies(ours.ended, every(self._same_runs(*pair) for pair in runs))
            yield self._in_states(about, holds, [run for pair in runs for run in pair])
        lost = (some(has_value(it.outcome, n) for n in it.model.lost) for it in (ours, theirs))
        yield self._in_states("who wins", self._same(*lost))

    def _of_sight(self) -> Iterator[Obligation]:
        ours = self.ours
        sights = [(Sight(ours, seat), Sight(self.theirs, seat)) for seat in self._seats]
        for one, other in self.matching.spots.items():
            cells = sights[0][0].cells[one]
            odd = _holds_any(one, cells, other_backs(one.part, other.part))
            seen = ((a.is_seen[one], b.is_seen[other]) for a, b in sights)
            alike = every(both(self._same(a, b), either(a, negate(odd))) for a, b in seen)
            if alike is not TRUE:
                holds = implies(both(ours.at_rest, _holds_something(one, cells)), alike)
                yield self._in_states(f"who sees {one.name}", holds, is_sight=True)
        if ours.model.shows_mover != self.theirs.model.shows_mover and self._seats[1:]:
            yield self._in_states("who sees whose turn it is", FALSE, is_sight=True)
        for move, twin in self.moves.items():
            if move.kind is not MoveKind.AUTOMATIC:
                looks = (self._same_look(move, a.notice(move), b.notice(twin)) for a, b in sights)
                yield self._in_step(f"who sees {move.id}", move, every(looks), True)

    def _same_look(self, move: Move, ours: Term, theirs: Term) -> Term:
        alike, codes = [self._same(truth(ours), truth(theirs))], iter(self.ours.arguments[move])
        for one, other in self.matching.parameters(move, self.moves[move]).items():
            [code, *_] = (next(codes) for _ in one.slots)
            here, there = (
                has_value(notice, Notice.BACKS) if parameter.secret else FALSE
                for notice, parameter in ((ours, one), (theirs, other))
            )
            odd = some(has_value(code, one.sort.encode(kind)) for kind in other_backs(one, other))
            alike += self._same(here, there), negate(both(here, odd))
        return every(alike)

    def _reveals(self, side: System, move: Move) -> list[Said]:
        effect = side.program.moves[move].effect
        if not (self.matching.has_secrets and any(one.hears for one in says(effect))):
            return []
        aloud = lower_observations(side.program).moves[move].effect
        return [one for one in side.run(aloud, side.arguments[move]).said if one.hears]

    def _same_reveals(self, here: Sequence[Said], there: Sequence[Said], seat: int) -> Term:
        """Value by value. Where one version has more, those that it adds are never reached."""
        ours, theirs = _heard(here, seat), _heard(there, seat)
        for end in (0, -1):
            while ours and theirs and self._same_value(ours[end], theirs[end]) is TRUE:
                del ours[end], theirs[end]
        if len(ours) == len(theirs):
            return every(map(self._same_value, ours, theirs))
        return every(negate(one.reached) for one in (*ours, *theirs))

    def _same_value(self, ours: "_Heard", theirs: "_Heard") -> Term:
        sorts: list[Any] = [getattr(one.form, "sort", one.form) for one in (ours, theirs)]
        values = FALSE
        if type(ours.form) is type(theirs.form) and (
            not isinstance(sorts[0], Sort) or are_comparable(*sorts)
        ):
            cells, strays = recoded(ours.form, theirs.form, ours.codes)
            values = every([*map(self._same, cells, theirs.codes), *map(negate, strays)])
        return both(self._same(ours.reached, theirs.reached), implies(ours.reached, values))


class _Heard(NamedTuple):
    reached: Term
    form: Any
    codes: list[Term]


def _heard(reveals: Sequence[Said], seat: int) -> list[_Heard]:
    return [
        _Heard(reached, *part)
        for one in reveals
        if (reached := both(one.reached, one.hears[seat])) is not FALSE
        for part in parts_of(one.say.form, iter(one.codes))
    ]


def _calm(system: System, folded: Sequence[Move]) -> Term:
    """None of these steps is due."""
    guards = ((move, system.run(system.program.moves[move].guard)) for move in folded)
    return every(
        implies(system.is_asked(move), both(guard.safe, negate(guard.results[0])))
        for move, guard in guards
    )


def _holds_something(spot: Spot, cells: Sequence[Term]) -> Term:
    if isinstance(spot.part, Cell):
        shows_none = spot.part.sort.optional and face_down(spot.part, None) is None
        return negate(has_value(cells[0], NONE)) if shows_none else TRUE
    return less(ZERO, total(cells[-len(spot.part.sort.kinds) :]))


def _holds_any(spot: Spot, cells: Sequence[Term], kinds: Sequence[Any]) -> Term:
    codes = list(map(spot.part.sort.encode, kinds))
    if isinstance(spot.part, Cell):
        return some(has_value(cells[0], code) for code in codes)
    return some(cells[code - len(spot.part.sort.kinds)] for code in codes)
