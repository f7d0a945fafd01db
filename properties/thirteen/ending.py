"""The reshuffle, the end and the winners."""

from models.thirteen.clauses import End, Rule
from models.thirteen.questions import FullTie, PileOutTwice, ShortStack, TieBreakCards
from models.thirteen.rules import Thirteen
from models.thirteen.table import Step
from properties.thirteen.passes import rows_are_banked
from properties.thirteen.terms import (
    leaders,
    needs_a_card,
    points_of,
    reshuffle_is_due,
    takes_in,
    value_of,
)
from verify import Seat, across, always, at_end, terminates


@across(Thirteen.reshuffle, cites=Rule.RESHUFFLE)
def discards_become_the_pile(before: Thirteen, after: Thirteen) -> bool:
    """The reshuffle waits until the pile is used up, and makes all discards the new pile."""
    is_counting = before.step is Step.COUNT_OFF and len(before.stack) > 0
    deals_short = is_counting and before.reads(ShortStack.DEALT_SHORT)
    return (
        reshuffle_is_due(before)
        and takes_in(before.pile, after.pile, before.discards)
        and after.reshuffled
        and after.step is (Step.TURN_UP if deals_short else before.step)
    )


@across(cites=(Rule.RESHUFFLE, Rule.LAST_EVALUATION))
def reshuffle_comes_when_due(before: Thirteen, after: Thirteen) -> bool:
    """The reshuffle comes as soon as it is due, and is never forgotten."""
    may_have_drawn = needs_a_card(before) or before.step in (Step.TURN_UP, Step.OFFER)
    return after.reshuffled == (before.reshuffled or (may_have_drawn and reshuffle_is_due(before)))


@always(cites=(Rule.RESHUFFLE, Rule.LAST_EVALUATION))
def no_end_before_the_pile_is_out(game: Thirteen) -> bool:
    """The game ends only after the pile has run out."""
    return game.reshuffled or not game.ended()


@across(Thirteen.evaluate, Thirteen.evaluate_last, cites=Rule.LAST_EVALUATION)
def next_evaluation_is_the_last(before: Thirteen, after: Thirteen) -> bool:
    """An evaluation ends the game exactly if it comes after the reshuffle."""
    if not before.reshuffled:
        return not after.over
    return after.ended(End.LAST_BUST) or after.stopped(FullTie)


@across(
    Thirteen.reshuffle_again,
    Thirteen.lack_a_rule,
    Thirteen.run_out,
    cites=(Rule.RESHUFFLE, Rule.LAST_EVALUATION),
)
def empty_second_pile_follows_the_reading(before: Thirteen, after: Thirteen) -> bool:
    """With no card to draw, everyone banks and the game ends, unless the reading says otherwise."""
    if before.pile or not needs_a_card(before):
        return False
    if before.reads(PileOutTwice.UNRULED):
        return after.stopped(PileOutTwice)
    if before.reads(PileOutTwice.RESHUFFLE_AGAIN) and before.discards:
        return not after.over and takes_in(before.pile, after.pile, before.discards)
    is_over = after.ended(End.PILE_OUT_TWICE) or after.stopped(FullTie)
    return is_over and rows_are_banked(before, after)


STEPS_LEFT = {
    Step.GIVE: 6,
    Step.OFFER: 5,
    Step.PLACE: 4,
    Step.CHECK: 3,
    Step.EVALUATE: 2,
    Step.COUNT_OFF: 1,
    Step.TURN_UP: 0,
    Step.EXTRA_CARD: 0,
}
"""How many steps can follow before a card is turned up."""


@terminates(cites=Rule.LAST_EVALUATION, unless=[PileOutTwice.RESHUFFLE_AGAIN])
def game_ends(game: Thirteen) -> tuple[int, int, int, int]:
    """The game ends: there is one reshuffle, and each card turned up leaves fewer face down."""
    face_down = len(game.pile) + len(game.stack)
    return not game.reshuffled, face_down, STEPS_LEFT[game.step], len(game.pile)


@across(
    Thirteen.evaluate_last,
    Thirteen.run_out,
    cites=Rule.TIE_BREAK,
)
def tie_break_counts_the_right_cards(before: Thirteen, after: Thirteen) -> bool:
    """Those who tie for the most points, and no others, add up the cards that the reading names."""
    leads = leaders(after)
    is_tie = sum(leads) > 1
    return all(
        after.tie_break[seat] == (tie_values(before, after, seat) if is_tie and leads[seat] else 0)
        for seat in after.seats
    )


def tie_values(before: Thirteen, after: Thirteen, seat: Seat) -> int:
    if before.reads(TieBreakCards.LAST_ROW):
        return value_of(before.rows[seat])
    return value_of(after.banks[seat])


def is_best(game: Thirteen, seat: Seat) -> bool:
    points, values = points_of(game.banks[seat]), game.tie_break[seat]
    return not any(
        points_of(game.banks[other]) > points
        or (points_of(game.banks[other]) == points and game.tie_break[other] > values)
        for other in game.seats
    )


@at_end(cites=(Rule.WINNER, Rule.TIE_BREAK))
def best_standing_wins(game: Thirteen) -> bool:
    """Somebody always wins: exactly the seats with the greatest (points, value sum)."""
    return any(game.wins(seat) for seat in game.seats) and all(
        game.wins(seat) == is_best(game, seat) for seat in game.seats
    )


@across(Thirteen.evaluate_last, Thirteen.run_out, cites=Rule.TIE_BREAK)
def only_a_full_tie_is_unruled(before: Thirteen, after: Thirteen) -> bool:
    """The count leaves the game undecided exactly if the best are level and no rule shares wins."""
    is_level = sum(is_best(after, seat) for seat in after.seats) > 1
    is_open = is_level and before.reads(FullTie.UNRULED)
    return after.stopped(FullTie) == is_open
