"""An exception for each cm_status, and the one way to call a function that returns one."""

import sys
import warnings
from collections.abc import Callable
from typing import Any

from ._native import ffi, lib
from ._records import Reason


class Error(Exception):
    """A call failed, and changed no map. str() gives the library's message."""

    reason: Reason = Reason.VALID
    """Why a unit cannot go or be somewhere; otherwise VALID."""


class RefusedError(Error):
    """The request is well formed and the answer is no. Expect it in play."""


class InvalidError(Error, ValueError):
    """A bad argument, or malformed or damaged input."""


class UnsupportedError(Error):
    """The input was written for a later release."""


class LimitError(Error):
    """The request is past a stated limit."""


class NoMemoryError(Error, MemoryError):
    """Memory ran out."""


class FileError(Error, OSError):
    """The library could not read a file, such as a template or a recipe."""


class Notice(UserWarning):
    """A remark of the library's that is not an error, such as what snapping moved.

    It comes once the map has changed, so it is shown, and not raised, if warnings are errors.
    """


_BY_STATUS: dict[int, type[Error]] = {
    lib.CM_REFUSED: RefusedError,
    lib.CM_INVALID: InvalidError,
    lib.CM_UNSUPPORTED: UnsupportedError,
    lib.CM_LIMIT: LimitError,
    lib.CM_NO_MEMORY: NoMemoryError,
    lib.CM_IO: FileError,
}


def call(function: Callable[..., int], *arguments: Any) -> None:
    """Calls a function whose last parameter is a cm_error, and raises its failure."""
    error = ffi.new("cm_error *")
    status = function(*arguments, error)
    if status != lib.CM_OK:
        failure = _BY_STATUS[status](ffi.string(error.message).decode(errors="replace"))
        failure.reason = Reason(error.reason)
        raise failure


def remark(text: str, stacklevel: int) -> None:
    """Warns of a Notice, and never raises it. `stacklevel` is as the caller would give to warn."""
    try:
        warnings.warn(text, Notice, stacklevel=stacklevel + 1)
    except Notice as notice:
        frame = sys._getframe(stacklevel)
        warnings.showwarning(notice, Notice, frame.f_code.co_filename, frame.f_lineno)
