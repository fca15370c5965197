# SPDX-License-Identifier: Apache-2.0
"""What Slicer's CLI logic makes of a run: its status, error text and progress."""

import numpy as np
import pytest
from slicer_host import Form
from slicer_samples import BUMP, DOME


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("OpticsHologram", {"in_volume": BUMP, "pitch": 2}, "--distance is missing"),
        ("OpticsHologram", {}, 'No input data assigned to "Input volume"'),
        ("OpticsQuadrature", {"mixed0": BUMP, "mixed2": BUMP}, "4 files, not 2"),
        ("OpticsSpeckle", {}, "volume is missing"),
        ("OpticsCamera", {"scene_volume": BUMP, "scene_file": "scene.mat"}, "not both"),
        ("OpticsHologram", {"in_volume": BUMP, "dark": np.ones((5, 5)), "pitch": 2, "distance": 1}, "'Dark'"),
    ],
)
def test_a_failure_names_its_cause(run, name, values, cause):
    result = run(name, **values)
    assert cause in result.error() and "vtkMRML" not in result.error()
    assert result.output.GetImageData() is None


def test_a_warning_is_no_error(run):
    result = run("OpticsMtf", focal_length=50)
    assert result.status == "Completed"
    assert result.results["warnings"] == "--focal-length counts only with --focus-distance"
    assert "warning: --focal-length counts only" in result.node.GetOutputText()


def test_a_table_takes_the_result_of_another_module(run):
    table = run("OpticsMtf").output
    columns = run("OpticsCells", in_volume=DOME, pitch=2, unit="nm", out_table=table).table()
    assert "strehl" not in columns and columns["dry_mass_pg"].dtype == float


@pytest.fixture
def film(host):
    """It takes seconds, and is started with nothing between Slicer and the module."""
    frames = np.random.default_rng(1).random((60, 256, 256), np.float32)
    return Form(host, "OpticsHologram", in_volume=frames, pitch=2, autofocus="0.5,5", backend="cpu")


def test_progress_is_shown_during_a_run(film):
    shown = [percent for percent in film.apply() if 0 < percent < 100]
    assert len(set(shown)) > 3 and shown == sorted(shown)
    assert film.volume()[0].shape == (60, 256, 256)


def test_a_cancelled_run_leaves_the_output_alone(film):
    for percent in film.apply():
        if percent > 10:
            film.node.Cancel()
    assert film.status == "Cancelled" and film.output.GetImageData() is None
    # Slicer kills the module, which so cannot remove what it has written so far.
    assert all(path.name.startswith(".itk-optics-") for path in film.host.temporary.iterdir())
