"""Keeping a check's result under a fingerprint of all that it depends on."""

import hashlib
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version

from verify.checking.findings import Task
from verify.checking.plan import Checked
from verify.errors import VerifyError
from verify.files import cache_folder, write_atomically
from verify.jobs import toolkit_fingerprint
from verify.lowering.lower import validate


def key(task: Task) -> str:
    """Lowers the model at each size, and so also refuses one that is outside the subset."""
    digest = hashlib.sha256()
    for part in _inputs(task):
        digest.update(part.encode() + b"\0")
    return digest.hexdigest()[:32]


def load(key: str) -> Checked | None:
    with suppress(OSError):
        content = (cache_folder("proofs") / key).read_bytes()
        if content[:32] == hashlib.sha256(content[32:]).digest():
            checked: Checked = pickle.loads(content[32:])
            return checked
    return None


def store(key: str, checked: Checked) -> None:
    content = pickle.dumps(checked)
    with suppress(VerifyError):
        write_atomically(cache_folder("proofs") / key, hashlib.sha256(content).digest() + content)


def _inputs(task: Task) -> Iterator[str]:
    model, plan = task.model, task.plan
    yield from (sys.version, toolkit_fingerprint(), *map(version, ("z3-solver", "hypothesis")))
    yield from (task.game, task.workspace.fingerprint(task.game), *task.subjects)
    yield repr(replace(plan, use_cache=True))
    for players in plan.player_counts(model):
        setup = plan.setup(model, players)
        validate(model, model.shape(setup))
        yield repr(setup)
