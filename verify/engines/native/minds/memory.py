"""What a seat knows, and the state that it imagines from that.

Nothing else that a mind uses comes from the real state. Of what is hidden, these kernels read only
what a view shows too: the sizes of stacks, and the backs in a row or a field.
"""

from verify.compiler.ir.observations import Notice
from verify.engines.native.codegen.buffers import Bytes, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.engine import apply
from verify.engines.native.kernels.words import copy, ones_in, scattered
from verify.engines.native.minds.structs import Circle, Heap, HiddenRow, Mind, Stack
from verify.engines.native.minds.vectors import CHUNK, as_bytes, count_up, differences, room_in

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
    missing, held = stack.size - heap.known, heap.held
    while missing > 0:
        at = 0
        while at < stack.span and missing:
            place = stack.first + at
            bars = state[held + at :] if held else as_bytes(mind.blank)
            room = room_in(known[place:], filler[place:], stack.limits[at:], bars)
            if ones_in(room) > missing:
                room = scattered((1 << missing) - 1, room)
            count_up(filler[place:], room)
            missing, at = missing - ones_in(room), at + CHUNK
        held = 0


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
        stack.size = 0
        for at in range(stack.kinds):
            stack.size += as_bytes(state)[stack.places[at]] & 255
    _settle(circle)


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
            _touch(circle, stack)
    moved = circle.touches
    for mind in circle.minds:
        seen = circle.noticed[mind.seat] if notice else _ALL
        if seen:
            record = mind.own_moves if mover == mind.seat else mind.their_moves
            note_move(circle, as_bytes(mind.known)[record:], action, seen == _ALL)
        if not (seen == _ALL and _moves_cards(circle, mind, moved) and _redo(circle, mind, action)):
            _doubt(circle, mind)
    _settle(circle)


@kernel
def _touch(circle: Circle, stack: Stack) -> None:
    if not stack.is_touched:
        circle.touched[circle.touches], stack.is_touched = stack.number, True
        circle.touches += 1


@kernel
def _settle(circle: Circle) -> None:
    """After a move. What a seat knows of a stack cannot be more than the stack holds."""
    for mind in circle.minds:
        _look_around(circle, mind)
    for at in range(circle.touches):
        stack = circle.stacks[circle.touched[at]]
        stack.size += stack.change
        for mind in circle.minds:
            if (heap := mind.heap_of[stack.number]) and heap.known > stack.size:
                _forget(circle, mind, heap, 255)
        stack.change, stack.is_touched = 0, False
    circle.touches = 0


@kernel
def note_move(circle: Circle, record: Bytes, action: int, sees_all: bool) -> None:
    for at in range(action * circle.argument_words, (action + 1) * circle.argument_words):
        if (word := circle.arguments[at]) and (sees_all or not word & SECRET_BIT):
            record[word >> PLACE_SHIFT] = word


@kernel
def _moves_cards(circle: Circle, mind: Mind, moved: int) -> bool:
    """Whether the move may have changed what there is to know, by what the seat has seen of it."""
    if mind.cells[0]:
        return True
    for at in range(moved):
        stack = circle.stacks[circle.touched[at]]
        heap, has_grown = mind.heap_of[stack.number], stack.change > 0
        if (has_grown or (stack.change and heap.known)) if heap else not has_grown:
            return True
    return False


@kernel
def _redo(circle: Circle, mind: Mind, action: int) -> bool:
    """Make the move in the imagination, and keep what it does to hidden places."""
    imagine(mind, circle.before)
    copy(mind.after, mind.imagined, mind.run.rules.words)
    if apply(mind.run, mind.after, action):
        return False
    after, filler = as_bytes(mind.after), as_bytes(mind.filler)
    for at in range(differences(mind.imagined, mind.after, mind.size, mind.places)):
        if mind.remembered[place := mind.places[at]]:
            _know(circle, mind, place, max((after[place] & 255) - (filler[place] & 255), 0))
    return True


@kernel
def _doubt(circle: Circle, mind: Mind) -> None:
    """Any known card may be among those that have left a stack."""
    for at in range(circle.touches):
        if (heap := mind.heap_of[circle.touched[at]]) and heap.known and heap.stack.change < 0:
            _forget(circle, mind, heap, -heap.stack.change)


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
                _know(circle, mind, place, now[place] & 255)
    for cell in mind.cells:
        look = cell.stand_ins[now[cell.place] & 255]
        if cell.stand_ins[known[cell.place] & 255] != look:
            known[cell.place] = look


@kernel
def _forget(circle: Circle, mind: Mind, heap: Heap, copies: int) -> None:
    for at in range(heap.stack.kinds):
        place = heap.stack.places[at]
        _know(circle, mind, place, max((as_bytes(mind.known)[place] & 255) - copies, 0))


@kernel
def _know(circle: Circle, mind: Mind, place: int, value: int) -> None:
    if heap := mind.heap_at[place]:
        heap.known += value - (as_bytes(mind.known)[place] & 255)
        _touch(circle, heap.stack)
    as_bytes(mind.known)[place] = value
