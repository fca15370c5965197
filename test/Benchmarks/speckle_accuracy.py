# SPDX-License-Identifier: Apache-2.0
"""Scores `speckle` behind adaptive optics, and the films of `speckle` and `destretch`, through the program."""

import argparse
import itertools
import json
import multiprocessing
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import ndimage

MARGIN = 40
CUTOFF = ("--cutoff", 0.35)


def run(*words: object) -> None:
    subprocess.run(["itk-optics", *map(str, words), "--overwrite"], check=True, capture_output=True)


def load(name: str) -> Any:
    return np.load(name).squeeze().astype(float)


def restore(*options: object) -> tuple[Any, dict[str, Any]]:
    """The image, moved by a fraction of a pixel to lie on the truth, and the report."""
    run("speckle", "burst.npy", "image.npy", *CUTOFF, "--report", "report.json", *options)
    image, truth = load("image.npy"), load("truth.npy")
    columns = [inner(part).ravel() for part in (truth, np.ones_like(truth), *np.gradient(truth))]
    gain, _, *slopes = np.linalg.lstsq(np.transpose(columns), inner(image).ravel(), rcond=None)[0]
    moved = np.fft.ifft2(ndimage.fourier_shift(np.fft.fft2(image), np.array(slopes) / gain)).real
    return moved, json.loads(Path("report.json").read_text())


def inner(image: Any) -> Any:
    return image[..., MARGIN:-MARGIN, MARGIN:-MARGIN]


def score_case(folder: Path, granulation: Path, seed: int, case: tuple[int, tuple[int, float]]) -> str:
    os.chdir(tempfile.mkdtemp(dir=folder))
    ratio, (modes, efficiency) = case
    known = ("--ao-modes", modes, "--ao-efficiency", efficiency)
    simulate = ("simulate", "burst", "burst.npy", *CUTOFF, "--d-over-r0", ratio, *known, "--truth", "truth.npy")
    scores: list[list[float]] = [[], []]
    run(*simulate, "--seed", seed, "--image", granulation)
    for own, options in zip(scores, ((), known), strict=True):
        image, report = restore(*options)
        result, truth = inner(image).ravel(), inner(load("truth.npy")).ravel()
        own += [result.std() / truth.std(), np.corrcoef(result, truth)[0, 1], report.get("d_over_r0", np.nan)]
    run(*simulate, "--seed", seed + 100, "--object", "sunspot")
    for own, options in zip(scores, ((), known), strict=True):
        truth = load("truth.npy")
        own.append((restore(*options)[0] - truth)[177:207, 177:207].mean() / truth[:60].mean())
    return f"{ratio} {modes} {efficiency} " + " ".join(f"{value:.4f}" for own in scores for value in own)


def correction(granulation: Path) -> None:
    print(
        "D/r0 modes efficiency: fitted, then given: contrast, correlation, D/r0, the umbra's error over the quiet Sun"
    )
    kinds = [(0, 0.0), *itertools.product((20, 50, 100), (0.5, 0.7, 0.9))]
    cases = itertools.product((7, 10, 14, 20), kinds)
    with multiprocessing.Pool() as pool:
        lines = pool.starmap(score_case, [(Path.cwd(), granulation, *case) for case in enumerate(cases, 101)], 1)
    print(*lines, sep="\n")


def restlessness(film: Any) -> float:
    """The rms motion from frame to frame in pixels, by least squares in Gaussian patches."""
    smooth = ndimage.gaussian_filter(inner(film), (0, 1.5, 1.5))
    smooth = (smooth - smooth.mean((1, 2), keepdims=True)) / smooth.std((1, 2), keepdims=True)
    dy, dx = np.gradient(smooth[1:] + smooth[:-1], axis=(1, 2))
    change = 2 * np.diff(smooth, axis=0)
    xx, xy, yy, x, y = (
        ndimage.gaussian_filter(part, (0, 12, 12)) for part in (dx * dx, dx * dy, dy * dy, dx * change, dy * change)
    )
    return float(np.sqrt(np.mean(((yy * x - xy * y) ** 2 + (xx * y - xy * x) ** 2) / (xx * yy - xy * xy) ** 2)))


def films(granulation: Path, real: Path) -> None:
    """A night of 24 bursts that drifts and turns, each with a mean warp of its own; and the real frames."""
    run("convert", granulation, "sun.npy")
    random = np.random.default_rng(1)
    places = np.indices((384, 384)) - 191.5
    bursts = []
    for burst in range(24):
        warp = ndimage.gaussian_filter(random.standard_normal(places.shape), (0, 40, 40))
        cos, sin = np.cos(0.002 * burst), np.sin(0.002 * burst)
        seen = np.tensordot([[cos, sin], [-sin, cos]], places, 1) + 250 + 0.5 * burst + 0.7 * warp / warp.std()
        np.save("object.npy", ndimage.map_coordinates(load("sun.npy"), seen, order=5).astype(np.float32))
        seeing = ("--d-over-r0", 10, "--ao-modes", 50, "--frames", 50, "--seed", burst + 1)
        run("simulate", "burst", f"burst{burst:02}.npy", *CUTOFF, *seeing, "--image", "object.npy")
        bursts.append(f"burst{burst:02}.npy")
    run("speckle", *bursts, "bursts.npy", *CUTOFF, "--burst-length", 50, "--steady", "none")
    run("convert", real, "real.npy")
    for name in ("bursts.npy", "real.npy"):
        run("destretch", name, "rigid.npy", "--steady", "rigid")
        run("destretch", name, "film.npy")
        print(
            name,
            "as it is, rigid, destretched:",
            *(f"{restlessness(load(own)):.3f}" for own in (name, "rigid.npy", "film.npy")),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["correction", "films"])
    job = parser.parse_args().job
    data = Path(os.environ["ITKOPTICS_DATA"]).resolve() / "speckle"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if job == "correction":
            correction(data / "sst_granulation_512.fits")
        else:
            films(data / "sst_granulation_512.fits", data / "solar_burst_11x384.fits")


if __name__ == "__main__":
    main()
