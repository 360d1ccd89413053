"""Fairlearn's ExponentiatedGradient on the rows that were loaded last, taking their groups and labels as true."""

import time

import numpy as np
from fairlearn.reductions import DemographicParity, ExponentiatedGradient
from scipy.sparse import csr_matrix
from serve import serve
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression

data: dict = {}


def load(path: str, rows: int, labels: list[int], groups: list[int]) -> None:
    """The file has `rows` rows, column by column. The first of them are for training, one for each label."""
    features = np.fromfile(path, dtype=np.float32).reshape(-1, rows).T.astype(np.float64)
    training = features[: len(labels)]
    varies = training.std(axis=0) > 0
    features, training = features[:, varies], training[:, varies]
    numeric = ~np.isin(training, (0, 1)).all(axis=0)
    features[:, numeric] = (features[:, numeric] - training[:, numeric].mean(axis=0)) / training[:, numeric].std(axis=0)
    data.update(
        train=csr_matrix(features[: len(labels)]),
        test=csr_matrix(features[len(labels) :]),
        labels=np.array(labels),
        groups=np.array(groups),
    )


class SparseLogistic(ClassifierMixin, BaseEstimator):
    """Fairlearn refuses a sparse matrix, on which scikit-learn is twice as fast, so it gets a flag for test rows."""

    def fit(self, _rows: np.ndarray, labels: np.ndarray, sample_weight: np.ndarray) -> "SparseLogistic":
        self.model_ = LogisticRegression(solver="newton-cholesky").fit(data["train"], labels, sample_weight)
        return self

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.model_.predict(data["test" if rows[0, 0] else "train"])


def exponentiated_gradient(max_gap: float) -> dict:
    """Times the fit alone, and answers with each test row's chance of a yes."""
    # Fairlearn bounds each group's distance from the overall rate, which is the gap times the other group's share.
    share = data["groups"].mean()
    constraint = DemographicParity(difference_bound=max_gap * max(share, 1 - share))
    model = ExponentiatedGradient(SparseLogistic(), constraint)
    start = time.perf_counter()
    model.fit(np.zeros((len(data["labels"]), 1)), data["labels"], sensitive_features=data["groups"])
    ms = 1000 * (time.perf_counter() - start)
    test = np.ones((data["test"].shape[0], 1))
    chances = sum(weight * model.predictors_[i].predict(test) for i, weight in model.weights_.items() if weight > 0)
    return {"ms": ms, "answer": np.clip(chances, 0, 1).tolist()}


serve(load, exponentiated_gradient)
