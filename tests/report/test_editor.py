"""The short report, the mended sheet and the answers, from a model with advice and a real text."""

import contextlib
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import verify
from tests.compare.race import RACE, RULES, saved
from verify.report.brevity import MOST_WORDS
from verify.report.build import Built
from verify.report.render import game_files
from verify.sheet.tokens import fingerprint, tokens_of
from verify.support.errors import ModelError

TITLE, ROLL, KEEP, CREDIT = (
    "Wettlauf",
    "Reihum würfelt jeder; ein guter Start lohnt sich.",
    "Man darf den Wurf werten oder auf die Punkte verzichten.",
    "Erdacht für diese Tests.",
)
SHEET = f"# {TITLE}\n\n- {ROLL}\n- {KEEP}\n\n{CREDIT}\n"
PRINTS = [fingerprint(tokens_of(one)) for one in (TITLE, ROLL, KEEP, CREDIT)]
ADVICE = f"""
    notes = (
        Note(
            Rule.KEEP, "No number of rounds.", "Give it.", numbers={{"rounds": (1,)}},
            wording="Score or decline five rolls.", translation="Fünf Würfe.", replaces=True,
        ),
    )
    advice = (
        Advice(
            (OpeningSix.BONUS, Blank.NOTHING), asks="What do faces count?", why="It is more fun.",
            wording="A first six earns 3, a blank 0.", translation="Die erste Sechs bringt 3.",
        ),
    )
    rule_text = (
        {PRINTS[0]!r}, ({PRINTS[1]!r}, Rule.ROLL), ({PRINTS[2]!r}, Rule.KEEP), {PRINTS[3]!r}
    )
"""
ADVISED = RACE
for old, new in {
    '    notes = (Note(Rule.KEEP, "Declining is pointless.", "Drop it."),)\n': ADVICE,
    "\n\nclass Rule(": "from verify.language.sheet import Advice\n\n\nclass Rule(",
    '"a lucky start"': '"ein guter Start"',
    'earns the bonus.")': 'earns the bonus.", readers="many")',
    'earns nothing.")': 'earns nothing.")\n    MORE = option("Still nothing.", readers="few")',
    'readers="few")\n    UNRULED = option("The sheet does not say."': (
        'readers="few")\n    UNRULED = option("The sheet does not say.", readers="few"'
    ),
    "if self.ones == self.rounds * self.player_count:": "if self.ones == 2:",
}.items():
    ADVISED = ADVISED.edited(RULES, old, new)
TERMS = {"games": 300, "jobs": 1, "policy": "sensible"}
WORDS = ("report", "--players=2", "--games=300", "--jobs=1", "--policy=sensible")


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    """A workspace, with its report without the sheet and its report with it."""
    folder = saved(ADVISED, tmp_path_factory.mktemp("advised"))
    (folder / "race.txt").write_text(SHEET, encoding="utf-8")
    with contextlib.chdir(folder):
        game = verify.load("race", players=2)
        plain, quoting = (game.report(sheet=one, **TERMS) for one in (None, "race.txt"))
    return folder, plain.reports["race"], quoting.reports["race"]


@pytest.fixture
def here(both, tmp_path):
    shutil.copytree(both[0], tmp_path, dirs_exist_ok=True)


def text(both, name):
    return (both[0] / name).read_text(encoding="utf-8")


def test_questions_are_merged_ranked_and_answered_as_the_model_judges(both):
    report = both[1]
    assert [one.questions for one in report.advice] == [("opening-six", "blank"), ("tie",)]
    assert [one.recommended for one in report.questions[:3]] == ["bonus", "nothing", "shared"]
    short = text(both, "reports/race.md")
    assert re.search(r"### 1\. What do faces count.*Our answer: \(b\).*It is more fun", short, re.S)
    [streak] = (one for one in report.questions if one.id == "streak")
    # It stops more games than a tie does, but few would be stuck.
    assert streak.is_far_fetched and streak.worst.rows[1].noticed.value > 0.3
    assert streak.text not in short and streak.text in text(both, "reports/race.details.md")


def test_what_an_editor_or_a_player_reads_has_no_jargon(both):
    for name in ("race.md", "race.sheet.md", "race.faq.md"):
        assert not re.search(
            r"(?i)seat \d|unruled|baseline|decisions per", text(both, f"reports/{name}")
        )
    faq = text(both, "reports/race.faq.md")
    assert "earn a bonus?**\\\nYes, the bonus." in faq and "added to the score" not in faq


def test_an_open_number_is_priced(both):
    rounds, blanks = both[1].numbers
    assert rounds.values == ("1", "5")
    assert rounds.figures["average score"] == pytest.approx((3.5, 17.5), abs=0.6)
    assert blanks.figures["average score"][0] == max(blanks.figures["average score"])
    assert rounds.effect in text(both, "reports/race.md")


def test_the_sheet_is_mended_in_its_own_words_only_where_it_is_given(both):
    assert text(both, ".verify/reports/race.sheet.md").startswith(
        f"# {TITLE}\n\n- {ROLL} **Die erste Sechs bringt 3.**\n- ~~{KEEP}~~ **Fünf Würfe.**\n\n"
        f"**A tie is shared.**\n\n{CREDIT}\n\n---\n\n*Fettes ist neu"
    )
    assert "jeder; **ein guter Start** lohnt" in text(both, ".verify/reports/race.md")
    assert "| darf |" in text(both, ".verify/reports/race.details.md")
    assert "the die. **A first six earns 3, a blank 0.**" in text(both, "reports/race.sheet.md")
    committed = "".join(path.read_text("utf-8") for path in both[0].glob("reports/*.*"))
    assert not re.search("Reihum|Sechs|Wettlauf", committed)
    assert text(both, ".verify/.gitignore") == "*\n"


def test_a_report_that_quotes_stays_out_of_the_usual_ones(cli, here):
    shutil.copytree("reports", "published")
    for out in ("reports", "reports/german", "published"):
        call = cli(*WORDS, "--sheet=race.txt", "--out", out)
        assert call.status == 2 and "quotes the sheet" in call.err
    assert cli(*WORDS, "--check").status == cli(*WORDS, "--check", "--sheet=race.txt").status == 0
    assert "without its sheet" in cli(*WORDS, "--check", "--sheet=race.txt", "--out=reports").out
    shutil.copytree(".verify/reports", "reports", dirs_exist_ok=True)
    call = cli(*WORDS, "--check")
    assert call.status == 1 and "quotes its sheet" in call.out
    assert Path(".verify/reports/.gitignore").read_text().endswith("\n*\n")


def test_a_changed_sheet_gets_no_report_and_makes_the_old_one_stale(cli, here):
    Path("race.txt").write_text(SHEET.replace("darf", "muss"), encoding="utf-8")
    call = cli(*WORDS, "--sheet=race.txt", "--out=new")
    assert call.status == 1 and "Man muss den Wurf" in call.out and not Path("new").exists()
    assert cli(*WORDS, "--check", "--sheet=race.txt").status == 1


def test_the_short_report_stays_short_however_much_there_is(both):
    report, long = both[1], "word " * 150
    crowded = replace(
        report,
        advice=(replace(report.advice[0], why=long),) * 60,
        notes=(replace(report.notes[0], flaw=long),) * 60,
    )
    short = game_files(ADVISED, Built(crowded, {}, ""), both[0], html=False)["race.md"]
    assert MOST_WORDS * 0.8 < len(short.split()) <= MOST_WORDS
    assert "### 3. " in short and re.search(r"The mended sheet has \d+ more wordings", short)


def test_good_play_is_learnt_and_its_strength_is_told(cli, here):
    assert cli(*WORDS[:-1]).status == 0
    data = json.loads(Path("reports/race.json").read_text("utf-8"))
    [tie] = (one for one in data["questions"] if one["id"] == "tie")
    [row] = (one for one in tie["alternatives"][0]["rows"] if one["policy"] == "learned")
    assert tie["often"].startswith(f"{row['noticed']['value']:.1%}") and not row["shifts"]
    against_luck = data["method"]["strength"]["matches"][0]["win_share"]["value"]
    assert f"wins {against_luck:.0%} against random play" in Path("reports/race.md").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Blank.NOTHING)", "Blank.UNRULED)", "cannot be recommended"),
        ("Blank.NOTHING)", "OpeningSix.NOTHING)", "answered twice"),
        ("(OpeningSix.BONUS, Blank.NOTHING)", "Blank", "names no option"),
        ('"rounds": (1,)', '"round": (1,)', "Did you mean 'rounds'"),
        ('"rounds": (1,)', '"rounds": (9,)', "from 1 to 5"),
        ('readers="many"', 'readers="most"', "'many', 'some' or 'few'"),
    ],
)
def test_wrong_advice_is_explained_at_its_line(old, new, message):
    with pytest.raises(ModelError, match=rf"(?s)race\.py:\d+.*{message}"):
        ADVISED.edited(RULES, old, new).load("race")


def test_a_smaller_flaw_is_told_with_the_place_of_its_wording(tmp_path):
    plain = ADVISED.edited(RULES, ' numbers={"rounds": (1,)},', "")
    with contextlib.chdir(saved(plain, tmp_path)):
        verify.load("race", players=2).report(**TERMS)
    assert "No number of rounds. **In place of" in (tmp_path / "reports/race.md").read_text("utf-8")
