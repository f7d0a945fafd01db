"""`verify compare`: one option against the baseline."""

from dataclasses import asdict, replace
from pathlib import Path

import click

from verify.cli import options
from verify.cli.output import (
    Status,
    command_hint,
    print_json,
    print_table,
    save_trace,
    say,
    showing_progress,
)
from verify.compare import wording
from verify.compare.broken_properties import GAMES, broken_properties
from verify.compare.shifts import Measured
from verify.compare.study import Comparison, ComparisonPlan, smaller, stored_games, study
from verify.compare.witness_text import WitnessText, divergence_text
from verify.compare.witnesses import WitnessStatus
from verify.engines.reference.playout import policy_named
from verify.language.names import kebab
from verify.language.sheet import Reading
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.support.errors import VerifyError, look_up
from verify.support.files import refuse_existing
from verify.support.jobs import Jobs

_EXHAUSTIVE_MOVES = 20_000


@click.command("compare")
@click.argument("game")
@click.option(
    "--games",
    type=click.IntRange(1, 2_000_000),
    default=10_000,
    show_default=True,
    metavar="K",
    help="Games to play under each of the two.",
)
@click.option(
    "--given", multiple=True, metavar="ID=OPTION", help="Read another question so, on both sides."
)
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="FILE", help="Where to save the witness."
)
@options.setup_options
@options.policy_option
@options.seed_option
@options.jobs_option
@options.cluster_option
@options.json_option
def command(
    game: str,
    games: int,
    given: tuple[str, ...],
    out: Path | None,
    wanted: SetupChoice,
    policy: str,
    seed: int,
    jobs: int,
    cluster: str | None,
    as_json: bool,
) -> Status:
    """Hold the option of --reading against the baseline: where they part, and what changes."""
    workspace = options.workspace()
    model = workspace.load(game)
    option = _option(model, wanted)
    shared = replace(wanted, readings=options.pairs("--given", given))
    setup = options.checked_setup(model, shared)
    policy_named(model, policy)
    if out:
        refuse_existing(out)
    fixed = set(map(kebab, wanted.unknowns))
    brief = ComparisonPlan(
        [setup],
        (option,),
        (option,),
        [policy],
        games,
        seed,
        open_unknowns=tuple(name for name in model.unknowns if name not in fixed),
        exhaustive_moves=_EXHAUSTIVE_MOVES,
        elsewhere=_elsewhere(workspace, model, shared, setup),
        known=stored_games(workspace, game),
    )
    with showing_progress() as progress, Jobs(jobs, cluster, progress) as pool:
        [found] = study(workspace, game, brief, pool).comparisons
    [measured], [search] = found.measured, found.searches
    trace = found.witness.trace if found.witness else None
    path = save_trace(trace, str(option), out) if trace else None
    baseline, tale = setup.readings[option.question], None
    if trace:
        tale = divergence_text(model, trace, option.question, baseline)
    broken = {
        one.claim: str(save_trace(one.trace, one.claim.id)) if one.trace else None
        for one in broken_properties(
            model, setup.reading(*option), policy, seed, [trace] if trace else []
        )
    }
    if as_json:
        print_json(
            asdict(measured)
            | {
                "game": game,
                "reading": str(option),
                "baseline": baseline,
                "games": games,
                "arises": measured.arises.count / games,
                "interval": [measured.arises.low, measured.arises.high],
                "significant": measured.significant,
                "status": WitnessStatus.FOUND if trace else search.answer,
                "how": (found.witness or search).how,
                "trace": path and str(path),
                "shortest": bool(found.witness and found.witness.shortest),
                "witness": tale and asdict(tale),
                "breaks": [{"property": one.id, "trace": file} for one, file in broken.items()],
                "robustness": found.robustness and asdict(found.robustness),
                "wording": {id: one.wording for id, one in model.options(option.question).items()},
            }
        )
    else:
        _show_question(model, option, baseline)
        _show_witness(found, tale, path)
        _show_figures(found, measured)
        for claim, file in broken.items():
            shown = f"Declared false here, though {GAMES} games did not show it"
            say(f"{'Breaks' if file else shown}: {claim.text} ({file or claim.id})")
    return Status.OK if trace or search.answer is WitnessStatus.NEVER else Status.UNDECIDED


def _option(model: Model, wanted: SetupChoice) -> Reading:
    if len(wanted.readings) != 1:
        raise VerifyError(
            "Name exactly one option to compare with --reading ID=OPTION, and any others with "
            f"--given. `{command_hint('show', model.id)}` lists them."
        )
    [option] = map(Reading._make, wanted.readings.items())
    look_up(f"option of {option.question}", option.option, model.options(option.question))
    return option


def _elsewhere(
    workspace: Workspace, model: Model, wanted: SetupChoice, setup: Setup
) -> list[Setup]:
    """What the command line leaves open may vary: the player count first, and then the size."""
    if wanted.unknowns:
        return []
    counts = model.game.players[1:] if wanted.players is None else ()
    others = [options.checked_setup(model, replace(wanted, players=count)) for count in counts]
    return others + smaller(workspace, model.id, setup)


def _show_question(model: Model, option: Reading, baseline: str) -> None:
    say(model.questions[option.question].about().text, "bold")
    for name in (baseline, option.option):
        one = model.options(option.question)[name]
        say(f"  {name}: {one.text}" + f" To say so, write: “{one.wording}”" * bool(one.wording))
    say()


def _show_witness(found: Comparison, tale: WitnessText | None, path: Path | None) -> None:
    [search] = found.searches
    players = wording.player_counts([search.players])
    if search.answer is WitnessStatus.NEVER:
        say(f"With {players} the two never part: {search.how}.\n", "bold")
    elif search.answer is WitnessStatus.NOT_FOUND:
        say(f"With {players} no game was found in which the two part.", "bold")
        say(f"Tried: {search.how}.\n")
    if not (tale and found.witness):
        return
    which = "A shortest game" if found.witness.shortest else "A game"
    say(f"{which} in which they part, at step {tale.steps} ({tale.setting})", "bold")
    for line in tale.lead_up:
        say(f"{line.step:>5}  {line.text}")
    say()
    if tale.table:
        print_table(["The table", ""], [(spot.label, spot.text) for spot in tale.table])
    if tale.in_both:
        say(f"{tale.steps:>5}  {tale.in_both}\n")
    for branch in tale.branches:
        say(f"Then, under {branch.reading}:", "bold")
        spots = (f"{spot.label}: {spot.text}" for spot in branch.table)
        say("\n".join(f"  {one}" for one in (branch.happens, *spots, branch.then) if one))
    say(f"\nThe whole game: {path}\n")


def _show_figures(found: Comparison, measured: Measured) -> None:
    where = f"{wording.player_counts([measured.players])}, {measured.policy} play"
    say(f"{measured.arises.games:,} games ({where}), with 95% intervals", "bold")
    say(f"The question arises: {wording.how_often(measured.arises)}")
    say(f"What shifts: {wording.effect(measured)}\n")
    rows = [
        (
            shift.label,
            wording.level(shift, shift.baseline),
            wording.level(shift, shift.option),
            wording.change(shift),
            "yes" if shift.significant else "",
        )
        for shift in measured.shifts
        if shift.baseline or shift.option
    ]
    if rows and (measured.arises.count or measured.significant):
        print_table(["", ">baseline", f">{found.option.option}", "change", "beyond chance"], rows)
    if found.robustness:
        say(wording.robustness(found.robustness))
