# SPDX-License-Identifier: Apache-2.0
"""Each module, run by Slicer's CLI logic on the nodes of a scene."""

import json
import shutil

import numpy as np
import pytest
import vtk
from numpy.testing import assert_allclose
from slicer_host import IJK_TO_RAS, command, geometry_of, values_of
from slicer_samples import BUMP, DOME, DOME_VOLUME, EDGE, EDGE_MTF50_PER_PIXEL, TRANSFER, X, Y, hologram_of
from vtk.util import numpy_support

OWN_SPACING = {"spacing_is_the_pitch": True}


@pytest.fixture
def run(run):
    def with_progress(name, **values):
        form = run(name, **values)
        # An MTF is a single step.
        assert len(form.progress) > 1 or name == "OpticsMtf", form.node.GetErrorText()
        return form

    return with_progress


def test_hologram(run):
    disc = np.where(X**2 + Y**2 < 16, 0.1, 1)
    frame = (1000 * hologram_of(disc)).astype(np.uint16)
    result = run("OpticsHologram", in_volume=frame, **OWN_SPACING, distance=0.2)
    values, geometry = result.volume()
    assert_allclose(values[0], abs(np.fft.ifft2(np.fft.fft2(frame) / TRANSFER)), atol=0.01)
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)
    assert (result.results["method_used"], result.results["warnings"]) == ("angular", "none")

    result = run("OpticsHologram", in_volume=frame, **OWN_SPACING, distance=0.2, autofocus="0.1,0.3")
    assert "--distance is not used" in result.results["warnings"]
    values, geometry = run("OpticsHologram", in_volume=frame, **OWN_SPACING, stack="-0.1:0.1:0.2").volume()
    assert values.shape == (4, 64, 96)
    assert_allclose(geometry[:3, 2], 0.1 * IJK_TO_RAS[:3, 2], atol=1e-9)


def test_phase_shifted_frames_keep_their_plane(run):
    frames = np.float32([2 + np.cos(BUMP + step * np.pi / 2) for step in range(4)])
    values, geometry = run(
        "OpticsHologram", in_volume=frames, **OWN_SPACING, steps="0,90,180,270", output="phase"
    ).volume()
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


def test_unwrap(run, host):
    truth = np.array([BUMP, BUMP + 1, BUMP + 2])
    counts = np.floor(np.angle(np.exp(1j * truth)) / np.pi * 4096).astype(np.int16)
    mask = np.broadcast_to(X > -40, truth.shape).astype(np.uint8)
    drawn, residues = host.volume(mask, "LabelMapVolume"), host.add("ScalarVolume")
    result = run("OpticsUnwrap", in_volume=counts, range="-4096,4095", mask=drawn, residues=residues)
    values, geometry = result.volume()
    assert np.isnan(values[mask == 0]).all() and np.ptp((values - truth)[mask > 0]) < 2e-3
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)
    assert not values_of(residues).any()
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


def test_speckle(run, host, tmp_path):
    optics = ["--diameter", "980", "--wavelength", "705.8", "--scale", "0.052"]
    burst, truth, report = tmp_path / "burst.nrrd", tmp_path / "truth.nrrd", tmp_path / "report.json"
    command("simulate", "burst", burst, "--size", 160, "--frames", 60, "--r0", 200, "--truth", truth, *optics)
    telescope = {"diameter": 980, "wavelength": 705.8, "scale": 0.052}
    result = run("OpticsSpeckle", burst_volume=values_of(host.load(burst)), report=report, **telescope)
    values, geometry = result.volume()
    middle = np.s_[0, 20:-20, 20:-20]
    assert np.corrcoef(values[middle].ravel(), values_of(host.load(truth))[middle].ravel())[0, 1] > 0.95
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)
    assert float(result.results["r0_mm"]) == json.loads(report.read_text())["r0_mm"] == pytest.approx(200, rel=0.15)
    named = shutil.copy(burst, tmp_path / "a burst & more.nrrd")
    assert_allclose(run("OpticsSpeckle", burst_file=named, **telescope).volume()[0], values, rtol=1e-4)


def test_cells(run, host, tmp_path):
    frames = np.stack([1e-3 * np.roll(DOME, shift, axis=1) for shift in (0, 4)])
    labels, picture = host.add("LabelMapVolume"), tmp_path / "found.png"
    result = run(
        "OpticsCells", in_volume=frames, **OWN_SPACING, unit="um", frame_interval=30, labels=labels, picture=picture
    )
    assert_allclose(result.table()["dry_mass_pg"], DOME_VOLUME * 4e-3 / 0.18, 0.01)
    assert_allclose(result.table()["time_s"], [0, 30])
    assert (result.results["cell_count"], result.results["track_count"]) == ("1", "1")
    assert_allclose(geometry_of(labels), IJK_TO_RAS, atol=1e-9)
    assert list(values_of(labels)[0, 32, [0, 48]]) == [0, 1]
    assert np.isnan(result.table()["parent_track"]).all()
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_double_star(run, tmp_path):
    words = ["--cutoff", "0.4", "--scale", "0.05", "--d-over-r0", "5", "--size", "64", "--frames", "100"]
    command("simulate", "double-star", tmp_path / "a.fits", *words)
    result = run("OpticsDoubleStar", burst_file=tmp_path / "a.fits", cutoff=0.4)
    assert_allclose(result.table()["separation_arcsec"], 0.4, atol=0.003)
    assert_allclose(float(result.results["magnitude_difference"]), 1, atol=0.1)
    assert result.results["detection_limit_mag"] == "none"


def test_embryo(run, host, tmp_path):
    command("simulate", "embryo", tmp_path / "a.nrrd", "--cells", "3")
    result = run("OpticsEmbryo", in_volume=values_of(host.load(tmp_path / "a.nrrd")), unit="nm", pitch="0.5")
    assert np.sum(result.table()["is_polar_body"] == 0) == 3 == int(result.results["cell_count"])


def test_particles(run):
    frame = 1000 * hologram_of(X**2 + Y**2 > 10)
    table = run("OpticsParticles", in_volume=frame, **OWN_SPACING).table()
    assert_allclose([table["x_um"], table["y_um"], table["z_um"]], [[96], [64], [200]], atol=2)


def test_field_map(run):
    phase = np.stack([np.angle(np.exp(1j * BUMP))] * 3)
    result = run("OpticsFieldMap", in_volume=phase, magnitude=np.ones_like(phase), echo_times="5,7.5")
    values, geometry = result.volume()
    assert_allclose(values[1], 400 * BUMP / (2 * np.pi), atol=0.01)
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)


def test_destretch(run):
    frequencies = np.fft.fftfreq(64)[:, None] ** 2 + np.fft.fftfreq(96) ** 2
    noise = np.fft.fft2(np.random.default_rng(1).normal(size=X.shape))
    scene = 10 + np.fft.ifft2(noise * np.exp(-frequencies / 0.02)).real
    film = np.float32([np.roll(scene, shift, axis=1) for shift in (0, 2, -1, 1, -2, 0)])
    values, geometry = run("OpticsDestretch", in_volume=film).volume()
    middle = np.s_[:, 12:-12, 12:-12]
    assert values[middle].std(axis=0).mean() < 0.2 * film[middle].std(axis=0).mean()
    assert_allclose(geometry, IJK_TO_RAS, atol=1e-9)


def test_mtf_of_a_lens(run, host, tmp_path):
    psfs, plot = host.add("ScalarVolume"), tmp_path / "curves.png"
    result = run("OpticsMtf", fnumber=8, wavelengths="500,600", frequencies="0:20:200", save_psf=psfs, plot=plot)
    table = result.table()
    share = table["frequency_per_mm"] * 8 * table["wavelength_nm"] * 1e-6
    assert len(share) == 22
    assert_allclose(table["mtf_sagittal"], 2 / np.pi * (np.arccos(share) - share * np.sqrt(1 - share**2)), atol=1e-4)
    assert result.results["curve_names"] == "500 nm; 600 nm"
    mtf50 = np.float64(result.results["mtf50_tangential_per_mm"].split(","))
    assert_allclose(mtf50, 0.40397 / (8 * np.array([500e-6, 600e-6])), rtol=1e-3)
    assert (result.results["mtf50_per_pixel"], result.results["slant_deg"]) == ("none,none", "none")
    assert len(values_of(psfs)) == 2 and plot.read_bytes().startswith(b"\x89PNG")


def test_mtf_of_an_edge(run):
    result = run("OpticsMtf", edge=np.float32(0.2 + 0.6 * EDGE), **OWN_SPACING, frequencies="0:20:200")
    table = result.table()
    measured = np.fmax(table["mtf_tangential"], table["mtf_sagittal"])
    assert_allclose(measured, np.exp(-2 * (np.pi * 3e-3 * table["frequency_per_mm"]) ** 2), atol=0.01)
    assert float(result.results["mtf50_per_pixel"]) == pytest.approx(EDGE_MTF50_PER_PIXEL, rel=0.01)
    assert float(result.results["slant_deg"]) == pytest.approx(5, abs=0.05)
    assert result.results["strehl"] == "none"
