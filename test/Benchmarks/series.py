# SPDX-License-Identifier: Apache-2.0
"""Long recordings through the itk-optics on the path: the time of a frame, where it goes, and the peak of memory.

series.py memory [FRAMES...]         four commands on frames of 512 x 512
series.py opd SERIES REFERENCE OUT   off-axis frames to optical path; further words go to the command
series.py auto [ROUNDS]              short and long jobs of each command on the CPU, the GPU, and as Auto chooses
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SIDE = 512
COMMANDS = {
    "hologram": "hologram axis.npy out.nrrd --offaxis --output opd --wavelength 532nm",
    "unwrap": "unwrap wrapped.npy out.tif --frames",
    "quadrature": "quadrature out.fits --mixed 0.npy 1.npy 2.npy 3.npy",
    "convert": "convert axis.npy out.nii",
    "stack": "hologram one.npy out.tif --wavelength 532nm --pitch 2um --stack 0.0001:0.0001:{last}",
}


def measure(words: list[str], folder: str = ".") -> tuple[float, float]:
    """The seconds, and the megabytes at the peak. GNU time starts it, since a child of ours would count our memory."""
    start = time.perf_counter()
    with tempfile.NamedTemporaryFile("r") as peak:
        command = ["time", "--format=%M", f"--output={peak.name}", "itk-optics", *words]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start, int(peak.read()) * 1.024e-3


def write_recordings(folder: str, frames: int) -> None:
    y, x = np.ogrid[:SIDE, :SIDE]
    phase = 9 * np.exp(-((x - 240) ** 2 + (y - 270) ** 2) / 5000)
    stills = {str(camera): (2000 + 1500 * np.cos(phase + camera * np.pi / 2)).astype(np.uint16) for camera in range(4)}
    stills["axis"] = (2000 + 1500 * np.cos(phase + 2 * np.pi * (0.27 * x - 0.29 * y))).astype(np.uint16)
    stills["wrapped"] = np.angle(np.exp(1j * phase)).astype(np.float32)
    for name, still in stills.items():
        np.save(Path(folder, name), np.broadcast_to(still, (frames, SIDE, SIDE)))
    np.save(Path(folder, "one"), stills["0"])


def memory(counts: list[int]) -> None:
    for frames in counts:
        with tempfile.TemporaryDirectory() as folder:
            write_recordings(folder, frames)
            for name, command in COMMANDS.items():
                words = command.format(last=frames / 1e4).split()
                seconds, peak = measure(words, folder)
                os.remove(Path(folder, next(word for word in words if word.startswith("out."))))
                print(
                    f"{name:<11}{frames:>6} frames {peak:7.1f} MB {1e3 * seconds / frames:7.2f} ms a frame", flush=True
                )


def opd(series: str, reference: str, out: str, *more: str) -> None:
    with tempfile.NamedTemporaryFile("r", suffix=".json") as file:
        light = ["--offaxis", "--wavelength", "532nm", "--output", "opd", "--unit", "nm"]
        seconds, peak = measure(
            ["hologram", series, out, "--background", reference, *light, "--report", file.name, *more]
        )
        report = json.loads(Path(file.name).read_text())
    frames = len(report["frames"]["residues"])
    print(f"{report['backend']}: {frames} frames, {peak:.0f} MB, {1e3 * seconds / frames:.2f} ms a frame")
    start = time.perf_counter()
    subprocess.run(["cp", out, f"{out}.copy"], check=True)
    print(f"cp of the result: {1e3 * (time.perf_counter() - start) / frames:.2f} ms a frame")
    os.remove(f"{out}.copy")
    stages = report["seconds"].pop("stages", {})
    for name, spent in (report["seconds"] | stages).items():
        print(f"  {name:<45}{1e3 * spent / frames:8.2f}", flush=True)


def write_jobs(folder: str) -> dict[str, str]:
    random = np.random.default_rng(0)
    jobs = {}
    for side in (1024, 2048, 4096):
        y, x = np.ogrid[:side, :side]
        hills = 30 * np.sin(x / 200) * np.cos(y / 170)
        for name, noise in (("clean", 0), ("noisy", 0.6), ("half noise", 3 * (x < side // 2))):
            phase = np.angle(np.exp(1j * (hills + noise * random.standard_normal(hills.shape))))
            np.save(Path(folder, f"{name[0]}{side}"), phase.astype(np.float32))
            jobs[f"unwrap, {name}, {side}"] = f"unwrap {name[0]}{side}.npy out.nrrd"
    y, x = np.ogrid[:2048, :2448]
    cell = 9 * np.exp(-((x - 1200) ** 2 + (y - 1000) ** 2) / 50000)
    frame = random.poisson(2000 + 1500 * np.cos(cell + 2 * np.pi * (0.27 * x - 0.29 * y))).astype(np.uint16)
    for frames in (1, 16, 40):
        np.save(Path(folder, f"axis{frames}"), np.broadcast_to(frame, (frames, *frame.shape)))
        jobs[f"off-axis, {frames} frames"] = f"hologram axis{frames}.npy out.nrrd --offaxis --output unwrapped"
    jobs["twin removal"] = (
        "hologram axis1.npy out.nrrd --wavelength 532nm --pitch 3um --distance 9 --twin-removal phase"
    )
    for side in (256, 1024):
        measure(f"simulate scene scene{side}.nrrd --size {side} --fov 10".split(), folder)
        jobs[f"camera, {side}"] = f"camera scene{side}.nrrd out.nrrd --fnumber 4 --focal-length 20mm"
    measure(["simulate", "burst", "burst.npy", "--size=256", "--cutoff=0.35", "--d-over-r0=10"], folder)
    for side in (256, 512, 1024):
        margin = (0, side - 256)
        np.save(
            Path(folder, f"burst{side}"),
            np.pad(np.load(Path(folder, "burst.npy")), ((0, 0), margin, margin), "reflect"),
        )
        jobs[f"speckle, {side}"] = f"speckle burst{side}.npy out.nrrd --cutoff 0.35"
    return jobs


def auto(rounds: int) -> None:
    print(f"{'seconds':<28}{'cpu':>7}{'cuda':>7}{'auto':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for name, command in write_jobs(folder).items():
            times = [
                statistics.median(measure([*command.split(), "--backend", backend], folder)[0] for _ in range(rounds))
                for backend in ("cpu", "cuda", "auto")
            ]
            print(f"{name:<28}" + "".join(f"{seconds:7.2f}" for seconds in times), flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["memory"]:
        memory([int(word) for word in sys.argv[2:]] or [100, 4000])
    elif sys.argv[1:2] == ["opd"]:
        opd(*sys.argv[2:])
    elif sys.argv[1:2] == ["auto"]:
        auto(int(sys.argv[2]) if sys.argv[2:] else 3)
    else:
        sys.exit(__doc__)
