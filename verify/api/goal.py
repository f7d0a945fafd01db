"""The goal of `find` and `odds`."""

from verify.api.chosen import ChosenGame, Start
from verify.engines.reference.replay import Replay
from verify.language.sheet import Question
from verify.search.goals import Goal
from verify.support.errors import VerifyError


def goal_and_start(
    game: ChosenGame, expression: str | None, ending: str | None, start: Start | None
) -> tuple[Goal, Replay]:
    """The ending `unruled:QUESTION` implies that reading, unless another is given."""
    if (expression is None) == (ending is None):
        raise VerifyError('Give either an expression, such as "max(scores) >= 40", or --ending ID.')
    readings = game.choice.readings
    if isinstance(hole := game.model.outcomes.get(ending or ""), Question):
        readings = {hole.about().id: hole.id, **readings}
    run = game.position(start, readings=readings)
    if expression is None:
        return Goal.ending(run.engine.shape, str(ending)), run
    return Goal.expression(run.engine.shape, expression), run
