"""A position within a saved game, as `--from FILE[:STEP]` names it."""

import re
from dataclasses import replace
from pathlib import Path

from verify.errors import VerifyError
from verify.language.names import one_line
from verify.logs.judge import judge
from verify.logs.log import Heading, Log, read_log_of
from verify.lowering.lower import validate
from verify.model.model import Model
from verify.reference.replay import Replay, replay
from verify.results.trace import Trace


def position(model: Model, given: Heading, start: str | None) -> Replay:
    """The game up to where `start` points; without it, a game of no moves.

    The file gives the setup. Other readings may be `given`, if its moves and claims still hold.
    """
    if start is None:
        setup = model.setup(**{key: one for key, one in vars(given).items() if key != "game"})
        validate(model, model.shape(setup))
        run, problem = replay(model, Trace.of(model, setup, ())), None
    else:
        log = _log_up_to(model, given, start)
        validate(model, (judged := judge(log)).run.engine.shape)
        run, problem = judged.run, judged.problem
    if run.fault and len(run.states) <= len(run.actions):
        raise run.fault
    if problem:
        raise VerifyError(problem.within(log))
    return run


def _log_up_to(model: Model, given: Heading, start: str) -> Log:
    cut = None if Path(start).is_file() else re.fullmatch(r"(.+):(\d{1,9})", start)
    path = Path(cut[1] if cut else start)
    log = read_log_of(model, path, Heading(readings=given.readings), given.players)
    trace = log.trace
    resized = given.variant or given.settings or given.unknowns
    if resized or given.players not in (None, trace.setup.players):
        raise VerifyError("--from gives the players, settings and unknowns. Leave those out.")
    steps = int(cut[2]) if cut else len(trace.steps)
    if steps > len(trace.steps):
        raise VerifyError(f"{one_line(start)}: the game has only {len(trace.steps)} steps.")
    # A claim about a mover belongs to the step after it.
    claims = tuple(one for one in log.claims if one.steps + bool(one.move) <= steps)
    return replace(
        log, trace=replace(trace, steps=trace.steps[:steps], loop_start=None), claims=claims
    )
