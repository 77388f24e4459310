"""As much of colmap.h as game.py needs, for ctypes.

A struct that the library only lends may stop after the last member that is read. One that the
caller fills must be whole.
"""

import ctypes
from ctypes import POINTER, Structure
from ctypes import c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_size_t
from ctypes import c_uint64, c_void_p
from typing import Any, TypeVar

EFFECT_CHANGED = 1
EFFECT_HURT = 4


class Error(Structure):
    _fields_ = [("status", c_int), ("reason", c_int), ("message", c_char * 1016)]


class Header(Structure):
    _fields_ = [("width", c_int32), ("height", c_int32)]


class Region(Structure):
    _fields_ = [("x", c_int32), ("z", c_int32), ("width", c_int32), ("height", c_int32)]


class Surface(Structure):
    _fields_ = [("x", c_int32), ("z", c_int32), ("layer", c_int32)]


class Effect(Structure):
    _fields_ = [
        ("kind", c_int),
        ("commit", c_uint64),
        ("what", c_char_p),
        ("name", c_char_p),
        ("region", Region),
        ("y", c_double),
        ("amount", c_double),
    ]


EffectFunction = ctypes.CFUNCTYPE(None, c_void_p, POINTER(Effect))


class ApplyOptions(Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("number", c_uint64),
        ("no_collapse", c_bool),
        ("no_span", c_bool),
        ("report", EffectFunction),
        ("report_context", c_void_p),
        ("notice", c_void_p),
        ("notice_context", c_void_p),
    ]


class RouteOptions(Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("unit", c_char_p),
        ("as_team", c_char_p),
        ("require", c_char_p),
        ("topmost", c_bool),
    ]


class List(Structure):
    _fields_ = [("items", c_void_p), ("count", c_size_t)]


class Move(Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("unit", c_char_p),
        ("from_", c_char_p),
        ("via", List),
        ("to", c_char_p),
        ("allowance", c_char_p),
        ("mode", c_char_p),
        ("overlap", c_char_p),
        ("walker", c_void_p),
        ("as_team", c_char_p),
        ("require", c_char_p),
        ("topmost", c_bool),
        ("alternatives", c_bool),
    ]


class Route(Structure):
    _fields_ = [
        ("reason", c_int),
        ("cost", c_double),
        ("distance", c_double),
        ("waypoints", c_void_p),
        ("count", c_size_t),
    ]


class Verdict(Structure):
    _fields_ = [
        ("reason", c_int),
        ("message", c_char_p),
        ("located", c_bool),
        ("at", Surface),
        ("what", c_char_p),
        ("name", c_char_p),
        ("allowance", c_double),
        ("route", Route),
        ("proposals", List),
        ("commit", c_char_p),
    ]


class Subject(Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("unit", c_char_p),
        ("walker", c_void_p),
        ("at", Surface),
        ("is_point", c_bool),
        ("point", c_double * 3),
    ]


class Look(Structure):
    _fields_ = [("sight", c_int), ("cover", c_int)]


class Mesh(Structure):
    _fields_ = [
        ("vertices", c_void_p),
        ("indices", c_void_p),
        ("parts", c_void_p),
        ("vertex_count", c_size_t),
        ("index_count", c_size_t),
    ]


class Failure(Exception):
    """A call did not return CM_OK."""


# Arguments are given as ctypes values, so only the results that are not int need declaring.
cm = ctypes.CDLL("libcolmap.so.0")
cm.cm_map_header.restype = POINTER(Header)
cm.cm_reason_name.restype = c_char_p
cm.cm_cover_name.restype = c_char_p

Sized = TypeVar("Sized", bound=Structure)


def initialised(kind: type[Sized], init: Any) -> Sized:
    """A struct that starts with struct_size, at its defaults."""
    value = kind()
    init(ctypes.byref(value), c_size_t(ctypes.sizeof(value)))
    return value


def call(function: Any, *arguments: object) -> None:
    """Calls a function whose last parameter is a cm_error, and raises its message."""
    error = Error()
    if function(*arguments, ctypes.byref(error)) != 0:
        raise Failure(error.message.decode())
