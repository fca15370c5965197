# SPDX-License-Identifier: Apache-2.0
"""Times nrefocus and qpretrieve on the work of microscopy-benchmark.

microscopy_peers.py cell field.mha       autofocus of a complex float32 MetaImage
microscopy_peers.py offaxis frame.tif    an off-axis frame to its field
microscopy_peers.py opd frames.npy       and on to its unwrapped phase, with scikit-image
"""

import argparse
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from peers import median_ms


def read_field(path: Path) -> tuple[np.ndarray, float]:
    """The field, and its pitch in metres."""
    header, samples = path.read_bytes().split(b"ElementDataFile = LOCAL\n", 1)
    entries = dict(re.findall(r"(\w+) = (.*)", header.decode()))
    width, height = (int(side) for side in entries["DimSize"].split())
    return np.frombuffer(samples, np.complex64).reshape(height, width), 1e-3 * float(
        entries["ElementSpacing"].split()[0]
    )


def cell(path: Path) -> Iterator[tuple[str, float]]:
    """Without padding, as ours is, and with each of its FFT libraries."""
    import nrefocus

    field, pitch = read_field(path)
    found: list[float] = []

    def focus(interface: type) -> None:
        found.append(interface(field, 647e-9, pitch, medium_index=1.3333, padding=False).autofocus((-20e-6, 20e-6)))

    for interface in (nrefocus.RefocusPyFFTW, nrefocus.RefocusNumpy):
        milliseconds = median_ms(partial(focus, interface), 3 if field.size < 2**20 else 1)
        yield f"nrefocus, {interface.__name__}, at {1e3 * found[-1]:.6g} mm", milliseconds


def offaxis(path: Path) -> Iterator[tuple[str, float]]:
    """In single precision, and padded only if it is not square, which qpretrieve needs."""
    import qpretrieve
    from PIL import Image

    frame = np.asarray(Image.open(path), np.float32)
    padding = int(frame.shape[0] != frame.shape[1])

    def demodulate(interface: type, sideband: tuple[float, float] | None) -> qpretrieve.OffAxisHologram:
        hologram = qpretrieve.OffAxisHologram(
            frame, fft_interface=interface, padding=padding, dtype_conversion=np.float32
        )
        hologram.run_pipeline(sideband_freq=sideband)
        return hologram

    for interface in qpretrieve.fourier.get_available_interfaces():
        sideband = demodulate(interface, None).pipeline_kws["sideband_freq"]
        yield f"qpretrieve, {interface.__name__}, sideband found", median_ms(partial(demodulate, interface, None), 5)
        yield (
            f"qpretrieve, {interface.__name__}, sideband given",
            median_ms(partial(demodulate, interface, sideband), 5),
        )


def opd(path: Path) -> Iterator[tuple[str, float]]:
    """A frame to unwrapped phase at its own size, given the sideband and the reference's field, and less a plane."""
    import qpretrieve
    from skimage.restoration import unwrap_phase

    frame = np.asarray(np.load(path, mmap_mode="r")[0], np.float32)
    padding = int(frame.shape[0] != frame.shape[1])
    y, x = (np.linspace(-1, 1, side, dtype=np.float32) for side in frame.shape)

    for interface in qpretrieve.fourier.get_available_interfaces():
        load = partial(qpretrieve.OffAxisHologram, frame, interface, padding=padding, dtype_conversion=np.float32)
        first = load()
        reference = np.ones_like(first.run_pipeline()[0])

        def step(
            load: Callable[[], qpretrieve.OffAxisHologram] = load,
            first: qpretrieve.OffAxisHologram = first,
            known: np.ndarray = reference,
        ) -> object:
            field = load().run_pipeline(sideband_freq=first.pipeline_kws["sideband_freq"])[0]
            phase = unwrap_phase(np.angle(field * known))
            return (
                phase
                - phase.mean()
                - 3 * x * (phase @ x).mean() / x.size
                - 3 * y[:, None] * (y @ phase).mean() / y.size
            )

        yield f"qpretrieve and scikit-image, {interface.__name__}", median_ms(step, 3)


def main() -> None:
    peers = {"cell": cell, "offaxis": offaxis, "opd": opd}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", choices=peers)
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    for path in arguments.files:
        for name, milliseconds in peers[arguments.work](path):
            print(f"{name:<60} {path.name:>26} {milliseconds:10.3f} ms", flush=True)


if __name__ == "__main__":
    main()
