"""Which field, move, card, ending and question of one version is which of the other."""

import ast
import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from verify.compiler.ir.observations import face_down
from verify.language.names import id_of
from verify.language.sheet import UNRULED
from verify.language.sorts import Sort
from verify.model.actions import Action, Parameter
from verify.model.members import Move
from verify.model.model import Shape
from verify.model.spots import Spot
from verify.model.structure import Leaf

T = TypeVar("T")
_ABSENT = object()


def paired(
    ours: Mapping[str, T], theirs: Mapping[str, T], *likenesses: Callable[[T], Hashable]
) -> dict[str, str]:
    """Names that both have. Then the rest in order, where as many on each side are alike.

    A likeness that is false says nothing.
    """
    pairs = {name: name for name in ours if name in theirs}
    for likeness in likenesses:
        groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for side, (members, taken) in enumerate(((ours, {*pairs}), (theirs, {*pairs.values()}))):
            for name, one in members.items():
                if name not in taken and (look := likeness(one)):
                    groups[look][side].append(name)
        for here, there in groups.values():
            pairs.update(zip(here, there, strict=True) if len(here) == len(there) else ())
    return {name: pairs[name] for name in ours if name in pairs}


def inverse(pairs: Mapping[T, T]) -> dict[T, T]:
    return {theirs: ours for ours, theirs in pairs.items()}


def _any(_: object) -> bool:
    return True


def are_comparable(ours: Sort, theirs: Sort) -> bool:
    if ours.of is int and theirs.of is int:  # The code of None must not be a number of the other.
        return ours.optional == theirs.optional or min(ours.low, theirs.low) >= 0
    return ours.of is theirs.of or not {ours.of, theirs.of} & {int, bool, type(None)}


@functools.lru_cache(maxsize=256)
def kinds_of(ours: Any, theirs: Any) -> dict[Any, Any]:
    """Of two enums or classes of pieces."""
    here, there = ({id_of(kind): kind for kind in of} for of in (ours, theirs))
    return {here[one]: there[other] for one, other in paired(here, there, _any).items()}


def their_value(ours: Sort, theirs: Sort, value: Any) -> Any:
    """A kind that they lack gives what equals nothing."""
    if value is None or ours.of in (int, bool):
        return value
    return kinds_of(ours.of, theirs.of).get(value, _ABSENT)


@functools.lru_cache(maxsize=1024)
def other_backs(ours: Leaf | Parameter, theirs: Leaf | Parameter) -> list[Any]:
    """Our kinds that look different face down. A back that only has a new name does not."""
    if ours.sort.of in (int, bool):
        return []
    kinds = kinds_of(ours.sort.of, theirs.sort.of).items()
    backs = {one: (face_down(ours, one), face_down(theirs, other)) for one, other in kinds}
    pairs = set(backs.values())
    if len(pairs) == len({here for here, _ in pairs}) == len({there for _, there in pairs}):
        return []
    return [kind for kind, (here, there) in backs.items() if here != there]


def fields_of(shape: Shape) -> dict[str, dict[str, Spot]]:
    """The spots of each field, by what follows the field's name: their indexes."""
    fields: dict[str, dict[str, Spot]] = defaultdict(dict)
    for spot in shape.spots:
        indexes = (key if isinstance(key, int) else id_of(key) for key in spot.keys)
        fields[spot.part.name][",".join(map(str, indexes))] = spot
    return fields


@dataclass(frozen=True, eq=False)
class Matching:
    """At one size. What only one version has is in none of its pairs."""

    ours: Shape
    theirs: Shape
    fields: Mapping[str, str]

    @classmethod
    def of(cls, ours: Shape, theirs: Shape, rejected: Collection[frozenset[str]]) -> "Matching":
        """A field with a new name is a guess by its type, unless that pair is `rejected`."""
        here, there = (
            {name: list(spots.values()) for name, spots in fields_of(shape).items()}
            for shape in (ours, theirs)
        )

        def fit(one: str, other: str) -> bool:
            a, b = here[one][0].part, there[other][0].part
            return type(a) is type(b) and are_comparable(a.sort, b.sort)

        fields = {name: name for name in here if name in there and fit(name, name)}
        for one in (name for name in here if name not in there):
            for other in (name for name in there if name not in (*here, *fields.values())):
                is_like = fit(one, other) and len(here[one]) == len(there[other])
                if is_like and frozenset((one, other)) not in rejected:
                    fields[one] = other
                    break
        return cls(ours, theirs, fields)

    def flipped(self) -> "Matching":
        return Matching(self.theirs, self.ours, inverse(self.fields))

    @cached_property
    def spots(self) -> dict[Spot, Spot]:
        here, there = fields_of(self.ours), fields_of(self.theirs)
        return {
            here[one][at]: there[other][there_at]
            for one, other in self.fields.items()
            for at, there_at in paired(here[one], there[other], _is_keyed_by_kind).items()
        }

    @cached_property
    def moves(self) -> dict[Move, Move]:
        here, there = self.ours.model.moves, self.theirs.model.moves
        names = paired(
            here,
            there,
            _code,
            lambda move: move.narration,
            lambda move: (move.kind, len(move.parameters)),
        )
        pairs = ((here[one], there[other]) for one, other in names.items())
        return {one: other for one, other in pairs if self._can_be_one_move(one, other)}

    def parameters(self, ours: Move, theirs: Move) -> dict[Parameter, Parameter]:
        here = {one.name: one for one in self.ours.parameters[ours]}
        there = {one.name: one for one in self.theirs.parameters[theirs]}
        return {here[one]: there[other] for one, other in paired(here, there, _any).items()}

    @cached_property
    def actions(self) -> dict[Action, Action]:
        return {one: other for move in self.moves for one, other in self._actions(move)}

    @cached_property
    def questions(self) -> dict[str, str]:
        return paired(
            self.ours.model.questions,
            self.theirs.model.questions,
            lambda question: question.about().text,
            lambda question: tuple((one.id, one.text) for one in question),
        )

    @cached_property
    def options(self) -> dict[str, dict[str, str]]:
        """By our question."""
        here, there = self.ours.model.options, self.theirs.model.options
        return {
            one: paired(here(one), there(other), lambda option: option.text)
            for one, other in self.questions.items()
        }

    @cached_property
    def unknowns(self) -> dict[str, str]:
        here, there = self.ours.unknowns, self.theirs.unknowns
        return {
            one: other
            for one, other in paired(here, there, lambda unknown: unknown.about).items()
            if (len(here[one].default), here[one].total)
            == (len(there[other].default), there[other].total)
        }

    @cached_property
    def outcomes(self) -> dict[str, str]:
        here, there = self.ours.model, self.theirs.model
        endings = paired(here.endings, there.endings, lambda ending: ending.text, _any)
        stops = ((f"{UNRULED}:{a}", f"{UNRULED}:{b}") for a, b in self.questions.items())
        return endings | {a: b for a, b in stops if a in here.outcomes and b in there.outcomes}

    @cached_property
    def classes(self) -> dict[tuple[Any, Any], None]:
        """The enums and classes of pieces that stand in each other's places."""
        places: list[tuple[Leaf | Parameter, Leaf | Parameter]]
        places = [(one.part, other.part) for one, other in self.spots.items()]
        places += (it for pair in self.moves.items() for it in self.parameters(*pair).items())
        pairs = ((one.sort.of, other.sort.of) for one, other in places)
        return dict.fromkeys(pair for pair in pairs if pair[0] not in (int, bool))

    @cached_property
    def own_spots(self) -> list[Spot]:
        return [spot for spot in self.ours.spots if spot not in self.spots]

    @property
    def has_secrets(self) -> bool:
        return self.ours.has_secrets or self.theirs.has_secrets

    def _can_be_one_move(self, ours: Move, theirs: Move) -> bool:
        if ours.kind is not theirs.kind or len(ours.parameters) != len(theirs.parameters):
            return False
        return all(
            one.is_subset == other.is_subset and are_comparable(one.sort, other.sort)
            for one, other in self.parameters(ours, theirs).items()
        )

    def _actions(self, ours: Move) -> Iterator[tuple[Action, Action]]:
        theirs = self.moves[ours]
        source = inverse(self.parameters(ours, theirs))
        order = [
            (self.ours.parameters[ours].index(source[one]), source[one].sort, one.sort)
            for one in self.theirs.parameters[theirs]
        ]
        known = {action.arguments: action for action in self.theirs.actions_of[theirs]}
        for action in self.ours.actions_of[ours]:
            arguments = tuple(their_value(a, b, action.arguments[at]) for at, a, b in order)
            if arguments in known:
                yield action, known[arguments]


def _is_keyed_by_kind(spot: Spot) -> bool:
    return not all(isinstance(key, int) for key in spot.keys)


def _code(move: Move) -> Hashable:
    tree = move.source.tree
    body: Iterable[ast.stmt] = tree.body[1:] if ast.get_docstring(tree) else tree.body
    return move.kind, *map(ast.dump, body)
