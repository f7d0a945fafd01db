"""6 nimmt! plays as its rules say."""

import pytest

import verify


@pytest.fixture
def table(examples):
    table = verify.load("nimmt", workspace=examples, settings={"hand_size": 4}).start()
    for card in (11, 12, 13, 14, 55, 15, 1, 104):
        table.play(f"deal {card}")
    for card in (10, 20, 30, 40):
        table.play(f"start-row {card}")
    return table


def rows(table):
    return [[card.number for card in row] for row in table.game.rows]


def test_the_lowest_card_goes_first_and_the_sixth_takes_the_row(table):
    table.play("choose 0 11").play("choose 1 12").play("choose 0 13").play("choose 1 14")
    assert (rows(table)[0], table.scores) == ([10, 11, 12, 13, 14], [0, 0])
    table.play("choose 0 55").play("choose 1 15")
    assert (rows(table), table.scores) == ([[15], [20], [30], [40, 55]], [0, -11])


def test_a_card_that_is_too_low_takes_a_row_of_its_choice(table):
    table.play("choose 0 1").play("choose 1 104")
    assert (table.mover, len(table.legal())) == (0, 4)
    table.play("take 3")
    assert (rows(table)[2:], table.scores) == ([[30, 104], [1]], [-3, 0])
