"""Running independent jobs: in this process, on several cores, or on a Dask cluster."""

import functools
import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any, Self, TypeAlias, TypeVar

from verify.support.allocation import tuned_allocation
from verify.support.errors import VerifyError
from verify.support.hashes import toolkit_fingerprint

T = TypeVar("T")
Progress: TypeAlias = Callable[[str, int, int | None], None]
"""Takes what is being done, how much of it is done, and out of how much if that is known."""

_CONNECT_SECONDS = 10
_one_job_at_a_time = threading.Lock()


def no_progress(label: str, done: int, total: int | None) -> None:
    pass


class WorkerError(VerifyError):
    """The workers are at fault, and no game."""


class Jobs:
    """A job is a module-level function with picklable arguments, a `Workspace` among them.

    It must depend on its arguments alone: then the results are the same wherever it runs, and it
    can run again when a worker is lost. Workers start at the first need, and stop with `with`.
    """

    def __init__(
        self, count: int = 1, cluster: str | None = None, progress: Progress = no_progress
    ) -> None:
        self.count, self.cluster, self.progress = count, cluster, progress
        self._open = ExitStack()

    def __enter__(self) -> Self:
        self._open.enter_context(tuned_allocation())
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def map(self, job: Callable[..., T], tasks: Iterable[tuple[Any, ...]], label: str) -> list[T]:
        """`job(*task)` for each task, in their order. Put the longest first."""
        return self.run([functools.partial(job, *task) for task in tasks], label)

    def run(
        self,
        calls: Sequence[Callable[[], T]],
        label: str,
        on_result: Callable[[int, T], None] = lambda at, result: None,
    ) -> list[T]:
        """Like `map`, for jobs of different kinds. `on_result` hears of each as it ends."""
        self.progress(label, 0, len(calls))
        if not self.cluster and min(self.count, len(calls)) <= 1:
            results = []
            for call in calls:
                results.append(call())
                on_result(len(results) - 1, results[-1])
                self.progress(label, len(results), len(calls))
            return results
        futures = []
        try:
            toolkit = toolkit_fingerprint() if self.cluster else None
            executor = self._executor
            with _holding_back_ctrl_c(), _hiding_the_script():
                futures = [executor.submit(_work, toolkit, call) for call in calls]
            places = {future: at for at, future in enumerate(futures)}
            for done, future in enumerate(as_completed(futures), 1):
                on_result(places[future], future.result())
                self.progress(label, done, len(calls))
        except BrokenProcessPool as error:
            raise WorkerError("A worker died, perhaps for lack of memory. Try --jobs 1.") from error
        except VerifyError:
            for future in futures:
                future.cancel()
            raise
        return [future.result() for future in futures]

    @functools.cached_property
    def _executor(self) -> Executor:
        return self._connect(self.cluster) if self.cluster else self._start_processes()

    def _start_processes(self) -> Executor:
        others = set(multiprocessing.active_children())
        pool = ProcessPoolExecutor(
            self.count,
            multiprocessing.get_context("spawn"),
            initializer=signal.signal,
            initargs=(signal.SIGINT, signal.SIG_IGN),
        )

        def stop_at_once() -> None:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            pool.shutdown(cancel_futures=True)

        self._open.callback(stop_at_once)
        return pool

    def _connect(self, address: str) -> Executor:
        try:
            from distributed import Client
        except ImportError as error:
            fix = "Install this package again with its extra: pip install '.[cluster]'."
            raise WorkerError(f"--cluster needs Dask. {fix}") from error
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._open.callback(client.close)
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            fix = "Start `dask scheduler` and at least one `dask worker`, and give their address."
            raise WorkerError(f"No Dask cluster answers at {address}: {error}\n{fix}") from error
        executor: Executor = client.get_executor(pure=False)
        return executor


@contextmanager
def _holding_back_ctrl_c() -> Iterator[None]:
    """A worker that starts meanwhile inherits this, and so never prints a traceback for it."""
    with ExitStack() as stack:
        if mask := getattr(signal, "pthread_sigmask", None):  # Windows has none.
            stack.callback(mask, signal.SIG_SETMASK, mask(signal.SIG_BLOCK, {signal.SIGINT}))
        yield


@contextmanager
def _hiding_the_script() -> Iterator[None]:
    """A worker that starts would run the caller's script again, though no job needs it."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _work(toolkit: str | None, call: Callable[[], T]) -> T:
    if toolkit and toolkit != toolkit_fingerprint():
        raise WorkerError("A worker has another version of rules-verify. Install this one there.")
    # A Dask worker has several threads, and Z3 is not made for that.
    with _one_job_at_a_time, tuned_allocation():
        return call()
