"""Moves, endings, clauses, outcomes of chance and fields that never take effect."""

import ast
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

from verify.checking.findings import Task
from verify.checking.holes.code import moves_running, questions_in_guard
from verify.checking.holes.flags import add_flags, flag, raising
from verify.checking.holes.games import Example, events_of
from verify.checking.holes.hole import Hole, Kind, Share, clauses_of
from verify.checking.holes.study import Study
from verify.checking.idle_rules import IdleRule, idle_rules
from verify.checking.vacuity import never_arising
from verify.engines.reference.narration import listed
from verify.engines.validation.validate import validate_translation
from verify.language.built_in import CLAUSES, ENDINGS, MOVES
from verify.language.claims import ClaimKind, Evidence
from verify.language.sheet import Clause
from verify.model.assumptions import assume
from verify.model.conditions import never_made
from verify.model.generated_claims import Writer
from verify.model.members import Move
from verify.model.model import Model, Shape
from verify.model.rewriting import Line, Rewriter, lines_of, parsed
from verify.results.trace import Trace


@dataclass(frozen=True)
class _DerivedTask(Task):
    derived: Model

    @property
    def model(self) -> Model:
        return self.derived


def dead_rules(study: Study, task: Task, stored: Sequence[Trace]) -> Iterator[Hole]:
    """A rule is dead only if it is so for every player count, reading and unknown."""
    plan = replace(task.plan, players=None, readings={}, unknowns={})
    setups = [plan.setup(study.model, players) for players in plan.player_counts(study.model)]
    cites, derive = _unseen_cites(study), functools.partial(_flagged, study)
    flagged = replace(study, setups=setups).accepted(derive, list(cites))
    for clause in (one for one in cites if one not in flagged):
        study.limits.append(f"No sampled game cites {clause.id}, which no search can aim at.")
    model = _flagged(study, flagged)
    shape = model.shape(setups[-1])
    moves = dict(_moves(study, shape))
    named = {one: _cite(shape, one, cites[one], at) for at, one in enumerate(flagged)}
    rules = [*moves.values(), *_endings(study, shape), *named.values()]
    if plan.size(study.model) is None:  # A smaller game leaves cards out on purpose.
        own = {one.id for one in idle_rules(study.model, setups)}
        rules += (one for one in idle_rules(model, setups) if one.id in own)
    nevers = [never for one in rules for never in one.nevers]
    unmet = never_arising(_DerivedTask(task.workspace, task.game, plan, model), nevers, (), stored)
    unmade = {move for move, rule in moves.items() if rule.id in unmet}
    for one in (one for one in rules if one.id in unmet):
        # What only a dead move does is no hole of its own.
        if one in moves.values() or not one.moves or not unmade.issuperset(one.moves):
            for setup in setups if unmet[one.id] is Evidence.PROVED else ():
                validate_translation(model.shape(setup), one.nevers)
            clauses = tuple(clause for clause, rule in named.items() if rule is one)
            yield _hole(study, one, unmet[one.id], clauses or clauses_of(one.moves))


def _hole(study: Study, rule: IdleRule, evidence: Evidence, clauses: tuple[Clause, ...]) -> Hole:
    """Its game leads to where the rule should take effect, or else to the end."""
    model = study.counted.model
    goal = rule.occasion or Writer(model).possible("game.over")
    goal = replace(goal, moves=tuple(model.moves[one.id] for one in goal.moves))
    [seen] = study.watch([goal])
    whole = [Example.of(one.engine.setup, one.actions) for one in study.samples]
    return Hole(
        Kind.DEAD_RULE,
        f"dead {rule.id}",
        rule.in_words(evidence),
        rule.where,
        clauses,
        study.shortest(seen.examples or whole, goal).trace,
        f"When is this meant to take effect? As it stands, {rule.claim}.".replace("`", ""),
        {"NEVER": "Never: the rule can go."},
        {players: Share(0, one.games) for players, one in seen.shares.items()},
        evidence,
    )


def _moves(study: Study, shape: Shape) -> Iterator[tuple[Move, IdleRule]]:
    """One whose guard reads a question is there for an option, which `check` sees played."""
    writer = Writer(shape.model)
    for move in (shape.model.moves[id] for id in study.model.moves):
        if not questions_in_guard(shape, move):
            id, claim = f"move {move.id}", f"`{move.id}` is never made"
            is_due = f"game.step in {writer.name(move.during)}" if move.during else "game.over"
            nevers = [replace(never_made(move), id=id)]
            occasion = writer.possible(is_due)
            yield move, IdleRule(id, MOVES, claim, move.where, [move], nevers, occasion)


def _endings(study: Study, shape: Shape) -> Iterator[IdleRule]:
    model = shape.model
    writer, naming = Writer(model), _lines_naming(study.model, model.game.endings)
    for one in model.endings.values():
        id, lines = f"ending {one.id}", naming.get(one, [])
        never = writer.never(id, f"game.ended({writer.name(one)})")
        where = lines[0].where if lines else model.where
        claim = f"no game reaches the ending `{one.id}`"
        yield IdleRule(id, ENDINGS, claim, where, _moves_with(shape, lines), [never])


def _cite(shape: Shape, clause: Clause, lines: Sequence[Line], number: int) -> IdleRule:
    id, claim = f"clause {clause.id}", f"the code that cites {clause.id} never runs"
    never = Writer(shape.model).never(id, flag(number))
    return IdleRule(id, CLAUSES, claim, lines[0].where, _moves_with(shape, lines), [never])


def _moves_with(shape: Shape, lines: Sequence[Line]) -> list[Move]:
    return moves_running(shape, {one.method for one in lines})


def _lines_naming(model: Model, of: type) -> dict[object, list[Line]]:
    """By each member of an enum, the simple statements that name it."""
    found: dict[object, list[Line]] = {}
    for line in (one for one in lines_of(model) if isinstance(one.node, ast.Expr | ast.Assign)):
        for node in (one for one in ast.walk(line.node) if isinstance(one, ast.Attribute)):
            if isinstance(member := line.source.resolve(node), of):
                found.setdefault(member, []).append(line)
    return found


def _cites(model: Model) -> dict[Clause, list[Line]]:
    named = _lines_naming(model, model.game.clauses).items()
    cites = {one: [it for it in lines if ".cite(" in ast.unparse(it.node)] for one, lines in named}
    return {cast(Clause, one): lines for one, lines in cites.items() if lines}


def _unseen_cites(study: Study) -> dict[Clause, list[Line]]:
    """Those that only `cite` carries out. A clause that no code names is a gap in the model."""
    model, cites = study.model, _cites(study.model)
    facts = (one for one in model.properties.values() if one.kind is ClaimKind.FACT)
    used = {*clauses_of(model.moves.values()), *(clause for one in facts for clause in one.cites)}
    for run in study.samples:
        journals = [event.journal for event in events_of(run)]
        journals += map(run.engine.consulted_at, run.states[-1:])
        used.update(clause for journal in journals for clause in journal.cited)
    if unnamed := [one.id for one in model.game.clauses if one not in {*used, *cites}]:
        them = "them" if unnamed[1:] else "it"
        study.limits.append(f"No move cites {listed(unnamed)}, so nothing is known of {them}.")
    return {clause: lines for clause, lines in cites.items() if clause not in used}


def _flagged(study: Study, clauses: Sequence[Clause]) -> Model:
    if not clauses:
        return study.mended
    add_flags(rewriter := Rewriter(study.model), len(clauses))
    assume(rewriter, study.assumptions)
    for number, clause in enumerate(clauses):
        for line in _cites(study.model)[clause]:
            mark = parsed(raising(number, line.game), line.node)
            rewriter.edit(line, lambda own, rest, mark=mark: (own + mark, rest))  # type: ignore[misc]
    return rewriter.derived()
