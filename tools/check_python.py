"""Say, before anything is installed, if the pinned libraries have no wheels for this Python.

It must run on any Python 3, so it uses nothing new. After a change to the pins, check a system with
`uv pip compile --only-binary :all: --python-version V --python-platform P requirements.txt`.
"""

import platform
import sys
import sysconfig

OLDEST, NEWEST = (3, 11), (3, 14)
OLDEST_GLIBC = (2, 28)
ELSEWHERE = "Use Colab as the README says, or a Linux container such as Docker's python:3.13."


def problem(version, system, machine, is_64_bit=True, libc=("glibc", "2.28")):
    """What is wrong and what to do, or nothing. `system` is as sysconfig.get_platform() has it."""
    if system.startswith("macosx") and machine != "arm64":
        return (
            "cardlab's libraries have no wheels for an Intel Python on a Mac. On Apple silicon, "
            f"install an arm64 Python 3.13. On an Intel Mac, none will do. {ELSEWHERE}"
        )
    if not is_64_bit or system == "win-arm64":
        return (
            "cardlab's libraries have no wheels for a 32-bit Python, or for Arm's on Windows. "
            "Install a 64-bit Python 3.13: on Windows the x64 build, which runs on Arm too."
        )
    if system.startswith("linux") and not _is_manylinux(machine, *libc):
        return (
            "cardlab's libraries have wheels for Linux only on x86-64 or Arm, with glibc 2.28 or "
            f"later, and so not for Alpine's musl. {ELSEWHERE}"
        )
    if not OLDEST <= version <= NEWEST:
        have, oldest, newest = (".".join(map(str, each)) for each in (version, OLDEST, NEWEST))
        return (
            f"This is Python {have}, and cardlab's libraries have wheels for {oldest} to {newest}. "
            "Install Python 3.13, then use `make PYTHON=python3.13`, or `py -3.13` on Windows."
        )
    return None


def _is_manylinux(machine, libc, release):
    if machine not in ("x86_64", "aarch64") or libc != "glibc":
        return False
    return tuple(map(int, release.split(".")[:2])) >= OLDEST_GLIBC


if __name__ == "__main__":
    this = sysconfig.get_platform(), platform.machine(), sys.maxsize > 2**32, platform.libc_ver()
    sys.exit(problem(sys.version_info[:2], *this))
