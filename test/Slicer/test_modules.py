# SPDX-License-Identifier: Apache-2.0
"""The modules as a user unpacks them, with others' code: ctk-cli reads their XML, and slicer-core their volumes.

ITKOPTICS_SLICER names the folder cli-modules of an unpacked archive.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import slicer
import vtk
from ctk_cli import CLIModule
from numpy.testing import assert_allclose
from vtk.util import numpy_support

FOLDER = Path(os.environ["ITKOPTICS_SLICER"])
PROGRAM = FOLDER.parent / "bin" / "itk-optics"
JOBS = ["Camera", "Cells", "Destretch", "DoubleStar", "Embryo", "FieldMap", "Hologram"]
JOBS += ["Particles", "Quadrature", "Speckle", "Unwrap"]
MODULES = [f"Optics{job}" for job in JOBS]
Y, X = np.mgrid[-32:32, -48:48]
BUMP = 12 * np.exp(-(X**2 + Y**2) / 400)
# Pixels of 2 um on an oblique plane, away from the origin.
IJK_TO_RAS = np.array([[0, -0.0016, 0.6, 10], [0.002, 0, 0, -20], [0, 0.0012, 0.8, 30], [0, 0, 0, 1]])


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """In the place of Slicer's own libraries, broken ones with the names of all of ours."""
    folder = tmp_path_factory.mktemp("slicer-libraries")
    for library in (FOLDER.parent / "lib").iterdir():
        (folder / library.name).write_text("not a library")
    return {"PATH": "/usr/bin:/bin", "LD_LIBRARY_PATH": str(folder), "ITK_AUTOLOAD_PATH": ""}


def save(array, path):
    image = vtk.vtkImageData()
    image.SetDimensions(np.atleast_3d(array.T).shape)
    image.GetPointData().SetScalars(numpy_support.numpy_to_vtk(array.ravel(), deep=True))
    scene = slicer.vtkMRMLScene()
    node = scene.AddNewNodeByClass("vtkMRMLScalarVolumeNode")
    node.SetAndObserveImageData(image)
    matrix = vtk.vtkMatrix4x4()
    matrix.DeepCopy(IJK_TO_RAS.ravel())
    node.SetIJKToRASMatrix(matrix)
    storage = scene.AddNewNodeByClass("vtkMRMLVolumeArchetypeStorageNode")
    storage.SetFileName(str(path))
    storage.SetUseCompression(False)
    assert storage.WriteData(node)
    return path


def load(path):
    scene = slicer.vtkMRMLScene()
    node = scene.AddNewNodeByClass("vtkMRMLScalarVolumeNode")
    storage = scene.AddNewNodeByClass("vtkMRMLVolumeArchetypeStorageNode")
    storage.SetFileName(str(path))
    storage.SetSingleFile(True)
    assert storage.ReadData(node)
    matrix = vtk.vtkMatrix4x4()
    node.GetIJKToRASMatrix(matrix)
    image = node.GetImageData()
    values = numpy_support.vtk_to_numpy(image.GetPointData().GetScalars()).reshape(image.GetDimensions()[::-1])
    return values.copy(), np.reshape([matrix.GetElement(*divmod(i, 4)) for i in range(16)], (4, 4))


def describe(name):
    with (FOLDER / f"{name}.xml").open() as stream:
        return CLIModule(stream=stream)


class Run:
    """Builds the command line as Slicer does: every number and choice, flags in the XML's order, then positionals."""

    def __init__(self, name, folder, environment, **values):
        defaults = {e.findtext("name"): e.findtext("default") for e in ElementTree.parse(FOLDER / f"{name}.xml").iter()}
        output, ending = ("out_table", "csv") if "out_table" in defaults else ("out_volume", "nrrd")
        self.output = values[output] = folder / f"out.{ending}"
        words, positionals, returned = ["--returnparameterfile", folder / "return.params"], {}, []
        for parameter in describe(name).parameters():
            value = values.pop(parameter.name, defaults[parameter.name])
            value = save(value, folder / f"{parameter.name}.nrrd") if isinstance(value, np.ndarray) else value
            if parameter.index is not None:
                positionals[parameter.index] = value
            elif not parameter.longflag:
                returned.append(parameter.name)
            elif parameter.typ == "boolean":
                words += [parameter.longflag] * (value is True)
            elif value is not None:
                words += [parameter.longflag, value]
        assert not values, "the module has no such fields"
        words += [positionals[index] for index in sorted(positionals)]
        self.process = subprocess.run(
            [FOLDER / name, *map(str, words)], env=environment, capture_output=True, text=True
        )
        if self.process.returncode == 0:
            assert self.process.stderr == ""
            self.results = dict(line.split(" = ", 1) for line in (folder / "return.params").read_text().splitlines())
            assert list(self.results) == returned
            progress = [float(text) for text in re.findall(r"<filter-progress>(.*?)<", self.process.stdout)]
            assert len(progress) > 1 and progress == sorted(progress) and progress[-1] == 1

    def volume(self):
        assert self.process.returncode == 0, self.process.stderr
        return load(self.output)

    def table(self):
        assert self.process.returncode == 0, self.process.stderr
        return np.atleast_1d(np.genfromtxt(self.output, delimiter=",", names=True))


@pytest.fixture
def run(tmp_path, environment):
    return lambda name, **values: Run(name, tmp_path, environment, **values)


def test_the_folder_holds_only_modules():
    assert sorted(path.name for path in FOLDER.iterdir() if os.access(path, os.X_OK)) == MODULES


@pytest.mark.parametrize("name", MODULES)
def test_description(name, environment, caplog):
    answer = subprocess.run([FOLDER / name, "--xml"], env=environment, capture_output=True, timeout=5)
    assert (answer.stdout, answer.stderr) == ((FOLDER / f"{name}.xml").read_bytes(), b"")
    assert answer.stdout.startswith(b"<?xml ")
    parameters = list(describe(name).parameters())
    # It does not know that Slicer returns values.
    returned = [parameter for parameter in parameters if parameter.index is None and not parameter.longflag]
    assert all(parameter.channel == "output" for parameter in returned)
    assert ["cannot be passed" in record.message for record in caplog.records] == [True] * len(returned)
    assert len({parameter.name for parameter in parameters}) == len(parameters)
    for parameter in parameters:
        assert parameter.name.isidentifier() and parameter.label and parameter.description
        assert parameter.index is None or not parameter.longflag
        if parameter.longflag and parameter.typ == "boolean":
            assert parameter.default is False
        if parameter.typ == "string-enumeration":
            assert parameter.default in parameter.elements and "field" not in parameter.elements
        if parameter.constraints:
            assert float(parameter.constraints.minimum) <= parameter.default <= float(parameter.constraints.maximum)

    # Each option of a single run is there, with the unit of a bare number; none for pictures, files, sweeps or cameras.
    live = ["replay", "count", "record", "buffer", "exposure", "gain", "frame-rate", "region", "pixel-format"]
    absent = [
        "gamma",
        "thresholds",
        "overwrite",
        "sweep",
        "table",
        "sheet",
        *(live if name == "OpticsHologram" else []),
    ]
    text = subprocess.check_output([PROGRAM, name.removeprefix("Optics").lower(), "--help"], text=True)
    labels = {parameter.name.removesuffix("0"): parameter.label for parameter in parameters}
    for flag, form in re.findall(r"^  --([\w-]+) ?(\S*)", text.split("\nusage:")[0], re.MULTILINE):
        if flag not in absent and flag.split("-")[0] != "raw":
            label = labels[flag.replace("-", "_").removesuffix("0")]
            if unit := re.match(r"(nm|um|mm|deg|arcsec)\b(?!\|)", form):
                assert label.endswith(f"({unit[1]})")


def test_the_archive_needs_nothing_but_the_c_library(environment):
    listing = subprocess.check_output(
        ["ldd", FOLDER.parent / "bin/itk-optics-slicer"],
        env=environment | {"LD_LIBRARY_PATH": str(FOLDER.parent / "lib")},
        text=True,
    )
    outside = {
        line.split()[0].split(".so")[0]
        for line in listing.splitlines()
        if "=>" in line and str(FOLDER.parent) not in line
    }
    assert outside <= {"libc", "libdl", "libm", "libmvec", "libpthread", "libresolv", "librt", "libutil"}


def test_hologram(run):
    disc = np.where(X**2 + Y**2 < 16, 0.1, 1)
    frequencies = np.fft.fftfreq(64, 2e-3)[:, None] ** 2 + np.fft.fftfreq(96, 2e-3) ** 2
    transfer = np.exp(2j * np.pi * 0.2 * (np.sqrt(632.8e-6**-2 - frequencies) - 1 / 632.8e-6))
    frame = (1000 * abs(np.fft.ifft2(np.fft.fft2(disc) * transfer)) ** 2).astype(np.uint16)
    result = run("OpticsHologram", in_volume=frame, distance=0.2)
    values, geometry = result.volume()
    assert_allclose(values[0], abs(np.fft.ifft2(np.fft.fft2(frame) / transfer)), atol=0.01)
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)
    assert (result.results["method_used"], result.results["warnings"]) == ("angular", "none")

    result = run("OpticsHologram", in_volume=frame, distance=0.2, autofocus="0.1,0.3")
    assert "--distance is not used" in result.results["warnings"]
    values, geometry = run("OpticsHologram", in_volume=frame, stack="-0.1:0.1:0.2").volume()
    assert values.shape == (4, 64, 96)
    assert_allclose(geometry[:3, 2], 0.1 * IJK_TO_RAS[:3, 2], atol=1e-9)


def test_phase_shifted_frames_keep_their_plane(run):
    frames = np.float32([2 + np.cos(BUMP + step * np.pi / 2) for step in range(4)])
    values, geometry = run("OpticsHologram", in_volume=frames, steps="0,90,180,270", output="phase").volume()
    assert_allclose(np.exp(1j * values[0]), np.exp(1j * BUMP), atol=1e-4)
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)


def test_a_real_hologram(run, data):
    reader = vtk.vtkBMPReader(file_name=str(data / "holograms/fresnel_dice/ulf7.BMP"))
    reader.Update()
    frame = numpy_support.vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars())[:, 0].reshape(1024, 1024)
    result = run("OpticsHologram", in_volume=frame, pitch="6.8", autofocus="500,2000")
    assert result.volume()[0].shape == (1, 1024, 1024)
    assert result.results["method_used"] == "direct"
    assert 1050 < float(result.results["distance_mm"]) < 1150


def test_unwrap(run, tmp_path):
    truth = np.array([BUMP, BUMP + 1, BUMP + 2])
    counts = np.floor(np.angle(np.exp(1j * truth)) / np.pi * 4096).astype(np.int16)
    mask = np.broadcast_to(X > -40, truth.shape).astype(np.uint8)
    result = run("OpticsUnwrap", in_volume=counts, range="-4096,4095", mask=mask, residues=tmp_path / "residues.nrrd")
    values, geometry = result.volume()
    assert np.isnan(values[mask == 0]).all() and np.ptp((values - truth)[mask > 0]) < 2e-3
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)
    assert not load(tmp_path / "residues.nrrd")[0].any()
    assert (result.results["masked_pixels"], result.results["converged"]) == (str((mask == 0).sum()), "true")


def test_quadrature(run):
    frames = {f"mixed{camera}": np.float32(1800 + 1800 * np.cos(BUMP + camera * np.pi / 2)) for camera in range(4)}
    frames |= {
        f"{kind}{camera}": np.full(X.shape, 900, np.float32) for kind in ("signal", "reference") for camera in range(4)
    }
    values, geometry = run("OpticsQuadrature", output="opd", wavelength=500, unit="nm", **frames).volume()
    assert_allclose(values[0], BUMP * 500 / (2 * np.pi), atol=0.1)
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)


def test_camera(run):
    scene = np.ones((3, 32, 48), np.float32)
    result = run(
        "OpticsCamera",
        scene_volume=scene,
        wavelengths="450:100:650",
        focal_length=50,
        fov=0.1,
        distance="inf",
        pad_with="edge",
    )
    values, geometry = result.volume()
    assert_allclose(values, scene * np.pi / (4 * 4**2), rtol=1e-4)
    pitch = 2 * 50 * np.tan(np.radians(0.05)) / 48
    assert np.linalg.norm(geometry[:3, 0]) == pytest.approx(pitch) == float(result.results["pitch_mm"])


def test_speckle(run, tmp_path):
    optics = ["--diameter", "980", "--wavelength", "705.8", "--scale", "0.052"]
    burst, truth, report = tmp_path / "burst.nrrd", tmp_path / "truth.nrrd", tmp_path / "report.json"
    subprocess.run(
        [
            PROGRAM,
            "simulate",
            "burst",
            burst,
            "--size",
            "160",
            "--frames",
            "60",
            "--r0",
            "200",
            "--truth",
            truth,
            *optics,
        ],
        check=True,
    )
    telescope = {"diameter": 980, "wavelength": 705.8, "scale": 0.052}
    result = run("OpticsSpeckle", burst_volume=load(burst)[0], report=report, **telescope)
    values, geometry = result.volume()
    assert np.corrcoef(values[0, 20:-20, 20:-20].ravel(), load(truth)[0][0, 20:-20, 20:-20].ravel())[0, 1] > 0.95
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)
    assert float(result.results["r0_mm"]) == json.loads(report.read_text())["r0_mm"] == pytest.approx(200, rel=0.15)
    named = shutil.copy(burst, tmp_path / "a burst & more.nrrd")
    assert_allclose(run("OpticsSpeckle", burst_file=named, **telescope).volume()[0], values, rtol=1e-4)


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("OpticsHologram", {"in_volume": BUMP}, "--distance is missing"),
        ("OpticsQuadrature", {"mixed0": BUMP, "mixed2": BUMP}, "4 files, not 2"),
        ("OpticsSpeckle", {}, "volume is missing"),
        ("OpticsCamera", {"scene_volume": BUMP, "scene_file": "scene.mat"}, "not both"),
    ],
)
def test_a_failure_names_its_cause(run, name, values, cause):
    result = run(name, **values)
    assert result.process.returncode != 0 and cause in result.process.stderr
    assert not result.output.exists()


def test_cells(run, tmp_path):
    frames = np.stack([1e-3 * np.sqrt(np.maximum(200 - (X - shift) ** 2 - Y**2, 0)) for shift in (0, 4)])
    labels, picture = tmp_path / "labels.nrrd", tmp_path / "found.png"
    result = run("OpticsCells", in_volume=frames, unit="um", frame_interval=30, labels=labels, picture=picture)
    assert_allclose(result.table()["dry_mass_pg"], 2 / 3 * np.pi * 200**1.5 * 4e-3 / 0.18, 0.01)
    assert_allclose(result.table()["time_s"], [0, 30])
    assert (result.results["cell_count"], result.results["track_count"]) == ("1", "1")
    assert_allclose(load(labels)[1], IJK_TO_RAS, atol=1e-9)
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_double_star(run, tmp_path, environment):
    environment = environment | {"LD_LIBRARY_PATH": str(FOLDER.parent / "lib")}
    words = ["--cutoff", "0.4", "--scale", "0.05", "--d-over-r0", "5", "--size", "64", "--frames", "100"]
    subprocess.run([PROGRAM, "simulate", "double-star", tmp_path / "a.fits", *words], env=environment, check=True)
    result = run("OpticsDoubleStar", burst_file=tmp_path / "a.fits", cutoff=0.4)
    assert_allclose(result.table()["separation_arcsec"], 0.4, atol=0.003)
    assert_allclose(float(result.results["magnitude_difference"]), 1, atol=0.1)
    assert result.results["detection_limit_mag"] == "none"


def test_embryo(run, tmp_path, environment):
    environment = environment | {"LD_LIBRARY_PATH": str(FOLDER.parent / "lib")}
    subprocess.run([PROGRAM, "simulate", "embryo", tmp_path / "a.nrrd", "--cells", "3"], env=environment, check=True)
    result = run("OpticsEmbryo", in_volume=load(tmp_path / "a.nrrd")[0], unit="nm", pitch="0.5")
    assert np.sum(result.table()["is_polar_body"] == 0) == 3 == int(result.results["cell_count"])


def test_particles(run):
    frequencies = np.fft.fftfreq(64, 2e-3)[:, None] ** 2 + np.fft.fftfreq(96, 2e-3) ** 2
    transfer = np.exp(2j * np.pi * 0.2 * (np.sqrt(632.8e-6**-2 - frequencies) - 1 / 632.8e-6))
    frame = 1000 * abs(np.fft.ifft2(np.fft.fft2(X**2 + Y**2 > 10) * transfer)) ** 2
    table = run("OpticsParticles", in_volume=frame).table()
    assert_allclose([table["x_um"], table["y_um"], table["z_um"]], [[96], [64], [200]], atol=2)


def test_field_map(run):
    phase = np.stack([np.angle(np.exp(1j * BUMP))] * 3)
    result = run("OpticsFieldMap", in_volume=phase, magnitude=np.ones_like(phase), echo_times="5,7.5")
    values, geometry = result.volume()
    assert_allclose(values[1], 400 * BUMP / (2 * np.pi), atol=0.01)
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)
