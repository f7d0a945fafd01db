"""The options that commands share. Each is named as the keyword of the call that it goes to."""

import functools
from collections.abc import Callable
from typing import Any

import click

from verify.api.arguments import limits_of, pairs
from verify.api.engines import TAKEN_BY
from verify.support.errors import VerifyError

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
SetupOptions = dict[str, Any]
"""The keywords of `load_all`."""

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Run the jobs on this Dask scheduler."
)
policy_option = click.option(
    "--policy", default="random", show_default=True, metavar="NAME", help="How the seats decide."
)
ending_option = click.option(
    "--ending", metavar="ID", help="In place of EXPR: an ending, or unruled:QUESTION."
)
from_option = click.option(
    "--from",
    "start",
    metavar="START",
    help='Start in a trace or log, FILE[:STEP]; after moves, "deal king; deal jack"; '
    'or in a position, "hands[0] = king; mover = 1".',
)


def number_option(
    call: Command, option: str, metavar: str, help: str, show_default: bool = True
) -> Decorator:
    """With the range and the default that the call declares."""
    kind, (low, high, without_low), default = limits_of(call, option[2:].replace("-", "_"))
    span = (click.IntRange if kind is int else click.FloatRange)(low, high, without_low)
    return click.option(
        option, type=span, default=default, show_default=show_default, metavar=metavar, help=help
    )


def seed_and_jobs(call: Command) -> Decorator:
    seed = number_option(call, "--seed", "S", "The same seed gives the same result.", False)
    cores = "Cores to use; by default all, up to 8. Results do not depend on it."
    return lambda command: seed(number_option(call, "--jobs", "N", cores)(command))


def engine_option(command: str, help: str = "") -> Decorator:
    """With a `help` of its own, it is repeatable."""
    metavar = f"[{'|'.join(TAKEN_BY[command])}]"
    if help:
        return click.option("--engine", multiple=True, metavar=metavar, help=help)
    help = "Machine code, or the model's own Python."
    return click.option("--engine", default="native", show_default=True, metavar=metavar, help=help)


def setup_options(command: Command) -> Command:
    """Adds the options of a setup. The command takes them, and -C, as `setup`."""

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
    def with_setup(
        players: int | None,
        variant: str | None,
        settings: tuple[str, ...],
        unknowns: tuple[str, ...],
        readings: tuple[str, ...],
        **others: Any,
    ) -> Any:
        scale, values = pairs("--set", settings), pairs("--unknown", unknowns)
        setup = {
            "workspace": click.get_current_context().find_root().obj,
            "players": players,
            "variant": variant,
            "settings": {name: _number(f"--set {name}", value) for name, value in scale.items()},
            "unknowns": {
                name: [_number(f"--unknown {name}", one) for one in listed.split(",")]
                for name, listed in values.items()
            },
            "readings": readings,
        }
        return command(setup=setup, **others)

    return with_setup


def _number(what: str, word: str) -> int:
    try:
        return int(word)
    except ValueError:
        raise VerifyError(f"{what} takes whole numbers, not '{word[:100]}'.") from None
