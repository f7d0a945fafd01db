"""A scenario for each sentence of the sheet, with the outcome worked out from the sheet."""

import pytest

from models.druids.clauses import Rule
from models.druids.components import Gem, LaidServant, Place, Servant
from models.druids.rules import Druids
from tests.games.druids.tables import BLUE, GREEN, ORANGE, RED, Table, blue, red
from verify import VerifyError

COVERED = set()


def covers(*clauses):
    COVERED.update(clauses)
    return lambda test: test


def test_no_clause_lacks_a_scenario():
    assert set(Rule) == COVERED


@covers(Rule.PLAYERS)
@pytest.mark.parametrize("players", [1, 5])
def test_only_two_to_four_play(players):
    with pytest.raises(VerifyError, match="2 to 4"):
        Table(players=players)


@covers(Rule.ROW, Rule.PLACE_COLOURS)
def test_six_of_twelve_places_are_laid_out_and_a_colour_comes_twice_at_most():
    table = Table(dealt=False)
    assert len(table.game.supply) == 12
    table.play(Druids.lay_out, Place(RED)).play(Druids.lay_out, Place(RED))
    assert (Place(RED),) not in table.options(Druids.lay_out)
    game = Table().game
    assert [site.card for site in game.row] == list(Place) == list(game.supply)


@covers(Rule.GEMS)
@pytest.mark.parametrize(("players", "left"), [(2, 46), (3, 42), (4, 38)])
def test_everyone_is_dealt_four_of_the_54_gems(players, left):
    game = Table(players=players).game
    assert [len(held) for held in game.gems] == [4] * players
    assert len(game.pile) == left


@covers(Rule.SERVANTS)
def test_any_three_of_six_servants_start_in_the_hand():
    table = Table(dealt=False).lay_out().deal()
    for value in (6, 1, 4):
        assert table.mover == 0
        table.play(Druids.pick_servant, Servant(value))
    assert table.mover == 1
    assert [servant.value for servant in table.game.servants[0]] == [1, 4, 6]
    assert [servant.value for servant in table.game.reserves[0]] == [2, 3, 5]


@covers(Rule.TURN)
def test_a_place_that_ripens_while_laying_cannot_be_scored_in_that_turn():
    table = Table().put(servants=[(0, 4)])
    assert not table.options(Druids.lay_gem)
    table.lay_two_gems()
    assert not table.options(Druids.score_place)
    assert table.draw(2).options(Druids.score_place) == [(0,)]
    assert table.mover == 1


@covers(Rule.MAY_SCORE)
def test_a_ripe_place_may_be_left_alone():
    table = Table().put(red(1, 2), [(0, 4)])
    assert table.options(Druids.score_place) == [(0,)]
    assert table.play(Druids.skip_scoring).scores == (0, 0)


@covers(Rule.MAY_SCORE)
def test_a_turn_scores_one_place_at_most():
    table = Table().put(blue(1, 2), [(0, 5)], at=1).score(red(1, 2), [(0, 4)])
    assert not table.play(Druids.replace_place, Place(RED)).options(Druids.score_place)


@covers(Rule.THREE_CARDS)
def test_two_cards_are_too_few():
    with pytest.raises(VerifyError, match="too few cards"):
        Table().score(red(9), [(0, 4)])


@covers(Rule.ONE_SERVANT)
def test_gems_alone_cannot_be_scored_but_servants_alone_can():
    with pytest.raises(VerifyError, match="no servant lies there"):
        Table().score(red(1, 2, 3), [])
    assert Table().score([], [(0, 4), (1, 4), (1, 5)]).game.scorings == 1


@covers(Rule.TURN_UP)
def test_a_scoring_shows_every_card_even_the_worthless():
    story = " ".join(Table().score(red(2) + blue(7), [(1, 5)]).story)
    assert "red 2, blue 7" in story
    assert "servant 5 of seat 1" in story


@covers(Rule.POOL)
def test_only_gems_of_the_places_colour_count():
    assert Table().score(red(3, 4) + blue(9), [(1, 4)]).scores == (0, 7)


@covers(Rule.LOWEST_FIRST, Rule.RISING_ORDER, Rule.LAST_TAKES_REST)
def test_servants_earn_their_values_in_rising_order_and_the_highest_the_rest():
    table = Table(players=3).score(red(8, 9), [(0, 5), (1, 2), (2, 4)])
    assert table.scores == (17 - 2 - 4, 2, 4)
    assert table.payments == [
        "Servant 2 of seat 1 earns 2.",
        "Servant 4 of seat 2 earns 4.",
        "Servant 5 of seat 0 earns 11.",
    ]


@covers(Rule.EARLIER_FIRST)
def test_the_earlier_of_equal_servants_is_paid_first():
    assert Table().score(red(5), [(1, 4), (0, 4)]).scores == (1, 4)
    assert Table().score(red(5), [(0, 4), (1, 4)]).scores == (4, 1)


@covers(Rule.POOL_RUNS_OUT)
def test_a_dry_pool_leaves_the_highest_servant_with_nothing():
    assert Table(players=3).score(red(5), [(0, 6), (1, 4), (2, 3)]).scores == (0, 2, 3)


@covers(Rule.MOVE_AT_ONCE)
def test_the_order_of_payments_decides_whether_a_player_is_lapped():
    too_late = Table().pawns(29, 4).score(red(5), [(0, 2), (1, 3)])
    assert (too_late.ending, too_late.scores) == ("lapped", (31, 4))
    in_time = Table().pawns(29, 4).score(red(5), [(0, 3), (1, 2)])
    assert (in_time.ending, in_time.scores) == (None, (32, 6))


@covers(Rule.SERVANTS_RETURN, Rule.GEMS_DISCARDED)
def test_servants_go_home_and_all_gems_are_discarded():
    game = Table().score(red(1) + blue(2), [(0, 2), (1, 6)]).game
    assert Servant(2) in game.reserves[0]
    assert Servant(6) in game.reserves[1]
    assert list(game.discards) == red(1) + blue(2)
    assert not game.row[0].gems
    assert not game.row[0].servants


@covers(Rule.NEW_PLACE)
def test_a_new_place_replaces_the_scored_one_and_takes_cards_at_once():
    table = Table().score(red(1, 2), [(0, 4)]).play(Druids.replace_place, Place(GREEN))
    assert table.game.row[0].card is Place(GREEN)
    assert list(table.game.scored_places) == [Place(RED)]
    assert (Gem(ORANGE, 9), 0) in table.options(Druids.lay_gem)


@covers(Rule.TWO_CARDS)
def test_the_refill_comes_after_two_cards_and_not_after_one():
    table = Table().play(Druids.skip_scoring).play(Druids.lay_gem, Gem(ORANGE, 9), 1)
    assert not table.options(Druids.take_gem)
    table.play(Druids.lay_gem, Gem(ORANGE, 8), 1)
    assert table.options(Druids.take_gem)
    assert not table.options(Druids.lay_gem)


@covers(Rule.FACE_DOWN)
def test_any_card_of_the_hand_goes_to_any_place():
    table = Table().play(Druids.skip_scoring)
    assert len(table.options(Druids.lay_gem)) + len(table.options(Druids.lay_servant)) == 7 * 6
    with pytest.raises(VerifyError, match="not in the hand"):
        table.play(Druids.lay_gem, Gem(BLUE, 1), 0)
    table.play(Druids.lay_gem, Gem(ORANGE, 9), 2).play(Druids.lay_servant, Servant(1), 4)
    assert list(table.game.row[2].gems) == [Gem(ORANGE, 9)]
    assert list(table.game.row[4].servants) == [LaidServant(0, 1)]


@covers(Rule.NOT_TWO_SERVANTS)
def test_a_second_servant_is_refused():
    table = Table().play(Druids.skip_scoring).play(Druids.lay_servant, Servant(1), 0)
    with pytest.raises(VerifyError, match="the first card was a servant"):
        table.play(Druids.lay_servant, Servant(2), 1)


@covers(Rule.COLUMN)
def test_a_servant_joins_the_end_of_the_column():
    table = Table().put(servants=[(1, 6)]).play(Druids.skip_scoring)
    table.play(Druids.lay_servant, Servant(1), 0)
    assert list(table.game.row[0].servants) == [LaidServant(1, 6), LaidServant(0, 1)]


@covers(Rule.REFILL, Rule.NEXT_PLAYER)
def test_the_hand_is_filled_with_any_mix_and_the_turn_passes_left():
    table = Table(players=3).lay_two_gems().draw()
    assert table.mover == 0
    table.play(Druids.take_servant, Servant(6))
    assert (len(table.game.gems[0]), len(table.game.servants[0]), table.mover) == (3, 4, 1)


@covers(Rule.LAST_SCORING, Rule.MOST_POINTS)
@pytest.mark.parametrize(
    ("done", "ending", "winners"), [(9, None, []), (10, "eleventh-scoring", [1])]
)
def test_the_eleventh_scoring_ends_the_game_and_most_points_win(done, ending, winners):
    table = Table().pawns(10, 8)
    table.game.scorings = done
    table.score(red(1, 2), [(1, 4)])
    assert (table.ending, table.winners) == (ending, winners)


@covers(Rule.TRACK, Rule.FIVE_SPACES, Rule.LAPPED)
@pytest.mark.parametrize(
    ("leader", "last", "cards_moved", "ending"),
    [
        (20, 0, 0, None),
        (21, 4, 0, "lapped"),
        (21, 5, 1, None),
        (26, 9, 1, "lapped"),
        (26, 10, 2, None),
    ],
)
def test_the_rear_card_moves_up_unless_a_pawn_is_on_it(leader, last, cards_moved, ending):
    table = Table().pawns(leader, last).score(red(4, 5), [(0, 4)])
    assert (table.game.cards_moved, table.ending) == (cards_moved, ending)
    assert table.scores == (leader + 9, last)


@covers(Rule.LAPPED)
def test_a_pawn_that_leaves_the_rear_card_does_not_lap_itself():
    table = Table().pawns(0, 5).score(red(6, 7, 8, 9), [(0, 4)])
    assert (table.ending, table.scores, table.game.cards_moved) == (None, (30, 5), 1)
