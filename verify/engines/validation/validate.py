"""Validating a model's translation. Whatever says "proved", "impossible" or "exact" calls this."""

import functools
import json
import sys
from collections.abc import Iterable
from importlib.metadata import version
from types import CodeType

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.digest import digest_of_functions
from verify.compiler.lowering.lower import lower
from verify.engines.validation.functions import (
    Translation,
    of_observations,
    of_policies,
    of_property,
    of_rules,
)
from verify.language.policies import Policy
from verify.model.digest import Meaning
from verify.model.members import Property
from verify.model.model import Shape
from verify.model.workspace import shape_digest
from verify.results.validation import Validation
from verify.support.cache import Cache
from verify.support.errors import Location
from verify.support.hashes import digest, toolkit_fingerprint

_cache = Cache("validations", most_bytes=2**21, most_entries=20_000)


def validate_translation(
    shape: Shape, claims: Iterable[Property] = (), policies: Iterable[Policy] = ()
) -> Validation:
    """Raises a `ModelError` at a line of the rules, or of these, that CPython runs otherwise."""
    ratings = (_of_policy(shape, policy) for policy in dict.fromkeys(policies))
    rest = sum(ratings, _of_rules(shape))
    return sum((_of_property(shape, claim) for claim in claims), rest)


@functools.lru_cache(maxsize=64)
def _of_rules(shape: Shape) -> Validation:
    return _kept(shape, None, _rules(shape))


@functools.lru_cache(maxsize=4096)
def _of_property(shape: Shape, claim: Property) -> Validation:
    translations = of_property(lower(shape), claim)
    if shape.model.properties.get(claim.id) is not claim:  # It was made for one question.
        return sum((_compared(shape, one) for one in translations), Validation())
    moves = [move.id for move in claim.moves]
    return _kept(shape, (claim.function, claim.kind, moves, claim.arguments), translations)


def _of_policy(shape: Shape, policy: Policy) -> Validation:
    return _kept(shape, policy.ratings, of_policies(lower(shape), [policy]))


@functools.lru_cache(maxsize=64)
def _rules(shape: Shape) -> list[Translation]:
    return [*of_rules(lower(shape)), *of_observations(lower(shape))]


def _kept(shape: Shape, python: object, translations: Iterable[Translation]) -> Validation:
    """Each function under the code that it runs, so that an edit of one move spares the others."""
    total, (base, meaning) = Validation(), _base(shape)
    added = meaning.beyond(python)
    for one in translations:
        functions = [one.function]
        if one.move and one.is_effect:
            functions.append(lower(shape).moves[one.move].guard)
        drafts = [it.draft for it in functions if it.draft]
        # Lines are kept by their order.
        places = _places(one)
        order = {where: at for at, where in enumerate(dict.fromkeys(places))}
        more = [draft.body for draft in drafts], [*map(order.get, places)]
        read = sorted(_digest_of(code) for draft in drafts for code in draft.inlined)
        key = repr((base, added, one.name, read, digest_of_functions(functions, more)))
        if known := _cache.read(key):
            branches, undecided = json.loads(known)
            lines = list(order)
            total += Validation(1, branches, tuple(lines[at] for at in undecided))
            continue
        total += (found := _compared(shape, one))
        if order.keys() >= set(found.undecided):
            entry = found.branches, [order[where] for where in found.undecided]
            _cache.write(key, json.dumps(entry).encode())
    return total


def _places(translation: Translation) -> list[Location]:
    draft = translation.function.draft
    sites = (
        one for one in ir.walk(draft.body if draft else []) if isinstance(one, ir.Mark | ir.Check)
    )
    return [translation.where, *(one.where for one in sites)]


@functools.lru_cache(maxsize=64)
def _base(shape: Shape) -> tuple[str, Meaning]:
    """All of the game but the code of its translated functions, which is in their own keys."""
    drafts = (one.function.draft for one in _rules(shape))
    apart = frozenset(code for draft in drafts if draft for code in draft.inlined)
    meaning = Meaning(shape.model.game, apart=apart)
    tools = sys.version, version("z3-solver"), version("numpy"), toolkit_fingerprint()
    size = shape.players, dict(shape.settings), shape_digest(shape)
    allowed = digest_of_functions([lower(shape).allows_unknowns])
    return digest((tools, size, meaning.digest, allowed)), meaning


@functools.lru_cache(maxsize=4096)
def _digest_of(code: CodeType) -> str:
    return Meaning(code).digest


def _compared(shape: Shape, translation: Translation) -> Validation:
    # Z3 loads slowly, and is not needed for what is in the cache.
    from verify.engines.smt.system import system_of
    from verify.engines.validation.agreement import Agreement

    return Agreement(system_of(shape), translation).establish()
