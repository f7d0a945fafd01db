"""Slips in the rules of Canal Grande, each of which `verify check` must find."""

from tests.helpers.planted import caught
from verify.model.workspace import Workspace

AHEAD = "properties/canal_grande/getting_ahead.py"


def slip(module, right, wrong, breaks, engine="playouts"):
    path = f"models/canal_grande/{module}.py"
    base = Workspace.bundled()
    if breaks.replace("-", "_") not in base.files[AHEAD]:
        # Its properties take most of the time to translate.
        base = base.edited(AHEAD, base.files[AHEAD], "")
    return caught("canal-grande", path, right, wrong, property=breaks, engine=engine, base=base)


def test_the_winners_cards_vanish():
    right = "self.laid[winner].move_all(self.discards)"
    slip("votes", right, "self.laid[winner].clear()", "components-are-conserved")


def test_an_offer_may_be_empty():
    slip("offers", "0 < len(first) <", "0 <= len(first) <", "offers-are-whole")


def test_a_bid_that_only_matches_may_stop():
    slip("bids", "require(own > other", "require(own >= other", "bid-leads-when-it-stops")


def test_a_bid_that_could_lead_by_one_is_refused():
    right = "(passenger, gondolas) - self.strength(self.rival)"
    slip("bids", right, f"{right} - 1", "card-may-be-laid-if-it-can-get-ahead")


def test_the_divider_stays_on_a_tie():
    slip("phases", "(self.divider) > self", "(self.divider) >= self", "higher-sum-divides-next")


def test_the_narration_shows_a_hand():
    right = "draw(card, self.pile, to=self.hands[self.taker])"
    wrong = f'{right}\n        self.tell(f"The hand is now {{self.hands[self.taker]}}")'
    slip("draws", right, wrong, "hidden-stays-hidden", engine=None)
