"""Filling in the templates, without touching a file that is there."""

import keyword
import os
import re
from importlib import resources
from pathlib import Path

from verify.language.names import kebab
from verify.model.workspace import Workspace
from verify.starter.clauses import Draft
from verify.starter.wheel import packed_toolkit
from verify.support.errors import VerifyError
from verify.support.files import refuse_existing, require_writable, write_new

MOST_LETTERS = 40
_OF_THE_GAME = {
    "models/new_game.py": "model.txt",
    "properties/new_game.py": "properties.txt",
    "tests/test_new_game.py": "test.txt",
}
_WORKFLOW = ".github/workflows/rules.yml"
_OF_THE_WORKSPACE = {"conftest.py": "conftest.txt", _WORKFLOW: "workflow.txt"}


def start_game(
    root: Path, name: str, draft: Draft | None = None
) -> tuple[str, list[Path], list[Path]]:
    """The game's id, the files written, and the shared ones that were there already.

    It is a small game to learn from, unless there is the draft of a sheet.
    """
    game = kebab(name)
    module = game.replace("-", "_")
    is_plain = re.fullmatch(rf"[^\W\d_][\w -]{{0,{MOST_LETTERS - 1}}}", name.strip())
    if not (is_plain and module.isascii() and module.isidentifier()) or keyword.iskeyword(module):
        raise VerifyError(
            f"'{name[:100]}' cannot name a game. Use up to {MOST_LETTERS} letters a–z, digits and "
            "dashes, with a letter first, and no keyword of Python."
        )
    if (root / "models").is_dir() and game in Workspace.at(root).games:
        raise VerifyError(
            f"There is a game {game} here, which is left as it is. Pick another name."
        )
    own = {path: "sheet_" * bool(draft) + file for path, file in _OF_THE_GAME.items()}
    templates = {
        path: (resources.files(__package__) / "templates" / file).read_text(encoding="utf-8")
        for path, file in (own | _OF_THE_WORKSPACE).items()
    }
    title = game.replace("-", " ").title()
    class_name = title.replace(" ", "")
    if keyword.iskeyword(class_name) or _mentions(class_name, "".join(templates.values())):
        class_name += "Rules"
    names = {"NewGame": class_name, "New Game": title, "new_game": module, "new-game": game}
    if draft:
        names |= {"{clauses}": draft.clauses, "{rule_text}": draft.rule_text}

    def filled(text: str) -> str:
        return re.sub("|".join(map(re.escape, names)), lambda found: names[found[0]], text)

    for path in _OF_THE_GAME:
        refuse_existing(root / filled(path))
    files: dict[Path, str | bytes] = {
        root / filled(path): filled(template) for path, template in templates.items()
    }
    if not (os.path.lexists(root / _WORKFLOW) or any(root.glob(".github/rules_verify-*.whl"))):
        wheel, content = packed_toolkit()
        files[root / ".github" / wheel] = content
    kept = [path for path in files if os.path.lexists(path)]
    written = [path for path in files if path not in kept]
    for target in written:
        require_writable(target.parent)
    for target in written:
        write_new(target, files[target])
    return game, written, kept


def _mentions(name: str, text: str) -> bool:
    return re.search(rf"\b{name}\b", text) is not None
