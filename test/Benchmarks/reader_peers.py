# SPDX-License-Identifier: Apache-2.0
"""Reads long TIFF stacks a frame at a time: with reader-benchmark, with tifffile and, if it is there, with itk_optics.

Each reading is a process of its own. Its time runs from opening the file to the last frame, with the file in the cache.
"""

import argparse
import importlib.util
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from numpy.typing import NDArray

STACKS: dict[str, tuple[int, int, dict[str, Any]]] = {
    "plain": (2048, 200, {}),
    "plain, small": (256, 2000, {}),
    "plain, small, long": (256, 20000, {}),
    "ImageJ, big-endian": (1024, 800, {"imagej": True, "byteorder": ">", "metadata": {"axes": "TYX"}}),
    "OME BigTIFF": (1024, 800, {"ome": True, "bigtiff": True, "metadata": {"axes": "TYX"}}),
    "tiles": (1024, 400, {"tile": (256, 256)}),
    "LZW": (1024, 100, {"compression": "lzw"}),
    "Deflate": (1024, 100, {"compression": "zlib"}),
    "Zstandard": (1024, 100, {"compression": "zstd"}),
}


def write(path: Path, side: int, count: int, options: dict[str, Any]) -> None:
    fringes = 1000 + 800 * np.cos(np.add.outer(np.arange(side) * 0.1, np.arange(side) * 0.2))
    frame = np.random.default_rng(0).poisson(fringes).astype(np.uint16)
    frames = (np.roll(frame, number) for number in range(count))
    if "tile" in options or "compression" in options:
        tifffile.imwrite(path, np.stack(list(frames)), **options)
    else:
        tifffile.imwrite(path, frames, shape=(count, side, side), dtype=np.uint16, **options)


def frames_of(peer: str, path: str) -> Iterator[NDArray[Any]]:
    if peer == "itk_optics":
        frames = sys.modules["itk_optics"].Frames(path)
        out = np.empty(frames.shape[1:], frames.dtype)
        yield from (frames.read(number, out) for number in range(len(frames)))
        return
    with tifffile.TiffFile(path) as file:
        file.pages.useframes = True  # its fastest way: the later pages' tags are not read
        file.pages.cache = False
        buffer = np.empty(file.pages.first.shape, np.uint16)
        for page in file.pages:
            yield page.asarray(out=buffer)


def read(peer: str, path: str) -> None:
    if peer == "itk_optics":
        importlib.import_module("itk_optics").Frames(path)[0]  # ITK loads its wrappers
    start = time.perf_counter()
    total = sum(int(frame[-1, -1]) for frame in frames_of(peer, path))
    print(time.perf_counter() - start, total)


def measure(command: list[str]) -> tuple[float, int, float]:
    """Seconds, the sum over the frames, and the peak of memory in MB."""
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    seconds, total = done.stdout.split()
    return float(seconds), int(total), int(done.stderr.split()[-1]) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/bin/reader-benchmark")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--read", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.read:
        read(*arguments.read)
        return
    peers = ["tifffile", *(["itk_optics"] if importlib.util.find_spec("itk_optics") else [])]
    commands = {"C++": [arguments.program]} | {peer: [sys.executable, __file__, "--read", peer] for peer in peers}
    print(f"tifffile {tifffile.__version__}; ms a frame, the median of {arguments.rounds}, and the peak of memory")
    for name, (side, count, options) in STACKS.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "stack.tif")
            write(path, side, count, options)
            rounds = [
                {peer: measure([*command, str(path)]) for peer, command in commands.items()}
                for _ in range(arguments.rounds)
            ]
        if len({run[1] for runs in rounds for run in runs.values()}) > 1:
            raise RuntimeError(f"the readers disagree on {name}")
        times = {peer: statistics.median(runs[peer][0] for runs in rounds) / count for peer in commands}
        cells = (f"{peer} {times[peer] * 1000:.3f} ms {rounds[0][peer][2]:.0f} MB" for peer in commands)
        print(f"{name}, {count} x {side}^2: " + "; ".join(cells), flush=True)


if __name__ == "__main__":
    main()
