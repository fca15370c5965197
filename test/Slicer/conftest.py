# SPDX-License-Identifier: Apache-2.0
from functools import partial

import pytest
from slicer_host import FOLDER, Host, compile_shim, run_checked


@pytest.fixture(scope="session")
def environment(tmp_path_factory):
    """In the place of Slicer's own libraries, broken ones with the names of all of ours."""
    folder = tmp_path_factory.mktemp("slicer-libraries")
    for library in (FOLDER.parent / "lib").iterdir():
        (folder / library.name).write_text("not a library")
    return {"PATH": "/usr/bin:/bin", "LD_LIBRARY_PATH": str(folder), "ITK_AUTOLOAD_PATH": ""}


@pytest.fixture(scope="session")
def shim(tmp_path_factory):
    return compile_shim(tmp_path_factory.mktemp("shim"))


@pytest.fixture
def host(tmp_path, shim, environment):
    host = Host(tmp_path, shim, environment)
    yield host
    host.close()


@pytest.fixture
def run(host):
    return partial(run_checked, host)
