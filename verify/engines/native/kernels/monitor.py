"""What each kind of watch means. `verify.engines.reference.monitor` is the original."""

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.structs import (
    AT_END,
    AT_REST,
    GOING_ON,
    Look,
    Runner,
)
from verify.engines.native.kernels.words import NEVER, UNDEFINED, as_halves


@kernel
def outcome_of(state: Words) -> int:
    """0 while the game goes on, else 1 + the position in `Model.outcomes`."""
    return as_halves(state)[0]


@kernel
def has_ended(run: Runner, state: Words) -> bool:
    return outcome_of(state) > 0 and outcome_of(state) <= run.rules.endings


@kernel
def reset_watchers(run: Runner) -> None:
    run.last_trigger = NEVER
    for watcher in run.watchers:
        watcher.first, watcher.last, watcher.peak = NEVER, NEVER, UNDEFINED


@kernel
def observe(run: Runner, state: Words, move: int, number: int, at_rest: bool) -> None:
    """Show a step to the watchers. `run.before` holds the state that it began in."""
    for look in run.looks[move]:
        watcher = look.watcher
        if (
            (watcher.first != NEVER and not (run.keeps_watching or watcher.is_peak))
            or (watcher.when == AT_REST and not at_rest)
            or (watcher.when == AT_END and not has_ended(run, state))
            or (watcher.when == GOING_ON and outcome_of(state))
        ):
            continue
        fault = look.routine(state, run.config, run.before, number, run.out)
        if watcher.is_peak:
            if not fault and run.out[0] > watcher.peak:
                watcher.first, watcher.peak = run.clock, run.out[0]
            continue
        if fault:
            triggers = not watcher.is_goal
        elif watcher.when == GOING_ON:
            triggers = not _falls(run, look, move != 0)
        else:
            triggers = (run.out[0] != 0) == watcher.is_goal
        if triggers:
            watcher.last, run.last_trigger = run.clock, run.clock
            if watcher.first == NEVER:
                watcher.first = run.clock


@kernel
def _falls(run: Runner, look: Look, has_before: bool) -> bool:
    """Whether the measure in `run.out` has no negative number, and is below the one before."""
    measures = look.watcher.measures
    now, earlier = run.out, run.out[measures:]
    for at in range(measures):
        if now[at] < 0:
            return False
    if not has_before:
        return True
    if look.routine(run.before, run.config, run.before, 0, earlier):
        return False
    for at in range(measures):
        if now[at] != earlier[at]:
            return now[at] < earlier[at]
    return False
