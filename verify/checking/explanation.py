"""A verdict that is not ok, in words: for a terminal, a test runner or a CI page."""

from verify.engines.reference.narration import story
from verify.engines.reference.replay import replay
from verify.language.claims import Evidence
from verify.model.model import Model
from verify.results.verdict import Verdict

LAST_STEPS = 8


def vacuity(verdict: Verdict) -> str:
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
    if verdict.trace:
        told = story(replay(model, verdict.trace))
        if skipped := told[:-LAST_STEPS]:
            lines.append(f"      … steps up to {skipped[-1][0]}")
        lines += [f"{step:>5} {words}" for step, words in told[-LAST_STEPS:]]
    return "\n".join(filter(None, lines))
