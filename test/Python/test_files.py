# SPDX-License-Identifier: Apache-2.0
"""The reader, on files that NumPy and tifffile write."""

import pickle

import itk
import itk_optics
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

tifffile = pytest.importorskip("tifffile")

TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64", "complex64", "complex128"]


def noise(shape, dtype="uint16"):
    values = np.random.default_rng(1).integers(0, 120, (2, *shape))
    return (values[0] + 1j * values[1] if np.dtype(dtype).kind == "c" else values[0]).astype(dtype)


@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_keeps_its_values(dtype, tmp_path):
    stack = noise((5, 37, 51), dtype)
    tifffile.imwrite(tmp_path / "été 1.tif", stack, tile=(16, 32), byteorder=">")
    np.save(tmp_path / "a.npy", np.asfortranarray(stack))
    for name in ("été 1.tif", "a.npy"):
        assert_array_equal(np.asarray(itk_optics.Frames(tmp_path / name)), stack, strict=True)
        assert_array_equal(np.asarray(itk_optics.imread(tmp_path / name)), stack)


@pytest.mark.parametrize("compression", ["lzw", "zlib", "zstd", "packbits", "jpeg"])
def test_compressions(compression, tmp_path):
    pytest.importorskip("imagecodecs")
    tifffile.imwrite(tmp_path / "a.tif", noise((2, 40, 64), "uint8"), compression=compression, rowsperstrip=16)
    wanted = tifffile.imread(tmp_path / "a.tif").astype(int)
    assert_allclose(itk_optics.Frames(tmp_path / "a.tif")[:], wanted, atol=1 if compression == "jpeg" else 0)


def test_frames_are_a_sequence(tmp_path):
    stack = noise((7, 6, 5))
    np.save(tmp_path / "a.npy", stack)
    frames = itk_optics.Frames(tmp_path / "a.npy", np.float32)
    assert (len(frames), frames.shape, frames.dtype, frames.pitch) == (7, (7, 6, 5), np.float32, None)
    for index in (0, -1, np.int64(3), slice(2, 5), slice(None, None, -2), slice(4, 4)):
        assert_array_equal(frames[index], stack[index].astype(np.float32), strict=True)
    assert_array_equal(list(frames), stack)
    assert_array_equal(pickle.loads(pickle.dumps(frames))[:], stack.astype(np.float32), strict=True)
    with pytest.raises(IndexError, match="no frame 7"):
        frames[7]
    out = np.zeros((6, 5), np.float32)
    assert frames.read(2, out) is out
    assert_array_equal(out, stack[2])
    for unfit in (out[:5], out.astype(">f4"), np.asfortranarray(out), np.broadcast_to(out, out.shape)):
        with pytest.raises(ValueError, match="out must be"):
            frames.read(2, unfit)


@pytest.mark.parametrize("kind", ["imagej", "ome"])
def test_axes_and_pixel_size(kind, tmp_path):
    series = noise((4, 3, 2, 37, 51))
    scale = {"unit": "um", "spacing": 2} if kind == "imagej" else {"PhysicalSizeX": 3.45, "PhysicalSizeZ": 2}
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, series, **{kind: True}, resolution=(1 / 3.45,) * 2, metadata={"axes": "TZCYX", **scale})
    with pytest.raises(RuntimeError, match="2 channels that differ"):
        itk_optics.imread(path, frame=0)
    with pytest.raises(ValueError, match="4 volumes"):
        itk_optics.imread(path, channel=1)
    volume = itk_optics.imread(path, channel=1, frame=2)
    assert_array_equal(np.asarray(volume), series[2, :, 1], strict=True)
    assert_allclose(volume.GetSpacing(), [3.45e-3, 3.45e-3, 2e-3])
    assert tuple(volume.GetOrigin()) == (0, 0, 0)


def test_geometry_is_that_of_itk(tmp_path):
    image = itk.image_from_array(noise((4, 6, 5)))
    image.SetSpacing([1, 2, 3])
    image.SetOrigin([4, 5, 6])
    image.SetDirection(np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]]))
    for name in ("a.nrrd", "a.mha", "a.nii.gz", "a.fits"):
        itk.imwrite(image, tmp_path / name)
        some = itk_optics.Frames(tmp_path / name).image(slice(3, 0, -2))
        assert_allclose(some.TransformIndexToPhysicalPoint([2, 3, 1]), image.TransformIndexToPhysicalPoint([2, 3, 1]))


def test_raw_frames_and_folders(tmp_path):
    stack = noise((11, 6, 5), ">u2")
    for number, frame in enumerate(stack):
        (tmp_path / f"frame{number}.raw").write_bytes(b"head" + frame.tobytes())
    assert_array_equal(itk_optics.Frames(tmp_path, raw_size=(5, 6), raw_type=">u2", raw_offset=4)[:], stack)
    with pytest.raises(RuntimeError, match=r"frame0\.raw.*truncated"):
        itk_optics.Frames(tmp_path, raw_size=(5, 6), raw_type=np.uint16)
    with pytest.raises(TypeError, match="no option shape"):
        itk_optics.Frames(tmp_path, shape=(5, 6))


def test_the_reader_feeds_a_pipeline(tmp_path):
    stack = noise((3, 32, 48))
    tifffile.imwrite(
        tmp_path / "a.tif", stack, imagej=True, resolution=(0.25, 0.25), metadata={"axes": "TYX", "unit": "um"}
    )
    reader = itk.OpticsImageFileReader[itk.Image[itk.US, 2]].New(FileName=str(tmp_path / "a.tif"), Frame=0)
    optics = {"wavelength": 532e-6, "distance": 1.0}
    propagation = itk.FresnelPropagationImageFilter.New(reader, **optics)
    for frame in range(reader.GetNumberOfFrames()):
        reader.SetFrame(frame)
        propagation.Update()
        alone = itk.image_from_array(stack[frame])
        alone.SetSpacing([4e-3, 4e-3])
        wanted = itk.fresnel_propagation_image_filter(alone, **optics)
        assert_allclose(np.asarray(propagation.GetOutput()), np.asarray(wanted), atol=1e-3)
