// SPDX-License-Identifier: Apache-2.0
#include "itkDishSimulation.h"

#include "Measurement/detail/Cells/CellHistory.h"
#include "Measurement/detail/MeasurementEngine.h"
#include "Simulation/detail/Canvas.h"
#include "Simulation/detail/Colony.h"

namespace itk
{
namespace optics
{
namespace
{
class DishSimulator final : public MeasurementEngine
{
public:
  explicit DishSimulator(DishSimulation & simulation)
    : MeasurementEngine(simulation)
    , m_Settings(simulation)
  {}

private:
  using Place = Colony::Place;

  /** Which cell has a pixel: the one in which it lies least far out. */
  struct Claim
  {
    const Colony::Member * owner{};
    Place                  offset;
    double                 share{ 1 };
  };

  bool
  UsesDevice() const override
  {
    return false;
  }

  double
  Radius() const
  {
    return m_Settings.GetCellRadius() / OpticsUnits::um;
  }

  void
  Prepare() override
  {
    constexpr double usualPitch = 0.5 * OpticsUnits::um;
    m_Header = CanvasOf(m_Settings.GetSize(), 1, 4 * sizeof(Claim));
    m_Header.SetPitch(m_Settings.GetPixelPitch().GetNorm() > 0 ? m_Settings.GetPixelPitch()
                                                               : MakeVector(usualPitch, usualPitch));
    m_Pitch = { m_Header.placement.spacing[0] / OpticsUnits::um, m_Header.placement.spacing[1] / OpticsUnits::um };
    if (!(m_Settings.GetCoverage() >= 0 && m_Settings.GetCoverage() <= 0.8) || m_Settings.GetNumberOfFrames() == 0 ||
        !(m_Settings.GetFrameInterval() > 0) || !(m_Settings.GetNoise() >= 0))
    {
      throw UsageError("`Coverage` must lie from 0 to 0.8; `NumberOfFrames`, `FrameInterval` and `Noise` be positive");
    }
    const double pixels = Radius() / std::min(m_Pitch[0], m_Pitch[1]);
    if (!(Radius() >= 2 * std::max(m_Pitch[0], m_Pitch[1])) ||
        2 * pixels > static_cast<double>(std::min(m_Header.size[0], m_Header.size[1])))
    {
      throw UsageError("`CellRadius` must lie between two pixels and half the image");
    }
    m_Margin = static_cast<int>(2 * pixels);
    SeriesHeader series = SeriesOf(m_Header, m_Settings.GetNumberOfFrames(), m_Settings.GetFrameInterval());
    SetFrameCount(series.size[2]);
    ComputeInOrder();
    Declare(Result, series.OfResult(PixelType::Float32, "nm"));
    Declare("Labels", series);
  }

  /** The dish is wider than the view by a margin on each side, so that no cell shows twice. */
  std::array<int, 2>
  Sides() const
  {
    return { static_cast<int>(m_Header.size[0]) + 2 * m_Margin, static_cast<int>(m_Header.size[1]) + 2 * m_Margin };
  }

  std::vector<Claim>
  Claims(const Colony & colony, Place drift) const
  {
    const auto [width, height] = Sides();
    std::vector<Claim> claims(static_cast<std::size_t>(width) * height);
    for (const Colony::Member & member : colony.members)
    {
      const Place  centre = member.place + drift;
      const double reach = 1.5 * member.radius;
      for (auto y = std::lround((centre.imag() - reach) / m_Pitch[1]);
           m_Pitch[1] * static_cast<double>(y) < centre.imag() + reach;
           ++y)
      {
        for (auto x = std::lround((centre.real() - reach) / m_Pitch[0]);
             m_Pitch[0] * static_cast<double>(x) < centre.real() + reach;
             ++x)
        {
          const Place offset = Place(m_Pitch[0] * static_cast<double>(x), m_Pitch[1] * static_cast<double>(y)) - centre;
          const double share = member.ShareOfRadius(offset);
          Claim &      claim = claims[(y % height + height) % height * width + (x % width + width) % width];
          claim = share < claim.share ? Claim{ &member, offset, share } : claim;
        }
      }
    }
    return claims;
  }

  /** The path in view, in micrometres, with each pixel's member from 1. */
  PathMap
  Render(const Colony & colony, Place drift, std::vector<int> & labels) const
  {
    const std::vector<Claim> claims = Claims(colony, drift);
    std::vector<double>      profiles(claims.size());
    std::vector<double>      sums(colony.members.size());
    for (std::size_t at = 0; at < claims.size(); ++at)
    {
      if (const Claim & claim = claims[at]; claim.owner)
      {
        profiles[at] = claim.owner->Profile(claim.offset, claim.share);
        sums[claim.owner - colony.members.data()] += profiles[at] * m_Pitch[0] * m_Pitch[1];
      }
    }
    PathMap map{ static_cast<int>(m_Header.size[0]), static_cast<int>(m_Header.size[1]), m_Pitch, {} };
    for (int y = 0; y < map.height; ++y)
    {
      for (int x = 0; x < map.width; ++x)
      {
        const std::size_t at = static_cast<std::size_t>(y + m_Margin) * Sides()[0] + x + m_Margin;
        const auto *      owner = claims[at].owner;
        const auto        number = owner ? owner - colony.members.data() : -1;
        labels.push_back(static_cast<int>(number + 1));
        map.values.push_back(owner ? static_cast<float>(profiles[at] * owner->Volume() / sums[number]) : 0.f);
      }
    }
    return map;
  }

  /** In nanometres. The blur makes the noise of neighbours alike, as a hologram's sideband does. */
  RealImage::Pointer
  Photograph(PathMap map, std::size_t frame) const
  {
    constexpr double                 noiseLeft = 0.375;
    std::mt19937                     random(m_Settings.GetSeed() + ((frame + 1) << 16));
    std::normal_distribution<double> normal;
    const double                     noise = m_Settings.GetNoise() / OpticsUnits::um / noiseLeft;
    std::for_each(map.values.begin(), map.values.end(), [&](float & value) {
      value += static_cast<float>(noise * normal(random));
    });
    const std::array<double, 3> plane{ 20 * normal(random),
                                       20 * normal(random) / map.width,
                                       20 * normal(random) / map.height };
    return Paint<RealImage>(m_Header, [&](double x, double y) {
      double sum = 0;
      for (int tap = 0; tap < 9; ++tap)
      {
        const std::size_t row = std::clamp(static_cast<int>(y) + tap / 3 - 1, 0, map.height - 1);
        const int         column = std::clamp(static_cast<int>(x) + tap % 3 - 1, 0, map.width - 1);
        sum += map.values[row * map.width + column] * (tap / 3 == 1 ? 0.5 : 0.25) * (tap % 3 == 1 ? 0.5 : 0.25);
      }
      return 1e3 * sum + plane[0] + plane[1] * x + plane[2] * y;
    });
  }

  void
  Compute(std::size_t frame) override
  {
    const double interval = m_Settings.GetFrameInterval();
    if (frame == 0 || !m_Colony)
    {
      const double doublings = interval * (m_Settings.GetNumberOfFrames() - 1) / Colony::UsualDoubling;
      const Place  size{ Sides()[0] * m_Pitch[0], Sides()[1] * m_Pitch[1] };
      m_Colony.emplace(size, m_Settings.GetCoverage() / std::exp2(doublings), Radius(), m_Settings.GetSeed());
      m_Records.clear();
    }
    else
    {
      m_Colony->Advance(interval);
    }
    const Place      drift = Place(m_Settings.GetDrift()[0], m_Settings.GetDrift()[1]) / OpticsUnits::um;
    const auto &     members = m_Colony->members;
    std::vector<int> labels;
    const PathMap    map = Render(*m_Colony, drift * static_cast<double>(frame), labels);
    const Dish       dish = MeasureLabelledCells(map, std::move(labels), static_cast<int>(members.size()));
    for (std::size_t i = 0; i < members.size(); ++i)
    {
      if (dish.cells[i].area > 0)
      {
        m_Records.push_back(
          { frame, members[i].track, members[i].parent, static_cast<double>(members[i].track), dish.cells[i] });
      }
    }
    auto label = dish.labels.begin();
    Emit("Labels", Paint<RealImage>(m_Header, [&](double, double) {
           const int number = *label++;
           return number > 0 ? members[number - 1].track : 0;
         }));
    Emit(Result, Photograph(map, frame));
  }

  OpticsTable
  Table() const override
  {
    constexpr double increment = 0.18;
    return TableOfCells(m_Records, m_Settings.GetFrameInterval(), increment);
  }

  const DishSimulation &  m_Settings;
  SeriesHeader            m_Header;
  std::array<double, 2>   m_Pitch{};
  int                     m_Margin{};
  std::optional<Colony>   m_Colony;
  std::vector<CellRecord> m_Records;
};
} // namespace
} // namespace optics

DishSimulation::DishSimulation()
  : MeasurementWorkflowBase("simulate")
{
  this->AddFurtherOutput("Labels");
  this->SetEngine(std::make_unique<optics::DishSimulator>(*this));
}
} // namespace itk
