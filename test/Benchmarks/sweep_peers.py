# SPDX-License-Identifier: Apache-2.0
"""Times the sweep of `camera-benchmark sweep` over f-number and defocus in CuPy.

sweep_peers.py 567x378x31

Both peers keep the scene's spectrum for each padding, take Hopkins's integral at 256 radii for each band, and have a
kernel of their own for the product. The plain one transforms each band back. The other sums the bands to three colours
first. Like the benchmark they start from a scene on the host, and end with the numbers and the pictures there.
"""

import argparse
import functools
import time

import cupy as cp
import numpy as np
from scipy.fft import next_fast_len

RADII, TILES = 256, 6e6
FOCAL_LENGTH, DISTANCE, FIELD_OF_VIEW = 3.862755, 1200, np.radians(10)

LOOK_UP = """
__device__ float look_up(const float * table, int band, float place) {
  place = fminf(place, 255.f);
  const int first = min(int(place), 254);
  const float * nodes = table + 256 * band + first;
  return nodes[0] + (place - first) * (nodes[1] - nodes[0]);
}"""
times_otf = cp.ElementwiseKernel(
    "complex64 spectrum, float32 frequency, int32 band, raw float32 table, raw float32 density",
    "complex64 blurred",
    "blurred = spectrum * look_up(&table[0], band, frequency * density[band])",
    preamble=LOOK_UP,
)
to_colours = cp.ElementwiseKernel(
    "float32 frequency, raw complex64 spectra, raw float32 table, raw float32 density, raw float32 gains, int32 bands",
    "complex64 x, complex64 y, complex64 z",
    """x = y = z = 0;
    for (int band = 0; band < bands; ++band) {
      const auto value = spectra[band * _ind.size() + i] * look_up(&table[0], band, frequency * density[band]);
      x += value * gains[band]; y += value * gains[bands + band]; z += value * gains[2 * bands + band];
    }""",
    preamble=LOOK_UP,
)
hopkins = cp.ReductionKernel(
    "float32 shear, float32 waves, float32 node, float32 weight, float32 defocus",
    "float32 otf",
    "chord(shear, waves * defocus, node) * weight",
    "a + b",
    "otf = a",
    "0",
    preamble="""
__device__ float chord(float shear, float waves, float node) {
  const float top = acosf(fminf(shear / 2, 1.f)), rim = cosf(top * node), half = rim - shear / 2;
  const float x = 4 * 3.14159265f * waves * shear * half;
  return 4 / 3.14159265f * top * rim * half * (fabsf(x) < 1e-6f ? 1 : sinf(x) / x);
}""",
)


def sweep(host_scene: np.ndarray, sums_first: bool) -> tuple[np.ndarray, np.ndarray]:
    bands, height, width = host_scene.shape
    image_distance = 1 / (1 / FOCAL_LENGTH - 1 / DISTANCE)
    pitch = 2 * image_distance * np.tan(FIELD_OF_VIEW / 2) / width
    y, x = (
        (cp.arange(side, dtype="f") - (side - 1) / 2) * np.float32(pitch / image_distance) for side in (height, width)
    )
    scene = cp.asarray(host_scene) / (1 + x**2 + y[:, None] ** 2) ** 2
    wavelengths = cp.linspace(400e-6, 700e-6, bands, dtype="f")
    # Bells stand for the observer, and the identity for sRGB's matrix, which takes no time.
    weights = cp.exp(-(((wavelengths - cp.array([[600e-6], [555e-6], [450e-6]], "f")) / 60e-6) ** 2)) * np.float32(
        1e-15
    )
    nodes, node_weights = (cp.asarray(values / 2, "f") for values in np.polynomial.legendre.leggauss(32))
    nodes, waves = nodes + 0.5, (1 / wavelengths)[:, None, None]
    numbers = cp.arange(bands, dtype="i")[:, None, None]
    designs = [(fnumber, defocus) for fnumber in np.linspace(2, 8, 25) for defocus in np.linspace(0, 0.078, 40)]
    shrink = int(np.ceil(np.sqrt(len(designs) * height * width / TILES)))
    rows, columns = height // shrink, width // shrink
    tiles, surveys = cp.empty((len(designs), 3, rows, columns), "f"), cp.empty((len(designs), 4), "f")

    @functools.cache
    def spectra_at(shape: tuple[int, int]) -> tuple[cp.ndarray, cp.ndarray]:
        frequency = cp.hypot(cp.fft.fftfreq(shape[0], pitch)[:, None], cp.fft.rfftfreq(shape[1], pitch))
        return cp.fft.rfft2(scene, shape), frequency.astype("f")

    @functools.cache
    def of_aperture(fnumber: float) -> tuple[tuple[int, int], cp.ndarray, cp.ndarray, cp.ndarray]:
        margin = int(np.ceil(700e-6 * fnumber / (np.pi**3 * 5e-4) / pitch))
        shape = next_fast_len(height + 2 * margin, real=True), next_fast_len(width + 2 * margin, real=True)
        period = wavelengths * np.float32(fnumber)
        density = (RADII - 1) * cp.maximum(period, np.float32(pitch * 1.41))
        shears = (2 * period / density)[:, None, None] * cp.arange(RADII, dtype="f")[:, None]
        return shape, density, shears, weights * np.float32(np.pi / (4 * fnumber**2))

    for number, (fnumber, defocus) in enumerate(designs):
        shape, density, shears, gains = of_aperture(fnumber)
        spectra, frequency = spectra_at(shape)
        table = hopkins(shears, waves, nodes, node_weights, np.float32(defocus / (8 * fnumber**2)), axis=2)
        if sums_first:
            summed = cp.empty((3, *frequency.shape), "F")
            to_colours(frequency, spectra, table, density, gains, bands, *summed)
            colours = cp.fft.irfft2(summed, shape)[:, :height, :width]
        else:
            image = cp.fft.irfft2(times_otf(spectra, frequency, numbers, table, density), shape)
            colours = cp.tensordot(gains, image[:, :height, :width], 1)
        light = cp.ascontiguousarray(colours[1])
        steps = cp.square(cp.diff(light, axis=0)).sum() + cp.square(cp.diff(light, axis=1)).sum()
        surveys[number] = cp.stack([light.mean(), light.max(), cp.square(light).mean(), steps])
        cells = colours[:, : rows * shrink, : columns * shrink].reshape(3, rows, shrink, columns, shrink)
        cells.mean((2, 4), out=tiles[number])
    encoded = 255 * cp.clip(tiles / tiles.max(), 0, 1) ** np.float32(1 / 2.2)
    return surveys.get(), encoded.astype("u1").get()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("size", metavar="WIDTHxHEIGHTxBANDS")
    size = parser.parse_args().size
    scene = 1e15 * np.random.default_rng(0).random([int(side) for side in reversed(size.split("x"))], np.float32)
    for name, sums_first in ("CuPy, each band", False), ("CuPy, colours summed first", True):
        seconds = []
        for _ in range(4):
            start = time.perf_counter()
            mean, _, square, _ = sweep(scene, sums_first)[0][-1]
            seconds.append(time.perf_counter() - start)
        contrast = 100 * np.sqrt(square - mean**2) / mean
        times = f"{1000 * np.median(seconds[1:]):8.0f} ms, first call {1000 * seconds[0]:.0f} ms"
        print(f"{name:<30} {size:>14} {times}; the last design's contrast {contrast:.2f} %", flush=True)


if __name__ == "__main__":
    main()
