"""One or more scenes for each clause, with the outcome that the sheet gives."""

import pytest

from models.thirteen.clauses import Rule
from models.thirteen.components import Family
from models.thirteen.rules import Thirteen
from models.thirteen.table import Step
from tests.games.thirteen.staging import CARDS, TWELVE, Staged, names
from verify import VerifyError
from verify.engines.reference.view import view
from verify.model.model import Model

SHOWN = set()


def shows(*clauses):
    SHOWN.update(clauses)
    return lambda test: test


def seen_by(seat, table):
    model = Model(Thirteen)
    shape = model.shape(model.setup(table.game.player_count))
    return {area.label: str(area) for area in view(shape, table.game, seat).areas}


def test_no_clause_lacks_a_scene():
    assert set(Rule) == SHOWN


@shows(Rule.PLAYERS)
@pytest.mark.parametrize("players", [1, 6])
def test_two_to_five_play(players):
    with pytest.raises(VerifyError, match="2 to 5 players"):
        Staged(players=players)


@shows(Rule.FIRST_DEALER, Rule.PILE)
def test_the_game_starts_with_a_dealer_and_a_face_down_pile():
    table = Staged()
    assert table.game.dealer == 0
    assert seen_by(0, table)["pile"] == "109 × face-down card"


@shows(Rule.PLAIN_COUNT, Rule.PLUS_COUNT, Rule.DRAW_COUNT, Rule.ARROW_COUNT)
@shows(Rule.LIMIT_COUNT, Rule.HAND_COUNT, Rule.GIFT_COUNT, Rule.DOUBLE_GIFT_COUNT)
def test_the_default_deck_splits_each_family_evenly():
    pile = Staged().game.pile
    found = {f: {c.value: pile.count(c) for c in pile if c.family is f} for f in Family}
    assert found == {
        Family.PLAIN: {1: 6, 2: 5, 3: 5, 4: 5},
        Family.PLUS: {0: 5, 1: 4, 2: 4, 3: 4, 4: 4},
        Family.DOUBLE_PLUS: {1: 4, 2: 4, 3: 4, 4: 3, 5: 3},
        Family.DRAW: {0: 5, 1: 4, 2: 4, 3: 4, 4: 4},
        Family.ARROW: {0: 6},
        Family.LIMIT: {0: 5},
        Family.HAND: {0: 8},
        Family.GIFT: {0: 6},
        Family.DOUBLE_GIFT: {0: 3},
    }


@shows(Rule.COUNT_OFF, Rule.UNSEEN)
def test_the_dealer_counts_off_one_unseen_card_for_each_player():
    table = Staged(players=3).count_off("hand", "arrow")
    assert table.step is Step.COUNT_OFF
    table.count_off("gift")
    assert (table.step, len(table.game.pile)) == (Step.TURN_UP, 106)
    assert seen_by(0, table)["dealer's stack"] == "3 × face-down card"


@shows(Rule.GIVE, Rule.DEALER_TOO)
def test_the_dealer_turns_up_a_counted_card_and_may_give_it_to_anyone():
    table = Staged(players=3).count_off("plain 2", "hand", "hand")
    assert table.options(Thirteen.turn_up) == [(CARDS["plain 2"],), (CARDS["hand"],)]
    table.play(Thirteen.turn_up, CARDS["hand"])
    assert (table.mover, table.options(Thirteen.give)) == (0, [(0,), (1,), (2,)])


@shows(Rule.ONE_CARD_EACH)
def test_nobody_is_served_twice_in_a_pass():
    table = Staged(players=3).deal("plain 2", 1).play(Thirteen.turn_up, CARDS["plain 1"])
    assert table.options(Thirteen.give) == [(0,), (2,)]


@shows(Rule.OPEN_ROW, Rule.RIGHT_END, Rule.PLAIN_LAID, Rule.PLUS_LAID)
@shows(Rule.LIMIT_LAID, Rule.HAND_LAID)
@pytest.mark.parametrize("card", ["plain 2", "plus 0", "double plus 5", "limit", "hand"])
def test_a_card_joins_the_right_end_of_an_open_row(card):
    table = Staged().with_row(1, "plain 3").deal(card, 1)
    assert seen_by(0, table)["row, seat 1"] == f"plain 3, {card}"
    assert table.game.scores == (0, 0)


@shows(Rule.CHECK, Rule.SAFE, Rule.NEXT_CARD, Rule.PLAIN_EFFECT)
def test_twelve_is_safe():
    table = Staged().with_row(1, "plain 4", "plain 4").deal("plain 4", 1)
    assert (table.row(1), table.step, table.game.dealer) == (list(TWELVE), Step.TURN_UP, 0)


@shows(Rule.CHECK, Rule.BUST, Rule.LEFTOVERS, Rule.PLAIN_EFFECT)
def test_thirteen_stops_the_pass_and_the_stack_goes_back():
    table = Staged(players=4).with_row(2, *TWELVE).deal("plain 1", 2)
    assert table.has_busted
    assert (table.step, names(table.game.stack)) == (Step.COUNT_OFF, [])
    assert len(table.game.pile) == 109 - 4


@shows(Rule.BUSTED_ROW)
def test_a_bust_loses_the_row_and_keeps_the_bank():
    table = Staged().with_bank(1, "gift").with_row(1, "double plus 5", "plus 4")
    table.deal("plus 4", 1)
    assert (table.row(1), table.bank(1)) == ([], ["gift"])
    assert table.discards == ["plus 4", "plus 4", "double plus 5"]


@shows(Rule.OTHER_ROWS, Rule.PLUS_POINTS, Rule.SCORE)
def test_the_others_bank_their_point_cards_face_down():
    table = Staged(players=3).with_row(0, "plus 3", "hand", "double plus 1", "draw 2")
    table.with_row(2, "limit", "plus 0").bust(1)
    assert (table.row(0), table.row(2), table.game.scores) == ([], [], (3, 0, 1))
    assert table.discards == ["plain 1", *TWELVE, "draw 2", "limit", "hand"]
    assert seen_by(1, table)["bank, seat 0"] == "2 × face-down card"


@shows(Rule.ALL_SERVED, Rule.NEXT_DEALER)
def test_the_deal_goes_round_to_the_left_and_the_rows_stay():
    table = Staged(players=3)
    for dealer in (1, 2, 0):
        table.count_off(*[f"plain {dealer + 1}"] * 3)
        for seat in range(3):
            table.deal(f"plain {dealer + 1}", seat)
        assert (table.game.dealer, table.step) == (dealer, Step.COUNT_OFF)
    assert table.row(2) == ["plain 2", "plain 3", "plain 1"]


@shows(Rule.RESHUFFLE)
def test_the_discards_become_the_new_pile():
    table = Staged().with_pile("hand", "gift").count_off("hand", "gift")
    assert (len(table.game.pile), table.discards, table.ending) == (107, [], None)


@shows(Rule.LAST_EVALUATION)
def test_only_a_bust_after_the_reshuffle_ends_the_game_and_it_is_still_evaluated():
    assert Staged().bust(1).ending is None
    table = Staged().on_second_pile().with_row(0, "double plus 2").bust(1)
    assert (table.ending, table.game.scores) == ("last-bust", (2, 0))


@shows(Rule.LAST_EVALUATION)
def test_a_bust_in_the_pass_of_the_reshuffle_ends_the_game():
    table = Staged().with_row(1, *TWELVE).with_pile("plain 2")
    assert table.deal("plain 2", 1).ending == "last-bust"


@shows(Rule.WINNER)
def test_most_points_beat_higher_values():
    table = Staged().on_second_pile().with_bank(0, "plus 4").with_bank(1, "double gift")
    assert table.bust(1).winners == [1]


@shows(Rule.TIE_BREAK)
def test_values_decide_only_among_those_who_tie():
    table = Staged(players=3).on_second_pile().with_bank(0, "plus 4")
    table.with_bank(1, "double plus 2").with_bank(2, "gift", "plus 3")
    assert table.bust(0).winners == [2]


@shows(Rule.ARROW)
@pytest.mark.parametrize("last", ["plain 4", "double plus 2", "limit"])
def test_an_arrow_takes_the_last_card_whatever_it_is(last):
    table = Staged().with_row(1, "plain 3", last).deal("arrow", 1)
    assert (table.row(1), set(table.discards)) == (["plain 3"], {"arrow", last})


@shows(Rule.LIMIT_EFFECT)
@pytest.mark.parametrize(("card", "busts"), [("plain 1", False), ("plain 2", True)])
def test_a_limit_card_allows_seventeen(card, busts):
    assert Staged().with_row(1, "limit", *TWELVE, "plus 4").deal(card, 1).has_busted == busts


@shows(Rule.LIMIT_EFFECT)
def test_a_limit_card_helps_only_its_owner():
    assert Staged().with_row(0, "limit").bust(1).has_busted


@shows(Rule.LIMIT_EFFECT)
def test_a_second_limit_card_adds_nothing():
    table = Staged().with_row(1, "limit", "limit", *TWELVE, "double plus 5")
    assert table.deal("plain 1", 1).has_busted


@shows(Rule.DRAW)
def test_a_draw_card_brings_a_card_from_the_pile_that_acts_as_usual():
    table = Staged().deal("draw 2", 1).draw("gift")
    assert (table.row(1), table.bank(1), len(table.game.pile)) == (["draw 2"], ["gift"], 106)
    assert Staged().with_row(1, "hand").deal("draw 2", 1).accept().step is Step.EXTRA_CARD
    assert Staged().deal("draw 2", 1).draw("arrow").row(1) == []


@shows(Rule.HAND_EFFECT)
@pytest.mark.parametrize("card", ["plain 4", "draw 3", "arrow", "gift", "hand"])
def test_a_hand_refuses_any_card_which_then_has_no_effect(card):
    table = Staged().with_row(1, "hand", "plain 2").deal(card, 1)
    assert table.mover == 1
    table.refuse()
    assert (table.row(1), table.bank(1), table.step) == (["plain 2"], [], Step.TURN_UP)
    assert sorted(table.discards) == sorted(["hand", card])


@shows(Rule.HAND_EFFECT)
def test_a_hand_may_be_kept_for_later():
    assert Staged().with_row(1, "hand").deal("plain 4", 1).accept().row(1) == ["hand", "plain 4"]


@shows(Rule.GIFT, Rule.DOUBLE_GIFT)
@pytest.mark.parametrize(("gift", "points"), [("gift", 1), ("double gift", 2)])
def test_a_gift_is_banked_at_once(gift, points):
    table = Staged().deal(gift, 1)
    assert (table.row(1), table.bank(1), table.game.scores) == ([], [gift], (0, points))
