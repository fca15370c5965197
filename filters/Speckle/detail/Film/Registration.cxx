// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Film/Registration.h"

#include "Core/detail/Arena.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
using Point2 = RigidMotion::Point;

constexpr int GreatestSearchSide = 256;

/** The first rounds move only the whole, and their patches may be far off. */
constexpr int   RigidRounds = 2;
constexpr int   Rounds = 8;
constexpr float LeastCorrelation = 0.5f;

Complex
Single(const Point2 & value)
{
  return { static_cast<float>(value.real()), static_cast<float>(value.imag()) };
}
} // namespace

Registration::Registration(const DataManager & data, SpeckleKernels & kernels, int width, int height, int patchSize)
  : m_Data(data)
  , m_Kernels(kernels)
  , m_Width(width)
  , m_Height(height)
  , m_Grid(NodeGrid::Over(width, height, std::min({ patchSize, width, height }) / 8 * 2))
  , m_Coarsening(std::min((std::max(width, height) / 2 - 1) / GreatestSearchSide + 1, std::min(width, height) / 16))
  , m_Coarse{ nullptr, width / 2 / m_Coarsening, height / 2 / m_Coarsening }
  , m_Search(m_Coarse.width, m_Coarse.height, *data.host.fftwLock)
{
  Arena::LayOut(m_Memory, data.device, [&](Arena & arena) {
    m_Coarse.pixels = arena.Take<float>(m_Coarse.All().Count());
    m_Moved = arena.Take<float>(HalfIn(nullptr).All().Count());
    m_Nodes = arena.Take<Complex>(m_Grid.Count());
    m_Matches = arena.Take<PatchMatch>(m_Grid.Count());
  });
}

Point2
Registration::PlaceOf(int node) const
{
  return { m_Grid.PlaceOf(node).x - (m_Width - 1) / 2.0, m_Grid.PlaceOf(node).y - (m_Height - 1) / 2.0 };
}

Complex
Registration::Interpolate(const std::vector<Complex> & field, const Point2 & place) const
{
  const Complex pixel = Single(place - PlaceOf(m_Grid.columns + 1));
  return m_Grid.Interpolate(field.data(), pixel.re, pixel.im);
}

auto
Registration::LikenessOf(const float * picture) -> std::unique_ptr<Likeness>
{
  auto likeness = std::make_unique<Likeness>();
  likeness->half.Resize(m_Data.device, sizeof(float) * HalfIn(nullptr).All().Count());
  const Still half = HalfIn(likeness->half.Write());
  m_Kernels.Run(half.All(), ShrinkStill{ { const_cast<float *>(picture), m_Width, m_Height }, 2, half.pixels });
  m_Kernels.Run(m_Coarse.All(), ShrinkStill{ half, m_Coarsening, m_Coarse.pixels });
  std::vector<float> coarse(m_Coarse.All().Count());
  m_Data.Fetch(m_Coarse.pixels, coarse.data(), m_Coarse.All().Count());
  likeness->detail = m_Search.DetailOf(coarse);
  return likeness;
}

void
Registration::Send(const Displacement & displacement)
{
  std::vector<Complex> whole = displacement.stretch;
  for (int node = 0; node < m_Grid.Count(); ++node)
  {
    whole[node] = whole[node] + Single(displacement.motion(PlaceOf(node)) - PlaceOf(node));
  }
  m_Data.Send(whole, m_Nodes);
}

void
Registration::Refit(Displacement & displacement, const std::vector<bool> & isTrusted) const
{
  const RigidMotion before = displacement.motion;
  const auto        targetOf = [&](int node) {
    return before(PlaceOf(node)) + Point2(displacement.stretch[node].re, displacement.stretch[node].im);
  };
  double count = 0;
  Point2 from;
  Point2 to;
  Point2 product;
  for (int node = 0; node < m_Grid.Count(); ++node)
  {
    if (isTrusted[node])
    {
      ++count;
      from += PlaceOf(node);
      to += targetOf(node);
      product += std::conj(PlaceOf(node)) * targetOf(node);
    }
  }
  if (count > 0)
  {
    // Patches that all see one small object say nothing of a turn.
    const Point2 inertia = std::polar(count * m_Grid.spacing * m_Grid.spacing, before.angle);
    const double angle = std::arg(product - std::conj(from) * to / count + inertia);
    displacement.motion = { angle, (to - std::polar(1.0, angle) * from) / count };
    for (int node = 0; node < m_Grid.Count(); ++node)
    {
      displacement.stretch[node] =
        isTrusted[node] ? Single(targetOf(node) - displacement.motion(PlaceOf(node))) : Complex{};
    }
  }
}

void
Registration::FillIn(std::vector<Complex> & stretch, const std::vector<bool> & isTrusted) const
{
  for (int sweep = 0; sweep < 4; ++sweep)
  {
    for (int node = 0; node < m_Grid.Count(); ++node)
    {
      if (!isTrusted[node])
      {
        const auto at = [&](int dx, int dy) {
          return stretch[Mirror(node / m_Grid.columns + dy, m_Grid.rows) * m_Grid.columns +
                         Mirror(node % m_Grid.columns + dx, m_Grid.columns)];
        };
        stretch[node] = (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) * 0.25f;
      }
    }
  }
}

std::optional<Displacement>
Registration::Measure(Likeness & first, Likeness & second)
{
  const std::optional<RigidMotion> found = m_Search.Find(first.detail, second.detail);
  if (!found)
  {
    return {};
  }
  Displacement            displacement{ { found->angle, found->shift * (2.0 * m_Coarsening) },
                                        std::vector<Complex>(m_Grid.Count()) };
  std::vector<PatchMatch> matches(m_Grid.Count());
  std::vector<bool>       isTrusted(m_Grid.Count());
  for (int round = 0; round < Rounds; ++round)
  {
    const Still reference = HalfIn(first.half.Read());
    Send(displacement);
    m_Kernels.Run(reference.All(), WarpStill{ HalfIn(second.half.Read()), 2, m_Grid, m_Nodes, NAN, m_Moved });
    m_Kernels.Run(m_Grid.Count(), MatchPatches{ {}, reference, m_Moved, m_Grid, m_Matches });
    m_Data.Fetch(m_Matches, matches.data(), m_Grid.Count());
    for (int node = 0; node < m_Grid.Count(); ++node)
    {
      isTrusted[node] = matches[node].correlation > (round + 2 < Rounds ? LeastCorrelation / 2 : LeastCorrelation);
      displacement.stretch[node] = isTrusted[node] ? displacement.stretch[node] + matches[node].step : Complex{};
    }
    Refit(displacement, isTrusted);
    FillIn(displacement.stretch, isTrusted);
    if (round < RigidRounds)
    {
      std::fill(displacement.stretch.begin(), displacement.stretch.end(), Complex{});
    }
  }
  return displacement;
}

void
Registration::Undo(const Displacement & displacement, const float * picture, float fill, float * result)
{
  const Still from{ const_cast<float *>(picture), m_Width, m_Height };
  Send(displacement);
  m_Kernels.Run(from.All(), WarpStill{ from, 1, m_Grid, m_Nodes, fill, result });
}
} // namespace itk::optics
