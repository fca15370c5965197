# SPDX-License-Identifier: Apache-2.0
"""What all widgets share: the form, the layers' way to the command, and the life of a run."""

import gc
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
import tifffile
from itk_optics import Frames
from itk_optics_napari._export import Export
from itk_optics_napari._reader import read_layers
from napari.layers import Image, Layer
from numpy.testing import assert_allclose, assert_array_equal
from qtpy.QtCore import QPoint, QPointF, Qt
from qtpy.QtGui import QWheelEvent
from qtpy.QtWidgets import QApplication, QFileDialog, QMessageBox

FOCUS = {"wavelength": "532nm", "distance": "0.1mm"}
NOISE = np.random.default_rng(1).uniform(1, 2, (24, 32)).astype(np.float32)


def words_of(widget):
    return shlex.split(widget.command_line.toPlainText())[1:]


def test_options_that_are_left_alone_are_left_out(viewer, open_widget, recordings):
    viewer.open(recordings / "bars.tif", plugin="itk-optics")
    assert words_of(open_widget("hologram")) == ["hologram", str(recordings / "bars.tif"), "bars_hologram.nrrd"]


def test_required_options_come_first_and_are_asked_for(open_widget, run, scratch):
    widget = open_widget("particles")
    assert [field.parameter.name for field in widget.form.options[:2]] == ["IN", "wavelength"]
    assert run(widget, "failed") == "error: Fill in input, wavelength (nm)."
    assert not list(scratch.iterdir())


def test_the_search_goes_by_names_and_help(open_widget):
    form = open_widget("hologram").form
    form.search.setText("Vacuum")
    assert [field.parameter.name for field in form.options if not field.isHidden()] == ["IN", "wavelength"]


def test_the_wheel_changes_no_choice(open_widget):
    field = open_widget("hologram").form.fields["method"]
    place, buttons, keys = QPointF(5, 5), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    turn = QWheelEvent(place, place, QPoint(), QPoint(0, -120), buttons, keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(field.box, turn)
    assert field.words() == []


def test_pickers_follow_the_layers(viewer, open_widget):
    field = open_widget("unwrap").form.fields["IN"]
    viewer.add_points()
    first, second = viewer.add_image(NOISE, name="a"), viewer.add_image(NOISE, name="b")
    assert [field.boxes[0].itemText(at) for at in range(field.boxes[0].count())] == ["", "b", "a"]
    assert field.chosen() == [first]
    first.name, second.name = "c", "a"
    assert field.chosen() == [first]
    viewer.layers.remove(first)
    assert field.chosen() == []


def test_names_may_have_spaces_or_be_patterns(viewer, open_widget, run, tmp_path):
    (folder := tmp_path / "today's run").mkdir()
    paths = [folder / f"frame {number}.tif" for number in range(2)]
    for path in paths:
        tifffile.imwrite(path, NOISE)
    for names, shape in ((paths[:1], (24, 32)), (paths, (2, 24, 32)), ([folder], (2, 24, 32))):
        run(open_widget("convert", IN=names))
        assert viewer.layers[-1].data.shape == shape
    run(open_widget("convert", IN=shlex.quote(f"{folder}/frame*.tif")))
    assert viewer.layers[-1].data.shape == (2, 24, 32)


@pytest.mark.parametrize("scale", [1, 0.003])
def test_a_scale_in_pixels_is_no_pitch(viewer, open_widget, run, scale):
    viewer.add_image(NOISE, scale=(scale, scale))
    said = run(open_widget("hologram", **FOCUS), "failed")
    assert "--pitch" in said
    assert ("has no unit of length" in said) == (scale != 1)


@pytest.mark.parametrize(("scale", "unit"), [((1, 1), "um"), ((4000, 3000), "nm")])
def test_a_scale_in_lengths_is_the_pitch(viewer, open_widget, run, scale, unit):
    layer = viewer.add_image(NOISE, scale=scale, units=(unit, unit), translate=(20, 30))
    run(open_widget("hologram", wavelength="532nm", distance="10um"))
    factor = 1000 if unit == "nm" else 1
    assert_allclose(viewer.layers[-1].scale * factor, layer.scale)
    assert_allclose(viewer.layers[-1].translate * factor, layer.translate)


@pytest.mark.parametrize("change", ["none", "scale", "units", "data", "pixel", "file"])
def test_a_layer_that_has_changed_does_not_go_by_its_file(viewer, open_widget, recordings, tmp_path, change):
    path = shutil.copy(recordings / "embryo.tif", tmp_path)
    (layer,) = viewer.open(path, plugin="itk-optics")
    {
        "none": lambda: setattr(layer, "name", "other"),
        "scale": lambda: setattr(layer, "scale", (5, 5)),
        "units": lambda: setattr(layer, "units", ("nm", "nm")),
        "data": lambda: setattr(layer, "data", layer.data + 1),
        "pixel": lambda: layer.data.__setitem__((0, 0), 7),
        "file": lambda: os.utime(path, (0, 0)),
    }[change]()
    assert words_of(open_widget("convert"))[1] == (str(path) if change == "none" else "input-in.nrrd")


def exported(layer, folder):
    list(Export(layer).write(folder / "a.nrrd"))
    return [Layer.create(*one) for one in read_layers(folder / "a.nrrd")]


@pytest.mark.parametrize("name", ["dish.tif", "stacks.nrrd", "scene.tif", "chart.png", "echoes.nii.gz", "field.nrrd"])
def test_a_temporary_file_has_the_axes_and_values_of_its_layer(recordings, tmp_path, name):
    layers = [Layer.create(*one) for one in read_layers(recordings / name)]
    for layer, again in zip(layers, exported(layers[0], tmp_path), strict=True):
        assert (again.axis_labels, again.units, again.rgb) == (layer.axis_labels, layer.units, layer.rgb)
        assert again.metadata.get("value_unit") == layer.metadata.get("value_unit")
        assert_allclose(again.scale, layer.scale)
        assert_array_equal(np.asarray(again.data), np.asarray(layer.data), strict=True)


@pytest.mark.parametrize("kind", ["bool", "uint8", "int16", ">u2", "uint32", "int64", "float16", "float64"])
def test_a_temporary_file_takes_any_type(tmp_path, kind):
    values = (np.arange(48).reshape(8, 6).T % 5).astype(kind)
    assert_array_equal(exported(Image(values), tmp_path)[0].data, values)


def test_five_axes_are_refused(viewer, open_widget, run):
    viewer.add_image(np.zeros((2, 2, 2, 8, 8)))
    assert "time, z, y and x" in run(open_widget("convert"), "failed")


def test_a_painted_mask_goes_pixel_by_pixel(viewer, open_widget, run, recordings):
    (phase,) = viewer.open(recordings / "echoes.nii.gz", plugin="itk-optics")
    inside = np.zeros(phase.data.shape[1:], np.uint8)
    inside[2:9, 3:12, 8:20] = 1
    viewer.add_labels(inside, name="mask", scale=phase.scale[1:], translate=phase.translate[1:], units=phase.units[1:])
    run(open_widget("unwrap", IN="echoes", mask="mask"))
    assert_array_equal(np.isfinite(viewer.layers[-1].data[0]), inside)
    assert_allclose(viewer.layers[-1].translate[1:], phase.translate[1:])


def test_errors_and_warnings_are_shown(viewer, open_widget, run, recordings, scratch):
    widget = open_widget("hologram", IN=recordings / "bars.tif", wavelength="green")
    assert run(widget, "failed") == "error: --wavelength: 'green' is not a number"
    assert not list(scratch.iterdir()) and not viewer.layers and not widget.keep_button.isEnabled()
    assert "warning: --channel is not used" in run(open_widget("hologram", **FOCUS, channel=0))


def start_long_run(open_widget, qtbot, **values):
    """It has begun to write when this returns."""
    widget = open_widget("simulate hologram", **FOCUS, pitch=3, size=64, frames=30000, photons=100, **values)
    widget.run_button.click()
    qtbot.waitUntil(
        lambda: any(".nrrd" in file.path for child in commands_running() for file in child.open_files()), timeout=20_000
    )
    return widget


def commands_running():
    return [
        child for child in psutil.Process().children() if child.status() != "zombie" and "simulate" in child.cmdline()
    ]


def test_cancel_ends_the_command_and_leaves_no_file(viewer, open_widget, run, qtbot, tmp_path, scratch):
    widget = start_long_run(open_widget, qtbot, OUT=tmp_path / "long.nrrd")
    assert widget.cancel_button.isEnabled() and not widget.run_button.isEnabled()
    with qtbot.waitSignal(widget.ended) as ended:
        widget.cancel_button.click()
    assert ended.args == ["cancelled"]
    assert not commands_running() and not viewer.layers and list(tmp_path.rglob("*")) == [scratch]
    run(open_widget("simulate hologram", frames=2))
    assert viewer.layers[0].data.shape == (2, 64, 64)


def test_closing_the_widget_cancels(viewer, open_widget, qtbot, tmp_path, scratch):
    widget = start_long_run(open_widget, qtbot, OUT=tmp_path / "long.nrrd")
    viewer.window.remove_dock_widget(widget)
    assert not commands_running() and list(tmp_path.rglob("*")) == [scratch]


def test_cancel_stops_the_writing_of_a_layer(viewer, open_widget, qtbot, scratch):
    viewer.add_image(np.broadcast_to(NOISE[:8, :8], (1_000_000, 8, 8)), contrast_limits=(1, 2))
    widget = open_widget("convert")
    with qtbot.waitSignal(widget.ended) as ended:
        widget.run_button.click()
        widget.cancel_button.click()
    assert ended.args == ["cancelled"] and not list(scratch.iterdir())


def test_a_command_that_is_killed_is_an_error(open_widget, qtbot):
    widget = start_long_run(open_widget, qtbot)
    with qtbot.waitSignal(widget.ended):
        commands_running()[0].kill()
    assert widget.log.toPlainText() == "error: itk-optics was ended by signal 9"


def test_kept_results_can_be_made_again_by_the_command_shown(viewer, open_widget, run, optics, tmp_path, monkeypatch):
    viewer.add_image(NOISE, name="noise")
    widget = open_widget("hologram", **FOCUS, pitch=3, report=True)
    run(widget)
    (kept := tmp_path / "kept").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(kept))
    widget.keep_button.click()
    assert sorted(os.listdir(kept)) == ["input-in.nrrd", "noise_hologram.nrrd", "noise_report.json"]
    (kept / "noise_hologram.nrrd").unlink()
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton.No)
    widget.keep_button.click()
    assert not (kept / "noise_hologram.nrrd").exists()
    optics(shlex.join(words_of(widget)), kept)
    assert_array_equal(Frames(kept / "noise_hologram.nrrd")[0], viewer.layers[-1].data)


def test_temporary_files_last_as_long_as_their_layers(viewer, open_widget, run, qtbot, scratch):
    widget = open_widget("simulate dish", size=64, frames=5)
    run(widget)
    first = Path(widget.results.folder.name)
    run(widget)
    qtbot.wait(10)
    gc.collect()
    assert_array_equal(viewer.layers[0].data, viewer.layers[1].data)
    del viewer.layers[0]
    qtbot.waitUntil(lambda: gc.collect() >= 0 and not first.exists())
    assert list(scratch.iterdir()) == [Path(widget.results.folder.name)]


QUITTING = """
import napari, psutil
from qtpy.QtCore import QTimer
viewer = napari.Viewer()
widget = viewer.window.add_plugin_dock_widget("itk-optics", "Simulate a hologram")[1]
def start(frames):
    options = dict(wavelength="532", pitch="3", distance="0.1", size="64", photons="100", frames=frames)
    for name, text in options.items():
        widget.form.fields[name].edit.setText(text)
    widget.run_button.click()
def leave():
    print(*(child.pid for child in psutil.Process().children()))
    viewer.close()
widget.ended.connect(lambda outcome: outcome == "done" and (start("30000"), QTimer.singleShot(1000, leave)))
start("2")
napari.run()
"""


def test_quitting_leaves_no_process_and_no_file(scratch, tmp_path):
    settings = {"TMPDIR": str(scratch), "NAPARI_CONFIG": str(tmp_path / "napari.yaml")}
    ended = subprocess.run(
        [sys.executable, "-c", QUITTING], env=os.environ | settings, capture_output=True, text=True, timeout=300
    )
    assert ended.returncode == 0 and "Traceback" not in ended.stderr, ended.stderr
    (process,) = ended.stdout.split()
    assert not psutil.pid_exists(int(process))
    assert not list(scratch.glob("itk-optics-*"))
