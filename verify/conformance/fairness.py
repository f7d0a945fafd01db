"""Whether the chance moves of many games fit their weights.

The weights change from draw to draw, and a game may stop at any time, so a table of counts will
not do. Instead we bet on each of many suspicions, at the odds that the weights give. If those are
right, a bet is worth 1 on average, whatever the players do, and so is any fixed mix of bets. By
Markov's inequality the mix then gets to 1 / FALSE_ALARMS in at most that share of all folders.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from verify.engines.reference.engine import Choice
from verify.engines.reference.replay import Replay
from verify.language.moves import MoveKind
from verify.model.model import Model, Shape
from verify.results.trace import Step

FALSE_ALARMS = 0.001
_TILTS = np.array([sign * 2.0**power for power in range(-5, 3) for sign in (1, -1)])
"""A bet multiplies the chance of each outcome by e to this times the outcome's score."""
_TRENDS = {
    "weight": ("favours the outcomes with high weights", "favours the outcomes with low weights"),
    "order": ("favours the later outcomes of its list", "favours the earlier outcomes of its list"),
    "repeat": (
        "repeats the outcome before it too often",
        "repeats the outcome before it too seldom",
    ),
}
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Fairness:
    draws: int
    """The chance moves that had more than one outcome."""
    fair: bool
    p_value: float
    """A bound: fair draws look this bad in at most this share of folders."""
    false_alarms: float
    suspect: str | None
    """If not fair, what stands out most."""


class ChanceTally:
    """Each bet is placed on all draws, on each game's first, and on those of each seat.

    A bias may cancel out over the whole. What a bet has won is kept as a logarithm, by tilt.
    """

    def __init__(self, model: Model) -> None:
        self._moves = [move for move in model.moves.values() if move.kind is MoveKind.CHANCE]
        self._draws = 0
        self._shapes: set[Shape] = set()
        self._outcomes: dict[tuple[Shape, str], Floats] = {}
        """A row for each action: how often it came, how often it should, and what it has won."""
        self._trends: dict[tuple[str, str], Floats] = defaultdict(lambda: np.zeros(len(_TILTS)))

    def add(self, run: Replay) -> None:
        engine, previous = run.engine, None
        self._shapes.add(engine.shape)
        for state, action in zip(run.states, run.actions, strict=False):
            if action.move.kind is MoveKind.CHANCE and (choices := engine.legal(state))[1:]:
                seat = engine.actor(state, choices[0].action.move)
                parts = [""] + [f" for seat {seat}"] * (seat is not None)
                parts += [" as the first draw of a game"] * (previous is None)
                self._bet(engine.shape, parts, choices, action.number, previous)
                previous = action.number

    def _bet(
        self,
        shape: Shape,
        parts: list[str],
        choices: Sequence[Choice],
        drawn: int,
        previous: int | None,
    ) -> None:
        self._draws += 1
        numbers, weights = np.array([(one.action.number, one.weight) for one in choices]).T
        chances, came = weights / weights.sum(), numbers == drawn
        won = np.outer(came, _TILTS) - np.log1p(np.outer(chances, np.expm1(_TILTS)))
        rows = np.column_stack([came, chances, won])
        # In the order of _TRENDS.
        scores = [
            np.log(chances / chances.max()),
            chances.cumsum() - chances / 2,
            numbers == previous,
        ]
        tilted = np.multiply.outer(_TILTS, scores)
        gains = tilted[:, :, came.argmax()] - np.log(np.exp(tilted) @ chances)
        for part in parts:
            if (shape, part) not in self._outcomes:
                self._outcomes[shape, part] = np.zeros((len(shape.actions), rows.shape[1]))
            self._outcomes[shape, part][numbers] += rows
            for trend, gain in zip(_TRENDS, gains.T, strict=True):
                self._trends[trend, choices[0].action.move.id + part] += gain

    def test(self) -> Fairness:
        if not self._draws:
            return Fairness(0, True, 1.0, FALSE_ALARMS, None)
        outcomes = defaultdict[tuple[str, str], Floats](lambda: np.zeros(2 + len(_TILTS)))
        for (shape, part), rows in self._outcomes.items():
            for number in np.flatnonzero(rows[:, 1]).tolist():
                outcomes[str(Step.of(shape.actions[number])), part] += rows[number]
        # How the stakes are split must not depend on what was drawn.
        actions = (
            one for it in self._shapes for move in self._moves for one in it.actions_of[move]
        )
        seats = max(shape.players for shape in self._shapes) * any(move.by for move in self._moves)
        kinds, parts = len({str(Step.of(one)) for one in actions}), 2 + seats
        worths = (
            _worth([row[2:] for row in outcomes.values()], kinds * parts),
            _worth(list(self._trends.values()), len(_TRENDS) * len(self._moves) * parts),
        )
        p_value = float(np.exp(-max(np.logaddexp(*worths) - np.log(2), 0)))
        if p_value > FALSE_ALARMS:
            suspect = None
        elif worths[0] >= worths[1]:
            (outcome, part), row = max(outcomes.items(), key=lambda one: one[1][2:].max())
            suspect = f"'{outcome}' came {row[0]:,.0f} times{part}, and should about {row[1]:,.1f}"
        else:
            (trend, move), won = max(self._trends.items(), key=lambda one: one[1].max())
            suspect = f"{move} {_TRENDS[trend][int(_TILTS[won.argmax()] < 0)]}"
        return Fairness(self._draws, not suspect, float(f"{p_value:.3g}"), FALSE_ALARMS, suspect)


def _worth(won: list[Floats], bets: int) -> float:
    """Of an equal stake on each bet and tilt. One that was never placed has kept its stake."""
    every = np.concatenate([*won, np.zeros((bets - len(won)) * len(_TILTS))])
    return float(np.logaddexp.reduce(every) - np.log(len(every)))
