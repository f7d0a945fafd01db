"""The names that `show` lists for expressions."""

import re

import pytest

import verify
from verify.search.expression import Expression
from verify.search.names import MOVER, game_names, module_names


def test_show_describes_each_sort_of_name(cli):
    shown = cli("show", "thirteen", "--json").json
    names, groups = shown["names"], shown["name_groups"]
    assert sorted(name for group in groups.values() for name in group) == sorted(names)
    for group, name, text in [
        ("field", "in_play", "Card | None: card turned up"),
        ("setting or unknown", "bust_at", "13: The total at which a row busts."),
        ("helper", "total(seat)", "a number"),
        ("kind", "Card", "Card(Family.PLAIN, 1). In moves and positions: plain-1, plain-2"),
        ("kind", "Card", "Each has .family, .value, .points, .is_gift"),
        ("kind", "End", "End.LAST_BUST"),
        ("constant", "HAND", "Card(Family.HAND, 0)"),
        ("property", "at_most_69_points(game)", "69"),
        ("built-in", "sum", "Python"),
    ]:
        assert name in groups[group] and text in names[name]
    assert not {"give(to)", "end(ending)", "set_up()", "NOTES", "pile_kinds"} & names.keys()
    assert re.search(r"^bust_at +13: The total", cli("show", "thirteen").out, re.M)


@pytest.mark.parametrize("game", ["kuhn-poker", "tic-tac-toe", "hanabi"])
def test_each_listed_name_is_one_that_expressions_know(examples, game):
    shown = verify.load(game, workspace=examples).show()
    shape = shown._shape
    parts = shown.name_groups["part of a field"]
    listed = {name.partition("(")[0] for name in shown.names if name not in parts}
    assert listed - {"game", MOVER} <= {*game_names(shape), *module_names(shape.model)}
    assert {*shape.structure.fields, *vars(shape.scale)} <= listed


def test_a_move_can_be_named_as_show_says(examples):
    game = verify.load("kuhn-poker", workspace=examples)
    assert "KuhnPoker.deal" in game.show().names["is_legal(move, *arguments)"]
    run = game.position("deal king")
    for card, is_legal in (("KING", 0), ("JACK", 1)):
        asked = Expression(run.engine.shape, f"is_legal(KuhnPoker.deal, Card.{card})")
        assert asked.value(run.states[-1]) == is_legal
