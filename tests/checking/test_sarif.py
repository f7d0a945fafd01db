"""What GitHub's code scanning requires of a SARIF file."""

import json

import pytest

from tests.helpers.checks import check_game
from tests.helpers.race import race
from verify.checking import sarif
from verify.checking.cases import cases_of
from verify.checking.plan import Plan
from verify.results.engine_names import GRAPH
from verify.support.errors import Location, ModelError, VerifyError

LOST_CARD = ("self.pile.remove(card)", "pass")


@pytest.mark.parametrize("text", ["No card is lost.", "Long. " * 300], ids=["short", "long"])
def test_every_required_field_is_filled(text):
    workspace = race(LOST_CARD).edited("properties/sample.py", "No card is lost.", text)
    plan = Plan(players=2, properties=("cards-stay",), engines=(GRAPH,))
    verdicts = check_game(workspace, "sample", plan).verdicts
    written = sarif.dumps(workspace, cases_of(workspace, verdicts, {"other": VerifyError("No.")}))
    log = json.loads(written)
    assert "sarif-2.1.0" in log["$schema"] and sarif.MARK in written[:400]
    [run] = log["runs"]
    rules, results = run["tool"]["driver"]["rules"], run["results"]
    assert [one["id"] for one in rules] == ["sample/cards-stay", "other"]
    for rule, result in zip(rules, results, strict=True):
        for key in ("shortDescription", "fullDescription", "help"):
            assert 0 < len(rule[key]["text"]) <= 1024
        assert result["ruleId"] == rule["id"] and result["message"]["text"]
        assert result["partialFingerprints"]["primaryLocationLineHash"]
        region = result["locations"][0]["physicalLocation"]["region"]
        assert set(region) == {"startLine", "startColumn", "endLine", "endColumn"}


@pytest.mark.parametrize(
    ("error", "file", "line"),
    [
        (ModelError(Location("properties/sample.py", 2), "no", "mend"), "properties/sample.py", 2),
        (ModelError(None, "no", "mend"), "models/sample.py", 1),
        (VerifyError("no"), "models/sample.py", 1),
    ],
)
def test_a_game_that_does_not_load_is_an_error_at_its_line(error, file, line):
    workspace = race()
    cases = cases_of(workspace, [], {"sample": error})
    [result] = json.loads(sarif.dumps(workspace, cases))["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["level"], result["message"]["text"]) == ("error", str(error))
    assert place["artifactLocation"]["uri"].endswith(file)
    end = len(workspace.files[file].splitlines()[line - 1]) + 1
    assert (place["region"]["endLine"], place["region"]["endColumn"]) == (line, end)
