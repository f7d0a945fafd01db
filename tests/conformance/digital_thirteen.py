"""A digital edition of the card game "Jetzt schlägt's 13", for 2 to 5 players.

The rules follow a description based on Roland Winner's short-rule sheet (SPIELEREI, H@LL9000).
It was written without sight of the model, and shares no code with it.

The program reads one JSON request a line and answers each with the state of the game:

    {"new": {"players": 3, "unknowns": {"plain": [6, 5, 5, 5]}}}
    {"play": "count-off plus-2"}

The caller picks every move, so nothing here is random. Chance moves are `count-off CARD`,
`turn-up CARD` and `draw-extra CARD`; decisions are `give SEAT`, `accept` and `refuse`.
A bad request is answered with {"error": ...} and leaves the game as it was.

Choices where the rules can be read in several ways:

- A Hand may refuse any card: an extra card, a gift, an arrow or another Hand. The oldest Hand
  in the row is spent. A card cannot refuse itself.
- An arrow takes the last card of the row with it, even a Hand, a limit or a card with points.
  On an empty row it is discarded alone.
- The row is checked after every card, so an arrow that removes a limit can cause a bust.
  A draw card that busts brings no extra card. Several limits count as one.
- Rows carry over from pass to pass until somebody busts. The deal moves left after every pass,
  also after one that a bust cuts short.
- Gifts are banked at once and survive their owner's bust.
- The discards become the new pile the moment the last card leaves, even in the middle of
  counting off and before that card has any effect. If that very card busts, the game ends.
  The one reshuffle is used up even if there are no discards.
- Cards that a bust returns to the pile are mixed into it, not laid on top.
- An empty second pile ends the game only when a card is needed, for counting off or as an extra
  card. Everybody then banks, and cards still on the stack go to nobody.
- After the last bust the other players bank as after any bust.
- A tie on points goes to the higher sum of banked values (gifts count 0); a full tie is shared.
- Every seat has the same view: rows, banks and the card on offer are open, while the pile,
  the stack and the discards show only their size.
- `unknowns` may give any number of copies, zero too; family totals are not enforced.
"""

import json
import sys
from collections import Counter
from dataclasses import dataclass
from enum import Enum

BUST_AT = 13
BUST_AT_WITH_LIMIT = 18

# Family: (lowest value, points, default copies of each value).
NUMBERED_FAMILIES = {
    "plain": (1, 0, [6, 5, 5, 5]),
    "plus": (0, 1, [5, 4, 4, 4, 4]),
    "double-plus": (1, 2, [4, 4, 4, 3, 3]),
    "draw": (0, 0, [5, 4, 4, 4, 4]),
}


@dataclass(frozen=True, order=True)
class Card:
    name: str
    family: str
    value: int = 0
    points: int = 0


ARROW = Card("arrow", "arrow")
LIMIT = Card("limit", "limit")
HAND = Card("hand", "hand")
GIFT = Card("gift", "gift", points=1)
DOUBLE_GIFT = Card("double-gift", "gift", points=2)


class Phase(Enum):
    """What the game is waiting for."""

    COUNT_OFF = "count-off"
    TURN_UP = "turn-up"
    GIVE = "give"
    RESPOND = "respond"
    DRAW_EXTRA = "draw-extra"
    OVER = "over"


def build_deck(splits):
    """Return the copies of each card; `splits` overrides the defaults of numbered families."""
    deck = Counter({ARROW: 6, LIMIT: 5, HAND: 8, GIFT: 6, DOUBLE_GIFT: 3})
    for family, (lowest, points, default) in NUMBERED_FAMILIES.items():
        split = splits.get(family, default)
        if not (
            isinstance(split, list)
            and len(split) == len(default)
            and all(type(copies) is int and copies >= 0 for copies in split)
        ):
            raise ValueError(f"{family} must be a list of {len(default)} counts")
        for value, copies in enumerate(split, lowest):
            if copies:
                deck[Card(f"{family}-{value}", family, value, points)] = copies
    return deck


def is_bust(row):
    threshold = BUST_AT_WITH_LIMIT if LIMIT in row else BUST_AT
    return sum(card.value for card in row) >= threshold


class Game:
    """One game, advanced a move at a time with `play`."""

    def __init__(self, players, splits=None):
        if type(players) is not int or not 2 <= players <= 5:
            raise ValueError("players must be a whole number from 2 to 5")
        self.seats = range(players)
        self.pile = build_deck(splits or {})
        self.stack = Counter()  # counted off for this pass, still face down
        self.discards = Counter()
        self.rows = [[] for _ in self.seats]
        self.banks = [[] for _ in self.seats]
        self.dealer = 0
        self.unserved = list(self.seats)
        self.offered = None  # the face-up card that has not been placed yet
        self.receiver = None
        self.reshuffled = False
        self.ending = None
        self.phase = Phase.COUNT_OFF

    def mover(self):
        """Return the seat that decides, "chance", or None once the game is over."""
        if self.phase is Phase.OVER:
            return None
        if self.phase is Phase.GIVE:
            return self.dealer
        if self.phase is Phase.RESPOND:
            return self.receiver
        return "chance"

    def legal_moves(self):
        return list(self._options())

    def weights(self):
        """Return the copies behind each chance move, in the order of `legal_moves`."""
        source = self._chance_source()
        return [source[card] for card in sorted(source)]

    def scores(self):
        return [sum(card.points for card in bank) for bank in self.banks]

    def winners(self):
        values = [sum(card.value for card in bank) for bank in self.banks]
        ranks = list(zip(self.scores(), values, strict=True))
        return [seat for seat in self.seats if ranks[seat] == max(ranks)]

    def view(self):
        """Return what can be seen on the table, which is the same from every seat."""
        return {
            "phase": self.phase.value,
            "dealer": self.dealer,
            "unserved": list(self.unserved),
            "offered": self.offered.name if self.offered else None,
            "receiver": self.receiver,
            "rows": [[card.name for card in row] for row in self.rows],
            "banks": [sorted(card.name for card in bank) for bank in self.banks],
            "pile": sum(self.pile.values()),
            "stack": sum(self.stack.values()),
            "discards": sum(self.discards.values()),
            "reshuffled": self.reshuffled,
        }

    def play(self, move):
        """Make a move, and all that follows from it without chance or a decision."""
        options = self._options()
        if not isinstance(move, str) or move not in options:
            raise ValueError(f"illegal move: {move!r}")
        handler = {
            Phase.COUNT_OFF: self._count_off,
            Phase.TURN_UP: self._turn_up,
            Phase.GIVE: self._give,
            Phase.RESPOND: self._respond,
            Phase.DRAW_EXTRA: self._draw_extra,
        }[self.phase]
        handler(options[move])

    def _options(self):
        """Map each legal move to the argument for the handler of the current phase."""
        if self.phase is Phase.OVER:
            return {}
        if self.phase is Phase.GIVE:
            return {f"give {seat}": seat for seat in self.unserved}
        if self.phase is Phase.RESPOND:
            return {"accept": True, "refuse": False}
        cards = sorted(self._chance_source())
        return {f"{self.phase.value} {card.name}": card for card in cards}

    def _chance_source(self):
        return self.stack if self.phase is Phase.TURN_UP else self.pile

    def _count_off(self, card):
        self._take_from_pile(card)
        self.stack[card] += 1
        if sum(self.stack.values()) == len(self.seats):
            self.phase = Phase.TURN_UP
        else:
            self._need_card(Phase.COUNT_OFF)

    def _turn_up(self, card):
        self.stack -= Counter([card])
        self.offered = card
        self.phase = Phase.GIVE

    def _give(self, seat):
        self.unserved.remove(seat)
        self.receiver = seat
        self._offer()

    def _draw_extra(self, card):
        self._take_from_pile(card)
        self.offered = card
        self._offer()

    def _offer(self):
        if HAND in self.rows[self.receiver]:
            self.phase = Phase.RESPOND
        else:
            self._respond(accepted=True)

    def _respond(self, accepted):
        card, self.offered = self.offered, None
        row = self.rows[self.receiver]
        if accepted:
            self._place(card, row)
        else:
            row.remove(HAND)  # the first match is the oldest
            self.discards.update([card, HAND])

        if is_bust(row):
            self._bust()
        elif accepted and card.family == "draw":
            self._need_card(Phase.DRAW_EXTRA)
        elif self.unserved:
            self.receiver = None
            self.phase = Phase.TURN_UP
        else:
            self._next_pass()

    def _place(self, card, row):
        if card.family == "gift":
            self.banks[self.receiver].append(card)
        elif card == ARROW:
            self.discards[card] += 1
            if row:
                self.discards[row.pop()] += 1
        else:
            row.append(card)

    def _take_from_pile(self, card):
        self.pile -= Counter([card])
        if not self.pile and not self.reshuffled:
            self.pile, self.discards = self.discards, Counter()
            self.reshuffled = True

    def _need_card(self, phase):
        """Enter a phase that takes a card from the pile, or end the game if there is none."""
        if self.pile:
            self.phase = phase
        else:
            self._clear_table()
            self._finish("pile-out-twice")

    def _bust(self):
        row = self.rows[self.receiver]
        self.discards.update(row)
        row.clear()
        self._clear_table()
        if self.reshuffled:
            self._finish("last-bust")
        else:
            self._next_pass()

    def _clear_table(self):
        """Return the stack to the pile, bank the row cards with points and discard the rest."""
        self.pile += self.stack
        self.stack.clear()
        for row, bank in zip(self.rows, self.banks, strict=True):
            bank.extend(card for card in row if card.points)
            self.discards.update(card for card in row if not card.points)
            row.clear()

    def _next_pass(self):
        self.dealer = (self.dealer + 1) % len(self.seats)
        self.unserved = list(self.seats)
        self.receiver = None
        self._need_card(Phase.COUNT_OFF)

    def _finish(self, ending):
        self.ending = ending
        self.unserved = []
        self.receiver = None
        self.phase = Phase.OVER


def describe(game):
    """Return the protocol's answer for the current state."""
    state = {
        "legal": game.legal_moves(),
        "scores": game.scores(),
        "views": [game.view() for _ in game.seats],
    }
    if game.ending:
        state.update(winners=game.winners(), ending=game.ending)
    else:
        state["mover"] = game.mover()
        if state["mover"] == "chance":
            state["weights"] = game.weights()
    return state


def handle(request, game):
    """Carry out one request and return the game that is current afterwards."""
    if not isinstance(request, dict) or ("new" in request) == ("play" in request):
        raise ValueError('expected an object with either "new" or "play"')
    if "new" in request:
        setup = request["new"]
        if not isinstance(setup, dict) or not isinstance(setup.get("unknowns", {}), dict):
            raise ValueError('"new" and its "unknowns" must be objects')
        return Game(setup.get("players"), setup.get("unknowns"))
    if game is None:
        raise ValueError('send "new" before "play"')
    game.play(request["play"])
    return game


def main():
    game = None
    for line in sys.stdin:
        if not line.strip():
            continue
        try:
            game = handle(json.loads(line), game)
            answer = describe(game)
        except ValueError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
