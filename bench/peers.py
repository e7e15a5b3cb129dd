"""The peers' side of the benchmarks: peers.py TASK PROBLEM.json prints one JSON object."""

import ast
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from scipy.spatial.distance import cdist
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct, Matern
from threadpoolctl import threadpool_limits

Array = NDArray[np.floating[Any]]
Json = dict[str, Any]


class Problem:
    """A regression under the additive kernel, as the Go side wrote it."""

    def __init__(self, given: Json) -> None:
        self.k: Json = given["Kernel"]
        inputs = np.array(given["Inputs"]["Values"]).reshape(-1, given["Inputs"]["Dims"])
        self.place: Array = inputs[:, :2]
        self.look: Array = inputs[:, 2:] * self.k["relevance"]
        self.seen = np.array([o["Point"] for o in given["Observations"]])
        self.values: Array = np.array([o["Values"] for o in given["Observations"]])
        self.noise: Array = np.array(given["Noise"])
        self.cells = np.array(given["Cells"])

    def kernel(self, a: NDArray[np.int64], b: NDArray[np.int64]) -> Array:
        k = self.k
        looks = cdist(self.look[a], self.look[b]) * (3**0.5 / k["look_length"])
        places = cdist(self.place[a], self.place[b]) * (3**0.5 / k["place_length"])
        total: Array = k["offset"] ** 2 + k["linear"] ** 2 * self.look[a] @ self.look[b].T
        return total + matern(looks, k["look"]) + matern(places, k["place"])

    def whiten(self, count: int) -> tuple[Array, Array]:
        """L⁻¹k(seen, cells) and L⁻¹y for the first count observations."""
        seen = self.seen[:count]
        factor = cholesky(self.kernel(seen, seen) + np.diag(self.noise[:count]), lower=True)
        return (
            solve_triangular(factor, self.kernel(seen, self.cells), lower=True),
            solve_triangular(factor, self.values[:count], lower=True),
        )


def matern(r: Array, deviation: float) -> Array:
    value: Array = deviation**2 * (1 + r) * np.exp(-r)
    return value


def median_ms(step: Callable[[int], object], steps: range) -> float:
    times = []
    for i in steps:
        start = time.perf_counter()
        step(i)
        times.append(time.perf_counter() - start)
    return 1e3 * float(np.median(times))


def exact(given: Json) -> Json:
    """The dense posterior mean, in float64."""
    p = Problem(given)
    v, z = p.whiten(len(p.seen))
    return {"Mean": (v.T @ z).ravel().tolist()}


def refit(given: Json) -> Json:
    """scikit-learn's fit and predict, with the hyperparameters given and one kernel for all outputs."""
    p = Problem(given)
    k, features = p.k, p.look.shape[1]
    # Its kernels see every column: a huge length, or a tiny scale, hides one.
    tiny, huge = 1e-9, 1e9
    x = np.c_[p.place * tiny, p.look]
    kernel = (
        k["linear"] ** 2 * DotProduct(k["offset"] / k["linear"])
        + k["look"] ** 2 * Matern([huge] * 2 + [k["look_length"]] * features, nu=1.5)
        + k["place"] ** 2 * Matern([k["place_length"] * tiny] * 2 + [huge] * features, nu=1.5)
    )
    means = []

    def step(_: int) -> None:
        model = GaussianProcessRegressor(kernel, alpha=p.noise, optimizer=None).fit(x[p.seen], p.values)
        means.append(model.predict(x[p.cells], return_std=True)[0])

    return {"MS": median_ms(step, range(3)), "Mean": means[-1].ravel().tolist()}


def rank_one(given: Json) -> Json:
    """Extends a cached float32 L⁻¹k by a row a sample: one matrix-vector product, and no copies."""
    p = Problem(given)
    k, held = p.k, given["Held"]
    first, z = p.whiten(held)
    v = np.zeros((len(p.seen), len(p.cells)), np.float32)
    v[:held] = first
    mean = (z.T @ first).astype(np.float32)
    look, place = (np.ascontiguousarray(a[p.cells].T, np.float32) for a in (p.look, p.place))
    squares = (look**2).sum(0)
    variance = k["offset"] ** 2 + k["linear"] ** 2 * squares + k["look"] ** 2 + k["place"] ** 2 - (v**2).sum(0)
    slot = {int(cell): i for i, cell in enumerate(p.cells)}
    values = p.values.astype(np.float32)

    def step(n: int) -> None:
        nonlocal mean, variance
        c = slot[p.seen[n]]
        dots = look[:, c] @ look
        looks = np.sqrt(np.abs(squares + squares[c] - 2 * dots)) * (3**0.5 / k["look_length"])
        places = np.sqrt((place[0] - place[0, c]) ** 2 + (place[1] - place[1, c]) ** 2) * (3**0.5 / k["place_length"])
        row = k["offset"] ** 2 + k["linear"] ** 2 * dots + matern(looks, k["look"]) + matern(places, k["place"])
        scale = np.float32(1 / np.sqrt(variance[c] + p.noise[n]))
        v[n] = (row - np.ascontiguousarray(v[:n, c]) @ v[:n]) * scale
        mean += np.outer((values[n] - mean[:, c]) * scale, v[n])
        variance -= v[n] ** 2

    return {"MS": median_ms(step, range(held, len(p.seen))), "Mean": mean.T.ravel().tolist()}


def reference(given: Json) -> Json:
    """The reference script's own kernel, solver and information gain, on our features and hyperparameters."""
    script = ast.parse(Path(given["Script"]).read_text())
    # Its definitions, without the experiment that it runs at the top level.
    script.body = [
        node
        for node in script.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
        or (isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda))
    ]
    problems = given["Problems"]
    inputs = np.array(problems[0]["Inputs"]["Values"]).reshape(-1, problems[0]["Inputs"]["Dims"])
    names: Json = {"np": np, "cdist": cdist, "place": inputs[:, :2], "x": inputs[:, 2:]}
    exec(compile(script, given["Script"], "exec"), names)  # noqa: S102
    model = object.__new__(names["Map"])
    model.kernel, model.targets = names["paper"], np.array(given["Cells"])
    model.params = [
        [p["Kernel"]["signal"] ** 2, p["Kernel"]["place_length"], p["Kernel"]["look_length"], noise]
        for p, noise in zip(problems, given["Noise"], strict=True)
    ]
    model.target_prior = [model.kernel(e, model.targets, model.targets).diagonal() for e in model.params]
    seen = [o["Point"] for o in problems[0]["Observations"]]
    means = [
        model.kernel(e, model.targets, seen) @ model.solve(e, seen, [o["Values"][0] for o in p["Observations"]])
        for e, p in zip(model.params, problems, strict=True)
    ]
    # It leaves the ½ out of the entropy.
    gains = model.score("info-gain", seen, np.array(given["Candidates"])) / 2
    return {"Mean": np.array(means).T.ravel().tolist(), "Gains": gains.tolist()}


def traverse(given: Json) -> Json:
    """The reference script's own traverses under the paper's kernel, from our starts, and its score for our paths."""
    script = ast.parse(Path(given["Script"]).read_text())
    # Everything up to its last definition: the data and the models, without the experiment.
    del script.body[1 + max(i for i, node in enumerate(script.body) if isinstance(node, ast.ClassDef)) :]
    names: Json = {}
    sys.argv = [given["Script"], given["Scene"]]
    exec(compile(script, given["Script"], "exec"), names)  # noqa: S102
    model, place = names["Map"](names["paper"], [1, 500, 2, 0.1]), names["place"]
    with names["rasterio"].open(Path(given["Scene"]) / "prior.tif") as prior:
        corners = [[np.multiply(prior.index(p["X"], p["Y"]), prior.res[0]) for p in path] for path in given["Paths"]]
    ours = [cdist(path, place).argmin(1) for path in corners]
    starts = [path[0] for path in ours]
    times = []
    for _ in range(given["Rounds"]):
        began = time.perf_counter()
        paths = [model.traverse(given["Planner"], start) for start in starts]
        times.append(time.perf_counter() - began)
    return {
        "MS": 1e3 * min(times) / len(starts),
        "Metres": np.mean([np.linalg.norm(np.diff(place[path], axis=0), axis=1).sum() for path in paths]),
        "RMSE": np.mean([model.error(path) for path in paths]),
        "GivenRMSE": np.mean([model.error(path) for path in ours]),
    }


if __name__ == "__main__":
    tasks = {task.__name__: task for task in (exact, refit, rank_one, reference, traverse)}
    with threadpool_limits(1):
        print(json.dumps(tasks[sys.argv[1]](json.loads(Path(sys.argv[2]).read_text()))))
