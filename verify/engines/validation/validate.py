"""Validating a model's translation. Whatever says "proved", "impossible" or "exact" calls this."""

import functools
import hashlib
import pickle
import sys
from collections.abc import Iterable

from verify.compiler.ir import nodes as ir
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
from verify.model.digest import digest_of_code
from verify.model.members import Property
from verify.model.model import Shape
from verify.model.workspace import shape_digest
from verify.results.validation import Validation
from verify.support.cache import Cache
from verify.support.hashes import toolkit_fingerprint

_cache = Cache("validations", most_bytes=2**20)


def validate_translation(
    shape: Shape, claims: Iterable[Property] = (), policies: Iterable[Policy] = ()
) -> Validation:
    """Raises a `ModelError` at a line of the rules, or of these, that CPython runs otherwise."""
    rest = _compared(shape, of_policies(lower(shape), policies))
    return sum((_of_property(shape, claim) for claim in claims), _of_rules(shape) + rest)


@functools.lru_cache(maxsize=64)
def _of_rules(shape: Shape) -> Validation:
    program = lower(shape)
    rules = [*of_rules(program), *of_observations(program)]
    python = digest_of_code(shape.model.game)
    functions = [*(one.function for one in rules), *lower_observations(program).functions]
    lowered = hashlib.sha256(ir.pickled(functions)).hexdigest()
    key = repr((sys.version, toolkit_fingerprint(), shape_digest(shape), python, lowered))
    if known := _cache.read(key):
        validation: Validation = pickle.loads(known)
    else:
        _cache.write(key, pickle.dumps(validation := _compared(shape, rules)))
    return validation


@functools.lru_cache(maxsize=4096)
def _of_property(shape: Shape, claim: Property) -> Validation:
    return _compared(shape, of_property(lower(shape), claim))


def _compared(shape: Shape, translations: Iterable[Translation]) -> Validation:
    total = Validation()
    for translation in translations:
        # Z3 loads slowly, and is not needed for what is in the cache.
        from verify.engines.smt.system import system_of
        from verify.engines.validation.agreement import Agreement

        total += Agreement(system_of(shape), translation).establish()
    return total
