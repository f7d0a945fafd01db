"""Choosing a move: the seat makes each in the state that it imagines, and values the result.

The network's sums are kept from one state to the next, so only the bytes that differ cost time.
"""

from verify.engines.native.codegen.buffers import Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.engine import action_of, apply, find_scores
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER, UNDEFINED, copy, lowest_one, mixed, scaled
from verify.engines.native.minds.memory import follow, imagine, note_move, recall, start_afresh
from verify.engines.native.minds.structs import (
    AHEAD,
    ANCHOR,
    BEHIND,
    BROKE,
    FIRST_INPUT,
    LOST,
    NEXT_WIRE,
    RESULT,
    STRIDE,
    WIRE,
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
    unequal,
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
    if network.minds_own_points:
        return run.scores[seat]
    for other in range(rivals + 1):
        total += run.scores[seat] - run.scores[other]
    return total if rivals == 1 else total // rivals


@kernel
def _sense(mind: Mind, changed: int) -> None:
    """Bring the inputs of the first so many `places` up to date, and those that depend on them."""
    judged, count = as_bytes(mind.judged), 0
    for at in range(changed):
        count = _sense_place(mind, place := mind.places[at], NEVER, count)
        if chunks := mind.anchored[place]:
            while (first := chunks[0]) != NEVER:
                chunks, filled = chunks[1:], unequal(judged[first:], as_bytes(mind.blank))
                while filled:
                    count = _sense_place(mind, first + lowest_one(filled), place, count)
                    filled &= filled - 1
    exchange(mind.sums, mind.network.weights, mind.switches, count)


@kernel
def _sense_place(mind: Mind, place: int, anchor: int, count: int) -> int:
    """Its wires to one anchor, or with NEVER all. Adds to so many `switches`."""
    judged, number = as_bytes(mind.judged), place
    while number != NEVER:
        wire, gone = mind.wires[number * WIRE :], mind.active[number]
        if anchor == NEVER or anchor == wire[ANCHOR]:
            table = wire[FIRST_INPUT] + wire[STRIDE] * (judged[wire[ANCHOR]] & 255)
            mind.active[number] = (come := mind.inputs[table + (judged[place] & 255)])
            mind.switches[2 * count], mind.switches[2 * count + 1], count = gone, come, count + 1
        number = wire[NEXT_WIRE]
    return count


@kernel
def _clear(mind: Mind) -> None:
    """So that rounding carries nothing from one game to the next."""
    copy(mind.judged, mind.blank, mind.size >> 3)
    for wire in range(mind.wire_count):
        mind.active[wire] = 0
    copy(mind.sums, mind.network.weights[mind.bias * ROW_WORDS :], ROW_WORDS)
