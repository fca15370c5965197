// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHolograms_h
#define itkOpticsHolograms_h

#include "Support/Fields.h"

/** Simple objects and their holograms. */
namespace itk::optics::test
{
/** In pixels from the centre pixel. */
struct Disc
{
  double x;
  double y;
  double radius;
};

/** `inside` within the discs and 1 around them. */
Field::Pointer
DiscObject(Size<2> size, const std::vector<Disc> & discs, Wide inside);

/** By the angular spectrum, on the CPU. */
Field::Pointer
Carried(const Field * field, double distance, double sourceDistance = 0);

Frame::Pointer
IntensityOf(const Field * field);

/** A frame on the grid of `like`, from a function of the pixel's index. */
Frame::Pointer
MakeFrame(const ImageBase<2> * like, const std::function<double(const Index<2> &)> & function);

/** Adds Gaussian noise. */
Frame::Pointer
Noisy(const Frame * frame, double deviation);
} // namespace itk::optics::test

#endif
