"""The end of a round and of a phase, and when the number pile can run out."""

from models.canal_grande.board import Drawing, Step
from models.canal_grande.clauses import End, Rule
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import (
    BonusDuty,
    BonusOnTie,
    BonusTiming,
    NumberPileEmpty,
    Stalemate,
)
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.stages import STAGES
from properties.canal_grande.terms import other, same, total
from verify import across, always, fact


def limit_is_reached(game: CanalGrande) -> bool:
    return total(game, 0) >= game.phase_limit or total(game, 1) >= game.phase_limit


def numbers_run_out(game: CanalGrande) -> bool:
    """A round is over, the phase is not, and the number pile cannot serve another round."""
    is_short = len(game.number_pile) < game.round_numbers
    return game.step is Step.END_ROUND and is_short and not limit_is_reached(game)


def draws_bonus(game: CanalGrande) -> bool:
    is_bonus = game.step is Step.DRAW and game.drawing is Drawing.BONUS
    return is_bonus and game.draws_left == game.bonus_cards


def gets_bonus(game: CanalGrande) -> bool:
    return game.step is Step.OFFER_BONUS if game.reads(BonusDuty.MAY_DECLINE) else draws_bonus(game)


@across(
    CanalGrande.end_round, cites=(Rule.NEXT_ROUND, Rule.ROLES, Rule.PHASE_END, Rule.BONUS, Rule.TIE)
)
def phase_ends_at_ten(before: CanalGrande, after: CanalGrande) -> bool:
    """After a round the roles swap, unless a sum is 10 or more or the numbers run out. Then the
    phase ends, and the lower sum, if there is one, gets the bonus. A tie is as the reading says.
    """
    if numbers_run_out(before) and before.reads(NumberPileEmpty.UNRULED):
        return after.stopped(NumberPileEmpty)
    if after.over:
        return False
    if not limit_is_reached(before) and not numbers_run_out(before):
        return after.step is Step.TURN_UP and after.divider == other(before.divider)
    if total(before, 0) == total(before, 1):
        if before.reads(BonusOnTie.NOBODY):
            return after.step is Step.NEW_PHASE
        return after.taker == 0 and gets_bonus(after)
    return total(before, after.taker) < total(before, other(after.taker)) and gets_bonus(after)


@across(CanalGrande.end_round, cites=(Rule.BONUS, Rule.SHUFFLE))
def shuffle_follows_the_bonus(before: CanalGrande, after: CanalGrande) -> bool:
    """The discards stay where they are for the bonus, unless the reading shuffles them in first."""
    if not after.over and gets_bonus(after) and before.reads(BonusTiming.AFTER_SHUFFLE):
        return not after.discards
    return same(before.discards, after.discards)


@across(CanalGrande.take_bonus, cites=Rule.BONUS)
def bonus_is_three_cards(before: CanalGrande, after: CanalGrande) -> bool:
    """A player who may decline the bonus, and does not, draws all 3 cards."""
    return draws_bonus(after) and after.taker == before.taker


@across(CanalGrande.bonus_is_drawn, CanalGrande.decline_bonus, cites=Rule.BONUS)
def new_phase_follows_the_bonus(before: CanalGrande, after: CanalGrande) -> bool:
    """The new phase begins once the bonus is declined, or every card of it is drawn. Where both
    players get one, the second follows the first.
    """
    is_drawn = before.draws_left == 0 and before.drawing is Drawing.BONUS
    if not is_drawn and before.step is not Step.OFFER_BONUS:
        return False
    if before.taker == 0 and total(before, 0) == total(before, 1):
        return after.taker == 1 and gets_bonus(after)
    return after.step is Step.NEW_PHASE


@across(CanalGrande.new_phase, cites=(Rule.PHASES, Rule.GAME_END))
def stalemate_is_a_draw_if_so_read(before: CanalGrande, after: CanalGrande) -> bool:
    """Where a stalemate is a draw, no phase begins without a district card in some hand."""
    held = sum(before.hands[0].count(card) + before.hands[1].count(card) for card in DISTRICTS)
    return after.ended(End.STALEMATE) == (held == 0 and before.reads(Stalemate.DRAW))


@across(CanalGrande.new_phase, cites=(Rule.HIGHER_DIVIDES, Rule.TIE))
def higher_sum_divides_next(before: CanalGrande, after: CanalGrande) -> bool:
    """The higher sum divides first in the new phase. On a tie the roles swap."""
    if total(before, 0) == total(before, 1):
        return after.divider == other(before.divider)
    return total(before, after.divider) > total(before, other(after.divider))


@across(cites=Rule.ROLES)
def roles_change_only_between_rounds(before: CanalGrande, after: CanalGrande) -> bool:
    """The divider stays the same until the next round begins."""
    is_between = before.step in (Step.DEAL, Step.END_ROUND, Step.NEW_PHASE)
    return after.divider == before.divider or (is_between and after.step is Step.TURN_UP)


@across(
    CanalGrande.new_phase,
    cites=(Rule.SHUFFLE, Rule.HANDS_STAY),
    using=STAGES,
)
def new_phase_starts_afresh(before: CanalGrande, after: CanalGrande) -> bool:
    """A new phase has the discards and all number cards back in their piles, and the same hands."""
    return (
        after.step is Step.TURN_UP
        and len(after.number_pile) == after.number_cards
        and all(
            after.pile.count(card) == before.pile.count(card) + before.discards.count(card)
            for card in Card
        )
        and all(
            same(before.hands[seat], after.hands[seat]) and total(after, seat) == 0
            for seat in after.seats
        )
    )


def is_low_mix(game: CanalGrande, ones: int, twos: int) -> bool:
    """Whether the lowest 12 of the 14 number cards fit into two sums below 10."""
    cards = game.number_cards - game.round_numbers + 1
    lowest = cards + max(cards - ones, 0) + max(cards - ones - twos, 0)
    return lowest <= 2 * (game.phase_limit - 1)


@always(cites=(Rule.NUMBER_CARDS, Rule.TURN_UP, Rule.PHASE_END), using=STAGES)
def only_low_mixes_run_out(game: CanalGrande) -> bool:
    """The number pile runs out only if the lowest 12 number cards add up to 18 or less."""
    return not numbers_run_out(game) or is_low_mix(game, game.number_mix[0], game.number_mix[1])


@fact(cites=(Rule.NUMBER_CARDS, Rule.PHASE_END))
def nineteen_mixes_are_low(game: CanalGrande) -> bool:
    """At full size 19 of the 78 mixes are that low, and none that adds up to 25 or more."""
    cards = game.number_cards
    mixes = low = highest = 0
    for ones in range(1, cards):
        for twos in range(1, cards):
            if ones + twos < cards:
                mixes += 1
                if is_low_mix(game, ones, twos):
                    low += 1
                    highest = max(highest, 3 * cards - 2 * ones - twos)
    is_full_size = (cards, game.round_numbers, game.phase_limit) == (14, 3, 10)
    return not is_full_size or (mixes, low, highest) == (78, 19, 24)
