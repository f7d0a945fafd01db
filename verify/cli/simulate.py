"""`verify simulate`: play many games, and say how they turn out."""

import click

from verify.cli import options
from verify.cli.output import (
    Status,
    print_json,
    print_table,
    replay_hint,
    save_trace,
    say,
    showing_progress,
)
from verify.engines.reference.playout import MOST_MOVES
from verify.model.choice import SetupChoice
from verify.sampling.simulation import Tally, simulate


@click.command("simulate")
@click.argument("game")
@click.option(
    "--games",
    type=click.IntRange(1, 2**31 - 1),
    default=10_000,
    show_default=True,
    metavar="K",
    help="How many games to play.",
)
@options.policy_option
@options.setup_options
@options.engine_option
@options.seed_option
@options.jobs_option
@options.json_option
def command(
    game: str,
    games: int,
    policy: str,
    wanted: SetupChoice,
    engine: str,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Status:
    """Play many games, and say how they turn out.

    --policy takes one name for all seats, or one for each: --policy sensible,random.
    """
    model = options.workspace().load(game)
    setup = options.checked_setup(model, wanted)
    policies = options.policies(model, policy, setup.players)
    with showing_progress() as progress:
        tally = simulate(model, setup, policies, seed, games, engine == "native", jobs, progress)
    trace = str(save_trace(tally.broken, "fault")) if tally.broken else None
    if as_json:
        print_json(
            {
                "games": tally.games,
                "moves": tally.moves,
                "seconds": tally.seconds,
                "mean_score": tally.mean_score,
                "win_share": tally.win_share,
                "endings": tally.endings,
                "unfinished": tally.unfinished,
                "fault": tally.fault or None,
                "trace": trace,
            }
        )
    else:
        _print(tally, trace)
    if tally.fault:
        return Status.FAILED
    return Status.OK if tally.games == games and not tally.unfinished else Status.UNDECIDED


def _print(tally: Tally, trace: str | None) -> None:
    say(f"{tally.games:,} games, {tally.moves:,} moves, {tally.seconds:.2f} s\n")
    seats = enumerate(zip(tally.mean_score, tally.win_share, strict=True))
    print_table(
        (">seat", ">mean score", ">win share"),
        ((seat, f"{score:.2f}", f"{share:.1%}") for seat, (score, share) in seats),
    )
    print_table(
        ("ending", ">games", ">share"),
        (
            (id, f"{round(share * tally.games):,}", f"{share:.2%}")
            for id, share in tally.endings.items()
        ),
    )
    if tally.unfinished:
        say(f"{tally.unfinished:,} games were still going after {MOST_MOVES:,} moves.")
    if trace:
        say(f"A game breaks down: {tally.fault}\nSee it with: {replay_hint(trace)}", "red")
