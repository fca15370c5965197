# SPDX-License-Identifier: Apache-2.0
"""One run of a command, in a temporary folder and a process of its own."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from qtpy.QtCore import QCoreApplication, QObject, QProcess, QTimer, Signal
from superqt.utils import create_worker

from ._commands import PROGRAM
from ._export import Export

_MILLISECONDS_TO_END = 3000


def _write(exports: dict[str, Export], folder: tempfile.TemporaryDirectory[str]) -> Iterator[None]:
    for name, export in exports.items():
        yield from export.write(Path(folder.name, name))


class Run(QObject):  # type: ignore[misc]
    """Writes the layers that have no file in a thread, and then starts the command."""

    #: A line that the command has printed, and "note", "warning" or "error".
    said = Signal(str, str)
    #: With "done", "failed" or "cancelled".
    ended = Signal(str)

    def __init__(self, words: list[str], exports: dict[str, Export], layers: list[Any], parent: QObject):
        super().__init__(parent)
        # An input may be an earlier result, whose file would go with its layer.
        self._input_pixels = [layer.data for layer in layers]
        #: It is removed when nothing refers to it any more, and at the latest when Python ends.
        self.folder = tempfile.TemporaryDirectory(prefix="itk-optics-", ignore_cleanup_errors=True)
        self._outcome = ""
        self._process = QProcess(self)
        self._process.setProgram(PROGRAM[0])
        self._process.setArguments([*PROGRAM[1:], *words])
        self._process.setWorkingDirectory(self.folder.name)
        self._process.setStandardInputFile(QProcess.nullDevice())
        self._process.setProcessChannelMode(QProcess.ProcessChannelMode.MergedChannels)
        self._process.readyRead.connect(self._pass_on_lines)
        self._process.errorOccurred.connect(self._process_failed)
        self._process.finished.connect(self._process_ended)
        self._deadline = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_END)
        self._deadline.timeout.connect(self._process.kill)
        self._writer = create_worker(
            _write, exports, self.folder, _start_thread=False, _connect={"errored": self._writer_failed}
        )
        self._writer.finished.connect(self._writer_ended)
        QCoreApplication.instance().aboutToQuit.connect(self.abandon)

    def start(self) -> None:
        self._writer.start()

    def cancel(self) -> None:
        """Asked to end, the command removes its unfinished files."""
        self._outcome = "cancelled"
        self._writer.quit()
        self._process.terminate()
        self._deadline.start()

    def abandon(self) -> None:
        """Cancels, and waits for the process."""
        self.cancel()
        if not self._process.waitForFinished(_MILLISECONDS_TO_END):
            self._process.kill()

    def _fail(self, message: str) -> None:
        self._outcome = "failed"
        self.said.emit(message, "error")

    def _writer_failed(self, error: Exception) -> None:
        self._fail(f"cannot write a layer to {self.folder.name}: {error}")

    def _writer_ended(self) -> None:
        if self._outcome:
            self.ended.emit(self._outcome)
        else:
            self._process.start()

    def _pass_on_lines(self) -> None:
        while self._process.canReadLine():
            line = bytes(self._process.readLine()).decode(errors="replace").rstrip()
            kind = next((kind for kind in ("warning", "error") if line.startswith(f"itk-optics: {kind}: ")), "note")
            self.said.emit(line.removeprefix(f"itk-optics: {kind}: "), kind)

    def _process_failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._fail(f"itk-optics does not start: {self._process.errorString()}")
            self.ended.emit(self._outcome)

    def _process_ended(self, code: int, status: QProcess.ExitStatus) -> None:
        self._pass_on_lines()
        if status == QProcess.ExitStatus.CrashExit and not self._outcome:
            self._fail(f"itk-optics was ended by signal {code}")
        self.ended.emit(self._outcome or ("failed" if code else "done"))
