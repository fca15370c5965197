# SPDX-License-Identifier: Apache-2.0
"""ITK runs this file when it is imported."""

from itk_optics._complex import teach_itk

teach_itk()
