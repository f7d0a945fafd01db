"""Deciding whether two versions part: the cheap ways first, at every player count."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from verify.compare.versions.cases import Case, cases_of, player_counts
from verify.compare.versions.exhaustion import Exhaustion
from verify.compare.versions.obligations import Sameness
from verify.compare.versions.parting import SideBySide, Witness, WrongGuess
from verify.compare.versions.playing import Lockstep
from verify.compare.versions.proof import Proof
from verify.compare.versions.steering import Target
from verify.engines.reference.narration import listed
from verify.engines.smt.prover import Prover
from verify.engines.validation.validate import validate_translation
from verify.language.audiences import NOBODY
from verify.language.built_in import HIDDEN
from verify.language.moves import MoveKind
from verify.model.choice import SetupChoice
from verify.model.digest import digest_of_code
from verify.model.model import Model
from verify.search.effort import Budget, Effort
from verify.support.jobs import Progress

GAMES, GAMES_A_SETUP, DRAWN_SETUPS = 2000, 100, 20
REFERENCE_MOVES = 2000
FIRST_CLIMB, SECOND_CLIMB = 1_000_000, 6_000_000
"""In moves, for each player count."""
MOST_TARGETS = 6
"""So many obligations get a search of their own, the smallest first."""
MOST_STATES, MOST_PAIRED_MOVES = 1_000_000, 60_000
UNROLLING = 20_000_000
"""In Z3's `rlimit` units."""


@dataclass
class Decision:
    cases: Sequence[Case]
    """With today's version as ours."""
    witness: Witness | None = None
    """Ours may be either version."""
    is_proved: bool = False
    how: str = ""
    """What found the witness or gave the proof; else all that was tried."""
    open: list[str] = field(default_factory=list)
    """What stands in the way of a proof."""
    sight_may_differ: bool = False


def decide(
    today: Model,
    old: Model,
    choice: SetupChoice,
    seed: int,
    effort: int,
    threads: int,
    progress: Progress,
) -> Decision:
    """`effort` multiplies the budgets."""
    rejected: set[frozenset[str]] = set()
    while True:
        counts = player_counts(today, old, choice)
        cases = [one for n in counts for one in cases_of(today, old, choice, n, rejected)]
        if today.fingerprint == old.fingerprint and _is_same_code(today, old):
            return Decision(cases, is_proved=True, how="the rules' code is unchanged")
        climbing = Effort(Budget(None), threads, progress)
        try:
            return _decide(cases, [_Inquiry(one, seed, effort, climbing) for one in cases])
        except WrongGuess as guess:
            rejected.add(guess.names)


def _is_same_code(today: Model, old: Model) -> bool:
    """The files may be the same, and yet import what is not."""
    return digest_of_code(today.game) == digest_of_code(old.game)


def _decide(cases: Sequence[Case], inquiries: Sequence["_Inquiry"]) -> Decision:
    stages: list[list[Callable[[_Inquiry], Witness | None]]] = [
        [_Inquiry.try_new_names, _Inquiry.prove_plainly, _Inquiry.play],
        [_Inquiry.climb_a_little],
        [_Inquiry.prove_with_lemmas, _Inquiry.exhaust],
        [_Inquiry.unroll, _Inquiry.climb],
    ]
    for stage in stages:
        for one, attempt in ((one, attempt) for one in inquiries for attempt in stage):
            if not one.proved_by and (witness := attempt(one)):
                return Decision(cases, witness, how=one.tried[-1], sight_may_differ=one.in_sight)
    if unproved := [one for one in inquiries if not one.proved_by]:
        left = _distinct(it.obligation.about for one in unproved for it in one.targets)
        tried = _distinct(it for one in unproved for it in one.tried)
        in_sight = any(one.in_sight for one in unproved)
        return Decision(cases, how="; ".join(tried), open=left, sight_may_differ=in_sight)
    for one in inquiries:
        one.validate()
    leaks = _distinct(it for one in inquiries for it in one.possible_leaks())
    how = "; ".join(_distinct(one.proved_by for one in inquiries))
    return Decision(cases, is_proved=not leaks, how=how, open=leaks)


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(texts))


class _Inquiry:
    """One case. If only one version has fields of its own, proofs and searches are about that."""

    def __init__(self, case: Case, seed: int, effort: int, climbing: Effort) -> None:
        flipped = case.flipped()
        self.case = flipped if flipped.matching.own_spots and not case.matching.own_spots else case
        self.seed, self.effort, self.climbing = seed, effort, climbing
        self.targets: list[Target] = []
        """The obligations that are not proved."""
        self.tried: list[str] = []
        self.proved_by = ""

    @cached_property
    def sameness(self) -> Sameness:
        return Sameness(self.case)

    @cached_property
    def proof(self) -> Proof:
        return Proof(self.sameness, self.effort)

    @property
    def in_sight(self) -> bool:
        return any(one.obligation.is_sight for one in self.targets)

    def try_new_names(self) -> None:
        """Raises `WrongGuess` before a wrong pair of fields can seem to differ in who sees them."""
        is_renamed = any(ours != theirs for ours, theirs in self.case.matching.fields.items())
        if is_renamed and (usual := self.case.at(self.case.ours)):
            list(SideBySide(usual, heeds_sight=False).random_games(self.seed, REFERENCE_MOVES))

    def prove_plainly(self) -> None:
        self._begin("Proving")
        left = (one for one in self.sameness.obligations if not self.proof.holds_in_any_state(one))
        self.targets = [Target(self.sameness, one) for one in left]
        self.targets.sort(key=lambda one: one.broken.size)
        self._note_proof()

    def play(self) -> Witness | None:
        self._begin("Playing both", "random games")
        case, lockstep = self.case, Lockstep(self.case)

        def likely() -> Iterable[Case | None]:
            yield case.at(case.ours)
            yield from (one.nearest for one in self.targets[:MOST_TARGETS])

        played = set()
        for one in filter(None, likely()):
            if one.ours not in played:
                played.add(one.ours)
                found = [lockstep.partings(one, self.seed, GAMES * self.effort)[1]]
                if self.in_sight:
                    found += SideBySide(one).random_games(self.seed, REFERENCE_MOVES * self.effort)
                if witnesses := list(filter(None, found)):
                    return min(witnesses, key=lambda it: len(it.actions))
        for one in (*case.singles(), *case.drawn(self.seed, DRAWN_SETUPS * self.effort)):
            if witness := lockstep.partings(one, self.seed, GAMES_A_SETUP * self.effort)[1]:
                return witness
        return None

    def climb_a_little(self) -> Witness | None:
        return self._climb(FIRST_CLIMB, [])

    def climb(self) -> Witness | None:
        return self._climb(SECOND_CLIMB, list(self.case.drawn(self.seed, 2)))

    def prove_with_lemmas(self) -> None:
        self._begin("Proving with lemmas", "a proof")
        self.targets = [one for one in self.targets if not self.proof.holds(one.obligation)]
        # A line may have moved between a move and the automatic steps that follow it.
        moves = (one.obligation.move for one in self.targets)
        steps = [move for move in moves if move and move.kind is MoveKind.AUTOMATIC]
        if steps and all(map(self.proof.holds, Sameness(self.case, steps).obligations)):
            self.targets = []
        self._note_proof()

    def exhaust(self) -> Witness | None:
        self._begin("Visiting states", "a visit to the nearest states")
        search = Exhaustion(MOST_STATES * self.effort, MOST_PAIRED_MOVES * self.effort)
        if search.covers(self.case, self.targets):
            self.proved_by = "every possible game was tried"
        return search.witness

    def unroll(self) -> Witness | None:
        self._begin("Solving", "a search of the first moves with Z3")
        targets = self.targets[:MOST_TARGETS]
        found = (one.unroll(UNROLLING * self.effort // len(targets)) for one in targets)
        return next(filter(None, found), None)

    def validate(self) -> None:
        self._begin("Validating")
        validate_translation(self.case.matching.ours, self.proof.proved)
        validate_translation(self.case.matching.theirs)

    def possible_leaks(self) -> Iterable[str]:
        """A field that only one version shows tells nothing new, if that version has no leak."""
        for case in (self.case, self.case.flipped()) if self.case.matching.has_secrets else ():
            shape, own = case.matching.ours, case.matching.own_spots
            shown = _distinct(it.part.name for it in own if it.part.audience.declared is not NOBODY)
            if shown and shape.has_secrets:
                readings, unknowns = case.fixed
                prover = Prover(shape, readings=readings, unknowns=unknowns)
                if not prover.attempt(HIDDEN).proved:
                    yield f"what {listed(shown)} may give away, since {HIDDEN} is not proved"

    def _climb(self, moves: int, elsewhere: Sequence[Case]) -> Witness | None:
        self._begin("Steering", "a guided search")
        targets = self.targets[:MOST_TARGETS]
        for target in targets:
            share = moves * self.effort // len(targets)
            for case in filter(None, [target.nearest, *elsewhere]):
                own = share if case is target.nearest else share // 4
                if witness := target.climb(case, own, self.seed, self.climbing):
                    return witness
        return None

    def _begin(self, doing: str, name: str = "") -> None:
        self.climbing.progress(f"{doing}, for {self.case.ours.players} players", 0, None)
        self.tried += [name] * bool(name)

    def _note_proof(self) -> None:
        if not self.targets:
            lemmas = [one.id for one in self.proof.used]
            lemmas += ["lemmas that it found"] * bool(self.proof.guessed)
            self.proved_by = "Z3 proves each step the same"
            self.proved_by += f", from {listed(lemmas)}" * bool(lemmas)
