"""Places, lengths, walkers and documents as callers give them, for the library to read."""

import json
import math
import numbers
import operator
import pathlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._convert import Path, c_options, c_path, c_text, c_text_or_null, lent, named, owned
from ._errors import InvalidError, call
from ._handle import Handle
from ._native import ffi, lib
from ._records import Point, Position, Reach, Surface, Token

Place = str | Token | Surface | Position | tuple[int, int]
"""A label, text such as "6,5@1", a token, a surface, a position, or (x, z) for a column's top."""

Target = Place | Point | tuple[float, float, float]
"""A place, text such as "scout=9,2" for a unit as if it stood elsewhere, or a point (x, y, z)."""

Length = float | str
"""Metres, or text with a unit, such as "30ft"."""

Profile = Mapping[str, Any] | Path
"""Settings of colmap-profile(5), or a file of them, to lay over the walker that would be used."""


def place_text(c_map: Any, place: Any) -> str:
    if isinstance(place, str):
        return place
    if isinstance(place, Token):
        return place.label
    if isinstance(place, Surface):
        return str(place)
    if isinstance(place, Position):
        return _position_text(c_map, place)
    if isinstance(place, tuple | list | np.ndarray):
        if len(place) == 2:
            return ",".join(str(operator.index(number)) for number in place)
        if len(place) == 3:
            return ",".join(repr(_real(number)) for number in place)
    raise TypeError(
        f"{place!r:.80} is not a label, a token, a Surface, a Position, (x, z) or (x, y, z)"
    )


def _position_text(c_map: Any, at: Position) -> str:
    """It is in the air unless a layer of its column has its top there."""
    count, y = ffi.new("size_t *"), _real(at.y)
    layers = lib.cm_map_column(c_map, at.x, at.z, count)
    gaps = [abs(lib.cm_face_height(layers[i].top, 0.5, 0.5) - y) for i in range(count[0])]
    sign = "@" if min(gaps, default=math.inf) <= lib.CM_SLACK else "^"
    return f"{at.x},{at.z}{sign}{y!r}"


def c_subject(handle: Handle, name: str, target: Target, team: str | None) -> Any:
    """It points into the map, so it lasts only while the lock is held."""
    c_map, subject = handle.map, c_options("cm_subject")
    text = named(name, lambda: c_text(place_text(c_map, target)))
    call(lib.cm_map_subject, c_map, text, named("as_team", c_text_or_null, team), subject)
    return subject


def c_standing(handle: Handle, name: str, place: Place, team: str | None = None) -> Any:
    """A subject that is not a point."""
    subject = c_subject(handle, name, place, team)
    if subject.is_point:
        raise InvalidError(f"{place!r} is a point in space: give (x, z) or Surface(x, z, layer)")
    return subject


def c_reaches(places: Iterable[Reach]) -> Any:
    return ffi.new("cm_reach[]", [(it.at, it.before, it.cost, it.can_stop) for it in places])


def _real(number: Any) -> float:
    if isinstance(number, bool) or not isinstance(number, numbers.Real):
        raise TypeError(f"expected a number, not {type(number).__name__}")
    return float(number)


def metres(c_map: Any, name: str, length: Length) -> float:
    """Without a map, there are no tiles or inches."""
    if not isinstance(length, str):
        return named(name, _real, length)
    if length.lower() == "unlimited":
        return math.inf
    scale = (rules.cell, rules.inch) if (rules := c_map and lib.cm_map_rules(c_map)) else (0, 0)
    text = named(name, c_text, length)
    return float(named(name, lent, "double", lib.cm_length_parse, text, *scale))


def optional_metres(c_map: Any, **lengths: Length | None) -> dict[str, Any]:
    """Those that are given, as members for c_options."""
    return {name: metres(c_map, name, it) for name, it in lengths.items() if it is not None}


def allowance_metres(c_map: Any, allowance: Length) -> float:
    """As text, it must have its unit."""
    if isinstance(allowance, str):
        return float(lent("double", lib.cm_allowance_parse, c_map, c_text(allowance)))
    return metres(c_map, "allowance", allowance)


def document(source: Mapping[str, Any] | Path, name: str) -> tuple[bytes, int, bytes]:
    """The text, size and name for a cm_*_parse function, from a mapping or a file."""
    if isinstance(source, Mapping):
        text = json.dumps(dict(source), default=_plain).encode()
        return text, len(text), name.encode()
    text = named(name, pathlib.Path, source).read_bytes()
    return text, len(text), c_path(source)


def c_loaded(what: str, source: Mapping[str, Any] | Path) -> Any:
    """A template or a recipe, from a mapping or a file."""
    if isinstance(source, Mapping):
        return owned(f"cm_{what}", getattr(lib, f"cm_{what}_parse"), *document(source, what))
    return owned(f"cm_{what}", getattr(lib, f"cm_{what}_load"), named(what, c_path, source))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r:.80} is not a number, text, a list or a mapping")


def c_walker(c_map: Any, profile: Profile | None, unit: str | None) -> Any:
    """NULL, if there is no profile, leaves the choice to the library."""
    if profile is None:
        return ffi.NULL
    token = unit is not None and lib.cm_map_find_token(c_map, named("unit", c_text, unit))
    base = lib.cm_token_walker(token) if token else lib.cm_map_walker(c_map)
    return owned("cm_walker", lib.cm_map_parse_walker, c_map, *document(profile, "profile"), base)
