# SPDX-License-Identifier: Apache-2.0
import copy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tifffile
from itk_optics import Frames
from itk_optics_napari._reader import get_reader, read_layers
from napari.settings import get_settings
from numpy.testing import assert_allclose, assert_array_equal

UM, MM, NM, S, PX = "micrometer", "millimeter", "nanometer", "second", "pixel"


def opened(viewer, *paths):
    return viewer.open([str(path) for path in paths], plugin="itk-optics", stack=len(paths) > 1)


def units_of(layer):
    return tuple(map(str, layer.units))


@pytest.fixture
def frames_read(monkeypatch):
    indices, read = [], Frames.read
    monkeypatch.setattr(Frames, "read", lambda self, index, out: indices.append(index) or read(self, index, out))
    return indices


@pytest.mark.parametrize(
    ("name", "labels", "scale", "units", "translate"),
    [
        ("q/phase.nrrd", "y,x", (0.25, 0.25), (UM, UM), (0, 0)),
        ("dish.tif", "time,y,x", (600, 0.5, 0.5), (S, UM, UM), (0, 0, 0)),
        ("bars.tif", "frame,y,x", (1, 4, 3), (PX, UM, UM), (0, 0, 0)),
        ("stacks.nrrd", "frame,z,y,x", (1, 100, 4, 3), (PX, UM, UM, UM), (0, 800, 0, 0)),
        ("scene.tif", "wavelength,y,x", (50, 1, 1), (NM, PX, PX), (400, 0, 0)),
        ("burst.fits", "slice,y,x", (1, 1, 1), (PX, PX, PX), (0, 0, 0)),
        ("echoes.nii.gz", "echo time,z,y,x", (0.004, 12.5, 26 / 3, 8), (S, MM, MM, MM), (0.004, -68.75, -299 / 3, -92)),
    ],
)
def test_axes(viewer, recordings, name, labels, scale, units, translate):
    (layer,) = opened(viewer, recordings / name)
    assert viewer.dims.axis_labels == tuple(labels.split(","))
    assert units_of(layer) == units
    assert_allclose(layer.scale, scale, rtol=1e-6)
    assert_allclose(layer.translate, translate, rtol=1e-6)
    assert_array_equal(np.ravel(layer.data), np.ravel(Frames(recordings / name)[:]))


def test_the_canvas_shows_the_frame_at_the_slider(viewer, tmp_path):
    frames = np.zeros((3, 40, 40), np.float32)
    frames[1, 0, 0] = frames[2] = 1
    tifffile.imwrite(tmp_path / "a.tif", frames, imagej=True, metadata={"axes": "TYX", "finterval": 0.04})
    opened(viewer, tmp_path / "a.tif")
    for step, grey in ((0, 0), (2, 255)):
        viewer.dims.set_current_step(0, step)
        picture = viewer.screenshot(flash=False)
        assert picture[picture.shape[0] // 2, picture.shape[1] // 2, 0] == grey


def test_dots_per_inch_are_no_pitch(viewer, tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.eye(8, dtype=np.uint16), resolution=(300, 300), resolutionunit="inch")
    (layer,) = opened(viewer, tmp_path / "a.tif")
    assert (tuple(layer.scale), units_of(layer), layer.data.dtype) == ((1, 1), (PX, PX), np.uint16)


def test_uneven_bands_are_counted(viewer, optics, tmp_path):
    optics("simulate scene a.tif --size 48,32 --wavelengths 400,450,700", tmp_path)
    (layer,) = opened(viewer, tmp_path / "a.tif")
    assert (layer.axis_labels[0], layer.scale[0], units_of(layer)[0]) == ("band", 1, PX)
    assert layer.metadata["wavelengths_nm"] == "400 450 700"


def test_the_bands_of_a_cube_are_one_layer(viewer, tmp_path):
    cube = np.arange(5 * 6 * 8, dtype="<f4").reshape(5, 6, 8)
    cube.tofile(tmp_path / "a.img")
    fields = "samples = 8", "lines = 6", "bands = 5", "data type = 4", "interleave = bsq", "byte order = 0"
    bands = "wavelength units = nm", "wavelength = {500, 510, 520, 530, 540}"
    (tmp_path / "a.hdr").write_text("\n".join(["ENVI", *fields, *bands, ""]))
    (layer,) = opened(viewer, tmp_path / "a.hdr")
    assert (layer.axis_labels[0], layer.scale[0], layer.translate[0]) == ("wavelength", 10, 500)
    assert_array_equal(layer.data, cube)


def test_a_field_is_its_phase_and_its_amplitude(viewer, recordings):
    phase, amplitude = opened(viewer, recordings / "field.nrrd")
    field = Frames(recordings / "field.nrrd")[:]
    assert (phase.name, amplitude.name) == ("field phase", "field amplitude")
    assert_array_equal(amplitude.data, abs(field))
    assert_array_equal(phase.data, np.angle(field))
    assert_allclose(phase.contrast_limits, (-np.pi, np.pi))


def test_colours_and_channels(viewer, tmp_path):
    values = np.random.default_rng(1).integers(0, 255, (5, 2, 6, 8), np.uint16)
    colours = np.random.default_rng(2).integers(0, 255, (6, 8, 3), np.uint8)
    tifffile.imwrite(tmp_path / "c.tif", values, imagej=True, metadata={"axes": "TCYX"})
    tifffile.imwrite(tmp_path / "rgb.tif", colours)
    layers = opened(viewer, tmp_path / "c.tif")
    assert [layer.name for layer in layers] == ["c channel 0", "c channel 1"]
    assert_array_equal(np.stack([np.asarray(layer.data) for layer in layers], axis=1), values)
    (picture,) = opened(viewer, tmp_path / "rgb.tif")
    assert picture.rgb
    assert_array_equal(picture.data, colours)


def test_folders_lists_and_several_files_are_series(viewer, tmp_path):
    (folder := tmp_path / "frames").mkdir()
    paths = [folder / f"f{number}.tif" for number in (1, 2, 10)]
    for value, path in enumerate(paths):
        tifffile.imwrite(path, np.full((6, 8), value, np.uint8))
    (tmp_path / "list.txt").write_text("frames/f10.tif\nframes/f1.tif\n")
    for names, expected in (([folder], [0, 1, 2]), (paths[1:], [1, 2]), ([tmp_path / "list.txt"], [2, 0])):
        (layer,) = opened(viewer, *names)
        assert layer.axis_labels[0] == "frame"
        assert_array_equal(layer.data[:, 0, 0], expected)


@pytest.mark.parametrize(
    ("frames", "limits"),
    [
        ([[0, 9], [np.nan, np.inf, -np.inf, 2, 5], [0, 9]], (2, 5)),
        ([[1, 3], [np.nan], [0, 9]], (1, 3)),
        ([[np.nan], [np.nan], [np.nan]], (0, 1)),
        ([[-4], [-4], [-4]], (-4, 0)),
    ],
)
def test_contrast_limits_are_finite(viewer, tmp_path, frames, limits):
    np.save(tmp_path / "a.npy", np.array([np.resize(values, (6, 8)) for values in frames], np.float32))
    (layer,) = opened(viewer, tmp_path / "a.npy")
    assert tuple(layer.contrast_limits) == limits


def test_only_the_frames_that_are_shown_are_read(viewer, tmp_path, frames_read):
    np.save(tmp_path / "a.npy", np.arange(2001 * 48, dtype=np.float32).reshape(2001, 6, 8))
    (layer,) = opened(viewer, tmp_path / "a.npy")
    assert set(frames_read) <= {0, 1000}
    frames_read.clear()
    viewer.dims.set_current_step(0, 77)
    assert frames_read == [77]
    assert layer.get_value((77, 0, 1), world=True) == 77 * 48 + 1


def test_napari_may_slice_in_its_own_thread(viewer, qtbot, tmp_path):
    np.save(tmp_path / "a.npy", np.arange(50 * 48, dtype=np.float32).reshape(50, 6, 8))
    get_settings().experimental.async_ = True
    (layer,) = opened(viewer, tmp_path / "a.npy")
    for step in range(50):
        viewer.dims.set_current_step(0, step)
    qtbot.waitUntil(lambda: layer.loaded)
    assert layer.get_value((49, 0, 1), world=True) == 49 * 48 + 1


def test_threads_read_at_once(tmp_path):
    values = np.random.default_rng(1).integers(0, 4096, (64, 32, 32), np.uint16)
    tifffile.imwrite(tmp_path / "a.tif", values, compression="zlib")
    ((pixels, _, _),) = read_layers(tmp_path / "a.tif")
    order = np.random.default_rng(2).integers(0, 64, 300)
    with ThreadPoolExecutor(8) as pool:
        assert_array_equal(list(pool.map(lambda index: np.asarray(pixels[index]), order)), values[order])
    assert_array_equal(copy.deepcopy(pixels), values)


def test_a_file_that_was_written_again_opens_with_its_new_pixels(viewer, tmp_path):
    for value in (1, 2):
        np.save(tmp_path / "a.npy", np.full((6, 8), value, np.float32))
        (layer,) = opened(viewer, tmp_path / "a.npy")
        assert layer.get_value((0, 0), world=True) == value


def test_a_damaged_file_is_named(recordings, tmp_path):
    (tmp_path / "cut.tif").write_bytes((recordings / "embryo.tif").read_bytes()[:2000])
    with pytest.raises(OSError, match=r"^cannot read .*cut\.tif"):
        read_layers(tmp_path / "cut.tif")


def test_zarr_is_left_to_other_readers():
    assert get_reader("cells.ome.zarr") is None


def test_listing_the_plug_in_and_asking_its_reader_load_no_itk():
    script = """
import sys, npe2
manager = npe2.PluginManager.instance()
manager.discover()
(reader,) = [one for one in manager.iter_compatible_readers(["a.ser"]) if one.plugin_name == "itk-optics"]
print(callable(reader.exec(kwargs={"path": ["a.ser"], "stack": False})), "itk" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["True", "False"]
