"""Gathers copies of what the library gives to callbacks. None of the caller's code runs in them."""

import contextlib
import functools
import threading
from collections.abc import Iterator
from typing import Any

from ._convert import copy
from ._native import ffi
from ._records import Effect, Finding, Piece, Seen

_thread = threading.local()


def _visit(kind: type, context: Any, item: Any) -> None:
    ffi.from_handle(context).append(copy(kind, item))


def _keep_fault(_kind: object, fault: BaseException, _traceback: object) -> None:
    """An exception, such as KeyboardInterrupt, cannot pass through C. It waits here."""
    _thread.fault = fault


for _name, _kind in dict(
    effect=Effect, finding=Finding, piece=Piece, seen=Seen, notice=str
).items():
    ffi.def_extern(f"visit_{_name}", onerror=_keep_fault)(functools.partial(_visit, _kind))


@contextlib.contextmanager
def gathering(items: list[Any]) -> Iterator[Any]:
    """Gives the context with which the lib.visit_* callbacks add to `items`."""
    context = ffi.new_handle(items)
    try:
        yield context
    finally:
        if (fault := vars(_thread).pop("fault", None)) is not None:
            raise fault
