"""What is said and installed before cardlab first runs."""

import runpy
import tomllib

import pytest

from cardlab.files import NOTEBOOKS

HOME = NOTEBOOKS.parent
problem = runpy.run_path(str(HOME / "tools/check_python.py"))["problem"]


@pytest.mark.parametrize(
    ("python", "advice"),
    [
        (((3, 15), "linux-x86_64", "x86_64"), "PYTHON=python3.13"),
        (((3, 10), "win-amd64", "AMD64"), "py -3.13"),
        (((3, 13), "macosx-10.13-universal2", "x86_64"), "Use Colab"),
        (((3, 15), "macosx-10.13-universal2", "x86_64"), "Use Colab"),  # no other Python would help
        (((3, 13), "win32", "AMD64", False), "64-bit Python"),
        (((3, 13), "linux-aarch64", "aarch64", False), "64-bit Python"),
        (((3, 13), "linux-x86_64", "x86_64", True, ("", "")), "Linux container"),
        (((3, 14), "linux-x86_64", "x86_64", True, ("musl", "1.2.5")), "Linux container"),
        (((3, 13), "linux-x86_64", "x86_64", True, ("glibc", "2.17")), "glibc 2.28"),
        (((3, 13), "linux-ppc64le", "ppc64le"), "x86-64 or Arm"),
        (((3, 13), "win-arm64", "ARM64"), "x64 build"),
    ],
)
def test_a_python_with_no_wheels_is_told_what_to_do(python, advice):
    assert advice in problem(*python)


def test_the_usual_ones_pass():
    assert problem((3, 11), "linux-aarch64", "aarch64") is None
    assert problem((3, 14), "linux-x86_64", "x86_64", True, ("glibc", "2.41")) is None
    assert problem((3, 13), "macosx-10.13-universal2", "arm64") is None
    assert problem((3, 13), "win-amd64", "ARM64") is None  # x64 Python, emulated


def test_a_report_needs_no_test_tools():
    pins = (HOME / "requirements.txt").read_text("utf-8")
    assert [tool for tool in ("playwright", "pytest", "dask") if f"\n{tool}==" in pins] == []


def test_the_oldest_versions_that_are_tested_are_the_floors():
    project = tomllib.loads((HOME / "pyproject.toml").read_text("utf-8"))["project"]
    pins = [line for line in (HOME / ".ci/oldest.txt").read_text("utf-8").split() if "==" in line]
    floors = {each.replace(">=", "==") for each in project["dependencies"]}
    assert len(pins) > 7
    assert set(pins) <= floors
