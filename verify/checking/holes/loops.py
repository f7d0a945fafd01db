"""Games that can go on for ever."""

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from verify.checking.holes.flags import flag
from verify.checking.holes.games import Example, assumed_in, events_of, states_along
from verify.checking.holes.hole import Hole, Kind, Share, clauses_of
from verify.checking.holes.study import Study
from verify.engines.native.codegen.routines import ACTION_BITS
from verify.engines.native.machine import Machine
from verify.engines.native.search import Search
from verify.engines.native.stepper import Stepper
from verify.engines.native.watches import NEVER
from verify.engines.reference.engine import Engine
from verify.engines.reference.narration import listed
from verify.engines.reference.playout import MOST_MOVES, Dice
from verify.engines.reference.replay import Replay, replay
from verify.graph.analysis import analyse
from verify.graph.explore import Origin, explore
from verify.language.claims import ClaimKind, Evidence
from verify.model.generated_claims import Writer
from verify.model.members import Move
from verify.model.model import Model
from verify.model.setup import Setup
from verify.search.guided import Climber

LONGEST_GAMES, MOST_STATES, CONFIRMED = 10, 100_000, 3
LONGEST_STUBBORN = 1_000
OPENING = 500
"""The moves that are shown of a game that is cut off."""


def loops(study: Study, stored: Iterable[Example]) -> Iterator[Hole]:
    """A loop that runs through an assumption says nothing about the rules."""
    shares, unfinished, long = dict[int, Share](), list[Example](), list(stored)
    assumed = [Writer(study.counted.model).possible(flag(n)) for n in range(len(study.assumptions))]
    for batch in study.batches():
        played = batch.play(assumed)
        is_cut_off = (played.moves >= MOST_MOVES) & (played.outcomes == 0)
        cut_off = np.flatnonzero(is_cut_off & (played.triggered == NEVER).all(axis=1))
        shares |= {batch.setup.players: Share(len(cut_off), study.games)} if batch.counts else {}
        unfinished += (batch.example(game, OPENING) for game in cut_off[:1])
        longest = np.argsort(-played.moves, kind="stable")[:LONGEST_GAMES]
        long += (batch.example(game, played.moves[game]) for game in longest)
    found = (_first_loop(study, one) for one in itertools.chain([long], _searches(study)))
    if run := min(filter(None, found), key=_effort, default=None):
        start = run.trace.loop_start or 0
        made = listed(dict.fromkeys(f"`{one.move.id}`" for one in run.actions[start:]))
        text = f"The table can come back to where it was, by {made}, and so again and again."
        hole = _hole([one.move for one in run.actions[start:]], run, text)
        yield replace(hole, shares=shares, answered_by=_declared(study.model, run))
    elif unfinished:
        run = study.shown(unfinished[0])
        text = f"A game is still going after {MOST_MOVES:,} moves, though no table has come back."
        hole = _hole([one.move for one in run.actions[-100:]], run, f"{text} Its start is shown.")
        answer = _declared(study.model, run)
        yield replace(hole, shares=shares, evidence=Evidence.TESTED, answered_by=answer)


def _effort(run: Replay) -> tuple[int, int]:
    return len(run.trace.assumptions), len(run.actions)


def _hole(moves: Sequence[Move], run: Replay, text: str) -> Hole:
    asks, options = "What ends a game that goes round in circles?", {"GOES_ON": "Nothing does."}
    where, clauses = moves[0].where, clauses_of(moves)
    return Hole(Kind.ENDLESS, "endless play", text, where, clauses, run.trace, asks, options)


def _declared(model: Model, run: Replay) -> str | None:
    played = run.engine.setup.readings.items()
    for one in model.properties.values():
        if one.kind is ClaimKind.CAN_LOOP and all(it.reading in played for it in one.under):
            return f"the property {one.id}"
    return None


def _searches(study: Study) -> Iterator[Iterator[Example]]:
    """Without the assumptions too, lest their own loops crowd out those of the rules."""
    for model in dict.fromkeys((study.model, study.mended)):
        yield (example for setup in study.ends for example in _searched(study, model, setup))


def _searched(study: Study, model: Model, setup: Setup) -> Iterator[Example]:
    """Games that may loop; or, if all states fit, the nearest loop."""
    if not (search := Search(Machine(model, setup), most_states=MOST_STATES).run()).complete:
        climber = Climber(Origin(Engine(model, setup)), None, seed=study.seed)
        climber.advance(study.moves // 20)
        yield (long := Example.of(setup, climber.actions))
        yield from _stubborn_games(search.machine, long.numbers, study.seed, study.moves // 100)
    elif search.goes_back and (loop := analyse(explore(model, setup, edges=True)).loop):
        yield Example.of(setup, replay(model, loop).actions)


def _stubborn_games(
    machine: Machine, opening: Sequence[int], seed: int, moves: int
) -> Iterator[Example]:
    """Games that loop, since from some point everybody, chance too, sticks to fixed favourites."""
    stepper, dice, actions = Stepper(machine), Dice(seed), machine.shape.actions
    starts = states_along(stepper, opening)[:-1][:LONGEST_STUBBORN]
    while moves > 0 and starts:
        of_move = {move: dice.below(2**32) for move in machine.shape.actions_of}
        liking = [(of_move[one.move], dice.below(2**32)) for one in actions]
        cut = dice.below(dice.between(1, len(starts)))
        state, legal, seen, numbers = starts[cut], [opening[cut]], set[bytes](), [*opening[:cut]]
        while legal and state not in seen and len(seen) < LONGEST_STUBBORN:
            seen.add(state)
            numbers.append(max(legal, key=liking.__getitem__))
            state, listing = stepper.step(state, numbers[-1]) or (b"", b"")
            legal = [word % (1 << ACTION_BITS) for word in memoryview(listing).cast("q")[1:]]
        moves -= len(seen) + len(actions) // 4
        if state in seen:
            yield Example(machine.setup, tuple(numbers))


def _first_loop(study: Study, examples: Iterable[Example]) -> Replay | None:
    repeats, stepper = [], functools.cache(lambda setup: Stepper(Machine(study.mended, setup)))
    for example in examples:
        seen: dict[bytes, int] = {}
        for moves, state in enumerate(states_along(stepper(example.setup), example.numbers)):
            if (earlier := seen.setdefault(state, moves)) < moves:
                repeats.append((Example(example.setup, example.numbers[:moves]), earlier))
                break
    for example, start in sorted(repeats, key=lambda one: len(one[0].numbers))[:CONFIRMED]:
        run = study.shown(example, loop_start=start)
        if not assumed_in(study.assumptions, events_of(run, start + 1)):
            return run
    return None
