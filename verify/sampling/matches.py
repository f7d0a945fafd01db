"""How one player fares among others."""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from verify.sampling.statistics import Sums
from verify.sampling.tally import Tally, Wins

P = TypeVar("P")


class Record(NamedTuple):
    wins: Wins
    scores: Sums


def is_won_together(*tallies: Tally) -> bool:
    """Whether no seat ever wins without all the others."""
    return not any(wins.counts[:-1].any() for tally in tallies for wins in tally.wins)


def joint_record(tally: Tally) -> Record:
    """Of a table that wins together. Such a win counts whole."""
    wins = Wins(tally.games, tally.wins[0].counts.sum(keepdims=True))
    return Record(wins, sum(tally.scores, Sums()))


def mean_record(seats: Iterable[tuple[Tally, int]]) -> Record:
    """Of some seats, each in the games of its tally."""
    each = ((tally.wins[seat], tally.scores[seat]) for tally, seat in seats)
    return Record._make(functools.reduce(operator.add, it) for it in zip(*each, strict=True))


def in_each_seat(
    player: P, other: P, players: int, play: Callable[[list[P], int], Tally]
) -> tuple[Record, Record]:
    """Of `player`, who takes each seat in turn, and of `other`, who takes all the rest.

    `play` is told the seat, and must play other games for each: intervals take them as independent.
    """
    seats = range(players)
    turns = [play([player if one == seat else other for one in seats], seat) for seat in seats]
    theirs = ((turns[seat], one) for seat in seats for one in seats if one != seat)
    return mean_record(zip(turns, seats, strict=True)), mean_record(theirs)
