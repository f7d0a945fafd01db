"""Validating a model's translation. Whatever says "proved", "impossible" or "exact" calls this."""

import functools
import json
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import version

from verify.compiler.ir import nodes as ir
from verify.compiler.ir.digest import digest_of_functions
from verify.compiler.lowering.lower import lower
from verify.compiler.lowering.observations import lower_observations
from verify.engines.validation.functions import (
    Translation,
    of_observations,
    of_policies,
    of_property,
    of_rules,
)
from verify.language.policies import Policy
from verify.model.digest import digest_of_meaning
from verify.model.members import Property
from verify.model.model import Shape
from verify.model.workspace import shape_digest
from verify.results.validation import Validation
from verify.support.cache import Cache
from verify.support.errors import Location
from verify.support.hashes import digest, toolkit_fingerprint

_cache = Cache("validations", most_bytes=2**20, most_entries=10_000)


def validate_translation(
    shape: Shape, claims: Iterable[Property] = (), policies: Iterable[Policy] = ()
) -> Validation:
    """Raises a `ModelError` at a line of the rules, or of these, that CPython runs otherwise."""
    ratings = (_of_policy(shape, policy) for policy in dict.fromkeys(policies))
    rest = sum(ratings, _of_rules(shape))
    return sum((_of_property(shape, claim) for claim in claims), rest)


@functools.lru_cache(maxsize=64)
def _of_rules(shape: Shape) -> Validation:
    program = lower(shape)
    return _kept(shape, None, [*of_rules(program), *of_observations(program)])


@functools.lru_cache(maxsize=4096)
def _of_property(shape: Shape, claim: Property) -> Validation:
    translations = list(of_property(lower(shape), claim))
    if shape.model.properties.get(claim.id) is not claim:  # It was made for one question.
        return _compared(shape, translations)
    moves = [move.id for move in claim.moves]
    return _kept(shape, (claim.function, claim.kind, moves, claim.arguments), translations)


def _of_policy(shape: Shape, policy: Policy) -> Validation:
    translations = list(of_policies(lower(shape), [policy]))
    return _kept(shape, policy.ratings, translations) if translations else Validation()


def _kept(shape: Shape, python: object, translations: Sequence[Translation]) -> Validation:
    """Under all the rules, since their games give the inputs. Lines are kept by their order."""
    places = [place for one in translations for place in _places(one)]
    order = {where: at for at, where in enumerate(dict.fromkeys(places))}
    lowered = digest_of_functions((one.function for one in translations), [*map(order.get, places)])
    key = repr((_rules_digest(shape), digest_of_meaning(python), lowered))
    if known := _cache.read(key):
        functions, branches, undecided = json.loads(known)
        lines = list(order)
        return Validation(functions, branches, tuple(sorted(lines[at] for at in undecided)))
    found = _compared(shape, translations)
    if order.keys() >= set(found.undecided):
        entry = found.functions, found.branches, [order[where] for where in found.undecided]
        _cache.write(key, json.dumps(entry).encode())
    return found


def _places(translation: Translation) -> list[Location]:
    draft = translation.function.draft
    sites = (
        one for one in ir.walk(draft.body if draft else []) if isinstance(one, ir.Mark | ir.Check)
    )
    return [translation.where, *(one.where for one in sites)]


@functools.lru_cache(maxsize=64)
def _rules_digest(shape: Shape) -> str:
    program = lower(shape)
    rules = [one.function for one in (*of_rules(program), *of_observations(program))]
    lowered = digest_of_functions([*rules, *lower_observations(program).functions])
    tools = sys.version, version("z3-solver"), version("numpy"), toolkit_fingerprint()
    size = shape.players, dict(shape.settings), shape_digest(shape)
    return digest((tools, size, digest_of_meaning(shape.model.game), lowered))


def _compared(shape: Shape, translations: Iterable[Translation]) -> Validation:
    total = Validation()
    for translation in translations:
        # Z3 loads slowly, and is not needed for what is in the cache.
        from verify.engines.smt.system import system_of
        from verify.engines.validation.agreement import Agreement

        total += Agreement(system_of(shape), translation).establish()
    return total
