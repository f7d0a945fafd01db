"""Every pair of games that look the same to some seat, the shortest first."""

import itertools
from collections import defaultdict, deque
from collections.abc import Hashable, Iterator

from verify.checking.secrecy.examiner import Examiner
from verify.checking.secrecy.games import Path
from verify.language.faults import Fault

PAIRS_A_MOVE = 25
"""Comparing two moves costs about this much less than making one."""
MOST_ORDERS = 500


def compare_all(examiner: Examiner, start: Path, most_work: int) -> bool:
    """Whether it got through them all. It stops at the first violation."""
    try:
        return _compare_all(examiner, start, most_work)
    except Fault:  # A `by` that is no seat is for other checks to report.
        return False


def _compare_all(examiner: Examiner, start: Path, most_work: int) -> bool:
    seats = range(examiner.engine.shape.players)
    waiting = deque((seat, start, start) for seat in seats)
    seen = {(seat, frozenset([start.node])) for seat in seats}
    known, comparisons, is_whole = len(examiner.found), 0, True
    while waiting:
        seat, ours, theirs = waiting.popleft()
        examiner.try_policies(seat, ours, theirs)
        if seat == 0 and ours.node is theirs.node:
            is_whole &= examiner.try_orders(ours, MOST_ORDERS)
        for pair in _successors(examiner, seat, ours, theirs):
            comparisons += 1
            if (key := (seat, frozenset(one.node for one in pair))) not in seen:
                seen.add(key)
                waiting.append((seat, *pair))
        if (
            len(examiner.found) > known
            or examiner.games.work + comparisons // PAIRS_A_MOVE > most_work
        ):
            return False
    return is_whole


def _successors(
    examiner: Examiner, seat: int, ours: Path, theirs: Path
) -> Iterator[tuple[Path, Path]]:
    first, second = (_by_what_is_shown(examiner, seat, path) for path in (ours, theirs))
    silent = first.pop(None, []), second.pop(None, [])
    yield from ((path, theirs) for path in silent[0])
    yield from ((ours, path) for path in silent[1])
    if ours.node is theirs.node:  # So that each state is also met beside itself.
        yield from zip(*silent, strict=True)
    for shown, paths in first.items():
        for pair in itertools.product(paths, second.get(shown, ())):
            if examiner.stay_alike(seat, *pair):
                yield pair


def _by_what_is_shown(examiner: Examiner, seat: int, path: Path) -> dict[Hashable, list[Path]]:
    groups = defaultdict(list)
    for action, _ in path.node.choices:
        if (after := examiner.made(path, action)) and after.edge:
            groups[after.edge.shown(seat)].append(after)
    return groups
