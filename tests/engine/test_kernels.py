"""A damaged or stale compiled cache costs a recompile and nothing else."""

import importlib
import sys
from pathlib import Path

import pytest

HEAD = "import numpy as np\nfrom cardlab._engine.kernels import kernel\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Write two modules, import them as a new process would, and call `outer.g`."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")

    def call(inner, outer="from inner import f\n@kernel\ndef g(): return f()\n"):
        for name, source in {"inner": inner, "outer": outer}.items():
            (tmp_path / f"{name}.py").write_text(HEAD + source)
            monkeypatch.delitem(sys.modules, name, raising=False)
        importlib.invalidate_caches()
        g = importlib.import_module("outer").g
        return g(), "cached" if g.stats.cache_hits else "compiled"

    return call


def returning(value):
    return f"@kernel\ndef f(): return {value}\n"


def test_an_unchanged_kernel_is_not_compiled_again(run):
    assert [run(returning(1)), run(returning(1))] == [(1, "compiled"), (1, "cached")]


@pytest.mark.parametrize(
    ("inner", "outer"),
    [
        (returning("{}"), "from inner import f\n@kernel\ndef g(): return f()"),
        (returning("{}"), "import inner\n@kernel\ndef g(): return inner.f()"),
        ("MOST = {}", "from inner import MOST\n@kernel\ndef g(): return MOST"),
        ("MOST = {}", "import inner\n@kernel\ndef g(): return max([inner.MOST for _ in 'a'])"),
        (
            "ROW = np.full(5000, 7); ROW[99] = {}",
            "from inner import ROW\n@kernel\ndef g(): return ROW[99]",
        ),
        ("@kernel\ndef f(n={}): return n", "from inner import f\n@kernel\ndef g(): return f()"),
    ],
)
def test_a_change_in_another_file_is_noticed(inner, outer, run, tmp_path):
    assert [run(inner.format(value), outer)[0] for value in (1, 2)] == [1, 2]
    assert len(list(tmp_path.rglob("outer*.nbc"))) == 1  # the stale file has gone


@pytest.mark.parametrize(
    "damage",
    [lambda whole: b"", lambda whole: whole[:500], lambda whole: whole[:900] + b"??" + whole[902:]],
)
def test_a_damaged_file_is_replaced(damage, run, tmp_path):
    run(returning(1))
    for path in tmp_path.rglob("*.nb?"):
        path.write_bytes(damage(path.read_bytes()))
    assert [run(returning(1)), run(returning(1))] == [(1, "compiled"), (1, "cached")]


def test_a_failed_write_neither_stops_the_call_nor_revives_old_code(run, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    run(returning(1))
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", full)
        assert run(returning(2)) == (2, "compiled")
    assert run(returning(2)) == (2, "compiled")
