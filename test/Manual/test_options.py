# SPDX-License-Identifier: Apache-2.0
import subprocess
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_list_of_options_is_that_of_the_program():
    description = subprocess.check_output(["itk-optics", "--describe"])
    page = subprocess.check_output([sys.executable, DOCS / "site/options.py"], input=description)
    assert page == (DOCS / "options.md").read_bytes(), "docs/site/options.py says how to write it anew"
