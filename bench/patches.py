"""PyTorch's side of the patch benchmark: patches.py LEARNER JOB.json prints one JSON object.

The networks are those of `reefnode train patches`. PyTorch is given its batch ready made, and the
fastest of four forms counts: channels first or last, and the fusion kernels apart or folded in.
"""

import itertools
import json
import sys
import time
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Json = dict[str, Any]
FEATURES, TEMPERATURE, LAMBDA, LARGE = 16, 0.2, 0.1, 64


class Stem(nn.Module):
    """A 3 x 3 kernel for each layer, then a convolution of stride 2."""

    def __init__(self, layer_of: list[int], width: int, side: int, folded: bool) -> None:
        super().__init__()
        self.layer_of, self.folded, self.pad = layer_of, folded, side // 2 + 1
        self.kernels = nn.Parameter(torch.randn(max(layer_of) + 1, 1, 3, 3) / 3)
        self.filters = nn.Parameter(torch.randn(width, len(layer_of), side, side) / side)

    def forward(self, x: Tensor) -> Tensor:
        kernels, channels = self.kernels[self.layer_of], len(self.layer_of)
        if self.folded:
            return F.conv2d(x, F.conv_transpose2d(self.filters, kernels, groups=channels), stride=2, padding=self.pad)
        return F.conv2d(F.conv2d(x, kernels, padding=self.pad, groups=channels), self.filters, stride=2)


def normed(layer: nn.Module, channels: int, relu: bool = True) -> nn.Module:
    return nn.Sequential(layer, nn.BatchNorm2d(channels), nn.ReLU(inplace=True) if relu else nn.Identity())


def conv(a: int, b: int, side: int = 3, stride: int = 1, relu: bool = True) -> nn.Module:
    return normed(nn.Conv2d(a, b, side, stride, side // 2, bias=False), b, relu)


def dense(a: int, b: int, relu: bool = True) -> nn.Module:
    return nn.Sequential(nn.Linear(a, b, bias=False), nn.BatchNorm1d(b), nn.ReLU() if relu else nn.Identity())


class Block(nn.Module):
    def __init__(self, a: int, b: int) -> None:
        super().__init__()
        self.main = nn.Sequential(conv(a, b, stride=b // a), conv(b, b, relu=False))
        self.skip = nn.Identity() if a == b else conv(a, b, 1, 2, relu=False)

    def forward(self, x: Tensor) -> Tensor:
        return F.relu(self.main(x) + self.skip(x), inplace=True)


class GeoCLR(nn.Module):
    def __init__(self, job: Json, folded: bool) -> None:
        super().__init__()
        w, large = job["Width"], job["Size"] >= LARGE
        widths = [w] + [w << stage for stage in range(job["Stages"]) for _ in range(job["Blocks"])]
        self.rows = 2 * job["Batch"]
        self.layers = nn.Sequential(
            normed(Stem(job["LayerOf"], w, 7 if large else 3, folded), w),
            nn.MaxPool2d(3, 2, 1) if large else nn.Identity(),
            *(Block(a, b) for a, b in itertools.pairwise(widths)),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            dense(widths[-1], FEATURES, relu=False),
            dense(FEATURES, 4 * w),
            dense(4 * w, 2 * w, relu=False),
        )

    def forward(self, x: Tensor) -> Tensor:
        unit = F.normalize(self.layers(x))
        logits = (unit @ unit.T / TEMPERATURE).fill_diagonal_(-1e9)
        return F.cross_entropy(logits, torch.arange(len(x)) ^ 1)


class LGA(nn.Module):
    """For patches of 16 samples a side."""

    def __init__(self, job: Json, folded: bool) -> None:
        super().__init__()
        w, channels = job["Width"], len(job["LayerOf"])
        self.rows = job["Batch"]
        top = [(4 * w, w * w), (w * w, w * w)]
        deep = [(3 * w, 6 * w), (6 * w, 4 * w), (4 * w, 4 * w)]
        first = normed(Stem(job["LayerOf"], w, 3, folded), w)
        self.down = nn.ModuleList([first, conv(w, 3 * w), nn.Sequential(*(conv(a, b) for a, b in deep))])
        self.encode = nn.Sequential(nn.Flatten(), *(dense(a, b) for a, b in top), dense(w * w, FEATURES, relu=False))
        self.decode = nn.Sequential(dense(FEATURES, w * w), *(dense(b, a) for a, b in reversed(top)))
        last = normed(nn.ConvTranspose2d(w, channels, 3, 2, 1, 1, bias=False), channels, relu=False)
        self.up = nn.ModuleList([nn.Sequential(*(conv(b, a) for a, b in reversed(deep))), conv(3 * w, w), last])
        self.pairs = torch.tril_indices(self.rows, self.rows, -1)
        near = (self.pairs[0] // 4 == self.pairs[1] // 4).float()
        self.near = near / near.sum()

    def forward(self, x: Tensor) -> Tensor:
        y, winners = x, []
        for stage in self.down:
            y, where = F.max_pool2d_with_indices(stage(y), [2, 2])
            winners.append(where)
        h = self.encode(y)
        y = self.decode(h)[:, :, None, None]
        for stage in self.up:
            y = stage(F.max_unpool2d(y, winners.pop(), [2, 2]))
        alike = 1 / (1 + F.pdist(h) ** 2)
        return F.mse_loss(y, x) + LAMBDA * F.kl_div((alike / alike.sum()).log(), self.near, reduction="sum")


def measure(learner: str, job: Json, folded: bool, layout: torch.memory_format) -> Json:
    net = (GeoCLR if learner == "geoclr" else LGA)(job, folded)
    assert sum(p.numel() for p in net.parameters()) == job["Weights"], "this is not the same network"
    for weights in net.parameters():
        if weights.dim() == 4:
            weights.data = weights.data.contiguous(memory_format=layout)
    adam = torch.optim.AdamW(net.parameters(), 3e-3, weight_decay=1e-5, fused=True)
    x = torch.randn(net.rows, len(job["LayerOf"]), job["Size"], job["Size"]).contiguous(memory_format=layout)
    clocks = []
    # The first two steps only warm it up.
    for _ in range(2 + job["Steps"]):
        adam.zero_grad()
        net(x).backward()
        adam.step()
        clocks.append(time.process_time() if job["Threads"] == 1 else time.perf_counter())
    return {"MS": 1e3 * (clocks[-1] - clocks[1]) / job["Steps"]}


if __name__ == "__main__":
    given = json.loads(Path(sys.argv[2]).read_text())
    torch.set_num_threads(given["Threads"])
    torch.set_flush_denormal(True)
    forms = itertools.product((False, True), (torch.contiguous_format, torch.channels_last))
    print(json.dumps(min((measure(sys.argv[1], given, *form) for form in forms), key=lambda r: r["MS"])))
