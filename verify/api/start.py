"""Where a command starts: in a saved game, after typed moves, or in a typed position."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from verify.api.page import complain, showing_progress
from verify.api.traces import save_trace
from verify.conformance.log import read_log
from verify.conformance.start import continued, position
from verify.conformance.typed_start import Kind, Part, has_position, is_saved, parts_of, runs_of
from verify.engines.reference.replay import Replay
from verify.language.names import one_line, words
from verify.model.choice import SetupChoice
from verify.model.model import Model, Shape
from verify.model.spots import Spot
from verify.model.structure import Cell
from verify.model.workspace import Workspace
from verify.results import trace_file
from verify.results.trace import Trace
from verify.support.errors import VerifyError

_TYPED = "--from"
_MOST_LISTED = 12


@dataclass(frozen=True)
class Starter:
    workspace: Workspace
    model: Model
    given: SetupChoice
    replay_hint: Callable[[Path], str]
    seed: int = 0
    """For the game that is to reach a typed position."""
    is_face_up: bool = True
    """Whether the notes may tell what that game has filled in."""

    def run(self, start: str | os.PathLike[str] | Trace | None) -> Replay:
        if start is None or isinstance(start, Trace):
            return position(self.model, self.given, start)
        if not isinstance(start, str) or is_saved(start):
            return self._saved(os.fspath(start))
        if not (parts := parts_of(self._shape, start)):
            raise VerifyError(f"{_TYPED} is empty. Give a file, moves or a position.")
        return self._typed(parts, _TYPED)

    @property
    def _shape(self) -> Shape:
        """To tell the parts apart only the names count, so any size will do."""
        return self.model.shape(self.model.setup())

    def _saved(self, name: str) -> Replay:
        """A file that is no trace and no log may hold what can be typed."""
        try:
            return position(self.model, self.given, name)
        except VerifyError:
            text = trace_file.read_text(Path(name)) if os.path.isfile(name) else ""
            if not has_position(self._shape, text):
                raise
        return self._typed(parts_of(self._shape, text, is_in_file=True), name)

    def _typed(self, parts: list[Part], name: str) -> Replay:
        run: Replay | None = None
        for group in runs_of(parts):
            if group[0].kind is Kind.FILE:
                run = self._saved(group[0].text)
            elif group[0].kind is Kind.LOG:
                run = self._played(run, group, name)
            else:
                run = self._reached(run or self.run(None), [part.text for part in group])
        assert run
        return run

    def _played(self, run: Replay | None, lines: list[Part], name: str) -> Replay:
        headings = [part.text for part in lines if part.is_heading]
        if run and headings:
            raise VerifyError(f"{one_line(name)}: '{headings[0][:100]}' belongs at the very start.")
        stated = {heading.partition(":")[0].strip().lower() for heading in headings}
        given = SetupChoice(**vars(run.engine.setup)) if run else self.given
        if given.players is None and "players" not in stated:
            given = replace(given, players=self.model.game.players[0])
        game = None if "game" in stated else self.model.id
        text = "\n".join(part.text for part in lines)
        try:
            log = read_log(text, name, self.workspace, given, game)
            if log.model.id != self.model.id:
                raise VerifyError(f"This is a game of {log.model.id}, not of {self.model.id}.")
            return continued(run, log)
        except VerifyError as error:
            raise VerifyError(_located(str(error), name, lines)) from error

    def _reached(self, start: Replay, parts: list[str]) -> Replay:
        from verify.search.typed_position import TypedPosition, Unreached

        wanted = TypedPosition(start, parts)
        try:
            with showing_progress() as progress:
                run = wanted.reach(self.seed, progress=progress)
        except Unreached as error:
            path = save_trace(error.nearest, "nearest")
            advice = f"Give fewer values, or start from that game: {path}"
            raise VerifyError(f"{error}\n{advice}") from error
        if run is not start:
            self._tell(run, len(run.actions) - len(start.actions), wanted.filled_in(run))
            run.notes = start.notes
        return run

    def _tell(self, run: Replay, moves: int, filled_in: list[Spot]) -> None:
        hint = self.replay_hint(save_trace(run.trace, "start"))
        complain(f"A game gets to this position in {moves:,} move{'s' * (moves != 1)}: {hint}")
        if run.states[-1].over:
            complain("That game is over there. For one that goes on, add `; not over`.")
        if filled_in and self.is_face_up:
            complain("It fills in the rest as follows. Any answer is for this one table alone.")
            complain("  " + "; ".join(_value_at(spot, run) for spot in filled_in))


def _located(message: str, name: str, lines: list[Part]) -> str:
    """The log's reader numbers the lines that it was given, which are not those of the user."""
    if not (found := re.match(rf"{re.escape(one_line(name))}:(\d+)", message)):
        return message
    number, rest = lines[int(found[1]) - 1].number, message[found.end() :]
    if name != _TYPED:
        return f"{one_line(name)}:{number}{rest}"
    is_first_word = number == 1 and rest.startswith(": Unknown move")
    return f"{name}, part {number}{rest}" + " Nor is there such a file." * is_first_word


def _value_at(spot: Spot, run: Replay) -> str:
    value = spot.value_in(run.states[-1])
    if isinstance(spot.part, Cell):
        return f"{spot.name} = {words(value)}"
    if len(value) > _MOST_LISTED:
        return f"len({spot.name}) = {len(value)}"
    return f"{spot.name} = {value}"
