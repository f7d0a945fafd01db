"""What each value of each byte of a mind's state means to the network.

An input stands for one such value. Its weights are a sum over features, which inputs share: "a card
in my hand", "its value", "it matches the card beside it". Seats are counted from the mind's own.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from verify.compiler.ir.program import Program
from verify.engines.native.codegen.buffers import Halves, PointerArray
from verify.engines.native.kernels.words import NEVER
from verify.engines.native.minds.seating import Wiring
from verify.engines.native.minds.senses import MOST_VALUES, senses_of, slots_of
from verify.engines.native.minds.structs import AHEAD, BEHIND, FIRST_INPUT, RESULT, WON, ZERO
from verify.engines.native.minds.vectors import CHUNK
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
OWN, CARD, HELD = 0.2, 0.35, 1.0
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
        self.no_anchor = self.senses.marks + ZERO
        self.wires = [[self.no_anchor, 0, 0, NEVER] for _ in range(self.senses.size)]
        self.inputs = [0] * (MOST_VALUES + 1)
        self.anchored = defaultdict[int, set[int]](set)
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
            self._wire(place, high, partial(_heard, place, high))
        if self.shape.has_secrets:
            self._record(senses.their_moves, "theirs", OWN)
            self._record(senses.own_moves, "own", OWN)
            self._record(senses.this_move, "now", 1)
        for place, (spot, codes) in enumerate(senses.stacks, senses.unknowns):
            name = self._name(spot), "unknown", self._traits(spot.part.sort)[codes[0]][0]
            high = len(codes) * self.layout.arrays(spot.part)[-1].high
            self._wire(place, high * (spot in unseen), partial(_amount, name, high=high))
        for mark, sign in ((AHEAD, 1), (BEHIND, -1)):
            self._wire(senses.marks + mark, MOST_VALUES, partial(_lead, sign))
        self._wire(senses.marks + RESULT, WON, lambda n: {("result", n): 2})
        anchored = PointerArray(
            Halves.of([*self.anchored[at], NEVER]) if self.anchored[at] else None
            for at in range(senses.size)
        )
        wires, inputs = Halves.of(self.wires), Halves.of(self.inputs)
        return Wiring(self.number_of(self.bias), wires, len(self.wires), inputs, anchored)

    def _wire(self, place: int, high: int, meaning: Callable[..., Meaning]) -> None:
        self._connect([place], self.no_anchor, [[self._table(high, meaning)]])

    def _table(self, high: int, meaning: Callable[..., Meaning]) -> list[int]:
        """The value 0 has no input."""
        return [0, *(self.number_of(meaning(n)) for n in range(1, min(high, MOST_VALUES) + 1))]

    def _connect(self, places: Sequence[int], anchor: int, tables: list[list[list[int]]]) -> None:
        """By place and by the anchor's value. What is in use at one time then lies together."""
        by_anchor = np.array(tables).swapaxes(0, 1)
        for at in np.flatnonzero(by_anchor.any((0, 2))).tolist():
            place, first, following = places[at], len(self.inputs) + at * by_anchor.shape[2], NEVER
            if self.wires[place][FIRST_INPUT]:
                following = len(self.wires)
                self.wires.append(self.wires[place])
            self.wires[place] = [anchor, by_anchor[0].size, first, following]
            self.anchored[anchor].add(place // CHUNK * CHUNK)
        self.inputs += by_anchor.ravel().tolist()

    def _cell(self, spot: Spot) -> None:
        name, sort, [place, *higher] = self._name(spot), spot.part.sort, self.senses.contents(spot)
        self._wire_value(place, name, sort)
        for at, place in enumerate(higher, 1):
            high = (len(sort.codes) - 1) >> 8 * at
            self._wire(place, high, partial(_amount, (name, at), high=high))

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
        self._counts(spot, self._anchor(spot), partial(self._copies, name, counts.high))
        if spot in self.shape.hidden and spot not in self.senses.unseen(self.seat):
            for at, anchor in enumerate(self._anchors_of_places(spot)):
                self._counts(spot, anchor, partial(_held_for, AtPlace(at, name)))
        is_short = isinstance(spot.part, RowOf) and spot.part.capacity <= LONGEST_ROW
        if is_seen and is_short and len(sort.kinds) <= MOST_VALUES:
            for at, place in enumerate(slots_of(self.senses, spot)):
                self._wire_value(place, (name, "slot", at), sort)

    def _counts(self, zone: Spot, anchor: Spot | None, meaning: Callable[..., Meaning]) -> None:
        """`meaning` takes a kind, its traits, how it matches the anchor, and its copies."""
        sort, counts = zone.part.sort, self.layout.arrays(zone.part)[-1]
        related = relations(sort, anchor.part.sort) if anchor else None
        tables = []
        for code, (kind, traits) in enumerate(self._traits(sort)):
            cases = [0] * (not anchor or anchor.part.sort.optional)
            cases += [it[code] for it in related or ()]
            own = {
                it: self._table(counts.high, partial(meaning, kind, traits, it)) for it in {*cases}
            }
            tables.append([own[case] for case in cases])
        at = self.senses.contents(anchor)[0] if anchor else self.no_anchor
        self._connect(self.senses.places(zone, counts), at, tables)

    def _copies(
        self, name: Hashable, most: int, kind: Hashable, traits: Meaning, relation: int, copies: int
    ) -> Meaning:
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

    def _anchor(self, zone: Spot) -> Spot | None:
        """The nearest single card that those of the zone can match."""
        owners = (zone.path[:depth] for depth in reversed(range(len(zone.path))))
        return next(filter(None, (self._card_of(owner, zone) for owner in owners)), None)

    def _anchors_of_places(self, zone: Spot) -> Iterator[Spot]:
        if self.places:
            owners = ((self.places.name, at) for at in range(self.places.length))
            yield from filter(None, (self._card_of(owner, zone) for owner in owners))

    def _card_of(self, owner: Sequence[str | int], zone: Spot) -> Spot | None:
        own = (one for one in self._single_cards if one.path[:-1] == owner)
        return next((one for one in own if relations(zone.part.sort, one.part.sort)), None)

    @functools.cached_property
    def _single_cards(self) -> list[Spot]:
        cells = (one for one in self.shape.spots if isinstance(one.part, Cell))
        return [
            it for it in cells if isinstance(it.path[-1], str) and len(it.part.sort.codes) < 256
        ]

    def _record(self, first: int, whose: str, scale: float) -> None:
        self._wire(first, len(self.shape.parameters), lambda n: {(whose, "move", n): scale})
        for place, (move, one) in enumerate(self.senses.arguments, first + 1):
            meaning = partial(self._argument, (whose, move.id, one.name), one.sort, scale)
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


def _held_for(name: Hashable, _: Hashable, traits: Meaning, relation: int, copies: int) -> Meaning:
    """Cards in the seat's hand that match the card of a place."""
    return {(name, "held", it, relation): HELD * traits[it] * copies for it in traits if relation}


def _heard(place: int, high: int, byte: int) -> Meaning:
    return {(place, "is", byte): 1} | _amount(place, byte - 2, high)


def _lead(sign: int, points: int) -> Meaning:
    return {"lead": sign * points / 16} | _amount(("lead", sign), points, 64)


def _less(meaning: Meaning, other: Meaning) -> Meaning:
    each = ((key, meaning.get(key, 0) - other.get(key, 0)) for key in meaning | other)
    return {key: amount for key, amount in each if amount}
