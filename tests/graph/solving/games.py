"""Games to solve. The first two take their shape from their unknowns, so each is compiled once."""

from pathlib import Path

from verify.model.workspace import Workspace

HEAD = """
from verify import *

class Rule(Clause):
    ONLY = clause("The only rule.", at=("Rules", 1))

class End(Ending):
    DONE = "It is over."

ONLY = {"cites": Rule.ONLY}
"""

WEB = '''
class Web(Game):
    """Six rooms with two doors each, and four ends. Chance owns a room that no seat owns."""

    players, clauses, endings = range(1, 4), Rule, End
    owners: tuple[int, ...] = unknown((0,) * 6, low=0, high=3, about="By room.")
    doors: tuple[int, ...] = unknown((6,) * 12, low=0, high=9, about="By room and door.")
    odds: tuple[int, ...] = unknown((1,) * 12, low=1, high=10**9, about="By room and door.")
    pay: tuple[int, ...] = unknown((0,) * 12, low=0, high=8, about="By end and seat, plus 4.")
    room: int = number(0, 9)

    @property
    def owner(self) -> Seat:
        return self.owners[self.room]

    def score(self, seat: Seat) -> int:
        return self.pay[3 * (self.room - 6) + seat] - 4 if self.room >= 6 else 0

    @decision(by="owner", among={"door": range(2)}, **ONLY)
    def go(self, door: int) -> None:
        require(self.owner < self.player_count)
        self.enter(door)

    @chance(among={"door": range(2)}, **ONLY)
    def drift(self, door: int) -> None:
        require(self.owner >= self.player_count)
        weight(self.odds[2 * self.room + door])
        self.enter(door)

    def enter(self, door: int) -> None:
        self.room = self.doors[2 * self.room + door]
        if self.room >= 6:
            self.end(End.DONE)
'''

PARLOUR = '''
class Parlour(Game):
    """Each gets a bit. Seat 0 picks one in secret, seat 1 one in the open, and seat 0 a last."""

    players, clauses, endings = range(2, 3), Rule, End
    shows: tuple[int, ...] = unknown((0,) * 3, low=0, high=1, about="What is given away.")
    odds: tuple[int, ...] = unknown((1,) * 4, low=1, high=5, about="By deal.")
    pay: tuple[int, ...] = unknown((0,) * 64, low=0, high=8, about="By game and seat, plus 4.")
    done: int = number(0, 5)
    bits: Array[int] = number(0, 1, length=5, seen_by=NOBODY)

    @property
    def turn(self) -> Seat:
        return self.done % 2

    def score(self, seat: Seat) -> int:
        game = sum(self.bits[at] * (16, 8, 4, 2, 1)[at] for at in range(5))
        return self.pay[32 * seat + game] - 4

    @chance(by="turn", among={"bit": range(2)}, **ONLY)
    def deal(self, bit: Secret[int]) -> None:
        require(self.done < 2)
        weight(self.odds[2 * self.bits[0] + bit] if self.done else 1)
        self.note(bit)

    @decision(by="turn", among={"bit": range(2)}, **ONLY)
    def hide(self, bit: Secret[int]) -> None:
        require(self.done == 2)
        if self.shows[0]:
            self.reveal(bit)
        if self.shows[1]:
            self.reveal(self.bits[0], to=1)
        self.note(bit)

    @decision(by="turn", among={"bit": range(2)}, **ONLY)
    def say(self, bit: int) -> None:
        require(self.done > 2)
        if self.shows[2] and bit:
            self.reveal(self.bits[1], to=0)
        self.note(bit)

    def note(self, bit: int) -> None:
        self.bits[self.done] = bit
        self.done += 1
        if self.done == 5:
            self.end(End.DONE)
'''

GUESS = '''
class Card(Piece):
    value: int

    @classmethod
    def kinds(cls):
        return map(cls, range(4))

    @property
    def back(self):
        return "bent card" if self.value == 3 else "card"

class Guess(Game):
    """One of the first `cards` is laid face down, and seat 0 wins by naming it.

    `hint` picks the one way in which something of the card gets out.
    """

    players, clauses, endings = range(2, 3), Rule, End
    cards: tuple[int, ...] = unknown((3,), low=1, high=4, about="How many there are.")
    hint: tuple[int, ...] = unknown((0,), low=0, high=9, about="How it shows.")
    done: int = number(0, 2)
    turn: Seat
    card: Card | None = state(seen_by=lambda game, seat: game.hint[0] == 5 and game.done == 2)
    tray: Bag[Card] = zone(copies=1, seen_by=lambda game, seat: game.is_zero)
    lamp: bool
    is_right: bool

    @property
    def is_zero(self) -> bool:
        return self.card is Card(0)

    def score(self, seat: Seat) -> int:
        return int(self.is_right == (seat == 0))

    @chance(seen_by=NOBODY, **ONLY)
    def lay(self, card: Secret[Card]) -> None:
        require(self.done == 0 and card.value < self.cards[0])
        self.card, self.done = card, 1

    @automatic(**ONLY)
    def mumble(self) -> None:
        """Somebody mumbles."""
        require(self.done == 1 and self.hint[0] == 7 and self.is_zero)
        self.done = 2

    @automatic(**ONLY)
    def give_away(self) -> None:
        require(self.done == 1)
        if self.hint[0] in (1, 2):
            self.reveal(self.is_zero, to=self.hint[0] - 1)
        if self.hint[0] == 3:
            self.tell("It is low" if self.is_zero else "It is high")
        if self.hint[0] == 8 and self.is_zero:
            self.tell("Good " + "luck")
        elif self.hint[0] == 8:
            self.tell("Good luck")
        self.lamp, self.done = self.hint[0] == 4 and self.is_zero, 2

    @decision(by="turn", **ONLY)
    def name(self, card: Card) -> None:
        require(self.done == 2 and not (self.hint[0] == 6 and self.is_zero and card.value == 3))
        self.is_right = card is self.card
        self.end(End.DONE)
'''

HANDS = '''
from enum import Enum

class Hand(Enum):
    ROCK = 0
    PAPER = 1
    SCISSORS = 2

class Hands(Game):
    """A win with the rock counts `rock` points, any other 1. A tie is played again."""

    players, clauses, endings = range(2, 3), Rule, End
    rock: tuple[int, ...] = unknown((1,), low=1, high=2, about="What the rock scores.")
    goal: tuple[int, ...] = unknown((1,), low=1, high=2, about="The points that win.")
    hands: BySeat[Hand | None] = state(seen_by=OWNER)
    points: BySeat[int] = number(0, 3)

    def score(self, seat: Seat) -> int:
        return self.points[seat] - self.points[1 - seat]

    def is_due(self, seat: Seat) -> bool:
        return self.hands[seat] is None

    @simultaneous(by="is_due", **ONLY)
    def show(self, seat: Seat, hand: Secret[Hand]) -> None:
        self.hands[seat] = hand

    @automatic(**ONLY)
    def compare(self) -> None:
        require(not self.is_due(0) and not self.is_due(1))
        self.reveal(self.hands)
        for seat in self.seats:
            if (self.hands[seat].value - self.hands[1 - seat].value) % 3 == 1:
                self.points[seat] += self.rock[0] if self.hands[seat] is Hand.ROCK else 1
        self.hands[0], self.hands[1] = None, None
        if max(self.points) >= self.goal[0]:
            self.end(End.DONE)
'''

STANDOFF = '''
class Standoff(Game):
    """Both wait or strike, at once. Who strikes alone loses, so both wait for ever."""

    players, clauses, endings = range(2, 3), Rule, End
    strikes: BySeat[bool | None] = state(seen_by=OWNER)

    def score(self, seat: Seat) -> int:
        return int(self.strikes[seat] is not True)

    def is_due(self, seat: Seat) -> bool:
        return self.strikes[seat] is None

    @simultaneous(by="is_due", **ONLY)
    def act(self, seat: Seat, strike: Secret[bool]) -> None:
        self.strikes[seat] = strike

    @automatic(**ONLY)
    def look(self) -> None:
        require(not self.is_due(0) and not self.is_due(1))
        self.reveal(self.strikes)
        if self.strikes[0] is True or self.strikes[1] is True:
            self.end(End.DONE)
        else:
            self.strikes[0], self.strikes[1] = None, None
'''

CREEP = '''
class Creep(Game):
    """Seat 0 takes up to two steps unnoticed. Seat 1 wins by saying how many."""

    players, clauses, endings = range(2, 3), Rule, End
    turn: Seat
    steps: int = number(0, 2, seen_by=lambda game, seat: seat == 0)
    is_found: bool

    def score(self, seat: Seat) -> int:
        return int(self.is_found == (seat == 1))

    @decision(by="turn", noticed_by=OWNER, **ONLY)
    def step(self) -> None:
        require(self.turn == 0 and self.steps < 2)
        self.steps += 1

    @decision(by="turn", **ONLY)
    def stay(self) -> None:
        require(self.turn == 0)
        self.turn = 1

    @decision(by="turn", among={"steps": range(3)}, **ONLY)
    def point(self, steps: int) -> None:
        require(self.turn == 1)
        self.is_found = steps == self.steps
        self.end(End.DONE)
'''

SIGNAL = '''
class Result(Ending):
    WON = all_win("It is named.")
    LOST = all_lose("It is not.")

class Signal(Game):
    """Seat 0 sees one of three cards and says a word. Then a die may stall, and seat 1 names it."""

    players, clauses, endings = range(2, 3), Rule, Result
    words: tuple[int, ...] = unknown((3,), low=1, high=3, about="How many there are.")
    stalls: tuple[int, ...] = unknown((0,), low=0, high=1, about="Whether the die can.")
    done: int = number(0, 3)
    card: int = number(0, 2, seen_by=lambda game, seat: seat == 0)

    @property
    def turn(self) -> Seat:
        return int(self.done == 3)

    @chance(by="turn", among={"card": range(3)}, **ONLY)
    def deal(self, card: Secret[int]) -> None:
        require(self.done == 0)
        self.card, self.done = card, 1

    @decision(by="turn", among={"word": range(3)}, **ONLY)
    def say(self, word: int) -> None:
        require(self.done == 1 and word < self.words[0])
        self.done = 2

    @chance(**ONLY)
    def throw(self, again: bool) -> None:
        require(self.done == 2)
        weight(self.stalls[0] if again else 5)
        self.done = 2 if again else 3

    @decision(by="turn", among={"card": range(3)}, **ONLY)
    def name(self, card: int) -> None:
        require(self.done == 3)
        self.end(Result.WON if card == self.card else Result.LOST)
'''

VIGIL = '''
class Vigil(Game):
    """Nobody has a choice. A card is hidden, and a die is thrown until seat 0 wins."""

    players, clauses, endings = range(2, 3), Rule, End
    is_dealt: bool
    card: int = number(0, 1, seen_by=NOBODY)

    def score(self, seat: Seat) -> int:
        return (1 + self.card) * (seat == 0)

    @chance(among={"card": range(2)}, seen_by=NOBODY, **ONLY)
    def deal(self, card: Secret[int]) -> None:
        require(not self.is_dealt)
        self.card, self.is_dealt = card, True

    @chance(**ONLY)
    def throw(self, again: bool) -> None:
        require(self.is_dealt)
        weight(99 if again else 1)
        if not again:
            self.end(End.DONE)
'''

PARTNERS = '''
class Partners(TeamGame):
    """Each in turn takes a coin, or gives its partner two."""

    players, clauses, endings = range(4, 5), Rule, End
    turn: Seat
    coins: BySeat[int] = number(0, 3)

    def score(self, seat: Seat) -> int:
        return self.coins[seat]

    @decision(by="turn", **ONLY)
    def act(self, give: bool) -> None:
        require(self.turn != 3 or not give)
        self.coins[(self.turn + 2 * give) % 4] += 1 + give
        if self.turn == 3:
            self.end(End.DONE)
        self.turn = self.left_of(self.turn)
'''

NAMES = ["WEB", "PARLOUR", "GUESS", "HANDS", "STANDOFF", "CREEP", "SIGNAL", "VIGIL", "PARTNERS"]
GAMES = Workspace(
    Path("/workspace"),
    {f"models/{name.lower()}.py": HEAD + globals()[name] for name in NAMES},
)
