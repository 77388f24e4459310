"""What is installed, how it installs, and its manual."""

import doctest
import enum
import inspect
import os
import re
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

import colmap
from colmap import _native, _records, ffi, lib

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "man/colmap-python.7"
HEADER = re.sub(r"(?s)/\*.*?\*/", "", (ROOT / "lib/include/colmap.h").read_text())


@pytest.fixture
def blocks(shell):
    return lambda mark: shell(
        f"source '{ROOT}/tests/support/transcript.bash'; marked_blocks {mark} '{PAGE}'"
    )


def test_the_manual_prints_what_it_shows(blocks, capsys):
    marked = len(re.findall(r'(?m)^\.\\" (session|blast\.\w+)$', PAGE.read_text()))
    assert PAGE.read_text().count("\n.EX") == marked + 1  # which installs
    program, names = blocks("blast.py"), {}
    assert len(program.splitlines()) <= 10
    exec(program, names)
    assert capsys.readouterr().out == blocks("blast.out")
    session = doctest.DocTestParser().get_doctest(blocks("session"), names, PAGE.name, None, 0)
    failed, tried = doctest.DocTestRunner().run(session)
    assert tried > 30 and not failed


def test_pip_installs_it_from_git(shell, blocks, monkeypatch):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    shell(f"'{sys.executable}' -m venv --system-site-packages --without-pip venv")
    url = f"git+{ROOT.as_uri()}#subdirectory=lib/bindings/python"
    monkeypatch.setenv("CMAKE_ARGS", "-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O0")
    shell(f"venv/bin/python -m pip install --no-index --no-build-isolation '{url}' || exit 2")
    Path("blast.py").write_text(blocks("blast.py"))
    assert shell("venv/bin/python -I blast.py") == blocks("blast.out")


def test_the_wheel_stands_alone(shell):
    [wheel] = Path(os.environ["WHEELS"]).glob("colmap_tactics-*-cp310-abi3-*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {"colmap/py.typed", "colmap/_native.pyi", "colmap/_native.abi3.so"} <= set(names)
    assert (
        shell(f"nm -D --defined-only --format=just-symbols '{_native.__file__}'")
        == "PyInit__native\n"
    )
    needed = shell(f"readelf --dynamic '{_native.__file__}'")
    assert "libc.so" in needed and not re.search(r"libcolmap|libyaml|libz\.", needed)
    for notice, author in ("libyaml", b"Kirill Simonov"), ("zlib", b"Mark Adler"):
        assert author in zipfile.ZipFile(wheel).read(f"colmap/notices/{notice}.txt")
    assert (
        shell("cm-gen --version").split()[-1]
        == colmap.__version__
        == metadata.version("colmap-tactics")
    )


def test_mypy_checks_a_users_program(shell, blocks):
    Path("blast.py").write_text(blocks("blast.py") + "m.route('cy', 3)\nroute.price\n")
    report = shell(f"mypy --strict --python-executable '{sys.executable}' blast.py")
    assert re.findall(r"(?m)^blast.py:(\d+): error", report) == ["11", "12"]


def test_the_low_level_has_the_whole_header():
    names = set(re.findall(r"\bCM_[A-Z0-9_]+\b|\bcm_\w+(?<!_fn)(?=\()", HEADER))
    assert len(names) > 300 and names - set(dir(lib)) == set()
    assert (lib.CM_SLACK, ffi.string(lib.CM_VERSION).decode()) == (0.0001, colmap.__version__)


def test_each_record_follows_its_struct():
    """A value or a member that the header gains must be added to its copy, or named here."""
    differences = {}
    for name, kind in vars(_records).items():
        if name.startswith("_") or getattr(kind, "__module__", None) != _records.__name__:
            continue
        assert name in colmap.__all__
        c_type = ffi.typeof("cm" + re.sub("[A-Z]", r"_\g<0>", name).lower())
        if issubclass(kind, enum.Enum):
            assert {it.value: True for it in kind} == {
                value: c_name.endswith(kind(value).name)
                for value, c_name in c_type.elements.items()
            }
        elif odd := {it.rstrip("_") for it in inspect.get_annotations(kind)} ^ set(
            dict(c_type.fields)
        ):
            differences[name] = odd
    assert differences == {
        "AreaContents": {"commit"},
        "Effect": {"commit"},
        "Finding": {"waived"},
        "Layer": {"reserved"},
        "Route": {"count"},
        "Subject": {"struct_size", "walker"},
    }
