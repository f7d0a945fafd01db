"""What the seats may take a given game for, at its last move."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from verify.compiler.ir.observations import Notice
from verify.engines.reference.replay import Replay
from verify.engines.reference.visibility import notice
from verify.graph.solving.histories import Histories, Observer


class Situation(NamedTuple):
    histories: Histories
    """The real one, and all that some seat cannot tell from one of these."""
    real: int
    moves: int
    """Of the given game, those that they have made."""


def situation(observer: Observer, run: Replay, most_bytes: int) -> Situation:
    """Earlier decisions count as made at random, and so say nothing of anybody's cards.

    It stops short of a move that might have gone unnoticed, since not all know that it is past.
    """
    engine, seats, stop = run.engine, range(run.engine.shape.players), _settled_moves(run)
    level, real = None, 0
    for done, (state, action) in enumerate(zip(run.states, run.actions[:stop], strict=False)):
        if level is None:
            is_seen = all(notice(engine, state, action, seat) is Notice.ALL for seat in seats)
            if is_seen and engine.model.shows_mover:
                continue
            level, real = observer.known(observer.machine.pack(state)), 0
        if (moves := observer.moves(level, most_bytes // observer.bytes_each)) is None:
            raise MemoryError
        step = observer.step(level, moves)
        if step.is_unnoticed.any():
            return Situation(level, real, done)
        is_real = (moves.parent == real) & (moves.action == action.number)
        following, place = step.following.merged()
        real = int(place[is_real[moves.outcome == 0].argmax()])
        kept = following.linked_to(np.arange(len(following)) == real)
        level, real = following[kept], int(kept[:real].sum())
        chance = level.at_random / level.at_random.sum()
        level = replace(level, chance=chance, at_random=chance, earlier=level.prints)
        if (level.prints == level.prints[0]).all():
            level, real = None, 0
    return Situation(level or observer.known(observer.machine.pack(run.states[stop])), real, stop)


def _settled_moves(run: Replay) -> int:
    """All, but for choices that are made at once with one that is still to come."""
    engine, count = run.engine, len(run.actions)
    pending = engine.legal(run.states[-1])[0].action
    while count and pending.move.is_simultaneous:
        last = run.actions[count - 1]
        is_same_round = last.move is pending.move and last.arguments[0] < pending.arguments[0]
        if not is_same_round or run.events[count][1:]:
            break
        count, pending = count - 1, last
    return count
