"""Verdicts as JUnit XML: a suite for each game, and a case for each property."""

import itertools
from collections.abc import Mapping, Sequence
from xml.etree import ElementTree as xml

from verify.checking.explanation import explain, headline
from verify.language.claims import Evidence
from verify.language.names import printable
from verify.model.workspace import Workspace
from verify.results.verdict import Verdict
from verify.support.errors import VerifyError

MARK = '<testsuites name="rules-verify"'


def dumps(
    workspace: Workspace, verdicts: Sequence[Verdict], broken: Mapping[str, VerifyError] = {}
) -> str:
    """A violation is a failure, and too little evidence is an error. So is a broken game."""
    root = xml.Element("testsuites", {"name": "rules-verify", **_totals(verdicts, len(broken))})
    for game, group in itertools.groupby(verdicts, lambda verdict: verdict.game):
        of_game = list(group)
        suite = xml.SubElement(root, "testsuite", {"name": game, **_totals(of_game)})
        for verdict in of_game:
            case = xml.SubElement(suite, "testcase", classname=game, name=verdict.property)
            case.set("time", f"{verdict.seconds:.3f}")
            # The schema that Jenkins validates by has no attribute for a case's file or line.
            assert verdict.where
            summary = (
                f"{workspace.path_of(verdict.where)}:{verdict.where.line}: {headline(verdict)}"
            )
            if problem := _problem(verdict):
                told = xml.SubElement(case, problem, message=summary)
                told.set("type", verdict.verdict.value)
                told.text = explain(workspace.load(game), verdict)
            else:
                xml.SubElement(case, "system-out").text = summary
    for game, error in broken.items():
        suite = xml.SubElement(root, "testsuite", {"name": game, **_totals((), broken=1)})
        case = xml.SubElement(suite, "testcase", classname=game, name="can-be-checked", time="0")
        told = xml.SubElement(case, "error", message=str(error).partition("\n")[0], type="broken")
        told.text = str(error)
    xml.indent(root)
    document = printable(xml.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


def _problem(verdict: Verdict) -> str | None:
    if verdict.is_ok():
        return None
    return "failure" if verdict.verdict is Evidence.VIOLATED else "error"


def _totals(verdicts: Sequence[Verdict], broken: int = 0) -> dict[str, str]:
    problems = [_problem(verdict) for verdict in verdicts] + ["error"] * broken
    return {
        "tests": str(len(problems)),
        "failures": str(problems.count("failure")),
        "errors": str(problems.count("error")),
        "time": f"{sum(verdict.seconds for verdict in verdicts):.3f}",
    }
