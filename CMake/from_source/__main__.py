# SPDX-License-Identifier: Apache-2.0
"""python3 -m from_source FILE builds the libraries, and writes the file with which `cmake -C FILE` finds them."""

import sys
from pathlib import Path

from . import itk_tree, libraries

with itk_tree.prepared() as definitions:
    definitions |= libraries.prepare_googletest()
    lines = (f'set({name} [=[{value}]=] CACHE STRING "" FORCE)\n' for name, value in definitions.items())
    Path(sys.argv[1]).write_text("".join(lines))
