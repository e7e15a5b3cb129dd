"""scikit-learn's side of the training benchmark: training.py TASK LESSON.json prints one JSON object."""

import json
import sys
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.cluster import kmeans_plusplus
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from threadpoolctl import threadpool_limits

Json = dict[str, Any]

# Our layers, batch, rate and held-out share. It has no softmax for fractions, so it fits by squared error.
ALIKE: Json = {
    "hidden_layer_sizes": (48, 48),
    "batch_size": 60,
    "learning_rate_init": 1e-2,
    "early_stopping": True,
    "validation_fraction": 0.2,
}


def fit(given: Json, settings: Json) -> Json:
    spectra, cover, unseen, truth = (np.array(given[k], np.float32) for k in ("Spectra", "Cover", "Unseen", "Truth"))
    times, errors = [], []
    # The first round only warms it up.
    for seed in range(1 + given["Rounds"]):
        began = time.perf_counter()
        model = make_pipeline(PCA(6, whiten=True), MLPRegressor(random_state=seed, **settings)).fit(spectra, cover)
        times.append(time.perf_counter() - began)
        shares = np.maximum(model.predict(unseen), 1e-20)
        errors.append(float(np.sqrt(np.mean((shares / shares.sum(1, keepdims=True) - truth) ** 2))))
    return {"MS": 1e3 * np.mean(times[1:]), "RMSE": np.mean(errors[1:])}


def select(given: Json) -> Json:
    spectra, cover = np.array(given["Spectra"], np.float32), np.array(given["Cover"], np.float32)
    began = time.perf_counter()
    for seed in range(given["Rounds"]):
        scores = PCA(8).fit_transform(spectra)
        # One trial is the method as published, and as we do it. It is slower in float32.
        points = np.hstack([scores / scores[:, 0].std(), 2 * cover]).astype(np.float64)
        kmeans_plusplus(points, given["Count"], random_state=seed, n_local_trials=1)
    return {"MS": 1e3 * (time.perf_counter() - began) / given["Rounds"]}


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    task, lesson = sys.argv[1], json.loads(Path(sys.argv[2]).read_text())
    with threadpool_limits(1):
        print(json.dumps(select(lesson) if task == "select" else fit(lesson, ALIKE if task == "alike" else {})))
