"""One situation for each question, and what comes of it under each option."""

import pytest

from models.druids import questions as q
from models.druids.components import Gem, Place, Servant
from models.druids.rules import Druids
from tests.games.druids.tables import ORANGE, RED, Table, blue, red

CASES = {}


def gives(question, *outcomes):
    """The outcome that is expected under each option of the question, in their order."""

    def register(situation):
        for option, outcome in zip(question, outcomes, strict=True):
            CASES[option] = situation, outcome
        return situation

    return register


@gives(q.OpeningPlaces, 6, 5)
def colours_open_for_the_second_place(option):
    table = Table(option, dealt=False).play(Druids.lay_out, Place(RED))
    return len(table.options(Druids.lay_out))


@gives(q.TrackStart, ("lapped", None), (None, "lapped"))
def endings_at_30_to_0_and_at_31_to_5(option):
    tables = Table(option).pawns(27, 0), Table(option).pawns(28, 5)
    return tuple(table.score(red(1, 2), [(0, 4)]).ending for table in tables)


@gives(q.StartingServants, (0, 6, 0), (None, 0, 6))
def who_picks_the_first_servant(option):
    table = Table(option, dealt=False).lay_out().deal()
    moves = Druids.pick_servant, Druids.deal_servant
    return table.mover, *(len(table.options(move)) for move in moves)


@gives(q.WhoMayScore, [(0,), (1,)], [(1,)])
def places_on_offer(option):
    table = Table(option).put(red(1, 2), [(1, 4)]).put(red(3), [(1, 5), (0, 4)], at=1)
    return table.options(Druids.score_place)


@gives(q.MatchingGems, (2, 0), (9, 0))
def blue_gem_at_the_red_place(option):
    return Table(option).score(red(2) + blue(7), [(0, 4)]).scores


@gives(q.LoneServant, (17, 0), (4, 0))
def lone_four_and_a_pool_of_17(option):
    return Table(option).score(red(8, 9), [(0, 4)]).scores


@gives(q.TiedServants, (5, 7, 5), (7, 5, 5))
def three_fives_and_a_pool_of_17(option):
    return Table(option, players=3).score(red(8, 9), [(0, 5), (2, 5), (1, 5)]).scores


@gives(q.ShortPool, (3, 0), (0, 3))
def four_and_six_and_a_pool_of_3(option):
    return Table(option).score(red(3), [(0, 4), (1, 6)]).scores


@gives(q.ServantsReturn, (7, 3), (8, 2))
def hand_and_reserve_after_a_scoring(option):
    game = Table(option).score(red(1, 2), [(1, 4)]).game
    return game.cards_in_hand(1), len(game.reserves[1])


@gives(q.PlaceSupplyEmpty, (None, 0, 4 * 5), (None, 6, 0), ("unruled:place-supply-empty", 0, 0))
def scoring_with_no_new_place(option):
    table = Table(option)
    table.game.supply.move_all(table.game.scored_places)
    table.score(red(1, 2), [(0, 4)])
    moves = Druids.replace_place, Druids.lay_gem
    return table.ending, *(len(table.options(move)) for move in moves)


@gives(q.NoLegalPair, "no-legal-pair", "refills after one card", "unruled:no-legal-pair")
def hand_of_servants_only(option):
    table = Table(option)
    table.game.gems[0].move_all(table.game.discards)
    if table.play(Druids.skip_scoring).ending:
        return table.ending
    table.play(Druids.lay_servant, Servant(1), 0)
    return table.options(Druids.take_gem) and "refills after one card"


@gives(q.StartPlayer, [0, 1, 2, 0, 1, 2, 0], [0, 1, 2, 1, 2, 0, 2])
def order_of_turns(option):
    table = Table(option, players=3)
    return [table.mover, *(table.turn().mover for _ in range(6))]


@gives(q.ScoringsPerTurn, [], [(1,)])
def a_second_ripe_place(option):
    table = Table(option).put(blue(1, 2), [(0, 5)], at=1).score(red(1, 2), [(0, 4)])
    return table.play(Druids.replace_place, Place(RED)).options(Druids.score_place)


@gives(q.LastPointCard, None, "lapped")
def the_leader_runs_out_of_track_with_nobody_behind(option):
    return Table(option).pawns(28, 20).score(red(1, 2), [(0, 4)]).ending


@gives(q.RefillDuty, None, (1, 5))
def stopping_with_five_cards(option):
    table = Table(option).lay_two_gems()
    if not table.options(Druids.stop_refilling):
        return None
    return table.play(Druids.stop_refilling).mover, table.game.cards_in_hand(0)


@gives(q.RefillOrder, 3, 0)
def servants_on_offer_after_a_gem(option):
    return len(Table(option).lay_two_gems().draw().options(Druids.take_servant))


@gives(q.RefillServants, (0, 3), (None, 3))
def who_picks_among_the_reserve(option):
    table = Table(option).lay_two_gems()
    if table.options(Druids.take_any_servant):
        table.play(Druids.take_any_servant)
    return table.mover, len(table.options(Druids.take_servant) + table.options(Druids.draw_servant))


@gives(q.GemPileEmpty, (None, 46), ("unruled:gem-pile-empty", 0))
def gem_wanted_from_an_empty_pile(option):
    table = Table(option).lay_two_gems()
    table.game.pile.move_all(table.game.discards)
    return table.play(Druids.take_gem).ending, len(table.options(Druids.draw_gem))


@gives(q.NothingToTake, (None, 1, 5), ("unruled:nothing-to-take", None, 5))
def refill_with_everything_on_the_table(option):
    table = Table(option)
    table.put(list(table.game.pile), [(0, 4), (0, 5), (0, 6)]).lay_two_gems()
    return table.ending, table.mover, table.game.cards_in_hand(0)


@gives(q.TrackCardMoves, None, "lapped")
def ending_at_25_to_4(option):
    return Table(option).pawns(22, 4).score(red(1, 2), [(0, 4)]).ending


@gives(q.LappedMidPayout, ("lapped", (32, 0)), ("lapped", (29, 0)), ("lapped", (32, 13)))
def four_points_from_28_with_13_more_in_the_pool(option):
    table = Table(option).pawns(28, 0).score(red(8, 9), [(0, 4), (1, 6)])
    return table.ending, table.scores


def last_scoring(option, *pawns):
    table = Table(option).pawns(*pawns)
    table.game.scorings = 10
    table.score([Gem(ORANGE, 1), *red(3)], [(0, 4)])
    return table.ending, table.winners


@gives(q.WhoWins, ("eleventh-scoring", [0]), ("unruled:who-wins", []))
def finish_at_3_to_0(option):
    return last_scoring(option, 0, 0)


@gives(q.TiedScore, ("eleventh-scoring", [0, 1]), ("unruled:tied-score", []))
def finish_at_3_all(option):
    return last_scoring(option, 0, 3)


@pytest.mark.parametrize("option", CASES, ids=lambda option: str(option.reading))
def test_option(option):
    situation, outcome = CASES[option]
    assert situation(option) == outcome


def test_no_option_lacks_a_case(bundled):
    questions = bundled.load("druids").questions.values()
    assert {o.reading for o in CASES} == {o.reading for question in questions for o in question}
