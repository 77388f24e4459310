"""Builds the extension through the library's CMake project, which knows its sources and flags.

CMAKE_ARGS adds to CMake's arguments, such as the options of colmap-build(7).
"""

import os
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

HERE = Path(__file__).resolve().parent
# An sdist carries what it needs of the project in a folder of its own.
ROOT = HERE / "project" if (HERE / "project").is_dir() else HERE.parents[2]
EXAMPLES = ["examples/street", "examples/profiles"]
CONFIGURATION = "RelWithDebInfo"  # as the Makefile optimises


def copy_from_project(folders, destination):
    for folder in folders:
        left_out = shutil.ignore_patterns("bindings", "out", "Makefile")
        shutil.copytree(ROOT / folder, destination / folder, ignore=left_out, dirs_exist_ok=True)


def version():
    header = (ROOT / "lib/include/colmap.h").read_text(encoding="utf-8")
    return re.search(r'#define CM_VERSION "(.*)"', header)[1]


class SourceWithProject(sdist):
    def make_release_tree(self, base_dir, files):
        super().make_release_tree(base_dir, files)
        copy_from_project(["lib", "examples/presets", *EXAMPLES], Path(base_dir, "project"))


class PackageWithExamples(build_py):
    def run(self):
        super().run()
        copy_from_project(EXAMPLES, Path(self.build_lib, "colmap"))


class ExtensionByCMake(build_ext):
    def build_extension(self, ext):
        module = Path(self.get_ext_fullpath(ext.name)).resolve()
        settings = {
            "CMAKE_BUILD_TYPE": CONFIGURATION,
            "COLMAP_ROOT": ROOT.as_posix(),
            "MODULE_NAME": module.name,
            "PYTHON": Path(sys.executable).as_posix(),
            "PYTHON_INCLUDE": Path(sysconfig.get_path("include")).as_posix(),
        }
        arguments = [f"-D{name}={value}" for name, value in settings.items()]
        arguments += shlex.split(os.environ.get("CMAKE_ARGS", ""))
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(os.cpu_count() or 1)
        built = [self.build_temp, "--config", CONFIGURATION]
        shutil.rmtree(module.with_name("notices"), ignore_errors=True)
        self.spawn(["cmake", "-S", str(HERE), "-B", self.build_temp, *arguments])
        self.spawn(["cmake", "--build", *built, "--parallel", jobs])
        self.spawn(["cmake", "--install", *built, "--strip", "--prefix", str(module.parent)])


setup(
    version=version(),
    package_dir={"": "src"},
    packages=["colmap"],
    package_data={"colmap": ["py.typed", "*.pyi"]},
    ext_modules=[Extension("colmap._native", [], py_limited_api=True)],
    cmdclass={
        "build_ext": ExtensionByCMake,
        "build_py": PackageWithExamples,
        "sdist": SourceWithProject,
    },
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
    setup_requires=[] if shutil.which("cmake") else ["cmake>=3.21"],
)
