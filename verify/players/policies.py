"""The policies that a game can be played by."""

from verify.language.policies import Policy
from verify.model.model import Model
from verify.support.errors import look_up

RANDOM = Policy("random", "Every legal decision is as likely as any other.")


def policy_named(model: Model, name: str) -> Policy:
    return look_up("policy", name, {RANDOM.name: RANDOM, **model.policies})
