"""One thing that the rules leave open, and the question that would put it on record."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from verify.language.claims import Evidence
from verify.language.names import kebab
from verify.language.sheet import Clause, Doubt
from verify.model.assumptions import Assumption
from verify.model.members import Move
from verify.results.trace import Trace
from verify.support.errors import Location


class Kind(Enum):
    EMPTY_SUPPLY = "empty-supply"
    NO_LEGAL_MOVE = "no-legal-move"
    OUT_OF_RANGE = "out-of-range"
    TWO_ENDINGS = "two-endings"
    TIE = "tie"
    ORDER = "order"
    ENDLESS = "endless"
    DEAD_RULE = "dead-rule"
    LEFT_OVER = "left-over"


class Share(NamedTuple):
    """Of the games that were played at one player count."""

    hits: int
    games: int


@dataclass(frozen=True)
class Hole:
    kind: Kind
    name: str
    """Words that tell it from the others of the game."""
    text: str
    where: Location
    clauses: tuple[Clause, ...]
    trace: Trace | None
    """It ends where the hole shows."""
    asks: str
    options: Mapping[str, str]
    """Answers to offer, by name."""
    shares: Mapping[int, Share] = field(default_factory=dict)
    evidence: Evidence = Evidence.WITNESSED
    """`tested` if it is only a suspicion."""
    breaks_down: bool = False
    """Whether the model cannot go on there. Then nothing but new code answers it."""
    assumptions: tuple[Assumption, ...] = ()
    """On which games were played on past it: one for each step at which it arises."""
    answered_by: str | None = None

    @property
    def class_name(self) -> str:
        return "".join(word.capitalize() for word in re.findall(r"[^\W_]+", self.name))

    @property
    def id(self) -> str:
        """It is the id of its `question` too."""
        return kebab(self.class_name)

    @property
    def share(self) -> float:
        hits, games = map(sum, zip(Share(0, 0), *self.shares.values(), strict=True))
        return float(hits / (games or 1))

    @property
    def question(self) -> str:
        """As Python, to paste into the model."""
        is_conflict = self.kind in (Kind.TWO_ENDINGS, Kind.DEAD_RULE)
        doubt = Doubt.CONFLICTING if is_conflict else Doubt.SILENT
        cites = ", ".join(f"{type(one).__name__}.{one.name}" for one in self.clauses)
        cites = f"({cites})" if self.clauses[1:] else cites
        options = {**self.options, "UNRULED": "The sheet does not say."}
        return "\n".join(
            [
                f"class {self.class_name}(Question, kind={doubt.name}, cites={cites}):",
                f'    ""{_quoted(self.asks)}""\n',
                *(f"    {name} = option({_quoted(text)})" for name, text in options.items()),
            ]
        )


def clauses_of(moves: Iterable[Move]) -> tuple[Clause, ...]:
    return tuple(dict.fromkeys(clause for move in moves for clause in move.clauses))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
