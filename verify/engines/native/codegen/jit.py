"""From LLVM's text to an address that can be called.

Each function is compiled on its own and known by its text, so an edit to a model recompiles only
the functions that it changes.
"""

import ctypes
import functools
import itertools
import threading
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from verify.support.cache import Cache

ENTRY, CONSTANTS = "entry", "constants"
"""The function that a text defines, and an array of words that it may refer to."""

NEXT_MODULE = "\n; next module\n"
"""Joins texts that are compiled as one."""
MOST_OPTIMISED = 2_000_000
"""Characters. LLVM takes seconds to optimise that many, and cannot be interrupted."""
_cache = Cache("code", most_bytes=100 * 2**20)
_libraries = itertools.count()
_loading = threading.Lock()
_seen_before: set[int] = set()


class Code:
    """A loaded function, which is unloaded when nothing refers to it any more."""

    def __init__(self, image: bytes, text: str, constants: tuple[int, ...]) -> None:
        self.text, self.constants = text, constants
        self._constants = (ctypes.c_int64 * len(constants))(*constants)
        builder = llvm.JITLibraryBuilder().add_object_img(image).add_current_process()
        builder.import_symbol(CONSTANTS, ctypes.addressof(self._constants))
        self._library = builder.export_symbol(ENTRY).link(_linker(), f"code{next(_libraries)}")
        self.address: int = self._library[ENTRY]


def load(text: str, constants: tuple[int, ...] = (), quick: bool = False) -> Code:
    """`quick` code is not optimised and not written to disk.

    But a text that comes a second time, as do the parts that mutants share, is worth the wait.
    """
    with _loading:
        if quick and hash(text) not in _seen_before:
            _seen_before.add(hash(text))
            image = _cache.read(_toolchain() + text) or _compiled(text, quick)
            return Code(image, text, constants)
        return _optimised(text, constants)


def is_cached(text: str) -> bool:
    return _cache.read(_toolchain() + text) is not None


@functools.lru_cache(maxsize=1024)
def _optimised(text: str, constants: tuple[int, ...]) -> Code:
    if (image := _cache.read(_toolchain() + text)) is None:
        _cache.write(_toolchain() + text, image := _compiled(text, quick=False))
    return Code(image, text, constants)


@functools.cache
def host_features() -> str:
    try:
        # LLVM takes SSE4a's insertions for cheap, but AMD's newer processors are slow at them.
        return str(llvm.get_host_cpu_features().flatten()).replace("+sse4a", "-sse4a")
    except RuntimeError:  # LLVM cannot list them on every system.
        return ""


def _compiled(text: str, quick: bool) -> bytes:
    quick = quick or len(text) > MOST_OPTIMISED
    target = _target(quick)
    first, *others = text.split(NEXT_MODULE)
    with llvm.create_context() as context, llvm.parse_assembly(first, context) as module:
        for other in others:
            module.link_in(llvm.parse_assembly(other, context))
        for function in module.functions if others else ():
            if not function.is_declaration and function.name != ENTRY:
                function.linkage = "internal"
        module.triple, module.data_layout = target.triple, str(target.target_data)
        module.verify()
        if not quick:
            options = llvm.create_pipeline_tuning_options(speed_level=2)
            with llvm.create_pass_builder(target, options) as builder:
                builder.getModulePassManager().run(module, builder)
        return bytes(target.emit_object(module))


@functools.cache
def _target(quick: bool) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(
        llvm.get_host_cpu_name(), host_features(), opt=0 if quick else 2, jit=True
    )


@functools.cache
def _linker() -> Any:
    return llvm.create_lljit_compiler(_target(False))


@functools.cache
def _toolchain() -> str:
    """All that shapes the code beside its text. This file holds the compiler's options."""
    host = llvm.get_process_triple(), llvm.get_host_cpu_name(), host_features()
    return repr((llvmlite.__version__, llvm.llvm_version_info, host, Path(__file__).read_bytes()))
