"""Chunks, seeds, progress and workers: the one place that knows about parallelism."""

import operator
import warnings
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import get_active_backend

from cardlab._engine.draws import State, seeded
from cardlab._engine.progress import progress
from cardlab._input.numbers import whole, whole_seed

MOST_TRIALS = 10**12  # hours at the fastest; more is a slip of the finger
WAVE = 64  # chunks for each worker: about three seconds, so that the wait for the last is slight
Result = TypeVar("Result")


def checked(label: str, trials: object, seed: object) -> tuple[int, int]:
    """The number of trials and the seed, as integers."""
    return whole(label, trials, 1, MOST_TRIALS), whole_seed(seed)


def run_each(
    work: Callable[[State, Any, int], Result],
    cases: Sequence[int],
    *,
    trials: int,
    chunk: int,
    seed: int,
    label: str,
    merge: Callable[[Result, Result], Result] = operator.add,
    in_order: bool = False,
    numbered: bool = False,
) -> list[Result]:
    """For each case, such as a table size, merge `work(state, count, case)` over all the chunks.

    A chunk should take about 50 ms, so that Ctrl-C is quick, and return Python integers (a Counter
    or an object array), which cannot overflow. Its generator comes from the seed, the case and its
    own place, so the answer is the same on any workers. `joblib.parallel_config` chooses those; the
    default is a thread on every core. `label` is the caller's name for `trials`.

    Work that calls a reader's Python function is `in_order`. That function may have a memory or a
    generator of its own, so it always runs in this thread, whatever workers were chosen.

    `numbered` work gets the case's key and a range of trials, in place of a generator and a count.
    With `draws.branch`, each trial is then the same however long it runs and however it is chunked.
    """
    trials, seed = checked(label, trials, seed)
    backend, _ = get_active_backend(prefer="threads")
    _, workers = get_active_backend()  # None unless the caller chose; the line above would say 1
    if in_order or (len(cases) == 1 and trials <= chunk):  # starting threads would take longer
        backend, workers = "sequential", 1
    task = delayed(_numbered_chunk if numbered else _chunk)
    parallel = Parallel(workers or -1, backend, batch_size=1, return_as="generator")
    totals: dict[int, Result] = {}
    with progress(label, trials * len(cases)) as bar, parallel, warnings.catch_warnings():
        # joblib's warning after Ctrl-C, and Dask's about the tables
        warnings.filterwarnings("ignore", r"\d+ tasks |Sending large graph", UserWarning)
        # Dask gets the tables once, in a task, which unlike scattered data survives a lost worker.
        client = getattr(backend, "client", None)
        sent = client.submit(lambda: work, pure=False) if client else work
        chunks = (
            task(sent, seed, case, start, min(chunk, trials - start))
            for case in cases
            for start in range(0, trials, chunk)
        )
        # In waves, since joblib would let finished chunks pile up faster than they are merged.
        while wave := list(islice(chunks, WAVE * effective_n_jobs(workers or -1))):
            for case, count, tally in parallel(wave):
                totals[case] = merge(totals[case], tally) if case in totals else tally
                bar.update(count)
    return [totals[case] for case in cases]


def run(work: Callable[[State, Any], Result], **how: Any) -> Result:
    """`run_each` for a single case, with `work(state, count)`."""
    return run_each(lambda state, count, _: work(state, count), [0], **how)[0]


def _chunk(
    work: Callable[[State, int, int], Result], seed: int, case: int, start: int, count: int
) -> tuple[int, int, Result]:
    return case, count, work(seeded(seed, case, start), count, case)


def _numbered_chunk(
    work: Callable[[State, range, int], Result], seed: int, case: int, start: int, count: int
) -> tuple[int, int, Result]:
    return case, count, work(seeded(seed, case), range(start, start + count), case)
