"""Minimising counterfactual regret.

It is predictive CFR+ (Farina, Kroer and Sandholm) in which old regrets are discounted (Xu and
others' PDCFR+). All stages learn at once. A link pays a running mean of its stage's value.
"""

import numpy as np

from verify.graph.solving.replies import Profile, SequenceGame

_DISCOUNT, _RECENCY = 2, 4
"""Powers of the round's number: for old regrets, and for a round's weight in the mean."""
_FORESIGHT = 0.2
"""How much of the latest regret is expected to come again. All of it slows poker down."""
_ROUNDING = 1e-13


class Regrets:
    def __init__(self, game: SequenceGame, seed: int | None, in_turn: bool) -> None:
        """With a seed, the first strategies are random. Partners need that to agree on signals.

        Seats learn faster `in_turn`. But only at once do those that are alike stay alike.
        """
        self.in_turn = in_turn
        self.game, self.rounds, dice = game, 0, np.random.default_rng(seed or 0)
        self._own = own = {seat: game.sequences(seat) for seat in game.seats}
        self._regrets = {seat: np.zeros(one.count) for seat, one in own.items()}
        self._means = {seat: np.zeros(one.count) for seat, one in own.items()}
        self._payoffs = {seat: game.payoffs[seat].copy() for seat in own}
        self._values = {seat: np.full(game.forest.stages, game.endless[seat]) for seat in own}
        self.latest = {
            seat: one.behaviour(dice.random(one.count) ** 4 * (seed is not None))
            for seat, one in own.items()
        }
        self._reaches = {seat: game.own_reach(seat, one) for seat, one in self.latest.items()}

    @property
    def mean(self) -> Profile:
        return {seat: self._own[seat].behaviour(mean) for seat, mean in self._means.items()}

    def play_round(self) -> None:
        game, self.rounds = self.game, self.rounds + 1
        kept, then_kept = (1 - 1 / (n**_DISCOUNT + 1) for n in (self.rounds - 1, self.rounds))
        forgotten = 1 - (1 - 1 / self.rounds) ** (_RECENCY + 1)
        reaches = self._reaches if self.in_turn else dict(self._reaches)
        for seat, own in self._own.items():
            payoffs, values, regrets = self._payoffs[seat], self._values[seat], self._regrets[seat]
            payoffs[game.links] = values[game.linked]
            gains = own.gathered(game.reach_without([seat], reaches) * payoffs)
            own.followed(gains, behaviour := self.latest[seat])
            values += forgotten * (gains[: own.stages] - values)
            means = own.of_sets(np.add.reduceat(gains * behaviour, own.starts))
            gains[own.stages :] -= means
            if not self.in_turn:  # Rounding must not break a tie.
                gains[own.stages :] *= np.abs(gains[own.stages :]) > _ROUNDING * means
            np.maximum(regrets * kept + gains, 0, out=regrets)
            self.latest[seat] = own.behaviour(
                np.maximum(regrets * then_kept + _FORESIGHT * gains, 0)
            )
            realised = own.realised(self.latest[seat])
            self._means[seat] += forgotten * (realised - self._means[seat])
            self._reaches[seat] = realised[own.of_leaves]
