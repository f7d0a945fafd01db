"""How well a learned policy plays, measured against the other policies of its game."""

from collections.abc import Iterable
from dataclasses import dataclass

from verify.engines.native.machine import MindfulPolicy
from verify.engines.native.playouts import playouts
from verify.language.policies import Policy
from verify.players.policies import RANDOM
from verify.sampling.matches import in_each_seat, is_won_together, joint_record
from verify.sampling.statistics import Estimate, rounded
from verify.sampling.tally import Tally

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
    each = -(-GAMES // players)

    def play(seats: list[Policy], turn: int = 0, size: int = each) -> Tally:
        games = range(turn * size, (turn + 1) * size)
        return Tally.of(machine.model, playouts(machine, SEED, games, policies=seats))

    def match(other: Policy) -> Match:
        if is_together:
            own, theirs = (joint_record(play([it] * players, 0, GAMES)) for it in (policy, other))
        else:
            own, theirs = in_each_seat(policy, other, players, play)
        share = Estimate.rounded(own.wins.share, *own.wins.interval())
        means = map(rounded, (own.scores.mean, theirs.wins.share, theirs.scores.mean))
        return Match(other.name, own.wins.games, share, *means)

    is_together = is_won_together(play([policy] * players), play([RANDOM] * players))
    matches = list(map(match, [RANDOM, *machine.model.policies.values()]))
    return Strength(policy.name, players, policy.games, is_together, matches)


def strengths_of(players: Iterable[object]) -> list[Strength]:
    """Of those that have learnt."""
    learnt = {id(one): one for one in players if isinstance(one, MindfulPolicy)}
    return list(map(strength_of, learnt.values()))
