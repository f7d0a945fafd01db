"""Playing a mutant beside the real rules, and seeing whether a property notices."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial

from verify.checking.confirmation import shortest_confirmed
from verify.checking.findings import CandidateTrace, Task
from verify.checking.mutation.edits import Edit, SightChange
from verify.checking.secrecy.jobs import look_for_leaks, search_pairs
from verify.checking.setups import drawn, one_option_each
from verify.engines.native.machine import Machine
from verify.engines.native.playouts import Playouts, playouts
from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import narrate
from verify.engines.reference.playout import MOST_MOVES, Dice
from verify.engines.reference.recording import record_game
from verify.language.built_in import HIDDEN
from verify.model.members import Property
from verify.model.setup import Setup
from verify.results.engine_names import PLAYOUTS
from verify.sampling.triggers import earliest_triggers, trace_of
from verify.support.errors import VerifyError

GAMES_A_BATCH = 25
BASELINE_BATCHES = 8
DRAWN_BATCHES = 20


class Fate(Enum):
    CAUGHT = "caught"
    SURVIVED = "survived"
    SAME_PLAY = "same-play"
    REFUSED = "refused"
    """It is no model any more."""


@dataclass(frozen=True)
class MutantResult:
    edit: Edit
    fate: Fate
    caught_by: str = ""


@dataclass(frozen=True)
class GameBatch:
    setup: Setup
    games: range
    digest: bytes = b""
    """Of the games as the real rules play them."""
    story: bytes = b""
    """Of the first game's narration, which also tells who moves."""
    most_moves: int = MOST_MOVES


def seeded_batches(task: Task) -> list[GameBatch]:
    """Random games of the real rules: the baseline, each option alone, and drawn setups."""
    between = Dice(task.plan.seed).between
    setups = [task.setup] * BASELINE_BATCHES + list(one_option_each(task, task.setup))
    setups += [drawn(task, task.setup, between) for _ in range(DRAWN_BATCHES)]
    batches = []
    for number, setup in enumerate(setups):
        batch = GameBatch(setup, range(number * GAMES_A_BATCH, (number + 1) * GAMES_A_BATCH))
        if id := _violated(task, batch):
            raise VerifyError(f"{id} is violated as the rules stand. See `verify check`.")
        played = _play(task, batch)
        # A mutant's games may never end.
        most_moves = min(MOST_MOVES, 3 * int(played.moves.max()) + 100)
        batch = replace(batch, digest=_digest(played), most_moves=most_moves)
        batches.append(replace(batch, story=_first_story(task, batch)))
    return batches


def try_mutant(task: Task, edit: Edit, batches: Sequence[GameBatch]) -> MutantResult:
    mutant, fate = replace(task, workspace=edit.applied(task.workspace)), Fate.SAME_PLAY
    try:
        if edit.sight:
            return _try_sight(task, mutant, edit, batches[0])
        for batch in _fitted(batches, task, mutant):
            played = _play(mutant, batch)
            if _digest(played) != batch.digest or _first_story(mutant, batch) != batch.story:
                fate = Fate.SURVIVED
                if id := _confirmed(mutant, batch, played) or _violated(mutant, batch):
                    return MutantResult(edit, Fate.CAUGHT, id)
    except VerifyError:
        return MutantResult(edit, Fate.REFUSED)
    return MutantResult(edit, fate)


def _try_sight(task: Task, mutant: Task, edit: Edit, batch: GameBatch) -> MutantResult:
    """Play is the same, so it takes a leak, or a property that says who sees what."""
    players = task.setup.players
    mutant = replace(mutant, plan=replace(mutant.plan, players=players))
    if id := _violated(mutant, batch):
        return MutantResult(edit, Fate.CAUGHT, id)
    if HIDDEN in mutant.subjects:
        secrecy = replace(mutant, plan=replace(mutant.plan, properties=(HIDDEN,)))
        searches = (
            partial(look_for_leaks, secrecy),
            partial(search_pairs, secrecy, HIDDEN, [players], []),
        )
        if any(search().candidates for search in searches):
            return MutantResult(edit, Fate.CAUGHT, HIDDEN)
    is_harmless = edit.sight is SightChange.DECLARES_LESS
    return MutantResult(edit, Fate.SAME_PLAY if is_harmless else Fate.SURVIVED)


def _fitted(batches: Sequence[GameBatch], task: Task, mutant: Task) -> Iterator[GameBatch]:
    """An edit may change the unknowns' defaults, or what they are allowed to be."""
    shape = mutant.model.shape(mutant.setup)
    for batch in batches:
        given = batch.setup.unknowns
        is_allowed = all(shape.unknowns[name].allows(values) for name, values in given.items())
        if given == task.setup.unknowns or not is_allowed:
            yield replace(batch, setup=replace(batch.setup, unknowns=mutant.setup.unknowns))
        else:
            yield batch


def _first_story(task: Task, batch: GameBatch) -> bytes:
    engine, dice = Engine(task.model, batch.setup), Dice(task.plan.seed, batch.games[0])
    events = record_game(engine, dice, batch.most_moves).events
    return hashlib.sha256("\n".join(narrate(engine, events)).encode()).digest()


def _play(task: Task, batch: GameBatch, watch: Sequence[Property] = ()) -> Playouts:
    machine = Machine(task.model, batch.setup, quick=True)
    return playouts(machine, task.plan.seed, batch.games, watch=watch, most_moves=batch.most_moves)


def _digest(played: Playouts) -> bytes:
    parts = (played.moves, played.outcomes, played.scores, played.winners)
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).digest()


def _violated(task: Task, batch: GameBatch) -> str | None:
    claims = [one for one in task.claims if not one.is_goal and task.covers(one, batch.setup)]
    return _confirmed(task, batch, _play(task, batch, claims), claims)


def _confirmed(
    task: Task, batch: GameBatch, played: Playouts, claims: Sequence[Property] = ()
) -> str | None:
    """The id of a property that these games violate, on the reference engine too."""
    machine = Machine(task.model, batch.setup, quick=True)
    for moves, game, id in earliest_triggers(played, claims):
        trace = trace_of(machine, task.plan.seed, game, moves)
        if shortest_confirmed(task.model, task.subjects[id], [CandidateTrace(id, trace, PLAYOUTS)]):
            return id
    return None
