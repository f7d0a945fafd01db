"""The options that commands share, and what they turn into."""

import functools
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from verify.cli.output import complain
from verify.compiler.lowering.lower import validate
from verify.conformance.start import position
from verify.engines.reference.playout import policy_named
from verify.engines.reference.replay import Replay
from verify.language.policies import Policy
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.support.errors import VerifyError

Command = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed_option = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="S",
    help="The same seed gives the same result.",
)
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 1024),
    default=lambda: min(os.cpu_count() or 1, 8),
    metavar="N",
    help="Cores to use; by default all, up to 8. Results do not depend on it.",
)
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Run the jobs on this Dask scheduler."
)
policy_option = click.option(
    "--policy", default="random", show_default=True, metavar="NAME", help="How the seats decide."
)
engine_option = click.option(
    "--engine",
    type=click.Choice(["native", "reference"]),
    default="native",
    show_default=True,
    help="Machine code, or the model's own Python.",
)
from_option = click.option(
    "--from", "start", metavar="FILE[:STEP]", help="Start in this trace or log, after STEP moves."
)


def checked_setup(model: Model, wanted: SetupChoice) -> Setup:
    """Complete and checked, and so is the model at that size."""
    validate(model, model.shape(setup := wanted.setup(model)))
    return setup


def setup_options(command: Command) -> Command:
    """Adds the options of a setup. The command takes them as `wanted: SetupChoice`."""

    @click.option("--players", type=int, metavar="N", help="The number of players.")
    @click.option("--variant", metavar="NAME", help="A named choice of settings, such as mini.")
    @click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="A setting.")
    @click.option(
        "--unknown", "unknowns", multiple=True, metavar="NAME=V,V,…", help="An unknown's values."
    )
    @click.option(
        "--reading", "readings", multiple=True, metavar="ID=OPTION", help="How to read a question."
    )
    @functools.wraps(command)
    def with_wanted(
        players: int | None,
        variant: str | None,
        settings: tuple[str, ...],
        unknowns: tuple[str, ...],
        readings: tuple[str, ...],
        **others: Any,
    ) -> Any:
        scale = pairs("--set", settings)
        values = pairs("--unknown", unknowns)
        wanted = SetupChoice(
            players,
            variant,
            {name: _number(f"--set {name}", value) for name, value in scale.items()},
            {
                name: tuple(_number(f"--unknown {name}", one) for one in listed.split(","))
                for name, listed in values.items()
            },
            pairs("--reading", readings),
        )
        return command(wanted=wanted, **others)

    return with_wanted


def pairs(option: str, given: Iterable[str]) -> dict[str, str]:
    """Each NAME=VALUE of a repeatable option."""
    found: dict[str, str] = {}
    for entry in given:
        name, sign, value = (part.strip() for part in entry.lower().partition("="))
        if not (name and sign and value):
            raise VerifyError(f"{option} takes NAME=VALUE, not '{entry[:100]}'.")
        if found.setdefault(name, value) != value:
            raise VerifyError(f"{option} gives {name} two values. Keep one.")
    return found


def policies(model: Model, names: str, players: int) -> list[Policy]:
    """One for each seat, from one name or from one a seat."""
    named = [policy_named(model, name.strip()) for name in names.split(",")]
    if len(named) not in (1, players):
        raise VerifyError(f"--policy takes one name, or {players}: one for each seat.")
    return named * (players // len(named))


def workspace() -> Workspace:
    """The one that `-C` names, or the default."""
    folder = click.get_current_context().find_root().obj
    found = Workspace.find(folder)
    if not folder and Path("models").is_dir() and not Path.cwd().is_relative_to(found.root):
        complain("Using the bundled games: models/ has no game, and no properties/ beside it.")
    return found


def starting_point(model: Model, wanted: SetupChoice, start: str | None) -> Replay:
    """The game up to where `--from` points; without it, a game of no moves."""
    run = position(model, wanted, start)
    for note in run.notes:
        complain(note)
    return run


def _number(what: str, word: str) -> int:
    try:
        return int(word)
    except ValueError:
        raise VerifyError(f"{what} takes whole numbers, not '{word[:100]}'.") from None
