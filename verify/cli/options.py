"""The options that commands share, and what they turn into."""

import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from verify.cli.output import complain
from verify.errors import VerifyError
from verify.language.policies import Policy
from verify.lowering.lower import validate
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.reference.playout import policy_named
from verify.reference.replay import Replay, replay
from verify.results import trace_file
from verify.results.trace import Trace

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
    "--from", "start", metavar="TRACE[:STEP]", help="Start where this trace is, after STEP moves."
)


@dataclass(frozen=True)
class Wanted:
    """The setup as far as the command line gives it."""

    players: int | None
    variant: str | None
    settings: Mapping[str, int]
    unknowns: Mapping[str, tuple[int, ...]]
    readings: Mapping[str, str]

    def setup(self, model: Model) -> Setup:
        """Complete and checked, and so is the model at that size."""
        setup = model.setup(**vars(self))
        validate(model, model.shape(setup))
        return setup


def setup_options(command: Command) -> Command:
    """Adds the options of a setup. The command takes them as `wanted: Wanted`."""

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
        wanted = Wanted(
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
    if not folder and Path("models").is_dir() and found.root != Path.cwd().resolve():
        complain("Using the bundled games: models/ has no properties/ beside it. Add it, or -C .")
    return found


def starting_point(model: Model, wanted: Wanted, start: str | None) -> Replay:
    """The game up to where `--from` points; without it, a game of no moves.

    The trace gives the setup, and `--reading` may change it, if its moves stay legal.
    """
    if start is None:
        run = replay(model, Trace.of(model, wanted.setup(model), ()))
    else:
        run = replay(model, _trace_from(model, wanted, start))
        validate(model, run.engine.shape)
    if run.refusal:
        step = len(run.actions) + 1
        raise VerifyError(f"Step {step} of {start} is illegal: {run.refusal.reason}.")
    if run.fault and len(run.states) <= len(run.actions):
        raise run.fault
    return run


def _trace_from(model: Model, wanted: Wanted, start: str) -> Trace:
    cut = re.fullmatch(r"(.+):(\d{1,9})", start)
    trace = trace_file.read(Path(cut[1] if cut else start))
    if trace.game != model.id:
        raise VerifyError(f"{start} is a game of {trace.game}, not of {model.id}.")
    resized = wanted.variant or wanted.settings or wanted.unknowns
    if resized or wanted.players not in (None, trace.setup.players):
        raise VerifyError("--from gives the players, settings and unknowns. Leave those out.")
    steps = int(cut[2]) if cut else len(trace.steps)
    if steps > len(trace.steps):
        raise VerifyError(f"{start}: the trace has only {len(trace.steps)} steps.")
    setup = trace.setup
    for question, option in wanted.readings.items():
        setup = setup.reading(question, option)
    return Trace(trace.game, setup, trace.steps[:steps], None, trace.model)


def _number(what: str, word: str) -> int:
    try:
        return int(word)
    except ValueError:
        raise VerifyError(f"{what} takes whole numbers, not '{word[:100]}'.") from None
