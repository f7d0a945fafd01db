"""`diff`: today's model against an older one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, File, Seed, checked, path_of
from verify.api.chosen import ChosenGame, cores
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.api.strength import in_words
from verify.api.traces import save_trace, saved
from verify.compare import wording
from verify.compare.shifts import Shift
from verify.compare.versions.cases import Case, cases_of, player_counts
from verify.compare.versions.decision import Decision, decide
from verify.compare.versions.notes import notes_on
from verify.compare.versions.old import importing_from, old_workspace
from verify.compare.versions.parting import Witness
from verify.compare.versions.playing import how_often, shifts_of
from verify.compare.witness_text import told_by_step
from verify.compiler.lowering.lower import lower
from verify.compiler.lowering.observations import lower_observations
from verify.engines.reference.narration import listed
from verify.engines.reference.replay import replay
from verify.language.names import kebab
from verify.language.policies import Policy
from verify.language.sheet import Reading
from verify.model.choice import SetupChoice
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.results.scope import Extent, Scope
from verify.results.trace import Trace
from verify.sampling.statistics import Rate
from verify.sampling.strength import Strength, strengths_of
from verify.support.errors import VerifyError
from verify.support.files import refuse_existing

_LAST_STEPS = 6


@dataclass(frozen=True)
class Difference:
    """What differs at the end of the trace, with a sentence for each version."""

    kind: str
    today: str
    old: str


@dataclass(frozen=True, repr=False)
class DiffResult(Result):
    _game: ChosenGame
    _stories: Sequence[dict[int, str]]
    """Of the two traces, by step."""
    _rate: Rate | None
    _written: Path | None
    game: str
    old: str
    same: bool | None
    """True only if it is proved, and None if neither a proof nor a game was found."""
    how: str
    scope: Scope
    notes: list[str]
    unproved: list[str]
    difference: Difference | None
    trace: Trace | None
    """Played by today's model, up to the step with which the two part."""
    old_trace: Trace | None
    """The same game, as the old version spells it."""
    setup: Setup | None
    """That of the trace and of the figures. None if they are the same."""
    policy: str
    games: int
    arises: float
    """The share of these games in which the two part."""
    interval: tuple[float, float]
    shifts: tuple[Shift, ...]
    """Each `baseline` is the old version's, and each `option` today's."""
    strength: list[Strength]
    """If the policy learns, that of its training on today's version and on the old one."""

    @property
    def exit_status(self) -> Status:
        return Status.of(failed=self.same is False, undecided=self.same is None)

    def _json(self) -> dict[str, Any]:
        traces = {"trace": self._path(), "old_trace": saved(self.old_trace, "old")}
        return super()._json() | traces | {"scope": str(self.scope)}

    def _path(self) -> Path | None:
        return self._written or saved(self.trace, "diff")

    def write(self, page: Page) -> None:
        if self.same:
            page.say(f"The same: {self.game} plays as in {self.old}.", "bold green")
            page.say(f"Proved for {self.scope}: {self.how}.")
            if self._game.model.settings:
                page.say("Other settings were not compared: --set and --variant choose them.")
        elif self.same is None:
            page.say(f"Undecided: {self.game} was not seen to differ from {self.old}.", "bold")
            page.say(f"Not proved the same: {listed(self.unproved)}.\nTried: {self.how}.")
            page.say("A lemma about the changed code may help, as may --variant mini or --effort.")
        else:
            page.say(f"Different: {self.game} does not play as in {self.old}.", "bold red")
        for note in self.notes:
            page.say(note)
        if self.trace and self.difference and (path := self._path()):
            self._write_parting(page, len(self.trace.steps), self.difference)
            page.say(f"See it with: {self._game.replay_hint(path)}")
        if self._rate and self.setup:
            self._write_figures(page, self._rate, self.setup)

    def _write_parting(self, page: Page, last: int, difference: Difference) -> None:
        when = f"at step {last}" if last else "as the game is set up"
        page.say(f"\nThey part {when}. Found by {self.how}.", "bold")
        shared, *own = _apart(*(one.get(last, "") for one in self._stories))
        for step, text in list((self._stories[0] | {last: shared}).items())[-_LAST_STEPS:]:
            if text:
                page.say(f"{step:>5}  {text}")
        facts = difference.today, difference.old
        for name, told, fact in zip(("Today:", "Old:"), own, facts, strict=True):
            page.say(f"{name:<7}" + f"{told}\n{'':<7}" * bool(told and fact not in told) + fact)

    def _write_figures(self, page: Page, rate: Rate, setup: Setup) -> None:
        where = f"{Scope.of(self._game.model, setup)}; {self.policy} play"
        page.say(f"\nHow much it matters ({where}), with 95% intervals", "bold")
        page.say(f"Of {rate.games:,} games, they part in: {wording.how_often(rate)}")
        rows = [
            (
                one.label,
                wording.level(one, one.baseline),
                wording.level(one, one.option),
                wording.change(one),
                "yes" * one.significant,
            )
            for one in self.shifts
            if one.baseline or one.option
        ]
        if any(one.change.value for one in self.shifts):
            page.say()
            page.table(["", ">old", ">today", "change", "beyond chance"], rows)
        elif self.shifts:
            page.say("No figure of the results changes.")
        for name, one in zip(("Today:", "Old:"), self.strength, strict=False):
            page.say(f"{name:<7}{in_words(one)}")


def _apart(today: str, old: str) -> list[str]:
    """The sentences with which both begin; and each one's own, without those that both end in."""
    ours, theirs = (re.split(r"(?<=\.) ", text) for text in (today, old))
    shared = []
    while ours and theirs and ours[0] == theirs[0]:
        shared.append(ours.pop(0))
        del theirs[0]
    while ours and theirs and ours[-1] == theirs[-1]:
        del ours[-1], theirs[-1]
    return list(map(" ".join, (shared, ours, theirs)))


@checked
def diff(
    self: ChosenGame,
    old: Annotated[File | Workspace | ChosenGame, "a folder, a git revision or a loaded game"],
    *,
    games: Annotated[int, Between(1, 2_000_000)] = 10_000,
    policy: str = "random",
    effort: Annotated[int, Between(1, 1000)] = 1,
    out: File | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> DiffResult:
    """Prove that the game plays as an older version does, or find a game in which the two part.

    It covers all player counts, readings and unknowns that the game was not loaded with.
    """
    model, choice = self.model, self.choice
    self.setup()
    if file := path_of(out):
        refuse_existing(file)
    with _old_game(self, old) as (before, name):
        for game in (self, before):
            _require_policy(game, policy, name if game is before else "")
        with showing_progress() as progress:
            found = decide(model, before.model, choice, seed, effort, cores(jobs), progress)
        case, rate, shifts, strength = _usual(found), None, tuple[Shift, ...](), list[Strength]()
        if not found.is_proved:
            seats = _seats(self, policy, case.ours, jobs), _seats(before, policy, case.theirs, jobs)
            strength = [one for own in seats for one in strengths_of(own)]
            with showing_progress() as progress:
                in_sight = found.sight_may_differ
                rate, witness = how_often(case, seats[0], seed, games, in_sight, progress)
                shifts = shifts_of(case, seats, seed, games, cores(jobs), progress)
            if witness and not found.witness:
                found = replace(found, witness=witness, how=f"{policy} play", open=[])
        trace, old_trace, difference = _traces(found.witness) if found.witness else (None,) * 3
        games_of = ((model, trace), (before.model, old_trace))
        stories = [told_by_step(replay(version, it)) for version, it in games_of if it]
    return DiffResult(
        self,
        stories,
        rate,
        save_trace(trace, "", file) if trace and file else None,
        game=model.id,
        old=name,
        same=False if trace else found.is_proved or None,
        how=found.how,
        scope=_scope(found.cases, choice),
        notes=notes_on(found.cases, choice),
        unproved=found.open,
        difference=difference,
        trace=trace,
        old_trace=old_trace,
        setup=case.ours if rate else None,
        policy=policy,
        games=rate.games if rate else 0,
        arises=rate.count / rate.games if rate else 0.0,
        interval=(rate.low, rate.high) if rate else (0.0, 0.0),
        shifts=shifts,
        strength=strength,
    )


@contextmanager
def _old_game(
    today: ChosenGame, old: File | Workspace | ChosenGame
) -> Iterator[tuple[ChosenGame, str]]:
    with ExitStack() as stack:
        if isinstance(old, ChosenGame):
            if old.choice not in (SetupChoice(), today.choice):
                raise VerifyError("Today's setup holds for both. Load the old game without one.")
            game, name = old, "the other game"
        else:
            workspace, name = (
                (old, "the other workspace")
                if isinstance(old, Workspace)
                else stack.enter_context(old_workspace(old, today.workspace.root))
            )
            game = ChosenGame(workspace, today.names, SetupChoice())
        model, choice = today.model, today.choice
        with _blaming(name), importing_from(game.workspace.root):
            for players in player_counts(model, game.model, choice):
                with _blaming(""):
                    lower_observations(lower(model.shape(choice.setup(model, players))))
                [case, *_] = cases_of(model, game.model, choice, players, ())
                lower_observations(lower(case.matching.theirs))
        yield game, name


class _Blamed(VerifyError):
    pass


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    """Says which version an error is about. Today's has no name."""
    try:
        yield
    except _Blamed:
        raise
    except VerifyError as error:
        raise _Blamed(f"In {name}: {error}" if name else str(error)) from error


def _require_policy(game: ChosenGame, policy: str, name: str) -> None:
    with _blaming(name):
        game.named_policies(policy)


def _seats(game: ChosenGame, policy: str, setup: Setup, jobs: int | None) -> list[Policy]:
    return [one for one in game.policies(policy, setup, jobs) if isinstance(one, Policy)]


def _usual(found: Decision) -> Case:
    """Where the figures are taken, with today's version as ours."""
    case = found.witness.case if found.witness else found.cases[0]
    return case.flipped() if case.is_flipped else case


def _traces(witness: Witness) -> tuple[Trace, Trace, Difference]:
    case, actions, parting = witness
    matching = case.matching
    ours = Trace.of(matching.ours.model, case.ours, actions)
    theirs = Trace.of(matching.theirs.model, case.theirs, [matching.actions[it] for it in actions])
    if case.is_flipped:
        return theirs, ours, Difference(parting.kind, parting.theirs, parting.ours)
    return ours, theirs, Difference(parting.kind, parting.ours, parting.theirs)


def _scope(cases: Sequence[Case], choice: SetupChoice) -> Scope:
    case, model = cases[-1], cases[-1].matching.ours.model
    readings, unknowns = case.fixed
    lacking = (
        Reading(id, option)
        for id in case.questions
        for option in model.options(id)
        if option not in case.matching.options[id]
    )
    return Scope(
        tuple(dict.fromkeys(one.ours.players for one in cases)),
        choice.size(model),
        Extent.ALL if model.questions else None,
        tuple(map(Reading._make, readings.items())),
        tuple(lacking),
        Extent.ALL if model.unknowns else None,
        {kebab(name): values for name, values in unknowns.items()},
    )
