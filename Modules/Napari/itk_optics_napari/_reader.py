# SPDX-License-Identifier: Apache-2.0
"""Files, folders and lists as napari's layers, whose frames are read when they are shown."""

import os
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import dask.array as da
import numpy as np
from itk_optics import Frames
from numpy.typing import NDArray

from ._axes import Axis, as_keywords, axes_of_frames
from ._source import KEY, Source, stamps_of

LayerData = tuple[Any, dict[str, Any], str]
Names = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_CHANNEL_COLOURS = "green", "magenta", "cyan", "yellow", "red", "blue"


class _Blocks:
    """Gives dask a frame for each block. Frames lets several threads read, in turns."""

    def __init__(self, frames: Frames, leading: tuple[int, ...], owner: object):
        self._frames, self._leading, self._owner = frames, leading, owner
        self._token = uuid.uuid4().hex

    def __call__(self, block_id: tuple[int, ...]) -> NDArray[Any]:
        index = int(np.ravel_multi_index(block_id[:-2], self._leading)) if self._leading else 0
        return self._frames[index][(np.newaxis,) * len(self._leading)]

    def __dask_tokenize__(self) -> str:
        """It is new for each opening, since napari caches by it and a file may have been written again."""
        return self._token

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _lazily(frames: Frames, axes: Sequence[Axis], owner: object) -> Any:
    leading = tuple(axis.size for axis in axes[:-2])
    chunks = (*((1,) * size for size in leading), *((side,) for side in frames.shape[1:]))
    empty = np.empty((0,) * len(axes), frames.dtype)
    return da.map_blocks(_Blocks(frames, leading, owner), chunks=chunks, dtype=frames.dtype, meta=empty)


def _notes_of(frames: Frames) -> dict[str, str]:
    dictionary = frames._grid.GetMetaDataDictionary()
    keys = dictionary.GetKeys()
    return {key: dictionary[key] for key in keys if isinstance(dictionary[key], str)}


def _cards_of(frames: Frames) -> tuple[str, ...]:
    dictionary = frames._grid.GetMetaDataDictionary()
    return tuple(dictionary["FITS_Cards"]) if dictionary.HasKey("FITS_Cards") else ()


def _contrast_limits(pixels: Any) -> tuple[float, float]:
    """The extremes of the middle frame, or, if that is flat or has no finite value, with the first and the last."""
    leading = pixels.shape[:-2]
    low, high = np.inf, -np.inf
    for index in dict.fromkeys(tuple(int(part * (size - 1)) for size in leading) for part in (0.5, 0, 1)):
        frame = np.asarray(pixels[index])
        if (finite := frame[np.isfinite(frame)]).size:
            low, high = min(low, float(finite.min())), max(high, float(finite.max()))
        if low < high:
            return low, high
    return (min(low, 0), max(low, 0)) if np.isfinite(low) and low != 0 else (0, 1)


def _open(names: list[str]) -> list[Frames]:
    """Each channel; but the bands of a spectral cube are one stack."""
    whole = Frames(names)
    if whole.channels == 1:
        return [whole]
    if "wavelengths_nm" in _notes_of(whole):
        return [Frames(names, channel="all")]
    return [Frames(names, channel=channel) for channel in range(whole.channels)]


def stem_of(name: str) -> str:
    return Path(name.removesuffix(".gz")).stem.removesuffix(".ome").removesuffix(".seq")


def read_layers(paths: Names, owner: object = None) -> list[LayerData]:
    """Several paths are one series. ``owner``, such as a temporary folder, lives as long as any of the pixels."""
    names = [os.path.abspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    stamps = stamps_of(names)
    try:
        opened = _open(names)
    except RuntimeError as error:
        raise OSError(str(error).partition("): ")[2] or str(error)) from None
    notes = _notes_of(opened[0])
    axes = axes_of_frames(opened[0], notes)
    channels = [_lazily(frames, axes, owner) for frames in opened]

    def layer(suffix: str, shown: Any, stored: Any, files: list[str], **style: Any) -> LayerData:
        source = Source(files, stamps if files else [], axes, notes, _cards_of(opened[0]), stored, shown.name)
        keywords = {"name": stem_of(names[0]) + suffix, "metadata": {**notes, KEY: source}, "rgb": False}
        limits = style.pop("contrast_limits", None) or _contrast_limits(shown)
        return shown, keywords | as_keywords(axes) | style | {"contrast_limits": limits}, "image"

    colours = ("red", "green", "blue") if len(channels) == 3 else _CHANNEL_COLOURS
    if len(channels) == 3 and channels[0].dtype == np.uint8:
        picture = da.stack(channels, axis=-1)
        return [layer("", picture, picture, names, rgb=True, contrast_limits=(0, 255))]
    layers = []
    for number, pixels in enumerate(channels):
        suffix, files, style = "", names, {}
        if len(channels) > 1:
            suffix, files = f" channel {number}", []
            style = {"colormap": colours[number % len(colours)], "blending": "additive"}
        if pixels.dtype.kind == "c":
            phase = {"colormap": "twilight", "contrast_limits": (-np.pi, np.pi)}
            layers.append(layer(f"{suffix} phase", da.angle(pixels), pixels, files, **phase))
            layers.append(layer(f"{suffix} amplitude", abs(pixels), pixels, files, **style))
        else:
            layers.append(layer(suffix, pixels, pixels, files, **style))
    return layers


def get_reader(path: Names) -> Callable[[Names], list[LayerData]] | None:
    """napari asks this of every folder and of the endings in napari.yaml. It opens nothing."""
    first = os.fspath(path if isinstance(path, str | os.PathLike) else path[0])
    return None if "://" in first or ".zarr" in Path(first).suffixes else read_layers
