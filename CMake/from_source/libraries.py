# SPDX-License-Identifier: Apache-2.0
"""The libraries that do not come with ITK.

CFITSIO is built without the network code that a system's would bring along. The libtiff that comes with ITK is too old
to report errors file by file.
"""

import shutil
from pathlib import Path

from . import sources
from .steps import (
    Definitions,
    ask_compiler,
    install_with_autotools,
    install_with_cmake,
    make,
    once,
    run,
    scratch_copy,
    work_folder,
)

COMPILED = (sources.ZLIB, sources.FFTW, sources.CFITSIO, sources.TIFF, sources.JPEG, sources.ZSTD)
# FFTW chooses among these at run time. On ARM it times its plans only if it is told of the cycle counter.
FFTW_PROCESSORS = {
    "x86_64": ["--enable-sse2", "--enable-avx"],
    "aarch64": ["--enable-neon", "--enable-armv8-cntvct-el0"],
}


def build_zlib(work: Path) -> None:
    with scratch_copy(sources.ZLIB, work, "LICENSE") as folder:
        run("env", "CFLAGS=-O3 -fPIC", "./configure", "--static", f"--prefix={work}", folder=folder)
        make(folder, "install")


def build_fftw(work: Path) -> None:
    vectors = FFTW_PROCESSORS.get(ask_compiler("-dumpmachine").partition("-")[0], [])
    with scratch_copy(sources.FFTW, work, "COPYING") as folder:
        install_with_autotools(folder, work, "--enable-float", "--enable-threads", "--disable-fortran", *vectors)


def build_cfitsio(work: Path) -> None:
    with scratch_copy(sources.CFITSIO, work, "License.txt") as folder:
        install_with_autotools(folder, work, "--disable-curl", "--enable-reentrant", "--without-fortran")


def build_tiff(work: Path) -> None:
    """With Deflate, JPEG and Zstandard beside the codecs that it has itself."""
    with scratch_copy(sources.ZSTD, work, "LICENSE") as folder:
        settings = [f"PREFIX={work}", f"LIBDIR={work}/lib", "CFLAGS=-O2 -fPIC", "ZSTD_LEGACY_SUPPORT=0"]
        make(folder / "lib", *settings, "install-static", "install-includes")
    with scratch_copy(sources.JPEG, work, "LICENSE.md", "README.ijg") as folder:
        install_with_cmake(folder, work, dict.fromkeys(("ENABLE_SHARED", "WITH_TURBOJPEG", "WITH_TESTS"), "OFF"))
    with scratch_copy(sources.TIFF, work, "LICENSE.md") as folder:
        parts = ("tiff-tools", "tiff-tests", "tiff-contrib", "tiff-docs", "tiff-cxx")
        codecs = ("jbig", "jpeg12", "lerc", "libdeflate", "lzma", "webp")
        install_with_cmake(folder, work, dict.fromkeys((*parts, *codecs), "OFF"))


def build_googletest(work: Path) -> None:
    with scratch_copy(sources.GOOGLETEST, work, "LICENSE") as folder:
        install_with_cmake(folder, work, {})


def prepare_googletest() -> Definitions:
    with work_folder("googletest", [sources.GOOGLETEST]) as work:
        once(build_googletest, work)
    return {"GTest_DIR": str(work / "lib" / "cmake" / "GTest")}


def prepare() -> tuple[Path, Definitions]:
    """Their prefix, and the CMake variables that name them."""
    with work_folder("libraries", COMPILED, FFTW_PROCESSORS) as work:
        for step in (build_zlib, build_fftw, build_cfitsio, build_tiff):
            once(step, work)
        json = sources.obtain(sources.JSON, work.parent)
        shutil.copy(json / "LICENSE.MIT", work / "licenses" / "nlohmann-json.txt")

    def archives(*names: str) -> str:
        return ";".join(str(work / "lib" / f"lib{name}.a") for name in names)

    return work, {f"{name}_INCLUDE_DIR": str(work / "include") for name in ("CFITSIO", "FFTW", "JPEG", "TIFF")} | {
        "CFITSIO_LIBRARY": archives("cfitsio", "z"),
        "FFTWF_LIBRARY": archives("fftw3f"),
        "FFTWF_THREADS_LIBRARY": archives("fftw3f_threads"),
        "ITKOptics_TIFF_CODECS": archives("zstd", "z"),
        "JPEG_LIBRARY": archives("jpeg"),
        "JSON_INCLUDE_DIR": str(json / "single_include"),
        "TIFF_LIBRARY": archives("tiff"),
    }
