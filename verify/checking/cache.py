"""Keeping a check's result under what it depends on, which is not comments or blank lines."""

import functools
import io
import pickle
import sys
from dataclasses import replace
from importlib.metadata import version
from typing import Any, NamedTuple

from verify.checking.findings import Task
from verify.checking.plan import Checked
from verify.compiler.ir.digest import digest_of_functions
from verify.compiler.lowering.whole import validate
from verify.model.lines import Shift
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.model.workspace import shape_digest
from verify.results.engine_names import GRAPH, REFERENCE
from verify.support.cache import Cache
from verify.support.errors import Location

_LIBRARIES = ("z3-solver", "hypothesis", "llvmlite", "numpy", "scipy", "networkx")
_cache = Cache("proofs", most_bytes=200 * 2**20)


class Key(NamedTuple):
    source: str
    code: tuple[str, ...]
    """The lowered code counts too, since a model may take constants from anywhere."""


def key(task: Task) -> Key:
    """This also refuses a model that is outside the subset."""
    setups, variants = _setups(task)
    setups += (setup for name, setup in variants.items() if _may_play(task, name))
    code = tuple(_code_digest(task.model.shape(setup)) for setup in setups)
    return Key(_source(task), code)


def may_have(task: Task) -> bool:
    """A guess that is quick, since it lowers nothing."""
    return task.plan.use_cache and _cache.read(_source(task)) is not None


def _source(task: Task) -> str:
    plan, (setups, variants) = replace(task.plan, use_cache=True), _setups(task)
    tools = (sys.version, *map(version, _LIBRARIES))
    sizes = [(one, shape_digest(task.model.shape(one))) for one in (*setups, *variants.values())]
    meaning = task.workspace.meaning(task.game)
    return repr((tools, task.game, meaning, list(task.subjects), plan, sizes))


def _setups(task: Task) -> tuple[list[Setup], dict[str, Setup]]:
    model, plan = task.model, task.plan
    setups = [plan.setup(model, players) for players in plan.player_counts(model)]
    return setups, {name: model.setup(plan.players, variant=name) for name in model.game.variants}


def _may_play(task: Task, variant: str) -> bool:
    """Unasked, only the graph, the search for leaks and the games for coverage take a variant."""
    is_named = any(claim.variant == variant for claim in task.claims)
    return is_named or not {GRAPH, REFERENCE}.isdisjoint(task.plan.engines)


@functools.lru_cache(maxsize=64)
def _code_digest(shape: Shape) -> str:
    return digest_of_functions(validate(shape.model, shape))


def load(task: Task, key: Key) -> Checked | None:
    """With the lines of today's files, and with traces that name today's model."""
    if not (content := _cache.read(key.source)):
        return None
    code, lines = pickle.load(entry := io.BytesIO(content))
    if code != key.code:
        return None
    shift = Shift(lines, task.workspace.code_lines(task.game))

    class Reader(pickle.Unpickler):
        def persistent_load(self, id: Any) -> object:
            return shift(Location(*id)) if id else task.model.fingerprint

    checked: Checked = Reader(entry).load()
    verdicts = (replace(one, reason=shift.in_text(one.reason)) for one in checked.verdicts)
    return replace(checked, verdicts=tuple(verdicts), from_cache=True)


def store(task: Task, key: Key, checked: Checked) -> None:
    fingerprint = task.model.fingerprint

    class Writer(pickle.Pickler):
        def persistent_id(self, one: object) -> object:
            if isinstance(one, Location):
                return tuple(one)
            return () if type(one) is str and one == fingerprint else None

    pickle.dump((key.code, task.workspace.code_lines(task.game)), entry := io.BytesIO())
    Writer(entry).dump(checked)
    _cache.write(key.source, entry.getvalue())
