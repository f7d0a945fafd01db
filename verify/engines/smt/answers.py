"""Z3's answers, kept on disk, so that after an edit only the questions that it changed are asked.

An answer depends on the question and its limit alone. It is kept with what it cost and is charged
again, so a budget runs out at the same place whatever is in the cache.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import z3

from verify.support.cache import Cache
from verify.support.hashes import toolkit_fingerprint

_cache = Cache("answers", most_bytes=100 * 2**20, most_entries=40_000)
_is_remembering = ContextVar("is_remembering", default=False)


class Reply(NamedTuple):
    result: str
    """`sat`, `unsat` or `unknown`."""
    spent: int
    model: str


@contextmanager
def remembering_answers(is_wanted: bool = True) -> Iterator[None]:
    token = _is_remembering.set(is_wanted)
    try:
        yield
    finally:
        _is_remembering.reset(token)


def reply_to(
    question: str, limit: int, wants_model: bool, ask: Callable[[str, int, bool], Reply]
) -> Reply:
    if not _is_remembering.get():
        return ask(question, limit, wants_model)
    key = repr((toolkit_fingerprint(), z3.get_version(), limit, wants_model)) + question
    if known := _cache.read(key):
        return Reply(*json.loads(known))
    reply = ask(question, limit, wants_model)
    # If Z3 gave up within its limit, it may have lacked memory.
    if reply.result != "unknown" or reply.spent >= limit:
        _cache.write(key, json.dumps(reply).encode())
    return reply
