"""One question of a proof about hidden information."""

from dataclasses import dataclass, field

from verify.engines.smt.secrecy.sight import Copy
from verify.engines.smt.terms import Term
from verify.model.members import Move


@dataclass
class Obligation:
    """Wherever the situations and the facts hold, so do the goals."""

    seat: int
    move: Move
    goals: dict[str, Term]
    """By what goes wrong if it fails."""
    copies: tuple[Copy, ...]
    situations: tuple[Term, ...]
    """For each copy, that it is about to take this step."""
    facts: list[Term]
    kept: dict[tuple[int | None, str], Term] = field(default_factory=dict)
    """That what the seat knows in a step is still known after this one."""
