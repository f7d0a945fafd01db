"""What hangs on the numbers that a sheet leaves open."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.compare.robustness import DRAWS
from verify.compare.sampling import Sample, Trial, other_unknowns, run_trials
from verify.compare.shifts import Measure, Topic, measures, shift
from verify.compare.wording import counted, number, percent, player_counts
from verify.engines.reference.playout import Dice
from verify.language.names import kebab
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.report.advice import Editor
from verify.report.data import NumberEntry
from verify.sampling.statistics import rounded
from verify.support.errors import VerifyError
from verify.support.jobs import Jobs

_MOST_MEASURES = 2
_NEARLY = 0.9
_NO_CHANGE = "scores, wins and endings do not measurably change"


class OpenNumbers:
    """Plays the baseline again with other values, as in the trial that is given."""

    def __init__(self, workspace: Workspace, editor: Editor, usual: Trial, jobs: Jobs) -> None:
        self.workspace, self.editor, self.model, self.jobs = workspace, editor, editor.model, jobs
        self.trial = Trial(usual.setup, usual.policy, max(usual.games // 2, 2), usual.seed, (), ())

    def entries(self, unknowns: Sequence[str]) -> tuple[NumberEntry, ...]:
        return (*self._settings(), *self._unknowns(unknowns))

    def _settings(self) -> Iterator[NumberEntry]:
        usual = self.trial.setup
        for note in self.model.game.notes:
            for name, values in ((kebab(name), it) for name, it in note.numbers.items()):
                setups: dict[str, Setup] = {}
                for value in sorted({*values, usual.settings[name]}):
                    # A scaled-down game may not allow it.
                    with suppress(VerifyError):
                        settings = {**usual.settings, name: value}
                        setups[str(value)] = self.model.setup(usual.players, settings=settings)
                setups[str(usual.settings[name])] = usual
                if len(setups) > 1:
                    moved = self._moved(list(setups.values()))
                    told = [f"the {it.plain} is {_either(_levels(it, own))}" for it, own in moved]
                    effect = f"We assume {usual.settings[name]}. With {_either(list(setups))}"
                    effect += f"{self._where}, {', and '.join(told or [_NO_CHANGE])}."
                    about = self.model.settings[name].about
                    yield self._entry(about, list(setups), moved, effect, self.editor.wording(note))

    def _unknowns(self, names: Sequence[str]) -> Iterator[NumberEntry]:
        usual = self.trial.setup
        shape = self.model.shape(usual)
        drawn = (
            other_unknowns(shape, usual, names, Dice(self.trial.seed, n)) for n in range(DRAWS)
        )
        if len(setups := list(dict.fromkeys([usual, *drawn]))) > 1:
            moved, told = self._moved(setups), []
            for measure, means in moved:
                low, high, assumed = _levels(measure, (min(means), max(means), means[0]))
                told.append(f"the {measure.plain} ranges from {low} to {high} (ours: {assumed})")
            values = [
                "; ".join(", ".join(map(str, one.unknowns[name])) for name in names)
                for one in setups
            ]
            others = counted(len(setups) - 1, "other choice")
            effect = f"We assume {values[0]}. Over {others}, often far from even{self._where},"
            effect += f" {', and '.join(told or [_NO_CHANGE])}."
            about = " ".join(shape.unknowns[name].about for name in names)
            yield self._entry(about, values, moved, effect, "")

    @property
    def _where(self) -> str:
        return f" ({player_counts([self.trial.setup.players])})" * bool(self.model.game.players[1:])

    def _entry(
        self,
        about: str,
        values: Sequence[str],
        moved: Sequence[tuple[Measure, tuple[float, ...]]],
        effect: str,
        wording: str,
    ) -> NumberEntry:
        figures = {measure.label: means for measure, means in moved}
        players, policy = self.trial.setup.players, self.trial.policy
        return NumberEntry(about, tuple(values), players, policy, figures, effect, wording)

    def _moved(self, setups: Sequence[Setup]) -> list[tuple[Measure, tuple[float, ...]]]:
        """The measures that differ most from the usual setup, with their means under each."""
        model, doing = self.model, f"{self.model.id}: varying open numbers"
        trials = [replace(self.trial, setup=setup) for setup in setups]
        samples = run_trials(self.workspace, model.id, trials, self.jobs, doing)
        usual = samples[setups.index(self.trial.setup)].baseline
        every = [it for it in measures(model, setups[0].players) if it.topic is not Topic.LENGTH]
        largest: dict[Topic, tuple[float, Measure]] = {}
        for measure in every:
            family = len(every) * (len(samples) - 1)
            shifts = [shift(model, measure, usual, one.baseline, family) for one in samples]
            size = max((one.size for one in shifts if one and one.significant), default=0)
            # Of two endings that trade places the later tells more, being the exception.
            margin = _NEARLY if measure.topic is Topic.ENDING else 1 / _NEARLY
            if all(shifts) and size > margin * largest.get(measure.topic, (0, None))[0]:
                largest[measure.topic] = size, measure
        kept = sorted(largest.values(), key=lambda pair: -pair[0])[:_MOST_MEASURES]
        kept.sort(key=lambda pair: pair[1].topic is not Topic.ENDING)
        return [(it, tuple(_mean(model, it, one) for one in samples)) for _, it in kept]


def _mean(model: Model, measure: Measure, sample: Sample) -> float:
    games = sample.baseline
    return rounded(measure.values(games)[measure.counts(model, games)].mean())


def _levels(measure: Measure, means: Sequence[float]) -> list[str]:
    if measure.topic is Topic.SCORE:
        return [number(one, 10 * (max(means) - min(means))) for one in means]
    return list(map(percent, means))


def _either(values: Sequence[str]) -> str:
    return f"{', '.join(values[:-1])} or {values[-1]}"
