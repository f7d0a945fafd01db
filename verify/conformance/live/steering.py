"""Which games a program is made to play, the cheapest and the most telling first."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from verify.conformance.live.liveness import open_branches
from verify.conformance.live.probes import Branch
from verify.conformance.live.survey import Survey
from verify.conformance.live.survey_kernels import MOST_MOVES
from verify.conformance.live.telling import telling_game
from verify.conformance.live.tester import Tester
from verify.conformance.live.views import alike_steps
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import actions_of
from verify.engines.reference.divergence import alternatives
from verify.engines.reference.engine import Engine
from verify.engines.reference.replay import actions_in, engine_for
from verify.language.policies import Policy
from verify.language.sheet import Reading
from verify.model.actions import Action
from verify.model.setup import Setup
from verify.results.engine_names import GUIDED
from verify.results.trace import Trace
from verify.search.find import Budget, find
from verify.search.goals import Goal
from verify.search.guided import SLICE
from verify.support.errors import VerifyError
from verify.support.jobs import Progress, no_progress

STORED, RANDOM, WITNESSES, QUESTIONS = "earlier failures", "random", "witnesses", "questions"
ENDINGS, BRANCHES, SITUATIONS, POLICIES = "endings", "branches", "rare situations", "policies"
SURVEY, TELLING, SEARCH, ALL_AIMS = 150, 4, 15, 180
"""Moves in machine code, for each move of the budget. The middle two are for one goal."""
PLAYOUT_EVERY = 8
MOST_REPEATS, POLICY_REPEATS = 300, 10
"""Random play, and a policy, are given up after this many games in a row that add nothing."""


@dataclass(frozen=True)
class Plan:
    moves: int
    seed: int = 0
    jobs: int = 1
    free_unknowns: Collection[str] = ()
    failures: Sequence[Sequence[Trace]] = ()
    """Each is one game, or a twin and then the game."""
    witnesses: Sequence[Trace] = ()


class Steering:
    def __init__(self, tester: Tester, plan: Plan, progress: Progress = no_progress) -> None:
        self.tester, self.model, self.plan, self._progress = tester, tester.model, plan, progress
        self.counts = list(tester.setups)
        self.notes: list[str] = []
        self._repeats = Counter[Policy | None]()
        self._surveys: dict[int, tuple[Survey, int]] = {}
        """By player count, each with the number of games that it has been shown."""

    def run(self) -> None:
        for traces in self.plan.failures:
            self._play_failure(traces)
        for players in (self.counts[0], *self.counts):
            self._play(RANDOM, players)
        for trace in self.plan.witnesses:
            self._play_witness(trace)
        self._tell_readings_apart()
        self._take_branches()
        self._reach_endings()
        self._aim_at_branches()
        self._play_on()

    def branches(self) -> dict[Branch, bool]:
        """Whether some game has taken each, under the first of the readings that fit."""
        taken, every = set[Branch](), list[Branch]()
        for players in self.counts:
            survey = self.survey(players)
            taken |= survey.branches_of(self._games_like(players))
            every += open_branches(survey.machine)
        return {one: one in taken for one in sorted(every)}

    def _play(
        self,
        why: str,
        players: int,
        actions: Sequence[Action] = (),
        focus: int | None = None,
    ) -> None:
        self._progress(f"Playing: {why}", self.tester.moves, self.plan.moves)
        most_moves = max(len(actions), MOST_MOVES)
        self.tester.play(why, players, actions, focus, most_moves)

    def _stored(self, trace: Trace) -> tuple[Setup, list[Action]] | None:
        """Its own setup and its moves, if it is of a size that is played."""
        try:
            engine = engine_for(self.model, trace)
            actions, _ = actions_in(engine.shape, trace)
        except VerifyError:
            return None
        usual = self.tester.setups.get(trace.setup.players)
        return (
            (engine.setup, actions) if usual and usual.settings == engine.setup.settings else None
        )

    def _play_failure(self, traces: Sequence[Trace]) -> None:
        tester, games = self.tester, []
        for setup, actions in filter(None, map(self._stored, traces)):
            game = tester.attempt(tester.setup(setup.players), actions, len(actions))
            games += [game] * tester.accept(STORED, game)
        if games[1:] and games[0].setup.players == (players := games[1].setup.players):
            twin, game = games
            for seat in range(players):
                engine = Engine(self.model, tester.setup(players))
                steps = alike_steps(engine, game.actions, twin.actions, seat)
                tester.compare_views(game, twin, seat, steps)

    def _play_witness(self, trace: Trace) -> None:
        if not (stored := self._stored(trace)):
            return
        tester, (setup, actions) = self.tester, stored
        usual = tester.setup(setup.players)
        free = {id: setup.unknowns[id] for id in self.plan.free_unknowns}
        other = replace(usual, unknowns={**usual.unknowns, **free})
        if other != usual and self.model.shape(other).allows(other):
            game = tester.attempt(other, actions, len(actions))
            _, fitting = tester.lockstep.rerun(game, usual, tester.readings)
            if game.is_sound or fitting < len(game.answers):
                tester.accept(WITNESSES, game)
                return
            self.notes = [
                "The program does not take other unknowns, so it played the witnesses with its own."
            ]
        self._play(WITNESSES, setup.players, actions, len(actions))

    def _tell_readings_apart(self) -> None:
        """An option that the user has excluded gets its game too."""
        tester, shown, tried = self.tester, set[Reading](), None
        # What the program turns out to play may open the way to another question.
        while tried != (tried := tester.setup(self.counts[0])):
            for option in alternatives(self.model, tried):
                is_played = tester.lockstep.first(tester.readings)[option.question] == option.option
                is_due = not (is_played or option in shown or option in tester.ruled_out)
                if is_due and self._tell_apart(option) and tester.setup(self.counts[0]) == tried:
                    shown.add(option)

    def _tell_apart(self, option: Reading) -> bool:
        """Whether there is a game in which it parts."""
        tester, plan = self.tester, self.plan
        keys, ends = (
            tester.lockstep.dialogue.given,
            dict.fromkeys((self.counts[0], self.counts[-1])),
        )

        moves = max(TELLING * plan.moves, SLICE)

        def telling(players: int, opening: Sequence[Action]) -> list[Action] | None:
            setups = (setup := tester.setup(players)), setup.reading(*option)
            return telling_game(self.model, setups, keys, opening, moves, plan.seed)

        for players in ends:
            if (actions := telling(players, ())) is not None:
                self._play(QUESTIONS, players, actions, len(actions))
                return True
        for players in ends:
            goal = Goal.parting(self.model.shape(tester.setup(players)), *option)
            if (opening := self._find(players, goal)) is not None:
                actions = telling(players, opening) or opening
                self._play(QUESTIONS, players, actions, len(actions))
                return True
        return False

    def _find(self, players: int, goal: Goal) -> list[Action] | None:
        self._progress(f"Looking for {goal.text}", self.tester.moves, self.plan.moves)
        budget = Budget(max(SEARCH * self.plan.moves, SLICE), None, (GUIDED,))
        setup = self.tester.setup(players)
        found = find(self.model, setup, goal, budget, seed=self.plan.seed, jobs=self.plan.jobs)
        return actions_in(goal.shape, found.traces[0])[0] if found.traces else None

    def _games_like(self, players: int, first: int = 0) -> list[list[Action]]:
        usual, games = (players, self.tester.setups[players].unknowns), self.tester.games[first:]
        return [actions for _, it, actions in games if (it.players, it.unknowns) == usual]

    def survey(self, players: int) -> Survey:
        setup, (survey, shown) = self.tester.setup(players), self._surveys.get(players, (None, 0))
        is_new = False
        if not survey or survey.machine.setup != setup:
            survey, shown, is_new = Survey(self.model, setup, self.plan.seed), 0, True
        for actions in self._games_like(players, shown):
            survey.note(actions)
        if is_new:  # It goes on from the games so far, too.
            self._progress("Looking for rare situations", self.tester.moves, self.plan.moves)
            survey.explore(SURVEY * self.plan.moves // len(self.counts))
        self._surveys[players] = survey, len(self.tester.games)
        for other, _ in self._surveys.values():
            survey.learn_from(other)
        return survey

    def _take_branches(self) -> None:
        for players in self.counts:
            while tour := self.survey(players).next_tour(only_branches=True):
                self._play(BRANCHES, players, *tour)

    def _reach_endings(self) -> None:
        for id, players in itertools.product(self.model.endings, (self.counts[-1], self.counts[0])):
            if id not in self.tester.endings:
                goal = Goal.ending(self.model.shape(self.tester.setup(players)), id)
                if (actions := self._find(players, goal)) is not None:
                    self._play(ENDINGS, players, actions, len(actions))
                    self._explore_on(players)

    def _aim_at_branches(self) -> None:
        """First at those whose condition is asked. The budget is shared among them."""
        surveys = [self.survey(players) for players in self.counts]

        def is_known(branch: Branch) -> bool:
            return any(survey.knows(branch) for survey in surveys)

        homes = defaultdict[Branch, list[Survey]](list)
        for survey in surveys:
            for branch in open_branches(survey.machine):
                homes[branch].append(survey)
        waiting = [one for one in homes if not is_known(one)]
        for _ in range(ALL_AIMS // SEARCH):
            waiting.sort(key=lambda one: not is_known(one.opposite))
            if not (waiting := [one for one in waiting if not is_known(one)]):
                return
            branch = waiting.pop(0)
            self._progress(f"Aiming at {branch.where}", self.tester.moves, self.plan.moves)
            survey = max(homes[branch], key=lambda one: one.knows(branch.opposite))
            if (actions := survey.aim(branch, SEARCH * self.plan.moves)) is not None:
                self._play(BRANCHES, survey.machine.setup.players, *survey.tour(actions))
                self._explore_on(survey.machine.setup.players)

    def _explore_on(self, players: int) -> None:
        """From where a guided search has got to."""
        self.survey(players).explore(TELLING * self.plan.moves)
        self._take_branches()

    def _play_on(self) -> None:
        touring = list(self.counts)
        for number in itertools.count():
            if self.tester.moves >= self.plan.moves or not (
                touring or self._repeats[None] < MOST_REPEATS
            ):
                return
            turn, at = divmod(number, len(self.counts))
            if (players := self.counts[at]) not in touring or turn % PLAYOUT_EVERY == 0:
                self._play_out(players, number)
            elif tour := self.survey(players).next_tour():
                self._play(SITUATIONS, players, *tour)
            else:
                touring.remove(players)

    def _play_out(self, players: int, number: int) -> None:
        """At random or by a policy, unless that game has been played."""
        dice, setup = self.tester.dice, self.tester.setup(players)
        policies = [it for it in self.model.policies.values() if self._repeats[it] < POLICY_REPEATS]
        policy = policies[dice.below(len(policies))] if policies and not dice.below(3) else None
        actions = actions_of(
            Machine(self.model, setup),
            self.plan.seed,
            number,
            policies=[policy] * players if policy else (),
            most_moves=MOST_MOVES,
        )
        self._repeats[policy] += 1
        if self.tester.is_new(players, actions):
            before = self.tester.moves
            self._play(POLICIES if policy else RANDOM, players, actions)
            self._repeats[policy] *= self.tester.moves == before
