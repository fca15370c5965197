# SPDX-License-Identifier: Apache-2.0
"""These tests need the wheel, napari with Qt, pytest-qt, and a display such as Xvfb's."""

import shlex
import subprocess
import sys
import tempfile

import npe2
import pytest
from itk_optics_napari._fields import ChoiceField, OutputField, SwitchField
from itk_optics_napari._input_field import InputField

RECORDINGS = """
simulate dish dish.tif --size 128,96 --frames 4
simulate embryo embryo.tif --size 48 --cells 2
simulate particles flow.tif --size 128 --wavelength 532nm --pitch 3um --depths 1,2 --count 4 --frames 3
simulate echoes echoes.nii.gz --magnitude magnitude.nii.gz --echo-times 4,8,12 --size 24 --slices 12
simulate double-star pair.fits --cutoff 0.4 --d-over-r0 5 --size 64 --frames 100
simulate hologram bars.tif --wavelength 532nm --pitch 3um,4um --distance 1mm --size 64,48 --frames 2 --truth field.nrrd
simulate quadrature q --size 96,64 --misalignment 0
simulate scene scene.tif --size 48,32 --wavelengths 400:50:700
simulate scene chart.png --size 48,32
simulate burst burst.fits --cutoff 0.4 --d-over-r0 5 --size 64 --frames 16
hologram bars.tif stacks.nrrd --wavelength 532nm --stack 0.8:0.1:1.2mm
"""


@pytest.fixture(scope="session")
def optics():
    def run(arguments, folder):
        command = [sys.executable, "-m", "itk_optics", *shlex.split(arguments)]
        ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    return run


@pytest.fixture(scope="session")
def recordings(optics, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recordings")
    for line in RECORDINGS.strip().splitlines():
        optics(line, folder)
    return folder


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where the widgets' temporary folders are made."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def viewer(make_napari_viewer, scratch):
    return make_napari_viewer(show=True)


@pytest.fixture
def open_widget(viewer):
    """Opens a command's widget as the menu does, and fills it in. True ticks a box."""

    def open_(command, **values):
        identifier = "itk-optics." + command.replace(" ", "_").replace("-", "_")
        widgets = npe2.PluginManager.instance().get_manifest("itk-optics").contributions.widgets
        title = next(widget.display_name for widget in widgets if widget.command == identifier)
        widget = viewer.window.add_plugin_dock_widget("itk-optics", title)[1]
        for name, value in values.items():
            field = widget.form.fields[name.replace("_", "-")]
            if isinstance(field, InputField):
                field.take_files([str(one) for one in (value if isinstance(value, list) else [value])])
            elif isinstance(field, SwitchField | OutputField) and value is True:
                field.box.setChecked(True)
            elif isinstance(field, ChoiceField):
                field.box.setCurrentIndex(field.parameter.choices.index(value) + 1)
            else:
                field.edit.setText(str(value))
        return widget

    return open_


@pytest.fixture
def run(qtbot):
    def press_run(widget, expected="done"):
        with qtbot.waitSignal(widget.ended, timeout=120_000) as ended:
            widget.run_button.click()
        assert ended.args == [expected], widget.log.toPlainText()
        return widget.log.toPlainText()

    return press_run
