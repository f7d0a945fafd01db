"""The components, where they may lie, and the deal."""

from models.canal_grande.board import Step
from models.canal_grande.clauses import Rule
from models.canal_grande.components import DISTRICTS, NUMBERS, Card
from models.canal_grande.rules import CanalGrande
from properties.canal_grande.terms import action_cards, copies, gains, number_cards, other, same
from verify import across, always, fact, lemma, sees


@fact(cites=(Rule.ACTION_CARDS, Rule.NUMBER_CARDS, Rule.TWO_PILES))
def piles_are_complete(game: CanalGrande) -> bool:
    """At full size the piles start with 52 action cards and 14 number cards, of every value."""
    persons = (game.spies, game.traitors, game.doges)
    others = (game.districts, game.district_cards, game.gondolas, game.number_cards)
    return (persons, others) != ((3, 7, 6), (6, 5, 6, 14)) or (
        action_cards(game.pile) == len(game.pile) == 52
        and number_cards(game.number_pile) == len(game.number_pile) == 14
        and all(card in game.number_pile for card in NUMBERS)
        and all(
            game.pile.count(card) + game.number_pile.count(card) == copies(game, card)
            for card in Card
        )
    )


@always(cites=(Rule.TWO_PILES, Rule.NUMBERS, Rule.DISTRICTS, Rule.GONDOLAS))
def cards_keep_to_their_places(game: CanalGrande) -> bool:
    """Action and number cards never mix in a pile. Hands and bids hold only districts and
    gondolas, trophies are districts, and only traitors, spies and Doges wait to act.
    """
    return (
        game.district.is_district
        and all(card.number == 0 for card in game.pile)
        and all(card.number == 0 for card in game.discards)
        and all(card.number > 0 for card in game.number_pile)
        and (game.step is Step.TAKE or all(card.is_person for card in game.waiting))
        and all(
            all(card.is_held for card in game.hands[seat])
            and all(card.is_held for card in game.laid[seat])
            and all(card.number > 0 for card in game.numbers[seat])
            and all(card.is_district for card in game.trophies[seat])
            for seat in game.seats
        )
    )


@lemma(cites=Rule.STARTING_HANDS)
def deal_is_under_way(game: CanalGrande) -> bool:
    """During the deal seat 0 is served first, and all other cards are in their piles."""
    first, second = game.hands[0], game.hands[1]
    return game.step is not Step.DEAL or (
        game.divider == 0
        and len(first) <= game.starting_hand
        and len(second) < game.starting_hand
        and (game.taker == 1) == (len(first) == game.starting_hand)
        and (game.taker == 1 or not second)
        and all(card.is_district for card in first)
        and all(card.is_district for card in second)
        and all(first.count(card) + second.count(card) <= game.starters for card in DISTRICTS)
        and all(
            game.pile.count(card) + first.count(card) + second.count(card) == copies(game, card)
            for card in DISTRICTS
        )
        and len(game.number_pile) == game.number_cards
    )


@across(
    CanalGrande.deal,
    cites=(Rule.STARTING_HANDS, Rule.REST_TO_PILE, Rule.FIRST_ROLES),
    using=[deal_is_under_way],
)
def starting_hands_are_dealt(before: CanalGrande, after: CanalGrande, card: Card) -> bool:
    """Each player is dealt 4 district cards, no district more than twice; then seat 0 divides."""
    seat = before.taker
    done = all(len(after.hands[one]) == after.starting_hand for one in after.seats)
    return (
        card.is_district
        and after.hands[0].count(card) + after.hands[1].count(card) <= after.starters
        and gains(before.hands[seat], after.hands[seat], card)
        and same(before.hands[other(seat)], after.hands[other(seat)])
        and after.step is (Step.TURN_UP if done else Step.DEAL)
        and after.divider == 0
    )


@always(cites=Rule.FACE_DOWN)
def piles_lie_face_down(game: CanalGrande) -> bool:
    """Nobody sees into either pile."""
    return not any(sees(game, s, "pile") or sees(game, s, "number_pile") for s in game.seats)
