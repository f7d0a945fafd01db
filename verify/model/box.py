"""The components that a game declares with `box=`: laying them out, and their conservation."""

from collections.abc import Mapping, Sequence
from typing import Any

from verify.language.built_in import CONSERVED
from verify.language.claims import ClaimKind, Evidence
from verify.model.members import Property
from verify.model.source import Source, generated
from verify.model.structure import BoxField, Cell, ListOf, RecordOf, Structure

TEXT = "No component of the box is lost or doubled."


def laying_out(game: Any, boxes: Sequence[BoxField]) -> Source:
    """Fills the boxes, and then runs the model's own `set_up`."""
    lines = ["def set_up(game):"]
    for box in boxes:
        loop = "for seat in game.seats: " * box.is_by_seat
        bag = f"game.{box.name}{'[seat]' * box.is_by_seat}"
        lines += [f" for card in {box.name}_kinds:", f"  {loop}{bag}.add(card, {_copies(box)})"]
    return _generated("\n".join([*lines, " game.set_up()"]), game, boxes, {})


def conservation(structure: RecordOf, boxes: Sequence[BoxField]) -> Property:
    claims, keys = [], dict[str, object]()
    for of, first in {box.of: box for box in reversed(boxes)}.items():
        own = (box for box in boxes if box.of is of)
        in_box = " + ".join(_copies(box) + " * game.player_count" * box.is_by_seat for box in own)
        in_play = _count(structure, "game", of, keys)
        claims.append(f"all({in_play} == {in_box} for card in {first.name}_kinds)")
    text = f"def components_are_conserved(game): return {' and '.join(claims)}"
    source = _generated(text, structure.of, boxes, keys)
    return Property(
        CONSERVED, TEXT, ClaimKind.ALWAYS, source, needs=Evidence.PROVED, is_built_in=True
    )


def _copies(box: BoxField) -> str:
    return f"{box.name}_copies{'(game, card)' * callable(box.declared.box)}"


def _count(part: Structure, path: str, of: object, keys: dict[str, object]) -> str:
    """The copies of `card` in a part of the state, or nothing if it cannot hold any.

    `keys` gets a name for the class of each `ByKind` on the way.
    """
    if isinstance(part, RecordOf):
        counts = (_count(field, f"{path}.{name}", of, keys) for name, field in part.fields.items())
        return " + ".join(filter(None, counts))
    if isinstance(part, ListOf):
        index = f"at{path.count('[')}"
        if not (inner := _count(part.item, f"{path}[{index}]", of, keys)):
            return ""
        indexes = f"range(len({path}))"
        if part.keys:
            keys[indexes := f"keys{len(keys)}"] = part.keys.of
        return f"sum({inner} for {index} in {indexes})"
    if part.sort.of is not of or part.is_marker:
        return ""
    if isinstance(part, Cell):  # A field that cannot be empty only names a card.
        return f"({path} is card)" * part.sort.optional
    return f"{path}.count(card)"


def _generated(
    text: str, game: Any, boxes: Sequence[BoxField], keys: Mapping[str, object]
) -> Source:
    names = {f"{box.name}_kinds": box.of for box in boxes}
    names |= {f"{box.name}_copies": box.declared.box for box in boxes}
    where = boxes[0].declared.where
    owner = next(base for base in game.__mro__ if boxes[0].name in vars(base))
    return generated(text, {**names, **keys}, owner, where.line)
