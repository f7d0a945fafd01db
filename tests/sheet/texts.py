"""Rule texts made up for these tests, and the models that `new --from` starts from them."""

from pathlib import Path

from verify.model.workspace import Workspace
from verify.sheet.text import Sheet
from verify.starter.clauses import draft_of

MARKDOWN = """\
# Ferry

## Set-up

Shuffle the 24 cargo cards into a face-down deck, e.g. by spreading them out. Deal 3 to each
player. The oldest player takes the lantern.

## A turn

1. Draw a card from the draw pile.
2. You **may** load any card with a value of 1 - 4 + one coin.
   - If the load is $\\geq 10$, the ferry sails at once.
   - A load of <5 scores -2.

Pass the dice to the left.

## End

The game ends when the deck is empty. Most coins win.
"""
SENTENCES = [
    "Shuffle the 24 cargo cards into a face-down deck, e.g. by spreading them out.",
    "Deal 3 to each player.",
    "The oldest player takes the lantern.",
    "Draw a card from the draw pile.",
    "You may load any card with a value of 1 - 4 + one coin.",
    "If the load is ≥ 10, the ferry sails at once.",
    "A load of <5 scores -2.",
    "Pass the dice to the left.",
    "The game ends when the deck is empty.",
    "Most coins win.",
]
CELL = (
    "<p>Jeder erhält mind. 3 Fähr-Karten, d.h. eine pro Ufer. Es zählen Werte bis 13. Karte 7 ist"
    ' "frei".</p> <p>Ablauf:</p> <ul style="list-style-type: none"> - Wer die 2. Fähre belädt, darf'
    " sofort ziehen. - Die Fährkarten wandern nach links. <p>Ende:</p> <ol> a) nach der 9. Fahrt"
    " oder b) wenn der Lotse fehlt."
)
CREDIT = "<p>Gute Fahrt!</p>"
GERMAN = f"| Fähre | |\n|--|---|\n| {CELL} | {CREDIT} |\n"
DOUBLED = f"Fähre\tFähre\n{CELL}\t{CELL}\n{CREDIT}\t{CREDIT}\n"

_MODEL = """
from verify import *

class Rule(Clause):
{clauses}

class End(Ending):
    DONE = "It is over."

class Ferry(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    rule_text = (
{rule_text}
    )
"""


def model_of(text, *edits):
    """The edits are an old text and a new one, in turn."""
    draft = draft_of(Sheet(text))
    source = _MODEL.format(clauses=draft.clauses, rule_text=draft.rule_text)
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        source = source.replace(old, new)
    return Workspace(Path("ferry"), {"models/ferry.py": source}).load("ferry")
