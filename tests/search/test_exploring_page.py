"""docs/exploring.md and docs/solving.md say only what their commands print."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/exploring.md").read_text(encoding="utf-8")


def blocks(language, page=PAGE):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def words_of(command):
    """The page's paths start at the repository."""
    words = shlex.split(command.removeprefix("$ "))[1:]
    return [ROOT / w if w.startswith(("properties/", "examples")) else w for w in words]


def test_there_are_ten_questions():
    assert len(blocks("console")) == len(re.findall(r"^### \d+\.", PAGE, re.MULTILINE)) == 10


@pytest.mark.parametrize(
    "block",
    blocks("console") + blocks("console", (ROOT / "docs/solving.md").read_text(encoding="utf-8")),
    ids=lambda block: block.split("\n")[0][9:70],
)
def test_a_command_prints_what_the_page_says(cli, block):
    command, *expected = block.splitlines()
    words = words_of(command)
    # A busy machine must not turn an answer into a time-out.
    called = cli(*words, *["--timeout", 1200] * (words[0] == "find"))
    for line in expected:
        pattern = ".*".join(re.escape(part.strip()) for part in line.split("…"))
        assert re.search(f"^{pattern}$", called.out, re.MULTILINE), called.out[-1000:]
    assert called.status == expected[0].startswith("Impossible")


def test_the_graphs_are_drawn(cli):
    for command in "".join(blocks("sh")).splitlines():
        words = words_of(command)
        assert cli(*words).status == 0
        assert Path(words[words.index("--graph") + 1]).read_text().startswith("<svg")
