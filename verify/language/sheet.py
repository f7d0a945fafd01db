"""What a model says about its rule sheet: clauses, questions, notes and endings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import Any, Literal, NamedTuple, TypeAlias, cast, get_args

from verify.language.fields import caller
from verify.language.names import kebab, summary
from verify.support.errors import Location

UNRULED = "unruled"
Readers: TypeAlias = Literal["many", "some", "few"]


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
    def section(self) -> str:
        return str(self.value.section)

    @property
    def place(self) -> str:
        if self.outside:
            return "not on the sheet"
        return f"{self.section}, sentence {self.value.sentence}"


Cites: TypeAlias = Clause | Iterable[Clause]
RuleText: TypeAlias = Sequence[Clause | str | tuple[Clause | str, ...]]
"""Each sentence of the real sheet, in order.

A clause stands for its own words. A string is a sentence that is no rule, in words or as a
fingerprint. A tuple holds such a string, and then the clauses that restate it.
"""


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
    readers: Readers | None


def option(text: str, *, wording: str = "", readers: Readers | None = None) -> Any:
    """One way to read a question, and the `wording` that would make the sheet say it.

    `readers` judges how many people would read the sheet so or, for UNRULED, be stuck.
    """
    if readers not in (None, *get_args(Readers)):
        raise TypeError(f"readers= takes 'many', 'some' or 'few', not {readers!r}")
    return OptionText(text, wording, readers)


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
    def readers(self) -> Readers:
        """Unless the model says otherwise, many take the baseline and some each other option."""
        usual: Readers = "many" if self is next(iter(type(self))) else "some"
        return cast(OptionText, self.value).readers or usual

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


@dataclass(frozen=True, kw_only=True)
class Mend:
    """Words for the mended sheet, which follow a clause unless they take its place."""

    wording: str = ""
    translation: str = ""
    """The same in the language of the real sheet, for a report that is given that sheet."""
    replaces: bool = False
    where: Location = field(default_factory=caller, compare=False, repr=False)


@dataclass(frozen=True)
class Note(Mend):
    """A flaw of the sheet that is no question, such as a wrong heading or a missing number."""

    clause: Clause
    flaw: str
    fix: str
    _: KW_ONLY
    numbers: Mapping[str, Sequence[int]] = field(default_factory=dict, hash=False)
    """The settings that the sheet leaves open here, each with the values to try."""


@dataclass(frozen=True)
class Advice(Mend):
    """The answer to recommend for a question, or for several that one wording settles."""

    answers: Question | Sequence[Question]
    _: KW_ONLY
    why: str
    asks: str = ""
    """A heading that covers all the questions."""
    at: Clause | None = None
    """By default, the first clause of the sheet that the first question cites."""

    @property
    def options(self) -> tuple[Question, ...]:
        return tuple(self.answers) if isinstance(self.answers, Sequence) else (self.answers,)
