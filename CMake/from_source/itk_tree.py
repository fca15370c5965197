# SPDX-License-Identifier: Apache-2.0
"""A build tree of the part of ITK that is needed, and matio, which takes its HDF5 from there."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from . import libraries, sources
from .steps import Definitions, build_with_cmake, install_with_cmake, once, scratch_copy, work_folder

FORMATS = ["ITKIOMeta", "ITKIONIFTI", "ITKIONRRD"]
FORMATS += ["ITKIOTransformHDF5", "ITKIOTransformInsightLegacy", "ITKIOTransformMatlab"]
MODULES = ["ITKConnectedComponents", "ITKExpat", "ITKGDCM", "ITKIOImageBase", "ITKMetricsv4", "ITKPNG", *FORMATS]
LIBRARIES = ["ITKCommon", "ITKIOImageBase", "ITKOptimizersv4", "ITKSmoothing", "ITKTransform", *FORMATS]
LIBRARIES += ["ITKEXPAT", "gdcmMSFF", "itkpng", "zlib"]
LICENCES = {
    "Expat": "Expat/src/expat/COPYING",
    "GDCM": "GDCM/src/gdcm/Copyright.txt",
    "HDF5": "HDF5/src/itkhdf5/COPYING",
    "MetaIO": "MetaIO/src/MetaIO/License.txt",
    "NIFTI": "NIFTI/src/nifti/LICENSE",
    "NrrdIO": "NrrdIO/src/NrrdIO/000-README.txt",
    "PNG": "PNG/src/itkpng/LICENSE",
}
OPTIONS = {
    "CMAKE_CXX_FLAGS_RELEASE": "-O2 -DNDEBUG",
    "BUILD_EXAMPLES": "OFF",
    "BUILD_TESTING": "OFF",
    "ITK_BUILD_DEFAULT_MODULES": "OFF",
    "ITK_FORBID_DOWNLOADS": "ON",
    "ITK_LEGACY_SILENT": "ON",
    "ITKGroup_Core": "OFF",
    **{f"Module_{module}": "ON" for module in MODULES},
}


def build_itk(work: Path, options: Definitions, targets: Sequence[str]) -> None:
    source = sources.obtain(sources.ITK, work.parent)
    shutil.rmtree(work / "itk", ignore_errors=True)  # an interrupted build names tools that pip has removed
    build_with_cmake(source, work / "itk", OPTIONS | options, *LIBRARIES, *targets)
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(source / name, work / "licenses" / f"ITK-{name}.txt")
    for name, path in LICENCES.items():
        shutil.copy(source / "Modules" / "ThirdParty" / path, work / "licenses" / f"{name}.txt")


def third_party(work: Path, folder: str, *archives: str) -> tuple[str, str]:
    """The header folders and the archives of a library that comes with ITK, as CMake's lists."""
    roots = (sources.obtain(sources.ITK, work.parent), work / "itk")
    found = (min((work / "itk" / "lib").glob(f"lib{name}[-.]*a"), key=lambda path: len(path.name)) for name in archives)
    return ";".join(str(root / "Modules" / "ThirdParty" / folder) for root in roots), ";".join(map(str, found))


def hdf5(work: Path) -> tuple[str, str]:
    return third_party(work, "HDF5/src/itkhdf5/src", "itkhdf5", "itkzlib")


def build_matio(work: Path, prefix: Path) -> None:
    options = {
        "CMAKE_DISABLE_FIND_PACKAGE_HDF5": "ON",
        "CMAKE_PREFIX_PATH": str(prefix),
        "HDF5_FOUND": "ON",
        "HDF5_VERSION": "1.12",
        "MATIO_BUILD_TESTING": "OFF",
        "MATIO_SHARED": "OFF",
    }
    options["HDF5_INCLUDE_DIRS"], options["HDF5_LIBRARIES"] = hdf5(work)
    options["HDF5_LIBRARIES"] += ";dl"  # a library of its own before glibc 2.34
    with scratch_copy(sources.MATIO, work, "COPYING") as folder:
        install_with_cmake(folder, work, options)


@contextmanager
def prepared(
    options: Definitions | None = None, tools: Definitions | None = None, targets: Sequence[str] = ()
) -> Iterator[Definitions]:
    """Gives the CMake variables that name every library. The arguments add to ITK's build; `tools` are those of its
    options that do not change the result. A module's build writes into ITK's tree, so others wait until it is over."""
    prefix, definitions = libraries.prepare()
    with work_folder("itk", (sources.ITK, sources.MATIO), prefix, OPTIONS, LIBRARIES, options, targets) as work:
        once(build_itk, work, (options or {}) | (tools or {}), targets)
        once(build_matio, work, prefix)
        definitions["HDF5_INCLUDE_FOLDER"], definitions["HDF5_C_LIBRARY_FILE"] = hdf5(work)
        definitions["EXPAT_INCLUDE_DIR"], definitions["EXPAT_LIBRARY"] = third_party(
            work, "Expat/src/expat", "ITKEXPAT"
        )
        yield definitions | {
            "ITK_DIR": str(work / "itk"),
            "ITKOptics_BUNDLED_LICENSES": f"{prefix}/licenses/;{work}/licenses/",
            "MATIO_INCLUDE_DIR": str(work / "include"),
            "MATIO_LIBRARY": f"{work}/lib/libmatio.a;{definitions['HDF5_C_LIBRARY_FILE']};{prefix}/lib/libz.a",
        }
