# SPDX-License-Identifier: Apache-2.0
"""Times `cells`, `particles` and `fieldmap` from file to file, and scores them on the simulators' truth.

Beside them run the same jobs in scikit-image with trackpy, and in warpkit's port of ROMEO. Imports are not timed.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import ndimage, spatial

PITCH_UM = 0.5


def seconds_of(job: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run(*words: object) -> None:
    subprocess.run(["itk-optics", *map(str, words)], check=True, stdout=subprocess.DEVNULL)


def matched(truth: pd.DataFrame, found: pd.DataFrame, reach_um: float) -> pd.DataFrame:
    """The true rows that were found, with the found row's columns beside them."""
    true_places, places = (table[["x_um", "y_um", "frame"]].to_numpy() * [1, 1, 1e6] for table in (truth, found))
    apart, nearest = spatial.KDTree(places).query(true_places)
    both = truth.reset_index(drop=True).join(found.iloc[nearest].reset_index(drop=True).add_suffix("_found"))
    return both[apart < reach_um]


def cells_in_python(source: Path, table: Path) -> None:
    import nrrd
    import trackpy
    from skimage import feature, filters, measure, segmentation

    rows = []
    for number, frame in enumerate(nrrd.read(str(source), index_order="C")[0]):
        y, x = np.indices(frame.shape)
        terms = np.stack([np.ones(frame.shape), x, y], -1)
        some, values = terms[::8, ::8].reshape(-1, 3), frame[::8, ::8].ravel()
        left = values
        for _ in range(4):
            empty = left < np.quantile(left, 0.3)
            plane = np.linalg.lstsq(some[empty], values[empty])[0]
            left = values - some @ plane
        path = frame - terms @ plane
        smooth = filters.gaussian(path, 2)
        inside = smooth > 15
        relief = smooth * ndimage.distance_transform_edt(inside) ** 0.5
        seeds = np.zeros(frame.shape, int)
        peaks = feature.peak_local_max(relief, min_distance=8, threshold_abs=100, exclude_border=False)
        seeds[tuple(peaks.T)] = np.arange(len(peaks)) + 1
        labels = segmentation.watershed(-relief, seeds, mask=inside)
        wanted = ["area", "centroid_weighted", "intensity_mean", "intensity_max"]
        rows.append(pd.DataFrame(measure.regionprops_table(labels, path, wanted)).assign(frame=number))
    cells = pd.concat(rows, ignore_index=True)
    cells["x_um"], cells["y_um"] = cells["centroid_weighted-1"] * PITCH_UM, cells["centroid_weighted-0"] * PITCH_UM
    cells["dry_mass_pg"] = cells["area"] * cells["intensity_mean"] * PITCH_UM**2 / 180
    trackpy.quiet()
    linked = trackpy.link(cells, 8, ["x_um", "y_um"], memory=3, adaptive_stop=2)
    linked.rename(columns={"particle": "track"}).to_csv(table)


def score_cells(name: str, seconds: float, truth: pd.DataFrame, found: pd.DataFrame) -> None:
    whole = truth[truth["meets_border"] == 0]
    both = matched(whole, found, 2.5)
    errors = (both["dry_mass_pg_found"] / both["dry_mass_pg"] - 1).abs()
    links = both.merge(both.assign(frame=both["frame"] - 1), on=["frame", "track"])
    print(
        f"  {name}: {seconds:.2f} s; found {len(both) / len(whole):.2%}, rows {len(found) / len(truth):.2%}, "
        f"mass off by {errors.median():.2%} and within 3 % for {(errors < 0.03).mean():.1%}, "
        f"links right {(links['track_found_x'] == links['track_found_y']).mean():.2%}"
    )


def cells(folder: Path, _: argparse.Namespace) -> None:
    dish, truth, table = folder / "dish.nrrd", folder / "truth.csv", folder / "cells.csv"
    for coverage in 0.2, 0.6:
        run("simulate", "dish", dish, "--truth", truth, "--frames", 30, "--coverage", coverage, "--seed", 101)
        print(f"cells: 30 frames of 1024 x 1024, {coverage:.0%} covered")
        seconds = seconds_of(lambda: run("cells", dish, table, "--overwrite"), 5)
        score_cells("itk-optics", seconds, pd.read_csv(truth), pd.read_csv(table))
        seconds = seconds_of(lambda: cells_in_python(dish, table), 2)
        score_cells("scikit-image and trackpy", seconds, pd.read_csv(truth), pd.read_csv(table))


def particles(folder: Path, arguments: argparse.Namespace) -> None:
    frame, truth_file, table = folder / "frame.nrrd", folder / "truth.csv", folder / "particles.csv"
    light = ["--wavelength", 532, "--pitch", 3.45, "--depths", "5,20"]
    for seed in range(101, 101 + arguments.seeds):
        run("simulate", "particles", frame, "--truth", truth_file, *light, "--seed", seed)
        for backend in arguments.backends:
            start = time.perf_counter()
            run("particles", frame, table, *light, "--backend", backend)
            seconds = time.perf_counter() - start
            truth, found = pd.read_csv(truth_file), pd.read_csv(table)
            both = matched(truth, found, 3.45)
            across = np.hypot(both["x_um"] - both["x_um_found"], both["y_um"] - both["y_um_found"]) / 3.45
            along = (both["z_um"] - both["z_um_found"]).abs() / (4 * 3.45**2 / 0.532)
            size = (both["diameter_um_found"] / both["diameter_um"] - 1).abs()
            print(
                f"particles, {backend}: {seconds:.2f} s; {len(both)} of {len(truth)}, {len(found) - len(both)} false; "
                f"95 % within {across.quantile(0.95):.3f} pixel, {along.quantile(0.95):.3f} depths of field "
                f"and {size.quantile(0.95):.1%} in size"
            )


def field_by_romeo(phase_file: Path, magnitude_file: Path, times_ms: np.ndarray, mask: np.ndarray, out: Path) -> None:
    """ROMEO is given the true mask."""
    import nibabel
    from warpkit.warpkit_cpp import romeo_unwrap4d

    phase: Any = nibabel.load(phase_file)
    magnitude: Any = nibabel.load(magnitude_file)
    weights = magnitude.get_fdata(dtype=np.float32)
    unwrapped = romeo_unwrap4d(phase.get_fdata(dtype=np.float32), times_ms, "romeo", weights, mask)[mask]
    weights = weights[mask] ** 2
    centred = times_ms - (weights @ times_ms / weights.sum(1))[:, None]
    field = np.full(mask.shape, np.nan, np.float32)
    field[mask] = (weights * centred * unwrapped).sum(1) / (weights * centred**2).sum(1) * 1e3 / (2 * np.pi)
    nibabel.save(nibabel.Nifti1Image(field, phase.affine), out)


def fieldmap(folder: Path, arguments: argparse.Namespace) -> None:
    import nibabel

    def values_of(file: Path) -> Any:
        return np.asarray(nibabel.Nifti1Image.load(file).dataobj)

    phase, magnitude, truth_file, out = (folder / f"{name}.nii" for name in ("phase", "magnitude", "truth", "field"))
    scan = ["--size", 208, "--slices", 96, "--tesla", 7, "--echo-times", "1.5:1.5:46.5"]
    run("simulate", "echoes", phase, "--magnitude", magnitude, "--truth", truth_file, *scan)
    truth = values_of(truth_file)
    mask = np.isfinite(truth)
    times = np.arange(1, 32, dtype=np.float32) * 1.5
    jobs: dict[str, Callable[..., None]] = {
        backend: lambda on=backend: run("fieldmap", phase, out, "--magnitude", magnitude, "--backend", on)
        for backend in arguments.backends
    }
    jobs["ROMEO"] = lambda: field_by_romeo(phase, magnitude, times, mask, out)
    for name, job in jobs.items():
        seconds = seconds_of(job, 3)
        errors = np.abs(values_of(out) - truth)[mask]
        print(
            f"fieldmap, {name}: {seconds:.2f} s; {np.sum(~(errors < 10))} of {len(errors)} voxels off by 10 Hz, "
            f"median {np.nanmedian(errors):.3f} Hz"
        )


def main() -> None:
    jobs = {job.__name__: job for job in (cells, particles, fieldmap)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="+", choices=jobs)
    parser.add_argument("--backends", nargs="+", default=["cpu"])
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.jobs:
        with tempfile.TemporaryDirectory() as folder:
            jobs[name](Path(folder), arguments)


if __name__ == "__main__":
    main()
