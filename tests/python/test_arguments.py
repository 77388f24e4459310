"""What a caller may pass: each argument is understood, or refused by its name."""

import json
import math
import warnings

import numpy as np
import pytest

import colmap
from colmap import Awareness, InvalidError, Map, Point, Position, Reason, Surface, ffi, lib

CAR = colmap.EXAMPLES / "street/car.yaml"


@pytest.fixture
def fog(street):
    """Blue does not see rex."""
    street.apply({"kind": "set_rules", "detection": "sight"})
    assert "rex" not in street.known_to("blue").units
    return street


@pytest.mark.parametrize("nest", [lambda it: it, lambda it: [(1, 1, 0), it], lambda it: [[it]]])
def test_batches_tell_points_from_surfaces(arena, nest):
    with pytest.raises(TypeError, match="to: a Surface is not a point"):
        arena.rays(Point(1, 2, 1), nest(arena.locate("guard")))
    with pytest.raises(TypeError, match="from_: a Point is not a surface"):
        arena.routes(nest(Point(1, 2, 0)), Surface(1, 1))
    assert np.all(arena.rays(Point(1, 2, 1), nest(Point(3, 2, 1))) == 1)
    assert np.all(arena.routes(Surface(1, 2), nest(Surface(1, 1))).cost == 1)


@pytest.mark.parametrize(
    ("name", "ask"),
    [
        ("allowance", lambda m, it: m.propose("scout", (4, 5), it)),
        ("allowance", lambda m, it: m.judge("scout", (4, 5), it)),
        ("allowance", lambda m, it: m.route("scout", (4, 5), allowance=it)),
        ("allowance", lambda m, it: m.range("scout", it)),
        ("length", lambda m, it: m.area("scout", it)),
        ("radius", lambda m, it: m.field("scout", it)),
        ("at", lambda m, it: m.stamp(CAR, (it, 1))),
        ("via", lambda m, it: m.judge("scout", (4, 5), 9, via=[it])),
        ("to", lambda m, it: m.propose("scout", it, 9)),
        ("target", lambda m, it: m.look("scout", it)),
        ("viewer", lambda m, it: m.look((1, it, 1), "scout")),
        ("unit", lambda m, it: m.threats(it, [])),
        ("places", lambda m, it: m.threats("scout", [it])),
        ("range", lambda m, it: m.render(range=[it])),
        ("region", lambda m, it: m.crop((0, 0, it, 1))),
        ("z", lambda m, it: m.column(1, it)),
        ("x", lambda m, it: m.mesh(it, 0)),
        ("layer", lambda m, it: m.heights(it)),
        ("team", lambda m, it: m.known_to(it)),
    ],
)
@pytest.mark.parametrize("value", [None, b"12"])
def test_a_wrong_type_is_refused_by_name(arena, name, ask, value):
    with pytest.raises(TypeError, match=f"^{name}: "):
        ask(arena, value)


def test_a_position_is_a_place(arena):
    roof = {"type": "stone", "bottom": 4, "top": 5}
    arena.apply({"kind": "set_layer", "region": (2, 5, 1, 1), "layer": roof}, no_collapse=True)
    under = arena.units["scout"].at
    assert arena.locate(under) == Surface(2, 5, 0) != arena.locate((2, 5))
    assert arena.route((5, 5), Position(8, 5, 1)).cost == 3
    assert not arena.look(under, "guard").viewer.is_point
    assert arena.propose("scout", Position(4, 5, 1), 9).route.cost == 2
    bat = {"kind": "place_unit", "unit": "bat", "fly": {"hover": True}}
    arena.apply(bat | {"at": Position(6, 6, 4)})
    assert arena.units["bat"].at == Position(6, 6, 4)
    assert arena.locate(arena.units["bat"].at) == arena.locate("6,6^4")
    arena.apply({"kind": "drop_object", "object": "key", "at": under})
    assert arena.tokens["key"].at == under


def test_a_colour_may_be_a_number(arena):
    arena.apply({"kind": "set_material", "name": "slate", "hp": 9, "colour": 0x0012AB})
    assert arena.material("slate").colour == 0x0012AB
    with pytest.raises(InvalidError, match="colour"):
        arena.apply({"kind": "set_material", "name": "slate", "colour": 1 << 24})


@pytest.mark.parametrize(
    "data",
    [
        {"id": 2**53, "less": -(10**15), "colour": 255, "commits": [{"a": 1, "kind": 2}]},
        {"id": 2**53 + 1, "more": -(10**30)},
        [1.0, 1, -0.0, 0.1, 1e22, 1e-7, 5e-324, '\U0001f600\x7f"'],
        [colmap.Cover.HEAVY, Surface(1, 2, 3), "1.0"],
        1.0,
    ],
)
def test_data_comes_back_as_it_went_in(arena, data):
    commit = {"kind": "batch", "commits": [{"kind": "drop_object", "object": "o", "at": (1, 1)}]}
    commit["commits"][0]["data"] = data
    by_text = arena.clone()
    by_text.apply(json.dumps(commit))
    arena.apply(commit)
    assert json.dumps(arena.tokens["o"].data) == json.dumps(data)
    assert arena.hash == by_text.hash


def test_data_that_json_lacks_is_refused(arena):
    drop = {"kind": "drop_object", "object": "o", "at": (1, 1)}
    with pytest.raises(TypeError, match=r"^data: the key 1: "):
        arena.apply(drop | {"data": {1: 2}})
    with pytest.raises(InvalidError, match=r"^data\.a: must be a finite"):
        arena.apply(drop | {"data": {"a": math.inf}})


def test_a_record_with_a_kind_is_no_commit(arena):
    token = {"label": "new", "kind": colmap.TokenKind.UNIT, "x": 1, "z": 1, "y": 1, "hp": 3}
    token["walker"] = {"size": 1}
    restore = {"kind": "restore", "records": [{"token": token}]}
    with pytest.raises(InvalidError, match="nested commit 2"):
        arena.apply([restore, {"kind": "wait", "tocks": 1}])
    arena.apply(restore)
    assert arena.units["new"].at == Position(1, 1, 1)


def test_a_remark_never_fails_a_commit(arena):
    with warnings.catch_warnings(record=True) as shown:
        warnings.simplefilter("error")
        effects = arena.apply({"kind": "place_unit", "unit": "q", "at": (1, 9), "team": "Blue"})
    assert effects and "q" in arena.units
    assert [(it.category, it.filename) for it in shown] == [(colmap.Notice, __file__)]


def test_any_length_may_be_text(street):
    assert street.field("cy", "3") == street.field("cy", "2tiles") == street.field("cy", 3)
    assert street.field("cy", "unlimited") == street.field("cy")
    assert street.render(below="5m", width=64).to_png() == street.render(below=5, width=64).to_png()
    cut = street.mesh(0, 0, bottom="1m", top="5m").positions
    assert np.array_equal(cut, street.mesh(0, 0, bottom=1, top=5).positions)
    assert Map.generate(2, 2, flat="3m").hash == Map.generate(2, 2, flat=3).hash
    with pytest.raises(InvalidError, match=r"^arc .*auto.*'high'"):
        street.shot("cy", "sal", arc="high")
    with pytest.raises(InvalidError, match=r"^radius: .*'far'"):
        street.field("cy", "far")


def test_pictures_take_verdicts_and_fields(arena):
    def drawn(**marks):
        return arena.render("plan", width=192, **marks).to_png()

    verdict = arena.propose("scout", (8, 5), 9)
    assert drawn(route=verdict) == drawn(route=verdict.route) != drawn()
    assert drawn(range=arena.field("scout", 3)) != drawn()
    with pytest.raises(InvalidError, match=r"x\.jpg: .*\.png"):
        arena.render(width=64).save("x.jpg")


def test_threats_and_stamps_take_places(arena):
    [here] = [it for it in arena.range("scout", 3) if it.at == Surface(3, 5, 0)]
    first, *others = arena.threats("scout", [here, (3, 5), "3,5", Position(3, 5, 1)])
    assert [it.threats for it in others] == [first.threats] * 3 and "guard" in first.threats
    hashes = set()
    for at in (20, 2), "20,2", "20,2@1", Surface(20, 2, 0), Position(20, 2, 1):
        m = arena.clone()
        m.stamp(CAR, at)
        hashes.add(m.hash)
    assert len(hashes) == 1 and arena.hash not in hashes


def test_a_look_is_false_if_blocked(arena):
    assert arena.look("scout", "guard") and not arena.look((11, 1.5, 5), (14, 1.5, 5))


def test_heights_given_are_heights_got():
    peaks = [[1, 9.25, 2], [5, 1.125, 40]]
    assert Map.generate(heights=peaks).heights().tolist() == peaks
    assert Map.generate(heights=peaks, recipe={"relief": {}}).heights().max() < 40
    for height, words in (0, "must be above 0"), (300, r"vertical_bounds \(256\)"):
        with pytest.raises(colmap.Error, match=f"^heights: .*{words}$"):
            Map.generate(heights=np.full((3, 3), height))


def test_a_route_far_past_its_allowance_does_not_arrive():
    for cost in 3, math.inf:
        route = ffi.new("cm_route *", (Reason.INSUFFICIENT_MOVEMENT, cost))
        assert lib.route_arrives(route) == (cost == 3)


def test_what_a_team_never_saw_is_unseen(fog):
    blue = fog.known_to("blue")
    for place in (3, 3), "3,3@3", Surface(3, 3, 1), Position(3, 3, 3):
        assert blue.awareness(place) is Awareness.UNSEEN
    for place in (26, 3), "rex":
        with pytest.raises(InvalidError):
            blue.awareness(place)


WITH_A_LABEL = [
    lambda m, it, **team: m.route(it, (1, 9), **team),
    lambda m, it, **team: m.route((1, 9), it, **team),
    lambda m, it, **team: m.route(f"{it}=1,9", (2, 9), **team),
    lambda m, it, **team: m.routes((1, 9), (2, 9), unit=it, **team),
    lambda m, it, **team: m.range(it, 3, **team),
    lambda m, it, **team: m.judge(it, (1, 9), 3, **team),
    lambda m, it, **team: m.judge((1, 9), (2, 9), 3, via=[it], **team),
    lambda m, it, **team: m.propose((1, 9), it, 3, **team),
    lambda m, it, **team: m.look((1, 9), it, **team),
    lambda m, it, **team: m.field(it, 3, **team),
    lambda m, it, **team: m.threats(it, [(1, 9)], **team),
    lambda m, it, **team: m.threats("ada", [it], **team),
    lambda m, it, **team: m.threats("ada", [(1, 9)], enemies=it, **team),
    lambda m, it, **team: m.shot((1, 9), it, **team),
    lambda m, it, **team: m.area(it, 3, **team),
    lambda m, it, **team: m.area((1, 9), 3, shape="cone", from_=it, **team),
]


@pytest.mark.parametrize("ask", WITH_A_LABEL)
def test_a_hidden_unit_is_like_one_that_is_not_there(fog, ask):
    messages = set()
    for label in "rex", "qqq":
        with pytest.raises(InvalidError) as failure:
            ask(fog, label, as_team="blue")
        messages.add(str(failure.value).replace(label, ""))
    assert len(messages) == 1


@pytest.mark.parametrize("ask", WITH_A_LABEL)
def test_a_misspelt_team_is_blamed(fog, ask):
    with pytest.raises(InvalidError, match="Blue"):
        ask(fog, "cy", as_team="Blue")
