"""Tiny drafts with holes planted in them."""

import functools
import textwrap
from pathlib import Path

import verify
from verify.model.workspace import Workspace

FILE = "models/draft.py"
HEAD = """
from enum import Enum, auto
from verify import *

class Rule(Clause):
    DRAW = clause("Draw a card.", at=("Turn", 1))
    PLAY = clause("Play it.", at=("Turn", 2))
    END = clause("The game ends.", at=("End", 1))

class Card(Enum):
    ONE = 1
    TWO = 2
    ODD = 3

class Step(Enum):
    DRAW = auto()
    PLAY = auto()
    NEXT = auto()

class End(Ending):
    DONE = "It is done."
{endings}
# Questions go here.

class Draft(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    questions = ()

    step: Step
    turn: Seat
"""

# Three turns, each a draw and a play. It has no hole.
SOUND = '''
    pile: Bag[Card] = zone(box=1)
    discards: Bag[Card]
    hands: BySeat[Bag[Card]]
    points: BySeat[int] = number(0, 9)
    turns: int = number(0, 9)

    def score(self, seat):
        return 2 * self.points[seat] + seat

    @chance(during=Step.DRAW, by="turn", cites=Rule.DRAW)
    def take(self, card: Card):
        """{actor} draws {card}."""
        draw(card, self.pile, to=self.hands[self.turn])
        self.step = Step.PLAY

    @decision(during=Step.PLAY, by="turn", cites=Rule.PLAY)
    def play(self, card: Card):
        """{actor} plays {card}."""
        pick(card, self.hands[self.turn], to=self.discards)
        self.points[self.turn] += card.value
        self.step = Step.NEXT

    @automatic(during=Step.NEXT, cites=Rule.END)
    def go_on(self):
        self.turns += 1
        if self.turns == 3:
            self.end(End.DONE)
        self.turn, self.step = self.left_of(self.turn), Step.DRAW
'''

ALL_NINE = """
    pile: Bag[Card] = zone(box=1)
    discards: Bag[Card]
    hands: BySeat[Bag[Card]]
    points: BySeat[int] = number(0, 3)
    pot: int = number(0, 9)
    turns: int = number(0, 9)

    def score(self, seat):
        return self.points[seat]

    @chance(during=Step.DRAW, by="turn", cites=Rule.DRAW)
    def take(self, card: Card):
        draw(card, self.pile, to=self.hands[self.turn])
        self.step = Step.PLAY

    @decision(during=Step.PLAY, by="turn", cites=Rule.PLAY)
    def play(self, card: Card):
        require(card is not Card.ODD or self.turns > 0)
        pick(card, self.hands[self.turn], to=self.discards)
        self.pot += card.value // 2
        self.step = Step.NEXT
        for seat in self.seats:
            if card is Card.ONE and self.pot > 0:
                self.points[seat] += 2 * self.pot
                self.pot = 0

    @decision(during=Step.PLAY, by="turn", cites=Rule.PLAY)
    def wait(self):
        require(self.turns == 1)

    @decision(during=Step.PLAY, by="turn", cites=Rule.PLAY)
    def cheat(self):
        require(self.turn > 1)

    @automatic(during=Step.PLAY, cites=Rule.END)
    def skip(self):
        require(self.turns == 2 and self.pot == 2)
        self.step = Step.NEXT

    @automatic(during=Step.NEXT, cites=Rule.END)
    def go_on(self):
        self.turns += 1
        if self.turns == 5:
            self.end(End.DONE)
        if self.turns > 3 and self.points[0] == 3:
            self.end(End.EARLY)
        self.turn, self.step = self.left_of(self.turn), Step.DRAW
"""
EARLY = '    EARLY = "It ends early."'


def draft(*edits, body=SOUND, endings="", properties=""):
    """Each edit is (old, new)."""
    files = {FILE: HEAD.replace("{endings}", endings) + body}
    if properties:
        head = "from verify import *\nfrom models.draft import *\n"
        files["properties/draft.py"] = head + textwrap.dedent(properties)
    workspace = Workspace(Path("/workspace"), files)
    for old, new in edits:
        workspace = workspace.edited(FILE, old, new)
    return workspace


def before_go_on(code):
    """An edit that adds methods."""
    mark = "    @automatic(during=Step.NEXT, cites=Rule.END)\n    def go_on"
    return mark, textwrap.indent(textwrap.dedent(code), "    ") + "\n" + mark


def deciding(name, body, during="Step.PLAY"):
    """An edit that adds a decision."""
    head = f'@decision(during={during}, by="turn", cites=Rule.PLAY)'
    return before_go_on(f"{head}\ndef {name}(self):\n    {body}\n")


def field(declaration):
    return "    turn: Seat\n", f"    turn: Seat\n    {declaration}\n"


@functools.cache
def holes_in(workspace, **terms):
    return verify.load(workspace).holes(**{"games": 300, "moves": 0, "jobs": 1, **terms})


def line_of(workspace, hole):
    return workspace.files[FILE].splitlines()[hole.where.line - 1].strip()
