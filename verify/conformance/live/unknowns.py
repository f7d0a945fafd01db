"""Looking for values of the unknowns under which a program's games fit."""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from verify.conformance.live.lockstep import Lockstep, Played
from verify.conformance.live.protocol import Answer
from verify.conformance.readings import Readings
from verify.engines.reference.engine import Choice
from verify.model.setup import Setup

MOVES, PATIENCE = 150_000, 30_000
"""On the reference engine: for all searches of a run, and for one step to better values."""
Misfit = tuple[int, float]
"""The answers that were not reached, and how far off the first is that does not fit."""


class UnknownsSearch:
    """Changes one or two values at a time, for as long as the games then fit better."""

    def __init__(self, lockstep: Lockstep, free: Collection[str], within: Readings) -> None:
        self.lockstep, self.free, self.within = lockstep, free, within
        self._games: list[Played] = []
        self._moves = 0

    def explaining(self, game: Played) -> Setup | None:
        """A setup that fits this game, and those at its player count that were given before."""
        self._games.insert(0, game)
        setup = game.setup
        games = [one for one in self._games if one.setup.players == setup.players]
        least = self._misfit(games, setup, (2**62, 0))
        if not least[0]:
            return None  # It departs only from readings that other games have settled.
        while least[0]:
            until = min(self._moves + PATIENCE, MOVES)
            for other in self._neighbours(setup):
                if self._moves > until:
                    return None
                if (misfit := self._misfit(games, other, least)) < least:
                    setup, least = other, misfit
                    break
            else:
                return None
        return setup

    def _neighbours(self, setup: Setup) -> Iterator[Setup]:
        shape = self.lockstep.model.shape(setup)
        for step, name in itertools.product((1, 2, 3, 4), self.free):
            values, limits = setup.unknowns[name], shape.unknowns[name]
            for up, down in itertools.permutations([*range(len(values)), None], 2):
                changes = ((at == up) - (at == down) for at in range(len(values)))
                changed = tuple(a + step * b for a, b in zip(values, changes, strict=True))
                other = replace(setup, unknowns={**setup.unknowns, name: changed})
                if limits.allows(changed) and shape.allows(other):
                    yield other

    def _misfit(self, games: Sequence[Played], setup: Setup, to_beat: Misfit) -> Misfit:
        left, off = 0, 0.0
        for game in games:
            match, fitting = self.lockstep.rerun(game, setup, self.within)
            self._moves += (fitting + 1) * match.shape.width
            if fitting < len(game.answers):
                left += len(game.answers) - fitting
                off += min(
                    (_gap(*one, game.answers[fitting]) for one in match.unfitting), default=math.inf
                )
            if left > to_beat[0]:
                break
        return left, round(off, 9)


def _gap(choices: Sequence[Choice], scores: Sequence[int], answer: Answer) -> float:
    ours = {action: weight if answer.has_weights else 1 for action, weight in choices}
    totals = sum(ours.values()) or 1, sum(answer.legal.values()) or 1
    gap = sum(
        abs(ours.get(action, 0) / totals[0] - answer.legal.get(action, 0) / totals[1])
        for action in ours.keys() | answer.legal.keys()
    )
    return float(gap) + (sum(abs(a - b) for a, b in zip(scores, answer.scores or (), strict=False)))
