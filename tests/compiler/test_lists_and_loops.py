"""Lists, keys, `match`, `while` and grids mean what they do in CPython, or are refused."""

import pickle
import textwrap

import pytest

from tests.compiler import test_agreement as interpreted
from tests.engines.native.agreement import assert_same_games
from tests.engines.smt import test_agreement as symbolic
from tests.helpers.programs import FIRST_WITH_LISTS, generated, workspace_of
from tests.search import test_distance as distances
from verify.compiler.ir import ops
from verify.compiler.lowering import comprehensions, grids, list_methods, patterns, while_loops
from verify.compiler.lowering.values import truth_value
from verify.compiler.lowering.whole import validate
from verify.engines.native.machine import Machine
from verify.engines.reference.engine import Engine
from verify.engines.validation import validate as validation
from verify.search.expression import Expression
from verify.support.errors import ModelError

GAME = """
def doubled(items):
    items[0] *= 2
    return items

class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    turn: Seat
    x: int = number(-99, 99)
    suit: Suit
    bag: Bag[Card] = zone(copies=2)
    row: Row[Card] = zone(capacity=3)
    board: SquareGrid[bool] = state(length=(2, 3))

    @decision(by="turn", cites=Rule.ONLY, among={{"n": range(-1, 4)}})
    def act(self, n: int):
{}
"""


def sample(code, properties=""):
    body = GAME.format(textwrap.indent(code.replace("; ", "\n"), " " * 8))
    return workspace_of(body, properties).load("sample")


def validated(code):
    model = sample(code)
    validate(model, shape := model.shape(model.setup()))
    return validation.validate_translation(shape)


@pytest.mark.parametrize("number", range(FIRST_WITH_LISTS, FIRST_WITH_LISTS + 8))
def test_generated_programs(number):
    model = generated(number)
    for seed in range(4):
        interpreted.assert_agrees(model, seed)
    symbolic.assert_agrees(model, 0, z3_every=4)
    assert_same_games(Machine(model, quick=number % 2 == 0), number, range(8))
    distances.test_a_guard_is_at_distance_zero_exactly_where_it_holds(number)


@pytest.mark.parametrize(
    "code",
    [
        "a = [1, 2]; b = doubled(a); b += [n]; self.x = a[n] + len(a)",
        "a, b = [0], [1]; c = a if n else b; c[0] = 7; self.x = a[0] * 9 + b[0]",
        "rows = [[0] * 2] * 2; rows[0][n] = 5; self.x = rows[1][0]",
        "a = []; for i in range(n):;     a.append([i]); a[0].append(9); self.tell(f'{a}')",
        "a = [1, 2, n]; for i in range(2):;     a = [v for v in a if v > i]; self.reveal(a)",
        "a = [None] * 3; a[n] = self.row[0]; self.x = a.index(None) + (a[1] is None)",
        "a = [n, 1, 2]; a.remove(self.x); low, high = sorted(a); self.x = high - low",
        "a = [1]; a.extend(v % 2 for v in range(n) if v % 2 not in a); self.x = len(a)",
        "a = [c.value for c in self.row]; a.insert(n, 7); a.reverse(); self.reveal(a)",
        "a = [0, 0]; for c in self.row:;     a[c.value // 2] += 1; self.x = max(a)",
        "self.reveal(sorted(self.row, key=lambda c: c.value, reverse=n > 0)[:2])",
        "self.row.append(max(self.bag, key=lambda c: c.value))",
        "self.suit = min(Card, key=self.bag.count).suit",
        "self.x = max((n - v for v in (1, 2, 3)), key=lambda v: v * n % 2)",
        "self.x = max(([v, n] for v in range(3)), key=lambda a: a[0] == n)[0]",
        "for at, (c, v) in enumerate(zip(self.row, (4, n)), 1):;     self.x = at * c.value + v",
        "match self.suit:;     case Suit.RED: v = -1;     case Suit.BLUE: v = 1; self.x = v",
        "v = 0; match n, self.x:;     case (1, v) | (v, 1) if v > 1: v = 9; self.x = v",
        "while self.row and len(self.bag) < n:;     self.bag.add(self.row.pop())",
        "while len(self.row) < n:;     self.row.append(Card(Suit.RED, 1))",
        "at = 0; while at <= n:;     at += 1; self.x = at",
        "limit = Limit(2); while limit.allows(n):;     n -= 1",
        "todo, limit = [n], Limit(3); while limit.allows(todo):;     if todo.pop() > 1:"
        ";         todo.append(self.x);         self.x -= 1",
        "self.reveal(self.board.group((0, n), diagonal=True), self.board.ray((1, 2), (0, -1)))",
        "self.x = self.board.neighbours((n, 1))[1][1] + len(self.board.lines(3))",
    ],
)
def test_it_means_what_it_does_in_cpython(code):
    result = validated(code)
    assert result.branches
    assert not result.undecided


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("a = [n]; a.append(self.suit)", "different types"),
        ("a = [1, 2]; self.x = sum(a.pop() for _ in self.bag)", "must not change a list"),
        ("a = [1, n]; a.sort(key=a.count)", "Python empties"),
        ("a = [n]; for v in a: a.append(v)", "inside a loop over it"),
        ("a = [n]; a += a", "feeds on itself"),
        ("self.x = sorted(self.row)[0].value", "no order"),
        ("self.x = [][n]", "always empty"),
        ("for a, b in zip(self.row, (1, 2), strict=True): pass", "one length"),
        ("while n: n -= 1", "no bound"),
        ("while n < 3:;     if self.x: continue;     n += 1", "no bound"),
        ("while n < 3:;     n += 1;     n -= self.turn", "no bound"),
        ("while self.row: self.row.append(self.row.pop())", "no bound"),
        ("while self.x > 0:;     self.x -= 1;     self.x += n", "no bound"),
        ("match self.row[0]:;     case Card(value=1): pass", "the pattern"),
    ],
)
def test_the_rest_is_refused(code, reason):
    with pytest.raises(ModelError, match=reason) as refusal:
        validated(code)
    assert str(refusal.value).count("Fix: ") == 1


@pytest.mark.parametrize(
    ("module", "name", "wrong", "code"),
    [
        (comprehensions, "less", lambda c, a, b, _, less=comprehensions.less: less(c, a, b, True),
         "self.x = max((1, 2), key=lambda v: n * v)"),
        (list_methods.ListMethods, "clear", lambda _: None, "a = [n]; a.clear(); self.x = len(a)"),
        (patterns, "_must_fit", lambda *_: True, "match self.x:;     case 77: self.x = 0"),
        (while_loops.ops, "most", lambda a, _: ops.add(a, a), "limit = Limit(2)"
         "; while limit.allows(n > 0):;     n -= 1"),
        (grids.GridCode, "has", lambda *_: truth_value(ops.TRUE),
         "self.x = self.board.has((n, 0))"),
    ],
)  # fmt: skip
def test_validation_catches_a_planted_fault(monkeypatch, module, name, wrong, code):
    monkeypatch.setattr(module, name, wrong)
    with pytest.raises(ModelError, match="but its translation"):
        validated(code)


def test_one_run_lists_every_refusal_and_nothing_that_follows_from_one():
    code = (
        "half = n / 2; self.x = half + 1; a = []; a.append(0.5); self.x = a[0]"
        "; if half > 0:;     print(n); for c in self.bag:;     self.x = c.value;     assert n"
        "; self.x = doubled({n})[0]"
    )
    model = sample(code, "@always(cites=Rule.ONLY)\ndef odd(game):\n    return game.y > 0")
    with pytest.raises(ModelError) as refusal:
        validate(model, model.shape(model.setup()))
    *of_rules, of_property = refusal.value.errors
    first = model.moves["act"].where.line + 1
    assert [one.where.line - first for one in of_rules] == [0, 3, 6, 7, 9, 10]
    assert of_property.where.file == "properties/sample.py"
    assert str(pickle.loads(pickle.dumps(refusal.value))).count("Fix: ") == 7


def test_an_expression_takes_lists_and_keys():
    model = sample("pass")
    text = "sorted([x + v for v in (3, 1, 2)], key=lambda v: -v)[0]"
    assert Expression(model.shape(model.setup()), text).value(Engine(model).start()) == 3
