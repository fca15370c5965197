# SPDX-License-Identifier: Apache-2.0
"""The filters between CuPy and PyTorch."""

import importlib
from concurrent.futures import ThreadPoolExecutor

import itk
import itk_optics
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

OPTICS = {"wavelength": 500e-6, "pixel_pitch": 2e-3, "distance": 0.3}


@pytest.fixture(autouse=True)
def gpu(without_gpu):
    if not itk.OpticsBackends.IsAvailable(itk.OpticsEnums.Backend_CUDA):
        without_gpu(itk.OpticsBackends.Describe(itk.OpticsEnums.Backend_CUDA))


@pytest.fixture(params=["cupy", "torch"])
def library(request, without_gpu):
    try:
        return importlib.import_module(request.param)
    except ImportError as error:
        without_gpu(str(error))


def up(library, array):
    return library.asarray(array, **({"device": "cuda"} if library.__name__ == "torch" else {}))


def down(array):
    return array.get() if hasattr(array, "get") else array.cpu().numpy()


def address(array):
    return array.__cuda_array_interface__["data"][0]


def test_host_images_go_through_the_gpu():
    frame = np.random.default_rng(0).random((256, 300), np.float32)
    propagation = itk.FresnelPropagationImageFilter.New(frame, **OPTICS)
    result = itk.array_from_image(propagation.GetOutput())
    assert propagation.GetBackendUsed() == itk.OpticsEnums.Backend_CUDA
    assert_allclose(result, itk.fresnel_propagation_image_filter(frame, backend="cpu", **OPTICS), atol=1e-5)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64", "complex64"])
@pytest.mark.parametrize("offset", [0, 1, 16])
def test_a_function_returns_what_it_is_given(library, dtype, offset):
    values = np.random.default_rng(0).integers(0, 100, 256 * 512 + offset).astype(dtype)
    given = up(library, values)[offset:].reshape(256, 512)
    result = itk.fresnel_propagation_image_filter(given, **OPTICS)
    assert type(result) is type(given)
    expected = itk.fresnel_propagation_image_filter(values[offset:].reshape(256, 512), backend="cpu", **OPTICS)
    assert_allclose(down(result), expected, atol=1e-3)


def test_nothing_is_copied(library):
    array = up(library, np.ones((64, 64), np.complex64))
    image = itk_optics.device_image_from_array(array)
    assert address(library.from_dlpack(image)) == address(array)
    output = itk.FresnelPropagationImageFilter.New(image, **OPTICS)
    views = [library.from_dlpack(output.GetDeviceOutput()) for _ in range(2)]
    assert address(views[0]) == address(views[1])


def test_masks_on_the_gpu(library):
    truth = np.add.outer(np.arange(64) * 0.5, np.arange(80) * 0.3)
    field = up(library, np.exp(1j * truth))
    phase = down(itk.minimum_lp_norm_phase_unwrapping_image_filter(field, mask_image=up(library, truth > 5)))
    assert np.isnan(phase[truth <= 5]).all()
    assert np.ptp((phase - truth)[truth > 5]) < 1e-4


def test_what_runs_on_the_host_fetches_its_arrays(library):
    values = np.random.default_rng(0).random((64, 64))
    telescope = {"cutoff_frequency": 0.4, "number_of_frames": 1}
    burst = itk.kolmogorov_burst_image_filter(up(library, values), **telescope)
    assert_allclose(burst, itk.kolmogorov_burst_image_filter(values, **telescope))


def test_a_tensor_on_the_host_stays_there():
    torch = pytest.importorskip("torch")
    result = itk.fresnel_propagation_image_filter(torch.ones(16, 24), **OPTICS)
    assert (result.device.type, result.dtype, result.shape) == ("cpu", torch.complex64, (16, 24))


def test_strides_are_refused(library):
    with pytest.raises(ValueError, match="C order"):
        itk.fresnel_propagation_image_filter(up(library, np.ones((16, 24), np.float32)).T, **OPTICS)


class OnlyInterface:
    def __init__(self, array):
        self.array, self.shape = array, array.shape
        self.__cuda_array_interface__ = array.__cuda_array_interface__


def test_the_array_interface_passes_both_ways_without_a_copy(library):
    values = np.random.default_rng(0).random((96, 128), np.float32)
    given = up(library, values)
    image = itk_optics.device_image_from_array(OnlyInterface(given))
    assert address(image) == address(given)
    propagation = itk.FresnelPropagationImageFilter.New(image, **OPTICS)
    output = propagation.GetDeviceOutput()
    take = library.as_tensor if library.__name__ == "torch" else library.asarray
    first = take(output)
    assert address(first) == address(output)
    propagation.SetDistance(1)
    second = take(output)
    del output, propagation
    for result, distance in ((first, 0.3), (second, 1)):
        expected = itk.fresnel_propagation_image_filter(values, backend="cpu", **OPTICS | {"distance": distance})
        assert_allclose(down(result), expected, atol=1e-5)
    with pytest.raises(ValueError, match="C order"):
        itk_optics.device_image_from_array(OnlyInterface(given.T))


def test_a_list_of_frames_with_only_the_array_interface_is_a_series(library):
    frames = np.random.default_rng(0).random((3, 24, 32), np.float32)
    given = [OnlyInterface(up(library, frame)) for frame in frames]
    with ThreadPoolExecutor() as new_thread:
        assert_array_equal(new_thread.submit(itk.convert_workflow, given).result(), frames)


def test_the_stream_of_an_array_interface_is_waited_for():
    cupy = pytest.importorskip("cupy")
    for _ in range(2):  # the second round has nothing to load or plan, which would wait for the GPU
        with cupy.cuda.Stream(non_blocking=True):
            frame = cupy.zeros((2048, 2048), np.float32)
            for _ in range(1000):
                frame += 1
            result = itk.fresnel_propagation_image_filter(OnlyInterface(frame), **OPTICS)
        assert_allclose(abs(cupy.asarray(result)).get(), 1000, rtol=1e-4)


def test_a_stream_of_minus_one_waits_for_nothing():
    cupy = pytest.importorskip("cupy")
    frame, gate = cupy.ones((256, 256), np.float32), cupy.cuda.alloc_pinned_memory(4)
    is_open = np.frombuffer(gate, np.int32, 1)
    # It gives up after some seconds, so that an export that waits fails the test and does not hang it.
    hold = """extern "C" __global__ void hold(volatile int * open)
              { for (auto start = clock64(); !*open && clock64() - start < 9e9;); }"""
    propagation = itk.FresnelPropagationImageFilter.New(itk_optics.device_image_from_array(frame), **OPTICS)
    output = propagation.GetDeviceOutput()
    output.Update()
    is_open[0] = 0
    with cupy.cuda.ExternalStream(itk.OpticsBackends.GetCudaStream()) as stream:
        cupy.RawKernel(hold, "hold")((1,), (1,), (np.uint64(gate.ptr),))
        capsule = output.__dlpack__(stream=-1)
        assert not stream.done
        is_open[0] = 1
        assert_allclose(abs(cupy.from_dlpack(capsule)).get(), 1, rtol=1e-5)
