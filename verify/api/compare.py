"""`compare`: one option against the baseline."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, File, Seed, checked, path_of
from verify.api.chosen import ChosenGame
from verify.api.page import Page
from verify.api.readings import GivenReadings, reading_ids
from verify.api.result import Result, Status
from verify.api.strength import write_strengths
from verify.api.traces import command_hint, save_trace, saved
from verify.compare import wording
from verify.compare.broken_properties import GAMES, broken_properties
from verify.compare.plan import ComparisonPlan, mini_setups
from verify.compare.robustness import Robustness
from verify.compare.shifts import Measured, Shift
from verify.compare.study import Comparison, study
from verify.compare.witness_text import WitnessText, divergence_text
from verify.compare.witnesses import WitnessStatus
from verify.language.names import kebab
from verify.language.sheet import Reading
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.policies import is_learnt
from verify.results.trace import Trace
from verify.sampling.statistics import Rate
from verify.sampling.strength import Strength, strengths_of
from verify.support.errors import VerifyError, look_up
from verify.support.files import refuse_existing

_EXHAUSTIVE_MOVES = 20_000


@dataclass(frozen=True, repr=False)
class CompareResult(Result):
    _model: Model
    _found: Comparison
    _written: Path | None
    players: int
    policy: str
    arises: float
    """The share of games in which the two part."""
    noticed: Rate
    """The games in which the players would see a difference."""
    winner_changes: Rate | None
    shifts: tuple[Shift, ...]
    game: str
    reading: Reading
    baseline: str
    games: int
    interval: tuple[float, float]
    significant: bool
    status: WitnessStatus
    how: str
    trace: Trace | None
    shortest: bool
    witness: WitnessText | None
    breaks: dict[str, Trace | None]
    """The properties that are false under the option, each with a game if one showed it."""
    robustness: Robustness | None
    strength: list[Strength]
    """Of a policy that learns: under the baseline, and then under the option."""
    wording: dict[str, str]

    @property
    def exit_status(self) -> Status:
        return Status.of(undecided=self.status not in (WitnessStatus.FOUND, WitnessStatus.NEVER))

    def _json(self) -> dict[str, Any]:
        return super()._json() | {
            "reading": str(self.reading),
            "trace": self._path(),
            "breaks": [{"property": id, "trace": saved(it, id)} for id, it in self.breaks.items()],
        }

    def _path(self) -> Path | None:
        return self._written or saved(self.trace, str(self.reading))

    def write(self, page: Page) -> None:
        _show_question(page, self._model, self.reading, self.baseline)
        _show_witness(page, self._found, self.witness, self._path())
        _show_figures(page, self._found, *self._found.measured)
        write_strengths(page, self.strength)
        for id, trace in self.breaks.items():
            shown = f"Declared false here, though {GAMES} games did not show it"
            claim = self._model.properties[id].text
            page.say(f"{'Breaks' if trace else shown}: {claim} ({saved(trace, id) or id})")


@checked
def compare(
    self: ChosenGame,
    reading: GivenReadings | None = None,
    *,
    given: GivenReadings = (),
    games: Annotated[int, Between(1, 2_000_000)] = 10_000,
    policy: str = "random",
    out: File | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
    cluster: str | None = None,
) -> CompareResult:
    """Hold one option against the baseline: where they part, and what changes.

    The option is `reading`, and the game's own readings hold on both sides, as do those `given`.
    Without `reading`, it is the one reading that the game was loaded with.
    """
    model, loaded = self.model, self.choice.readings
    option = _option(self, loaded if reading is None else reading_ids(reading))
    shared = {} if reading is None else loaded
    setup = self.setup(readings={**shared, **reading_ids(given, "--given")})
    is_learnt(model, policy)
    if file := path_of(out):
        refuse_existing(file)
    # A training is done here, with all cores, and the workers find it in the cache.
    sides = [setup, *[setup.reading(*option)] * (not option.is_hole)]
    strength = strengths_of(self.policies(policy, one, jobs)[0] for one in sides)
    fixed = set(map(kebab, self.choice.unknowns))
    plan = ComparisonPlan(
        [setup],
        (option,),
        (option,),
        [policy],
        games,
        seed,
        open_unknowns=tuple(name for name in model.unknowns if name not in fixed),
        exhaustive_moves=_EXHAUSTIVE_MOVES,
        elsewhere=_elsewhere(self, setup),
    )
    with self.workers(jobs, cluster) as workers:
        [found] = study(self.workspace, model.id, plan, workers).comparisons
    [measured], [search] = found.measured, found.searches
    trace, baseline = (
        found.witness.trace if found.witness else None,
        setup.readings[option.question],
    )
    written = save_trace(trace, "", file) if trace and file else None
    witnesses = [trace] if trace else []
    broken = broken_properties(model, setup.reading(*option), policy, seed, witnesses)
    return CompareResult(
        model,
        found,
        written,
        players=measured.players,
        policy=measured.policy,
        arises=measured.arises.count / games,
        noticed=measured.noticed,
        shifts=measured.shifts,
        winner_changes=measured.winner_changes,
        game=model.id,
        reading=option,
        baseline=baseline,
        games=games,
        interval=(measured.arises.low, measured.arises.high),
        significant=measured.significant,
        status=WitnessStatus.FOUND if trace else search.answer,
        how=(found.witness or search).how,
        trace=trace,
        shortest=bool(found.witness and found.witness.shortest),
        witness=divergence_text(model, trace, option.question, baseline) if trace else None,
        breaks={one.claim.id: one.trace for one in broken},
        robustness=found.robustness,
        strength=strength,
        wording={id: one.wording for id, one in model.options(option.question).items()},
    )


def _option(game: ChosenGame, readings: Mapping[str, str]) -> Reading:
    if len(readings) != 1:
        hint = command_hint("show", game.model.id, workspace=game.folder)
        raise VerifyError(
            "Name exactly one option to compare with --reading ID=OPTION, and any others with "
            f"--given. `{hint}` lists them."
        )
    [option] = map(Reading._make, readings.items())
    look_up(f"option of {option.question}", option.option, game.model.options(option.question))
    return option


def _elsewhere(game: ChosenGame, setup: Setup) -> list[Setup]:
    """What the caller leaves open may vary: the player count first, and then the size."""
    if game.choice.unknowns:
        return []
    counts = game.model.game.players[1:] if game.choice.players is None else ()
    others = [game.setup(players=count, readings=setup.readings) for count in counts]
    return others + mini_setups(game.model, setup)


def _show_question(page: Page, model: Model, option: Reading, baseline: str) -> None:
    page.say(model.questions[option.question].about().text, "bold")
    for name in (baseline, option.option):
        one = model.options(option.question)[name]
        page.say(
            f"  {name}: {one.text}" + f" To say so, write: “{one.wording}”" * bool(one.wording)
        )
    page.say()


def _show_witness(
    page: Page, found: Comparison, tale: WitnessText | None, path: Path | None
) -> None:
    [search] = found.searches
    players = wording.player_counts([search.players])
    if search.answer is WitnessStatus.NEVER:
        page.say(f"With {players} the two never part: {search.how}.\n", "bold")
    elif search.answer is WitnessStatus.NOT_FOUND:
        page.say(f"With {players} no game was found in which the two part.", "bold")
        page.say(f"Tried: {search.how}.\n")
    if not (tale and found.witness):
        return
    which = "A shortest game" if found.witness.shortest else "A game"
    page.say(f"{which} in which they part, at step {tale.steps} ({tale.setting})", "bold")
    for line in tale.lead_up:
        page.say(f"{line.step:>5}  {line.text}")
    page.say()
    if tale.table:
        page.table(["The table", ""], [(spot.label, spot.text) for spot in tale.table])
    if tale.in_both:
        page.say(f"{tale.steps:>5}  {tale.in_both}\n")
    for branch in tale.branches:
        page.say(f"Then, under {branch.reading}:", "bold")
        spots = (f"{spot.label}: {spot.text}" for spot in branch.table)
        page.say("\n".join(f"  {one}" for one in (branch.happens, *spots, branch.then) if one))
    page.say(f"\nThe whole game: {path}\n")


def _show_figures(page: Page, found: Comparison, measured: Measured) -> None:
    where = wording.played_by(measured)
    page.say(f"{measured.arises.games:,} games ({where}), with 95% intervals", "bold")
    page.say(f"The question arises, so that players notice: {wording.how_often(measured.noticed)}")
    page.say(f"The two differ, if only in what is allowed: {wording.how_often(measured.arises)}")
    page.say(f"What shifts: {wording.effect(measured)}\n")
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
        page.table(["", ">baseline", f">{found.option.option}", "change", "beyond chance"], rows)
    if found.robustness:
        page.say(wording.robustness(found.robustness))
