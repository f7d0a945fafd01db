"""`show`: list the games, or describe one."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from verify.api.arguments import checked
from verify.api.chosen import ChosenGame, ChosenGames
from verify.api.page import Page
from verify.api.result import Result, Status, broken_as_json, broken_in_words
from verify.language.claims import ClaimKind
from verify.language.game import Game
from verify.language.names import kebab, summary
from verify.language.sheet import Clause, Ending, Question
from verify.model.members import Move, Property
from verify.model.model import Model, Shape, class_members
from verify.model.structure import BagOf, Cell, ListOf, RecordOf, RowOf, Structure
from verify.model.unknowns import UnknownRange
from verify.results.broken import Broken, noting
from verify.results.scope import span_of


@dataclass(frozen=True, repr=False)
class ListResult(Result):
    _models: list[Model]
    games: list[str]
    broken: Broken

    @property
    def exit_status(self) -> Status:
        return Status.of(broken=self.broken)

    def _json(self) -> dict[str, Any]:
        return {"games": self.games} | broken_as_json(self.broken)

    def write(self, page: Page) -> None:
        rows = [
            (one.id, one.title, span_of(one.game.players), len(one.clauses), len(one.questions))
            for one in self._models
        ]
        if rows or not self.broken:
            page.table(("game", "title", "players", ">clauses", ">questions"), rows)

    def complaints(self) -> list[str]:
        return broken_in_words(self.broken)


@dataclass(frozen=True, repr=False)
class ShowResult(Result):
    """The model's own objects, by id."""

    _shape: Shape
    game: str
    title: str
    source: str
    players: range
    clauses: Mapping[str, Clause]
    endings: Mapping[str, Ending]
    questions: Mapping[str, type[Question]]
    moves: Mapping[str, Move]
    properties: Mapping[str, Property]
    settings: Mapping[str, int]
    variants: Mapping[str, Mapping[str, int]]
    """The settings of each, at the chosen player count."""
    unknowns: Mapping[str, UnknownRange]
    policies: list[str]
    names: dict[str, str]
    """What an expression can name, and what each is."""

    def _json(self) -> dict[str, Any]:
        model = self._shape.model
        return {
            "game": self.game,
            "title": self.title,
            "source": self.source,
            "players": list(self.players),
            "clauses": [
                {"id": id, "text": one.text, "place": one.place, "outside": one.outside or None}
                for id, one in self.clauses.items()
            ],
            "endings": list(self.endings),
            "ending_texts": {id: one.text for id, one in self.endings.items()},
            "questions": [
                {
                    "id": id,
                    "kind": question.about().kind.value,
                    "text": question.about().text,
                    "options": list(model.options(id)),
                }
                for id, question in self.questions.items()
            ],
            "moves": [
                {"id": id, "kind": move.kind.value, "parameters": list(move.parameters)}
                for id, move in self.moves.items()
            ],
            "properties": [
                {"id": id, "kind": _kind_of(one, model), "text": one.text}
                for id, one in self.properties.items()
            ],
            "settings": [
                {
                    "id": id,
                    "value": self.settings[id],
                    "low": it.low,
                    "high": it.high,
                    "text": it.about,
                }
                for id, it in model.settings.items()
            ],
            "variants": {name: dict(preset) for name, preset in self.variants.items()},
            "unknowns": [
                {"id": id, "default": list(one.default), "allowed": str(one), "text": one.about}
                for id, one in self.unknowns.items()
            ],
            "policies": self.policies,
            "names": self.names,
        }

    def write(self, page: Page) -> None:
        _print(page, self._json(), _variants_in_words(self._shape.model))


@checked
def show(self: ChosenGame) -> ShowResult:
    """The game's clauses, questions, moves and endings, and the names for expressions."""
    shape = (model := self.model).shape(self.setup())
    return ShowResult(
        shape,
        model.id,
        model.title,
        model.game.source,
        model.game.players,
        model.clauses,
        model.endings,
        model.questions,
        model.moves,
        model.properties,
        shape.settings,
        {name: model.preset(name, shape.players) for name in model.game.variants},
        shape.unknowns,
        ["random", *model.policies],
        _names(shape),
    )


@checked
def list_games(self: ChosenGames) -> ListResult:
    """The games that load, and the error of each other."""
    models: list[Model] = []
    broken: Broken = {}
    for id in self.ids(may_be_empty=True):
        with noting(broken, id):
            models.append(self.workspace.load(id))
    return ListResult(models, [model.id for model in models], broken)


def _kind_of(claim: Property, model: Model) -> str:
    if claim.kind is ClaimKind.ACROSS and len(claim.moves) < len(model.moves):
        return f"across {', '.join(move.id for move in claim.moves)}"
    return claim.kind.value


def _names(shape: Shape) -> dict[str, str]:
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
        case ListOf(item=ListOf(item=item)) if part.is_grid:
            return f"{part.container.__name__}[{_type_of(item)}]"
        case ListOf():
            keys = f"{part.keys.of.__name__}, " if part.keys else ""
            return f"{part.container.__name__}[{keys}{_type_of(part.item)}]"
        case RecordOf():
            return f"{part.of.__name__}({', '.join(part.fields)})"


def _variants_in_words(model: Model) -> str:
    def values(given: int | Mapping[int, int]) -> str:
        if not isinstance(given, Mapping):
            return str(given)
        counts = model.game.players
        return f"{'/'.join(str(given[n]) for n in counts)} for {span_of(counts)} players"

    return ", ".join(
        f"{name} ({', '.join(f'{kebab(id)}={values(it)}' for id, it in preset.items())})"
        for name, preset in model.game.variants.items()
    )


def _print(page: Page, game: dict[str, Any], variants: str) -> None:
    page.say(f"{game['title']} ({game['game']}), for {span_of(game['players'])} players", "bold")
    page.say(f"{game['source']}\n" if game["source"] else "")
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
            page.table(columns, rows)
    if not game["properties"]:
        page.say("It has no properties of its own.")
    page.say(f"Variants: {variants or 'none'}")
    page.say(f"Policies: {', '.join(game['policies'])}")
