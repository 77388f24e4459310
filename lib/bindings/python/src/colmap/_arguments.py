"""Places, lengths, walkers and documents as callers give them, for the library to read."""

import json
import operator
import pathlib
from collections.abc import Iterable, Mapping
from typing import Any

from ._convert import Path, c_options, c_path, c_text, c_text_or_null, lent, owned
from ._errors import InvalidError, call
from ._native import ffi, lib
from ._records import Point, Reach, Surface, Token

Place = str | Token | Surface | tuple[int, int]
"""A label, text such as "6,5@1", a token, a surface, or (x, z) for the top of a column."""

Target = Place | Point | tuple[float, float, float]
"""A place, text such as "scout=9,2" for a unit as if it stood elsewhere, or a point (x, y, z)."""

Length = float | str
"""Metres, or text with a unit, such as "30ft"."""

Profile = Mapping[str, Any] | Path
"""Settings of colmap-profile(5), or a file of them, to lay over the walker that would be used."""


def place_text(place: Any) -> str:
    if isinstance(place, str):
        return place
    if isinstance(place, Token):
        return place.label
    if isinstance(place, Surface):
        return str(place)
    try:
        if len(place) == 2:
            return ",".join(str(operator.index(number)) for number in place)
        if len(place) == 3:
            return ",".join(repr(float(number)) for number in place)
    except TypeError:
        pass
    raise TypeError(f"{place!r:.80} is not a label, a token, a Surface, (x, z) or (x, y, z)")


def c_subject(c_map: Any, target: Target, team: str | None) -> Any:
    """It points into the map, so it lasts only while the lock is held."""
    subject = c_options("cm_subject")
    call(lib.cm_map_subject, c_map, c_text(place_text(target)), c_text_or_null(team), subject)
    return subject


def c_standing(c_map: Any, place: Place, team: str | None = None) -> Any:
    """A subject that is not a point."""
    subject = c_subject(c_map, place, team)
    if subject.is_point:
        raise InvalidError(f"{place!r} is a point in space: give (x, z) or Surface(x, z, layer)")
    return subject


def c_reaches(places: Iterable[Reach]) -> Any:
    return ffi.new("cm_reach[]", [(it.at, it.before, it.cost, it.can_stop) for it in places])


def metres(c_map: Any, length: Length | None) -> Any:
    if isinstance(length, str):
        return lent("double", lib.cm_allowance_parse, c_map, c_text(length))
    return length


def document(source: Mapping[str, Any] | Path, name: str) -> tuple[bytes, int, bytes]:
    """The text, size and name for a cm_*_parse function, from a mapping or a file."""
    if isinstance(source, Mapping):
        text = json.dumps(dict(source), default=_plain).encode()
        return text, len(text), name.encode()
    text = pathlib.Path(source).read_bytes()
    return text, len(text), c_path(source)


def c_loaded(what: str, source: Mapping[str, Any] | Path) -> Any:
    """A template or a recipe, from a mapping or a file."""
    if isinstance(source, Mapping):
        return owned(f"cm_{what}", getattr(lib, f"cm_{what}_parse"), *document(source, what))
    return owned(f"cm_{what}", getattr(lib, f"cm_{what}_load"), c_path(source))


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
    token = unit is not None and lib.cm_map_find_token(c_map, c_text(unit))
    base = lib.cm_token_walker(token) if token else lib.cm_map_walker(c_map)
    return owned("cm_walker", lib.cm_map_parse_walker, c_map, *document(profile, "profile"), base)
