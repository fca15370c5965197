# SPDX-License-Identifier: Apache-2.0
"""Times what users would otherwise run, on the work of hologram-benchmark.

peers.py cpu 2048           SciPy with all cores, nrefocus and PyHoloscope: field to field
peers.py cupy 1920x1080     CuPy with resident data: field to 8-bit view
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator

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


def cupy_peers(field: np.ndarray) -> Iterator[tuple[str, float]]:
    import cupy as cp

    hologram, table = cp.asarray(field), cp.asarray(angular_transfer(field.shape) / field.size)
    to_grey = cp.ElementwiseKernel("complex64 field", "uint8 grey", "grey = min(60.f * abs(field), 255.f)")
    steps: dict[str, Step] = {
        "CuPy, two FFTs": lambda: to_grey(cp.fft.ifft2(cp.fft.fft2(hologram) * table, norm="forward")),
        "CuPy, direct": lambda: to_grey(cp.fft.fft2(hologram * table)),
    }
    queued = 10
    for name, step in steps.items():

        def burst(step: Step = step) -> None:
            for _ in range(queued):
                step()
            cp.cuda.Device().synchronize()

        yield name, median_ms(burst, 7) / queued


def main() -> None:
    peers = {"cpu": cpu_peers, "cupy": cupy_peers}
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
