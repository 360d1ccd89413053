"""The same four decoders from MNE, SciPy, pyRiemann and scikit-learn. With a folder, it is the whole command."""

import sys
import time
from pathlib import Path

import numpy as np
from mne.io import read_raw_edf
from pyriemann.geometry.base import invsqrtm, logm
from pyriemann.geometry.mean import mean_riemann
from pyriemann.geometry.tangentspace import tangent_space, upper
from scipy import linalg, signal
from serve import serve
from sklearn.covariance import LedoitWolf
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

FOLDS = 6
BANDS = {"tangent": [(4, 30)], "csp": [(4, 30)], "filter-bank": [(4, 8), (8, 13), (13, 20), (20, 30)]}
RHYTHMS = [(1, 4), (4, 8), (8, 13), (13, 30)]
Recording = tuple[int, bool, np.ndarray, int]
recordings: list[Recording] = []


def load(folder: str) -> None:
    recordings.clear()
    for path in sorted(Path(folder).glob("*.edf")):
        raw = read_raw_edf(path, preload=True, verbose="error")
        recordings.append((int(path.name[4:6]), "rest" in path.name, raw.get_data() * 1e6, round(raw.info["sfreq"])))


def covariances(samples: np.ndarray, rate: int, filters: list[np.ndarray]) -> np.ndarray:
    """Windows × bands × channels × channels."""
    filtered = np.stack([signal.sosfiltfilt(sos, samples) for sos in filters])
    windows = np.lib.stride_tricks.sliding_window_view(filtered, 4 * rate, axis=-1)[:, :, :: 2 * rate]
    windows = windows.transpose(2, 0, 1, 3)
    means = windows.mean(axis=-1, keepdims=True)
    plain = windows @ windows.swapaxes(-1, -2) / (4 * rate) - means * means.swapaxes(-1, -2)
    level = np.trace(plain, axis1=-2, axis2=-1)[..., None, None] / len(samples)
    return 0.99 * plain + 0.01 * level * np.eye(len(samples))


def band_powers(samples: np.ndarray, rate: int) -> np.ndarray:
    """Welch's method, with each segment transformed once for all the windows that share it."""
    hertz, _, density = signal.spectrogram(samples, rate, "hann", 2 * rate, rate)
    powers = np.concatenate([density[:, (hertz >= low) & (hertz < high)].sum(axis=1) for low, high in RHYTHMS]).T
    return np.log((powers[:-2:2] + powers[1:-1:2] + powers[2::2]) / 3 * hertz[1])


def csp_features(values: np.ndarray, labels: np.ndarray, train: np.ndarray, per_end: int) -> np.ndarray:
    features = []
    for band in values.swapaxes(0, 1):
        first, second = (band[train & (labels == label)].mean(axis=0) for label in (False, True))
        filters = linalg.eigh(first, first + second)[1][:, np.r_[:per_end, -per_end:0]]
        features.append(np.log(((band @ filters) * filters).sum(axis=1)))
    return np.hstack(features)


def decode(method: str, recenter: bool = False) -> dict[str, float]:
    start = time.perf_counter()
    if method == "band-power":
        parts = [band_powers(samples, rate) for _, _, samples, rate in recordings]
    else:
        filters = [signal.butter(4, band, "bandpass", fs=recordings[0][3], output="sos") for band in BANDS[method]]
        parts = [covariances(samples, rate, filters) for _, _, samples, rate in recordings]
    values = np.concatenate(parts)
    people, labels = (np.repeat([one[i] for one in recordings], [len(part) for part in parts]) for i in (0, 1))
    features = values
    if recenter and method == "tangent":
        features = np.empty((len(values), upper(values[0, 0]).size))
        for person in np.unique(people):
            own = values[people == person, 0]
            whitening = invsqrtm(mean_riemann(own))
            features[people == person] = upper(logm(whitening @ own @ whitening))
    elif recenter:
        for person in np.unique(people):
            values[people == person] -= values[people == person].mean(axis=0)

    correct = 0
    for fold in range(FOLDS):
        train = people % FOLDS != fold
        if method == "tangent":
            if not recenter:
                features = tangent_space(values[:, 0], mean_riemann(values[train, 0]))
            classifier = LogisticRegression(max_iter=1000)
        else:
            if method != "band-power":
                features = csp_features(values, labels, train, 3 if method == "csp" else 2)
            estimator = LedoitWolf(store_precision=False)
            classifier = LinearDiscriminantAnalysis(solver="lsqr", covariance_estimator=estimator, priors=[0.5, 0.5])
        classifier.fit(features[train], labels[train])
        correct += int((classifier.predict(features[~train]) == labels[~train]).sum())
    return {"ms": 1000 * (time.perf_counter() - start), "answer": correct}


if len(sys.argv) > 1:
    load(sys.argv[1])
    print(decode("tangent")["answer"])
else:
    # Once it has freed a large array, glibc keeps its pages. Until then, page faults triple band power's time.
    np.ones(2**22 - 2**12)
    serve(load, decode)
