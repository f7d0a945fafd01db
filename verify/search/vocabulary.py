"""All that an expression can name, described for someone who has not read the model."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from typing import Any

from verify.compiler.lowering.grids import GridCode
from verify.language.claims import ClaimKind
from verify.language.faults import MODEL_ERRORS
from verify.language.fields import Setting, Unknown
from verify.language.game import Game
from verify.language.grids import Grid
from verify.language.names import id_of, kebab, summary
from verify.language.pieces import Piece, fields_of
from verify.language.sheet import Clause, Question
from verify.model.annotations import is_kind_class
from verify.model.model import Shape, class_members
from verify.model.structure import BagOf, Cell, ListOf, RecordOf, RowOf, Structure
from verify.search.names import BUILT_INS, GAME, MOVER, game_names, module_names
from verify.support.errors import ModelError

QUESTION, PROPERTY, BUILT_IN = "question", "property", "built-in"
MOST_LISTED = 30
MOST_CHARACTERS = 200
_OF_EVERY_GAME = {
    "scores": "a number for each seat",
    "seats": "all seats",
    "player_count": "the number of seats",
    "over": "a truth: whether the game has ended, or stopped for want of a rule",
    "score(seat)": "the seat's points so far",
    "left_of(seat)": "the next seat",
    "is_legal(move, *arguments)": "whether its guards allow a move, such as {game}.{move}",
    "weight_of(move, *arguments)": "the same as a number: a chance move's weight, or 0",
    GAME: "the game itself, to pass to a function or a property",
}
_READING = ("wins", "ended", "stopped", "reads")
"""The other methods of `Game` that only look at the state."""
Names = dict[str, str]


def vocabulary(shape: Shape) -> dict[str, Names]:
    """Each name with what it is, in groups. Names that the game's own would hide are left out."""
    model, own = shape.model, game_names(shape)
    for claim in (one for one in model.properties.values() if one.is_built_in):
        # The toolkit wrote it, and made up the names that it uses.
        own += claim.source.namespace.keys() - {claim.function.__name__}
    others = {name: one for name, one in module_names(model).items() if name not in own}
    classes = {name: one for name, one in others.items() if _has_kinds(one)}
    claims = {one.function: one for one in model.properties.values()}
    functions = {
        name: one for name, one in others.items() if inspect.isfunction(one) and _gives_a_value(one)
    }
    groups = {
        "field": {name: _field(name, part) for name, part in shape.structure.fields.items()},
        "part of a field": dict(_parts(shape.structure)),
        "setting or unknown": _scale(shape),
        "helper": _members(model.game, apart_from=Game),
        "in every game": _of_every_game(shape),
        "kind": {
            name: _kinds(name, of)
            for name, of in classes.items()
            if not issubclass(of, Question | Clause)
        },
        "constant": {name: _short(code) for name, one in others.items() if (code := _code(one))},
        "function": {
            _call(name, one): summary(one) or _result(one)
            for name, one in functions.items()
            if one not in claims
        },
        QUESTION: {
            name: _kinds(name, of) for name, of in classes.items() if issubclass(of, Question)
        },
        PROPERTY: {
            _call(name, one): claims[one].text
            for name, one in functions.items()
            if one in claims
            and not claims[one].moves
            and claims[one].kind is not ClaimKind.TERMINATES
        },
        BUILT_IN: {one.__name__: "as in Python" for one in BUILT_INS if one.__name__ in others},
    }
    return {title: names for title, names in groups.items() if names}


def _field(name: str, part: Structure) -> str:
    return _type_of(part) + f": {part.label}" * (part.label != name.replace("_", " "))


def _parts(part: Structure) -> Iterator[tuple[str, str]]:
    """What follows a dot: the fields and helpers of records, and the methods of zones and grids."""
    if isinstance(part, RecordOf):
        if part.name:
            fields = {name: _field(name, one) for name, one in part.fields.items()}
            for name, text in (fields | _members(part.of)).items():
                yield f"{part.of.__name__}.{name}", text
        for inner in part.fields.values():
            yield from _parts(inner)
    elif isinstance(part, ListOf):
        for name in GridCode.METHODS if part.is_grid else ():
            method = getattr(Grid, name)
            call = f"{part.container.__name__}.{_call(name, method, skip=1)}"
            yield call, summary(method) or _result(method)
        yield from _parts(part.item)
    elif isinstance(part, BagOf):
        yield "Bag.count(kind)", "its copies of a kind. Also len(bag), kind in bag, for kind in bag"
    elif isinstance(part, RowOf):
        yield "Row.count(kind)", "as for a bag. Also row[0] and row[-1], its first and last card"


def _scale(shape: Shape) -> Names:
    game = shape.model.game
    settings = {
        name: f"{shape.settings[kebab(name)]}: {one.about}"
        for name, one in class_members(game, Setting).items()
    }
    return settings | {
        name: f"a tuple of {len(shape.unknowns[kebab(name)].default)}: {one.about}"
        for name, one in class_members(game, Unknown).items()
    }


def _members(of: type, apart_from: type = object) -> Names:
    names = {}
    for name, member in class_members(of, object).items():
        if name.startswith("_") or hasattr(apart_from, name):
            continue
        if isinstance(member, property):
            names[name] = summary(member) or _result(member.fget)
        elif inspect.isfunction(member) and _gives_a_value(member):
            names[_call(name, member, skip=1)] = summary(member) or _result(member)
    return names


def _of_every_game(shape: Shape) -> Names:
    game, move = shape.model.game, next(iter(shape.model.moves.values())).run.__name__
    names = {
        name: text.format(game=game.__name__, move=move) for name, text in _OF_EVERY_GAME.items()
    }
    for name in _READING:
        method = getattr(game, name)
        names[_call(name, method, skip=1)] = summary(method) or summary(getattr(Game, name))
    if MOVER not in game_names(shape):
        names[MOVER] = f"only in a position: `{MOVER} = 1` or `{MOVER} = chance` says who is next"
    return names


def _has_kinds(of: Any) -> bool:
    """A base of other pieces lists none."""
    with suppress(NotImplementedError, ModelError, *MODEL_ERRORS):
        return is_kind_class(of) and len(of) > 0
    return False


def _kinds(name: str, of: Any) -> str:
    kinds = list(of)
    if issubclass(of, Enum):
        text = f"{name}.{_listed([one.name for one in kinds])}."
        parts = [one for one in ("value",) if all(isinstance(kind.value, int) for kind in kinds)]
    else:
        text = (
            f"{len(kinds):,} kinds, such as {_code(kinds[0]) or kinds[0]}. "
            f"In moves and positions: {_listed(list(map(id_of, kinds)))}."
        )
        parts = list(of.__match_args__)
    base = Enum if issubclass(of, Enum) else Piece
    if not issubclass(of, Question):
        own = _members(of, apart_from=base)
        parts += [one for one in own if one not in ("face", "tint", "back") and _is_own(of, one)]
    return text + f" Each has .{', .'.join(parts)}" * bool(parts)


def _is_own(of: type, call: str) -> bool:
    """Whether the model defines it, and not a base class of ours."""
    member = inspect.getattr_static(of, call.partition("(")[0])
    return not getattr(member, "fget", member).__module__.startswith("verify.")


def _listed(names: Sequence[str]) -> str:
    if len(names) > MOST_LISTED:
        names = [*names[: MOST_LISTED // 3], "…", names[-1]]
    return ", ".join(names)


def _code(value: object) -> str:
    """A constant as an expression writes it; nothing if an expression cannot work with it."""
    if value is None or isinstance(value, int | range):
        return repr(value)
    if isinstance(value, Enum):
        return "" if isinstance(value, Clause) else f"{type(value).__name__}.{value.name}"
    if isinstance(value, Mapping):
        pairs = [(_code(key), _code(item)) for key, item in value.items()]
        return f"{{{', '.join(map(': '.join, pairs))}}}" * all(map(all, pairs))
    if isinstance(value, Piece):
        codes = [_code(one) or repr(one) for one in fields_of(value)]
        return f"{type(value).__name__}({', '.join(codes)})"
    if isinstance(value, tuple | list | set | frozenset):
        codes = list(map(_code, value))
        in_order = codes if isinstance(value, tuple | list) else sorted(codes)
        return f"({', '.join(in_order)})" * all(codes)
    return ""


def _short(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…"


def _call(name: str, function: Any, skip: int = 0) -> str:
    return f"{name}({', '.join(list(inspect.signature(function).parameters)[skip:])})"


def _gives_a_value(function: Any) -> bool:
    is_move = hasattr(function, "move")
    return not is_move and function.__annotations__.get("return", int) not in (None, "None")


def _result(function: Any) -> str:
    """For want of a docstring."""
    result = getattr(function, "__annotations__", {}).get("return")
    known = {"int": "a number", "bool": "a truth", "Annotated": "a seat", "Seat": "a seat"}
    name = result if isinstance(result, str) else getattr(result, "__name__", "")
    return known.get(name, name and f"a {name}")


def _type_of(part: Structure) -> str:
    match part:
        case Cell(sort=sort):
            kind = "Seat" if sort.is_seat else sort.of.__name__
            span = f" from {sort.low} to {sort.high}" if kind == "int" else ""
            return f"{kind}{span}{' | None' if sort.optional else ''}"
        case BagOf() | RowOf():
            return f"{'Bag' if isinstance(part, BagOf) else 'Row'}[{part.sort.of.__name__}]"
        case ListOf(item=ListOf(item=item)) if part.is_grid:
            return f"{part.container.__name__}[{_type_of(item)}]"
        case ListOf():
            keys = f"{part.keys.of.__name__}, " if part.keys else ""
            return f"{part.container.__name__}[{keys}{_type_of(part.item)}]"
        case RecordOf():
            return f"{part.of.__name__}({', '.join(part.fields)})"
