"""Hanabi, played by hand."""

import pytest

import verify
from verify.engines.reference.narration import story
from verify.engines.reference.replay import replay

DEAL = ["red-1", "blue-1", "red-3", "blue-2", "red-2", "blue-1", "red-4", "red-1", "red-5", "red-3"]


def played(examples, cards, *moves, **options):
    table = verify.load("hanabi", workspace=examples, **options).start()
    for move in (*(f"deal {card}" for card in cards), *moves):
        table.play(move)
    return table


@pytest.mark.parametrize(("players", "held"), [(2, 5), (3, 5), (4, 4), (5, 4)])
def test_the_deal(examples, players, held):
    table = played(examples, (), players=players)
    while table.mover is None:
        table.play(table.roll())
    assert [len(hand) for hand in table.game.hands] == [held] * players
    assert len(table.game.deck) == 50 - held * players


def test_a_hint_names_every_card_that_it_means(examples):
    table = played(examples, DEAL, "hint-number 1 1")
    heard = story(replay(examples.load("hanabi"), table.trace), 1)[-1][1]
    assert "Card 0 is one. Card 2 is one. Card 3 is one." in heard
    assert table.game.tokens == 7


def test_the_third_misfire_loses_for_all(examples):
    moves = ("play 1", "draw white-1", "play 1", "draw white-1", "play 1")
    table = played(examples, DEAL, *moves)
    assert (table.ending, table.winners) == ("boom", [])


def test_whoever_draws_the_last_card_has_the_last_turn(examples):
    small = {"colours": 1, "top": 2, "most-held": 2}
    moves = ("play 0", "draw red-2", "hint-colour 0 red")
    table = played(examples, ["red-1", "red-1", "red-1", "red-2"], *moves, settings=small)
    assert (table.ending, table.mover) == (None, 0)
    assert (table.play("discard 0").ending, table.game.scores) == ("last-round", (1, 1))
