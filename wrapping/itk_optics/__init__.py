# SPDX-License-Identifier: Apache-2.0
"""What goes with ITKOptics' filters, which are themselves in ``itk``: ``itk.FresnelPropagationImageFilter``, say.

Lengths are in millimetres and angles in radians; ``itk.OpticsUnits`` has the factors.
"""

from ._arrays import device_image_from_array
from ._files import Frames, imread, imwrite, read_lens
from ._prescription import lens_from_prescription

__all__ = ["Frames", "device_image_from_array", "imread", "imwrite", "lens_from_prescription", "read_lens"]
