"""The dice of `verify.engines.reference.playout`, roll for roll."""

from verify.engines.native.codegen.kernel import kernel
from verify.engines.native.kernels.engine import action_of, weight_of
from verify.engines.native.kernels.structs import Runner
from verify.engines.native.kernels.words import mixed, scaled
from verify.engines.reference.playout import GOLDEN


@kernel
def seed_dice(run: Runner, seed: int, game: int) -> None:
    run.dice = mixed(mixed(seed) + game)


@kernel
def below(run: Runner, limit: int) -> int:
    run.dice += GOLDEN
    return scaled(mixed(run.dice), limit)


@kernel
def pick(run: Runner) -> int:
    """The action of one of the run's choices, by weight."""
    roll = below(run, run.total)
    if run.total == run.count:
        return action_of(run.choices[roll])
    at = 0
    while (roll := roll - weight_of(run.choices[at])) >= 0:
        at += 1
    return action_of(run.choices[at])
