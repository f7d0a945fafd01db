"""What one game alone can get wrong: a forgotten `Secret`, or an audience that faults."""

import itertools
from collections.abc import Iterator

from verify.compiler.ir.observations import Form, holds_cards, is_dealt, is_public_card, parts_of
from verify.engines.smt.grouping import regroup
from verify.engines.smt.logic import both, either, equal, every, less, negate, pick, some
from verify.engines.smt.secrecy.obligations import Obligation
from verify.engines.smt.secrecy.sight import Sight
from verify.engines.smt.system import Transition
from verify.engines.smt.terms import FALSE, ZERO, Term, constant, subtract, total
from verify.model.actions import Parameter
from verify.model.spots import Spot
from verify.model.structure import BagOf, Cell, RowOf


def of_single_steps(sight: Sight) -> Iterator[Obligation]:
    system = sight.system
    audiences = every(system.run(one).safe for one in sight.observations.seen.values())
    for step in system.transitions:
        goals = {"a seen_by may fault after it": step.after(audiences)}
        if notice := sight.observations.moves[step.move].notice:
            run = system.run(notice, system.arguments[step.move])
            goals["its seen_by or noticed_by may fault"] = step.before(run.safe)
        codes = iter(system.arguments[step.move])
        for parameter in system.shape.parameters[step.move]:
            card, *_ = itertools.islice(codes, len(parameter.slots))
            if is_public_card(step.move, parameter):
                reason = f"{parameter.name} may be a forgotten secret"
                goals[reason] = negate(_is_carried(sight, step, parameter, card))
        situation = step.before(system.enabled(step.move))
        facts = [*step.begins, *step.definitions, *step.completes]
        yield Obligation(sight.seat, step.move, goals, (step.before,), (situation,), facts)


def _is_carried(sight: Sight, step: Transition, parameter: Parameter, card: Term) -> Term:
    """As `checking.secrecy.carrying` has it."""
    changed = [
        s
        for s, cells in sight.cells.items()
        if any(step.after(c) is not step.before(c) for c in cells)
    ]
    own = [spot for spot in changed if spot.part.sort.of is parameter.sort.of]

    def gain(amount: Term) -> Term:
        return regroup(subtract(step.after(amount), step.before(amount)))

    def copies(spot: Spot) -> Term:
        form = spot.part.sort if isinstance(spot.part, Cell) else spot.part
        return _copies(form, sight.cells[spot], card)

    leaves = some(
        both(negate(step.before(sight.is_seen[spot])), less(gain(copies(spot)), ZERO))
        for spot in own
        if spot in sight.covered
    )
    if not any(spot in sight.covered for spot in changed):
        return FALSE
    arrivals = {spot: less(ZERO, gain(copies(spot))) for spot in own}
    is_new = both(
        some(it for spot, it in arrivals.items() if is_dealt(step.move, spot)),
        *(negate(both(step.after(sight.is_seen[spot]), it)) for spot, it in arrivals.items()),
        *(negate(less(gain(copies(spot)), ZERO)) for spot in own),
    )
    nowhere = negate(some(arrivals.values()))
    for spot in (one for one in changed if one not in own and holds_cards(one.part)):
        counts = [count for group in sight.by_back(spot) for count in group]
        size = total(counts or [less(constant(-1), sight.cells[spot][0])])
        arrivals[spot] = both(nowhere, less(ZERO, gain(size)))
    arrives = some(both(negate(step.after(sight.is_seen[s])), it) for s, it in arrivals.items())
    is_revealed = some(
        both(one.reached, less(ZERO, _copies(form, codes, card)))
        for one in sight.revealed(step.move)
        for form, codes in parts_of(one.say.form, iter(one.codes))
        if _sort_of(form) is parameter.sort.of
    )
    is_noticed = sight.notice(step.move)
    is_card = less(constant(-1), card)
    return both(
        either(both(leaves, arrives), is_new),
        is_card,
        step.before(both(is_noticed, negate(is_revealed))),
    )


def _sort_of(form: Form) -> object:
    return getattr(getattr(form, "sort", form), "of", None)


def _copies(form: Form, codes: list[Term], card: Term) -> Term:
    if isinstance(form, BagOf | RowOf):
        return pick(card, codes[-len(form.sort.kinds) :])
    return equal(codes[0], card)
