"""A position that is typed in, and the search for a real game that reaches it.

No state is ever arranged by hand. So whatever the position leaves out is filled in by the rules
themselves, and each trace that goes on from it replays from the set-up.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from verify.engines.reference.monitor import triggers
from verify.engines.reference.narration import sentence
from verify.engines.reference.replay import Replay, replay
from verify.language.moves import MoveKind
from verify.language.names import kebab, printable
from verify.model.members import Move
from verify.model.spots import Spot, spots_of
from verify.model.structure import Cell, RowOf, snapshot
from verify.results.trace import Trace
from verify.search.expression import Expression, ExpressionError
from verify.search.find import Finding
from verify.search.goals import Goal
from verify.search.names import GAME, MOVER, game_names
from verify.search.reaching import reach
from verify.search.typed_values import (
    ANY,
    Content,
    is_field,
    read_contents,
    refuse_beyond_the_box,
)
from verify.support.errors import VerifyError
from verify.support.jobs import Progress, no_progress

MOST_PARTS = 500
MOST_CONDITIONS = 30
SECONDS = 60
_EQUATION = re.compile(r"([^=!<>]+)=(?!=)([^=]*)")


class Unreached(VerifyError):
    """No game was found, and none was ruled out."""

    def __init__(self, message: str, nearest: Trace) -> None:
        super().__init__(message)
        self.nearest = nearest


class _Demand(NamedTuple):
    text: str
    code: str
    is_distance: bool = False
    """If so, the code gives a number that is 0 where the demand is met. Else it gives a truth."""

    @property
    def condition(self) -> str:
        return f"({self.code}){' == 0' * self.is_distance}"


class TypedPosition:
    """Values of fields, and other conditions, that are to hold at rest after `start`."""

    def __init__(self, start: Replay, parts: Sequence[str]) -> None:
        self.start, self.shape = start, start.engine.shape
        self._constants: dict[str, Any] = {}
        self._contents: dict[Spot, Content] = {}
        self._mover: list[int | None] = []
        if len(parts) > MOST_PARTS:
            raise VerifyError(f"A position has at most {MOST_PARTS} parts.")
        self._demands = [self._demand(part) for part in parts]
        if sum(not one.is_distance for one in self._demands) > MOST_CONDITIONS:
            raise VerifyError(f"A position has at most {MOST_CONDITIONS} expressions.")
        refuse_beyond_the_box(self.shape, start.engine.setup, list(self._contents.values()))

    def reach(self, seed: int = 0, progress: Progress = no_progress) -> Replay:
        """A game that goes on from the start, and ends in the position."""
        goal, run = self._goal(), self.start
        if goal.reached(run, len(run.actions)) is None:
            named = (one for content in self._contents.values() for one in content.items)
            cards = {one for one in named if not isinstance(one, int | None)}
            found = reach(run, goal, cards, SECONDS, seed, progress)
            if not found.traces:
                raise self._failure(found)
            run = replay(self.shape.model, found.traces[0])
        self._require_mover(run)
        return run

    def filled_in(self, run: Replay) -> list[Spot]:
        """What the game has changed since the start, and the position does not give in full."""
        given = {
            spot.path
            for spot, items, *more in self._contents.values()
            if not any(more) and ANY not in items
        }
        return [
            spot
            for spot in spots_of(self.shape.structure)
            if spot.path not in given
            and snapshot(spot.part, spot.value_in(run.states[-1]))
            != snapshot(spot.part, spot.value_in(self.start.states[-1]))
        ]

    def _goal(self) -> Goal:
        distances = [f"{one.code}, " for one in self._demands if one.is_distance]
        conditions = [f"sum(({''.join(distances)})) == 0"] * bool(distances)
        conditions += [one.condition for one in self._demands if not one.is_distance]
        automatic = (m for m in self.shape.model.moves.values() if m.kind is MoveKind.AUTOMATIC)
        is_due = "".join(f"{self._is_legal(move)}, " for move in automatic)
        at_rest = [f"not any(({is_due}))"] * bool(is_due)
        typed = self._goal_of(" and ".join(conditions))
        return replace(self._goal_of(" and ".join(conditions + at_rest)), hint=typed.distance)

    def _goal_of(self, code: str) -> Goal:
        claim = Expression(self.shape, code, self._constants, is_generated=True).claim
        return Goal(self.shape, "the position", claim)

    def _demand(self, text: str) -> _Demand:
        try:
            return self._read(text)
        except VerifyError as error:
            shown = "" if isinstance(error, ExpressionError) else f" '{text[:60]}'"
            raise VerifyError(printable(f"In the position{shown}: {error}")) from error

    def _read(self, text: str) -> _Demand:
        code = text
        if equation := _EQUATION.fullmatch(text):
            left, right = (side.strip() for side in equation.groups())
            if is_field(self.shape, left):
                contents = read_contents(self.shape, left, right)
                terms = "".join(f"{self._distance(one)}, " for one in contents)
                return _Demand(text, f"sum((0, {terms}))", is_distance=True)
            if kebab(left) == MOVER and MOVER not in game_names(self.shape):
                return _Demand(text, self._is_to_move(right))
            code = f"{left} == {f'({right})' if ',' in right else right}"
        assert Expression(self.shape, code).claim
        return _Demand(text, code)

    def _distance(self, content: Content) -> str:
        """A wrong card counts beside a missing one, since it has to leave again."""
        spot, items, more_before, more_after = content
        if self._contents.setdefault(spot, content) != content:
            raise VerifyError(f"{spot.name} is given two values. Keep one.")
        part, place = spot.part, self._place(spot)
        if isinstance(part, Cell):
            [value], sort = items, part.sort
            if sort.of is int and not (sort.is_seat or sort.optional):
                return f"abs({place} - {value})"
            differs = f"({place} != {self._constant(value)})"
            return f"{differs} * (1 + ({place} is not None))" if sort.optional else f"int{differs}"
        terms = [
            f"3 * max(0, {copies} - {place}.count({self._constant(kind)}))"
            for kind, copies in Counter(items).items()
            if kind != ANY
        ]
        surplus = f"len({place}) - {len(items)}"
        if more_before or more_after:
            terms.append(f"max(0, -({surplus}))")
        else:
            terms.append(f"abs({surplus})" if ANY in items else surplus)
        if isinstance(part, RowOf):
            for at, kind in enumerate(items, -len(items) if more_before else 0):
                if kind != ANY:
                    is_taken = f"len({place}) >= {max(at + 1, -at)}"
                    is_wrong = f"{place}[{at}] != {self._constant(kind)}"
                    terms.append(f"(6 * ({is_wrong}) if {is_taken} else 1)")
        return f"sum(({', '.join(terms)},))"

    def _place(self, spot: Spot) -> str:
        keys = iter(spot.keys)
        return GAME + "".join(
            f".{step}" if isinstance(step, str) else f"[{self._constant(next(keys))}]"
            for step in spot.path
        )

    def _constant(self, value: object) -> str:
        if value is None or isinstance(value, int):
            return repr(value)
        self._constants[name := f"typed_{len(self._constants)}"] = value
        return name

    def _is_to_move(self, who: str) -> str:
        number = re.fullmatch(r"(?:seat\s*)?(\d{1,9})|chance", who.lower())
        if not number:
            raise VerifyError(f"The {MOVER} is the number of a seat, or `chance`.")
        seat = None if number[1] is None else int(number[1])
        self.shape.require_seat(seat)
        self._mover.append(seat)
        kind = MoveKind.CHANCE if seat is None else MoveKind.DECISION
        moves = [m for m in self.shape.model.moves.values() if m.kind is not MoveKind.AUTOMATIC]
        ways = ["False"]
        for move in (one for one in moves if one.kind is kind):
            tests = [f"not {GAME}.over"]
            if move.during is not None:
                tests.append(f"{GAME}.step in ({', '.join(map(self._constant, move.during))},)")
            if seat is not None and move.is_simultaneous:
                tests += [f"{'not ' * (at < seat)}{GAME}.{move.by}({at})" for at in range(seat + 1)]
            elif seat is not None:
                tests.append(f"{GAME}.{move.by} == {seat}")
            # Asking the guards is dear, and needed only where the step does not tell who moves.
            has_subset = any(one.is_subset for one in self.shape.parameters[move])
            if any(_are_rivals(move, other) for other in moves) and not has_subset:
                tests.append(self._is_legal(move))
            ways.append(" and ".join(tests))
        return f"any(({', '.join(ways)},))"

    def _is_legal(self, move: Move) -> str:
        """With any arguments."""
        sorts = [one.sort for one in self.shape.parameters.get(move, ())]
        names = [f"argument_{at}" for at in range(len(sorts))]
        test = f"{GAME}.is_legal({', '.join([self._constant(move.run), *names])})"
        for name, sort in zip(names, sorts, strict=True):
            values = sort.codes if sort.of is int else sort.of
            is_listed = sort.optional or sort.of is bool
            among = self._constant(tuple(map(sort.decode, sort.codes)) if is_listed else values)
            test = f"any({test} for {name} in {among})"
        return test

    def _require_mover(self, run: Replay) -> None:
        engine, state = run.engine, run.states[-1]
        if (
            self._mover
            and not run.fault
            and engine.mover(state, engine.legal(state)) != self._mover[0]
        ):
            fix = "Give the fields that say whose turn it is instead."
            raise VerifyError(f"In this game the {MOVER} cannot be searched for. {fix}")

    def _failure(self, found: Finding) -> VerifyError:
        model, after = self.shape.model, " after these moves" * bool(self.start.actions)
        if found.status == "impossible":
            named = set(re.findall(r"[\w-]+", found.reason.partition(" from ")[2]))
            rules = [f"  {id}: {one.text}" for id, one in model.properties.items() if id in named]
            first = f"No game reaches this position{after}: {found.reason}."
            return VerifyError("\n".join([first, *rules]))
        first = f"No game was found that reaches this position{after}, though there may be one."
        assert found.nearest
        run = replay(model, found.nearest)
        missed = "; ".join(itertools.islice(self._missed(run), 10))
        message = f"{first} {sentence(found.reason)}\nThe nearest game misses: {missed}"
        return Unreached(printable(message), found.nearest)

    def _missed(self, run: Replay) -> Iterator[str]:
        for one in self._demands:
            claim = self._goal_of(one.condition).claim
            if claim and not triggers(claim, run.events[len(run.states) - 1][-1]):
                yield one.text


def _are_rivals(move: Move, other: Move) -> bool:
    """Whether the two have a step in common, but not their mover."""
    is_at_once = move.during is None or other.during is None or set(move.during) & set(other.during)
    is_luck = move.kind is other.kind is MoveKind.CHANCE
    return bool(is_at_once) and not is_luck and (move.kind, move.by) != (other.kind, other.by)
