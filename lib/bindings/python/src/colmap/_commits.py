"""Commits from Python's values, by way of cm_builder."""

import enum
import json
import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._arguments import place_text
from ._convert import c_text, c_text_or_null, named, owned
from ._errors import InvalidError
from ._native import ffi, lib
from ._records import Position, Surface, Token

Commit = Mapping[str, Any] | str | Sequence[Mapping[str, Any]]
"""The keys of colmap-commit(5), or their text in YAML or JSON; or a list of them, as a batch."""

_MOST_EXACT = 2**53  # of the whole numbers that a double holds


def c_commit(c_map: Any, commit: Commit) -> Any:
    if isinstance(commit, str):
        return owned("cm_commit", lib.cm_commit_parse, c_text(commit))
    if isinstance(commit, list | tuple):
        commit = {"kind": "batch", "commits": commit}
    if not isinstance(commit, Mapping):
        raise TypeError(f"a commit is a mapping, a list or text, not {type(commit).__name__}")
    plain = _plain(c_map, commit, (), ())
    if _needs_text(plain):
        return c_commit(c_map, json.dumps(plain))
    builder = owned("cm_builder", lib.cm_builder_new)
    _add(builder, ffi.NULL, plain, is_commit=True, in_data=False)
    return owned("cm_commit", lib.cm_builder_finish, builder)


def _plain(c_map: Any, value: Any, keys: tuple[str, ...], within: tuple[int, ...]) -> Any:
    """A copy in JSON's types. `keys` lead to it, and `within` has each container's id round it."""
    path, inside = ".".join(keys) or "commit", (*within, id(value))
    if id(value) in within:
        raise InvalidError(f"{path} contains itself")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    in_data = "data" in map(str.lower, keys)
    if keys and not in_data:
        value = named(path, _spelt, c_map, keys[-1], value)
    if isinstance(value, Mapping):
        for key in value:
            named(f"{path}: the key {key!r:.80}", c_text, key)
        return {key: _plain(c_map, item, (*keys, key), inside) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(c_map, item, keys, inside) for item in value]
    return named(path, _scalar, value, in_data)


def _spelt(c_map: Any, key: str, value: Any) -> Any:
    """The package's own answers, as a commit has them."""
    if isinstance(value, enum.Enum) and not isinstance(value, str):
        return value.name
    if isinstance(value, Token | Surface | Position):
        return place_text(c_map, value)
    if key.lower() == "colour" and type(value) is int:
        return f"#{value:06x}"
    return value


def _scalar(value: Any, in_data: bool) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return c_text(value).decode()
    if isinstance(value, numbers.Integral):
        if abs(int(value)) > _MOST_EXACT and not in_data:
            raise InvalidError("a whole number past 2**53 would be rounded")
        return int(value)
    if not isinstance(value, numbers.Real):
        raise TypeError(f"a commit cannot hold a {type(value).__name__}")
    if not math.isfinite(value):
        raise InvalidError(f"must be a finite number, not {value}")
    return float(value)


def _needs_text(value: Any, in_data: bool = False) -> bool:
    """Data keeps the spelling of its numbers, such as 1.0, and the builder takes only doubles."""
    if isinstance(value, dict):
        return True in [_needs_text(value[key], in_data or key.lower() == "data") for key in value]
    if isinstance(value, list):
        return True in [_needs_text(it, in_data) for it in value]
    return in_data and (type(value) is float or (type(value) is int and abs(value) > _MOST_EXACT))


def _add(builder: Any, key: Any, value: Any, *, is_commit: bool, in_data: bool) -> None:
    """With `is_commit`, mappings here are begun as commits, which messages number."""
    if isinstance(value, dict):
        if is_commit:
            kind = value.pop({name.lower(): name for name in value}.get("kind"), None)
            lib.cm_builder_begin(builder, key, named("kind", c_text_or_null, kind))
        else:
            lib.cm_builder_mapping(builder, key)
        for name, item in value.items():
            is_data = in_data or name.lower() == "data"
            nests = name.lower() in ("commits", "effects") and not is_data
            _add(builder, c_text(name), item, is_commit=nests, in_data=is_data)
        lib.cm_builder_end(builder)
    elif isinstance(value, list):
        lib.cm_builder_list(builder, key)
        for item in value:
            _add(builder, ffi.NULL, item, is_commit=is_commit, in_data=in_data)
        lib.cm_builder_end(builder)
    elif isinstance(value, bool):
        lib.cm_builder_bool(builder, key, value)
    elif isinstance(value, int | float):
        lib.cm_builder_number(builder, key, value)
    else:
        lib.cm_builder_text(builder, key, c_text_or_null(value))
