"""Verdicts as SARIF 2.1.0: a rule for each property, and a result for each that is not ok.

It has every field that GitHub's code scanning requires, and none of those is empty.
"""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify.checking.explanation import explain
from verify.language.claims import Evidence
from verify.model.workspace import Workspace
from verify.results.verdict import Verdict
from verify.support.errors import Location, ModelError, VerifyError

MARK = '"name": "rules-verify"'
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LONGEST_DESCRIPTION = 1024


def dumps(
    workspace: Workspace, verdicts: Sequence[Verdict], broken: Mapping[str, VerifyError] = {}
) -> str:
    """`broken` has the error of each game that could not be checked."""
    rules = [*map(_property_rule, verdicts), *map(_game_rule, broken)]
    run = {
        "tool": {"driver": {"name": "rules-verify", "rules": rules}},
        "columnKind": "utf16CodeUnits",
        "results": [
            *(_failure(workspace, one) for one in verdicts if not one.is_ok()),
            *(_breakage(workspace, game, error) for game, error in broken.items()),
        ],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _property_rule(verdict: Verdict) -> dict[str, Any]:
    game, text = verdict.game, verdict.text or verdict.property
    return _rule(
        f"{game}/{verdict.property}",
        text,
        f"A property of {game}, which must be {verdict.needs.value}: {text}",
        f"To see the evidence, run `verify check {game} --property {verdict.property}`.",
    )


def _game_rule(game: str) -> dict[str, Any]:
    return _rule(
        game,
        f"The game {game} can be checked.",
        f"The model and properties of {game} must load, or none of its properties is checked.",
        f"To see the error, run `verify check {game}`.",
    )


def _rule(id: str, short: str, full: str, help: str) -> dict[str, Any]:
    texts = {"shortDescription": short, "fullDescription": full, "help": help}
    return {"id": id} | {
        key: {"text": _literal(text)[:_LONGEST_DESCRIPTION]} for key, text in texts.items()
    }


def _failure(workspace: Workspace, verdict: Verdict) -> dict[str, Any]:
    return _result(
        workspace,
        f"{verdict.game}/{verdict.property}",
        "error" if verdict.verdict is Evidence.VIOLATED else "warning",
        explain(workspace.load(verdict.game), verdict),
        # A broken property is marked at the move that breaks it, since that is what needs mending.
        [one for one in (verdict.cause, verdict.where) if one],
    )


def _breakage(workspace: Workspace, game: str, error: VerifyError) -> dict[str, Any]:
    where = error.where if isinstance(error, ModelError) else None
    # Code scanning shows no result that lacks a place.
    stem = f"models/{workspace.games.get(game, game)}"
    file = f"{stem}/__init__.py" if f"{stem}/__init__.py" in workspace.files else f"{stem}.py"
    return _result(workspace, game, "error", str(error), [where or Location(file, 1)])


def _result(
    workspace: Workspace, id: str, level: str, message: str, places: Sequence[Location]
) -> dict[str, Any]:
    first, *related = (_place(workspace, one) for one in places)
    # A rule has one result at most, so its alert stays the same when lines move.
    fingerprint = hashlib.sha256(id.encode()).hexdigest()[:16]
    return {
        "ruleId": id,
        "level": level,
        "message": {"text": _literal(message)},
        "locations": [first],
        "relatedLocations": related,
        "partialFingerprints": {"primaryLocationLineHash": f"{fingerprint}:1"},
    }


def _place(workspace: Workspace, where: Location) -> dict[str, Any]:
    path = Path(workspace.path_of(where))
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    line = "".join(workspace.files.get(where.file, "").split("\n")[where.line - 1 : where.line])
    region = {
        "startLine": where.line,
        "startColumn": 1,
        "endLine": where.line,
        # The end lies past the last character.
        "endColumn": len(line.encode("utf-16-le")) // 2 + 1,
    }
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _literal(text: str) -> str:
    """In a message, braces hold placeholders, and `[text](target)` is a link."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", text).replace("](", "] (")
