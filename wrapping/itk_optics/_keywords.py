# SPDX-License-Identifier: Apache-2.0
"""Keywords that must be looked at together, before each goes to its setter."""

from typing import Any

import itk
import numpy as np

from . import _arrays

FRAMES_OF_CAMERAS = {"mixedimage", "signalimage", "referenceimage", "darkimage"}


def bare(name: str) -> str:
    return name.replace("_", "").lower()


def _type_name(frame: Any) -> str:
    return str(frame.dtype if _arrays.is_array(frame) else _arrays.dtype_of(frame)).removeprefix("torch.")


def _as_float(frame: Any) -> Any:
    if frame is None or _type_name(frame) == "float32":
        return frame
    if not _arrays.is_array(frame):
        return frame.astype(itk.F)
    return frame.float() if hasattr(frame, "float") else frame.astype(np.float32)


def with_common_type(keywords: dict[str, Any]) -> dict[str, Any]:
    """The frames of a quadrature microscope share a pixel type, though its calibration is often a mean."""
    frames = {
        name: [frame if _arrays.is_array(frame) else itk.output(frame) for frame in value]
        for name, value in keywords.items()
        if bare(name) in FRAMES_OF_CAMERAS
    }
    types = {_type_name(frame) for value in frames.values() for frame in value if hasattr(frame, "dtype")}
    if len(types) < 2:
        return keywords
    keywords = keywords | {name: [_as_float(frame) for frame in value] for name, value in frames.items()}
    # As the filter would, had it seen the frames as integers.
    levels = [np.iinfo(name).max for name in types & {"uint8", "uint16"}]
    if levels and "saturationlevel" not in map(bare, keywords):
        keywords["saturation_level"] = max(levels)
    return keywords


def with_sampled_tables(keywords: dict[str, Any]) -> dict[str, Any]:
    """An array that is a PSF or an OTF means nothing without its spacing, which no setter takes."""
    keywords = {bare(name) if bare(name)[:3] in ("psf", "otf") else name: value for name, value in keywords.items()}
    for table, dtype, unit in ("psf", np.float32, "millimetres"), ("otf", np.complex64, "cycles/mm"):
        pitch = keywords.pop(f"{table}pitch", None)
        if _arrays.is_array(keywords.get(table)) != (pitch is not None):
            raise TypeError(f"an array for {table} and {table}_pitch, its spacing in {unit}, go together")
        if pitch is None:
            continue
        spacing = np.ravel(pitch).astype(float)
        if spacing.size not in (1, 2) or not np.all(np.isfinite(spacing) & (spacing > 0)):
            raise ValueError(f"{table}_pitch is one positive number, or two for x and y, not {pitch}")
        values = _arrays.on_host(keywords[table]).astype(dtype, casting="same_kind")
        keywords[table] = _arrays.image_view(values[np.newaxis] if values.ndim == 2 else values)
        keywords[table].SetSpacing([spacing[0], spacing[-1], 1])
    return keywords


def as_planes(picture: Any) -> Any:
    """A photograph has its colours, and perhaps opacity, in each pixel; the filters take a plane for each."""
    if _arrays.is_array(picture):
        is_interleaved = len(picture.shape) == 3 and picture.shape[0] != 3 and picture.shape[2] in (3, 4)
        return np.moveaxis(_arrays.on_host(picture)[..., :3], 2, 0) if is_interleaved else picture
    image = itk.output(picture)
    if not type(image).__name__.startswith("itkImageRGB") or image.GetImageDimension() != 2:
        return picture
    planes = _arrays.image_view(np.moveaxis(itk.array_view_from_image(image)[..., :3], 2, 0))
    planes.SetSpacing([*image.GetSpacing(), 1])
    planes.SetOrigin([*image.GetOrigin(), 0])
    return planes
