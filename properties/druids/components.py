"""The box is complete, no servant is lost or made, and the places do not last."""

from models.druids.clauses import Rule
from models.druids.components import Gem, LaidServant, Place, Servant
from models.druids.questions import PlaceSupplyEmpty
from models.druids.rules import Druids
from models.druids.table import Step
from properties.druids.terms import OPENING, PAYOUT, gem_copies, place_copies, servant_copies
from verify import always, fact, lemma, sees


@fact(cites=(Rule.GEMS, Rule.SERVANTS, Rule.PLACE_COLOURS, Rule.PLAYERS, Rule.TRACK))
def box_is_complete(game: Druids) -> bool:
    """The game starts with every gem, servant and place in its pile, and with no points."""
    return (
        len(game.pile) == game.colours * game.gem_values
        and sum(gem.value for gem in game.pile) == game.all_gem_points
        and all(game.pile.count(gem) == gem_copies(game, gem) for gem in Gem)
        and all(game.supply.count(place) == place_copies(game, place) for place in Place)
        and all(len(reserve) == game.servant_values for reserve in game.reserves)
        and max(game.scores) == 0
    )


@fact(cites=(Rule.ROW, Rule.GEMS, Rule.SERVANTS, Rule.TRACK, Rule.REFILL, Rule.LAST_SCORING))
def numbers_are_the_sheets(game: Druids) -> bool:
    """With all six colours there are 54 gems and 12 places, and all numbers are the sheet's."""
    return game.colours < 6 or (
        (len(game.pile), len(game.supply), game.row_length) == (54, 12, 6)
        and all(len(reserve) == 6 for reserve in game.reserves)
        and (game.starting_gems, game.starting_servants, game.hand_size) == (4, 3, 7)
        and (game.ripe_size, game.last_scoring) == (3, 11)
        and (game.track_cards, game.card_spaces) == (6, 5)
    )


@fact(cites=(Rule.ROW, Rule.NEW_PLACE, Rule.LAST_SCORING))
def places_cannot_last(game: Druids) -> bool:
    """The 12 places cannot keep a row of six through 11 scorings: that takes 10 spares, not 6."""
    return len(game.supply) - game.row_length < game.last_scoring - 1


@always(cites=(Rule.SERVANTS, Rule.SERVANTS_RETURN))
def servants_are_conserved(game: Druids) -> bool:
    """Each servant is in its owner's hand, in its owner's reserve or at one place."""
    return all(
        sum(site.servants.count(laid) for site in game.row) + _at_home(game, laid)
        == (laid.owner < game.player_count) * servant_copies(game, Servant(laid.value))
        for laid in LaidServant
    )


@lemma(cites=Rule.LAST_SCORING)
def scorings_are_counted(game: Druids) -> bool:
    """No more places are set aside than were scored, and play stops at the last scoring."""
    under_way = int(game.step in PAYOUT and not game.over)
    return (
        len(game.scored_places) <= game.scorings - under_way
        and (game.over or game.scorings - under_way < game.last_scoring)
        and (game.step not in OPENING or game.scorings == 0)
    )


@lemma(cites=(Rule.ROW, Rule.NEW_PLACE), using=[scorings_are_counted])
def cards_lie_only_at_places(game: Druids) -> bool:
    """No card lies in a gap of the row, and a new place goes where a scored one has left a gap."""
    if game.step is Step.NEW_PLACE and not (game.supply or game.scored_places):
        return False
    return game.over or all(
        (site.card is not None or not (site.gems or site.servants))
        and (game.step is not Step.LAY_OUT or (site.card is None) == (at >= game.position))
        and (game.step is not Step.NEW_PLACE or at != game.position or site.card is None)
        and (game.step not in PAYOUT or at != game.position or site.card is not None)
        for at, site in enumerate(game.row)
    )


@always(cites=(Rule.ROW, Rule.NEW_PLACE), using=[cards_lie_only_at_places])
def row_is_full_while_places_last(game: Druids) -> bool:
    """A gap stays in the row only if the row may shrink, and only when no new place is left."""
    if game.over or game.step is Step.LAY_OUT:
        return True
    has_shrunk = game.reads(PlaceSupplyEmpty.ROW_SHRINKS) and not game.supply
    return all(
        site.card is not None or has_shrunk or (game.step is Step.NEW_PLACE and at == game.position)
        for at, site in enumerate(game.row)
    )


def _at_home(game: Druids, laid: LaidServant) -> int:
    servant = Servant(laid.value)
    return sum(
        game.servants[seat].count(servant) + game.reserves[seat].count(servant)
        for seat in game.seats
        if seat == laid.owner
    )


@always(cites=Rule.ROW)
def new_places_lie_face_down(game: Druids) -> bool:
    """Nobody sees the places that are not yet in the row."""
    return not any(sees(game, seat, "supply") for seat in game.seats)
