"""What must hold of two states that look the same to a seat, and of their steps."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence

from verify.compiler.ir.observations import Notice
from verify.compiler.lowering.lower import lower_rating
from verify.engines.smt.execute import Execution
from verify.engines.smt.logic import both, either, every, has_value, implies, negate, some, truth
from verify.engines.smt.secrecy.copies import Copies, unifier
from verify.engines.smt.secrecy.obligations import Obligation
from verify.engines.smt.secrecy.sight import (
    Copy,
    Equality,
    Sight,
    agree,
    back_of,
    in_copy,
    same,
    same_reveals,
    same_sentences,
)
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.terms import FALSE, TRUE, ZERO, Term, constant
from verify.language.moves import MoveKind
from verify.model.members import Move

Known = Mapping[int | None, Collection[str]]
"""By the value of `step`, the names of what a seat can work out from earlier play."""


class Pairs:
    """All pairs of states with one value of `step`."""

    def __init__(self, sight: Sight, step: int | None, known: Known) -> None:
        self.sight, self.seat, self.system, self.known = sight, sight.seat, sight.system, known
        self.copies = Copies(sight, step, known.get(step, ()))
        moves = (
            m
            for m in self.system.program.moves
            if self.copies.first(self.system.fits(m)) is not FALSE
        )
        self.moves = list(moves)
        self.choices = [move for move in self.moves if move.kind is not MoveKind.AUTOMATIC]

    def of_secrecy(self) -> Iterator[Obligation]:
        system, sight = self.system, self.sight
        for move in self.moves:
            secrets, effect = sight.secrets(move), sight.observed_effect(move)
            # Where Z3 can do without cases, they only cost time.
            selectors = sight.selectors(effect) if sight.revealed(move) else []
            for case in self.copies.cases([one for one in selectors if one not in secrets]):
                yield self._noticed(case, move)
            if move.kind is not MoveKind.CHANCE:
                is_own = move.kind is MoveKind.DECISION
                cases = self._own_turns(move, system.guards[move]) if is_own else [self.copies]
                yield from (self._equally_legal(case, move) for case in cases)
        for ours, theirs in itertools.combinations_with_replacement(self.choices, 2):
            yield self._same_mover(ours, theirs)
            if ours.can_go_unnoticed and theirs.can_go_unnoticed:
                yield self._unnoticed(ours, theirs)
        yield from (self._silent(move) for move in self.choices if move.can_go_unnoticed)

    def of_policies(self) -> Iterator[Obligation]:
        system = self.system
        for move, policy in itertools.product(self.choices, system.model.policies.values()):
            if rating := lower_rating(system.program, policy, move):
                run = system.run(rating, system.arguments[move])
                for case in self._own_turns(move, run):
                    goal = agree(run.results, case.first, case.second)
                    goals = {f"the policy {policy.name} may go by hidden information": goal}
                    facts = map(case.in_both, [self._is_own(move), run.safe, *run.trusted])
                    yield self._obligation(case, (move, move), case.second, goals, [*facts])

    def _own_turns(self, move: Move, run: Execution) -> list[Copies]:
        cases = self.copies.cases(self.sight.selectors(run, self._mover(move)))
        return [case for case in cases if case.first(self._is_own(move)) is not FALSE]

    def _equally_legal(self, case: Copies, move: Move) -> Obligation:
        """An automatic step, or the seat's own move. One way round is enough, by symmetry."""
        system, guard = self.system, self.system.guards[move]
        facts = [*case.facts, *map(case.in_both, guard.trusted)]
        facts += [case.first(self._is_own(move))] * (move.kind is MoveKind.DECISION)
        for one in self.sight.revealed(move) if move.kind is MoveKind.AUTOMATIC else ():
            facts.append(
                implies(case.first(one.reached), agree(one.codes, case.first, case.second))
            )
        declines = both(system.is_asked(move), guard.safe, negate(guard.results[0]))
        is_refused = case.second(either(declines, negate(system.fits(move))))
        situations = case.first(system.enabled(move)), TRUE
        is_plain = case.first(system.enabled(move)) is case.second(system.enabled(move))
        goals = {"whether it can be made may show": TRUE if is_plain else negate(is_refused)}
        return Obligation(self.seat, move, goals, (case.first, case.second), situations, facts)

    def _same_mover(self, ours: Move, theirs: Move) -> Obligation:
        first, second = self.copies.first, self.copies.with_own(self.system.arguments[theirs])
        movers = [first(self._mover(ours)), second(self._mover(theirs))]
        if not self.system.model.shows_mover:
            movers = [has_value(one, self.seat) for one in movers]
        goals = {"who moves next may show": same(*movers)}
        return self._obligation(self.copies, (ours, theirs), second, goals, [])

    def _noticed(self, case: Copies, move: Move) -> Obligation:
        notice, secrets = self.sight.notice(move), self.sight.secrets(move)
        sees_all = case.first(has_value(notice, Notice.ALL))
        own = () if sees_all is TRUE else secrets
        first, second = case.first, case.with_own(own)
        given = [(TRUE, first(notice), second(notice))]
        for code, parameter in secrets.items():
            back = ZERO if parameter.is_subset else back_of(parameter, code)
            given += [(sees_all, code, second(code)), (TRUE, back, second(back))]
        narration = self.sight.narration(move)
        blanks = same_sentences(*(in_copy(narration.said, copy) for copy in (first, second)))
        goal = implies(both(first(narration.safe), second(narration.safe)), blanks)
        goals = {"its docstring may tell": goal}
        return self._step(case, (move, move), own, given, [first(truth(notice))], goals)

    def _unnoticed(self, ours: Move, theirs: Move) -> Obligation:
        """The seat does not see which move is made, but something is revealed to it."""
        sight, first = self.sight, self.copies.first
        second = self.copies.with_own(self.system.arguments[theirs])
        facts = [first(negate(sight.notice(ours))), second(negate(sight.notice(theirs)))]
        facts.append(first(some(one.reached for one in sight.revealed(ours))))
        return self._step(self.copies, (ours, theirs), self.system.arguments[theirs], [], facts, {})

    def _silent(self, move: Move) -> Obligation:
        """The state after it looks like the state before it."""
        sight, first, effect = self.sight, self.copies.first, self.system.effect(move)
        quiet = [negate(one.reached) for one in sight.revealed(move)]
        facts = map(first, [negate(sight.notice(move)), *quiet, effect.safe, *effect.trusted])
        told, after = same_sentences(in_copy(sight.told(move), first), []), self._after(move, first)
        goals = {"its narration may give it away": told, **self._alike((move,), first, after)}
        situation, kept = first(self.system.enabled(move)), self._kept(first, after)
        return Obligation(self.seat, move, goals, (first,), (situation,), [*facts], kept)

    def _step(
        self,
        case: Copies,
        moves: tuple[Move, Move],
        own: Collection[Term],
        given: list[Equality],
        facts: list[Term],
        goals: dict[str, Term],
    ) -> Obligation:
        """`given` is what the seat has seen of the move, if it has. `own` codes may differ."""
        sight, effects = self.sight, list(map(self.system.effect, moves))
        copies: tuple[Copy, Copy] = case.first, case.with_own(own)
        reveals = list(map(in_copy, map(sight.revealed, moves), copies))
        given += same_reveals(reveals[0], reveals[1], is_noticed=bool(given))
        facts += (implies(when, same(a, b)) for when, a, b in given)
        unified = unifier((a, b) for when, a, b in given if when is TRUE)
        if unified.changes:
            copies = case.first, _composed(unified, case.with_own(own, unified))
            facts += map(unified, case.facts)
        for effect, copy in zip(effects, copies, strict=True):
            facts += map(copy, [effect.safe, *effect.trusted])
        after = list(map(self._after, moves, copies))
        reveals = list(map(in_copy, map(sight.revealed, moves), copies))
        goals["whether it gets to a reveal may show"] = same_sentences(*reveals)
        goals["its narration may tell"] = same_sentences(
            *map(in_copy, map(sight.told, moves), copies)
        )
        goals |= self._alike(moves, *after)
        goals["the scores or the winners may tell"] = self._same_result(*after)
        made = self._obligation(case, moves, copies[1], goals, facts)
        made.kept = self._kept(*after)
        return made

    def _alike(self, moves: Sequence[Move], first: Copy, second: Copy) -> dict[str, Term]:
        """After a step. What it leaves alone looks as it did, unless its audience can change."""
        sight, system = self.sight, self.system
        written = {system.state[at] for move in moves for at in system.effect(move).writes}
        goals = {
            f"`{spot.name}` may show": sight.alike(spot, first, second)
            for spot, cells in sight.cells.items()
            if sight.is_seen[spot].support or not written.isdisjoint(cells)
        }
        return goals | {"how the game ends may show": agree([system.outcome], first, second)}

    def _same_result(self, first: Copy, second: Copy) -> Term:
        system, program = self.system, self.system.program
        if (ended := first(system.ended)) is FALSE:
            return TRUE
        seats = [[constant(seat)] for seat in range(system.shape.players)]
        runs = [system.run(hook, seat) for hook in (program.score, program.wins) for seat in seats]
        return every(
            implies(both(ended, first(it.safe), second(it.safe)), agree(it.results, first, second))
            for it in runs
        )

    def _kept(self, first: Copy, second: Copy) -> dict[tuple[int | None, str], Term]:
        system, kept = self.system, {}
        for step, names in self.known.items():
            is_there = TRUE if step is None else has_value(system.step, step)
            if (is_due := first(both(system.goes_on, is_there))) is not FALSE:
                for name in names:
                    kept[step, name] = implies(
                        is_due, agree(self.sight.knowable[name], first, second)
                    )
        return kept

    def _obligation(
        self,
        case: Copies,
        moves: tuple[Move, Move],
        second: Copy,
        goals: dict[str, Term],
        facts: Sequence[Term],
    ) -> Obligation:
        system, situations, facts = self.system, [], [*case.facts, *facts]
        copies: tuple[Copy, Copy] = case.first, second
        for move, copy in zip(moves, copies, strict=True):
            situations.append(copy(system.enabled(move)))
            facts += map(copy, system.guards[move].trusted)
            if (actor := system.program.moves[move].actor) and move.kind is MoveKind.DECISION:
                facts.append(copy(system.run(actor).safe))
        return Obligation(self.seat, moves[0], goals, copies, tuple(situations), facts)

    def _after(self, move: Move, copy: Copy) -> Copy:
        writes, state = self.system.effect(move).writes, self.system.state
        return Substitution((cell, copy(writes.get(at, cell))) for at, cell in enumerate(state))

    def _mover(self, move: Move) -> Term:
        actor = self.system.program.moves[move].actor
        is_decided = move.kind is MoveKind.DECISION
        return self.system.run(actor).results[0] if actor and is_decided else constant(-1)

    def _is_own(self, move: Move) -> Term:
        return has_value(self._mover(move), self.seat)


def _composed(outer: Copy, inner: Copy) -> Copy:
    return lambda term: outer(inner(term))
