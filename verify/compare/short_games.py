"""Trying all games, the short ones first, for the shortest in which each option parts."""

import sys
from collections.abc import Iterable

from verify.engines.reference.divergence import DivergenceWatch
from verify.engines.reference.engine import Engine
from verify.graph.reference_search import ReferenceSearch
from verify.language.game import Game
from verify.language.sheet import Reading
from verify.model.actions import Action


class ShortGames(ReferenceSearch):
    """Goes on by whole depths while the moves last. If it is `complete`, no other option parts."""

    def __init__(self, baseline: Engine, options: Iterable[Reading], most_moves: int) -> None:
        self.shortest: dict[Reading, list[Action]] = {}
        self.clear = 1
        """No other option parts in fewer moves than this."""
        self._options = DivergenceWatch(baseline, options)
        self._move_counts: dict[int, int] = {}
        super().__init__(self._options.engine, (), None, sys.maxsize)
        while self._options.waiting and (depth := range(self.expanded, self.states)):
            most_moves -= sum(self._move_counts[state] for state in depth)
            if most_moves < 0:
                break
            self.advance(len(depth))
            self.clear += 1

    def _successor(self, game: Game | None, action: Action | None) -> Game:
        result, parted = self._options.step(game, action)
        self.shortest |= {option: self._way() for option in parted}
        # If the state is new, it gets this number.
        self._move_counts[self.states] = len(result.choices)
        if result.state is None:
            assert result.fault
            raise result.fault
        return result.state
