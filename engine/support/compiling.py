"""Compiling kernels with Numba, and keeping the compiled code between launches."""

import hashlib
import os
import pickle
import shutil
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy
import platformdirs

F = TypeVar("F", bound=Callable[..., Any])
_numba_settings = threading.RLock()
# macOS gives a thread 512 KB, and one function of LLVM takes nearly all of that, cache or no cache.
STACK_BYTES = 16 * 2**20
KEPT_FOLDERS, KEPT_DAYS = 4, 30  # the caches of other installs, which may still be in use


@cache
def cache_folder() -> Path:
    """Named after the sources, as Numba alone misses a change in a function from another file."""
    setting = f"{sys.version} {__name__} {__file__} {version('numba')} {numpy.__version__}"
    digest = hashlib.sha256(setting.encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    folder = platformdirs.user_cache_path("rlgui") / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        _remove_unused(folder)
    return folder


def _remove_unused(own: Path) -> None:
    others = {p: p.stat().st_mtime for p in own.parent.glob("[0-9a-f]" * 16) if p != own}
    for age, path in enumerate(sorted(others, key=others.__getitem__, reverse=True)):
        if age >= KEPT_FOLDERS or time.time() - others[path] > KEPT_DAYS * 86_400:
            shutil.rmtree(path, ignore_errors=True)


class _Lazy:
    """Imports Numba at the first call, so that the window and `--help` need not wait for it."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        update_wrapper(self, function)
        self.function, self.options = function, options

    @cached_property
    def compiled(self) -> Any:
        with _numba_settings:
            import numba

            theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
            try:
                # Kernels never allocate, which spares them reference counting (_nrt).
                return numba.njit(self.function, _nrt=False, error_model="numpy", **self.options)
            except RuntimeError:  # nowhere to write a cache
                return self._without_cache()
            finally:
                numba.config.CACHE_DIR = theirs

    def _without_cache(self) -> Any:
        self.options = {**self.options, "cache": False}
        self.__dict__.pop("compiled", None)
        return self.compiled

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self.compiled(*arguments)
        except (EOFError, pickle.UnpicklingError, OSError):  # a damaged cache, or a full disk
            shutil.rmtree(cache_folder(), ignore_errors=True)
            return self._without_cache()(*arguments)


class _Inline(_Lazy):
    @cached_property
    def _numba_type_(self) -> Any:
        """What kernels call. It has no wrapper for Python, which would take most of the time."""
        bare = {"forceinline": True, "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
        self.inner = _Lazy(self.function, **bare | self.options).compiled  # Numba keeps no hold
        return self.inner._numba_type_


def kernel(function: F) -> F:
    """Compile a loop that Python calls. It runs without the GIL."""
    return cast(F, _Lazy(function, cache=True, nogil=True))


def inline(function: F) -> F:
    """Compile a small function into the kernels that call it."""
    return cast(F, _Inline(function))


def fused(function: F) -> F:
    """Like `inline`, and a · b + c may be rounded once instead of twice, which is quicker."""
    return cast(F, _Inline(function, fastmath={"contract"}))


def aside(function: F) -> F:
    """For a long sum: it may be added up in any fixed order, and stays out of its callers' way."""
    return cast(F, _Inline(function, fastmath={"contract", "reassoc"}, forceinline=False))


def seldom(function: F) -> F:
    """For what a loop calls only now and then: it stays out of the loop's way."""
    return cast(F, _Inline(function, forceinline=False))


def record(floats: str, integers: str) -> Any:
    """The type of an array whose entries have named fields, which kernels can change in place."""
    kinds = (floats, "f8"), (integers, "i8")
    return numpy.dtype([(name, kind) for names, kind in kinds for name in names.split()])
