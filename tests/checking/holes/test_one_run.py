"""One run on a draft with every kind of hole, and what a user does with its output."""

import json
from pathlib import Path

import pytest

import verify
from tests.checking.holes.drafts import ALL_NINE, EARLY, FILE, draft, holes_in
from tests.helpers.planted import write_out
from verify.checking.holes.hole import Kind
from verify.engines.reference.replay import replay
from verify.results import trace_file
from verify.support.errors import VerifyError

NINE = draft(body=ALL_NINE, endings=EARLY)


def by_id(id):
    return next(one for one in holes_in(NINE).holes if one.id == id)


def test_one_run_finds_all_nine_kinds():
    assert sorted(one.kind.value for one in holes_in(NINE).holes) == sorted(k.value for k in Kind)


def test_each_game_replays_from_its_file_and_ends_at_the_hole():
    for hole in holes_in(NINE).holes:
        run = replay(NINE.load("draft"), trace_file.loads(trace_file.dumps(hole.trace)))
        assert run.legal and len(run.actions) == len(hole.trace.steps)
        assert (run.fault and run.fault.where) == (hole.where if hole.breaks_down else None)


def test_a_game_names_only_the_assumptions_that_it_rests_on():
    assert by_id("no-move-at-play").trace.assumptions == ()
    assert '"assumptions"' not in trace_file.dumps(by_id("no-move-at-play").trace)
    assert by_id("pile-empty").assumptions[0] in by_id("two-endings-in-go-on").trace.assumptions


def test_the_questions_load_when_pasted_and_answer_all_but_breakdowns():
    holes = holes_in(NINE).holes
    pasted = NINE.edited(FILE, "# Questions go here.", "\n\n".join(one.question for one in holes))
    names = ", ".join(one.class_name for one in holes)
    pasted = pasted.edited(FILE, "questions = ()", f"questions = ({names})")
    questions = pasted.load("draft").questions
    assert list(questions) == [one.id for one in holes]
    for hole, question in zip(holes, questions.values(), strict=True):
        assert [it.id for it in question.about().cites] == [it.id for it in hole.clauses]
    assert {one.id for one in holes_in(pasted).holes} == {it.id for it in holes if it.breaks_down}


def test_the_command_line(cli, tmp_path):
    folder = write_out(NINE, tmp_path)
    call = cli("-C", folder, "holes", "draft", "--games=300", "--moves=0", "--json")
    assert call.status == 1
    holes = {one["id"]: one for one in call.json["holes"]}
    assert (holes["pile-empty"]["kind"], holes["pile-empty"]["clauses"]) == (
        "empty-supply",
        ["draw"],
    )
    assert holes["no-move-at-play"]["share"] == pytest.approx(1 / 3, abs=0.08)
    late = holes["two-endings-in-go-on"]["trace"]
    told = cli("-C", folder, "replay", late)
    assert told.status == 0
    assert "By assumption, `discards` is shuffled into a new `pile`" in told.out
    assert "breaks one-ending-at-a-time" in told.out
    for refused in (("find", "draft", "over", "--from", late), ("replay", late, "--test", "t.py")):
        assert "plays on past a hole" in cli("-C", folder, *refused).err
    cli("-C", folder, "replay", late, "--out", "copy.json")
    assert json.loads(Path("copy.json").read_text()) == json.loads(Path(late).read_text())


def test_the_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = repr(holes_in(NINE))
    assert "played on past it, assuming that `discards` is shuffled into a new `pile`." in words
    assert "Clause draw (Turn, sentence 1): Draw a card." in words
    assert by_id("tied-win").question in words
    assert words.endswith("Holes: 9 open.")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"reshuffle"', '"reshufle"', "Did you mean 'reshuffle'"),
        ('"discards"', '"print(1)"', "does not fit: Unknown zone"),
        ('"discards", ', "", "too many or too few"),
        ('"at": "draw"', '"at": 1', "must be a string"),
    ],
)
def test_an_assumption_in_a_file_is_only_data(old, new, message):
    text = trace_file.dumps(by_id("two-endings-in-go-on").trace)
    with pytest.raises(VerifyError, match=message):
        replay(NINE.load("draft"), trace_file.loads(text.replace(old, new)))


def test_a_mended_model_sheds_an_assumption_that_no_longer_fits():
    renamed = draft(body=ALL_NINE.replace("discards", "heap"), endings=EARLY).load("draft")
    run = replay(renamed, by_id("two-endings-in-go-on").trace)
    assert any("One of its assumptions is left out" in note for note in run.notes)
    assert "nothing to draw" in run.fault.message


def test_a_stored_game_with_assumptions_witnesses_nothing_past_the_hole():
    goal = "@possible(cites=Rule.END)\ndef late(game):\n    return game.turns == 4"
    workspace = draft(body=ALL_NINE, endings=EARLY, properties=goal)
    stored = trace_file.dumps(by_id("two-endings-in-go-on").trace)
    workspace.files["properties/witnesses/draft/late.json"] = stored
    checked = verify.load(workspace).check(property="late", engine="reference", jobs=1)
    assert not checked.verdict("late").is_ok()
