// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLayers_h
#define itkOpticsLayers_h

#include "Phase/detail/BackgroundSearch.h"
#include "Phase/detail/PolynomialFit.h"
#include "Phase/detail/SampleSums.h"

#include <optional>

namespace itk::optics
{
/** The valid ones of a run of TakeSamples. */
struct PhaseSamples
{
  int                               taken{};
  std::vector<int>                  numbers; ///< among all that were taken, which are the same for every frame
  sampled::PerSample                values;
  std::array<sampled::PerSample, 4> around;

  bool
  AreAll() const
  {
    return static_cast<int>(numbers.size()) == taken;
  }
};

/** Settles a polynomial on a dense layer of samples, and judges whether that can be a background. */
class Layers
{
public:
  using Numbers = std::vector<double>;
  using Matrix = std::vector<Numbers>;

  /** Takes new samples, which must outlive its use, for polynomials up to that order. */
  const Layers &
  Of(const Lattice & lattice, const PhaseSamples & samples, int order, int reach);

  /** All samples fitted alike, for when there are too few to choose from. */
  Background
  Plain(int order) const;

  bool
  HasEnoughFor(int order) const;

  /** Settles from the places where an earlier frame had its background, or with `trims` from the lower ones of them. */
  Background
  Follow(const Background & earlier, bool isDrift, bool trims) const;

  /** With `fromLowest` also from the very lowest samples, which suits a frame whose shape is roughly known. */
  std::vector<Background>
  Starts(int order, const Numbers & shape, double side, bool fromLowest) const;

  /** The width of the layer is that of its empty side. With the `normal` matrix of weights that are about right, it
   * makes none of its own. */
  Background
  Settled(Background layer, bool isDrift, const Numbers & shape = {}, const Matrix * normal = nullptr) const;

  std::size_t
  TermCount() const
  {
    return m_Terms.size();
  }

private:
  using PerSample = sampled::PerSample;

  /** Sums in float32 cannot tell a smaller pivot from none. */
  static constexpr double LeastPivot = 1e-5;

  std::size_t
  TermsUpTo(int order) const;

  void
  Place(const Lattice & lattice, int order);

  /** Of a polynomial, at each sample. */
  PerSample
  Values(const Numbers & coefficients) const;

  /** Towards the objects. */
  PerSample
  Heights(const Background & layer) const;

  double
  Deviation(const Background & layer, const PerSample & weights) const;

  /** Of the first terms, with room for a right side. */
  Matrix
  NormalMatrix(std::size_t terms, const PerSample & weights) const;

  void
  Fit(Background & layer, Matrix normal, const PerSample & weights, PerSample heights) const;

  void
  Fit(Background & layer, const PerSample & weights) const;

  /** Fits to ever fewer of the lowest samples `within` some part, but for the very lowest. */
  void
  Descend(Background & layer, const PerSample & within, const PerSample & shares) const;

  /** How far each sample's highest neighbour rises above it. */
  PerSample
  Rises(const Background & layer) const;

  /** How many times less sure the polynomial is, over the image and in its mean, than if `members` were spread evenly.
   */
  std::pair<double, double>
  Extrapolation(const PerSample & members, std::size_t terms) const;

  /** How far a sample usually departs from its neighbours. */
  double
  Bend() const;

  /** What is rough in a layer, but smooth from pixel to pixel, may be thin objects: if they fade into it, or hardly
   * stand out. */
  bool
  MayHideObjects(const Background & layer, double meanHeight) const;

  void
  Judge(Background & layer, const PerSample & heights, bool isDrift, const Numbers & shape) const;

  Lattice                          m_Lattice;
  int                              m_Order{ -1 };
  int                              m_Reach{}; ///< from a sample to its neighbours
  const PhaseSamples *             m_Samples{};
  std::pair<int, std::vector<int>> m_Placed; ///< how many were taken, and which of them
  std::vector<Powers>              m_Terms;
  std::vector<PerSample>           m_Basis; ///< each term at each sample
  Matrix                           m_OfAll; ///< the normal matrix of all samples
  PerSample                        m_Edges; ///< 1 at the border
  PerSample                        m_Radii; ///< squared

  double m_Rounding{};

  mutable std::optional<double> m_Bend;
};
} // namespace itk::optics

#endif
