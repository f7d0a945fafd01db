"""Kernels that look for rare situations, and then string them together into games.

A *situation* is something that one move can show: a probe, the action itself, or the whole set of
branches that it takes. For each we keep the shortest game so far, and play on from the rare ones.
"""

from verify.engines.native.codegen.buffers import Bytes, Halves, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import below
from verify.engines.native.kernels.engine import action_of, apply, begin, find_scores, list_legal
from verify.engines.native.kernels.monitor import outcome_of
from verify.engines.native.kernels.packing import pack, unpack
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import NEVER, copy, mixed
from verify.search.scripts import Script, follow, roll, trade

MOST_MOVES = 1_500
SETS = 2**16
"""Sets of branches are known by a hash below this."""
SLOTS, SLOTS_FOR_SETS = 12_000, 6_000
LOOKS, LONGEST_LOOK = 64, 32
"""A tour tries this many ways on, of up to this many moves, and takes the one that shows most."""


class SurveyJob(Struct):
    run: Runner
    script: Script
    moves: int
    """How many the model has, and one for `set_up`."""
    no_start: Words
    state: Words
    cells: Bytes
    """The state again."""
    first_byte: int
    """Of the probes. These are the first situations; then come the actions, and then the sets."""
    first_detail: int
    first_action: int
    first_set: int
    taken: Halves
    length: int = 0
    shown: Halves
    """The situations of the latest move."""
    count: int = 0
    hits: Words
    """This and the next three are by situation."""
    played: Bytes
    stamps: Words
    slot_of: Halves
    slots: int = 0
    set_slots: int = 0
    situations: Halves
    """This and the next three are by slot."""
    lengths: Halves
    games: Halves
    states: Words
    saved: Words
    best: Halves
    work: int = 0


@kernel
def explore(job: SurveyJob, until: int) -> None:
    run = job.run
    while job.work < until:
        if not job.slots or not below(run, 32):
            goes_on, moves = _begin(job), MOST_MOVES
        else:
            slot, moves = _rare_slot(job), 2 << below(run, 7)
            # What comes next may be settled already, or the game over, so some go back.
            goes_on = _resume(job, slot) if below(run, 8) else _vary(job, slot)
        _pick_taste(job)
        while goes_on and moves:
            goes_on, moves = _make(job, roll(run, job.script)), moves - 1


@kernel
def note(job: SurveyJob, actions: Halves, length: int, is_played: bool) -> None:
    """Follow a game as far as it is legal."""
    _replay(job, actions, length, is_played)


@kernel
def tour(job: SurveyJob, opening: Halves, length: int) -> None:
    """Make the opening, and play on through as many situations as possible that are not played.

    It goes to the end, since a card that a program has mislaid may be missed only much later.
    """
    run, words = job.run, job.run.rules.words
    goes_on = _replay(job, opening, length, True)
    while goes_on:
        copy(job.saved, job.state, words)
        first, best_worth, best_moves = job.length, NEVER, 0
        for _ in range(LOOKS):
            _pick_taste(job)
            stamp, moves, gain = job.work + 1, 1 + below(run, LONGEST_LOOK), 0
            while goes_on and job.length < first + moves:
                goes_on = _make(job, roll(run, job.script))
                for at in range(job.count):
                    situation = job.shown[at]
                    gain += not job.played[situation] and job.stamps[situation] != stamp
                    job.stamps[situation] = stamp
            if (worth := gain * 1024 // (job.length - first + 8)) > best_worth:
                best_worth, best_moves = worth, job.length - first
                for at in range(best_moves):
                    job.best[at] = job.taken[first + at]
            copy(job.state, job.saved, words)
            job.length = first
            goes_on = _list_again(job)
        for at in range(best_moves):
            goes_on = _make(job, job.best[at])
            _tick(job)


@kernel
def _vary(job: SurveyJob, slot: int) -> bool:
    """Go back some moves in a slot's game. Often, change one there and make the others again."""
    run, script, game = job.run, job.script, job.games[slot * MOST_MOVES :]
    keep = max(job.lengths[slot] - 1 - below(run, 2 << below(run, 8)), 0)
    script.length = job.lengths[slot] - keep if below(run, 4) else 0
    for at in range(script.length):
        script.actions[at] = game[keep + at]
    for move in range(job.moves):
        script.heads[move] = 0
    begin(run, job.state, job.no_start)
    for at in range(keep):
        job.taken[at] = game[at]
        apply(run, job.state, game[at])
    job.length, job.work = keep, job.work + 1 + keep // 8  # Unread probes cost little.
    goes_on, is_changed = _list_again(job), False
    for _ in range(script.length):
        if not goes_on:
            break
        action = follow(run, script)
        if not is_changed and run.count > 1:
            wanted, action, is_changed = action, action_of(run.choices[below(run, run.count)]), True
            trade(script, script.heads[run.rules.move_of[action].number], action, wanted)
        goes_on = _make(job, action)
    return goes_on


@kernel
def _rare_slot(job: SurveyJob) -> int:
    """The rarest of a few. Branches are far fewer than details, and matter more."""
    run, chosen = job.run, below(job.run, job.slots)
    of_branches = below(run, 8) == 0
    for _ in range(1 << below(run, 7)):
        slot = job.slot_of[below(run, job.first_detail)] if of_branches else below(run, job.slots)
        if slot != NEVER and job.hits[job.situations[slot]] < job.hits[job.situations[chosen]]:
            chosen = slot
    job.hits[job.situations[chosen]] += 1
    return chosen


@kernel
def _pick_taste(job: SurveyJob) -> None:
    run, script = job.run, job.script
    script.is_even, script.taste = below(run, 2) == 0, run.dice
    script.draws = 1 if below(run, 2) else 2 << below(run, 4)


@kernel
def _begin(job: SurveyJob) -> bool:
    job.length = 0
    return _arrive(job, begin(job.run, job.state, job.no_start), NEVER)


@kernel
def _resume(job: SurveyJob, slot: int) -> bool:
    unpack(job.run.rules, job.states[slot * job.run.rules.packed_words :], job.state)
    job.length, job.work = job.lengths[slot], job.work + 1
    for at in range(job.length):
        job.taken[at] = job.games[slot * MOST_MOVES + at]
    return _list_again(job)


@kernel
def _list_again(job: SurveyJob) -> bool:
    stops = outcome_of(job.state) or list_legal(job.run, job.state)
    for word in range(job.first_byte + 7 >> 3, job.first_byte + job.first_action >> 3):
        job.state[word] = 0
    return not stops and job.length < MOST_MOVES


@kernel
def _replay(job: SurveyJob, actions: Halves, length: int, is_played: bool) -> bool:
    goes_on = _begin(job)
    while True:
        if is_played:
            _tick(job)
        if not goes_on or job.length >= length:
            return goes_on
        is_legal = False
        for at in range(job.run.count):
            is_legal = is_legal or action_of(job.run.choices[at]) == actions[job.length]
        if not is_legal:
            return goes_on
        goes_on = _make(job, actions[job.length])


@kernel
def _tick(job: SurveyJob) -> None:
    for at in range(job.count):
        job.played[job.shown[at]] = 1


@kernel
def _make(job: SurveyJob, action: int) -> bool:
    job.taken[job.length] = action
    job.length += 1
    return _arrive(job, apply(job.run, job.state, action), action)


@kernel
def _arrive(job: SurveyJob, fault: int, action: int) -> bool:
    """Read and clear the probes. Gives whether the game goes on."""
    run, state, count, branches = job.run, job.state, 0, 0
    fault = fault or (find_scores(run, state) if outcome_of(state) else list_legal(run, state))
    word = job.first_byte + 7 >> 3
    while word + 4 <= job.first_byte + job.first_action >> 3:
        if state[word] | state[word + 1] | state[word + 2] | state[word + 3]:
            for at in range(word, word + 4):
                count = _read_word(job, at, count) if state[at] else count
        word += 4
    for at in range(count):
        if job.shown[at] < job.first_detail:
            branches = mixed(branches + job.shown[at])
    if action != NEVER:
        job.shown[count] = job.first_action + action
        branches = mixed(branches + run.rules.move_of[action].number)
        count += 1
    job.shown[count] = job.first_set + (branches & SETS - 1)
    job.count, job.work = 0 if fault else count + 1, job.work + 1
    for at in range(job.count):
        job.hits[job.shown[at]] += 1
        slot = job.slot_of[job.shown[at]]
        if slot == NEVER or job.length < job.lengths[slot]:
            _keep(job, job.shown[at], slot)
    return not fault and not outcome_of(state) and job.length < MOST_MOVES


@kernel
def _read_word(job: SurveyJob, word: int, count: int) -> int:
    for byte in range(8 * word, 8 * word + 8):
        job.shown[count] = byte - job.first_byte
        count += job.cells[byte]
    job.state[word] = 0
    return count


@kernel
def _keep(job: SurveyJob, situation: int, slot: int) -> None:
    if slot == NEVER:
        is_set = situation >= job.first_set
        if job.slots == SLOTS or (is_set and job.set_slots == SLOTS_FOR_SETS):
            return
        slot, job.slots, job.set_slots = job.slots, job.slots + 1, job.set_slots + is_set
        job.slot_of[situation], job.situations[slot] = slot, situation
    job.lengths[slot] = job.length
    pack(job.run.rules, job.state, job.states[slot * job.run.rules.packed_words :])
    for at in range(job.length):
        job.games[slot * MOST_MOVES + at] = job.taken[at]
