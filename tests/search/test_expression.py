import pytest

from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice, play
from verify.search.expression import Expression
from verify.support.errors import VerifyError


@pytest.fixture(scope="module")
def engine(examples):
    return Engine(examples.load("kuhn-poker"))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("max(scores) - turn", lambda game: max(game.scores) - game.turn),
        ("game.stakes[-1] *\n player_count", lambda game: game.stakes[1] * 2),
        ("sum(rank(turn) for turn in seats) + turn", lambda g: g.rank(0) + g.rank(1) + g.turn),
        ("Card.KING in hands[0]", lambda game: "king" in repr(game.hands[0])),
        ("ended(End.FOLD)", lambda game: game.over and not game.shown[0]),
        ("reads(BestCard.HIGHEST) + chips_are_conserved(game)", lambda game: 2),
        ("4 // turn", lambda game: 4 if game.turn else None),
    ],
)
def test_an_expression_means_what_python_does(engine, text, meaning):
    expression = Expression(engine.shape, text)
    for game in range(8):
        for state in play(engine, engine.start(), Dice(0, game)):
            assert expression.value(state) == meaning(state)


@pytest.mark.parametrize(
    ("text", "at", "advice"),
    [
        ("max(scroes) > 1", "scroes", "Did you mean 'scores'?"),
        ("'ö' != 'ä' and KING in deck", "KING", "Did you mean 'Card.KING'?"),
        ("deck.cont(Card.KING)", "cont", "Did you mean 'count'?"),
        ("turn == 1 and Card.KNIG in deck", "KNIG", "Did you mean 'KING'?"),
        ("turn = 1", "= 1", "compare with =="),
        ("turn > 0.5", "0.5", "whole numbers"),
        ("stakes[2] > 1", "stakes", "never has a value"),
        ("'turn > 0'", "'turn", "inner quotes"),
        ("turn > 0, over", "turn", "not a condition"),
        ("over # and turn", "#", "comment"),
        ("deck.clear()", "clear", "must not change the state"),
        ("over or fold()", "fold", "is a move"),
        ("open('file', 'w')", "open", "unknown name"),
        ("__import__('os')", "__import__", "unknown name"),
        ("game._namespace", "_namespace", "private"),
        ("title.upper()", "upper", "outside the rules language"),
        ("(lambda: 1)()", "lambda", "outside the rules language"),
    ],
)
def test_a_refusal_points_at_its_cause(engine, text, at, advice):
    with pytest.raises(VerifyError) as refused:
        assert Expression(engine.shape, text).claim
    _, shown, caret, _ = str(refused.value).splitlines()
    assert shown[caret.index("^") :].startswith(at)
    assert advice in str(refused.value)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("turn + " * 200 + "1", "limit is 1,000"),
        ("-" * 900 + "1", "more than 40 deep"),
        ("(" * 400 + "1" + ")" * 400, "nested"),
        ("len(tuple(n for n in range(10**9)))", "more than 20,000 items"),
        ("len(tuple(tuple(0 for a in range(900)) for b in range(900)))", "50,000 parts"),
        ("len(tuple(a + a for a in (tuple(range(600)),)))", "1,000 items"),
        ("sum(a * b * turn for a in range(9999) for b in range(9999))", "operations"),
    ],
)
def test_limits_are_stated(engine, text, limit):
    with pytest.raises(VerifyError, match=limit):
        assert Expression(engine.shape, text).claim
