// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSpectrumMix_h
#define itkOpticsSpectrumMix_h

#include "Camera/detail/ColourSteps.h"
#include "Camera/detail/Convolution.h"

namespace itk::optics
{
/** Three weighted sums of the bands' spectra, each times its OTF. It is a step over (row, kx). */
struct SpectrumMix
{
  const Complex *    spectra; ///< as Convolution leaves them
  int                bands;
  std::array<int, 2> length;
  Transfer           transfer;
  const Colour *     weights;
  Complex *          sums;

  ITK_OPTICS_POINTWISE int
  Area() const
  {
    return (length[0] / 2 + 1) * length[1];
  }

  ITK_OPTICS_POINTWISE void
  operator()(const Pixel & bin) const
  {
    const int              row = bin.position[0];
    const int              kx = bin.position[1];
    const float            frequency = transfer.Frequency(kx, 2 * row > length[1] ? length[1] - row : row);
    std::array<Complex, 3> sum{};
    const auto             addAll = [&](const auto & otfOf) {
      ITK_OPTICS_UNROLL
      for (int band = 0; band < bands; ++band)
      {
        if (transfer.Passes(band, frequency))
        {
          const Complex value = spectra[static_cast<std::ptrdiff_t>(band) * Area() + bin.at] * otfOf(band);
          for (int i = 0; i < 3; ++i)
          {
            sum[i] = sum[i] + value * weights[band][i];
          }
        }
      }
    };
    const PolarOtf & pupil = transfer.pupil;
    if (pupil.values && pupil.angles == 0 && !transfer.table)
    {
      addAll([&](int band) { return pupil.Radial(pupil.Band(band), pupil.Density(band) * frequency); });
    }
    else
    {
      addAll([&](int band) { return transfer.At(band, kx, row, length[1]); });
    }
    for (int i = 0; i < 3; ++i)
    {
      sums[i * Area() + bin.at] = sum[i];
    }
  }
};
} // namespace itk::optics

#endif
