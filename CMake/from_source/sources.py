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
TIFF = Source(
    "TIFF",
    "4",
    Archive(
        "https://download.osgeo.org/libtiff/tiff-4.7.2.tar.gz",
        "672bd7d10aee4606171afb864f3570b83340f6a33e2c186dc0512f7145ffdf6a",
    ),
    [
        Archive(
            "pool/main/t/tiff/tiff_4.7.2.orig.tar.bz2",
            "c5086d8f7c5ba51ca98241f24a8bd1cb66218c399077aeccbf6a236cf3152acc",
        ),
        Archive(
            "pool/main/t/tiff/tiff_4.7.0.orig.tar.bz2",
            "2b8b5c4e79cb2a4651796602e45d6179b7f18bc283feab417b8e881ef7e81862",
        ),
    ],
)
JPEG = Source(
    "JPEG",
    "turbo",
    Archive(
        "https://github.com/libjpeg-turbo/libjpeg-turbo/archive/3.2.0.tar.gz",
        "980dd81f425082aa6d7c9e47fef27554ce7a9ffc8e2f6e863b97d263c5c50858",
    ),
    [
        Archive(
            "pool/main/libj/libjpeg-turbo/libjpeg-turbo_3.1.3.orig.tar.gz",
            "3a13a5ba767dc8264bc40b185e41368a80d5d5f945944d1dbaa4b2fb0099f4e5",
        ),
        Archive(
            "pool/main/libj/libjpeg-turbo/libjpeg-turbo_2.1.5.orig.tar.gz",
            "254f3642b04e309fee775123133c6464181addc150499561020312ec61c1bf7c",
        ),
    ],
)
ZSTD = Source(
    "ZSTD",
    "1.5.7",
    Archive(
        "https://github.com/facebook/zstd/archive/v1.5.7.tar.gz",
        "37d7284556b20954e56e1ca85b80226768902e2edabd3b649e9e72c0c9012ee3",
    ),
    [
        Archive(
            "pool/main/libz/libzstd/libzstd_1.5.7+dfsg.orig.tar.xz",
            "0c092ef267edce57ba7f3f2645c861f72eaf5e76273c6c3632869423464b90a5",
        )
    ],
)
_JSON_SHA256 = "0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406"
JSON = Source(
    "JSON",
    "3.11.3",
    Archive("https://github.com/nlohmann/json/archive/v3.11.3.tar.gz", _JSON_SHA256),
    [Archive("pool/main/n/nlohmann-json3/nlohmann-json3_3.11.3.orig.tar.gz", _JSON_SHA256)],
)
ZLIB = Source(
    "ZLIB",
    "1.3.1",
    Archive(
        "https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz",
        "9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23",
    ),
    [
        Archive(
            "pool/main/z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz",
            "60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb",
        )
    ],
)
_MATIO_SHA256 = "9da698934a21569af058e6348564666f45029e6c2b0878ca0d8f9609bf77b8d8"
MATIO = Source(
    "MATIO",
    "1.5.28",
    Archive("https://downloads.sourceforge.net/project/matio/matio/1.5.28/matio-1.5.28.tar.gz", _MATIO_SHA256),
    [Archive("pool/main/libm/libmatio/libmatio_1.5.28.orig.tar.gz", _MATIO_SHA256)],
)
GOOGLETEST = Source(
    "GOOGLETEST",
    "1.16.0",
    Archive(
        "https://github.com/google/googletest/archive/v1.16.0.tar.gz",
        "78c676fc63881529bf97bf9d45948d905a66833fbfa5318ea2cd7478cb98f399",
    ),
    [
        Archive(
            "pool/main/g/googletest/googletest_1.16.0.orig.tar.gz",
            "2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01",
        )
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
        with urllib.request.urlopen(archive.address, timeout=60) as response, packed.open("wb") as file:
            shutil.copyfileobj(response, file)
        if hashlib.sha256(packed.read_bytes()).hexdigest() != archive.sha256:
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
    if not Path(name).is_absolute() or not any(Path(name, file).is_file() for file in ("CMakeLists.txt", "Makefile")):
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
