"""`holes`: what the rules leave open."""

import functools
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from verify.api.arguments import Between, Cores, Seed, checked
from verify.api.chosen import ChosenGame, cores
from verify.api.page import Page, showing_progress
from verify.api.result import Result, Status
from verify.api.traces import save_trace, saved
from verify.checking.findings import Task
from verify.checking.holes.hole import Hole, Kind
from verify.checking.holes.study import GAMES, MOVES, Study
from verify.checking.holes.survey import survey
from verify.checking.plan import Plan
from verify.engines.reference.narration import citation, listed, story
from verify.engines.reference.playout import MOST_MOVES
from verify.engines.reference.replay import replay
from verify.language.claims import Evidence
from verify.language.policies import Policy
from verify.model.model import Model
from verify.model.setup import Setup
from verify.players.policies import policy_named
from verify.results.scope import Extent, Scope
from verify.results.trace import Trace
from verify.support.errors import VerifyError

LAST_STEPS, MOST_CLAUSES = 3, 6


@dataclass(frozen=True, repr=False)
class HolesResult(Result):
    _game: ChosenGame
    _model: Model
    holes: list[Hole]
    """Those that no question or clause answers."""
    answered: list[Hole]
    limits: list[str]
    """What was not examined."""
    scope: Scope
    policy: str
    games: int
    """Played at each player count."""

    @property
    def exit_status(self) -> Status:
        sure = [one for one in self.holes if one.evidence is not Evidence.TESTED]
        return Status.of(failed=sure, undecided=self.holes)

    def _json(self) -> dict[str, Any]:
        lists = {name: [*map(_as_json, getattr(self, name))] for name in ("holes", "answered")}
        return super()._json() | lists | {"scope": str(self.scope)}

    def write(self, page: Page) -> None:
        for number, hole in enumerate(self.holes, 1):
            self._write_hole(page, number, hole)
        if self.holes:
            rows = (
                (n, it.kind.value, it.id, _percent(it), it.where)
                for n, it in enumerate(self.holes, 1)
            )
            page.table((">", "kind", "hole", ">games", "where"), rows)
        for one in self.answered:
            page.say(
                f"Answered by {one.answered_by}: {one.id} ({one.kind.value}, {_percent(one)})."
            )
        for limit in self.limits:
            page.say(limit, "yellow")
        each = " for each player count" * bool(self.scope.players[1:])
        page.say(
            f"Scope: {self.scope}. Shares are of {self.games:,} games{each}, by {self.policy}."
        )
        self._write_total(page)

    def _write_total(self, page: Page) -> None:
        doubtful = sum(one.evidence is Evidence.TESTED for one in self.holes)
        if not self.holes:
            page.say("No open hole was found. That is no proof that there is none.", "bold green")
            return
        page.say(
            "Paste a question into the model and list it in `questions`. Where the game breaks "
            "down, also give it a rule, under `self.goes_by(…)`."
        )
        counts = {"open": len(self.holes) - doubtful, "suspected": doubtful}
        total = listed(f"{n} {word}" for word, n in counts.items() if n)
        page.say(f"Holes: {total}.", "bold red" if counts["open"] else "bold yellow")

    def _write_hole(self, page: Page, number: int, hole: Hole) -> None:
        page.say(f"{number}. {hole.id} ({hole.kind.value}), at {hole.where}", "bold")
        lines = [hole.text, *_how_often(hole)]
        if assumed := _assumed(hole):
            lines.append(f"Games were played on past it, assuming that {assumed}.")
        elif hole.breaks_down and hole.kind is not Kind.TIE:
            lines.append("No assumption gets past it, so these games stop there.")
        if hole.breaks_down and hole.id in self._model.questions:
            lines.append("The model has the question, but no rule that goes by it here.")
        lines += (f"Clause {citation(one)}" for one in hole.clauses[:MOST_CLAUSES])
        if more := hole.clauses[MOST_CLAUSES:]:
            lines.append(f"Further clauses: {listed(one.id for one in more)}.")
        lines += self._example(hole.trace) if hole.trace else ()
        page.say(textwrap.indent("\n".join(lines), "   "))
        if hole.trace:
            page.say(f"   {self._game.replay_hint(save_trace(hole.trace, hole.id))}", "cyan")
        page.say(f"\n{hole.question}\n", "green")

    def _example(self, trace: Trace) -> list[str]:
        setup = replace(Scope.of(self._model, trace.setup), readings=None)
        setup = setup if setup.values else replace(setup, unknowns=None)
        rested_on = ", and that ".join(dict.fromkeys(map(str, trace.assumptions)))
        assumed = f", assuming that {rested_on}" * bool(trace.assumptions)
        told = story(replay(self._model, trace))[-LAST_STEPS:]
        moves = f"{len(trace.steps):,} move{'s' * (len(trace.steps) != 1)}"
        head = f"A game of {moves} ({setup}){assumed}. It ends:"
        return [head, *(f"{step:>5}  {words}" for step, words in told)]


@checked
def holes(
    self: ChosenGame,
    *,
    policy: str | Policy | Iterable[str | Policy] = "random",
    games: Annotated[int, Between(100, 1_000_000)] = GAMES,
    moves: Annotated[int, Between(0, 10**12)] = MOVES,
    seed: Seed = 0,
    jobs: Cores | None = None,
) -> HolesResult:
    """List what the rules leave open, at every player count unless one is chosen."""
    model, plan = self.model, Plan(**vars(self.choice), seed=seed)
    task = Task(self.workspace, self.names[0], plan)
    setups = [self.setup(players=count) for count in self.choice.player_counts(model)]
    given = [one for one in self.named_policies(policy) if isinstance(one, str | Policy)]
    if len(given) != 1 and [len(given)] != [one.players for one in setups]:
        raise VerifyError("--policy takes one name; or, with --players, one for each seat.")
    with showing_progress() as progress:

        @functools.cache
        def policies(edited: Model, setup: Setup) -> Sequence[Policy]:
            named = functools.partial(policy_named, edited, setup=setup, threads=cores(jobs))
            seats = [named(it, progress=progress) if isinstance(it, str) else it for it in given]
            return seats * (setup.players // len(seats))

        study = Study(model, setups, policies, games, moves, seed, cores(jobs), progress)
        found = survey(study, task)
    scope = replace(task.scope, readings=Scope.of(model, setups[0]).readings)
    return HolesResult(
        self,
        model,
        [one for one in found.holes if not one.answered_by],
        [one for one in found.holes if one.answered_by],
        found.limits,
        replace(scope, unknowns=scope.unknowns and Extent.SAMPLED),
        ",".join(one if isinstance(one, str) else one.name for one in given),
        games,
    )


def _as_json(hole: Hole) -> dict[str, Any]:
    return {
        "id": hole.id,
        "kind": hole.kind.value,
        "where": str(hole.where),
        "text": hole.text,
        "clauses": [one.id for one in hole.clauses],
        "share": hole.share,
        "shares": [{"players": players, **it._asdict()} for players, it in hole.shares.items()],
        "evidence": hole.evidence.value,
        "trace": saved(hole.trace, hole.id),
        "breaks_down": hole.breaks_down,
        "assumption": _assumed(hole),
        "question": hole.question,
        "answered_by": hole.answered_by,
    }


def _assumed(hole: Hole) -> str | None:
    return ", or that ".join(dict.fromkeys(map(str, hole.assumptions))) or None


def _percent(hole: Hole) -> str:
    return "–" if hole.kind is Kind.DEAD_RULE else _share(hole.share) if hole.share else "rare"


def _share(share: float) -> str:
    """Only none reads as 0%, and only all as 100%."""
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share * 100:.1f}".removesuffix(".0") + "%"


def _how_often(hole: Hole) -> list[str]:
    if hole.kind is Kind.DEAD_RULE:
        return []
    games = sum(one.games for one in hole.shares.values())
    share = f"{_share(hole.share) if hole.share else 'none'} of {games:,} games"
    if hole.share and len(hole.shares) > 1:
        each = (f"{_share(it.hits / it.games)} with {n}" for n, it in hole.shares.items())
        share += f" ({', '.join(each)} players)"
    if hole.kind is Kind.ENDLESS and not hole.breaks_down:
        return [f"Play went past {MOST_MOVES:,} moves in {share}."]
    return [f"It arose in {share}."]
