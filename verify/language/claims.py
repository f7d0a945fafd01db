"""Declaring properties: what must hold, and what must be possible."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, NotRequired, TypedDict, TypeVar, Unpack

from verify.language.declared import declare, is_second
from verify.language.sheet import Cites, Clause, Question, cited

F = TypeVar("F", bound=Callable[..., Any])
Functions = Iterable[Callable[..., Any]]
DECORATORS = (
    "always",
    "lemma",
    "at_rest",
    "across",
    "at_end",
    "terminates",
    "fact",
    "possible",
    "can_loop",
)


class Evidence(Enum):
    PROVED = "proved"
    EXHAUSTED = "exhausted"
    WITNESSED = "witnessed"
    BOUNDED = "bounded"
    TESTED = "tested"
    VIOLATED = "violated"
    UNKNOWN = "unknown"


PROVED, EXHAUSTED, BOUNDED, TESTED = (
    Evidence.PROVED,
    Evidence.EXHAUSTED,
    Evidence.BOUNDED,
    Evidence.TESTED,
)


class ClaimKind(Enum):
    ALWAYS = "always"
    AT_REST = "at rest"
    ACROSS = "across every move"
    AT_END = "at the end"
    TERMINATES = "terminates"
    FACT = "fact"
    POSSIBLE = "possible"
    CAN_LOOP = "can loop"


class Terms(TypedDict):
    """What a claim that must hold may say beside its function."""

    cites: Cites
    needs: NotRequired[Evidence]
    using: NotRequired[Functions]
    """Earlier properties that its proof may assume."""
    unless: NotRequired[Iterable[Question]]
    """Options under which it is false. Each is a finding, for which a witness is sought."""


@dataclass(frozen=True)
class ClaimMark:
    kind: ClaimKind
    cites: tuple[Clause, ...]
    needs: Evidence
    using: tuple[Callable[..., Any], ...] = ()
    unless: tuple[Question, ...] = ()
    moves: tuple[Callable[..., Any], ...] = ()
    under: tuple[Question, ...] = ()
    variant: str | None = None
    is_lemma: bool = False
    hint: Callable[..., int] | None = None

    def __call__(self, function: F) -> F:
        if not inspect.isfunction(function):
            raise TypeError("a property is a plain function; remove its other decorators")
        name, earlier = function.__name__, function.__globals__.get(function.__qualname__)
        if hasattr(function, "claim"):
            raise TypeError(f"{name} is marked twice; write a function for each claim")
        if (
            hasattr(earlier, "claim")
            and earlier.__module__ == function.__module__
            and is_second(earlier, function)
        ):
            raise TypeError(f"two properties are called {name}; rename one")
        function.__dict__["claim"] = self
        declare(function)
        return function


def _holding(
    kind: ClaimKind, terms: Terms, moves: Functions = (), is_lemma: bool = False
) -> ClaimMark:
    if strange := set(terms) - set(Terms.__annotations__):
        raise TypeError(f"a property takes cites=, needs=, using= and unless=, not {min(strange)}=")
    needs = terms.get("needs", PROVED)
    if needs not in (PROVED, EXHAUSTED, BOUNDED, TESTED):
        raise TypeError("needs= takes PROVED, EXHAUSTED, BOUNDED or TESTED")
    using, unless = tuple(terms.get("using", ())), tuple(terms.get("unless", ()))
    cites = cited(terms.get("cites", ()))
    return ClaimMark(kind, cites, needs, using, unless, tuple(moves), is_lemma=is_lemma)


def always(**terms: Unpack[Terms]) -> ClaimMark:
    """`f(game)` holds at the start and after every step, automatic ones too."""
    return _holding(ClaimKind.ALWAYS, terms)


def lemma(**terms: Unpack[Terms]) -> ClaimMark:
    """Like `always`, for a claim that is there to help other proofs."""
    return _holding(ClaimKind.ALWAYS, terms, is_lemma=True)


def at_rest(**terms: Unpack[Terms]) -> ClaimMark:
    """`f(game)` holds whenever no automatic step is pending, the end included."""
    return _holding(ClaimKind.AT_REST, terms)


def across(*moves: Callable[..., Any], **terms: Unpack[Terms]) -> ClaimMark:
    """`f(before, after)` holds for each step of these moves, or of all.

    Further parameters of `f` take the move's arguments of the same name.
    """
    return _holding(ClaimKind.ACROSS, terms, moves)


def at_end(**terms: Unpack[Terms]) -> ClaimMark:
    """`f(game)` holds once a named ending is reached."""
    return _holding(ClaimKind.AT_END, terms)


def terminates(**terms: Unpack[Terms]) -> ClaimMark:
    """`f(game)`, a number or a tuple of them, falls with every step that does not end the game.

    Tuples compare as in Python, and no number is negative while the game goes on.
    """
    return _holding(ClaimKind.TERMINATES, terms)


def fact(**terms: Unpack[Terms]) -> ClaimMark:
    """`f(game)` holds of the components and unknowns, as `set_up` leaves them."""
    return _holding(ClaimKind.FACT, terms)


def possible(
    *moves: Callable[..., Any],
    cites: Cites,
    under: Iterable[Question] = (),
    variant: str | None = None,
    hint: Callable[..., int] | None = None,
) -> ClaimMark:
    """Some game reaches `f(game)`; with moves named, a step of them has `f(before, after)`.

    The game is played by the options `under`, and by the baseline otherwise. Any player count
    and any value of the unknowns will do. It is of full size unless a `variant` is named.
    `hint(game)` steers a search: the smaller it is, the nearer the goal.
    """
    mark = ClaimMark(ClaimKind.POSSIBLE, cited(cites), Evidence.WITNESSED, moves=moves, hint=hint)
    return replace(mark, under=tuple(under), variant=variant)


def can_loop(
    *, cites: Cites, under: Iterable[Question] = (), variant: str | None = None
) -> ClaimMark:
    """Some game comes back to a state at rest where `f(game)` holds, so it can go on for ever."""
    needs = Evidence.WITNESSED
    return ClaimMark(ClaimKind.CAN_LOOP, cited(cites), needs, under=tuple(under), variant=variant)
