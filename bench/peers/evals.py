"""scikit-learn's classical scaling and ridge, and BenchPred's AIPW. Each starts from a matrix in memory."""

import importlib
import importlib.util
import sys
import time
from collections.abc import Callable
from unittest.mock import MagicMock

import numpy as np
from serve import serve
from sklearn.linear_model import RidgeCV
from sklearn.manifold import ClassicalMDS

# BenchPred's AIPW needs only scikit-learn. The package's __init__ would load its other methods, with Pyro and PyTorch,
# so it is not run, and the PyTorch that AIPW only seeds is a stand-in.
sys.modules["benchpred"] = importlib.util.module_from_spec(importlib.util.find_spec("benchpred"))
sys.modules["torch"] = MagicMock()
AIPWPred = importlib.import_module("benchpred.aipw").AIPWPred
del sys.modules["torch"]

held: dict[str, np.ndarray] = {}


def timed(work: Callable[[], np.ndarray]) -> dict[str, object]:
    start = time.perf_counter()
    answer = work()
    return {"ms": 1000 * (time.perf_counter() - start), "answer": answer.tolist()}


def load(scores: list[list[float]]) -> None:
    held["scores"] = np.array(scores, dtype=float)


def classical_mds() -> dict[str, object]:
    scores = held["scores"]
    return timed(lambda: ClassicalMDS(n_components=8).fit(scores).eigenvalues_ / scores.shape[1])


def aipw(probes: list[int]) -> dict[str, object]:
    scores = held["scores"]
    method = AIPWPred().fit(scores, len(probes))
    method.compressed_data_indices = np.array(probes)
    return timed(lambda: method.predict(scores[:, probes]))


def random_probe_errors(splits: list[dict[str, list[int]]], count: int, draws: int) -> dict[str, float]:
    """The mean absolute errors of the plain mean, and of a ridge regression with its penalty set by leave-one-out."""
    scores = held["scores"]
    truth = scores.mean(axis=1)
    random = np.random.default_rng(0)
    misses: dict[str, list[float]] = {"mean": [], "ridge": []}
    for split in splits:
        known, new = split["known"], split["fresh"]
        for _ in range(draws):
            asked = scores[:, random.permutation(scores.shape[1])[:count]]
            ridge = RidgeCV(alphas=np.logspace(-2, 3, 21)).fit(asked[known], truth[known])
            misses["mean"].extend(asked[new].mean(axis=1) - truth[new])
            misses["ridge"].extend(ridge.predict(asked[new]) - truth[new])
    return {name: float(np.abs(own).mean()) for name, own in misses.items()}


serve(load, classical_mds, aipw, random_probe_errors)
