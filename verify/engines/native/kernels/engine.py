"""Starting a game, listing its moves and making one. The reference engine is the original.

Each kernel here returns the code of a fault, or 0. After a fault the state means nothing.
"""

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.codegen.offers import WORD
from verify.engines.native.codegen.routines import ACTION_BITS
from verify.engines.native.kernels.monitor import has_ended, observe, outcome_of
from verify.engines.native.kernels.structs import CompiledMove, Phase, Runner
from verify.engines.native.kernels.words import NEVER, as_halves, copy, lowest_one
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
        observe(run, state, 0, 0, True)
        fault = _find_winners(run, state)
    else:
        copy(state, rules.blank, rules.words)
        fault = _run(run, state, 0, 0)
    return fault or (run.watch_move(run.minds, run, state, NEVER) if run.minds else 0)


@kernel
def apply(run: Runner, state: Words, action: int) -> int:
    """Make a legal move in place, and the automatic steps that follow."""
    move = run.rules.move_of[action]
    return make(run, state, move.number, action - move.first_action)


@kernel
def make(run: Runner, state: Words, move: int, position: int) -> int:
    """`apply`, by the number of the move and the position of the action in it."""
    if run.minds:
        run.watch_move(run.minds, run, state, run.rules.moves[move].first_action + position)
    return _run(run, state, move, position)


@kernel
def list_legal(run: Runner, state: Words) -> int:
    """Fill in the run's choices, for a state at rest that is not over."""
    phase = run.rules.phases[step_of(state)]
    if fault := weigh_moves(run, state, phase):
        return fault
    list_offers(run, phase)
    return 0


@kernel
def weigh_moves(run: Runner, state: Words, phase: Phase) -> int:
    """The first half of `list_legal`, which fills in the run's offers, total and mover."""
    config, out, offers = run.config, run.out, run.offers
    total, first_mover, bad_weights, actor_fault, clash = 0, NEVER, 0, 0, 0
    for move in phase.others:
        offer = offers[move.offer_at :]
        if fault := move.weighing(state, config, out, 0, offer):
            return fault
        if weight := offer[0]:
            mover = NEVER
            if move.is_decision:
                actor_fault = actor_fault or move.actor(state, config, out, 0, out)
                mover = out[0]
            if not total:
                first_mover, bad_weights = mover, move.bad_weights
            elif mover != first_mover:
                clash = clash or move.two_movers
            total += weight
    run.total, run.mover = total, first_mover
    if not total:
        return phase.stuck
    return bad_weights if total > MOST_WEIGHT else actor_fault or clash


@kernel
def list_offers(run: Runner, phase: Phase) -> None:
    """The second half."""
    choices, count = run.choices, 0
    for move in phase.others:
        offer, first = run.offers[move.offer_at :], move.first_action
        if move.has_weights:
            totals, before, at, total = as_halves(offer[1:]), 0, 0, offer[0]
            while before < total:
                weight = totals[at] - before
                choices[count] = weight << ACTION_BITS | first + at
                count, before, at = count + (weight != 0), before + weight, at + 1
            continue
        for word in range(1, move.offer_words):
            bits = offer[word]
            while bits:
                choices[count] = 1 << ACTION_BITS | first + lowest_one(bits)
                count, bits = count + 1, bits & bits - 1
            first += WORD
    run.count = count


@kernel
def keep_preferred(run: Runner, state: Words) -> int:
    """Narrow the choices to those that the mover's policy rates highest, or its decider picks."""
    if run.mover == NEVER or (run.minds and run.keep_best(run.minds, run, state, 0)):
        return 0
    if decide := run.deciders[run.mover]:
        copy(run.before, state, run.rules.words)
        if (picked := decide(state, run.config, run.before, 0, run.out)) == NEVER:
            return run.rules.phases[step_of(state)].stuck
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
def step_of(state: Words) -> int:
    """The position of its phase."""
    return as_halves(state)[1]


@kernel
def _run(run: Runner, state: Words, move: int, position: int) -> int:
    rules, config, out, before = run.rules, run.config, run.out, run.before
    for _ in range(MOST_AUTOMATIC_STEPS + 1):
        if run.needs_before:
            copy(before, state, rules.words)
        if fault := _change(rules.moves[move], state, config, position, out):
            return fault
        following = 0
        if not outcome_of(state):
            following = _automatic_move(rules.phases[step_of(state)], state, config, out)
            if following < 0:
                return -following
        if run.fired[move] == NEVER:
            run.fired[move] = run.game
        if run.watchers[0]:
            observe(run, state, move, position, not following)
        if not following:
            return outcome_of(state) and _find_winners(run, state)
        move, position = following, 0
    return rules.moves[move].endless_steps


@kernel
def _change(move: CompiledMove, state: Words, config: Words, position: int, out: Words) -> int:
    return move.effect(state, config, out, position, out)


@kernel
def _automatic_move(phase: Phase, state: Words, config: Words, out: Words) -> int:
    """The number of the one that is due, or 0. The code of a fault is negated."""
    for first_passed in phase.automatic:
        if fault := first_passed(state, config, out, 0, out):
            return -fault
        if out[0]:
            return out[0]
    return 0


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
