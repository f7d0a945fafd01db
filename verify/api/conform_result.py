"""What `conform` has found: as JSON, in words, and as cases for CI."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from verify.api.chosen import ChosenGame
from verify.api.page import Page
from verify.api.problems import MOST_LISTED, grounds, problem_json
from verify.api.result import Result, Status
from verify.api.traces import saved
from verify.checking.cases import Case, Rule
from verify.checking.explanation import last_steps, side_by_side
from verify.compare.wording import counted
from verify.conformance.judge import Problem
from verify.conformance.live.examination import Outcome
from verify.conformance.live.protocol import KEYS
from verify.engines.reference.narration import listed, story
from verify.engines.reference.replay import replay
from verify.language.claims import ClaimKind
from verify.language.names import one_line
from verify.language.sheet import UNRULED
from verify.model.setup import Setup
from verify.results.trace import Trace, typed
from verify.support.errors import suggestion

_ASKS = {
    "legal": "offers exactly the legal moves",
    "mover": "has the right seat move",
    "weights": "gives each chance move its weight",
    "scores": "keeps the right scores",
    "winners": "names the right winners",
    "ending": "ends when and as the rules say",
    "views": "shows no seat what is hidden from it",
    "protocol": "keeps to the protocol",
}
_CASE_OF = {"illegal-move": "legal", "missing-move": "legal", "error": "protocol"}


@dataclass(frozen=True)
class Covered:
    covered: list[str]
    missed: list[str]

    @classmethod
    def of(cls, reached: Mapping[str, bool]) -> "Covered":
        return cls([id for id in reached if reached[id]], [id for id in reached if not reached[id]])

    def __str__(self) -> str:
        return f"{len(self.covered)} of {len(self.covered) + len(self.missed)}"


@dataclass(frozen=True, repr=False)
class ConformResult(Result):
    _games: ChosenGame
    _outcome: Outcome
    _files: tuple[Path | None, Path | None]
    _other_unknowns: list[str]
    """As options of the command line."""
    game: str
    conforms: bool | None
    """None if no game departs, but the model has broken down in some."""
    problem: Problem | None
    trace: Trace | None
    twin: Trace | None
    readings: Mapping[str, Sequence[str]]
    """For each question, the options that fit the games which passed."""
    independent: bool
    unknowns: Mapping[str, tuple[int, ...]]
    games: int
    """Those that passed, and the one that did not."""
    moves: int
    compared: list[str]
    """The keys of the protocol that the program gives."""
    coverage: dict[str, Covered]
    notes: list[str]

    @classmethod
    def of(
        cls,
        games: ChosenGame,
        setups: Mapping[int, Setup],
        outcome: Outcome,
        notes: list[str],
        files: tuple[Path | None, Path | None],
    ) -> "ConformResult":
        tester, problem = outcome.tester, outcome.problem
        sets, dialogue = tester.lockstep.sets, tester.lockstep.dialogue
        players = outcome.trace.setup.players if outcome.trace else min(setups)
        unknowns = tester.setups[players].unknowns
        others = (one for one in unknowns.items() if one not in setups[players].unknowns.items())
        for key in sorted(dialogue.ignored):
            notes.append(one_line(f'The key "{key}" was ignored. {suggestion(key, KEYS)}'))
        return cls(
            games,
            outcome,
            files,
            [f"--unknown {id}={typed(list(values))}" for id, values in others],
            games.model.id,
            False if problem else None if tester.breakdown else True,
            problem,
            outcome.trace or tester.breakdown,
            outcome.twin,
            sets.open_options(tester.readings),
            sets.is_product(tester.readings),
            unknowns,
            len(tester.games) + bool(problem),
            tester.moves + (problem.step if problem else 0),
            [key for key in KEYS if key in dialogue.given],
            _coverage(outcome),
            [*notes, *outcome.notes],
        )

    @property
    def exit_status(self) -> Status:
        return Status.of(broken=self._error, failed=self.problem, undecided=not self.conforms)

    def cases(self) -> list[Case]:
        return list(map(self._case, _ASKS))

    def complaints(self) -> list[str]:
        return [f"Error: {self._error}"] if self._error else []

    def write(self, page: Page) -> None:
        if self.conforms:
            page.say(
                f"The program conforms in {self._extent()}. That is a test, not a proof.", "green"
            )
            for note in self.notes:
                page.say(note, "yellow")
        else:
            headline, *rest = self._told()
            page.say(headline, "red" if self.problem else "yellow")
            page.say("\n".join(rest))
        if self._other_unknowns:
            page.say(f"Its games fit other unknowns than ours: {' '.join(self._other_unknowns)}")
        if not self.problem:
            self._write_scope(page)
            self._write_readings(page)

    @property
    def _error(self) -> str:
        return self.problem.text if self.problem and self.problem.kind == "error" else ""

    @property
    def _paths(self) -> tuple[Path | None, Path | None]:
        return self._files if self.problem else (saved(self.trace, "breakdown"), None)

    def _json(self) -> dict[str, Any]:
        (trace, twin), problem = self._paths, self.problem and problem_json(self.problem)
        error = {"error": self._error} if self._error else {}
        return error | super()._json() | {"problem": problem, "trace": trace, "twin": twin}

    def _extent(self) -> str:
        first, *others = self._outcome.tester.setups
        players = f"{first} to {others[-1]} players" if others else counted(first, "player")
        size = self._games.choice.size(self._games.model)
        scope = filter(None, (players, size, counted(self.moves, "move")))
        return f"{counted(self.games, 'game')} ({', '.join(scope)})"

    def _told(self) -> Iterator[str]:
        """What went wrong, with the end of the game."""
        assert self.trace
        model, problem = self._games.model, self.problem
        if problem:
            when = f"After step {problem.step}" if problem.step else "At the start"
            what = "the program breaks the protocol" if self._error else "the program departs"
            yield f"{when} of a game of {counted(self.trace.setup.players, 'player')}, {what}."
            yield from [] if self._error else (problem.text, *grounds(problem))
        else:
            yield f"The program fits {self._extent()}, but the model breaks down in others."
        told = story(replay(model, self.trace))
        if problem and problem.kind == "views" and self.twin:
            yield from side_by_side(told, story(replay(model, self.twin)))
        else:
            yield from last_steps(told)
        if flags := _flags(model.baseline, self.trace.setup.readings):
            yield f"The model is read as the program has played so far: {flags}"
        if self._error and problem and not problem.step and self._outcome.tester.games:
            yield "If it does not support this number of players, give --players."
        yield from self.notes
        trace, twin = self._paths
        assert trace
        yield f"To see the game: {self._games.replay_hint(trace)}"
        yield from [f"To see the other: {self._games.replay_hint(twin)}"] if twin else ()

    def _write_scope(self, page: Page) -> None:
        tester = self._outcome.tester
        whys = Counter(game.why for game in tester.games)
        page.say(f"Games: {', '.join(f'{why} {count:,}' for why, count in whys.items())}.")
        page.say(f"Compared: {', '.join(key for key in KEYS if not self._why_skipped(key))}.")
        reasons = {key: self._why_skipped(key) for key in KEYS}
        for reason in filter(None, dict.fromkeys(reasons.values())):
            keys = ", ".join(key for key in KEYS if reasons[key] == reason)
            page.say(f"Not compared, since {reason}: {keys}.")
        page.say(f"Covered: {listed(f'{it} {what}' for what, it in self.coverage.items())}.")
        for what, one in self.coverage.items():
            if one.missed and what != "branches":
                page.say(f"  No game had these {what}: {', '.join(one.missed)}")
            elif one.missed:
                page.say("  No game took these branches. Some may be out of reach.")
                more = [f"and {len(one.missed) - MOST_LISTED} more (see --json)"]
                for branch in one.missed[:MOST_LISTED] + more * bool(one.missed[MOST_LISTED:]):
                    page.say(f"    {branch}")

    def _write_readings(self, page: Page) -> None:
        model, fixed = self._games.model, self._games.choice.readings
        if not self.readings:
            return
        rows = []
        for question, fitting in self.readings.items():
            plays = fitting[0] + " (as given)" * (question in fixed)
            out = [one for one in model.options(question) if one not in (*fitting, UNRULED)]
            untold = f"not told apart: {', '.join(fitting)}"
            rows.append((question, untold if fitting[1:] else plays, ", ".join(out) or "–"))
        page.say()
        page.table(("question", "the program plays", "and not"), rows)
        if not self.independent:
            page.say("Not every combination of those that were not told apart fits.")
        played = self._outcome.tester.lockstep.first(self._outcome.tester.readings)
        if flags := _flags(model.baseline | dict(fixed), played):
            page.say(f"That is not the baseline. To check the game as it plays it: {flags}")

    def _why_skipped(self, key: str) -> str:
        tester = self._outcome.tester
        if key in KEYS and key not in self.compared:
            return "the program does not give them"
        if key == "views" and not any(one.steps[1:] for one in tester.pairs):
            return "no two games looked the same to a seat"
        return ""

    def _case(self, name: str) -> Case:
        game, problem = self.game, self.problem
        asks = f"A digital edition of {game} {_ASKS[name]}."
        hint = f"To see the game, run `verify conform {game} -- COMMAND…`."
        rule = Rule(f"{game}/conform/{name}", asks, asks, hint)
        status: Literal["failed", "broken", "undecided"]
        if problem and _CASE_OF.get(problem.kind, problem.kind) == name:
            status, kind = "broken" if self._error else "failed", problem.kind
            summary, where = problem.text.partition("\n")[0], problem.where
        elif self.conforms is None and name == "legal":
            status, kind, summary, where = "undecided", "fault", "The model breaks down.", None
        elif reason := "the run stopped at a failure" if problem else self._why_skipped(name):
            return Case(game, f"conform-{name}", rule, "skipped", f"Not compared, since {reason}.")
        else:
            return Case(game, f"conform-{name}", rule, "passed", f"Tested in {self._extent()}.")
        detail = "\n".join(filter(None, [self._error, *self._told()]))
        places = [where or self._games.model.where]
        return Case(game, f"conform-{name}", rule, status, summary, detail, kind, places)


def _coverage(outcome: Outcome) -> dict[str, Covered]:
    """A clause that a `fact` cites speaks of the components, so no game needs to use it."""
    tester, model = outcome.tester, outcome.tester.model
    facts = {
        it for one in model.properties.values() if one.kind is ClaimKind.FACT for it in one.cites
    }
    clauses = (one for one in model.clauses.values() if one in tester.clauses or one not in facts)
    coverage = {
        "clauses": {one.id: one in tester.clauses for one in clauses},
        "endings": {id: id in tester.endings for id in model.endings},
    }
    if outcome.branches is not None:
        branches = coverage["branches"] = {}
        for (where, _, condition, truth), is_taken in outcome.branches.items():
            name = f"{where}: `{condition}` is {'true' if truth else 'false'}"
            branches[name] = branches.get(name, True) and is_taken
    return {what: Covered.of(reached) for what, reached in coverage.items()}


def _flags(usual: Mapping[str, str], readings: Mapping[str, str]) -> str:
    return " ".join(f"--reading {id}={one}" for id, one in readings.items() if usual[id] != one)
