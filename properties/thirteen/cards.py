"""What each card does."""

from models.thirteen.clauses import Rule
from models.thirteen.components import ARROW, DOUBLE_GIFT, GIFT, HAND, LIMIT, Card, Family
from models.thirteen.questions import (
    ArrowOnEmptyRow,
    DrawChain,
    PlainExtraCard,
    RefusedCard,
    RefusedExtraCard,
    SecondArrow,
    WhichHand,
)
from models.thirteen.rules import Thirteen
from models.thirteen.table import Step
from properties.thirteen.terms import changes_by, hand_can_refuse
from verify import TESTED, across


@across(Thirteen.draw_extra, cites=Rule.DRAW)
def extra_card_comes_from_the_pile(before: Thirteen, after: Thirteen, card: Card) -> bool:
    """An extra card comes from the pile, for the player who drew it to handle."""
    return (
        changes_by(before.pile, after.pile, card, -1)
        and after.in_play is card
        and after.is_extra
        and after.receiver == before.receiver
        and after.step is Step.OFFER
    )


@across(Thirteen.must_accept, cites=Rule.HAND_EFFECT)
def no_refusal_is_skipped(before: Thirteen, after: Thirteen) -> bool:
    """A card is taken without asking only if no Hand could refuse it."""
    return not hand_can_refuse(before) and after.step is Step.PLACE


@across(Thirteen.accept, cites=Rule.HAND_EFFECT)
def refusing_is_optional(before: Thirteen, after: Thirteen) -> bool:
    """A player is asked only if a Hand could refuse the card, and may take it all the same."""
    return hand_can_refuse(before) and after.step is Step.PLACE


@across(Thirteen.refuse, cites=Rule.HAND_EFFECT)
def refusal_costs_a_hand(before: Thirteen, after: Thirteen) -> bool:
    """A refusal discards the card and one Hand. Another card is due only if the reading says so."""
    seat = before.receiver
    again = RefusedExtraCard.DRAW_AGAIN
    is_replaced = before.reads(again) if before.is_extra else before.reads(RefusedCard.REPLACED)
    return (
        hand_can_refuse(before)
        and changes_by(before.rows[seat], after.rows[seat], HAND, -1)
        and all(
            after.discards.count(card) - before.discards.count(card)
            == (card is HAND) + (card is before.card)
            for card in Card
        )
        and after.extra_due == is_replaced
        and after.step is Step.CHECK
    )


# Proofs know how many cards of a kind a row holds, but not that one of its places has the card.
@across(Thirteen.refuse, cites=(Rule.HAND_EFFECT, Rule.RIGHT_END), needs=TESTED)
def refusal_keeps_the_order(before: Thirteen, after: Thirteen) -> bool:
    """The Hand that goes is the one that the reading names, and the row closes up."""
    row, gap = before.rows[before.receiver], -1
    for at, card in enumerate(row):
        if card is HAND and (gap < 0 or before.reads(WhichHand.NEWEST)):
            gap = at
    return all(card is row[at + (at >= gap)] for at, card in enumerate(after.rows[after.receiver]))


@across(Thirteen.bank_gift, cites=(Rule.GIFT, Rule.DOUBLE_GIFT))
def gift_goes_to_the_bank(before: Thirteen, after: Thirteen) -> bool:
    """Only a gift is banked at once, by the player who gets it."""
    seat = before.receiver
    return (
        before.card in (GIFT, DOUBLE_GIFT)
        and changes_by(before.banks[seat], after.banks[seat], before.card, 1)
        and after.step is Step.CHECK
        and not after.extra_due
    )


@across(Thirteen.play_arrow, cites=Rule.ARROW)
def arrow_takes_the_last_card(before: Thirteen, after: Thirteen) -> bool:
    """An arrow is discarded with the row's last card, or alone if the reading finds it none."""
    seat = before.receiver
    old, new = before.rows[seat], after.rows[seat]
    if before.card is not ARROW or after.over != (
        not old and before.reads(ArrowOnEmptyRow.UNRULED)
    ):
        return False
    if after.over:
        return after.stopped(ArrowOnEmptyRow)
    if after.step is not Step.CHECK or after.extra_due:
        return False
    if not old or (before.trimmed[seat] and before.reads(SecondArrow.TAKES_NOTHING)):
        return changes_by(before.discards, after.discards, ARROW, 1) and len(new) == len(old)
    last = old[-1]
    return (
        changes_by(old, new, last, -1)
        and len(after.discards) == len(before.discards) + 2
        and after.trimmed[seat] == (len(new) > 0)
        and after.lost_limit[seat] == (before.lost_limit[seat] or last is LIMIT)
    )


@across(Thirteen.play_arrow, cites=(Rule.ARROW, Rule.RIGHT_END), needs=TESTED)
def arrow_keeps_the_order(before: Thirteen, after: Thirteen) -> bool:
    """The cards that an arrow leaves stay in their places."""
    row = before.rows[before.receiver]
    return all(card is row[at] for at, card in enumerate(after.rows[before.receiver]))


def is_dropped(game: Thirteen) -> bool:
    is_plain = game.card.family is Family.PLAIN
    return game.is_extra and is_plain and game.reads(PlainExtraCard.DISCARDED)


@across(Thirteen.drop_plain_extra, cites=Rule.DRAW)
def only_plain_extras_are_dropped(before: Thirteen, after: Thirteen) -> bool:
    """Only a plain extra card is discarded for want of a symbol, and only under that reading."""
    return (
        is_dropped(before)
        and changes_by(before.discards, after.discards, before.card, 1)
        and after.step is Step.CHECK
        and not after.extra_due
    )


@across(
    Thirteen.lay_card,
    cites=(Rule.OPEN_ROW, Rule.RIGHT_END, Rule.PLAIN_LAID, Rule.PLUS_LAID, Rule.HAND_LAID),
)
def other_cards_join_the_row(before: Thirteen, after: Thirteen) -> bool:
    """Any other card goes to the right end of its receiver's row, which is then checked."""
    seat = before.receiver
    return (
        not is_dropped(before)
        and changes_by(before.rows[seat], after.rows[seat], before.card, 1)
        and after.rows[seat][-1] is before.card
        and not after.trimmed[seat]
        and after.step is Step.CHECK
    )


@across(Thirteen.lay_card, cites=(Rule.DRAW, Rule.PLAIN_EFFECT))
def only_draw_cards_bring_more(before: Thirteen, after: Thirteen) -> bool:
    """A card that is laid brings an extra card exactly if it is a draw card whose chain goes on."""
    goes_on = not before.is_extra or before.reads(DrawChain.CONTINUES)
    return after.extra_due == (before.card.family is Family.DRAW and goes_on)
