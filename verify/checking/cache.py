"""Keeping a check's result under a fingerprint of all that it depends on."""

import hashlib
import pickle
import sys
from dataclasses import replace
from importlib.metadata import version

from verify.checking.findings import Task
from verify.checking.plan import Checked
from verify.compiler.ir import nodes as ir
from verify.compiler.lowering.whole import validate
from verify.model.workspace import shape_digest
from verify.support.cache import Cache

_LIBRARIES = ("z3-solver", "hypothesis", "llvmlite", "numpy", "scipy", "networkx")
_cache = Cache("proofs", most_bytes=200 * 2**20)


def key(task: Task) -> str:
    """The lowered code is part of it, since a model may take constants from anywhere.

    So this also refuses a model that is outside the subset.
    """
    model, plan = task.model, replace(task.plan, use_cache=True)
    tools = (sys.version, *map(version, _LIBRARIES))
    asked = (task.game, task.workspace.fingerprint(task.game), list(task.subjects), plan)
    digest = hashlib.sha256(repr((tools, asked)).encode())
    setups = [plan.setup(model, players) for players in plan.player_counts(model)]
    for setup in setups + [model.setup(plan.players, variant=name) for name in model.game.variants]:
        shape = model.shape(setup)
        digest.update(repr((setup, shape_digest(shape))).encode())
        digest.update(ir.pickled(validate(model, shape)))
    return digest.hexdigest()


def load(key: str) -> Checked | None:
    content = _cache.read(key)
    return replace(pickle.loads(content), from_cache=True) if content else None


def store(key: str, checked: Checked) -> None:
    _cache.write(key, pickle.dumps(checked))
