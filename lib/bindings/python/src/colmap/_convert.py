"""Values into C and out of it. What goes in is checked, and what comes out is a copy."""

import enum
import functools
import inspect
import json
import operator
import os
import types
import typing
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from ._errors import InvalidError, call
from ._native import ffi, lib
from ._records import Json, Route, Waypoint

T = TypeVar("T")
Path = str | os.PathLike[str]

# ---- Into C ----


def named(name: str, convert: Callable[..., T], *arguments: Any) -> T:
    """Converts an argument, and puts its name before the message of any fault in it."""
    try:
        return convert(*arguments)
    except (TypeError, ValueError, OverflowError) as fault:
        kind = TypeError if isinstance(fault, TypeError) else InvalidError
        raise kind(f"{name}: {fault}") from None


def c_int(number: int) -> int:
    return int(ffi.new("int32_t *", operator.index(number))[0])


def c_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {type(text).__name__}")
    try:
        return _whole(str.encode(text))
    except UnicodeEncodeError:
        raise InvalidError(f"{text!r:.80} holds a lone surrogate") from None


def c_text_or_null(text: str | None) -> Any:
    return ffi.NULL if text is None else c_text(text)


def c_path(path: Path) -> bytes:
    return _whole(os.fsencode(path))


def _whole(text: bytes) -> bytes:
    """Refuses text that C would take to end early."""
    if b"\0" in text:
        raise InvalidError(f"{text.decode(errors='replace')!r:.80} holds a NUL")
    return text


def c_options(struct: str, **members: Any) -> Any:
    """A struct filled by its _init function, and then as by `fill`."""
    options = ffi.new(f"{struct} *")
    getattr(lib, f"{struct}_init")(options, ffi.sizeof(struct))
    return fill(options, **members)


def fill(struct: Any, **members: Any) -> Any:
    """Sets the members that are not None, and gives a pointer that keeps alive what they name."""
    kept = [struct]
    for name, value in members.items():
        if value is not None:
            named(name, _set_member, struct, name.rstrip("_"), value, kept)
    return ffi.gc(struct, kept.append)  # a destructor that only holds the list


def _set_member(struct: Any, name: str, value: Any, kept: list[Any]) -> None:
    setattr(struct, name, _c_member(_members(ffi.typeof(struct).item)[name], value, kept))


@functools.cache
def _members(struct: Any) -> dict[str, Any]:
    return {name: member.type for name, member in struct.fields}


def _c_member(c_type: Any, value: Any, kept: list[Any]) -> Any:
    if c_type is ffi.typeof("char *"):
        value = ffi.new("char[]", c_text(value))
    elif c_type is ffi.typeof("cm_names"):
        texts = [ffi.new("char[]", c_text(name)) for name in one_or_many(value)]
        kept += texts
        value = (ffi.new("char *[]", texts), len(texts)) if texts else (ffi.NULL, 0)
    elif c_type.kind == "struct":
        value = tuple(value)
        if len(value) != len(c_type.fields):
            raise InvalidError(f"expected ({', '.join(_members(c_type))})")
    kept.append(value)
    return value


def one_or_many(items: Iterable[Any]) -> Iterable[Any]:
    """Takes text for one item, and not for a list of its characters."""
    return [items] if isinstance(items, str) else items


def c_region(region: Iterable[int]) -> Any:
    members = _c_member(ffi.typeof("cm_region"), region, [])
    return tuple(map(c_int, members))


def c_choice(enumeration: str, key: str, word: str | None) -> int | None:
    """The value whose name ends in `word`, such as CM_SEAT_LEVEL for "level"."""
    values = ffi.typeof(enumeration).relements
    choices = {name.split("_", 2)[2].lower(): value for name, value in values.items()}
    if word is not None and word not in list(choices):
        raise InvalidError(f"{key}: {word!r} is not one of {', '.join(choices)}")
    return choices.get(word)


# ---- Out of C ----


def lent(c_type: str, function: Callable[..., int], *arguments: Any) -> Any:
    """Calls a function whose last parameter before the error is its result, and gives that."""
    result = ffi.new(f"{c_type} *")
    call(function, *arguments, result)
    return result[0]


def owned(struct: str, function: Callable[..., int], *arguments: Any) -> Any:
    """The same for a result that is the caller's. It is freed with its last reference."""
    return ffi.gc(lent(f"{struct} *", function, *arguments), getattr(lib, f"{struct}_free"))


def written(function: Callable[..., int], *arguments: Any) -> bytes:
    """What a function writes to the sink that is its last parameter before the error."""
    with ffi.gc(ffi.new("cm_buffer *"), lib.cm_buffer_free) as buffer:
        call(function, *arguments, lib.cm_buffer_sink(buffer))
        return bytes(ffi.buffer(buffer.bytes, buffer.size))


def copy(kind: type[T], value: Any, **given: Any) -> T:
    """Copies a C value into `kind`. Each field of a record comes from the member of its name."""
    return typing.cast(T, _copier(typing.cast(Any, kind))(value, **given))


def copy_all(kind: type[T], items: Any, count: int) -> tuple[T, ...]:
    return tuple(map(_copier(typing.cast(Any, kind)), items[0:count])) if count else ()


def copy_listed(kind: type[T], function: Callable[..., Any], *arguments: Any) -> list[T]:
    """Copies what a function gives for each index in turn, until it gives NULL."""
    items: list[T] = []
    while item := function(*arguments, len(items)):
        items.append(copy(kind, item))
    return items


@functools.cache
def _copier(kind: Any) -> Callable[..., Any]:
    if kind in (int, float, bool) or isinstance(kind, enum.EnumMeta):
        return typing.cast(Callable[..., Any], kind)
    if kind is str:
        return lambda text: ffi.string(text).decode(errors="replace")
    if kind is Json:
        return lambda text: json.loads(ffi.string(text)) if text else None
    if kind is Route:
        return _copy_route
    if typing.get_origin(kind) is types.UnionType:
        some = _copier(typing.get_args(kind)[0])
        return lambda pointer: some(pointer) if pointer else None
    if typing.get_origin(kind) is tuple:
        return functools.partial(_copy_sequence, typing.get_args(kind)[0])
    if typing.get_origin(kind) is dict:
        return dict
    return _record_copier(kind)


@functools.cache
def _record_copier(kind: Any) -> Callable[..., Any]:
    fields = [
        (name.rstrip("_"), _copier(hint)) for name, hint in inspect.get_annotations(kind).items()
    ]

    def copy_record(struct: Any, **given: Any) -> Any:
        return kind(
            *[given[name] if name in given else to(getattr(struct, name)) for name, to in fields]
        )

    return copy_record


def _copy_sequence(kind: Any, value: Any) -> tuple[Any, ...]:
    if ffi.typeof(value).kind == "array":
        return copy_all(kind, value, len(value))
    return copy_all(kind, value.items, value.count)


def _copy_route(route: Any, **given: Any) -> Any:
    waypoints = copy_all(Waypoint, route.waypoints, route.count)
    return _record_copier(Route)(route, waypoints=waypoints, **given)
