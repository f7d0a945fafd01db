"""Witnesses as the page's viewer steps through them. What repeats is stored once and numbered."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from verify.compare.table import groups, is_shown_by_size, table_of
from verify.compare.witness_text import replay_both, told_by_step
from verify.engines.reference.replay import Replay, replay
from verify.engines.reference.view import Area, View
from verify.model.model import Model
from verify.report.data import Example, Report
from verify.results.trace import Trace

Json = dict[str, Any]


class _Numbered(dict[Hashable, int]):
    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return self[key]


class _ViewerData:
    def __init__(self) -> None:
        self.cards, self.contents, self.texts = _Numbered(), _Numbered(), _Numbered()

    def game(self, title: str, example: Example, runs: Sequence[Replay], sides: list[Json]) -> Json:
        """`frames` are what all runs share, and each side has the last step."""
        first = runs[0]
        told, last = told_by_step(first), len(first.actions)
        table: list[int] = []
        frames = []
        for step in range(last):
            before, table = table, self.table(first, step)
            changed = [(at, one) for at, one in enumerate(table) if before[at : at + 1] != [one]]
            frames.append([self.texts[told.get(step, "")], *sum(changed, ())])
        layout = _view(first, 0)
        return {
            "title": title,
            "setting": example.tale.setting,
            "lines": [groups(line) for line in layout.lines],
            "status": [area.label for area in layout.status],
            "frames": frames,
            "last": example.tale.in_both if runs[1:] else told.get(last, ""),
            "sides": [
                side | {"table": self.table(run, last)}
                for side, run in zip(sides, runs, strict=True)
            ],
        }

    def table(self, run: Replay, step: int) -> list[int]:
        return [self.contents[self.content(area)] for area in _view(run, step).areas]

    def content(self, area: Area) -> Hashable:
        """A text, the size of a heap, or cards as (card, copies)."""
        if area.cards is None:
            return area.text
        if is_shown_by_size(area):
            return sum(card.copies for card in area.cards)
        return tuple((self.cards[one.name, one.face, one.tint], one.copies) for one in area.cards)


def viewer_data(model: Model, report: Report, traces: Mapping[str, Trace]) -> Json:
    data, made = _ViewerData(), {}
    for question in report.questions:
        for option in question.alternatives:
            if example := option.example:
                runs = replay_both(model, traces[example.file], question.id, question.baseline.id)
                sides = [
                    {"name": one.id, "text": one.text, "happens": f"{branch.happens} {branch.then}"}
                    for one, branch in zip(
                        (question.baseline, option), example.tale.branches, strict=True
                    )
                ]
                made[example.file] = data.game(question.text, example, runs, sides)
    for claim in report.properties:
        if example := claim.example:
            run = replay(model, traces[example.file])
            made[example.file] = data.game(claim.text, example, [run], [{}])
    pools = {name: list(pool) for name, pool in vars(data).items()}
    return {**pools, "games": made}


def _view(run: Replay, step: int) -> View:
    """After a fault, the table as it was last seen."""
    states = run.states or [run.engine.shape.blank(run.engine.setup)]
    return table_of(run.engine, states[min(step, len(states) - 1)])
