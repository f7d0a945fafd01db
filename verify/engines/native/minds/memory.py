"""What a seat knows, and the state that it imagines from that.

Nothing else that a mind uses comes from the real state. Of what is hidden, these kernels read only
what a view shows too: the sizes of stacks, and the backs in a row or a field.
"""

from verify.compiler.ir.observations import Notice
from verify.engines.native.codegen.buffers import Bytes, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.engine import apply
from verify.engines.native.kernels.words import copy
from verify.engines.native.minds.structs import Circle, Heap, HiddenRow, Mind
from verify.engines.native.minds.vectors import as_bytes, differences

SECRET_BIT, PLACE_SHIFT = 1 << 8, 9
_ALL = int(Notice.ALL)


@kernel
def imagine(mind: Mind, state: Words) -> None:
    """The seat's view, the cards that it knows, and stand-ins for the others."""
    copy(mind.filler, mind.blank, mind.size >> 3)
    for heap in mind.heaps:
        _fill(mind, heap, as_bytes(state))
    imagined, visible, known, filler = mind.imagined, mind.visible, mind.known, mind.filler
    for at in range(mind.run.rules.words):
        imagined[at] = state[at] & visible[at] | known[at] + filler[at]
    copy(mind.after, imagined, mind.run.rules.words)
    for row in mind.rows:
        if not as_bytes(visible)[row.slots]:
            _lay(mind, row, as_bytes(state))


@kernel
def recall(circle: Circle, mind: Mind) -> None:
    """Add to the imagined state what follows the game's own bytes."""
    imagined, heard = as_bytes(mind.imagined), as_bytes(circle.now)[circle.heard :]
    for place in range(mind.heard, mind.unknowns):
        imagined[place] = as_bytes(mind.known)[place]
    for at in range(circle.heard_size):
        imagined[mind.heard + at] = heard[mind.seat * circle.heard_size + at]
    for heap in mind.heaps:
        imagined[mind.unknowns + heap.stack.number] = min(heap.stack.size - heap.known, 255)


@kernel
def _fill(mind: Mind, heap: Heap, state: Bytes) -> None:
    """In the first round it passes over the kinds that the seat holds, and may yet lay there."""
    stack, known, filler = heap.stack, as_bytes(mind.known), as_bytes(mind.filler)
    missing, is_choosy = stack.size - heap.known, True
    while missing > 0:
        at = 0
        while at < stack.kinds and missing:
            place = stack.places[at]
            has_room = (known[place] + filler[place]) & 255 < stack.copies
            if has_room and not (is_choosy and heap.held[at] and state[heap.held[at]]):
                filler[place] += 1
                missing -= 1
            at += 1
        is_choosy = False


@kernel
def _lay(mind: Mind, row: HiddenRow, state: Bytes) -> None:
    """Each back gets the first imagined card that is left for it."""
    left = as_bytes(mind.after)
    for slot in range(row.slots, row.slots + (state[row.length] & 255)):
        stack, at = row.stacks[state[slot] & 255], 0
        while not left[stack.places[at]]:
            at += 1
        left[stack.places[at]] -= 1
        as_bytes(mind.imagined)[slot] = stack.codes[at]


@kernel
def start_afresh(circle: Circle, state: Words) -> None:
    copy(circle.now, circle.run.rules.blank, circle.run.rules.words)
    for mind in circle.minds:
        copy(circle.now, state, mind.run.rules.words)
        copy(mind.known, mind.at_first, mind.size >> 3)
        for heap in mind.heaps:
            heap.known = 0
    for stack in circle.stacks:
        stack.size, stack.change, stack.is_touched = 0, 0, False
        for at in range(stack.kinds):
            stack.size += as_bytes(state)[stack.places[at]] & 255
    for mind in circle.minds:
        _look_around(circle, mind)


@kernel
def follow(circle: Circle, action: int, mover: int) -> None:
    """A move is about to be made in the real game."""
    run, before, now = circle.run, as_bytes(circle.before), as_bytes(circle.now)
    move = run.rules.move_of[action]
    notice, number = circle.notices[move.number], action - move.first_action
    copy(circle.before, circle.now, circle.size >> 3)
    if notice and notice(circle.now, run.config, run.before, number, circle.noticed):
        return
    if apply(run, circle.now, action):
        copy(circle.now, circle.before, circle.size >> 3)
        return
    for at in range(differences(circle.before, circle.now, circle.size, circle.places)):
        if stack := circle.stack_at[place := circle.places[at]]:
            stack.change += (now[place] & 255) - (before[place] & 255)
            stack.is_touched = True
    for mind in circle.minds:
        seen = circle.noticed[mind.seat] if notice else _ALL
        if seen:
            record = mind.own_moves if mover == mind.seat else mind.their_moves
            note_move(circle, as_bytes(mind.known)[record:], action, seen == _ALL)
        if not (seen == _ALL and _moves_cards(circle, mind) and _reenact(circle, mind, action)):
            _doubt(mind)
    for stack in circle.stacks:
        stack.size, stack.change, stack.is_touched = stack.size + stack.change, 0, False
    for mind in circle.minds:
        _look_around(circle, mind)


@kernel
def note_move(circle: Circle, record: Bytes, action: int, sees_all: bool) -> None:
    for at in range(action * circle.argument_words, (action + 1) * circle.argument_words):
        if (word := circle.arguments[at]) and (sees_all or not word & SECRET_BIT):
            record[word >> PLACE_SHIFT] = word


@kernel
def _moves_cards(circle: Circle, mind: Mind) -> bool:
    """Whether the move may have changed what there is to know, by what the seat has seen of it."""
    if mind.cells[0]:
        return True
    for stack in circle.stacks:
        if stack.is_touched:
            heap = mind.heap_of[stack.number]
            has_grown = stack.change > 0
            if (has_grown or (stack.change and heap.known)) if heap else not has_grown:
                return True
    return False


@kernel
def _reenact(circle: Circle, mind: Mind, action: int) -> bool:
    """Make the move in the imagination, and keep what it does to hidden places."""
    imagine(mind, circle.before)
    copy(mind.after, mind.imagined, mind.run.rules.words)
    if apply(mind.run, mind.after, action):
        return False
    after, filler = as_bytes(mind.after), as_bytes(mind.filler)
    for at in range(differences(mind.imagined, mind.after, mind.size, mind.places)):
        if mind.remembered[place := mind.places[at]]:
            _know(mind, place, max((after[place] & 255) - (filler[place] & 255), 0))
    return True


@kernel
def _doubt(mind: Mind) -> None:
    """Any known card may be among those that have left a stack."""
    for heap in mind.heaps:
        if heap.known and heap.stack.change < 0:
            _forget(mind, heap, -heap.stack.change)


@kernel
def _look_around(circle: Circle, mind: Mind) -> None:
    """Give up what the view contradicts, and take in what has come into sight."""
    run, now, known = circle.run, as_bytes(circle.now), as_bytes(mind.known)
    for window in mind.windows:
        fault = window.seen(circle.now, run.config, run.before, 0, run.out)
        is_open = not fault and run.out[mind.seat]
        for at in range(window.size):
            if not mind.remembered[place := window.places[at]]:
                as_bytes(mind.visible)[place] = 255 if is_open else 0
            elif is_open:
                _know(mind, place, now[place] & 255)
    for heap in mind.heaps:
        if heap.known > heap.stack.size:
            _forget(mind, heap, 255)
    for cell in mind.cells:
        look = cell.stand_ins[now[cell.place] & 255]
        if cell.stand_ins[known[cell.place] & 255] != look:
            known[cell.place] = look


@kernel
def _forget(mind: Mind, heap: Heap, copies: int) -> None:
    for at in range(heap.stack.kinds):
        place = heap.stack.places[at]
        _know(mind, place, max((as_bytes(mind.known)[place] & 255) - copies, 0))


@kernel
def _know(mind: Mind, place: int, value: int) -> None:
    if heap := mind.heap_at[place]:
        heap.known += value - (as_bytes(mind.known)[place] & 255)
    as_bytes(mind.known)[place] = value
