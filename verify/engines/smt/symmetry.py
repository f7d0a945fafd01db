"""Proving a goal once for all the kinds of card of which it says the same.

Goals that are one formula, but for a kind's counts and its code, follow from that formula with a
variable for the code. It may assume the facts that name no count, and those that hold of each kind.
"""

import functools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from verify.engines.smt.budget import SolverBudget
from verify.engines.smt.decide import follows_easily
from verify.engines.smt.logic import at_most, equal, every, has_value, implies
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import FEWEST_KINDS, System
from verify.engines.smt.terms import TRUE, ZERO, Kind, Term, below, constant, support_of, variable

Group = dict[tuple[int, int], Term]
"""Terms of one form, by the code of their kind and the last code of its class."""
CODE_VARIABLE = 3
"""Its number is this multiple of `first_unused`, past all others."""


def without_like_kinds(
    system: System,
    goals: Sequence[Term],
    facts: Sequence[Term],
    budget: SolverBudget,
    more: Sequence[Term] = (),
) -> list[Term]:
    """The goals that are left. `more` are facts for a second try."""
    forms = _forms_of(system)
    if not support_of(goals) & forms.numerous:
        return list(goals)
    cases = {goal: forms.by_kind(goal) for goal in goals}
    groups = sorted(
        forms.groups([it for own in cases.values() for it in own]), key=len, reverse=True
    )
    if sum(map(len, groups)) < FEWEST_KINDS:
        return list(goals)
    of_each = forms.groups([case for fact in facts for case in forms.by_kind(fact)])
    plain, more = ([it for it in own if not it.support & forms.counts] for own in (facts, more))
    proved: set[Term] = set()
    for group in (part for whole in groups for part in _with_like_facts(whole, of_each)):
        kind = code, last = next(iter(group))
        own = [group[kind], *(one[kind] for one in of_each if one.keys() >= group.keys())]
        any_code = variable(CODE_VARIABLE * system.first_unused, min(group)[0], max(group)[0])
        general: dict[Term, Term] = {}
        for atom in (one for one in below(own) if _is_code(one, code, last)):
            general[atom] = equal(Substitution(general)(atom.parts[0]), any_code)
        goal, *known = map(Substitution(general), own)
        question = [implies(every(known), goal)]
        tries = [plain, [*plain, *more]][: 1 + bool(more)]
        if not any(follows_easily(question, given, budget).impossible for given in tries):
            break
        proved.update(group.values())
    return [goal for goal in goals if not proved.issuperset(cases[goal])]


def _with_like_facts(group: Group, facts: Sequence[Group]) -> Iterable[Group]:
    parts: dict[tuple[bool, ...], Group] = defaultdict(dict)
    for kind, goal in group.items():
        parts[tuple(kind in one for one in facts)][kind] = goal
    return parts.values()


def _is_code(term: Term, code: int, last: int) -> bool:
    return term.kind is Kind.EQUAL and term.numbers[0] == code and term.parts[0].high >= last


@functools.lru_cache(maxsize=4)
def _forms_of(system: System) -> "_Forms":
    return _Forms(system.kinds)


class _Forms:
    """Numbers the terms about one kind, the same for those that differ only in which it is."""

    def __init__(self, kinds: Mapping[Term, tuple[int, int]]) -> None:
        self.kinds, self.counts = kinds, support_of(kinds)
        self._supports: dict[tuple[int, int], int] = defaultdict(int)
        for count, kind in kinds.items():
            self._supports[kind] |= count.support
        self._by_bit = {count.support: kind for count, kind in kinds.items()}
        self.numerous = support_of(
            it for it, (_, last) in kinds.items() if last + 1 >= FEWEST_KINDS
        )
        self._numbers: dict[Hashable, int] = {}
        self.by_kind = functools.lru_cache(maxsize=4096)(self._by_kind)
        self._form = functools.lru_cache(maxsize=16384)(self._form_of)

    def _kind_of(self, term: Term) -> tuple[int, int] | None:
        """If all the counts in it are of one kind."""
        counts = term.support & self.counts
        kind = self._by_bit.get(counts & -counts)
        return kind if kind and not counts & ~self._supports[kind] else None

    def _by_kind(self, claim: Term) -> list[Term]:
        """If it reads the counts of one card that is not known, a clause for each kind."""
        if not claim.support & self.numerous or self._kind_of(claim):
            return [claim]
        picks = [
            one
            for one in below([claim])
            if one.kind is Kind.PICK
            and len(one.parts) > FEWEST_KINDS
            and self._kind_of(one.parts[1])
        ]
        if len({(one.parts[0], len(one.parts)) for one in picks}) != 1:
            return [claim]
        card, last = picks[0].parts[0], len(picks[0].parts) - 2
        cases = []
        for code in range(last + 1):
            ends = {0: at_most(card, ZERO), last: at_most(constant(last), card)}
            is_it = ends.get(code) or has_value(card, code)
            case = Substitution({one: one.parts[1 + code] for one in picks})(claim)
            if case.support & self.counts and not self._kind_of(case):
                return [claim]
            cases.append(implies(is_it, case))
        return [case for case in cases if case is not TRUE]

    def groups(self, terms: Sequence[Term]) -> list[Group]:
        groups: dict[int, Group] = defaultdict(dict)
        for term in terms:
            if kind := self._kind_of(term):
                groups[self._form(term, *kind)][kind] = term
        return list(groups.values())

    def _form_of(self, root: Term, code: int, last: int) -> int:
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
