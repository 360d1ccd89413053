"""NumPy's matrix products and decompositions, timed here so that the pipe is not counted."""

import base64
import time

import numpy as np
from scipy.linalg import cho_factor, cho_solve, eigh
from serve import serve
from threadpoolctl import threadpool_info

arrays: dict[str, np.ndarray] = {}


def load(name: str, shape: list[int], values: str) -> None:
    # The copy is writable and aligned, as an array made by NumPy is.
    arrays[name] = np.frombuffer(base64.b64decode(values)).reshape(shape).copy()


def describe() -> str:
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    if any(pool["num_threads"] != 1 for pool in pools):
        raise RuntimeError(f"BLAS must run on one thread: {pools}")
    kernels = [f"{pool['internal_api']} for {pool.get('architecture', 'this processor')}" for pool in pools]
    return ", ".join([f"NumPy {np.__version__}", *kernels])


def product(left: str, right: str, transpose: bool, calls: int) -> float:
    """Milliseconds for all the calls. NumPy sees when `a.T @ a` is symmetric, and does half the work."""
    a = arrays[left].T if transpose else arrays[left]
    b = arrays[right]
    start = time.perf_counter()
    for _ in range(calls):
        answer = a @ b
    elapsed = time.perf_counter() - start
    arrays["answer"] = answer
    return 1000 * elapsed


def decompose(job: str, calls: int) -> float:
    """Milliseconds for all the calls, by the quickest LAPACK routine that NumPy or SciPy has for the job."""
    a = arrays["left"]
    size = len(a)
    work = {
        "solve": lambda: cho_solve(cho_factor(a, check_finite=False), np.ones(size), check_finite=False),
        "eigen": lambda: np.linalg.eigh(a)[0][::-1],
        "leading": lambda: eigh(a, subset_by_index=(size - 8, size - 1), check_finite=False)[0][::-1],
    }[job]
    start = time.perf_counter()
    for _ in range(calls):
        answer = work()
    elapsed = time.perf_counter() - start
    arrays["answer"] = answer
    return 1000 * elapsed


def last_answer() -> list[float]:
    return arrays["answer"].ravel().tolist()


serve(load, describe, product, decompose, last_answer)
