"""For each question, one scene and what comes of it under each option."""

import pytest

from models.thirteen import questions as q
from models.thirteen.rules import Thirteen
from models.thirteen.table import Step
from tests.games.thirteen.staging import FILLER, TWELVE, Staged
from verify.model.model import Model

SCENES = {}


def outcomes(question, *expected):
    """The scene's outcome under each option, in their order."""

    def register(scene):
        SCENES.update({one: (scene, end) for one, end in zip(question, expected, strict=True)})
        return scene

    return register


@outcomes(q.BustCheck, [], list(TWELVE))
def a_draw_card_reaches_thirteen_and_an_arrow_is_next(table):
    table.with_row(1, *TWELVE).deal("draw 1", 1)
    return table.row(1) if table.has_busted else table.draw("arrow").row(1)


@outcomes(q.DrawChain, Step.EXTRA_CARD, Step.TURN_UP)
def a_draw_card_brings_a_draw_card(table):
    return table.deal("draw 1", 1).draw("draw 2").step


@outcomes(q.PlainExtraCard, ["draw 1", "plain 3"], ["draw 1"])
def a_draw_card_brings_a_plain_card(table):
    return table.deal("draw 1", 1).draw("plain 3").row(1)


@outcomes(q.HandOnExtraCard, [()], [])
def a_player_with_a_hand_draws_a_card(table):
    table.with_row(1, "hand").deal("draw 1", 1).accept().draw("plain 4")
    return table.options(Thirteen.refuse)


@outcomes(q.HandOnBustCard, ([()], False), ([], True))
def a_player_with_a_hand_gets_the_thirteenth_pip(table):
    table.with_row(1, "hand").bust(1)
    return table.options(Thirteen.refuse), table.has_busted


@outcomes(q.RefusedCard, Step.TURN_UP, Step.EXTRA_CARD)
def the_dealers_card_is_refused(table):
    return table.with_row(1, "hand").deal("plain 4", 1).refuse().step


@outcomes(q.RefusedExtraCard, Step.TURN_UP, Step.EXTRA_CARD)
def an_extra_card_is_refused(table):
    return table.with_row(1, "hand").deal("draw 1", 1).accept().draw("plain 4").refuse().step


@outcomes(q.WhichHand, ["plus 2", "hand"], ["hand", "plus 2"])
def one_of_two_hands_is_used(table):
    return table.with_row(1, "hand", "plus 2", "hand").deal("plain 4", 1).refuse().row(1)


@outcomes(q.ArrowOnEmptyRow, (["arrow"], None), ([], "unruled:arrow-on-empty-row"))
def an_arrow_meets_an_empty_row(table):
    return table.deal("arrow", 1).discards, table.ending


@outcomes(q.SecondArrow, [], ["plain 2"])
def two_arrows_follow_each_other(table):
    table.with_row(1, "plain 2", "plain 3").deal("arrow", 1).deal("plain 1", 0)
    return table.deal("arrow", 1).row(1)


@outcomes(q.LimitDuration, True, False)
def a_row_reaches_thirteen_after_losing_its_limit_card(table):
    table.with_row(1, *TWELVE, "limit").deal("arrow", 1).deal("plain 1", 0)
    return table.deal("plain 1", 1).has_busted


@outcomes(q.RowsAfterPass, (["plus 2"], []), ([], ["plus 2"]))
def a_pass_without_a_bust(table):
    table.deal("plus 2", 1).deal(FILLER, 0)
    return table.row(1), table.bank(1)


@outcomes(q.DealerAfterBust, 1, 0)
def the_first_pass_ends_in_a_bust(table):
    return table.bust(1).game.dealer


@outcomes(q.PileUsedUp, "last-bust", None)
def someone_busts_on_the_piles_last_cards(table):
    table.with_row(1, *TWELVE).with_pile("plain 1", "plain 1")
    return table.deal("plain 1", 1).ending


@outcomes(q.ShortStack, Step.COUNT_OFF, Step.TURN_UP)
def the_pile_has_one_card_for_two_players(table):
    return table.with_pile("gift").count_off("gift").step


@outcomes(
    q.PileOutTwice, ("pile-out-twice", (0, 1)), (None, (0, 0)), ("unruled:pile-out-twice", (0, 0))
)
def the_second_pile_has_one_card_for_two_players(table):
    table.on_second_pile().with_row(1, "plus 2").with_pile("gift").count_off("gift")
    return table.ending, table.game.scores


@outcomes(q.TieBreakCards, [1], [0])
def two_tie_and_one_banked_more_while_the_other_holds_more(table):
    table.on_second_pile().with_bank(0, "plus 1").with_bank(1, "plus 4").with_row(0, "plain 2")
    return table.bust(1).winners


@outcomes(q.FullTie, ("last-bust", [0, 1]), ("unruled:full-tie", []))
def two_tie_on_points_and_values(table):
    table.on_second_pile().with_bank(0, "plus 2").with_bank(1, "plus 2").bust(1)
    return table.ending, table.winners


OPTIONS = [option for question in Model(Thirteen).questions.values() for option in question]


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: str(option.reading))
def test_option_plays_as_it_says(option):
    scene, expected = SCENES[option]
    assert scene(Staged(option)) == expected


def test_reshuffling_again_needs_discards():
    table = Staged(q.PileOutTwice.RESHUFFLE_AGAIN).on_second_pile().with_pile("gift")
    table.game.discards.clear()
    assert table.count_off("gift").ending == "pile-out-twice"


def test_a_short_pass_ends_with_a_player_unserved():
    table = Staged(q.ShortStack.DEALT_SHORT).with_pile("gift").count_off("gift").deal("gift", 1)
    assert (table.step, table.game.dealer, table.row(0)) == (Step.COUNT_OFF, 1, [])
