"""What each value of each byte of a mind's state means to the network.

An input stands for one such value. Its weights are a sum over features, which inputs share: "a card
in my hand", "its value", "it matches the card beside it". Seats are counted from the mind's own.
"""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np
from scipy import sparse

from verify.compiler.ir.program import Program
from verify.engines.native.codegen.buffers import Bytes, Halves
from verify.engines.native.minds.seating import Wiring
from verify.engines.native.minds.senses import MOST_VALUES, senses_of, slots_of
from verify.engines.native.minds.structs import AHEAD, BEHIND, RESULT, WON, ZERO
from verify.language.containers import BySeat
from verify.language.sorts import NONE, Sort
from verify.model.spots import Spot
from verify.model.structure import Cell, ListOf, RecordOf, RowOf, Structure
from verify.players.learning.sharing import AtPlace, like_places, shared
from verify.players.learning.traits import relations, traits_of

Meaning = dict[Hashable, float]
"""How much of each feature."""
LONGEST_ROW = 16
"""Of a longer one, only the counts of its cards are inputs."""
MOST_LEVELS = 4
OWN, CARD = 0.2, 0.35
"""Scales, which set how fast a feature is learnt. One of a single kind comes up seldom, and so is
learnt noisily. A card in a zone counts for less than one that matches the card beside it."""


class Inputs:
    def __init__(self, program: Program) -> None:
        self._numbers: dict[tuple[tuple[Hashable, float], ...], int] = {(): 0}
        self.wirings = [
            _Wirer(program, seat, self).wiring() for seat in range(program.shape.players)
        ]
        features: dict[Hashable, int] = {}
        columns = [features.setdefault(k, len(features)) for own in self._numbers for k, _ in own]
        amounts = np.array([amount for own in self._numbers for _, amount in own], np.float32)
        starts = np.cumsum([0, *map(len, self._numbers)])
        matrix, places = sparse.csr_array((amounts, columns, starts)), like_places(program.shape)
        biases = [one.bias for one in self.wirings]
        self.sharing = shared(matrix, list(features), biases, places.length if places else 0)

    def number_of(self, meaning: Meaning) -> int:
        return self._numbers.setdefault(tuple(meaning.items()), len(self._numbers))


inputs_of = functools.lru_cache(maxsize=16)(Inputs)


class _Wirer:
    def __init__(self, program: Program, seat: int, inputs: Inputs) -> None:
        self.senses, self.shape, self.layout = senses_of(program), program.shape, program.layout
        self.seat, self.number_of, self.places = seat, inputs.number_of, like_places(self.shape)
        self.anchors = np.full(self.senses.size, self.senses.marks + ZERO)
        self.first_table = np.zeros(self.senses.size, np.int32)
        self.tables, self.inputs = [0], [0] * (MOST_VALUES + 1)
        self.bias: Meaning = {"bias": 1, ("seat", seat): OWN}

    def wiring(self) -> Wiring:
        senses, unseen = self.senses, self.senses.unseen(self.seat)
        for spot in self.shape.spots:
            if isinstance(spot.part, Cell):
                self._cell(spot)
            else:
                self._zone(spot, is_seen=spot not in unseen or not spot.part.audience.is_fixed)
        self._wire(0, self.layout.outcome.high, lambda n: {("outcome", n): 1})
        for place, high in enumerate(senses.listening.highs, senses.heard):
            self._wire(place, high, functools.partial(_heard, place, high))
        if self.shape.has_secrets:
            self._record(senses.their_moves, "theirs", OWN)
            self._record(senses.own_moves, "own", OWN)
            self._record(senses.this_move, "now", 1)
        for place, (spot, codes) in enumerate(senses.stacks, senses.unknowns):
            name = self._name(spot), "unknown", self._traits(spot.part.sort)[codes[0]][0]
            high = len(codes) * self.layout.arrays(spot.part)[-1].high
            self._wire(place, high * (spot in unseen), functools.partial(_amount, name, high=high))
        for mark, sign in ((AHEAD, 1), (BEHIND, -1)):
            self._wire(senses.marks + mark, MOST_VALUES, functools.partial(_lead, sign))
        self._wire(senses.marks + RESULT, WON, lambda n: {("result", n): 2})
        is_anchor = np.isin(range(senses.size), self.anchors)
        parts = (self.first_table, self.tables, self.inputs)
        bias, anchors = self.number_of(self.bias), Halves.of(self.anchors)
        return Wiring(bias, anchors, Bytes.of(is_anchor), *map(Halves.of, parts))

    def _wire(self, place: int, high: int, meaning: Callable[..., Meaning]) -> None:
        if high:
            self.first_table[place] = len(self.tables)
            self.tables.append(self._table(high, meaning))

    def _table(self, high: int, meaning: Callable[..., Meaning]) -> int:
        """The value 0 has no input."""
        first, values = len(self.inputs), range(1, min(high, MOST_VALUES) + 1)
        self.inputs += [0, *(self.number_of(meaning(value)) for value in values)]
        return first

    def _cell(self, spot: Spot) -> None:
        name, sort, [place, *higher] = self._name(spot), spot.part.sort, self.senses.contents(spot)
        self._wire_value(place, name, sort)
        for at, place in enumerate(higher, 1):
            high = (len(sort.codes) - 1) >> 8 * at
            self._wire(place, high, functools.partial(_amount, (name, at), high=high))

    def _wire_value(self, place: int, name: Hashable, sort: Sort) -> None:
        """What the first value means goes into the bias, since it differs between seats."""
        first = self._value(name, sort, sort.codes[0])
        self.bias |= first
        self._wire(
            place,
            len(sort.codes) - 1,
            lambda n: _less(self._value(name, sort, sort.codes[n]), first),
        )

    def _value(self, name: Hashable, sort: Sort, code: int) -> Meaning:
        if (sort.optional and code == NONE) or (sort.of is bool and not (code or sort.optional)):
            return {}
        if sort.is_seat:
            return {(name, "seat", (code - self.seat) % self.shape.players): 1}
        if sort.of is int:
            filled: Meaning = {(name, "any"): 1} if sort.optional else {}
            return filled | _amount(name, code - sort.low, sort.high - sort.low)
        kind, traits = self._traits(sort)[code]
        own = OWN if traits.keys() != {("any",)} else 1
        return {(name, kind): own} | {(name, trait): it for trait, it in traits.items()}

    def _zone(self, spot: Spot, is_seen: bool) -> None:
        sort, name, counts = spot.part.sort, self._name(spot), self.layout.arrays(spot.part)[-1]
        anchor, related = self._anchor(spot)
        for code, place in enumerate(self.senses.places(spot, counts)):
            meaning = functools.partial(self._copies, name, sort, code, counts.high)
            cases = (
                [0] * anchor.part.sort.optional + [it[code] for it in related] if anchor else [0]
            )
            tables = {
                it: self._table(counts.high, functools.partial(meaning, it)) for it in {*cases}
            }
            self.first_table[place] = len(self.tables)
            self.tables += [tables[case] for case in cases]
            if anchor:
                self.anchors[place] = self.senses.contents(anchor)[0]
        is_short = isinstance(spot.part, RowOf) and spot.part.capacity <= LONGEST_ROW
        if is_seen and is_short and len(sort.kinds) <= MOST_VALUES:
            for at, place in enumerate(slots_of(self.senses, spot)):
                self._wire_value(place, (name, "slot", at), sort)

    def _copies(
        self, name: Hashable, sort: Sort, code: int, most: int, relation: int, copies: int
    ) -> Meaning:
        kind, traits = self._traits(sort)[code]
        meaning: Meaning = {(name, kind): OWN * CARD * copies}
        for trait, amount in traits.items():
            meaning[name, trait] = CARD * amount * copies
            if relation:
                meaning[name, trait, "like", relation] = amount * copies
            for level in range(1, min(copies, MOST_LEVELS)):
                meaning[name, trait, "over", level] = CARD * amount / 2
        if most > 1:
            meaning[name, kind, "any"] = OWN * CARD
        return meaning

    def _anchor(self, zone: Spot) -> tuple[Spot | None, list[list[int]]]:
        """The nearest single card that those of the zone can match."""
        for depth in reversed(range(len(zone.path))):
            for one in self._single_cards:
                if one.path[:-1] == zone.path[:depth] and (
                    related := relations(zone.part.sort, one.part.sort)
                ):
                    return one, related
        return None, []

    @functools.cached_property
    def _single_cards(self) -> list[Spot]:
        cells = (one for one in self.shape.spots if isinstance(one.part, Cell))
        return [
            it for it in cells if isinstance(it.path[-1], str) and len(it.part.sort.codes) < 256
        ]

    def _record(self, first: int, whose: str, scale: float) -> None:
        self._wire(first, len(self.shape.parameters), lambda n: {(whose, "move", n): scale})
        for place, (move, one) in enumerate(self.senses.arguments, first + 1):
            meaning = functools.partial(self._argument, (whose, move.id, one.name), one.sort, scale)
            self._wire(place, len(one.sort.codes), meaning)

    def _argument(self, name: Hashable, sort: Sort, scale: float, byte: int) -> Meaning:
        """A number that is chosen may be a place as well as an amount."""
        code, is_number = sort.codes[byte - 1], sort.of is int and not sort.is_seat
        if is_number and self.places and sort.codes == range(self.places.length):
            return {AtPlace(code, name): scale}
        own: Meaning = {} if sort.is_seat else {(name, "is", code): 1}
        return {key: OWN * scale * it for key, it in (self._value(name, sort, code) | own).items()}

    def _traits(self, sort: Sort) -> list[tuple[Hashable, Meaning]]:
        return traits_of(sort, self.seat, self.shape.players)

    def _name(self, spot: Spot) -> Hashable:
        turned = zip(spot.path, _by_seat(self.shape.structure, spot.path), strict=True)
        players = self.shape.players
        path = tuple((int(it) - self.seat) % players if turns else it for it, turns in turned)
        if self.places and path[0] == self.places.name:
            return AtPlace(int(path[1]), path[2:])
        return path


def _by_seat(part: Structure, path: Sequence[str | int]) -> Iterator[bool]:
    for step in path:
        assert isinstance(part, RecordOf | ListOf)
        yield isinstance(part, ListOf) and part.container is BySeat
        part = part.item if isinstance(part, ListOf) else part.fields[str(step)]


def _amount(name: Hashable, value: int, high: int) -> Meaning:
    """The number itself, and how far it has got through 0–1, 1–2, 2–4 and so on."""
    meaning: Meaning = {(name, "amount"): value / min(high, 32)} if value > 0 else {}
    for low, top in itertools.pairwise([0, *(2**n for n in range(8))]):
        if value > low:
            meaning[name, "past", low] = min(1, (value - low) / (top - low)) / 2
    return meaning


def _heard(place: int, high: int, byte: int) -> Meaning:
    return {(place, "is", byte): 1} | _amount(place, byte - 2, high)


def _lead(sign: int, points: int) -> Meaning:
    return {"lead": sign * points / 16} | _amount(("lead", sign), points, 64)


def _less(meaning: Meaning, other: Meaning) -> Meaning:
    each = ((key, meaning.get(key, 0) - other.get(key, 0)) for key in meaning | other)
    return {key: amount for key, amount in each if amount}
