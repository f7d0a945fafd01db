"""`simulate`: play many games, and say how they turn out."""

from dataclasses import dataclass
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, Seed, checked
from verify.api.chosen import ChosenGame, Seats, cores
from verify.api.engines import engines_for
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.api.traces import save_trace, saved
from verify.engines.reference.playout import MOST_MOVES
from verify.results.engine_names import NATIVE
from verify.results.trace import Trace
from verify.sampling import simulation


@dataclass(frozen=True, repr=False)
class SimulateResult(Result):
    _game: ChosenGame
    _games_wanted: int
    games: int
    moves: int
    seconds: float
    mean_score: list[float]
    win_share: list[float]
    endings: dict[str, float]
    """The share of each."""
    unfinished: int
    fault: str | None
    trace: Trace | None
    """The first game that breaks down."""

    @property
    def exit_status(self) -> Status:
        is_short = self.games < self._games_wanted
        return Status.of(failed=self.fault, undecided=is_short or self.unfinished)

    def _json(self) -> dict[str, Any]:
        return super()._json() | {"trace": saved(self.trace, "fault")}

    def write(self, page: Page) -> None:
        page.say(f"{self.games:,} games, {self.moves:,} moves, {self.seconds:.2f} s\n")
        seats = enumerate(zip(self.mean_score, self.win_share, strict=True))
        page.table(
            (">seat", ">mean score", ">win share"),
            ((seat, f"{score:.2f}", f"{share:.1%}") for seat, (score, share) in seats),
        )
        page.table(
            ("ending", ">games", ">share"),
            (
                (id, f"{round(share * self.games):,}", f"{share:.2%}")
                for id, share in self.endings.items()
            ),
        )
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
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> SimulateResult:
    """Play many games, with one policy for all seats or one for each."""
    is_native = NATIVE in engines_for("simulate", engine)
    setup = self.setup()
    policies = self.policies(policy, setup.players)
    with showing_progress() as progress:
        tally = simulation.simulate(
            self.model, setup, policies, seed, games, is_native, cores(jobs), progress
        )
    return SimulateResult(
        self,
        games,
        tally.games,
        tally.moves,
        tally.seconds,
        tally.mean_score,
        tally.win_share,
        tally.endings,
        tally.unfinished,
        tally.fault or None,
        tally.broken,
    )
