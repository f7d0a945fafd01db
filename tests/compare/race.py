"""The dice race of `workspace/`, on which comparisons and reports are tested."""

from pathlib import Path

from verify.model.workspace import Workspace

FOLDER = Path(__file__).parent / "workspace"
RACE = Workspace.at(FOLDER)
RULES = "models/race.py"


def saved(workspace, folder):
    for name, text in workspace.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder
