// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPhases_h
#define itkOpticsPhases_h

#include "Core/detail/Lattice.h"
#include "itkImage.h"

#include <complex>
#include <functional>

/** Phase images for tests, and measures of an unwrapped one that share no code with the filters. */
namespace itk::optics::test
{
using Phase = Image<float, 3>;
using PhaseField = Image<std::complex<float>, 3>;
using PhaseMask = Image<unsigned char, 3>;
using Formula = std::function<double(int x, int y, int z)>;

template <typename TImage = Phase, typename TFormula>
typename TImage::Pointer
Draw(const Size<3> & size, const TFormula & formula)
{
  auto image = TImage::New();
  image->SetRegions(size);
  image->Allocate();
  auto * pixel = image->GetBufferPointer();
  for (int z = 0; z < static_cast<int>(size[2]); ++z)
  {
    for (int y = 0; y < static_cast<int>(size[1]); ++y)
    {
      for (int x = 0; x < static_cast<int>(size[0]); ++x)
      {
        *pixel++ = static_cast<typename TImage::PixelType>(formula(x, y, z));
      }
    }
  }
  return image;
}

Phase::Pointer
DrawWrapped(const Size<3> & size, const Formula & formula);

/** A normal deviate that depends on the place and the seed alone. */
double
NoiseAt(int x, int y, int z, int seed = 0);

/** A tilted, wavy surface with slopes below 1.2 rad a pixel. */
double
Hills(int x, int y, int z);

std::vector<float>
ValuesOf(const Phase & image);

/** Calls visit(a, b) with the offsets of each pair of neighbours. */
void
ForEachEdge(const Phase & image, const std::function<void(std::size_t, std::size_t)> & visit);

/** Neighbours more than pi + 0.001 apart. */
std::size_t
Jumps(const Phase & image);

/** The greatest distance of a - b from a multiple of 2 pi, where `a` is not NaN. */
double
Incongruence(const Phase & a, const Phase & b);

/** The greatest |a - b|, where `a` is not NaN. */
double
GreatestDifference(const Phase & a, const Phase & b);

/** The share of the pixels of `result`, but for NaN, that are not on its commonest cycle relative to `truth`. */
double
ShareOnWrongCycle(const Phase & result, const Phase & truth);

std::size_t
CountNan(const Phase & image);
} // namespace itk::optics::test

#endif
