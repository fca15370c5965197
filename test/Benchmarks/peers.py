# SPDX-License-Identifier: Apache-2.0
"""Times what users would otherwise run, on the work of hologram-benchmark.

peers.py cpu 2048           SciPy with all cores, nrefocus and PyHoloscope: field to field
peers.py gpu 1920x1080      CuPy, PyTorch and JAX with resident data: field to 8-bit view
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

WAVELENGTH, PITCH, DISTANCE = 632.8e-9, 7.4e-6, 0.336

Step = Callable[[], object]


def median_ms(step: Step, rounds: int = 15) -> float:
    step()
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        step()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


def angular_transfer(shape: tuple[int, ...]) -> np.ndarray:
    fy, fx = (np.fft.fftfreq(n, PITCH) for n in shape)
    root = np.sqrt(WAVELENGTH**-2 - fy[:, None] ** 2 - fx**2)
    return np.asarray(np.exp(2j * np.pi * DISTANCE * (root - 1 / WAVELENGTH)), np.complex64)


def cpu_peers(field: np.ndarray) -> Iterator[tuple[str, float]]:
    """Each peer at its best: single precision where it has that, and the transfer function made beforehand."""
    import nrefocus
    import pyholoscope
    import scipy.fft

    transfer = angular_transfer(field.shape)

    def with_scipy() -> object:
        spectrum = scipy.fft.fft2(field, workers=-1)
        spectrum *= transfer
        return scipy.fft.ifft2(spectrum, workers=-1, overwrite_x=True)

    yield "scipy.fft, new frame", median_ms(with_scipy)

    propagator = pyholoscope.propagator(field, WAVELENGTH, PITCH, DISTANCE)
    with scipy.fft.set_workers(-1):
        yield "PyHoloscope, new frame", median_ms(lambda: pyholoscope.refocus(field, propagator, cuda=False))

    def refocuser() -> nrefocus.RefocusPyFFTW:
        return nrefocus.RefocusPyFFTW(field, WAVELENGTH, PITCH, medium_index=1.0, padding=False)

    yield "nrefocus, new frame", median_ms(lambda: refocuser().propagate(DISTANCE), 3)
    prepared = refocuser()
    yield "nrefocus, new distance", median_ms(lambda: prepared.propagate(DISTANCE), 3)


def gpu_peers(field: np.ndarray) -> Iterator[tuple[str, float]]:
    """Each with its tables made beforehand; PyTorch is replayed as a graph, and JAX compiled."""
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import cupy as cp
    import jax
    import jax.numpy as jnp
    import torch

    rows, columns = (np.exp(1j * np.arange(n) ** 2 / n).astype(np.complex64) / n for n in field.shape)
    chirp = cp.ElementwiseKernel("complex64 u, complex64 a, complex64 b", "complex64 w", "w = u * a * b")
    grey = cp.ElementwiseKernel("complex64 field", "uint8 grey", "grey = min(60.f * abs(field), 255.f)")
    u, a, b = (cp.asarray(values) for values in (field, rows[:, None], columns))
    tensor, table = (torch.from_numpy(values).cuda() for values in (field, np.outer(rows, columns)))
    arrays = [jnp.asarray(values) for values in (field, rows[:, None], columns)]

    def replayed(step: Callable[[], torch.Tensor]) -> Step:
        step()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            (60 * step().abs()).clamp(max=255).to(torch.uint8)
        return partial(graph.replay)

    def compiled(step: Callable[..., jax.Array]) -> Step:
        return partial(jax.jit(lambda *given: jnp.minimum(60 * abs(step(*given)), 255).astype(jnp.uint8)), *arrays)

    steps: dict[str, Step] = {
        "convolution, CuPy": lambda: grey(cp.fft.ifft2(chirp(cp.fft.fft2(u), a, b), norm="forward")),
        "convolution, PyTorch": replayed(lambda: torch.fft.ifft2(torch.fft.fft2(tensor) * table, norm="forward")),
        "convolution, JAX": compiled(lambda u, a, b: jnp.fft.ifft2(jnp.fft.fft2(u) * a * b)),
        "direct, CuPy": lambda: grey(cp.fft.fft2(chirp(u, a, b))),
        "direct, PyTorch": replayed(lambda: torch.fft.fft2(tensor * table)),
        "direct, JAX": compiled(lambda u, a, b: jnp.fft.fft2(u * a * b)),
    }
    queued = 10
    for name, step in steps.items():

        def burst(step: Step = step) -> None:
            for _ in range(queued):
                last = step()
            jax.block_until_ready(last)
            cp.cuda.Device().synchronize()

        yield name, median_ms(burst, 7) / queued


def main() -> None:
    peers = {"cpu": cpu_peers, "gpu": gpu_peers}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("peers", choices=peers)
    parser.add_argument("sizes", nargs="+", metavar="SIDE|WIDTHxHEIGHT")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        sides = [int(side) for side in size.split("x")]
        field = np.random.default_rng(0).standard_normal((sides[-1], 2 * sides[0]), np.float32).view(np.complex64)
        for name, milliseconds in peers[arguments.peers](field):
            print(f"{name:<64} {size:>11} {milliseconds:10.4f} ms", flush=True)


if __name__ == "__main__":
    main()
