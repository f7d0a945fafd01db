"""`odds`: how likely something is to happen in a game."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, Seed, checked
from verify.api.chosen import ChosenGame, Seats, Start, cores, scope_of
from verify.api.goal import goal_and_start
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.api.strength import write_strengths
from verify.engines.reference.playout import MOST_MOVES
from verify.graph.chances import SMALLEST
from verify.graph.solving.position import has_secret_moves
from verify.players.bots import name_of
from verify.results.scope import Scope
from verify.sampling.strength import Strength, strengths_of
from verify.search import odds as search
from verify.search.goals import Goal

_LEAST_EXTREME = 1e-8
"""Below it, a best or worst case has too few digits to print."""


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
    given: str | None = None
    given_probability: float | None = None
    worst: float | None = None
    best: float | None = None
    """With `worst`, the least and the greatest chance over all strategies. None if not known."""
    why_unbounded: str | None = None
    bounds_see_hidden: bool = False
    """Whether those strategies know what a seat may not. They are then only bounds."""
    strength: Sequence[Strength] = ()
    """Of each policy that has learnt."""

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
        if self.given_probability is not None:
            show = _exact if self.exact else partial(_percent, digits=3)
            share = show(self.given_probability).lower()
            page.say(f"That is of the games in which `{self.given}` holds at some point: {share}.")
        self._write_extremes(page)
        write_strengths(page, self.strength)
        page.say(f"Scope: {self._json()['scope']}.")

    def _write_extremes(self, page: Page) -> None:
        if self.worst is None or self.best is None:
            if self.why_unbounded and self.why_unbounded != self.why_sampled:
                page.say(f"The best and worst case are not known: {self.why_unbounded}.")
        elif (worst := _extreme(self.worst)) == (best := _extreme(self.best)):
            page.say(f"However the seats play, it is {best}.")
        else:
            page.say(f"If all seats play against it, {worst}. If all play for it, {best}.")
            if self.bounds_see_hidden:
                page.say("These are only bounds, since such play may use hidden cards and secrets.")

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
    given: str | None = None,
    policy: Seats = "random",
    precision: Annotated[float, Between(0.0001, 0.5)] = search.PRECISION,
    sample: bool = False,
    start: Start | None = None,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> OddsResult:
    """The chance that an expression is true at some point of a game, or that it has an ending.

    With `given`, among the games in which that expression is true at some point, earlier or later.
    """
    goal, run = goal_and_start(self, expression, ending, start)
    condition = None if given is None else Goal.expression(run.engine.shape, given)
    policies = self.policies(policy, run.engine.setup, jobs)
    with showing_progress() as progress:
        found = search.odds(
            self.model,
            None,
            goal,
            given=condition,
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
    figures["strength"] = strengths_of(policies)
    figures["given"] = condition and condition.text
    figures["bounds_see_hidden"] = found.best is not None and has_secret_moves(run.engine.shape)
    return OddsResult(policy, interrupted=figures.pop("is_interrupted"), **figures)


def _exact(chance: float) -> str:
    if 0 < chance < SMALLEST:
        return f"Less than {_percent(SMALLEST, 1)}, but possible"
    if 0.999999 < chance < 1:
        return "More than 99.9999%, but not certain"
    return _percent(chance, 6) + _rarity(chance)


def _extreme(chance: float) -> str:
    if 0 < chance < _LEAST_EXTREME:
        return f"between 0% and {_percent(_LEAST_EXTREME, 1)}"
    return "between 99.9999% and 100%" if 0.999999 < chance < 1 else _percent(chance, 6)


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
