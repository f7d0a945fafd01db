"""Rules that are carried out, and yet may never take effect. Coverage alone would pass them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.program import Program
from verify.compiler.lowering.lower import lower
from verify.compiler.lowering.whole import validate
from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import listed
from verify.language.built_in import CLAUSES, MOVES
from verify.language.claims import Evidence
from verify.language.faults import Fault
from verify.language.moves import MoveKind
from verify.language.names import id_of, kebab, words
from verify.model.generated_claims import Writer
from verify.model.members import Move, Property
from verify.model.model import Model, Shape
from verify.model.setup import Setup
from verify.model.structure import Cell, Leaf
from verify.support.errors import Location

_EVIDENCE = {
    Evidence.PROVED: "Z3 proves that {}.",
    Evidence.EXHAUSTED: "A visit to every state shows that {}.",
    Evidence.TESTED: "In the games that were tried, {}. That is no proof.",
}


class IdleRule(NamedTuple):
    """A suspect. It takes effect in a game that breaks any of its `nevers`."""

    id: str
    subject: str
    """The coverage property that would hide it."""
    claim: str
    where: Location
    moves: Sequence[Move]
    """Those that carry it out."""
    nevers: Sequence[Property]
    occasion: Property | None = None
    """A goal: the point of a game where it should take effect."""

    def in_words(self, evidence: Evidence) -> str:
        return _EVIDENCE[evidence].format(self.claim)


def idle_rules(model: Model, setups: Sequence[Setup]) -> list[IdleRule]:
    """There is a setup for each player count."""
    programs = [lower(model.shape(setup)) for setup in setups]
    return [*_outcomes(model, setups[-1]), *_fields(model, programs)]


def leaves_of(shape: Shape) -> dict[str, Leaf]:
    return {spot.part.name: spot.part for spot in shape.spots}


def touched(function: ir.Function | None, access: type[ir.Load | ir.Store]) -> set[str]:
    """The names of the fields that it reads or writes."""
    statements = ir.walk(function.body) if function else ()
    arrays = (one.array for one in statements if isinstance(one, access))
    return {one.name.partition(".(")[0] for one in arrays if one.space is ir.Space.STATE}


def _outcomes(model: Model, setup: Setup) -> Iterator[IdleRule]:
    """What chance could bring by its type. A card that turns up in any other way is not idle."""
    shape, writer = model.shape(setup), Writer(model)
    ways: dict[object, list[tuple[Move, str]]] = {}
    for move in (one for one in model.moves.values() if one.kind is MoveKind.CHANCE):
        for one in (one for one in shape.parameters[move] if one.sort.of is not int):
            for kind in one.sort.kinds:
                key = (move, one.name, kind) if one.sort.of is bool else (kind,)
                ways.setdefault(key, []).append((move, one.name))
    for kind in _at_the_start(model, setup):
        ways.pop((kind,), None)
    for (*_, kind), brought in ways.items():  # type: ignore[misc]
        (first, parameter), moves = brought[0], list(dict.fromkeys(move for move, _ in brought))
        is_truth, name = isinstance(kind, bool), writer.name(kind)
        id = f"{first.id}-{f'{kebab(parameter)}-{words(kind)}' if is_truth else id_of(kind)}"
        nevers = [writer.never(f"({id})", f"argument0 is {name}", [m], [p]) for m, p in brought]
        holders = (
            writer.somewhere(
                shape.structure,
                leaf,
                f"game{{0}} is {name}" if isinstance(leaf, Cell) else f"{name} in game{{0}}",
            )
            for leaf in leaves_of(shape).values()
            if not is_truth and leaf.sort.of is not int and kind in leaf.sort.positions
        )
        if is_held := " or ".join(holders):
            nevers.append(writer.never(f"({id})", is_held))
        what = f"{parameter}={words(kind)}" if is_truth else words(kind)
        claim = f"`{first.id}` ({first.where}) never brings {what}"
        occasion = writer.possible("True", moves)
        yield IdleRule(f"({id})", MOVES, claim, first.where, moves, nevers, occasion)


def _at_the_start(model: Model, setup: Setup) -> Iterator[object]:
    engine = Engine(model, setup)
    with suppress(Fault):
        state = engine.start()
        for spot in (one for one in engine.shape.spots if not isinstance(one.part, Cell)):
            yield from spot.value_in(state)


def _fields(model: Model, programs: Sequence[Program]) -> Iterator[IdleRule]:
    """A field that some step sets, and that has its first value again whenever one reads it."""
    shape, writer = programs[-1].shape, Writer(model)
    asked, read, written = ({move: set[str]() for move in model.moves.values()} for _ in range(3))
    scored = {
        name for one in programs for f in (one.score, one.wins) for name in touched(f, ir.Load)
    }
    for move, code in (pair for program in programs for pair in program.moves.items()):
        asked[move] |= touched(code.guard, ir.Load) | touched(code.actor, ir.Load)
        read[move] |= touched(code.effect, ir.Load)
        written[move] |= touched(code.effect, ir.Store)
    for name, cell in leaves_of(shape).items():
        if not isinstance(cell, Cell) or cell.sort.is_seat or name == "step":
            continue
        if not (setters := [it for it in written if any(_sets(one, it, cell) for one in programs)]):
            continue
        id = f"({kebab(name)})"
        is_set = writer.somewhere(shape.structure, cell, f"game{{0}} != {writer.name(cell.start)}")
        readers = [move for move in read if name in asked[move] | read[move]]
        # A step that writes the field may well read its own value.
        if name in scored or any(name in asked[it] or name not in written[it] for it in readers):
            due = ["game.over"] * (name in scored) + [_is_due(writer, it) for it in readers]
            nevers = [writer.never(id, f"({' or '.join(due)}) and {is_set}")]
            users = " or ".join(
                [*(f"`{it.id}`" for it in readers), *["the score"] * (name in scored)]
            )
            first = cell.start if cell.sort.of is bool else words(cell.start)
            claim = f"`{name}` is {first} whenever {users} could read it"
        elif cell.sort.of is bool and not readers and not _is_shown(model, shape, name):
            nevers, claim = [writer.never(id, "False")], f"no rule reads `{name}`"
        else:
            continue
        claim += f", though it is set by {listed(f'`{it.id}` ({it.where})' for it in setters)}"
        yield IdleRule(
            id, CLAUSES, claim, setters[0].where, setters, nevers, writer.possible(is_set)
        )


def _sets(program: Program, move: Move, cell: Cell) -> bool:
    """Whether it may store anything but the first value."""
    stores = (one for one in ir.walk(program.moves[move].effect.body) if isinstance(one, ir.Store))
    first = ir.Const(cell.sort.encode(cell.start))
    return any(one.array.name == cell.name and one.value != first for one in stores)


def _is_due(writer: Writer, move: Move) -> str:
    return "not game.over" + f" and game.step in {writer.name(move.during)}" * bool(move.during)


def _is_shown(model: Model, shape: Shape, name: str) -> bool:
    """Whether a property, a policy, a view or the narration has a use for it."""
    bodies = (one.draft.body if one.draft else one.body for one in validate(model, shape))
    is_loaded = any(name in touched(ir.Function("", (), body, ()), ir.Load) for body in bodies)
    return is_loaded or any(f"{{{name}}}" in move.narration for move in model.moves.values())
