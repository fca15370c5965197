// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDishes_h
#define itkOpticsDishes_h

#include "Core/detail/SeriesInput.h"
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "itkHologramWorkflow.h"

#include <random>

/** Dishes of cells whose mass is known, and their holograms. */
namespace itk::optics::test::dishes
{
constexpr int Side = 384;

/** Cells of 1.2 to 2.5 rad, strewn until they cover that share of the frame. */
class Dish
{
public:
  explicit Dish(double cover, unsigned int seed = 1)
    : m_Phase(std::size_t{ Side } * Side)
  {
    std::mt19937 random(seed);
    const auto   within = [&](double least, double most) {
      return least + (most - least) * static_cast<double>(random()) / 0x1p32;
    };
    while (static_cast<double>(std::count_if(
             m_Phase.begin(), m_Phase.end(), [](double phase) { return phase > 0.02; })) < cover * Side * Side)
    {
      const std::array cell{ within(-20, Side + 20), within(-20, Side + 20), within(30, 45), within(1.2, 2.5) };
      for (int at = 0, y = 0; y < Side; ++y)
      {
        for (int x = 0; x < Side; ++x, ++at)
        {
          const double inside = 1 - (std::pow(x - cell[0], 2) + std::pow(y - cell[1], 2)) / (cell[2] * cell[2]);
          m_Phase[at] = inside > 0 ? std::max(m_Phase[at], cell[3] * inside * std::sqrt(inside)) : m_Phase[at];
        }
      }
    }
  }

  double
  operator()(int x, int y) const
  {
    return m_Phase[y * Side + x];
  }

  /** The mass in a frame of a result, over the true one. */
  double
  MassIn(const RealImage & result, int frame = 0) const
  {
    double found = 0;
    double truth = 0;
    for (std::size_t at = 0; at < m_Phase.size(); ++at)
    {
      found += m_Phase[at] > 0.05 ? result.GetBufferPointer()[frame * m_Phase.size() + at] : 0;
      truth += m_Phase[at] > 0.05 ? m_Phase[at] : 0;
    }
    return found / truth;
  }

  /** Of the frame, without the rim of four pixels where a field rings. */
  double
  ShareBelow(double most) const
  {
    double count = 0;
    for (int y = 4; y < Side - 4; ++y)
    {
      count += static_cast<double>(std::count_if(
        &m_Phase[y * Side + 4], &m_Phase[y * Side + Side - 4], [=](double phase) { return phase < most; }));
    }
    return count / (Side * Side);
  }

private:
  std::vector<double> m_Phase;
};

/** From -1 to 1. */
inline double
Across(int position)
{
  return 2.0 * position / Side - 1;
}

inline double
Bowl(int x, int y)
{
  return Across(x) * Across(x) + Across(y) * Across(y);
}

/** Off-axis frames of a phase, with noise of about 0.015 rad. The other `way` has the other sideband. */
inline Phase::Pointer
Record(int frames, const Formula & phase, double way = 1, int seed = 0)
{
  return Draw(MakeSize(Side, Side, frames), [&](int x, int y, int frame) {
    return 1000 + 800 * std::cos(phase(x, y, frame) - way * 2 * Pi * (0.23 * x + 0.19 * y)) +
           35 * NoiseAt(x, y, frame, seed);
  });
}

inline HologramWorkflow::Pointer
Unwrapping(const DataObject * frames, Backend backend, const DataObject * reference = nullptr)
{
  auto workflow = HologramWorkflow::New();
  workflow->SetInput(frames);
  workflow->SetBackground(reference);
  workflow->SetBackend(backend);
  workflow->OffAxisOn();
  workflow->SetQuantity(WorkflowEnums::Quantity::UnwrappedPhase);
  return workflow;
}
} // namespace itk::optics::test::dishes

#endif
