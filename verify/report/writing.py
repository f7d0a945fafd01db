"""Putting reports into their folder and taking them out, with an index that follows.

The engines and templates are imported at need, so that `report --check` stays quick.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from verify.checking.plan import Checked, Plan
from verify.compiler.lowering.whole import validate
from verify.model.workspace import Workspace
from verify.players.policies import is_learnt
from verify.report.folder import INDEX, MANIFEST, PAGES, PLAIN_FILES, Folder
from verify.report.provenance import narrowing, origin, refuse_quoting, refuse_replacing
from verify.results.broken import Broken, noting
from verify.sheet.text import Sheet
from verify.support.errors import VerifyError, look_up
from verify.support.files import write_new
from verify.support.jobs import Jobs

if TYPE_CHECKING:
    from verify.report.data import Report


@dataclass
class Writer:
    workspace: Workspace
    folder: Folder
    plan: Plan
    games: int
    html: bool
    policy: str
    sheets: Mapping[str, Sheet]
    reports: dict[str, "Report"] = field(default_factory=dict)
    pages: set[str] = field(default_factory=set)
    broken: Broken = field(default_factory=dict)

    def write(self, names: Sequence[str], jobs: Jobs) -> None:
        from verify.checking.isolation import check_each

        for game in names:
            with noting(self.broken, game):
                self._load(game)
        if not (sound := [game for game in names if game not in self.broken]):
            return
        with self.folder.locked():
            for game in sound:
                self._require_room(game)
            if self.sheets and self.folder.is_empty:
                write_new(self.folder.path / ".gitignore", "# These quote a rule sheet.\n*\n")
        checked, errors = check_each(self.workspace, sound, self.plan, jobs)
        self.broken |= errors
        for one in checked:
            with noting(self.broken, one.game):
                self._write(one, jobs)

    def _load(self, game: str) -> None:
        if game in (INDEX, Path(MANIFEST).stem):
            raise VerifyError(f"A report's folder needs the name {game} itself. Rename the game.")
        model = self.workspace.load(game)
        is_learnt(model, self.policy)
        validate(model, model.shape(self.plan.setup(model)))

    def _require_room(self, game: str) -> None:
        refuse_replacing(self.workspace, self.workspace.load(game), self.plan, self.folder)
        if self.sheets:
            refuse_quoting(self.workspace, self.folder)
        # A page that is there is kept up to date, even if it was not asked for again.
        page, earlier = f"{game}.html", self.folder.entries.get(game)
        if self.html or (earlier and page in earlier.files and (self.folder.path / page).exists()):
            self.pages.add(game)
        endings = PLAIN_FILES + PAGES * (game in self.pages)
        self.folder.require_folder(self.folder.path / "witnesses" / game)
        self.folder.require_room(game, [f"{game}.{ending}" for ending in endings])
        self.folder.require_room(INDEX, [f"{INDEX}.{it}" for it in ("md", "html") if it in endings])

    def _write(self, checked: Checked, jobs: Jobs) -> None:
        from verify.report.build import Order, build
        from verify.report.render import entry_of, game_files

        workspace, folder, game = self.workspace, self.folder, checked.game
        model, html = workspace.load(game), game in self.pages
        order = Order(self.games, self.policy, self.sheets.get(game), draw=html)
        built = build(workspace, checked, self.plan, order, jobs)
        files = game_files(workspace, built, folder.path, html)
        entry = replace(
            entry_of(files, built.report),
            workspace=origin(workspace, folder),
            narrowed=narrowing(model, self.plan),
        )
        with folder.locked():
            # Another run may have written this game meanwhile.
            refuse_replacing(workspace, model, self.plan, folder)
            folder.put(game, entry, files)
            _write_index(folder)
        self.reports[game] = built.report


def remove_reports(folder: Folder, games: Sequence[str]) -> list[Path]:
    entries = {game: look_up(f"report in {folder.path}:", game, folder.games) for game in games}
    with folder.locked():
        for owner in (*entries, INDEX):
            folder.require_room(owner)
        paths = [folder.path / name for entry in entries.values() for name in entry.files]
        present = [path for path in paths if path.exists()]
        for game in entries:
            folder.put(game, None, {})
        _write_index(folder)
    return present


def _write_index(folder: Folder) -> None:
    from verify.report.render import entry_of, index_files

    files = index_files(folder.games) if folder.games else {}
    folder.put(INDEX, entry_of(files) if files else None, files)
