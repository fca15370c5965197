# SPDX-License-Identifier: Apache-2.0
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("ITKOPTICS_DATA"):
        pytest.skip("ITKOPTICS_DATA is not set")
    return Path(os.environ["ITKOPTICS_DATA"])


@pytest.fixture(scope="session")
def without_gpu():
    """Call it with the reason."""
    return pytest.fail if os.environ.get("ITKOPTICS_REQUIRE_GPU") else pytest.skip
