// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/BackgroundSearch.h"

#include "Phase/detail/Layers.h"

#include <tuple>

namespace itk::optics
{
namespace
{
Background
SearchSide(const Layers & layers, const BackgroundModel & model, const Layers::Numbers & shape, double side)
{
  Background best;
  for (int order = std::min(model.leastOrder, 2); order <= model.mostOrder && layers.HasEnoughFor(order); ++order)
  {
    // A high order could bend into an object, so it goes on from what a lower one has found.
    const bool              isRequired = order <= model.leastOrder;
    std::vector<Background> starts =
      order <= 2 || (isRequired && !best.isSure)
        ? layers.Starts(order, shape, side, order <= 2 && (model.isDrift || model.isSideKnown))
        : std::vector<Background>();
    if (best.score > 0)
    {
      starts.emplace_back(best).order = order;
    }
    Background own;
    for (const Background & start : starts)
    {
      Background found = layers.Settled(start, model.isDrift, shape);
      const auto rank = [](const Background & layer) { return std::tuple(layer.isSure, layer.isLayer, layer.score); };
      own = rank(found) > rank(own) ? std::move(found) : own;
    }
    constexpr double clearly = 1.15;
    // A plane can lie under part of a curved background. That disproves it even where the curve is not sure.
    const double gain = own.share / own.residual * best.residual / best.share;
    const bool   isCurved = order == 2 && own.isLayer && gain > (own.isSure ? clearly : 1.5);
    const bool   isBetter = isCurved || std::pair(own.isSure, own.score) > std::pair(best.isSure, clearly * best.score);
    if (own.score > 0 && (isRequired || (isBetter && (!model.mayBeLens || own.cover > 0.005))))
    {
      best = std::move(own);
    }
  }
  return best;
}

/** `shape` has the coefficients to start from. */
Background
Search(const Layers & layers, const BackgroundModel & model, const Layers::Numbers & shape)
{
  const auto from = [&](int side) {
    return model.isSideKnown && model.side != side ? Background() : SearchSide(layers, model, shape, side);
  };
  const Background lower = from(1);
  const Background upper = from(-1);
  if (lower.score == 0 && upper.score == 0)
  {
    return layers.Plain(model.leastOrder);
  }
  Background best = std::pair(upper.isSure, upper.score) > std::pair(lower.isSure, lower.score) ? upper : lower;
  if (!lower.isLayer || !upper.isLayer || best.share + std::min(lower.share, upper.share) > 1.2)
  {
    return best;
  }
  // There are two layers. One that is far rougher than the other is made of objects.
  if (const Background & finer = lower.residual < upper.residual ? lower : upper;
      finer.isSure && std::max(lower.residual, upper.residual) > 3 * finer.residual)
  {
    return finer;
  }
  // So is one that fades into the rest, as the tops of rounded objects do.
  if (const auto [less, more] = std::minmax(lower.apart, upper.apart); less < 4 && more > 1.5 * less)
  {
    return lower.apart > upper.apart ? lower : upper;
  }
  if (lower.isSure && upper.isSure && std::max(lower.below, upper.below) < 0.02)
  {
    const bool isClear = std::max(lower.share, upper.share) > 2 * std::min(lower.share, upper.share);
    const bool isLower = model.side != 0 ? model.side > 0 : lower.share > upper.share;
    best = isLower ? lower : upper;
    best.isAmbiguous = model.side == 0 && !isClear;
    best.isSure = !best.isAmbiguous;
  }
  return best;
}

} // namespace

Polynomial
Background::AsPolynomial(const Lattice & lattice) const
{
  const std::vector<Powers> terms = TermsByDegree(lattice, Polynomial::MostOrder);
  Polynomial                polynomial{ lattice, 0, {} };
  for (std::size_t j = 0; j < coefficients.size(); ++j)
  {
    polynomial.order = coefficients[j] != 0 ? terms[j][0] + terms[j][1] + terms[j][2] : polynomial.order;
  }
  auto *                    coefficient = polynomial.coefficients.data();
  const std::vector<Powers> own = TermsOf(lattice, polynomial.order);
  for (auto term = own.rbegin(); term != own.rend() && !coefficients.empty(); ++term)
  {
    *coefficient++ = coefficients[std::find(terms.begin(), terms.end(), *term) - terms.begin()];
  }
  return polynomial;
}

SubtractSurface
Background::AsStep(const Lattice & lattice, const float * input, float * output) const
{
  SubtractSurface step{
    input, {}, { 2.f / static_cast<float>(lattice.size[0]), 2.f / static_cast<float>(lattice.size[1]) }, output
  };
  const std::vector<Powers> terms = TermsByDegree(lattice, SubtractSurface::MostOrder);
  for (std::size_t j = 0; j < coefficients.size(); ++j)
  {
    step.coefficients[terms.at(j)[1]][terms[j][0]] = static_cast<float>(coefficients[j]);
  }
  return step;
}

Background
FindBackground(const Layers & layers, const BackgroundModel & model, const Background * earlier)
{

  if (!layers.HasEnoughFor(model.leastOrder))
  {
    return layers.Plain(model.leastOrder);
  }
  for (int attempt = 0; earlier && attempt < 2; ++attempt)
  {
    if (Background followed = layers.Follow(*earlier, model.isDrift, attempt > 0);
        followed.isSure && followed.score > 0.85 * earlier->score)
    {
      followed.score = std::max(followed.score, earlier->score); // or it could sink little by little
      return followed;
    }
  }
  Background found = Search(layers, model, Layers::Numbers(layers.TermCount()));
  if (earlier && model.mostOrder > 1)
  {
    Background drifted =
      Search(layers, { 1, 2, true, model.mayBeLens, model.side, model.isSideKnown }, earlier->coefficients);
    return std::pair(drifted.isSure, drifted.score) > std::pair(found.isSure, found.score) ? drifted : found;
  }
  return found;
}
} // namespace itk::optics
