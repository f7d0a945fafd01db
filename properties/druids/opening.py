"""The set-up."""

from models.druids.clauses import Rule
from models.druids.components import Gem, Place, Servant
from models.druids.rules import Druids
from models.druids.table import Step
from properties.druids.terms import OPENING
from verify import Seat, across, always


@always(cites=(Rule.GEMS, Rule.SERVANTS))
def hands_are_dealt_in_turn(game: Druids) -> bool:
    """Seat by seat everyone gets four gems from the pile, and then three servants."""
    if game.step not in OPENING:
        return True
    dealt = sum(len(held) for held in game.gems)
    return (
        len(game.pile) + dealt == game.colours * game.gem_values
        and (game.step is not Step.LAY_OUT or game.mover == 0)
        and all(
            _has_got(game, seat, len(game.gems[seat]), game.starting_gems, Step.DEAL)
            and _has_got(
                game, seat, len(game.servants[seat]), game.starting_servants, Step.PICK_SERVANTS
            )
            and len(game.servants[seat]) + len(game.reserves[seat]) == game.servant_values
            for seat in game.seats
        )
    )


@across(Druids.lay_out, cites=Rule.ROW)
def row_is_laid_out(before: Druids, after: Druids, place: Place) -> bool:
    """The row is filled from one end to the other, and then the gems are dealt."""
    is_last = before.position == before.row_length - 1
    return (
        after.row[before.position].card is place
        and after.position == (0 if is_last else before.position + 1)
        and after.step is (Step.DEAL if is_last else Step.LAY_OUT)
    )


@across(Druids.deal_gem, Druids.draw_gem, cites=(Rule.GEMS, Rule.REFILL))
def drawn_gem_goes_to_the_hand(before: Druids, after: Druids, gem: Gem) -> bool:
    """A gem that is dealt or drawn goes from the pile to the player's own hand."""
    return gem in before.pile and gem not in after.pile and gem in after.gems[before.mover]


@across(
    Druids.pick_servant,
    Druids.deal_servant,
    Druids.take_servant,
    Druids.draw_servant,
    cites=(Rule.SERVANTS, Rule.REFILL),
)
def taken_servant_goes_to_the_hand(before: Druids, after: Druids, servant: Servant) -> bool:
    """A servant that is taken goes from the player's own reserve to that player's hand."""
    seat = before.mover
    return (
        servant in before.reserves[seat]
        and servant not in after.reserves[seat]
        and servant in after.servants[seat]
    )


@across(Druids.pick_servant, Druids.deal_servant, cites=Rule.TURN, using=[hands_are_dealt_in_turn])
def play_starts_with_full_hands(before: Druids, after: Druids) -> bool:
    """When everyone has four gems and three servants, and not before, seat 0 starts a turn."""
    ready = all(
        len(after.gems[seat]) == after.starting_gems
        and len(after.servants[seat]) == after.starting_servants
        for seat in after.seats
    )
    if ready:
        return after.step is Step.SCORE and after.mover == 0
    return after.step is Step.PICK_SERVANTS


def _has_got(game: Druids, seat: Seat, cards: int, due: int, dealt_in: Step) -> bool:
    if game.step is dealt_in and seat == game.mover:
        return cards < due
    is_served = seat < game.mover if game.step is dealt_in else game.step.value > dealt_in.value
    return cards == (due if is_served else 0)
