"""The game, put together from the parts of its sheet."""

from models.druids import questions
from models.druids.advice import ADVICE
from models.druids.clauses import NOTES, End, Rule
from models.druids.hands import Laying, Refilling
from models.druids.opening import Opening
from models.druids.rule_text import RULE_TEXT
from models.druids.scoring import Scoring
from models.druids.track import Track

MINI = {
    "colours": 2,
    "gem_values": 2,
    "servant_values": 2,
    "row_length": 2,
    "starting_gems": 1,
    "starting_servants": 1,
    "hand_size": 2,
    "ripe_size": 4,  # Rarer scorings keep the states down to about a million.
    "last_scoring": 4,
    "track_cards": 3,
    "card_spaces": 1,
}


class Druids(Refilling, Laying, Track, Scoring, Opening):
    """Players lay gems and servants face down at mystic places, and share out the gems."""

    title = "Druids"
    source = (
        "The short rules (Kurzspielregeln) by Roland Winner, a service of the games magazines"
        " SPIELEREI and H@LL9000 (www.hall9000.de), restated in English."
    )
    clauses = Rule
    endings = End
    questions = questions
    notes = NOTES
    advice = ADVICE
    rule_text = RULE_TEXT
    variants = {"mini": MINI}
    table = (
        ("supply", "scored_places", "pile", "discards"),
        ("row",),
        ("gems", "servants", "reserves"),
        ("pawns", "cards_moved", "scorings"),
    )
