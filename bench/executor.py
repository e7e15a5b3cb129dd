"""ONNX Runtime's side of the executor's benchmark. Its infer takes the arguments of reefnode's."""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort


def session(model: str, threads: int) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    return ort.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def infer(*args: str) -> None:
    parser = argparse.ArgumentParser()
    for name in ("model", "input", "--out"):
        parser.add_argument(name)
    for name in ("--repeat", "--threads"):
        parser.add_argument(name, type=int, default=1)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args(args)
    runner = session(given.model, given.threads)
    feed = {runner.get_inputs()[0].name: np.load(given.input)}
    times = []
    for _ in range(given.repeat):
        start = time.perf_counter()
        answer = runner.run(None, feed)[0]
        times.append(time.perf_counter() - start)
    np.save(given.out, answer)
    print(json.dumps({"median_ms": 1e3 * statistics.median(times)}))


def write_input(model: str, path: str, rows: str) -> None:
    shape = session(model, 1).get_inputs()[0].shape[1:]
    np.save(path, np.random.default_rng(6).standard_normal((int(rows), *shape), dtype=np.float32))


def separate(model: str) -> None:
    """Moves the weights into a file of their own, as PyTorch's default exporter leaves them."""
    onnx.save(onnx.load(model), model, save_as_external_data=True, location="weights.data")


def difference(reference: str, *others: str) -> None:
    want = np.load(reference)
    print(f"{max(np.abs(np.load(path) - want).max() for path in others):.0e} in {np.abs(want).max():.1f}")


def library() -> None:
    print(next((Path(ort.__file__).parent / "capi").glob("libonnxruntime.so*")))


TASKS: dict[str, Callable[..., None]] = {
    "infer": infer,
    "input": write_input,
    "separate": separate,
    "difference": difference,
    "library": library,
}

if __name__ == "__main__":
    TASKS[sys.argv[1]](*sys.argv[2:])
