"""Whether a goal follows from facts: by form if possible, else by Z3 on ever larger questions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from verify.smt.logic import every, negate
from verify.smt.smtlib import Answer, solve
from verify.smt.substitution import Substitution
from verify.smt.terms import FALSE, TRUE, Kind, Term, below, constant, support_of

Values = dict[Term, int]
FIRST_TRY = 300_000
"""What one question may cost before it is cut into smaller ones."""
MOST_CASES = 32


class OutOfBudget(Exception):
    pass


@dataclass
class Budget:
    """In Z3's `rlimit` units, which count steps and not time."""

    left: int

    def solve(
        self,
        facts: Sequence[Term],
        most: int | None = None,
        opaque: Sequence[Term] = (),
        wants_values: bool = True,
    ) -> Answer:
        if self.left <= 0:
            raise OutOfBudget
        answer = solve(facts, min(self.left, most or self.left), opaque, wants_values)
        self.left -= answer.spent
        return answer

    def example(self, facts: Sequence[Term]) -> Values | None:
        """Values under which the facts hold, or None if there are none."""
        answer = self.solve(facts)
        if answer.values is None and not answer.impossible:
            raise OutOfBudget
        return answer.values


def clauses(claim: Term) -> Iterator[Term]:
    """Truths that together say the same. `a or (b and c)` gives `a or b` and `a or c`."""
    if claim.kind is Kind.AND:
        for part in claim.parts:
            yield from clauses(part)
    elif claim.kind is Kind.NOT and claim.parts[0].kind is Kind.AND:
        denied = claim.parts[0].parts
        wide = [one for one in denied if one.kind is Kind.NOT and one.parts[0].kind is Kind.AND]
        if not wide:
            yield claim
            return
        widest = max(wide, key=lambda one: one.support.bit_count())
        others = [one for one in denied if one is not widest]
        for part in widest.parts[0].parts:
            smaller = negate(every([*others, negate(part)]))
            yield from clauses(smaller) if len(wide) == 1 else [smaller]
    elif claim is not TRUE:
        yield claim


def open_goals(goal: Term, facts: Iterable[Term]) -> list[Term]:
    """The goal's clauses, without those that are among the facts or weaker than one of them."""
    known = set(facts)
    if FALSE in known:
        return []

    def is_known(clause: Term) -> bool:
        denied = clause.parts[0] if clause.kind is Kind.NOT else TRUE
        options = denied.parts if denied.kind is Kind.AND else ()
        return clause in known or any(negate(option) in known for option in options)

    return [clause for clause in dict.fromkeys(clauses(goal)) if not is_known(clause)]


def follows_easily(goals: Sequence[Term], facts: Sequence[Term], budget: Budget) -> Answer:
    """One quick try with the nearest facts. Only `impossible` settles anything."""
    support = support_of(goals)
    near = [fact for fact in facts if fact.support & support]
    question = [*near, negate(every(goals))]
    return budget.solve(question, FIRST_TRY, _wide_picks(question), wants_values=False)


def counterexample(
    goals: Sequence[Term], facts: Sequence[Term], budget: Budget, most: int = FIRST_TRY
) -> Values | None:
    """Values under which the facts hold and a goal does not; None if there are none."""
    if not goals or follows_easily(goals, facts, budget).impossible:
        return None
    return _refute(goals, list(dict.fromkeys(facts)), budget, most)


def _refute(
    goals: Sequence[Term], facts: Sequence[Term], budget: Budget, most: int
) -> Values | None:
    question = [*_connected(facts, support_of(goals)), negate(every(goals))]
    answer = budget.solve(question, most)
    if answer.impossible:
        return None
    if answer.values is not None:
        support = support_of(question)
        rest = budget.example([fact for fact in facts if not fact.support & support])
        return None if rest is None else rest | answer.values
    if len(goals) > 1:
        for goal in goals:
            if (values := counterexample([goal], facts, budget, most)) is not None:
                return values
        return None
    if (selector := _selector(question, goals[0])) is None:
        return budget.example([*facts, negate(goals[0])])
    for value in range(selector.low, selector.high + 1):
        fix = Substitution({selector: constant(value)})
        known = [clause for fact in facts for clause in clauses(fix(fact))]
        values = counterexample(open_goals(fix(goals[0]), known), known, budget, 2 * most)
        if values is not None:
            return values | {selector: value}
    return None


def _connected(facts: Sequence[Term], support: int) -> list[Term]:
    while support != (wider := support | support_of(f for f in facts if f.support & support)):
        support = wider
    return [fact for fact in facts if fact.support & support]


def _wide_picks(question: Sequence[Term]) -> list[Term]:
    """Reads from long rows. Which card lies where seldom matters, and costs much."""
    wide = [
        term
        for term in below(question)
        if term.kind is Kind.PICK and len(term.parts) > MOST_CASES and term.outcomes > 10**6
    ]
    return wide if any(term.parts[0].kind is not Kind.VARIABLE for term in wide) else []


def _selector(question: Sequence[Term], goal: Term) -> Term | None:
    """The variable of the goal on which most choices hang, for the number of its values."""
    uses: Counter[Term] = Counter()
    for term in below(question):
        if term.kind in (Kind.PICK, Kind.IF, Kind.AND):
            for part in term.parts if term.kind is Kind.AND else term.parts[:1]:
                while part.kind in (Kind.NOT, Kind.EQUAL, Kind.AT_MOST):
                    part = part.parts[0]
                if part.kind is Kind.VARIABLE and part.high - part.low < MOST_CASES:
                    uses[part] += len(term.parts) if term.kind is Kind.PICK else 1
    useful = [one for one in uses if one.support & goal.support and uses[one] > 3]
    return max(useful, key=lambda one: uses[one] / (one.high - one.low + 1), default=None)
