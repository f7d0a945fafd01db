"""Choosing a move: the seat makes each in the state that it imagines, and values the result.

The network's sums are kept from one state to the next, so only the bytes that differ cost time.
"""

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.engine import action_of, apply, find_scores
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER, UNDEFINED, copy, mixed, scaled
from verify.engines.native.minds.memory import follow, imagine, note_move, recall, start_afresh
from verify.engines.native.minds.structs import (
    AHEAD,
    BEHIND,
    BROKE,
    LOST,
    RESULT,
    Circle,
    Mind,
    Network,
)
from verify.engines.native.minds.vectors import (
    ONE,
    ROW_WORDS,
    as_bytes,
    differences,
    exchange,
    output,
)


@kernel
def watch_move(circle: Circle, run: Runner, state: Words, action: int) -> int:
    """Before each move, and with the action NEVER once a game has begun."""
    if action == NEVER:
        for mind in circle.minds:
            _clear(mind)
    if circle.has_secrets and action == NEVER:
        start_afresh(circle, state)
    elif circle.has_secrets:
        follow(circle, action, run.mover)
    return 0


@kernel
def keep_best(circle: Circle, run: Runner, state: Words, _: int) -> int:
    """Narrow the choices to those of the highest value. False if the mover has no mind."""
    if not (mind := circle.mind_of[run.mover]):
        return False
    if run.count > 1:
        consider(circle, mind, state)
        _keep_best(circle, mind, run)
    return True


@kernel
def _keep_best(circle: Circle, mind: Mind, run: Runner) -> None:
    tried, best, first = 0, UNDEFINED, 0
    while first < run.count:
        move, stop = run.rules.move_of[action_of(run.choices[first])], first + 1
        while stop < run.count and run.rules.move_of[action_of(run.choices[stop])] == move:
            stop += 1
        # Of too many, each is as likely to be tried as any other (Knuth's selection sampling).
        wanted = circle.most_tried[move.number]
        for at in range(first, stop):
            if stop - at <= wanted or scaled(mixed(run.dice ^ at + 1), stop - at) < wanted:
                value = value_of(circle, mind, action_of(run.choices[at]))
                run.choices[tried], circle.values[tried] = run.choices[at], value
                tried, best, wanted = tried + 1, max(best, value), wanted - 1
        first = stop
    kept = 0
    for at in range(tried):
        if circle.values[at] >= best - mind.network.tolerance:
            run.choices[kept], circle.values[kept] = run.choices[at], circle.values[at]
            kept += 1
    run.count, run.total, circle.tried, circle.best = kept, kept, tried, best


@kernel
def consider(circle: Circle, mind: Mind, state: Words) -> None:
    """Prepare for `value_of`, by judging the state as it is."""
    imagined, filler, after = mind.imagined, mind.filler, mind.after
    if circle.has_secrets:
        imagine(mind, circle.now)
        recall(circle, mind)
    else:
        copy(imagined, state, mind.run.rules.words)
    for at in range(mind.size >> 3):
        after[at] = imagined[at] - filler[at]
    changed = differences(after, mind.judged, mind.size, mind.places)
    copy(mind.judged, after, mind.size >> 3)
    _sense(mind, changed)
    copy(mind.tried, imagined, mind.size >> 3)


@kernel
def value_of(circle: Circle, mind: Mind, action: int) -> int:
    run, after, network = mind.run, as_bytes(mind.after), mind.network
    copy(mind.after, mind.imagined, mind.size >> 3)
    note_move(circle, after[mind.this_move :], action, True)
    marks, lead = after[mind.marks :], 0
    if apply(run, mind.after, action) or find_scores(run, mind.after):
        marks[RESULT] = BROKE
    else:
        marks[RESULT] = outcome_of(mind.after) and LOST + run.winners[mind.seat]
        lead = lead_of(network, run, mind.seat)
    marks[AHEAD] = min(max(lead, 0) >> network.lead_shift, 255)
    marks[BEHIND] = min(max(-lead, 0) >> network.lead_shift, 255)
    changed = differences(mind.after, mind.tried, mind.size, mind.places)
    for at in range(changed):
        value = after[place := mind.places[at]] & 255
        as_bytes(mind.tried)[place] = value
        # What stand-ins do is guesswork. So a hidden zone that the move empties is judged with the
        # cards that it held, from which the network can learn what they usually bring.
        if mind.heap_at[place]:
            value = max(value, as_bytes(mind.imagined)[place] & 255) - as_bytes(mind.filler)[place]
        as_bytes(mind.judged)[place] = value
    _sense(mind, changed)
    mind.banked = lead * network.point // ONE
    return mind.banked + output(mind.sums, network.outputs)


@kernel
def lead_of(network: Network, run: Runner, seat: int) -> int:
    """Over the mean of the others, by the scores that the run has found."""
    rivals, total = run.rules.players - 1, 0
    if network.scores_are_shared:
        return run.scores[seat]
    for other in range(rivals + 1):
        total += run.scores[seat] - run.scores[other]
    return total if rivals == 1 else total // rivals


@kernel
def _sense(mind: Mind, changed: int) -> None:
    """Bring the inputs of the first so many `places` up to date, and those that depend on them."""
    has_new_anchor = 0
    for at in range(changed):
        has_new_anchor |= mind.is_anchor[mind.places[at]]
        _sense_place(mind, mind.places[at])
    for at in range(
        has_new_anchor and differences(mind.judged, mind.blank, mind.size, mind.places)
    ):
        _sense_place(mind, mind.places[at])


@kernel
def _sense_place(mind: Mind, place: int) -> None:
    judged = as_bytes(mind.judged)
    table = mind.tables[mind.first_table[place] + (judged[mind.anchors[place]] & 255)]
    come = mind.inputs[table + (judged[place] & 255)]
    _switch(mind, mind.active[place], come)
    mind.active[place] = come


@kernel
def _switch(mind: Mind, gone: int, come: int) -> None:
    if gone != come:
        weights = mind.network.weights
        exchange(mind.sums, weights[gone * ROW_WORDS :], weights[come * ROW_WORDS :])


@kernel
def _clear(mind: Mind) -> None:
    """So that rounding carries nothing from one game to the next."""
    copy(mind.judged, mind.blank, mind.size >> 3)
    for place in range(mind.size):
        mind.active[place] = 0
    copy(mind.sums, mind.network.weights[mind.bias * ROW_WORDS :], ROW_WORDS)
