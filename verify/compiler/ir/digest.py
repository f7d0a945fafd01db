"""Hashes of what lowered code means, wherever its source stands."""

import ast
import hashlib
import io
import pickle
from collections.abc import Iterable

from verify.compiler.ir.nodes import Function
from verify.support.errors import Location

_SOURCE = Location, ast.AST


def digest_of_functions(functions: Iterable[Function], *more: object) -> str:
    """The same hash means the same code. `more` is any plain data, nodes among it."""
    parts = [(one.parameters, one.body, one.results) for one in functions]
    _PicklerWithoutLines(pickled := io.BytesIO()).dump((parts, more))
    return hashlib.sha256(pickled.getbuffer()).hexdigest()


class _PicklerWithoutLines(pickle.Pickler):
    def persistent_id(self, one: object) -> object:
        """Texts too go by their value, since it is luck whether two equal ones are one object."""
        if type(one) is str:
            return one.encode()
        return 0 if isinstance(one, _SOURCE) else None
