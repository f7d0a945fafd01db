"""Holding one translated function against its Python, at inputs that take each branch."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.interpret import interpret
from verify.engines.reference.engine import locating_faults
from verify.engines.smt.cells import labels
from verify.engines.smt.evaluate import Evaluation
from verify.engines.smt.execute import Execution, execute
from verify.engines.smt.logic import both, every, less
from verify.engines.smt.system import System
from verify.engines.smt.terms import ZERO, Term, TooLarge, constant, limited
from verify.engines.validation.branches import Branches
from verify.engines.validation.functions import Translation
from verify.engines.validation.points import Points, inputs_of
from verify.engines.validation.speech import Speech
from verify.engines.validation.tracing import line_that_changes, unread_calls
from verify.language.faults import Fault
from verify.language.game import Game, Journal
from verify.language.names import words
from verify.results.validation import Validation
from verify.support.errors import Location, ModelError, raised_at

MOST_PARTS = 1_500_000
"""Of the terms of one function. A larger one is interpreted, at random inputs."""
MOST_INTERPRETED = 3_000_000
"""Statements for one function, with each loop at its longest."""
MOST_INPUTS_SHOWN = 8
_FIX = (
    "let what it uses give the same each time. If it does, the fault lies in rules-verify: "
    "write this line in a plainer way, and please report it."
)


class _Outcome(NamedTuple):
    results: tuple[int, ...]
    cells: list[int]


class Agreement:
    def __init__(self, system: System, code: Translation) -> None:
        self.system, self.code, self.inputs = system, code, inputs_of(system)
        states = [system.state, system.next_state] if code.is_of_steps else [system.state]
        is_set_up = code.function is system.program.set_up
        self.states = [list(map(constant, system.layout.blank))] if is_set_up else states
        seats = [self.inputs.seat] * len(code.function.parameters)
        self.arguments = system.arguments[code.move] if code.move else seats
        self._is_allowing = code.function is system.program.allows_unknowns
        assert code.function.draft
        self.draft = code.function.draft
        guards = [move.guard for move in system.program.moves]
        guards += [code.move.own_guard] if code.move and code.move.is_simultaneous else []
        self._read = self.draft.inlined | {one.__code__ for one in guards}
        if code.move and code.is_effect and (guard := system.program.moves[code.move].guard.draft):
            self._read |= guard.inlined  # Python runs a move's guards again.

    def establish(self) -> Validation:
        """Raises a `ModelError` at the first input on which the two differ."""
        function = self.code.function
        try:
            with limited(MOST_PARTS):
                run, given = self._run(function), self._given()
                marked = self._run(replace(function, body=self.draft.body, draft=None))
        except TooLarge:
            room = 1 + MOST_INTERPRETED // (1 + ir.operations(function.body))
            for _ in itertools.islice(filter(self._is_legal, self._each(self.inputs.random)), room):
                self._compare(self._interpreted())
            return Validation(1, 0, (self.code.where,))
        branches = Branches(self.inputs, marked, given, self.code.is_claim)
        values = Evaluation(branches.points, self.inputs.columns)
        speech = Speech(marked.said)
        for at in self._each(values.points):
            journal = self._compare(self._evaluated(run, values, at))
            if journal and (difference := speech.difference(journal, values, at)):
                self._disagree(*difference)
        return Validation(1, branches.taken, tuple(branches.undecided))

    def _run(self, function: ir.Function) -> Execution:
        if function.draft and self.states[0] is self.system.state:
            return self.system.execution(function, (*self.arguments,), self.code.is_of_steps)
        before, state = self.states[0], self.states[-1]
        return execute(function, state, self.system.config, self.arguments, before)

    def _given(self) -> Term:
        system, code = self.system, self.code
        if code.move and code.is_effect:
            guard = self._run(system.program.moves[code.move].guard)
            return both(*system.allowed, guard.safe, less(ZERO, guard.results[0]))
        return every(system.totals if self._is_allowing else system.allowed)

    def _is_legal(self, _: int) -> bool:
        states, arguments = self._python_inputs()
        try:
            with locating_faults():
                move = self.code.move
                return not (move and self.code.is_effect) or move.guard(*states, *arguments) > 0
        except Fault:
            return False

    def _each(self, points: Points) -> Iterator[int]:
        for at, point in enumerate(points):
            self._point = point.tolist()
            yield at

    def _evaluated(self, run: Execution, values: Evaluation, at: int) -> _Outcome | Fault:
        if not values(run.safe)[at]:
            check = next(one.check for one in run.hazards if not values(one.avoided)[at])
            return Fault(check.kind, check.message, check.where)
        cells = self._cells(self.states[-1])
        for position, term in run.writes.items():
            cells[position] = int(values(term)[at])
        return _Outcome(tuple(int(values(result)[at]) for result in run.results), cells)

    def _interpreted(self) -> _Outcome | Fault:
        parts = (self.states[-1], self.system.config, self.arguments, self.states[0])
        cells, config, arguments, before = map(self._cells, parts)
        try:
            return _Outcome(interpret(self.code.function, cells, config, arguments, before), cells)
        except Fault as fault:
            return fault

    def _compare(self, ours: _Outcome | Fault) -> Journal | None:
        """Gives what a move has said, if it has completed."""
        layout, (states, arguments) = self.system.layout, self._python_inputs()
        journal = vars(states[-1])["_journal"] = Journal() if self.code.is_effect else None
        try:
            with locating_faults(), unread_calls(self._read) as unread:
                result = self.code.python(*states, *arguments)
        except Fault as fault:
            if self._is_allowing:  # A proof would leave these values out without a word.
                self.system.shape.allows(layout.decode_setup(self._cells(self.system.config)))
            if not isinstance(ours, Fault) or ours.kind is not fault.kind:
                self._disagree(fault.where, _said(fault), _said(ours))
            return None
        except Exception as error:
            self._disagree(raised_at(error), f"raises {error!r}", _said(ours))
        for where, name in unread:
            self._disagree(where, f"runs {name}", "does not")
        results = result if isinstance(result, tuple) else (result,)
        theirs = _Outcome(results if self.code.function.results else (), layout.encode(states[-1]))
        if isinstance(ours, Fault) or ours.results != theirs.results:
            line = ours.where if isinstance(ours, Fault) else self._line_of(None)
            self._disagree(line, _said(theirs), _said(ours))
        if ours.cells != theirs.cells:
            at = next(at for at, cell in enumerate(ours.cells) if cell != theirs.cells[at])
            label = labels(layout).get(at)
            name, show = (label.text, label.show) if label else ("the outcome", str)
            left = f"leaves {name} at {show(theirs.cells[at])}"
            self._disagree(self._line_of(at), left, f"at {show(ours.cells[at])}")
        return journal

    def _cells(self, terms: Sequence[Term]) -> list[int]:
        point, columns = self._point, self.inputs.columns
        return [point[columns[term]] if term.support else term.low for term in terms]

    def _python_inputs(self) -> tuple[list[Game], list[Any]]:
        layout, move = self.system.layout, self.code.move
        setup = layout.decode_setup(self._cells(self.system.config))
        states = [layout.decode(self._cells(state), setup) for state in self.states]
        codes = iter(self._cells(self.arguments))
        if move is None:
            return states, list(codes)
        parameters = self.system.shape.parameters[move]
        return states, [p.decode(tuple(itertools.islice(codes, len(p.slots)))) for p in parameters]

    def _line_of(self, cell: int | None) -> Location | None:
        states, arguments = self._python_inputs()
        return line_that_changes(
            self._read,
            lambda: self.code.python(*states, *arguments),
            lambda: cell is not None and self.system.layout.encode(states[-1])[cell],
        )

    def _disagree(self, where: Location | None, python: str, translation: str) -> NoReturn:
        reason = f"in {self.code.name}, Python {python}, but its translation {translation}"
        if inputs := ", ".join(itertools.islice(self._inputs_in_words(), MOST_INPUTS_SHOWN)):
            reason += f" (with {inputs})"
        raise ModelError(where or self.code.where, reason, _FIX)

    def _inputs_in_words(self) -> Iterator[str]:
        layout, move, cells = self.system.layout, self.code.move, self._cells(self.states[-1])
        names = move.parameters if move else ["seat"]
        for name, value in zip(names, self._python_inputs()[1], strict=False):
            yield f"{name}: {words(value)}"
        for position, label in labels(layout).items():
            if cells[position] != layout.blank[position]:
                yield f"{label.text}: {label.show(cells[position])}"


def _said(outcome: _Outcome | Fault) -> str:
    if isinstance(outcome, Fault):
        return f"stops with '{outcome.message}'"
    return f"gives {', '.join(map(str, outcome.results))}" if outcome.results else "goes on"
