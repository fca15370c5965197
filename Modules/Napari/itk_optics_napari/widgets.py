# SPDX-License-Identifier: Apache-2.0
"""The classes that napari.yaml names, each made when it is asked for: ``double_star``, say, or ``simulate_dish``."""

import re
from typing import Any

from ._commands import workflows
from ._widget import WorkflowWidget


def __getattr__(name: str) -> type[WorkflowWidget]:
    commands = {} if name.startswith("_") else {re.sub("[- ]", "_", key): one for key, one in workflows().items()}
    if name not in commands:
        raise AttributeError(f"itk-optics has no workflow {name}")

    class Widget(WorkflowWidget):
        def __init__(self, napari_viewer: Any):
            super().__init__(commands[name], napari_viewer)

    return Widget
