"""Batches and meshes, as numpy arrays. Every array that comes out owns its memory."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._convert import copy, copy_all, fill, named
from ._errors import Error, InvalidError, call
from ._native import ffi, lib
from ._records import MeshPart, Point, Surface

# How many go to C at once. Ctrl-C is heard between them.
_RAYS_AT_ONCE = 1 << 20
_ROUTES_AT_ONCE = 1 << 10


class Routes(NamedTuple):
    """Each reason is the number of a Reason. Where there is no way, the others are infinite."""

    reason: NDArray[np.uint8]
    cost: NDArray[np.float64]
    distance: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles, in metres east, up and south: see cm-mesh(1). Add `origin` to each position."""

    positions: NDArray[np.float32]
    """(n, 3)"""
    normals: NDArray[np.float32]
    """(n, 3)"""
    colours: NDArray[np.float32]
    """(n, 4): linear red, green and blue, and alpha."""
    uv: NDArray[np.float32]
    """(n, 2)"""
    triangles: NDArray[np.uint32]
    """(m, 3): indices of vertices, anticlockwise from outside."""
    parts: tuple[MeshPart, ...]
    """They count indices, which are three to a triangle."""
    origin: Point


def copy_array(pointer: Any, dtype: type, *shape: int) -> NDArray[Any]:
    array: NDArray[Any] = np.empty(shape, dtype)
    if array.size:
        ffi.memmove(array, pointer, array.nbytes)
    return array


def copy_mesh(mesh: Any) -> Mesh:
    def of_vertices(member: str, width: int) -> NDArray[np.float32]:
        first = ffi.offsetof("cm_mesh_vertex", member) // vertices.itemsize
        return vertices[:, first : first + width].copy()

    floats = ffi.sizeof("cm_mesh_vertex") // ffi.sizeof("float")
    vertices = copy_array(mesh.vertices, np.float32, mesh.vertex_count, floats)
    return Mesh(
        of_vertices("position", 3),
        of_vertices("normal", 3),
        of_vertices("colour", 4),
        copy_array(mesh.uv, np.float32, mesh.vertex_count, 2),
        copy_array(mesh.indices, np.uint32, mesh.index_count // 3, 3),
        copy_all(MeshPart, mesh.parts, mesh.part_count),
        copy(Point, mesh.origin),
    )


def c_heights(heights: ArrayLike) -> Any:
    array = _numbers(heights, "heights", "iuf")
    if array.ndim != 2:
        raise InvalidError(f"heights: expected the shape (z, x), not {array.shape}")
    rows, columns = array.shape
    samples = ffi.from_buffer("float[]", np.array(array, np.float32, order="C"))
    return fill(ffi.new("cm_heights *"), width=columns, height=rows, samples=samples)


def heights(c_map: Any, layer: int) -> NDArray[np.float32]:
    header = lib.cm_map_header(c_map)
    found = np.empty((header.height, header.width), np.float32)
    lib.batch_heights(c_map, layer, ffi.from_buffer("float[]", found))
    return found


def rays(tracer: Any, from_: ArrayLike, to: ArrayLike) -> NDArray[np.float64]:
    shape, ends = _pair("cm_point[]", _points(from_, "from_"), _points(to, "to"))
    visibility = np.empty(shape, np.float64)
    arrays = [*ends, ffi.from_buffer("double[]", visibility)]
    _run("ray", lib.batch_rays, tracer, arrays, _RAYS_AT_ONCE)
    return visibility


def routes(router: Any, from_: ArrayLike, to: ArrayLike) -> Routes:
    shape, ends = _pair("cm_surface[]", _surfaces(from_, "from_"), _surfaces(to, "to"))
    found = Routes(np.empty(shape, np.uint8), np.empty(shape), np.empty(shape))
    arrays = [*ends, *map(ffi.from_buffer, ("uint8_t[]", "double[]", "double[]"), found)]
    _run("route", lib.batch_routes, router, arrays, _ROUTES_AT_ONCE)
    return found


def _numbers(given: ArrayLike, name: str, kinds: str) -> NDArray[Any]:
    array = named(name, np.asarray, given)
    if array.size and array.dtype.kind not in kinds:
        raise TypeError(
            f"{name}: expected {'' if 'f' in kinds else 'whole '}numbers, not {array.dtype}"
        )
    return array.reshape(0, 3) if array.shape == (0,) else array


def _holds(given: Any, kind: type, depth: int) -> bool:
    """Whether any row is of a kind that numpy would take for three bare numbers."""
    if isinstance(given, kind):
        return True
    if depth < 2 or not isinstance(given, Sequence):
        return False
    if depth == 2:
        return kind in map(type, given)
    return True in [_holds(row, kind, depth - 1) for row in given]


def _points(given: ArrayLike, name: str) -> NDArray[np.float64]:
    array = _numbers(given, name, "iuf")
    if _holds(given, Surface, array.ndim):
        raise TypeError(f"{name}: a Surface is not a point: give (x, y, z), or use look()")
    if array.shape[-1:] != (3,):
        raise InvalidError(f"{name}: expected rows of x, y, z, not the shape {array.shape}")
    return array.astype(np.float64, copy=False)


def _surfaces(given: ArrayLike, name: str) -> NDArray[np.int32]:
    array = _numbers(given, name, "iu")
    if _holds(given, Point, array.ndim):
        raise TypeError(f"{name}: a Point is not a surface: give (x, z) or (x, z, layer)")
    if array.shape[-1:] not in ((2,), (3,)):
        raise InvalidError(
            f"{name}: expected rows of x, z or x, z, layer, not the shape {array.shape}"
        )
    if array.dtype == np.int32 and array.shape[-1] == 3:
        return array
    surfaces = np.full((*array.shape[:-1], 3), -1, np.int32)
    surfaces[..., : array.shape[-1]] = array
    if (surfaces[..., : array.shape[-1]] != array).any():
        raise InvalidError(f"{name}: a number does not fit in 32 bits")
    return surfaces


def _pair(c_type: str, *ends: NDArray[Any]) -> tuple[tuple[int, ...], list[Any]]:
    """Broadcasts two arrays of rows. Gives the shape of the answers, and an array in C for each."""
    shape = np.broadcast_shapes(*(end.shape for end in ends))
    whole = (end if end.shape == shape else np.broadcast_to(end, shape) for end in ends)
    return shape[:-1], [ffi.from_buffer(c_type, np.require(end, None, ["C", "A"])) for end in whole]


def _run(what: str, batch: Callable[..., int], asker: Any, arrays: list[Any], at_once: int) -> None:
    count, done = min(map(len, arrays)), ffi.new("size_t *")
    for first in range(0, count, at_once):
        try:
            call(
                batch,
                asker,
                *(array + first for array in arrays),
                min(at_once, count - first),
                done,
            )
        except Error as failure:
            failure.args = (f"{what} {first + done[0]}: {failure}",)
            raise
