"""Trying every game of two versions, where there are few enough."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from verify.compare.versions.cases import Case
from verify.compare.versions.parting import Both, SideBySide, Witness
from verify.compare.versions.steering import Target
from verify.engines.native.machine import Machine
from verify.engines.native.search import Search
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.terms import FALSE
from verify.model.actions import Action
from verify.support.errors import NumberTooLarge

MOST_SETUPS = 500


@dataclass
class Exhaustion:
    """The budgets are for all setups together."""

    states_left: int
    """In machine code, which visits our states and watches the obligations."""
    moves_left: int
    """On the reference engine, which visits pairs of states."""
    visited: int = 0
    witness: Witness | None = None

    def covers(self, case: Case, targets: Sequence[Target]) -> bool:
        """Whether they never part. Of too many setups, the likeliest are tried for a witness."""
        each = case.each(MOST_SETUPS)
        likely = {one.nearest.ours: one.nearest for one in targets if one.nearest}
        are_clear = all(self._clears(one, targets) for one in each or likely.values())
        return are_clear and each is not None

    def _clears(self, case: Case, targets: Sequence[Target]) -> bool:
        both, watch = SideBySide(case), [one.watch for one in targets if one.watch]
        try:
            machine = Machine(both.ours.model, case.ours)
            search = Search(machine, watch=watch, most_states=max(self.states_left, 1)).run()
        except NumberTooLarge:
            return self._pair_by_pair(both)
        self.states_left -= search.states
        ways = sorted((way for one in watch if (way := search.trigger(one)) is not None), key=len)
        self.witness = next(filter(None, (both.follow(way, True) for way in ways)), None)
        if self.witness or not search.complete:
            return False
        # A state in which the game breaks down may not have been watched.
        if ways or search.faults or len(watch) < len(targets) or _starts_apart(case, targets):
            return search.states <= self.moves_left and self._pair_by_pair(both)
        self.visited += search.states
        return True

    def _pair_by_pair(self, both: SideBySide) -> bool:
        seen = set()
        waiting: deque[tuple[Both | None, list[Action]]] = deque([(None, [])])
        while waiting:
            before, way = waiting.popleft()
            for action in before[0].actions if before else [None]:
                self.moves_left -= both.ours.shape.width
                if self.moves_left < 0:
                    return False
                (here, there), parting = both.step(before, action)
                made = [*way, action] if action else way
                if parting:
                    self.witness = Witness(both.case, made, parting)
                    return False
                if here.state and there.state and not here.fault:
                    key = both.ours.key(here.state), both.theirs.key(there.state)
                    waiting += [((here, there), made)] * (key not in seen)
                    seen.add(key)
        self.visited += len(seen)
        return True


def _starts_apart(case: Case, targets: Sequence[Target]) -> bool:
    for one in (one for one in targets if one.obligation.is_of_set_up):
        pins = one.system.pins(case.ours.readings, case.ours.unknowns)
        if Substitution.of_values(pins, pins.values())(one.broken) is not FALSE:
            return True
    return False
