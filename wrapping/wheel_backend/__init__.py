# SPDX-License-Identifier: Apache-2.0
"""The PEP 517 back end: scikit-build-core, once it has an ITK build tree and its libraries to build against."""

import os
import shutil
from pathlib import Path

from scikit_build_core import build
from scikit_build_core.build import build_sdist, get_requires_for_build_sdist, prepare_metadata_for_build_wheel

from .wrappers import prepared

__all__ = [
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_wheel",
]

Settings = dict[str, list[str] | str]


def get_requires_for_build_wheel(config_settings: Settings | None = None) -> list[str]:
    """PyPI's CastXML is old, and may not parse a recent compiler's headers. So the system's comes first."""
    return [*build.get_requires_for_build_wheel(config_settings), *([] if shutil.which("castxml") else ["castxml"])]


def build_wheel(
    wheel_directory: str, config_settings: Settings | None = None, metadata_directory: str | None = None
) -> str:
    # pip builds in a new folder every time.
    os.environ.setdefault("CCACHE_BASEDIR", str(Path.cwd()))
    with prepared() as definitions:
        settings: Settings = {f"cmake.define.{name}": value for name, value in definitions.items()}
        return str(build.build_wheel(wheel_directory, settings | (config_settings or {}), metadata_directory))
