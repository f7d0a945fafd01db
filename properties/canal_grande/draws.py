"""Traitors, spies, and drawing from the action pile."""

from models.canal_grande.board import Drawing, Step
from models.canal_grande.clauses import Rule
from models.canal_grande.components import Card
from models.canal_grande.questions import (
    ActionPileEmpty,
    BonusTraitor,
    DrawnDoge,
    DrawnTraitor,
    SpyDraws,
    StolenCard,
    TraitorOnEmptyHand,
)
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.offers import no_card_misses_the_offers
from properties.canal_grande.stages import STAGES
from properties.canal_grande.terms import gains, other, same
from verify import across, always, lemma


@lemma(cites=(Rule.TURN_UP, Rule.TRAITOR), using=[*STAGES, no_card_misses_the_offers])
def few_traitors_lie_out(game: CanalGrande) -> bool:
    """No more traitors and spies lie out than a round turns up, besides a traitor just drawn."""
    out = sum(
        game.waiting.count(card) + game.second_offer.count(card)
        for card in (Card.TRAITOR, Card.SPY)
    )
    is_drawn = game.step is Step.STEAL and game.drawing is not None
    return game.over or out <= game.round_actions + is_drawn


@always(
    cites=(Rule.TURN_UP, Rule.SPY, Rule.DRAWN_SPY, Rule.BONUS),
    using=[*STAGES, few_traitors_lie_out],
)
def draw_never_fails(game: CanalGrande) -> bool:
    """Whenever an action card is needed, the pile or the discards hold one that is not replaced."""
    if game.step is Step.DRAW and not game.over:
        return Card.TRAITOR in game.pile or Card.TRAITOR in game.discards
    return game.step is not Step.TURN_UP or len(game.pile) + len(game.discards) > 0


@across(CanalGrande.reshuffle, cites=(Rule.TURN_UP, Rule.SPY, Rule.BONUS))
def empty_pile_is_remade(before: CanalGrande, after: CanalGrande) -> bool:
    """Within a phase the discards are shuffled only when a card is needed and the pile is empty."""
    if before.pile or (before.step is Step.DRAW and before.draws_left == 0):
        return False
    if before.reads(ActionPileEmpty.UNRULED):
        return after.stopped(ActionPileEmpty)
    return same(before.discards, after.pile) and not after.discards and not after.over


def traitor_is_done(before: CanalGrande, after: CanalGrande) -> bool:
    following = Step.RESOLVE if before.drawing is None else Step.DRAW
    if before.step is Step.LATE_THEFT:
        is_spent = same(before.waiting, after.waiting) and not after.kept_theft[before.taker]
    else:
        is_spent = gains(before.waiting, after.waiting, Card.TRAITOR, -1)
    return is_spent and after.step is following and not after.over


@across(CanalGrande.steal, cites=Rule.TRAITOR)
def traitor_takes_one_card(before: CanalGrande, after: CanalGrande, card: Card) -> bool:
    """A traitor takes one card from the other hand, and is discarded."""
    thief, victim = before.taker, other(before.taker)
    return (
        gains(before.hands[victim], after.hands[victim], card, -1)
        and gains(before.hands[thief], after.hands[thief], card, int(after.reads(StolenCard.KEPT)))
        and same(before.pile, after.pile)
        and traitor_is_done(before, after)
    )


@across(CanalGrande.nothing_to_steal, cites=Rule.TRAITOR)
def only_an_empty_hand_is_safe(before: CanalGrande, after: CanalGrande) -> bool:
    """A traitor takes nothing only when the other hand is empty."""
    if before.hands[other(before.taker)]:
        return False
    if before.reads(TraitorOnEmptyHand.UNRULED):
        return after.stopped(TraitorOnEmptyHand)
    return traitor_is_done(before, after)


@across(CanalGrande.draw, cites=(Rule.SPY, Rule.BONUS))
def drawn_card_joins_the_hand(before: CanalGrande, after: CanalGrande, card: Card) -> bool:
    """A district or gondola that is drawn goes to the hand, and counts as one of the draws."""
    return (
        gains(before.pile, after.pile, card, -1)
        and gains(before.hands[before.taker], after.hands[before.taker], card)
        and after.draws_left == before.draws_left - 1
    )


def goes_on(before: CanalGrande, after: CanalGrande, card: Card, stays: bool, counts: bool) -> bool:
    """A card that was shown `stays` to act or is discarded, and `counts` as a draw or not."""
    return (
        not after.over
        and gains(before.waiting, after.waiting, card, int(stays))
        and gains(before.discards, after.discards, card, int(not stays))
        and after.draws_left == before.draws_left - counts
        and after.step is (Step.STEAL if stays and card is Card.TRAITOR else Step.DRAW)
    )


def traitor_is_drawn(before: CanalGrande, after: CanalGrande, acts: bool, keeps: bool) -> bool:
    had_one = before.kept_theft[before.taker]
    is_kept = after.kept_theft[before.taker] == (had_one or keeps)
    return is_kept and goes_on(before, after, Card.TRAITOR, acts or (keeps and had_one), True)


@across(CanalGrande.draw_and_show, cites=(Rule.DRAWN_SPY, Rule.BONUS))
def drawn_persons_are_handled(before: CanalGrande, after: CanalGrande, card: Card) -> bool:
    """A drawn spy is replaced, and so is a Doge in the bonus. A drawn traitor, and a Doge that a
    spy draws, do what the reading says.
    """
    by_spy = before.drawing is Drawing.SPY
    if card is Card.TRAITOR and by_spy:
        if before.reads(DrawnTraitor.UNRULED):
            return after.stopped(DrawnTraitor)
        acts, keeps = before.reads(DrawnTraitor.ACTS_AT_ONCE), before.reads(DrawnTraitor.KEPT)
        return traitor_is_drawn(before, after, acts, keeps)
    if card is Card.TRAITOR:
        if before.reads(BonusTraitor.UNRULED):
            return after.stopped(BonusTraitor)
        acts, keeps = before.reads(BonusTraitor.ACTS_AT_ONCE), before.reads(BonusTraitor.KEPT)
        return traitor_is_drawn(before, after, acts, keeps)
    if card is Card.DOGE and by_spy:
        if before.reads(DrawnDoge.UNRULED):
            return after.stopped(DrawnDoge)
        votes = before.reads(DrawnDoge.CALLS_VOTE)
        return goes_on(before, after, card, votes, votes)
    return card in (Card.SPY, Card.DOGE) and goes_on(before, after, card, False, False)


def spy_is_done(before: CanalGrande, after: CanalGrande) -> bool:
    return after.step is Step.RESOLVE and gains(before.discards, after.discards, Card.SPY)


@across(CanalGrande.spy_has_drawn, cites=Rule.SPY)
def spy_leaves_after_its_draws(before: CanalGrande, after: CanalGrande) -> bool:
    """A spy is discarded after its 2 action cards, unless the reading gives it numbers too."""
    if before.draws_left > 0 or before.drawing is not Drawing.SPY:
        return False
    if before.reads(SpyDraws.FROM_EACH_PILE) and before.number_pile:
        return after.step is Step.DRAW_NUMBERS and after.draws_left == after.spy_cards
    return spy_is_done(before, after)


@across(CanalGrande.draw_number, cites=(Rule.SPY, Rule.NUMBERS))
def drawn_number_is_laid_out(before: CanalGrande, after: CanalGrande, card: Card) -> bool:
    """A spy's number cards are laid out, until there are 2 or their pile is empty."""
    if not gains(before.numbers[before.taker], after.numbers[before.taker], card):
        return False
    if before.draws_left > 1 and len(before.number_pile) > 1:
        return after.step is Step.DRAW_NUMBERS and after.draws_left == before.draws_left - 1
    return spy_is_done(before, after)
