"""The sweep's peers: each command's job as a script would do it. sweep.py TASK FILE... writes into out/.

They write rasters and models only: no report, picture or table. Each prints its CPU time after the imports.
"""

import pickle
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rasterio
from numpy.typing import NDArray
from rasterio.enums import Resampling
from rasterio.warp import transform
from scipy.linalg import cholesky, solve_triangular
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestClassifier
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern, WhiteKernel
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

Array = NDArray[Any]
CLASSES, FEATURES, INDUCING = 3, 6, 256


class Scene:
    """A prior's grid, with each cell's standardised bands and position."""

    def __init__(self, path: str) -> None:
        with rasterio.open(path) as prior:
            self.bands, self.crs, self.transform = prior.read(), prior.crs, prior.transform
        self.shape = self.bands.shape[1:]
        layers = np.concatenate([self.bands, np.indices(self.shape, np.float32)])
        self.inputs: Array = StandardScaler().fit_transform(layers.reshape(len(layers), -1).T)

    def cells(self, table: pd.DataFrame) -> Array:
        x, y = transform("EPSG:4326", self.crs, table["lon"].to_numpy(), table["lat"].to_numpy())
        col, row = ~self.transform * (np.array(x), np.array(y))
        return np.asarray(row.astype(int) * self.shape[1] + col.astype(int))

    def write(self, name: str, values: Array, dtype: str = "float32") -> None:
        layers = values.T.reshape(-1, *self.shape).astype(dtype)
        layout = {"count": len(layers), "height": self.shape[0], "width": self.shape[1], "dtype": dtype}
        place = {"crs": self.crs, "transform": self.transform}
        with rasterio.open(f"out/{name}.tif", "w", compress="deflate", zlevel=1, **layout, **place) as file:
            file.write(layers)

    def write_map(self, cover: Array, sd: Array, features: Array) -> None:
        cover = cover.clip(1e-6)
        self.write("cover", cover / cover.sum(1, keepdims=True))
        self.write("cover_sd", sd)
        self.write("class", cover.argmax(1) + 1, "uint8")
        self.write("features", features)
        self.write("entropy", np.log(sd + 1e-6).sum(1))

    def regress(self, table: pd.DataFrame, values: Array) -> tuple[Array, Array]:
        """A sparse Gaussian process on the cells' means, as the exact one would take hours at the large size."""
        means = pd.DataFrame(values).groupby(self.cells(table)).mean()
        x, centre, scale = self.inputs[means.index], values.mean(0), values.std(0) + 1e-9
        y, some = (means.to_numpy() - centre) / scale, np.random.default_rng(0).permutation(len(x))[:INDUCING]
        fitted = GaussianProcessRegressor(1.0 * Matern(nu=1.5) + WhiteKernel(0.1)).fit(x[some], y[some]).kernel_
        kernel, noise = fitted.k1, fitted.k2.noise_level
        seen = kernel(x[some], x)
        factor = cholesky(kernel(x[some]) + seen @ seen.T / noise + 1e-5 * np.eye(len(some)), lower=True)
        weights = solve_triangular(factor, seen @ y / noise, lower=True)
        mean, variance = [], []
        for chunk in np.array_split(self.inputs, 1 + len(self.inputs) // 2000):
            v = solve_triangular(factor, kernel(chunk, x[some]).T, lower=True, check_finite=False)
            mean.append(v.T @ weights)
            variance.append(np.einsum("ij,ij->j", v, v) + noise)
        return np.concatenate(mean) * scale + centre, np.outer(np.sqrt(np.concatenate(variance)), scale)


def keep(model: object) -> None:
    Path("out/model.pickle").write_bytes(pickle.dumps(model))


def train_spectra(library: str) -> None:
    table = pd.read_csv(library).to_numpy(np.float32)
    network = MLPRegressor(hidden_layer_sizes=(64, 32), early_stopping=True, learning_rate_init=0.003, random_state=0)
    keep(make_pipeline(PCA(FEATURES, whiten=True), network).fit(table[:, CLASSES:], table[:, :CLASSES]))


def prepare(prior: str, depth: str, library: str) -> None:
    scene = Scene(prior)
    with rasterio.open(depth) as file:
        scene.write("chart", file.read(1, out_shape=scene.shape, resampling=Resampling.average).ravel())
    scene.write("prior", scene.bands.reshape(len(scene.bands), -1).T)
    train_spectra(library)


def soundings(prior: str, path: str) -> None:
    """Boosted trees on the bands, cross-validated for the error that a chart must allow."""
    scene, table = Scene(prior), pd.read_csv(path)
    x, model = scene.inputs[scene.cells(table)], HistGradientBoostingRegressor(random_state=0)
    allowance = np.quantile(cross_val_predict(model, x, table["depth"]) - table["depth"], 0.99)
    depth = model.fit(x, table["depth"]).predict(scene.inputs)
    scene.write("depth", np.c_[depth, depth - allowance])
    scene.write("prior", scene.bands.reshape(len(scene.bands), -1).T)


def map_spectra(prior: str, samples: str, library: str) -> None:
    scene, table, known = Scene(prior), pd.read_csv(samples), pd.read_csv(library).to_numpy()
    encoder = PCA(FEATURES).fit(known[:, CLASSES:])
    unmixer = LinearRegression().fit(encoder.transform(known[:, CLASSES:]), known[:, :CLASSES])
    features, sd = scene.regress(table, encoder.transform(table.to_numpy()[:, 2:]))
    scene.write_map(unmixer.predict(features), np.sqrt(sd**2 @ unmixer.coef_.T**2), features)


def map_labels(prior: str, labels: str) -> None:
    """A random forest, with five random folds and five of blocks for its accuracy."""
    scene, table = Scene(prior), pd.read_csv(labels)
    x, forest = scene.inputs[scene.cells(table)], RandomForestClassifier(random_state=0)
    blocks = np.digitize(x[:, -2:], np.linspace(-1.7, 1.7, 8)) @ [1, 10]
    keep(cross_val_predict(forest, x, table["label"]))
    keep(cross_val_predict(forest, x, table["label"], groups=blocks, cv=GroupKFold()))
    cover = forest.fit(x, table["label"]).predict_proba(scene.inputs)
    scene.write_map(cover, np.sqrt(cover * (1 - cover)), cover)


def describe(path: Path) -> Array:
    """A photo's histogram of colour, and its contrast at four scales."""
    with rasterio.open(path, driver="JPEG", georef_sources="NONE") as photo:
        rgb = photo.read()
    red, green, blue = rgb >> 6
    colours = np.bincount((red << 4 | green << 2 | blue).ravel(), minlength=64)
    scales = [rgb[1, ::step, ::step].astype(np.int16) for step in (1, 2, 4, 8)]
    contrast = [np.abs(np.diff(scale, axis=axis)).mean() for scale in scales for axis in (0, 1)]
    return np.concatenate([np.sqrt(colours / colours.sum()), contrast])


def train_photos(folder: str) -> None:
    points = pd.read_csv(Path(folder) / "points.csv")
    cover = pd.crosstab(points["Name"], points["Label"], normalize="index")
    x = np.array([describe(Path(folder) / name) for name in cover.index])
    model = make_pipeline(StandardScaler(), RidgeCV(np.logspace(-2, 3, 11)))
    keep((cross_val_predict(model, x, cover), model.fit(x, cover)))


def map_photos(prior: str, positions: str, folder: str) -> None:
    """The classifier is a product with any weights, which cost what trained ones do."""
    scene, table = Scene(prior), pd.read_csv(positions)
    x = np.array([describe(Path(folder) / name) for name in table["name"]])
    cover, sd = scene.regress(table, x @ np.random.default_rng(0).random((x.shape[1], CLASSES)))
    scene.write_map(cover, sd, cover)


TASKS: list[Callable[..., None]] = [
    train_spectra,
    prepare,
    soundings,
    map_spectra,
    map_labels,
    train_photos,
    map_photos,
]

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    began = time.process_time()
    # Or GDAL would list a folder of photos again for each one.
    with rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR"):
        {task.__name__: task for task in TASKS}[sys.argv[1]](*sys.argv[2:])
    print("work", time.process_time() - began)
