# SPDX-License-Identifier: Apache-2.0
"""The rows of a table of objects as napari's points and tracks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ._axes import FRAME, TIME, Axis, as_keywords
from ._reader import LayerData

_DOT_UM = 3


def _time_axis(table: Any) -> Axis:
    last = table.loc[table["frame"].idxmax()]
    interval = last.get("time_s", np.nan) / last["frame"]
    frames = int(last["frame"]) + 1
    return Axis(TIME, frames, float(interval), unit="s") if interval > 0 else Axis(FRAME, frames)


def marks_of(table: Any, name: str, first_pixel: Sequence[float]) -> list[LayerData]:
    """Nothing for a table without places. ``first_pixel`` is the y and x from which they count, in micrometres."""
    if table.empty or not {"x_um", "y_um"} <= set(table.columns):
        return []
    moves = "frame" in table and table["frame"].max() > 0
    axes = [_time_axis(table)] if moves else []
    axes += [Axis(label, 0, 1, start, "um") for label, start in zip("yx", first_pixel, strict=True)]
    places = table[["frame", "y_um", "x_um"][-len(axes) :]].to_numpy(float)
    style: dict[str, Any] = {"size": _DOT_UM, "face_color": "orange", "border_color": "black"}
    if "diameter_um" in table:
        style = {"size": table["diameter_um"].to_numpy(), "face_color": "transparent", "border_color": "orange"}
        style |= {"border_width": 0.1}
    layers = [(places, {"name": name, "features": table, **style, **as_keywords(axes)}, "points")]
    if moves and "track" in table and (tracked := table["track"].notna().to_numpy()).any():
        daughters = table.dropna(subset="parent_track") if "parent_track" in table else table[:0]
        graph = {int(row.track): [int(row.parent_track)] for row in daughters.itertuples()}
        steps = np.column_stack([table["track"], places])[tracked]
        layers.insert(0, (steps, {"name": f"{name} tracks", "graph": graph, **as_keywords(axes)}, "tracks"))
    return layers
