# SPDX-License-Identifier: Apache-2.0
"""The TIFFs that itk-optics writes, opened by ImageJ itself.

It needs itk-optics on the PATH, a JDK, and ImageJ's ij.jar: Debian's libij-java, or the one that IMAGEJ_JAR names.
"""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

JAR = Path(os.environ.get("IMAGEJ_JAR", "/usr/share/java/ij.jar"))
pytestmark = pytest.mark.skipif(not (JAR.exists() and shutil.which("javac")), reason="there is no ImageJ or no JDK")

HOLOGRAM = "simulate hologram {} --wavelength 532nm --distance 1mm --size 64,48"
# Each is written as a TIFF, and as a NumPy file to compare the values with.
JOBS = {
    "image": f"{HOLOGRAM} --pitch 3.45um",
    "anisotropic": f"{HOLOGRAM} --pitch 3um,4um",
    "path": "simulate dish {} --size 64,48 --frames 4 --frame-interval 40ms",
    "stack": "hologram image.tif {} --wavelength 532nm --stack 0.8:0.1:1.2mm",
    "stacks": "hologram path.tif {} --wavelength 532nm --stack 5:2.5:10um",
    "no_pitch": "simulate burst {} --cutoff 0.4 --d-over-r0 5 --size 32 --frames 3",
    "scene": "simulate scene {} --size 48,32 --wavelengths 400:50:700",
    "spectral": "camera scene.tif {} --pitch 2um",
    "colour": "camera scene.tif {} --pitch 2um --output srgb",
    "echoes": "simulate echoes {} --echo-times 4,8 --size 24 --slices 12 --magnitude magnitude.nrrd",
    "masked": "fieldmap echoes.tif {} --magnitude magnitude.nrrd",
}
UM = "µm"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imagej")
    for name, job in JOBS.items():
        for ending in (".tif", ".npy"):
            subprocess.run(["itk-optics", *job.format(name + ending).split()], cwd=folder, check=True)
    program = ["java", "-Djava.awt.headless=true", "-cp", JAR, Path(__file__).with_name("Describe.java")]
    subprocess.run([*program, *(folder / f"{name}.tif" for name in JOBS)], check=True)
    return folder


def facts_of(folder, name):
    return dict(line.split("=", 1) for line in (folder / f"{name}.tif.txt").read_text("utf-8").splitlines())


def shown(folder, name):
    return np.asarray(Image.open(folder / f"{name}.tif.shown.png").convert("RGB"))


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("image", (1, 1, 1, 48, 64)),
        ("anisotropic", (1, 1, 1, 48, 64)),
        ("path", (4, 1, 1, 48, 64)),
        ("stack", (1, 1, 5, 48, 64)),
        ("stacks", (4, 1, 3, 48, 64)),
        ("no_pitch", (1, 1, 3, 32, 32)),
        ("scene", (1, 1, 7, 32, 48)),
        ("spectral", (1, 1, 7, 32, 48)),
        ("colour", (1, 3, 1, 32, 48)),
        ("echoes", (2, 1, 12, 24, 24)),
        ("masked", (1, 1, 12, 24, 24)),
    ],
)
def test_axes_and_values(folder, name, shape):
    facts = facts_of(folder, name)
    assert tuple(int(facts[axis]) for axis in ("frames", "channels", "slices", "height", "width")) == shape
    assert_array_equal(np.fromfile(folder / f"{name}.tif.raw", ">f4"), np.load(folder / f"{name}.npy").ravel())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("image", {"dx": 3.45, "dy": 3.45, "x_unit": UM, "y_unit": UM, "interval": 0, "value_unit": "Gray Value"}),
        ("anisotropic", {"dx": 3, "dy": 4, "x_unit": UM, "y_unit": UM}),
        ("path", {"dx": 0.5, "x_unit": UM, "interval": 0.04, "time_unit": "sec", "value_unit": "nm"}),
        ("stack", {"dx": 3.45, "dz": 100, "first_z": 800, "z_unit": UM}),
        ("stacks", {"dx": 0.5, "dz": 2.5, "first_z": 5, "z_unit": UM, "interval": 0.04, "hyperstack": "true"}),
        ("no_pitch", {"dx": 1, "dy": 1, "dz": 1, "x_unit": "pixel", "z_unit": "pixel"}),
        ("scene", {"dx": 1, "x_unit": "pixel", "last_label": "700 nm", "value_unit": "photons/(s sr nm m^2)"}),
        ("spectral", {"dx": 2, "x_unit": UM, "last_label": "700 nm", "value_unit": "photons/(s nm m^2)"}),
        ("colour", {"dx": 2, "dy": 2, "x_unit": UM}),
        ("masked", {"dx": 8, "dy": 26 / 3, "dz": 12.5, "x_unit": "mm", "z_unit": "mm", "value_unit": "Hz"}),
    ],
)
def test_calibration(folder, name, expected):
    facts = facts_of(folder, name)
    for key, value in expected.items():
        if isinstance(value, str):
            assert facts[key] == value, key
        else:
            assert float(facts[key]) == pytest.approx(value, rel=1e-6), key


def test_colours_are_shown_as_colours(folder):
    colours = np.moveaxis(np.load(folder / "colour.npy"), 0, -1)
    assert_allclose(shown(folder, "colour"), 255 * colours / colours.max(), atol=1)


def test_a_volume_whose_first_slice_is_masked_is_not_black(folder):
    values = np.load(folder / "masked.npy")
    assert np.isnan(values[0]).all()
    greys = 255 * (values[6] - np.nanmin(values)) / (np.nanmax(values) - np.nanmin(values))
    assert_allclose(shown(folder, "masked")[..., 0], np.nan_to_num(greys), atol=1)
