# SPDX-License-Identifier: Apache-2.0
"""The editor of an input: a layer, or the names of files."""

import functools
import os
import shlex
from typing import Any

from napari.layers import Image, Labels
from qtpy.QtWidgets import QComboBox, QFileDialog, QGridLayout, QMenu, QWidget

from ._commands import Parameter
from ._fields import ChoiceBox, Field, browse_button
from ._source import files_of


def _names_in(text: str) -> list[str]:
    """One name as it stands, or several as in a shell."""
    try:
        names = [text] if os.path.exists(os.path.expanduser(text)) else shlex.split(text)
    except ValueError:
        names = [text]
    return [os.path.abspath(os.path.expanduser(name)) for name in names]


class InputField(Field):
    """It has a box for each file that the option needs. A text that is a layer's name stands for that layer."""

    def __init__(self, parameter: Parameter, layers: Any):
        rows = QWidget()
        super().__init__(parameter, rows)
        self._layers = layers
        self._offered: dict[str, Any] = {}
        self.boxes = [ChoiceBox() for _ in range(parameter.least_count)]
        grid = QGridLayout(rows)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        grid.setColumnStretch(0, 1)
        for row, box in enumerate(self.boxes):
            box.setEditable(True)
            box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            box.setCompleter(None)
            number = f" {row}" if len(self.boxes) > 1 else ""
            box.lineEdit().setPlaceholderText(("layer or file" if parameter.image else "file") + number)
            box.editTextChanged.connect(self.changed)
            grid.addWidget(box, row, 0)
            button = browse_button()
            button.setToolTip("Choose files or a folder")
            button.clicked.connect(functools.partial(self._browse, row))
            grid.addWidget(button, row, 1)
        self.offer_layers()

    def offer_layers(self) -> None:
        """A chosen layer stays chosen under a new name, and one that is gone is cleared."""
        before = self._offered
        images = [layer for layer in self._layers if self.parameter.image and isinstance(layer, Image | Labels)]
        self._offered = {layer.name: layer for layer in reversed(images)}
        for box in self.boxes:
            text = box.currentText()
            if text in before:
                text = before[text].name if before[text] in images else ""
            box.blockSignals(True)
            box.clear()
            box.addItems(["", *self._offered])
            box.setCurrentIndex(max(box.findText(text), 0))
            box.setEditText(text)
            box.blockSignals(False)

    def _browse(self, row: int, _checked: bool = False) -> None:
        menu = QMenu(self)
        files, folder = menu.addAction("Files…"), menu.addAction("Folder…")
        chosen = menu.exec(self.cursor().pos())
        if chosen is files:
            self.take_files(QFileDialog.getOpenFileNames(self, self.parameter.name)[0], row)
        elif chosen is folder and (name := QFileDialog.getExistingDirectory(self, self.parameter.name)):
            self.take_files([name], row)

    def take_files(self, names: list[str], row: int = 0) -> None:
        """As many files as there are boxes go one to each."""
        if len(names) == len(self.boxes):
            for box, name in zip(self.boxes, names, strict=True):
                box.setEditText(name)
        elif names:
            self.boxes[row].setEditText(names[0] if len(names) == 1 else shlex.join(names))

    def chosen(self) -> list[Any]:
        """Layers and names."""
        texts = [box.currentText() for box in self.boxes if box.currentText().strip()]
        return [one for text in texts for one in ([self._offered[text]] if text in self._offered else _names_in(text))]

    def _temporary_name(self, at: int) -> str:
        return f"input-{self.parameter.name.lower()}{at if len(self.boxes) > 1 else ''}.nrrd"

    def _files(self, choice: Any) -> list[str]:
        if isinstance(choice, str):
            return [choice]
        files = files_of(choice)
        return files if len(files) == 1 or self.parameter.most_count is None else []

    def exports(self) -> dict[str, Any]:
        """The layers that no file can stand for, by the names that the command expects them under."""
        return {self._temporary_name(at): one for at, one in enumerate(self.chosen()) if not self._files(one)}

    def words(self) -> list[str]:
        names = [
            name for at, one in enumerate(self.chosen()) for name in self._files(one) or [self._temporary_name(at)]
        ]
        return [*self.parameter.flag, *names] if names else []
