# SPDX-License-Identifier: Apache-2.0
"""Complex images as NumPy arrays, and device images on the host."""

import gc
import pickle
import subprocess
import sys
import types
import weakref
from copy import deepcopy

import itk
import itk_optics
import numpy as np
import pytest
from numpy.testing import assert_array_equal


def field(shape, dtype=np.complex64):
    values = np.arange(np.prod(shape)).reshape(shape)
    return (values - 2j * values).astype(dtype)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
@pytest.mark.parametrize("shape", [(3, 5), (1, 5), (5, 1), (2, 3, 5), (2, 2, 3, 5)])
def test_complex_arrays_go_both_ways(shape, dtype):
    array = field(shape, dtype)
    copy, view = itk.image_from_array(array), itk.image_view_from_array(array)
    assert tuple(itk.size(copy)) == shape[::-1]
    assert (copy.shape, copy.ndim, copy.dtype) == (shape, len(shape), dtype)
    last = copy.GetPixel([side - 1 for side in shape[::-1]])
    assert complex(last.real(), last.imag()) == array.flat[-1]
    assert np.shares_memory(itk.array_view_from_image(view), array)
    assert not np.shares_memory(itk.array_view_from_image(copy), array)
    assert not np.shares_memory(itk.array_from_image(view), array)
    for result in itk.array_from_image(copy), np.asarray(view):
        assert_array_equal(result, array, strict=True)


@pytest.mark.parametrize("duplicate", [deepcopy, lambda image: pickle.loads(pickle.dumps(image))])
def test_complex_images_can_be_pickled(duplicate):
    image = itk.image_from_array(field((3, 5)))
    image.SetSpacing([2, 3])
    image.SetOrigin([4, 5])
    again = duplicate(image)
    image.FillBuffer(itk.complex[itk.F](0, 0))
    assert_array_equal(np.asarray(again), field((3, 5)), strict=True)
    assert (*again.GetSpacing(), *again.GetOrigin()) == (2, 3, 4, 5)


@pytest.mark.parametrize("layout", [np.asfortranarray, lambda array: array[::2, ::-1]])
def test_complex_images_are_laid_out_as_real_ones(layout):
    array = field((4, 6))
    real = itk.array_from_image(itk.image_from_array(layout(array.real.copy())))
    assert_array_equal(itk.array_from_image(itk.image_from_array(layout(array))).real, real)


@pytest.mark.parametrize("call", ["itk.array_from_image(image)", "numpy.asarray(image)"])
def test_no_import_of_ours_is_needed(call):
    code = f"""
import itk, numpy
image = itk.Image[itk.complex[itk.F], 2].New(Regions=[3, 2])
image.Allocate()
image.FillBuffer(itk.complex[itk.F](1, 2))
print({call}[1, 2])"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "(1+2j)\n"


@pytest.mark.parametrize("wrap", [lambda array: itk.image_view_from_array(array), itk_optics.device_image_from_array])
def test_an_image_holds_its_array_until_it_goes(wrap):
    array = field((4, 4))
    watch = weakref.ref(array)
    upload = itk.OpticsUploadImageFilter.New(wrap(array))
    del array
    gc.collect()
    assert watch() is not None
    assert_array_equal(itk.array_from_image(upload.GetOutput()), field((4, 4)))
    del upload
    gc.collect()
    assert watch() is None


def test_an_exported_result_outlives_the_next_run():
    array = field((4, 8))
    image = itk_optics.device_image_from_array(array, spacing=0.5)
    assert np.shares_memory(np.from_dlpack(image), array)
    assert (image.shape, image.dtype, tuple(image.GetSpacing())) == ((4, 8), np.complex64, (0.5, 0.5))
    upload = itk.OpticsUploadImageFilter.New(image, backend="cpu")
    first = np.from_dlpack(upload.GetDeviceOutput())
    array *= 2
    image.Modified()
    second = np.from_dlpack(upload.GetDeviceOutput())
    del upload, image
    assert_array_equal(first, field((4, 8)))
    assert_array_equal(second, 2 * first)


def test_dlpack_alone_is_enough():
    array = field((4, 8))
    bare = types.SimpleNamespace(__dlpack__=array.__dlpack__, __dlpack_device__=array.__dlpack_device__)
    assert np.shares_memory(np.from_dlpack(itk_optics.device_image_from_array(bare)), array)


def test_awkward_arrays_keep_their_meaning():
    array = np.arange(48, dtype=np.int16).reshape(6, 8)
    frozen = array.copy()
    frozen.flags.writeable = False
    for given in (
        array.astype(">i2"),
        np.asfortranarray(array),
        array[1:, ::2],
        frozen,
        array.ravel()[1:25].reshape(4, 6),
    ):
        assert_array_equal(itk.optics_upload_image_filter(given), given)
        assert_array_equal(np.from_dlpack(itk_optics.device_image_from_array(given)), given)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.ones((4, 4), np.int64), "cannot be of type int64"),
        (np.ones(4), "two or three axes"),
        (np.ones((0, 4)), "not empty"),
        (np.ones((2, 4, 4)), "takes ImageF2, .* but not ImageD3"),
        (np.ma.masked_equal(np.eye(4), 1), "lose its mask"),
    ],
)
def test_unfit_arrays_are_refused(array, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        itk.fresnel_propagation_image_filter(array, wavelength=5e-4, distance=1)
