"""Which readings fit a folder of logs."""

import itertools
import random
from pathlib import Path

import pytest

from tests.conformance import planted
from verify.conformance.fit import fit
from verify.conformance.judge import judge
from verify.conformance.log import read_log
from verify.model.workspace import Workspace
from verify.support.errors import VerifyError

QUESTIONS = 40
QUESTION = """
class Q{}(Question, kind=SILENT, cites=Rule.ADD):
    ZERO, ONE = option("0"), option("1")
"""
TALLY = f"""
from verify import *

class Rule(Clause):
    ADD = clause("Add what the question of the round says.", at=("Play", 1))

class End(Ending):
    DONE = "Done."

{"".join(map(QUESTION.format, range(QUESTIONS)))}
ALL = ({"".join(f"Q{n}, " for n in range(QUESTIONS))})

class Tally(Game):
    players, clauses, endings, questions = range(1, 2), Rule, End, ALL
    turn: Seat
    total: int = number(0, 2**30)

    def score(self, seat):
        return self.total

    @decision(by="turn", cites=Rule.ADD, among={{"n": range({QUESTIONS})}})
    def add(self, n: int):
        self.total += self.reads(ALL[n].ONE)

    @decision(by="turn", cites=Rule.ADD, among={{"n": range({QUESTIONS})}})
    def shift(self, n: int):
        self.total = 2 * self.total + self.reads(ALL[n].ONE)
"""


def tally_log(*lines):
    workspace = Workspace(Path("tally"), {"models/tally.py": TALLY})
    return read_log("\n".join(["game: tally", *lines]), "log", workspace)


def write_logs(bugs):
    Path("logs").mkdir()
    for seed in range(8):
        edits = [planted.DEALER_STAYS, planted.LATE_CHECK]
        edits += [planted.BUGS[bugs[seed]]] if seed in bugs else []
        Path(f"logs/{seed}.log").write_text(planted.log(2 + seed % 4, seed, *edits))


def test_it_names_the_reading_of_a_separate_implementation(cli):
    write_logs({})
    done = cli("replay", "logs", "--json")
    readings = done.json["readings"]
    assert (done.status, done.json["fitting"]) == (0, 8)
    assert readings["bust-check"] == ["after-extra-cards"]
    assert readings["dealer-after-bust"] == ["stays"]
    assert readings["hand-on-extra-card"] == ["may-refuse"]
    assert len(readings["pile-out-twice"]) == 3
    assert done.json["chance"]["fair"] and done.json["chance"]["draws"] > 1000


def test_it_finds_the_bugs_planted_in_that_implementation(cli):
    write_logs({0: "serves-twice", 3: "serves-twice", 5: "cheap-gift"})
    done = cli("replay", "logs", "--json")
    problems = {Path(one["file"]).stem: one for one in done.json["problems"]}
    assert done.status == 1
    assert (problems["3"]["kind"], problems["3"]["clauses"]) == ("move", ["one-card-each"])
    assert problems["5"]["kind"] == "scores"
    assert set(problems) <= {"0", "3", "5"}
    assert done.json["readings"]["dealer-after-bust"] == ["stays"]
    assert "--reading dealer-after-bust=stays" in cli("replay", "logs").out


def test_a_trillion_readings_are_not_tried_one_by_one():
    found = fit([tally_log(*(f"add {n}" for n in range(QUESTIONS)), "scores: 2")])
    assert found.sets.count(found.readings) == QUESTIONS * (QUESTIONS - 1) // 2
    assert not found.sets.is_product(found.readings)


def test_branches_that_never_merge_are_refused():
    with pytest.raises(VerifyError, match="more than 4,096 ways"):
        fit([tally_log(*(f"shift {n}" for n in range(20)))])


@pytest.mark.parametrize("seed", range(8))
def test_the_fit_agrees_with_trying_every_reading(seed):
    luck, names = random.Random(seed), ["q0", "q1", "q2", "q3"]
    logs = [
        tally_log(*(f"add {luck.randrange(4)}" for _ in range(3)), f"scores: {luck.randrange(4)}")
        for _ in range(4)
    ]
    found = fit(logs)
    fits = {}
    for options in itertools.product(("zero", "one"), repeat=4):
        reading = dict(zip(names, options, strict=True))
        fits[options] = [judge(log.under(reading)).problem is None for log in logs]
    best = max(fits.values(), key=lambda passed: (sum(passed), passed))
    wanted = {options for options, passed in fits.items() if passed == best}
    cases = list(found.sets.cases(found.readings))
    assert wanted == {
        options
        for options in fits
        if any(case.items() <= dict(zip(names, options, strict=True)).items() for case in cases)
    }
    assert len(found.misfits) == best.count(False)


def test_a_log_that_states_a_reading_is_played_by_it():
    own = tally_log("reading: q0=one", "add 0", "scores: 1")
    found = fit([own, tally_log("add 0", "scores: 0")])
    assert not found.misfits
    assert found.sets.open_options(found.readings)["q0"] == ["zero"]


def test_a_folder_without_logs_is_an_error(cli):
    Path("empty").mkdir()
    assert cli("replay", "empty").status == 2
