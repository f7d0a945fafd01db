"""What the exploring commands share: a goal, and the words for the games that they speak of."""

from dataclasses import replace

import click

from verify.cli.options import Wanted, starting_point
from verify.errors import VerifyError
from verify.language.sheet import Question
from verify.model.model import Model
from verify.reference.replay import Replay
from verify.search.goals import Goal

ending_option = click.option(
    "--ending", metavar="ID", help="In place of EXPR: an ending, or unruled:QUESTION."
)


def goal_and_start(
    model: Model, expression: str | None, ending: str | None, wanted: Wanted, start: str | None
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
    model, setup = run.engine.model, run.engine.setup
    variant = model.variant_of(setup)
    changed = [
        f"{q}={option}" for q, option in setup.readings.items() if option != model.baseline[q]
    ]
    unknowns = [
        f"{name}={','.join(map(str, values))}"
        for name, values in setup.unknowns.items()
        if values != run.engine.shape.unknowns[name].default
    ]
    parts = [f"{setup.players} players", f"variant {variant}" if variant else "full size"]
    if setup.readings:
        parts.append(f"baseline with {', '.join(changed)}" if changed else "baseline readings")
    if setup.unknowns:
        parts.append(", ".join(unknowns) or "default unknowns")
    if run.actions:
        parts.append(f"from move {len(run.actions)} of the given game")
    return "; ".join(parts)
