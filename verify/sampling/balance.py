"""What a designer asks of a game: is it fair, how long is it, and do its choices matter?"""

import functools
import operator
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.engines.native.courses import WHOLE, courses
from verify.engines.native.machine import Machine
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine
from verify.language.policies import Policy
from verify.model.model import Model, Shape
from verify.model.setup import Setup
from verify.players.bots import Player, seated
from verify.players.policies import RANDOM
from verify.results.trace import Step
from verify.sampling.batches import in_batches
from verify.sampling.matches import in_each_seat, is_won_together, joint_record, mean_record
from verify.sampling.simulation import simulate, total_of
from verify.sampling.statistics import Estimate, Interval, Rate, Sums, off_even, rate
from verify.sampling.tally import Tally
from verify.support.jobs import Progress, no_progress

TELLING = 10
"""A move is never chosen only if random play would have picked it this often. Likewise always."""


@dataclass(frozen=True)
class Length:
    """In decisions, of the games that are over. Nine in ten are within `usual`."""

    mean: float
    interval: Interval
    shortest: int
    usual: tuple[int, int]
    longest: int


@dataclass(frozen=True)
class Lead:
    changes: float
    """The mean for a game."""
    interval: Interval
    halfway_leader_wins: Rate | None
    """Of the games in which somebody leads after half of the moves."""


@dataclass(frozen=True)
class Skill:
    """One seat plays by the policy and the others at random, each seat in turn.

    If all win or lose together, then all play by it.
    """

    is_cooperative: bool
    games: int
    win_share: float
    win_interval: Interval
    mean_score: float
    random_win_share: float
    """What a seat gets when all play at random."""
    random_mean_score: float


@dataclass(frozen=True)
class Offer:
    """A move, or one with its arguments, where there was something else to do."""

    move: str
    offered: int
    chosen: int


@dataclass(frozen=True)
class Balance:
    tally: Tally
    length: Length | None
    lead: Lead | None
    """None if nobody ever leads half-way, and the lead never changes."""
    moves: list[Offer]
    never: list[Offer]
    always: list[Offer]


class _Batch(NamedTuple):
    tally: Tally
    lengths: Counter[int]
    lead_changes: Sums
    halfway: Sums
    """1 for each game that the leader goes on to win, and 0 for each that it does not."""
    choices: NDArray[np.int64]


def balance_of(
    model: Model,
    setup: Setup,
    player: Player,
    seed: int,
    games: int,
    threads: int = 1,
    progress: Progress = no_progress,
) -> Balance:
    """The same games as `simulate` plays. Ctrl-C gives those so far."""
    progress("Compiling", 0, None)
    seats = [player] * setup.players
    machine = Machine(model, setup)

    def play(numbers: range) -> _Batch:
        calling, policies = seated(machine, seats)
        played, changes, leader, choices = courses(calling, seed, numbers, policies)
        is_over, led = played.outcomes > 0, np.flatnonzero(leader != NEVER)
        return _Batch(
            Tally.of(model, played),
            Counter(played.decisions[is_over].tolist()),
            Sums.of(changes[is_over]),
            Sums.of(played.winners[led, leader[led]].astype(np.int64)),
            choices,
        )

    first = play(range(0))  # Compile now, since two threads must not both do it.
    parts = [
        first,
        *in_batches(play, range(games), threads * isinstance(player, Policy), progress)[0],
    ]
    tallies, *others = zip(*parts, strict=True)
    lengths, changes, halfway, choices = (functools.reduce(operator.add, it) for it in others)
    wins = rate(halfway.total, halfway.count) if halfway.count else None
    return Balance(
        total_of(Engine(model, setup), seats, tallies),
        _length(lengths) if lengths else None,
        Lead(changes.mean, changes.interval, wins) if wins or changes.total else None,
        *_offers(machine.shape, choices),
    )


def seats_off_even(tally: Tally) -> tuple[list[int], list[int]]:
    # With two seats, one's lead is the other's lag, and so they make one test.
    tests = len(tally.wins) if tally.wins[2:] else 1
    return off_even([Estimate(one.share, *one.interval(tests)) for one in tally.wins])


def skill_of(
    model: Model,
    setup: Setup,
    player: Player,
    among_equals: Tally,
    seed: int,
    threads: int = 1,
    progress: Progress = no_progress,
) -> tuple[Skill, list[Tally]]:
    """In as many games as `among_equals` has, where all seats played like `player`.

    It also gives what was played for this, since any of those games may break down.
    """
    played = list[Tally]()
    games, each = among_equals.games, -(-among_equals.games // setup.players)

    def play(players: Sequence[Player], count: int, own_seed: int) -> Tally:
        tally = simulate(model, setup, players, own_seed, count, True, threads, progress)
        if tally.games < count:
            raise KeyboardInterrupt
        played.append(tally)
        return tally

    by_chance = play([RANDOM] * setup.players, games, seed)
    if is_cooperative := is_won_together(by_chance, among_equals):
        own, luck = joint_record(among_equals), joint_record(by_chance)
    else:
        own, _ = in_each_seat(
            player, RANDOM, setup.players, lambda seats, seat: play(seats, each, seed + 1 + seat)
        )
        luck = mean_record((by_chance, seat) for seat in range(setup.players))
    figures = own.wins.share, own.wins.interval(), own.scores.mean
    skill = Skill(is_cooperative, own.wins.games, *figures, luck.wins.share, luck.scores.mean)
    return skill, played


def _length(counts: Counter[int]) -> Length:
    lengths = sorted(counts)
    weights = [counts[one] for one in lengths]
    sums = Sums(
        counts.total(),
        sum(length * count for length, count in counts.items()),
        sum(length * length * count for length, count in counts.items()),
        (lengths[0], lengths[-1]),
    )
    low, high = np.quantile(lengths, [0.05, 0.95], weights=weights, method="inverted_cdf")
    return Length(sums.mean, sums.interval, lengths[0], (int(low), int(high)), lengths[-1])


def _offers(shape: Shape, choices: NDArray[np.int64]) -> tuple[list[Offer], ...]:
    """Each move; and the moves, or else their single actions, that are never and always chosen."""
    moves, never, always = list[Offer](), list[Offer](), list[Offer]()

    def note(name: str, row: int) -> Offer:
        offered, chosen, by_chance = choices[row].tolist()
        offer = Offer(name, offered, chosen)
        if not chosen and by_chance >= TELLING * WHOLE:
            never.append(offer)
        elif chosen == offered and offered * WHOLE - by_chance >= TELLING * WHOLE:
            always.append(offer)
        return offer

    for row, (move, actions) in enumerate(shape.actions_of.items(), len(shape.actions)):
        if (whole := note(move.id, row)).offered:
            moves.append(whole)
        # Where a move was never preferred to another, its arguments were hardly ever picked.
        for action in actions if actions[1:] and whole not in never else ():
            note(str(Step.of(action)), action.number)
    return moves, *(sorted(one, key=lambda offer: -offer.offered) for one in (never, always))
