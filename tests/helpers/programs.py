"""Generated models, which use the corners of the subset, for holding one engine to another."""

import random
import textwrap
from pathlib import Path

from verify.model.workspace import Workspace

HEAD = '''
from enum import Enum, auto
from verify import *

class Rule(Clause):
    ONLY = clause("The only rule.", at=("Rules", 1))

class End(Ending):
    DONE = "It is done."
    EARLY = "It ends early."

class Doubt(Question, kind=SILENT, cites=Rule.ONLY):
    """Which way?"""
    LEFT = option("Left.")
    RIGHT = option("Right.")
    UNRULED = option("Neither.")

class Suit(Enum):
    RED = auto()
    BLUE = auto()

class Card(Piece):
    suit: Suit
    value: int

    @classmethod
    def kinds(cls):
        return [cls(suit, value) for suit in Suit for value in (1, 3)]

    def beats(self, other):
        return self.suit is other.suit and self.value > other.value
'''

RANDOM_GAME = """
from collections import Counter, namedtuple
from enum import Flag

WORTH = {Suit.RED: -2, Suit.BLUE: 5}
BONUS = Counter({-1: 2, 2: 3})
PAIR = namedtuple("Pair", "first second")(4, -1)
SPARE = {None: 2, 1: 0, 3: 1}

class Power(Flag):
    STEAL = 1
    SKIP = 2

class Mood(Enum):
    GLUM = 0
    GLAD = 1

    def __bool__(self):
        return self is Mood.GLAD

class Tile(Piece):
    n: int
    power: Power

    @classmethod
    def kinds(cls):
        return [cls(1, Power.STEAL), cls(2, Power.SKIP), Joker(5, Power.SKIP)]

    @property
    def mood(self):
        return Mood(self.n % 2)

    def points(self, a):
        return self.n + a

class Joker(Tile):
    def points(self, a):
        return super().points(1) * a

    def extra(self):
        return 7

TILES = tuple(Tile)

class Corner(Record):
    level: int = number(-9, 9)
    cards: Row[Card] = zone(capacity=4)

class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = (Doubt,)

    mix: tuple[int, ...] = unknown((2, 1), total=3, about="A mix.")
    turn: Seat
    rounds: int = number(0, 6)
    x: int = number(-9, 9)
    y: int = number(-9, 9, start=3)
    flag: bool
    top: Card | None
    maybe: int | None = number(0, 9)
    cells: Array[int] = number(-9, 9, length=3)
    corners: BySeat[Corner]
    bag: Bag[Card] = zone(copies=4)

    def set_up(self):
        for card in Card:
            self.bag.add(card, self.mix[card.value // 2])
        for corner in self.corners:
            corner.cards.append(Card(Suit.RED, 3))

    def score(self, seat):
        return self.corners[seat].level

    def helper(self, a, b=2):
        card = Card(Suit.BLUE, 1)
{helper}
        return a - b

    @decision(by="turn", cites=Rule.ONLY, among={"a": range(-1, 2), "some": range(2)})
    def act(self, a: int, some: Subset):
        require(self.rounds % 2 == 0)
        b, card = len(some) + (1 in some), Card(Suit.RED, 1)
        require(a == 0 or {guard}, Rule.ONLY, "not for " + str({reason}))
        self.rounds += 1
{act}

    @chance(cites=Rule.ONLY)
    def draw(self, card: Card):
        require(self.rounds % 2 == 1)
        weight(self.bag.count(card) + 1)
        self.rounds += 1
        self.turn = self.left_of(self.turn)
        a, b = card.value, self.x
{draw}

    @automatic(cites=Rule.ONLY)
    def finish(self):
        require(self.rounds == 6)
        self.end(End.DONE)
"""

ROW = "self.corners[{seat}].cards"
GRAMMAR = {
    "atom": ["a", "b", "self.x", "self.y", "0", "1", "2", "-3", "7", "len(self.bag)"],
    "int": [
        *["{atom}"] * 6,
        "({int} + {int})",
        "({int} - {int})",
        "({atom} * {atom})",
        "({int} // {divisor})",
        "({int} % {divisor})",
        "(-{int})",
        "abs({int})",
        "min({int}, {int})",
        "max({int}, {int}, {atom})",
        "({int} if {bool} else {int})",
        "({int} or {int})",
        "({int} and {int})",
        "({bool} + 1)",
        "(self.maybe or 0)",
        "self.cells[{index}]",
        "(4, a, -1)[{index}]",
        "self.mix[{seat}]",
        "self.corners[{seat}].level",
        "{card}.value",
        "WORTH[{card}.suit]",
        "self.bag.count({card})",
        f"len({ROW})",
        "sum(card.value for card in {zone})",
        "sum({int} for card in {zone} if {bool})",
        "sum(a * b for a in range({index}, 3) for b in (1, 2) if a != b)",
        "sum(self.cells)",
        "max((card.value for card in {zone}), default={atom})",
        "min({int} for a in range(3))",
        "max((b % 2, a) for a, b in enumerate(self.cells))[1]",
        "max(self.scores)",
        "BONUS[{int}]",
        "PAIR[{seat}]",
        "SPARE[self.maybe]",
        "{tile}.points({atom})",
        "sum(one.extra() for one in Tile if isinstance(one, Joker) and one is not {tile})",
        "{call}",
    ],
    "divisor": ["2", "3", "-2", "(self.x or 4)", "(self.y or -1)", "2", "-3", "b"],
    "index": ["0", "-1", "2", "({int} % 3)", "({int} % 5 - 3)", "({atom} % 3)", "({atom} % 4)"],
    "tile": ["TILES[{index}]", "TILES[a % 3]"],
    "seat": ["self.turn", "0", "-1", "1 - self.turn"],
    "zone": ["self.bag", ROW],
    "card": [
        *["card"] * 3,
        "Card(Suit.BLUE, 3)",
        "Card({card}.suit, 1 + {int} % 2 * 2)",
        "(self.top or card)",
        f"{ROW}[-1]",
        "(card if {bool} else Card(Suit.BLUE, 1))",
    ],
    "bool": [
        "self.flag",
        "{int} < {int}",
        "{int} == {int}",
        "{int} >= {int}",
        "{atom} <= {int} < {int}",
        "({int}, {atom}) > ({atom}, {int})",
        "({atom}, {atom}) != ({atom}, {atom})",
        "(not {bool})",
        "({bool} and {bool})",
        "({bool} or {bool})",
        "self.top is None",
        "self.maybe == {atom}",
        "(self.top is not None and self.top.beats({card}))",
        "{card} in {zone}",
        "{int} in (1, -1, b)",
        "{int} not in range(2)",
        "bool({zone})",
        "any({bool} for card in {zone})",
        "all({bool} for a in reversed(range(2)))",
        "self.reads(Doubt.RIGHT)",
        "bool({tile}.mood)",
        "{tile}.power is Power.SKIP",
        "(self.x + {atom} % 3) * 2**58 - 2**62 < -(2**62)",
    ],
    "pure": [
        "a = {int}",
        "b += {int}",
        "a, b = b, {int}",
        "card = {card}",
        "if {bool}:\n{>pure}\nelse:\n{>pure}",
        "if {bool}:\n    return {int}",
        "for i in range({index} + 1):\n    a += i\n{>pure}\n    if {bool}:\n        {jump}\n    b -= 1",
        f"for one in {ROW}:\n    if one.value > a:\n        card = one\n        {{jump}}\n{{>pure}}",
    ],
    "jump": ["break", "continue"],
    "effect": [
        "self.x = {int} % 19 - 9",
        "self.y = max(-9, min(9, {int}))",
        "self.x += {index}",
        "self.flag = bool({bool})",
        "self.top = {card} if {bool} else None",
        "self.maybe = None if {bool} else {int} % 10",
        "self.cells[{index}] = {int} % 9",
        "self.cells[0], self.cells[-1] = self.cells[-1], self.cells[0]",
        "corner = self.corners[self.turn]\nself.turn = 1 - self.turn\ncorner.level = {int} % 7",
        "a = self.x\nself.x = 1\nself.y = a",
        "b = {int}",
        f"{ROW}.append({{card}})",
        f"{ROW}.append(card)",
        "if card in self.corners[0].cards:\n    self.corners[0].cards.remove(card)",
        f"{ROW}.append(card)\n{ROW}.append({{card}})\n{ROW}.remove_last(card)",
        f"if {ROW}:\n    self.top = {ROW}.pop({{int}} % 2 - 1)",
        f"self.top = {ROW}.pop()",
        f"{ROW}.move_all(self.bag)",
        "self.bag.add({card})",
        "if self.bag:\n    self.bag.remove({card}, {int} % 2)",
        "if {bool}:\n{>effect}\nelif {bool}:\n{>effect}",
        "if {bool}:\n{>effect}\n    return",
        "for i in range(2):\n{>effect}\n    if {bool}:\n        {jump}\n    a += 1",
        "for a, i in ((1, 2), (b, 0)):\n    if {bool}:\n        {jump}\n{>effect}",
        "if {bool} and {bool}:\n    self.end(End.EARLY)",
        "if {bool} and self.stop_if_unruled(Doubt):\n    return",
    ],
}


FIRST_WITH_LISTS = 1000
"""From this seed on, a model also has lists, `match`, `while` and grids."""
GRIDS = """\
    squares: SquareGrid[int] = number(0, 2, length=(2, 3))
    hexes: HexGrid[bool] = state(length=(3, 2))
"""
WITH_LISTS = {
    "list": [
        "[{int}, {atom}]",
        "[a, b, 1]",
        "([{atom}] * ({atom} % 3 + 1))",
        "[card.value for card in {zone}]",
        "[a + n for n in self.cells if {bool}]",
        "list(self.cells)",
        "({list} + [{atom}])",
        "{list}[{index}:]",
        "({list} if {bool} else [b])",
        "sorted({list}, reverse={bool})",
        "sorted(range(3), key=lambda a: ({bool}, {atom}))",
        "[a - b for a, b in zip({list}, (4, b, 0))]",
        "[3 * r + c for r, c in {cells}]",
    ],
    "grid": ["self.squares", "self.hexes"],
    "cell": ["(a % 2, b % 2)", "(1, self.turn)", "({atom} % 2, 1)"],
    "cells": [
        "{grid}.neighbours({cell})",
        "self.squares.neighbours({cell}, diagonal=True)",
        "{grid}.group({cell})",
        "{grid}.ray({cell}, ({atom} % 3 - 1, 1))",
    ],
    "int": [
        "sum({list})",
        "len({list})",
        "({list} + [2])[{seat}]",
        "{list}.count({atom})",
        "max({list}, key=abs, default={atom})",
        "min(a, b, 2, key=lambda a: {int})",
        "max(self.seats, key=self.score)",
        "len({cells})",
        "{grid}[{cell}] + 0",
        "self.squares.count({atom})",
    ]
    * 2,
    "card": ["min({zone}, key=lambda card: card.value, default=card)"],
    "bool": [
        "{atom} in {list}",
        "{list} == {list}",
        "{cell} in {cells}",
        "{grid}.has(({atom}, 1))",
        "any(all(self.squares[at] for at in line) for line in self.squares.lines(2))",
    ],
    "pure": [
        "xs = {list} + [0]\nys = xs\nys[{seat}] += {atom}\nxs.append({int})\na = xs.pop({seat}) + sum(ys)",
        "xs = []\nfor i in range(3):\n    if {bool}:\n        xs.append(i + a)\nxs.sort()\nxs.insert({atom}, 1)\nb = sum(xs[:2])",
        "rows = [[0] * 2 for _ in range(2)]\nrows[a % 2][b % 2] = {int}\na = rows[1][0] - rows[0][0]",
        "old = new = [a]\nfor i in range(2):\n    old, new = new, [new[0] + i]\nb = old[0] * 2 - new[0]",
        "match {int} % 4:\n    case 0 | 2:\n        a += 1\n    case b if {bool}:\n        a = b\n    case _:\n        a = 3",
        "match {card}.suit, self.maybe:\n    case Suit.RED, None:\n        b = 1\n    case (_, 1 | 2):\n        return {int}",
        "k = {int} % 3\nwhile k > 0 and {bool}:\n    k -= 1\n    a += k",
        "limit = Limit(3)\nwhile limit.allows({int} % 4 > 1):\n    a += 1\n    if {bool}:\n        {jump}\n    b -= 1",
        "for r, c in {cells}:\n    a += r - c\n    if {bool}:\n        {jump}",
    ]
    * 2,
    "effect": [
        "self.squares[{cell}] = {int} % 3",
        "self.hexes[{cell}] = bool({bool})",
        "self.x = sum({list}) % 9",
        "self.tell(str({list}))",
        "self.reveal({list})",
        "while self.corners[0].cards and {bool}:\n    self.top = self.corners[0].cards.pop()",
        "b = self.helper({int}) % 3",
    ]
    * 3,
}


def workspace_of(body, properties=""):
    """A workspace in memory with the one game `sample`: the common head, and then `body`."""
    files = {"models/sample.py": HEAD + textwrap.dedent(body)}
    if properties:
        head = "from verify import *\nfrom models.sample import *\n"
        files["properties/sample.py"] = head + textwrap.dedent(properties)
    return Workspace(Path("/workspace"), files)


def generated(seed):
    """A small model made at random. It may well run into faults, as wrong models do."""
    dice, has_lists = random.Random(seed), seed >= FIRST_WITH_LISTS

    def expand(symbol, depth, call):
        if symbol.startswith(">"):
            return textwrap.indent(expand(symbol[1:], depth, call), "    ")
        if symbol == "call":
            choices = ["self.helper({int})", "self.helper(b={atom}, a=1)"] if call else ["{atom}"]
        else:
            choices = GRAMMAR.get(symbol, []) + WITH_LISTS.get(symbol, []) * has_lists
        if depth > 3:
            fewest = min(one.count("{") for one in choices)
            choices = [one for one in choices if one.count("{") == fewest]
        text, *rest = dice.choice(choices).split("{")
        for part in rest:
            inner, tail = part.split("}", 1)
            text += expand(inner, depth + 1, call) + tail
        return f"({text})" if symbol == "bool" else text

    def block(symbol, count, call):
        return textwrap.indent("\n".join(expand(symbol, 0, call) for _ in range(count)), " " * 8)

    text = RANDOM_GAME.replace("{helper}", block("pure", 3, False))
    text = text.replace("    flag: bool\n", "    flag: bool\n" + GRIDS * has_lists)
    text = text.replace("{guard}", expand("bool", 1, True))
    text = text.replace("{reason}", expand("int", 3, False))
    text = text.replace("{act}", block("effect", 4, True)).replace(
        "{draw}", block("effect", 3, True)
    )
    return workspace_of(text).load("sample")
