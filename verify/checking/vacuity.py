"""Properties whose condition never arises, and rules that never take effect."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import fields

from verify.checking.findings import Findings, Task, gathering
from verify.checking.idle_rules import idle_rules
from verify.checking.setups import drawn, in_turn, one_option_each
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import playouts
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine
from verify.engines.reference.monitor import triggers
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.engines.reference.replay import replay
from verify.engines.smt.prover import Prover
from verify.language.built_in import CLAUSES, MOVES
from verify.language.claims import Evidence
from verify.model.choice import SetupChoice
from verify.model.conditions import never_applies
from verify.model.members import Property
from verify.model.setup import Setup
from verify.results.engine_names import EXHAUSTIVE, GUIDED, PLAYOUTS, Z3
from verify.results.trace import Trace
from verify.search.effort import Budget
from verify.search.find import find
from verify.search.goals import Goal

REFERENCE_MOVES, REFERENCE_GAMES = 1_500, 50
GAMES_A_SETUP, DRAWN_SETUPS = 200, 20
PROOF_BUDGET = 10_000_000
SEARCH = Budget(moves=2_000_000, engines=(EXHAUSTIVE, GUIDED))


def look_for_vacuity(
    task: Task, ids: Sequence[str], proved: Collection[str], samples: Sequence[Trace]
) -> Findings:
    """In these properties and, unless the plan narrows the game, in the rules themselves."""
    with gathering(PLAYOUTS, task.setup.players) as found:
        found.vacuous = dict.fromkeys(ids)
        is_narrowed = any(getattr(task.plan, one.name) for one in fields(SetupChoice))
        is_wanted = not is_narrowed and {MOVES, CLAUSES} & set(task.subjects)
        rules = idle_rules(task.model, _bases(task)) if is_wanted else []
        rules = [one for one in rules if one.subject in task.subjects]
        nevers = [never_applies(task.model.properties[id]) for id in ids]
        nevers += [never for one in rules for never in one.nevers]
        unmet = never_arising(task, nevers, proved, samples)
        found.vacuous = {id: unmet[id] is not Evidence.TESTED or None for id in ids if id in unmet}
        for one in (one for one in rules if one.id in unmet):
            found.idle.setdefault(one.subject, []).append(one.in_words(unmet[one.id]))
            is_sure = unmet[one.id] is not Evidence.TESTED or found.vacuous.get(one.subject)
            found.vacuous[one.subject] = is_sure or None
    return found


def never_arising(
    task: Task, nevers: Sequence[Property], proved: Collection[str], samples: Sequence[Trace]
) -> dict[str, Evidence]:
    """The ids of those that no game breaks, with the evidence. Several may share one id.

    Most are broken in the first games, so the dearer engines get only the rest.
    """
    unmet = _in_plain_games(task, list(nevers), samples)
    if PLAYOUTS in task.plan.engines:
        unmet = _in_playouts(task, unmet)
    found = {}
    for id in dict.fromkeys(one.id for one in unmet):
        parts = [one for one in unmet if one.id == id]
        if all(is_proved(task, one, proved) for one in parts):
            found[id] = Evidence.PROVED
        elif False not in (answers := [_by_search(task, one) for one in parts]):
            found[id] = Evidence.EXHAUSTED if all(answers) else Evidence.TESTED
    return found


def is_proved(task: Task, never: Property, proved: Collection[str]) -> bool:
    """For all that the plan spans."""
    is_left_out = any(task.plan.readings.get(it.about().id) == it.id for it in never.unless)
    if Z3 not in task.plan.engines or is_left_out:
        return False
    shapes = [task.model.shape(setup) for setup in _bases(task)]
    provers = (Prover(one, PROOF_BUDGET, task.plan.readings, task.fixed_unknowns) for one in shapes)
    return all(prover.holds(never, proved) for prover in provers)


def _bases(task: Task) -> list[Setup]:
    return [task.plan.setup(task.model, count) for count in task.plan.player_counts(task.model)]


def _in_plain_games(task: Task, unmet: list[Property], samples: Sequence[Trace]) -> list[Property]:
    dice, moves = Dice(task.plan.seed), 0
    for setup in itertools.islice(in_turn(task, dice), REFERENCE_GAMES):
        engine = Engine(task.model, setup)
        if not unmet or (room := REFERENCE_MOVES // engine.shape.width - moves) <= 0:
            break
        game = record_game(engine, dice, room)
        moves += len(game.actions)
        covered = [one for one in unmet if task.covers(one, setup)]
        met = {one.id for one in covered if any(triggers(one, event) for event in game.events)}
        unmet = [one for one in unmet if one.id not in met]
    for trace in samples:
        if (
            unmet
            and task.spans(trace.setup)
            and not task.plan.differs_in_size(task.model, trace.setup)
        ):
            run = replay(task.model, trace)
            covered = [one for one in unmet if task.covers(one, trace.setup)]
            met = {one.id for one in covered if run.shows(one) is not None}
            unmet = [one for one in unmet if one.id not in met]
    return unmet


def _in_playouts(task: Task, unmet: list[Property]) -> list[Property]:
    dice = Dice(task.plan.seed)
    for base in _bases(task):
        others = (drawn(task, base, dice.between) for _ in range(DRAWN_SETUPS))
        watch = unmet
        for setup in dict.fromkeys([base, *one_option_each(task, base), *others]):
            if unmet:
                machine = Machine(task.model, setup)
                played = playouts(machine, task.plan.seed, range(GAMES_A_SETUP), watch=watch)
                broken = itertools.compress(watch, (played.triggered != NEVER).any(axis=0))
                met = {one.id for one in broken if task.covers(one, setup)}
                unmet = [one for one in unmet if one.id not in met]
    return unmet


def _by_search(task: Task, never: Property) -> bool | None:
    if PLAYOUTS not in task.plan.engines:
        return None
    model, answers = task.model, set()
    for setup in (one for one in _bases(task) if task.covers(never, one)):
        goal = Goal.of(model.shape(setup), never)
        answers.add(find(model, setup, goal, SEARCH, seed=task.plan.seed).status)
        if "found" in answers:
            return False
    return True if answers == {"impossible"} and not (model.questions or model.unknowns) else None
