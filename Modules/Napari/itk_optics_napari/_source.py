# SPDX-License-Identifier: Apache-2.0
"""What a layer remembers of the files that it was read from."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from ._axes import Axis, axes_of_layer

KEY = "itk_optics_source"


def stamps_of(names: Sequence[str]) -> list[int | None]:
    return [os.stat(name).st_mtime_ns if os.path.exists(name) else None for name in names]


@dataclass(frozen=True, repr=False, eq=False)
class Source:
    names: list[str]  #: empty if the layer has only some of what the files hold
    stamps: list[int | None]
    axes: list[Axis]
    notes: dict[str, str]
    fits_cards: tuple[str, ...]
    stored: Any  #: the dask array of the values in the files, which may be complex
    shown: str  #: the name of the layer's dask array; dask renames one that is assigned to

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return f"<read from {', '.join(self.names) or 'a channel'}>"


def source_of(layer: Any) -> Source | None:
    """None unless the layer's pixels are still those that our reader gave it."""
    source = layer.metadata.get(KEY)
    return source if isinstance(source, Source) and getattr(layer.data, "name", None) == source.shown else None


def files_of(layer: Any) -> list[str]:
    """The files that can stand for a layer: none if they, its pixels or its axes have changed."""
    source = source_of(layer)
    if source is None or stamps_of(source.names) != source.stamps:
        return []
    pairs = zip(axes_of_layer(layer), source.axes, strict=True)
    same = all((now.label, now.step) == (read.label, read.step) and now.has_unit(read.unit) for now, read in pairs)
    return source.names if same else []
