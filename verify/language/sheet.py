"""What a model says about its rule sheet: clauses, questions, notes and endings."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple, TypeAlias, cast

from verify.language.fields import caller
from verify.language.names import kebab, summary
from verify.support.errors import Location

UNRULED = "unruled"


class Named(Enum):
    @property
    def id(self) -> str:
        return kebab(self.name)


@dataclass(frozen=True, eq=False)
class ClauseText:
    text: str
    section: str
    sentence: int | None
    outside: str


def clause(text: str, *, at: tuple[str, int] | None = None, outside: str = "") -> Any:
    """A rule in English, `at` a (section, sentence) of the sheet or from an `outside` source."""
    if (at is None) == (not outside):
        raise TypeError("a clause needs either at=(section, sentence) or outside='its source'")
    section, sentence = at or ("", None)
    return ClauseText(text, section, sentence, outside)


class Clause(Named):
    """Subclass it with one `clause(...)` for each rule."""

    @property
    def text(self) -> str:
        return str(self.value.text)

    @property
    def outside(self) -> str:
        """The source of a rule that is not on the sheet."""
        return str(self.value.outside)

    @property
    def place(self) -> str:
        if self.outside:
            return "not on the sheet"
        return f"{self.value.section}, sentence {self.value.sentence}"


Cites: TypeAlias = Clause | Iterable[Clause]


def cited(cites: Cites) -> tuple[Clause, ...]:
    clauses = tuple(cites) if isinstance(cites, Iterable) else (cites,)
    if not clauses or not all(isinstance(one, Clause) for one in clauses):
        raise TypeError("cites= takes a clause or several, such as cites=Rule.DEAL")
    return clauses


class Doubt(Enum):
    AMBIGUOUS = "ambiguous"
    SILENT = "silent"
    CONFLICTING = "conflicting"


AMBIGUOUS, SILENT, CONFLICTING = Doubt


@dataclass(frozen=True, eq=False)
class OptionText:
    text: str
    wording: str


def option(text: str, *, wording: str = "") -> Any:
    """One way to read a question, and the `wording` that would make the sheet say it."""
    return OptionText(text, wording)


@dataclass(frozen=True)
class About:
    id: str
    text: str
    kind: Doubt
    cites: tuple[Clause, ...]
    quote: str
    final_scoring: bool
    where: Location


class Reading(NamedTuple):
    """One way to read one question, by id."""

    question: str
    option: str

    def __str__(self) -> str:
        """As it is written after `--reading`."""
        return f"{self.question}={self.option}"

    @property
    def is_hole(self) -> bool:
        return self.option == UNRULED


class Question(Named):
    """A point where the sheet can be read several ways.

    The docstring asks it, and the members are its options, the baseline first. An option named
    UNRULED says that the sheet has no rule. `final_scoring` marks a question that changes
    nothing before the game is over.
    """

    __about__: About

    def __init_subclass__(
        cls, *, kind: Doubt, cites: Cites, quote: str = "", final_scoring: bool = False
    ) -> None:
        cls.__about__ = About(
            kebab(cls.__name__), summary(cls), kind, cited(cites), quote, final_scoring, caller()
        )

    @classmethod
    def about(cls) -> About:
        return cls.__about__

    @property
    def text(self) -> str:
        return str(self.value.text)

    @property
    def wording(self) -> str:
        return str(cast(OptionText, self.value).wording)

    @property
    def reading(self) -> Reading:
        return Reading(self.about().id, self.id)


class SharedResult(Enum):
    LOST = "Everyone loses"
    WON = "Everyone wins"
    DRAWN = "It is a draw"


ALL_WIN = (SharedResult.WON, SharedResult.DRAWN)
"""A draw is a win that all share."""


class _EndingText(str):
    result: SharedResult


def _ending_with(result: SharedResult, text: str) -> Any:
    ending = _EndingText(text)
    ending.result = result
    return ending


def all_lose(text: str) -> Any:
    """An ending without a winner."""
    return _ending_with(SharedResult.LOST, text)


def all_win(text: str) -> Any:
    return _ending_with(SharedResult.WON, text)


def all_draw(text: str) -> Any:
    """An ending at which all share the win, whatever their scores."""
    return _ending_with(SharedResult.DRAWN, text)


class Ending(Named):
    """Subclass it with one member for each way to end, whose value says it in a sentence."""

    @property
    def text(self) -> str:
        return str(self.value)

    @property
    def result(self) -> SharedResult | None:
        """None if `wins` decides."""
        return self.value.result if isinstance(self.value, _EndingText) else None


@dataclass(frozen=True)
class Note:
    """A flaw of the sheet that changes no play, such as a wrong heading."""

    clause: Clause
    flaw: str
    fix: str
