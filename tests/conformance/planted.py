"""Bugs and other readings for the digital edition of Jetzt schlägt's 13, as edits of its text.

`python -m tests.conformance.planted` runs `verify conform` on each bug, with default settings.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = (Path(__file__).parent / "digital_thirteen.py").read_text(encoding="utf-8")
GIVE = "for seat in self.unserved}"
HAS_HAND = "if HAND in self.rows[self.receiver]:"
WEIGHTS = "return [source[card] for card in sorted(source)]"
WINNERS = "return [seat for seat in self.seats if ranks[seat] == max(ranks)]"
STACK = '"stack": sum(self.stack.values()),'
VIEWS = "[game.view() for _ in game.seats]"
PEEK = "[[game.view(), {} and sorted(c.name for c in game.stack)] for s in game.seats]"
LIMIT = "BUST_AT_WITH_LIMIT if LIMIT in row else BUST_AT"
BUSTS = "if is_bust(row):"
NEXT_DEALER = "self.dealer = (self.dealer + 1) % len(self.seats)"

DEALER_STAYS = (
    'self._finish("last-bust")\n        else:\n',
    'self._finish("last-bust")\n        else:\n            self.dealer -= 1\n',
)
LATE_CHECK = (BUSTS, 'if is_bust(row) and not (accepted and card.family == "draw"):')
OWN_DECK = ('setup.get("unknowns"))', '{"plain": [3, 7, 5, 6], "draw": [1, 5, 5, 5, 5]})')

BUGS = {
    # A legal move is never offered.
    "no-card-for-the-dealer": (
        GIVE,
        "for seat in self.unserved if seat != self.dealer or len(self.unserved) == 1}",
    ),
    "gifts-cannot-be-refused": (
        '{"accept": True, "refuse": False}',
        '{"accept": True} | ({} if self.offered == DOUBLE_GIFT else {"refuse": False})',
    ),
    "fifth-seat-is-served-last": (
        GIVE,
        "for seat in self.unserved if seat < 4 or len(self.unserved) == 1}",
    ),
    "six-hands-jam": (HAS_HAND, "if 0 < self.rows[self.receiver].count(HAND) < 6:"),
    # An illegal move is offered.
    "serves-twice": (
        "self.unserved.remove(seat)",
        "self.offered == LIMIT and len(self.unserved) > 1 or self.unserved.remove(seat)",
    ),
    "refuses-without-a-hand": (
        HAS_HAND,
        "if HAND in self.rows[self.receiver] or self.offered == HAND:",
    ),
    "hand-is-not-spent": ("row.remove(HAND)", "card == ARROW or row.remove(HAND)"),
    # The shuffle is biased.
    "every-kind-as-likely": (WEIGHTS, "return [1 for card in source]"),
    "arrows-come-early-after-the-reshuffle": (
        WEIGHTS,
        "return [source[c] + 0.01 * (self.reshuffled and c == ARROW) for c in sorted(source)]",
    ),
    "a-limit-card-too-many": ("LIMIT: 5", "LIMIT: 6"),
    "spent-hands-leave-the-game": ("update([card, HAND])", "update([card])"),
    "leftovers-are-discarded": ("self.pile += self.stack", "self.discards += self.stack"),
    # A card is shown to the wrong seat.
    "all-see-the-stack": (STACK, '"stack": sorted(card.name for card in self.stack.elements()),'),
    "dealer-peeks-while-giving": (
        VIEWS,
        PEEK.format("s == game.dealer and game.phase is Phase.GIVE"),
    ),
    "last-seat-peeks-after-the-reshuffle": (
        VIEWS,
        PEEK.format("s == game.seats[-1] and game.reshuffled"),
    ),
    "counts-the-arrows-in-the-pile": (STACK, f'{STACK} "arrows": self.pile[ARROW],'),
    # The wrong seat moves.
    "dealer-decides-on-refusal": (
        "return self.receiver\n",
        "return self.dealer\n",
    ),
    "deal-passes-right": (NEXT_DEALER, NEXT_DEALER.replace("+ 1", "- 1")),
    # Rows and busts.
    "busts-above-thirteen": (">= threshold", "> threshold"),
    "limit-is-nineteen": ("BUST_AT_WITH_LIMIT = 18", "BUST_AT_WITH_LIMIT = 19"),
    "limits-add-up": (LIMIT, "BUST_AT + 5 * row.count(LIMIT)"),
    "an-arrow-spares-the-third-limit": (
        "if row:\n",
        "if row and not (row[-1] == LIMIT and row.count(LIMIT) == 3):\n",
    ),
    "a-row-holds-eighteen-cards": (
        "row.append(card)",
        "row.append(card) if len(row) < 18 else None",
    ),
    # Scores and the end.
    "cheap-gift": ('"gift", points=2', '"gift", points=1'),
    "busted-row-is-banked": ("self.discards.update(row)\n        row.clear()", "pass"),
    "no-tie-break": (
        WINNERS,
        WINNERS.replace("ranks[seat] == max(ranks)", "ranks[seat][0] == max(ranks)[0]"),
    ),
    "full-tie-goes-to-the-first": (WINNERS, f"{WINNERS}[:1]"),
    "nobody-banks-when-the-pile-is-out": (
        'self._clear_table()\n            self._finish("pile',
        'self._finish("pile',
    ),
    "wrong-ending-for-an-extra-card": (
        'self._finish("pile-out-twice")',
        'self._finish("last-bust" if phase is Phase.DRAW_EXTRA else "pile-out-twice")',
    ),
}


def edited(*edits, text=SOURCE):
    for old, new in edits:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def command(folder, *edits):
    (path := Path(folder) / "edition.py").write_text(edited(*edits), encoding="utf-8")
    return [sys.executable, "-S", str(path)]


def log(players, seed, *edits):
    """Of a random game, with its movers and scores."""
    edition, luck = {"__name__": __name__}, random.Random(seed)
    exec(edited(*edits), edition)
    game, lines = edition["Game"](players), ["Game: Thirteen", f"Players: {players}"]
    while moves := game.legal_moves():
        is_chance, scores = game.mover() == "chance", game.scores()
        [move] = luck.choices(moves, game.weights() if is_chance else None)
        lines.append(move if is_chance else f"Seat {game.mover()}: {move}")
        game.play(move)
        lines += [f"Scores: {', '.join(map(str, game.scores()))}"] * (game.scores() != scores)
    return "\n".join([*lines, f"Ending: {game.ending}", ""])


def main(names):
    for name in names or BUGS:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        with tempfile.TemporaryDirectory() as folder:
            call = ["verify", "conform", "thirteen", "--json", "--", *command(folder, BUGS[name])]
            done = subprocess.run([sys.executable, "-m", *call], cwd=folder, stdout=subprocess.PIPE)
        seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        result = json.loads(done.stdout)
        found = (
            "{kind} after {step} moves".format(**result["problem"])
            if result["problem"]
            else "MISSED"
        )
        print(f"{name:42}{seconds:5.1f} CPU s, game {result['games']:3}: {found}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
