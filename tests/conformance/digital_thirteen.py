"""A digital edition of Jetzt schlägt's 13 that shares no code with the model, and logs its games.

It reads the sheet in its own way: the dealer stays after a bust, and a row is checked only once
no extra card is due. `bug` plants a mistake.
"""

import random
from collections import Counter

FAMILIES = {
    "plain": {1: 6, 2: 5, 3: 5, 4: 5},
    "plus": {0: 5, 1: 4, 2: 4, 3: 4, 4: 4},
    "double plus": {1: 4, 2: 4, 3: 4, 4: 3, 5: 3},
    "draw": {0: 5, 1: 4, 2: 4, 3: 4, 4: 4},
}
SPECIALS = {"arrow": 6, "limit": 5, "hand": 8, "gift": 6, "double gift": 3}
POINTS = {"plus": 1, "double plus": 2, "gift": 1, "double gift": 2}
HAND = ("hand", 0)


class Edition:
    def __init__(self, players, seed, bug=None):
        self.luck, self.seats, self.bug = random.Random(seed), range(players), bug
        deck = Counter({(name, 0): copies for name, copies in SPECIALS.items()})
        deck.update({(f, value): n for f, split in FAMILIES.items() for value, n in split.items()})
        self.pile, self.discards, self.reshuffled = list(deck.elements()), [], False
        self.luck.shuffle(self.pile)
        self.rows, self.banks = [[] for _ in self.seats], [[] for _ in self.seats]
        self.lines = ["Game: Thirteen", f"Players: {players}"]

    def log(self):
        dealer = 0
        while True:
            if (busted := self.deal(dealer)) is None:
                dealer = (dealer + 1) % len(self.seats)
                continue
            self.evaluate(busted)
            if self.reshuffled:
                return "\n".join([*self.lines, "Ending: last bust", ""])

    def note(self, move, card):
        family, value = card
        self.lines.append(f"{move} {family} {value if family in FAMILIES else ''}")

    def top_card(self, move):
        card = self.pile.pop()
        self.note(move, card)
        if not self.pile and not self.reshuffled:
            self.pile, self.discards, self.reshuffled = self.discards, [], True
            self.luck.shuffle(self.pile)
        return card

    def deal(self, dealer):
        """One pass. Gives the seat that busts, if any."""
        stack = [self.top_card("Count off") for _ in self.seats]
        waiting = list(self.seats)
        while stack:
            card = stack.pop()
            self.note("Turn up", card)
            seat = self.luck.choice(waiting)
            if not (self.bug == "serves twice" and card[0] == "limit"):
                waiting.remove(seat)
            self.lines.append(f"Seat {dealer}: give {seat}")
            while self.receive(seat, card):
                card = self.top_card("Draw extra")
            row = self.rows[seat]
            if sum(value for _, value in row) >= (18 if ("limit", 0) in row else 13):
                self.pile += stack
                self.luck.shuffle(self.pile)
                return seat
        return None

    def receive(self, seat, card):
        """Whether the card brings an extra one."""
        row = self.rows[seat]
        if HAND in row:
            refuses = self.luck.random() < 0.5
            self.lines.append(f"Seat {seat}: {'refuse' if refuses else 'accept'}")
            if refuses:
                row.remove(HAND)
                self.discards += [HAND, card]
                return False
        if card[0].endswith("gift"):
            self.banks[seat].append(card)
        elif card[0] == "arrow":
            self.discards += [card, *row[-1:]]
            del row[-1:]
        else:
            row.append(card)
        return card[0] == "draw"

    def evaluate(self, busted):
        for seat, row in enumerate(self.rows):
            for card in row:
                keeps = seat != busted and card[0] in POINTS
                (self.banks[seat] if keeps else self.discards).append(card)
            row.clear()
        points = POINTS | ({"double gift": 1} if self.bug == "cheap gift" else {})
        scores = (sum(points[family] for family, _ in bank) for bank in self.banks)
        self.lines.append(f"Scores: {', '.join(map(str, scores))}")
