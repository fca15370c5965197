// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBackgroundSearch_h
#define itkOpticsBackgroundSearch_h

#include "Phase/detail/BackgroundSteps.h"

#include <vector>

namespace itk::optics
{
class Layers;

/** What is known of a background before it is looked for. */
struct BackgroundModel
{
  int  leastOrder{};
  int  mostOrder{};   ///< taken only as far as it fits clearly better
  bool isDrift{};     ///< a reference has been taken off, so a crowded frame has little curvature left
  bool mayBeLens{};   ///< curvature is the object itself, unless others stand on it
  int  side{};        ///< on which the objects should lie: 1, -1, or 0 if that is open
  bool isSideKnown{}; ///< earlier frames have shown it
};

/** A polynomial that the empty parts of a phase lie on. */
struct Background
{
  std::vector<double> coefficients; ///< by rising degree
  int                 order{};      ///< up to which they were fitted; the others are an earlier frame's
  double              side{ 1 };    ///< on which objects lie: 1 or -1
  double              residual{};   ///< the standard deviation of the background
  double              share{};      ///< of the samples that are background
  double              below{};      ///< and that lie on its empty side
  double              above{};      ///< or on the other
  double              cover{};      ///< and that are clearly objects
  double              apart{};      ///< its share over that of the samples just above it
  double              score{};
  bool                isSure{};      ///< it is flat, stands apart from the objects, and holds the polynomial under them
  bool                isAmbiguous{}; ///< it would be sure, but for the flat tops of the objects
  bool                isLayer{};     ///< it is flat and stands apart
  bool                isEmpty{};     ///< next to nothing stands out of it
  std::vector<float>  members{};     ///< by the number of a sample, 1 if it is background

  Polynomial
  AsPolynomial(const Lattice & lattice) const;

  /** The step that takes it off an image. */
  SubtractSurface
  AsStep(const Lattice & lattice, const float * input, float * output) const;
};

/** Objects only add path, so the background is a dense layer of samples with next to none on one side of it.
 *
 * From the lower and the upper envelope, the border and the corners, a polynomial settles on such a layer. Samples with
 * a neighbour on an object do not count, which keeps it from climbing their skirts. The layer wins that is densest and
 * most widely spread. `earlier`, the last frame's, is optional: it is the first start, and its shape stands in for a
 * reference when the frame no longer shows enough. */
Background
FindBackground(const Layers & layers, const BackgroundModel & model, const Background * earlier = nullptr);
} // namespace itk::optics

#endif
