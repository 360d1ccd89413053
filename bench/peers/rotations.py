"""scikit-learn and plain NumPy on the Maier-Saupe rows that were loaded last, and Wigner matrices in batched NumPy."""

import time
from collections.abc import Callable
from functools import cache
from itertools import combinations

import numpy as np
from scipy.linalg import solve
from scipy.spatial.transform import Rotation
from serve import serve
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sympy.physics.wigner import wigner_3j

data: dict[str, np.ndarray] = {}


def load(train: list, targets: list, test: list) -> None:
    data.update(train=np.array(train), targets=np.array(targets), test=np.array(test))
    kernel_settings.cache_clear()
    boosting_settings.cache_clear()


def timed(work: Callable[[], np.ndarray]) -> dict:
    start = time.perf_counter()
    answer = work()
    return {"ms": 1000 * (time.perf_counter() - start), "answer": answer.tolist()}


def matrices(quaternions: np.ndarray) -> np.ndarray:
    flat = Rotation.from_quat(quaternions.reshape(-1, 4), scalar_first=True).as_matrix()
    return flat.reshape(*quaternions.shape[:-1], 3, 3)


def relative(rotations: np.ndarray) -> np.ndarray:
    first, second = np.array(list(combinations(range(rotations.shape[1]), 2))).T
    return rotations[:, first].swapaxes(-1, -2) @ rotations[:, second]


def entries(part: str, invariant: bool) -> np.ndarray:
    rotations = matrices(data[part])
    return (relative(rotations) if invariant else rotations).reshape(len(rotations), -1)


def tuned(model: KernelRidge | HistGradientBoostingRegressor, grid: list[dict], invariant: bool) -> dict:
    """Once, outside the timings."""
    search = GridSearchCV(model, grid, cv=ShuffleSplit(1, test_size=0.25, random_state=0), refit=False)
    return search.fit(entries("train", invariant), data["targets"]).best_params_


@cache
def kernel_settings(invariant: bool) -> dict:
    grid = [
        {"kernel": ["rbf"], "gamma": [0.003, 0.01, 0.03, 0.1], "alpha": [1e-3, 1e-2, 0.1, 1, 10]},
        {"kernel": ["poly"], "degree": [2, 4], "alpha": [1e-3, 1e-2, 0.1, 1, 10]},
    ]
    return tuned(KernelRidge(), grid, invariant)


@cache
def boosting_settings(invariant: bool) -> dict:
    grid = [{"max_leaf_nodes": [2, 3, 8], "max_iter": [100, 400, 1000]}]
    return tuned(HistGradientBoostingRegressor(random_state=0), grid, invariant)


def predicted(model: KernelRidge | HistGradientBoostingRegressor, invariant: bool) -> dict:
    return timed(lambda: model.fit(entries("train", invariant), data["targets"]).predict(entries("test", invariant)))


def kernel_ridge(invariant: bool) -> dict:
    return predicted(KernelRidge(**kernel_settings(invariant)), invariant)


def boosting(invariant: bool) -> dict:
    return predicted(HistGradientBoostingRegressor(**boosting_settings(invariant), random_state=0), invariant)


def to_real(degree: int) -> np.ndarray:
    change = np.zeros((2 * degree + 1, 2 * degree + 1), complex)
    change[degree, degree] = 1
    for m in range(1, degree + 1):
        change[degree + m, [degree - m, degree + m]] = np.array([1, (-1) ** m]) / np.sqrt(2)
        change[degree - m, [degree - m, degree + m]] = np.array([1j, -1j * (-1) ** m]) / np.sqrt(2)
    return change


@cache
def coupling(degree: int) -> np.ndarray:
    degrees = (degree, degree - 1, 1)
    symbols = np.zeros([2 * one + 1 for one in degrees])
    for index in np.ndindex(symbols.shape):
        symbols[index] = wigner_3j(*degrees, *(int(m) for m in np.subtract(index, degrees)))
    real = np.einsum("ai,bj,ck,ijk->abc", *map(to_real, degrees), symbols).real
    return np.sqrt(2 * degree + 1) * real


def wigner_stack(rotations: np.ndarray, degree: int) -> list[np.ndarray]:
    """P(D ⊗ D¹)Pᵀ without the Kronecker product, which is the faster way."""
    first = np.ascontiguousarray(rotations[:, [1, 2, 0]][:, :, [1, 2, 0]])
    stack = [first]
    for one in range(2, degree + 1):
        tensor, side, below = coupling(one), 2 * one + 1, 2 * one - 1
        turned = first.swapaxes(1, 2).reshape(-1, 3) @ tensor.reshape(-1, 3).T
        both = turned.reshape(-1, 3 * side, below) @ stack[-1]
        rows = both.reshape(-1, 3, side, below).swapaxes(1, 2).reshape(-1, 3 * below)
        stack.append((rows @ tensor.swapaxes(1, 2).reshape(side, -1).T).reshape(-1, side, side))
    return stack


def wigner(degree: int) -> dict:
    """For every rotation of the test rows. The answer is the last one's matrix."""
    return timed(lambda: wigner_stack(matrices(data["test"].reshape(-1, 4)), degree)[-1][-1].ravel())


def basis(part: str) -> np.ndarray:
    stack = wigner_stack(relative(matrices(data[part])).reshape(-1, 3, 3), 2)
    return np.hstack([np.sqrt(one.shape[-1]) * one.reshape(len(data[part]), -1) for one in stack])


def same_basis(penalty: float) -> dict:
    def work() -> np.ndarray:
        features, targets = basis("train"), data["targets"]
        center = features.mean(axis=0)
        features -= center
        square = features.T @ features + penalty * np.eye(features.shape[1])
        return (basis("test") - center) @ solve(square, features.T @ targets, assume_a="pos") + targets.mean()

    return timed(work)


serve(load, kernel_ridge, boosting, wigner, same_basis)
