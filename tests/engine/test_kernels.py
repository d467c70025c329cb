"""A damaged or stale compiled cache costs a recompile and nothing else."""

import importlib
import sys
from pathlib import Path

import pytest
from numba.core.caching import Cache
from numba.core.cpu import CPUTargetOptions
from numba.core.errors import TypingError

from cardlab._engine import cache, kernels

HEAD = "import numpy as np\nfrom tiny.engine.kernels import inner, kernel\n"
OUTER = "from tiny.inner import f\n@kernel\ndef g(): return f()\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Write a package around a copy of the engine, import it afresh, and call `outer.g`."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    (tmp_path / "tiny/engine").mkdir(parents=True)
    for file in map(Path, (kernels.__file__, cache.__file__)):
        source = file.read_text("utf-8").replace("cardlab._engine", "tiny.engine")
        (tmp_path / "tiny/engine" / file.name).write_text(source, "utf-8")

    def call(inner, outer=OUTER):
        for name, source in {"inner": inner, "outer": outer}.items():
            (tmp_path / f"tiny/{name}.py").write_text(HEAD + source)
        for name in [name for name in sys.modules if name.partition(".")[0] == "tiny"]:
            del sys.modules[name]
        importlib.invalidate_caches()
        g = importlib.import_module("tiny.outer").g
        return g(), "cached" if g.stats.cache_hits else "compiled"

    return call


def returning(value):
    return f"@kernel\ndef f(): return {value}\n"


def test_an_unchanged_kernel_is_not_compiled_again(run):
    assert [run(returning(1)), run(returning(1))] == [(1, "compiled"), (1, "cached")]


@pytest.mark.parametrize(
    ("inner", "outer"),
    [
        (returning("{}"), OUTER),
        ("MOST = {}", "from tiny.inner import MOST\n@kernel\ndef g(): return MOST"),
    ],
)
def test_a_change_in_another_file_is_noticed(inner, outer, run, tmp_path):
    assert [run(inner.format(value), outer)[0] for value in (1, 2)] == [1, 2]
    assert len(list(tmp_path.rglob("tiny.outer*.nbc"))) == 1  # the stale file has gone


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


def fail(*_):
    raise TypeError("a later numba takes other arguments")


@pytest.mark.parametrize(
    "change",
    [
        lambda patch: patch.delattr("numba.core.caching.FunctionCache"),
        lambda patch: patch.setitem(sys.modules, "numba.core.caching", None),
        lambda patch: patch.setattr(Cache, "_py_func", property(fail, lambda *_: None), False),
        lambda patch: patch.setattr("numba.core.caching.CompileResultCacheImpl.reduce", fail),
    ],
    ids=["a class goes", "a module goes", "an attribute goes", "a method changes"],
)
def test_a_new_numba_costs_only_the_cache(change, run, monkeypatch):
    change(monkeypatch)
    assert [run(returning(1)), run(returning(1))] == [(1, "compiled")] * 2


def test_an_inner_kernel_runs_if_numba_drops_its_option(run, monkeypatch):
    with pytest.raises(TypingError, match="zeros"):
        run("@inner\ndef f(): return len(np.zeros(3))\n")
    monkeypatch.delattr(CPUTargetOptions.__base__, "_nrt")
    assert run("@inner\ndef f(): return len(np.zeros(3))\n")[0] == 3
