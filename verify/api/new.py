"""`new`: start a game."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify.api.arguments import File, checked, path_of
from verify.api.page import Page
from verify.api.result import Result
from verify.sheet.text import read_sheet
from verify.starter.clauses import draft_of
from verify.starter.writing import start_game
from verify.support.errors import VerifyError


@dataclass(frozen=True, repr=False)
class NewResult(Result):
    _folder: Path | None
    game: str
    files: list[Path]
    kept: list[Path]
    """Files that all games share, and that were there already."""
    _sheet: Path | None = None
    clauses: int = 0
    hints: int = 0

    def _json(self) -> dict[str, Any]:
        of_the_sheet = () if self._sheet else ("clauses", "hints")
        return {key: one for key, one in super()._json().items() if key not in of_the_sheet}

    def write(self, page: Page) -> None:
        for verb, paths in (("Wrote", self.files), ("Kept ", self.kept)):
            for path in paths:
                page.say(f"{verb} {path}")
        place = f", in {self._folder}" if self._folder else ""
        if not self._sheet:
            page.say(f"Next{place}: `verify check {self.game}` or `verify play {self.game}`.")
            return
        page.say(f"Clauses, word for word: {self.clauses}. Hints beside them: {self.hints}.")
        sheet = self._sheet.resolve() if self._folder else self._sheet
        check = shlex.join(["verify", "check", self.game, "--sheet", str(sheet)])
        page.say(f"Next{place}: write the moves. `{check}` lists the clauses that none uses yet.")


@checked
def new(name: str, *, sheet: File | None = None, workspace: File | None = None) -> NewResult:
    """Write a model, its properties, a test and a CI workflow. No file is overwritten.

    The model is a small game, or has the sentences of the rule text `sheet` as its clauses.
    """
    folder, file = path_of(workspace), path_of(sheet)
    if not file:
        return NewResult(folder, *start_game(folder or Path(), name))
    if not (draft := draft_of(read_sheet(file))).clause_count:
        raise VerifyError(f"{file} has only headings. Name the file that holds the rules.")
    started = start_game(folder or Path(), name, draft)
    return NewResult(folder, *started, file, draft.clause_count, draft.hint_count)
