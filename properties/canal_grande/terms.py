"""Words that the properties share. They restate the sheet, and call none of the rules' helpers."""

from models.canal_grande.board import Step
from models.canal_grande.components import DISTRICTS, Card
from models.canal_grande.questions import BanLength, DistrictBan, GondolaWorth
from models.canal_grande.rules import CanalGrande
from verify import Bag, Row, Seat

Cards = Bag[Card] | Row[Card]

DIVIDING = (Step.TURN_UP, Step.TURN_UP_NUMBERS, Step.SPLIT, Step.LAY_OUT, Step.CHOOSE)
NO_OFFER_TAKEN = (Step.DEAL, *DIVIDING, Step.END_ROUND, Step.OFFER_BONUS, Step.NEW_PHASE)
BIDS_ON_TABLE = (Step.BID, Step.CLEAR_LOSER, Step.AWARD)
VOTING = (Step.CALL_VOTE, Step.CHALLENGE, Step.NAME_DISTRICT, *BIDS_ON_TABLE)


def other(seat: Seat) -> Seat:
    return 1 - seat


def copies(game: CanalGrande, card: Card) -> int:
    """How many of a card the box holds."""
    if card is Card.GONDOLA:
        return game.gondolas
    if card is Card.TRAITOR:
        return game.traitors
    if card is Card.SPY:
        return game.spies
    if card is Card.DOGE:
        return game.doges
    if card.number:
        return game.number_mix[card.number - 1]
    return game.district_cards * any(card is DISTRICTS[at] for at in range(game.districts))


def same(before: Cards, after: Cards) -> bool:
    return all(after.count(card) == before.count(card) for card in Card)


def gains(before: Cards, after: Cards, card: Card, number: int = 1) -> bool:
    """The zone has so many more of one card, and is otherwise the same."""
    return all(
        after.count(one) == before.count(one) + (number if one is card else 0) for one in Card
    )


def action_cards(zone: Cards) -> int:
    return sum(card.number == 0 for card in zone)


def number_cards(zone: Cards) -> int:
    return sum(card.number > 0 for card in zone)


def total(game: CanalGrande, seat: Seat) -> int:
    """The sum of a player's number cards."""
    laid = game.numbers[seat]
    return laid.count(Card.ONE) + 2 * laid.count(Card.TWO) + 3 * laid.count(Card.THREE)


def votes(game: CanalGrande, seat: Seat) -> int:
    """What a player's cards in the vote count."""
    gondolas = game.laid[seat].count(Card.GONDOLA) if game.reads(GondolaWorth.ONE) else 0
    return sum(game.laid[seat].count(card) for card in DISTRICTS) + gondolas


def may_pick(game: CanalGrande, seat: Seat, district: Card) -> bool:
    """The player holds the district, and no earlier vote of the round closes it."""
    closed = district in game.picked[seat] or (
        district in game.picked[other(seat)] and game.reads(DistrictBan.BOTH_PLAYERS)
    )
    reopened = district is not game.district and game.reads(BanLength.NEXT_VOTE)
    return district.is_district and district in game.hands[seat] and (reopened or not closed)


def may_challenge(game: CanalGrande, seat: Seat) -> bool:
    return any(may_pick(game, seat, card) for card in DISTRICTS)


def has_all_districts(game: CanalGrande, seat: Seat) -> bool:
    return all(DISTRICTS[at] in game.trophies[seat] for at in range(game.districts))


def has_set(game: CanalGrande, seat: Seat) -> bool:
    return max(game.trophies[seat].count(card) for card in DISTRICTS) >= game.full_set
