"""A position within a saved game, as `--from FILE[:STEP]` names it."""

import re
from dataclasses import replace
from pathlib import Path

from verify.compiler.lowering.whole import validate
from verify.conformance.judge import judge
from verify.conformance.log import Log, read_log_of
from verify.engines.reference.replay import Replay, replay
from verify.language.names import one_line
from verify.model.choice import SetupChoice
from verify.model.model import Model
from verify.results.trace import Trace
from verify.support.errors import VerifyError


def position(model: Model, given: SetupChoice, start: str | Trace | None) -> Replay:
    """The game up to where `start` points; without it, a game of no moves.

    The file gives the setup. Other readings may be `given`, if its moves and claims still hold.
    """
    if start is not None:
        return continued(None, _log_up_to(model, given, start))
    setup = given.setup(model)
    validate(model, model.shape(setup))
    return _at_rest(replay(model, Trace.of(model, setup, ())))


def continued(run: Replay | None, log: Log) -> Replay:
    """The game after a log's moves, which follow those of `run`. Its claims must hold."""
    if run:
        played = len(run.actions)
        log = replace(
            log,
            trace=replace(log.trace, steps=run.cut(played).steps + log.trace.steps),
            lines=(0,) * played + log.lines,
            claims=tuple(one._replace(steps=one.steps + played) for one in log.claims),
        )
    validate(log.model, (judged := judge(log)).run.engine.shape)
    _at_rest(judged.run)
    if judged.problem:
        raise VerifyError(judged.problem.within(log))
    judged.run.notes[:0] = run.notes if run else []
    return judged.run


def _at_rest(run: Replay) -> Replay:
    if run.fault and len(run.states) <= len(run.actions):
        raise run.fault
    return run


def _log_up_to(model: Model, given: SetupChoice, start: str | Trace) -> Log:
    cut = None
    if isinstance(start, str) and not Path(start).is_file():
        cut = re.fullmatch(r"(.+):(\d{1,9})", start)
    source = start if isinstance(start, Trace) else Path(cut[1] if cut else start)
    log = read_log_of(model, source, SetupChoice(readings=given.readings), given.players)
    trace = log.trace
    if trace.assumptions:
        raise VerifyError("--from takes no game that plays on past a hole. Mend that hole first.")
    resized = given.variant or given.settings or given.unknowns
    if resized or given.players not in (None, trace.setup.players):
        raise VerifyError("--from gives the players, settings and unknowns. Leave those out.")
    steps = int(cut[2]) if cut else len(trace.steps)
    if steps > len(trace.steps):
        raise VerifyError(f"{one_line(str(start))}: the game has only {len(trace.steps)} steps.")
    # A claim about a mover belongs to the step after it.
    claims = tuple(one for one in log.claims if one.steps + bool(one.move) <= steps)
    return replace(
        log, trace=replace(trace, steps=trace.steps[:steps], loop_start=None), claims=claims
    )
