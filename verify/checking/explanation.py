"""A verdict that is not ok, in words: for a terminal, a test runner or a CI page."""

import itertools
import textwrap
from collections.abc import Iterator

from verify.engines.reference.narration import story
from verify.engines.reference.replay import replay
from verify.language.built_in import COVERAGE
from verify.language.claims import Evidence
from verify.model.model import Model
from verify.results.verdict import Verdict

LAST_STEPS = 8
COLUMN = 35


def vacuity(verdict: Verdict) -> str:
    if verdict.property in COVERAGE:
        return f"a rule {'never takes' if verdict.vacuous else 'may never take'} effect"
    if verdict.vacuous:
        return "it is vacuous: its condition never arises"
    return "it may be vacuous: its condition arose in no game"


def headline(verdict: Verdict) -> str:
    if verdict.is_ok() and verdict.vacuous is not False:
        return f"{verdict.verdict.value} ({verdict.scope}), but {vacuity(verdict)}"
    if verdict.is_ok() or verdict.verdict is Evidence.VIOLATED:
        return f"{verdict.verdict.value} ({verdict.scope})"
    return f"{verdict.verdict.value} ({verdict.scope}), but it needs to be {verdict.needs.value}"


def explain(model: Model, verdict: Verdict) -> str:
    lines = [f"{verdict.where}: {verdict.text}", f"It is {headline(verdict)}.", verdict.reason]
    if verdict.trace and verdict.twin:
        lines += side_by_side(*(story(replay(model, it)) for it in (verdict.trace, verdict.twin)))
    elif verdict.trace:
        lines += last_steps(story(replay(model, verdict.trace)))
    return "\n".join(filter(None, lines))


def last_steps(told: list[tuple[int, str]]) -> Iterator[str]:
    if skipped := told[:-LAST_STEPS]:
        yield f"      … steps up to {skipped[-1][0]}"
    yield from (f"{step:>5} {words}" for step, words in told[-LAST_STEPS:])


def side_by_side(ours: list[tuple[int, str]], theirs: list[tuple[int, str]]) -> Iterator[str]:
    """With all cards face up: the first steps at which the two differ, and their last."""
    columns = dict(ours), dict(theirs)
    steps = sorted({*columns[0], *columns[1]})
    differing = [step for step in steps if columns[0].get(step) != columns[1].get(step)]
    shown = sorted({*differing[:LAST_STEPS], *steps[-LAST_STEPS // 2 :]})
    yield f"{'':5} {'One game':{COLUMN}}   The other"
    for earlier, step in itertools.pairwise([0, *shown]):
        if step > earlier + 1:
            yield f"{'…':>5}"
        texts = (textwrap.wrap(column.get(step, ""), COLUMN) for column in columns)
        for at, (left, right) in enumerate(itertools.zip_longest(*texts, fillvalue="")):
            number, mark = ("", " ") if at else (step, "≠" if step in differing else " ")
            yield f"{number:>5} {left:{COLUMN}} {mark} {right}".rstrip()
