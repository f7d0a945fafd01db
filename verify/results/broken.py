"""The errors of games that cannot be loaded or played, so that other games can go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from verify.language.faults import Fault
from verify.support.errors import BreakdownError, VerifyError
from verify.support.jobs import WorkerError

Broken: TypeAlias = dict[str, VerifyError]


@contextmanager
def noting(broken: Broken, game: str) -> Iterator[None]:
    try:
        yield
    except WorkerError:
        raise
    except VerifyError as error:
        broken[game] = error
    except Fault as fault:
        broken[game] = BreakdownError(fault)
