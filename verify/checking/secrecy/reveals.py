"""Whether what is revealed to a seat tells two games apart.

A reveal that only one game gets to does so if the other would have revealed something else there.
Otherwise it has given away the condition in front of it, which it does not name.
"""

import functools
from itertools import zip_longest

from verify.checking.secrecy.games import Edge
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.observation import revealed
from verify.engines.smt.secrecy.sight import Sight
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import system_of
from verify.engines.smt.terms import TRUE
from verify.language.game import Game
from verify.model.actions import Action

_sight = functools.lru_cache(maxsize=16)(Sight)


def tell_apart(engine: Engine, seat: int, ours: Edge, theirs: Edge) -> bool:
    for first, second in zip_longest(ours.events, theirs.events):
        own, other = (revealed(event, seat) if event else {} for event in (first, second))
        if any(own[line] != other[line] for line in own.keys() & other.keys()):
            return True
        if own.keys() - other.keys() and _would_differ(engine, seat, first, second, theirs):
            return True
        if other.keys() - own.keys() and _would_differ(engine, seat, second, first, ours):
            return True
    return False


def _would_differ(
    engine: Engine, seat: int, event: Event, beside: Event | None, edge: Edge
) -> bool:
    """CPython cannot run a line that it does not get to, so the translation is asked."""
    assert event.before and event.action
    system, move = system_of(engine.shape), event.action.move

    def valuation(state: Game, action: Action) -> Substitution:
        values = [*system.layout.encode(state), *system.layout.encode_setup(engine.setup)]
        variables = [*system.state, *system.config, *system.arguments[move]]
        return Substitution.of_values(variables, [*values, *action.codes])

    state = beside.before if beside and beside.before else edge.end.state
    is_made = beside and beside.action and beside.action.move is move
    ours = valuation(event.before, event.action)
    theirs = valuation(
        state, beside.action if beside and beside.action and is_made else event.action
    )
    said = _sight(system, seat).revealed(move)
    in_both = {one.say.where for one in said if is_made and theirs(one.reached) is TRUE}
    alone = (one for one in said if ours(one.reached) is TRUE and one.say.where not in in_both)
    return any(ours(code) is not theirs(code) for one in alone for code in one.codes)
