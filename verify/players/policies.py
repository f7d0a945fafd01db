"""The policies that a game can be played by."""

import re

from verify.language.policies import Policy
from verify.model.model import Model
from verify.model.setup import Setup
from verify.support.errors import look_up
from verify.support.jobs import Progress, no_progress

RANDOM = Policy("random", "Every legal decision is as likely as any other.")
LEARNED = "learned"
_TRAINING = re.compile(rf"{LEARNED}(?:-(\d{{1,6}}))?", re.ASCII)
"""The number is the seed of the training, by default 1."""


def policy_names(model: Model) -> list[str]:
    return list(dict.fromkeys([RANDOM.name, *model.policies, LEARNED]))


def is_learnt(model: Model, name: str) -> bool:
    """Whether the policy needs a training. A name that is no policy is an error."""
    if name not in model.policies and _TRAINING.fullmatch(name):
        return True
    return look_up("policy", name, dict.fromkeys(policy_names(model), False))


def policy_named(
    model: Model, name: str, setup: Setup, threads: int = 1, progress: Progress = no_progress
) -> Policy:
    """One that learns is trained for this setup, unless it has been."""
    if not is_learnt(model, name):
        return {RANDOM.name: RANDOM, **model.policies}[name]
    from verify.players.learning.learned import learned  # SciPy loads slowly.

    return learned(model, setup, name, int(name.partition("-")[2] or 1), threads, progress)
