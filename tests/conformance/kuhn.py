"""The edition of Kuhn poker that the docs show, without its bug, to be edited by tests."""

import re
import sys
from pathlib import Path

from tests.conformance.planted import edited
from tests.conftest import ROOT

_PAGE = (ROOT / "docs" / "editions.md").read_text(encoding="utf-8")
SOURCE = re.search(r"# kuhn.py\n(.*?)```", _PAGE, re.DOTALL)[1].replace(
    "self.hands if self.ending() else []", 'self.hands if self.ending() == "showdown" else []'
)
ADAPTERS = ROOT / "verify" / "conformance" / "live" / "adapters"


def edition(*edits):
    names = {"__name__": __name__}
    exec(edited(("from adapter import serve", ""), *edits, text=SOURCE), names)
    return names["Kuhn"]


def command(*edits):
    """Written to the current folder."""
    Path("adapter.py").write_bytes((ADAPTERS / "adapter.py").read_bytes())
    Path("kuhn.py").write_text(edited(*edits, text=SOURCE), encoding="utf-8")
    return [sys.executable, "-S", "kuhn.py"]
