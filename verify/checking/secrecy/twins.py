"""A game beside twins, which differ from it only in what one seat cannot see.

A twin is a real game in which a secret was replaced. It follows the first game for as long as it
has a move that looks the same to the seat.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from verify.checking.secrecy.examiner import Examiner
from verify.checking.secrecy.games import Path
from verify.engines.reference.engine import Choice
from verify.engines.reference.observation import look_of
from verify.engines.reference.playout import pick
from verify.language.faults import Fault
from verify.model.actions import Action

MOST_TWINS = 3
MOST_TRIES = 6
"""Of the moves that look alike, for one that also reveals the same."""


@dataclass
class _Twin:
    seat: int
    path: Path
    strays: bool
    """Whether it replaces later secrets too. It then differs more, and is lost sooner."""


def follow(
    examiner: Examiner,
    path: Path,
    script: Iterable[Action],
    most_moves: int,
    seat: int | None = None,
    one_in: int = 1,
) -> None:
    """Play the script, and then on at random. A twin is tried at one move in `one_in`."""
    dice, scripted, twins = examiner.dice, iter(script), list[_Twin]()
    with suppress(Fault):  # A `by` that is no seat is for other checks to report.
        for _ in range(most_moves):
            examiner.try_orders(path)
            if not (choices := path.node.choices):
                return
            action = next(scripted, None)
            action = action if any(one.action is action for one in choices) else pick(choices, dice)
            if not action or (after := examiner.made(path, action)) is None:
                return
            if len(twins) < MOST_TWINS and dice.below(one_in) == 0:
                watcher = dice.below(examiner.engine.shape.players) if seat is None else seat
                twins.append(_Twin(watcher, path, strays=dice.below(2) == 0))
            twins, path = [twin for twin in twins if _keeps_up(examiner, twin, after)], after


def _keeps_up(examiner: Examiner, twin: _Twin, ours: Path) -> bool:
    assert ours.edge and ours.before
    is_new, shown, action = twin.path is ours.before, ours.edge.shown(twin.seat), ours.edge.action
    alike = _alike(examiner, twin, ours.before, action)
    if is_new:
        alike = [one for one in alike if one.action is not action]
    for _ in range(MOST_TRIES):
        if not alike:
            break
        is_kept = not twin.strays and any(one.action is action for one in alike)
        made = action if is_kept else pick(alike, examiner.dice)
        alike = [one for one in alike if one.action is not made]
        theirs = examiner.made(twin.path, made)
        if not (theirs and theirs.edge and theirs.edge.shown(twin.seat) == shown):
            continue
        if shown is None or examiner.stay_alike(twin.seat, ours, theirs):
            twin.path = theirs
            examiner.try_policies(twin.seat, ours, theirs)
            return theirs.node is not ours.node
    return shown is None and not is_new  # It sits out a move that the seat does not notice.


def _alike(examiner: Examiner, twin: _Twin, before: Path, action: Action) -> list[Choice]:
    engine, node = examiner.engine, twin.path.node
    look = look_of(engine, before.node.state, action, twin.seat)
    same = (one for one in node.choices if look is None or one.action.move is action.move)
    same = (one for one in same if look is not action or one.action is action)
    return [one for one in same if look_of(engine, node.state, one.action, twin.seat) == look]
