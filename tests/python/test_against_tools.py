"""The package gives what the tools give."""

import json
import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

import colmap
from colmap import EXAMPLES, Map, Surface


@pytest.fixture
def ask(street, shell):
    """The lines of JSON that a tool gives about the street."""
    return lambda command: [
        json.loads(line) for line in shell(f"{command} --json -m street.cmap").splitlines()
    ]


def surface(answer):
    return Surface(answer["x"], answer["z"], answer["layer"])


def pixels_of(png):
    """Reads a PNG of 8-bit RGB, whose rows have any of the five filters."""
    width, height, depth, colour = struct.unpack_from(">IIBB", png, 16)
    assert (png[:8], depth, colour) == (b"\x89PNG\r\n\x1a\n", 8, 2)
    at, data = 8, b""
    while at < len(png):
        (size,) = struct.unpack_from(">I", png, at)
        chunk = png[at + 4 : at + 8 + size]
        assert struct.unpack_from(">I", png, at + 8 + size) == (zlib.crc32(chunk),)
        data += chunk[4:] if chunk.startswith(b"IDAT") else b""
        at += size + 12
    rows = [[0] * (3 * width + 3)]
    for kind, *line in np.frombuffer(zlib.decompress(data), np.uint8).reshape(height, -1).tolist():
        row = [0, 0, 0]
        for i, byte in enumerate(line):
            left, up, corner = row[i], rows[-1][i + 3], rows[-1][i]
            paeth = min(left, up, corner, key=lambda it, guess=left + up - corner: abs(guess - it))
            row.append((byte + (0, left, up, (left + up) // 2, paeth)[kind]) % 256)
        rows.append(row)
    return np.array(rows)[1:, 3:].reshape(height, width, 3)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("", {}),
        (
            "--size 9x7 --flat 2.5 --vertical-bounds 30",
            dict(width=9, height=7, flat=2.5, vertical_bounds=30),
        ),
        ("--preset dungeon --seed 7", dict(preset="dungeon", seed=7, jobs=2)),
        ("recipe.yaml", dict(recipe="recipe.yaml")),
        ("recipe.yaml", dict(recipe={"size": "20x20", "relief": {"height": np.int8(3)}})),
    ],
)
def test_generation(shell, options, keywords):
    Path("recipe.yaml").write_text("{size: 20x20, relief: {height: 3}}")
    shell(f"cm-gen {options} -o made.cmap")
    assert Map.generate(**keywords).to_bytes() == Path("made.cmap").read_bytes()


def test_stamps(street, shell):
    made = shell(
        f"cm-gen --size 26x20 --flat 3 | cm-stamp '{EXAMPLES}/street/street.yaml' | cm-dump --hash"
    )
    assert int(made, 16) == street.hash
    car = EXAMPLES / "street/car.yaml"
    made = shell(
        f"cm-stamp -m street.cmap '{car}' --at 2,18 --rot 2 --mirror --seat follow | cm-dump --hash"
    )
    street.stamp(car, (2, 18), rot=2, mirror=True, seat="follow")
    assert int(made, 16) == street.hash


def test_files_and_text(street, shell):
    street.save("street.cmap.gz")
    assert int(shell("gzip -dc street.cmap.gz | cm-dump --hash"), 16) == street.hash
    assert Map.load("street.cmap.gz").hash == street.hash
    assert street.view() == shell("cm-dump street.cmap")
    assert street.dump() == json.loads(shell("cm-dump street.cmap --format json"))


def test_a_commit_and_its_effects(street, shell):
    blast = {"kind": "apply_damage", "at": "13,4@6.25", "radius": 3, "amount": 250}
    made = shell(
        f"cm-commit -m street.cmap -e '{json.dumps(blast)}' --report told | cm-dump --hash"
    )
    told = [json.loads(line) for line in Path("told").read_text().splitlines()]
    effects = street.apply(blast)
    assert street.hash == int(made, 16)
    assert len(effects) > 20
    assert [(str(it.kind).lower(), it.name, it.detail) for it in effects] == [
        (it["effect"], it.get("name"), it.get("detail")) for it in told
    ]


@pytest.mark.parametrize(
    ("ends", "options", "keywords"),
    [
        (("cy", "upstairs"), "", {}),
        (("ada=0,9", "17,4"), "--as blue", dict(as_team="blue")),
        (
            ("park", "21,3^9"),
            f"--profile '{EXAMPLES}/profiles/drone.yaml'",
            dict(profile=EXAMPLES / "profiles/drone.yaml"),
        ),
    ],
)
def test_routes(street, ask, ends, options, keywords):
    [answer] = ask(f"cm-path --from {ends[0]} --to {ends[1]} {options}")
    route = street.route(*ends, **keywords)
    assert route and (route.cost, route.distance) == (answer["cost"], answer["distance"])
    assert [(*it.at[:2], it.y, it.cost, it.link) for it in route.waypoints] == [
        (it["x"], it["z"], it["y"], it["cost"], it.get("link")) for it in answer["waypoints"]
    ]


def test_ranges_and_threats(street, ask):
    answers = ask("cm-path --from ben --range --allowance 20ft")
    places = street.range("ben", "20ft")
    assert [(it.at, it.cost) for it in places] == [(surface(it), it["cost"]) for it in answers]
    Path("range").write_text("".join(json.dumps(it) + "\n" for it in answers))
    dangers = street.threats("ben", places)
    assert [(it.sees, it.seen_by) for it in dangers] == [
        (it["sees"], it["seen_by"]) for it in ask("cm-los --threats range --unit ben")
    ]
    here = next(it for it in dangers if it.reach.cost == 0)
    assert here.threats["sal"].incoming.visible == street.look("sal", "ben").visible > 0


def test_verdicts(street, ask):
    [answer] = ask("cm-path --from ada --via 12,14 --to 3,16 --allowance 30m")
    verdict = street.judge("ada", (3, 16), 30, via=[(12, 14)])
    assert not verdict and verdict.commit is None
    assert (str(verdict.reason), verdict.message) == (answer["verdict"], answer["message"])


def test_looks_and_fields(street, ask):
    [answer] = ask("cm-los --from ada --to sal --peek")
    look = street.look("ada", "sal", peek=True)
    for key in "sight", "cover":
        assert str(getattr(look, key)) == answer[key]
    assert (look.visible, look.covered, look.gap) == (
        answer["visible"],
        answer["covered"],
        answer["gap"],
    )
    assert look.obstacle.name == answer["obstacle"]["name"]
    seen = [surface(it) for it in ask("cm-los --from tor --fov --radius 12m") if "layer" in it]
    assert [it.at for it in street.field("tor", 12)] == seen
    assert len(street.seen("red")) == len(ask("cm-los --fov --team red"))


def test_shots_and_areas(street, ask, shell):
    shot_answer, area_answer = ask("cm-aim --from ben --to 22,6 --arc 3 --sphere 4")
    shot = street.shot("ben", (22, 6), arc=3)
    assert [it._asdict() for it in shot.path] == shot_answer["path"]
    area = street.area(shot.rest, 4)
    assert (
        [it.label for it in area.units] == [it["label"] for it in area_answer["units"]] == ["sal"]
    )
    assert [it.at for it in area.surfaces] == [surface(it) for it in area_answer["surfaces"]]
    emitted = shell(
        "cm-aim street.cmap --from ada --to cy --cone 12m,40 --amount 9 --falloff linear --emit"
    )
    cone = street.area("cy", "12m", shape="cone", from_="ada", degrees=40, amount=9, fades=True)
    assert cone.commit == json.loads(emitted)


def test_batches(street, shell):
    random = np.random.default_rng(1)
    points = random.uniform((0, 3, 0), (26, 10, 20), (2, 500, 3)).round(2)
    columns = random.integers(0, (26, 20), (2, 1100, 2))
    for name, ends in ("rays", points), ("routes", columns):
        pairs = zip(
            *([",".join(map(str, row)) for row in end] for end in ends.tolist()), strict=True
        )
        Path(name).write_text("".join(f"{a} {b}\n" for a, b in pairs))
    answers = shell("cm-los street.cmap --batch rays --json").splitlines()
    assert street.rays(*points).tolist() == [json.loads(it)["visible"] for it in answers]
    answers = shell("cm-path street.cmap --batch routes --json || true").splitlines()
    answers = [json.loads(it) for it in answers]
    costs = [np.inf if it["cost"] is None else it["cost"] for it in answers]
    found = street.routes(*columns)
    assert [colmap.Reason(it).name for it in found.reason] == [it["verdict"] for it in answers]
    assert found.cost == pytest.approx(costs, abs=1e-5)
    assert len(set(found.reason)) > 2


def test_a_teams_map(street, shell):
    street.apply("{kind: set_rules, detection: sight}")
    street.save("fog.cmap")
    assert (
        street.known_to("blue").hash
        == int(shell("cm-dump fog.cmap --as blue --hash"), 16)
        != street.hash
    )


def test_findings(street, shell):
    street.apply({"kind": "apply_damage", "at": (7, 4), "radius": 1.5, "amount": 400})
    street.save("pit.cmap")
    answers = [json.loads(it)["message"] for it in shell("cm-check pit.cmap --json").splitlines()]
    assert [it.message for it in street.check()] == answers != []


def test_meshes(shell):
    shell("cm-gen --size 30x30 -o hills.cmap")
    m = Map.load("hills.cmap")
    text = shell("cm-mesh hills.cmap --format obj")
    meshes = [m.mesh(*chunk) for chunk in m.mesh_chunks()]
    assert sum(len(it.triangles) for it in meshes) == len(re.findall("(?m)^f ", text))
    theirs = np.array(re.findall(r"(?m)^v (\S+) (\S+) (\S+)", text), np.float32)
    ours = np.concatenate([it.positions for it in meshes])
    assert np.array_equal(np.unique(ours, axis=0), np.unique(theirs, axis=0))


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("--from 200 --pitch 50 --below 5", dict(bearing=200, pitch=50, below=5)),
        ("--plan --region 4,2,12,12", dict(kind="plan", region=(4, 2, 12, 12))),
    ],
)
def test_pictures(street, shell, options, keywords):
    shell("cm-path street.cmap --from ada --range --allowance 5m --json >marks")
    shell("cm-path street.cmap --from cy --to upstairs --json >>marks")
    shell(f"cm-render street.cmap --overlay marks --size 200 --bare {options} -o theirs.png")
    marks = dict(route=street.route("cy", "upstairs"), range=street.range("ada", 5))
    image = street.render(width=200, bare=True, **marks, **keywords)
    assert np.array_equal(image.pixels, pixels_of(Path("theirs.png").read_bytes()))
    assert np.array_equal(image.pixels, pixels_of(image._repr_png_()))


def test_a_notebook_shows_the_default_picture(street, shell):
    shell("cm-render street.cmap -o theirs.png")
    assert (
        street._repr_png_()[:26] == Path("theirs.png").read_bytes()[:26]
    )  # up to its size and kind
