"""`new`: start a game."""

from dataclasses import dataclass
from pathlib import Path

from verify.api.arguments import File, checked, path_of
from verify.api.page import Page
from verify.api.result import Result
from verify.starter.writing import start_game


@dataclass(frozen=True, repr=False)
class NewResult(Result):
    _folder: Path | None
    game: str
    files: list[Path]
    kept: list[Path]
    """Files that all games share, and that were there already."""

    def write(self, page: Page) -> None:
        for verb, paths in (("Wrote", self.files), ("Kept ", self.kept)):
            for path in paths:
                page.say(f"{verb} {path}")
        place = f", in {self._folder}" if self._folder else ""
        page.say(f"Next{place}: `verify check {self.game}` or `verify play {self.game}`.")


@checked
def new(name: str, *, workspace: File | None = None) -> NewResult:
    """Write a small model, its properties, a test and a CI workflow. No file is overwritten."""
    folder = path_of(workspace)
    return NewResult(folder, *start_game(folder or Path(), name))
