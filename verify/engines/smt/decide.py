"""Whether a goal follows from facts: by form if possible, else by Z3 on ever larger questions."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from verify.engines.smt.budget import PER_TERM, OutOfBudget, SolverBudget, Values
from verify.engines.smt.grouping import fixes
from verify.engines.smt.logic import every, negate
from verify.engines.smt.smtlib import Answer
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.terms import FALSE, TRUE, Kind, Term, below, constant, support_of

FIRST_TRY, LATER_TRY = 3_000_000, 1_200_000
"""What a question may cost before it is cut into smaller ones, and what those may cost."""
QUICK_TRY = 300_000
MOST_CASES = 32
PIECES = 8
NARROW = 20
LARGE = 250


@functools.lru_cache(maxsize=20_000)
def clauses(claim: Term, depth: int = 2) -> tuple[Term, ...]:
    """Truths that together say the same. `a or (b and c)` gives `a or b` and `a or c`."""
    if claim.kind is Kind.AND:
        return tuple(clause for part in claim.parts for clause in clauses(part, depth))
    denied = _denied(claim)
    wide = [one for one in denied if _denied(one)]
    if not wide or not depth:
        return () if claim is TRUE else (claim,)
    widest = max(wide, key=lambda one: len(_denied(one)))
    if len(_denied(widest)) < len(wide):
        return (claim,)
    others = [one for one in denied if one is not widest]
    smaller = (negate(every([*others, negate(part)])) for part in _denied(widest))
    return tuple(
        clause for one in smaller for clause in clauses(one, depth - 1 if not wide[1:] else 0)
    )


def _denied(term: Term) -> tuple[Term, ...]:
    """For a disjunction, the negation of each of its parts."""
    is_disjunction = term.kind is Kind.NOT and term.parts[0].kind is Kind.AND
    return term.parts[0].parts if is_disjunction else ()


def open_goals(goal: Term, facts: Iterable[Term]) -> list[Term]:
    """The goal's clauses, without those that follow from the facts by their form alone."""
    known = dict.fromkeys(facts)
    if FALSE in known:
        return []

    def is_known(clause: Term) -> bool:
        return clause in known or any(negate(option) in known for option in _denied(clause))

    goals = [clause for clause in clauses(goal) if not is_known(clause)]
    if goals:
        simplify, contexts = _assuming(known), functools.cache(_assuming)
        # What stays open keeps its form, so that it still shares its terms with the facts.
        goals = [goal for goal in goals if _focused(simplify(goal), contexts) is not TRUE]
    return list(dict.fromkeys(goals))


def _assuming(facts: Iterable[Term]) -> Substitution:
    """Changes no term's value wherever the facts hold."""
    return Substitution((term, constant(value)) for term, value in _settled(facts))


def _settled(facts: Iterable[Term]) -> Iterator[tuple[Term, int]]:
    for fact in facts:
        yield (fact.parts[0], 0) if fact.kind is Kind.NOT else (fact, 1)
        if (fixed := fixes(fact))[0].kind is Kind.VARIABLE:
            yield fixed


def _focused(clause: Term, assuming: Callable[[tuple[Term, ...]], Substitution]) -> Term:
    """`x != 3 or f(x)` becomes `x != 3 or f(3)`."""
    fixing = tuple(one for one in _denied(clause) if fixes(one)[0].kind is Kind.VARIABLE)
    if not fixing:
        return clause
    others = (one for one in _denied(clause) if one not in fixing)
    return negate(every([*fixing, *map(assuming(fixing), others)]))


def follows_easily(
    goals: Sequence[Term], facts: Sequence[Term], budget: SolverBudget, most: int = FIRST_TRY
) -> Answer:
    """Quick tries with the nearest facts. Only `impossible` settles anything."""
    near, denial = _near(facts, goals), negate(every(goals))
    if all(goal.support.bit_count() <= NARROW for goal in goals):
        narrow = [fact for fact in near if fact.support.bit_count() <= NARROW]
        if len(narrow) < len(near):
            answer = budget.solve([*narrow, denial], most, wants_values=False)
            if answer.values is None:
                return answer
    return budget.solve([*near, denial], most, _wide_picks([*near, denial]), wants_values=False)


def counterexample(
    goals: Sequence[Term],
    facts: Sequence[Term],
    budget: SolverBudget,
    more: Callable[[], Sequence[Term]] = tuple,
    most: int = FIRST_TRY,
) -> Values | None:
    """Values under which the facts hold and a goal does not; None if there are none.

    `more` gives further facts, which are seldom needed and cost time to work out.
    """
    if not goals:
        return None
    size = _size(goals)
    budget.charge(size * PER_TERM)
    cases = _Cases(selector, goals, facts, more) if (selector := _selector(goals)) else None
    if cases and size > LARGE and cases.are_within(size):
        return cases.counterexample(budget, most)
    if (answer := follows_easily(goals, facts, budget, most)).impossible:
        return None
    less, gave_up = min(most, LATER_TRY), answer.values is None
    all_facts = list(dict.fromkeys([*facts, *more()]))
    if not gave_up:
        facts, more = all_facts, tuple
    question = [*_connected(all_facts, support_of(goals)), negate(every(goals))]
    # All the facts may be enough where the nearest were not. Seldom are they easier.
    if not gave_up or _wide_picks(question):
        if (answer := budget.solve(question, less // 3 if gave_up else most)).impossible:
            return None
        if answer.values is not None:
            support = support_of(question)
            rest = budget.example([fact for fact in all_facts if not fact.support & support])
            return None if rest is None else rest | answer.values
    if len(goals) > 1:
        return _piece_by_piece(goals, facts, budget, more, less)
    if cases:
        return cases.counterexample(budget, less)
    if most > budget.left:
        raise OutOfBudget
    return counterexample(goals, all_facts, budget, most=4 * most)


def without_cases(
    selectors: Sequence[Term], goals: Sequence[Term], facts: Sequence[Term], budget: SolverBudget
) -> list[Term]:
    """The goals that are left after quick tries for each value of these variables."""

    def follows(goal: Term, known: Sequence[Term], left: Sequence[Term]) -> bool:
        left = [one for one in left if one.support & goal.support]
        answer = follows_easily([goal], known, budget, QUICK_TRY)
        if answer.impossible or answer.values is not None or not left:
            return answer.impossible
        cases = _Cases(left[0], [goal], known, tuple)
        each = (cases.case(value) for value in cases.values)
        return all(follows(every(own), given, left[1:]) for _, own, given in each if own)

    if not selectors or len(goals) > PIECES:
        return list(goals)
    return [goal for goal in goals if not follows(goal, facts, selectors)]


def _piece_by_piece(
    goals: Sequence[Term],
    facts: Sequence[Term],
    budget: SolverBudget,
    more: Callable[[], Sequence[Term]],
    most: int,
) -> Values | None:
    """A few goals at a time, and fewer after a piece that took more than one try."""
    count = -(-len(goals) // PIECES)
    while goals:
        piece, goals, before = goals[:count], goals[count:], budget.left
        if (values := counterexample(piece, facts, budget, more, most)) is not None:
            return values
        if before - budget.left > most:
            count = -(-count // 4)
    return None


@dataclass
class _Cases:
    """One question for each value of a variable."""

    selector: Term
    goals: Sequence[Term]
    facts: Sequence[Term]
    more: Callable[[], Sequence[Term]]
    _made: dict[int, tuple[Substitution, list[Term], list[Term]]] = field(default_factory=dict)

    @property
    def values(self) -> range:
        return range(self.selector.low, self.selector.high + 1)

    def case(self, value: int) -> tuple[Substitution, list[Term], list[Term]]:
        if value not in self._made:
            fix = Substitution({self.selector: constant(value)})
            goal = every(map(fix, self.goals))
            facts = [] if goal is TRUE else split(map(fix, self.facts), 0)
            self._made[value] = fix, open_goals(goal, facts), facts
        return self._made[value]

    def are_within(self, size: int) -> bool:
        sizes = itertools.accumulate(_size(self.case(value)[1]) for value in self.values)
        return all(so_far <= size for so_far in sizes)

    def counterexample(self, budget: SolverBudget, most: int) -> Values | None:
        for value in self.values:
            fix, goals, facts = self.case(value)
            more = functools.partial(self._more, fix)
            if (values := counterexample(goals, facts, budget, more, most)) is not None:
                return values | {self.selector: value}
        return None

    def _more(self, fix: Substitution) -> list[Term]:
        return split(map(fix, self.more()), 0)


def split(terms: Iterable[Term], depth: int = 2) -> list[Term]:
    return [clause for term in terms for clause in clauses(term, depth)]


def _size(goals: Sequence[Term]) -> int:
    return sum(term.kind > Kind.VARIABLE for term in below(goals))


def _near(facts: Sequence[Term], goals: Sequence[Term]) -> list[Term]:
    support = support_of(goals)
    return [fact for fact in dict.fromkeys(facts) if fact.support & support]


def _connected(facts: Sequence[Term], support: int) -> list[Term]:
    while support != (wider := support | support_of(f for f in facts if f.support & support)):
        support = wider
    return [fact for fact in facts if fact.support & support]


def _wide_picks(question: Sequence[Term]) -> list[Term]:
    """Reads from long rows, and facts about a card so read. Which card it is seldom matters."""

    def is_wide(term: Term) -> bool:
        if term.kind is not Kind.PICK or term.parts[0].kind is Kind.VARIABLE:
            return False
        if support_of(term.parts[1:]):
            return len(term.parts) > MOST_CASES and not term.is_count
        return len(term.parts) > PIECES and term.parts[0].kind is Kind.PICK

    return list(filter(is_wide, below(question)))


def _selector(goals: Sequence[Term]) -> Term | None:
    """The variable of the goals on which most choices hang, for the number of its values."""
    uses: Counter[Term] = Counter()
    for term in below(goals):
        if term.kind in (Kind.PICK, Kind.IF, Kind.AND):
            for part in term.parts if term.kind is Kind.AND else term.parts[:1]:
                while part.kind in (Kind.NOT, Kind.EQUAL, Kind.AT_MOST):
                    part = part.parts[0]
                if part.kind is Kind.VARIABLE and part.high - part.low < MOST_CASES:
                    uses[part] += len(term.parts) if term.kind is Kind.PICK else 1
    useful = [one for one in uses if uses[one] > 3]
    return max(useful, key=lambda one: uses[one] / (one.high - one.low + 1), default=None)
