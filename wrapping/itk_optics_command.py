# SPDX-License-Identifier: Apache-2.0
"""The command ``itk-optics``. It stands outside the package, whose import takes longer than many a job."""

import os
import signal
import sys


def main() -> None:
    """Becomes the program, which lies beside its plug-ins."""
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and the program would inherit that
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "itk", "itk-optics")
    os.execv(program, [program, *sys.argv[1:]])
