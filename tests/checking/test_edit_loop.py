"""After an edit, a check reuses what kept its meaning, and says what a cold one would."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.helpers.checks import check_game
from tests.helpers.planted import write_out
from tests.helpers.race import FILE, PROPERTIES, race
from verify.checking import check
from verify.checking.alarms import Alarms
from verify.checking.isolation import check_each
from verify.checking.plan import Plan
from verify.compiler.ir.digest import digest_of_functions
from verify.compiler.lowering.whole import validate
from verify.engines.smt import smtlib
from verify.engines.smt.answers import remembering_answers
from verify.engines.smt.logic import at_most, negate
from verify.engines.smt.terms import add, constant, variable
from verify.engines.validation import agreement
from verify.engines.validation.validate import validate_translation
from verify.model.workspace import Workspace
from verify.support import cache
from verify.support.jobs import Jobs

PROOFS = Plan(2, engines=("z3",))
LOST_CARD = ("self.hands[self.turn].add(card)", "pass")
DRAWING = ["the guard of draw", "draw"]
LONG_RUN = ("self.runner += spaces", "self.runner += spaces + 2")


@pytest.fixture(autouse=True)
def empty_caches(tmp_path, monkeypatch):
    """All but that of machine code, which takes long to fill."""
    usual = cache.cache_folder
    own = ("proofs", "answers", "validations")
    monkeypatch.setattr(cache, "cache_folder", lambda it: tmp_path / it if it in own else usual(it))


@pytest.fixture
def asked(monkeypatch):
    questions, ask = [], smtlib._ask
    monkeypatch.setattr(smtlib, "_ask", lambda *given: questions.append(given) or ask(*given))
    return questions


@pytest.fixture
def validated(monkeypatch):
    names, real = [], agreement.Agreement.establish
    monkeypatch.setattr(
        agreement.Agreement, "establish", lambda it: names.append(it.code.name) or real(it)
    )
    return names


def commented(workspace):
    workspace = workspace.edited(FILE, "class Step(", "# Steps\n\nclass Step(")
    workspace = workspace.edited(
        FILE, "        self.runner +=", "        # On!\n        self.runner +="
    )
    return workspace.edited(
        PROPERTIES, "    return game.over or", "    # So\n    return game.over or"
    )


def timeless(checked):
    verdicts = tuple(replace(one, seconds=0) for one in checked.verdicts)
    return replace(checked, verdicts=verdicts, from_cache=False, reused=0)


def cold(workspace, plan):
    return timeless(check_game(workspace, "sample", replace(plan, use_cache=False)))


def test_after_a_comment_the_result_is_from_the_cache_with_the_lines_of_today():
    plan = Plan(2, engines=("z3", "playouts"))
    broken = race(LONG_RUN, LOST_CARD)
    before, edited = check_game(broken, "sample", plan), commented(broken)
    after = check_game(edited, "sample", plan)
    assert after.from_cache
    assert timeless(after) == cold(edited, plan)
    pairs = list(zip(before.verdicts, after.verdicts, strict=True))
    assert any(old.reason != new.reason and old.cause != new.cause for old, new in pairs)
    assert any(old.trace != new.trace for old, new in pairs)


@pytest.mark.parametrize(
    "edit",
    [
        (FILE, *LOST_CARD),
        (FILE, "{actor} draws {card}.", "{actor} takes {card}."),
        (FILE, "zone(copies=1, seen_by=OWNER)", "zone(copies=1)"),
        (FILE, "card: Secret[Card]", "card: Card"),
        (FILE, "range(1, 3)", "range(1, 4)"),
        (PROPERTIES, "No card is lost.", "Cards stay."),
        (PROPERTIES, "game.runner < game.length", "game.runner <= game.length"),
        (PROPERTIES, ", unless=[Doubt.RIGHT]", ""),
        (
            PROPERTIES,
            "game.over or game.runner < game.length",
            "(game.over or\n game.runner < game.length)",
        ),
    ],
)
def test_any_other_edit_changes_the_meaning(edit):
    assert race().meanings("sample").whole == commented(race()).meanings("sample").whole
    assert race().meanings("sample").whole != race().edited(*edit).meanings("sample").whole


def test_the_digest_of_lowered_code_ignores_only_its_lines():
    def digest(workspace):
        model = workspace.load("sample")
        return digest_of_functions(validate(model, model.shape(model.setup())))

    assert digest(race()) == digest(commented(race())) != digest(race(LONG_RUN))


@pytest.mark.parametrize(
    "edit",
    [(FILE, *LONG_RUN), (PROPERTIES, "runner < game.length", "runner < 3")],
)
def test_kept_answers_give_the_verdicts_of_a_cold_check(asked, edit, tmp_path):
    sound = fresh(race(), tmp_path)
    first, edited = check_game(sound, "sample", PROOFS), sound.edited(*edit)
    asked.clear()
    warm = timeless(check_game(edited, "sample", replace(PROOFS, reuses_verdicts=False)))
    few = len(asked)
    assert warm == cold(edited, PROOFS)
    assert sum(it.is_ok() for it in warm.verdicts) < sum(it.is_ok() for it in first.verdicts)
    asked.clear()
    check_game(edited.edited(PROPERTIES, "No card is lost.", "Cards stay."), "sample", PROOFS)
    assert few and not asked


def test_an_answer_is_kept_with_its_cost_under_its_formula_and_limit(asked):
    def solve(most=9, bound=18, limit=10**6, first=0):
        total = add(variable(first, 0, most), variable(first + 1, 0, 9))
        return smtlib.solve(
            [
                negate(at_most(total, constant(bound - 1))),
                at_most(variable(first, 0, most), constant(8)),
            ],
            limit,
        )

    with remembering_answers():
        assert solve() == solve() and solve().impossible and len(asked) == 1
        assert solve(bound=17) == solve(bound=17) and solve(bound=17).values and len(asked) == 2
        assert solve(most=10).impossible and len(asked) == 3
        assert not solve(limit=1).impossible
    asked.clear()
    assert solve().spent > 0 and len(asked) == 1


def validation_of(workspace):
    model = workspace.load("sample")
    claims = [one for one in model.properties.values() if not one.is_goal]
    return validate_translation(model.shape(model.setup()), claims)


def fresh(workspace, folder):
    """A model that no other test has validated in this process."""
    return Workspace(folder, workspace.files)


def test_only_an_edited_property_or_move_is_validated_again(validated, tmp_path):
    validation_of(fresh(race(), tmp_path))
    everything = validated.copy()
    validated.clear()
    validation_of(fresh(race().edited(PROPERTIES, "runner == game", "runner >= game"), tmp_path))
    assert validated == ["runner-is-home"]
    validated.clear()
    validation_of(fresh(race(LONG_RUN), tmp_path))
    assert validated == ["the guard of run", "run"]
    validated.clear()
    validation_of(fresh(race(("game.length + 1)", "game.length + 2)")), tmp_path))
    assert validated == everything


HELPER = (
    ("self.runner += spaces", "self.runner += self.stride(spaces)"),
    ("    def score(", "    def stride(self, spaces):\n        return spaces\n\n    def score("),
)


@pytest.mark.parametrize(
    ("edit", "again"),
    [
        (("return spaces\n", "return spaces + 0\n"), ["run", "strides"]),
        (("weight(self.pile.count(card))", "weight(0 + self.pile.count(card))"), DRAWING),
    ],
)
def test_python_that_changes_in_a_helper_or_a_guard_is_validated_wherever_it_runs(
    validated, tmp_path, edit, again
):
    claim = (
        "\n@always(cites=Rule.ONLY)\ndef strides(game):\n    return game.stride(game.turn) < 9\n"
    )
    validation_of(fresh(race(*HELPER, claims=claim), tmp_path))
    validated.clear()
    validation_of(fresh(race(*HELPER, edit, claims=claim), tmp_path))
    assert validated == again


def test_a_constant_that_a_move_imports_counts(validated, tmp_path, monkeypatch):
    imported = "from enum", "from house_rules import MOST\nfrom enum"
    workspace = race(imported, ("self.runner += spaces", "self.runner += spaces * (MOST > 0)"))
    for most in (1, 2):
        monkeypatch.setitem(sys.modules, "house_rules", SimpleNamespace(MOST=most))
        validated.clear()
        validation_of(replace(fresh(workspace, tmp_path), visit=str(most)))
    assert "run" in validated


def test_python_that_changes_under_the_same_translation_is_validated_again(validated, tmp_path):
    validation_of(fresh(race(), tmp_path))
    validated.clear()
    edit = PROPERTIES, "game.runner == game.length", "game.runner == game.length + 0"
    validation_of(fresh(race().edited(*edit), tmp_path))
    assert validated == ["runner-is-home"]


def test_a_constant_that_a_property_imports_counts(validated, tmp_path, monkeypatch):
    claim = "\nfrom house_rules import MOST\n@always(cites=Rule.ONLY)\ndef near(game):\n"
    workspace = race(claims=f"{claim}    return game.runner < 5 or MOST > 0\n")
    for most in (1, 2):
        monkeypatch.setitem(sys.modules, "house_rules", SimpleNamespace(MOST=most))
        validated.clear()
        validation_of(replace(fresh(workspace, tmp_path), visit=str(most)))
    assert validated == ["near"]


def test_undecided_lines_move_with_their_code(validated, tmp_path, monkeypatch):
    monkeypatch.setattr(agreement, "MOST_PARTS", 0)
    monkeypatch.setattr(agreement, "MOST_INTERPRETED", 0)
    before = validation_of(fresh(race(), tmp_path))
    validated.clear()
    moved = race().edited(FILE, "from enum", "# A race\nfrom enum")
    after = validation_of(fresh(moved, tmp_path))
    assert not validated and any(one.file == FILE for one in before.undecided)
    lines = [(one.file, one.line + (one.file == FILE)) for one in before.undecided]
    assert list(after.undecided) == lines


def test_a_bug_that_random_play_meets_is_told_once_and_before_any_proof(monkeypatch):
    events, real = [], check.prove_and_play
    monkeypatch.setattr(check, "prove_and_play", lambda *it: events.append("proof") or real(*it))
    plan = Plan(2, properties=("cards-stay",), engines=("z3", "playouts"))
    [told], _ = check_each(race(LOST_CARD), ["sample"], plan, Jobs(), Alarms(events.append))
    assert events[0].startswith("sample: cards-stay is violated") and events[1:] == ["proof"]
    assert timeless(told) == cold(race(LOST_CARD), plan)


def test_a_later_violation_is_told_too_and_json_stays_one_object(cli, tmp_path):
    edit = PROPERTIES, ", unless=[Doubt.RIGHT]", ""
    write_out(race().edited(*edit), tmp_path)
    call = cli("check", "--players=2", "--engine=playouts", "--jobs=1", "--json")
    violated = [one["property"] for one in call.json["results"] if one["verdict"] == "violated"]
    assert violated == ["runner-is-home"]
    assert call.err.count("is violated") == call.err.count("runner-is-home is violated") == 1


def test_a_game_that_a_property_leaves_out_raises_no_alarm():
    told = []
    check_each(race(), ["sample"], Plan(2, engines=("playouts",)), Jobs(), Alarms(told.append))
    assert not told


def test_tiny_entries_are_limited_by_their_number(tmp_path):
    for key in "abcd":
        cache.Cache("answers", 2**20, most_entries=2).write(key, b"1")
    assert len(list((tmp_path / "answers").iterdir())) == 2
