# SPDX-License-Identifier: Apache-2.0
"""The form of a command, made from its table of options."""

import html
import re
from collections.abc import Sequence
from typing import Any

from qtpy.QtCore import Qt, Signal
from qtpy.QtWidgets import QFormLayout, QLabel, QLineEdit, QScrollArea, QTabWidget, QVBoxLayout, QWidget

from ._commands import Command, Parameter
from ._fields import ChoiceField, Field, OutputField, SwitchField, TextField
from ._input_field import InputField
from ._reader import stem_of


def _field(parameter: Parameter, layers: Any) -> Field:
    if parameter.kind == "input_file":
        return InputField(parameter, layers)
    if parameter.is_output:
        return OutputField(parameter)
    editor = {"switch": SwitchField, "choice": ChoiceField}.get(parameter.kind, TextField)
    return editor(parameter)


def label_of(parameter: Parameter) -> str:
    name = {"IN": "input", "OUT": "result"}.get(parameter.name, parameter.name.lower())
    # A duration in seconds must be given with its unit.
    return f"{name} ({parameter.unit.replace('um', 'µm')})" if parameter.unit not in ("", "s") else name


class _Rows(QScrollArea):  # type: ignore[misc]
    """Labelled fields that scroll up and down only."""

    def __init__(self, fields: Sequence[Field]):
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(QWidget())
        self.rows = QFormLayout(self.widget())
        self.rows.setContentsMargins(0, 4, 6, 0)
        self.rows.setVerticalSpacing(3)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in fields:
            parameter, name = field.parameter, label_of(field.parameter)
            label = QLabel(f"<b>{name}</b>" if parameter.required else name)
            usage = " ".join(parameter.flag if parameter.kind == "switch" else [*parameter.flag, parameter.form])
            for widget in (label, field):
                widget.setToolTip(f"<p>{html.escape(parameter.help)}</p><code>{html.escape(usage)}</code>")
            self.rows.addRow(label, field)

    def showEvent(self, event: object) -> None:
        """Only now has napari's style given the rows their width."""
        bar = self.verticalScrollBar().sizeHint().width()
        self.setMinimumWidth(self.widget().minimumSizeHint().width() + bar + 2 * self.frameWidth())
        super().showEvent(event)


class Form(QTabWidget):  # type: ignore[misc]
    """A page of inputs and options, and one of outputs. What is required comes first, and is bold."""

    changed = Signal()

    def __init__(self, command: Command, layers: Any):
        super().__init__()
        self._command = command
        self.fields = {parameter.name: _field(parameter, layers) for parameter in command.parameters}
        ordered = sorted(self.fields.values(), key=lambda field: not field.parameter.required)
        self.inputs = [field for field in ordered if isinstance(field, InputField)]
        self.outputs = [field for field in ordered if isinstance(field, OutputField)]
        #: The field of the recording, if the command has one.
        self.recording = next((field for field in self.inputs if field.parameter.required), None)
        self.options = [field for field in ordered if field not in self.outputs]
        self._option_rows = _Rows(self.options)
        self.search = QLineEdit(placeholderText="Find an option", clearButtonEnabled=True)
        self.search.textChanged.connect(self._show_only)
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(self.search)
        column.addWidget(self._option_rows)
        self.addTab(page, "Options")
        self.addTab(_Rows(self.outputs), "Outputs")
        for field in ordered:
            field.changed.connect(self._suggest_names)
            field.changed.connect(self.changed)
        self._suggest_names()

    def _suggest_names(self) -> None:
        """After the recording, as a batch names its results."""
        job = self._command.name.split()[-1]
        chosen = self.recording.chosen() if self.recording else []
        name = "" if not chosen else stem_of(chosen[0]) if isinstance(chosen[0], str) else chosen[0].name
        stem = re.sub(r"\W+", "-", name).strip("-")[:100]
        for field in self.outputs:
            parts = (stem, job) if field.parameter.positional else (stem or job, field.parameter.name)
            field.suggest("_".join(filter(None, parts)))

    def offer_layers(self) -> None:
        for field in self.inputs:
            field.offer_layers()
        self._suggest_names()
        self.changed.emit()

    def take_recording(self, layer: Any) -> None:
        """Unless one is chosen already."""
        if self.recording and len(self.recording.boxes) == 1 and not self.recording.chosen():
            box = self.recording.boxes[0]
            box.setCurrentIndex(max(box.findText(layer.name), 0))

    def _show_only(self, text: str) -> None:
        """The options whose name or help has the text, and the required ones."""
        for field in self.options:
            parameter = field.parameter
            shown = parameter.required or text.lower() in f"--{parameter.name} {parameter.help}".lower()
            self._option_rows.rows.setRowVisible(field, shown)

    def missing(self) -> list[str]:
        fields = self.fields.values()
        return [label_of(field.parameter) for field in fields if field.parameter.required and not field.words()]

    def words(self) -> list[str]:
        """Positional arguments come first, where no option's list of files can swallow them."""
        fields = sorted(self.fields.values(), key=lambda field: not field.parameter.positional)
        return [*self._command.name.split(), *(word for field in fields for word in field.words())]
