"""Playing the same seeded games under a baseline and under other options, in machine code."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from verify.compiler.ir import nodes as ir
from verify.compiler.lowering.lower import lower, lower_rating
from verify.engines.native.divergence import partings
from verify.engines.native.machine import Machine
from verify.engines.native.noticing import noticed
from verify.engines.native.playouts import Playouts, playouts
from verify.engines.native.watches import NEVER
from verify.engines.reference.playout import Dice
from verify.language.policies import Policy
from verify.language.sheet import Reading
from verify.model.model import Model, Shape
from verify.model.setup import Setup
from verify.model.workspace import Workspace
from verify.players.policies import is_learnt, policy_named
from verify.support.jobs import Jobs

_GAMES_A_JOB = 5000
_MOST_WATCHED = 500
"""Of the games in which an option parts, to see whether the players would notice."""


@dataclass(frozen=True)
class Games:
    """How some games went, one row each."""

    moves: NDArray[Any]
    decisions: NDArray[Any]
    outcomes: NDArray[Any]
    """0 for a game that did not finish, else 1 + the position in `Model.outcomes`."""
    scores: NDArray[Any]
    winners: NDArray[Any]
    faulted: NDArray[Any]

    @classmethod
    def of(cls, played: Playouts) -> "Games":
        faulted = np.isin(played.games, list(played.faults))
        return cls(
            played.moves, played.decisions, played.outcomes, played.scores, played.winners, faulted
        )

    @classmethod
    def joined(cls, parts: Sequence["Games"]) -> "Games":
        return cls(*(np.concatenate([vars(one)[f.name] for one in parts]) for f in fields(cls)))

    def patched(self, rows: NDArray[Any], other: "Games") -> "Games":
        columns = {name: column.copy() for name, column in vars(self).items()}
        for name, column in columns.items():
            column[rows] = vars(other)[name]
        return Games(**columns)


@dataclass(frozen=True)
class Trial:
    """What to play: the first games of a seed, under one setup and one policy for all seats."""

    setup: Setup
    policy: str
    games: int
    seed: int
    options: tuple[Reading, ...]
    priced: Collection[Reading]
    """The options under which the games are also played to their end."""
    is_watched: bool = False


class Noticed(NamedTuple):
    """In how many of the first games the players would notice the other reading."""

    games: int
    by_baseline: int
    only_by_option: int = 0
    """Only when it is the option that is played by, as where it allows a further move."""


@dataclass(frozen=True)
class Sample:
    trial: Trial
    baseline: Games
    partings: Mapping[Reading, NDArray[Any]]
    """After how many moves of each baseline game the option parts, or NEVER."""
    under: Mapping[Reading, Games]
    noticed: Mapping[Reading, Noticed] = field(default_factory=dict)

    def parted(self, option: Reading) -> NDArray[np.bool_]:
        parted: NDArray[np.bool_] = self.partings[option] != NEVER
        return parted


def run_trials(
    workspace: Workspace, game: str, trials: Sequence[Trial], jobs: Jobs, label: str
) -> list[Sample]:
    batches = [
        [range(trial.games)[at : at + _GAMES_A_JOB] for at in range(0, trial.games, _GAMES_A_JOB)]
        for trial in trials
    ]
    tasks = [
        (workspace, game, trial, batch)
        for trial, own in zip(trials, batches, strict=True)
        for batch in own
    ]
    done = iter(jobs.map(play, tasks, label))
    return [_joined([next(done) for _ in own]) for own in batches]


def play(workspace: Workspace, game: str, trial: Trial, games: range) -> Sample:
    model = workspace.load(game)
    return play_by(model, policy_named(model, trial.policy, trial.setup), trial, games)


def play_by(model: Model, policy: Policy, trial: Trial, games: range) -> Sample:
    machine, seats = Machine(model, trial.setup), [policy] * trial.setup.players
    setups = {option: trial.setup.reading(*option) for option in trial.options}
    baseline = Games.of(playouts(machine, trial.seed, games, policies=seats))
    found = partings(machine, list(setups.values()), trial.seed, games, policies=seats)
    sample = Sample(trial, baseline, dict(zip(setups, found.T, strict=True)), under := {})
    learns = is_learnt(model, trial.policy)
    heeded = set() if learns else _questions_heeded(machine.shape, policy)
    tables = {}
    for option in trial.priced:
        # One who has learnt the baseline is no judge of another reading.
        is_new = learns and not option.is_hole
        own = policy_named(model, trial.policy, setups[option]) if is_new else policy
        tables[option] = [own] * trial.setup.players
        # A game that never parts is the same game, unless the players plan by the option.
        rows = np.flatnonzero(sample.parted(option) | (is_new or option.question in heeded))
        there = Machine(model, setups[option])
        again = playouts(there, trial.seed, rows + games.start, policies=tables[option])
        under[option] = baseline.patched(rows, Games.of(again))
    if trial.is_watched and not games.start:
        return replace(sample, noticed=_noticed(machine, sample, seats, tables))
    return sample


def other_unknowns(shape: Shape, setup: Setup, names: Collection[str], dice: Dice) -> Setup:
    """The setup with these unknowns drawn anew, often far from even."""
    kept = {name: values for name, values in setup.unknowns.items() if name not in names}
    drawn = shape.draw_setup(dice.between, setup.readings, kept)
    return drawn if shape.allows(drawn) else setup


def _joined(parts: Sequence[Sample]) -> Sample:
    first = parts[0]
    return Sample(
        first.trial,
        Games.joined([part.baseline for part in parts]),
        {one: np.concatenate([part.partings[one] for part in parts]) for one in first.partings},
        {one: Games.joined([part.under[one] for part in parts]) for one in first.under},
        first.noticed,
    )


def _noticed(
    machine: Machine,
    sample: Sample,
    seats: Sequence[Policy],
    tables: Mapping[Reading, Sequence[Policy]],
) -> dict[Reading, Noticed]:
    """Of the options that can be played. Nobody overlooks that a game has stopped."""
    trial, played = sample.trial, len(sample.baseline.moves)
    parted = {one: np.flatnonzero(sample.parted(one)) for one in trial.options if not one.is_hole}
    if not parted:
        return {}
    setups = [trial.setup.reading(*option) for option in parted]
    games = np.unique(np.concatenate([rows[:_MOST_WATCHED] for rows in parted.values()]))
    every = noticed(machine, setups, trial.seed, games, policies=seats)
    found = {}
    for (option, rows), setup, column in zip(parted.items(), setups, every.T, strict=True):
        watched = rows[:_MOST_WATCHED]
        is_seen, others = column[np.searchsorted(games, watched)], 0
        if (table := tables.get(option)) and not is_seen.all():
            there, unseen = Machine(machine.model, setup), watched[~is_seen]
            others = int(noticed(there, [trial.setup], trial.seed, unseen, policies=table).sum())
        among = int(rows[_MOST_WATCHED]) if len(rows) > _MOST_WATCHED else played
        found[option] = Noticed(among, int(is_seen.sum()), others)
    return found


def _questions_heeded(shape: Shape, policy: Policy) -> set[str]:
    program = lower(shape)
    ratings = (lower_rating(program, policy, move) for move in shape.model.moves.values())
    read = {
        statement.array
        for rating in filter(None, ratings)
        for statement in ir.walk(rating.body)
        if isinstance(statement, ir.Load)
    }
    return {name for name, array in program.layout.readings.items() if array in read}
