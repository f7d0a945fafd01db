"""Checking games: which jobs run, and in what order."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from verify.checking import cache
from verify.checking.alarms import Alarms
from verify.checking.exhaustion import exhaust, takes_mini
from verify.checking.findings import Findings, Task
from verify.checking.fuzzing import play_with_hypothesis
from verify.checking.judge import Judge
from verify.checking.plan import Checked, Plan
from verify.checking.proofs import prove_and_play, search_by_depth
from verify.checking.reference_games import play_reference_games
from verify.checking.reuse import bearing_on
from verify.checking.secrecy.jobs import look_for_leaks, search_pairs
from verify.checking.subjects import subjects
from verify.checking.targeted_search import seek_coverage, seek_violation, seek_witness, shorten
from verify.checking.vacuity import look_for_vacuity
from verify.engines.smt.answers import remembering_answers
from verify.engines.smt.attempt import Reason
from verify.language.built_in import COVERAGE, FAULTS, SECRECY
from verify.language.claims import ClaimKind, Evidence
from verify.model.workspace import Workspace
from verify.results.engine_names import GRAPH, HYPOTHESIS, PLAYOUTS, REFERENCE, Z3
from verify.results.validation import Validation
from verify.results.verdict import Verdict, shows_a_violation
from verify.support.jobs import Jobs

Job = Callable[[], Findings | list[Findings]]
MOST_SHORTENED = 3


def check_games(
    workspace: Workspace,
    games: Sequence[str],
    plan: Plan | None = None,
    jobs: Jobs | None = None,
    alarms: Alarms | None = None,
) -> list[Checked]:
    """No verdict depends on where the jobs run."""
    plan, jobs = plan or Plan(), jobs or Jobs()
    tasks = {game: Task(workspace, game, plan) for game in games}
    jobs.progress("Reading the rules", 0, None)
    keys = {game: cache.key(task) for game, task in tasks.items()}
    checked = {
        game: cache.load(tasks[game], key) if plan.use_cache else None for game, key in keys.items()
    }
    earlier = {
        game: cache.still_standing(tasks[game], keys[game]) for game in tasks if not checked[game]
    }
    while earlier:
        due = {game: replace(tasks[game], kept=it.verdicts) for game, it in earlier.items()}
        for game, found in _gather(due, earlier, jobs, alarms).items():
            broken = {one.id for it in found for one in it.candidates}
            if any(one.property in broken for one in due[game].kept):
                # The games for an edited property have run into what those before had missed.
                earlier[game] = Checked(game, ())
            else:
                checked[game] = result = _weighed(due[game], found, earlier.pop(game))
                cache.store(tasks[game], keys[game], result)
    return [one for one in checked.values() if one]


def _gather(
    tasks: Mapping[str, Task], earlier: Mapping[str, Checked], jobs: Jobs, alarms: Alarms | None
) -> dict[str, list[Findings]]:
    findings = {
        game: [Findings(REFERENCE, task.setup.players, samples=[*earlier[game].samples])]
        for game, task in tasks.items()
    }
    for label, jobs_of in _ROUNDS.items():
        work = [(game, job) for game in findings for job in jobs_of(tasks[game], findings[game])]
        calls = [partial(_findings_of, job, tasks[game].plan.use_cache) for game, job in work]
        heard = partial(_raise_alarms, alarms, [tasks[game] for game, _ in work])
        for (game, _), found in zip(work, jobs.run(calls, label, heard), strict=True):
            findings[game] += found
    return findings


def _findings_of(job: Job, use_cache: bool) -> list[Findings]:
    with remembering_answers(use_cache):
        found = job()
    return found if isinstance(found, list) else [found]


def _raise_alarms(
    alarms: Alarms | None, tasks: Sequence[Task], at: int, findings: list[Findings]
) -> None:
    if alarms:
        for found in findings:
            alarms.look_at(tasks[at], found)


def _first_round(task: Task, _: list[Findings]) -> Iterator[Job]:
    def is_wanted(engine: str) -> bool:
        subjects = task.subjects.values()
        return engine in task.plan.engines and any(engine in one.engines for one in subjects)

    if is_wanted(GRAPH):
        yield partial(exhaust, task)
    for players in reversed(task.plan.player_counts(task.model)):
        yield partial(prove_and_play, task, players)
    if is_wanted(HYPOTHESIS):
        yield partial(play_with_hypothesis, task)


def _second_round(task: Task, findings: list[Findings]) -> Iterator[Job]:
    if REFERENCE in task.plan.engines:
        samples = [trace for found in findings for trace in found.samples]
        judge = Judge(task, findings)
        unproved = [id for id in task.subjects if not judge.is_proved(id)]
        yield partial(play_reference_games, task, samples, unproved)
        if set(SECRECY) & set(task.subjects):
            yield partial(look_for_leaks, task, set(SECRECY).isdisjoint(unproved))
    elif PLAYOUTS in task.plan.engines and any(one.is_goal or one.unless for one in task.claims):
        # What is stored need not be searched for.
        yield partial(play_reference_games, task, [], [])


def _third_round(task: Task, findings: list[Findings]) -> Iterator[Job]:
    judge, verdicts = Judge(task, findings), _verdicts(task, findings)
    own = [one for one in verdicts if one.property in task.model.properties]
    if shows_a_violation(verdicts):
        # One bug often breaks many properties, and fails many more proofs.
        long = [one for one in own if one.verdict is Evidence.VIOLATED and one.engine == PLAYOUTS]
        for one in long[:MOST_SHORTENED]:
            assert one.trace
            yield partial(shorten, task, one.property, one.trace, one.engine)
        return
    unsettled = [one.property for one in verdicts if one.verdict is not Evidence.PROVED]
    unsettled = [id for id in unsettled if GRAPH in task.subjects[id].engines]
    unsettled = [id for id in unsettled if task.subjects[id].needs is not Evidence.WITNESSED]
    if unsettled and GRAPH in task.plan.engines and takes_mini(task):
        yield partial(
            exhaust, replace(task, plan=replace(task.plan, properties=(*unsettled,))), True
        )
    claims = (task.model.properties[one.property] for one in own)
    proved = [*task.proved_before, *filter(judge.is_proved, task.subjects)]
    ids = [it.id for it in claims if not it.is_goal and it.kind is not ClaimKind.TERMINATES]
    if ids or set(COVERAGE) & set(task.subjects):
        stored = [trace for found in findings for trace in found.stored]
        yield partial(look_for_vacuity, task, ids, proved, stored)
    for one in verdicts:
        counts = [n for n in judge.counts if not judge.is_proved(one.property, (n,))]
        if one.property in SECRECY:
            if counts and REFERENCE in task.plan.engines:
                yield partial(search_pairs, task, one.property, counts, proved)
        elif Z3 in task.plan.engines and Z3 in task.subjects[one.property].engines:
            # A fault passes without a proof, but one that is near must not be missed.
            is_open = not one.is_ok() or (one.property in FAULTS and counts and not one.is_whole)
            if is_open and not _lacks_a_lemma(one.property, findings):
                yield partial(search_by_depth, task, one.property, counts)
    if PLAYOUTS not in task.plan.engines:
        return
    for one in own:
        yield from _searches(task, one, findings)
    if any(one.property in COVERAGE and not one.is_ok() for one in verdicts):
        yield partial(seek_coverage, task, {id: judge.exercised(id) for id in COVERAGE})


def _searches(task: Task, verdict: Verdict, findings: list[Findings]) -> Iterator[Job]:
    id, counts = verdict.property, task.plan.player_counts(task.model)
    ends = [task.plan.setup(task.model, n) for n in dict.fromkeys((counts[0], counts[-1]))]
    if not verdict.is_ok() and task.model.properties[id].is_goal:
        yield partial(seek_witness, task, id)
    elif not verdict.is_ok() and not _lacks_a_lemma(id, findings):
        attempts = (found.attempts[id] for found in reversed(findings) if id in found.attempts)
        suspects = [attempt.setup for attempt in attempts if attempt.setup]
        yield partial(seek_violation, task, id, [ends[0], *suspects[:1]])
    for left_out in verdict.exclusions:
        if left_out.trace is None:
            setups = [setup.reading(*left_out.reading) for setup in ends]
            yield partial(seek_violation, task, id, setups)


def _lacks_a_lemma(id: str, findings: list[Findings]) -> bool:
    """Then it is the lemma that is worth a search."""
    return any(one.attempts[id].reason is Reason.LEMMA for one in findings if id in one.attempts)


_ROUNDS = {
    "Proving and playing": _first_round,
    "Replaying witnesses": _second_round,
    "Searching for what is open": _third_round,
}


def _verdicts(task: Task, findings: list[Findings]) -> tuple[Verdict, ...]:
    return tuple(map(Judge(task, findings).verdict, task.subjects.values()))


def _weighed(task: Task, findings: list[Findings], earlier: Checked) -> Checked:
    graphs = [found.graph for found in findings if found.graph and found.engine == GRAPH]
    broken = {one.id for found in findings for one in found.candidates}
    verdicts = {one.property: one for one in (*task.kept, *_verdicts(task, findings))}
    assumed = {id: frozenset(bearing_on(task.model, id)) for id in verdicts} | {**earlier.assumed}
    for id, attempt in (one for found in findings for one in found.attempts.items()):
        assumed[id] = assumed.get(id, frozenset()).union(attempt.assumed)
    samples = tuple(trace for found in findings if found.exercised for trace in found.samples)
    return Checked(
        task.game,
        tuple(verdicts[id] for id in subjects(task.model, task.plan)),
        earlier.graph or max(graphs, key=lambda graph: graph.is_whole, default=None),
        samples or earlier.samples,
        sum((found.validation for found in findings), Validation()),
        tuple(id for id in FAULTS if id in {*broken, *earlier.faults} and id not in verdicts),
        reused=len(task.kept),
        assumed=assumed,
    )
