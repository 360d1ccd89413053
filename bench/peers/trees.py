"""scikit-learn's CART and LicketySPLIT on the fold that was loaded last."""

import time
from dataclasses import dataclass

import numpy as np
from licketysplit import LicketySPLITClassifier
from serve import serve
from sklearn.tree import DecisionTreeClassifier


@dataclass
class Rows:
    features: np.ndarray
    labels: np.ndarray


fold: dict[str, Rows] = {}


def load(train: dict, test: dict) -> None:
    for name, part in {"train": train, "test": test}.items():
        labels = np.array(part["labels"], dtype=np.int32)
        # Column-major float32 is what scikit-learn's splitter reads fastest.
        fold[name] = Rows(np.fromfile(part["path"], dtype=np.float32).reshape(-1, len(labels)).T, labels)


def quality(predictions: dict, depths: dict, leaves: int, leaf_penalty: float, path_penalty: float) -> dict:
    """The objective on the training rows, and accuracy and path length on the test rows."""
    errors = np.mean(predictions["train"] != fold["train"].labels)
    return {
        "objective": errors + leaf_penalty * leaves + path_penalty * np.mean(depths["train"]),
        "accuracy": np.mean(predictions["test"] == fold["test"].labels),
        "meanPath": np.mean(depths["test"]),
        "leaves": leaves,
    }


def prune(model: DecisionTreeClassifier, leaf_of: dict, leaf_penalty: float, path_penalty: float) -> dict:
    """Scores the pruning of the tree with the lowest objective."""
    tree = model.tree_
    sizes = tree.n_node_samples
    shares = tree.value[:, 0, :]

    def best(node: int) -> tuple[float, list[int]]:
        as_leaf = sizes[node] * (1 - shares[node].max()) + leaf_penalty * sizes[0]
        if tree.children_left[node] < 0:
            return as_leaf, [node]
        (left, left_leaves), (right, right_leaves) = best(tree.children_left[node]), best(tree.children_right[node])
        as_split = left + right + path_penalty * sizes[node]
        return (as_leaf, [node]) if as_leaf <= as_split else (as_split, left_leaves + right_leaves)

    kept = best(0)[1]
    # Nodes are numbered depth first, so a node belongs to the last kept leaf that is not after it.
    ends = {name: np.array(kept)[np.searchsorted(kept, nodes, side="right") - 1] for name, nodes in leaf_of.items()}
    predictions = {name: shares.argmax(axis=1)[nodes] for name, nodes in ends.items()}
    depths = {name: tree.compute_node_depths()[nodes] - 1 for name, nodes in ends.items()}
    return quality(predictions, depths, len(kept), leaf_penalty, path_penalty)


def cart(depth: int, min_leaf: int, penalties: list[list[float]]) -> dict:
    """Times the fit alone: encoding and pruning are free."""
    model = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=min_leaf, random_state=0)
    start = time.perf_counter()
    model.fit(fold["train"].features, fold["train"].labels, check_input=False)
    ms = 1000 * (time.perf_counter() - start)
    leaf_of = {name: model.apply(rows.features) for name, rows in fold.items()}
    return {"ms": ms, "answer": [prune(model, leaf_of, *pair) for pair in penalties]}


class SearchOnly(LicketySPLITClassifier):
    """Skips the class probabilities, which the wrapper works out in Python after the C++ search."""

    def _compute_leaf_proba_(self, *_: object, **__: object) -> None:
        pass


def lickety(depth: int, leaf_penalty: float) -> dict:
    bits = {name: np.ascontiguousarray(rows.features, dtype=np.uint8) for name, rows in fold.items()}
    model = SearchOnly(lambda_leaf=leaf_penalty, depth_budget=depth)
    start = time.perf_counter()
    model.fit(bits["train"], fold["train"].labels)
    ms = 1000 * (time.perf_counter() - start)
    predictions = {name: model.predict(rows) for name, rows in bits.items()}
    depths = {name: model.split_counts(rows) for name, rows in bits.items()}
    return {"ms": ms, "answer": quality(predictions, depths, len(model.get_tree_paths()[0]), leaf_penalty, 0)}


serve(load, cart, lickety)
