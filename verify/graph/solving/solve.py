"""The value of a game under best play."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify.compiler.ir.nodes import Function
from verify.engines.native.census import outgrows
from verify.engines.native.kernels.values import LUCK, ONE
from verify.engines.native.machine import Machine
from verify.engines.reference.replay import Replay
from verify.engines.validation.validate import validate_translation
from verify.graph.chances import TOLERANCE
from verify.graph.connections import Mask
from verify.graph.solving.arena import CHANCE
from verify.graph.solving.bounds import bracket
from verify.graph.solving.hidden_play import HiddenGame
from verify.graph.solving.histories import TooLarge
from verify.graph.solving.open_play import OpenGame, Play
from verify.graph.solving.openings import Opening, openings
from verify.graph.solving.patience import Patience
from verify.graph.solving.position import Position, position
from verify.graph.solving.stakes import Rule, for_each_seat, stakes_of
from verify.model.members import Property
from verify.results.trace import Step
from verify.support.jobs import Progress, no_progress

GAP, SECONDS, MOST_BYTES = 1e-4, 60, 512 << 20
RAREST_MOVE = 0.002
"""Of a strategy that is only nearly best, a move that is rarer still is taken for noise."""


@dataclass(frozen=True)
class Solution:
    value: list[float]
    gap: float
    """0 if it is exact."""
    gap_alone: float
    rule: Rule
    sides: list[list[int]]
    is_cooperative: bool
    positions: int
    information_sets: int | None
    """None if every seat knows the state whenever it has a choice."""
    has_chance: bool
    endless: list[float] | None
    """What endless play would pay. None if no game can loop."""
    is_cut_off: bool
    stops: dict[str, float]
    """Each unruled question at which a game can stop, and how often it does under this play."""
    moves_before: int
    """Of the given game, those that count as made."""
    alike: int
    """How many games the seats may take the given one for."""
    moves: list[str]
    """The best for the seat that is to move; if chance is, each that is best in some opening."""
    openings: list[Opening]
    more_openings: int


def solve(
    run: Replay,
    is_for_score: bool = False,
    own_scores: Sequence[tuple[Function, Property]] = (),
    *,
    gap: float = GAP,
    seconds: float = SECONDS,
    most_bytes: int = MOST_BYTES,
    progress: Progress = no_progress,
) -> Solution:
    """From the end of a game. Raises `TooLarge`, or a fault.

    `own_scores` take the place of the game's: for each seat, a function and the same in Python.
    """
    at = _position(run, [claim for _, claim in own_scores], most_bytes, progress)
    arena, forest, patience = at.arena, at.forest, Patience(seconds, progress=progress)
    is_cut_off = bool(forest and len(forest.cut))
    has_loops = is_cut_off or arena.has_loops
    scores = [one for one, _ in own_scores] or for_each_seat(at.machine, at.machine.program.score)
    stakes = stakes_of(at.machine, at.ends, scores, is_for_score, has_loops, is_cut_off)
    game, is_open = OpenGame(arena, stakes, patience), not forest or forest.is_open
    if forest and not is_open:
        play = HiddenGame(forest, stakes, patience).solve(gap)
    else:
        play = game.solve()
    is_exact = play.gap <= TOLERANCE * stakes.spread.max()

    def best_moves(node: int) -> Mask:
        if is_open:
            return game.gets_on(play, node)
        shares = play.shares[arena.first[node] : arena.first[node + 1]]
        return np.asarray(shares >= min(1e-9 if is_exact else RAREST_MOVE, shares.max() / 10))

    first_choices, more = openings(at, play, best_moves)
    has_chance = bool(((arena.mover == CHANCE) & (np.diff(arena.first) > 1)).any())
    return Solution(
        [tidy(one, stakes.spread.max() * is_exact) for one in play.value.tolist()],
        0.0 if is_exact else play.gap,
        0.0 if is_exact else play.gap_alone,
        stakes.rule(game.sides),
        game.sides,
        stakes.is_cooperative,
        arena.nodes,
        forest.information_sets if forest and not is_open else None,
        has_chance or len(arena.start) > 1,
        stakes.endless.tolist() if has_loops else None,
        is_cut_off,
        _stops(at, play, Patience(visits=10**9, progress=progress)),
        at.moves,
        len(arena.start),
        _first_moves(run, first_choices),
        first_choices,
        more,
    )


def tidy(value: float, spread: float) -> float:
    """A simple fraction such as -1/18, where that is as near as the value is known."""
    simple = float(Fraction(value).limit_denominator(10_000))
    return simple if abs(simple - value) <= TOLERANCE * spread else value


def _position(run: Replay, claims: list[Property], most_bytes: int, progress: Progress) -> Position:
    progress("Compiling", 0, None)
    machine = Machine(run.engine.model, run.engine.setup)
    try:
        if outgrows(machine, run.states[-1], most_bytes):
            raise MemoryError
        found = position(machine, run, most_bytes, progress)
    except MemoryError:
        raise TooLarge(f"its positions and moves do not fit into {most_bytes >> 20:,} MB") from None
    progress("Validating", 0, None)
    validate_translation(run.engine.shape, claims)
    return found


def _first_moves(run: Replay, first_choices: list[Opening]) -> list[str]:
    choices = run.engine.legal(run.states[-1])
    if (mover := run.engine.mover(run.states[-1], choices)) is not None and not choices[1:]:
        return [str(Step.of(choices[0].action))]
    own = (one for one in first_choices if mover in (None, one.seat))
    return list(dict.fromkeys(move for one in own for move in one.play))


def _stops(at: Position, play: Play, patience: Patience) -> dict[str, float]:
    model, arena, stops = at.machine.model, at.arena, {}
    for number, id in list(enumerate(model.outcomes, 1))[len(model.endings) :]:
        if (is_it := at.ends.outcomes == number).any():
            is_chance, payoff = arena.mover[arena.source] == CHANCE, np.zeros(arena.nodes, np.int64)
            weight = np.where(is_chance, arena.weight, play.shares * 2**30).astype(np.int32)
            payoff[at.ends.nodes[is_it]] = ONE
            chance = arena.at_start(bracket(arena, weight, LUCK, payoff, 0, patience).middle)
            stops[id] = float(f"{chance:.6g}")
    return stops
