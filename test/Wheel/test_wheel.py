# SPDX-License-Identifier: Apache-2.0
"""What an installed wheel holds beside the wrappers."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import itk
import itk_optics
import numpy as np
import pytest
from numpy.testing import assert_array_equal

ROOT = Path(__file__).parents[2]
PROGRAM = Path(sys.executable).with_name("itk-optics")


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words, **settings):
    return subprocess.run(words, capture_output=True, text=True, check=False, **settings)


def succeed(arguments):
    outcome = run(PROGRAM, *arguments.split())
    assert (outcome.returncode, outcome.stderr) == (0, "")


def test_the_command_gives_what_the_workflow_gives():
    succeed("simulate hologram in.tif --wavelength 532nm --pitch 3.45um --distance 5mm --size 256")
    succeed("hologram in.tif out.npy --wavelength 532nm --distance 5mm --backend cpu")
    result = itk.hologram_workflow("in.tif", wavelength=532 * itk.OpticsUnits.nm, object_distance=5, backend="cpu")
    assert_array_equal(np.load("out.npy"), itk.array_from_image(result)[0])
    assert run(sys.executable, "-m", "itk_optics", "hologram").returncode == 2


def test_files_of_hdf5_and_matlab_open():
    h5py = pytest.importorskip("h5py")
    frames = np.random.default_rng(0).random((3, 20, 30), np.float32)
    with h5py.File("in.h5", "w") as file:
        file.create_dataset("frames", data=frames, compression="gzip")
    with h5py.File("in.mat", "w", userblock_size=512) as file:
        file.create_dataset("a", data=frames.transpose(0, 2, 1), compression="gzip").attrs["MATLAB_class"] = np.bytes_(
            "single"
        )
    with open("in.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    succeed("convert in.h5 out.mat")
    for name in ("in.h5", "in.mat", "out.mat"):
        assert_array_equal(itk.array_from_image(itk_optics.imread(name)), frames)


@pytest.mark.skipif(not shutil.which("cuobjdump"), reason="the CUDA toolkit is missing")
def test_it_has_code_for_every_architecture():
    library = Path(itk.__file__).with_name("libITKOpticsCuda.so")
    wanted = (ROOT / "CMake/cuda-architectures").read_text().strip().split(";")
    found = {kind: set(re.findall(r"sm_(\d+)", run("cuobjdump", kind, library).stdout)) for kind in ("-lelf", "-lptx")}
    assert found["-lelf"] == {each.removesuffix("-real") for each in wanted}
    assert found["-lptx"] == {each for each in wanted if each.isdigit()}


def test_a_gpu_that_cannot_be_used_is_said_once():
    subprocess.run(["c++", "-shared", "-fPIC", ROOT / "test/Core/FakeDriver.cxx", "-o", "libcuda.so.1"], check=True)
    script = (
        "import itk, numpy\n"
        "for _ in range(2): itk.phase_residue_map_image_filter(numpy.zeros((8, 8), 'f'))\n"
        "itk.unwrap_workflow(numpy.zeros((8, 8), 'f'))"
    )
    outcome = run(
        sys.executable, "-c", script, env=os.environ | {"LD_LIBRARY_PATH": os.getcwd(), "ITKOPTICS_BACKEND": ""}
    )
    assert outcome.returncode == 0
    assert re.fullmatch(r"ITKOptics: the CPU does the work, .*update the driver.*\n", outcome.stderr)


def test_the_stubs_pass_the_examples_and_find_mistakes():
    Path("wrong.py").write_text(
        "import itk\n"
        "itk.HologramWorkflow.New('a.tif', wavelenght=5e-4)\n"
        "itk.fresnel_propagation_image_filter(itk.imread('a.tif'), method='angular')\n"
        "itk.UnwrapWorkflow.New().GetWavelength().upper()\n"
    )
    examples = shutil.copytree(ROOT / "examples", "examples")
    outcome = run(sys.executable, "-m", "mypy", "--ignore-missing-imports", "wrong.py", *Path(examples).glob("*.py"))
    assert re.findall(r"^(\S+): error", outcome.stdout, re.MULTILINE) == ["wrong.py:2", "wrong.py:3", "wrong.py:4"], (
        outcome.stdout
    )
