"""Trying a sample of all edits."""

import random
from dataclasses import dataclass

from verify.checking.findings import Task
from verify.checking.mutation.edits import edits_of
from verify.checking.mutation.trial import Fate, MutantResult, seeded_batches, try_mutant
from verify.support.jobs import Jobs


@dataclass(frozen=True)
class Score:
    edits: int
    """How many there are, tried or not."""
    games: int
    """In how many seeded games each mutant was compared with the real rules."""
    results: tuple[MutantResult, ...]

    def of(self, fate: Fate) -> list[MutantResult]:
        return [result for result in self.results if result.fate is fate]

    @property
    def change_play(self) -> int:
        return len(self.of(Fate.CAUGHT)) + len(self.of(Fate.SURVIVED))

    @property
    def share(self) -> float | None:
        return len(self.of(Fate.CAUGHT)) / self.change_play if self.change_play else None


def mutate(task: Task, sample: int, jobs: Jobs) -> Score:
    edits = edits_of(task.workspace, task.game)
    chosen = random.Random(task.plan.seed).sample(edits, min(sample, len(edits)))
    jobs.progress("Playing the rules as they stand", 0, None)
    batches = seeded_batches(task)
    chosen.sort(key=lambda edit: (edit.where, edit.span))
    results = jobs.map(try_mutant, [(task, edit, batches) for edit in chosen], "Trying mutants")
    return Score(len(edits), batches[-1].games.stop, tuple(results))
