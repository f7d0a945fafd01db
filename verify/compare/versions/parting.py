"""When two versions part. Machine code and the proof follow this definition.

It is that of two readings, but for three things. Only the fields that both have are held against
each other. So are the endings, and what each seat sees. And to break down is one result, whatever
the fault.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

from verify.compare.versions.cases import Case
from verify.compare.versions.matching import kinds_of, other_backs, their_value
from verify.compiler.ir.observations import Notice, face_down
from verify.engines.reference.divergence import Difference, StepResult, difference, take_step
from verify.engines.reference.engine import Choice, Engine, Event, Observer
from verify.engines.reference.narration import in_words, listed
from verify.engines.reference.playout import MOST_MOVES, Dice, pick
from verify.engines.reference.visibility import is_seen, notice
from verify.language.faults import Fault
from verify.language.game import Game
from verify.language.names import id_of, words
from verify.language.pieces import Piece
from verify.model.actions import Action
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell, RowOf
from verify.results.trace import Step

SIGHT, ENDING = "sight", "ending"
_MOST_NAMED = 3

Both = tuple[StepResult, StepResult]


@dataclass(frozen=True)
class Parting:
    """What differs, and a sentence on it for each version."""

    kind: str
    ours: str
    theirs: str


class Witness(NamedTuple):
    case: Case
    """Of one setup."""
    actions: Sequence[Action]
    """Ours, up to the one with which they part."""
    parting: Parting


class WrongGuess(Exception):
    """Two fields that were taken for one with a new name hold different values."""

    def __init__(self, *names: str) -> None:
        self.names = frozenset(names)


class _NotingEngine(Engine):
    """Keeps the events of its latest move."""

    events: Sequence[Event] = ()

    def apply(self, state: Game, action: Action, observer: Observer | None = None) -> Game:
        self.events = events = list[Event]()
        return super().apply(state, action, events.append)


class SideBySide:
    def __init__(self, case: Case, heeds_sight: bool = True) -> None:
        self.case, self.matching = case, case.matching
        self.heeds_sight = heeds_sight and self.matching.has_secrets
        engine = _NotingEngine if self.heeds_sight else Engine
        self.ours = engine(self.matching.ours.model, case.ours)
        self.theirs = engine(self.matching.theirs.model, case.theirs)
        self._seats = range(case.ours.players)
        self._our_action = {theirs: ours for ours, theirs in self.matching.actions.items()}

    def step(self, at: Both | None, action: Action | None) -> tuple[Both, Parting | None]:
        """Make one of our legal moves in both. With none, start the game."""
        ours, theirs = (one.state for one in at) if at else (None, None)
        here = take_step(self.ours, ours, action)
        there = take_step(self.theirs, theirs, action and self.matching.actions[action])
        if here.fault or there.fault:
            fates = map(_fate, (here, there))
            return (here, there), None if here.fault and there.fault else Parting("fault", *fates)
        assert here.state and there.state
        wrong = [pair for pair in self.matching.spots.items() if self._differ(here, there, *pair)]
        parting = self._in_ending(here.state, there.state)
        if not parting and (sure := [it for it in wrong if it[0].part.name == it[1].part.name]):
            sure.sort(key=lambda pair: pair[0].name == "step")  # The others say more.
            told = (_contents(here.state, there.state, *pair) for pair in sure[:_MOST_NAMED])
            parting = Parting(_name(Difference.TABLE), *map(" ".join, zip(*told, strict=True)))
        parting = parting or self._in_play(here, there)
        if wrong and not parting:
            raise WrongGuess(*(spot.part.name for spot in wrong[0]))
        if self.heeds_sight and not parting:
            seen = self._in_sight_of_move(ours, theirs, action) if action else ()
            parting = next(iter(seen), None) or next(self._in_sight(here, there), None)
        return (here, there), parting

    def follow(self, actions: Iterable[Action], and_one_more: bool = False) -> Witness | None:
        """In a game that is legal as long as they do not part; and with any move after it."""
        made: list[Action] = []
        at, parting = self.step(None, None)
        for action in actions:
            if parting or action not in at[0].actions:
                break
            made.append(action)
            at, parting = self.step(at, action)
        for action in at[0].actions if and_one_more and not parting else ():
            if last := self.step(at, action)[1]:
                return Witness(self.case, [*made, action], last)
        return Witness(self.case, made, parting) if parting else None

    def random_games(self, seed: int, moves: int) -> Iterator[Witness | None]:
        """Whole games, until so many moves have been made."""
        number = 0
        while moves > 0:
            dice, made = Dice(seed, number), list[Action]()
            at, parting = self.step(None, None)
            while not parting and at[0].choices and len(made) < MOST_MOVES:
                made.append(pick(at[0].choices, dice))
                at, parting = self.step(at, made[-1])
            yield Witness(self.case, made, parting) if parting else None
            number, moves = number + 1, moves - (len(made) + 1) * self.ours.shape.width

    def _differ(self, here: StepResult, there: StepResult, ours: Spot, theirs: Spot) -> bool:
        a, b, sorts = ours.value_in(here.state), theirs.value_in(there.state), _sorts(ours, theirs)
        if isinstance(ours.part, Cell):
            return bool(their_value(*sorts, a) != b)
        cards = [their_value(*sorts, card) for card in a]
        return cards != list(b) and (
            isinstance(ours.part, RowOf) or Counter(cards) != Counter(list(b))
        )

    def _in_ending(self, ours: Game, theirs: Game) -> Parting | None:
        here, there = self.ours.ending(ours), self.theirs.ending(theirs)
        if here is there is None or self.matching.outcomes.get(here or "", "") == there:
            return None
        told = (f"The game is over: {id}." if id else "The game goes on." for id in (here, there))
        return Parting(ENDING, *told)

    def _in_play(self, here: StepResult, there: StepResult) -> Parting | None:
        choices = [Choice(self._our_action.get(one, one), weight) for one, weight in there.choices]
        choices.sort(key=lambda choice: choice.action.number)
        as_ours = there._replace(state=None, choices=choices)
        if not (kind := difference(self.ours, here._replace(state=None), as_ours)):
            return None
        if here.mover != there.mover:
            kind = Difference.MOVER
        return Parting(_name(kind), _told(kind, here, as_ours), _told(kind, as_ours, here))

    def _in_sight(self, here: StepResult, there: StepResult) -> Iterator[Parting]:
        for ours, theirs in self._hidden_spots:
            if not (held := _held(ours, here.state)):
                continue
            odd = [card for card in held if card in other_backs(ours.part, theirs.part)]
            for seat in self._seats:
                sees = is_seen(ours, here.state, seat), is_seen(theirs, there.state, seat)
                if sees[0] != sees[1]:
                    told = (f"Seat {seat} {'sees' if it else 'does not see'}" for it in sees)
                    names = zip(told, (ours.name, theirs.name), strict=True)
                    yield Parting(SIGHT, *(f"{verb} `{name}`." for verb, name in names))
                elif odd and not sees[0]:
                    yield _backs(seat, f"in `{ours.name}`", ours.part, theirs.part, odd[0])
        shown = self.ours.model.shows_mover, self.theirs.model.shows_mover
        if shown[0] != shown[1] and here.mover is not None and self._seats[1:]:
            who = ("Every seat sees" if it else "The others do not see" for it in shown)
            yield Parting(SIGHT, *(f"{it} that seat {here.mover} moves next." for it in who))

    def _in_sight_of_move(self, here: Any, there: Any, ours: Action) -> Iterator[Parting]:
        theirs = self.matching.actions[ours]
        parameters = self.matching.parameters(ours.move, theirs.move).items()
        for seat in self._seats:
            with suppress(Fault):  # In the seat of a chance move, which nothing else asks for.
                a, b = notice(self.ours, here, ours, seat), notice(self.theirs, there, theirs, seat)
                if bool(a) != bool(b):
                    verbs = ("notices" if it else "does not notice" for it in (a, b))
                    yield Parting(SIGHT, *(f"Seat {seat} {verb} this move." for verb in verbs))
                for (one, other), value in zip(parameters, ours.arguments, strict=True):
                    hides = a is Notice.BACKS and one.secret, b is Notice.BACKS and other.secret
                    if hides[0] != hides[1]:
                        verbs = ("does not see" if it else "sees" for it in hides)
                        told = (f"Seat {seat} {it} the {one.name} of this move." for it in verbs)
                        yield Parting(SIGHT, *told)
                    elif hides[0] and value in other_backs(one, other):
                        yield _backs(seat, "in this move", one, other, value)
            shown = [_revealed(engine, seat) for engine in (self.ours, self.theirs)]
            if not self._are_alike(*shown):
                said = (listed(map(in_words, it)) if it else "nothing" for it in shown)
                yield Parting(SIGHT, *(f"Seat {seat} is shown {it}." for it in said))

    def _are_alike(self, ours: Any, theirs: Any) -> bool:
        """Of revealed values. A bag is sorted by kind, and the kinds may have another order."""
        if isinstance(ours, tuple) and isinstance(theirs, tuple):
            if len(ours) != len(theirs):
                return False
            if all(map(self._are_alike, ours, theirs)):
                return True
            kinds = [self._kinds.get((type(one), one)) for one in ours]
            return (
                None not in kinds
                and Counter(kinds) == Counter(theirs)
                and all(map(_is_sorted, (ours, theirs)))
            )
        if isinstance(ours, Enum | Piece) and isinstance(theirs, Enum | Piece):
            return self._kinds.get((type(ours), ours)) is theirs or id_of(ours) == id_of(theirs)
        return bool(ours == theirs)

    @cached_property
    def _kinds(self) -> dict[tuple[type, Any], Any]:
        pairs = (pair for classes in self.matching.classes for pair in kinds_of(*classes).items())
        return {(type(ours), ours): theirs for ours, theirs in pairs}

    @cached_property
    def _hidden_spots(self) -> list[tuple[Spot, Spot]]:
        hidden = {*self.ours.shape.hidden, *self.theirs.shape.hidden}
        return [pair for pair in self.matching.spots.items() if hidden.intersection(pair)]


def _sorts(ours: Spot, theirs: Spot) -> tuple[Any, Any]:
    return ours.part.sort, theirs.part.sort


def _name(kind: Difference) -> str:
    return kind.name.lower()


def _fate(result: StepResult) -> str:
    return f"The game breaks down: {result.fault}." if result.fault else "It does not break down."


def _some(items: Sequence[str]) -> str:
    more = [f"{len(items) - _MOST_NAMED} more"] * (len(items) > _MOST_NAMED)
    return listed([*items[:_MOST_NAMED], *more])


def _contents(here: Game, there: Game, ours: Spot, theirs: Spot) -> tuple[str, str]:
    a, b = ours.value_in(here), theirs.value_in(there)
    if isinstance(ours.part, BagOf):
        kinds = kinds_of(ours.part.sort.of, theirs.part.sort.of)
        alike = {one: other for one, other in kinds.items() if a.count(one) == b.count(other)}
        a, b = _besides(a, alike), _besides(b, alike.values())
    else:
        a, b = (
            f"is {in_words(tuple(it) if isinstance(ours.part, RowOf) else it)}" for it in (a, b)
        )
    return f"`{ours.name}` {a}.", f"`{theirs.name}` {b}."


def _besides(bag: Any, alike: Iterable[Any]) -> str:
    shared = set(alike)
    counts = Counter(card for card in bag if card not in shared)
    own = _some([f"{count} × {words(card)}" for card, count in counts.items()])
    if len(bag) == counts.total():
        return f"holds {own}" if counts else "is empty"
    return f"holds {own if counts else 'nothing'} besides what both hold"


def _told(kind: Difference, one: StepResult, other: StepResult) -> str:
    if kind is Difference.MOVER:
        return "Chance moves next." if one.mover is None else f"Seat {one.mover} moves next."
    if kind is Difference.RESULT:
        winners = f"Seat{'s' * bool(one.winners[1:])} {listed(map(str, one.winners))}"
        result = f"{winners if one.winners else 'Nobody'} win{'s' * (not one.winners[1:])}"
        return f"{result}; the scores are {listed(map(str, one.scores))}."
    if kind is Difference.CHANCES:
        ours, theirs = one.chances, other.chances
        action = max(ours, key=lambda action: abs(ours[action] - theirs[action]))
        return f"The chance of `{Step.of(action)}` is {ours[action]}."
    for legal, illegal, verb in ((one, other, "Legal"), (other, one, "Not legal")):
        known = set(illegal.actions)
        if only := [f"`{Step.of(it)}`" for it in legal.actions if it not in known]:
            return f"{verb} next: {_some(only)}."
    raise AssertionError("two lists of moves that differ have a move that is in one alone")


def _held(spot: Spot, state: Game | None) -> list[Any]:
    """What there is to hide. All see that a zone is empty, or that a field has no piece."""
    value = spot.value_in(state)
    if not isinstance(spot.part, Cell):
        return list(value)
    return [] if face_down(spot.part, value) is None else [value]


def _backs(seat: int, where: str, ours: Any, theirs: Any, card: Any) -> Parting:
    backs = face_down(ours, card), face_down(theirs, their_value(ours.sort, theirs.sort, card))
    told = (f"Seat {seat} sees {words(card)} {where} as {back!r}." for back in backs)
    return Parting(SIGHT, *told)


def _revealed(engine: Any, seat: int) -> tuple[object, ...]:
    """In order. How the values are grouped into calls and arrays makes no difference."""

    def flat(values: Iterable[object]) -> Iterator[object]:
        for one in values:
            is_nested = isinstance(one, tuple) and any(isinstance(it, tuple) for it in one)
            yield from flat(one) if is_nested else [one]  # type: ignore[arg-type]

    calls = (one for event in engine.events for one in event.journal.revealed)
    return tuple(value for one in calls if seat in one.seats for value in flat(one.values))


def _is_sorted(cards: Sequence[Any]) -> bool:
    of: Any = type(cards[0])
    order = list(of)
    places = [order.index(card) for card in cards if card in order]
    return places == sorted(places)
