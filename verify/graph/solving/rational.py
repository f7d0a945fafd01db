"""Solving a loop in fractions, by improving both sides' strategies in turn (Hoffman and Karp).

This is for loops that are left so seldom that rounded values creep, or do not move at all.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from verify.engines.native.kernels.values import LOWERS, RAISES

Values = dict[int, Fraction]
_OUT, _GAIN = -1, -2
"""Beside the weights of a row's moves: that of leaving the loop, and that times what it pays."""


class TooHard(Exception):
    pass


class Loop:
    def __init__(
        self,
        moves: Mapping[int, Sequence[tuple[int, int]]],
        aims: Mapping[int, int],
        guess: Mapping[int, int],
        endless: int,
        spend: Callable[[int], None],
    ) -> None:
        """`moves` are targets and weights. `guess` is the true value of a node that has none."""
        self.moves, self.aims, self.endless, self.spend = moves, aims, endless, spend
        self.values = {node: Fraction(value) for node, value in guess.items()}
        self.choice = {node: self._best(node) for node in moves if aims[node]}

    def solve(self) -> Values:
        while True:
            self._evaluate()
            if not any(self._improve(aim) or self._stall(aim) for aim in (LOWERS, RAISES)):
                return self.values

    def _best(self, node: int) -> int:
        targets = (target for target, _ in self.moves[node])
        return max(targets, key=lambda target: self.aims[node] * self.values[target])

    def _improve(self, aim: int) -> bool:
        best = {node: self._best(node) for node in self.choice if self.aims[node] == aim}
        better = {node: it for node, it in best.items() if self.values[it] != self.values[node]}
        self.choice |= better
        return bool(better)

    def _stall(self, aim: int) -> bool:
        """Goes round for ever wherever that is better. No single move shows such a gain."""
        values, options = self.values, dict[int, list[int]]()
        for node, moves in self.moves.items():
            if aim * values[node] < aim * self.endless:
                mover = self.aims[node]
                kept = [to for to, _ in moves if not mover or values[to] == values[node]]
                # The lowering side answers one fixed strategy, and the raising side all answers.
                options[node] = [self.choice[node]] if (aim, mover) == (LOWERS, RAISES) else kept
        size = -1
        while size != (size := len(options)):
            self.spend(size // 8)
            for node, targets in list(options.items()):
                if not (any if self.aims[node] == aim else all)(to in options for to in targets):
                    del options[node]
        for node, targets in options.items():
            if self.aims[node] == aim:
                self.choice[node] = next(to for to in targets if to in options)
        return bool(options)

    def _evaluate(self) -> None:
        """Takes out node after node, those with few neighbours first, and then fills them in."""
        rows, users = {node: self._row(node) for node in self.moves}, defaultdict(set)
        for node, row in rows.items():
            for target in row:
                users[target].add(node)
        queue, gone = [(0, node) for node in sorted(rows)], []
        while queue:
            known, node = heapq.heappop(queue)
            if (cost := len(rows[node]) * len(users[node])) > known:
                heapq.heappush(queue, (cost, node))
                continue
            row = self._shares(node, rows.pop(node))
            self.spend((cost + len(row)) * (1 + row[_GAIN].denominator.bit_length() // 256))
            for user in users.pop(node) - {node}:
                weight = rows[user].pop(node)
                for target, share in row.items():
                    rows[user][target] += weight * share
                    users[target].add(user)
            for target in row:
                users[target].discard(node)
            gone.append((node, row))
        for node, row in reversed(gone):
            onward = (share * self.values[to] for to, share in row.items() if to >= 0)
            self.values[node] = sum(onward, row[_GAIN])

    def _row(self, node: int) -> Values:
        row: Values = defaultdict(Fraction, {_GAIN: Fraction()})
        for target, weight in [(self.choice[node], 1)] if self.aims[node] else self.moves[node]:
            if target in self.moves:
                row[target] += weight
            else:
                row[_OUT] += weight
                row[_GAIN] += weight * self.values[target]
        return row

    def _shares(self, node: int, row: Values) -> Values:
        row.pop(node, None)
        if total := sum(weight for target, weight in row.items() if target != _GAIN):
            return {target: weight / total for target, weight in row.items()}
        return {_OUT: Fraction(1), _GAIN: Fraction(self.endless)}
