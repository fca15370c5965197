# SPDX-License-Identifier: Apache-2.0
"""What the wrappers are built against: ITK's wheels hold no headers, libraries or SWIG interfaces.

Only a static ITK takes the modification time and the factories from the one in ITK's wheel.
"""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from from_source import itk_tree
from from_source.steps import Definitions, once, program, work_folder

INTERFACES = ["ITKCommonSwig", "ITKIOImageBaseSwig", "ITKPyBaseSwig"]
WRAPPING = {
    "ITK_WRAP_PYTHON": "ON",
    "ITK_WRAP_DOC": "OFF",
    # Expat would take these, and for them alone the wheel would need glibc 2.36.
    **dict.fromkeys(("HAVE_ARC4RANDOM", "HAVE_ARC4RANDOM_BUF"), "OFF"),
    "ITK_WRAP_IMAGE_DIMS": "2;3",
    **{f"ITK_WRAP_{pixel}": "ON" for pixel in ("unsigned_short", "double", "complex_double")},
    **{f"ITK_WRAP_{pixel}": "OFF" for pixel in ("rgb_unsigned_char", "rgba_unsigned_char")},
    **{f"Module_{module}": "ON" for module in ("ITKBridgeNumPy", "ITKTBB")},
}


def file_of(distribution: str, pattern: str) -> Path:
    return next(
        Path(str(file.locate())).resolve() for file in metadata.files(distribution) or [] if file.match(pattern)
    )


def describe_tbb(work: Path, library: Path) -> None:
    """A CMake package for the TBB in ITK's wheel, so that a process has one pool of threads."""
    headers = file_of("tbb-devel", "include/tbb/tbb.h").parents[1]
    for name in ("tbb", "oneapi"):
        shutil.copytree(headers / name, work / "include" / name, dirs_exist_ok=True)
    shutil.copy(library, work)
    (work / "TBBConfig.cmake").write_text(
        "if(NOT TARGET TBB::tbb)\n"
        "  add_library(TBB::tbb SHARED IMPORTED)\n"
        f'  set_target_properties(TBB::tbb PROPERTIES IMPORTED_LOCATION "${{CMAKE_CURRENT_LIST_DIR}}/{library.name}"\n'
        '                        INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/include")\n'
        "endif()\n"
    )


def tools() -> Definitions:
    """The CMake variables that ITK's tree and ours must agree on."""
    launchers = {f"CMAKE_{language}_COMPILER_LAUNCHER": "ccache" for language in ("C", "CXX", "CUDA")}
    return (launchers if shutil.which("ccache") else {}) | {
        "Python3_EXECUTABLE": sys.executable,
        "ITK_USE_SYSTEM_CASTXML": "ON",
        "CASTXML_EXECUTABLE": program("castxml"),
        "ITK_USE_SYSTEM_SWIG": "ON",
        "SWIG_EXECUTABLE": str(file_of("swig", "data/bin/swig")),
    }


def require_platform() -> None:
    library, version = platform.libc_ver()
    glibc = tuple(int(part) for part in version.split(".")) if library == "glibc" else ()
    # ITK's wheels for an older glibc have another std::string.
    if platform.machine() != "x86_64" or glibc < (2, 28):
        raise RuntimeError("the wheel is for Linux on x86-64, with glibc 2.28 or later")


@contextmanager
def prepared() -> Iterator[Definitions]:
    """Gives the CMake variables of the wheel's build."""
    require_platform()
    os.environ["SWIG_LIB"] = str(file_of("swig", "swig.swg").parent)
    library = file_of("itk-core", "libtbb*")
    with work_folder("tbb", (), library.name) as tbb:
        once(describe_tbb, tbb, library)
    with itk_tree.prepared(WRAPPING | {"TBB_DIR": str(tbb)}, tools(), INTERFACES) as definitions:
        yield tools() | definitions
