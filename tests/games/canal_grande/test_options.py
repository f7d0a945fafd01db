"""For each question, one situation, and what each option makes of it."""

from dataclasses import replace

import pytest

from models.canal_grande import questions as q
from tests.games.canal_grande.tables import (
    DOGE,
    GONDOLA,
    ONE,
    SPY,
    THREE,
    TRAITOR,
    A,
    B,
    C,
    Canal,
    Table,
    cards,
)
from verify.engines.reference.replay import replay
from verify.results import trace_file

STOPS = object()
SITUATIONS = {}


def settles(question, *outcomes, mix=(5, 5, 4)):
    """The situation gives these outcomes, in the order of the options."""

    def note(situation):
        for option, outcome in zip(question, outcomes, strict=True):
            SITUATIONS[option] = situation, outcome, mix

    return note


@settles(q.OfferOrder, ([], [A]), ([TRAITOR, DOGE], []))
def traitor_and_doge(table):
    table.hands([A], [B]).offers([DOGE, TRAITOR])
    return table.can(Canal.act_next), table.can(Canal.steal)


@settles(q.StolenCard, (cards(A), cards(TRAITOR)), (cards(), cards(A, TRAITOR)))
def card_is_stolen(table):
    table.hands([A]).offers([TRAITOR]).play(Canal.steal, A)
    return table.hand(1), table.discards


@settles(q.TraitorOnEmptyHand, cards(TRAITOR), STOPS)
def nothing_to_steal(table):
    return table.hands().offers([TRAITOR]).discards


@settles(q.SpyDraws, [], [THREE, THREE])
def spy_has_two_action_cards(table):
    table.hands().offers([SPY]).each(Canal.draw, A, B)
    while table.can(Canal.draw_number):
        table.play(Canal.draw_number, THREE)
    return list(table.game.numbers[1])


@settles(q.DrawnTraitor, ([A], 1, False), ([], 1, False), ([], 1, True), STOPS)
def spy_draws_a_traitor(table):
    table.hands([A]).offers([SPY]).play(Canal.draw_and_show, TRAITOR)
    return table.can(Canal.steal), table.game.draws_left, table.game.kept_theft[1]


@settles(q.DrawnDoge, ([SPY, DOGE], 1), ([SPY], 2), STOPS)
def spy_draws_a_doge(table):
    game = table.hands().offers([SPY]).play(Canal.draw_and_show, DOGE).game
    return list(game.waiting), game.draws_left


@settles(q.ActionPileEmpty, (51, 0), STOPS)
def last_action_card_is_turned_up(table):
    game = table.hands().game
    table.put(game.discards, *list(game.pile)[1:]).turn_up(A)
    return len(table.game.pile), len(table.game.discards)


@settles(q.OnlyBannedDistricts, [B], [], STOPS)
def owner_holds_only_the_last_district(table):
    return table.vote([A, A], [B], doges=2).bid().concede().can(Canal.challenge)


@settles(q.NoChallenger, cards(DOGE), STOPS)
def nobody_holds_a_district(table):
    return table.hands([GONDOLA]).offers([DOGE]).discards


@settles(q.DistrictBan, [B], [A, B])
def divider_votes_after_the_chooser(table):
    return table.hands([A], [A]).offers([DOGE], [DOGE, B, B, B]).win(A).can(Canal.challenge)


@settles(q.BanLength, [C], [A, C])
def third_vote(table):
    return table.vote([A, A, B, B, C], doges=3).bid().concede().win(B).can(Canal.challenge)


@settles(q.Raising, (0, 0), (1, 0))
def defender_raises(table):
    return table.vote([A, A, A], [A, A]).bid().bid(A, A).game.scores


@settles(q.GondolaWorth, [], [True])
def card_and_gondola_against_two(table):
    return table.vote([A, A], [A, GONDOLA, B]).bid(A).can(Canal.lay_card)


@settles(q.GondolaCount, [C], [])
def second_gondola(table):
    table.vote([A, GONDOLA, GONDOLA, B, C]).play(Canal.lay_gondola, B)
    return table.can(Canal.lay_gondola)


@settles(q.GondolaInOpening, [B], [])
def gondola_for_the_opening_bid(table):
    return table.vote([A, GONDOLA, B]).can(Canal.lay_gondola)


@settles(q.CardBeforeGondola, [B], [])
def raise_without_a_district_card(table):
    return table.vote([A, GONDOLA, B, B], [A, A]).bid().bid(A, A).can(Canal.lay_gondola)


@settles(q.LatePassengers, [], [B])
def passengers_for_an_old_gondola(table):
    table.vote([A, GONDOLA, B, B, B], [A, A, A]).bid((GONDOLA, B)).bid(A, A, A)
    return table.can(Canal.add_passenger)


def challenger_loses(table):
    table.vote([A, A, GONDOLA, B], [A, GONDOLA, C, C, C]).bid(A, (GONDOLA, B))
    return table.bid(A, (GONDOLA, C), C, C).concede()


@settles(q.LosersOtherCards, cards(A, B), cards())
def what_the_loser_keeps(table):
    return challenger_loses(table).hand(1)


@settles(q.LosersPassengers, cards(A, B), cards(A))
def what_becomes_of_the_passenger(table):
    return challenger_loses(table).hand(1)


@settles(q.LostCards, (0, 0), (1, 1))
def what_the_winner_picks_up(table):
    hand = challenger_loses(table).hand(0)
    return hand[A], hand[GONDOLA]


@settles(q.BonusTraitor, (True, 2), (False, 2), (False, 2), STOPS)
def traitor_in_the_bonus(table):
    table.hands([A]).sums([THREE] * 4, [ONE]).play(Canal.draw_and_show, TRAITOR)
    return A in table.can(Canal.steal), table.game.draws_left


@settles(q.BonusDuty, None, (cards(), 14))
def lower_sum_wants_no_cards(table):
    if table.hands().sums([THREE] * 4, [ONE]).can(Canal.decline_bonus):
        return table.play(Canal.decline_bonus).hand(1), len(table.game.number_pile)
    return None


@settles(q.NumberPileEmpty, (1, 3), STOPS, mix=(12, 1, 1))
def twelve_ones_are_laid_out(table):
    game = table.hands().sums([ONE] * 7, [ONE] * 5).game
    return game.taker, game.draws_left


@settles(q.HandedOverDistrict, (0, [A]), (1, cards(DOGE)))
def owner_holds_no_district(table):
    table.hands([A]).offers([DOGE])
    if table.can(Canal.challenge):
        return table.mover, table.can(Canal.challenge)
    return table.mover, table.play(Canal.name_district, B).discards


@settles(q.EmptyGondola, [], [True])
def gondola_with_nothing_to_carry(table):
    return table.vote([A, GONDOLA]).can(Canal.lay_empty_gondola)


@settles(q.BonusOnTie, (cards(), cards()), (cards(A, A, A), cards(B, B, B)), mix=(3, 2, 9))
def both_reach_ten(table):
    table.hands().sums([THREE, THREE, THREE, ONE], [THREE, THREE, THREE, ONE])
    dealt = table.hand(0)
    if table.can(Canal.draw):
        table.each(Canal.draw, A, A, A, B, B, B)
    return table.hand(0) - dealt, table.hand(1)


@settles(q.BonusTiming, False, True)
def all_gondolas_are_discarded(table):
    table.hands().put(table.game.discards, *[GONDOLA] * 6).sums([THREE] * 4, [ONE])
    return GONDOLA in table.can(Canal.draw)


def test_a_kept_theft_comes_with_the_next_offer():
    table = Table(q.BonusTraitor.KEPT).hands([A]).sums([THREE] * 4, [ONE])
    table.play(Canal.draw_and_show, TRAITOR).each(Canal.draw, B, B).offers([ONE])
    table.play(Canal.steal, A)
    assert (table.hand(1), table.game.kept_theft[1]) == (cards(A, B, B), False)


def test_the_opponent_opens_a_district_that_the_owner_names():
    table = Table(q.HandedOverDistrict.OWNER).hands([A]).offers([DOGE])
    assert table.play(Canal.name_district, A).bid().concede().game.scores == (1, 0)


def test_the_wording_against_a_stalemate_ends_the_endless_play(bundled):
    endless = trace_file.loads(bundled.files["properties/witnesses/canal-grande/endless-play.json"])
    mended = replace(endless, setup=endless.setup.reading("stalemate", "draw"), loop_start=None)
    run = replay(bundled.load("canal-grande"), mended)
    last = run.states[-1]
    assert (run.engine.ending(last), list(run.engine.winners(last))) == ("stalemate", [0, 1])


@pytest.mark.parametrize("option", SITUATIONS, ids=lambda option: str(option.reading))
def test_what_an_option_does(option):
    situation, expected, mix = SITUATIONS[option]
    table = Table(option, mix=mix)
    outcome = situation(table)
    if expected is STOPS:
        assert table.ending == f"unruled:{option.about().id}"
    else:
        assert (outcome, table.ending) == (expected, None)


def test_every_question_has_a_situation(bundled):
    assert {"stalemate", *(one.about().id for one in SITUATIONS)} == set(
        bundled.load("canal-grande").questions
    )
