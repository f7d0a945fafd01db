"""A game class with its properties, checked and indexed by id."""

import copy
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from verify.language.audiences import EVERYONE
from verify.language.built_in import BUILT_IN, CONSERVED
from verify.language.containers import Record
from verify.language.faults import MODEL_ERRORS, Fault
from verify.language.fields import Setting, Unknown
from verify.language.game import Game
from verify.language.moves import GUARDS, MoveMark
from verify.language.names import kebab, summary
from verify.language.policies import Policy
from verify.language.sheet import (
    UNRULED,
    Clause,
    ClauseText,
    Ending,
    OptionText,
    Question,
    SharedResult,
)
from verify.model.actions import Action, Parameter, list_actions, read_parameters
from verify.model.box import conservation, laying_out
from verify.model.editorial import check_editorial
from verify.model.members import (
    Move,
    is_property,
    read_move,
    read_properties,
    refuse_swapped_parameters,
)
from verify.model.secrets import check_secrecy
from verify.model.setup import Setup
from verify.model.source import class_lines, guard_calls, source_of
from verify.model.spots import Spot, spots_of
from verify.model.structure import (
    Cell,
    RecordOf,
    StructureReader,
    boxes_of,
    build,
    refuse_special_methods,
)
from verify.model.unknowns import UnknownRange, read_unknown
from verify.support.errors import Location, ModelError, VerifyError, look_up, raised_at, suggestion

T = TypeVar("T")
MINI = "mini"
"""The variant that is small enough to exhaust."""
USUAL_ACTIONS = 400
_HOOKS = ("set_up", "score", "wins", "allows_unknowns", "left_of")


class Model:
    """What a game declares, whatever its player count and settings."""

    def __init__(
        self,
        game: type[Game],
        properties: Iterable[Callable[..., Any]] = (),
        policies: Iterable[Policy] = (),
        *,
        id: str = "",
        fingerprint: str = "",
    ) -> None:
        self.game = game
        self.id = id or kebab(game.__name__)
        self.title = game.title or self.id
        self.fingerprint = fingerprint
        """A hash of the rules' source, without the properties."""
        self.where = class_lines(game)[""]
        self._require_declarations()
        self._refuse_overrides()
        refuse_special_methods(game)
        self._refuse_unmarked_moves()
        self.clauses = self._by_id("clauses", ((one.id, one) for one in game.clauses))
        self.endings = self._by_id("endings", ((one.id, one) for one in game.endings))
        questions = ((one.about().id, one) for one in _questions(game.questions))
        self.questions = self._by_id("questions", questions)
        self.settings = self._members(Setting)
        self.unknowns = self._members(Unknown)
        marked = (one for one in class_members(game, object).values() if hasattr(one, "move"))
        moves = (
            read_move(one, one.move)
            for one in dict.fromkeys(marked)
            if isinstance(one.move, MoveMark)
        )
        self.moves = self._by_id("moves", ((move.id, move) for move in moves))
        self.properties = read_properties(properties, self.moves)
        self.policies = self._by_id("policies", ((policy.name, policy) for policy in policies))
        self.outcomes: dict[str, Ending | Question] = {**self.endings}
        """Each way for a game to be over, by id: the endings, then `unruled:QUESTION`."""
        for name, question in self.questions.items():
            if "UNRULED" in question.__members__:
                self.outcomes[f"{UNRULED}:{name}"] = question["UNRULED"]
        self._shapes: dict[object, Shape] = {}
        self._check_references()
        self._check_variants()
        check_editorial(game, self.questions, self.settings, self.where)
        boxes = boxes_of(game)
        self.set_up = laying_out(game, boxes) if boxes else source_of(game.set_up)
        if boxes:
            if own := self.properties.get(CONSERVED):
                raise ModelError(
                    own.where, f"a game with a box has {CONSERVED}", "remove this one."
                )
            usual = self.shape(Setup(game.players[0], self._settings({}), {}, {}))
            self.properties = {CONSERVED: conservation(usual.structure, boxes), **self.properties}

    @property
    def has_own_properties(self) -> bool:
        return any(not one.is_built_in for one in self.properties.values())

    def options(self, question: str) -> Mapping[str, Question]:
        """The options of a question by id, the baseline first."""
        return look_up("question", question, self._options)

    @cached_property
    def _options(self) -> dict[str, dict[str, Question]]:
        return {name: {one.id: one for one in of} for name, of in self.questions.items()}

    @cached_property
    def baseline(self) -> dict[str, str]:
        return {name: next(iter(question)).id for name, question in self.questions.items()}

    @cached_property
    def lost(self) -> list[int]:
        """The endings at which everyone loses, numbered from 1."""
        endings = enumerate(self.endings.values(), 1)
        return [number for number, one in endings if one.result is SharedResult.LOST]

    @cached_property
    def shows_mover(self) -> bool:
        """Whether all see who moves next. That would give away a move that goes unnoticed."""
        return not any(move.can_go_unnoticed for move in self.moves.values())

    def setup(
        self,
        players: int | None = None,
        *,
        variant: str | None = None,
        settings: Mapping[str, int] | None = None,
        unknowns: Mapping[str, Sequence[int]] | None = None,
        readings: Mapping[str, str] | Iterable[Question] = (),
    ) -> Setup:
        """A checked setup. What is left out takes its default, and `players` the smallest."""
        players = self.game.players[0] if players is None else players
        self._require_players(players)
        scale = self._settings({**self.preset(variant, players), **(settings or {})})
        if not isinstance(readings, Mapping):
            readings = {one.about().id: one.id for one in readings}
        for question, option in readings.items():
            look_up(f"option of {question}", option, self.options(question))
        shape = self.shape(Setup(players, scale, {}, {}))
        values = {name: one.default for name, one in shape.unknowns.items()}
        for name, given in (unknowns or {}).items():
            limits = look_up("unknown", kebab(name), shape.unknowns)
            if not limits.allows(tuple(given)):
                raise VerifyError(f"The unknown {name} takes {limits}, not {tuple(given)}.")
            values[kebab(name)] = tuple(given)
        setup = Setup(players, scale, values, {**self.baseline, **readings})
        if not shape.allows(setup):
            size = f" in the variant {variant}" if variant else ""
            see = f"see allows_unknowns in {self.where}"
            raise VerifyError(f"The rules do not allow {scale | values}{size}: {see}.")
        return setup

    def shape(self, setup: Setup) -> "Shape":
        key = (setup.players, frozenset(setup.settings.items()))
        if key not in self._shapes:
            self._shapes[key] = Shape.of(self, setup.players, setup.settings)
        return self._shapes[key]

    def preset(self, variant: str | None, players: int) -> dict[str, int]:
        """The settings that a variant gives at this player count."""
        if not variant:
            return {}
        self._require_players(players)
        given = look_up("variant", variant, self.game.variants)
        return {name: it[players] if isinstance(it, Mapping) else it for name, it in given.items()}

    def variant_of(self, setup: Setup) -> str | None:
        """None at full size; else the name of the variant, or the settings that differ."""
        changed = [
            f"{name}={value}"
            for name, value in setup.settings.items()
            if value != self.settings[name].default
        ]
        for name in self.game.variants:
            if changed and self._settings(self.preset(name, setup.players)) == setup.settings:
                return name
        return ", ".join(changed) or None

    def _require_players(self, players: int) -> None:
        if players not in (allowed := self.game.players):
            span = f"{allowed[0]} to {allowed[-1]}" if allowed[1:] else f"exactly {allowed[0]}"
            raise VerifyError(f"{self.id} is for {span} players, not {players}.")

    def _settings(self, given: Mapping[str, int]) -> dict[str, int]:
        values = {name: setting.default for name, setting in self.settings.items()}
        for name, value in given.items():
            setting = look_up("setting", kebab(name), self.settings)
            if not setting.low <= value <= setting.high:
                span = f"{setting.low} to {setting.high}"
                raise VerifyError(f"The setting {name} goes from {span}, not {value}.")
            values[kebab(name)] = value
        return values

    def _members(self, of: type[T]) -> dict[str, Any]:
        members = class_members(self.game, of).items()
        return self._by_id(f"{of.__name__.lower()}s", ((kebab(name), one) for name, one in members))

    def _by_id(self, what: str, members: Iterable[tuple[str, T]]) -> dict[str, T]:
        found: dict[str, T] = {}
        for id, one in members:
            if found.setdefault(id, one) is not one:
                where = one.where if isinstance(one, Move | Policy) else self.where
                raise ModelError(where, f"two {what} are called {id}", "rename one.")
        return found

    def _require_declarations(self) -> None:
        players = getattr(self.game, "players", None)
        if not isinstance(players, range) or not players or players[0] < 1:
            fix = "add `players = range(2, 5)`, for 2 to 4."
            raise ModelError(self.where, "the game does not say who can play", fix)
        for name, base, value in (("clauses", Clause, ClauseText), ("endings", Ending, str)):
            of = getattr(self.game, name, None)
            is_subclass = isinstance(of, type) and issubclass(of, base)
            if not is_subclass or not list(of or ()) or len(of or ()) < len(of.__members__):  # type: ignore[union-attr]
                fix = f"set `{name}` to a subclass of {base.__name__} whose members all differ."
                raise ModelError(self.where, f"the game has no usable {name}", fix)
            if not all(isinstance(member.value, value) for member in of or ()):
                fix = "write a clause as clause(…), and an ending as a sentence."
                raise ModelError(self.where, f"one of the {name} has the wrong form", fix)

    def _refuse_overrides(self) -> None:
        """The other engines know the built-in methods by name, and would not see a new one."""
        own = self.game.__mro__[: self.game.__mro__.index(Game)]
        for name, member in ((name, one) for base in own for name, one in vars(base).items()):
            where = source_of(member).where if inspect.isfunction(member) else self.where
            is_built_in = any(callable(vars(base).get(name)) for base in (Game, Record))
            is_built_in |= name in ("over", "scores", "seats", "player_count")
            if is_built_in and name not in _HOOKS:
                fix = f"rename yours. A game may override only {', '.join(_HOOKS)}."
                raise ModelError(where, f"every game already has `{name}`", fix)
            if is_property(member):
                fix = f"move it to properties/, as a function `{name}(game)`."
                raise ModelError(where, "a property cannot be a method of the game", fix)

    def _refuse_unmarked_moves(self) -> None:
        methods = class_members(self.game, FunctionType)
        if "setup" in methods and methods["set_up"] is Game.set_up:
            raise ModelError(Location.of(methods["setup"]), "setup is never run", "call it set_up.")
        for name, member in methods.items():
            if hasattr(member, "move") or member.__code__.co_name == "<lambda>":
                continue
            may_guard = {one.__name__ for one in GUARDS} & set(member.__code__.co_names)
            signs = {
                "replaces a move": any(
                    hasattr(vars(it).get(name), "move") for it in self.game.__mro__
                ),
                "has a guard": may_guard and any(guard_calls(one := source_of(member), one.tree)),
                "narrates an {actor}": "{actor}" in summary(member),
            }
            for sign in filter(signs.get, signs):
                fix = "mark it with @decision, @chance or @automatic."
                raise ModelError(source_of(member).where, f"{name} {sign}, but is no move", fix)

    def _check_references(self) -> None:
        for question in self.questions.values():
            options = list(question)
            if len(options) < 2 or not all(isinstance(one.value, OptionText) for one in options):
                fix = "give it two or more members, each written as option(…)."
                raise ModelError(question.about().where, "this question lacks options", fix)
            self._by_id(f"options of {question.about().id}", ((one.id, one) for one in options))
        for policy in self.policies.values():
            for name, rating in policy.ratings.items():
                if kebab(name) in self.moves and inspect.isfunction(rating):
                    refuse_swapped_parameters(rating, self.moves[kebab(name)])
        for one in self.properties.values():
            if one.id in BUILT_IN:
                raise ModelError(one.where, f"every game already has {one.id}", "rename this one.")
            for option in (*one.unless, *one.under):
                self.require_question(type(option), one.where)
                if set(one.unless) >= set(type(option)):
                    reason = f"unless= leaves no option of {option.about().id}, and so no game"
                    raise ModelError(one.where, reason, "leave one out of it.")
            if one.variant and one.variant not in self.game.variants:
                fix = suggestion(one.variant, self.game.variants)
                raise ModelError(one.where, f"there is no variant {one.variant}", fix)

    def _check_variants(self) -> None:
        try:
            for variant in self.game.variants:
                for players in self.game.players:
                    self._settings(self.preset(variant, players))
        except KeyError as error:
            reason = f"the variant {variant} lacks a value for {players} players"
            fix = "give a number, or one for each player count, as in `{2: 3, 3: 2}`."
            raise ModelError(self.where, reason, fix) from error
        except (VerifyError, AttributeError, TypeError) as error:
            fix = 'give each its settings, as in `variants = {"mini": {"hand_size": 2}}`.'
            raise ModelError(self.where, f"a variant is wrong: {error}", fix) from error

    def require_question(self, question: object, where: Location) -> None:
        if question not in self.questions.values():
            reason = f"{getattr(question, '__name__', question)} is not a question of this game"
            raise ModelError(where, reason, "list it in the game's `questions`.")


@dataclass(frozen=True, eq=False)
class Shape:
    """A model at one player count and one choice of settings, which fix every size."""

    model: Model
    players: int
    settings: Mapping[str, int]
    scale: Game
    """A game with no state: only its settings and seats."""
    structure: RecordOf
    unknowns: Mapping[str, UnknownRange]
    parameters: Mapping[Move, tuple[Parameter, ...]]
    actions: Sequence[Action]
    actions_of: Mapping[Move, Sequence[Action]]

    @classmethod
    def of(cls, model: Model, players: int, settings: Mapping[str, int]) -> "Shape":
        scale = object.__new__(model.game)
        names = class_members(model.game, Setting)
        vars(scale).update({name: settings[kebab(name)] for name in names})
        vars(scale).update(player_count=players, seats=range(players))
        structure = StructureReader(scale).game()
        unknowns = {name: read_unknown(name, one, scale) for name, one in model.unknowns.items()}
        parameters = {move: read_parameters(move, scale) for move in model.moves.values()}
        actions: list[Action] = []
        actions_of = {}
        for move in model.moves.values():
            _check_move(move, structure)
            check_secrecy(move, parameters[move], model.moves.values(), model.game)
            actions_of[move] = list(list_actions(move, parameters[move], len(actions)))
            actions += actions_of[move]
        for name in (name for line in model.game.table for name in line):
            if name not in structure.fields:
                fix = suggestion(name, structure.fields)
                raise ModelError(model.where, f"`table` names '{name}', which is no field", fix)
        return cls(
            model, players, settings, scale, structure, unknowns, parameters, actions, actions_of
        )

    def blank(self, setup: Setup) -> Game:
        """The state before `set_up`."""
        game: Game = copy.copy(self._blank)
        vars(game).update({name: setup.unknowns[id] for name, id in self._unknown_ids.items()})
        vars(game)["_readings"] = {
            question: self.model.options(name)[setup.readings[name]]
            for name, question in self.model.questions.items()
        }
        return game

    def require_seat(self, seat: int | None) -> None:
        if seat is not None and not 0 <= seat < self.players:
            raise VerifyError(f"The seats are 0 to {self.players - 1}, not {seat}.")

    def allows(self, setup: Setup) -> bool:
        """Whether unknowns and settings that are each within their limits also fit together."""
        try:
            return self.blank(setup).allows_unknowns()
        except (Fault, *MODEL_ERRORS) as error:
            reason = f"allows_unknowns fails for {dict(setup.unknowns)}: {error}"
            fix = "return False for such values, or narrow the unknown's range."
            raise ModelError(raised_at(error) or self.model.where, reason, fix) from error

    def draw_setup(
        self,
        between: Callable[[int, int], int],
        readings: Mapping[str, str] | None = None,
        unknowns: Mapping[str, Sequence[int]] | None = None,
        without: Collection[Question] = (),
    ) -> Setup:
        """The given readings and unknowns, and any others, each picked by `between(low, high)`.

        No option of `without` is picked. If no draw of the unknowns fits, they keep their defaults.
        """
        read, given = {}, {name: tuple(values) for name, values in (unknowns or {}).items()}
        for name, question in self.model.questions.items():
            left = [option.id for option in question if option not in without]
            read[name] = (readings or {}).get(name) or left[between(0, len(left) - 1)]
        for _ in range(100):
            drawn = {id: given.get(id) or one.draw(between) for id, one in self.unknowns.items()}
            if self.allows(setup := Setup(self.players, self.settings, drawn, read)):
                return setup
        defaults = {name: one.default for name, one in self.unknowns.items()}
        return Setup(self.players, self.settings, defaults | given, read)

    @cached_property
    def spots(self) -> tuple[Spot, ...]:
        return tuple(spots_of(self.structure))

    @cached_property
    def hidden(self) -> tuple[Spot, ...]:
        """The spots that some seat may not see."""
        return tuple(one for one in self.spots if one.part.audience.declared is not EVERYONE)

    @cached_property
    def has_secrets(self) -> bool:
        moves = self.parameters.items()
        secret = (move.can_go_unnoticed or any(p.secret for p in ps) for move, ps in moves)
        return bool(self.hidden) or any(secret)

    @cached_property
    def width(self) -> int:
        """What budgets of moves in CPython are divided by, where listing the moves is slow."""
        return 1 + max([0, *(len(one) - USUAL_ACTIONS for one in self.actions_of.values())]) // 50

    @cached_property
    def _unknown_ids(self) -> dict[str, str]:
        return {name: kebab(name) for name in class_members(self.model.game, Unknown)}

    @cached_property
    def _blank(self) -> Any:
        game = build(self.structure)
        vars(game).update(vars(self.scale), _outcome=None, _journal=None)
        vars(game)["_guards"] = {one.run.__name__: one.guard for one in self.model.moves.values()}
        vars(game)["_audiences"] = {one.part.name: one.part.audience for one in self.spots}
        return game


def class_members(game: type, of: type[T]) -> dict[str, T]:
    """Class attributes of one type, in the order of their declaration, base classes first."""
    members = {name: one for base in reversed(game.__mro__) for name, one in vars(base).items()}
    return {name: one for name, one in members.items() if isinstance(one, of)}


def _questions(declared: ModuleType | Sequence[type[Question]]) -> list[type[Question]]:
    found = vars(declared).values() if isinstance(declared, ModuleType) else declared
    classes = (one for one in found if inspect.isclass(one))
    return [one for one in classes if issubclass(one, Question) and one is not Question]


def _check_move(move: Move, structure: RecordOf) -> None:
    step = structure.fields.get("step")
    for value in move.during or ():
        if not isinstance(step, Cell) or type(value) is not step.sort.of:
            fix = f"declare the field `step: {type(value).__name__}`."
            raise ModelError(move.where, "during= needs a field `step` of the same enum", fix)
    if move.by is not None and move.by not in structure.fields and not move.is_simultaneous:
        names = [*structure.fields, *class_members(structure.of, property)]
        if move.by not in names:
            fix = suggestion(str(move.by), names)
            raise ModelError(move.where, f"by={move.by!r} names no field or property", fix)
