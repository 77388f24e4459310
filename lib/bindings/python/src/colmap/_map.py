"""Map, whose methods are each a few calls of the library under the map's lock."""

from __future__ import annotations

import contextlib
import functools
import json
import math
import os
import pathlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays
from ._arguments import (
    Length,
    Place,
    Profile,
    Target,
    allowance_metres,
    c_loaded,
    c_reaches,
    c_standing,
    c_subject,
    c_walker,
    document,
    metres,
    optional_metres,
    place_text,
)
from ._arrays import Mesh, Routes
from ._callbacks import gathering
from ._commits import Commit, c_commit
from ._convert import (
    Path,
    c_choice,
    c_int,
    c_options,
    c_region,
    c_text,
    copy,
    copy_all,
    copy_listed,
    fill,
    lent,
    named,
    one_or_many,
    owned,
    written,
)
from ._errors import Error, InvalidError, call, remark
from ._handle import Handle
from ._image import Image, c_overlay
from ._native import ffi, lib
from ._records import (
    Aperture,
    AreaContents,
    Awareness,
    Danger,
    Effect,
    Finding,
    Glimpse,
    Header,
    LastSeen,
    Layer,
    Light,
    Link,
    Look,
    Material,
    Piece,
    Position,
    Proposal,
    Reach,
    Region,
    Route,
    Rules,
    Seen,
    Shot,
    Spawn,
    Surface,
    Threat,
    Token,
    TokenKind,
    Verdict,
    Zone,
)

T = TypeVar("T")
P = ParamSpec("P")
Rectangle = tuple[int, int, int, int]

_FINEST_TERRACE = 0.125  # metres: see colmap-recipe(5)
_COORDINATES = re.compile(r"(\d+),(\d+)(:-?\d+|[@^][\d.]+[a-z]*)?")


def _reads(method: Callable[Concatenate[Map, P], T]) -> Callable[Concatenate[Map, P], T]:
    """Runs a method while no thread changes the map."""

    @functools.wraps(method)
    def locked(self: Map, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        return self._handle.read(lambda: method(self, *arguments, **keywords))

    return locked


class Map:
    """A grid of columns, what is on it, and its history of commits.

    Get one from load(), from_bytes() or generate(). Every answer is a copy. Threads may share a
    map: questions run side by side, and a commit waits for them and runs alone.

    A place is a label, text such as "6,5@1", a Token, a Surface, a Position, or (x, z) for the top
    of a column. Where a point will do too, it is (x, y, z). A length is metres, or text such as
    "30ft". With `as_team`, units that are hidden from that team are not there. A `profile` is a
    mapping or a file, as in colmap-profile(5), which is laid over the walker that would be used.
    """

    def __init__(self, handle: Handle) -> None:
        if not isinstance(handle, Handle):
            raise TypeError("get a map from Map.load(), Map.from_bytes() or Map.generate()")
        self._handle = handle

    @property
    def _c(self) -> Any:
        return self._handle.map

    # ---- Making, saving and closing ----

    @staticmethod
    def load(path: Path) -> Map:
        """Reads a map file, plain or gzip."""
        data = named("path", pathlib.Path, path).read_bytes()
        try:
            return Map.from_bytes(data)
        except Error as failure:
            failure.args = (f"{os.fspath(path)}: {failure}",)
            raise

    @staticmethod
    def from_bytes(data: bytes | bytearray | memoryview) -> Map:
        """Reads the bytes of a map file."""
        if type(data) is not bytes:
            data = bytes(named("data", memoryview, data))  # which no other thread can change
        return Map(Handle(lib.cm_map_load, data, len(data)))

    @staticmethod
    def generate(
        width: int | None = None,
        height: int | None = None,
        *,
        flat: Length | None = None,
        preset: str | None = None,
        recipe: Mapping[str, Any] | Path | None = None,
        heights: ArrayLike | None = None,
        seed: int | None = None,
        vertical_bounds: int | None = None,
        jobs: int = 1,
    ) -> Map:
        """Makes land as cm-gen(1) does: gentle hills, unless one of these is given.

        `flat` is the height of a layer of stone. `preset` is one of colmap.PRESETS. `recipe` is a
        mapping or a file, as in colmap-recipe(5).

        `heights` are metres above 0, by z and then x, with NaN for a void. Each column is level at
        its height, to the nearest 1/8 m. With a recipe they take the place of its heightmap, which
        is smoothed unless it has a `terrace`: recipe={"relief": {}} gives slopes and lower peaks.
        """
        if (flat is not None) + (preset is not None) + (
            recipe is not None or heights is not None
        ) > 1:
            raise InvalidError("give only one of flat, preset, and a recipe or heights")
        if heights is not None and recipe is None:
            with _blaming_heights():
                return Map.generate(
                    width,
                    height,
                    recipe={"relief": {"terrace": _FINEST_TERRACE}},
                    heights=heights,
                    seed=seed,
                    vertical_bounds=vertical_bounds,
                    jobs=jobs,
                )
        options = c_options("cm_generate_options")
        if c_recipe := _c_recipe(preset, recipe, heights):
            lib.cm_recipe_choose(c_recipe, options)
        options = fill(
            options,
            land=None if flat is None else lib.CM_LAND_FLAT,
            flat_top=None if flat is None else metres(ffi.NULL, "flat", flat),
            width=width,
            height=height,
            seed=seed,
            vertical_bounds=vertical_bounds,
            jobs=jobs,
        )
        return Map(Handle(lib.cm_map_generate, options))

    @_reads
    def to_bytes(self, *, gzip: bool = False) -> bytes:
        """The bytes of the map's file, which has no history."""
        return written(lib.cm_map_write, self._c, c_options("cm_save_options", gzip=gzip))

    def save(self, path: Path) -> None:
        """Writes the map's file, compressed if its name ends in .gz."""
        file = named("path", pathlib.Path, path)
        file.write_bytes(self.to_bytes(gzip=file.suffix == ".gz"))

    @_reads
    def dump(self) -> Any:
        """All of the map as plain lists and mappings: see colmap-dump(5)."""
        return json.loads(written(lib.cm_map_dump, self._c, lib.CM_FORMAT_JSON, ffi.NULL))

    @_reads
    def clone(self) -> Map:
        """A separate map, with nothing to undo. It shares memory with this until either changes."""
        return Map(Handle(lib.cm_map_clone, self._c))

    @_reads
    def crop(self, region: Rectangle) -> Map:
        """A map of one region, whose corner becomes 0,0."""
        return Map(Handle(lib.cm_map_crop, self._c, named("region", c_region, region)))

    def close(self) -> None:
        """Frees the map now, and not when it is collected. Any later use is an InvalidError."""
        self._handle.close()

    def __enter__(self) -> Map:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __copy__(self) -> Map:
        return self.clone()

    def __deepcopy__(self, _memo: object) -> Map:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return Map.from_bytes, (self.to_bytes(),)

    @_reads
    def __repr__(self) -> str:
        if self._handle.closed:
            return "<colmap.Map, closed>"
        return f"<colmap.Map {self.width}x{self.height}, hash {self.hash:016x}>"

    # ---- What it holds ----

    @property
    @_reads
    def hash(self) -> int:
        """Covers all that play depends on, and is the same on every machine."""
        return int(lib.cm_map_hash(self._c))

    @property
    @_reads
    def header(self) -> Header:
        """Its size and seed."""
        return copy(Header, lib.cm_map_header(self._c))

    @property
    def width(self) -> int:
        """Columns from west to east."""
        return self.header.width

    @property
    def height(self) -> int:
        """Columns from north to south."""
        return self.header.height

    @property
    @_reads
    def rules(self) -> Rules:
        """Its scale, and the rules of falls, sight and cover."""
        return copy(Rules, lib.cm_map_rules(self._c))

    @property
    @_reads
    def tick(self) -> int:
        """The clock, which the commit `wait` advances."""
        return int(lib.cm_map_tick(self._c))

    @property
    @_reads
    def tokens(self) -> dict[str, Token]:
        """Units, corpses and objects, by label."""
        return {token.label: token for token in copy_listed(Token, lib.cm_map_token, self._c)}

    @property
    def units(self) -> dict[str, Token]:
        """The tokens that are units, by label."""
        return {label: it for label, it in self.tokens.items() if it.kind is TokenKind.UNIT}

    @property
    @_reads
    def apertures(self) -> dict[str, Aperture]:
        """Doors, windows and breaches, by name."""
        return {it.name: it for it in copy_listed(Aperture, lib.cm_map_aperture, self._c)}

    @property
    @_reads
    def zones(self) -> dict[str, Zone]:
        """By name."""
        return {it.name: it for it in copy_listed(Zone, lib.cm_map_zone, self._c)}

    @property
    @_reads
    def links(self) -> dict[str, Link]:
        """By name."""
        return {it.name: it for it in copy_listed(Link, lib.cm_map_link, self._c)}

    @property
    @_reads
    def lights(self) -> dict[str, Light]:
        """By name."""
        return {it.name: it for it in copy_listed(Light, lib.cm_map_light, self._c)}

    @property
    @_reads
    def spawns(self) -> list[Spawn]:
        """By number."""
        return copy_listed(Spawn, lib.cm_map_spawn, self._c)

    @_reads
    def material(self, key: int | str) -> Material:
        """The material with a name or a number. KeyError if there is none."""
        if isinstance(key, str):
            found = lib.cm_map_find_material(self._c, c_text(key))
        else:
            found = lib.cm_map_material(self._c, named("key", c_int, key))
        if not found:
            raise KeyError(key)
        return copy(Material, found)

    @_reads
    def column(self, x: int, z: int) -> tuple[Layer, ...]:
        """The layers of a column, lowest first. One that is off the map has none."""
        count = ffi.new("size_t *")
        x, z = named("x", c_int, x), named("z", c_int, z)
        return copy_all(Layer, lib.cm_map_column(self._c, x, z, count), count[0])

    @_reads
    def pieces(self, region: Rectangle | None = None) -> list[Piece]:
        """The pieces of thin walls, by z and then x: see colmap-panel(7)."""
        pieces: list[Piece] = []
        within = (
            ffi.NULL
            if region is None
            else ffi.new("cm_region *", named("region", c_region, region))
        )
        with gathering(pieces) as context:
            lib.cm_map_list_pieces(self._c, within, lib.visit_piece, context)
        return pieces

    @_reads
    def heights(self, layer: int = -1) -> NDArray[np.float32]:
        """The height of the middle of one layer's top, as [z, x]; NaN where there is none."""
        return _arrays.heights(self._c, named("layer", c_int, layer))

    @_reads
    def locate(self, place: Place) -> Surface:
        """The surface that a place names. Its layer counts from the bottom."""
        subject = c_standing(self._handle, "place", place)
        return copy(Surface, subject.at)

    @_reads
    def check(self, *, profile: Profile | None = None) -> list[Finding]:
        """The lints of cm-check(1)."""
        findings: list[Finding] = []
        options = c_options("cm_check_options", walker=c_walker(self._c, profile, None))
        with gathering(findings) as context:
            call(lib.cm_map_check, self._c, options, lib.visit_finding, context)
        return findings

    # ---- Changes ----

    def apply(
        self, commit: Commit, *, no_collapse: bool = False, no_span: bool = False
    ) -> list[Effect]:
        """Applies a commit wholly or not at all, and gives its effects in order.

        It is a mapping with the keys of colmap-commit(5), or text in YAML or JSON. A list of
        mappings is one batch. Among the values may be surfaces, positions, tokens, enumerations,
        colours as numbers, and numpy's numbers and arrays. A token's `data` is kept as json.dumps()
        would write it. RefusedError means that the commit does not fit the map.
        """
        return self._commit(
            lambda _: c_commit(self._c, commit), no_collapse=no_collapse, no_span=no_span
        )

    def undo(self) -> list[Effect]:
        """Takes back the last commit. RefusedError if there is none."""
        return self._commit(lambda _: c_commit(self._c, {"kind": "undo"}))

    def redo(self) -> list[Effect]:
        """Applies again what undo() took back. RefusedError if there is nothing."""
        return self._commit(lambda _: c_commit(self._c, {"kind": "redo"}))

    def stamp(
        self,
        template: Mapping[str, Any] | Path,
        at: Place | None = None,
        *,
        rot: int = 0,
        mirror: bool = False,
        replace: bool = False,
        seat: Literal["level", "follow", "absolute"] | None = None,
        y: Length | None = None,
        snap: Length | None = None,
    ) -> list[Effect]:
        """Builds a template, a mapping or a file, as one commit: see cm-stamp(1)."""
        building = c_loaded("template", template)

        def plan(notices: Any) -> Any:
            x, z = (None, None) if at is None else self._column_of("at", at)
            options = c_options(
                "cm_stamp_options",
                x=x,
                z=z,
                positioned=at is not None,
                rot=rot,
                mirror=mirror,
                replace=replace,
                seat=c_choice("cm_seat", "seat", seat),
                notice=lib.visit_notice,
                notice_context=notices,
                **optional_metres(self._c, y=y, snap=snap),
            )
            return owned("cm_commit", lib.cm_template_stamp, building, self._c, options)

        return self._commit(plan)

    def _column_of(self, name: str, place: Place) -> tuple[int, int]:
        """One that is given by its numbers need not have any layers."""
        if isinstance(place, Surface | Position):
            place = place.x, place.z
        if found := re.fullmatch(r"(-?\d+),(-?\d+)", named(name, place_text, self._c, place)):
            return int(found[1]), int(found[2])
        subject = c_standing(self._handle, name, place)
        return subject.at.x, subject.at.z

    def _commit(self, plan: Callable[[Any], Any], **flags: bool) -> list[Effect]:
        """`plan` makes the commit, under the lock. It is given the context for notices."""
        effects: list[Effect] = []
        notices: list[str] = []
        with gathering(effects) as report_context, gathering(notices) as notice_context:
            options = c_options(
                "cm_apply_options",
                report=lib.visit_effect,
                report_context=report_context,
                notice=lib.visit_notice,
                notice_context=notice_context,
                **flags,
            )
            self._handle.write(
                lambda: call(
                    lib.cm_history_apply, self._handle.history, plan(notice_context), options
                )
            )
        for notice in notices:
            remark(notice, stacklevel=3)
        return effects

    # ---- Movement ----

    @contextlib.contextmanager
    def _router(
        self, unit: str | None, profile: Profile | None, allowance: Length, **options: Any
    ) -> Iterator[Any]:
        walker = c_walker(self._c, profile, unit)
        with self._handle.router(walker) as router:
            call(
                lib.cm_router_set_options,
                router,
                c_options("cm_route_options", unit=unit, **options),
            )
            call(lib.cm_router_set_allowance, router, allowance_metres(self._c, allowance))
            yield router

    @_reads
    def route(
        self,
        from_: Place,
        to: Place,
        *,
        allowance: Length = math.inf,
        profile: Profile | None = None,
        as_team: str | None = None,
        mode: str | None = None,
        require: str | None = None,
        topmost: bool = False,
    ) -> Route:
        """The cheapest route, as cm-path(1) finds it. It moves nobody: see propose().

        If `from_` names a unit, or is LABEL=PLACE, that unit is the walker. If there is no way, the
        route is false, its cost and distance are infinite, and it leads to the nearest place. So it
        is too if the way costs far more than the allowance.
        """
        start, goal = (
            c_standing(self._handle, "from_", from_, as_team),
            c_standing(self._handle, "to", to, as_team),
        )
        with self._router(
            _unit_of(start),
            profile,
            allowance,
            as_team=as_team,
            mode=mode,
            require=require,
            topmost=topmost,
        ) as router:
            route = lent("cm_route *", lib.cm_router_find, router, start.at, goal.at)
            if lib.route_arrives(route):
                return copy(Route, route)
            return copy(Route, route, cost=math.inf, distance=math.inf)

    @_reads
    def routes(
        self,
        from_: ArrayLike,
        to: ArrayLike,
        *,
        unit: str | None = None,
        allowance: Length = math.inf,
        profile: Profile | None = None,
        as_team: str | None = None,
        mode: str | None = None,
        require: str | None = None,
        topmost: bool = False,
    ) -> Routes:
        """The reason, cost and distance of many routes, while other threads run.

        The ends are rows of (x, z) or (x, z, layer), which broadcast against each other. A pair
        with an end that cannot be stood on gets that reason.
        """
        with self._router(
            unit, profile, allowance, as_team=as_team, mode=mode, require=require, topmost=topmost
        ) as router:
            return _arrays.routes(router, from_, to)

    @_reads
    def range(
        self,
        from_: Place,
        allowance: Length,
        *,
        profile: Profile | None = None,
        as_team: str | None = None,
        mode: str | None = None,
        require: str | None = None,
        topmost: bool = False,
    ) -> tuple[Reach, ...]:
        """Every place that costs `allowance` or less, by z, x and layer, walking as in route()."""
        start, places = c_standing(self._handle, "from_", from_, as_team), ffi.new("cm_reach **")
        with self._router(
            _unit_of(start),
            profile,
            math.inf,
            as_team=as_team,
            mode=mode,
            require=require,
            topmost=topmost,
        ) as router:
            count = lent(
                "size_t",
                lib.cm_router_range,
                router,
                start.at,
                allowance_metres(self._c, allowance),
                places,
            )
            return copy_all(Reach, places[0], count)

    def judge(
        self,
        from_: Place,
        to: Place,
        allowance: Length,
        *,
        via: Iterable[Place] = (),
        profile: Profile | None = None,
        as_team: str | None = None,
        mode: str | None = None,
        require: str | None = None,
        topmost: bool = False,
        alternatives: bool = False,
        overwatch: bool = False,
        halt: bool = False,
    ) -> Verdict:
        """The gate's verdict on a move in straight segments: see colmap-movement(7).

        It changes nothing, and a refusal is no exception. If `from_` names a unit, a valid verdict
        has the commit that moves it.
        """
        return self._ask_gate(
            lib.cm_map_judge,
            from_,
            to,
            allowance,
            profile,
            via=via,
            as_team=as_team,
            mode=mode,
            require=require,
            topmost=topmost,
            alternatives=alternatives,
            overwatch=overwatch,
            halt=halt,
        )

    def propose(
        self,
        from_: Place,
        to: Place,
        allowance: Length,
        *,
        profile: Profile | None = None,
        as_team: str | None = None,
        mode: str | None = None,
        require: str | None = None,
        topmost: bool = False,
        alternatives: bool = False,
        overwatch: bool = False,
        halt: bool = False,
    ) -> Verdict:
        """As judge(), for the cheapest route that the mover's team knows of."""
        return self._ask_gate(
            lib.cm_map_propose,
            from_,
            to,
            allowance,
            profile,
            as_team=as_team,
            mode=mode,
            require=require,
            topmost=topmost,
            alternatives=alternatives,
            overwatch=overwatch,
            halt=halt,
        )

    @_reads
    def _ask_gate(
        self,
        /,
        gate: Callable[..., int],
        from_: Place,
        to: Place,
        allowance: Length,
        profile: Profile | None,
        via: Iterable[Place] = (),
        **options: Any,
    ) -> Verdict:
        start = c_standing(self._handle, "from_", from_, options["as_team"])
        unit = _unit_of(start)
        if isinstance(allowance, str):  # so that a rule that is pending gives a verdict
            options["allowance"] = allowance
        else:
            options["allowance_metres"] = ffi.new("double *", allowance_metres(self._c, allowance))
        move = c_options(
            "cm_move",
            unit=unit,
            from_surface=ffi.addressof(start, "at"),
            via=named("via", lambda: [place_text(self._c, it) for it in one_or_many(via)]),
            to=named("to", place_text, self._c, to),
            walker=c_walker(self._c, profile, unit),
            **options,
        )
        verdict = owned("cm_verdict", gate, self._c, move)
        return copy(Verdict, verdict)

    # ---- Sight, shots and areas ----

    @_reads
    def look(
        self, viewer: Target, target: Target, *, peek: bool = False, as_team: str | None = None
    ) -> Look:
        """How well one sees another, and the target's cover. With `peek` it may lean out."""
        ends = (
            c_subject(self._handle, "viewer", viewer, as_team),
            c_subject(self._handle, "target", target, as_team),
        )
        flags = lib.CM_LOOK_OBSTACLE | (lib.CM_LOOK_PEEK if peek else 0)
        with self._handle.tracer(as_team) as tracer:
            return copy(Look, lent("cm_look *", lib.cm_tracer_look, tracer, *ends, flags))

    @_reads
    def field(
        self, viewer: Target, radius: Length = math.inf, *, as_team: str | None = None
    ) -> tuple[Glimpse, ...]:
        """Every surface on which the viewer could see a walker's eye, by z, x and layer."""
        subject, glimpses = (
            c_subject(self._handle, "viewer", viewer, as_team),
            ffi.new("cm_glimpse **"),
        )
        with self._handle.tracer(as_team) as tracer:
            count = lent(
                "size_t",
                lib.cm_tracer_field,
                tracer,
                subject,
                metres(self._c, "radius", radius),
                glimpses,
            )
            return copy_all(Glimpse, glimpses[0], count)

    @_reads
    def rays(
        self, from_: ArrayLike, to: ArrayLike, *, as_team: str | None = None
    ) -> NDArray[np.float64]:
        """The visibility along many segments, from 0 to 1, while other threads run.

        The ends are rows of (x, y, z), which broadcast against each other. Contiguous arrays of
        float64 are not copied.
        """
        with self._handle.tracer(as_team) as tracer:
            return _arrays.rays(tracer, from_, to)

    @_reads
    def threats(
        self,
        unit: str | Token,
        places: Iterable[Reach | Place],
        *,
        enemies: Iterable[str] = (),
        peek: bool = False,
        as_team: str | None = None,
    ) -> list[Danger]:
        """The looks both ways between each enemy and a unit at each place, as of a range."""

        def reach(place: Reach | Place) -> Reach:
            if isinstance(place, Reach):
                return place
            subject = c_standing(self._handle, "places", place, as_team)
            return Reach(at := copy(Surface, subject.at), at, 0, True)

        label = named("unit", place_text, self._c, unit)
        options = c_options("cm_threat_options", unit=label, enemies=enemies, peek=peek)
        listed: list[Reach | Place] = named("places", list, one_or_many(places))
        c_places = c_reaches([reach(it) for it in listed])
        with self._handle.tracer(as_team) as tracer:
            found = owned(
                "cm_threats", lib.cm_tracer_threats, tracer, options, c_places, len(c_places)
            )
        labels = copy_all(str, found.enemies.items, found.enemies.count)
        return [
            copy(
                Danger,
                it,
                threats=dict(zip(labels, copy_all(Threat, it.threats, len(labels)), strict=True)),
            )
            for it in (found.places[0 : found.count] if found.count else ())
        ]

    @_reads
    def shot(
        self,
        shooter: Target,
        target: Target,
        *,
        arc: Length | None = None,
        max_arc: Length | None = None,
        range: Length | None = None,
        through: bool = False,
        as_team: str | None = None,
    ) -> Shot:
        """Follows a missile as cm-aim(1) does.

        It is straight, unless `arc` is its height above the higher end, or "auto" for the lowest
        that arrives, up to `max_arc`. With `through`, it lists all that it meets.
        """
        ends = (
            c_subject(self._handle, "shooter", shooter, as_team),
            c_subject(self._handle, "target", target, as_team),
        )
        flight = None if arc is None else lib.CM_FLIGHT_ARC
        if isinstance(arc, str) and arc == "auto":
            flight, arc = lib.CM_FLIGHT_LOWEST_ARC, None
        options = c_options(
            "cm_shot_options",
            flight=flight,
            arc=None if arc is None else metres(self._c, 'arc (a length, or "auto")', arc),
            through=through,
            **optional_metres(self._c, max_arc=max_arc, range=range),
        )
        with self._handle.tracer(as_team) as tracer:
            return copy(Shot, lent("cm_shot *", lib.cm_tracer_shot, tracer, *ends, options))

    @_reads
    def area(
        self,
        to: Target,
        length: Length,
        *,
        shape: Literal["sphere", "cone", "line"] = "sphere",
        from_: Target | None = None,
        degrees: float | None = None,
        width: Length | None = None,
        amount: int | None = None,
        unit_amount: int | None = None,
        element: str | None = None,
        where: Iterable[str] = (),
        fades: bool = False,
        shielded: bool = True,
        as_team: str | None = None,
    ) -> AreaContents:
        """Whom an area would catch: a sphere round `to`, or a cone or a line from `from_`.

        It changes nothing. Given an amount, the answer has the commit that does the damage.
        """
        area = c_options(
            "cm_area",
            shape=c_choice("cm_area_shape", "shape", shape),
            from_=None if from_ is None else c_subject(self._handle, "from_", from_, as_team),
            to=c_subject(self._handle, "to", to, as_team),
            length=metres(self._c, "length", length),
            degrees=degrees,
            amount=amount,
            unit_amount=unit_amount,
            element=element,
            where=where,
            fades=fades,
            shielded=shielded,
            **optional_metres(self._c, width=width),
        )
        with self._handle.tracer(as_team) as tracer:
            commit = None
            if amount is not None or unit_amount is not None:
                made = owned("cm_commit", lib.cm_tracer_area_commit, tracer, area)
                commit = json.loads(written(lib.cm_commit_write, made))
            contents = lent("cm_area_contents *", lib.cm_tracer_area, tracer, area)
            return copy(AreaContents, contents, commit=commit)

    # ---- Fog of war: colmap-fog(7) ----

    @_reads
    def known_to(self, team: str) -> Map:
        """A map that is safe to give to a team. Under fog, it has only what the team has seen."""
        return Map(Handle(lib.cm_map_known_to, self._c, named("team", c_text, team)))

    @_reads
    def awareness(self, place: Place) -> Awareness:
        """On a team's map, whether a surface is in sight, only remembered, or unseen."""
        try:
            return Awareness(lib.cm_map_awareness(self._c, self.locate(place)))
        except InvalidError:
            # A team's map lacks the layers that the team has not seen.
            found = lib.cm_map_viewer(self._c) and _COORDINATES.fullmatch(
                place_text(self._c, place)
            )
            if found and int(found[1]) < self.width and int(found[2]) < self.height:
                return Awareness.UNSEEN
            raise

    @_reads
    def seen(self, team: str) -> list[Seen]:
        """All that a team sees now, by z and then x."""
        seen: list[Seen] = []
        with gathering(seen) as context:
            call(
                lib.cm_map_list_seen, self._c, named("team", c_text, team), lib.visit_seen, context
            )
        return seen

    @_reads
    def last_seen(self, team: str) -> dict[str, LastSeen]:
        """The tokens that a team no longer sees, by label."""
        return {
            it.label: it
            for it in copy_listed(
                LastSeen, lib.cm_map_last_seen, self._c, named("team", c_text, team)
            )
        }

    # ---- Meshes and pictures ----

    @_reads
    def mesh_chunks(
        self, changed: Rectangle | None = None, *, smooth: bool = False
    ) -> list[tuple[int, int]]:
        """The (x, z) of every chunk, or of those to mesh again for the region of an effect."""
        whole = 0, 0, self.width, self.height
        region = named("changed", c_region, whole if changed is None else changed)
        options = c_options("cm_mesh_options", smooth=smooth)
        chunks = ffi.new("cm_region *")
        call(lib.cm_map_mesh_chunks, self._c, options, region, chunks)
        x, z, width, height = copy(Region, chunks)
        return [(x + east, z + south) for south in range(height) for east in range(width)]

    @_reads
    def mesh(
        self,
        x: int,
        z: int,
        *,
        smooth: bool = False,
        bottom: Length | None = None,
        top: Length | None = None,
    ) -> Mesh:
        """The layers and panels of one chunk, which is 24 columns square."""
        x, z = named("x", c_int, x), named("z", c_int, z)
        limits = optional_metres(self._c, bottom=bottom, top=top)
        options = c_options("cm_mesh_options", smooth=smooth, **limits)
        return _arrays.copy_mesh(owned("cm_mesh", lib.cm_map_mesh, self._c, options, x, z))

    @_reads
    def mesh_door(self, name: str) -> Mesh:
        """The door of an aperture, shut. Its origin is its hinge."""
        return _arrays.copy_mesh(
            owned("cm_mesh", lib.cm_map_mesh_door, self._c, ffi.NULL, named("name", c_text, name))
        )

    @_reads
    def render(
        self,
        kind: Literal["isometric", "plan", "section_x", "section_z"] = "isometric",
        *,
        route: Route | Verdict | Proposal | None = None,
        range: Iterable[Reach | Glimpse] = (),
        region: Rectangle | None = None,
        x: int | None = None,
        z: int | None = None,
        bearing: float | None = None,
        pitch: float | None = None,
        below: Length | None = None,
        width: int | None = None,
        height: int | None = None,
        bare: bool = False,
    ) -> Image:
        """A picture as cm-render(1) draws it, with any route, and a range or a field, on it.

        All above the height `below` is cut away. A section runs along `x` or `z`.
        """
        options = c_options(
            "cm_render_options",
            kind=c_choice("cm_render_kind", "kind", kind),
            overlay=c_overlay(route, range),
            region=region,
            x=x,
            z=z,
            bearing=bearing,
            pitch=pitch,
            width=width,
            height=height,
            bare=bare,
            **optional_metres(self._c, below=below),
        )
        image = owned("cm_image", lib.cm_map_render, self._c, options)
        return Image(_arrays.copy_array(image.pixels, np.uint8, image.height, image.width, 3))

    def _repr_png_(self) -> bytes:
        return self.render().to_png()

    @_reads
    def view(self, region: Rectangle | None = None) -> str:
        """The plan in text that cm-dump(1) prints."""
        return written(
            lib.cm_map_view, self._c, c_options("cm_view_options", region=region)
        ).decode()


def _unit_of(subject: Any) -> str | None:
    return copy(str, subject.unit) if subject.unit else None


@contextlib.contextmanager
def _blaming_heights() -> Iterator[None]:
    """Takes out of a message the place in a recipe that the caller never saw, and its advice."""
    try:
        yield
    except Error as failure:
        failure.args = (
            re.sub(r"^recipe:[\d:]* (?:relief: )?([^;]*).*", r"heights: \1", str(failure)),
        )
        raise


def _c_recipe(
    preset: str | None, recipe: Mapping[str, Any] | Path | None, heights: ArrayLike | None
) -> Any:
    if preset is not None:
        return owned("cm_recipe", lib.cm_recipe_preset, named("preset", c_text, preset))
    if recipe is None:
        return None
    if heights is None:
        return c_loaded("recipe", recipe)
    text = document(recipe, "recipe")
    return owned("cm_recipe", lib.cm_recipe_parse_over, _arrays.c_heights(heights), *text)
