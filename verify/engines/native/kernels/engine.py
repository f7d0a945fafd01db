"""Starting a game, listing its moves and making one. The reference engine is the original.

Each kernel here returns the code of a fault, or 0. After a fault the state means nothing.
"""

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.codegen.routines import ACTION_BITS
from verify.engines.native.kernels.monitor import has_ended, observe, outcome_of
from verify.engines.native.kernels.structs import CompiledMove, Phase, Runner
from verify.engines.native.kernels.words import NEVER, as_halves, copy
from verify.engines.reference.engine import MOST_AUTOMATIC_STEPS, MOST_WEIGHT


@kernel
def action_of(choice: int) -> int:
    return choice & (1 << ACTION_BITS) - 1


@kernel
def weight_of(choice: int) -> int:
    return choice >> ACTION_BITS


@kernel
def begin(run: Runner, state: Words, start: Words) -> int:
    """Set up a game, or go on from `start` unless that is None."""
    rules = run.rules
    if start:
        copy(state, start, rules.words)
        observe(run, state, rules.set_up, 0, True)
        fault = _find_winners(run, state)
    else:
        copy(state, rules.blank, rules.words)
        fault = _run(run, state, rules.set_up, 0)
    return fault or (run.watch_move(run.minds, run, state, NEVER) if run.minds else 0)


@kernel
def apply(run: Runner, state: Words, action: int) -> int:
    """Make a legal move in place, and the automatic steps that follow."""
    if run.minds:
        run.watch_move(run.minds, run, state, action)
    move = run.rules.move_of[action]
    return _run(run, state, move, action - move.first_action)


@kernel
def list_legal(run: Runner, state: Words) -> int:
    """Fill in the run's choices, for a state at rest that is not over."""
    phase, out = _phase_of(run, state), run.out
    count, total, actor_fault, clash = 0, 0, 0, 0
    for move in phase.others:
        if fault := move.listing(state, run.config, run.choices[count:], 0, out):
            return fault
        if found := out[0]:
            total, mover = total + out[1], NEVER
            if move.is_decision:
                actor_fault = actor_fault or move.actor(state, run.config, out, 0, out)
                mover = out[0]
            if not count:
                run.mover = mover
            elif mover != run.mover:
                clash = clash or move.two_movers
            count += found
    run.count, run.total = count, total
    if not count:
        return phase.stuck
    if total > MOST_WEIGHT:
        return run.rules.move_of[action_of(run.choices[0])].bad_weights
    return actor_fault or clash


@kernel
def keep_preferred(run: Runner, state: Words) -> int:
    """Narrow the choices to those that the mover's policy rates highest, or its decider picks."""
    if run.mover == NEVER or (run.minds and run.keep_best(run.minds, run, state, 0)):
        return 0
    if decide := run.deciders[run.mover]:
        copy(run.before, state, run.rules.words)
        if (picked := decide(state, run.config, run.before, 0, run.out)) == NEVER:
            return _phase_of(run, state).stuck
        run.choices[0], run.count, run.total = run.choices[picked], 1, 1
        return 0
    if not (ratings := run.ratings[run.mover]):
        return 0
    best, kept = 0, 0
    for at in range(run.count):
        action, rating = action_of(run.choices[at]), 0
        move = run.rules.move_of[action]
        if rate := ratings[move.number]:
            if fault := rate(state, run.config, run.before, action - move.first_action, run.out):
                return fault
            rating = run.out[0]
        if not kept or rating > best:
            best, kept = rating, 0
        if rating == best:
            run.choices[kept] = run.choices[at]
            kept += 1
    run.count, run.total = kept, kept
    return 0


@kernel
def find_scores(run: Runner, state: Words) -> int:
    for seat in range(run.rules.players):
        if fault := run.rules.score(state, run.config, run.before, seat, run.scores[seat:]):
            return fault
    return 0


@kernel
def _phase_of(run: Runner, state: Words) -> Phase:
    return run.rules.phases[as_halves(state)[1]]


@kernel
def _run(run: Runner, state: Words, move: CompiledMove, number: int) -> int:
    for _ in range(MOST_AUTOMATIC_STEPS + 1):
        if run.needs_before:
            copy(run.before, state, run.rules.words)
        if fault := move.effect(state, run.config, run.before, number, run.out):
            return fault
        following, at_rest = move, True
        if not outcome_of(state):
            for automatic in _phase_of(run, state).automatic:
                if fault := automatic.listing(state, run.config, run.out[2:], 0, run.out):
                    return fault
                if run.out[0]:
                    following, at_rest = automatic, False
                    break
        if run.fired[move.number] == NEVER:
            run.fired[move.number] = run.game
        if run.watchers[0]:
            observe(run, state, move, number, at_rest)
        if at_rest:
            return outcome_of(state) and _find_winners(run, state)
        move, number = following, 0
    return move.endless_steps


@kernel
def _find_winners(run: Runner, state: Words) -> int:
    """Fill in `run.winners`, which mean something once the game is over."""
    ended, winners = has_ended(run, state), 0
    for seat in range(run.rules.players):
        if ended and (fault := run.rules.wins(state, run.config, run.before, seat, run.out)):
            return fault
        run.winners[seat] = ended and run.out[0]
        winners += run.winners[seat]
    return run.rules.no_winner[outcome_of(state)] if ended and not winners else 0
