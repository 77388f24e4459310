"""Pictures, and the answers that are drawn on them."""

import dataclasses
import pathlib
import struct
import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._convert import Path, named, owned
from ._errors import InvalidError, call
from ._native import ffi, lib
from ._records import Glimpse, Proposal, Reach, Route, Verdict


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
        """Writes a PNG file, whose name must end in .png."""
        file = named("path", pathlib.Path, path)
        if file.suffix.lower() != ".png":
            raise InvalidError(f"{file}: a picture is saved as PNG, so its name must end in .png")
        file.write_bytes(self.to_png())

    _repr_png_ = to_png


def c_overlay(route: Route | Verdict | Proposal | None, range_: Iterable[Reach | Glimpse]) -> Any:
    overlay = owned("cm_overlay", lib.cm_overlay_new)
    for place in named("range", list, range_):
        if isinstance(place, Reach):
            mark = lib.CM_OVERLAY_RANGE, place.at, place.cost
        elif isinstance(place, Glimpse):
            mark = lib.CM_OVERLAY_SEEN, place.at, place.visibility
        else:
            raise TypeError(f"range: {place!r:.80} is not from Map.range() or Map.field()")
        call(lib.cm_overlay_add_surface, overlay, *mark)
    if isinstance(route, Verdict | Proposal):
        route = route.route
    if route is not None:
        if not isinstance(route, Route):
            raise TypeError(f"route: {route!r:.80} is not a Route, a Verdict or a Proposal")
        steps = [dataclasses.asdict(step) | {"link": ffi.NULL} for step in route.waypoints]
        waypoints = ffi.new("cm_waypoint[]", steps)
        members = (route.reason, route.cost, route.distance, waypoints, len(waypoints))
        call(lib.cm_overlay_add_route, overlay, ffi.new("cm_route *", members))
    return overlay
