# SPDX-License-Identifier: Apache-2.0
"""``python -m itk_optics`` is ``itk-optics``, where the environment's commands are not on the path."""

from itk_optics_command import main

main()
