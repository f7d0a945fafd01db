"""Situations of Mau-Mau, played by hand from the deal on."""

import pytest

from verify import Scenario, VerifyError


class Table:
    """A scenario that takes moves by id, and cards by face, such as "7♣"."""

    def __init__(self, model, hands, top, readings):
        self.model = model
        self.names = model.moves["lay"].source.namespace
        self.cards = {card.face: card for card in self.names["Card"]}
        hands = [hand.split() for hand in hands]
        self.scenario = Scenario(
            model.game,
            players=len(hands),
            settings={"hand_size": len(hands[0])},
            readings=[self.option(reading) for reading in readings],
        )
        for one_round in zip(*hands, strict=True):
            for face in one_round:
                self.play(f"deal {face}")
        self.play(f"turn_up {top}")

    @property
    def game(self):
        return self.scenario.game

    def option(self, reading):
        question, name = reading.split(".")
        return self.names[question][name]

    def play(self, *lines):
        for line in lines:
            move, *words = line.split()
            values = [self.cards.get(word) or self.names["Suit"][word] for word in words]
            self.scenario.play(getattr(self.model.game, move), *values)
        return self.scenario

    def layable(self):
        return {card.face for (card,) in self.scenario.options(self.model.game.lay)}


@pytest.fixture
def deal(examples):
    model = examples.load("mau-mau")
    return lambda *hands, top, readings=(): Table(model, hands, top, readings)


def test_a_card_follows_suit_or_rank_unless_it_is_a_jack(deal):
    table = deal("9♣ K♥ J♠ A♦", "7♣ 7♥ 7♠ 7♦", top="9♥")
    assert table.layable() == {"9♣", "K♥", "J♠"}


@pytest.mark.parametrize(("reading", "allowed"), [("MUST_LAY", False), ("MAY_DRAW", True)])
def test_drawing_with_a_card_that_fits(deal, reading, allowed):
    table = deal("K♥", "A♣", top="9♥", readings=[f"FreeDraw.{reading}"])
    assert bool(table.scenario.options(table.model.game.ask)) == allowed


@pytest.mark.parametrize(("reading", "layable"), [("MAY_LAY", {"A♥"}), ("TURN_ENDS", set())])
def test_laying_the_drawn_card(deal, reading, layable):
    table = deal("K♣", "A♣", top="9♥", readings=[f"DrawnCard.{reading}"])
    table.play("ask", "draw A♥")
    assert table.layable() == layable


@pytest.mark.parametrize(("reading", "mover"), [("PLAYS_ON", 2), ("TURN_ENDS", 0)])
def test_two_sevens_cost_four_cards(deal, reading, mover):
    table = deal("7♥ K♣", "7♠ A♣", "Q♣ Q♦", top="9♥", readings=[f"AfterPenalty.{reading}"])
    table.play("lay 7♥", "pass_on 7♠", "give_in")
    scenario = table.play(*(f"draw_penalty 10{suit}" for suit in "♣♥♠♦"))
    assert [len(hand) for hand in scenario.game.hands] == [1, 1, 6]
    assert scenario.mover == mover


def test_a_seven_may_have_to_be_drawn_for(deal):
    table = deal("7♥ K♣", "7♠ A♣", top="9♥", readings=["SevenOnSeven.MUST_DRAW"])
    with pytest.raises(VerifyError, match="cannot be passed on"):
        table.play("lay 7♥", "pass_on 7♠")


@pytest.mark.parametrize(("others", "mover"), [(["7♠ A♣"], 0), (["7♠ A♣", "Q♣ Q♦"], 2)])
def test_an_eight_skips_a_seat(deal, others, mover):
    assert deal("8♥ K♣", *others, top="9♥").play("lay 8♥").mover == mover


@pytest.mark.parametrize(
    ("reading", "jacks"), [("ANY", {"J♠", "J♦"}), ("NAMED_SUIT", {"J♠"}), ("NONE", set())]
)
def test_a_wish_binds_the_next_player(deal, reading, jacks):
    table = deal("J♣ 7♣ 7♥ 7♠", "J♠ J♦ K♠ K♣", top="9♥", readings=[f"JackOnJack.{reading}"])
    table.play("lay J♣", "name_suit SPADES")
    assert table.layable() == {"K♠"} | jacks


@pytest.mark.parametrize(
    ("reading", "mover", "ending"),
    [("NO_EFFECT", 0, None), ("AS_IF_LAID", 1, None), ("UNRULED", None, "unruled:first-card")],
)
def test_an_eight_is_turned_up(deal, reading, mover, ending):
    scenario = deal("K♣", "A♣", top="8♥", readings=[f"FirstCard.{reading}"]).scenario
    assert (scenario.mover, scenario.ending) == (mover, ending)


@pytest.mark.parametrize(
    ("reading", "draws", "scores"),
    [("NO_DRAW", [], (0, -1)), ("STILL_DRAWS", ["draw_penalty K♣", "draw_penalty K♦"], (0, -3))],
)
def test_going_out_with_a_seven(deal, reading, draws, scores):
    table = deal("7♥", "7♠", top="9♥", readings=[f"LastSeven.{reading}"])
    scenario = table.play("lay 7♥", *draws)
    assert (scenario.ending, scenario.winners) == ("out", [0])
    assert tuple(scenario.game.scores) == scores


def test_the_discards_but_not_the_top_card_become_the_pile(deal):
    table = deal("K♣", "A♣", top="9♥")
    table.game.pile.move_all(table.game.discards)
    table.play("ask")
    assert (len(table.game.pile), len(table.game.discards)) == (29, 0)
    assert table.game.top.face == "9♥"


@pytest.mark.parametrize(
    ("reading", "mover", "ending"),
    [("LET_OFF", 1, None), ("UNRULED", None, "unruled:nothing-to-draw")],
)
def test_no_card_is_left_to_draw(deal, reading, mover, ending):
    table = deal("K♣", "A♣", top="9♥", readings=[f"NothingToDraw.{reading}"])
    table.game.pile.move_all(table.game.hands[1])
    scenario = table.play("ask")
    assert (scenario.mover, scenario.ending) == (mover, ending)
