# SPDX-License-Identifier: Apache-2.0
"""Times scikit-image and SNAPHU on the files that `phase-benchmark unwrap` takes, and counts their jumps."""

import argparse
import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import nrrd
import numpy as np
import snaphu
from peers import median_ms
from skimage.restoration import unwrap_phase


@contextlib.contextmanager
def silenced() -> Iterator[None]:
    """SNAPHU is a program of its own, and writes a log to standard output."""
    sys.stdout.flush()
    saved = os.dup(1)
    with open(os.devnull, "w") as sink:
        os.dup2(sink.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)


def with_snaphu(phase: np.ndarray) -> np.ndarray:
    coherence = np.full(phase.shape, 0.8, np.float32)
    with silenced():
        unwrapped, _ = snaphu.unwrap(np.exp(1j * phase), coherence, nlooks=5, cost="smooth", init="mcf")
    return np.asarray(unwrapped)


def compare(path: Path) -> None:
    stored, _ = nrrd.read(str(path), index_order="C")
    phase = (stored * (np.pi / 128) - np.pi if stored.dtype == np.uint8 else stored).astype(np.float32)
    peers: dict[str, Callable[[], np.ndarray]] = {"scikit-image": lambda: unwrap_phase(phase, rng=0)}
    if phase.ndim == 2:
        peers["SNAPHU"] = lambda: with_snaphu(phase)
    for name, unwrap in peers.items():
        result = unwrap()
        jumps = sum(np.count_nonzero(abs(np.diff(result, axis=axis)) > np.pi + 0.001) for axis in range(phase.ndim))
        print(f"{f'{name}, {jumps} jumps':<60} {path.name:>26} {median_ms(unwrap, 5):10.3f} ms", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="WRAPPED_PHASE.nrrd")
    for path in parser.parse_args().files:
        compare(path)


if __name__ == "__main__":
    main()
