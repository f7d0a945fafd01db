"""Whose game a report is about and how much of it, so that no other report takes its place."""

import os
from pathlib import Path

from verify.checking.plan import Plan
from verify.language.names import kebab
from verify.model.model import Model
from verify.model.workspace import Workspace
from verify.report.folder import Folder
from verify.support.errors import VerifyError

USUAL_FOLDER = "reports"
_BUNDLED = "bundled"


def narrowing(model: Model, plan: Plan) -> str:
    """The options by which a plan covers less than the whole game, or another size of it."""
    words = []
    if plan.player_counts(model) != tuple(model.game.players):
        words.append(f"--players {plan.players}")
    if plan.setup(model).settings != model.setup(plan.players).settings:
        words += [f"--variant {plan.variant}"] * bool(plan.variant)
        words += sorted(f"--set {kebab(name)}={value}" for name, value in plan.settings.items())
    for name, values in sorted(plan.unknowns.items()):
        words.append(f"--unknown {kebab(name)}={','.join(map(str, values))}")
    return " ".join(words)


def origin(workspace: Workspace, folder: Folder) -> str:
    """It stays the same when the two move together, or the toolkit is installed elsewhere."""
    place = folder.path.resolve()
    if not place.is_relative_to(workspace.root) and workspace.root == Workspace.bundled().root:
        return _BUNDLED
    try:
        return Path(os.path.relpath(workspace.root, place)).as_posix()
    except ValueError:  # They are on two drives of Windows.
        return workspace.root.as_posix()


def refuse_replacing(workspace: Workspace, model: Model, plan: Plan, folder: Folder) -> None:
    if not (entry := folder.entries.get(model.id)):
        return
    fix = f"Name another folder with --out, or first run `{folder.removal(model.id)}`."
    if other := _other_owner(workspace, model, folder):
        raise VerifyError(f"The report of {model.id} in {folder.path} is of {other}. {fix}")
    if not entry.narrowed and (narrowed := narrowing(model, plan)):
        reason = f"A report with {narrowed} would replace the full one of {model.id}"
        raise VerifyError(f"{reason} in {folder.path}. {fix}")


def refuse_quoting(workspace: Workspace, folder: Folder) -> None:
    """A sheet may be somebody else's text, so its words stay away from what gets committed."""
    is_usual = folder.path.resolve().is_relative_to(workspace.root / USUAL_FOLDER)
    if is_usual or not all(entry.quotes_sheet for entry in folder.games.values()):
        raise VerifyError(
            f"A report with --sheet quotes the sheet, and {folder.path} is for reports that do not."
            " Leave out --out, or name another folder."
        )


def _other_owner(workspace: Workspace, model: Model, folder: Folder) -> str | None:
    entry, place = folder.entries[model.id], folder.path.resolve()
    if entry.workspace == origin(workspace, folder):
        return None
    if entry.workspace == _BUNDLED:
        return "the bundled game"
    # If the manifest names no workspace that is still there, the one around the folder counts.
    named = [Path(os.path.normpath(place / entry.workspace))] * bool(entry.workspace)
    for root in (*named, place, *place.parents):
        if root == workspace.root:
            return None
        if any(kebab(path.stem) == model.id for path in root.glob("models/*")):
            return f"the game in {root}"
    return None if entry.title == model.title else f"another game, {entry.title}"
