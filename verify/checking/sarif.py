"""Cases as SARIF 2.1.0: a rule for each, and a result for each that is not ok.

It has every field that GitHub's code scanning requires, and none of those is empty.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify.checking.cases import Case, Rule
from verify.model.workspace import Workspace
from verify.support.errors import Location

MARK = '"name": "rules-verify"'
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LONGEST_DESCRIPTION = 1024


def dumps(workspace: Workspace, cases: Sequence[Case]) -> str:
    run = {
        "tool": {"driver": {"name": "rules-verify", "rules": [_rule(one.rule) for one in cases]}},
        "columnKind": "utf16CodeUnits",
        "results": [_result(workspace, one) for one in cases if not one.is_ok],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: Rule) -> dict[str, Any]:
    texts = {"shortDescription": rule.short, "fullDescription": rule.full, "help": rule.help}
    return {"id": rule.id} | {
        key: {"text": _literal(text)[:_LONGEST_DESCRIPTION]} for key, text in texts.items()
    }


def _result(workspace: Workspace, case: Case) -> dict[str, Any]:
    first, *related = (_place(workspace, one) for one in case.places)
    # A rule has one result at most, so its alert stays the same when lines move.
    fingerprint = hashlib.sha256(case.rule.id.encode()).hexdigest()[:16]
    return {
        "ruleId": case.rule.id,
        "level": "warning" if case.status == "undecided" else "error",
        "message": {"text": _literal(case.detail)},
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
