"""Which moves, clauses, endings and options some real game has used."""

from collections.abc import Collection, Iterable, Sequence

from verify.checking.findings import Findings, Item
from verify.engines.reference.engine import Engine, Event
from verify.engines.reference.narration import describe
from verify.engines.reference.playout import Dice
from verify.engines.reference.recording import record_game
from verify.engines.reference.replay import Replay
from verify.language.built_in import CLAUSES, ENDINGS, MOVES, OPTIONS
from verify.language.claims import ClaimKind
from verify.language.sheet import Question
from verify.model.actions import Action
from verify.model.members import Move
from verify.model.model import Model
from verify.results.trace import Trace

MOVES_AFTER_A_QUESTION = 30


def to_exercise(model: Model) -> dict[str, list[Item]]:
    """By the id of each coverage property, what it asks for."""
    options = [option.reading for question in model.questions.values() for option in question]
    return {
        MOVES: list(model.moves),
        CLAUSES: list(model.clauses),
        ENDINGS: list(model.endings),
        OPTIONS: list(options),
    }


class Coverage:
    """A clause that a `fact` cites speaks of the components, so no game needs to use it."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._wanted = to_exercise(model)
        self.exercised: dict[str, set[Item]] = {id: set() for id in self._wanted}
        facts = (one for one in model.properties.values() if one.kind is ClaimKind.FACT)
        self.exercised[CLAUSES] = {clause.id for fact in facts for clause in fact.cites}
        self.samples: list[Trace] = []
        self.moves_played = 0
        self._branched: set[Question] = set()

    @property
    def is_complete(self) -> bool:
        return all(self.exercised[id].issuperset(it) for id, it in self._wanted.items())

    def give_up(self, moves: Collection[Move]) -> None:
        """Play no more games for these moves, or for the clauses that only they cite."""
        others = [move for move in self.model.moves.values() if move not in moves]
        lost = {clause.id for move in moves for clause in move.clauses}
        lost -= {clause.id for move in others for clause in move.clauses}
        self._wanted[MOVES] = [move.id for move in others]
        self._wanted[CLAUSES] = [id for id in self._wanted[CLAUSES] if id not in lost]

    def hand_to(self, found: Findings) -> None:
        found.exercised, found.samples = self.exercised, self.samples

    def add(self, run: Replay) -> None:
        self._note(run.engine, run.actions, [event for step in run.events for event in step])

    def add_random_game(self, engine: Engine, dice: Dice) -> None:
        self._play(engine, (), dice, most_moves=2_000 // engine.shape.width)

    def _play(self, engine: Engine, opening: Iterable[Action], dice: Dice, most_moves: int) -> None:
        actions, events, _ = record_game(engine, dice, most_moves, opening)
        self.moves_played += len(actions) + 1
        self._note(engine, actions, events)

    def _note(self, engine: Engine, actions: Sequence[Action], events: Sequence[Event]) -> None:
        known, moves, last_new = self._size(), 0, 0
        first_read: dict[type[Question], int] = {}
        for event in events:
            self._use(engine, event)
            read = [*event.journal.consulted, *self._read_by_guards(engine, event)]
            for option in read:
                first_read.setdefault(type(option), moves)
            if self._size() > known:
                known, last_new = self._size(), moves + 1
            moves += event.at_rest
        if last_new:
            self.samples.append(Trace.of(self.model, engine.setup, actions[: last_new - 1]))
        for question, moves in first_read.items():
            self._branch(engine, question, actions[:moves])

    def _use(self, engine: Engine, event: Event) -> None:
        move = event.action.move if event.action else None
        self.exercised[MOVES].update([move.id] if move else ())
        cited = (*event.journal.cited, *(move.clauses if move else ()))
        self.exercised[CLAUSES].update(clause.id for clause in cited)
        self.exercised[OPTIONS].update(option.reading for option in event.journal.consulted)
        if event.after.ended():
            self.exercised[ENDINGS].add(str(engine.ending(event.after)))
        if event.before and event.action:
            describe(engine, event.before, event.action)  # A blank that faults is an error.

    def _read_by_guards(self, engine: Engine, event: Event) -> list[Question]:
        """What listing the legal moves consults or, at the end, naming the winners."""
        if not event.at_rest or self.is_complete:
            return []
        journal = engine.consulted_at(event.after)
        self.exercised[OPTIONS].update(option.reading for option in journal.consulted)
        self.exercised[CLAUSES].update(clause.id for clause in journal.cited)
        return journal.consulted

    def _branch(self, engine: Engine, question: type[Question], opening: Sequence[Action]) -> None:
        """Up to where a question is first read, a game is the same under each of its options."""
        for option in question:
            if option not in self._branched and option.reading not in self.exercised[OPTIONS]:
                self._branched.add(option)
                other = Engine(self.model, engine.setup.reading(question.about().id, option.id))
                self._play(other, opening, Dice(len(self._branched)), MOVES_AFTER_A_QUESTION)

    def _size(self) -> int:
        return sum(map(len, self.exercised.values()))
