"""What the prompt prints. Every line is for the session's seat, if it has one."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table

from verify.api.page import text
from verify.api.prompt.partings import Parting, partings
from verify.api.prompt.session import Session
from verify.api.table_drawing import draw
from verify.engines.reference.engine import Choice, Event
from verify.engines.reference.narration import citation, describe, narrate, step_numbers
from verify.language.moves import MoveKind
from verify.language.sheet import Question
from verify.model.members import Move
from verify.players.spelling import usage
from verify.results.trace import Step, typed, written

MOST_SHOWN = 8
"""A move with more ways than this is outlined, until `moves` asks for them all."""
_EXAMPLES = 2


class Screen:
    def __init__(self, session: Session, console: Console) -> None:
        self.session, self.console = session, console
        self._explained: set[Question] = set()

    def say(self, content: object = "", style: str = "", indent: int = 0) -> None:
        line = text(content, style)
        if indent:
            self.console.print(Padding(line, (0, 0, 0, indent), expand=False))
        else:
            self.console.print(line, soft_wrap=not self.console.is_terminal)

    def grid(self, rows: Iterable[Sequence[object]], styles: Sequence[str]) -> None:
        table = Table.grid(padding=(0, 0, 0, 2), pad_edge=True)
        for style in styles:
            table.add_column(style=style, overflow="fold")
        for row in rows:
            table.add_row(*map(text, row))
        self.console.print(table)

    def position(self, in_full: bool = False) -> None:
        engine, state, offered = self.session.engine, self.session.state, self.session.offered
        parameters = engine.shape.parameters[offered[0].action.move] if offered else ()
        positions = next((one.sort.codes for one in parameters if one.is_subset), ())
        table = draw(engine, state, self.session.seat, in_full=in_full, positions=positions)
        self.console.print(table)
        self.moves(offered, MOST_SHOWN)

    def moves(self, choices: Sequence[Choice], most: int | None = None) -> None:
        session = self.session
        if not (offered := session.offered):
            over = "The game is over. `undo`, `story`, `questions`, `save FILE` or `quit`."
            self.say(over if session.over else "It is not your move. `auto` plays on.")
            return
        numbers = {choice.action: number for number, choice in enumerate(offered, 1)}
        total = sum(choice.weight for choice in offered)
        cited = None
        for move, group in itertools.groupby(choices, lambda choice: choice.action.move):
            ways = list(group)
            if move.cites[0] is not cited:
                cited = move.cites[0]
                self.say(citation(cited), "dim")
            is_cut = most is not None and len(ways) > most
            rows = (
                (
                    numbers[action],
                    Step.of(action),
                    describe(session.engine, session.state, action, session.seat),
                    f"{weight}/{total}" if move.kind is MoveKind.CHANCE else "",
                )
                for action, weight in (ways[:_EXAMPLES] if is_cut else ways)
            )
            self.grid(rows, ("bold", "cyan", "", "dim"))
            if is_cut:
                self._outline(move, ways)
        if session.mover is None:
            self.say("Name an outcome, or press Enter (`roll`) to leave it to luck.", "dim")

    def _outline(self, move: Move, ways: Sequence[Choice]) -> None:
        self.say(f"… {len(ways)} ways to `{usage(move)}`; `moves {move.id}` lists them.", "", 2)
        for at, parameter in enumerate(self.session.engine.shape.parameters[move]):
            values = dict.fromkeys(typed(written(way.action.arguments[at])) for way in ways)
            if parameter.is_subset:
                positions = set().union(*(way.action.arguments[at] for way in ways))
                values = dict.fromkeys(["some of", typed(sorted(positions))])
            self.say(f"{parameter.name.upper()}: {' '.join(values)}", "cyan", 4)

    def step(self, number: int, events: list[Event] | None = None) -> None:
        session = self.session
        if told := narrate(session.engine, events or session.events[number], session.seat):
            if session.seat is not None:
                steps = [*session.events[:number], events or session.events[number]]
                number = step_numbers(session.engine, steps, session.seat)[-1]
            self.grid([(f"{number:>3}", " ".join(told))], ("dim", ""))

    def questions(self, steps: Iterable[int], afresh: bool = False) -> bool:
        """Explain each option where it first parts in these steps, and say whether any does."""
        if afresh:
            self._explained.clear()
        explained = len(self._explained)
        for number in steps:
            found = [one for one in self._partings(number) if one.option not in self._explained]
            self._explained.update(one.option for one in found)
            for question, group in itertools.groupby(found, lambda one: type(one.option)):
                self._question(question, group, number)
        return len(self._explained) > explained

    def count_questions(self) -> None:
        steps = range(len(self.session.events))
        if arisen := {type(one.option) for number in steps for one in self._partings(number)}:
            self.say(
                f"? {len(arisen)} of the questions arose. `questions` says where.", "yellow", 2
            )

    def _partings(self, number: int) -> Iterator[Parting]:
        first = self.session.events[number][0]
        return partings(self.session.engine, first.before, first.action)

    def _question(self, question: type[Question], found: Iterable[Parting], number: int) -> None:
        about, engine = question.about(), self.session.engine
        played = engine.model.options(about.id)[engine.setup.readings[about.id]]
        self.say(f"? {about.id} arises in step {number}. {about.text}", "yellow", 2)
        self.say(f"Played as {played.id}: {played.text}", "", 4)
        for one in found:
            self.say(f"Under {one.option.id}: {one.option.text} {one.difference}", "", 4)
