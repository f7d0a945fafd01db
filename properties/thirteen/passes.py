"""What each step of a pass and of an evaluation needs and does."""

from models.thirteen.clauses import Rule
from models.thirteen.components import Card
from models.thirteen.questions import DealerAfterBust, RowsAfterPass
from models.thirteen.rules import Thirteen
from models.thirteen.table import Step
from properties.thirteen.invariants import stack_matches_players
from properties.thirteen.terms import bust_is_due, changes_by, deal_moves_left, pluses, takes_in
from verify import Seat, across, at_rest


@at_rest(cites=(Rule.GIVE, Rule.DEALER_TOO, Rule.HAND_EFFECT))
def every_choice_is_open(game: Thirteen) -> bool:
    """The dealer may pick anyone not yet served, and whoever is asked may accept or refuse."""
    is_asked = game.step is Step.OFFER
    return game.over or (
        all(
            game.is_legal(Thirteen.give, seat) == (game.step is Step.GIVE and not game.served[seat])
            for seat in game.seats
        )
        and game.is_legal(Thirteen.accept) == is_asked
        and game.is_legal(Thirteen.refuse) == is_asked
    )


@at_rest(cites=(Rule.PILE, Rule.UNSEEN))
def draws_are_fair(game: Thirteen) -> bool:
    """Every face-down card of the pile, or of the stack, is as likely to come as any other."""
    return game.over or all(
        game.weight_of(Thirteen.count_off, card)
        == (game.pile.count(card) if game.step is Step.COUNT_OFF else 0)
        and game.weight_of(Thirteen.draw_extra, card)
        == (game.pile.count(card) if game.step is Step.EXTRA_CARD else 0)
        and game.weight_of(Thirteen.turn_up, card)
        == (game.stack.count(card) if game.step is Step.TURN_UP else 0)
        for card in Card
    )


@across(Thirteen.count_off, cites=(Rule.COUNT_OFF, Rule.UNSEEN))
def counting_fills_the_stack(before: Thirteen, after: Thirteen, card: Card) -> bool:
    """Cards go from the pile to the stack, and the first is turned up once all are there."""
    is_full = len(after.stack) == after.player_count
    return (
        changes_by(before.pile, after.pile, card, -1)
        and changes_by(before.stack, after.stack, card, 1)
        and after.step is (Step.TURN_UP if is_full else Step.COUNT_OFF)
    )


@across(Thirteen.turn_up, cites=Rule.GIVE)
def dealer_shows_a_stack_card(before: Thirteen, after: Thirteen, card: Card) -> bool:
    """The card that the dealer must give next comes from the stack."""
    return (
        changes_by(before.stack, after.stack, card, -1)
        and after.in_play is card
        and after.step is Step.GIVE
    )


@across(Thirteen.give, cites=(Rule.ONE_CARD_EACH, Rule.GIVE))
def each_seat_is_served_once(before: Thirteen, after: Thirteen, to: Seat) -> bool:
    """The dealer serves each seat at most once in a pass, and that seat handles the card."""
    return (
        not before.served[to]
        and all(after.served[seat] == (before.served[seat] or seat == to) for seat in after.seats)
        and after.receiver == to
        and after.step is Step.OFFER
    )


@across(cites=(Rule.ONE_CARD_EACH, Rule.NEXT_DEALER))
def a_pass_keeps_its_dealer(before: Thirteen, after: Thirteen) -> bool:
    """Until a new pass starts, the dealer stays the same and whoever was served stays served."""
    is_new_pass = after.step is Step.COUNT_OFF and before.step in (Step.CHECK, Step.EVALUATE)
    return is_new_pass or (
        after.dealer == before.dealer
        and all(after.served[seat] or not before.served[seat] for seat in after.seats)
    )


@across(Thirteen.bust, cites=(Rule.CHECK, Rule.BUST, Rule.LIMIT_EFFECT))
def bust_needs_the_limit(before: Thirteen, after: Thirteen) -> bool:
    """A bust happens only at or over the limit, and leads straight to an evaluation."""
    return bust_is_due(before) and after.step is Step.EVALUATE


@across(Thirteen.bust, cites=(Rule.BUSTED_ROW, Rule.LEFTOVERS))
def busted_row_is_lost(before: Thirteen, after: Thirteen) -> bool:
    """The whole busted row is discarded, nothing of it is banked, and the stack goes back."""
    seat = before.receiver
    return (
        not after.rows[seat]
        and takes_in(before.discards, after.discards, before.rows[seat])
        and takes_in(before.pile, after.pile, before.stack)
        and all(after.banks[seat].count(card) == before.banks[seat].count(card) for card in Card)
    )


@across(
    Thirteen.play_on,
    cites=(Rule.SAFE, Rule.NEXT_CARD, Rule.ALL_SERVED, Rule.NEXT_DEALER),
    using=[stack_matches_players],
)
def safe_row_lets_play_go_on(before: Thirteen, after: Thirteen) -> bool:
    """With no bust an extra card comes if due, else the next card, else the next dealer's pass.

    One reading has an evaluation first.
    """
    if bust_is_due(before):
        return False
    if before.extra_due:
        return after.step is Step.EXTRA_CARD and after.receiver == before.receiver
    if before.stack:
        return after.step is Step.TURN_UP
    if before.reads(RowsAfterPass.EVALUATED):
        return after.step is Step.EVALUATE
    return after.step is Step.COUNT_OFF and deal_moves_left(before, after)


def rows_are_banked(before: Thirteen, after: Thirteen) -> bool:
    return all(
        not after.rows[seat]
        and not after.trimmed[seat]
        and not after.lost_limit[seat]
        and all(
            after.banks[seat].count(card) - before.banks[seat].count(card)
            == (before.rows[seat].count(card) if pluses(card) else 0)
            for card in Card
        )
        for seat in after.seats
    )


@across(Thirteen.evaluate, Thirteen.evaluate_last, cites=(Rule.OTHER_ROWS, Rule.PLUS_POINTS))
def evaluation_banks_point_cards(before: Thirteen, after: Thirteen) -> bool:
    """An evaluation empties every row, and banks exactly the point cards left in them."""
    return rows_are_banked(before, after)


@across(Thirteen.evaluate, cites=Rule.NEXT_DEALER)
def new_pass_follows_evaluation(before: Thirteen, after: Thirteen) -> bool:
    """After an evaluation a new pass starts, with the dealer whom the reading names."""
    if before.reads(DealerAfterBust.STAYS):
        return after.step is Step.COUNT_OFF and after.dealer == before.dealer
    return after.step is Step.COUNT_OFF and deal_moves_left(before, after)
