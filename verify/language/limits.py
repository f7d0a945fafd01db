"""The stated bound of a `while` loop."""

from verify.language.faults import Fault, FaultKind

PASSED = "a loop goes on past its limit"


class Limit:
    """`while limit.allows(condition):` runs at most this many rounds. One more is a violation."""

    def __init__(self, rounds: int) -> None:
        self._left = rounds

    def allows(self, condition: object) -> bool:
        if not condition:
            return False
        if self._left <= 0:
            raise Fault(FaultKind.RANGE, PASSED)
        self._left -= 1
        return True
