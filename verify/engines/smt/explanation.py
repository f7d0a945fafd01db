"""Telling a model's author where a proof stops, by the few fields that matter."""

from collections.abc import Iterable, Iterator

from verify.engines.smt.amounts import source_of_value
from verify.engines.smt.attempt import Attempt, Reason
from verify.engines.smt.candidate_lemmas import Guess
from verify.engines.smt.cells import labels
from verify.engines.smt.claims import Claim
from verify.engines.smt.decide import clauses
from verify.engines.smt.induction import FailedInduction
from verify.engines.smt.logic import conjuncts, every, negate
from verify.engines.smt.substitution import Substitution
from verify.engines.smt.system import System, Transition, cells_of
from verify.engines.smt.terms import FALSE, TRUE, Kind, Term, support_of
from verify.language.faults import FaultKind
from verify.language.names import words
from verify.model.members import Property
from verify.results.trace import Step

MOST_LINES = 24
_FAULT_FOLLOWS = "the step itself works; the fault is in the moves or the result that follow it"


def explain(system: System, claim: Claim, failure: FailedInduction, is_built_in: bool) -> Attempt:
    step = failure.transition
    if failure.values is None:
        return Attempt(False, reason=Reason.BUDGET, step=Step(step.move.id) if step else None)
    setup, value = system.setup_in(failure.values), system.valuation(failure.values)
    effect = system.effect(step.move) if step else system.set_up
    before = step.before if step else Substitution({})
    lines = [
        f"{hazard.check.where}: {hazard.check.message}"
        for hazard in effect.hazards
        if value(before(hazard.avoided)) is FALSE
    ][:1]
    matters = _deciding(_broken(every(failure.goals), value), value)
    if step is None:
        lines += _settings(system, matters, value)
        return Attempt(False, reason=Reason.START, hint="\n".join(lines), setup=setup)
    later = map(step.before, system.state) if lines else step.cells
    cells = dict(zip(system.state, map(value, later), strict=True))
    if not lines:
        matters = _in_claim(system, claim, step, value, cells) or matters
        lines += [_FAULT_FOLLOWS] * is_built_in
    lines += _fields(system, step, matters | system.step.support, value, cells)
    lines += _settings(system, matters, value)
    codes = tuple(value(code).low for code in system.arguments[step.move])
    action = next(one for one in system.shape.actions_of[step.move] if one.codes == codes)
    return Attempt(False, 0, Reason.INDUCTION, Step.of(action), "\n".join(lines), setup)


def lemma_to_paste(system: System, one: Property | FaultKind, guesses: Iterable[Guess]) -> str:
    """The likeliest fact that the state lacks, if there is any."""
    model, id = system.model, f"lemma-for-{one.id if isinstance(one, Property) else one.value}"
    if id in model.properties:
        return f"See that {id} is proved, and add to it what rules this state out."
    if (guess := next((it for it in guesses if it.is_python), None)) is None:
        return ""
    cites = one.cites if isinstance(one, Property) else ()
    clause = source_of_value([*cites, *model.clauses.values()][0])
    others = f"game.player_count != {system.shape.players} or " * (len(model.game.players) > 1)
    return (
        "No game seems to get there. This held in all that were played, but is not proved.\n"
        "Put it above the property, and add what makes it true:\n"
        f"@lemma(cites={clause})\n"
        f"def {id.replace('-', '_')}(game: {model.game.__name__}) -> bool:\n"
        f"    return {others}{guess.text}"
    )


def _deciding(root: Term, value: Substitution) -> int:
    """The variables on which the term's value rests: not those of the branches not taken."""
    seen, waiting = set(), [root]
    while waiting:
        if (term := waiting.pop()) in seen:
            continue
        seen.add(term)
        parts = term.parts
        if term.kind is Kind.AND and value(term) is FALSE:
            false = (part for part in parts if value(part) is FALSE)
            parts = (min(false, key=lambda part: part.support.bit_count()),)
        elif term.kind is Kind.IF:
            parts = (parts[0], parts[1 if value(parts[0]) is TRUE else 2])
        elif term.kind is Kind.PICK:
            parts = (parts[0], parts[1 + max(0, min(value(parts[0]).low, len(parts) - 2))])
        waiting += parts
    return support_of(term for term in seen if term.kind is Kind.VARIABLE)


def _broken(claim: Term, value: Substitution) -> Term:
    """A false clause. `all` stops early, so it reads `a and (not a or b)`: that gives just `b`."""
    known: set[Term] = set()
    for clause in sorted(clauses(claim), key=lambda one: one.support.bit_count()):
        if clause.kind is Kind.NOT:
            clause = negate(every(conjuncts(negate(clause)) - known))
        if value(clause) is FALSE:
            return clause
        known |= conjuncts(clause)
    return TRUE


def _in_claim(
    system: System, claim: Claim, step: Transition, value: Substitution, cells: dict[Term, Term]
) -> int:
    """The cells of the clause that the step breaks, and those that they are worked out from."""
    others = [*system.config, *(code for codes in system.probes.values() for code in codes)]
    after = Substitution(cells | {one: value(one) for one in others})
    if (clause := _broken(claim.invariant, after)) is not TRUE:
        return _deciding(clause, after) | _deciding(step.after(clause), value)
    return _deciding(_broken(step.across(claim.steps.get(step.move, TRUE)), value), value)


def _fields(
    system: System, step: Transition, matters: int, value: Substitution, cells: dict[Term, Term]
) -> list[str]:
    lines, hidden = [], 0
    for at, label in labels(system.layout).items():
        cell = system.state[at]
        old, new = value(step.before(cell)).low, cells[cell].low
        if cell.support & matters:
            if label.zone and old == new == 0:
                hidden += 1
            else:
                change = f" -> {label.show(new)}" if new != old else ""
                lines.append(f"{label.text}: {label.show(old)}{change}")
    if outcome := cells[system.outcome].low:
        lines.insert(0, f"the game ends: {list(system.model.outcomes)[outcome - 1]}")
    if len(lines) > MOST_LINES:
        lines.sort(key=lambda line: " -> " not in line and ".count(" in line)
        lines[MOST_LINES:] = [f"and {len(lines) - MOST_LINES} more"]
    return lines + ["the other counts that matter are 0"] * bool(hidden)


def _settings(system: System, matters: int, value: Substitution) -> Iterator[str]:
    for name, array in system.layout.readings.items():
        if (cell := system.config[array.offset]).support & matters:
            yield f"reading {name}={list(system.model.options(name))[value(cell).low]}"
    for name, array in system.layout.unknowns.items():
        if support_of(cells := cells_of(array, system.config)) & matters:
            yield f"unknown {name}={','.join(words(value(cell).low) for cell in cells)}"
