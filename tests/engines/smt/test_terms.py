"""No simplification changes a value, and no search for a counterexample misses one."""

import itertools
import operator
import random

import pytest

from verify.engines.smt import decide, logic
from verify.engines.smt.budget import SolverBudget
from verify.engines.smt.grouping import regroup
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.terms import TRUE, add, constant, subtract, total, variable

VARIABLES = [
    variable(0, 0, 1),
    variable(1, -1, 2),
    variable(2, 0, 2),
    variable(3, 0, 1, is_count=True),
    variable(4, 0, 2, is_count=True),
]
POINTS = list(itertools.product(*(range(one.low, one.high + 1) for one in VARIABLES)))
OPERATIONS = [
    (2, add, operator.add),
    (2, subtract, operator.sub),
    (2, logic.multiply, operator.mul),
    (2, logic.divide, lambda a, b: a // b if b else 0),
    (2, logic.remainder, lambda a, b: a % b if b else a),
    (2, logic.least, min),
    (2, logic.greatest, max),
    *[(2, logic.equal, operator.eq), (2, logic.less, operator.lt)] * 2,
    (2, logic.both, lambda a, b: bool(a and b)),
    (2, logic.either, lambda a, b: bool(a or b)),
    (1, logic.negate, operator.not_),
    *[(3, logic.choose, lambda test, a, b: a if test else b)] * 3,
    *[(2, lambda test, a: logic.choose(test, a, constant(0)), lambda test, a: test and a)] * 2,
    *[(4, lambda at, *rest: logic.pick(at, rest), lambda at, *rest: rest[max(0, min(at, 2))])] * 2,
    *[(4, lambda *parts: regroup(total(parts)), lambda *parts: sum(parts))] * 4,
]


def terms_with_values(seed, count=40):
    """Each with its value at every point, as plain Python works it out."""
    dice = random.Random(seed)
    made = list(zip(VARIABLES, zip(*POINTS, strict=True), strict=True))
    made += [(constant(n), (n,) * len(POINTS)) for n in (-2, 0, 1, 2, 70)]
    for _ in range(count):
        arity, build, meaning = dice.choice(OPERATIONS)
        parts = [dice.choice(made[: dice.choice((3, 10, 99, 99))]) for _ in range(arity)]
        values = tuple(map(meaning, *(values for _, values in parts)))
        made.append((build(*(term for term, _ in parts)), values))
    return made


@pytest.mark.parametrize("seed", range(80))
def test_terms_have_the_values_that_python_gives(seed):
    made = terms_with_values(seed)
    for at, point in list(enumerate(POINTS))[seed % 5 :: 5]:
        first = Substitution.of_values(VARIABLES[: seed % 4], point[: seed % 4])
        rest = Substitution.of_values(VARIABLES, point)
        for term, values in made:
            assert rest(first(term)) is constant(values[at])
            assert term.low <= values[at] <= term.high


@pytest.mark.parametrize("seed", range(80))
def test_a_counterexample_is_found_exactly_if_there_is_one(seed, monkeypatch):
    monkeypatch.setattr(decide, "LARGE", 250 * (seed % 2))
    monkeypatch.setattr(decide, "NARROW", seed % 5)
    dice, made = random.Random(seed), terms_with_values(seed)
    for _ in range(4):
        *facts, goal, other = dice.sample(made[10:], 4)
        known = decide.split(logic.truth(term) for term, _ in facts)
        wanted = logic.both(logic.either(goal[0], other[0]), logic.either(facts[0][0], goal[0]))
        goals = decide.open_goals(wanted, known)
        found = decide.counterexample(
            goals, known, SolverBudget(10**8), most=dice.choice((300, 10**6))
        )
        columns = zip(*(values for _, values in (*facts, goal, other)), strict=True)
        assert (found is not None) == any(a and b and not (c or d) for a, b, c, d in columns)
        if found is not None:
            value = Substitution.of_values(VARIABLES, [found.get(v, 0) for v in VARIABLES])
            assert value(logic.both(*known, logic.negate(wanted))) is TRUE
