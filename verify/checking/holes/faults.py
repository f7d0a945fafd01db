"""Breakdowns as holes: with their shares, a short game, and words."""

from collections.abc import Iterator, Sequence

import numpy as np

from verify.checking.holes.breakdowns import Breakdown
from verify.checking.holes.flags import flag
from verify.checking.holes.games import Example, Sightings, code_for
from verify.checking.holes.hole import Hole, Kind, Share, clauses_of
from verify.checking.holes.study import Study
from verify.checking.holes.ways_on import Site, supply_of
from verify.engines.native.watches import NEVER
from verify.engines.reference.narration import listed, sentence
from verify.engines.reference.replay import Replay
from verify.language.faults import FaultKind
from verify.language.moves import MoveKind
from verify.model.assumptions import Way
from verify.model.generated_claims import Writer
from verify.model.members import Move
from verify.model.model import Model
from verify.model.rewriting import line_at

_KINDS = {
    FaultKind.EMPTY_ZONE: Kind.EMPTY_SUPPLY,
    FaultKind.NO_MOVE: Kind.NO_LEGAL_MOVE,
    FaultKind.RANGE: Kind.OUT_OF_RANGE,
    FaultKind.TWO_ENDINGS: Kind.TWO_ENDINGS,
    FaultKind.NO_WINNER: Kind.TIE,
    FaultKind.TWO_MOVERS: Kind.ORDER,
    FaultKind.ENDLESS_STEPS: Kind.ENDLESS,
}
_WORDS = {
    FaultKind.EMPTY_ZONE: ("no card for {}", "{} needs a card that is not there"),
    FaultKind.RANGE: ("out of range in {}", "{} takes a value out of its range"),
    FaultKind.TWO_ENDINGS: ("two endings in {}", "{} reaches two endings at once"),
    FaultKind.NO_WINNER: ("no winner after {}", "the game ends with {}, and nobody has won"),
    FaultKind.TWO_MOVERS: ("two movers after {}", "it is the move of two at once, as after {}"),
    FaultKind.ENDLESS_STEPS: ("no end to {}", "{} goes on by itself for ever"),
}
"""A name, and what happens."""
_WITH_DETAIL = FaultKind.RANGE, FaultKind.TWO_MOVERS


def holes_of(study: Study, breakdowns: Sequence[Breakdown]) -> Iterator[Hole]:
    """One supply that several moves find empty is one hole."""
    if not breakdowns:
        return
    counter, groups = _Counter(study, breakdowns), dict[object, list[Breakdown]]()
    for one in breakdowns:
        supply = _supply(study.model, one.site)
        is_shared = supply and "[" not in supply
        groups.setdefault((supply if is_shared else one.site, len(one.despite)), []).append(one)
    for group in groups.values():
        runs = {one.site: counter.shortest(one) for one in group}
        first = min(group, key=lambda one: _oddness(study, runs[one.site]))
        each = (move for site, run in runs.items() for move in _moves(study.model, site, run))
        moves = list(dict.fromkeys(each))
        name, what = _words(study.model, first, moves)
        fault = runs[first.site].fault
        assert fault, "the reference engine does not confirm a breakdown"
        detail = fault.message * (fault.kind in _WITH_DETAIL)
        if fault.kind is FaultKind.NO_MOVE and first.site.moves(study.model):
            detail = "the rules do not allow " + " or ".join(f"`{one.id}`" for one in moves)
        options = {"GAME_ENDS": "The game ends there."}
        if assumed := first.assumption:
            options = {assumed.way.name: sentence(str(assumed).replace("`", "")), **options}
        yield Hole(
            _KINDS[first.site.kind],
            name,
            sentence(what + f": {detail}" * bool(detail)),
            first.site.where,
            clauses_of(moves),
            runs[first.site].trace,
            f"What happens when {what}?".replace("`", ""),
            options,
            counter.shares(group),
            breaks_down=True,
            assumptions=tuple(one.assumption for one in group if one.assumption),
        )


class _Counter:
    def __init__(self, study: Study, breakdowns: Sequence[Breakdown]) -> None:
        self.study, self.breakdowns = study, breakdowns
        writer = Writer(study.counted.model)
        self.goals = [writer.possible(flag(n)) for n in range(len(study.assumptions))]
        self.played = [(batch, batch.play(self.goals)) for batch in study.batches()]

    def shares(self, group: Sequence[Breakdown]) -> dict[int, Share]:
        return {
            batch.setup.players: Share(
                int(np.any([self._moves(one, at) != NEVER for one in group], axis=0).sum()),
                len(batch.games),
            )
            for at, (batch, _) in enumerate(self.played)
            if batch.counts
        }

    def shortest(self, one: Breakdown) -> Replay:
        """If it can be, a game that rests on no other assumption."""
        study, seen = self.study, Sightings(examples=[one.example])
        for at, (batch, _) in enumerate(self.played):
            seen.add(batch, self._moves(one, at))
        usual = sorted(seen.examples, key=lambda it: it.setup not in study.setups)[:2]
        if one.assumption:
            goal = self.goals[study.assumptions.index(one.assumption)]
            plain = study.unassuming(goal, [one.assumption])
            shrunk = [plain] if plain else [study.shortened(it, goal) for it in usual]
        else:
            shrunk = [study.shortened(it, one.code) for it in usual]
        runs = [run for it in shrunk if (run := self._confirmed(one, it))]
        run = min(runs, key=lambda run: _oddness(study, run), default=None)
        return run or study.shown(one.example, without=study.assumptions[len(one.under) :])

    def _confirmed(self, one: Breakdown, example: Example) -> Replay | None:
        here = (it.assumption for it in self.breakdowns if it.site == one.site)
        run = self.study.shown(example, without=[it for it in here if it and it not in one.despite])
        is_there = run.fault and Site.of(self.study.model, run) == one.site
        return run if is_there and len(run.actions) == len(example.numbers) else None

    def _moves(self, one: Breakdown, batch: int) -> np.ndarray:
        played = self.played[batch][1]
        if one.assumption:
            return played.triggered[:, self.study.assumptions.index(one.assumption)]
        games = [game for game, fault in played.faults.items() if code_for(fault) == one.code]
        moves = np.full(len(played.moves), NEVER)
        moves[games] = played.moves[games]
        return moves


def _oddness(study: Study, run: Replay) -> tuple[bool, int, int]:
    return run.trace.setup not in study.setups, len(run.trace.assumptions), len(run.actions)


def _supply(model: Model, site: Site) -> str | None:
    draws = (one for one in site.moves(model) if one.kind is MoveKind.CHANCE)
    return (
        next(filter(None, map(supply_of, draws)), None)
        if site.kind is FaultKind.EMPTY_ZONE
        else None
    )


def _moves(model: Model, site: Site, run: Replay) -> list[Move]:
    """Those that are at a loss."""
    if site.step is not None and (due := site.moves(model)):
        return [one for one in due if one.kind is not MoveKind.AUTOMATIC] or due
    line = line_at(model, site.where)
    if site.kind is not FaultKind.TWO_MOVERS and (
        own := [
            move for move in model.moves.values() if line and move.source.tree is line.source.tree
        ]
    ):
        return own
    last = run.events[-1][-1] if run.events[-1] else None
    action = (run.engine.pending(last.after) or last.action) if last else (None, *run.actions)[-1]
    return [action.move] if action else []


def _words(model: Model, one: Breakdown, moves: Sequence[Move]) -> tuple[str, str]:
    """A name, and what happens."""
    site, ways = one.site, {it.way: it for it in one.despite}
    needy = listed(f"`{move.id}`" for move in moves) if moves else "the set-up"
    if site.kind is FaultKind.NO_MOVE:
        at, during = (f" at {site.step}", f" during `{site.step}`") if site.step else ("", "")
        if Way.PASS in ways:
            return (
                f"nobody can move{at}",
                f"no player at all has a legal move{during}",
            )
        return f"no move{at}", f"no move is legal{during}"
    first = moves[0].id if moves else "set up"
    if site.step is None:
        name, what = _WORDS[site.kind]
        return name.format(first), what.format(needy)
    if not (supply := _supply(model, site)):
        return f"nothing for {first}", f"{needy} has no possible outcome"
    what = f"`{supply}` has no card for {needy}"
    if refill := ways.get(Way.RESHUFFLE):
        return (
            f"{supply} and {refill.using[0]} empty",
            f"{what}, and `{refill.using[0]}` is empty too",
        )
    return f"{supply} empty" + f" for {first}" * ("[" in supply), what
