// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLayers_h
#define itkOpticsLayers_h

#include "Phase/detail/BackgroundSearch.h"
#include "Phase/detail/PolynomialFit.h"

namespace itk::optics
{
/** Settles a polynomial on a dense layer of samples, and judges whether that can be a background. */
class Layers
{
public:
  using Numbers = std::vector<double>;

  Layers(const Lattice & lattice, const std::vector<Sample> & samples, int order);

  /** All samples fitted alike, for when there are too few to choose from. */
  Background
  Plain(int order) const;

  bool
  HasEnoughFor(int order) const;

  /** Settles from the places where an earlier frame had its background. */
  Background
  Follow(const Background & earlier, bool isDrift) const;

  std::vector<Background>
  Starts(int order, const Numbers & shape, double side, bool isDrift) const;

  /** The width of the layer is that of its empty side. */
  Background
  Settled(Background layer, bool isDrift, const Numbers & shape = {}) const;

  std::size_t
  TermCount() const
  {
    return m_Terms.size();
  }

private:
  std::size_t
  TermsUpTo(int order) const;

  double
  Dot(const Numbers & rows, std::size_t sample, const Numbers & coefficients) const;

  /** Towards the objects. */
  Numbers
  Heights(const Background & layer) const;

  double
  Deviation(const Background & layer, const Numbers & weights) const;

  /** The normal equations for the first terms, with `values` on the right. */
  std::vector<Numbers>
  Equations(std::size_t terms, const Numbers & weights, const Numbers & values) const;

  void
  Fit(Background & layer, const Numbers & weights, const Numbers & heights) const;

  void
  Fit(Background & layer, const Numbers & weights) const;

  /** Fits to ever fewer of the lowest samples `within` some part, but for the very lowest. */
  void
  Descend(Background & layer, const Numbers & within, const Numbers & shares) const;

  /** The greatest height of a sample's neighbours. */
  double
  HighestAround(const Background & layer, std::size_t i, double height) const;

  /** How many times less sure the polynomial is, over the image and in its mean, than if `members` were spread evenly.
   */
  std::pair<double, double>
  Extrapolation(const Numbers & members, std::size_t terms) const;

  /** What is rough in a layer, but smooth from pixel to pixel, may be thin objects: if they fade into it, or hardly
   * stand out. */
  bool
  MayHideObjects(const Background & layer, double meanHeight) const;

  void
  Judge(Background & layer, const Numbers & heights, bool isDrift, const Numbers & shape) const;

  const std::vector<Sample> & m_Samples;
  std::vector<Powers>         m_Terms;
  Numbers                     m_Basis; ///< each term at each sample
  std::array<Numbers, 2>      m_Steps; ///< and its change from there to a neighbour, along x and y
  Numbers                     m_Edges; ///< 1 at the border
  Numbers                     m_Radii; ///< squared
  double                      m_Rounding{ 1e-12 };
  double                      m_Bend{}; ///< how far a sample usually departs from its neighbours
};
} // namespace itk::optics

#endif
