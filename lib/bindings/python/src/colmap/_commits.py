"""Commits from Python's values, by way of cm_builder."""

import enum
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._arguments import place_text
from ._convert import c_text, c_text_or_null, owned
from ._errors import InvalidError
from ._native import ffi, lib
from ._records import Surface, Token

Commit = Mapping[str, Any] | str | Sequence[Mapping[str, Any]]
"""The keys of colmap-commit(5), or their text in YAML or JSON; or a list of them, as a batch."""


def c_commit(commit: Commit) -> Any:
    if isinstance(commit, str):
        return owned("cm_commit", lib.cm_commit_parse, c_text(commit))
    if isinstance(commit, list | tuple):
        commit = {"kind": "batch", "commits": commit}
    if not isinstance(commit, Mapping):
        raise TypeError(f"a commit is a mapping, a list or text, not {type(commit).__name__}")
    builder = owned("cm_builder", lib.cm_builder_new)
    _add(builder, ffi.NULL, commit, (), ())
    return owned("cm_commit", lib.cm_builder_finish, builder)


def _add(
    builder: Any, key: Any, value: Any, keys: tuple[str, ...], within: tuple[int, ...]
) -> None:
    """`keys` lead to the value, and `within` has the id of each container round it."""
    inside = (*within, id(value))
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None:
        lib.cm_builder_text(builder, key, ffi.NULL)
    elif isinstance(value, str):
        lib.cm_builder_text(builder, key, c_text(value))
    elif isinstance(value, enum.Enum):
        lib.cm_builder_text(builder, key, c_text(value.name))
    elif isinstance(value, Token | Surface):
        lib.cm_builder_text(builder, key, c_text(place_text(value)))
    elif isinstance(value, bool):
        lib.cm_builder_bool(builder, key, value)
    elif isinstance(value, int) and abs(value) > 2**53:
        raise InvalidError(f"{'.'.join(keys)}: a whole number past 2**53 would be rounded")
    elif isinstance(value, numbers.Real):
        lib.cm_builder_number(builder, key, float(value))
    elif inside[-1] in within:
        raise InvalidError(f"{'.'.join(keys)} contains itself")
    elif isinstance(value, Mapping):
        for inner, item in _open(builder, key, dict(value), keys).items():
            _add(builder, c_text(inner), item, (*keys, inner), inside)
        lib.cm_builder_end(builder)
    elif isinstance(value, list | tuple):
        lib.cm_builder_list(builder, key)
        for item in value:
            _add(builder, ffi.NULL, item, keys, inside)
        lib.cm_builder_end(builder)
    else:
        raise TypeError(f"{'.'.join(keys)}: a commit cannot hold a {type(value).__name__}")


def _open(builder: Any, key: Any, items: dict[Any, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    """Opens a commit, which messages number, or a plain mapping. Gives the items still to add."""
    kind = {str(name).lower(): name for name in items}.get("kind")
    if not keys or (kind and "data" not in map(str.lower, keys)):
        lib.cm_builder_begin(builder, key, c_text_or_null(items.pop(kind, None)))
    else:
        lib.cm_builder_mapping(builder, key)
    return items
