"""Evidence from whole games on the reference engine: stored witnesses and coverage."""

import itertools
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from verify.checking.coverage import Coverage
from verify.checking.findings import Findings, Task, gathering
from verify.checking.setups import in_turn
from verify.checking.vacuity import is_proved
from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import listed
from verify.engines.reference.playout import Dice
from verify.engines.reference.replay import Replay, replay
from verify.language.built_in import COVERAGE, FAULTS, MOVES
from verify.model.conditions import never_made
from verify.model.members import Property
from verify.results import trace_file
from verify.results.engine_names import REFERENCE
from verify.results.trace import Trace
from verify.support.errors import VerifyError

COVERAGE_MOVES = 60_000
"""Random play stops sooner, once all is covered."""
MOST_GAMES = 200


def play_reference_games(task: Task, samples: Sequence[Trace], unproved: Sequence[str]) -> Findings:
    """Replay what is stored and what other engines have played, and note what these games use."""
    with gathering(REFERENCE, task.setup.players) as found:
        stored = _stored(task, found)
        for claim in task.claims:
            for run in stored:
                _try(task, claim, run, claim.id in unproved, found)
        for run in stored:
            if run.fault and run.fault.kind.value in FAULTS:
                found.add_trace(run.fault.kind.value, run.cut(len(run.actions)))
        coverage = Coverage(task.model)
        if set(COVERAGE) & set(task.subjects):
            for run in itertools.chain(stored, (replay(task.model, one) for one in samples)):
                coverage.add(run)
            _rule_out_moves(task, coverage, unproved, found)
            dice, width = Dice(task.plan.seed), task.model.shape(task.setup).width
            for setup in itertools.islice(in_turn(task, dice, with_variants=True), MOST_GAMES):
                if coverage.is_complete or coverage.moves_played * width > COVERAGE_MOVES:
                    break
                coverage.add_random_game(Engine(task.model, setup), dice)
        coverage.hand_to(found)
        found.stored = [run.cut(len(run.actions)) for run in stored]
    return found


def _rule_out_moves(
    task: Task, coverage: Coverage, unproved: Sequence[str], found: Findings
) -> None:
    """A move that no game has made so far may be one that none can."""
    model, proved = task.model, {*task.subjects, *task.proved_before} - set(unproved)
    is_narrowed = task.plan.players or task.plan.readings or task.plan.unknowns
    missing = [move for id, move in model.moves.items() if id not in coverage.exercised[MOVES]]
    if dead := [m for m in missing if not is_narrowed and is_proved(task, never_made(m), proved)]:
        places = listed(f"{move.id} ({move.where})" for move in dead)
        reason = f"Z3 proves that {places} can never be made"
        if model.settings:  # At another size it may be.
            found.doubts[MOVES] = f"{reason} at this size."
        else:
            found.refuted[MOVES] = reason
            coverage.give_up(dead)


def _stored(task: Task, found: Findings) -> list[Replay]:
    """One that the model has outgrown counts as far as it replays."""
    runs, stale = [], []
    for path, text in task.workspace.witnesses(task.game).items():
        # What follows an assumption is no game of the model.
        trace = replace(trace_file.loads(text, path), assumptions=())
        try:
            runs.append(run := replay(task.model, trace))
            stale += [path] * (not run.legal)
        except VerifyError:
            stale.append(path)
    if stale:
        doubt = f"These stored witnesses no longer replay: {', '.join(stale)}."
        goals = [claim.id for claim in task.claims if claim.is_goal]
        found.doubts |= dict.fromkeys((*goals, *COVERAGE), doubt)
    return runs


def _try(task: Task, claim: Property, run: Replay, is_unproved: bool, found: Findings) -> None:
    """Try a stored game on a claim, as it stands and under the options that the claim names."""
    setup = run.engine.setup
    if claim.is_goal:
        wanted = task.home_of(claim, setup.players).readings
        setups = [one for one in [replace(setup, readings=wanted)] if task.admits(claim, one)]
    else:
        setups = [setup.reading(one.about().id, one.id) for one in claim.unless]
        setups += [setup] * is_unproved
    for one in dict.fromkeys(setups):
        with suppress(VerifyError):
            again = run if one == setup else replay(task.model, replace(run.trace, setup=one))
            if (steps := again.shows(claim)) is not None:
                found.add_trace(claim.id, again.cut(steps))
