"""What a report says, as JSON and as Markdown."""

import html
import json
import re

import pytest
from markdown_it import MarkdownIt

from tests.compare.race import RACE, RULES, saved
from tests.report.hostile import MARKUP, QUICKLY, TEXTS
from verify.report.render import markdown_text

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def data(reported):
    return json.loads((reported / "reports/race.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def rendered(reported):
    return MARKDOWN.render((reported / "reports/race.details.md").read_text(encoding="utf-8"))


def option(data, question, name):
    [asked] = (one for one in data["questions"] if one["id"] == question)
    return next(one for one in asked["alternatives"] if one["id"] == name)


def test_the_costliest_dispute_comes_first_and_last_what_never_matters(data):
    assert data["top"] == ["opening-six", "tie", "blank", "streak"]
    outlooks = [question["alternatives"][0]["outlook"] for question in data["questions"]]
    assert outlooks == ["measurable change", *["stops the game"] * 3, *["never matters"] * 2]
    assert [one["is_far_fetched"] for one in data["questions"]] == [False] * 4 + [True] * 2


def test_each_option_is_measured_at_each_player_count_under_each_policy(data):
    rows = option(data, "opening-six", "bonus")["rows"]
    assert [(row["players"], row["policy"]) for row in rows] == [
        (players, policy) for players in (2, 3) for policy in ("random", "sensible")
    ]
    for row in rows:
        assert row["arises"]["low"] < 1 / 6 < row["arises"]["high"]
        [change] = (one["change"] for one in row["shifts"] if one["label"] == "score of seat 0")
        assert change["low"] < 0.5 < change["high"]


def test_a_question_never_seen_has_a_bound_and_says_what_its_witness_needs(data):
    assert re.search(r"under 0\.6%.*other values", option(data, "blank", "unruled")["frequency"])
    assert "other values" not in option(data, "streak", "unruled")["frequency"]


def test_the_planted_interaction_and_the_broken_property_are_reported(data):
    bonus = option(data, "opening-six", "bonus")
    [found] = bonus["interplay"]["found"]
    assert (found["given"], found["label"]) == ("bonus-size=nine", "score of seat 0")
    assert found["then"] == pytest.approx(3 * found["usually"], rel=0.001)
    assert [one["property"] for one in bonus["breaches"] if one["file"]] == [
        "rolling-scores-nothing"
    ]
    assert all(draw["shift"]["change"]["value"] > 0 for draw in bonus["robustness"]["draws"])


def test_a_clause_is_linked_to_its_questions_properties_and_code(data):
    winner = next(clause for clause in data["clauses"] if clause["id"] == "winner")
    assert winner["questions"] == ["tie"]
    assert winner["properties"] == ["the-race-ends", "a-tie-can-happen"]
    [code] = winner["code"]
    assert "def pass_on" in RACE.files[code["file"]].splitlines()[code["line"] - 1]


def test_every_link_leads_somewhere_and_every_witness_is_cited(reported, rendered):
    folder = reported / "reports"
    short = MARKDOWN.render((folder / "race.md").read_text(encoding="utf-8"))
    links = set(re.findall(r'href="([^"]*)"', rendered + short.replace("race.details.md#", "#")))
    anchors = {f"#{name}" for name in re.findall(r'<a id="([^"]*)"', rendered)}
    assert {link for link in links if link.startswith("#")} <= anchors
    files = {(folder / link.partition("#")[0]).resolve() for link in links if link[0] != "#"}
    assert all(path.is_file() for path in files)
    assert {*folder.glob("witnesses/race/*"), reported / RULES} <= files


def test_markup_in_a_model_stays_text_in_markdown_and_json(reported, rendered, data):
    pages = [
        MARKDOWN.render(path.read_text(encoding="utf-8")) for path in reported.glob("reports/*.md")
    ]
    assert len(pages) == 5
    for page in pages:
        assert not re.search(r"<script|<img|<!--|<s>|href=\"g\"|<em>[de]<|<code>h<", page)
        text = html.unescape(page)
        assert text.count(MARKUP) == text.count("window.hacked") / 2 > 0
    assert all(f"{text} {MARKUP}" in html.unescape(rendered) for text in TEXTS)
    assert data["clauses"][0]["text"].endswith(MARKUP)
    assert "<script" not in (reported / "reports/race.sheet.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("text", ["1. a", "12) a", "- a", "+ a", "# a", "> a", "---", "a\n\n    b"])
def test_a_text_starts_no_block_of_its_own(text):
    assert (
        html.unescape(MARKDOWN.render(markdown_text(text))) == f"<p>{' '.join(text.split())}</p>\n"
    )


def test_an_undeclared_hole_opens_the_report_and_fails_it(cli, tmp_path):
    dead_end = "weight(0 if self.ones == 2 else 1)"
    saved(
        RACE.edited(RULES, "weight(self.blanks[0] if face is Face.BLANK else 1)", dead_end),
        tmp_path,
    )
    assert (
        cli(
            "report", "--html", "--players", 2, "--variant", "mini", "--set", "rounds=2", *QUICKLY
        ).status
        == 1
    )
    text = (tmp_path / "reports/race.md").read_text(encoding="utf-8")
    assert re.search(r"^## .*\n\n.*", text, re.M)[0].startswith(
        "## This does not hold\n\n- [Nothing is drawn"
    )
    assert "roll has nothing to draw" in (tmp_path / "reports/race.details.md").read_text("utf-8")
    assert cli("report", "--check", "--players=2", "--variant=mini", "--set=rounds=2").status == 0


def test_a_game_with_no_questions_policy_or_variant_gets_a_report(cli, tmp_path):
    plain = RACE.files[RULES].partition("sensible = ")[0]
    plain = re.sub(r"self\.(reads|stop_if_unruled)\([\w.]+\)", "bool(0)", plain)
    plain = re.sub(r"(?m)^    (questions|variants|notes|table) = .*\n", "", plain)
    (tmp_path / "models").mkdir()
    (tmp_path / RULES).write_text(re.sub(r"(?m)^( +)bool\(0\)$", r"\1pass", plain))
    call = cli("-C", ".", "report", "--html", "--players", 2, "--json", *QUICKLY[:4])
    assert sorted(name.removeprefix("reports/") for name in call.json["files"]) == [
        *("index.html", "index.md", "race.details.md", "race.faq.md", "race.html", "race.json"),
        *("race.md", "race.sheet.html", "race.sheet.md"),
    ]
    text = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("reports/race*.md"))
    assert "raises no questions" in text and "## Balance by seat" in text
    assert "## What to mend first" not in text and "All questions" not in text


def test_declared_reveals_are_listed(cli, examples, tmp_path):
    cli("-C", examples.root, "report", "kuhn-poker", "--out", "out", *QUICKLY, "--policy=random")
    text = (tmp_path / "out/kuhn-poker.details.md").read_text(encoding="utf-8")
    assert (
        "Everyone learns both cards. (In the model: hands; [Showdown"
        in text.partition("## What play gives away")[2]
    )


def test_a_vacuous_property_is_marked(cli, tmp_path):
    assert cli("new", "tiny").status == 0
    with (tmp_path / "properties/tiny.py").open("a", encoding="utf-8") as file:
        file.write(
            "\n\n@always(cites=list(Rule)[0])\ndef crowded(game):\n"
            "    return game.turn < 9 or game.over\n"
        )
    cli("report", "--players", 2, *QUICKLY)
    lines = (tmp_path / "reports/tiny.details.md").read_text(encoding="utf-8").splitlines()
    [marked] = [line for line in lines if "vacuous" in line]
    assert "crowded" in marked
