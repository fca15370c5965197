# SPDX-License-Identifier: Apache-2.0
"""The widget of a workflow: its form, the command that it stands for, and what that says."""

import html
import shlex
from pathlib import Path
from typing import Any

import numpy as np
from napari.layers import Layer
from qtpy.QtCore import QEvent, QTimer, Signal
from qtpy.QtGui import QFontDatabase
from qtpy.QtWidgets import (
    QFileDialog,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ._commands import Command
from ._export import Export, has_bare_scale
from ._form import Form
from ._results import Results
from ._run import Run

_COLOURS = {"warning": "#d08a00", "error": "#f0504a"}


def _text_box(placeholder: str, lines: int) -> QPlainTextEdit:
    box = QPlainTextEdit()
    box.setReadOnly(True)
    box.setPlaceholderText(placeholder)
    box.setFixedHeight(lines * box.fontMetrics().lineSpacing() + 14)
    return box


class WorkflowWidget(QWidget):  # type: ignore[misc]
    #: With "done", "failed" or "cancelled", once the results are shown.
    ended = Signal(str)

    def __init__(self, command: Command, viewer: Any):
        super().__init__()
        self._title, self._viewer = command.name, viewer
        self._run: Run | None = None
        self._awaited: Results | None = None
        #: Of the last run that succeeded.
        self.results: Results | None = None
        self.pages: QTabWidget | None = None
        self.form = Form(command, viewer.layers)
        self.command_line, self.log = _text_box("", 3), _text_box("Messages", 4)
        self.command_line.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.command_line.setToolTip("The same job in a shell")
        self.run_button, self.cancel_button, self.keep_button = map(QPushButton, ("Run", "Cancel", "Keep results…"))
        self.keep_button.setToolTip("Copies the last run's temporary files to a folder")
        self._busy = QProgressBar(maximum=0, textVisible=False, maximumHeight=6)
        self._lay_out(command.summary)
        self.form.changed.connect(self._show_command)
        self.run_button.clicked.connect(self._start)
        self.cancel_button.clicked.connect(self._cancel)
        self.keep_button.clicked.connect(self._keep)
        for event in ("inserted", "removed", "moved", "renamed"):
            viewer.layers.events[event].connect(self._offer_layers)
        if (selected := viewer.layers.selection.active) is not None:
            self.form.take_recording(selected)
        self._show_command()
        self._show_state()

    def _lay_out(self, summary: str) -> None:
        buttons = QHBoxLayout()
        for button in (self.run_button, self.cancel_button, self.keep_button):
            buttons.addWidget(button)
        column = QVBoxLayout(self)
        column.addWidget(QLabel(summary, wordWrap=True))
        column.addWidget(self.form, stretch=1)
        column.addWidget(self.command_line)
        column.addLayout(buttons)
        column.addWidget(self._busy)
        column.addWidget(self.log)

    def changeEvent(self, event: QEvent) -> None:
        """napari closes a dock by taking its widget out."""
        if event.type() == QEvent.Type.ParentChange and self.parent() is None and self._run:
            self._run.abandon()
        super().changeEvent(event)

    def _offer_layers(self, event: Any) -> None:
        self.form.offer_layers()
        if event.type == "inserted":
            self.form.take_recording(event.value)

    def _show_command(self) -> None:
        self.command_line.setPlainText(shlex.join(["itk-optics", *self.form.words()]))

    def _show_state(self) -> None:
        self.run_button.setEnabled(self._run is None)
        self.cancel_button.setEnabled(self._run is not None)
        self.keep_button.setEnabled(self._run is None and self.results is not None)
        self._busy.setVisible(self._run is not None)

    def _say(self, line: str, kind: str = "note") -> None:
        opening = f'<p style="color:{_COLOURS[kind]}">{kind}: ' if kind in _COLOURS else "<p>"
        self.log.appendHtml(f"{opening}{html.escape(line)}</p>")

    def _start(self) -> None:
        self.log.clear()
        self._show_command()
        try:
            if missing := self.form.missing():
                raise ValueError(f"Fill in {', '.join(missing)}.")
            exports = {name: Export(layer) for field in self.form.inputs for name, layer in field.exports().items()}
            layers = [one for field in self.form.inputs for one in field.chosen() if isinstance(one, Layer)]
            self._run = Run(self.form.words(), exports, layers, self)
        except (ValueError, OSError) as error:
            self._say(str(error), "error")
            self.ended.emit("failed")
            return
        for layer in filter(has_bare_scale, self.form.recording.exports().values() if self.form.recording else []):
            self._say(f"the scale of '{layer.name}' has no unit of length, so it is not taken for a pitch", "warning")
        self._run.said.connect(self._say)
        self._run.ended.connect(self._end)
        self._awaited = Results(self.form, self._run.folder)
        self._run.start()
        self._show_state()

    def _cancel(self) -> None:
        if self._run:
            self._run.cancel()

    def _end(self, outcome: str) -> None:
        run, results = self._run, self._awaited
        assert run is not None and results is not None
        run.deleteLater()
        self._run = self._awaited = None
        if outcome == "done":
            self.results = results
            self._show_results(results)
        else:
            results.folder.cleanup()
        if outcome != "failed":
            self._say(f"{outcome.capitalize()}.")
        self._show_state()
        self.ended.emit(outcome)

    def _show_results(self, results: Results) -> None:
        layers = []
        pages: dict[str, QWidget] = {}
        for path in results.paths():
            try:
                found, page = results.open(path)
            except OSError as error:
                self._say(f"{path.name} is written, but not shown: {error}", "warning")
                continue
            layers += found
            pages |= {path.name: page} if page else {}
        extent = self._viewer.layers.extent.world[:, -2:]
        for layer in sorted(layers, key=lambda layer: ("image", "labels", "tracks", "points").index(layer[2])):
            self._viewer.add_layer(Layer.create(*layer))
        if not np.allclose(extent, self._viewer.layers.extent.world[:, -2:]):
            self._viewer.reset_view()
        self._show_pages(pages)

    def _show_pages(self, pages: dict[str, QWidget]) -> None:
        """In a dock below the image, in the place of the last run's."""
        name, window = f"{self._title} results", self._viewer.window
        if pages and name not in window.dock_widgets:
            window.add_dock_widget(QTabWidget(), name=name, area="bottom")
            QTimer.singleShot(0, self._viewer.reset_view)  # once the image has given up the room
        self.pages = window.dock_widgets.get(name)
        if self.pages is not None:
            while self.pages.count():
                self.pages.widget(0).deleteLater()
                self.pages.removeTab(0)
            for title, page in pages.items():
                self.pages.addTab(page, title)

    def _keep(self) -> None:
        folder = QFileDialog.getExistingDirectory(self, "Keep the results in")
        if not folder or self.results is None:
            return
        if clashes := self.results.clashes(Path(folder)):
            answer = QMessageBox.question(self, "Keep the results", f"Replace {', '.join(clashes)} in {folder}?")
            if answer != QMessageBox.StandardButton.Yes:
                return
        try:
            self.results.keep(Path(folder))
            self._say(f"Kept in {folder}.")
        except OSError as error:
            self._say(str(error), "error")
