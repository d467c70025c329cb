"""Say, before anything is installed, if the pinned libraries have no wheels for this Python.

It must run on any Python 3, so it uses nothing new.
"""

import platform
import sys
import sysconfig

OLDEST, NEWEST = (3, 11), (3, 14)


def problem(version, system, machine):
    """What is wrong and what to do, or nothing. `system` is as sysconfig.get_platform() has it."""
    if not OLDEST <= version <= NEWEST:
        have, oldest, newest = (".".join(map(str, each)) for each in (version, OLDEST, NEWEST))
        return (
            f"This is Python {have}, and cardlab's libraries have wheels for {oldest} to {newest}. "
            "Install Python 3.13, then use `make PYTHON=python3.13`, or `py -3.13` on Windows."
        )
    if system == "win-arm64":
        return (
            "cardlab's libraries have no wheels for Windows on Arm. Install the x64 build of "
            "Python 3.13, which Windows runs by emulation, or use Colab as the README says."
        )
    if system.startswith("macosx") and machine == "x86_64":
        return (
            "The pinned numba has no wheel for an Intel Mac, or for an Intel Python on Apple "
            "silicon. Use an arm64 Python if you can. Otherwise take the last numba that has one:\n"
            "  python3 -m venv .venv\n"
            "  .venv/bin/pip install --prefer-binary -e .\n"
            "  .venv/bin/cardlab report"
        )
    return None


if __name__ == "__main__":
    sys.exit(problem(sys.version_info[:2], sysconfig.get_platform(), platform.machine()))
