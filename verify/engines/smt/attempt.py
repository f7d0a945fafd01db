"""What came of trying to prove one property."""

from dataclasses import dataclass
from enum import Enum

from verify.model.setup import Setup
from verify.results.trace import Step


class Reason(Enum):
    BUDGET = "Z3 ran out of budget"
    LEMMA = "a lemma that it uses is not proved"
    START = "it fails at the start"
    INDUCTION = "induction fails"
    NO_START = "no game in its scope gets past set_up"


@dataclass(frozen=True)
class Attempt:
    """Plain data. `seconds` is processor time."""

    proved: bool
    seconds: float = 0.0
    reason: Reason | None = None
    step: Step | None = None
    """The move at which the proof stops, with the arguments that break it."""
    hint: str = ""
    """Lines for the model's author: the fields that matter, before and after the step."""
    setup: Setup | None = None
    """The readings and unknowns under which it fails."""
    lemmas: tuple[str, ...] = ()
    """The generated lemmas that the proof needed."""
    assumed: tuple[str, ...] = ()
    """The ids of the properties that the proof took for granted."""
    argument: str = ""
    """For `automatic-steps-stop`, what was shown."""

    @property
    def is_counterexample(self) -> bool:
        """Whether the property is really false: a game under `setup` breaks it with no move."""
        return self.reason is Reason.START

    def __str__(self) -> str:
        if self.reason is None:
            return "proved"
        place = f" at `{self.step}`" if self.step else ""
        return f"{self.reason.value}{place}" + (f"\n{self.hint}" if self.hint else "")
