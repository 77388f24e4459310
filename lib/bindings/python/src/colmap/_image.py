"""Pictures, and the answers that are drawn on them."""

import dataclasses
import pathlib
import struct
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import c_reaches
from ._convert import Path, owned
from ._errors import call
from ._native import ffi, lib
from ._records import Reach, Route


@dataclasses.dataclass(frozen=True, eq=False)
class Image:
    """A picture, which a notebook shows."""

    pixels: NDArray[np.uint8]
    """(height, width, 3): sRGB, in rows from the top."""

    def __repr__(self) -> str:
        return f"<colmap.Image {self.pixels.shape[1]}x{self.pixels.shape[0]}>"

    def to_png(self) -> bytes:
        """The bytes of a PNG file."""
        height, width, _ = self.pixels.shape
        rows = b"".join(b"\0" + row.tobytes() for row in self.pixels)  # each with no filter
        header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)  # RGB, in 8 bits each
        chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
            for chunk in chunks
        )

    def save(self, path: Path) -> None:
        """Writes a PNG file."""
        pathlib.Path(path).write_bytes(self.to_png())

    _repr_png_ = to_png


def c_overlay(route: Route | None, range_: Iterable[Reach]) -> Any:
    overlay = owned("cm_overlay", lib.cm_overlay_new)
    places = c_reaches(range_)
    call(lib.cm_overlay_add_range, overlay, places, len(places))
    if route is not None:
        steps = [dataclasses.asdict(step) | {"link": ffi.NULL} for step in route.waypoints]
        waypoints = ffi.new("cm_waypoint[]", steps)
        members = (route.reason, route.cost, route.distance, waypoints, len(waypoints))
        call(lib.cm_overlay_add_route, overlay, ffi.new("cm_route *", members))
    return overlay
