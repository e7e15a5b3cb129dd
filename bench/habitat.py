"""What a habitat mapper would use: a random forest on terrain and coordinates."""

import json
import sys
from pathlib import Path

import numpy as np
import rasterio
from numpy.typing import NDArray
from rasterio.warp import transform
from scipy.ndimage import distance_transform_edt, uniform_filter
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score

Array = NDArray[np.float64]


def terrain(depth: Array, pixel: tuple[float, float]) -> list[Array]:
    """Slope, and relative depth and roughness at 3, 9 and 27 pixels."""
    layers = [np.hypot(*np.gradient(depth, pixel[1], pixel[0]))]
    for side in (3, 9, 27):
        mean = uniform_filter(depth, side)
        variance = uniform_filter(depth**2, side) - mean**2
        layers += [depth - mean, np.sqrt(np.maximum(variance, 0))]
    return layers


def features(paths: list[str], lats: list[float], lons: list[float]) -> Array:
    """Each raster at its own pixels, gaps taking the nearest value."""
    columns = []
    for path in paths:
        with rasterio.open(path) as raster:
            band = raster.read(1, masked=True).astype(np.float64)
            nearest = distance_transform_edt(band.mask, return_distances=False, return_indices=True)
            layers = [band.data[tuple(nearest)]]
            x, y = transform("EPSG:4326", raster.crs, lons, lats)
            rows, cols = rasterio.transform.rowcol(raster.transform, x, y)
            if path == paths[0]:
                layers += terrain(layers[0], raster.res)
                columns += [x, y]
            columns += [layer[rows, cols] for layer in layers]
    return np.array(columns).T


def favouring(chances: Array, counts: Array) -> NDArray[np.intp]:
    """The default's way to pick a class, which favours the rare ones."""
    plausible = chances >= np.minimum(0.15, chances.max(axis=1, keepdims=True))
    return np.asarray(np.argmax(plausible * chances / np.sqrt(counts + 2), axis=1))


def main() -> None:
    given = json.loads(Path(sys.argv[2]).read_text())
    lats, lons = ([place[key] for place in given["Places"]] for key in ("lat", "lon"))
    x, y = features(given["Rasters"], lats, lons), np.array(given["Classes"])
    scores = []
    for folds in np.array(given["Folds"]):
        predicted = np.zeros((2, len(y)), dtype=y.dtype)
        for fold in np.unique(folds):
            held = folds == fold
            forest = RandomForestClassifier(300, random_state=0).fit(x[~held], y[~held])
            chances, counts = forest.predict_proba(x[held]), np.bincount(y[~held])[forest.classes_]
            predicted[0, held] = forest.classes_[chances.argmax(axis=1)]
            predicted[1, held] = forest.classes_[favouring(chances, counts.astype(np.float64))]
        scores.append([f1_score(y, each, average="macro") for each in predicted])
    json.dump({"Gains": np.transpose(scores).ravel().tolist()}, sys.stdout)


main()
