"""The costly ways to an answer: a guided search, a proof, and making a witness shorter."""

from dataclasses import replace

from verify.compare.proof import never_parts
from verify.compare.witnesses import WitnessSearch, WitnessStatus, WitnessTask, confirmed
from verify.engines.reference.replay import actions_in
from verify.language.sheet import Reading
from verify.model.workspace import Workspace
from verify.results.engine_names import GUIDED
from verify.search.find import Budget, find, shrink
from verify.search.goals import Goal

GUIDED_MOVES = 4_000_000
SHRINKING_MOVES = 200_000


def search_further(task: WitnessTask, option: Reading, tried: WitnessSearch) -> WitnessSearch:
    model, setup = task.workspace.load(task.game), task.setup
    if setup.readings[option.question] == option.option:
        return WitnessSearch(setup.players, WitnessStatus.NEVER, "they are the same option")
    goal, budget = Goal.parting(model.shape(setup), *option), Budget(GUIDED_MOVES, None, (GUIDED,))
    if traces := find(model, setup, goal, budget, seed=task.plan.seed).traces:
        actions, _ = actions_in(goal.shape, traces[0])
        return confirmed(model, setup, option, actions, "a guided search")
    if never_parts(model, setup, option, task.plan.open_unknowns, task.plan.lemmas):
        anyhow = ", whatever the unknown numbers" * bool(task.plan.open_unknowns)
        return WitnessSearch(
            setup.players, WitnessStatus.NEVER, f"a proof shows each step to be the same{anyhow}"
        )
    more = f"a guided search of {GUIDED_MOVES:,} moves; an attempt to prove that there is none"
    return replace(tried, how=f"{tried.how}; {more}")


def shorten(
    workspace: Workspace, game: str, option: Reading, baseline: str, found: WitnessSearch
) -> WitnessSearch:
    model, trace = workspace.load(game), found.trace
    # A shorter game might have the same winners under both options.
    picks_winners = model.questions[option.question].about().final_scoring and not option.is_hole
    if not trace or found.shortest or picks_winners:
        return found
    setup = trace.setup.reading(option.question, baseline)
    goal = Goal.parting(model.shape(setup), *option)
    actions = shrink(model, setup, goal, actions_in(goal.shape, trace)[0], SHRINKING_MOVES)
    return confirmed(model, setup, option, actions, found.how)
