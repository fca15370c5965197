# SPDX-License-Identifier: Apache-2.0
"""Long recordings through the itk-optics on the path: the time of a frame, where it goes, and the peak of memory.

series.py memory [FRAMES...]         four commands on frames of 512 x 512
series.py opd SERIES REFERENCE OUT   off-axis frames to optical path; further words go to the command
"""

import json
import os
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
    stages = report["seconds"].pop("stages", {})
    for name, spent in (report["seconds"] | stages).items():
        print(f"  {name:<45}{1e3 * spent / frames:8.2f}", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["memory"]:
        memory([int(word) for word in sys.argv[2:]] or [100, 4000])
    elif sys.argv[1:2] == ["opd"]:
        opd(*sys.argv[2:])
    else:
        sys.exit(__doc__)
