# SPDX-License-Identifier: Apache-2.0
"""The axes of a file or of a layer, as napari has them: the slowest first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pint

TIME, FRAME, ECHO, WAVELENGTH = "time", "frame", "echo time", "wavelength"
#: The axes of which a file lists each value: the note that does, and its unit.
LISTED = {WAVELENGTH: ("wavelengths_nm", "nm"), ECHO: ("echo_times_s", "s"), TIME: ("frame_times_s", "s")}


@dataclass(frozen=True)
class Axis:
    label: str
    size: int
    step: float = 1.0
    start: float = 0.0
    unit: str = "pixel"

    def has_unit(self, unit: str) -> bool:
        units = pint.get_application_registry()
        return bool(units.Unit(self.unit) == units.Unit(unit))

    def converted(self, unit: str) -> "Axis | None":
        """The same axis in another unit, or None if it does not measure that quantity."""
        one = pint.get_application_registry().Quantity(1.0, self.unit)
        if not one.is_compatible_with(unit):
            return None
        factor = float(one.m_as(unit))
        return replace(self, step=self.step * factor, start=self.start * factor, unit=unit)


def as_keywords(axes: Sequence[Axis]) -> dict[str, Any]:
    """For a layer's constructor."""
    fields = {"axis_labels": "label", "scale": "step", "translate": "start", "units": "unit"}
    return {keyword: tuple(getattr(axis, field) for axis in axes) for keyword, field in fields.items()}


def axes_of_layer(layer: Any) -> list[Axis]:
    shape = (layer.data[0] if layer.multiscale else layer.data).shape[: layer.ndim]
    rows = zip(layer.axis_labels, shape, layer.scale, layer.translate, layer.units, strict=True)
    return [Axis(label, size, float(step), float(start), str(unit)) for label, size, step, start, unit in rows]


def _listed_axis(label: str, size: int, notes: Mapping[str, str]) -> Axis | None:
    """A layer's scale is linear, so values in uneven steps are just counted."""
    key, unit = LISTED[label]
    values = np.array(notes.get(key, "").split(), float)
    if len(values) != size or size < 2:
        return None
    step = (values[-1] - values[0]) / (size - 1)
    if step > 0 and np.allclose(np.diff(values), step, rtol=1e-3, atol=0):
        return Axis(label, size, float(step), float(values[0]), unit)
    return Axis({WAVELENGTH: "band", ECHO: "echo", TIME: FRAME}[label], size)


def _time_axis(size: int, notes: Mapping[str, str]) -> Axis:
    if echoes := _listed_axis(ECHO, size, notes):
        return echoes
    if interval := float(notes.get("frame_interval_s", 0)):
        return Axis(TIME, size, interval, unit="s")
    return _listed_axis(TIME, size, notes) or Axis(FRAME, size)


def axes_of_frames(frames: Any, notes: Mapping[str, str]) -> list[Axis]:
    """Time, then slices or bands, y and x. The first two are left out where they have one element."""
    count, height, width = frames.shape
    slices = int(notes.get("slices_per_frame", 1 if "frame_interval_s" in notes else count))
    grid = frames._grid
    spacing = np.array(grid["spacing"])
    # Pixels are shown in their stored order, so the origin is measured along the image's own axes.
    start = np.linalg.solve(grid["direction"], grid["origin"])
    unit, factor = ("pixel", 1) if frames.pitch is None else ("um", 1000) if frames.pitch[0] < 0.1 else ("mm", 1)
    z, y, x = (
        Axis(label, size, float(spacing[at] * factor), float(start[at] * factor), unit)
        for at, (label, size) in enumerate((("z", slices), ("y", height), ("x", width)))
    )
    if spacing[0] == 1 and start[0] == 0:  # as ITK has it for a file that states neither
        z = Axis("slice", slices)
    leading = _time_axis(count // slices, notes), _listed_axis(WAVELENGTH, slices, notes) or z
    return [*(axis for axis in leading if axis.size > 1), y, x]
