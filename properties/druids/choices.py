"""Exactly which moves are open, and how likely each draw is."""

from models.druids.clauses import Rule
from models.druids.components import Gem, Place, Servant
from models.druids.questions import (
    OpeningPlaces,
    RefillDuty,
    RefillOrder,
    RefillServants,
    StartingServants,
)
from models.druids.rules import Druids
from models.druids.table import Step
from properties.druids.terms import gems_left, may_score
from verify import at_rest


@at_rest(cites=(Rule.ROW, Rule.NEW_PLACE))
def places_are_drawn_fairly(game: Druids) -> bool:
    """Each place in the supply is as likely as any other, unless the reading bars its colour."""
    if _is_at(game, Step.NEW_PLACE):
        return all(
            game.weight_of(Druids.replace_place, place) == game.supply.count(place)
            for place in Place
        )
    return not _is_at(game, Step.LAY_OUT) or all(
        game.weight_of(Druids.lay_out, place)
        == (0 if _is_barred(game, place) else game.supply.count(place))
        for place in Place
    )


@at_rest(cites=(Rule.GEMS, Rule.REFILL))
def gems_are_drawn_fairly(game: Druids) -> bool:
    """Each gem in the pile is as likely to be drawn as any other."""
    if _is_at(game, Step.DEAL):
        return all(game.weight_of(Druids.deal_gem, gem) == game.pile.count(gem) for gem in Gem)
    return not _is_at(game, Step.DRAW_GEM) or all(
        game.weight_of(Druids.draw_gem, gem) == game.pile.count(gem) for gem in Gem
    )


@at_rest(cites=Rule.SERVANTS)
def any_servant_can_start(game: Druids) -> bool:
    """Any servant of the reserve can start in the hand: by choice or by chance, as read."""
    reserve, is_drawn = game.reserves[game.mover], game.reads(StartingServants.DRAWN)
    return not _is_at(game, Step.PICK_SERVANTS) or all(
        game.is_legal(Druids.pick_servant, servant) == (servant in reserve and not is_drawn)
        and game.weight_of(Druids.deal_servant, servant) == (servant in reserve and is_drawn)
        for servant in Servant
    )


@at_rest(cites=(Rule.MAY_SCORE, Rule.THREE_CARDS, Rule.ONE_SERVANT))
def any_ripe_place_may_be_scored(game: Druids) -> bool:
    """A turn opens with the choice to pass or to score a ripe place: one's own only, if so read."""
    return not _is_at(game, Step.SCORE) or (
        game.is_legal(Druids.skip_scoring)
        and all(
            game.is_legal(Druids.score_place, at) == may_score(game, at)
            for at in range(game.row_length)
        )
    )


@at_rest(cites=(Rule.TWO_CARDS, Rule.FACE_DOWN, Rule.NOT_TWO_SERVANTS))
def any_card_may_go_to_any_place(game: Druids) -> bool:
    """Until two are laid, any card of the hand may go to any place, but for a second servant."""
    if not _is_at(game, Step.LAY):
        return True
    gems, servants = game.gems[game.mover], game.servants[game.mover]
    return game.laid < 2 and all(
        all(
            game.is_legal(Druids.lay_gem, gem, at) == (gem in gems and site.card is not None)
            for gem in Gem
        )
        and all(
            game.is_legal(Druids.lay_servant, servant, at)
            == (servant in servants and site.card is not None and not game.laid_servant)
            for servant in Servant
        )
        for at, site in enumerate(game.row)
    )


@at_rest(cites=Rule.REFILL)
def refill_offers_what_the_reading_allows(game: Druids) -> bool:
    """A short hand may take a gem if one is left, or a servant or nothing as the reading allows."""
    reserve = game.reserves[game.mover]
    if _is_at(game, Step.DRAW_SERVANT):
        return all(game.weight_of(Druids.draw_servant, one) == (one in reserve) for one in Servant)
    if not _is_at(game, Step.REFILL):
        return True
    has_gems = gems_left(game) > 0
    in_time = not (game.reads(RefillOrder.SERVANTS_FIRST) and game.drew_gem and has_gems)
    is_blind = game.reads(RefillServants.DRAWN) and len(reserve) >= 2
    return (
        game.is_legal(Druids.take_gem) == has_gems
        and game.is_legal(Druids.take_any_servant) == (in_time and is_blind)
        and game.is_legal(Druids.stop_refilling) == game.reads(RefillDuty.MAY_STOP)
        and all(
            game.is_legal(Druids.take_servant, one) == (one in reserve and in_time and not is_blind)
            for one in Servant
        )
    )


def _is_at(game: Druids, step: Step) -> bool:
    return game.step is step and not game.over


def _is_barred(game: Druids, place: Place) -> bool:
    repeats = any(site.card is place for site in game.row)
    return repeats and game.reads(OpeningPlaces.ONE_OF_EACH_COLOUR)
