"""Kernels of the guided search: change one game a little, and keep the change if it is no worse.

A game that reaches the goal costs its length, so the same climb then shrinks it.
"""

from verify.engines.native.codegen.buffers import Halves, Routine, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import below
from verify.engines.native.kernels.divergence import Side, diverge, settle
from verify.engines.native.kernels.engine import action_of, apply, begin, list_legal
from verify.engines.native.kernels.monitor import outcome_of, reset_watchers
from verify.engines.native.kernels.structs import Runner, Watcher
from verify.engines.native.kernels.words import NEVER, UNDEFINED
from verify.search.scripts import Script, follow, roll, trade

FARTHEST = 2**40
"""Distances are cut off here, so that costs fit into a word."""
NEARNESS = 2**20
"""What the nearest point of a game counts for, beside its last."""
REACHED, UNPLAYED = -(2**62), 2**62


class ClimbedGame(Struct):
    """One game."""

    actions: Halves
    distances: Words
    """After each number of moves."""
    length: int = 0
    nearest: int = 0
    """After how many moves its distance was least."""
    cost: int = UNPLAYED
    is_hit: bool = False


class Climb(Struct):
    run: Runner
    state: Words
    start: Words
    own: Side
    """The run and the state again, to be held against `other`."""
    other: Side
    """If set, the goal is a move after which its readings part from the run's."""
    distance: Routine
    """Without one, longer is nearer."""
    passing: Watcher
    """If set, its peak is minus the least distance in the latest move's steps, and counts."""
    enough: int = UNDEFINED
    """A distance that counts as the goal."""
    fault: int = NEVER
    """The code of a fault that counts as the goal."""
    most_moves: int
    moves: int
    """How many the model has, and one for `set_up`."""
    script: Script
    current: ClimbedGame
    draft: ClimbedGame
    best: ClimbedGame
    is_climbing: bool = False
    """If not, every game is a fresh random one."""
    idle: int = 0
    """Games since `current` last got better."""
    games: int = 0
    work: int = 0
    """Moves made, and one for each game."""


@kernel
def climb(job: Climb, until: int, patience: int) -> None:
    """Stop at this much work, after this many idle games, or at the first hit."""
    was_hit = job.best.is_hit
    while job.work < until and job.idle < patience and job.best.is_hit == was_hit:
        if job.is_climbing and job.current.length:
            _vary(job)
        else:
            _load(job, 0, 0)
            job.script.is_even, job.script.draws = False, 1
            _play(job, 0, 0, False)
        _judge(job)


@kernel
def restart(job: Climb, from_script: bool) -> None:
    """Begin a new climb, at a random game or at the one in the script."""
    if from_script:
        _rewind(job)
    else:
        _load(job, 0, 0)
    job.is_climbing, job.current.is_hit, job.current.cost = True, False, UNPLAYED
    _play(job, 0, 0, False)
    _judge(job)


@kernel
def _vary(job: Climb) -> None:
    run, script, current = job.run, job.script, job.current
    focus = current.length if below(run, 2) else max(current.nearest, 1)
    keep = below(run, focus) if below(run, 2) else focus - _any_size(run, focus)
    script.is_even, script.taste = below(run, 2) == 0, run.dice
    script.draws = 1 if below(run, 4) else 2 << below(run, 4)
    way = below(run, 8)
    if way < (4 if current.is_hit else 1):
        _load(job, keep + _any_size(run, current.length - keep), current.length)
        _play(job, keep, 0, False)
    elif way == 4:
        _load(job, 0, 0)
        _play(job, keep, 0, False)
    elif way == 5:
        _load(job, min(keep + _any_size(run, 32) - 1, current.length), current.length)
        _play(job, keep, _any_size(run, 32), False)
    else:
        _load(job, keep, current.length)
        _play(job, keep, 0, True)


@kernel
def _any_size(run: Runner, most: int) -> int:
    """From 1 to `most`, with each order of magnitude about as likely as any other."""
    bits = 0
    while most >> bits:
        bits += 1
    return 1 + below(run, min(most, 1 << below(run, bits + 1)))


@kernel
def _load(job: Climb, first: int, stop: int) -> None:
    for at in range(first, stop):
        job.script.actions[at - first] = job.current.actions[at]
    job.script.length = stop - first
    _rewind(job)


@kernel
def _rewind(job: Climb) -> None:
    for move in range(job.moves):
        job.script.heads[move] = 0


@kernel
def _play(job: Climb, keep: int, rolls: int, swerves: bool) -> None:
    """Make the draft: `keep` moves of the current game, `rolls` random ones, then the script.

    If it `swerves`, the script's first move that has an alternative is replaced.
    """
    run, state, draft, current = job.run, job.state, job.draft, job.current
    most = current.length if current.is_hit else job.most_moves
    run.clock = 0
    reset_watchers(run)
    fault = begin(run, state, job.start)
    for at in range(keep):
        draft.actions[at], draft.distances[at] = current.actions[at], current.distances[at]
        apply(run, state, current.actions[at])
    run.clock, is_hit, other = keep, False, job.other
    if other:
        settle(other, begin(other.run, other.state, state if keep else job.start))
    while True:
        distance = FARTHEST if fault else _distance(job)
        draft.distances[run.clock] = distance
        if other:
            settle(job.own, fault)
            is_hit, fault = diverge(job.own, other), fault or job.own.rest_fault
        elif not fault and not outcome_of(state):
            fault = list_legal(run, state)
        is_hit = is_hit or run.last_trigger != NEVER or distance <= job.enough
        is_hit = is_hit or fault == job.fault
        if is_hit or fault or outcome_of(state) or run.clock == most:
            break
        action = roll(run, job.script) if run.clock < keep + rolls else follow(run, job.script)
        if swerves and run.count > 1:
            action, swerves = _swerve(job, action), False
        draft.actions[run.clock] = action
        run.clock += 1
        fault = apply(run, state, action)
        if other:
            settle(other, apply(other.run, other.state, action))
    draft.length, draft.is_hit = run.clock, is_hit
    job.work += run.clock + 1
    _price(draft)


@kernel
def _swerve(job: Climb, wanted: int) -> int:
    run = job.run
    action = action_of(run.choices[below(run, run.count - 1)])
    if action == wanted:
        action = action_of(run.choices[run.count - 1])
    if below(run, 2):
        trade(job.script, job.script.heads[run.rules.move_of[action].number], action, wanted)
    return action


@kernel
def _distance(job: Climb) -> int:
    run = job.run
    if job.passing:
        peak, job.passing.peak = job.passing.peak, UNDEFINED
        return -max(peak, -FARTHEST)
    if not job.distance:
        return -run.clock
    if job.distance(job.state, run.config, job.state, 0, run.out):
        return FARTHEST
    return max(-FARTHEST, min(run.out[0], FARTHEST))


@kernel
def _price(game: ClimbedGame) -> None:
    """Games that come equally near, as all do to a pile that is refilled, differ by their ends."""
    game.nearest = 0
    for at in range(game.length + 1):
        if game.distances[at] < game.distances[game.nearest]:
            game.nearest = at
    least = game.distances[game.nearest]
    game.cost = least * NEARNESS + min(game.distances[game.length] - least, NEARNESS - 1)
    if game.is_hit:
        game.cost = REACHED + game.length


@kernel
def _judge(job: Climb) -> None:
    draft, best = job.draft, job.best
    job.games += 1
    job.idle = 0 if draft.cost < job.current.cost else job.idle + 1
    if draft.cost < best.cost:
        for at in range(draft.length):
            best.actions[at] = draft.actions[at]
        best.length, best.nearest, best.is_hit = draft.length, draft.nearest, draft.is_hit
        best.cost, best.distances[draft.nearest] = draft.cost, draft.distances[draft.nearest]
    if draft.cost <= job.current.cost:
        job.current, job.draft = draft, job.current
