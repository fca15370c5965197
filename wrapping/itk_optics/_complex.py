# SPDX-License-Identifier: Apache-2.0
"""Lets ``itk.array_from_image``, ``itk.image_from_array`` and their kin take complex images.

They look for the image's type among the instances of ``itk.PyBuffer``, which has none for complex pixels.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import array_view, image_view
from ._images import mend_itk


class ComplexBuffer:
    """It has no ``_GetArrayViewFromImage``, from which ``numpy.asarray`` would make pairs of reals."""

    @staticmethod
    def GetArrayViewFromImage(image: Any, keep_axes: bool = False, update: bool = True) -> NDArray[Any] | None:
        if update and image.GetSource():
            image.GetSource().UpdateLargestPossibleRegion()
        if image.GetBufferPointer() is None:
            return None
        return array_view(image).T if keep_axes else array_view(image)

    @staticmethod
    def GetArrayFromImage(image: Any, keep_axes: bool = False, update: bool = True) -> NDArray[Any] | None:
        view = ComplexBuffer.GetArrayViewFromImage(image, keep_axes, update)
        return None if view is None else view.copy(order="K")

    @staticmethod
    def GetImageViewFromArray(array: NDArray[Any], is_vector: bool = False, need_contiguous: bool = True) -> Any:
        if is_vector:
            raise TypeError("there are no images of complex vectors")
        # As for ITK's real images, an array in Fortran order is indexed [x, y].
        return image_view(array.T if np.isfortran(array) else array)

    @staticmethod
    def GetImageFromArray(array: NDArray[Any], is_vector: bool = False) -> Any:
        return ComplexBuffer.GetImageViewFromArray(array.copy(order="A"), is_vector)


def teach_itk() -> None:
    """The instances are added when they are first looked for, so that ``import itk`` still loads nothing."""
    from itk.support.template_class import itkTemplate

    template = itkTemplate("itk::PyBuffer")

    def add_instances() -> None:
        import itk

        for code, part in ("CF", "float"), ("CD", "double"):
            for dimension in 2, 3, 4:
                if (getattr(itk.Image, f"{code}{dimension}"),) not in template.__template__:
                    instance = type(f"itkPyBufferI{code}{dimension}", (ComplexBuffer,), {})
                    template.__add__(f"itk::Image< std::complex< {part} >,{dimension} >", instance)
        mend_itk()

    def after_adding(method: Callable[[], Any]) -> Callable[[], Any]:
        def wrapper() -> Any:
            add_instances()
            return method()

        return wrapper

    template.keys = after_adding(template.keys)
    template._LoadModules = after_adding(template._LoadModules)
