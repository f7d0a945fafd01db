"""Keeping a check's result under a fingerprint of all that it depends on."""

import functools
import hashlib
import pickle
import sys
from dataclasses import replace
from importlib.metadata import version

from verify.checking.findings import Task
from verify.checking.plan import Checked
from verify.compiler.ir import nodes as ir
from verify.compiler.lowering.whole import validate
from verify.model.model import Shape
from verify.model.workspace import shape_digest
from verify.results.engine_names import GRAPH, REFERENCE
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
    variants = {name: model.setup(plan.players, variant=name) for name in model.game.variants}
    for setup in (*setups, *variants.values()):
        digest.update(repr((setup, shape_digest(model.shape(setup)))).encode())
    setups += (setup for name, setup in variants.items() if _may_play(task, name))
    for setup in setups:
        digest.update(_code_digest(model.shape(setup)))
    return digest.hexdigest()


def _may_play(task: Task, variant: str) -> bool:
    """Unasked, only the graph, the search for leaks and the games for coverage take a variant."""
    is_named = any(claim.variant == variant for claim in task.claims)
    return is_named or not {GRAPH, REFERENCE}.isdisjoint(task.plan.engines)


@functools.lru_cache(maxsize=64)
def _code_digest(shape: Shape) -> bytes:
    return hashlib.sha256(ir.pickled(validate(shape.model, shape))).digest()


def load(key: str) -> Checked | None:
    content = _cache.read(key)
    return replace(pickle.loads(content), from_cache=True) if content else None


def store(key: str, checked: Checked) -> None:
    _cache.write(key, pickle.dumps(checked))
