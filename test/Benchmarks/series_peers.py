# SPDX-License-Identifier: Apache-2.0
"""Times PyTorch on the work of `series-benchmark opd`: off-axis frames of 16 bits to levelled, unwrapped phase.

series_peers.py 2448x2048

Each of three streams replays a CUDA graph. It unwraps by least squares, with TF32 products for the cosine transforms,
and takes off the plane through all pixels.
"""

import math
import sys
import time
from collections.abc import Callable

import numpy as np
import scipy.fft
import torch
from torch import Tensor

ALONG_X, ALONG_Y = 0.27, -0.29
DISC = math.hypot(ALONG_X, ALONG_Y) / 3


def record(phase: Tensor) -> Tensor:
    y, x = (torch.arange(n, device="cuda", dtype=torch.float64) for n in phase.shape)
    light = 2000 + 1500 * torch.cos(phase + math.tau * (ALONG_X * x + ALONG_Y * y[:, None]))
    return torch.poisson(light).to(torch.int16)


def wrapped(angle: Tensor) -> Tensor:
    return angle - math.tau * (angle / math.tau).round()


class Chain:
    """Holds every table that does not depend on the frame."""

    def __init__(self, reference: Tensor, native: bool) -> None:
        height, width = reference.shape
        band = [scipy.fft.next_fast_len(int(2.3 * DISC * n) + 1) for n in (height, width)]
        self.shape = band if native else [height, width]
        self.native = native
        y, x = (torch.fft.fftfreq(n, 1 / n, device="cuda").round().long() for n in band)
        y = y[:, None]
        self.bins = (y + round(ALONG_Y * height)) % height * (width // 2 + 1) + x + round(ALONG_X * width)
        self.places = (y % height * width + x % width).flatten()
        self.window = ((1.15 - torch.hypot(y / height, x / width) / DISC) / 0.3).clamp(0, 1)
        self.divisor = self.field(reference).conj_physical()
        self.cosines = [torch.tensor(scipy.fft.dct(np.eye(n), norm="ortho").T).float().cuda() for n in self.shape]
        down, across = (2 * torch.cos(torch.arange(n, device="cuda") * math.pi / n) - 2 for n in self.shape)
        self.gains = (1 / (down[:, None] + across)).nan_to_num(posinf=0, neginf=0)
        v, u = (torch.linspace(-1, 1, n, device="cuda") for n in self.shape)
        self.ramps = (v[:, None], u)

    def field(self, frame: Tensor) -> Tensor:
        band = torch.fft.rfft2(frame.float()).take(self.bins) * self.window
        if not self.native:
            band = band.new_zeros(self.shape).put_(self.places, band)
        return torch.fft.ifft2(band)

    def __call__(self, frame: Tensor) -> Tensor:
        phase = (self.field(frame) * self.divisor).angle()
        across = torch.nn.functional.pad(wrapped(phase.diff(dim=1)), (1, 1)).diff(dim=1)
        down = torch.nn.functional.pad(wrapped(phase.diff(dim=0)), (0, 0, 1, 1)).diff(dim=0)
        left, right = self.cosines
        smooth = left.T @ (left @ (across + down) @ right.T * self.gains) @ right
        result = smooth + wrapped(phase - smooth + wrapped(smooth[0, 0] - phase[0, 0]))
        v, u = self.ramps
        return result - result.mean() - 3 * (result * v).mean() * v - 3 * (result * u).mean() * u


def milliseconds(work: Callable[[Tensor], Tensor], frame: Tensor, resident: bool) -> float:
    pinned = frame.cpu().pin_memory()
    lanes = [
        (torch.cuda.Stream(), torch.cuda.CUDAGraph(), frame.clone(), work(frame).cpu().pin_memory()) for _ in "abc"
    ]
    for stream, graph, own, result in lanes:
        with torch.cuda.graph(graph, stream=stream):
            if resident:
                work(own)
            else:
                result.copy_(work(own.copy_(pinned, non_blocking=True)), non_blocking=True)

    def hundred_each() -> float:
        start = time.perf_counter()
        for stream, graph, *_ in 100 * lanes:
            with torch.cuda.stream(stream):
                graph.replay()
        torch.cuda.synchronize()
        return 10 * (time.perf_counter() - start) / len(lanes)

    return sorted(hundred_each() for _ in range(7))[3]


def main() -> None:
    torch.backends.cuda.matmul.allow_tf32 = True
    print(torch.cuda.get_device_name())
    for size in sys.argv[1:]:
        width, height = (int(side) for side in size.split("x"))
        y, x = (torch.linspace(-8, 8, n, device="cuda") for n in (height, width))
        cell = 9 * torch.exp(-(y[:, None] ** 2 + x**2))
        frame, reference = record(cell), record(0 * cell)
        full, native = (Chain(reference, sampling) for sampling in (False, True))
        if (error := (full(frame) - cell)[32:-32, 32:-32].std()) > 0.1:
            sys.exit(f"the peer is {error:.2f} rad from the truth")
        rows: list[tuple[str, Callable[[Tensor], Tensor], bool]] = [
            ("full", full, False),
            ("native", native, False),
            ("native, resident", native, True),
            ("upload alone", lambda own: own[0, :1].clone(), False),
        ]
        for name, work, resident in rows:
            print(f"PyTorch, {name:<51} {size:>26} {milliseconds(work, frame, resident):10.3f} ms", flush=True)


if __name__ == "__main__":
    main()
