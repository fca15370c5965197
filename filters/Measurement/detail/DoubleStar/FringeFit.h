// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsFringeFit_h
#define itkOpticsFringeFit_h

#include "Measurement/detail/DoubleStar/FringeModel.h"
#include "vnl/vnl_matrix.h"

namespace itk::optics::doublestar
{
/** The most likely model of a mean power spectrum, whose bins scatter in proportion to their power. */
class FringeFit
{
public:
  enum class Freedom : std::uint8_t
  {
    None, ///< for the errors that a model would have
    Round,
    All
  };

  struct Spread
  {
    double error;   ///< as the runs of frames scatter
    double nominal; ///< as the cost has it
    double byNoise; ///< the change if the noise under the speckles were greater by 1 than beyond the cut-off
    double step;    ///< in the course of the burst; see ClearStepOf()
  };

  /** `data` must outlive it. */
  FringeFit(const PowerSamples & data, FringeModel start, Freedom freedom = Freedom::All);

  /** Of one parameter. */
  Spread
  SpreadOf(int parameter) const;

  /** Of the two from `parameter` on, along a direction. */
  Spread
  SpreadOf(int parameter, Point direction) const;

  FringeModel model;
  double      cost{}; ///< the negative logarithm of the likelihood and the priors

private:
  /** Sets the cost, the slope and the curvature for the model. */
  void
  Linearise();

  const PowerSamples * m_Data;
  vnl_matrix<double>   m_Prior;
  vnl_matrix<double>   m_Curvature;
  vnl_vector<double>   m_Descent;
};
} // namespace itk::optics::doublestar

#endif
