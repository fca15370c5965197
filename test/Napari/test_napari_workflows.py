# SPDX-License-Identifier: Apache-2.0
"""Each workflow's widget gives what its command gives."""

import json
from pathlib import Path

import npe2
import numpy as np
import pandas as pd
import pytest
from itk_optics import Frames
from numpy.testing import assert_allclose, assert_array_equal

OPTICS = {"wavelength": "532nm", "pitch": "3um"}
SEEING = {"cutoff": "0.4", "d-over-r0": "5", "size": "32", "frames": "4"}
# The recordings, by their options; and the other options.
JOBS = {
    "hologram": ({"IN": "bars.tif"}, {"wavelength": "532", "distance": "1mm", "output": "intensity"}),
    "quadrature": ({"mixed": "q/mixed?.nrrd", "signal": "q/signal?.nrrd", "reference": "q/reference?.nrrd"}, {}),
    "unwrap": ({"IN": "echoes.nii.gz", "weights": "magnitude.nii.gz"}, {}),
    "camera": ({"SCENE": "scene.tif"}, {"fnumber": "8"}),
    "mtf": ({}, {"fnumber": "8"}),
    "speckle": ({"BURST": "burst.fits"}, {"cutoff": "0.4"}),
    "destretch": ({"IN": "burst.fits"}, {}),
    "cells": ({"IN": "dish.tif"}, {"keep-zero": True}),
    "embryo": ({"IN": "embryo.tif"}, {}),
    "particles": ({"IN": "flow.tif"}, {"wavelength": "532nm"}),
    "fieldmap": ({"IN": "echoes.nii.gz", "magnitude": "magnitude.nii.gz"}, {}),
    "double-star": ({"BURST": "pair.fits"}, {"cutoff": "0.4"}),
    "convert": ({"IN": "scene.tif"}, {"output": "xyz"}),
    "simulate dish": ({}, {"size": "64"}),
    "simulate embryo": ({}, {"size": "32", "cells": "2"}),
    "simulate particles": ({}, {**OPTICS, "size": "64", "depths": "1,2", "count": "2"}),
    "simulate echoes": ({}, {"echo-times": "4,8", "size": "16", "slices": "8"}),
    "simulate double-star": ({}, SEEING),
    "simulate hologram": ({}, {**OPTICS, "size": "32", "distance": "0.2"}),
    "simulate quadrature": ({}, {"size": "64,48"}),
    "simulate scene": ({}, {"size": "48,32"}),
    "simulate burst": ({}, SEEING),
}
TABLES = "mtf", "cells", "embryo", "particles", "double-star"


def test_each_workflow_has_a_widget_and_a_test(optics, tmp_path):
    commands = json.loads(optics("--describe", tmp_path))["commands"]
    names = {command["name"] for command in commands if command["workflow"]} - {"view"}
    widgets = npe2.PluginManifest.from_distribution("itk-optics").contributions.widgets
    assert set(JOBS) == names
    assert {widget.command for widget in widgets} == {
        "itk-optics." + name.replace(" ", "_").replace("-", "_") for name in names
    }


def shown_table(page):
    model = page.model()
    rows = [
        [model.index(row, column).data() for column in range(model.columnCount())] for row in range(model.rowCount())
    ]
    return np.array([[float(text or "nan") for text in row] for row in rows])


CASES = [(command, "file") for command in JOBS] + [(command, "temporary") for command in JOBS if JOBS[command][0]]


@pytest.mark.parametrize(("command", "route"), CASES)
def test_a_widget_gives_the_result_of_its_command(
    viewer, open_widget, run, optics, recordings, tmp_path, command, route
):
    inputs, options = JOBS[command]
    out = "q" if command == "simulate quadrature" else "out.csv" if command in TABLES else "out.nrrd"
    words, layers = [], {}
    for option, pattern in inputs.items():
        paths = [str(path) for path in sorted(recordings.glob(pattern))]
        words += [*paths, out] if option.isupper() else [f"--{option}", *paths]
        layers[option] = [viewer.open(path, plugin="itk-optics")[0].name for path in paths]
    words = words if out in words else [out, *words]
    words += [f"--{option} {'' if value is True else value}" for option, value in options.items()]
    optics(" ".join([command, *words]), tmp_path)
    if route == "temporary":
        for layer in viewer.layers:
            if "FITS" in Path(layer.source.path).suffix.upper():  # other pixels would lose the header's cards
                layer.axis_labels = "frame", "y", "x"
            else:
                layer.data = np.asarray(layer.data)
        options = options | ({"unit": "nm"} if command in ("cells", "embryo") else {})

    widget = open_widget(command, **layers, **options)
    run(widget)
    assert (str(recordings) in widget.command_line.toPlainText()) == (route == "file" and bool(inputs))
    if command in TABLES:
        assert_allclose(shown_table(widget.pages.widget(0)), pd.read_csv(tmp_path / out).to_numpy(float), rtol=1e-6)
        return
    layer = viewer.layers["mixed2" if out == "q" else -1]
    expected = Frames(tmp_path / ("q/mixed2.nrrd" if out == "q" else out))
    assert_array_equal(np.reshape(np.asarray(layer.data), expected.shape), expected[:])
    if expected.pitch:
        pitch = [(step * unit).m_as("mm") for step, unit in zip(layer.scale[:-3:-1], layer.units[:-3:-1], strict=True)]
        assert_allclose(pitch, expected.pitch)
    else:
        assert [str(unit) for unit in layer.units[-2:]] == ["pixel", "pixel"]


@pytest.mark.parametrize("is_moved", [False, True])
def test_points_and_tracks_lie_on_their_cells(viewer, open_widget, run, recordings, is_moved):
    (dish,) = viewer.open(recordings / "dish.tif", plugin="itk-optics")
    if is_moved:
        dish.scale, dish.translate = (30, 0.6, 0.6), (0, 100, -200)
    widget = open_widget("cells", labels=True, picture=True)
    run(widget)
    labels, tracks, points = viewer.layers[1:]
    assert [type(layer).__name__ for layer in (labels, tracks, points)] == ["Labels", "Tracks", "Points"]
    assert_allclose([labels.scale, labels.translate], [dish.scale, dish.translate])
    under = [
        np.asarray(labels.data)[tuple(np.round(labels.world_to_data(points.data_to_world(at))).astype(int))]
        for at in points.data
    ]
    assert under == list(points.features["track"])
    assert set(tracks.data[:, 0]) == set(under)
    assert viewer.layers.units is not None
    assert [widget.pages.tabText(at) for at in range(2)] == ["dish_cells.csv", "dish_picture.png"]
    assert not widget.pages.widget(1).picture.isNull()


def test_labels_can_be_corrected_and_measured_again(viewer, open_widget, run, recordings):
    viewer.open(recordings / "dish.tif", plugin="itk-optics")
    run(open_widget("cells", labels=True))
    labels, before = viewer.layers["dish_labels"], viewer.layers[-1].features
    cell = before.loc[before["dry_mass_pg"].idxmax()]
    labels.fill(labels.world_to_data(cell[["time_s", "y_um", "x_um"]].to_numpy(float)), 0)
    run(open_widget("cells", own_labels="dish_labels"))
    assert len(viewer.layers[-1].features) == len(before) - 1


def test_a_sweep_shows_the_files_that_nobody_named(open_widget, run, recordings):
    widget = open_widget("camera", SCENE=recordings / "scene.tif", sweep="fnumber=2,8 defocus=0um,10um")
    run(widget)
    pages = {Path(widget.pages.tabText(at)).suffix: widget.pages.widget(at) for at in range(widget.pages.count())}
    assert pages.keys() == {".csv", ".png"}
    assert pages[".csv"].model().rowCount() == 4


def test_a_table_sorts_by_its_numbers(open_widget, run, recordings):
    widget = open_widget("cells", IN=recordings / "dish.tif")
    run(widget)
    page = widget.pages.widget(0)
    before = shown_table(page)[:, 5]
    page.model().sort(5)
    assert list(shown_table(page)[:, 5]) == sorted(before) != list(before)
