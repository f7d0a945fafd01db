"""`new --from` and `check --sheet`, and the sheets of the bundled games."""

import json
from pathlib import Path

import pytest

import verify
from tests.sheet.texts import MARKDOWN, SENTENCES
from verify.sheet.record import expected_in
from verify.starter import writing

CHECK = (
    "check",
    "ferry",
    "--players=2",
    "--jobs=1",
    "--engine=playouts",
    "--property=the-game-can-end",
)
AWKWARD = (
    'Name a "NewGame" \\\\ {clauses}, or \'\'\'three\'\'\' """of""" them' + ", and more" * 20 + "."
)


@pytest.fixture
def started(cli, monkeypatch):
    monkeypatch.setattr(writing, "packed_toolkit", lambda: ("toolkit.whl", b""))
    Path("ferry.md").write_text(f"{MARKDOWN}\n{AWKWARD}\n", encoding="utf-8")
    return cli("new", "ferry", "--from", "ferry.md", "--json")


def test_the_clauses_are_the_sentences_word_for_word_with_hints_beside_them(started):
    assert (started.status, started.json["clauses"]) == (0, 11)
    clauses = [one for one in verify.load("ferry").model.clauses.values() if not one.outside]
    assert [one.text for one in clauses] == [*SENTENCES, AWKWARD.replace("\\\\", "\\")]
    source = Path("models/ferry.py").read_text(encoding="utf-8")
    assert "# Hint, “at once”" in source and max(map(len, source.splitlines())) <= 100


def test_one_changed_word_fails_the_check_everywhere(cli, started):
    assert cli(*CHECK, "--sheet", ".").status == 0
    Path("new.md").write_text(Path("ferry.md").read_text("utf-8").replace("left", "right"), "utf-8")
    call = cli(*CHECK, "--sheet=new.md", "--junit=out.xml", "--sarif=out.json")
    assert call.status == 1 and "All ok" not in call.out
    assert "was:   Pass the dice to the left.\n  now:   Pass the dice to the right." in call.out
    assert "1 sentence differs" in Path("out.xml").read_text()
    assert len(json.loads(Path("out.json").read_text())["runs"][0]["results"]) == 1
    game = verify.load("ferry", players=2)
    result = game.check(sheet="new.md", property="the-game-can-end", engine="playouts", jobs=1)
    assert result.to_json()["sheets"] == cli(*CHECK, "--sheet=new.md", "--json").json["sheets"]
    assert (result.ok, result.sheets[0].changes[0].clauses) == (False, ("a-turn-5",))


def test_a_sheet_that_cannot_be_told_or_read_stops_the_work(cli, started):
    verify.new("second", sheet="ferry.md")
    Path("ferry.TXT").write_text("Go.")
    Path("title.txt").write_text("# Ferry")
    for words, message in (
        (("check", "--sheet=ferry.md"), "there are 2 games"),
        (("check", "second", "--sheet=."), "has no sheet of second"),
        (("check", "ferry", "--sheet=."), "several sheets of ferry"),
        (("check", "ferry", "--sheet=lost.txt"), "Cannot read lost.txt"),
        (("new", "third", "--from=title.txt"), "only headings"),
    ):
        call = cli(*words)
        assert call.status == 2 and message in call.err
    assert not Path("models/third.py").exists()


@pytest.mark.parametrize("game", ["thirteen", "druids", "canal-grande"])
def test_a_bundled_game_keeps_only_fingerprints_and_has_german_for_each_wording(bundled, game):
    model = bundled.load(game)
    expected = expected_in(model)
    assert not any(one.text for one in expected)
    on_sheet = [one for one in model.clauses.values() if not one.outside]
    assert [clause for one in expected for clause in one.clauses] == on_sheet
    mends = [one for one in (*model.game.advice, *model.game.notes) if one.wording]
    assert all(one.translation for one in mends)
    advised = {type(option) for one in model.game.advice for option in one.options}
    for question in set(model.questions.values()) - advised:
        assert {one.readers for one in list(question)[1:]} == {"few"}
