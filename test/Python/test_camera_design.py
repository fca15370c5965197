# SPDX-License-Identifier: Apache-2.0
import json

import itk
import itk_optics
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

UM, NM = 1e-3, 1e-6
BANDS = [450 * NM, 550 * NM, 650 * NM]
SCENE = 1e15 * np.random.default_rng(0).random((3, 30, 40), np.float32)


def test_a_sweep_gives_each_design_its_table_and_its_sheet(tmp_path):
    sweep = {"f_number": [2, 8], "zernike_noll:8": np.array([0, 0.05 * UM])}
    images = itk.camera_workflow(SCENE, wavelengths=BANDS, pixel_pitch=UM, sweep=sweep)
    last = itk.camera_workflow(SCENE, wavelengths=BANDS, pixel_pitch=UM, f_number=8, zernike_noll=7 * [0] + [0.05 * UM])
    assert images.shape == (4, 3, 30, 40)
    assert_array_equal(images[3], last)
    camera = itk.CameraWorkflow.New(SCENE, wavelengths=BANDS, quantity="srgb", sweep=sweep)
    itk_optics.imwrite(camera, tmp_path / "sheet.png")
    assert_array_equal(camera.GetTable()["fnumber"], [2, 2, 8, 8])
    assert np.asarray(camera.GetOverview()).shape[1:] == np.asarray(itk.imread(tmp_path / "sheet.png")).shape[:2]
    with pytest.raises(TypeError, match="no parameter 'aperture' to sweep"):
        itk.CameraWorkflow.New(SCENE, sweep={"aperture": [1]})


def test_depths_are_an_array_in_millimetres():
    lens = {"wavelengths": BANDS, "focal_length": 50, "f_number": 2, "focus_distance": 1000}
    flat = itk.camera_workflow(SCENE, scene_distance=1100, **lens)
    assert_array_equal(itk.camera_workflow(SCENE, depth_map=np.full((30, 40), 1100), **lens), flat)
    by_filter = itk.wavefront_optics_image_filter(
        SCENE, depth_map=np.full((30, 40), 1100.0), field_of_view=np.radians(10), **lens
    )
    assert_allclose(by_filter, flat, rtol=1e-5)


def test_a_sensor_comes_from_keywords_or_from_its_file(tmp_path):
    file = tmp_path / "sensor.json"
    file.write_text(json.dumps({"format": "itk-optics-sensor", "version": 1, "cfa": "rggb", "read_noise_e": 9}))
    shot = {"wavelengths": BANDS, "read_noise": 2, "quantum_efficiency": 0.5, "seed": 3}
    counts = itk.camera_workflow(SCENE, sensor=file, **shot)
    assert_array_equal(counts, itk.camera_workflow(SCENE, colour_filter_array="rggb", **shot))
    assert counts.shape == (1, 30, 40)
    light = itk.camera_workflow(itk.image_from_array(SCENE), wavelengths=BANDS)
    assert_array_equal(itk.sensor_image_filter(light, quantity="raw", colour_filter_array="rggb", **shot), counts)


def test_the_mtf_is_a_table_of_a_lens_or_of_an_edge():
    table = itk.mtf_workflow(f_number=8, wavelengths=500 * NM, frequencies=[0, 125], sweep={"obstruction": [0, 0.5]})
    assert_allclose(table["mtf_tangential"][:2], [1, 2 / 3 - np.sqrt(3) / (2 * np.pi)], atol=1e-4)
    assert_allclose(table["strehl"], 1, atol=1e-3)
    y, x = np.mgrid[:100, :120]
    edge = np.tanh((x - 55 - 0.09 * y) / 1.5) + 2
    table = itk.mtf_workflow(edge, pixel_pitch=2 * UM, frequencies=[50], edge_region=(10, 0, 100, 100))
    turns = np.pi**2 * 1.5 * 0.1 / np.hypot(1, 0.09)
    assert_allclose(table["mtf_tangential"], turns / np.sinh(turns), atol=2e-3)
