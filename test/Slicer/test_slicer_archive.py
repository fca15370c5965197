# SPDX-License-Identifier: Apache-2.0
"""The folder as a user unpacks it."""

import os
import subprocess

from slicer_host import FOLDER, MODULES


def test_the_folder_holds_only_modules():
    assert sorted(path.name for path in FOLDER.iterdir() if os.access(path, os.X_OK)) == MODULES


def test_the_archive_needs_nothing_but_the_c_library(environment):
    listing = subprocess.check_output(
        ["ldd", FOLDER.parent / "bin/itk-optics-slicer"],
        env=environment | {"LD_LIBRARY_PATH": str(FOLDER.parent / "lib")},
        text=True,
    )
    outside = {
        line.split()[0].split(".so")[0]
        for line in listing.splitlines()
        if "=>" in line and str(FOLDER.parent) not in line
    }
    assert outside <= {"libc", "libdl", "libm", "libmvec", "libpthread", "libresolv", "librt", "libutil"}
