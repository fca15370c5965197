// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/DoubleStar/FringeFit.h"

#include "vnl/algo/vnl_cholesky.h"

#include <numeric>

namespace itk::optics::doublestar
{
namespace
{
/** The inverse covariance of what is assumed: loosely, and only of what a spectrum may leave open. */
vnl_matrix<double>
PriorOf(const FringeModel & model, bool isRound)
{
  vnl_matrix<double> prior(model.values.size(), model.values.size(), 0.0);
  for (int knot = 1; knot + 1 < PowerSamples::Knots; ++knot)
  {
    vnl_vector<double> bend(model.values.size(), 0.0);
    bend[knot - 1] = bend[knot + 1] = 1;
    bend[knot] = -2;
    prior += outer_product(bend, bend) / std::pow(0.5, 2);
  }
  const double smear = isRound ? 1e-6 : 10;
  for (const auto & [parameter, deviation] : { std::pair{ FringeModel::SmearAlongAxes, smear },
                                               { FringeModel::SmearAlongDiagonals, smear },
                                               { FringeModel::SmearShape, 2.0 },
                                               { FringeModel::PixelFill, 0.5 } })
  {
    prior(parameter, parameter) = 1 / (deviation * deviation);
  }
  return prior;
}

/** NaN if the curvature has no inverse. */
vnl_vector<double>
Solve(vnl_matrix<double> curvature, double damping, const vnl_vector<double> & right)
{
  for (unsigned int i = 0; i < curvature.rows(); ++i)
  {
    curvature(i, i) = curvature(i, i) * (1 + damping) + 1e-9;
  }
  const vnl_cholesky factors(curvature, vnl_cholesky::quiet);
  return factors.rank_deficiency() == 0 ? factors.solve(right) : vnl_vector<double>(right.size(), NAN);
}
} // namespace

FringeFit::FringeFit(const PowerSamples & data, FringeModel start, Freedom freedom)
  : model(std::move(start))
  , m_Data(&data)
  , m_Prior(PriorOf(model, freedom == Freedom::Round))
{
  Linearise();
  // Fisher's scoring, with Marquardt's damping. VNL's minimisers take only sums of squares with fixed weights.
  double damping = 1e-3;
  for (int step = 0; freedom != Freedom::None && step < 80 && damping < 1e4; ++step)
  {
    const vnl_vector<double> change = Solve(m_Curvature, damping, m_Descent);
    if (damping <= 1e-3 && dot_product(change, m_Descent) < 1e-3)
    {
      break;
    }
    FringeFit trial = *this;
    trial.model.values += change;
    trial.Linearise();
    damping *= trial.cost < cost ? 0.2 : 10;
    if (trial.cost < cost)
    {
      *this = std::move(trial);
    }
  }
}

void
FringeFit::Linearise()
{
  const std::size_t count = model.values.size();
  m_Curvature = m_Prior;
  m_Descent = -(m_Prior * model.values);
  cost = -dot_product(m_Descent, model.values) / 2;
  FringeModel::Gradient gradient;
  for (auto sample = m_Data->samples.begin(); sample != m_Data->samples.end() && std::isfinite(cost); ++sample)
  {
    const double total = model.At(*m_Data, *sample, gradient).total;
    const double ratio = sample->power / total;
    cost += total > 0 ? m_Data->weight * (ratio - 1 - std::log(ratio)) : INFINITY;
    for (std::size_t row = 0; row < count; ++row)
    {
      if (gradient[row] != 0)
      {
        const double pull = m_Data->weight * gradient[row] / (total * total);
        m_Descent[row] += pull * (sample->power - total);
        double * const line = m_Curvature[row];
        for (std::size_t column = 0; column < count; ++column)
        {
          line[column] += pull * gradient[column];
        }
      }
    }
  }
}

FringeFit::Spread
FringeFit::SpreadOf(int parameter) const
{
  return SpreadOf(parameter, 1);
}

FringeFit::Spread
FringeFit::SpreadOf(int parameter, Point direction) const
{
  vnl_vector<double> chosen(model.values.size(), 0.0);
  chosen[parameter] = direction.real();
  chosen[parameter + 1] = direction.imag();
  const vnl_vector<double> response = Solve(m_Curvature, 1e-12, chosen);

  // What a change of each sample, and a relative one of the reference, does to the result.
  std::vector<double>   influence;
  std::vector<double>   ofReference;
  double                byNoise = 0;
  FringeModel::Gradient gradient;
  for (const PowerSamples::Sample & sample : m_Data->samples)
  {
    const FringeModel::Power power = model.At(*m_Data, sample, gradient);
    influence.push_back(m_Data->weight * std::inner_product(response.begin(), response.end(), gradient.begin(), 0.0) /
                        (power.total * power.total));
    ofReference.push_back(influence.back() * power.stars);
    byNoise += sample.radius < 1 ? influence.back() : 0;
  }
  const double variance = VarianceOf(m_Data->deviations, influence) +
                          VarianceOf(m_Data->referenceDeviations, ofReference) +
                          dot_product(response, m_Prior * response);
  return {
    std::sqrt(variance), std::sqrt(dot_product(response, chosen)), byNoise, ClearStepOf(m_Data->deviations, influence)
  };
}
} // namespace itk::optics::doublestar
