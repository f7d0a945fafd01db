"""`simulate`, `sweep` and `balance` on a game whose figures can be worked out by hand."""

import copy
import csv
import io
from xml.etree import ElementTree

import pytest

import verify
from tests.helpers.planted import write_out
from tests.helpers.programs import workspace_of
from verify.compare.sampling import Trial, play_by
from verify.engines.native.machine import Machine
from verify.players.policies import RANDOM
from verify.report.balance import balances
from verify.sampling import simulation
from verify.sampling.strength import strength_of

RULES = '''
class Step(Enum):
    TOSS = auto()
    CHOOSE = auto()

class Sample(Game):
    """In turn, each tosses for 0 or 2 points, and takes or leaves them."""

    players = range(2, 4)
    clauses = Rule
    endings = End
    questions = (Doubt,)

    bonus: int = setting(0, low=0, high=4, about="The first seat's head start.")
    rounds: int = setting(1, low=1, high=3, about="Tosses for each seat.")
    step: Step
    turn: Seat
    played: int = number(0, 9)
    tossed: int = number(0, 2)
    points: BySeat[int] = number(0, 5)

    def allows_unknowns(self):
        return self.bonus != 2

    def set_up(self):
        self.points[0] = self.bonus

    def score(self, seat):
        return self.points[seat]

    @chance(during=Step.TOSS, cites=Rule.ONLY)
    def toss(self, heads: bool):
        self.tossed, self.step = 2 * heads, Step.CHOOSE

    @decision(during=Step.CHOOSE, by="turn", cites=Rule.ONLY)
    def take(self):
        self.points[self.turn] += self.tossed
        self.pass_on()

    @decision(during=Step.CHOOSE, by="turn", cites=Rule.ONLY)
    def leave(self):
        self.pass_on()

    def pass_on(self):
        self.played += 1
        self.turn, self.step = self.left_of(self.turn), Step.TOSS
        if self.played == self.rounds * self.player_count:
            self.end(End.DONE if self.goes_by(Doubt.LEFT) else End.EARLY)

greedy = Policy("greedy", "Takes all.")
odd = Policy("=$x$<b>", "A name that is no formula.")

@greedy.rates(Sample.take)
def always(game):
    return 1
'''
WORKSPACE = workspace_of(RULES)


@pytest.fixture
def here(cli, tmp_path):
    write_out(WORKSPACE, tmp_path)
    return lambda *words: cli("-C", ".", words[0], "sample", *words[1:])


def rows_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def holds(interval, value):
    return interval[0] < value < interval[1]


def test_simulate_has_intervals_and_a_row_for_each_game(here):
    words = ("simulate", "--games=1500", "--players=3", "--policy=greedy", "--json")
    found = here(*words, "--csv=a.csv", "--jobs=1").json
    assert all(holds(one, 1 / 3) for one in found["win_interval"])
    assert all(holds(one, 1) for one in found["score_interval"])
    assert found["ending_interval"]["early"] == [0, pytest.approx(1 - 0.025 ** (1 / 1500))]
    rows = rows_of(found["csv"])
    assert [int(row["game"]) for row in rows] == list(range(1500))
    assert {(row["ending"], row["moves"], row["decisions"]) for row in rows} == {("done", "6", "3")}
    for name, key in (("win", "win_share"), ("score", "mean_score")):
        means = [sum(float(row[f"{name}_{seat}"]) for row in rows) / 1500 for seat in range(3)]
        assert means == pytest.approx(found[key])
    here(*words, "--csv=b.csv", "--jobs=3")
    here(*words, "--csv=c.csv", "--engine=reference")
    assert rows == rows_of("b.csv") == rows_of("c.csv")


def test_a_game_that_breaks_down_has_its_row(here):
    assert here("simulate", "--games=99", "--set=bonus=4", "--csv=a.csv").status == 1
    assert {row["ending"] for row in rows_of("a.csv")} == {"done", "(fault)"}


def test_after_ctrl_c_the_rows_are_those_that_were_counted():
    class Interrupted(io.BytesIO):
        def write(self, rows):
            written = super().write(rows)
            if self.tell() > 20_000:
                raise KeyboardInterrupt
            return written

    model, file = WORKSPACE.load("sample"), Interrupted()
    tally = simulation.simulate(model, model.setup(), [RANDOM] * 2, 0, 10**9, table=file)
    assert 0 < tally.games == file.getvalue().count(b"\n") - 1


def test_a_run_that_fails_leaves_no_file(tmp_path):
    with pytest.raises(verify.VerifyError, match="not a legal move"):
        verify.load(WORKSPACE).simulate(policy=lambda view, legal: 1, csv=tmp_path / "a.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words", ["simulate --csv", "sweep --csv", "sweep --chart"])
def test_a_users_file_is_not_overwritten(here, tmp_path, words):
    (tmp_path / "mine.svg").write_text("mine")
    call = here(*words.split(), "mine.svg")
    assert call.status == 2 and "exists" in call.err
    assert (tmp_path / "mine.svg").read_text() == "mine"


def test_each_row_of_a_sweep_is_what_simulate_gives(here):
    grid = ("--set=bonus=0..1", "--players=2,3", "--reading=doubt=all", "--policy=random,greedy")
    call = here("sweep", *grid, "--games=300", "--json")
    assert call.status == 0 and len(call.json["rows"]) == 24
    for row in call.json["rows"][::5]:
        setup = {key: row[key] for key in ("players", "settings", "readings")}
        alone = verify.load(WORKSPACE, **setup).simulate(games=300, policy=row["policy"]).to_json()
        assert all(row[key] == alone[key] for key in ("win_interval", "mean_score", "endings"))


def test_a_cell_that_is_no_setup_or_breaks_down_loses_no_other(here):
    call = here(
        "sweep", "--set=bonus=1,2", "--set=bonus=4,9", "--games=99", "--csv=a.csv", "--json"
    )
    assert call.status == 1
    sound, broken = call.json["rows"]
    assert not sound["fault"] and "must be 0 to 5" in broken["fault"]
    assert "must be 0 to 5" in str(verify.load(WORKSPACE).replay(broken["trace"]))
    assert [one["settings"]["bonus"] for one in call.json["skipped"]] == [2, 9]
    assert [(row["bonus"], row["games"], bool(row["problem"])) for row in rows_of("a.csv")] == [
        ("1", "99", False),
        ("2", "", True),
        ("4", "99", True),
        ("9", "", True),
    ]
    call = here("sweep", "--players=2,3", "--policy=greedy/random", "--games=9")
    assert call.status == 3 and "players=3: not played. The policy is for 2 seats" in call.out


def test_ctrl_c_keeps_the_cells_so_far():
    turns = iter(range(25))

    def tired(view, legal):
        if next(turns, None) is None:
            raise KeyboardInterrupt
        return legal[0]

    found = verify.load(WORKSPACE).sweep({"bonus": [0, 1, 3]}, policy=tired, games=10)
    assert found.exit_status == 3 and found.rows[0].games == 10
    assert "interrupted" in found.skipped[-1].reason


def test_a_name_from_the_model_stays_text_in_the_table_and_the_chart(tmp_path):
    files = {"csv": tmp_path / "a.csv", "chart": tmp_path / "a.svg"}
    verify.load(WORKSPACE).sweep({"bonus": "0,1,3"}, policy=["=$x$<b>", "greedy"], games=9, **files)
    assert rows_of(files["csv"])[0]["policy"] == "'=$x$<b>"
    texts = {*ElementTree.parse(files["chart"]).getroot().itertext()}
    assert {"policy = =$x$<b>", "bonus", "seat 1", "win share"} <= texts


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--set=bonsu=1,2", "Did you mean 'bonus'?"),
        ("--set=bonus=1,x", "whole numbers"),
        ("--set=bonus=3..1", "rising"),
        ("--set=bonus=8,9", "goes from 0 to 4"),
        ("--set=bonus=1..999999999999", "over 500"),
        ("--set=bonus=1..30 --set=rounds=1..30", "900 cells"),
        ("--players=,", "no values"),
        ("--reading=doubt=left,rihgt", "Did you mean 'right'?"),
        ("--policy=random,gredy", "Did you mean 'greedy'?"),
        ("--chart=a.gif", ".svg"),
        ("--chart=a.svg --csv=./a.svg", "two files"),
    ],
)
def test_a_wrong_sweep_is_refused(here, words, message):
    call = here("sweep", *words.split())
    assert call.status == 2 and message in call.err


def test_balance_gives_the_figures_that_follow_from_the_rules():
    """Seat 0 leads by 1, and loses only if it tosses 0 and seat 1 tosses 2."""
    game = verify.load(WORKSPACE, settings={"bonus": 1})
    found = game.balance(policy="greedy", games=4000, jobs=2)
    assert found.win_share == game.simulate(policy="greedy", games=4000).win_share
    assert holds(found.win_interval[0], 3 / 4) and (found.ahead, found.behind) == ([0], [1])
    assert (found.length.shortest, found.length.longest, found.shared_wins) == (2, 2, 0)
    assert found.lead.changes == pytest.approx(found.win_share[1])
    assert found.lead.halfway_leader_wins.value == pytest.approx(found.win_share[0])
    # Against a seat that takes every other toss: 7/8 in seat 0, and 3/8 in seat 1.
    assert holds(found.skill.win_interval, 5 / 8) and found.skill.random_win_share == 0.5
    chosen = [(one.move, one.offered) for one in (*found.never_chosen, *found.always_chosen)]
    assert chosen == [("leave", 8000), ("take", 8000)]
    assert found.to_json() == game.balance(policy="greedy", games=4000, jobs=1).to_json()


def test_balance_accuses_no_seat_and_no_move_of_a_fair_game(here):
    found = here("balance", "--policy=random", "--players=3", "--games=2000", "--json").json
    assert not any(found[key] for key in ("ahead", "behind", "never_chosen", "always_chosen"))
    # One seat alone has the points in 3 × 1/4 × (3/4)² of the games. To draw level is no change.
    assert found["shared_wins"] == pytest.approx(37 / 64, abs=0.03)
    assert found["lead"]["changes"] == 0 and found["skill"] is None


@pytest.fixture(scope="module")
def cooperative():
    together = "    def wins(self, seat):\n        return min(self.points) > 0\n\n    def score"
    lost = ("End.DONE if self.goes_by(Doubt.LEFT)", "End.DONE if min(self.points)")
    workspace = workspace_of(RULES.replace("    def score", together).replace(*lost))
    return workspace.edited("models/sample.py", '"It ends early."', 'all_lose("It ends early.")')


def test_a_report_puts_no_seat_behind_where_all_lose_together(cooperative):
    model = cooperative.load("sample")
    trial = Trial(model.setup(), RANDOM.name, 500, 0, (), ())
    [found] = balances(model, [play_by(model, RANDOM, trial, range(500))])
    assert found.wins[0].high < 0.1 and found.verdict == "No seat is measurably ahead."


def test_balance_of_a_game_that_all_win_together_compares_whole_teams(cooperative):
    skill = verify.load(cooperative).balance(policy=lambda view, legal: "take", games=1000).skill
    assert skill.is_cooperative and holds(skill.win_interval, 1 / 4)
    assert skill.random_win_share == pytest.approx(1 / 16, abs=0.02)


def test_strength_gives_the_figures_that_follow_from_the_rules(cooperative):
    def strength(workspace, **settings):
        model = workspace.load("sample")
        policy = copy.copy(model.policies["greedy"])
        policy.machine, policy.games = Machine(model, model.setup(settings=settings)), 0
        return strength_of(policy)

    rivals, partners = strength(WORKSPACE, bonus=1), strength(cooperative)
    assert (rivals.is_together, partners.is_together) == (False, True)
    for found, own, theirs in ((rivals, 5 / 8, 3 / 8), (partners, 1 / 4, 1 / 16)):
        match = found.matches[0]
        assert match.games == 1200 and not match.win_share.excludes(own)
        assert match.their_win_share == pytest.approx(theirs, abs=0.03)


def test_a_learned_policy_comes_with_its_strength_even_if_a_game_breaks_down(here, monkeypatch):
    monkeypatch.setattr("verify.players.learning.training.ROUNDS", 3)
    monkeypatch.setattr("verify.players.learning.learned._at_hand", {})
    monkeypatch.setenv("RULES_VERIFY_CACHE", "cache")  # So short a training must not be kept.
    found = here(
        "simulate", "--set=bonus=4", "--policy=greedy,learned", "--games=99", "--json"
    ).json
    [strength] = found["strength"]
    assert [one["against"] for one in strength["matches"]][:2] == ["random", "greedy"]
    assert "must be 0 to 5" in found["fault"]


def test_balance_tells_of_a_fault_that_only_its_random_players_meet():
    rules = """
    class Sample(Game):
        players = range(2, 3)
        clauses = Rule
        endings = End
        turn: Seat
        total: int = number(0, 1)

        @decision(by="turn", cites=Rule.ONLY, among={"amount": range(3)})
        def add(self, amount: int):
            self.total += amount
            self.end(End.DONE)

    careful = Policy("careful", "Adds little.")

    @careful.rates(Sample.add)
    def little(game, amount):
        return -amount
    """
    result = verify.load("sample", workspace=workspace_of(rules)).balance(
        policy="careful", games=50
    )
    assert "total" in result.fault and str(result.trace.steps[0]) == "add 2"
    assert result.exit_status == 1
