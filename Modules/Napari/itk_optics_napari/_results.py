# SPDX-License-Identifier: Apache-2.0
"""The files of a run as layers and pages."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from qtpy.QtWidgets import QWidget

from ._axes import as_keywords, axes_of_layer
from ._form import Form
from ._marks import marks_of
from ._pages import PicturePage, table_page
from ._reader import LayerData, read_layers, stem_of
from ._source import KEY

_NOT_SHOWN = ".json", ".tfm", ".txt"


def _as_labels(layer: LayerData) -> LayerData:
    pixels, keywords, _ = layer
    kept = {key: keywords[key] for key in ("name", *as_keywords([]))}
    return np.nan_to_num(pixels).astype(np.uint32), kept, "labels"


class Results:
    """Takes from the form, as a run starts, what it needs to show the run's files."""

    def __init__(self, form: Form, folder: tempfile.TemporaryDirectory[str]):
        self.folder = folder
        self._named = {field.parameter.name: field.name() for field in form.outputs if field.name()}
        self._exported = [name for field in form.inputs for name in field.exports()]
        recording = form.recording.chosen()[0] if form.recording else ""
        self._axes = [] if isinstance(recording, str) else axes_of_layer(recording)
        self._is_placed = not (form.recording and form.recording.exports())

    def paths(self) -> list[Path]:
        """The outputs that were named, and then what else the command wrote, as it does for a sweep."""
        folder = Path(self.folder.name)
        named = [folder / name for name in self._named.values()]
        found = [path for top in (*named, folder) for path in ([top] if top.is_file() else sorted(top.rglob("*")))]
        inputs = [folder / name for name in self._exported]
        return [path for path in dict.fromkeys(found) if path.is_file() and path not in inputs]

    def _placed(self, layer: LayerData) -> LayerData:
        """A temporary input has no origin, so a result of its size is moved to where the layer lies."""
        pixels, keywords, kind = layer
        axes = list(keywords["metadata"][KEY].axes)
        sizes, own = [axis.size for axis in axes], [axis.size for axis in self._axes]
        if self._is_placed or sizes[-2:] != own[-2:]:
            return layer
        for at in range(-len(axes) if sizes == own else -2, 0):
            axes[at] = replace(axes[at], start=self._axes[at].start / self._axes[at].step * axes[at].step)
        return pixels, keywords | as_keywords(axes), kind

    def _first_pixel(self) -> list[float]:
        lengths = [axis.converted("um") for axis in self._axes[-2:]] or [None, None]
        return [axis.start if axis else 0 for axis in lengths]

    def open(self, path: Path) -> tuple[list[LayerData], QWidget | None]:
        """The layers and the page that show a file."""
        ending = path.suffix.lower()
        if ending in _NOT_SHOWN:
            return [], None
        if ending == ".png":
            return [], PicturePage(path)
        if ending == ".csv":
            table = pd.read_csv(path)
            return marks_of(table, stem_of(path.name), self._first_pixel()), table_page(table)
        layers = [self._placed(layer) for layer in read_layers(path, self.folder)]
        is_labels = path == Path(self.folder.name, self._named.get("labels", ""))
        return list(map(_as_labels, layers)) if is_labels else layers, None

    def clashes(self, target: Path) -> list[str]:
        """The names in a folder that keep() would replace."""
        return sorted(path.name for path in Path(self.folder.name).iterdir() if (target / path.name).exists())

    def keep(self, target: Path) -> None:
        """Copies the temporary inputs too, so that the command runs there as it is shown."""
        for path in Path(self.folder.name).iterdir():
            if path.is_dir():
                shutil.copytree(path, target / path.name, dirs_exist_ok=True)
            else:
                shutil.copy(path, target)
