"""One run for all kinds of hole, and which of them the model has answered."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from verify.checking.findings import Task
from verify.checking.holes.breakdowns import find_breakdowns
from verify.checking.holes.dead_rules import dead_rules
from verify.checking.holes.faults import holes_of
from verify.checking.holes.games import Example
from verify.checking.holes.hole import Hole, Kind
from verify.checking.holes.left_over import left_over
from verify.checking.holes.loops import loops
from verify.checking.holes.orders import orders
from verify.checking.holes.study import Study
from verify.checking.holes.ties import ties
from verify.engines.reference.replay import actions_in, engine_for
from verify.language.claims import Evidence
from verify.model.model import Model
from verify.model.setup import Setup
from verify.results import trace_file
from verify.results.trace import Trace
from verify.support.errors import ModelError, VerifyError


@dataclass(frozen=True)
class Survey:
    holes: list[Hole]
    """Breakdowns first, suspicions last, and otherwise the most common first."""
    limits: list[str]


def survey(study: Study, task: Task) -> Survey:
    settled = _settled(study.model)
    stored = list(_stored(task))
    fitting = [it for it in stored if _is_within(task, it.setup)]
    breakdowns = find_breakdowns(study, list(task.fixed_unknowns), fitting)
    traces = [Trace.of(study.model, one.setup, one.actions(study.model)) for one in stored]
    study.progress("Shortening games", 0, None)
    holes = list(holes_of(study, breakdowns))
    stops = [one for one in holes if not one.assumptions]
    searches = {
        "Looking for ties": ties(study),
        "Trying other orders": orders(study),
        "Looking for loops": loops(study, _legal(study, fitting)),
        "Looking for what is left over": left_over(study),
        "Looking for dead rules": dead_rules(study, task, traces),
    }
    if sum(one.share for one in stops) > 0.5:
        del searches["Looking for dead rules"]
        study.limits.append("Most games stop at a hole, so dead rules were not looked for.")
    for done, (label, found) in enumerate(searches.items()):
        study.progress(label, done, len(searches))
        holes += found
    if breakdowns and any(one.kind is Kind.DEAD_RULE for one in holes):
        study.limits.append("A rule that is dead now may come to life once the holes are mended.")
    # A question must cite something, even where no code does.
    first = (*study.model.game.clauses,)[:1]
    holes = [replace(one, clauses=one.clauses or first) for one in holes]
    holes = [_with_answer(study.model, settled, one) for one in _named_apart(holes)]
    holes.sort(key=lambda one: (not one.breaks_down, one.evidence is Evidence.TESTED, -one.share))
    for id in (id for id in settled if all(id != one.id for one in holes)):
        study.limits.append(f"`settled_holes` names {id}, which was not found.")
    return Survey(holes, study.limits)


def _stored(task: Task) -> Iterator[Example]:
    """`check` tells of those that the model has outgrown."""
    for path, text in task.workspace.witnesses(task.game).items():
        trace = replace(trace_file.loads(text, path), assumptions=())
        with suppress(VerifyError):
            engine = engine_for(task.model, trace)
            yield Example.of(engine.setup, actions_in(engine.shape, trace)[0])


def _is_within(task: Task, setup: Setup) -> bool:
    own = task.plan.setup(task.model, setup.players)
    return task.spans(setup) and (setup.settings, setup.readings) == (own.settings, own.readings)


def _legal(study: Study, examples: Sequence[Example]) -> Iterator[Example]:
    return (Example.of(one.setup, one.replayed(study.mended).actions) for one in examples)


def _named_apart(holes: Sequence[Hole]) -> Iterator[Hole]:
    seen = Counter[str]()
    for one in holes:
        seen[one.id] += 1
        yield replace(one, name=f"{one.name} {seen[one.id]}") if seen[one.id] > 1 else one


def _settled(model: Model) -> dict[str, str]:
    answers: dict[object, str] = {one: f"the clause {id}" for id, one in model.clauses.items()}
    answers |= {one: f"the question {id}" for id, one in model.questions.items()}
    given = model.game.settled_holes
    if not isinstance(given, Mapping) or not all(it in list(answers) for it in given.values()):
        fix = 'give each id a clause or a question of this game: {"tied-win": Rule.WINNER}.'
        raise ModelError(model.where, "`settled_holes` names something else", fix)
    return {str(id): answers[one] for id, one in given.items()}


def _with_answer(model: Model, settled: Mapping[str, str], hole: Hole) -> Hole:
    if hole.breaks_down:
        return hole
    asked = f"the question {hole.id}" if hole.id in model.questions else None
    return replace(hole, answered_by=settled.get(hole.id) or asked or hole.answered_by)
