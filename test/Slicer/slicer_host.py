# SPDX-License-Identifier: Apache-2.0
"""3D Slicer without its windows: the scene, the XML parser and the CLI logic of slicer-core.

ITKOPTICS_SLICER names the folder cli-modules of an unpacked archive.
"""

import ctypes
import os
import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import slicer
import slicer_core
from numpy.typing import NDArray
from slicer import util

Array = NDArray[Any]

FOLDER = Path(os.environ["ITKOPTICS_SLICER"])
JOBS = ["Camera", "Cells", "Destretch", "DoubleStar", "Embryo", "FieldMap", "Hologram", "Mtf"]
JOBS += ["Particles", "Quadrature", "Speckle", "Unwrap"]
MODULES = [f"Optics{job}" for job in JOBS]
# Pixels of 2 um on an oblique plane, away from the origin.
IJK_TO_RAS = np.array([[0, -0.0016, 0.6, 10], [0.002, 0, 0, -20], [0, 0.0012, 0.8, 30], [0, 0, 0, 1]])


def command(*words: object) -> str:
    """Runs the archive's itk-optics."""
    line = [str(word) for word in (FOLDER.parent / "bin/itk-optics", *words)]
    return subprocess.check_output(line, env={"LD_LIBRARY_PATH": str(FOLDER.parent / "lib")}, text=True)


def compile_shim(folder: Path) -> ctypes.CDLL:
    core = Path(slicer_core.__file__).parent
    libraries = [core / "libvtkSlicerBaseLogic.so", core / "third_party.libs/libModuleDescriptionParser.so"]
    source, shim = Path(__file__).with_name("describe.cxx"), folder / "describe.so"
    subprocess.run([os.environ.get("CXX", "c++"), "-shared", "-fPIC", source, *libraries, "-o", shim], check=True)
    return ctypes.CDLL(str(shim))


def values_of(volume: Any) -> Array:
    return np.array(util.arrayFromVolume(volume))


def geometry_of(volume: Any) -> Array:
    matrix = util.vtkMatrixFromArray(np.eye(4))
    volume.GetIJKToRASMatrix(matrix)
    return np.array(util.arrayFromVTKMatrix(matrix))


def fields_of(node: Any) -> dict[str, dict[str, str]]:
    """The parameters of a module by their names, as Slicer has parsed them."""
    traits = ["Name", "Tag", "Type", "Label", "Description", "Channel", "Index", "LongFlag", "Default"]
    traits += ["Minimum", "Maximum"]
    fields = [
        {trait: getattr(node, f"GetParameter{trait}")(group, place) for trait in traits}
        for group in range(node.GetNumberOfParameterGroups())
        for place in range(node.GetNumberOfParametersInGroup(group))
    ]
    named = {field["Name"]: field for field in fields}
    assert len(named) == len(fields), "two parameters have the same name"
    return named


class Host:
    """A scene with the logic round it. Its modules get `environment`."""

    def __init__(self, folder: Path, shim: ctypes.CDLL, environment: dict[str, str]) -> None:
        self.folder, self.shim, self.environment = folder, shim, environment
        self.temporary = folder / "Slicer temp"
        self.temporary.mkdir()
        self.scene = slicer.vtkMRMLScene()
        self.scene.SetCacheManager(slicer.vtkCacheManager())
        self.scene.RegisterNodeClass(slicer.vtkMRMLCommandLineModuleNode())
        self.application = slicer.vtkSlicerApplicationLogic()
        self.application.SetMRMLScene(self.scene)
        self.application.SetTemporaryPath(str(self.temporary))
        self.application.CreateProcessingThread()

    def close(self) -> None:
        self.application.TerminateProcessingThread()

    def add(self, kind: str) -> Any:
        return self.scene.AddNewNodeByClass(f"vtkMRML{kind}Node")

    def volume(self, array: Array, kind: str = "ScalarVolume") -> Any:
        node = self.add(kind)
        util.updateVolumeFromArray(node, array.reshape(-1, *array.shape[-2:]))
        node.SetIJKToRASMatrix(util.vtkMatrixFromArray(IJK_TO_RAS))
        return node

    def load(self, path: Path, kind: str = "ScalarVolume") -> Any:
        node, storage = self.add(kind), self.add("VolumeArchetypeStorage")
        storage.SetFileName(str(path))
        storage.SetSingleFile(True)
        assert storage.ReadData(node)
        return node

    def logic(self, xml: bytes, target: Path, location: Path) -> Any:
        logic = slicer.vtkSlicerCLIModuleLogic()
        logic.SetMRMLApplicationLogic(self.application)
        logic.SetMRMLScene(self.scene)
        address = ctypes.c_void_p(int(logic.__this__.split("_")[1], 16))
        if self.shim.Describe(address, xml, bytes(target), bytes(location)) != 0:
            raise ValueError("Slicer's parser refuses the description")
        return logic


class Form:
    """A module with its fields filled in. An array becomes a volume, and the main output gets a new node."""

    def __init__(self, host: Host, name: str, through: Path | None = None, /, **values: Any) -> None:
        self.host = host
        self.progress: list[float] = []  # the tags of a run_checked
        self.logic = host.logic((FOLDER / f"{name}.xml").read_bytes(), FOLDER / name, through or FOLDER / name)
        self.node = self.logic.CreateNodeInScene()
        self.fields = fields_of(self.node)
        output, kind = ("out_table", "Table") if "out_table" in self.fields else ("out_volume", "ScalarVolume")
        self.output = values.setdefault(output, host.add(kind))
        for field, value in values.items():
            assert field in self.fields
            given = host.volume(value) if isinstance(value, np.ndarray) else value
            text = given.GetID() if isinstance(given, slicer.vtkMRMLNode) else str(given)
            self.node.SetParameterAsString(field, text.lower() if isinstance(given, bool) else text)

    @property
    def returned(self) -> list[str]:
        return [name for name, field in self.fields.items() if not field["Index"] and not field["LongFlag"]]

    @property
    def results(self) -> dict[str, str]:
        return {name: self.node.GetParameterAsString(name) for name in self.returned}

    @property
    def status(self) -> str:
        return str(self.node.GetStatusString())

    def apply(self) -> Iterator[int]:
        """Runs it on Slicer's worker thread, as the button does, and yields the progress in percent until it ends."""
        deadline = time.monotonic() + 600
        with mock.patch.dict(os.environ, self.host.environment, clear=True):
            self.logic.Apply(self.node, False)
            while self.node.IsBusy():
                assert time.monotonic() < deadline
                yield self.node.GetProgress()
                self.host.application.ProcessReadData()
                time.sleep(0.002)

    def volume(self) -> tuple[Array, Array]:
        assert self.status == "Completed", self.node.GetErrorText()
        return values_of(self.output), geometry_of(self.output)

    def table(self) -> dict[str, Array]:
        assert self.status == "Completed", self.node.GetErrorText()
        names = [self.output.GetColumnName(column) for column in range(self.output.GetNumberOfColumns())]
        return {name: np.array(util.arrayFromTableColumn(self.output, name)) for name in names}

    def error(self) -> str:
        assert self.status == "Completed with errors"
        return str(self.node.GetErrorText())


def run_checked(host: Host, name: str, /, **values: Any) -> Form:
    """Runs a module to its end, and checks what holds for every run."""
    # The logic takes the tags out of a module's output, so a script keeps a copy.
    script, printed = host.folder / "copy-stdout", host.folder / "copy-stdout.txt"
    script.write_text('#!/bin/sh\n"$@" >"$0.txt"\nstatus=$?\ncat "$0.txt"\nexit $status\n')
    script.chmod(0o755)
    form = Form(host, name, script, **values)
    for result in form.returned:
        form.node.SetParameterAsString(result, "stale")
    with mock.patch.dict(os.environ, host.environment, clear=True):
        form.logic.ApplyAndWait(form.node, False)
    if form.status == "Completed":
        assert form.node.GetErrorText() == "" and "<filter" not in form.node.GetOutputText()
        assert "stale" not in form.results.values()
        form.progress = [float(text) for text in re.findall(r"<filter-progress>(.*?)<", printed.read_text())]
        assert form.progress == sorted(form.progress) and form.progress[-1] == 1
    assert all(path.name.endswith(".schema.csv") for path in host.temporary.iterdir())
    return form
