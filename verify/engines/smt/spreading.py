"""Which cells a path leads to, as terms."""

import itertools
from collections.abc import Sequence

from verify.engines.smt.logic import both, either, has_value, some
from verify.engines.smt.terms import FALSE, TRUE, Term


def reached_from(
    start: Term, passable: Sequence[Term], neighbours: Sequence[Sequence[int]]
) -> dict[int, Term]:
    """Gaussian elimination over truths, which gives far fewer terms than spreading step by step.

    A link between two cells says that a path joins them through cells that are eliminated.
    """
    links = {cell: dict.fromkeys(near, TRUE) for cell, near in enumerate(neighbours)}
    is_fed = {cell: has_value(start, cell) for cell in links}
    eliminated = []
    while links:
        cell = min(links, key=lambda one: len(links[one]))
        eliminated.append((cell, own := links.pop(cell)))
        through = {other: both(passable[cell], link) for other, link in own.items()}
        for other, link in through.items():
            del links[other][cell]
            is_fed[other] = either(is_fed[other], both(is_fed[cell], link))
        for a, b in itertools.combinations(own, 2):
            links[a][b] = links[b][a] = either(links[a].get(b, FALSE), both(through[a], own[b]))
    reached: dict[int, Term] = {}
    for cell, own in reversed(eliminated):
        is_near = some(both(link, reached[other]) for other, link in own.items())
        reached[cell] = both(passable[cell], either(is_fed[cell], is_near))
    return reached
