"""Proving a goal once for all the kinds of card of which it says the same.

Goals that are one formula, but for a kind's counts and its code, follow from that formula with a
variable for the code. It may assume the facts that name no count, and those that hold of each kind.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

from verify.engines.smt.budget import SolverBudget
from verify.engines.smt.decide import follows_easily
from verify.engines.smt.logic import equal
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System
from verify.engines.smt.terms import Kind, Term, below, support_of, variable

FEWEST_KINDS = 16
"""For fewer, one question about all is as quick."""
CODE_VARIABLE = 3
"""Its number is this multiple of `first_unused`, past all others."""


def without_like_kinds(
    system: System, goals: Sequence[Term], facts: Sequence[Term], budget: SolverBudget
) -> list[Term]:
    """The goals that are left."""
    if len(goals) < FEWEST_KINDS:
        return list(goals)
    forms = _Forms(system.kinds)
    groups = sorted(forms.groups(goals), key=len, reverse=True)
    if sum(map(len, groups)) < FEWEST_KINDS:
        return list(goals)
    of_each = forms.groups(facts)
    plain = [fact for fact in facts if not fact.support & forms.counts]
    proved: set[Term] = set()
    for group in groups:
        kind = code, last = next(iter(group))
        own = [group[kind], *(one[kind] for one in of_each if one.keys() >= group.keys())]
        any_code = variable(CODE_VARIABLE * system.first_unused, min(group)[0], max(group)[0])
        atoms = (one for one in below(own) if _is_code(one, code, last))
        goal, *known = map(Substitution({it: equal(it.parts[0], any_code) for it in atoms}), own)
        if not follows_easily([goal], [*plain, *known], budget).impossible:
            break
        proved.update(group.values())
    return [goal for goal in goals if goal not in proved]


def _is_code(term: Term, code: int, last: int) -> bool:
    return term.kind is Kind.EQUAL and term.numbers[0] == code and term.parts[0].high >= last


class _Forms:
    """Numbers the terms about one kind, the same for those that differ only in which it is."""

    def __init__(self, kinds: Mapping[Term, tuple[int, int]]) -> None:
        self.kinds, self.counts = kinds, support_of(kinds)
        self._supports: dict[tuple[int, int], int] = defaultdict(int)
        for count, kind in kinds.items():
            self._supports[kind] |= count.support
        self._by_bit = {count.support: kind for count, kind in kinds.items()}
        self._numbers: dict[Hashable, int] = {}

    def groups(self, terms: Sequence[Term]) -> list[dict[tuple[int, int], Term]]:
        groups: dict[int, dict[tuple[int, int], Term]] = defaultdict(dict)
        for term in terms:
            if counts := term.support & self.counts:
                kind = self._by_bit[counts & -counts]
                if not counts & ~self._supports[kind]:
                    groups[self._form(term, *kind)][kind] = term
        return list(groups.values())

    def _form(self, root: Term, code: int, last: int) -> int:
        forms: dict[Term, int] = {}
        for term in below([root]):
            parts = [forms[part] for part in term.parts]
            form: Hashable = term.kind, term.numbers, *parts
            if term in self.kinds:
                form = "count", term.numbers[0] - code, last
            elif _is_code(term, code, last):
                form = "is the kind", *parts
            elif term.kind is Kind.AND:
                form = term.kind, *sorted(parts)
            elif term.kind is Kind.SUM:
                form = (
                    term.kind,
                    term.numbers[0],
                    *sorted(zip(parts, term.numbers[1:], strict=True)),
                )
            elif term.kind is Kind.EQUAL and term.parts[0].kind is Kind.SUM:
                # Which side of an equation a part stands on depends on its rank.
                addends, factors = [forms[p] for p in term.parts[0].parts], term.parts[0].numbers
                sides = (
                    (
                        sign * (term.numbers[0] - factors[0]),
                        *sorted(zip(addends, (sign * n for n in factors[1:]), strict=True)),
                    )
                    for sign in (1, -1)
                )
                form = term.kind, frozenset(sides)
            forms[term] = self._numbers.setdefault(form, len(self._numbers))
        return forms[root]
