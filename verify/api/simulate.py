"""`simulate`: play many games, and say how they turn out."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, File, Seed, checked, path_of
from verify.api.chosen import ChosenGame, Seats, cores
from verify.api.engines import engines_for
from verify.api.figures import mean_within, share_within
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.api.strength import write_strengths
from verify.api.traces import save_trace, saved
from verify.engines.reference.playout import MOST_MOVES
from verify.results.engine_names import NATIVE
from verify.results.trace import Trace
from verify.sampling import simulation
from verify.sampling.statistics import Interval
from verify.sampling.strength import Strength, strengths_of
from verify.support.files import refuse_existing, writing_new


@dataclass(frozen=True, repr=False)
class SimulateResult(Result):
    _game: ChosenGame
    _games_wanted: int
    games: int
    moves: int
    seconds: float
    mean_score: list[float]
    score_interval: list[Interval]
    win_share: list[float]
    win_interval: list[Interval]
    endings: dict[str, float]
    """The share of each."""
    ending_interval: dict[str, Interval]
    unfinished: int
    fault: str | None
    trace: Trace | None
    """The first game that breaks down."""
    csv: Path | None
    strength: list[Strength]
    """Of each policy that has learnt."""

    @property
    def exit_status(self) -> Status:
        is_short = self.games < self._games_wanted
        return Status.of(failed=self.fault, undecided=is_short or self.unfinished)

    def _json(self) -> dict[str, Any]:
        return super()._json() | {"trace": saved(self.trace, "fault")}

    def write(self, page: Page) -> None:
        page.say(f"{self.games:,} games, {self.moves:,} moves, {self.seconds:.2f} s\n")
        scores = map(mean_within, self.mean_score, self.score_interval)
        wins = map(share_within, self.win_share, self.win_interval)
        page.table(
            (">seat", ">mean score (95%)", ">win share (95%)"),
            ((seat, *cells) for seat, cells in enumerate(zip(scores, wins, strict=True))),
        )
        page.table(
            ("ending", ">games", ">share (95%)"),
            (
                (id, f"{round(it * self.games):,}", share_within(it, self.ending_interval[id], 2))
                for id, it in self.endings.items()
            ),
        )
        write_strengths(page, self.strength)
        if self.csv:
            page.say(f"A row for each game: {self.csv}")
        if self.unfinished:
            page.say(f"{self.unfinished:,} games were still going after {MOST_MOVES:,} moves.")
        if self.trace:
            hint = self._game.replay_hint(save_trace(self.trace, "fault"))
            page.say(f"A game breaks down: {self.fault}\nSee it with: {hint}", "red")


@checked
def simulate(
    self: ChosenGame,
    *,
    games: Annotated[int, Between(1, 2**31 - 1)] = 10_000,
    policy: Seats = "random",
    engine: str = NATIVE,
    csv: File | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> SimulateResult:
    """Play many games, with one policy for all seats or one for each.

    `csv` names a new file, which gets a row for each game.
    """
    is_native = NATIVE in engines_for("simulate", engine)
    setup = self.setup()
    if file := path_of(csv):
        refuse_existing(file)
    policies = self.policies(policy, setup, jobs)
    with showing_progress() as progress, writing_new(file) if file else nullcontext() as table:
        tally = simulation.simulate(
            self.model, setup, policies, seed, games, is_native, cores(jobs), progress, table
        )
    return SimulateResult(
        self,
        games,
        games=tally.games,
        moves=tally.moves,
        seconds=tally.seconds,
        mean_score=tally.mean_score,
        score_interval=tally.score_interval,
        win_share=tally.win_share,
        win_interval=tally.win_interval,
        endings=tally.endings,
        ending_interval=tally.ending_interval,
        unfinished=tally.unfinished,
        fault=tally.fault or None,
        trace=tally.broken,
        csv=file,
        strength=strengths_of(policies),
    )
