# SPDX-License-Identifier: Apache-2.0
"""Files as cameras and microscopes save them, results and lenses. docs/files.md has the formats."""

import functools
import operator
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arrays import image_view

Name = str | os.PathLike[str]
NO_IMAGE_OF = {"int8": "int16", "float16": "float32"} | dict.fromkeys(("int32", "uint32", "int64", "uint64"), "float64")
_CHANNELS = {None: -1, "all": -2}


class Options(TypedDict, total=False):
    channel: int | str | None
    raw_size: tuple[int, int]
    raw_type: DTypeLike
    raw_frames: int
    raw_offset: int
    raw_gap: int
    raw_big_endian: bool


def _set_raw_type(file: Any, kind: DTypeLike) -> None:
    if isinstance(kind, str) and kind.lower().startswith("mono"):
        file.SetRawType(kind.lower())
        return
    file.SetRawType(np.dtype(kind).name)
    file.SetRawBigEndian(np.dtype(kind).str[0] == ">")


def _open(names: Name | Iterable[Name], options: Options) -> Any:
    import itk

    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option {min(unknown)}; there are {', '.join(Options.__annotations__)}")
    file = itk.OpticsImageFile.New()
    file.SetFileNames([os.fsdecode(name) for name in ([names] if isinstance(names, str | os.PathLike) else names)])
    channel = options.get("channel")
    if channel not in _CHANNELS and (isinstance(channel, str) or operator.index(channel or 0) < 0):
        raise ValueError(f"channel is a number from 0, or 'all'; not {channel!r}")
    file.SetChannel(_CHANNELS[channel] if channel is None or isinstance(channel, str) else operator.index(channel))
    if "raw_size" in options:
        file.SetRawSize([operator.index(side) for side in options["raw_size"]])
    if "raw_type" in options:
        _set_raw_type(file, options["raw_type"])
    if "raw_big_endian" in options:
        file.SetRawBigEndian(bool(options["raw_big_endian"]))
    file.SetRawFrames(operator.index(options.get("raw_frames", 0)))
    file.SetRawOffset(operator.index(options.get("raw_offset", 0)))
    file.SetRawGap(operator.index(options.get("raw_gap", 0)))
    for warning in file.GetWarnings():
        warnings.warn(warning, stacklevel=3)
    return file


class Frames:
    """The frames of a file, a folder or several files, as NumPy arrays that are read when they are asked for.

    ``dtype`` is the file's own unless it is given. ``channel`` is a number or "all", and is needed if channels differ.
    Frames without a header need ``raw_size`` (width, height) and ``raw_type``, and may have ``raw_frames``,
    ``raw_offset``, ``raw_gap`` and ``raw_big_endian``. A file that cannot be read raises RuntimeError.
    """

    def __init__(self, names: Name | Iterable[Name], dtype: DTypeLike | None = None, **options: Unpack[Options]):
        import itk

        #: The ``itk.OpticsImageFile``.
        self.file = _open(names, options)
        self._options = options
        self._read_into = itk.PyOpticsFrames.Read
        self._grid = itk.Image[itk.F, 3].New()
        self.file.Describe(self._grid)
        self.shape: tuple[int, ...] = tuple(self._grid.GetLargestPossibleRegion().GetSize())[::-1]
        self.dtype = np.dtype(np.dtype(self.file.GetSampleType() if dtype is None else dtype).name)
        self.channels: int = self.file.GetNumberOfChannels()
        self.volumes: int = self.file.GetNumberOfVolumes()
        #: Along x and y, in millimetres; None if the file does not state it.
        self.pitch = tuple(self._grid.GetSpacing())[:2] if self.file.GetHasPitch() else None
        self._type = self.dtype.name

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int | slice) -> NDArray[Any]:
        if not isinstance(index, slice):
            return self.read(index, np.empty(self.shape[1:], self.dtype))
        chosen = range(len(self))[index]
        self.file.RequireMemory(len(chosen), self.dtype.itemsize)
        pixels = np.empty((len(chosen), *self.shape[1:]), self.dtype)
        run = max(len(chosen), 1) if chosen.step == 1 else 1
        for at in range(0, len(chosen), run):
            self._read_into(self.file, chosen[at], run, self._type, pixels[at].ctypes.data)
        return pixels

    def read(self, index: int, out: NDArray[Any]) -> NDArray[Any]:
        """Puts a frame into ``out``, and returns that. It spares the time for new memory."""
        if (out.shape, out.dtype) != (self.shape[1:], self.dtype) or not out.flags.carray:
            raise ValueError(f"out must be a writable, C-contiguous array of {self.shape[1:]} {self.dtype}")
        try:
            frame = range(len(self))[operator.index(index)]
        except IndexError:
            raise IndexError(f"there is no frame {index} among {len(self)}") from None
        self._read_into(self.file, frame, 1, self._type, out.ctypes.data)
        return out

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("the frames are in a file, so they must be copied")
        return np.asarray(self[:], dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Frames, **self._options), (list(self.file.GetFileNames()), self.dtype)

    def __repr__(self) -> str:
        return f"<{len(self)} frames of {self.shape[2]} x {self.shape[1]} {self.dtype} in {self.file.GetFileName()}>"

    def image(self, index: int | slice) -> Any:
        """A frame or some frames as an ITK image, with the file's geometry and header."""
        pixels = self[index]
        image = image_view(pixels.astype(NO_IMAGE_OF.get(self._type, self._type), copy=False))
        axes = pixels.ndim
        spacing, origin, direction = (np.flip(self._grid[key]) for key in ("spacing", "origin", "direction"))
        if isinstance(index, slice):
            chosen = range(len(self))[index]
            origin = origin + direction[:, 2] * spacing[2] * (chosen.start % (len(self) // self.volumes))
            spacing = spacing * [1, 1, abs(chosen.step)]
            direction = direction * [1, 1, np.sign(chosen.step)]
        if abs(abs(np.linalg.det(direction[:axes, :axes])) - 1) < 1e-4:
            image["direction"] = np.ascontiguousarray(np.flip(direction[:axes, :axes]))
        image.SetSpacing(spacing[:axes].tolist())
        image.SetOrigin(origin[:axes].tolist())
        notes = self._grid.GetMetaDataDictionary()
        image.SetMetaDataDictionary(notes)
        if isinstance(index, slice) and notes.HasKey("frame_interval_s") and self.volumes == 1:
            image["frame_interval_s"] = str(float(notes["frame_interval_s"]) * abs(chosen.step))
        return image


def imread(
    names: Name | Iterable[Name],
    dtype: DTypeLike | None = None,
    *,
    frame: int | None = None,
    **options: Unpack[Options],
) -> Any:
    """Reads a file, a folder or several files as an ITK image: in 2D if there is one frame, and else in 3D.

    ``frame`` picks one frame of a stack, or one volume of a series of volumes. The rest is as for Frames.
    """
    frames = Frames(names, dtype, **options)
    if frames.volumes == 1:
        whole = 0 if len(frames) == 1 else slice(None)
        return frames.image(whole if frame is None else frame)
    if frame is None:
        raise ValueError(f"{frames!r} are {frames.volumes} volumes; choose one with frame, or use Frames")
    slices = len(frames) // frames.volumes
    first = range(frames.volumes)[frame] * slices
    return frames.image(slice(first, first + slices))


def imwrite(source: Any, name: Name, **further: Name) -> None:
    """Streams a workflow's result, an image, an array or Frames to a file, which appears whole or not at all.

    The name chooses the format. A keyword names a file for another output of the workflow, such as ``residues``,
    ``depth``, ``mask`` or ``truth``.
    """
    import itk

    from ._workflows import as_input, interruptible

    writer = itk.OpticsSeriesWriter.New()
    writer.SetInput(as_input(source, takes_pictures=True))
    writer.SetFileName(os.fsdecode(name))
    for output, other in further.items():
        getter = "GetDICOutput" if output == "dic" else f"Get{output.title().removesuffix('s')}Output"
        writer.AddFile(getattr(source, getter)(), os.fsdecode(other))
    with interruptible(source) if hasattr(source, "Push") else nullcontext():
        writer.Update()


def _from_lens_file(path: Name, method: str) -> Any:
    import itk

    file = itk.OpticsLensFile.New()
    file.SetFileName(os.fsdecode(path))
    os.stat(path)  # raises the usual OSError
    try:
        result = getattr(file, method)()
    except RuntimeError as error:
        raise ValueError(str(error).partition("): ")[2]) from None
    for warning in file.GetWarnings():
        warnings.warn(warning, stacklevel=3)
    return result


def read_lens(path: Name) -> Any:
    """An ``itk.RayTraceLens`` from a lens file, or from the parameter file or folder of a Zemax or Code V export."""
    return _from_lens_file(path, "ReadLens")


def read_psf(path: Name) -> Any:
    return _from_lens_file(path, "ReadPSF")
