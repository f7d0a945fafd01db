"""`verify show`: list the games, or describe one."""

import inspect
from collections.abc import Callable
from typing import Any

import click

from verify.cli import broken, options
from verify.cli.options import json_option, setup_options, workspace
from verify.cli.output import Status, print_json, print_table, say
from verify.language.claims import ClaimKind
from verify.language.game import Game
from verify.language.names import summary
from verify.model.choice import SetupChoice
from verify.model.members import Property
from verify.model.model import Model, Shape, class_members
from verify.model.structure import BagOf, Cell, ListOf, RecordOf, RowOf, Structure
from verify.model.workspace import Workspace
from verify.results.scope import span_of
from verify.support.errors import VerifyError


@click.command("show")
@click.argument("game", required=False)
@setup_options
@json_option
def command(game: str | None, wanted: SetupChoice, as_json: bool) -> Status:
    """List the games, or describe one.

    A game's description has its clauses, questions, moves and endings, and the names that an
    expression can use.
    """
    games = workspace()
    if game is None:
        return _list(games, as_json)
    model = games.load(game)
    described = _describe(model.shape(options.checked_setup(model, wanted)))
    if as_json:
        print_json(described)
    else:
        _print(described)
    return Status.OK


def _list(games: Workspace, as_json: bool) -> Status:
    models: list[Model] = []
    errors: dict[str, VerifyError] = {}
    for id in games.games:
        try:
            models.append(games.load(id))
        except VerifyError as error:
            errors[id] = error
    rows = (
        (m.id, m.title, span_of(m.game.players), len(m.clauses), len(m.questions)) for m in models
    )
    if as_json:
        print_json({"games": [model.id for model in models]} | broken.as_json(errors))
    elif models or not errors:
        print_table(("game", "title", "players", ">clauses", ">questions"), rows)
    broken.tell(errors)
    return Status.WRONG_CALL if errors else Status.OK


def _describe(shape: Shape) -> dict[str, Any]:
    model = shape.model
    return {
        "game": model.id,
        "title": model.title,
        "source": model.game.source,
        "players": list(model.game.players),
        "clauses": [
            {"id": id, "text": one.text, "place": one.place, "outside": one.outside or None}
            for id, one in model.clauses.items()
        ],
        "endings": list(model.endings),
        "ending_texts": {id: one.text for id, one in model.endings.items()},
        "questions": [
            {
                "id": id,
                "kind": question.about().kind.value,
                "text": question.about().text,
                "options": list(model.options(id)),
            }
            for id, question in model.questions.items()
        ],
        "moves": [
            {"id": id, "kind": move.kind.value, "parameters": list(move.parameters)}
            for id, move in model.moves.items()
        ],
        "properties": [
            {"id": id, "kind": _kind_of(one, model), "text": one.text}
            for id, one in model.properties.items()
        ],
        "settings": [
            {
                "id": id,
                "value": shape.settings[id],
                "low": it.low,
                "high": it.high,
                "text": it.about,
            }
            for id, it in model.settings.items()
        ],
        "variants": {name: dict(preset) for name, preset in model.game.variants.items()},
        "unknowns": [
            {"id": id, "default": list(one.default), "allowed": str(one), "text": one.about}
            for id, one in shape.unknowns.items()
        ],
        "policies": ["random", *model.policies],
        "names": _names(shape),
    }


def _kind_of(claim: Property, model: Model) -> str:
    if claim.kind is ClaimKind.ACROSS and len(claim.moves) < len(model.moves):
        return f"across {', '.join(move.id for move in claim.moves)}"
    return claim.kind.value


def _names(shape: Shape) -> dict[str, str]:
    """What an expression can name, and what each is."""
    names = {name: _type_of(part) for name, part in shape.structure.fields.items()}
    names |= {"scores": "a number for each seat", "seats": "all seats", "over": "a truth"}
    game = shape.model.game
    for name, member in class_members(game, object).items():
        if hasattr(Game, name) and name not in ("score", "wins", "ended"):
            continue
        if isinstance(member, property):
            names[name] = summary(member)
        elif inspect.isfunction(member) and _gives_a_value(member):
            parameters = ", ".join(list(inspect.signature(member).parameters)[1:])
            names[f"{name}({parameters})"] = summary(member)
    return names


def _gives_a_value(function: Callable[..., Any]) -> bool:
    is_public = not function.__name__.startswith("_") and not hasattr(function, "move")
    return is_public and function.__annotations__.get("return", int) not in (None, "None")


def _type_of(part: Structure) -> str:
    match part:
        case Cell(sort=sort):
            kind = "Seat" if sort.is_seat else sort.of.__name__
            span = f" from {sort.low} to {sort.high}" if kind == "int" else ""
            return f"{kind}{span}{' | None' if sort.optional else ''}"
        case BagOf() | RowOf():
            return f"{'Bag' if isinstance(part, BagOf) else 'Row'}[{part.sort.of.__name__}]"
        case ListOf():
            keys = f"{part.keys.of.__name__}, " if part.keys else ""
            return f"{part.container.__name__}[{keys}{_type_of(part.item)}]"
        case RecordOf():
            return f"{part.of.__name__}({', '.join(part.fields)})"


def _print(game: dict[str, Any]) -> None:
    say(f"{game['title']} ({game['game']}), for {span_of(game['players'])} players", "bold")
    say(f"{game['source']}\n" if game["source"] else "")
    tables: dict[tuple[str, ...], list[tuple[object, ...]]] = {
        ("clause", "text", "place"): [(c["id"], c["text"], c["place"]) for c in game["clauses"]],
        ("question", "kind", "asks", "options, baseline first"): [
            (q["id"], q["kind"], q["text"], "\n".join(q["options"])) for q in game["questions"]
        ],
        ("move", "kind", "parameters"): [
            (m["id"], m["kind"], ", ".join(m["parameters"])) for m in game["moves"]
        ],
        ("ending", "text"): list(game["ending_texts"].items()),
        ("property", "kind", "text"): [tuple(p.values()) for p in game["properties"]],
        ("setting", ">value", ">from", ">to", "text"): [
            tuple(s.values()) for s in game["settings"]
        ],
        ("unknown", "default", "allowed", "text"): [tuple(u.values()) for u in game["unknowns"]],
        ("name in expressions", "what it is"): list(game["names"].items()),
    }
    for columns, rows in tables.items():
        if rows:
            print_table(columns, rows)
    if not game["properties"]:
        say("It has no properties of its own.")
    say(f"Variants: {', '.join(game['variants']) or 'none'}")
    say(f"Policies: {', '.join(game['policies'])}")
