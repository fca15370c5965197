# SPDX-License-Identifier: Apache-2.0
"""The workflows through their wrappers. Comparisons with the commands need itk-optics on the path."""

import math
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import itk
import itk_optics
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).parents[2]
Y, X = np.mgrid[:128, :160]
PHASES = np.stack([peak * np.exp(-((X - 70) ** 2 + (Y - 60) ** 2) / 500) for peak in (3, 8, 5)])
TO_PATH = {"off_axis": True, "wavelength": 532e-6, "quantity": "optical_path", "length_unit": 1e-6}


def fringes(phase):
    return (2000.5 + 1500 * np.cos(phase + 2 * np.pi * (45 * X / 160 - 38 * Y / 128))).astype(np.uint16)


def test_arrays_files_and_pushes_give_one_result(tmp_path):
    frames, empty = fringes(PHASES), fringes(0)
    path = itk.hologram_workflow(frames, background=empty, **TO_PATH)
    assert_allclose(path, PHASES * 532 / (2 * np.pi), atol=2)
    np.save(tmp_path / "a.npy", frames)
    for source in (
        tmp_path / "a.npy",
        [str(tmp_path / "a.npy")],
        itk_optics.Frames(tmp_path / "a.npy"),
        frames.astype(int),
    ):
        assert_array_equal(itk.hologram_workflow(source, background=itk.image_from_array(empty), **TO_PATH), path)
    workflow = itk.HologramWorkflow.New(background=empty, **TO_PATH)
    assert_array_equal([workflow.Push(frame) for frame in frames], path)
    assert_allclose(workflow.GetFindings()["sideband"], [45, -38], atol=0.5)


def test_a_result_is_streamed_with_its_units(tmp_path):
    frames = itk.image_from_array(fringes(PHASES))
    frames["frame_interval_s"] = "0.5"
    workflow = itk.HologramWorkflow.New(frames, pixel_pitch=2e-3, map_residues=True, **TO_PATH)
    itk_optics.imwrite(workflow, tmp_path / "a.tif", residues=tmp_path / "r.npy")
    with tifffile.TiffFile(tmp_path / "a.tif") as file:
        assert (file.series[0].axes, file.series[0].shape) == ("TYX", PHASES.shape)
        assert (file.imagej_metadata["finterval"], file.imagej_metadata["vunit"]) == (0.5, "nm")
        assert file.pages[0].get_resolution() == pytest.approx((0.5, 0.5))
    assert_array_equal(np.load(tmp_path / "r.npy"), 0 * PHASES)
    assert_array_equal(workflow.GetFindings()["frames"]["residues"], [0, 0, 0])


def test_unwrapping_keeps_the_axes_of_an_array():
    volumes = np.stack([PHASES / 4, PHASES / 3])
    assert_allclose(itk.unwrap_workflow(np.exp(1j * volumes)), volumes, atol=1e-5)
    counts = np.floor(np.angle(np.exp(1j * PHASES[1])) / np.pi * 4096).astype(np.int16)
    result = itk.unwrap_workflow(counts, input_range=(-4096, 4095), mask=X > 9, fill_value=0)
    assert_allclose(result, PHASES[1] * (X > 9), atol=2e-3)
    with pytest.raises(RuntimeError, match="InputRange"):
        itk.unwrap_workflow(counts)


def test_quadrature_masks_a_saturated_calibration_pixel():
    mixed = [(2000 + 1500 * np.cos(PHASES + camera * np.pi / 2)).astype(np.uint16) for camera in range(4)]
    beam = np.full((4, *X.shape), 1000, np.uint16)
    clipped = beam.copy()
    clipped[1, 5, 7] = 4095
    phase = itk.quadrature_workflow(mixed, signal_image=clipped, reference_image=beam)
    assert np.isnan(phase[:, 5, 7]).all()
    assert_allclose(phase[:, 8:], PHASES[:, 8:], atol=2e-3)


def test_a_drifting_film_is_steadied():
    y, x = np.indices((96, 96))
    film = np.float32([np.sin((x - 2 * t) / 3) * np.cos(y / 4 + (x - 2 * t) ** 2 / 900) for t in range(4)])
    steady = np.asarray(itk.destretch_workflow(film, steadying="rigid"))
    np.testing.assert_allclose(steady[3, :, 8:80], film[0, :, 8:80], atol=0.03)
    assert np.isnan(steady[3, :, 93:]).all()


def test_simulations_feed_the_camera_and_speckle():
    scene = itk.SceneSimulation.New(size=(48, 32), pattern="edge", wavelengths=[500e-6, 600e-6])
    irradiance = itk.camera_workflow(scene, model="no_blur", f_number=4, scene_distance=np.inf, fall_off=False)
    assert_allclose(irradiance, np.asarray(scene.GetOutput()) * np.pi / 64, rtol=1e-5)
    burst = itk.BurstSimulation.New(size=(96, 96), number_of_frames=60, cutoff_frequency=0.36, seeing_ratio=6)
    restored = np.asarray(itk.speckle_workflow(burst, cutoff_frequency=0.36))
    assert np.corrcoef(restored.ravel(), np.ravel(burst.GetTruthOutput()))[0, 1] > 0.9


def test_a_kept_workflow_takes_each_kind_of_recording_and_keeps_its_results(tmp_path):
    frames = fringes(PHASES)
    workflow = itk.HologramWorkflow.New(off_axis=True, background=[fringes(0), fringes(0)], wavelength=None)
    workflow.SetQuantity("unwrapped_phase")
    assert_allclose([workflow.Push(itk.image_from_array(frame)) for frame in frames], PHASES[:, None], atol=0.03)
    for count in 2, 3:
        np.save(tmp_path / "a.npy", frames[:count])
        workflow.SetInput(tmp_path / "a.npy") if count == 2 else None
        workflow.Update()
        assert_allclose(workflow.GetResult(), PHASES[:count], atol=0.03)
    with pytest.raises(RuntimeError, match="one of the inputs"):
        itk_optics.imwrite(workflow, tmp_path / "a.npy")
    cameras = [2 + np.cos(PHASES[0] + camera * np.pi / 2) for camera in range(4)]
    assert_allclose(itk.QuadratureWorkflow.New().Push(cameras), PHASES[0], atol=1e-4)


def test_native_sampling_has_fewer_pixels_and_the_same_power():
    def intensity(sampling):
        workflow = itk.HologramWorkflow.New(fringes(PHASES), off_axis=True, quantity="intensity", sampling=sampling)
        workflow.Update()
        return np.asarray(workflow.GetResult())

    full, native = intensity("full"), intensity("native")
    assert native.size < full.size / 4
    assert_allclose(native.mean(axis=(1, 2)), full.mean(axis=(1, 2)), rtol=1e-4)


def test_an_image_says_that_it_is_a_time_series(tmp_path):
    wrapped = itk.image_from_array(np.angle(np.exp(1j * PHASES)))
    wrapped["slices_per_frame"], wrapped["frame_interval_s"] = 1, 0.5
    itk_optics.imwrite(wrapped, tmp_path / "a.nrrd")
    assert_allclose(itk.unwrap_workflow(itk.imread(tmp_path / "a.nrrd")), PHASES, atol=1e-5)
    assert itk_optics.Frames(tmp_path / "a.nrrd").image(slice(0, None, 2))["frame_interval_s"] == "1.0"


def test_a_picture_is_a_scene_and_no_stack(tmp_path):
    picture = np.random.default_rng(0).integers(0, 256, (24, 32, 3), np.uint8)
    itk_optics.imwrite(picture, tmp_path / "a.png")
    assert_array_equal(itk.imread(tmp_path / "a.png"), picture)
    for scene in picture, itk.image_from_array(picture, is_vector=True):
        assert_array_equal(itk.camera_workflow(scene), itk.camera_workflow(tmp_path / "a.png"))
    with pytest.raises(ValueError, match="channels"):
        itk.unwrap_workflow(picture)


def test_ctrl_c_stops_a_run_and_leaves_no_file(tmp_path):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts with Ctrl-C ignored
    workflow = itk.HologramWorkflow.New(fringes(PHASES).repeat(20, axis=0), **TO_PATH)
    workflow.AddObserver(itk.StartEvent(), lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        itk_optics.imwrite(workflow, tmp_path / "a.tif")
    assert not list(tmp_path.iterdir())


def test_the_example(tmp_path):
    np.save(tmp_path / "frames.npy", fringes(PHASES))
    np.save(tmp_path / "empty.npy", fringes(0))
    example = [sys.executable, ROOT / "examples/series_to_opd.py", "frames.npy", "empty.npy", "opd.npy"]
    subprocess.run(example, cwd=tmp_path, check=True)
    assert_allclose(np.load(tmp_path / "opd.npy"), PHASES * 532 / (2 * np.pi), atol=2)


def printed_by(example):
    run = subprocess.run([sys.executable, ROOT / "examples" / example], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return run.stdout


def test_micro_managers_demo_camera_shows_an_empty_field():
    pytest.importorskip("pymmcore")
    pytest.importorskip("mm_test_adapters")
    paths = [float(path) for path in re.findall(r"below (\S+) nm", printed_by("micro_manager_live.py"))]
    assert len(paths) == 10
    assert max(paths) < 5


def test_four_cameras_stay_in_step_after_a_dropped_frame():
    printed = printed_by("quadrature_cameras.py")
    assert "trigger 3: lost" in printed
    found = np.array(re.findall(r"trigger (\d): (\S+) um", printed), float)
    assert list(found[:, 0]) == [0, 1, 2, 4, 5]
    assert_allclose(found[:, 1], (5 + found[:, 0]) * 0.6328 / (2 * np.pi * 0.04), atol=0.15)


class Words(dict):
    """Gives the words of examples.inc their meaning. Any other stands for itself."""

    def __init__(self, folder):
        def file(*names):
            return itk_optics.Frames([folder / name for name in names]).file

        def output(name):
            self.outputs.append(name)
            return str(folder / "ours" / name)

        def set_each(name, values):
            return lambda workflow, _: [getattr(workflow, f"Set{name}")(*each) for each in enumerate(values())]

        def write(workflow, writer, name):
            writer.SetInput(workflow.GetResult())
            writer.SetFileName(output(name))
            writer.Update()

        def read_psf(name):
            return itk.OpticsLensFile.New(FileName=str(folder / name)).ReadPSF()

        self.outputs = []
        super().__init__(
            Example=lambda _, kind, *steps: (getattr(itk, kind).New(), steps),
            Call=lambda method, *values: lambda workflow, _: getattr(workflow, method)(*values),
            Set=lambda name, *values: self["Call"](f"Set{name}", *values),
            SetCameras=lambda name, stem: set_each(name, lambda: [file(f"{stem}{i}.nrrd") for i in range(4)]),
            SetTransforms=lambda name: set_each("Transform", lambda: itk.transformread(str(folder / name))),
            AlsoWrite=lambda getter, name, *values: (
                lambda workflow, writer: writer.AddFile(getattr(workflow, getter)(*values), output(name))
            ),
            Write=lambda name: lambda workflow, writer: write(workflow, writer, name),
            Choice=lambda holder, enumeration, value: getattr(getattr(itk, holder), f"{enumeration}_{value}"),
            Yes=True,
            Pair=lambda x, y: [x, y],
            Rectangle=lambda *box: itk.ImageRegion[2](box[:2], box[2:]),
            Steps=lambda first, step, count: [first + step * i for i in range(count)],
            Degrees=lambda angle: angle * math.pi / 180,
            Arcseconds=lambda angle: angle * itk.OpticsUnits.arcsec,
            File=lambda *names: itk.OpticsImageFile.New(FileNames=[str(folder / name) for name in names]),
            Output=output,
            LensIn=lambda name: itk_optics.read_lens(folder / name),
            Psf=read_psf,
        )

    def __missing__(self, word):
        return word


def assert_alike(ours, theirs, rounding):
    """The wheel has an FFTW and a zlib of its own, so bytes may differ by rounding and by compression."""
    if ours.read_bytes() == theirs.read_bytes():
        return
    images = [itk_optics.imread(path, np.float32, channel="all") for path in (ours, theirs)]
    np.testing.assert_equal(dict(images[0]), dict(images[1]))
    assert_allclose(*images, atol=1 if ours.suffix == ".png" else rounding * np.nanmax(np.abs(images[1])))


@pytest.mark.skipif(not shutil.which("itk-optics"), reason="itk-optics is not on the path")
def test_the_examples_of_the_command_line_give_the_same_files(tmp_path):
    subprocess.run([ROOT / "test/Workflows/example-inputs"], cwd=tmp_path, check=True, capture_output=True)
    manual = (ROOT / "docs/command-line.md").read_text().replace("\\\n", "")
    variables = re.search("^frames=.*", manual, re.MULTILINE)[0]
    cases = re.findall(
        r'^(Example\("(.*?)".*(?:\n  .*)*)', (ROOT / "test/Workflows/examples.inc").read_text(), re.MULTILINE
    )
    assert len(cases) == len(re.findall("^itk-optics (?!compare)", manual, re.MULTILINE))
    for case, start in cases:
        words = Words(tmp_path)
        workflow, steps = eval(case, {}, words)
        writer = itk.OpticsSeriesWriter.New()
        for step in steps:
            step(workflow, writer)
        command = re.search(f"^itk-optics {re.escape(start)}.*", manual, re.MULTILINE)[0]
        subprocess.run(f"{variables}\n{command}", shell=True, cwd=tmp_path, check=True, capture_output=True)
        for name in words.outputs:
            # The hundred projections of twin removal magnify rounding.
            assert_alike(tmp_path / "ours" / name, tmp_path / name, 1e-2 if "TwinRemoval" in case else 1e-4)
