"""Answers that can be worked out, on flat ground."""

import math
import pickle

import numpy as np
import pytest

import colmap
from colmap import Cover, EffectKind, Map, Reason, Surface


def test_routes(arena):
    assert arena.route("scout", (5, 9)).cost == pytest.approx(3 * math.sqrt(2) + 1)
    assert arena.route("scout", (5, 9), profile={"neighbours": 4}).cost == 7
    assert len(arena.range("scout", 2)) == 13  # the start, 8 neighbours and 4 two steps off
    dear = arena.route("scout", (5, 5), allowance=2.5)
    assert not dear and (dear.reason, dear.cost) == (Reason.INSUFFICIENT_MOVEMENT, 3)


def test_no_way_has_no_finite_cost(arena):
    for goal, reason in ((12, 5), Reason.BLOCKED_PATH), ((13, 5), Reason.COLLISION):
        route = arena.route("scout", goal)
        assert (route.reason, route.cost, route.distance) == (reason, math.inf, math.inf)
        assert route.waypoints[0].at == (2, 5, 0)
        assert arena.routes((2, 5), goal, unit="scout") == (reason, math.inf, math.inf)


def test_every_way_to_give_a_place(arena):
    places = [
        "scout",
        "2,5",
        "2,5@1",
        (2, 5),
        [2, 5],
        np.array([2, 5]),
        Surface(2, 5),
        arena.units["scout"],
    ]
    assert {arena.locate(place) for place in places} == {Surface(2, 5, 0)}
    assert arena.look((0.5, 5, 0.5), np.array([3.5, 9, 0.5])).distance == 5
    with pytest.raises(colmap.InvalidError, match="is a point in space"):
        arena.route((2, 5, 0), "guard")


def test_a_turn(arena):
    start = arena.hash
    assert arena.propose("scout", (20, 5), 6).reason is Reason.INSUFFICIENT_MOVEMENT
    assert arena.propose("scout", (6, 5), "7in").reason is Reason.RULE_PENDING
    step = arena.apply(arena.propose("scout", (6, 5), 6).commit)
    assert step and not any(effect.remesh for effect in step)
    assert arena.look("scout", "guard").cover is Cover.HEAVY
    blast = arena.apply("{kind: apply_damage, at: '11,5', radius: 2, amount: 80, element: blast}")
    assert [(it.name, it.amount) for it in blast if it.kind is EffectKind.HURT] == [("guard", 80)]
    assert {c for it in blast if it.remesh for c in arena.mesh_chunks(it.region)} == {(0, 0)}
    assert arena.look("scout", "guard").cover is Cover.NONE
    arena.undo()
    arena.undo()
    assert arena.hash == start
    arena.redo()
    assert arena.units["scout"].at == colmap.Position(6, 5, 1)


def test_values_reach_a_commit_unchanged(arena):
    label = 'a "b" #{c} \N{SNOWMAN}'
    data = {"b": [1, 0.1, None, True, "true", "1"], "kind": 3, "a": {}}
    at = Surface(np.int64(4), 4, 0)
    hidden = colmap.Detection.HIDDEN
    arena.apply(
        {
            "Kind": "place_unit",
            "unit": label,
            "at": at,
            "hp": np.int8(7),
            "team": None,
            "data": data,
            "detection": hidden,
        }
    )
    unit = arena.units[label]
    assert (unit.data, unit.hp, unit.team, unit.detection) == (data, 7, None, hidden)
    assert label not in arena.known_to("red").units
    assert arena.route((4, 3), (4, 5), as_team="red").cost == 2 < arena.route((4, 3), (4, 5)).cost
    arena.apply({"kind": "remove_token", "token": unit})
    assert label not in arena.tokens


def test_fog_remembers(arena):
    arena.apply({"kind": "set_rules", "detection": "sight"})
    assert "guard" in arena.known_to("red").units
    arena.apply(
        {
            "kind": "set_layer",
            "region": (8, 0, 1, 12),
            "layer": {"type": "stone", "bottom": 1, "top": 9},
        }
    )
    red = arena.known_to("red")
    assert "guard" not in red.units and arena.last_seen("red")["guard"].at.x == 13
    assert red.awareness((10, 5)) is colmap.Awareness.REMEMBERED


def test_records(arena):
    square = [(0, 0), (2, 0), (2, 2), (0, 2)]
    arena.apply(
        [
            {"kind": "set_zone", "name": "smoke", "type": "SMOKE", "polygon": square},
            {"kind": "set_light", "name": "torch", "unit": "scout", "radius": 4},
            {"kind": "set_spawn", "at": (1, 1), "label": "gate"},
            {"kind": "apply_status", "unit": "guard", "status": "prone"},
            {"kind": "wait", "ticks": 3},
        ]
    )
    assert arena.zones["smoke"].polygon == tuple(square)
    assert (arena.lights["torch"].unit, arena.spawns[0].label, arena.tick) == ("scout", "gate", 3)
    assert arena.units["guard"].statuses == (colmap.TokenStatus("prone", 0),)
    assert arena.column(12, 3)[1].top == (2.25,) * 4 and arena.column(-1, 0) == ()
    assert arena.material("brick").weak_to == ("blast",)
    assert arena.crop((12, 3, 2, 1)).heights().tolist() == [[2.25, 1]]


def test_panels_doors_and_links(street):
    assert {it.material.name for it in street.pieces((1, 3, 1, 1))} == {"stucco"}
    assert street.apertures["gate"].line == colmap.Line((20, 8), (21, 8))
    assert street.mesh_door("gate").origin == (20 * 1.5, 3, 8 * 1.5)
    assert street.links["ladder"].to == colmap.Position(17, 4, 9.25)


def test_heights(arena):
    expected = np.ones((12, 48))
    expected[3:8, 12] = 2.25
    assert np.array_equal(arena.heights(), expected)
    assert np.array_equal(np.isnan(arena.heights(1)), expected == 1)
    land = np.full((4, 6), 5.0)
    land[1, 4] = np.nan
    assert np.array_equal(Map.generate(heights=land.T).heights(), land.T, equal_nan=True)


def test_a_mesh_encloses_its_volume(arena):
    meshes = [arena.mesh(*chunk) for chunk in arena.mesh_chunks()]
    corners = np.concatenate([it.positions[it.triangles] for it in meshes]).astype(float)
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(48 * 12 + 5 * 1.25)
    for mesh in meshes:
        assert np.allclose(np.linalg.norm(mesh.normals, axis=1), 1)
        assert (mesh.colours[:, 3] == 1).all() and mesh.uv.shape == (len(mesh.positions), 2)
        assert sum(part.count for part in mesh.parts) == mesh.triangles.size
    assert arena.mesh(0, 0, bottom=5).triangles.shape == (0, 3)


def test_arrays_of_any_layout(arena):
    ends = np.array([[20, 2, 5], [20, 4, 5], [5, 2, 5]])
    unaligned = np.frombuffer(b"-" + ends.astype(float).tobytes(), offset=1).reshape(3, 3)
    spaced = np.repeat(ends.astype(float), 2, axis=1)[:, ::2]
    for to in ends, ends.astype(">f4"), np.asfortranarray(ends, float), unaligned, spaced:
        assert arena.rays((1, 2, 5), to).tolist() == [0, 1, 1]
    assert arena.rays(ends[:, None], ends).shape == (3, 3)
    assert arena.rays([], []).shape == arena.routes([], []).cost.shape == (0,)
    assert arena.routes([Surface(0, 0, 0)], np.array([[3, 0], [0, 2]], np.uint8)).cost.tolist() == [
        3,
        2,
    ]


def test_errors_have_the_librarys_status_and_message(arena):
    before = arena.hash
    with pytest.raises(colmap.RefusedError, match="guard") as refusal:
        arena.apply([{"kind": "wait"}, {"kind": "place_unit", "unit": "spy", "at": "guard"}])
    again = pickle.loads(pickle.dumps(refusal.value))
    assert (again.reason, str(again)) == (Reason.COLLISION, str(refusal.value))
    with pytest.raises(colmap.InvalidError, match=r"^unknown key 'tcks' in wait .*'ticks'"):
        arena.apply({"kind": "wait", "tcks": 1})
    with pytest.raises(colmap.InvalidError, match=r"commit 2: 'ticks' must be"):
        arena.apply([{"kind": "wait"}, {"ticks": "x", "kind": "wait"}])
    with pytest.raises(colmap.RefusedError, match="nothing to redo"):
        arena.redo()
    with pytest.raises(colmap.FileError, match=r"missing\.yaml"):
        arena.stamp({"templates": [{"file": "missing.yaml", "at": (0, 0)}]})
    with pytest.raises(colmap.FileError, match=r"missing\.yaml"):
        Map.generate(recipe="missing.yaml")
    with pytest.raises(colmap.LimitError):
        Map.generate(65535, 65535)
    with pytest.raises(colmap.InvalidError, match=r"^ray 1: "):
        arena.rays((1, 2, 1), [(2, 2, 2), (np.nan, 2, 2)])
    with pytest.raises(colmap.InvalidError, match=r"street\.yaml: "):
        Map.load(colmap.EXAMPLES / "street/street.yaml")
    assert arena.hash == before


def test_a_remark_is_a_warning(arena):
    with pytest.warns(colmap.Notice, match="Red") as heard:
        arena.apply({"kind": "place_unit", "unit": "spy", "at": (0, 0), "team": "Red"})
    assert heard[0].filename == __file__
