# SPDX-License-Identifier: Apache-2.0
"""What ITK's own classes lack for complex pixels and for the header of a FITS file."""

import functools
import importlib
from typing import Any

from numpy.typing import NDArray

from ._arrays import array_view, dtype_of, image_view

_CARDS = "FITS_Cards"


def _unpickle(pixels: NDArray[Any], start: tuple[int, ...], geometry: dict[str, Any]) -> Any:
    import itk

    image = image_view(pixels)
    mend_itk()
    image.SetRegions(itk.ImageRegion[pixels.ndim](start, pixels.shape[::-1]))
    for key, value in geometry.items():
        image[key] = value
    return image


def _pickle(image: Any) -> tuple[Any, ...]:
    image.Update()
    geometry = {key: image[key] for key in ("origin", "spacing", "direction")}
    return _unpickle, (array_view(image), tuple(image.GetBufferedRegion().GetIndex()), geometry)


def _cards_class() -> Any:
    import itk

    itk.FITSImageIO  # noqa: B018 - loads the wrappers
    return importlib.import_module("itk.itkOpticsFITSPython").itkMetaDataObjectCards


def _teach_cards(dictionary: Any) -> None:
    """ITK ignores a list that is assigned to a key."""
    assign = dictionary.__setitem__

    def __setitem__(self: Any, key: str, value: Any) -> None:
        if key != _CARDS:
            assign(self, key, value)
            return
        if not isinstance(value, list | tuple) or not all(isinstance(card, str) for card in value):
            raise TypeError(f"{_CARDS} is a list of strings, one for each card")
        cards = _cards_class().New()
        cards.SetMetaDataObjectValue(list(value))
        self.Set(key, cards)

    dictionary.__setitem__ = __setitem__


@functools.cache
def mend_itk() -> None:
    """ITK would describe and pickle a complex image as one of pairs of reals."""
    common = importlib.import_module("itk.ITKCommonPython")
    for code in "CF2", "CF3", "CF4", "CD2", "CD3", "CD4":
        kind = getattr(common, f"itkImage{code}")
        kind.shape = property(lambda image: tuple(image.GetLargestPossibleRegion().GetSize())[::-1])
        kind.ndim = property(lambda image: image.GetImageDimension())
        kind.dtype = property(lambda image: dtype_of(image).type)
        kind.__reduce__ = _pickle
    _teach_cards(common.itkMetaDataDictionary)
