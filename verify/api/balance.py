"""`balance`: a short summary of how a game plays when it is played well."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, Seed, checked
from verify.api.chosen import ChosenGame, cores
from verify.api.figures import mean_within, share, share_within
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.api.strength import write_strengths
from verify.api.traces import save_trace, saved
from verify.compare.wording import seat_advantage
from verify.engines.reference.narration import listed
from verify.engines.reference.playout import MOST_MOVES
from verify.language.policies import Policy
from verify.players.bots import name_of
from verify.players.policies import LEARNED, RANDOM
from verify.results.scope import Scope
from verify.results.trace import Trace
from verify.sampling.balance import Lead, Length, Offer, Skill, balance_of, seats_off_even, skill_of
from verify.sampling.statistics import Interval
from verify.sampling.strength import Strength, strengths_of
from verify.sampling.tally import Tally
from verify.support.errors import VerifyError

_MOST_NAMED = 6


@dataclass(frozen=True, repr=False)
class BalanceResult(Result):
    _game: ChosenGame
    _is_cut_short: bool
    game: str
    scope: Scope
    policy: str
    games: int
    win_share: list[float]
    win_interval: list[Interval]
    mean_score: list[float]
    score_interval: list[Interval]
    ahead: list[int]
    """The seats that win measurably more than an even share. Those `behind` win less."""
    behind: list[int]
    shared_wins: float
    endings: dict[str, float]
    length: Length | None
    skill: Skill | None
    lead: Lead | None
    moves: list[Offer]
    never_chosen: list[Offer]
    always_chosen: list[Offer]
    strength: list[Strength]
    """Of the policy, if it has learnt."""
    unfinished: int
    fault: str | None
    trace: Trace | None
    """The first game that breaks down."""

    @property
    def exit_status(self) -> Status:
        return Status.of(failed=self.fault, undecided=self._is_cut_short or self.unfinished)

    def _json(self) -> dict[str, Any]:
        return super()._json() | {"scope": str(self.scope), "trace": saved(self.trace, "fault")}

    def write(self, page: Page) -> None:
        games = f"{self.games:,} games of {self.policy} play"
        page.say(f"{self.game}: {games} ({self.scope}), with 95% intervals\n", "bold")
        wins = map(share_within, self.win_share, self.win_interval)
        scores = map(mean_within, self.mean_score, self.score_interval)
        page.table(
            (">seat", ">win share", ">mean score"),
            ((seat, *cells) for seat, cells in enumerate(zip(wins, scores, strict=True))),
        )
        endings = listed(f"{id} {share(it)}" for id, it in self.endings.items())
        topics = {
            "Seats": self._on_seats(),
            "Length": self.length and _on_length(self.length),
            "Endings": f"{endings}.",
            "Skill": self.skill and _on_skill(self.skill, self.policy),
            "Lead": self.win_share[1:] and _on_lead(self.lead),
            "Never chosen": _on_offers(self.never_chosen),
            "Always chosen": _on_offers(self.always_chosen),
        }
        for topic, text in topics.items():
            if text:
                page.say(f"{topic + ':':<15}{text}")
        if self.strength:
            page.say()
        write_strengths(page, self.strength)
        if self.unfinished:
            page.say(f"{self.unfinished:,} games were still going after {MOST_MOVES:,} moves.")
        if self.trace:
            hint = self._game.replay_hint(save_trace(self.trace, "fault"))
            page.say(f"A game breaks down: {self.fault}\nSee it with: {hint}", "red")

    def _on_seats(self) -> str:
        if not self.win_share[1:]:
            return ""
        shared = f" The win is shared in {share(self.shared_wins)} of games."
        return seat_advantage(self.ahead, self.behind) + shared * bool(self.shared_wins)


def _on_length(length: Length) -> str:
    if length.shortest == length.longest:
        return f"Always {length.shortest} decisions."
    mean, (low, high) = mean_within(length.mean, length.interval, 1), length.usual
    usual = f"{low} to {high}" if low < high else low
    return f"{mean} decisions. Nine games in ten take {usual}, and the longest {length.longest}."


def _on_skill(skill: Skill, policy: str) -> str:
    wins = share_within(skill.win_share, skill.win_interval)
    by_chance = share(skill.random_win_share)
    if skill.is_cooperative:
        return (
            f"It is won in {wins} of games, with a mean score of {skill.mean_score:z.2f}. "
            f"Random play gets {by_chance} and {skill.random_mean_score:z.2f}."
        )
    return f"Among random players, one {policy} seat wins {wins}. Luck alone gives {by_chance}."


def _on_lead(lead: Lead | None) -> str:
    if not lead:
        return "Nobody leads half-way, and the lead never changes."
    told = f"It changes {lead.changes:.2f} times a game."
    if wins := lead.halfway_leader_wins:
        told += f" Who leads half-way wins {share_within(wins.value, (wins.low, wins.high))}."
    return told


def _on_offers(offers: Sequence[Offer]) -> str:
    named = [f"`{one.move}` ({one.offered:,} offers)" for one in offers[:_MOST_NAMED]]
    more = [f"{len(offers) - _MOST_NAMED:,} more"] * (len(offers) > _MOST_NAMED)
    return f"{listed(named + more)}."


@checked
def balance(
    self: ChosenGame,
    *,
    games: Annotated[int, Between(1, 2**31 - 1)] = 10_000,
    policy: str | Policy | Callable[..., Any] = LEARNED,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> BalanceResult:
    """Seat advantage, length, skill, changes of lead, and moves that are never or always chosen."""
    model, setup, threads = self.model, self.setup(), cores(jobs)
    if isinstance(policy, str) and "," in policy:
        raise VerifyError("balance takes one policy, for all seats. `simulate` takes one a seat.")
    player, skill = self.policies(policy, setup, jobs)[0], None
    with showing_progress() as progress:
        found = balance_of(model, setup, player, seed, games, threads, progress)
        tally, more = found.tally, list[Tally]()
        if player is not RANDOM and tally.games == games:
            with suppress(KeyboardInterrupt):
                skill, more = skill_of(model, setup, player, tally, seed, threads, progress)
    ahead, behind = seats_off_even(tally)
    broken = next((one for one in (tally, *more) if one.fault), tally)
    return BalanceResult(
        self,
        tally.games < games or not (skill or player is RANDOM),
        game=model.id,
        scope=Scope.of(model, setup),
        policy=name_of(player),
        games=tally.games,
        win_share=tally.win_share,
        win_interval=tally.win_interval,
        mean_score=tally.mean_score,
        score_interval=tally.score_interval,
        ahead=ahead,
        behind=behind,
        shared_wins=tally.shared_wins / max(tally.games, 1),
        endings=tally.endings,
        length=found.length,
        skill=skill,
        lead=found.lead,
        moves=found.moves,
        never_chosen=found.never,
        always_chosen=found.always,
        strength=strengths_of([player]),
        unfinished=tally.unfinished,
        fault=broken.fault or None,
        trace=broken.broken,
    )
