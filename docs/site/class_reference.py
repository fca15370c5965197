# SPDX-License-Identifier: Apache-2.0
"""A MkDocs hook that puts Doxygen's class reference under reference/, with its own copy of MathJax."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

MATHJAX = Path(sys.prefix, "lib/mathjax")
SETTINGS = """
@INCLUDE = docs/Doxyfile
MATHJAX_VERSION = MathJax_3
MATHJAX_FORMAT = SVG
MATHJAX_RELPATH = mathjax
"""


def on_files(files: Files, config: MkDocsConfig) -> Files:
    root = Path(config.config_file_path).parent
    with TemporaryDirectory() as folder:
        reference = Path(folder, "reference")
        # The Doxyfile reads both variables.
        environment = os.environ | {"REFERENCE": str(reference), "PWD": str(root)}
        subprocess.run(["doxygen", "-"], input=SETTINGS, text=True, cwd=root, env=environment, check=True)
        (reference / "mathjax/es5").mkdir(parents=True)
        shutil.copy(MATHJAX / "es5/tex-svg.js", reference / "mathjax/es5")
        for path in reference.rglob("*"):
            if path.is_file():
                files.append(File.generated(config, path.relative_to(folder).as_posix(), content=path.read_bytes()))
    return files
