"""The words that go with every figure from a learned policy."""

from collections.abc import Iterable

from verify.api.page import Page
from verify.sampling.strength import Match, Strength


def write_strengths(page: Page, strengths: Iterable[Strength]) -> None:
    for one in strengths:
        page.say(in_words(one))


def in_words(strength: Strength) -> str:
    matches = ", and ".join(map(_beside if strength.is_together else _against, strength.matches))
    even = f" An even share is {1 / strength.players:.0%}." * (strength.players > 2)
    start = f"The policy {strength.policy} has learnt from {strength.trained_on:,} games."
    return f"{start} It wins {matches}.{even * (not strength.is_together)}"


def _against(match: Match) -> str:
    share = match.win_share
    return f"{share.value:.0%} against {match.against} ({share.low:.0%} to {share.high:.0%})"


def _beside(match: Match) -> str:
    own = f"{match.win_share.value:.0%} and scores {match.mean_score:.1f}"
    theirs = f"{match.their_win_share:.0%} and scores {match.their_mean_score:.1f}"
    return f"{own}, where {match.against} wins {theirs}"
