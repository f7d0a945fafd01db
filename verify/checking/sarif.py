"""Verdicts as SARIF 2.1.0: a rule for each property, and a result for each that is not ok."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from verify.checking.explanation import explain
from verify.errors import Location
from verify.language.claims import Evidence
from verify.model.workspace import Workspace
from verify.results.verdict import Verdict

MARK = '"name": "rules-verify"'


def dumps(workspace: Workspace, verdicts: Sequence[Verdict]) -> str:
    rules = [{"id": _id(one), "shortDescription": {"text": one.text}} for one in verdicts]
    run = {
        "tool": {"driver": {"name": "rules-verify", "rules": rules}},
        "results": [_result(workspace, one) for one in verdicts if not one.is_ok()],
    }
    return json.dumps({"version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _id(verdict: Verdict) -> str:
    return f"{verdict.game}/{verdict.property}"


def _result(workspace: Workspace, verdict: Verdict) -> dict[str, Any]:
    # A broken property is marked at the move that breaks it, since that is what needs mending.
    first, *related = (_place(workspace, one) for one in (verdict.cause, verdict.where) if one)
    return {
        "ruleId": _id(verdict),
        "level": "error" if verdict.verdict is Evidence.VIOLATED else "warning",
        "message": {"text": _literal(explain(workspace.load(verdict.game), verdict))},
        "locations": [first],
        "relatedLocations": related,
    }


def _place(workspace: Workspace, where: Location) -> dict[str, Any]:
    path = Path(workspace.path_of(where))
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())
    region = {"startLine": where.line}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _literal(text: str) -> str:
    """In a message, braces hold placeholders, and `[text](target)` is a link."""
    return re.sub(r"[{}]", r"\g<0>\g<0>", text).replace("](", "] (")
