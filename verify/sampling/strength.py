"""How well a learned policy plays, measured against the other policies of its game."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from verify.engines.native.machine import MindfulPolicy
from verify.engines.native.playouts import playouts
from verify.language.policies import Policy
from verify.players.policies import RANDOM
from verify.sampling.statistics import Estimate, mean, rounded

GAMES = 1200
"""Against each policy. Most player counts divide it."""
SEED = 0


@dataclass(frozen=True)
class Match:
    against: str
    games: int
    win_share: Estimate
    mean_score: float
    their_win_share: float
    their_mean_score: float
    """These two are of one of the others' seats."""


@dataclass(frozen=True)
class Strength:
    policy: str
    players: int
    trained_on: int
    is_together: bool
    """Whether all win or lose together. Then each policy plays whole tables of its own."""
    matches: list[Match]


def strength_of(policy: MindfulPolicy) -> Strength:
    machine, players = policy.machine, policy.machine.shape.players
    others, games = [RANDOM, *machine.model.policies.values()], range(-(-GAMES // players))
    trial = playouts(machine, SEED, games, policies=[policy] * players)
    by_luck = playouts(machine, SEED, games)
    is_together = all(
        (one == one[:, :1]).all() for it in (trial, by_luck) for one in (it.winners, it.scores)
    )
    matches = [(_beside if is_together else _against)(policy, other) for other in others]
    return Strength(policy.name, players, policy.games, is_together, matches)


def strengths_of(players: Iterable[object]) -> list[Strength]:
    """Of those that have learnt."""
    learnt = {id(one): one for one in players if isinstance(one, MindfulPolicy)}
    return list(map(strength_of, learnt.values()))


def _against(policy: MindfulPolicy, other: Policy) -> Match:
    """It takes each seat in turn, and the other policy all the rest."""
    players = policy.machine.shape.players
    size, shares, scores = -(-GAMES // players), [], []
    for seat in range(players):
        seats = [policy if one == seat else other for one in range(players)]
        games = range(seat * size, (seat + 1) * size)
        played = playouts(policy.machine, SEED, games, policies=seats)
        sharers = np.maximum(played.winners.sum(1, keepdims=True), 1)
        shares.append(np.roll(played.winners / sharers, -seat, 1))
        scores.append(np.roll(played.scores, -seat, 1))
    share, score = np.concatenate(shares), np.concatenate(scores)
    means = (rounded(float(it.mean())) for it in (score[:, 0], share[:, 1:], score[:, 1:]))
    return Match(other.name, len(share), _within_one(mean(share[:, 0], 1)), *means)


def _beside(policy: MindfulPolicy, other: Policy) -> Match:
    machine, players = policy.machine, policy.machine.shape.players
    own, theirs = (
        playouts(machine, SEED, range(GAMES), policies=[it] * players) for it in (policy, other)
    )
    means = (rounded(float(it.mean())) for it in (own.scores, theirs.winners, theirs.scores))
    return Match(other.name, GAMES, _within_one(mean(own.winners[:, 0].astype(float), 1)), *means)


def _within_one(share: Estimate) -> Estimate:
    return Estimate(share.value, max(share.low, 0.0), min(share.high, 1.0))
