"""A whole model in the IR, at one shape. Readings and unknowns stay variables."""

from collections.abc import Mapping
from dataclasses import dataclass

from verify.compiler.ir.layout import Layout
from verify.compiler.ir.nodes import CellArray, Function
from verify.model.members import Move
from verify.model.model import Shape


@dataclass(frozen=True, eq=False)
class MoveCode:
    """`guard` and `effect` take an action's `codes`. Neither looks at `during` or the outcome."""

    move: Move
    during: frozenset[int] | None
    """The codes of `Program.step` at which it can be made; None for all."""
    guard: Function
    """Gives the weight: 0 if illegal, 1 for a legal move that is not chance. Changes nothing."""
    effect: Function
    actor: Function | None
    """Gives the seat of `by`."""


@dataclass(frozen=True, eq=False)
class Program:
    shape: Shape
    layout: Layout
    step: CellArray | None
    set_up: Function
    moves: Mapping[Move, MoveCode]
    score: Function
    """Takes a seat."""
    wins: Function
    """Takes a seat."""
    allows_unknowns: Function
    """Reads the config alone. Ranges and totals of unknowns are not part of it."""
