"""`verify compare`, on a game whose figures are known."""

from pathlib import Path

import pytest

from tests.compare.race import FOLDER, RACE, RULES, saved
from verify.compare import targeted_search
from verify.results import trace_file


@pytest.fixture
def compare(cli):
    def call(reading, *more, games=1000, folder=FOLDER):
        arguments = ("--reading", reading, "--games", games, "--jobs", 1, *more)
        return cli("-C", folder, "compare", "race", *arguments)

    return call


@pytest.fixture
def no_guided_search(monkeypatch):
    monkeypatch.setattr(targeted_search, "GUIDED_MOVES", 1)


def shift(result, label):
    return next(one for one in result["shifts"] if one["label"] == label)


@pytest.mark.parametrize(("given", "size"), [("three", 3 / 6), ("nine", 9 / 6)])
def test_a_planted_shift_is_measured_at_its_known_size(compare, given, size):
    call = compare("opening-six=bonus", "--given", f"bonus-size={given}", "--json", games=12_000)
    result = call.json
    assert call.status == 0 and result["significant"]
    assert result["interval"][0] < 1 / 6 < result["interval"][1]
    assert result["arises"] == pytest.approx(1 / 6, abs=0.01)
    change = shift(result, "score of seat 0")["change"]
    assert change["low"] < size < change["high"] < change["low"] + size / 4
    assert not shift(result, "score of seat 1")["significant"]
    assert not shift(result, "decisions per game")["significant"]
    assert result["winner_changes"] is None


def test_the_witness_replays_is_shortest_and_names_what_breaks(compare, cli):
    result = compare("opening-six=bonus", "--json").json
    assert result["shortest"]
    replayed = cli("-C", FOLDER, "replay", result["trace"], "--json").json
    assert (replayed["legal"], replayed["steps"], replayed["scores"]) == (True, 1, [3, 0])
    [broken] = result["breaks"]
    assert broken["property"] == "rolling-scores-nothing" and Path(broken["trace"]).exists()


@pytest.mark.parametrize(
    ("reading", "more", "proof"),
    [
        ("counting=score-to-roll", (), "proof"),
        ("bonus-size=nine", (), "proof"),
        ("counting=score-to-roll", ("--variant", "mini", "--unknown", "blanks=0"), "every"),
        ("counting=roll-to-score", (), "same option"),
    ],
)
def test_options_that_play_alike_never_part(compare, reading, more, proof):
    call = compare(reading, "--json", *more)
    result = call.json
    assert (call.status, result["status"], result["trace"]) == (0, "never", None)
    assert (result["arises"], result["significant"], result["shortest"]) == (0, False, False)
    assert proof in result["how"]


def test_a_difference_in_luck_alone_is_no_shift(compare, tmp_path):
    """The option turns the die over, so single games differ while all odds stay the same."""
    plain = "self.face.value + self.points[self.turn]"
    turned = RACE.edited(RULES, plain, "(7 - self.face.value) % 7 + self.points[self.turn]")
    folder = saved(turned, tmp_path / "turned")
    result = compare("counting=score-to-roll", "--json", games=5000, folder=folder).json
    assert result["arises"] > 0.99
    assert not result["significant"] and result["winner_changes"] is None


def test_a_question_about_the_final_scoring_says_how_often_the_winners_change(compare):
    result = compare("tie=latest", "--json", "--policy", "sensible").json
    assert result["winner_changes"]["value"] == result["arises"] > 0.03
    assert shift(result, "shared wins")["option"] == 0
    assert not result["shortest"]


def test_the_unknowns_are_searched_unless_they_are_given(compare):
    result = compare("blank=unruled", "--json").json
    assert result["arises"] == 0 and result["interval"][1] > 0
    assert trace_file.read(Path(result["trace"])).setup.unknowns["blanks"] != (0,)
    assert all(draw["arises"]["value"] > 0.5 for draw in result["robustness"]["draws"])
    assert compare("blank=unruled", "--json", "--unknown", "blanks=0").json["trace"] is None


def test_a_guided_search_finds_what_play_does_not_and_a_stored_game_spares_it(compare, tmp_path):
    result = compare("streak=unruled", "--json").json
    assert (result["arises"], result["how"], result["witness"]["steps"]) == (
        0,
        "a guided search",
        19,
    )
    folder = saved(RACE, tmp_path / "stored")
    (folder / "properties/witnesses/race").mkdir(parents=True)
    text = Path(result["trace"]).read_text().replace('"streak": "unruled"', '"streak": "nothing"')
    (folder / "properties/witnesses/race/ones.json").write_text(text)
    assert compare("streak=unruled", "--json", folder=folder).json["how"] == "a stored game"


def test_a_witness_from_the_mini_variant_says_so(compare, no_guided_search):
    call = compare("streak=unruled")
    assert "With 2 players no game was found" in call.out
    assert "2 players; scaled down (mini)" in call.out


def test_finding_nothing_is_undecided_and_says_what_was_tried(compare, no_guided_search):
    call = compare("streak=unruled", "--json", "--unknown", "blanks=0")
    assert (call.status, call.json["status"], call.json["trace"]) == (3, "not found", None)
    assert "1,000 games of play" in call.json["how"] and "guided search" in call.json["how"]


def test_the_result_does_not_depend_on_the_jobs(compare):
    one, two = (compare("tie=latest", "--json", "--jobs", n, games=5001).json for n in (1, 2))
    assert one == two


def test_a_single_game_is_enough_to_run(compare):
    call = compare("opening-six=bonus", games=1)
    assert call.status == 0 and "Seat 0 earns the bonus." in call.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "exactly one option"),
        (("--reading", "tie=latest", "--reading", "blank=unruled"), "--given"),
        (("--reading", "tei=latest"), "Did you mean 'tie'?"),
        (("--reading", "tie=latst"), "Did you mean 'latest'?"),
        (("--reading", "tie=latest", "--given", "blank=nothin"), "Did you mean 'nothing'?"),
        (("--reading", "tie=latest", "--policy", "sensibel"), "Did you mean 'sensible'?"),
        (("--reading", "tie=latest", "--games", 0), "--games"),
        (("--reading", "tie=latest", "--out", FOLDER / RULES), "is left as it is"),
    ],
)
def test_a_wrong_call_is_explained(cli, arguments, message):
    call = cli("-C", FOLDER, "compare", "race", *arguments)
    assert call.status == 2 and message in call.err
