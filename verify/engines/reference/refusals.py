"""Why a move is not legal, in words that give no hidden card away."""

from collections.abc import Callable, Iterable

from verify.compiler.ir.observations import backs, holds_cards
from verify.engines.reference.engine import Engine
from verify.engines.reference.replay import Refusal, why_not
from verify.engines.reference.visibility import is_seen, layout_of
from verify.language.faults import Fault
from verify.language.game import Game
from verify.model.actions import Action
from verify.model.structure import Cell, RowOf


def why_not_for(engine: Engine, state: Game, action: Action, seat: int | None) -> Refusal | None:
    """A seat gets the reason only if it is the same in two states made up from its view."""
    if seat is None or state.over or not engine.shape.has_secrets:
        return why_not(engine, state, action)
    move = action.move
    if engine.mover(state, engine.legal(state)) != seat:
        return Refusal("it is not your move")
    if why_not(engine, state, action) is None:
        return None
    try:
        first, second = (
            why_not(engine, _made_up(engine, state, seat, end), action) for end in (min, max)
        )
    except Fault:
        first = second = None
    vague = Refusal("a guard of the move does not hold", move.cites, move.where)
    return first if first and first == second else vague


def _made_up(engine: Engine, state: Game, seat: int, end: Callable[[Iterable[int]], int]) -> Game:
    """With the first or the last kind of its back for each hidden card."""
    layout = layout_of(engine.shape)
    cells = layout.encode(state)
    for spot in (one for one in engine.shape.hidden if not is_seen(one, state, seat)):
        part, at, codes = spot.part, layout.positions(spot), spot.part.sort.codes
        if not holds_cards(part):
            cells[at[0]] = end((codes[0], codes[-1]))
            continue
        back = dict(zip(codes, backs(part), strict=True))
        other = {code: end(one for one in codes if back[one] == back[code]) for code in codes}
        slots = at[1 : 1 + cells[at[0]]] if isinstance(part, RowOf) else at * isinstance(part, Cell)
        for place in slots:
            cells[place] = other[cells[place]]
        counts = (
            dict(zip(codes, at[-len(codes) :], strict=True)) if not isinstance(part, Cell) else {}
        )
        for code, place in counts.items():
            copies, cells[place] = cells[place], 0
            cells[counts[other[code]]] += copies
    return layout.decode(cells, engine.setup)
