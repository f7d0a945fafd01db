"""One game on the model and on a program together, under all readings that are still open."""

import functools
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from verify.conformance.following import Follower
from verify.conformance.live.departures import differing_key
from verify.conformance.live.programs import Hang, Mishap
from verify.conformance.live.protocol import Answer, Dialogue
from verify.conformance.readings import Readings, ReadingSets
from verify.engines.reference.engine import Choice
from verify.engines.reference.playout import Dice, pick
from verify.language.game import Game, Journal
from verify.language.sheet import Clause
from verify.model.actions import Action
from verify.model.members import Move
from verify.model.model import Model
from verify.model.setup import Setup


@dataclass
class Played:
    setup: Setup
    """With the first of the `readings`."""
    readings: Readings
    """Those that fit all answers or, if it `departs`, all but the last."""
    actions: list[Action] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    """`answers[n]` came after n moves."""
    departs: bool = False
    mishap: str = ""
    """How the program broke the protocol at the last move, with the evidence."""
    hangs: bool = False
    clauses: set[Clause] = field(default_factory=set)
    ending: str | None = None

    @property
    def is_sound(self) -> bool:
        return not (self.departs or self.mishap)

    def cut(self, moves: int) -> "Played":
        return replace(self, actions=self.actions[:moves], answers=self.answers[: moves + 1])


class Match(Follower):
    """The model's side of one game."""

    def __init__(self, lockstep: "Lockstep", setup: Setup, within: Readings) -> None:
        sets = lockstep.sets
        super().__init__("The program", lockstep.model, setup, sets, lockstep.decided(within))
        self.tables, self._stops = self.blank(within), lockstep.stops
        self.fitting: tuple[Game, Sequence[Choice], Journal] | None = None
        """The first state that fits the latest answer, its moves, and what led to it."""
        self.unfitting: list[tuple[Sequence[Choice], Sequence[int]]] = []
        """The moves and the scores of the states that do not."""

    def meets(self, action: Action | None, answer: Answer) -> bool:
        """Make a move, or with none start the game, and keep the tables that fit the answer."""
        self.fitting, self.unfitting = None, []
        going_on = [table for table in self.tables if not table.state.over]
        reached = self.advance(going_on, functools.partial(self._make, action, answer))
        stopped = [table for table in self.tables if table.state.over]
        self.tables = reached + stopped or self.tables
        return bool(reached or stopped)

    def step(self, state: Game, action: Action | None) -> None:
        vars(state)["_journal"] = self._journal
        super().step(state, action)
        self._journal.cited += action.move.clauses if action else ()

    def _make(self, action: Action | None, answer: Answer, state: Game) -> Game | None:
        self._journal = Journal()
        after = self.apply(state, action) if action else self.start()
        choices = self.legal(after)
        if differing_key(self, after, choices, answer, self._stops):
            self.unfitting.append((choices, self.scores(after) if answer.scores else ()))
            return None
        self.fitting = self.fitting or (after, choices, self._journal)
        return after


class Script:
    """Picks moves. It reads as one queue for each move, and so keeps its sense after a change."""

    def __init__(self, actions: Sequence[Action], dice: Dice) -> None:
        self._dice = dice
        self._queues = defaultdict[Move, deque[tuple[int, Action]]](deque)
        for at, action in enumerate(actions):
            self._queues[action.move].append((at, action))

    def choose(self, choices: Sequence[Choice]) -> Action:
        queues = [self._queues[move] for move in dict.fromkeys(one.action.move for one in choices)]
        if not (queue := min(filter(None, queues), key=lambda one: one[0][0], default=None)):
            return pick(choices, self._dice)
        _, wanted = queue.popleft()
        alike = [one for one in choices if one.action.move is wanted.move]
        return wanted if any(one.action is wanted for one in alike) else pick(alike, self._dice)


class Lockstep:
    def __init__(self, model: Model, dialogue: Dialogue, stops: Collection[str]) -> None:
        self.model, self.dialogue, self.stops = model, dialogue, stops
        self.sets = ReadingSets.of(model)
        self.decided = functools.cache(self._decided)
        self.moves = 0
        """All that were sent, and one for each game."""

    def first(self, readings: Readings) -> dict[str, str]:
        """As near to the baseline as the set allows."""
        return self.model.baseline | next(self.sets.cases(readings))

    def play(self, setup: Setup, within: Readings, script: Script, most_moves: int) -> Played:
        match, played, action = Match(self, setup, within), Played(setup, within), None
        try:
            while True:
                self.moves += 1
                answer = (
                    self.dialogue.play(action) if action else self.dialogue.new(match.shape, setup)
                )
                played.answers.append(answer)
                if not match.meets(action, answer):
                    played.departs = True
                    self.dialogue.require_silence(0.02)
                if not match.fitting:
                    break
                state, choices, journal = match.fitting
                played.clauses.update(journal.cited)
                played.ending = match.ending(state) if state.over else None
                if not choices or len(played.actions) >= most_moves:
                    break
                played.actions.append(action := script.choose(choices))
        except Mishap as mishap:
            played.departs, played.hangs = False, isinstance(mishap, Hang)
            played.mishap = f"The program {mishap}\n{self.dialogue.evidence()}"
            self.dialogue.restart()
        played.readings = match.union(match.tables)
        played.setup = replace(setup, readings=self.first(played.readings))
        return played

    def rerun(self, played: Played, setup: Setup, within: Readings) -> tuple[Match, int]:
        """The answers of a game against another setup, and how many of them fit."""
        match = Match(self, setup, within)
        for count, step in enumerate(zip([None, *played.actions], played.answers, strict=False)):
            if not match.meets(*step):
                return match, count
        return match, len(played.answers)

    def _decided(self, readings: Readings) -> dict[str, str]:
        return {
            id: left[0] for id, left in self.sets.open_options(readings).items() if not left[1:]
        }
