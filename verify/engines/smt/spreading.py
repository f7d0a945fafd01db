"""Which cells a path leads to, as terms."""

import functools

from verify.engines.smt.logic import both, either, has_value, some
from verify.engines.smt.terms import Term


@functools.lru_cache(maxsize=16)
def reached_from(
    start: Term, passable: tuple[Term, ...], neighbours: tuple[tuple[int, ...], ...]
) -> list[Term]:
    """Each sweep follows every path for a step at least, and no path has more steps than cells."""
    cells = range(len(passable))
    starts = [has_value(start, cell) for cell in cells]
    reached = starts[:]
    for _ in cells[1:]:
        earlier = reached[:]
        for cell in cells:
            is_near = some(reached[near] for near in neighbours[cell])
            reached[cell] = either(starts[cell], both(passable[cell], is_near))
        if reached == earlier:
            break
    return reached
