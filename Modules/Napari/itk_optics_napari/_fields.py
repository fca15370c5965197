# SPDX-License-Identifier: Apache-2.0
"""An editor for each kind of option but inputs. One that is left alone adds nothing to the command."""

import os

from qtpy.QtCore import Signal
from qtpy.QtGui import QWheelEvent
from qtpy.QtWidgets import QCheckBox, QComboBox, QFileDialog, QHBoxLayout, QLineEdit, QPushButton, QWidget

from ._commands import Parameter


class Field(QWidget):  # type: ignore[misc]
    changed = Signal()

    def __init__(self, parameter: Parameter, *parts: QWidget):
        super().__init__()
        self.parameter = parameter
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for part in parts:
            row.addWidget(part)

    def words(self) -> list[str]:
        raise NotImplementedError


class ChoiceBox(QComboBox):  # type: ignore[misc]
    """Its longest entry does not widen the form, and the wheel scrolls the form and leaves the choice alone."""

    def __init__(self) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def browse_button() -> QPushButton:
    button = QPushButton("…")
    button.setFixedWidth(28)
    return button


class SwitchField(Field):
    def __init__(self, parameter: Parameter):
        self.box = QCheckBox()
        super().__init__(parameter, self.box)
        self.box.toggled.connect(self.changed)

    def words(self) -> list[str]:
        return self.parameter.flag if self.box.isChecked() else []


class ChoiceField(Field):
    def __init__(self, parameter: Parameter):
        self.box = ChoiceBox()
        super().__init__(parameter, self.box)
        self.box.addItems([f"({parameter.default or 'not set'})", *parameter.choices])
        self.box.currentIndexChanged.connect(self.changed)

    def words(self) -> list[str]:
        return [*self.parameter.flag, self.box.currentText()] if self.box.currentIndex() > 0 else []


class TextField(Field):
    """Numbers are text too, so that they take units, lists and ranges as on the command line, which checks them."""

    def __init__(self, parameter: Parameter):
        self.edit = QLineEdit()
        super().__init__(parameter, self.edit)
        form = "" if parameter.form in ("N", parameter.unit) else parameter.form
        self.edit.setPlaceholderText(parameter.default or form or parameter.help)
        self.edit.textChanged.connect(self.changed)

    def words(self) -> list[str]:
        text = self.edit.text().strip()
        values = text.split() if self.parameter.kind == "sweep" or not text else [text]
        return [word for value in values for word in (*self.parameter.flag, value)]


class OutputField(Field):
    """A bare name lies in the run's temporary folder."""

    def __init__(self, parameter: Parameter):
        self.box, self.edit, button = QCheckBox(), QLineEdit(), browse_button()
        super().__init__(parameter, self.box, self.edit, button)
        self.box.setChecked(parameter.required or parameter.positional)
        self.box.setEnabled(not parameter.required)
        self.box.toggled.connect(self.changed)
        self.edit.textChanged.connect(self._named)
        button.setToolTip("Choose where to keep it")
        button.clicked.connect(self._browse)

    def _named(self, text: str) -> None:
        self.box.setChecked(self.box.isChecked() or bool(text))
        self.changed.emit()

    def _browse(self) -> None:
        if name := QFileDialog.getSaveFileName(self, self.parameter.name, self.edit.placeholderText())[0]:
            self.edit.setText(name)

    def suggest(self, stem: str) -> None:
        self.edit.setPlaceholderText(stem + self.parameter.ending)

    def name(self) -> str:
        """Empty if the output is not wanted."""
        if not self.box.isChecked():
            return ""
        name: str = os.path.expanduser(self.edit.text().strip() or self.edit.placeholderText())
        return os.path.abspath(name) if os.path.dirname(name) else name

    def words(self) -> list[str]:
        return [*self.parameter.flag, self.name()] if self.name() else []
