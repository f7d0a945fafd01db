"""A model's moves and properties, read from their decorators."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any

from verify.language.audiences import EVERYONE, OTHERS, TEAM
from verify.language.claims import ClaimKind, ClaimMark, Evidence
from verify.language.fields import require_audience
from verify.language.game import Game, Unruled
from verify.language.moves import Among, MoveKind, MoveMark, draw, pick, weight
from verify.language.names import kebab, summary
from verify.language.sheet import Clause, Question
from verify.model.audiences import Audience, move_audience
from verify.model.source import Source, compiled, guard_calls, guard_of, in_seat_order, source_of
from verify.support.errors import Location, ModelError

BLANK = re.compile(r"\{(\w+)\}")
"""In a move's docstring: `{actor}`, a parameter, or a field or property of the game."""


@dataclass(frozen=True, eq=False)
class Move:
    id: str
    kind: MoveKind
    by: str | None
    during: tuple[Enum, ...] | None
    among: Among
    cites: tuple[Clause, ...]
    narration: str
    parameters: tuple[str, ...]
    source: Source
    guard_source: Source
    own_guard_source: Source
    """For a simultaneous choice, without the part that takes the seats in their order."""
    seen_by: Audience
    """Who sees its secret parameters."""
    noticed_by: Audience
    is_simultaneous: bool

    @property
    def run(self) -> Callable[..., None]:
        function: Callable[..., None] = self.source.function
        return function

    def make(self, game: Game, *arguments: object) -> None:
        with suppress(Unruled):
            self.run(game, *arguments)

    @cached_property
    def guard(self) -> Callable[..., int]:
        """`guard(game, *arguments)` is the move's weight there, and 0 if it is illegal."""
        return compiled(self.guard_source)

    @cached_property
    def own_guard(self) -> Callable[..., int]:
        return compiled(self.own_guard_source)

    @property
    def can_go_unnoticed(self) -> bool:
        return self.noticed_by.declared is not EVERYONE

    @property
    def wording(self) -> str:
        """Its narration, or what stands for one. A silent automatic step has none."""
        plain = " ".join(["{actor}:", self.id, *(f"{{{name}}}" for name in self.parameters)])
        return self.narration or ("" if self.kind is MoveKind.AUTOMATIC else plain)

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        """Those that it cites, and those that its guards name."""
        calls = (call for _, call in guard_calls(self.source, self.source.tree))
        given = (one for call in calls for one in (*call.args, *(k.value for k in call.keywords)))
        named = (one for one in map(self.source.resolve, given) if isinstance(one, Clause))
        return tuple(dict.fromkeys((*self.cites, *named)))

    @property
    def where(self) -> Location:
        return self.source.where


@dataclass(frozen=True, eq=False)
class Property:
    id: str
    text: str
    kind: ClaimKind
    source: Source
    cites: tuple[Clause, ...] = ()
    needs: Evidence = Evidence.WITNESSED
    using: "tuple[Property, ...]" = ()
    unless: tuple[Question, ...] = ()
    """The options outside its scope."""
    moves: tuple[Move, ...] = ()
    """For a property of steps, the moves that it speaks of."""
    arguments: tuple[str, ...] = ()
    """The parameters of those moves that its function takes after `before` and `after`."""
    under: tuple[Question, ...] = ()
    variant: str | None = None
    is_lemma: bool = False
    hint: Source | None = None
    is_built_in: bool = False

    @property
    def function(self) -> Callable[..., Any]:
        function: Callable[..., Any] = self.source.function
        return function

    @property
    def is_goal(self) -> bool:
        """Whether it asks for a witness, and not for the absence of one."""
        return self.kind in (ClaimKind.POSSIBLE, ClaimKind.CAN_LOOP)

    @property
    def where(self) -> Location:
        return self.source.where

    def covers(self, readings: Mapping[str, str]) -> bool:
        """Whether games under these readings, one for every question, are in its scope."""
        return not any(readings[option.about().id] == option.id for option in self.unless)


def plain_parameters(source: Source) -> tuple[str, ...]:
    signature = source.tree.args
    if signature.vararg or signature.kwarg or signature.kwonlyargs or signature.posonlyargs:
        raise ModelError(source.where, "only plain parameters are allowed", "drop the * or /.")
    return tuple(argument.arg for argument in signature.args)


def read_move(function: Any, mark: MoveMark) -> Move:
    source = source_of(function)
    parameters = plain_parameters(source)[1:]
    if mark.kind is MoveKind.AUTOMATIC and parameters:
        fix = "make it a @decision or a @chance."
        raise ModelError(source.where, "an automatic step cannot have parameters", fix)
    for called, call in guard_calls(source, source.tree):
        if (called is weight or called is draw) and mark.kind is not MoveKind.CHANCE:
            fix = "use require(…)." if called is weight else "use pick(…)."
            raise ModelError(source.at(call), "only a chance move has a weight", fix)
        if called is pick and mark.kind is MoveKind.CHANCE:
            fix = "use draw(…), which counts the copies."
            raise ModelError(source.at(call), "pick would make all kinds equally likely", fix)
    for name in mark.among:
        if name not in parameters:
            reason = f"among= names '{name}', which is no parameter of this move"
            raise ModelError(source.where, reason, "use the parameter's name.")
    guard = own_guard = guard_of(source)
    if mark.is_simultaneous:
        if not parameters or not str(mark.by).isidentifier():
            fix = (
                'write `@simultaneous(by="must_choose", …)` over `def choose(self, seat: Seat, …)`.'
            )
            raise ModelError(source.where, "this choice does not say whose it is", fix)
        guard = in_seat_order(guard, str(mark.by))
    terms = dict(vars(mark))
    for name in ("seen_by", "noticed_by"):
        require_audience(name, terms[name], source.where)
        terms[name] = move_audience(terms[name], parameters, source.where)
        if mark.by is None and terms[name].declared in (OTHERS, TEAM):
            raise ModelError(source.where, f"{name} needs the move's seat", "name it with by=.")
    return Move(
        id=kebab(function.__name__),
        narration=summary(function),
        parameters=parameters,
        source=source,
        guard_source=guard,
        own_guard_source=own_guard,
        **terms,
    )


def refuse_swapped_parameters(rating: Any, move: Move) -> None:
    """A rating gets the move's arguments by position."""
    names = rating.__code__.co_varnames[1 : rating.__code__.co_argcount]
    for name, own in zip(names, move.parameters, strict=False):
        if name != own and name in move.parameters:
            fix = f"take ({', '.join(('game', *move.parameters))}), in this order."
            raise ModelError(Location.of(rating), f"{name} would be given the move's {own}", fix)


def read_properties(functions: Iterable[Any], moves: Mapping[str, Move]) -> dict[str, Property]:
    """The marked functions as properties, each after the ones that it uses."""
    read: dict[Any, Property] = {}

    def visit(function: Any) -> Property:
        if function not in read:
            mark, source = function.claim, source_of(function)
            if not all(map(is_property, mark.using)):
                fix = "name functions that are marked @always, @lemma or the like."
                raise ModelError(source.where, "using= takes properties", fix)
            using = tuple(map(visit, mark.using))
            read[function] = _read_property(source, mark, using, moves)
        return read[function]

    properties: dict[str, Property] = {}
    for function in functions:
        visit(function)
    for one in read.values():
        if properties.setdefault(one.id, one) is not one:
            raise ModelError(one.where, f"two properties are called {one.id}", "rename one.")
    return properties


def is_property(value: object) -> bool:
    return inspect.isfunction(value) and isinstance(getattr(value, "claim", None), ClaimMark)


def _read_property(
    source: Source, mark: ClaimMark, using: tuple[Property, ...], known: Mapping[str, Move]
) -> Property:
    ids = [kebab(getattr(function, "__name__", "")) for function in mark.moves]
    if not all(one in known for one in ids):
        fix = "name moves of the game, like @across(MyGame.deal, cites=…)."
        raise ModelError(source.where, "this property names something that is not a move", fix)
    moves = tuple(known[one] for one in ids)
    if mark.kind is ClaimKind.ACROSS and not moves:
        moves = tuple(known.values())
    parameters = plain_parameters(source)
    arguments = parameters[2:]
    fits = len(parameters) >= 2 if moves else len(parameters) == 1
    if not fits or any(name not in move.parameters for move in moves for name in arguments):
        fix = "take (before, after), then parameters of the move." if moves else "take (game)."
        raise ModelError(source.where, "this property has the wrong parameters", fix)
    if moves and (parameters[0] == "after" or parameters[1] == "before"):
        reason = "the state before the step comes first, whatever it is called"
        raise ModelError(source.where, reason, "take (before, after).")
    if len(set(map(type, mark.under))) < len(set(mark.under)):
        reason = "under= names two options of one question, and a game is played by one"
        raise ModelError(source.where, reason, "write a property for each.")
    for used in using:
        if used.is_goal or used.kind is ClaimKind.TERMINATES:
            reason = f"{used.id} is not something that a proof can assume"
            raise ModelError(source.where, reason, "take it out of using=.")
        if missing := [option for option in used.unless if option not in mark.unless]:
            reason = f"{used.id} does not hold under {missing[0].reading}, so it cannot be assumed"
            raise ModelError(source.where, reason, "add that option to unless=, or drop the lemma.")
    name = source.function.__name__
    text = summary(source.function) or name.replace("_", " ").capitalize() + "."
    hint = source_of(mark.hint) if mark.hint else None
    terms = {**vars(mark), "using": using, "moves": moves, "hint": hint}
    return Property(id=kebab(name), text=text, arguments=arguments, source=source, **terms)
