"""`verify odds`: how likely something is to happen in a game."""

import math

import click

from verify.cli import options
from verify.cli.goal import ending_option, goal_and_start, scope_of
from verify.cli.output import Status, print_json, say, showing_progress
from verify.engines.reference.playout import MOST_MOVES
from verify.graph.chances import SMALLEST
from verify.model.choice import SetupChoice
from verify.search.odds import MOST_BYTES, PRECISION, Odds, odds
from verify.support.errors import VerifyError


@click.command("odds")
@click.argument("game")
@click.argument("expression", metavar="[EXPR]", required=False)
@ending_option
@options.policy_option
@click.option(
    "--precision",
    type=click.FloatRange(0.0001, 0.5),
    default=PRECISION,
    show_default=True,
    metavar="P",
    help="Half the width of a sampled interval.",
)
@click.option("--sample", is_flag=True, help="Play games, even where an exact answer is in reach.")
@options.from_option
@options.setup_options
@options.seed_option
@options.jobs_option
@options.json_option
def command(
    game: str,
    expression: str | None,
    ending: str | None,
    policy: str,
    precision: float,
    sample: bool,
    start: str | None,
    wanted: SetupChoice,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:
    """The chance that EXPR is true at some point of a game, or that it has an ending.

    --policy takes one name for all seats, or one for each: --policy sensible,random.
    """
    if math.isnan(precision):
        raise VerifyError("--precision takes a number from 0.0001 to 0.5.")
    model = options.workspace().load(game)
    goal, run = goal_and_start(model, expression, ending, wanted, start)
    policies = options.policies(model, policy, run.engine.setup.players)
    with showing_progress() as progress:
        found = odds(
            model,
            None,
            goal,
            policies=policies,
            start=run,
            precision=precision,
            most_bytes=0 if sample else MOST_BYTES,
            seed=seed,
            jobs=jobs,
            progress=progress,
        )
    scope = f"{scope_of(run)}; policy {policy}"
    if as_json:
        summary = {**vars(found), "exact": found.exact, "scope": scope}
        summary["interrupted"] = summary.pop("is_interrupted")
        print_json(summary)
    else:
        show_odds(found)
        say(f"Scope: {scope}.")
    return Status.UNDECIDED if found.is_interrupted or found.unfinished else Status.OK


def show_odds(found: Odds) -> None:
    chance = found.probability
    if found.interval is None:
        say(_exact(chance), "bold")
        say(f"Exact, from all {found.states:,} states.")
        return
    low, high = (_percent(bound, 3) for bound in found.interval)
    share = _percent(chance, 3)
    say(f"{share} or more" if found.unfinished else share + _rarity(chance), "bold")
    say(f"It happened in {found.hits:,} of {found.games:,} games. 95% interval: {low} to {high}.")
    if found.why_sampled:
        say(f"There is no exact answer: {found.why_sampled}.")
    if not found.hits:
        say("It may still be possible: `verify find` looks harder.")
    if found.unfinished:
        say(f"{found.unfinished:,} games were cut off after {MOST_MOVES:,} moves.", "yellow")
    if found.is_interrupted:
        say("Interrupted before the precision was reached.", "yellow")


def _exact(chance: float) -> str:
    if 0 < chance < SMALLEST:
        return f"Less than {_percent(SMALLEST, 1)}, but possible"
    if 0.999999 < chance < 1:
        return "More than 99.9999%, but not certain"
    return _percent(chance, 6) + _rarity(chance)


def _percent(chance: float, digits: int) -> str:
    """With more digits where it takes them to tell the chance from 1."""
    while chance < 1 and f"{chance * 100:.{digits}g}" == "100":
        digits += 1
    return f"{chance * 100:.{digits}g}%"


def _rarity(chance: float) -> str:
    if not 0 < chance < 0.5:
        return ""
    form = ".1f" if chance > 0.01 else ",.0f" if chance > 1e-9 else ".6g"
    return f" (1 in {1 / chance:{form}})"
