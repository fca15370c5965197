# SPDX-License-Identifier: Apache-2.0
"""Folders in the cache, and the build systems that fill them."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from . import sources

Definitions = dict[str, str]


def run(*command: str | Path, folder: Path | None = None) -> None:
    subprocess.run(command, cwd=folder, check=True)


def jobs() -> str:
    return os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0)))


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise RuntimeError(f"the build needs {name}, which is not on the path")
    return path


def ask_compiler(question: str) -> str:
    return subprocess.check_output([program(os.environ.get("CXX", "c++")), question], text=True).strip()


@contextmanager
def work_folder(kind: str, compiled: Sequence[sources.Source], *recipe: object) -> Iterator[Path]:
    """It is named after all that its contents depend on, and others wait for it while it is held."""
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    origins = [(source, sources.named_folder(source)) for source in compiled]
    digest = hashlib.sha256(repr((origins, ask_compiler("--version"), recipe)).encode()).hexdigest()
    work = (Path(os.environ.get("ITKOPTICS_CACHE") or caches / "itkoptics") / f"{kind}-{digest[:10]}").resolve()
    if " " in str(work):
        raise RuntimeError(f"make cannot build in {work}; set ITKOPTICS_CACHE to a folder without spaces")
    (work / "licenses").mkdir(parents=True, exist_ok=True)
    with (work / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield work


def once(step: Callable[..., None], work: Path, *arguments: object) -> None:
    mark = work / f"{step.__name__}.done"
    if not mark.exists():
        step(work, *arguments)
        mark.touch()


@contextmanager
def scratch_copy(source: sources.Source, work: Path, *licences: str) -> Iterator[Path]:
    """A folder to build in. It also installs the licences."""
    origin = sources.obtain(source, work.parent)
    folder = work / source.name
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(origin, folder)
    yield folder
    texts = (min(origin.rglob(name), key=lambda path: len(path.parts)).read_bytes() for name in licences)
    (work / "licenses" / f"{source.name}.txt").write_bytes(b"\n".join(texts))
    shutil.rmtree(folder)


def make(folder: Path, *words: str) -> None:
    run("make", "--silent", "LIBTOOLFLAGS=--silent", f"--jobs={jobs()}", *words, folder=folder)


def install_with_autotools(folder: Path, work: Path, *options: str) -> None:
    places = [f"--prefix={work}", f"--libdir={work}/lib", f"CPPFLAGS=-I{work}/include", f"LDFLAGS=-L{work}/lib"]
    common = ["--disable-shared", "--with-pic", "--quiet", "--disable-option-checking"]
    run("./configure", f"--host={ask_compiler('-dumpmachine')}", *places, *common, *options, folder=folder)
    make(folder, "install")


def build_with_cmake(source: Path, tree: Path, options: Definitions, *targets: str) -> None:
    common = {"BUILD_SHARED_LIBS": "OFF", "CMAKE_BUILD_TYPE": "Release", "CMAKE_POSITION_INDEPENDENT_CODE": "ON"}
    definitions = [f"-D{name}={value}" for name, value in (common | options).items()]
    generator = ["-G", "Ninja"] if shutil.which("ninja") else []
    run("cmake", "-S", source, "-B", tree, *generator, "--log-level=WARNING", "-Wno-dev", *definitions)
    run("cmake", "--build", tree, "--parallel", jobs(), "--target", *targets)


def install_with_cmake(folder: Path, work: Path, options: Definitions) -> None:
    places = {
        "CMAKE_INSTALL_LIBDIR": str(work / "lib"),
        "CMAKE_INSTALL_MESSAGE": "NEVER",
        "CMAKE_INSTALL_PREFIX": str(work),
        "CMAKE_PREFIX_PATH": str(work),
    }
    build_with_cmake(folder, folder / "tree", places | options, "install")
