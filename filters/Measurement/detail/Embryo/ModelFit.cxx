// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Embryo/ModelFit.h"

#include "vnl/algo/vnl_cholesky.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace itk::optics::embryo
{
namespace
{
/** By how much an unknown differs from what is expected of it, and one over its variance. */
struct Expectation
{
  double excess{};
  double weight{};
};

std::array<Expectation, Ellipsoid::Unknowns>
ExpectationsOf(const EmbryoModel & model, int body)
{
  constexpr double StretchScatter = 0.1;
  constexpr double BlurScatter = 0.5;
  constexpr double StepScatter = 0.12;
  constexpr double UsualRadii = 0.25; // as the logarithm of their ratio to the typical one
  constexpr double RadiusScatter = 0.04;
  constexpr double MostForRadius = 150;

  const Ellipsoid &                            e = model.bodies[body];
  std::array<Expectation, Ellipsoid::Unknowns> all{};
  all[Ellipsoid::Stretch] = { e.stretch, std::pow(StretchScatter, -2) };
  all[Ellipsoid::Shear] = { e.shear, std::pow(StretchScatter, -2) };
  all[Ellipsoid::Blur] = { std::log(e.blur / model.typicalBlur), std::pow(BlurScatter, -2) };
  if (body >= model.surfaces && model.typicalStep > 0)
  {
    all[Ellipsoid::Step] = { e.step - model.typicalStep, std::pow(StepScatter * model.typicalStep, -2) };
  }
  if (body >= model.surfaces && model.typicalRadius > 0)
  {
    // Cells that are one division apart are usual. The weight falls off, so that a clear outline may have any size.
    const double ratio = std::log(e.radius / model.typicalRadius);
    const double excess = ratio - std::clamp(ratio, -UsualRadii, UsualRadii);
    const bool   mayBePolarBody = excess < 0 && model.allowsPolarBody && body == model.Smallest();
    if (excess != 0 && !mayBePolarBody)
    {
      all[Ellipsoid::Radius] = { excess, 1 / (RadiusScatter * RadiusScatter + excess * excess / MostForRadius) };
    }
  }
  return all;
}

double
MisfitOf(const Evidence & evidence, const EmbryoModel & model, const Patch & residual)
{
  double misfit = Dot(residual, residual) / evidence.variance;
  for (int body = 0; body < model.Size(); ++body)
  {
    for (const auto & [excess, weight] : ExpectationsOf(model, body))
    {
      misfit += weight * excess * excess;
    }
  }
  return misfit;
}

/** The loose unknowns: those of some bodies, and then the gaps of their contacts. */
class LooseUnknowns
{
public:
  LooseUnknowns(const EmbryoModel & model, const std::vector<int> & bodies)
    : m_Bodies(bodies)
  {
    for (std::size_t i = 0; i < model.contacts.size(); ++i)
    {
      const Contact & contact = model.contacts[i];
      if (std::any_of(bodies.begin(), bodies.end(), [&](int b) { return b == contact.first || b == contact.second; }))
      {
        m_Contacts.push_back(i);
      }
    }
  }

  /** Each derivative is zero outside a small box, which is why this is not left to an optimiser that takes a Jacobian.
   */
  void
  Linearise(const Evidence & evidence, const EmbryoModel & model, const ModelPath & path, const Patch & residual)
  {
    std::vector<Patch>       slopes;
    std::vector<Expectation> expectations;
    for (const int body : m_Bodies)
    {
      for (const Patch & slope : path.Slopes(model, body))
      {
        slopes.push_back(Outlines(slope, evidence.bulk));
      }
      const auto own = ExpectationsOf(model, body);
      expectations.insert(expectations.end(), own.begin(), own.end());
    }
    for (const std::size_t contact : m_Contacts)
    {
      slopes.push_back(Outlines(path.Slope(model, model.contacts[contact]), evidence.bulk));
      expectations.push_back({ 0, std::pow(model.Heights(model.contacts[contact])[1] / 4 + 1e-12, -2) });
    }
    const auto count = static_cast<unsigned int>(slopes.size());
    m_Curvature.set_size(count, count);
    m_Descent.set_size(count);
    for (unsigned int i = 0; i < count; ++i)
    {
      for (unsigned int j = 0; j <= i; ++j)
      {
        m_Curvature(i, j) = m_Curvature(j, i) = Dot(slopes[i], slopes[j]) / evidence.variance;
      }
      m_Curvature(i, i) += expectations[i].weight + 1e-9;
      m_Descent[i] = Dot(slopes[i], residual) / evidence.variance - expectations[i].weight * expectations[i].excess;
    }
  }

  /** Returns whether there is such a step. */
  bool
  Advance(double damping, int width, EmbryoModel & model, ModelPath & path) const
  {
    vnl_matrix<double> damped = m_Curvature;
    for (unsigned int i = 0; i < damped.rows(); ++i)
    {
      damped(i, i) *= 1 + damping;
    }
    const vnl_cholesky factors(damped, vnl_cholesky::quiet);
    if (factors.rank_deficiency() != 0)
    {
      return false;
    }
    const vnl_vector<double> change = factors.solve(m_Descent);
    if (!change.is_finite())
    {
      return false;
    }
    const double * next = change.data_block();
    for (const int body : m_Bodies)
    {
      model.bodies[body].Move(next, width);
      path.Repaint(model, body);
      next += Ellipsoid::Unknowns;
    }
    for (const std::size_t contact : m_Contacts)
    {
      model.contacts[contact].gap = std::max(model.contacts[contact].gap + *next++, 0.0);
    }
    return true;
  }

private:
  std::vector<int>         m_Bodies;
  std::vector<std::size_t> m_Contacts;
  vnl_matrix<double>       m_Curvature;
  vnl_vector<double>       m_Descent;
};
} // namespace

Patch
Evidence::Residual(const Patch & path) const
{
  Patch residual = outlines;
  residual.Add(Outlines(path, bulk), -1);
  residual.Multiply(known);
  return residual;
}

double
FitBodies(const Evidence & evidence, EmbryoModel & model, const std::vector<int> & loose, int iterations)
{
  constexpr double Settled = 0.5;

  const Box &   box = evidence.outlines.box;
  LooseUnknowns unknowns(model, loose);
  ModelPath     path(model);
  Patch         residual = evidence.Residual(path.Sum(model, box));
  double        misfit = MisfitOf(evidence, model, residual);
  double        damping = 0.01;
  double        gain = loose.empty() ? 0 : INFINITY;
  for (int iteration = 0; iteration < iterations && gain > Settled; ++iteration)
  {
    unknowns.Linearise(evidence, model, path, residual);
    gain = 0;
    for (int attempt = 0; attempt < 4 && gain == 0; ++attempt)
    {
      EmbryoModel trial = model;
      if (unknowns.Advance(damping, box.Width(), trial, path))
      {
        Patch        left = evidence.Residual(path.Sum(trial, box));
        const double reached = MisfitOf(evidence, trial, left);
        if (reached < misfit)
        {
          gain = misfit - reached;
          misfit = reached;
          model = std::move(trial);
          residual = std::move(left);
        }
      }
      damping = gain > 0 ? damping / 4 : std::max(8 * damping, 0.05);
    }
  }
  return misfit;
}

double
FitAllBodies(const Evidence & evidence, EmbryoModel & model, int iterations)
{
  std::vector<int> all(model.bodies.size());
  std::iota(all.begin(), all.end(), 0);
  return FitBodies(evidence, model, all, iterations);
}
} // namespace itk::optics::embryo
