"""Copies of colmap.h's enumerations and structs, under its names. The header explains each member.

None of them points into the library, so they outlast changes to a map, and the map itself.
"""

import enum
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ._native import ffi, lib

Json = Any
"""What the library keeps as the text of JSON, parsed."""


class _Enumeration(enum.IntEnum):
    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(self.name, spec)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


class Reason(_Enumeration):
    """The verdict on a move."""

    VALID = lib.CM_REASON_VALID
    RULE_PENDING = lib.CM_REASON_RULE_PENDING
    UNSUPPORTED_MOVEMENT_MODE = lib.CM_REASON_UNSUPPORTED_MOVEMENT_MODE
    OUT_OF_BOUNDS = lib.CM_REASON_OUT_OF_BOUNDS
    COLLISION = lib.CM_REASON_COLLISION
    INSUFFICIENT_CLEARANCE = lib.CM_REASON_INSUFFICIENT_CLEARANCE
    IMPASSABLE_TERRAIN = lib.CM_REASON_IMPASSABLE_TERRAIN
    INVALID_ELEVATION_TRANSITION = lib.CM_REASON_INVALID_ELEVATION_TRANSITION
    BLOCKED_PATH = lib.CM_REASON_BLOCKED_PATH
    INSUFFICIENT_MOVEMENT = lib.CM_REASON_INSUFFICIENT_MOVEMENT


class State(_Enumeration):
    """Of a material."""

    SOLID = lib.CM_STATE_SOLID
    FLUID = lib.CM_STATE_FLUID


class Floor(_Enumeration):
    """What is beneath a map."""

    SOLID = lib.CM_FLOOR_SOLID
    VOID = lib.CM_FLOOR_VOID


class DetectionRule(_Enumeration):
    """Whether a map has fog of war: see colmap-fog(7)."""

    MANUALLY = lib.CM_DETECT_MANUALLY
    BY_SIGHT = lib.CM_DETECT_BY_SIGHT


class LightRule(_Enumeration):
    """Whether a team needs light to see."""

    DAY = lib.CM_LIGHT_DAY
    DARK = lib.CM_LIGHT_DARK


class Mode(_Enumeration):
    """A way of moving: see colmap-modes(7)."""

    WALK = lib.CM_MODE_WALK
    JUMP = lib.CM_MODE_JUMP
    VAULT = lib.CM_MODE_VAULT
    CLIMB = lib.CM_MODE_CLIMB
    SWIM = lib.CM_MODE_SWIM
    FLY = lib.CM_MODE_FLY


class TokenKind(_Enumeration):
    """Only units block."""

    UNIT = lib.CM_TOKEN_UNIT
    CORPSE = lib.CM_TOKEN_CORPSE
    OBJECT = lib.CM_TOKEN_OBJECT


class Detection(_Enumeration):
    """How well a team knows of a token."""

    HIDDEN = lib.CM_DETECTION_HIDDEN
    SOUND_DETECTED = lib.CM_DETECTION_SOUND_DETECTED
    PARTIALLY_DETECTED = lib.CM_DETECTION_PARTIALLY_DETECTED
    VISUAL_CONTACT = lib.CM_DETECTION_VISUAL_CONTACT


class Awareness(_Enumeration):
    """How a team knows a layer."""

    UNSEEN = lib.CM_UNSEEN
    REMEMBERED = lib.CM_REMEMBERED
    IN_SIGHT = lib.CM_IN_SIGHT


class Sight(_Enumeration):
    """A grade of sight, from best to worst."""

    CLEAR = lib.CM_SIGHT_CLEAR
    PARTIAL = lib.CM_SIGHT_PARTIAL
    HEAVILY_OBSCURED = lib.CM_SIGHT_HEAVILY_OBSCURED
    BLOCKED = lib.CM_SIGHT_BLOCKED


class Cover(_Enumeration):
    """A grade of cover, from least to most."""

    NONE = lib.CM_COVER_NONE
    LIGHT = lib.CM_COVER_LIGHT
    PARTIAL = lib.CM_COVER_PARTIAL
    HEAVY = lib.CM_COVER_HEAVY
    TOTAL = lib.CM_COVER_TOTAL


class EffectKind(_Enumeration):
    """What an Effect tells of."""

    REFUSED = lib.CM_EFFECT_REFUSED
    CHANGED = lib.CM_EFFECT_CHANGED
    DESTROYED = lib.CM_EFFECT_DESTROYED
    DROPPED = lib.CM_EFFECT_DROPPED
    HURT = lib.CM_EFFECT_HURT
    DISPLACED = lib.CM_EFFECT_DISPLACED
    KILLED = lib.CM_EFFECT_KILLED
    BREACHED = lib.CM_EFFECT_BREACHED
    PILLAGED = lib.CM_EFFECT_PILLAGED
    IGNITED = lib.CM_EFFECT_IGNITED
    EXPIRED = lib.CM_EFFECT_EXPIRED
    PUSHED = lib.CM_EFFECT_PUSHED
    HEALED = lib.CM_EFFECT_HEALED
    SPOTTED = lib.CM_EFFECT_SPOTTED
    HEARD = lib.CM_EFFECT_HEARD
    LOST = lib.CM_EFFECT_LOST
    HALTED = lib.CM_EFFECT_HALTED


class AreaShape(_Enumeration):
    """Of an area of effect."""

    SPHERE = lib.CM_AREA_SPHERE
    CONE = lib.CM_AREA_CONE
    LINE = lib.CM_AREA_LINE


class ProposalKind(_Enumeration):
    """What a Proposal has least of."""

    CHEAPEST = lib.CM_PROPOSAL_CHEAPEST
    LEAST_HAZARDOUS = lib.CM_PROPOSAL_LEAST_HAZARDOUS
    LEAST_EXPOSED = lib.CM_PROPOSAL_LEAST_EXPOSED


class Lint(_Enumeration):
    """A kind of Finding: see cm-check(1)."""

    BAD_SPAWN = lib.CM_LINT_BAD_SPAWN
    UNREACHABLE = lib.CM_LINT_UNREACHABLE
    SEALED_ROOM = lib.CM_LINT_SEALED_ROOM
    TRAP = lib.CM_LINT_TRAP
    UNHELD = lib.CM_LINT_UNHELD


# ---- Places ----


class Surface(NamedTuple):
    """The top of a layer, which counts from 0 at the bottom or from -1 at the top; or the air."""

    x: int
    z: int
    layer: int = -1

    def __str__(self) -> str:
        text = ffi.new("char[]", lib.CM_PLACE_SIZE)
        return str(ffi.string(lib.cm_place_text(self, text)), "ascii")


class Point(NamedTuple):
    """A point in space: x and z are in columns, and y is in metres."""

    x: float
    y: float
    z: float


class Vertex(NamedTuple):
    """A point on the plan, in columns."""

    x: float
    z: float


class Region(NamedTuple):
    """`width` by `height` columns from the north-west column x, z."""

    x: int
    z: int
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Position:
    """The surface of column x, z whose centre is at height y; or the air where a unit hovers."""

    x: int
    z: int
    y: float


@dataclass(frozen=True, slots=True)
class Line:
    """A segment on the plan."""

    from_: Vertex
    to: Vertex


# ---- What a map holds ----


@dataclass(frozen=True, slots=True)
class Header:
    """A map's size and seed."""

    width: int
    height: int
    vertical_bounds: int
    seed: int
    catalog_version: int


@dataclass(frozen=True, slots=True)
class Rules:
    """What the commit set_rules sets."""

    cell: float
    inch: float
    floor: Floor
    spans: bool
    fall_damage: int
    crush_damage: int
    sight_clear: float
    sight_partial: float
    cover_light: float
    cover_partial: float
    units_cover: bool
    units_block: bool
    detection: DetectionRule
    light: LightRule


@dataclass(frozen=True, slots=True)
class Material:
    """One of the catalog's materials, or of a map's own."""

    type: int
    name: str
    state: State
    hp: int
    span: int
    cost: float
    opacity: float
    weak_to: tuple[str, ...]
    burns_to: str | None
    freezes_to: str | None
    thaws_to: str | None
    anchored: bool
    hazard: bool
    natural: bool
    colour: int
    glyph: str
    porous: bool


@dataclass(frozen=True, slots=True)
class Layer:
    """Its heights are at the corners NW, NE, SE and SW. Map.material() looks up its type."""

    bottom: tuple[float, ...]
    top: tuple[float, ...]
    type: int
    integrity: int


@dataclass(frozen=True, slots=True)
class Piece:
    """The part of a thin wall that is within one column, or along one side."""

    x: int
    z: int
    ends: Line
    line: Line
    bottom: float
    top: float
    thickness: float
    material: Material
    integrity: int
    name: str | None


@dataclass(frozen=True, slots=True)
class Spawn:
    """A place where units may start."""

    number: int
    at: Surface
    label: str | None
    team: str | None


@dataclass(frozen=True, slots=True)
class TokenStatus:
    """A status, and the tick at which it ends: 0 for never."""

    name: str
    until: int


@dataclass(frozen=True, slots=True)
class TeamDetection:
    """How well one team knows of a token."""

    team: str
    detection: Detection
    hold: bool
    heard: bool


@dataclass(frozen=True, slots=True)
class Token:
    """A unit, a corpse or an object. As a place, it stands for its label."""

    label: str
    kind: TokenKind
    at: Position
    team: str | None
    facing: float
    hp: int
    detection: Detection
    statuses: tuple[TokenStatus, ...]
    data: Json
    by: tuple[TeamDetection, ...]
    hold: bool


@dataclass(frozen=True, slots=True)
class Zone:
    """An area that bears on movement, sight or cover."""

    name: str
    type: str
    polygon: tuple[Vertex, ...]
    bottom: float
    top: float
    cost: float
    cover: Cover
    opacity: float
    hazard: bool
    until: int
    material: str | None
    no_stop: bool
    teams: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Aperture:
    """A door, a window or a breach."""

    name: str
    region: Region
    y: float
    width: float
    height: float
    closed: bool
    hp: int
    broken: bool
    wall: str | None
    line: Line
    along: Line
    locked: bool
    secret: bool
    full_hp: int


@dataclass(frozen=True, slots=True)
class Link:
    """A ladder, or any other step between two surfaces."""

    name: str
    tag: str | None
    from_: Position
    to: Position
    cost: float
    one_way: bool
    size: int


@dataclass(frozen=True, slots=True)
class Light:
    """It is carried by `unit`, or else is `at` a point."""

    name: str
    radius: float
    unit: str | None
    at: Point
    colour: int


@dataclass(frozen=True, slots=True)
class LastSeen:
    """A token that a team no longer sees."""

    label: str
    kind: TokenKind
    at: Position
    team: str | None
    tick: int


@dataclass(frozen=True, slots=True)
class Seen:
    """A floor, ledge, ceiling, wall, panel or door that a team sees now."""

    what: str
    name: str
    at: Surface
    visibility: float
    distance: float


@dataclass(frozen=True, slots=True)
class Effect:
    """One thing that a commit brought about."""

    kind: EffectKind
    what: str | None
    name: str | None
    region: Region
    y: float
    amount: float
    to: Position
    detail: str | None
    stopped_by: str | None
    team: str | None
    remesh: bool


@dataclass(frozen=True, slots=True)
class Finding:
    """A likely fault in a map."""

    lint: Lint
    at: Surface
    region: Region
    count: int
    message: str


# ---- Movement ----


@dataclass(frozen=True, slots=True)
class Waypoint:
    """A place on a route. The figures are those of the step that arrives there."""

    at: Surface
    y: float
    cost: float
    distance: float
    link: str | None
    hazard: bool
    mode: Mode


@dataclass(frozen=True, slots=True)
class Route:
    """Its waypoints begin with the start. It is true if its reason is VALID."""

    reason: Reason
    cost: float
    distance: float
    waypoints: tuple[Waypoint, ...] = field(repr=False)

    def __bool__(self) -> bool:
        return self.reason is Reason.VALID


@dataclass(frozen=True, slots=True)
class Reach:
    """A place within range, and the one before it on the cheapest way there."""

    at: Surface
    before: Surface
    cost: float
    can_stop: bool


@dataclass(frozen=True, slots=True)
class Exposure:
    """How much of a route an enemy would see."""

    enemy: str
    metres: float


@dataclass(frozen=True, slots=True)
class Sighting:
    """The index of the waypoint at which an enemy first sees a mover."""

    enemy: str
    waypoint: int


@dataclass(frozen=True, slots=True)
class Proposal:
    """A legal route. Map.apply() takes its commit, which is None if no unit was named."""

    kind: ProposalKind
    route: Route
    hazards: tuple[str, ...]
    seen_by: tuple[Exposure, ...]
    commit: Json
    doors: tuple[str | None, ...]
    sightings: tuple[Sighting, ...]


@dataclass(frozen=True, slots=True)
class Verdict:
    """The gate's answer. It is true if the move is valid, and Map.apply() then takes its commit."""

    reason: Reason
    message: str
    located: bool
    at: Surface
    what: str | None
    name: str | None
    allowance: float
    route: Route
    proposals: tuple[Proposal, ...]
    commit: Json
    doors: tuple[str | None, ...]
    sightings: tuple[Sighting, ...]

    def __bool__(self) -> bool:
        return self.reason is Reason.VALID


# ---- Sight, shots and areas ----


@dataclass(frozen=True, slots=True)
class Subject:
    """One who looks or is looked at: a body on a surface, or a bare point."""

    unit: str | None
    at: Surface
    is_point: bool
    point: Point


@dataclass(frozen=True, slots=True)
class Obstacle:
    """What a ray meets: `what` is "layer", "panel", "door", "unit", "zone" or None."""

    what: str | None
    name: str | None
    at: Surface
    point: Point


@dataclass(frozen=True, slots=True)
class Look:
    """Grades of sight and cover: see colmap-sight(7). It is false if sight is BLOCKED."""

    sight: Sight
    cover: Cover
    visible: float
    covered: float
    distance: float
    viewer: Subject
    target: Subject
    eye: Point
    aim: Point
    obstacle: Obstacle
    gap: float

    def __bool__(self) -> bool:
        return self.sight is not Sight.BLOCKED


@dataclass(frozen=True, slots=True)
class Glimpse:
    """A surface on which a walker's eye could be seen."""

    at: Surface
    visibility: float
    distance: float


@dataclass(frozen=True, slots=True)
class Grades:
    """As in a Look."""

    sight: Sight
    cover: Cover
    visible: float
    covered: float


@dataclass(frozen=True, slots=True)
class Threat:
    """A unit's look at an enemy, and the enemy's at the unit."""

    outgoing: Grades
    incoming: Grades
    distance: float


@dataclass(frozen=True, slots=True)
class Danger:
    """The threats to one place, by the label of each enemy."""

    reach: Reach
    threats: dict[str, Threat]
    sees: int
    seen_by: int
    cover: Cover


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a flight ends. If it meets nothing, its obstacle's `what` is None."""

    obstacle: Obstacle
    normal: Point
    distance: float


@dataclass(frozen=True, slots=True)
class Pass:
    """Something that a shot goes through, for `inside` metres."""

    hit: Hit
    inside: float


@dataclass(frozen=True, slots=True)
class Shot:
    """A flight, and where a thing that it carried would come to rest: see cm-aim(1)."""

    shooter: Subject
    target: Subject
    eye: Point
    aim: Point
    arc: float
    hit: Hit
    arrives: bool
    rest: Point
    rest_on: Surface
    path: tuple[Point, ...] = field(repr=False)
    through: tuple[Pass, ...]


@dataclass(frozen=True, slots=True)
class UnitInArea:
    """`exposed` is the share of its body that is not shielded."""

    label: str
    at: Surface
    exposed: float
    distance: float
    amount: int


@dataclass(frozen=True, slots=True)
class SurfaceInArea:
    """A surface on which a walker would be caught."""

    at: Surface
    distance: float


@dataclass(frozen=True, slots=True)
class AreaContents:
    """What an area holds. Map.apply() takes its commit, which is None if it has no amount."""

    shape: AreaShape
    origin: Point
    length: float
    units: tuple[UnitInArea, ...]
    surfaces: tuple[SurfaceInArea, ...] = field(repr=False)
    commit: Json


# ---- Meshes ----


@dataclass(frozen=True, slots=True)
class MeshPart:
    """A run of a mesh's indices, in one material; or in several, if that is -1."""

    material: int
    translucent: bool
    first: int
    count: int
