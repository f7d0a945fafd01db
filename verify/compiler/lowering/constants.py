"""Python objects that are known at load time. CPython is asked what they do; nothing is guessed."""

import copy
import random
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from types import MappingProxyType
from typing import Any

from verify.compiler.lowering.context import Context
from verify.compiler.lowering.values import Static, Value, as_scalar, known
from verify.language.faults import MODEL_ERRORS, Fault

_CONTAINERS = (tuple, list, set, frozenset, dict, Counter, OrderedDict, MappingProxyType)
_PROTOCOL = ("__getitem__", "__missing__", "__iter__", "__reversed__", "__len__", "__contains__")


def container(context: Context, value: Value, is_looked_up: bool = False) -> Any:
    """The constant if it is a container, which must behave as a built-in one does; else None."""
    if not isinstance(value, Static) or not isinstance(value.value, _CONTAINERS):
        return None
    of = type(value.value)
    if of is defaultdict and is_looked_up:
        return copy.copy(value.value)  # Looking up adds keys.
    for base in _CONTAINERS:
        if all(getattr(of, name, None) is getattr(base, name, None) for name in _PROTOCOL):
            return value.value
    reason = f"a {of.__name__} has its own way to find its items, which only CPython would heed"
    context.refuse(reason, "copy it into a plain dict, list or set at the top of the file.")
    return None


def worked_out(
    context: Context, what: str, works: Iterable[Callable[[], object]]
) -> list[Value | Exception]:
    """What CPython makes of constants; or the error, which in play is a fault."""
    dice, results, unsteady = random.getstate(), list[Value | Exception](), ""
    for work in works:
        try:
            first, second = work(), work()
            # Other objects may be made anew each time, and what is read from them is asked in turn.
            is_plain = as_scalar(Static(first)) or type(first) in _CONTAINERS
            is_steady = not is_plain or first == second
        except (Fault, *MODEL_ERRORS) as error:
            results.append(error)
            continue
        except Exception as error:
            context.refuse(f"{what} fails with {type(error).__name__}: {error}", "mend it.")
        if not is_steady:
            unsteady = f"{what} is {first!r:.40} once and {second!r:.40} the next time"
            break
        results.append(known(first))
    fix = "let it depend on constants alone. Luck is a @chance move."
    if random.getstate() != dice:
        context.refuse(f"{what} is drawn at random", fix)
    if unsteady:
        context.refuse(unsteady, fix)
    return results


def certain(context: Context, what: str, work: Callable[[], object]) -> Value:
    """Like `worked_out`, for what must not fail."""
    [result] = worked_out(context, what, [work])
    if isinstance(result, Exception):
        context.refuse(f"{what} fails with {type(result).__name__}: {result}", "mend it.")
    return result
