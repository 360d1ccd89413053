"""humancompatible-detect, AIF360's GerryFair auditor and Fairlearn. Only their own work is timed."""

import time
import warnings

import numpy as np
import pandas as pd
from serve import serve


def one_hot(groups: list[list[str]]) -> pd.DataFrame:
    return pd.get_dummies(pd.DataFrame({f"a{j}": codes for j, codes in enumerate(groups)}))


def since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)


def detect(groups: list[list[str]], outcomes: list[int], seconds: float) -> dict:
    from humancompatible.detect.methods.msd.one_rule import OneRule

    literals = one_hot(groups).to_numpy(dtype=bool)
    yes = np.array(outcomes, dtype=bool)
    start = time.perf_counter()
    rule, optimal = OneRule().find_rule(literals, yes, time_limit=seconds, verbose=0)
    ms = since(start)
    inside = literals[:, rule or []].all(axis=1)
    return {"ms": ms, "answer": {"value": abs(inside[yes].mean() - inside[~yes].mean()), "optimal": optimal}}


def gerryfair(groups: list[list[str]], outcomes: list[int], truths: list[int]) -> dict:
    from aif360.algorithms.inprocessing.gerryfair.auditor import Auditor
    from aif360.datasets import BinaryLabelDataset

    frame = one_hot(groups).astype(float)
    data = BinaryLabelDataset(
        df=frame.assign(truth=truths), label_names=["truth"], protected_attribute_names=list(frame.columns)
    )
    yes = np.array(outcomes, dtype=float)
    start = time.perf_counter()
    members, _ = Auditor(data, "FP").audit(yes)
    ms = since(start)
    # Its group is scored afresh by the definition, so that both sides are measured alike.
    negative = np.array(truths) == 0
    inside = np.array(members, dtype=bool) & negative
    return {"ms": ms, "answer": inside.mean() * abs(yes[inside].mean() - yes[negative].mean())}


def exponentiated_gradient(
    parity: object, features: dict[str, list], groups: list[list[str]], truths: list[int], training: list[int]
) -> tuple[float, object, np.ndarray]:
    """The time that the fit took, the model, and all rows as it takes them."""
    from fairlearn.reductions import ErrorRate, ExponentiatedGradient
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

    class SparseLogistic(LogisticRegression):
        """Fairlearn takes only dense input, and sparse rows fit several times faster."""

        def fit(self, x: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> LogisticRegression:
            return super().fit(csr_matrix(x), y, sample_weight)

    frame = pd.DataFrame(features)
    numbers = frame.select_dtypes("number").columns
    frame[numbers] = (frame[numbers] - frame[numbers].mean()) / frame[numbers].std()
    x = pd.get_dummies(frame).to_numpy(dtype=float)
    rows = np.array(training, dtype=bool)
    y = np.array(truths)[rows]
    intersections = np.array(["|".join(codes) for codes in zip(*groups, strict=True)])[rows]
    # These costs make its objective the balanced error, as ours is.
    objective = ErrorRate(costs={"fp": 0.5 / (1 - y.mean()), "fn": 0.5 / y.mean()})
    model = ExponentiatedGradient(SparseLogistic(solver="newton-cg"), parity, objective=objective)
    start = time.perf_counter()
    model.fit(x[rows], y, sensitive_features=intersections)
    return since(start), model, x


def false_positive_parity(bound: float, **data: list) -> dict:
    from fairlearn.reductions import FalsePositiveRateParity

    ms, model, x = exponentiated_gradient(FalsePositiveRateParity(difference_bound=bound), **data)
    return {"ms": ms, "answer": model.predict(x, random_state=0).astype(int).tolist()}


def demographic_parity(bound: float, **data: list) -> dict:
    """Answers with each row's chance of a yes, so that no luck of the draw is in the figures."""
    from fairlearn.reductions import DemographicParity

    ms, model, x = exponentiated_gradient(DemographicParity(ratio_bound=bound), **data)
    return {"ms": ms, "answer": model._pmf_predict(x)[:, 1].tolist()}


warnings.simplefilter("ignore")
serve(detect, gerryfair, false_positive_parity, demographic_parity)
