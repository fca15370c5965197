// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRasterImage_h
#define itkOpticsRasterImage_h

#include "IO/Image/Raster.h"
#include "itkFITSImageIO.h"
#include "itkImage.h"
#include "itkMetaDataObject.h"
#include "itkOpticsPixelContainer.h"

namespace itk::optics::io
{
/** Gives an image the raster's size, geometry and header cards. */
inline void
PlaceOnGridOf(const Raster & raster, ImageBase<3> & image)
{
  ImageBase<3>::DirectionType direction;
  for (unsigned int i = 0; i < 9; ++i)
  {
    direction(i % 3, i / 3) = raster.placement.axes[i / 3][i % 3];
  }
  image.SetRegions(Size<3>{ raster.size[0], raster.size[1], raster.size[2] });
  image.SetSpacing(raster.placement.spacing.data());
  image.SetOrigin(raster.placement.origin.data());
  image.SetDirection(direction);
  if (!raster.fitsCards.empty())
  {
    EncapsulateMetaData(image.GetMetaDataDictionary(), FITSImageIO::CardsKey, raster.fitsCards);
  }
  AddNotes(raster.notes, image.GetMetaDataDictionary());
}

/** Such an image, as yet without pixels. */
template <typename TPixel>
typename Image<TPixel, 3>::Pointer
ImageOnGridOf(const Raster & raster)
{
  auto image = Image<TPixel, 3>::New();
  PlaceOnGridOf(raster, *image);
  return image;
}
} // namespace itk::optics::io

#endif
