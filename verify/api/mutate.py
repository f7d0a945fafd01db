"""`mutate`: test the properties by editing the rules."""

from dataclasses import dataclass
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, Seed, checked
from verify.api.chosen import ChosenGame
from verify.api.page import Page
from verify.api.result import Result
from verify.checking.findings import Task
from verify.checking.mutation import score
from verify.checking.mutation.trial import Fate, MutantResult
from verify.checking.plan import Plan


@dataclass(frozen=True, repr=False)
class MutateResult(Result):
    edits: int
    """How many there are, tried or not."""
    games: int
    change_play: int
    caught: int
    score: float | None
    mutants: tuple[MutantResult, ...]

    def _json(self) -> dict[str, Any]:
        mutants = [
            {
                **one.edit.where._asdict(),
                "old": one.edit.old,
                "new": one.edit.new,
                "fate": one.fate.value,
                "caught_by": one.caught_by or None,
            }
            for one in self.mutants
        ]
        return super()._json() | {"mutants": mutants}

    def write(self, page: Page) -> None:
        if survivors := [one.edit for one in self.mutants if one.fate is Fate.SURVIVED]:
            rows = ((edit.where, edit.old, edit.new) for edit in survivors)
            page.table(("line", "as written", "edited"), rows, "Edits that no property notices")
        fates = [one.fate for one in self.mutants]
        page.say(
            f"Tried {len(fates)} of {self.edits} edits. No valid model: "
            f"{fates.count(Fate.REFUSED)}. The same in {self.games:,} games: "
            f"{fates.count(Fate.SAME_PLAY)}."
        )
        if self.score is not None:
            share = f"{self.caught} of the {self.change_play} that change play: {self.score:.0%}"
            page.say(f"Caught {share}.", "bold")


@checked
def mutate(
    self: ChosenGame,
    *,
    sample: Annotated[int, Between(1)] = 100,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> MutateResult:
    """Try small edits of the rules, in memory, and see which the properties notice."""
    self.setup()
    task = Task(self.workspace, self.names[0], Plan(**vars(self.choice), seed=seed))
    with self.workers(jobs) as workers:
        found = score.mutate(task, sample, workers)
    caught = len(found.of(Fate.CAUGHT))
    return MutateResult(
        found.edits, found.games, found.change_play, caught, found.share, found.results
    )
