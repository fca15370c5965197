// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBlurModel_h
#define itkOpticsBlurModel_h

#include "Camera/detail/Convolution.h"
#include "Camera/detail/Spectra.h"
#include "Core/detail/Host.h"

namespace itk::optics
{
/** A blur that is the same all over the image: samples, a Gaussian and a pillbox in a row. Lengths are in millimetres.
 */
struct BlurModel
{
  enum class Kind : std::uint8_t
  {
    None,
    Psf,
    Otf
  };

  std::array<double, 2> gaussian{}; ///< the standard deviations along x and y
  double                pillbox{};  ///< the diameter
  Kind                  kind{};     ///< of the samples

  /** Slices of float or Complex on the host, with their spacing and the sample at zero. */
  const void *          samples{};
  std::array<int, 2>    sides{};
  std::array<double, 2> spacing{};
  std::array<double, 2> centre{};
  std::vector<Blend>    blends;  ///< of the slices, for each band; empty if one serves all
  std::uint64_t         stamp{}; ///< changes with the samples

  /** Throws an Error unless each is positive or zero, and suits the samples. */
  void
  SetFormulas(const std::array<double, 2> & sigmas, double diameter);

  bool
  HasFormula() const
  {
    return gaussian[0] > 0 || gaussian[1] > 0 || pillbox > 0;
  }

  bool
  IsEmpty() const
  {
    return kind == Kind::None && !HasFormula();
  }

  /** How far its light goes. */
  std::array<double, 2>
  Reach() const;

  bool
  operator==(const BlurModel & other) const;
};

/** A model's OTF at the frequencies of a transform, as Transfer reads it.
 *
 * An OTF varies no faster than its PSF is wide. So it is computed exactly at eight times that rate, and interpolated by
 * polynomials of degree 7, which is right to 1e-6. The OTF of a sampled PSF ends at half the sampling rate. One that is
 * given as a table is interpolated linearly, and is zero outside it. */
class TransferTable
{
public:
  TransferTable(const BlurModel & model, const std::array<int, 2> & length, const std::array<double, 2> & pitch);

  /** Along y. */
  int
  Nodes() const
  {
    return m_Axes[1].nodes;
  }

  const std::vector<Interpolant> &
  Interpolants() const
  {
    return m_Axes[1].interpolants;
  }

  std::size_t
  ValuesPerBand() const
  {
    return m_Axes[0].interpolants.size() * Nodes();
  }

  std::vector<Complex>
  Values(const Host & host, int firstBand, int count) const;

private:
  struct Axis
  {
    double                   firstFrequency{};
    double                   step{};
    int                      nodes{};
    std::vector<Interpolant> interpolants;
  };

  Axis
  MakeAxis(int axis, int length, double pitch) const;

  /** The nodes of one band, with y varying fastest. */
  std::vector<Complex>
  NodesOfPsf(const Host & host, const Blend & blend) const;

  std::vector<Complex>
  NodesOfOtf(const Blend & blend) const;

  void
  ApplyFormulas(const Host & host, std::vector<Complex> & nodes) const;

  const BlurModel &   m_Model;
  std::array<Axis, 2> m_Axes;
};
} // namespace itk::optics

#endif
