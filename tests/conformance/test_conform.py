"""`verify conform` on Kuhn poker: what it compares, says and writes."""

import json
import shutil
import sys
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest

import verify
from tests.conformance import kuhn
from tests.conftest import ROOT
from verify.conformance.live.adapters.adapter import Responder
from verify.engines.reference.replay import replay

ANSWERS, WEIGHTS = '["call", "fold"] if', "[1 for _ in self.legal()]"
NO_FOLD_WITH_A_KING = (ANSWERS, '["call", "fold"][: 1 + (self.hands[1] != "king")] if')
LOWEST = ("max(self.hands", "min(self.hands")
SHOWS_FOLDED = ('self.ending() == "showdown" else', "self.ending() else")


def test_a_sound_edition_conforms_with_all_covered(conform):
    found = conform(kuhn.edition()).to_json()
    assert (found["conforms"], found["problem"], found["trace"]) == (True, None, None)
    assert found["readings"] == {"bet-after-check": ["call-or-fold"], "best-card": ["highest"]}
    assert found["coverage"]["endings"] == {"covered": ["fold", "showdown"], "missed": []}
    assert not found["coverage"]["clauses"]["missed"]
    assert any(
        "`all(self.checked)` is true" in it for it in found["coverage"]["branches"]["covered"]
    )
    assert found == conform(kuhn.edition()).to_json()


@pytest.mark.parametrize(
    ("edit", "kind", "steps", "words", "clause"),
    [
        (NO_FOLD_WITH_A_KING, "missing-move", 3, "does not offer 'fold'", "fold"),
        ((ANSWERS, '["call", "fold", "bet"] if'), "illegal-move", 3, "offers 'bet', which", "open"),
        ((ANSWERS, '["call", "fold", "cal"] if'), "illegal-move", 3, "Did you mean 'call'", None),
        ((" if card not in self.hands]", "]"), "illegal-move", 1, "which is illegal", "deal"),
        ((WEIGHTS, '[1 + ("king" in m) for m in self.legal()]'), "weights", 0, "of 1/2", "deal"),
        ((WEIGHTS, "[0.33, 0.33, 0.34][: len(self.legal())]"), "weights", 0, "of 0.34", "deal"),
        (("else len(self.bids) % 2", "else 0"), "mover", 3, "move of seat 1", "open"),
        (('2 if "call"', '3 if "call"'), "scores", 4, "but the model has", "showdown"),
        (('return "showdown"', 'return "Show down"'), "ending", 4, "as show-down", "showdown"),
        ((' or self.bids == ["check", "check"]', ""), "ending", 4, "is over: showdown", "showdown"),
        (SHOWS_FOLDED, "views", 4, '["shown"]', "deal"),
        (('"bids": self.bids', '"id": next(self.ids)'), "views", 0, "the same moves", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_kind_of_departure_is_shrunk_and_told(
    conform, examples, edit, kind, steps, words, clause
):
    edition = kuhn.edition(edit)
    edition.ids = iter(range(10**9))
    result = conform(edition)
    problem = result.to_json()["problem"]
    assert (result.conforms, result.exit_status) == (False, 1)
    assert (problem["kind"], problem["step"]) == (kind, steps)
    assert words in problem["text"] and problem["text"] in repr(result)
    assert clause is None or clause in problem["clauses"]
    assert len(replay(examples.load("kuhn-poker"), result.trace).actions) == steps


@pytest.mark.parametrize(
    "weights", ["[1 / 3] * 3", "[0.333333] * 3", "[Fraction(2, 7)] * 3", "[10**30] * 3"]
)
def test_weights_count_in_proportion(conform, weights):
    edition = kuhn.edition()
    edition.weights = lambda game: eval(weights, {"Fraction": Fraction})[: len(game.legal())]
    assert conform(edition, moves=1).conforms


def test_a_move_goes_back_in_the_programs_own_spelling(conform):
    spelling = (
        ('f"deal {card}"', 'f"Deal {card.upper()}."'),
        ("card or name", "card[:-1].lower() or name"),
    )
    assert conform(kuhn.edition(*spelling), moves=1).conforms


def test_another_reading_is_named_and_fails_only_if_it_is_excluded(conform):
    result = conform(kuhn.edition(LOWEST))
    assert result.conforms and result.readings["best-card"] == ["lowest"]
    assert "--reading best-card=lowest" in repr(result)
    fixed = conform(kuhn.edition(LOWEST), {"best-card": "highest"})
    assert fixed.problem.kind == "scores"
    assert "Alone this game fits best-card=lowest" in repr(fixed)


def test_a_program_that_mixes_readings_fits_none(conform):
    mixed = kuhn.edition(("max(self.hands", '(min if "call" in self.bids else max)(self.hands'))
    for why in ("the first run", "the stored games"):
        result = conform(mixed)
        assert result.problem.kind == "scores" and result.twin, why
    assert result.games <= 2


def test_what_is_not_given_is_not_claimed(conform):
    edition = kuhn.edition()
    del edition.scores, edition.winners, edition.view
    result = conform(edition)
    assert result.conforms and result.readings["best-card"] == ["highest", "lowest"]
    assert "not told apart: highest, lowest" in repr(result)
    assert "does not give them: scores, winners, views" in repr(result)


def test_a_program_that_gives_up_does_not_pass_for_unruled(conform):
    gives_up = kuhn.edition(
        ("if self.ending():\n", 'if self.ending() or self.bids == ["check", "bet"]:\n')
    )
    del gives_up.winners, gives_up.scores
    assert conform(gives_up).problem.kind == "ending"
    assert conform(gives_up, {"bet-after-check": "unruled"}).conforms


@pytest.mark.parametrize("edit", [NO_FOLD_WITH_A_KING, SHOWS_FOLDED], ids=["move", "leak"])
def test_a_failure_is_played_first_the_next_time(conform, edit):
    first = conform(kuhn.edition(edit), failures="kept")
    Path("kept/notes.json").write_text("mine")
    again = conform(kuhn.edition(edit), failures="kept", seed=5)
    assert again.problem.kind == first.problem.kind
    assert {game.why for game in again._outcome.tester.games} <= {"earlier failures"}
    assert "kept/notes.json is not a trace" in repr(again)


def test_state_that_outlives_a_game_is_pointed_out(conform):
    edit = ("self.hands, self.bids = [], []", "self.hands, self.bids = [], BIDS")
    result = conform(kuhn.command(edit, ("CARDS = ", "BIDS = []\nCARDS = ")))
    assert "from a fresh start, this game does not fail" in repr(result)


def test_junit_and_sarif(cli, examples):
    words = ("-C", examples.root, "conform", "kuhn-poker", "--moves=600", "--junit=j", "--sarif=s")
    assert cli(*words, "--", *kuhn.command(NO_FOLD_WITH_A_KING)).status == 1
    cases = {one.get("name"): one[0] for one in ElementTree.parse("j").iter("testcase")}
    assert "Clause fold" in cases["conform-legal"].text
    assert [cases[f"conform-{key}"].tag for key in ("legal", "scores")] == ["failure", "skipped"]
    [result] = json.loads(Path("s").read_text())["runs"][0]["results"]
    line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
    assert line == examples.load("kuhn-poker").moves["fold"].where.line
    assert cli(*words, "--", *kuhn.command()).status == 0
    suites = ElementTree.parse("j").getroot()
    assert (suites.get("tests"), suites.get("failures"), suites.find(".//skipped")) == (
        "8",
        "0",
        None,
    )
    assert cli(*words, "--players=9", "--", "true").status == 2
    assert not Path("j").exists()


def failures_in(suite, edition):
    """What a test in another language would do with the file."""
    responder, views = Responder(edition), []
    for game in suite["games"]:
        views.append([])
        for step in game["steps"]:
            answer = json.loads(responder.answer(json.dumps(step["send"])))
            views[-1].append(answer.pop("views"))
            if answer != step["expect"]:
                return {"state"}
    return {
        "views"
        for pair in suite["alike"]
        for a, b in pair["steps"]
        if views[pair["games"][0]][a][pair["seat"]] != views[pair["games"][1]][b][pair["seat"]]
    }


def test_an_exported_suite_tells_sound_from_unsound(conform):
    conform((), export="suite.json")
    suite = json.loads(Path("suite.json").read_text())
    assert "questions" in {game["why"] for game in suite["games"]}
    assert failures_in(suite, kuhn.edition()) == set()
    assert failures_in(suite, kuhn.edition(NO_FOLD_WITH_A_KING)) == {"state"}
    assert failures_in(suite, kuhn.edition(SHOWS_FOLDED)) == {"views"}
    conform((), {"best-card": "lowest"}, export="suite.json")
    assert failures_in(json.loads(Path("suite.json").read_text()), kuhn.edition(LOWEST)) == set()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give a program"),
        ({"export": "mine.py"}, "left as it is"),
        ({"adapter": "mine.py"}, "left as it is"),
        ({"adapter": "a.rs"}, "NAME.cjs for JavaScript"),
        ({"export": "a.json", "junit": "j"}, "need a program"),
    ],
)
def test_a_wrong_call_overwrites_nothing(conform, options, message):
    Path("mine.py").write_text("mine")
    with pytest.raises(verify.VerifyError, match=message):
        conform((), **options)
    assert Path("mine.py").read_text() == "mine"


JAVASCRIPT = """
import { serve } from "./adapter.cjs";
const CARDS = ["jack", "queen", "king"];
serve(() => {
  const hands = [], bids = [];
  const isOver = () => /call|fold|check,check/.test(bids);
  return {
    legal() {
      if (hands.length < 2) return CARDS.filter((c) => !hands.includes(c)).map((c) => `deal ${c}`);
      return isOver() ? [] : bids.includes("bet") ? ["call", "fold"] : ["check", "bet"];
    },
    async play(move) {
      console.log("playing", move);
      move.startsWith("deal") ? hands.push(move.slice(5)) : bids.push(move);
    },
    mover: () => (hands.length < 2 ? "chance" : bids.length % 2),
    weights() { return this.legal().map(() => 0.5); },
    view: (seat) => new Set(hands.slice(seat, seat + 1)),
    ending: () => (bids.includes("fold") ? "fold" : "showdown"),
  };
});
"""


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_the_javascript_adapter(conform):
    conform((), adapter="adapter.cjs")
    Path("kuhn.mjs").write_text(JAVASCRIPT)
    result = conform(["node", "kuhn.mjs"])
    assert result.conforms and result.compared == ["legal", "mover", "weights", "ending", "views"]
    Path("kuhn.mjs").write_text(JAVASCRIPT.replace("slice(seat, ", "slice(0, "))
    assert conform(["node", "kuhn.mjs"]).problem.kind == "views"


@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four", "kuhn-poker"])
def test_openspiel_conforms(examples, tmp_path, game):
    adapter = ROOT / "examples" / "editions" / f"openspiel_{game.replace('-', '_')}.py"
    assert len(adapter.read_text().splitlines()) < 50
    if not find_spec("pyspiel"):
        pytest.skip("OpenSpiel is not installed")
    loaded = verify.load(game, workspace=examples)
    assert loaded.conform([sys.executable, adapter], moves=2000, failures=tmp_path).conforms
