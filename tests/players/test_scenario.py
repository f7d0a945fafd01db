import copy
import sys

import pytest

from verify import Clause, Ending, Game, Scenario, Seat, VerifyError, clause, decision, number
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of
from verify.engines.reference.narration import story
from verify.engines.reference.replay import replay
from verify.language.faults import Fault
from verify.model.model import Model
from verify.players import scenario
from verify.results.trace import Trace


class Rule(Clause):
    COUNT = clause("Players count up.", at=("Play", 1))


class End(Ending):
    TOP = "The count is at the top."


class Count(Game):
    title = "<Count>"
    players = range(2, 3)
    clauses = Rule
    endings = End

    turn: Seat
    total: int = number(0, 5)

    @decision(by="turn", cites=Rule.COUNT, among={"amount": range(1, 3)})
    def add(self, amount: int) -> None:
        self.total += self.worth(amount)
        self.turn = self.left_of(self.turn)
        if self.total == 5:
            self.end(End.TOP)

    def worth(self, amount: int) -> int:
        return amount


class Untranslatable(Count):
    def worth(self, amount: int) -> int:
        return int(f"{amount}".encode().hex()[-1])


class Overflowing(Count):
    def worth(self, amount: int) -> int:
        large = (amount + self.total) * 2**30
        return amount if large * large * large > 0 else 0


def start(model, seed=0):
    return Scenario.of(model, model.setup(), seed)


def runs_python(work):
    called = []
    sys.setprofile(lambda frame, *_: called.append(frame.f_code))
    try:
        work()
    finally:
        sys.setprofile(None)
    return Count.worth.__code__ in called


@pytest.fixture
def kuhn(examples):
    return start(examples.load("kuhn-poker"))


@pytest.mark.parametrize("game", ["kuhn-poker", "mau-mau", "tic-tac-toe"])
def test_a_table_plays_the_seeded_game_of_both_engines(examples, game):
    model = examples.load(game)
    for seed in range(3):
        table = start(model, seed)
        run = replay(model, Trace.of(model, model.setup(), actions_of(Machine(model), seed, 0)))
        engine = run.engine
        for state in run.states:
            choices = engine.legal(state)
            assert [(m.id, m.arguments, m.weight) for m in table.legal()] == [
                (action.move.id, action.arguments, weight) for action, weight in choices
            ]
            assert (table.over, table.mover) == (state.over, engine.mover(state, choices))
            assert (table.scores, table.winners) == (engine.scores(state), engine.winners(state))
            assert table.ending == engine.ending(state)
            if choices:
                table.play(table.roll())
        assert table.trace == run.trace
        assert " ".join(table.story) == " ".join(text for _, text in story(run))


def test_moves_are_hashable_and_spelt_as_in_logs(kuhn):
    jack, queen, king = kuhn.legal()
    assert (str(king), king.id, king.weight, kuhn.mover) == ("deal king", "deal", 1, None)
    assert set(kuhn.play("Deal King").legal()) == {jack, queen}
    with pytest.raises(VerifyError, match="'deal king' is illegal"):
        kuhn.play(king)


def test_an_illegal_move_is_refused_with_its_reason_and_clause(kuhn):
    kuhn.play("deal king").play("deal jack")
    with pytest.raises(VerifyError, match=r"(?s)belongs to the step 'answer'.*calls a bet"):
        kuhn.play("call")
    for wrong in ("dance", 3, None):
        with pytest.raises(VerifyError):
            kuhn.play(wrong)
    assert len(kuhn.trace.steps) == 2
    with pytest.raises(VerifyError, match="over"):
        kuhn.play("bet").play("fold").roll()


@pytest.mark.parametrize("twin_of", [Scenario.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_its_own_way_with_the_same_dice(kuhn, twin_of):
    twin = twin_of(kuhn.play("deal king"))
    assert [twin.roll() for _ in range(20)] == [kuhn.roll() for _ in range(20)]
    assert (twin.play("deal jack").mover, kuhn.mover) == (0, None)
    assert twin.undo().view(0) == kuhn.view(0)
    with pytest.raises(VerifyError, match="no move to take back"):
        twin.undo().undo()


def test_arranging_one_table_changes_no_other():
    model = Model(Count)
    table = start(model)
    table.game.total = 3
    twin = table.copy()
    table.game.total = 4
    assert (table.play("add 1").ending, twin.play("add 1").ending) == ("top", None)
    assert (table.undo().game.total, start(model).game.total) == (4, 0)
    with pytest.raises(VerifyError, match="arranged by hand"):
        twin.trace  # noqa: B018


def test_the_models_python_runs_once_the_game_is_touched():
    table = start(Model(Count)).play("add 1")
    assert not runs_python(lambda: table.play("add 1"))
    assert table.game.total == 2
    assert runs_python(lambda: table.play("add 1")) and runs_python(lambda: table.play("add 1"))
    assert len(table.trace.steps) == 4


def test_a_table_of_a_class_compiles_only_after_many_moves(monkeypatch):
    monkeypatch.setattr(scenario, "PYTHON_MOVES", 2)
    table = Scenario(Count)
    assert [runs_python(lambda: table.play(Count.add, 1)) for _ in range(3)] == [True, True, False]


@pytest.mark.parametrize("game", [Untranslatable, Overflowing])
def test_python_plays_what_machine_code_cannot(game):
    table = start(Model(game)).play("add 2").play("add 2").play("add 1")
    assert (table.over, table.winners, table.view(0).total) == (True, [0, 1], 5)


def test_a_fault_is_told_in_full_and_leaves_the_table_as_it_was():
    table = start(Model(Count)).play("add 2").play("add 2")
    with pytest.raises(Fault, match="total would be 6"):
        table.play("add 2")
    assert table.play("add 1").over


def test_it_is_readable_in_a_terminal_and_a_notebook():
    table = Scenario(Count).play("add 2")
    assert repr(table) == "<Count>, face up. Seat 1 moves.\n  turn: seat 1\n  total: 2"
    assert "&lt;Count&gt;" in table._repr_html_() and "<td>2</td>" in table._repr_html_()
