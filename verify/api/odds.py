"""`odds`: how likely something is to happen in a game."""

from dataclasses import dataclass
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, Seed, checked
from verify.api.chosen import ChosenGame, Seats, Start, cores, scope_of
from verify.api.goal import goal_and_start
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.engines.reference.playout import MOST_MOVES
from verify.graph.chances import SMALLEST
from verify.players.bots import name_of
from verify.results.scope import Scope
from verify.search import odds as search


@dataclass(frozen=True, repr=False)
class OddsResult(Result):
    _policy: str
    probability: float
    interval: tuple[float, float] | None
    """95%. None if the probability is exact."""
    states: int
    games: int
    hits: int
    unfinished: int
    why_sampled: str | None
    exact: bool
    scope: Scope
    interrupted: bool

    @property
    def exit_status(self) -> Status:
        return Status.of(undecided=self.interrupted or self.unfinished)

    def _json(self) -> dict[str, Any]:
        return super()._json() | {"scope": f"{self.scope}; policy {self._policy}"}

    def write(self, page: Page) -> None:
        if self.interval is None:
            page.say(_exact(self.probability), "bold")
            page.say(f"Exact, from all {self.states:,} states.")
        else:
            self._write_sample(page, self.interval)
        page.say(f"Scope: {self._json()['scope']}.")

    def _write_sample(self, page: Page, interval: tuple[float, float]) -> None:
        low, high = (_percent(bound, 3) for bound in interval)
        rest = " or more" if self.unfinished else _rarity(self.probability)
        page.say(_percent(self.probability, 3) + rest, "bold")
        page.say(
            f"It happened in {self.hits:,} of {self.games:,} games. 95% interval: {low} to {high}."
        )
        if self.why_sampled:
            page.say(f"There is no exact answer: {self.why_sampled}.")
        if not self.hits:
            page.say("It may still be possible: `verify find` looks harder.")
        if self.unfinished:
            cut_off = f"{self.unfinished:,} games were cut off after {MOST_MOVES:,} moves."
            page.say(cut_off, "yellow")
        if self.interrupted:
            page.say("Interrupted before the precision was reached.", "yellow")


@checked
def odds(
    self: ChosenGame,
    expression: str | None = None,
    *,
    ending: str | None = None,
    policy: Seats = "random",
    precision: Annotated[float, Between(0.0001, 0.5)] = search.PRECISION,
    sample: bool = False,
    start: Start | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> OddsResult:
    """The chance that an expression is true at some point of a game, or that it has an ending."""
    goal, run = goal_and_start(self, expression, ending, start)
    policies = self.policies(policy, run.engine.setup.players)
    with showing_progress() as progress:
        found = search.odds(
            self.model,
            None,
            goal,
            policies=policies,
            start=run,
            precision=precision,
            most_bytes=0 if sample else search.MOST_BYTES,
            seed=seed,
            jobs=cores(jobs),
            progress=progress,
        )
    names = list(map(name_of, policies))
    if not isinstance(policy, str):
        policy = ",".join(names if len(set(names)) > 1 else names[:1])
    figures: dict[str, Any] = vars(found) | {"exact": found.exact, "scope": scope_of(run)}
    return OddsResult(policy, interrupted=figures.pop("is_interrupted"), **figures)


def _exact(chance: float) -> str:
    if 0 < chance < SMALLEST:
        return f"Less than {_percent(SMALLEST, 1)}, but possible"
    if 0.999999 < chance < 1:
        return "More than 99.9999%, but not certain"
    return _percent(chance, 6) + _rarity(chance)


def _percent(chance: float, digits: int) -> str:
    """With more digits where it takes them to tell the chance from 1."""
    while chance < 1 and f"{chance * 100:.{digits}g}" == "100":
        digits += 1
    return f"{chance * 100:.{digits}g}%"


def _rarity(chance: float) -> str:
    if not 0 < chance < 0.5:
        return ""
    form = ".1f" if chance > 0.01 else ",.0f" if chance > 1e-9 else ".6g"
    return f" (1 in {1 / chance:{form}})"
