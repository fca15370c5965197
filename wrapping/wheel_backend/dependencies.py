# SPDX-License-Identifier: Apache-2.0
"""Builds what the wheel is built against, once, in a cache folder.

ITK's wheels hold no headers, libraries or SWIG interfaces, so those come from a build tree of the same version. FFTW,
CFITSIO and libtiff are built as static libraries, without the network code that a system's CFITSIO would bring along.
The libtiff that comes with ITK is too old to report errors file by file.
"""

import fcntl
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from . import sources

ITK_FORMATS = ["ITKIOMeta", "ITKIONIFTI", "ITKIONRRD"]
ITK_MODULES = ["ITKBridgeNumPy", "ITKIOImageBase", "ITKMetricsv4", "ITKTBB", *ITK_FORMATS]
ITK_MODULES += ["ITKConnectedComponents", "ITKExpat", "ITKGDCM", "ITKPNG"]
ITK_LIBRARIES = ["ITKCommon", "ITKIOImageBase", "ITKOptimizersv4", "ITKSmoothing", "ITKTransform", "zlib", *ITK_FORMATS]
ITK_LIBRARIES += ["ITKEXPAT", "gdcmMSFF", "itkpng"]
ITK_LICENCES = {
    "Expat": "Expat/src/expat/COPYING",
    "GDCM": "GDCM/src/gdcm/Copyright.txt",
    "MetaIO": "MetaIO/src/MetaIO/License.txt",
    "NIFTI": "NIFTI/src/nifti/LICENSE",
    "NrrdIO": "NrrdIO/src/NrrdIO/000-README.txt",
    "PNG": "PNG/src/itkpng/LICENSE",
}
ITK_INTERFACES = ["ITKCommonSwig", "ITKIOImageBaseSwig", "ITKPyBaseSwig"]
ITK_OPTIONS = {
    "CMAKE_BUILD_TYPE": "Release",
    "CMAKE_CXX_FLAGS_RELEASE": "-O2 -DNDEBUG",
    "BUILD_EXAMPLES": "OFF",
    # Only a static ITK takes the modification time and the factories from the one in ITK's wheel.
    "BUILD_SHARED_LIBS": "OFF",
    "BUILD_TESTING": "OFF",
    "ITK_BUILD_DEFAULT_MODULES": "OFF",
    "ITK_FORBID_DOWNLOADS": "ON",
    "ITK_LEGACY_SILENT": "ON",
    "ITKGroup_Core": "OFF",
    "ITK_WRAP_PYTHON": "ON",
    "ITK_WRAP_DOC": "OFF",
    "ITK_WRAP_IMAGE_DIMS": "2;3",
    **{f"ITK_WRAP_{pixel}": "ON" for pixel in ("unsigned_short", "double", "complex_double")},
    **{f"ITK_WRAP_{pixel}": "OFF" for pixel in ("rgb_unsigned_char", "rgba_unsigned_char")},
    **{f"Module_{module}": "ON" for module in ITK_MODULES},
}


def run(*command: str | Path, folder: Path | None = None) -> None:
    subprocess.run(command, cwd=folder, check=True)


def jobs() -> str:
    return os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise RuntimeError(f"building the wheel needs {name}, which is not on the path")
    return path


def file_of(distribution: str, pattern: str) -> Path:
    return next(
        Path(str(file.locate())).resolve() for file in metadata.files(distribution) or [] if file.match(pattern)
    )


@contextmanager
def scratch_copy(source: sources.Source, work: Path, *licences: str) -> Iterator[Path]:
    """A folder to build in. It also installs the licences."""
    origin = sources.obtain(source, work.parent)
    folder = work / source.name
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(origin, folder)
    yield folder
    (work / "licenses").mkdir(exist_ok=True)
    texts = (min(origin.rglob(name), key=lambda path: len(path.parts)).read_bytes() for name in licences)
    (work / "licenses" / f"{source.name}.txt").write_bytes(b"\n".join(texts))
    shutil.rmtree(folder)


def make(source: sources.Source, work: Path, licence: str, *options: str) -> None:
    """Installs a static library that has a configure script."""
    common = [
        f"--prefix={work}",
        f"--libdir={work}/lib",
        "--disable-shared",
        "--with-pic",
        "--quiet",
        "--disable-option-checking",
    ]
    with scratch_copy(source, work, licence) as folder:
        run("./configure", *common, *options, folder=folder)
        run("make", "--silent", "LIBTOOLFLAGS=--silent", f"--jobs={jobs()}", "install", folder=folder)


def make_with_cmake(folder: Path, work: Path, options: dict[str, str]) -> None:
    common = {
        "BUILD_SHARED_LIBS": "OFF",
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_INSTALL_LIBDIR": str(work / "lib"),
        "CMAKE_INSTALL_MESSAGE": "NEVER",
        "CMAKE_INSTALL_PREFIX": str(work),
        "CMAKE_POSITION_INDEPENDENT_CODE": "ON",
        "CMAKE_PREFIX_PATH": str(work),
    }
    definitions = [f"-D{name}={value}" for name, value in (common | options).items()]
    run("cmake", "-S", folder, "-B", folder / "tree", "-G", "Ninja", "--log-level=WARNING", "-Wno-dev", *definitions)
    run("cmake", "--build", folder / "tree", "--parallel", jobs(), "--target", "install")


def build_fftw(work: Path) -> None:
    vectors = ["--enable-sse2", "--enable-avx"]  # chosen at run time
    make(sources.FFTW, work, "COPYING", "--enable-float", "--enable-threads", "--disable-fortran", *vectors)


def build_cfitsio(work: Path) -> None:
    make(sources.CFITSIO, work, "License.txt", "--disable-curl", "--enable-reentrant")


def build_tiff(work: Path) -> None:
    """With Deflate, JPEG and Zstandard beside the codecs that it has itself."""
    with scratch_copy(sources.ZSTD, work, "LICENSE") as folder:
        settings = [f"PREFIX={work}", f"LIBDIR={work}/lib", "CFLAGS=-O2 -fPIC", "ZSTD_LEGACY_SUPPORT=0"]
        run(
            "make",
            "--silent",
            f"--jobs={jobs()}",
            *settings,
            "install-static",
            "install-includes",
            folder=folder / "lib",
        )
    with scratch_copy(sources.JPEG, work, "LICENSE.md", "README.ijg") as folder:
        make_with_cmake(folder, work, dict.fromkeys(("ENABLE_SHARED", "WITH_TURBOJPEG", "WITH_TESTS"), "OFF"))
    with scratch_copy(sources.TIFF, work, "LICENSE.md") as folder:
        parts = ("tiff-tools", "tiff-tests", "tiff-contrib", "tiff-docs", "tiff-cxx")
        codecs = ("jbig", "jpeg12", "lerc", "libdeflate", "lzma", "webp")
        make_with_cmake(folder, work, dict.fromkeys((*parts, *codecs), "OFF"))


def describe_tbb(work: Path) -> None:
    """A CMake package for the TBB in ITK's wheel, so that a process has one pool of threads."""
    library = file_of("itk-core", "libtbb*")
    headers = file_of("tbb-devel", "include/tbb/tbb.h").parents[1]
    for name in ("tbb", "oneapi"):
        shutil.copytree(headers / name, work / "tbb" / "include" / name, dirs_exist_ok=True)
    shutil.copy(library, work / "tbb")
    (work / "tbb" / "TBBConfig.cmake").write_text(
        "if(NOT TARGET TBB::tbb)\n"
        "  add_library(TBB::tbb SHARED IMPORTED)\n"
        f'  set_target_properties(TBB::tbb PROPERTIES IMPORTED_LOCATION "${{CMAKE_CURRENT_LIST_DIR}}/{library.name}"\n'
        '                        INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}/include")\n'
        "endif()\n"
    )


def tools() -> dict[str, str]:
    """The CMake variables that ITK's tree and ours must agree on."""
    launchers = {f"CMAKE_{language}_COMPILER_LAUNCHER": "ccache" for language in ("C", "CXX", "CUDA")}
    return (launchers if shutil.which("ccache") else {}) | {
        "Python3_EXECUTABLE": sys.executable,
        "ITK_USE_SYSTEM_CASTXML": "ON",
        "CASTXML_EXECUTABLE": program("castxml"),
        "ITK_USE_SYSTEM_SWIG": "ON",
        "SWIG_EXECUTABLE": str(file_of("swig", "data/bin/swig")),
    }


def build_itk(work: Path) -> None:
    source = sources.obtain(sources.ITK, work.parent)
    tree = work / "itk"
    options = ITK_OPTIONS | tools() | {"TBB_DIR": str(work / "tbb")}
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    run("cmake", "--fresh", "-S", source, "-B", tree, "-G", "Ninja", "--log-level=WARNING", "-Wno-dev", *definitions)
    run("cmake", "--build", tree, "--parallel", jobs(), "--target", *ITK_LIBRARIES, *ITK_INTERFACES)


def collect_licences(work: Path) -> None:
    """Of ITK, and of the libraries for file formats that come with it."""
    source = sources.obtain(sources.ITK, work.parent)
    for name in ("LICENSE", "NOTICE"):
        shutil.copy(source / name, work / "licenses" / f"ITK-{name}.txt")
    for name, path in ITK_LICENCES.items():
        shutil.copy(source / "Modules" / "ThirdParty" / path, work / "licenses" / f"{name}.txt")


def require_platform() -> None:
    library, version = platform.libc_ver()
    glibc = tuple(int(part) for part in version.split(".")) if library == "glibc" else ()
    # ITK's wheels for an older glibc have another std::string.
    if platform.machine() != "x86_64" or glibc < (2, 28):
        raise RuntimeError("the wheel is for Linux on x86-64, with glibc 2.28 or later")


def work_folder() -> Path:
    """It is named after all that its contents depend on."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    compiler = subprocess.check_output([program(os.environ.get("CXX", "c++")), "--version"])
    origins = [(source, sources.named_folder(source)) for source in sources.COMPILED]
    recipe = (ITK_OPTIONS, ITK_LIBRARIES, ITK_INTERFACES, origins, compiler, file_of("itk-core", "libtbb*").name)
    name = "wheel-" + hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]
    return Path(os.environ.get("ITKOPTICS_CACHE") or caches / "itkoptics").absolute() / name


@contextmanager
def prepared() -> Iterator[dict[str, str]]:
    """Gives the CMake variables of our build. That build writes into ITK's tree, so others wait until it is over."""
    require_platform()
    os.environ["SWIG_LIB"] = str(file_of("swig", "swig.swg").parent)
    work = work_folder()
    work.mkdir(parents=True, exist_ok=True)
    with (work / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        steps: list[Callable[[Path], None]] = [describe_tbb, build_fftw, build_cfitsio, build_tiff, build_itk]
        for step in [*steps, collect_licences]:
            mark = work / f"{step.__name__}.done"
            if not mark.exists():
                step(work)
                mark.touch()
        json = sources.obtain(sources.JSON, work.parent)
        shutil.copy(json / "LICENSE.MIT", work / "licenses" / "nlohmann-json.txt")
        yield tools() | {
            "ITK_DIR": str(work / "itk"),
            "ITKOptics_BUNDLED_LICENSES": str(work / "licenses"),
            "FFTW_INCLUDE_DIR": str(work / "include"),
            "FFTWF_LIBRARY": str(work / "lib" / "libfftw3f.a"),
            "FFTWF_THREADS_LIBRARY": str(work / "lib" / "libfftw3f_threads.a"),
            "CFITSIO_INCLUDE_DIR": str(work / "include"),
            "CFITSIO_LIBRARY": str(work / "lib" / "libcfitsio.a"),
            "JSON_INCLUDE_DIR": str(json / "single_include"),
            "JPEG_INCLUDE_DIR": str(work / "include"),
            "JPEG_LIBRARY": str(work / "lib" / "libjpeg.a"),
            "TIFF_INCLUDE_DIR": str(work / "include"),
            "TIFF_LIBRARY": str(work / "lib" / "libtiff.a"),
            "ITKOptics_TIFF_CODECS": f"{work / 'lib' / 'libzstd.a'};z",
        }
