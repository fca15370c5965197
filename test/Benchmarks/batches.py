# SPDX-License-Identifier: Apache-2.0
"""Times batches of the itk-optics on the path: over MPI ranks, beside the stages of a GPU's work, and their memory."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import numpy as np

LIGHT = "--wavelength 632.8nm --pitch 3.45um --distance 12mm"
TELESCOPE = "--diameter 0.98m --wavelength 705.8nm --scale 0.052"


def seconds(*commands: str) -> float:
    """Runs the commands side by side."""
    start = time.perf_counter()
    processes = [subprocess.Popen(command, shell=True, stdout=subprocess.DEVNULL) for command in commands]
    if any([process.wait() for process in processes]):
        raise RuntimeError(f"{commands[0]} failed")
    return time.perf_counter() - start


def as_counts(path: str, sizes: Sequence[int]) -> None:
    """Rewrites an NRRD file of floats with 16 bits, as a camera has them."""
    values = np.frombuffer(Path(path).read_bytes().split(b"\n\n", 1)[1], np.float32)
    header = f"NRRD0004\ntype: ushort\ndimension: {len(sizes)}\nsizes: {' '.join(map(str, sizes))}\n"
    counts = (values.clip(0) * (60000 / values.max())).astype("<u2")
    Path(path).write_bytes(f"{header}endian: little\nencoding: raw\n\n".encode() + counts.tobytes())


def night_of(path: str, count: int, folder: str = "in") -> list[Path]:
    """A new folder in which one file stands for many."""
    shutil.rmtree(folder, ignore_errors=True)
    os.mkdir(folder)
    files = [Path(folder, f"{number}{Path(path).suffix}") for number in range(count)]
    for file in files:
        os.link(path, file)
    return files


def make_burst(side: int) -> None:
    seconds(f"itk-optics simulate burst burst.nrrd {TELESCOPE} --r0 10cm --size {side}")
    as_counts("burst.nrrd", (side, side, 100))


def make_hologram(side: int) -> None:
    seconds(f"itk-optics simulate hologram hologram.nrrd {LIGHT} --size {side} 2>/dev/null")
    as_counts("hologram.nrrd", (side, side))


def arithmetic(_: int) -> float:
    """The seconds for products that stay in a core's own cache."""
    matrix, product = np.ones((2, 48, 48), np.float32)
    start = time.perf_counter()
    for _ in range(150000):
        np.dot(matrix, matrix, out=product)
    return time.perf_counter() - start


def fresh_seconds(*commands: str) -> float:
    """Each command gets an empty folder for its results."""
    shutil.rmtree("out", ignore_errors=True)
    os.mkdir("out")
    return seconds(*(f"{command} --outdir out/{number}" for number, command in enumerate(commands)))


def spread(values: Sequence[float]) -> str:
    return f"{np.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def ranks(counts: Sequence[int], mpirun: str, rounds: int, bursts: int) -> None:
    """So many bursts for each rank. As many separate processes, and mere arithmetic, show what the cores allow."""
    make_burst(256)
    os.environ.update(ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS="1", ITKOPTICS_BACKEND="cpu")
    speckle = f"itk-optics speckle {TELESCOPE}"
    night_of("burst.nrrd", bursts, "few")
    figures: dict[str, list[float]] = defaultdict(list)
    for _ in range(rounds):
        alone = fresh_seconds(f"{speckle} --batch few")
        figures["1 process, s a burst"].append(alone / bursts)
        for count in counts:
            night_of("burst.nrrd", bursts * count)
            shared = fresh_seconds(f"{mpirun} -n {count} {speckle} --batch in")
            figures[f"{count} ranks, times as fast"].append(count * alone / shared)
            apart = fresh_seconds(*[f"{speckle} --batch few"] * count)
            figures[f"{count} processes, times as fast"].append(count * alone / apart)
            with Pool(count) as pool:
                cores = count * arithmetic(0) / max(pool.map(arithmetic, range(count), 1))
            figures[f"{count} cores' arithmetic, times as fast"].append(cores)
    for name, values in figures.items():
        print(f"{name}: {spread(values)}")


def split(counts: Sequence[int], mpirun: str) -> None:
    """One burst, and one scene."""
    make_burst(512)
    seconds("itk-optics simulate scene scene.nrrd --size 3000,2000")
    os.environ.update(ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS="1", ITKOPTICS_BACKEND="cpu")
    for command in (f"speckle burst.nrrd out.nrrd {TELESCOPE}", "camera scene.nrrd out.nrrd"):
        alone = seconds(f"itk-optics {command}")
        right = Path("out.nrrd").read_bytes()
        for count in counts:
            shared = seconds(f"{mpirun} -n {count} itk-optics {command}")
            same = "the same bytes" if Path("out.nrrd").read_bytes() == right else "other bytes"
            print(f"{command.split()[0]}: {alone:.1f} s alone, {shared:.1f} s on {count} ranks, {same}")


def disk_seconds(files: Sequence[Path], output: bytes) -> float:
    """For each file, to read it and to get an output onto the disk; with the best number of threads."""

    def work(share: Sequence[Path]) -> None:
        buffer = bytearray(files[0].stat().st_size)
        for file in share:
            with file.open("rb", buffering=0) as source:
                source.readinto(buffer)
            with Path("out", file.name).open("wb", buffering=0) as target:
                target.write(output)
                os.fsync(target.fileno())

    times = []
    for threads in (4, 16):
        shutil.rmtree("out")
        os.mkdir("out")
        start = time.perf_counter()
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(work, [files[first::threads] for first in range(threads)]))
        times.append(time.perf_counter() - start)
    return min(times) / len(files)


def copy_seconds(count: int, upward: bool) -> float:
    """Between pinned memory and the GPU."""
    import cupy
    import cupyx

    host, device = cupyx.empty_pinned(count, np.uint8), cupy.empty(count, np.uint8)
    times = []
    for _ in range(5):
        start = time.perf_counter()
        device.set(host) if upward else device.get(out=host)
        cupy.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    return min(times)


def timeline(command: str) -> list[float]:
    """When each input of a batch was done, and when the process had ended."""
    start = time.perf_counter()
    with subprocess.Popen(command, shell=True, stdout=subprocess.PIPE) as process:
        times = [time.perf_counter() - start for _ in process.stdout or []][:-1]
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return [*times, time.perf_counter() - start]


def beside_stages(command: str, path: str, count: int, up: int, down: int) -> None:
    """`up` and `down` are the bytes that are copied for one input."""
    batch = f"itk-optics {command} --backend cuda --batch in --outdir out 2>/dev/null"
    night_of(path, 8)
    seconds(f"{batch} --jobs 1 --report report.json")
    items: list[dict[str, Any]] = json.loads(Path("report.json").read_text())["items"]
    copies = copy_seconds(up, True), copy_seconds(down, False)
    kernels = min(item["report"]["seconds"]["compute"] for item in items)
    output = Path(items[0]["output"]).read_bytes()
    files = night_of(path, count)
    stages = {"disk": disk_seconds(files, output), "transfer": max(copies), "kernels": kernels}
    shutil.rmtree("out")
    *done, end = timeline(batch)
    shutil.rmtree("out")
    steady = (done[-1] - done[count // 10]) / (count - 1 - count // 10)
    slowest = max(stages.values())
    print(f"{command.split()[0]}: " + ", ".join(f"{name} {1000 * value:.2f} ms" for name, value in stages.items()))
    print(f"  {count} inputs: {1000 * end / count:.2f} ms each, {slowest * count / end:.0%} of the slowest stage")
    print(f"  after the first tenth: {1000 * steady:.2f} ms, {slowest / steady:.0%}")
    print(f"  first done at {done[0]:.2f} s, a tenth at {done[count // 10]:.2f} s, exit {end - done[-1]:.2f} s")


def gpu() -> None:
    make_hologram(2048)
    for count in (600, 2000):
        beside_stages(f"hologram {LIGHT}", "hologram.nrrd", count, 2 * 2048**2, 4 * 2048**2)
    seconds("itk-optics simulate scene scene.nrrd --size 567,378")
    beside_stages("camera", "scene.nrrd", 400, 4 * 567 * 378 * 31, 4 * 567 * 378 * 31)
    seconds("itk-optics simulate quadrature q --size 1024 --photons 5")
    seconds("itk-optics quadrature phase.nrrd --mixed q/mixed?.nrrd --reference q/reference?.nrrd --output wrapped")
    beside_stages("unwrap", "phase.nrrd", 1000, 4 * 1024**2, 4 * 1024**2)
    make_burst(1024)
    beside_stages(f"speckle {TELESCOPE}", "burst.nrrd", 300, 200 * 1024**2, 4 * 1024**2)


def memory() -> None:
    """The resident memory, and the GPU's, as the frames go by."""
    make_hologram(512)
    night_of("hologram.nrrd", 10000)
    command = f"itk-optics hologram {LIGHT} --padding 0.25 --batch in --outdir out".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        for number, _ in enumerate(process.stdout or [], 1):
            if number in (500, 1000, 3000, 6000, 9000):
                lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
                status = dict(line.split(":", 1) for line in lines)
                now, most = (int(status[key].split()[0]) * 1024 / 1e6 for key in ("VmRSS", "VmHWM"))
                query = "nvidia-smi --query-gpu=memory.used --format=csv,noheader 2>/dev/null"
                on_gpu = subprocess.run(query, shell=True, capture_output=True, text=True, check=False).stdout.strip()
                print(f"frame {number}: {now:.1f} MB, at most {most:.1f} MB; GPU {on_gpu or 'none'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=("ranks", "split", "gpu", "memory"))
    parser.add_argument("--ranks", type=int, nargs="+", default=[2])
    parser.add_argument("--rounds", type=int, default=3, help="of ranks; the median and the range are printed")
    parser.add_argument("--bursts", type=int, default=6, help="for each rank")
    parser.add_argument("--mpirun", default="mpirun --bind-to none")
    options = parser.parse_args()
    parts: dict[str, Callable[[], None]] = {
        "ranks": lambda: ranks(options.ranks, options.mpirun, options.rounds, options.bursts),
        "split": lambda: split(options.ranks, options.mpirun),
        "gpu": gpu,
        "memory": memory,
    }
    variables = dict(os.environ)
    for part in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            parts[part]()
            os.chdir("/")
        os.environ.clear()
        os.environ.update(variables)


if __name__ == "__main__":
    main()
