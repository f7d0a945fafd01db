"""Weighing all findings into one verdict for each subject."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.checking.confirmation import Confirmed, shortest_confirmed
from verify.checking.coverage import to_exercise
from verify.checking.findings import CandidateTrace, Findings, Item, Task
from verify.checking.subjects import Subject
from verify.language.built_in import (
    COVERAGE,
    ENDING_IN_REACH,
    FAIR_POLICIES,
    FAULTS,
    HIDDEN,
    NO_LOOP,
)
from verify.language.claims import ClaimKind, Evidence
from verify.language.sheet import Reading
from verify.model.members import Property
from verify.results.engine_names import REFERENCE, Z3
from verify.results.scope import Amount, Extent, Scope, Unit
from verify.results.verdict import Exclusion, Verdict


class Judge:
    def __init__(self, task: Task, findings: Sequence[Findings]) -> None:
        self.task, self.findings = task, findings
        self.model, self.counts = task.model, task.plan.player_counts(task.model)

    def verdict(self, subject: Subject) -> Verdict:
        if subject.id in COVERAGE:
            return self._coverage(subject)
        if subject.claim and subject.claim.is_goal:
            return self._goal(subject, subject.claim)
        verdict = self._violation(subject) or self._best_evidence(subject)
        vacuous = False if verdict.verdict is Evidence.VIOLATED else self._vacuous(subject)
        return replace(verdict, exclusions=tuple(self._exclusions(subject)), vacuous=vacuous)

    def exercised(self, id: str) -> set[Item]:
        return {item for one in self.findings for item in one.exercised.get(id, ())}

    def _vacuous(self, subject: Subject) -> bool | None:
        doubts = (found.vacuous.get(subject.id, False) for found in self.findings)
        return next((one for one in doubts if one is not False), False)

    def _goal(self, subject: Subject, goal: Property) -> Verdict:
        fitting = [it for it in self._candidates(subject) if self.task.admits(goal, it.trace.setup)]
        if confirmed := shortest_confirmed(self.model, subject, fitting):
            return self._shown(subject, Evidence.WITNESSED, confirmed)
        counts = tuple(self.model.game.players)
        scope = Scope.of(self.model, self.task.own_setup(goal, counts[0]))
        scope = replace(scope, players=counts, unknowns=scope.unknowns and Extent.ALL)
        for found in self.findings:
            if goal.id in found.refuted:
                reason = f"No game gets there: {found.refuted[goal.id]}."
                return self._made(subject, Evidence.VIOLATED, scope, found.engine, reason=reason)
        games = sum(one.games[goal.id] for one in self.findings)
        played = f", and none of {games:,} random games" if games else ""
        reason = self._advised(subject, f"No stored game gets there{played}.")
        return self._made(subject, Evidence.UNKNOWN, scope, REFERENCE, reason=reason)

    def _coverage(self, subject: Subject) -> Verdict:
        seen, wanted = self.exercised(subject.id), to_exercise(self.model)[subject.id]
        scope = Scope(exercised=(len(seen), len(wanted)))
        if missing := [item for item in wanted if item not in seen]:
            lack = f"No game has {', '.join(map(str, missing))}"
            for found in (found for found in self.findings if subject.id in found.refuted):
                reason = f"{lack}: {found.refuted[subject.id]}."
                return self._made(subject, Evidence.VIOLATED, scope, Z3, reason=reason)
            reason = self._advised(subject, f"{lack}.")
            return self._made(subject, Evidence.UNKNOWN, scope, REFERENCE, reason=reason)
        idle = " ".join(one for found in self.findings for one in found.idle.get(subject.id, ()))
        verdict = self._made(subject, Evidence.WITNESSED, scope, REFERENCE, reason=idle)
        return replace(verdict, vacuous=self._vacuous(subject))

    def _violation(self, subject: Subject) -> Verdict | None:
        candidates = [one for one in self._candidates(subject) if not self._excluded(subject, one)]
        if not candidates:
            return None
        if confirmed := self._plainest(subject, candidates):
            verdict = self._shown(subject, Evidence.VIOLATED, confirmed)
            is_resized = self.task.plan.differs_in_size(self.model, confirmed.trace.setup)
            if is_resized and subject.claim and self.is_proved(subject.id):
                advice = "It is proved at full size: state it in terms of the settings."
                return replace(verdict, reason=f"{verdict.reason} {advice}")
            return verdict
        engine = candidates[0].engine
        reason = f"{engine} finds a violation that does not replay: a bug in rules-verify."
        return self._made(subject, Evidence.UNKNOWN, self._scope(subject), engine, reason=reason)

    def _best_evidence(self, subject: Subject) -> Verdict:
        scope = self._scope(subject)
        unknown = self._made(subject, Evidence.UNKNOWN, scope, "", reason="No game tested it.")
        best, *others = [*self._evidence(subject, scope)] or [unknown]
        also = tuple((one.verdict, one.scope) for one in others)
        failed = [
            f"With {found.players} players, {found.attempts[subject.id]}"
            for found in self.findings
            if subject.id in found.attempts and not found.attempts[subject.id].proved
        ]
        failures = sorted({found.failure for found in self.findings if found.failure})
        reason = " ".join([*self._doubts(subject), *failures, *failed[:1]]) or best.reason
        is_proved = best.verdict is Evidence.PROVED
        return replace(best, also=also, reason=best.reason if is_proved else reason)

    def _evidence(self, subject: Subject, scope: Scope) -> Iterator[Verdict]:
        """All that speaks for a subject, the strongest first."""
        id = subject.id
        if self.is_proved(id):
            attempts = (one.attempts[id] for one in self.findings if id in one.attempts)
            lemmas = "; ".join(dict.fromkeys(it for one in attempts for it in one.lemmas))
            reason = f"Generated lemmas: {lemmas}" if lemmas else ""
            yield self._made(subject, Evidence.PROVED, scope, Z3, reason)
        for found in sorted(self.findings, key=lambda it: not (it.graph and it.graph.is_whole)):
            if found.graph and id in found.exhausted:
                states = replace(found.graph.scope, effort=Amount(found.graph.states, Unit.STATES))
                if states.readings is Extent.ALL or states.singles:
                    states = replace(states, excluded=scope.excluded)
                verdict = self._made(subject, Evidence.EXHAUSTED, states, found.engine)
                yield replace(verdict, is_whole=found.graph.is_whole)
        depths = {one.players: one.depths[id] for one in self.findings if one.depths.get(id)}
        if depths and all(n in depths or self.is_proved(id, (n,)) for n in self.counts):
            within = replace(scope, effort=Amount(min(depths.values()), Unit.MOVES))
            yield self._made(subject, Evidence.BOUNDED, within, Z3)
        testers = [one for one in self.findings if one.games[id]]
        if testers and not self._doubts(subject):
            unit = Unit.WITH_TWINS if id in (HIDDEN, FAIR_POLICIES) else Unit.GAMES
            sampled = replace(
                scope,
                readings=scope.readings and Extent.SAMPLED,
                unknowns=scope.unknowns and Extent.SAMPLED,
                effort=Amount(sum(one.games[id] for one in testers), unit),
            )
            engines = ", ".join(dict.fromkeys(one.engine for one in testers))
            yield self._made(subject, Evidence.TESTED, sampled, engines)

    def is_proved(self, id: str, counts: Sequence[int] = ()) -> bool:
        if id in (NO_LOOP, ENDING_IN_REACH):
            # A falling measure rules out loops. Play then stops, and only an ending stops it.
            claims = self.model.properties.values()
            ends = [c.id for c in claims if c.kind is ClaimKind.TERMINATES and not c.unless]
            needed = () if id == NO_LOOP else FAULTS
            has_measure = any(map(self.is_proved, ends)) or self._has_proof(NO_LOOP, ())
            return has_measure and all(map(self.is_proved, needed))
        return self._has_proof(id, counts)

    def _has_proof(self, id: str, counts: Sequence[int]) -> bool:
        proved = {f.players for f in self.findings if id in f.attempts and f.attempts[id].proved}
        return proved >= set(counts or self.counts)

    def _exclusions(self, subject: Subject) -> Iterator[Exclusion]:
        for option in subject.claim.unless if subject.claim else ():
            if option.about().id not in self.task.plan.readings:
                candidates = self._candidates(subject)
                alone = [it for it in candidates if self._excluded(subject, it) == [option.reading]]
                confirmed = self._plainest(subject, alone)
                yield Exclusion(option.reading, confirmed.trace if confirmed else None)

    def _plainest(self, subject: Subject, candidates: list[CandidateTrace]) -> Confirmed | None:
        """The nearer a game is to the baseline at full size, the more it tells."""
        for _, group in itertools.groupby(sorted(candidates, key=self._oddness), self._oddness):
            if confirmed := shortest_confirmed(self.model, subject, group):
                return confirmed
        return None

    def _oddness(self, candidate: CandidateTrace) -> tuple[bool, int]:
        setup, usual = candidate.trace.setup, self.task.setup
        readings = set(setup.readings.items()) - set(usual.readings.items())
        return self.task.plan.differs_in_size(self.model, setup), len(readings)

    def _excluded(self, subject: Subject, candidate: CandidateTrace) -> list[Reading]:
        return self.task.excluded(subject.claim, candidate.trace.setup) if subject.claim else []

    def _candidates(self, subject: Subject) -> list[CandidateTrace]:
        own = [one for found in self.findings for one in found.candidates if one.id == subject.id]
        is_goal = subject.claim and subject.claim.is_goal
        return [one for one in own if is_goal or self.task.spans(one.trace.setup)]

    def _doubts(self, subject: Subject) -> list[str]:
        return sorted({one.doubts[subject.id] for one in self.findings if subject.id in one.doubts})

    def _advised(self, subject: Subject, lack: str) -> str:
        advice = f"Try `verify find … --out properties/witnesses/{self.model.id}/NAME.json`."
        if subject.claim and subject.claim.kind is ClaimKind.CAN_LOOP:
            advice = "Name a `variant` that can be exhausted, or store a trace with a loop_start."
        return " ".join([lack, *self._doubts(subject), advice])

    def _scope(self, subject: Subject) -> Scope:
        """All that the plan spans, but for the options that a claim leaves out."""
        unless = (one.reading for one in (subject.claim.unless if subject.claim else ()))
        excluded = tuple(one for one in unless if one.question not in self.task.plan.readings)
        return replace(self.task.scope, excluded=excluded)

    def _shown(self, subject: Subject, evidence: Evidence, it: Confirmed) -> Verdict:
        scope, candidate = Scope.of(self.model, it.trace.setup), it.candidate
        scope = scope if scope.values else replace(scope, unknowns=None)
        verdict = self._made(subject, evidence, scope, candidate.engine, reason=it.reason)
        return replace(verdict, trace=it.trace, twin=candidate.twin, where=it.where, cause=it.cause)

    def _made(
        self, subject: Subject, evidence: Evidence, scope: Scope, engine: str, reason: str = ""
    ) -> Verdict:
        return Verdict(
            self.model.id,
            subject.id,
            evidence,
            subject.needs,
            scope,
            engine,
            self._seconds(subject.id, engine),
            reason=reason,
            text=subject.text,
            where=subject.where,
        )

    def _seconds(self, id: str, engine: str) -> float:
        """Its own proofs; or else an even share of the runs in which it was one of many."""
        if engine == Z3:
            return sum(one.attempts[id].seconds for one in self.findings if id in one.attempts)
        runs = sum(one.seconds for one in self.findings if one.engine in engine)
        return runs / len(self.task.subjects)
