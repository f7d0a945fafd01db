"""What a pass is worth: vacuous claims, searches that stay in the deal, and whole graphs."""

import pytest

from tests.helpers.checks import check_game
from tests.helpers.programs import workspace_of
from tests.helpers.race import race, verdict
from verify.checking.plan import Plan
from verify.language.claims import Evidence
from verify.support.errors import ModelError

NEVER, SOMETIMES = "game.runner > game.length + 1", "game.runner == 3"
TRUE = "game.runner >= 0"


@pytest.mark.parametrize(
    "body",
    [
        f"return not {{}} or {TRUE}",
        f"return not ({{}} and not {TRUE})",
        f"return {TRUE} if {{}} else True",
        f"if not {{}}:\n        return True\n    return {TRUE}",
        f"if {{}} and not {TRUE}:\n        return False\n    return True",
        f"return all({TRUE} for seat in game.seats if {{}})",
        f"return not any(not {TRUE} for seat in game.seats if {{}})",
    ],
)
@pytest.mark.parametrize(("condition", "is_vacuous"), [(NEVER, True), (SOMETIMES, False)])
def test_a_condition_that_never_arises(body, condition, is_vacuous):
    claims = f"@always(cites=Rule.ONLY)\ndef it(game):\n    {body.format(condition)}\n"
    found = verdict(race(claims=claims), "it", engines=("z3",), players=2)
    assert (found.verdict, found.vacuous) == (Evidence.PROVED, is_vacuous)


def test_a_condition_that_only_other_proofs_rule_out():
    claims = f"""
@at_end(cites=Rule.ONLY)
def it(game):
    return game.step is Step.RUN or {TRUE}
"""
    assert verdict(race(claims=claims), "it").vacuous is True


DEAL = """
class Sample(Game):
    players = range(2, 3)
    clauses = Rule
    endings = End
    turn: Seat
    dealt: int = number(0, {deal})
    total: int = number(0, 99)
    wide: int = number(0, 2**30)

    @chance(cites=Rule.ONLY, among={{"n": range(3)}})
    def deal(self, n: int):
        require(self.dealt < {deal})
        self.dealt += 1

    @decision(by="turn", cites=Rule.ONLY)
    def add(self):
        require(self.dealt == {deal})
        self.total += 1
        if self.total == 40:
            self.end(End.DONE)
"""
LATE = """
@always(cites=Rule.ONLY, needs=BOUNDED)
def it(game):
    return game.total < 30
"""


@pytest.mark.parametrize(("deal", "evidence"), [(3, Evidence.BOUNDED), (20, Evidence.UNKNOWN)])
def test_a_search_that_never_leaves_the_deal_is_no_evidence(deal, evidence):
    workspace = workspace_of(DEAL.format(deal=deal), LATE)
    assert verdict(workspace, "it", engines=("z3",)).verdict is evidence


HARD = """
@always(cites=Rule.ONLY)
def it(game):
    return game.runner <= game.length or game.ended(End.EARLY) or game.stopped()
"""


def test_only_the_whole_scope_satisfies_a_need_for_proof():
    found = verdict(race(claims=HARD), "it", engines=("graph",))
    assert (found.verdict, found.is_ok()) == (Evidence.EXHAUSTED, True)
    assert "2–3 players; full size; all readings; all unknowns" in str(found.scope)
    wide = race(("low=1, high=2", "low=1, high=200"), ("copies=2,", "copies=200,"), claims=HARD)
    found = verdict(wide, "it", engines=("graph",))
    assert (found.verdict, found.is_ok()) == (Evidence.EXHAUSTED, False)


def test_a_violation_under_one_value_of_an_unknown_is_not_exhausted_away():
    claims = "@always(cites=Rule.ONLY)\ndef it(game):\n    return game.mix != (2, 1)\n"
    assert verdict(race(claims=claims), "it", engines=("graph",)).verdict is Evidence.VIOLATED


@pytest.mark.parametrize(
    "body",
    [
        f"if {TRUE}:\n        return True\n    return False",
        f"return True if {TRUE} else False",
        f"return {TRUE} or False",
        f"return game.over or ({TRUE} or game.turn == 0)",
        f"if not {TRUE}:\n        bad = 1\n        return False\n    return True",
        f"return not any(True for seat in game.seats if not {TRUE})",
    ],
)
def test_a_claim_that_is_written_as_a_test_is_not_vacuous(body):
    claims = f"@always(cites=Rule.ONLY)\ndef it(game):\n    {body}\n"
    assert verdict(race(claims=claims), "it", engines=("z3",), players=2).vacuous is False


def test_a_fault_that_cuts_games_short_is_named_though_it_was_not_asked_for():
    workspace = race(("game.length + 1", "2"), claims=HARD)
    plan = Plan(properties=("it",), engines=("graph",), use_cache=False)
    assert check_game(workspace, "sample", plan).faults == ("numbers-in-range",)


def test_no_state_at_all_is_no_evidence():
    workspace = race(("self.pile.add(card, self", "self.pile.remove(card, self"), claims=HARD)
    assert not verdict(workspace, "it", engines=("graph",)).is_ok()


def test_a_mini_variant_does_not_hide_what_the_full_size_shows():
    stalls = ("self.runner += spaces", "self.runner += spaces * (self.runner != 6)")
    found = verdict(race(stalls), "no-endless-play", engines=("graph",))
    assert found.verdict is Evidence.VIOLATED


@pytest.mark.parametrize(
    ("allowed", "reason"),
    [("self.reads(Doubt.LEFT)", "or a reading"), ("2 // (self.mix[0] - 2) < 9", "fails for")],
)
def test_no_setup_drops_out_of_a_proof_in_silence(allowed, reason):
    hook = f"def allows_unknowns(self):\n        return {allowed}\n\n    def score("
    with pytest.raises(ModelError, match=reason):
        verdict(race(("def score(", hook)), "cards-stay", engines=("z3",))
