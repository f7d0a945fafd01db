"""Looking for a game in which two options part, or for a proof that there is none."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from verify.compare.plan import ComparisonPlan
from verify.compare.sampling import Sample, Trial, other_unknowns, play
from verify.compare.short_games import ShortGames
from verify.compare.wording import counted
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of
from verify.engines.reference.divergence import DivergenceWatch
from verify.engines.reference.engine import Engine
from verify.engines.reference.playout import Dice
from verify.engines.reference.replay import actions_in, engine_for
from verify.language.sheet import Reading
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.players.policies import RANDOM, policy_named
from verify.results import trace_file
from verify.results.trace import Trace
from verify.support.errors import VerifyError

UNKNOWN_DRAWS = 40
GAMES_A_DRAW = 25


class WitnessStatus(StrEnum):
    FOUND = "found"
    NEVER = "never"
    NOT_FOUND = "not found"


@dataclass(frozen=True)
class WitnessSearch:
    """Whether two options part at one player count."""

    players: int
    answer: WitnessStatus
    how: str
    """What found the witness or gave the proof; else all that was tried."""
    trace: Trace | None = None
    """Played by the option, up to the step with which it parts."""
    shortest: bool = False
    """Proved for the trace's own player count, settings and unknowns."""


@dataclass(frozen=True)
class Candidate:
    """A seeded game in which an option was seen to part."""

    moves: int
    game: int
    policy: str


@dataclass(frozen=True)
class WitnessTask:
    """Where to look."""

    workspace: Workspace
    game: str
    plan: ComparisonPlan
    setup: Setup
    candidates: Mapping[Reading, Candidate]
    played: int
    """How many games gave the candidates."""


def candidates_in(samples: Iterable[Sample]) -> dict[Reading, Candidate]:
    """For each option, the game in which it parts soonest.

    Where only the final scoring differs, it is one with other winners, if there is any.
    """
    candidates: dict[Reading, Candidate] = {}
    for sample in samples:
        for option, moves in sample.partings.items():
            games, other = np.flatnonzero(sample.parted(option)), sample.under.get(option)
            if other and (moves[games] == sample.baseline.moves[games]).all():
                other_winners = (other.winners != sample.baseline.winners)[games].any(axis=1)
                games = games[other_winners] if other_winners.any() else games
            if games.size:
                game = int(games[moves[games].argmin()])
                if option not in candidates or moves[game] < candidates[option].moves:
                    candidates[option] = Candidate(int(moves[game]), game, sample.trial.policy)
    return candidates


def confirmed(
    model: Model, setup: Setup, option: Reading, actions: Sequence[Action], how: str
) -> WitnessSearch:
    """No witness gets past here unless the two options part in it on the reference engine."""
    moves = DivergenceWatch(Engine(model, setup), [option]).follow(actions).get(option)
    assert moves is not None, f"{option} does not part in the game from {how}"
    trace = Trace.of(model, setup.reading(*option), actions[:moves])
    return WitnessSearch(setup.players, WitnessStatus.FOUND, how, trace)


def search_cheaply(task: WitnessTask) -> dict[Reading, WitnessSearch]:
    """What play, stored games, other unknowns and all short games show at one player count."""
    finder = _WitnessFinder(task)
    finder.replay_candidates(task.setup, task.candidates, task.plan.seed)
    finder.replay_stored_games()
    finder.draw_unknowns()
    finder.try_all_short_games()
    tried = WitnessSearch(task.setup.players, WitnessStatus.NOT_FOUND, "; ".join(finder.tried))
    return {option: finder.found.get(option, tried) for option in task.plan.options}


def witness_rank(usual: Setup, trace: Trace) -> tuple[bool, bool, int]:
    """The lower, the better a witness: of the usual size, with the usual unknowns, and short."""
    setup = trace.setup
    return setup.settings != usual.settings, setup.unknowns != usual.unknowns, len(trace.steps)


class _WitnessFinder:
    def __init__(self, task: WitnessTask) -> None:
        self.task, self.plan, self.model = task, task.plan, task.workspace.load(task.game)
        self.found: dict[Reading, WitnessSearch] = {}
        self.tried = [f"{task.played:,} games of play"] if task.played else []

    @property
    def missing(self) -> tuple[Reading, ...]:
        return tuple(option for option in self.plan.options if option not in self.found)

    def offer(self, setup: Setup, option: Reading, actions: Sequence[Action], how: str) -> None:
        usual, best = self.task.setup, self.found.get(option)
        new = witness_rank(usual, Trace.of(self.model, setup, actions))
        if not (best and best.trace) or new < witness_rank(usual, best.trace):
            self.found[option] = confirmed(self.model, setup, option, actions, how)

    def replay_candidates(
        self, setup: Setup, candidates: Mapping[Reading, Candidate], seed: int
    ) -> None:
        for option, candidate in candidates.items():
            seats = [policy_named(self.model, candidate.policy, setup)] * setup.players
            actions = actions_of(Machine(self.model, setup), seed, candidate.game, policies=seats)
            self.offer(setup, option, actions[: candidate.moves], f"{candidate.policy} play")

    def replay_stored_games(self) -> None:
        """Each is played by our readings, as far as it stays legal."""
        usual, count = self.task.setup, 0
        for path, text in self.task.workspace.witnesses(self.task.game).items():
            if (trace := trace_file.loads(text, path)).game != self.task.game:
                continue
            try:
                own = engine_for(self.model, trace)
                actions, unknown_move = actions_in(own.shape, trace)
            except VerifyError:
                continue  # Saying which stored games are out of date is the check's job.
            if not unknown_move and _fits(own.setup, self.task):
                count += 1
                setup = replace(own.setup, readings=usual.readings)
                rare = [one for one in self.plan.options if one not in self.task.candidates]
                watch = DivergenceWatch(Engine(self.model, setup), rare)
                for option, moves in watch.follow(actions).items():
                    self.offer(setup, option, actions[:moves], "a stored game")
        self.tried += [counted(count, "stored game")] * bool(count)

    def draw_unknowns(self) -> None:
        task, shape = self.task, self.model.shape(self.task.setup)
        if not task.plan.open_unknowns or not (missing := self.missing):
            return
        for draw in range(UNKNOWN_DRAWS):
            dice = Dice(task.plan.seed, draw)
            setup = other_unknowns(shape, task.setup, task.plan.open_unknowns, dice)
            trial = Trial(setup, RANDOM.name, GAMES_A_DRAW, dice.below(2**32), missing, ())
            sample = play(task.workspace, task.game, trial, range(trial.games))
            self.replay_candidates(setup, candidates_in([sample]), trial.seed)
        games = UNKNOWN_DRAWS * GAMES_A_DRAW
        self.tried.append(f"{games:,} games with {UNKNOWN_DRAWS} other choices of the unknowns")

    def try_all_short_games(self) -> None:
        setup = self.task.setup
        seen = ShortGames(Engine(self.model, setup), self.plan.options, self.plan.exhaustive_moves)
        for option, actions in seen.shortest.items():
            self.offer(setup, option, actions, "trying every game, the short ones first")
        for option, search in self.found.items():
            if search.trace and search.trace.setup.unknowns == setup.unknowns:
                is_proved = option in seen.shortest or len(search.trace.steps) <= seen.clear
                self.found[option] = replace(search, shortest=is_proved)
        if seen.complete and not self.plan.open_unknowns:
            how = "every possible game was tried"
            proof = WitnessSearch(setup.players, WitnessStatus.NEVER, how)
            self.found |= dict.fromkeys(self.missing, proof)
        elif seen.complete:
            self.tried.append("every game with the usual unknowns")
        elif seen.clear > 1:
            self.tried.append(f"every game up to move {seen.clear - 1}")


def _fits(setup: Setup, task: WitnessTask) -> bool:
    """Whether it differs from the task's only in readings and open unknowns."""
    unknowns = dict(task.setup.unknowns)
    unknowns.update((name, setup.unknowns[name]) for name in task.plan.open_unknowns)
    return setup == replace(task.setup, readings=setup.readings, unknowns=unknowns)
