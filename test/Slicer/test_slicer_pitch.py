# SPDX-License-Identifier: Apache-2.0
"""The spacing that Slicer gives a picture must not pass as its pitch."""

import json

import numpy as np
import pytest
import SimpleITK
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from slicer_host import values_of
from slicer_samples import BUMP, DOME, DOME_VOLUME, EDGE, EDGE_MTF50_PER_PIXEL, TRANSFER, X, Y, hologram_of

# How Pillow writes each, and the spacing that it gets in micrometres.
PICTURES = {
    "72dpi.jpg": ({"dpi": (72, 72), "quality": 100}, "352.778"),
    "96dpi.tif": ({"dpi": (96, 96)}, "264.583"),
    "300dpi.tif": ({"dpi": (300, 300)}, "84.6667"),
    "1200dpi.jpg": ({"dpi": (1200, 1200), "quality": 100}, "21.1667"),
    "2000-per-cm.tif": ({"resolution_unit": 3, "resolution": 2000}, "5"),
    "300dpi.png": ({"dpi": (300, 300)}, "1000"),
}
# The field of each module's image, and what else it needs.
NEED_A_PITCH = {
    "OpticsHologram": ("in_volume", {"distance": 0.2}),
    "OpticsParticles": ("in_volume", {}),
    "OpticsCells": ("in_volume", {"unit": "nm"}),
    "OpticsEmbryo": ("in_volume", {"unit": "nm"}),
    "OpticsMtf": ("edge", {}),
}
HOLOGRAM = 100 * hologram_of(X**2 + Y**2 > 10)


@pytest.fixture
def picture(host, tmp_path):
    """slicer-core lacks ITK's readers of pictures, which the desktop program has. So SimpleITK's make an NRRD."""

    def load(values, name):
        Image.fromarray(np.uint8(np.round(values))).save(tmp_path / name, **PICTURES[name][0])
        SimpleITK.WriteImage(SimpleITK.ReadImage(tmp_path / name), tmp_path / "picture.nrrd")
        return host.load(tmp_path / "picture.nrrd", "VectorVolume" if values.ndim == 3 else "ScalarVolume")

    return load


@pytest.mark.parametrize("name", NEED_A_PITCH)
def test_no_spacing_is_taken_unasked(run, picture, name):
    field, values = NEED_A_PITCH[name]
    for file, (_, spacing) in PICTURES.items():
        error = run(name, **{field: picture(HOLOGRAM, file)}, **values).error()
        assert f"has a spacing of {spacing} x {spacing} um" in error and "dpi" in error and "'Pitch'" in error


@pytest.mark.parametrize("file", PICTURES)
def test_a_given_pitch_counts_whatever_the_dpi(run, picture, file):
    volume = picture(HOLOGRAM, file)
    values, geometry = run("OpticsHologram", in_volume=volume, pitch=2, distance=0.2).volume()
    assert_allclose(values, abs(np.fft.ifft2(np.fft.fft2(values_of(volume)) / TRANSFER)), atol=0.01)
    assert_allclose(np.linalg.norm(geometry[:3, :2], axis=0), 2e-3)
    assert_allclose(run("OpticsParticles", in_volume=volume, pitch=2).table()["z_um"], [200], atol=2)
    cells = run("OpticsCells", in_volume=picture(10 * DOME, file), pitch=2, unit="nm").table()
    assert_allclose(cells["dry_mass_pg"], [DOME_VOLUME * 4e-2 / 0.18], rtol=0.01)
    edge = run("OpticsMtf", edge=picture(50 + 150 * EDGE, file), pitch=2, encoding="linear").table()
    mtf50 = np.fmax(edge["mtf50_tangential_per_mm"], edge["mtf50_sagittal_per_mm"])
    assert_allclose(mtf50, EDGE_MTF50_PER_PIXEL / 2e-3, rtol=0.02)


def test_a_pitch_and_the_tick_contradict_each_other(run):
    assert "not both" in run("OpticsCells", in_volume=DOME, unit="nm", pitch=3, spacing_is_the_pitch=True).error()


def test_a_sensor_gives_an_edge_its_pitch_only_if_it_has_one(run, picture, tmp_path):
    edge, sensor = picture(50 + 150 * EDGE, "1200dpi.jpg"), tmp_path / "sensor.json"
    start = {"format": "itk-optics-sensor", "version": 1}
    sensor.write_text(json.dumps(start | {"fill_factor": 0.5}))
    assert "'Edge' has a spacing of 21.1667" in run("OpticsMtf", edge=edge, sensor=sensor).error()
    sensor.write_text(json.dumps(start | {"pitch_um": 2}))
    for values in ({"sensor": sensor}, {"sensor_pitch": 2}):
        table = run("OpticsMtf", edge=edge, **values).table()
        assert_allclose(table["frequency_per_mm"], table["frequency_per_pixel"] / 2e-3)


@pytest.mark.parametrize("file", PICTURES)
def test_the_dpi_of_a_file_that_a_module_reads_itself_is_no_pitch(run, picture, tmp_path, file):
    picture(50 + 150 * EDGE, file)
    result = run("OpticsMtf", edge_file=tmp_path / file)
    assert np.isnan(result.table()["frequency_per_mm"]).all() and "per pixel alone" in result.results["warnings"]
    scene = {"scene_volume": np.ones_like(BUMP), "wavelengths": 550}
    assert "give --psf-pitch" in run("OpticsCamera", **scene, psf=tmp_path / file).error()
    assert "give --psf-pitch" in run("OpticsMtf", psf=tmp_path / file).error()


def test_the_camera_ignores_the_spacing_of_a_scene(run, picture):
    colours = np.dstack([10 * DOME, 200 * EDGE, 20 * BUMP])
    first, second = (
        run("OpticsCamera", scene_volume=picture(colours, file), output="xyz").volume()
        for file in ("96dpi.tif", "300dpi.png")
    )
    assert first[0].shape == (3, 64, 96)
    assert_array_equal(first[0], second[0])
    assert_allclose(first[1], second[1])


def test_a_result_hands_its_pitch_on(run, picture):
    phase = 2 * np.pi * 10 * DOME / 632.8
    fringes = picture(120 + 100 * np.cos(2 * np.pi * (X + Y) / 4 + phase), "1200dpi.jpg")
    path = run("OpticsHologram", in_volume=fringes, pitch=4, magnification=2, offaxis=True, output="opd", unit="nm")
    assert "has a spacing of 2 x 2 um" in run("OpticsCells", in_volume=path.output, unit="nm").error()
    cells = run("OpticsCells", in_volume=path.output, unit="nm", spacing_is_the_pitch=True).table()
    assert_allclose(cells["dry_mass_pg"], [DOME_VOLUME * 4e-2 / 0.18], rtol=0.05)


@pytest.mark.parametrize("file", ["1200dpi.jpg", "300dpi.png"])
def test_a_mask_that_is_drawn_on_a_picture_fits_it_under_a_given_pitch(run, host, picture, file):
    fringes = picture(120 + 100 * np.cos(2 * np.pi * (X + Y) / 4), file)
    mask = host.volume(np.uint8(X > -20), "LabelMapVolume")
    mask.CopyOrientation(fringes)
    values = {"in_volume": fringes, "pitch": 2, "offaxis": True, "output": "unwrapped"}
    result = run("OpticsHologram", mask=mask, **values)
    assert_array_equal(np.isnan(result.volume()[0][0]), X <= -20)
    mask.CopyOrientation(result.output)
    assert_array_equal(np.isnan(run("OpticsHologram", mask=mask, **values).volume()[0][0]), X <= -20)


def test_labels_that_are_drawn_on_a_picture_fit_it_under_a_given_pitch(run, host, picture):
    path = picture(10 * DOME, "300dpi.tif")
    labels = host.volume(np.uint8(DOME > 0), "LabelMapVolume")
    labels.CopyOrientation(path)
    cells = run("OpticsCells", in_volume=path, own_labels=labels, pitch=2, unit="nm").table()
    assert_allclose(cells["dry_mass_pg"], [DOME_VOLUME * 4e-2 / 0.18], rtol=0.01)
