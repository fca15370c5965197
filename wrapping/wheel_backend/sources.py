# SPDX-License-Identifier: Apache-2.0
"""Gets the source of a library: from a folder that the user names, its makers' release, or Debian's source package."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Archive:
    address: str
    sha256: str


@dataclass(frozen=True)
class Source:
    name: str
    version: str
    release: Archive
    debian: list[Archive]  # their addresses are relative to a mirror

    @property
    def variable(self) -> str:
        return f"ITKOPTICS_{self.name}_SOURCE"


ITK = Source(
    "ITK",
    "5.4.7",
    Archive(
        "https://github.com/InsightSoftwareConsortium/ITK/releases/download/v5.4.7/InsightToolkit-5.4.7.tar.gz",
        "4907033e0e93fb04734df8556b88a670ba630b4f42b52e9f25ed4d084a7ab925",
    ),
    [
        Archive(
            "pool/main/i/insighttoolkit5/insighttoolkit5_5.4.7.orig.tar.xz",
            "339134599f7b7c3cbeed8f5e2a59d0a218ec7e93c5c6a08f347fce73ba85f03c",
        )
    ],
)
_FFTW_SHA256 = "56c932549852cddcfafdab3820b0200c7742675be92179e59e6215b340e26467"
FFTW = Source(
    "FFTW",
    "3.3.10",
    Archive("https://www.fftw.org/fftw-3.3.10.tar.gz", _FFTW_SHA256),
    [Archive("pool/main/f/fftw3/fftw3_3.3.10.orig.tar.gz", _FFTW_SHA256)],
)
CFITSIO = Source(
    "CFITSIO",
    "4",
    Archive(
        "https://heasarc.gsfc.nasa.gov/FTP/software/fitsio/c/cfitsio-4.7.0.tar.gz",
        "ce573bbea8e75b429f8c3d3e86498741ba3dc9628a1530d2f65268397ad059e8",
    ),
    [
        Archive(
            "pool/main/c/cfitsio/cfitsio_4.6.2.orig.tar.gz",
            "66fd078cc0bea896b0d44b120d46d6805421a5361d3a5ad84d9f397b1b5de2cb",
        ),
        Archive(
            "pool/main/c/cfitsio/cfitsio_4.2.0.orig.tar.gz",
            "eba53d1b3f6e345632bb09a7b752ec7ced3d63ec5153a848380f3880c5d61889",
        ),
    ],
)


def debian_mirrors() -> list[str]:
    """Those that apt is set up for."""
    if not shutil.which("apt-get"):
        return []
    listing = subprocess.run(["apt-get", "update", "--print-uris"], capture_output=True, text=True, check=False).stdout
    return list(dict.fromkeys(re.findall(r"^'(\S+/debian)/dists/", listing, re.MULTILINE)))


def archives(source: Source) -> Iterator[Archive]:
    yield source.release
    for mirror in debian_mirrors():
        yield from (Archive(f"{mirror}/{archive.address}", archive.sha256) for archive in source.debian)


def unpack(archive: Archive, folder: Path) -> None:
    """The folder appears whole, or not at all."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        packed, unpacked = Path(scratch, "archive"), Path(scratch, "source")
        with urllib.request.urlopen(archive.address, timeout=60) as response, packed.open("w+b") as file:
            shutil.copyfileobj(response, file)
            file.seek(0)
            if hashlib.file_digest(file, "sha256").hexdigest() != archive.sha256:
                raise OSError("its checksum is wrong")
        unpacked.mkdir()
        options = ["--strip-components=1", "--no-same-owner", "--exclude=.ExternalData"]
        subprocess.run(["tar", "-xf", packed, "-C", unpacked, *options], check=True)
        unpacked.rename(folder)


def named_folder(source: Source) -> Path | None:
    """The user's own copy, if there is one."""
    name = os.environ.get(source.variable)
    if not name:
        return None
    if not Path(name).is_absolute() or not Path(name, "CMakeLists.txt").is_file():
        raise RuntimeError(f"{source.variable} is {name}; it must be the absolute path of {source.name}'s source")
    if source is ITK:
        version_file = Path(name, "CMake", "itkVersion.cmake")
        text = version_file.read_text() if version_file.is_file() else ""
        version = ".".join(re.findall(r'ITK_VERSION_(?:MAJOR|MINOR|PATCH) "(\d+)"', text))
        if version != ITK.version:
            raise RuntimeError(f"{name} holds {'ITK ' + version if version else 'no ITK'}; it must be {ITK.version}")
    return Path(name)


def obtain(source: Source, cache: Path) -> Path:
    """The folder of the source. A download is kept in the cache."""
    folder = named_folder(source) or cache / f"{source.name}-{source.version}"
    if folder.is_dir():
        return folder
    failures = []
    for archive in archives(source):
        print(f"Getting {archive.address}", flush=True)
        try:
            unpack(archive, folder)
            return folder
        except OSError as error:
            failures.append(f"\n  {archive.address}: {error}")
    raise RuntimeError(
        f"cannot get the source of {source.name} {source.version}; unpack it, and set {source.variable} to its folder"
        + "".join(failures)
    )
