# SPDX-License-Identifier: Apache-2.0
"""Compares the OTFs of `itk-optics camera` and `itk-optics mtf` with Hopkins's integral and with prysm.

wavefront_accuracy.py build/bin/itk-optics [--backend cuda]

The camera's OTF is the transform of its image of one pixel. Each line gives the greatest error of the complex OTF over
all frequencies, that of the table's two curves, and the error of the Strehl ratio.
"""

import argparse
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from prysm import geometry, polynomials, propagation
from scipy import integrate

WAVELENGTH, FNUMBER = 0.55, 4.0  # all lengths are in micrometres
SIDE, SAMPLES = 128, 1024  # of the image, and across the pupil


@dataclass
class Case:
    defocus: float = 0
    noll: dict[int, float] = field(default_factory=dict)
    osa: dict[int, float] = field(default_factory=dict)
    obstruction: float = 0
    blades: int = 0

    def options(self) -> list[str]:
        words = [f"--defocus={self.defocus}", f"--obstruction={self.obstruction}", f"--blades={self.blades}"]
        for name, terms in ("noll", self.noll), ("osa", self.osa):
            if terms:
                words.append(f"--zernike-{name}=" + ",".join(f"{j}={rms:.4f}" for j, rms in terms.items()))
        return words


def hopkins(defocus: float, shears: np.ndarray) -> np.ndarray:
    def at(shear: float) -> float:
        a = 4 * np.pi / WAVELENGTH * defocus / (8 * FNUMBER**2) * shear
        chord = lambda y: np.sin(a * (np.sqrt(1 - y * y) - shear / 2))  # noqa: E731
        return float(4 / (np.pi * a) * integrate.quad(chord, 0, np.sqrt(1 - shear**2 / 4), limit=2000)[0])

    return np.array([at(shear) if 0 < shear < 2 else float(shear == 0) for shear in shears])


def prysm_opening(case: Case, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    radius = np.hypot(x, y)
    inside = geometry.regular_polygon(case.blades, 1, x, y) if case.blades else geometry.circle(1, radius)
    return np.asarray(inside & (radius >= case.obstruction))


def prysm_otf(case: Case) -> tuple[np.ndarray, float]:
    """At shears of whole samples of the pupil, and the Strehl ratio."""
    x, y = np.meshgrid(*2 * [(np.arange(SAMPLES) - (SAMPLES - 1) / 2) * 2 / SAMPLES])
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    path = -case.defocus / (8 * FNUMBER**2) * radius**2
    for numbering, terms in (polynomials.noll_to_nm, case.noll), (polynomials.ansi_j_to_nm, case.osa):
        for number, rms in terms.items():
            path = path + round(rms, 4) * polynomials.zernike_nm(*numbering(number), radius, angle)
    opening = prysm_opening(case, x, y)
    pupil = propagation.Wavefront.from_amp_and_phase(opening, 1000 * path, WAVELENGTH, 1 / SAMPLES)
    psf = pupil.focus(FNUMBER, Q=2).intensity.data
    otf = np.fft.fft2(np.fft.ifftshift(psf)) / psf.sum()
    row, column = np.array(np.unravel_index(psf.argmax(), psf.shape)) - SAMPLES
    near = np.linspace(-0.6, 0.6, 49)
    waves = [np.exp(-1j * np.pi * np.outer(centre + near, np.arange(SAMPLES)) / SAMPLES) for centre in (row, column)]
    return otf, float(np.abs(waves[0] @ pupil.data @ waves[1].T).max() / opening.sum()) ** 2


def camera_otf(program: list[str], case: Case, folder: Path, pitch: float) -> np.ndarray:
    point = np.zeros((SIDE, SIDE), np.float32)
    point[0, 0] = 1
    np.save(folder / "point.npy", point)
    files = [str(folder / "point.npy"), str(folder / "image.npy")]
    alone = ["--irradiance=none", "--no-fall-off", "--padding=0", f"--pitch={pitch}", "--wavelengths=550"]
    subprocess.run(
        [program[0], "camera", *files, *alone, *case.options(), *program[1:]], check=True, capture_output=True
    )
    return np.fft.fft2(np.load(files[1]).reshape(SIDE, SIDE))


def compare(program: list[str], case: Case, folder: Path) -> str:
    truth, strehl = prysm_otf(case)
    errors = []
    for stride in 16, 3:  # pixels that resolve the cut-off, and coarse ones
        bins = np.fft.fftfreq(SIDE, 1 / SIDE).astype(int)
        otf = camera_otf(program, case, folder, WAVELENGTH * FNUMBER * SAMPLES / (SIDE * stride))
        inner = np.abs(bins) < SIDE // 2
        errors.append(np.abs(otf - truth[np.ix_(stride * bins, stride * bins)])[np.ix_(inner, inner)].max())
    step = 1000 / (WAVELENGTH * FNUMBER * 128)
    table = folder / "mtf.csv"
    frequencies = ",".join(f"{at * step:.8f}" for at in range(128))
    subprocess.run(
        [program[0], "mtf", table, "--frequencies", frequencies, *case.options()], check=True, capture_output=True
    )
    found = np.genfromtxt(table, delimiter=",", names=True)
    curves = np.array([found["mtf_tangential"], found["mtf_sagittal"]])
    line = f"{max(errors):8.1e} {np.abs(curves - np.abs([truth[0, :SAMPLES:8], truth[:SAMPLES:8, 0]])).max():8.1e}"
    line += f" {abs(found['strehl'][0] - strehl):8.1e}"
    if case == Case(defocus=case.defocus) and case.defocus:
        line += f"   Hopkins {np.abs(curves - np.abs(hopkins(case.defocus, np.arange(128) / 64))).max():8.1e}"
    return line


def cases() -> list[Case]:
    random = np.random.default_rng(0)

    def drawn(last: int, rms: float) -> dict[int, float]:
        return {number: float(random.normal(0, rms)) for number in range(2, last + 1)}

    return [
        *(Case(defocus=defocus) for defocus in (5, 30, 200, -1000)),
        *(Case(noll={number: rms}) for number in (2, 5, 8, 11) for rms in (0.05, 0.5)),
        Case(osa={7: 0.1, 9: -0.1, 12: 0.05}, defocus=20),
        Case(noll={8: 1.5}),
        Case(noll=drawn(15, 0.02)),
        Case(noll=drawn(37, 0.01)),
        Case(osa=drawn(35, 0.05)),
        Case(osa=drawn(90, 0.01)),
        *(Case(obstruction=ratio, defocus=defocus) for ratio in (0.3, 0.8) for defocus in (0, 100)),
        *(Case(blades=blades, defocus=defocus) for blades in (5, 6, 9) for defocus in (0, 60, 600)),
        Case(blades=5, obstruction=0.4, noll={7: 0.1, 11: 0.05}, defocus=-30),
        Case(blades=6, noll={6: 0.1}),
        Case(obstruction=0.35, noll={8: 0.05}),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--backend", default="cpu")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for case in cases():
            line = compare([arguments.program, f"--backend={arguments.backend}"], case, Path(folder))
            print(f"{' '.join(case.options())[:90]:<90} {line}", flush=True)


if __name__ == "__main__":
    main()
