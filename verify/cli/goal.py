"""What the exploring commands share: a goal, and the words for the games that they speak of."""

from dataclasses import replace

import click

from verify.cli.options import starting_point
from verify.engines.reference.replay import Replay
from verify.language.sheet import Question
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.results.scope import Scope
from verify.search.goals import Goal
from verify.support.errors import VerifyError

ending_option = click.option(
    "--ending", metavar="ID", help="In place of EXPR: an ending, or unruled:QUESTION."
)


def goal_and_start(
    model: Model, expression: str | None, ending: str | None, wanted: SetupChoice, start: str | None
) -> tuple[Goal, Replay]:
    """The ending `unruled:QUESTION` implies that reading, unless another is given."""
    if (expression is None) == (ending is None):
        raise VerifyError('Give either an expression, such as "max(scores) >= 40", or --ending ID.')
    if isinstance(hole := model.outcomes.get(ending or ""), Question):
        wanted = replace(wanted, readings={hole.about().id: hole.id, **wanted.readings})
    run = starting_point(model, wanted, start)
    if expression is None:
        return Goal.ending(run.engine.shape, str(ending)), run
    return Goal.expression(run.engine.shape, expression), run


def scope_of(run: Replay) -> str:
    return str(replace(Scope.of(run.engine.model, run.engine.setup), start=len(run.actions)))
