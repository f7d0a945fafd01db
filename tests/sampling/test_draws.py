"""Drawn setups stay within what is fixed, and favour no position of an unknown."""

import numpy as np

from verify.engines.reference.playout import Dice
from verify.model.unknowns import UnknownRange


def test_no_number_of_an_unknown_is_favoured():
    unknown, dice = UnknownRange((5, 5, 5, 5), 0, 20, 20, ""), Dice(0)
    draws = [unknown.draw(dice.between) for _ in range(2000)]
    assert all(map(unknown.allows, draws))
    assert np.abs(np.mean(draws, axis=0) - 5).max() < 0.5


def test_a_drawn_setup_keeps_what_is_given_and_avoids_what_is_left_out(examples):
    model = examples.load("mau-mau")
    shape, (fixed, narrowed, *_) = model.shape(model.setup()), model.questions
    given, (unwanted, *left) = {fixed: list(model.options(fixed))[-1]}, model.questions[narrowed]
    drawn = [shape.draw_setup(Dice(n).between, given, without=[unwanted]) for n in range(50)]
    assert {one.readings[fixed] for one in drawn} == {given[fixed]}
    assert {one.readings[narrowed] for one in drawn} == {option.id for option in left}
