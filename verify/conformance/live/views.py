"""Pairs of games that look the same to a seat, in which a program must show that seat the same."""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from verify.checking.secrecy.examiner import Examiner
from verify.checking.secrecy.games import Games, Node, Path
from verify.checking.secrecy.leaks import differ
from verify.checking.secrecy.twins import follow
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.language.faults import Fault
from verify.language.names import one_line
from verify.model.actions import Action

WINDOW = 12
"""Twins branch off within this many moves."""
AFTER_MERGING = 4
"""For this many moves, views are still compared after two games have come to the same table."""
_SHOWN_CHARACTERS = 120
Steps = list[tuple[int, int]]
"""After these numbers of moves, two games look the same."""


class Twin(NamedTuple):
    actions: list[Action]
    alike: dict[int, Steps]
    """By seat, from the move on at which it branches off."""
    work: int
    """The moves that it took to find it."""


class _Collector(Examiner):
    """Keeps the twins, where an examiner would judge the model by them."""

    def __init__(self, games: Games, dice: Dice) -> None:
        super().__init__((), dice)
        self.engine, self.games = games.engine, games
        self.pairs: list[tuple[Path, Path]] = []

    def made(self, path: Path, action: Action) -> Path | None:
        edge = self.games.edge(path.node, action)
        return path.then(edge) if edge else None

    def stay_alike(self, seat: int, ours: Path, theirs: Path) -> bool:
        assert ours.edge and ours.before
        if is_alike := not differ(seat, ours.edge, theirs.edge, ours.before):
            self.pairs.append((ours, theirs))
        return is_alike


def twin_of(
    engine: Engine, actions: Sequence[Action], first: int, seat: int, dice: Dice
) -> Twin | None:
    """One that shares the `first` moves, and then differs in what the seat cannot see."""
    games, rest = Games(engine), actions[first:]
    start = _after(engine, actions[:first])
    collector = _Collector(games, dice)
    follow(collector, start, rest, min(WINDOW, len(rest)), seat)
    if collector.pairs:
        # The more moves it has of its own, the more it can show.
        ours, theirs = max(collector.pairs, key=lambda pair: _apart(*pair) + dice.below(3))
        other = [*theirs.actions, *rest[len(ours.actions) :]]
    elif engine.model.shows_mover:
        return None
    else:
        other = list(rest)  # A move that goes unnoticed must not change the view either.
    walks = {one: _alike(games, start, rest, other, one) for one in range(engine.shape.players)}
    alike = {one: [(first + a, first + b) for a, b in steps] for one, steps in walks.items()}
    return Twin([*actions[:first], *other[: walks[seat][-1][1]]], alike, games.work)


def alike_steps(
    engine: Engine, ours: Sequence[Action], theirs: Sequence[Action], seat: int
) -> Steps:
    """Of two whole games, as far as they are legal. It leaves out most of their common start."""
    first = max(shared_moves(ours, theirs) - WINDOW, 0)
    try:
        steps = _alike(
            Games(engine), _after(engine, ours[:first]), ours[first:], theirs[first:], seat
        )
    except Fault:
        return []
    return [(first + a, first + b) for a, b in steps]


def shared_moves(ours: Sequence[Action], theirs: Sequence[Action]) -> int:
    apart = (at for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a is not b)
    return next(apart, min(len(ours), len(theirs)))


def first_difference(ours: Any, theirs: Any, place: str) -> tuple[str, str, str]:
    """Where two views differ, and what each has there."""
    while type(ours) is type(theirs) and isinstance(ours, dict | list) and len(ours) == len(theirs):
        keys = range(len(ours)) if isinstance(ours, list) else ours
        if isinstance(ours, dict) and ours.keys() != theirs.keys():
            break
        key = next(one for one in keys if ours[one] != theirs[one])
        ours, theirs, place = ours[key], theirs[key], f"{place}[{json.dumps(key)}]"
    texts = (place, *(json.dumps(one, ensure_ascii=False) for one in (ours, theirs)))
    place, first, second = (
        one_line(text[:_SHOWN_CHARACTERS]) + "…" * bool(text[_SHOWN_CHARACTERS:]) for text in texts
    )
    return place, first, second


def _after(engine: Engine, actions: Sequence[Action]) -> Path:
    *_, state = accumulate(actions, engine.apply, initial=engine.start())
    return Path(Node(engine, state))


def _apart(ours: Path, theirs: Path) -> int:
    steps = 0
    while ours is not theirs and ours.before and theirs.before:
        steps, ours, theirs = steps + (ours.node is not theirs.node), ours.before, theirs.before
    return steps


def _paths(games: Games, path: Path, actions: Sequence[Action]) -> Iterator[Path]:
    for action in actions:
        is_legal = any(choice.action is action for choice in path.node.choices)
        if not (edge := games.edge(path.node, action) if is_legal else None):
            return
        yield (path := path.then(edge))


def _alike(
    games: Games, start: Path, ours: Sequence[Action], theirs: Sequence[Action], seat: int
) -> Steps:
    def is_unnoticed(path: Path | None) -> bool:
        if not (path and path.edge and path.before) or path.edge.shown(seat) is not None:
            return False
        return not differ(seat, path.edge, None, path.before)

    left, right = _paths(games, start, ours), _paths(games, start, theirs)
    one, other = next(left, None), next(right, None)
    steps, shared, merged = [(0, 0)], shared_moves(ours, theirs), 0
    while merged < AFTER_MERGING:
        a, b = steps[-1]
        if is_unnoticed(one):
            one, a = next(left, None), a + 1
        elif is_unnoticed(other):
            other, b = next(right, None), b + 1
        elif not (one and one.edge and one.before and other and other.edge):
            break
        elif one.edge is other.edge or (
            one.edge.shown(seat) == other.edge.shown(seat)
            and not differ(seat, one.edge, other.edge, one.before)
        ):
            merged += one.node is other.node and a >= min(shared, WINDOW)
            one, other, a, b = next(left, None), next(right, None), a + 1, b + 1
        else:
            break
        steps.append((a, b))
    return steps
