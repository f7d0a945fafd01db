"""How long a solver goes on tightening its answer."""

import math
import time
from dataclasses import dataclass, field

from verify.support.jobs import Progress, no_progress


@dataclass
class Patience:
    """Seconds count from its making. A limit of visits gives the same result under any load."""

    seconds: float = math.inf
    visits: float = math.inf
    progress: Progress = no_progress
    _began: float = field(default_factory=time.monotonic)
    spent: int = 0

    def spend(self, visits: int) -> None:
        self.spent += visits
        self.progress("Solving", self.spent, None)

    @property
    def is_over(self) -> bool:
        return self.spent >= self.visits or time.monotonic() - self._began >= self.seconds
