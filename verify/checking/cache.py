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
from verify.checking.reuse import what_stands
from verify.compiler.ir.digest import digest_of_functions
from verify.compiler.lowering.lower import lower
from verify.compiler.lowering.whole import of_claim, validate
from verify.model.lines import CodeLines, Shift
from verify.model.model import Shape
from verify.model.setup import Setup
from verify.model.workspace import Meanings, shape_digest
from verify.results.engine_names import GRAPH, REFERENCE
from verify.results.verdict import shows_a_violation
from verify.support.cache import Cache
from verify.support.errors import Location
from verify.support.hashes import digest

_LIBRARIES = ("z3-solver", "hypothesis", "llvmlite", "numpy", "scipy", "networkx")
_RULES = ""
_cache = Cache("proofs", most_bytes=200 * 2**20)


class Key(NamedTuple):
    """The lowered code counts beside the source, since a model may take constants from anywhere."""

    source: str
    rules: str
    """The source apart from the properties."""
    code_of_rules: tuple[str, ...]
    properties: dict[str, str]
    """By id and in their order, the source and the code of each."""


def key(task: Task) -> Key:
    """This also refuses a model that is outside the subset."""
    setups, variants = _setups(task)
    setups += (setup for name, setup in variants.items() if _may_play(task, name))
    codes = [_code_digests(task.model.shape(setup)) for setup in setups]
    source, rules, each = _sources(task)
    properties = {id: digest([own, *(it[id] for it in codes)]) for id, own in each.items()}
    return Key(source, rules, tuple(it[_RULES] for it in codes), properties)


def may_have(task: Task) -> bool:
    """A guess that is quick, since it lowers nothing."""
    return task.plan.use_cache and _cache.read(_sources(task).whole) is not None


def _sources(task: Task) -> Meanings:
    plan = replace(task.plan, use_cache=True, reuses_verdicts=True)
    setups, variants = _setups(task)
    tools = (sys.version, *map(version, _LIBRARIES))
    sizes = [(one, shape_digest(task.model.shape(one))) for one in (*setups, *variants.values())]
    whole, rules, each = task.workspace.meanings(task.game)
    shared = tools, task.game, plan, sizes
    return Meanings(repr((shared, whole, list(task.subjects))), repr((shared, rules)), each)


def _setups(task: Task) -> tuple[list[Setup], dict[str, Setup]]:
    model, plan = task.model, task.plan
    setups = [plan.setup(model, players) for players in plan.player_counts(model)]
    return setups, {name: model.setup(plan.players, variant=name) for name in model.game.variants}


def _may_play(task: Task, variant: str) -> bool:
    """Unasked, only the graph, the search for leaks and the games for coverage take a variant."""
    is_named = any(claim.variant == variant for claim in task.claims)
    return is_named or not {GRAPH, REFERENCE}.isdisjoint(task.plan.engines)


@functools.lru_cache(maxsize=64)
def _code_digests(shape: Shape) -> dict[str, str]:
    """Of each property by its id, and of the rest."""
    functions = validate(shape.model, shape)
    own = {id: of_claim(lower(shape), claim) for id, claim in shape.model.properties.items()}
    claimed = {one for found in own.values() for one in found}
    own[_RULES] = [one for one in functions if one not in claimed]
    return {id: digest_of_functions(found) for id, found in own.items()}


def load(task: Task, key: Key) -> Checked | None:
    """The result for just these files."""
    stored, checked = _read(task, key.source, task.workspace.code_lines(task.game)) or (None, None)
    if not checked or stored != key or (checked.reused and not task.plan.reuses_verdicts):
        return None
    return replace(checked, from_cache=True)


def still_standing(task: Task, key: Key) -> Checked:
    """What an edit of the properties has left of the latest result for these rules."""
    if task.plan.use_cache and task.plan.reuses_verdicts and task.workspace.is_portable:
        lines, files = task.workspace.code_lines(task.game), task.workspace.rule_files(task.game)
        found = _read(task, key.rules, {file: lines[file] for file in files})
        if found and found[0].code_of_rules == key.code_of_rules:
            return what_stands(task, found[1], found[0].properties, key.properties)
    return Checked(task.game, ())


def _read(task: Task, name: str, today: CodeLines) -> tuple[Key, Checked] | None:
    """With today's lines in these files, and with traces that name today's model."""
    if not (content := _cache.read(name)):
        return None
    key, lines = pickle.load(entry := io.BytesIO(content))
    shift = Shift({file: lines[file] for file in today}, today)

    class Reader(pickle.Unpickler):
        def persistent_load(self, id: Any) -> object:
            return shift(Location(*id)) if id else task.model.fingerprint

    checked: Checked = Reader(entry).load()
    verdicts = (replace(one, reason=shift.in_text(one.reason)) for one in checked.verdicts)
    return key, replace(checked, verdicts=tuple(verdicts))


def store(task: Task, key: Key, checked: Checked) -> None:
    fingerprint = task.model.fingerprint

    class Writer(pickle.Pickler):
        def persistent_id(self, one: object) -> object:
            if isinstance(one, Location):
                return tuple(one)
            return () if type(one) is str and one == fingerprint else None

    pickle.dump((key, task.workspace.code_lines(task.game)), entry := io.BytesIO())
    Writer(entry).dump(checked)
    _cache.write(key.source, entry.getvalue())
    # A violation cuts the searches short, so the other verdicts are nothing to build on.
    if not shows_a_violation(checked.verdicts):
        _cache.write(key.rules, entry.getvalue())
