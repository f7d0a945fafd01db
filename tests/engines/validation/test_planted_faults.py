"""With a fault planted in the translator, validation alone stops each wrong answer."""

import ast
import functools
import inspect
from pathlib import Path

import pytest

from tests.helpers.programs import generated, workspace_of
from verify.compiler.ir import ops
from verify.compiler.lowering import attributes, calls, expressions, operators, statements
from verify.compiler.lowering.values import Static, as_scalar
from verify.engines.smt import logic
from verify.engines.validation import agreement, validate
from verify.engines.validation.validate import validate_translation
from verify.model import workspace as workspaces
from verify.support.errors import ModelError

CASES = Path(__file__).parents[2] / "cases"


@pytest.fixture(autouse=True)
def fresh_translation(monkeypatch, tmp_path):
    """Nothing that a planted fault has touched is kept, in memory or on disk."""
    monkeypatch.setenv("RULES_VERIFY_CACHE", str(tmp_path / "cache"))
    workspaces._shared_load.cache_clear()
    yield
    workspaces._shared_load.cache_clear()


def overrides_are_ignored(monkeypatch):
    real = calls._method

    def method(context, method, arguments, named):
        if (kind := as_scalar(method.receiver)) is None:
            return real(context, method, arguments, named)
        return calls._helper(context, getattr(kind.of, method.name), [kind, *arguments], named)

    monkeypatch.setattr(calls, "_method", method)


def descriptors_are_true(monkeypatch):
    real = attributes._member

    def member(context, place, record, name):
        found = inspect.getattr_static(record.of, name, None)
        is_cached = isinstance(found, functools.cached_property)
        return Static(True) if is_cached else real(context, place, record, name)

    monkeypatch.setattr(attributes, "_member", member)


def reasons_are_skipped(monkeypatch):
    monkeypatch.setattr(statements.Lowerer, "_held_guard", lambda *_: None)


def equality_is_identity(monkeypatch):
    monkeypatch.setattr(operators, "_require_plain_equality", lambda *_: None)


def missing_keys_fault(monkeypatch):
    real = attributes._entry
    monkeypatch.setattr(attributes, "_entry", lambda c, table, at: real(c, dict(table), at))


def unbounded_is_a_number(monkeypatch):
    monkeypatch.setattr(ops, "_high", lambda a: a.high)


@pytest.mark.parametrize(
    ("plant", "command", "line"),
    [
        (overrides_are_ignored, ("check", "joker", "--engine", "z3"), "card.points()"),
        (overrides_are_ignored, ("find", "joker", "total == 50"), "card.points()"),
        (
            overrides_are_ignored,
            ("find", "joker", "total == 50", "--engine", "z3"),
            "card.points()",
        ),
        (overrides_are_ignored, ("find", "joker", "--maximize", "total"), "card.points()"),
        (overrides_are_ignored, ("odds", "joker", "total == 50"), "card.points()"),
        (overrides_are_ignored, ("explore", "joker"), "card.points()"),
        (descriptors_are_true, ("check", "cached", "--engine", "z3"), "game.is_fair"),
        (descriptors_are_true, ("check", "cached", "--engine", "graph"), "game.is_fair"),
        (reasons_are_skipped, ("check", "reason", "--engine", "z3"), "it must differ from"),
        (equality_is_identity, ("odds", "wild", "hit"), "a.colour == b.colour"),
        (missing_keys_fault, ("check", "counter", "--engine", "z3"), "BONUS[n]"),
        (unbounded_is_a_number, ("check", "huge", "--engine", "z3"), "game.roll**7"),
    ],
)
def test_a_command_stops_at_the_line(cli, monkeypatch, plant, command, line):
    plant(monkeypatch)
    done = cli("-C", CASES, *command, *["--jobs", 1] * (command[0] != "explore"), "--json")
    assert done.status == 2
    file, number, reason = done.json["error"].split(":", 2)
    assert line in (CASES / file).read_text().splitlines()[int(number) - 1]
    assert "but its translation" in reason


def test_an_expression_is_validated_too(cli, monkeypatch):
    descriptors_are_true(monkeypatch)
    done = cli("-C", CASES, "find", "cached", "not is_fair", "--jobs", 1)
    assert (done.status, "but its translation" in done.err) == (2, True)


RARE = """
class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    turn: Seat
    a: int = number(0, 10**6)
    b: int = number(0, 10**6)

    @decision(by="turn", cites=Rule.ONLY)
    def act(self):
        if self.a == 777_777 and self.b < 123_456:
            self.b = 1
"""


def rare():
    model = workspace_of(RARE).load("sample")
    return model.shape(model.setup())


def test_z3_reaches_a_boundary_that_no_random_input_does(monkeypatch):
    real = expressions.compare

    def compare(context, operator, *sides):
        return real(context, ast.LtE() if isinstance(operator, ast.Lt) else operator, *sides)

    monkeypatch.setattr(expressions, "compare", compare)
    with pytest.raises(ModelError, match=r"leaves b at 123456, .* at 1 .*a: 777777"):
        validate_translation(rare())


def test_a_fault_in_the_terms_for_z3_is_caught(monkeypatch):
    monkeypatch.setattr(logic, "less", logic.at_most)
    with pytest.raises(ModelError, match="but its translation"):
        validate_translation(rare())


def test_code_too_large_for_z3_is_still_compared_and_is_named(monkeypatch):
    monkeypatch.setattr(agreement, "MOST_PARTS", 0)
    assert validate_translation(rare()).undecided
    equality_is_identity(monkeypatch)
    wild = workspaces.Workspace.at(CASES).load("wild")
    with pytest.raises(ModelError, match="but its translation"):
        validate_translation(wild.shape(wild.setup()))


def test_the_result_is_cached(monkeypatch):
    first = validate_translation(rare())
    validate._of_rules.cache_clear()
    monkeypatch.setattr(agreement, "Agreement", None)
    assert validate_translation(rare()) == first
    assert first.branches


@pytest.mark.parametrize("number", range(12))
def test_generated_programs_agree(number):
    model = generated(number)
    assert validate_translation(model.shape(model.setup())).branches > 20
