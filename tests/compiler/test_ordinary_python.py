"""Each construct is translated to what CPython does, or refused at its line."""

import textwrap

import pytest

from tests.helpers.programs import workspace_of
from tests.helpers.race import race
from verify.compiler.lowering.whole import validate
from verify.engines.reference.engine import Engine
from verify.engines.validation.validate import validate_translation
from verify.support.errors import ModelError

GAME = """
import collections, enum, functools, itertools, random, types, typing

class Tile(Piece):
    n: int

    @classmethod
    def kinds(cls):
        return [*Low, *High]

    def points(self):
        return 1

class Low(Tile):
    @classmethod
    def kinds(cls):
        return [cls(1), cls(2)]

class High(Tile):
    @classmethod
    def kinds(cls):
        return [cls(9)]

    def points(self):
        return super().points() + 49

    def doubled(self):
        return 2 * self.n

{head}

class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    turn: Seat
    x: int = number(-99, 99)
    maybe: int | None = number(0, 3)
    top: Card | None
    ending: End | None
    low: Low
    tiles: Bag[Tile] = zone(copies=1)
    row: Row[Card] = zone(capacity=9)

{members}

    @decision(by="turn", cites=Rule.ONLY, among={{"n": range(-2, 5), "some": range(7, 10)}})
    def act(self, n: int, tile: Tile, some: Subset):
{code}
"""
COLOURED = """
class Colour({base}):
    NONE = 0
    RED = 1
    BLUE = 2
    {member}
COLOURS = (Colour.RED, Colour.BLUE, Colour.NONE)
"""


def coloured(base="Enum", member=""):
    return COLOURED.format(base=base, member=member)


def translated(code, head="", members=""):
    parts = {"members": textwrap.indent(members, " " * 4), "code": textwrap.indent(code, " " * 8)}
    workspace = workspace_of(GAME.format(head=head, **parts))
    lines = workspace.files["models/sample.py"].splitlines()
    try:
        model = workspace.load("sample")
        validate(model, shape := model.shape(model.setup()))
    except ModelError as error:
        return error, lines[error.where.line - 1].strip()
    return validate_translation(shape), None


@pytest.mark.parametrize(
    ("code", "head"),
    [
        ("self.x = tile.points()", ""),
        ("self.x = tile.doubled()", ""),
        ("self.x = tile.doubled() if isinstance(tile, High) else 0", ""),
        ("self.tiles.add(High(9) if n else Low(1))", ""),
        ("self.tiles.add(self.low)", ""),
        ("self.low = tile", ""),
        ("self.x = (tile is self.low) + (tile == High(9))", ""),
        ("self.x = sum(one.points() for one in self.tiles)", ""),
        ("self.x = T[n]", "T = collections.Counter({1: 5, 3: 7})"),
        ("self.x = T[n]", "T = collections.Counter()"),
        ("self.x = T[n]", "T = collections.defaultdict(lambda: 4, {1: 5})"),
        ("self.x = T[n] + len(T)", "T = types.MappingProxyType({-2: 1, 4: 2})"),
        ("self.x = T[self.maybe]", "T = {None: 9, 2: 4}"),
        ("self.x = T[self.top]", "T = {None: 9, Card(Suit.RED, 1): 4}"),
        ("self.x = T[n % 2] + sum(T)", "T = collections.namedtuple('T', 'a b')(3, 4)"),
        ("self.x = 1 if COLOURS[n % 3] else 2", coloured("enum.IntEnum")),
        ("self.x = sum(1 for one in Colour if one)", coloured("enum.IntEnum")),
        ("self.x = (Colour.RED if n else Colour.BLUE) is Colour.RED", coloured("enum.Flag")),
        ("self.x = bool(COLOURS[n % 3])", coloured(member="__bool__ = lambda c: c.value > 1")),
        ("self.x = self.ended(self.ending)", ""),
        ("self.end(self.ending)", ""),
        ("self.x = any(self.row[at] is self.top for at in some)", ""),
        ("self.x = sum(1 // (c.value - 1) + self.row[c.value].value for c in self.row)", ""),
        ("require(n, Rule.ONLY, f'not {self.row[-1]:}')", ""),
        ("require(n, reason='not ' + str(self.top.suit) + f'{n:>3}')", ""),
        ("self.x = (self.x * 2**40) ** 2 - 2**62 <= 2**62", ""),
        ("for _ in range(9):\n    n = n * 2**20\nself.x = (n - 2**62 > 2**62) + (n // 7 < 0)", ""),
        ("self.x = T(n + 20).n", "class T(Piece):\n    n: int\n    kinds = classmethod("
         "lambda c: [c(0), c(1)])\n    __post_init__ = lambda t: vars(t).update(n=t.n % 2)"),
        ("self.x = outer(n)", "def inner(a, b=1): return a\n"
         "@functools.wraps(inner)\ndef outer(a, b=2): return a + b"),
    ],
)  # fmt: skip
def test_it_means_what_it_does_in_cpython(code, head):
    validation, line = translated(code, head)
    assert line is None, validation
    assert validation.functions
    assert not validation.undecided


@pytest.mark.parametrize(
    ("code", "head", "reason"),
    [
        ("self.x = T[n % 2]", "class L(list):\n    __getitem__ = lambda *_: 7\nT = L([1, 2])",
         "own way to find its items"),
        ("self.x = n in T", "class S(set):\n    __contains__ = lambda *_: True\nT = S()",
         "own way to find its items"),
        ("self.x = len(T)", "T = collections.defaultdict(int)", "own way to find its items"),
        ("self.x = T[n]", "T = {1.0: 3}", "keys of another type"),
        ("self.x = COLOURS[n % 2] == Colour.RED", coloured(member="__ne__ = lambda *_: True"),
         "own idea of =="),
        ("self.x = T != 1", "class O:\n    __ne__ = lambda *_: False\nT = O()", "own idea of =="),
        ("self.x = bool(COLOURS[n % 3])", coloured("enum.Flag"), "cannot be this Colour"),
        ("self.x = T.next", "N = itertools.count()\nclass O:\n    next = property(lambda _: "
         "next(N))\nT = O()", "the next time"),
        ("self.x = sum(a for a, _ in reversed(enumerate((1, 2))))", "", "cannot reverse"),
        ("self.x = self.top in Suit", "", "differs between versions"),
        ("require(self.top.suit == Suit.RED or Suit.BLUE)", "", "on its own is no condition"),
        ("self.x = self.ended != None", "", "is a method"),
        ("require(n > 0, n < 3)", "", "second argument is a clause"),
        ("self.x = T.die", "class O:\n    die = property(lambda _: random.random() > 2)\nT = O()",
         "drawn at random"),
        ("self.x = 1 if helper else 0", "def helper(): return False", "not called"),
        ("self.x = max((n, self.maybe), (1, 2))[0]", "", "None in them"),
        ("self.x = sum(1 for a in (1, 2) if n for n in (0, 1))", "", "read before it is set"),
        ("self.x = self.is_legal(Sample.act, 1)", "", "does not fit"),
        ("require(n, Rule.ONLY, 'a', 'b')", "", "does not fit"),
        ("require(n, reason=', '.join('ab'))", "", "outside the rules language"),
        ("self.tell(f'{self.maybe:d}')", "", "this format fails"),
    ],
)  # fmt: skip
def test_the_rest_is_refused(code, head, reason):
    error, line = translated(code, head)
    assert (line, reason in error.reason, bool(error.fix)) == (code, True, True), error


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ("@functools.cached_property\ndef some(self): return 1", "a cached_property"),
        ("some = functools.partialmethod(Game.score, 0)", "a partialmethod"),
        ("@type('Own', (property,), {})\ndef some(self): return 1", "is a Own"),
        ("def __getattribute__(self, name): return 1", "defines __getattribute__"),
        ("def __bool__(self): return False", "defines __bool__"),
        ("@property\ndef some(self):\n    return 1\n    yield", "`(yield)` is outside"),
        ("some: Bag[Card]\n@property\ndef some(self): return 1", "both a field and"),
    ],
)
def test_what_only_cpython_would_heed_is_refused(members, reason):
    error, _ = translated("self.x = self.some", members=members)
    assert reason in error.reason


def test_no_variable_of_a_move_disturbs_its_weight():
    model = race(("weight(self.pile.count(card))", "_weight = 3\n        weight(_weight)")).load(
        "sample"
    )
    engine = Engine(model)
    assert {choice.weight for choice in engine.legal(engine.start())} == {3}
