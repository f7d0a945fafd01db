"""`verify mutate`: test the properties by editing the rules."""

import click

from verify.checking.findings import Task
from verify.checking.mutation.score import Score, mutate
from verify.checking.mutation.trial import Fate
from verify.checking.plan import Plan
from verify.cli import options
from verify.cli.output import Status, print_json, print_table, say, showing_progress
from verify.model.choice import SetupChoice
from verify.support.jobs import Jobs


@click.command("mutate")
@click.argument("game")
@click.option(
    "--sample",
    type=click.IntRange(1),
    default=100,
    show_default=True,
    metavar="K",
    help="How many edits to try, drawn by the seed.",
)
@options.setup_options
@options.seed_option
@options.jobs_option
@options.json_option
def command(
    game: str, sample: int, wanted: SetupChoice, seed: int, jobs: int, as_json: bool
) -> Status:
    """List the small edits of the rules that no property notices.

    The edits are made in memory: your files stay as they are.
    """
    task = Task(options.workspace(), game, Plan(**vars(wanted), seed=seed))
    options.checked_setup(task.model, wanted)
    with showing_progress() as progress, Jobs(jobs, progress=progress) as workers:
        score = mutate(task, sample, workers)
    if as_json:
        mutants = [
            {
                **one.edit.where._asdict(),
                "old": one.edit.old,
                "new": one.edit.new,
                "fate": one.fate.value,
                "caught_by": one.caught_by or None,
            }
            for one in score.results
        ]
        totals = {"change_play": score.change_play, "caught": len(score.of(Fate.CAUGHT))}
        sizes = {"edits": score.edits, "games": score.games}
        print_json({**sizes, **totals, "score": score.share, "mutants": mutants})
    else:
        _print(score)
    return Status.OK


def _print(score: Score) -> None:
    if survivors := [one.edit for one in score.of(Fate.SURVIVED)]:
        rows = ((edit.where, edit.old, edit.new) for edit in survivors)
        print_table(("line", "as written", "edited"), rows, "Edits that no property notices")
    say(
        f"Tried {len(score.results)} of {score.edits} edits. No valid model: "
        f"{len(score.of(Fate.REFUSED))}. The same in {score.games:,} games: "
        f"{len(score.of(Fate.SAME_PLAY))}."
    )
    if score.share is not None:
        caught = len(score.of(Fate.CAUGHT))
        say(
            f"Caught {caught} of the {score.change_play} that change play: {score.share:.0%}.",
            "bold",
        )
