# SPDX-License-Identifier: Apache-2.0
"""Each filter through its wrapper, against closed forms."""

import gc
import re
import subprocess
import sys
from pathlib import Path

import itk
import itk_optics
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).parents[2]
CLASSES = sorted(
    name
    for header in [*ROOT.glob("filters/*/itk*.h"), *ROOT.glob("Modules/IO/Formats/FITS/itk*.h")]
    for name in re.findall(r"\\class (\w+)", header.read_text())
    if name not in ("OpticsPixelContainer", "DisplayImageFilterBase", "OpticsFindings", "OpticsTable")
)
FILTERS = [
    name for name in CLASSES if name.endswith("Filter") and name not in ("OpticsImageFilter", "OpticsSeriesFilter")
]
LIGHT = {"wavelength": 500e-6, "pixel_pitch": 2e-3}
BANDS = [450e-6, 550e-6, 650e-6]
THIN_LENS = {"wavelengths": BANDS, "f_number": 4, "focal_length": 50, "scene_distance": np.inf, "field_of_view": 1e-3}
Y, X = np.mgrid[-32:32, -48:48]
BUMP = 12 * np.exp(-(X**2 + Y**2) / 400) + 0.1 * X


def snake_case(name):
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def propagated(field, distance):
    fy, fx = np.meshgrid(*(np.fft.fftfreq(side, 2e-3) for side in field.shape), indexing="ij")
    turns = distance * (np.sqrt(500e-6**-2 - fx**2 - fy**2) - 1 / 500e-6)
    return np.fft.ifft2(np.fft.fft2(field) * np.exp(2j * np.pi * turns))


def wrapped(phase):
    return np.angle(np.exp(1j * phase))


@pytest.fixture
def disc():
    return np.where(X**2 + Y**2 < 16, 0.1, 1).astype(np.complex64)


@pytest.mark.parametrize("name", CLASSES)
def test_every_class_is_wrapped_and_documented(name):
    found = getattr(itk, name)
    kind = found.values()[0] if hasattr(found, "__template__") else found
    comment = re.search(
        rf"\\class {name}\n \* \\brief (\w+,? \w+)", next(ROOT.glob(f"[fM]*/**/itk{name}.h")).read_text()
    )
    assert kind.__doc__.startswith(comment[1])


@pytest.mark.parametrize("name", FILTERS)
def test_every_instance_of_a_filter_can_be_made(name):
    found = getattr(itk, name)
    assert found.New().GetNameOfClass() == name
    for kind in found.values() if hasattr(found, "__template__") else [found]:
        assert name in str(kind.New())
    listed = getattr(itk, snake_case(name)).__doc__.partition("Parameters\n")[2].replace("_", "").split("\n")
    setters = {
        member[3:].lower() for member in set(dir(kind)) - set(dir(itk.ImageToImageFilter.IF2IF2)) if member[:3] == "Set"
    }
    assert setters <= set(listed)
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    assert f"itk.{snake_case(name)}(" in tests, "it has no test"


def test_docstrings_tell_of_inherited_parameters():
    assert "wavelength\n    The wavelength in vacuum. Required." in itk.fresnel_propagation_image_filter.__doc__
    assert "gamma\n" in itk.hologram_view_image_filter.__doc__
    assert "in vacuum" in itk.FresnelPropagationImageFilter.New().SetWavelength.__doc__


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32", "float64", "complex64", "complex128"])
def test_propagation(dtype):
    frame = np.random.default_rng(0).integers(0, 200, X.shape).astype(dtype)
    image = itk.image_from_array(frame)
    image.SetSpacing([2e-3, 2e-3])
    image.SetOrigin([3, 4])
    field = itk.fresnel_propagation_image_filter(image, wavelength=500e-6, distance=0.3)
    assert isinstance(field, itk.Image[itk.complex[itk.F], 2])
    assert tuple(field.GetOrigin()) == (3, 4)
    assert_allclose(itk.array_from_image(field), propagated(frame, 0.3), atol=1e-3)


def test_a_pipeline_with_stock_filters_follows_changes(disc):
    source = itk.image_from_array(disc.real.copy())
    doubled = itk.ShiftScaleImageFilter.New(source, Scale=2)
    propagation = itk.FresnelPropagationImageFilter.New(doubled, Distance=0.1, **LIGHT)
    modulus = itk.ComplexToModulusImageFilter.New(propagation)
    events = []
    propagation.AddObserver(itk.ProgressEvent(), lambda: events.append(propagation.GetProgress()))
    for scale, distance in (2, 0.1), (3, 0.1), (3, -0.2):
        doubled.SetScale(scale)
        propagation.SetDistance(distance)
        modulus.Update()
        assert_allclose(modulus.GetOutput(), abs(propagated(scale * disc, distance)), atol=1e-5)
    assert events[-1] == 1
    events.clear()
    modulus.Update()
    assert not events


def test_new_without_arguments(disc):
    propagation = itk.FresnelPropagationImageFilter.New()
    image = itk.image_from_array(disc.real.copy())
    propagation.SetInput(image)
    propagation.SetWavelength(500 * itk.OpticsUnits.nm)
    propagation.SetPixelPitch([2e-3, 2e-3])
    propagation.SetDistance(0.1)
    propagation.SetMethod(itk.HolographyEnums.Method_Convolution)
    propagation.SetBackend(itk.OpticsEnums.Backend_CPU)
    propagation.Update()
    assert propagation.GetBackendUsed() == itk.OpticsEnums.Backend_CPU
    assert_allclose(itk.array_from_image(propagation.GetOutput()), propagated(disc, 0.1), atol=0.02)


def test_a_filter_keeps_its_array_alive():
    propagation = itk.FresnelPropagationImageFilter.New(np.full((512, 512), 3.0), distance=0.1, **LIGHT)
    gc.collect()
    litter = [np.full((512, 512), np.nan) for _ in range(4)]
    assert_allclose(itk.array_from_image(propagation.GetOutput()), 3, atol=1e-5)
    del litter


def test_other_reconstructions(disc):
    hologram = propagated(disc, 0.2)
    back = {"distance": -0.2, **LIGHT}
    assert_allclose(
        itk.scaled_fresnel_image_filter(hologram, output_size=(32, 16), **back), disc[24:40, 32:64], atol=1e-3
    )
    stack = itk.focus_stack_image_filter(hologram, distance_step=0.1, number_of_slices=3, **back)
    assert_allclose(stack[::2], [disc, hologram], atol=1e-5)
    sharpest = itk.all_in_focus_image_filter(hologram, distance=-0.3, distance_step=0.1, number_of_slices=3, **LIGHT)
    assert_allclose(sharpest[28:36, 44:52], disc[28:36, 44:52], atol=1e-5)
    view = itk.hologram_view_image_filter(hologram, lower_threshold=0, upper_threshold=1, **back)
    assert_allclose(view, 255 * abs(disc), atol=0.6)
    window = itk.sub_aperture_image_filter(disc, aperture=(38, 27, 20, 10), **back)
    assert_array_equal(window != 0, (abs(X + 0.5) < 10) & (abs(Y + 0.5) < 5))
    clean = itk.twin_image_removal_image_filter(
        abs(hologram) ** 2, constraint="support", support_image=abs(disc) < 1, **back
    )
    assert abs(clean - disc).max() < 0.05


def test_autofocus(disc):
    search = {"minimum_distance": -0.35, "maximum_distance": -0.05, **LIGHT}
    hologram = propagated(disc, 0.2)
    focus = itk.HologramAutofocusImageFilter.New(hologram, **search)
    focus.Update()
    assert focus.GetDistance() == pytest.approx(-0.2, rel=0.02)
    assert_array_equal(itk.hologram_autofocus_image_filter(hologram, **search), hologram)


def test_frames_to_fields():
    phase = np.exp(-(X**2 + Y**2) / 200)
    frame = abs(1 + np.exp(1j * (phase + 2 * np.pi * (X - Y) / 4))) ** 2
    field = itk.off_axis_demodulation_image_filter(frame, sideband=(24, -16))
    assert_allclose(np.angle(field / field[0, 0]), phase, atol=0.01)
    steps = np.arange(3) * 2 * np.pi / 3
    frames = 2 + 2 * np.cos(phase + steps[:, None, None])
    assert_allclose(itk.phase_shifting_image_filter(frames, phase_steps=steps), np.exp(1j * phase), atol=1e-5)
    normal = itk.hologram_normalization_image_filter(
        frame, background_image=np.full(X.shape, 3), dark_image=frame * 0 + 1
    )
    assert_allclose(normal, (frame - 1) / 2, atol=1e-6)
    tilted = np.exp(0.2j * X + 1j).astype(np.complex64)
    assert_allclose(itk.wavefront_flattening_image_filter(tilted), 1, atol=1e-3)
    assert itk.phase_display_image_filter(tilted)[32, 48] == int(128 * (1 + 1 / np.pi))
    assert_array_equal(itk.hologram_display_image_filter(tilted, lower_threshold=0, upper_threshold=5), 51)
    assert_array_equal(itk.optics_upload_image_filter(tilted), tilted)


@pytest.mark.parametrize("volume", [False, True])
def test_unwrapping(volume):
    truth = np.stack([BUMP, BUMP + 1, BUMP + 2]) if volume else BUMP
    mask = np.broadcast_to(X > -40, truth.shape)
    for phase in (
        itk.minimum_lp_norm_phase_unwrapping_image_filter(wrapped(truth), mask_image=mask),
        itk.minimum_lp_norm_phase_unwrapping_image_filter(
            np.exp(1j * truth), mask_image=256 * mask, weight_image=1.0 * mask
        ),
        itk.least_squares_phase_unwrapping_image_filter(wrapped(truth), mask_image=mask),
        itk.minimum_lp_norm_phase_unwrapping_image_filter(
            np.floor(wrapped(truth) / np.pi * 4096).astype(np.int16), input_range=(-4096, 4095), mask_image=mask
        ),
    ):
        assert_array_equal(np.isfinite(phase), mask)
        assert np.ptp((phase - truth)[mask]) < 2e-3


def test_round_the_unwrapping():
    vortex = np.arctan2(Y + 0.5, X + 0.5)
    assert abs(itk.phase_residue_map_image_filter(vortex)).sum() == 1
    assert_allclose(itk.phase_quality_weight_image_filter(wrapped(0.5 * X))[2:-2, 2:-2], 1, atol=1e-4)
    assert_allclose(itk.polynomial_background_removal_image_filter(0.1 * X + 2.0), 0, atol=1e-4)
    assert_allclose(itk.phase_to_optical_path_image_filter(BUMP, wavelength=2 * np.pi), BUMP, atol=1e-5)
    thickness = itk.phase_to_thickness_image_filter(BUMP, wavelength=np.pi, sample_index=1.5, medium_index=1)
    assert_allclose(thickness, BUMP, atol=1e-5)
    field = np.exp(1j * BUMP).astype(np.complex64)
    for background in field, BUMP:
        assert_allclose(itk.reference_background_removal_image_filter(field, background_image=background), 1, atol=1e-5)


def test_quadrature_and_alignment():
    mixed = np.array([1900 + 1800 * np.cos(BUMP + camera * np.pi / 2) for camera in range(4)]).round().astype(np.uint16)
    even = np.ones(mixed.shape)
    mixed[2] = np.roll(mixed[2], 3, axis=1)
    shift = itk.TranslationTransform[itk.D, 2].New()
    shift.Translate([3, 0])
    calibration = {"signal_image": 1000 * even, "reference_image": 1000 * even, "dark_image": 100 * even}
    matrices = np.tile([[1.0, 0, 0], [0, 1, 0]], (4, 1, 1))
    matrices[2, 0, 2] = 3
    for alignment in {"matrix": matrices}, {"transform": [None, None, shift, None]}:
        field = itk.optical_quadrature_image_filter(*mixed, **calibration, **alignment)
        assert_allclose(field[:, :-3], 30 * np.exp(1j * BUMP[:, :-3]), atol=0.03)
    assert_allclose(itk.camera_alignment_image_filter(BUMP, transform=shift)[:, :-3], BUMP[:, 3:], atol=1e-5)

    noise = itk.image_from_array(np.random.default_rng(0).random((128, 128), np.float32))
    target = itk.smoothing_recursive_gaussian_image_filter(noise, sigma=2)
    seen = itk.image_from_array(np.roll(target, 5, axis=0))
    estimator = itk.CameraAlignmentEstimator.New(FixedImage=target, MovingImage=seen)
    estimator.Compute()
    assert_allclose(list(estimator.GetMatrix()), [1, 0, 0, 0, 1, 5], atol=0.1)


@pytest.mark.parametrize("given_as", [list, lambda frames: [itk.image_from_array(frame) for frame in frames]])
def test_a_mean_as_calibration_leaves_saturated_pixels_masked(given_as):
    mixed = np.array([1900 + 1800 * np.cos(BUMP + camera * np.pi / 2) for camera in range(4)]).round().astype(np.uint16)
    signal = np.full_like(mixed, 1000)
    signal[:, 5, 7] = 65535
    even = np.ones(mixed.shape)
    field = itk.optical_quadrature_image_filter(
        *given_as(mixed), signal_image=given_as(signal), reference_image=1000 * even, dark_image=100 * even
    )
    assert_array_equal(np.argwhere(np.isnan(np.asarray(field))), [[5, 7]])
    assert_allclose(np.asarray(field)[6:], 30 * np.exp(1j * BUMP[6:]), atol=0.03)


def test_further_images_are_converted():
    frame, background = (itk.image_from_array(np.full((4, 6), level, np.uint8)) for level in (30, 60))
    for image in frame, background:
        image.SetSpacing([2, 3])
    assert_allclose(itk.hologram_normalization_image_filter(frame, background_image=background), 0.5)
    mask = itk.image_from_array((256 * (X > -40)).astype(np.int16))
    phase = itk.minimum_lp_norm_phase_unwrapping_image_filter(wrapped(BUMP), mask_image=mask)
    assert_array_equal(np.isfinite(phase), X > -40)
    with pytest.raises(TypeError, match="cannot be an ImageUC2; cast it"):
        itk.HologramNormalizationImageFilter.New(frame, background_image=itk.MedianImageFilter.New(background))


def test_a_photograph_goes_straight_in(tmp_path):
    photo = np.random.default_rng(0).integers(0, 256, (5, 7, 3), np.uint8)
    itk.imwrite(itk.image_from_array(photo, is_vector=True), tmp_path / "photo.png")
    expected = itk.rgb_to_spectral_image_filter(np.moveaxis(photo, 2, 0), wavelengths=BANDS)
    for given in photo, np.dstack([photo, photo[..., 0]]), itk.imread(tmp_path / "photo.png"):
        assert_array_equal(np.asarray(itk.rgb_to_spectral_image_filter(given, wavelengths=BANDS)), expected)


def test_arrays_as_psf_and_otf():
    point = np.zeros((3, 32, 48), np.float32)
    point[:, 16, 24] = 1
    pitch = 50 * 1e-3 / 48
    expected = itk.shift_invariant_optics_image_filter(point, gaussian=(3 * pitch, 2 * pitch), **THIN_LENS)
    psf = np.exp(-((X / 6) ** 2 + (Y / 4) ** 2) / 2)
    otf = np.exp(-2 * np.pi**2 * ((3 * X / 200) ** 2 + (2 * Y / 100) ** 2))
    for table in {"psf": psf, "psf_pitch": pitch / 2}, {"otf": otf, "otf_pitch": (0.005 / pitch, 0.01 / pitch)}:
        spot = itk.shift_invariant_optics_image_filter(point, **table, **THIN_LENS)
        assert_allclose(spot, expected, atol=0.005 * expected.max())
    with pytest.raises(TypeError, match="psf_pitch"):
        itk.shift_invariant_optics_image_filter(point, psf=psf, **THIN_LENS)


def test_xarray_keeps_its_coordinates(disc):
    xarray = pytest.importorskip("xarray")
    given = xarray.DataArray(disc.real.copy(), {"y": 2e-3 * Y[:, 0], "x": 2e-3 * X[0]})
    field = itk.fresnel_propagation_image_filter(given, wavelength=500e-6, distance=0.1)
    assert_allclose(field, propagated(disc, 0.1), atol=1e-5)
    assert_allclose(field.x, given.x, atol=1e-12)
    assert_allclose(itk.fresnel_propagation_image_filter(field, wavelength=500e-6, distance=-0.1), disc, atol=1e-5)


def test_camera_models():
    scene = np.ones((3, 32, 48), np.float32)
    level = np.pi / (4 * 4**2)
    assert_allclose(itk.radiance_to_irradiance_image_filter(scene, **THIN_LENS), level, rtol=1e-5)
    blurred = itk.diffraction_limited_optics_image_filter(scene, pad_with="edge", transmittance=0.5, **THIN_LENS)
    assert_allclose(blurred, level / 2, rtol=1e-4)
    point = 0 * scene
    point[:, 16, 24] = 1
    pitch = 50 * 1e-3 / 48
    spot = itk.shift_invariant_optics_image_filter(point, gaussian=(3 * pitch, 2 * pitch), **THIN_LENS)
    assert spot[1, 16, 24] == pytest.approx(level / (2 * np.pi * 6), rel=1e-3)
    assert spot[1, 16, 27] == pytest.approx(spot[1, 18, 24], rel=1e-3)
    lens = itk.RayTraceLens.New(FocalLength=50, WorkingFNumber=4)
    lens.SetTransmittance([400e-6, 700e-6], [0.5, 0.5])
    traced = itk.ray_trace_optics_image_filter(scene, lens=lens, wavelengths=BANDS, field_of_view=1e-3)
    assert_allclose(traced[:, 2:-2, 2:-2], level / 2, rtol=1e-4)


def test_colours_and_their_metadata():
    rgb = itk.image_from_array(np.broadcast_to(np.uint8([200, 120, 60])[:, None, None], (3, 4, 5)).copy())
    scene = itk.rgb_to_spectral_image_filter(rgb, wavelengths=np.arange(400, 701, 10) * 1e-6)
    assert len(itk.OpticsSpectrum.GetWavelengths(scene.GetMetaDataDictionary())) == 31
    assert scene["wavelengths_nm"].startswith("400")
    assert_allclose(255 * np.asarray(itk.spectral_to_srgb_image_filter(scene, white_luminance=80)), rgb, atol=0.5)
    luminance = np.asarray(itk.spectral_to_xyz_image_filter(scene))[1].mean()
    assert luminance == pytest.approx(itk.OpticsSpectrum.GetMeanLuminance(scene), rel=1e-4)
    assert_allclose(itk.channel_error_image_filter(np.ones((3, 4, 5)), reference_image=np.full((3, 4, 5), 4.0)), 3)


def test_lens_file(tmp_path):
    path = tmp_path / "lens.json"
    text = re.search(r"## The lens file.*?```json(.*?)```", (ROOT / "docs/camera-files.md").read_text(), re.DOTALL)[1]
    path.write_text(re.sub(r'"size": \[(\d+)', r'"size": [\1.0', text), encoding="utf-8-sig")
    lens = itk_optics.read_lens(path)
    assert lens.GetFieldHeight() == 1
    psf = lens.GetPSF(0, 0)
    assert_array_equal(psf, [[1, 4, 2]])
    assert_allclose(psf.GetOrigin(), [-0.001, 0], atol=1e-9)
    for old, new, cause in ('"version": 1', '"version": 2', "version 2"), ("focal_length_mm", "comment", "no focal"):
        path.write_text(text.replace(old, new))
        with pytest.raises(ValueError, match=cause):
            itk_optics.read_lens(path)


def test_speckle():
    truth = 1 + np.random.default_rng(0).random((96, 96), np.float32) ** 8
    perfect = itk.kolmogorov_burst_image_filter(truth.astype(float), cutoff_frequency=0.4, number_of_frames=1)[0]
    burst = itk.kolmogorov_burst_image_filter(truth, cutoff_frequency=0.4, seeing_ratio=4, number_of_frames=80)
    restored = itk.bispectrum_speckle_masking_filter(burst, cutoff_frequency=0.4, seeing_ratio=4)
    added = itk.shift_and_add_image_filter(burst)
    errors = [np.std((image - perfect)[16:-16, 16:-16]) / perfect.std() for image in (restored, added)]
    assert errors[0] < 0.3 < errors[1]


@pytest.mark.parametrize(
    ("keywords", "error", "cause"),
    [
        ({"distance": 1}, RuntimeError, "[Ww]avelength"),
        ({"wave_lenght": 1}, TypeError, "no parameter 'wave_lenght'"),
        ({"method": "fast"}, ValueError, "angular_spectrum, convolution, direct"),
        ({"wavelength": "633nm"}, TypeError, "wavelength of FresnelPropagationImageFilter"),
    ],
)
def test_errors_name_their_cause(keywords, error, cause):
    with pytest.raises(error, match=cause):
        itk.fresnel_propagation_image_filter(np.ones((8, 8)), **keywords)


def test_a_real_hologram(data):
    frame = itk.imread(data / "holograms/fresnel_dice/ulf7.BMP", itk.UC)
    units = itk.OpticsUnits
    field = itk.fresnel_propagation_image_filter(
        frame,
        wavelength=632.8 * units.nm,
        pixel_pitch=6.8 * units.um,
        distance=1.054 * units.m,
        method="direct",
        remove_mean=True,
    )
    assert field.GetSpacing()[0] == pytest.approx(95.8 * units.um, rel=1e-3)
    intensity = abs(itk.array_from_image(field)) ** 2
    die, beside = intensity[270:450, 420:610], intensity[270:450, 700:890]
    assert die.mean() > 10 * beside.mean()


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("off_axis_cell", r"at -1(4\.[7-9]|5\.[0-2]) .* (49[5-9]|50[0-4]) nm"),
        ("quadrature_live", r"15 rad: 37\.[6-8] um"),
        ("camera_apertures", r"f/16: 0\.30[5-7] lux"),
        ("speckle_burst", r"r0 = 1[123]\d mm; .* 0\.9[5-9]"),
    ],
)
def test_example(name, result, tmp_path):
    run = subprocess.run(
        [sys.executable, ROOT / f"examples/{name}.py", tmp_path / "plot.png"], capture_output=True, text=True
    )
    assert re.search(result, run.stdout), run.stdout + run.stderr
    assert (tmp_path / "plot.png").stat().st_size > 20000
