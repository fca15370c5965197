# SPDX-License-Identifier: Apache-2.0
"""The workflows that answer with numbers, through their wrappers."""

import os
import tarfile
from pathlib import Path

import itk
import itk_optics
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

Y, X = np.mgrid[:128, :160]


def ball(x, radius=20):
    """Its path in nanometres, at 0.5 um a pixel and an index of 0.03 over the medium."""
    return 30 * np.sqrt(np.maximum(radius**2 - (X - x) ** 2 - (Y - 60) ** 2, 0))


def test_cells_of_an_array_are_a_table_with_labels_and_a_picture(tmp_path):
    frames = np.stack([ball(40 + 3 * frame) + ball(115, 15) for frame in range(3)])
    settings = {"unit": "nm", "pixel_pitch": 0.5e-3, "frame_interval": 60}
    table = itk.cell_workflow(frames, **settings)
    assert_allclose(table["dry_mass_pg"], np.tile(0.03 * 4 / 3 * np.pi * np.array([10, 7.5]) ** 3 / 0.18, 3), 0.01)
    assert_array_equal(table["track"], [1, 2] * 3)
    assert_array_equal(table["time_s"], [0, 0, 60, 60, 120, 120])

    workflow = itk.CellWorkflow.New(**settings)
    assert [workflow.Push(frame)[60, 115] for frame in frames] == [2, 2, 2]
    assert_array_equal(workflow.GetTable()["dry_mass_pg"], table["dry_mass_pg"])
    itk_optics.imwrite(workflow.GetOverview(), tmp_path / "found.png")
    assert np.shape(itk.imread(tmp_path / "found.png"))[-1] == 3
    assert_array_equal(itk.cell_workflow(frames, labels=frames > 0, **settings)["track"], table["track"])


def test_cells_of_holograms():
    frames = 2000 + 1500 * np.cos(2 * np.pi * (np.stack([ball(80), ball(84)]) / 1000 + 45 * X / 160 - 38 * Y / 128))
    path = itk.HologramWorkflow.New(frames, off_axis=True, wavelength=1e-3, pixel_pitch=0.5e-3, quantity="optical_path")
    assert_allclose(itk.cell_workflow(path, frame_interval=1)["dry_mass_pg"], [698, 698], 0.03)


def test_an_embryo_is_counted():
    embryo = itk.EmbryoSimulation.New(number_of_cells=4)
    workflow = itk.EmbryoWorkflow.New(embryo)
    workflow.Measure()
    assert workflow.GetFindings()["cell_count"] == 4
    assert np.sum(workflow.GetTable()["is_polar_body"] == 0) == 4


def test_particles_are_those_of_their_simulation():
    light = {"wavelength": 532e-6, "depth_range": (0.5, 2)}
    flow = itk.ParticleSimulation.New(number_of_particles=5, size=(160, 160), pixel_pitch=2e-3, **light)
    found = itk.particle_workflow(flow, **light)
    truth = flow.GetTable()
    order = np.argsort(truth["z_um"])
    is_whole = np.maximum(truth["x_um"], truth["y_um"]) + truth["diameter_um"] / 2 < 320
    assert is_whole.sum() >= 4
    assert_allclose(np.sort(found["z_um"])[is_whole[order]], truth["z_um"][order][is_whole[order]], atol=7.5)


def test_a_double_star_is_that_of_its_simulation():
    optics = {"cutoff_frequency": 0.4, "pixel_scale": np.radians(0.05 / 3600)}
    pair = {"separation": 6.4, "position_angle": 2.0, "magnitude_difference": 1.0}
    burst = itk.DoubleStarSimulation.New(seeing_ratio=5, size=(64, 64), number_of_frames=200, **pair, **optics)
    found = itk.double_star_workflow(burst, **optics)
    assert_allclose(found["separation_arcsec"], [0.32], atol=0.0025)
    assert_allclose(found["position_angle_deg"], [np.degrees(2)], atol=0.5)
    assert_allclose(found["magnitude_difference"], [1], atol=0.05)


def test_a_field_map_of_arrays():
    times = np.array([0.004, 0.008, 0.014])
    field = np.stack([3.0 * (X - 80) + z for z in range(6)])
    phase = np.angle(np.exp(1j * (1 + 2 * np.pi * field * times[:, None, None, None])))
    assert_allclose(itk.field_map_workflow(phase, magnitude=np.ones_like(phase), echo_times=times), field, atol=1e-3)


@pytest.mark.skipif("ITKOPTICS_DATA" not in os.environ, reason="no recordings")
def test_a_field_map_of_dicom(tmp_path):
    with tarfile.open(Path(os.environ["ITKOPTICS_DATA"]) / "mri/siemens_dicom.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    workflow = itk.FieldMapWorkflow.New(tmp_path / "phase", magnitude=tmp_path / "magnitude")
    itk_optics.imwrite(workflow, tmp_path / "b0.nii", mask=tmp_path / "mask.nii")
    assert_allclose(workflow.GetFindings()["echo_times_s"], [0.00519, 0.00765])
    assert_array_equal(np.isfinite(itk_optics.imread(tmp_path / "b0.nii")), itk_optics.imread(tmp_path / "mask.nii"))
