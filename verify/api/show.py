"""`show`: list the games, or describe one."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from verify.api.arguments import checked
from verify.api.chosen import ChosenGame, ChosenGames
from verify.api.page import Page
from verify.api.result import Result, Status, broken_as_json, broken_in_words
from verify.language.claims import ClaimKind
from verify.language.names import kebab
from verify.language.sheet import Clause, Ending, Question
from verify.model.members import Move, Property
from verify.model.model import Model, Shape
from verify.model.unknowns import UnknownRange
from verify.players.policies import policy_names
from verify.results.broken import Broken, noting
from verify.results.scope import span_of
from verify.search.vocabulary import BUILT_IN, PROPERTY, QUESTION, vocabulary

_ON_ONE_LINE = {
    QUESTION: "Questions, whose options are written like Question.AN_OPTION",
    PROPERTY: "Properties",
    BUILT_IN: "From Python",
}
"""Groups of names that are described above, or need no description."""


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
    name_groups: dict[str, list[str]]
    """The same names, by what they are."""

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
            "name_groups": self.name_groups,
        }

    def write(self, page: Page) -> None:
        _print(page, self._json(), _variants_in_words(self._shape.model))


@checked
def show(self: ChosenGame) -> ShowResult:
    """The game's clauses, questions, moves and endings, and the names for expressions."""
    shape = (model := self.model).shape(self.setup())
    groups = vocabulary(shape)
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
        policy_names(model),
        {name: text for group in groups.values() for name, text in group.items()},
        {title: list(group) for title, group in groups.items()},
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
    }
    for columns, rows in tables.items():
        if rows:
            page.table(columns, rows)
    if not game["properties"]:
        page.say("It has no properties of its own.")
    page.say(f"Variants: {variants or 'none'}")
    page.say(f"Policies: {', '.join(game['policies'])}")
    page.say("\nNames for expressions, and for a position in --from\n", "bold")
    for title, names in game["name_groups"].items():
        if title not in _ON_ONE_LINE:
            page.table((title, "what it is"), [(name, game["names"][name]) for name in names])
    for title, lead in _ON_ONE_LINE.items():
        if names := game["name_groups"].get(title):
            line, width = f"{lead}: {', '.join(names)}", page.console.width
            page.say(textwrap.fill(line, width, subsequent_indent="  ", break_long_words=False))
