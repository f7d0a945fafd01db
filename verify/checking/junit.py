"""Cases as JUnit XML, with a suite for each game."""

import itertools
from collections.abc import Sequence
from xml.etree import ElementTree as xml

from verify.checking.cases import Case
from verify.language.names import printable
from verify.model.workspace import Workspace

MARK = '<testsuites name="rules-verify"'
_TAGS = {"failed": "failure", "undecided": "error", "broken": "error"}


def dumps(workspace: Workspace, cases: Sequence[Case]) -> str:
    root = xml.Element("testsuites", {"name": "rules-verify", **_totals(cases)})
    for game, group in itertools.groupby(cases, lambda case: case.game):
        of_game = list(group)
        suite = xml.SubElement(root, "testsuite", {"name": game, **_totals(of_game)})
        if skipped := sum(case.status == "skipped" for case in of_game):
            suite.set("skipped", str(skipped))
        for case in of_game:
            # The schema that Jenkins validates by has no attribute for a case's file or line.
            entry = xml.SubElement(suite, "testcase", classname=game, name=case.name)
            entry.set("time", f"{case.seconds:.3f}")
            if case.is_ok:
                tag = "system-out" if case.status == "passed" else "skipped"
                xml.SubElement(entry, tag).text = case.summary
            else:
                told = xml.SubElement(entry, _TAGS[case.status], message=case.summary)
                told.set("type", case.kind)
                told.text = case.detail
    xml.indent(root)
    document = printable(xml.tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


def _totals(cases: Sequence[Case]) -> dict[str, str]:
    tags = [_TAGS.get(case.status) for case in cases]
    return {
        "tests": str(len(tags)),
        "failures": str(tags.count("failure")),
        "errors": str(tags.count("error")),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
