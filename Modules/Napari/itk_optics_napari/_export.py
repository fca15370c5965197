# SPDX-License-Identifier: Apache-2.0
"""A layer as an NRRD file for a command. Unlike itk_optics.imwrite, it keeps the type of the samples.

The commands go by that type: to ``camera``, for one, integers are sRGB and floats are linear.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ._axes import ECHO, FRAME, LISTED, TIME, WAVELENGTH, Axis, axes_of_layer
from ._source import source_of

_STORED_AS = {"bool": "uint8", "float16": "float32"}
_NRRD_TYPES = {"float32": "float", "float64": "double", "complex64": "float", "complex128": "double"}
_NOTES_OF_VALUES = "value_unit", "value_kind", "field_of_view_deg", "distance_mm", *(key for key, _ in LISTED.values())


def _is_time(axis: Axis) -> bool:
    return axis.label.lower() in ("t", TIME, FRAME, "echo") or axis.converted("s") is not None


def _spacing(axis: Axis) -> float:
    """In millimetres. To the commands 1 is no pitch, and that is what a scale without a unit of length gets."""
    length = None if axis.label == WAVELENGTH else axis.converted("mm")
    return abs(length.step) if length else 1.0


def _notes_of_axes(leading: list[Axis]) -> dict[str, str]:
    notes = {}
    for axis in leading:
        if axis.label in (WAVELENGTH, ECHO) and (listed := axis.converted(LISTED[axis.label][1])):
            values = (f"{listed.start + at * listed.step:.12g}" for at in range(axis.size))
            notes[LISTED[axis.label][0]] = " ".join(values)
        elif time := axis.converted("s"):
            notes["frame_interval_s"] = repr(abs(time.step))
    if len(leading) == 2 or any(map(_is_time, leading)):
        notes["slices_per_frame"] = str(leading[1].size if len(leading) == 2 else 1)
    return notes


def has_bare_scale(layer: Any) -> bool:
    """Whether its pixels have a size that is no length, so that it cannot be a pitch."""
    return any(axis.step != 1 and not axis.converted("mm") for axis in axes_of_layer(layer)[-2:])


class Export:
    """Takes what it needs of the layer at once, so that another thread may write."""

    def __init__(self, layer: Any):
        source = source_of(layer)
        self._pixels = source.stored if source else layer.data[0] if layer.multiscale else layer.data
        self._axes = axes_of_layer(layer)
        self._notes = {key: source.notes[key] for key in _NOTES_OF_VALUES if key in source.notes} if source else {}
        # They say which way is up, and where north is. The bar keeps the blanks that a card may start with.
        self._notes |= {f"fits_card_{at:05}": f"|{card}" for at, card in enumerate(source.fits_cards if source else ())}
        self._is_rgb = getattr(layer, "rgb", False)
        kind = np.dtype(self._pixels.dtype).name
        self._type = np.dtype(_STORED_AS.get(kind, kind))
        leading = self._axes[:-2]
        if len(leading) > 2 or (len(leading) == 2 and _is_time(leading[1])):
            raise ValueError(
                f"The layer '{layer.name}' may have the axes time, z, y and x, in that order, and no more."
            )

    def _header(self) -> str:
        *leading, y, x = self._axes
        sizes, spacings = [x.size, y.size], [_spacing(x), _spacing(y)]
        if leading:
            sizes.append(int(np.prod([axis.size for axis in leading])))
            spacings.append(_spacing(leading[-1]))
        space = len(sizes)
        kinds = ["domain"] * space
        directions = [f"({','.join(map(repr, row))})" for row in np.diag(spacings).tolist()]
        if self._is_rgb or self._type.kind == "c":
            sizes.insert(0, 3 if self._is_rgb else 2)
            kinds.insert(0, "RGB-color" if self._is_rgb else "complex")
            directions.insert(0, "none")
        fields = {
            "type": _NRRD_TYPES.get(self._type.name, self._type.name),
            "dimension": len(sizes),
            "space dimension": space,
            "sizes": " ".join(map(str, sizes)),
            "space directions": " ".join(directions),
            "kinds": " ".join(kinds),
            "endian": sys.byteorder,
            "encoding": "raw",
        }
        lines = [f"{key}: {value}\n" for key, value in fields.items()]
        lines += [f"{key}:={value}\n" for key, value in (self._notes | _notes_of_axes(leading)).items()]
        return f"NRRD0004\n{''.join(lines)}\n"

    def write(self, path: Path) -> Iterator[None]:
        """Yields after each frame."""
        with path.open("wb") as file:
            file.write(self._header().encode())
            for index in np.ndindex(*(axis.size for axis in self._axes[:-2])):
                frame = np.asarray(self._pixels[index])
                file.write(np.ascontiguousarray(frame[..., :3] if self._is_rgb else frame, self._type).data)
                yield
