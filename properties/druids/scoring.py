"""Which place is scored, what its pool is, and who gets how much of it."""

from models.druids.clauses import Rule
from models.druids.components import Gem, Place
from models.druids.questions import (
    LoneServant,
    MatchingGems,
    PlaceSupplyEmpty,
    ScoringsPerTurn,
    ServantsReturn,
    ShortPool,
    TiedServants,
)
from models.druids.rules import Druids
from models.druids.table import Step
from properties.druids.components import cards_lie_only_at_places
from properties.druids.terms import PAYOUT, is_ripe, may_score
from verify import across, always

PAYING = (Druids.pay_servant, Druids.move_pawn, Druids.move_rear_card, Druids.lap)


@across(Druids.score_place, cites=(Rule.THREE_CARDS, Rule.ONE_SERVANT))
def only_a_ripe_place_is_scored(before: Druids, after: Druids, at: int) -> bool:
    """A scored place holds three cards or more, a servant among them: one's own, if so read."""
    return is_ripe(before, at) and may_score(before, at)


@across(Druids.score_place, cites=Rule.POOL, unless=[MatchingGems.ANY_OPEN_PLACE])
def pool_is_the_matching_gems(before: Druids, after: Druids, at: int) -> bool:
    """The pool is the sum of the gems at the place that have its colour, and of no others."""
    site = before.row[at]
    return after.pool == sum(gem.value for gem in site.gems if Place(gem.colour) is site.card)


@across(Druids.score_place, cites=Rule.POOL)
def pool_follows_the_reading(before: Druids, after: Druids, at: int) -> bool:
    """Gems of another colour count only if so read, and only if a place in the row has it."""
    site, is_wide = before.row[at], before.reads(MatchingGems.ANY_OPEN_PLACE)
    return after.pool == sum(
        gem.value
        for gem in site.gems
        if site.card is Place(gem.colour)
        or (any(other.card is Place(gem.colour) for other in before.row) and is_wide)
    )


@across(Druids.score_place, cites=(Rule.MAY_SCORE, Rule.LAST_SCORING))
def scoring_opens_a_payout(before: Druids, after: Druids, at: int) -> bool:
    """A scoring is counted, and opens a payout at the chosen place."""
    return (
        after.step is Step.PAY
        and after.position == at
        and after.scorings == before.scorings + 1
        and after.is_lone == (len(before.row[at].servants) == 1)
    )


@across(Druids.skip_scoring, cites=(Rule.MAY_SCORE, Rule.TURN))
def passing_leads_to_laying(before: Druids, after: Druids) -> bool:
    """A player who does not score goes on to lay cards."""
    return after.step is Step.LAY and after.mover == before.mover


@across(*PAYING, cites=(Rule.POOL_RUNS_OUT, Rule.MOVE_AT_ONCE))
def paid_plus_remaining_is_the_pool(before: Druids, after: Druids) -> bool:
    """Throughout a payout, the points paid and the points still to be paid add up to the same."""
    return (
        sum(after.scores) + after.owed + after.pool
        == sum(before.scores) + before.owed + before.pool
    )


@always(cites=Rule.LAST_TAKES_REST, unless=[LoneServant.OWN_VALUE])
def nothing_remains_of_the_pool(game: Druids) -> bool:
    """Once the last servant is paid, the pool is empty."""
    return game.step not in PAYOUT or game.pool == 0 or len(game.row[game.position].servants) > 0


@across(Druids.pay_servant, cites=(Rule.LOWEST_FIRST, Rule.RISING_ORDER, Rule.EARLIER_FIRST))
def servants_are_paid_in_order(before: Druids, after: Druids) -> bool:
    """The lowest servant is paid next, and of equal ones the earliest.

    Where the earliest of the highest takes the rest, it waits until it is alone.
    """
    waiting, turn = before.row[before.position].servants, before.next_to_pay()
    lowest, _ = before.lowest_waiting()  # Not trusted: the test below holds it to the column.
    all_equal = 1 < len(waiting) == sum(servant.value == lowest for servant in waiting)
    if all_equal and before.reads(TiedServants.EARLIER_TAKES_REST):
        return turn == 1
    return all(
        servant.value == lowest if at == turn else at > turn or servant.value > lowest
        for at, servant in enumerate(waiting)
    )


@across(Druids.pay_servant, cites=Rule.RISING_ORDER)
def one_servant_is_paid_at_a_time(before: Druids, after: Druids) -> bool:
    """The servant whose turn it is leaves the column, and its owner is the one to be paid."""
    waiting, left = before.row[before.position].servants, after.row[before.position].servants
    paid = waiting[before.next_to_pay()]
    return (
        len(left) == len(waiting) - 1
        and paid not in left
        and after.payee == paid.owner
        and after.step is Step.WALK
    )


@across(Druids.pay_servant, cites=(Rule.LOWEST_FIRST, Rule.LAST_TAKES_REST))
def only_the_last_gets_more(before: Druids, after: Druids) -> bool:
    """Only the last servant can earn more than its value."""
    return after.owed <= _value_paid(before) or not after.row[before.position].servants


@across(Druids.pay_servant, cites=(Rule.LOWEST_FIRST, Rule.LAST_TAKES_REST, Rule.POOL_RUNS_OUT))
def each_servant_earns_its_share(before: Druids, after: Druids) -> bool:
    """A servant earns its value while the pool lasts, and the last one earns the rest."""
    value, pool = _value_paid(before), before.pool
    if after.row[before.position].servants:
        is_skipped = pool < value and before.reads(ShortPool.PASSED_OVER)
        return after.owed == (0 if is_skipped else min(value, pool))
    is_capped = before.is_lone and before.reads(LoneServant.OWN_VALUE)
    return after.owed == (min(value, pool) if is_capped else pool)


@across(Druids.pay_servant, cites=Rule.SERVANTS_RETURN)
def paid_servant_goes_home(before: Druids, after: Druids) -> bool:
    """A paid servant goes to its owner's reserve, or to the hand if so read, never the other."""
    if before.reads(ServantsReturn.HAND):
        return all(len(after.reserves[seat]) == len(before.reserves[seat]) for seat in after.seats)
    return all(len(after.servants[seat]) == len(before.servants[seat]) for seat in after.seats)


@across(
    Druids.clear_place,
    cites=(Rule.GEMS_DISCARDED, Rule.NEW_PLACE),
    using=[cards_lie_only_at_places],
)
def scored_place_is_cleared(before: Druids, after: Druids) -> bool:
    """When all its servants are paid, a place is set aside and all its gems are discarded."""
    site = before.row[before.position]
    return (
        not site.servants
        and after.row[before.position].card is None
        and len(after.scored_places) == len(before.scored_places) + 1
        and all(gem in after.discards for gem in Gem if gem in site.gems)
        and (after.over or after.step is Step.NEW_PLACE)
    )


@across(Druids.replace_place, cites=(Rule.NEW_PLACE, Rule.TURN))
def new_place_fills_the_gap(before: Druids, after: Druids, place: Place) -> bool:
    """A new place goes where the scored one lay, and the turn goes on as the reading says."""
    return after.row[before.position].card is place and _turn_goes_on(after)


@across(Druids.run_out_of_places, cites=Rule.NEW_PLACE)
def empty_supply_follows_the_reading(before: Druids, after: Druids) -> bool:
    """With no new place left the row shrinks, the scored places are reused, or the game stops."""
    if before.supply or after.over != before.reads(PlaceSupplyEmpty.UNRULED):
        return False
    if before.reads(PlaceSupplyEmpty.RESHUFFLE):
        return after.step is Step.NEW_PLACE and not after.scored_places
    return after.over or (not after.supply and _turn_goes_on(after))


def _turn_goes_on(game: Druids) -> bool:
    return game.step is (Step.LAY if game.reads(ScoringsPerTurn.ONE) else Step.SCORE)


def _value_paid(before: Druids) -> int:
    return before.row[before.position].servants[before.next_to_pay()].value
