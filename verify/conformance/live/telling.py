"""A game in which a program's answers tell two readings apart.

That the tables differ is not enough. It must show in the keys that the program gives.
"""

from collections.abc import Collection, Sequence

from verify.conformance.live.survey_kernels import MOST_MOVES
from verify.engines.native.codegen.buffers import Halves, Struct, Words
from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.dice import below
from verify.engines.native.kernels.divergence import Side, settle
from verify.engines.native.kernels.engine import action_of, apply, begin, find_scores, weight_of
from verify.engines.native.kernels.monitor import has_ended, outcome_of
from verify.engines.native.kernels.words import NEVER
from verify.engines.native.machine import Machine
from verify.engines.reference.playout import Dice
from verify.model.actions import Action
from verify.model.model import Model
from verify.model.setup import Setup
from verify.search.scripts import Script, roll


def telling_game(
    model: Model,
    setups: tuple[Setup, Setup],
    keys: Collection[str],
    opening: Sequence[Action],
    moves: int,
    seed: int,
) -> list[Action] | None:
    """It starts with all or most of the opening, which must be legal under the first setup."""
    machines = [Machine(model, setup) for setup in setups]
    own, other = (Side(run=one.run(), state=one.state()) for one in machines)
    job = _TellingJob(
        own=own,
        other=other,
        no_start=machines[0].given(None),
        script=Script(actions=Halves.zeros(1), heads=Halves.zeros(1), marks=Halves.zeros(1)),
        opening=Halves.of([action.number for action in opening]),
        opening_length=len(opening),
        taken=Halves.zeros(len(opening) + MOST_MOVES),
        **{key: key in keys for key in ("mover", "weights", "scores", "winners", "ending")},
    )
    own.run.dice = Dice(seed).state
    if (length := _search(job, moves)) == NEVER:
        return None
    return [machines[0].shape.actions[number] for number in job.taken.array[:length].tolist()]


class _TellingJob(Struct):
    own: Side
    other: Side
    no_start: Words
    script: Script
    opening: Halves
    opening_length: int
    taken: Halves
    mover: bool
    """This and the next four say whether the program gives that key."""
    weights: bool
    scores: bool
    winners: bool
    ending: bool


@kernel
def _search(job: _TellingJob, moves: int) -> int:
    own, other, run = job.own, job.other, job.own.run
    while moves > 0:
        keep = job.opening_length - (below(run, 32) if below(run, 2) else 0)
        job.script.is_even, job.script.taste = below(run, 2) == 0, run.dice
        job.script.draws = 1 if below(run, 2) else 2 << below(run, 4)
        settle(own, begin(run, own.state, job.no_start))
        settle(other, begin(other.run, other.state, job.no_start))
        # After an opening, a difference mostly shows soon or never.
        more = 4 << below(run, 4) if job.opening_length and below(run, 32) else MOST_MOVES
        for made in range(job.opening_length + more):
            moves -= 1
            if own.move_fault or own.rest_fault:
                break
            if other.move_fault or other.rest_fault or _answers_differ(job):
                return made
            if outcome_of(own.state):
                break
            action = job.opening[made] if made < keep else roll(run, job.script)
            job.taken[made] = action
            settle(own, apply(run, own.state, action))
            settle(other, apply(other.run, other.state, action))
    return NEVER


@kernel
def _answers_differ(job: _TellingJob) -> bool:
    a, b, ours, theirs = job.own.run, job.other.run, job.own.state, job.other.state
    is_over = has_ended(a, ours)
    if outcome_of(ours) != outcome_of(theirs) and (
        job.ending or not is_over or not has_ended(b, theirs)
    ):
        return True
    has_scores = job.scores and not find_scores(a, ours) and not find_scores(b, theirs)
    for seat in range(a.rules.players):
        if has_scores and a.scores[seat] != b.scores[seat]:
            return True
        if is_over and job.winners and a.winners[seat] != b.winners[seat]:
            return True
    if outcome_of(ours):
        return False
    if a.count != b.count or (job.mover and a.mover != b.mover):
        return True
    for at in range(a.count):
        if action_of(a.choices[at]) != action_of(b.choices[at]):
            return True
        if job.weights and weight_of(a.choices[at]) * b.total != weight_of(b.choices[at]) * a.total:
            return True
    return False
