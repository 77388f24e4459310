"""Each test runs in an empty folder, on the installed package, with the tools on PATH."""

import subprocess

import pytest

import colmap


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shell():
    """Runs a command line and gives what it prints. A tool's "no" is no failure."""

    def run(command):
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True
        )
        assert done.returncode == 0 or (done.returncode == 1 and done.stdout), done.stderr
        return done.stdout

    return run


@pytest.fixture
def street():
    """It is also saved as street.cmap."""
    m = colmap.Map.generate(26, 20, flat=3)
    m.stamp(colmap.EXAMPLES / "street/street.yaml")
    m.save("street.cmap")
    return m


@pytest.fixture
def arena():
    """Flat stone 1 m high, and a brick wall 1.25 m high between a scout and a guard."""
    m = colmap.Map.generate(48, 12, flat=1)
    wall = {"type": "brick", "bottom": 1, "top": 2.25}
    m.apply(
        [
            {"kind": "set_layer", "region": (12, 3, 1, 5), "layer": wall},
            {"kind": "place_unit", "unit": "scout", "team": "red", "at": (2, 5), "hp": 10},
            {"kind": "place_unit", "unit": "guard", "team": "blue", "at": (13, 5), "hp": 100},
        ]
    )
    return m


def pytest_terminal_summary(terminalreporter):
    """The totals, as tests/run gives them."""
    passed, failed, broken = (
        len(terminalreporter.stats.get(key, ())) for key in ("passed", "failed", "error")
    )
    terminalreporter.write_line(f"{passed} passed, {failed + broken} failed")
