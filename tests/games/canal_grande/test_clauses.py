"""A scenario for each sentence of the sheet, with the outcome worked out from the sheet."""

from collections import Counter

import pytest

from models.canal_grande.clauses import Rule
from models.canal_grande.components import DISTRICTS, Offer
from tests.games.canal_grande.tables import (
    DOGE,
    GONDOLA,
    ONE,
    SPY,
    THREE,
    TRAITOR,
    TWO,
    A,
    B,
    C,
    Canal,
    D,
    E,
    F,
    Table,
    cards,
)
from verify import VerifyError
from verify.engines.reference.view import view

SCENARIOS = {}


def shows(*clauses):
    def note(test):
        SCENARIOS.update(dict.fromkeys(clauses, test))
        return test

    return note


def test_every_clause_has_a_scenario():
    assert [clause.id for clause in Rule if clause not in SCENARIOS] == []


@shows(Rule.ACTION_CARDS, Rule.NUMBER_CARDS, Rule.TWO_PILES)
def test_the_two_piles_hold_the_whole_box():
    game = Table().game
    persons = {GONDOLA: 6, TRAITOR: 7, SPY: 3, DOGE: 6}
    assert Counter(game.pile) == dict.fromkeys(DISTRICTS, 5) | persons
    assert Counter(game.number_pile) == {ONE: 5, TWO: 5, THREE: 4}


@shows(Rule.STARTING_HANDS, Rule.REST_TO_PILE)
def test_hands_come_from_two_cards_of_each_district_and_the_rest_joins_the_pile():
    table = Table()
    assert table.can(Canal.deal) == list(DISTRICTS)
    assert table.each(Canal.deal, A, B, C, D, A).can(Canal.deal) == [B, C, D, E, F]
    table.each(Canal.deal, E, E, F)
    assert (table.hand(0), table.hand(1)) == (cards(A, B, C, D), cards(A, E, E, F))
    assert [table.game.pile.count(card) for card in DISTRICTS] == [3, 4, 4, 4, 3, 4]


@shows(Rule.FACE_DOWN, Rule.SHUFFLE_NUMBERS)
def test_a_player_sees_neither_pile_nor_the_other_hand_and_any_number_can_come_up():
    table = Table().deal()
    seen = {area.label: str(area) for area in view(table._engine.shape, table.game, 0).areas}
    assert seen["action pile"] == "44 × face-down action card"
    assert seen["number pile"] == "14 × face-down number card"
    assert seen["hand, seat 0"] == "2 × San Marco, 2 × Castello"
    assert seen["hand, seat 1"] == "4 × face-down action card"
    assert table.turn_up(A, B, C, D, E).can(Canal.turn_up_number) == [ONE, TWO, THREE]


@shows(Rule.START_PLAYER, Rule.FIRST_ROLES, Rule.TURN_UP, Rule.SPLIT)
def test_the_start_player_splits_five_and_three_cards_in_one_of_254_ways():
    table = Table().deal().turn_up(A, A, SPY, DOGE, E)
    assert table.can(Canal.turn_up) == []
    splits = table.turn_up(ONE, ONE, TWO).can(Canal.split)
    assert (table.mover, len(splits)) == (0, 254)
    assert {len(first) for first in splits} == set(range(1, 8))
    game = table.play(Canal.split, frozenset({2, 3, 8})).game
    assert Counter(game.first_offer) == cards(A, SPY, TWO)
    assert Counter(game.second_offer) == cards(A, DOGE, E, ONE, ONE)
    assert table.mover == 1


@shows(Rule.CHOOSE, Rule.OTHER_OFFER_WAITS)
def test_the_other_offer_waits_while_the_chooser_acts():
    table = Table().hands([], [A]).turn_up(B, B, C, C, DOGE, ONE, ONE, TWO)
    table.play(Canal.split, frozenset({1, 2, 6})).play(Canal.choose, Offer.SECOND)
    assert (table.mover, table.hand(1), table.hand(0)) == (1, cards(A, C, C), cards())
    assert Counter(table.game.second_offer) == cards(B, B, ONE)


@shows(Rule.NUMBERS, Rule.DISTRICTS, Rule.GONDOLAS, Rule.DIVIDER_FOLLOWS)
def test_both_players_lay_out_numbers_and_pick_up_districts_and_gondolas():
    table = Table().hands().offers([A, GONDOLA, THREE], [B, B, GONDOLA, ONE, TWO])
    assert (table.hand(0), table.hand(1)) == (cards(B, B, GONDOLA), cards(A, GONDOLA))
    assert [list(laid) for laid in table.game.numbers] == [[ONE, TWO], [THREE]]


@shows(Rule.TRAITOR)
def test_a_traitor_takes_a_card_that_is_already_in_the_other_hand():
    table = Table().hands([A, GONDOLA]).offers([TRAITOR], [B, B, B, B])
    assert (table.mover, table.can(Canal.steal)) == (None, [A, GONDOLA])
    table.play(Canal.steal, GONDOLA)
    assert (table.hand(0), table.hand(1)) == (cards(A, B, B, B, B), cards(GONDOLA))
    assert table.discards == cards(TRAITOR)


@shows(Rule.SPY)
def test_each_spy_draws_two_cards_and_is_then_discarded():
    table = Table().hands().offers([SPY, SPY]).play(Canal.draw, A)
    assert table.discards == cards()
    table.each(Canal.draw, GONDOLA, B, B)
    assert (table.hand(1), table.discards) == (cards(A, GONDOLA, B, B), cards(SPY, SPY))
    assert table.can(Canal.draw) == []


@shows(Rule.DRAWN_SPY)
def test_a_drawn_spy_brings_one_card_and_not_two():
    table = Table().hands().offers([SPY]).play(Canal.draw_and_show, SPY).each(Canal.draw, A, B)
    assert (table.hand(1), table.discards) == (cards(A, B), cards(SPY, SPY))
    assert table.can(Canal.draw) == []


@shows(Rule.DOGE, Rule.VOTE, Rule.NAME_DISTRICT, Rule.OPENING_BID)
def test_the_owner_of_a_doge_opens_a_vote_with_a_card_from_the_hand():
    table = Table().hands([C], [A, GONDOLA]).offers([DOGE, B])
    assert (table.mover, table.can(Canal.challenge)) == (1, [A, B])
    table.play(Canal.challenge, B)
    assert (list(table.game.laid[1]), list(table.game.waiting)) == ([B], [DOGE])
    assert table.can(Canal.pass_vote) == []


@shows(Rule.HAND_OVER)
def test_without_a_district_card_the_opponent_challenges():
    table = Table().hands([C], [GONDOLA]).offers([DOGE])
    assert (table.mover, table.can(Canal.challenge)) == (0, [C])
    assert table.win(C).game.scores == (1, 0)


@shows(Rule.PASS_OR_RAISE)
def test_a_raise_must_beat_the_bid_and_not_just_match_it():
    table = Table().vote([A, A], [A, A]).bid(A)
    assert (table.mover, table.can(Canal.lay_card), table.can(Canal.pass_vote)) == (0, [], [True])
    table = Table().vote([A], [A, A]).bid().play(Canal.lay_card)
    assert table.can(Canal.stop) == table.can(Canal.pass_vote) == []
    assert table.bid(A).mover == 1


@shows(Rule.REINFORCE)
def test_a_gondola_follows_a_district_card_and_carries_one_other_district():
    table = Table().vote([A, A], [A, GONDOLA, B, B, C]).bid(A)
    with pytest.raises(VerifyError, match="a card of the district must come first"):
        table.play(Canal.lay_gondola, B)
    assert table.play(Canal.lay_card).can(Canal.lay_gondola) == [B]
    assert table.play(Canal.lay_gondola, B).can(Canal.add_passenger) == [B]
    assert table.bid(B).concede().game.scores == (1, 0)


@shows(Rule.VOTE_WINNER)
def test_the_winner_keeps_one_card_and_discards_the_rest_with_the_doge():
    table = Table().vote([A, A, GONDOLA, B, C]).bid(A, (GONDOLA, B)).concede()
    assert (list(table.game.trophies[1]), table.hand(1)) == ([A], cards(C))
    assert table.discards == cards(A, GONDOLA, B, DOGE)


@shows(Rule.VOTE_LOSER)
def test_the_loser_loses_the_first_card_and_the_gondola():
    table = Table().vote([A, A, GONDOLA, B], [A, A, A, GONDOLA, C]).bid(A, (GONDOLA, B))
    table.bid(A, A, A, (GONDOLA, C)).concede()
    assert (table.hand(1), table.game.scores) == (cards(A, B), (1, 0))
    assert table.discards == cards(A, GONDOLA) + cards(A, A, GONDOLA, C, DOGE)


@shows(Rule.OTHER_DISTRICT)
def test_a_district_is_closed_for_the_round_and_open_again_in_the_next():
    table = Table().vote([A, A, B], doges=2).bid().concede()
    assert table.can(Canal.challenge) == [B]
    table.win(B).offers([A, DOGE])
    assert A in table.can(Canal.challenge)


@shows(Rule.PHASES, Rule.ROLES, Rule.NEXT_ROUND)
def test_the_roles_swap_after_each_round_of_a_phase():
    table = Table().hands()
    assert [table.offers([A]).game.divider for _ in range(2)] == [1, 0]
    assert sum(map(len, table.game.numbers)) == 6


@shows(Rule.PHASE_END)
def test_a_sum_of_ten_ends_the_phase_and_nine_does_not():
    assert Table().hands().sums([THREE] * 3, [ONE]).can(Canal.draw) == []
    assert A in Table().hands().sums([THREE] * 3 + [ONE], [ONE]).can(Canal.draw)


@shows(Rule.BONUS)
def test_the_lower_sum_draws_three_cards_and_replaces_doges_and_spies():
    table = Table().hands().sums([THREE] * 4, [ONE])
    table.each(Canal.draw_and_show, DOGE, SPY).each(Canal.draw, A, A)
    assert table.discards == cards(DOGE, SPY)
    assert table.play(Canal.draw, B).hand(1) == cards(A, A, B)
    assert table.can(Canal.draw) == []


@shows(Rule.HIGHER_DIVIDES)
@pytest.mark.parametrize(("first", "divider"), [([ONE, ONE], 1), ([THREE] * 4, 0)])
def test_the_higher_sum_divides_next(first, divider):
    table = Table().hands().sums(first, [TWO] * 5).each(Canal.draw, A, A, A)
    assert table.game.divider == divider


@shows(Rule.TIE)
def test_on_a_tie_the_roles_swap_and_nobody_draws():
    table = Table().hands().sums([THREE] * 3 + [ONE], [TWO] * 5)
    assert (table.game.divider, table.hand(1), len(table.game.number_pile)) == (1, cards(), 14)


@shows(Rule.SHUFFLE, Rule.HANDS_STAY, Rule.TROPHIES_STAY)
def test_a_new_phase_returns_discards_and_numbers_but_not_hands_or_trophies():
    table = Table().vote([A, A, B]).bid(A).concede()
    game = table.offers([THREE] * 3).each(Canal.draw, C, C, C).game
    assert (len(game.discards), len(game.number_pile), len(game.numbers[0])) == (0, 14, 0)
    assert (game.pile.count(DOGE), game.pile.count(A), list(game.trophies[1])) == (6, 4, [A])
    assert table.hand(1) >= cards(B, C, C, C)


@shows(Rule.GAME_END)
@pytest.mark.parametrize(
    ("trophies", "ending"),
    [
        ([B, C, D, E, F], "six-districts"),
        ([A, A, A], "four-of-a-district"),
        ([A, A, B, C, D, E], None),
    ],
)
def test_a_winning_set_ends_the_game_with_a_doge_still_waiting(trophies, ending):
    table = Table().vote([A, B], doges=2)
    table.put(table.game.trophies[1], *trophies).bid().concede()
    assert (table.ending, table.winners) == (ending, [1] if ending else [])


@shows(Rule.GAME_END)
def test_the_winning_set_beats_more_trophies():
    table = Table().vote([A])
    table.put(table.game.trophies[0], B, B, B, C, C, C).put(table.game.trophies[1], A, A, A)
    assert (table.bid().concede().game.scores, table.winners) == ((6, 4), [1])
