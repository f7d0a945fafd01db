"""A report as plain data. Every format shows this, and the JSON file is exactly this."""

from dataclasses import dataclass
from enum import StrEnum

from verify.compare.robustness import Interactions, Robustness
from verify.compare.shifts import Measured
from verify.compare.witness_text import WitnessText
from verify.compare.witnesses import WitnessStatus
from verify.language.sheet import Readers, Reading
from verify.sampling.statistics import Estimate, Rate
from verify.sampling.strength import Strength
from verify.sheet.mending import MendedBlock
from verify.sheet.quoting import Stretch
from verify.sheet.review import HintedLine

FORMAT = 1


class Impact(StrEnum):
    """What an option comes to, the gravest first."""

    HOLE = "stops the game"
    CHANGES = "measurable change"
    UNMEASURED = "no measurable change"
    RARE = "not seen in play"
    NOT_FOUND = "no example found"
    NEVER = "never matters"


@dataclass(frozen=True)
class CodeLink:
    name: str
    file: str
    line: int


@dataclass(frozen=True)
class Example:
    file: str
    """Its trace, relative to the report."""
    tale: WitnessText
    found_by: str = ""
    shortest: bool = False


@dataclass(frozen=True)
class Figures(Measured):
    """Of the shifts it keeps the largest on each topic, if that is significant."""

    effect: str


@dataclass(frozen=True)
class SearchEntry:
    """One answer to whether two options part, and the player counts that it was given for."""

    players: tuple[int, ...]
    answer: WitnessStatus
    how: str


@dataclass(frozen=True)
class Breach:
    property: str
    text: str
    reading: Reading
    file: str | None
    """A trace in which the property is false; None if that is undecided."""


@dataclass(frozen=True)
class OptionEntry:
    id: str
    text: str
    wording: str
    readers: Readers
    """How many would read the sheet so. The model's judgement, and not measured."""


@dataclass(frozen=True)
class Quotation:
    """A clause in the sheet's own words if the report has them, with the doubtful ones marked."""

    clause: str
    parts: tuple[Stretch, ...]


@dataclass(frozen=True)
class Alternative(OptionEntry):
    """An option, held against the baseline."""

    outlook: Impact
    frequency: str
    effect: str
    rows: tuple[Figures, ...]
    looked: tuple[SearchEntry, ...]
    example: Example | None
    breaches: tuple[Breach, ...]
    robustness: Robustness | None
    interplay: Interactions | None
    """Only for the findings that a report opens with."""
    caveats: tuple[str, ...]
    """Robustness and interplay, in words."""
    cost: float
    """Of a dispute between this option and the baseline, from 0 to 1."""

    def is_seen_at(self, counts: tuple[int, ...]) -> bool:
        """Whether play met it at each of these player counts."""
        return set(counts) <= {row.players for row in self.rows if row.arises.count}


@dataclass(frozen=True)
class QuestionEntry:
    id: str
    text: str
    kind: str
    quote: str
    clauses: tuple[str, ...]
    code: CodeLink
    baseline: OptionEntry
    alternatives: tuple[Alternative, ...]
    """The costliest first."""
    quotations: tuple[Quotation, ...]
    recommended: str
    why: str
    is_far_fetched: bool
    """Whether few would read it otherwise, or it is proved not to matter."""
    often: str
    """How often it comes up under good play, in a few words."""
    brief: str
    """The answers, how often it comes up and what is at stake, for somebody new to the report."""

    @property
    def worst(self) -> Alternative:
        return self.alternatives[0]

    @property
    def answer(self) -> OptionEntry:
        return next(it for it in (self.baseline, *self.alternatives) if it.id == self.recommended)

    @property
    def is_quote_marked(self) -> bool:
        return any(part.mark for one in self.quotations for part in one.parts)

    def repeats(self, option: Alternative) -> bool:
        """Whether the option's example begins like that of the option before it."""
        tales = [one.example and one.example.tale for one in self.alternatives]
        starts = [tale and (tale.setting, tale.lead_up, tale.table) for tale in tales]
        at = self.alternatives.index(option)
        return at > 0 and starts[at] == starts[at - 1]


@dataclass(frozen=True)
class AdviceEntry:
    """One wording for the sheet, and the questions that it settles."""

    title: str
    questions: tuple[str, ...]
    """The costliest first, and without far-fetched ones."""
    quotations: tuple[Quotation, ...]
    wording: str
    clause: str
    """The wording follows it, or takes its place."""
    replaces: bool
    why: str
    cost: float


@dataclass(frozen=True)
class NumberEntry:
    """A number that the sheet leaves open, and what other values do."""

    about: str
    values: tuple[str, ...]
    """Those that were tried."""
    players: int
    policy: str
    figures: dict[str, tuple[float, ...]]
    """Of each measure that moves, its mean under each value."""
    effect: str
    wording: str


@dataclass(frozen=True)
class ClauseEntry:
    id: str
    text: str
    place: str
    outside: str
    questions: tuple[str, ...]
    properties: tuple[str, ...]
    code: tuple[CodeLink, ...]
    original: str
    """The sheet's own words, if the report was given the sheet."""


@dataclass(frozen=True)
class PropertyEntry:
    id: str
    text: str
    verdict: str
    needs: str
    ok: bool
    scope: str
    reason: str
    also: str
    """What else was done that agrees with the verdict."""
    is_lemma: bool
    is_alarm: bool
    """Whether it shows a hole that no question declares: a violation, or an endless play."""
    code: CodeLink | None
    example: Example | None
    breaches: tuple[Breach, ...]


@dataclass(frozen=True)
class NoteEntry:
    clause: str
    flaw: str
    fix: str
    wording: str
    replaces: bool


@dataclass(frozen=True)
class UnknownEntry:
    id: str
    about: str
    allowed: str
    usual: tuple[int, ...]


@dataclass(frozen=True)
class RevealEntry:
    text: str
    clauses: tuple[str, ...]
    code: CodeLink
    values: tuple[str, ...]
    """As the model writes them."""
    to: str | None


@dataclass(frozen=True)
class Balance:
    """The baseline at one player count under one policy."""

    players: int
    policy: str
    wins: tuple[Estimate, ...]
    scores: tuple[Estimate, ...]
    decisions: Estimate | None
    shared: Rate
    endings: dict[str, Rate]
    verdict: str


@dataclass(frozen=True)
class Methodology:
    seed: int
    games: int
    """At each player count, under each policy, for the baseline and for each option."""
    players: tuple[int, ...]
    variant: str | None
    policies: dict[str, str]
    comparisons: int
    good_play: str
    """Who played the games that the ranking rests on, and how well."""
    strength: Strength | None
    """Of the policy that had to learn, if one played."""


@dataclass(frozen=True)
class Report:
    format: int
    game: str
    title: str
    source: str
    fingerprint: str
    summary: str
    top: tuple[str, ...]
    """The leading question of each piece of advice that the report opens with."""
    advice: tuple[AdviceEntry, ...]
    """The costliest first."""
    questions: tuple[QuestionEntry, ...]
    """In the order of the advice, and then the far-fetched ones."""
    numbers: tuple[NumberEntry, ...]
    notes: tuple[NoteEntry, ...]
    clauses: tuple[ClauseEntry, ...]
    properties: tuple[PropertyEntry, ...]
    unknowns: tuple[UnknownEntry, ...]
    reveals: tuple[RevealEntry, ...]
    endings: dict[str, str]
    balance: tuple[Balance, ...]
    flow: str
    """As Mermaid text."""
    method: Methodology
    quotes_sheet: bool
    language: str
    """Of the mended sheet."""
    mended: tuple[MendedBlock, ...]
    hints: tuple[HintedLine, ...]
