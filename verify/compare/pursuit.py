"""The costly ways to an answer: a proof, a guided search, and making a witness shorter."""

from dataclasses import replace

from verify.compare.parting import Option
from verify.compare.witnesses import Answer, Hunt, Search, actions_in, confirmed
from verify.graph.explore import Origin
from verify.model.workspace import Workspace
from verify.reference.engine import Engine
from verify.search.goals import Goal
from verify.search.guided import Climber

GUIDED_MOVES = 1_000_000
SHRINKING_MOVES = 200_000


def pursue(
    workspace: Workspace,
    game: str,
    hunt: Hunt,
    option: Option,
    tried: Search,
    lemmas: tuple[str, ...],
) -> Search:
    model, setup = workspace.load(game), hunt.setup
    if setup.readings[option.question] == option.option:
        return Search(setup.players, Answer.NEVER, "they are the same option")
    distance = Goal.parting(model.shape(setup), *option).distance
    climber = Climber(Origin(Engine(model, setup)), distance, other=option, seed=hunt.seed)
    climber.advance(GUIDED_MOVES)
    if climber.is_hit:
        return confirmed(model, setup, option, climber.actions, "a guided search")
    return replace(tried, how=f"{tried.how}; a guided search of {GUIDED_MOVES:,} moves")


def shorten(
    workspace: Workspace, game: str, option: Option, baseline: str, found: Search
) -> Search:
    model, trace = workspace.load(game), found.trace
    if not trace or found.shortest:
        return found
    setup = trace.setup.reading(option.question, baseline)
    climber = Climber(Origin(Engine(model, setup)), None, other=option)
    climber.shrink(actions_in(model, trace), SHRINKING_MOVES)
    if not climber.is_hit or len(climber.actions) >= len(trace.steps):
        return found
    return confirmed(model, setup, option, climber.actions, found.how)
