"""Holding one log against the model."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from verify.conformance.log import Assertion, Log
from verify.conformance.wording import Complaint, wrong_offer, wrong_result
from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import sentence
from verify.engines.reference.replay import Replay, replay
from verify.language.game import Game
from verify.language.names import one_line
from verify.language.sheet import Clause
from verify.model.members import Property
from verify.results.trace import Step
from verify.support.errors import Location


@dataclass(frozen=True)
class Problem:
    """The first point at which a log or a program parts from the model."""

    kind: str
    """`illegal-move` or `missing-move` of those on offer, `mover`, `scores`, `ending` or `winners`.

    In a log also `move`, `loop` or `fault`; of a program also `weights`, `views` or `error`.
    """
    step: int
    line: int | None
    text: str
    clauses: tuple[Clause, ...] = ()
    where: Location | None = None
    legal_moves: tuple[str, ...] = ()

    @classmethod
    def at_end_of(cls, run: Replay, found: Complaint, line: int | None = None) -> "Problem":
        kind, text, clauses, where = found
        legal = _legal_moves(run) if kind.endswith("-move") else ()
        return cls(kind, len(run.actions), line, text, clauses, where, legal)

    def within(self, log: Log) -> str:
        place = f"{log.name}:{self.line}" if self.line else log.name
        return f"{one_line(place)}: step {self.step}: {self.text}"


@dataclass(frozen=True)
class Judgement:
    log: Log
    run: Replay
    """The game up to the problem."""
    problem: Problem | None

    @property
    def ending(self) -> str | None:
        return self.run.engine.ending(self.run.states[-1]) if self.run.states else None

    @property
    def scores(self) -> list[int]:
        return self.run.engine.scores(self.run.states[-1]) if self.run.states else []

    @property
    def winners(self) -> list[int]:
        return self.run.engine.winners(self.run.states[-1]) if self.run.states else []

    @property
    def broken(self) -> dict[str, int]:
        """What the game breaks, with the step: properties, and those that every game has."""
        return self.broken_of(self.claims)

    @property
    def claims(self) -> list[Property]:
        """Those that must hold in this game."""
        properties, setup = self.run.engine.model.properties.values(), self.run.engine.setup
        return [one for one in properties if not one.is_goal and one.covers(setup.readings)]

    def broken_of(self, claims: Iterable[Property]) -> dict[str, int]:
        run = self.run
        found = {one.id: step for one in claims if (step := run.shows(one)) is not None}
        return found | ({run.fault.kind.value: len(run.actions)} if run.fault else {})


def judge(log: Log) -> Judgement:
    run = replay(log.model, log.trace)
    played = len(run.actions)
    for claim in log.claims:
        # An illegal move, or a fault, comes before what is claimed of it.
        if claim.steps >= (played if run.fault or claim.move else len(run.states)):
            break
        if (found := actual(run.engine, run.states[claim.steps], claim)) != claim.value:
            kept = claim.steps + 1
            cut = replace(
                run,
                actions=run.actions[: claim.steps],
                states=run.states[:kept],
                events=run.events[:kept],
                fault=None,
                refusal=None,
            )
            return Judgement(log, cut, _false_claim(cut, claim, found))
    return Judgement(log, run, _stop(log, run))


def actual(engine: Engine, state: Game, claim: Assertion) -> Any:
    """What the model has where a log makes a claim."""
    if claim.move:
        return engine.actor(state, claim.move)
    if claim.what == "legal":
        return frozenset(choice.action for choice in engine.legal(state))
    if claim.what == "ending":
        return engine.ending(state)
    return engine.scores(state) if claim.what == "scores" else engine.winners(state)


def _false_claim(run: Replay, claim: Assertion, found: Any) -> Problem:
    if move := claim.move:
        text = f"The log has seat {claim.value} move, but it is the move of seat {found}."
        return Problem(
            "mover", claim.steps + 1, claim.line, text, move.cites, move.where, _legal_moves(run)
        )
    if claim.what == "legal":
        return Problem.at_end_of(run, wrong_offer(run, claim.value, "The log"), claim.line)
    text = wrong_result(run, claim.what, claim.value, found, "The log")
    return Problem(claim.what, claim.steps, claim.line, text)


def _stop(log: Log, run: Replay) -> Problem | None:
    played, steps = len(run.actions), log.trace.steps
    if run.fault and (played < len(steps) or log.claims):
        text = f"The game breaks down, so the rest cannot be checked: {run.fault.message}."
        line = log.lines[played - 1] if log.lines and played else None
        return Problem("fault", played, line, text, where=run.fault.where)
    if not (refusal := run.refusal):
        return None
    if played == len(steps):
        return Problem("loop", played, None, sentence(refusal.reason))
    text = f"'{steps[played]}' is illegal: {refusal.reason}"
    line = log.lines[played] if log.lines else None
    return Problem(
        "move", played + 1, line, sentence(text), refusal.clauses, refusal.where, _legal_moves(run)
    )


def _legal_moves(run: Replay) -> tuple[str, ...]:
    return tuple(str(Step.of(choice.action)) for choice in run.engine.legal(run.states[-1]))
