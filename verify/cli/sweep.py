"""`verify sweep`: `simulate` over a grid."""

from typing import Any

import click

from verify.api.arguments import pairs
from verify.api.loading import load_all
from verify.api.result import Status
from verify.api.sweep import sweep
from verify.cli import options
from verify.cli.output import print_result
from verify.support.errors import VerifyError


@click.command("sweep")
@click.argument("game")
@click.option(
    "--set", "settings", multiple=True, metavar="NAME=V,V,…", help="A setting's values, or 2..6."
)
@click.option("--players", multiple=True, metavar="N,N,…", help="Numbers of players.")
@click.option(
    "--reading", "readings", multiple=True, metavar="ID=OPTION,…", help="Options, or ID=all."
)
@click.option(
    "--policy",
    multiple=True,
    metavar="NAME,…",
    help="Policies, by default random. For one a seat, join them by /, as in sensible/random.",
)
@click.option("--variant", metavar="NAME", help="A named choice of settings, such as mini.")
@click.option(
    "--unknown", "unknowns", multiple=True, metavar="NAME=V,V,…", help="An unknown's values."
)
@options.number_option(sweep, "--games", "K", "How many games to play in each cell.")
@click.option("--csv", type=click.Path(), metavar="FILE", help="A new file, for a row a cell.")
@click.option("--chart", type=click.Path(), metavar="FILE", help="A new .svg, .png or .pdf file.")
@options.seed_and_jobs(sweep)
@options.json_option
def command(
    game: str,
    settings: tuple[str, ...],
    players: tuple[str, ...],
    readings: tuple[str, ...],
    policy: tuple[str, ...],
    variant: str | None,
    unknowns: tuple[str, ...],
    as_json: bool,
    **terms: Any,
) -> Status:
    """Play many games for each combination of settings, player counts, readings and policies."""
    workspace = click.get_current_context().find_root().obj
    values = {name: _numbers(name, it) for name, it in pairs("--unknown", unknowns).items()}
    result = load_all(workspace=workspace, variant=variant, unknowns=values)[game].sweep(
        _joined("--set", settings),
        players=",".join(players) if players else None,
        readings=_joined("--reading", readings),
        policy=",".join(policy) if policy else "random",
        **terms,
    )
    return print_result(result, as_json)


def _joined(option: str, given: tuple[str, ...]) -> dict[str, str]:
    """A name that is given again gets more values."""
    values: dict[str, list[str]] = {}
    for name, listed in (pair for entry in given for pair in pairs(option, [entry]).items()):
        values.setdefault(name, []).append(listed)
    return {name: ",".join(each) for name, each in values.items()}


def _numbers(name: str, listed: str) -> list[int]:
    try:
        return [int(word) for word in listed.split(",")]
    except ValueError:
        raise VerifyError(f"--unknown {name} takes whole numbers, not '{listed[:100]}'.") from None
