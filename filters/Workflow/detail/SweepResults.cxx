// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/SweepResults.h"

namespace itk::optics
{
namespace
{
ColourMatrix
MatrixToSrgb(bool isOfXyz)
{
  ColourMatrix matrix{};
  for (std::size_t column = 0; column < 3; ++column)
  {
    Tristimulus unit{};
    unit[column] = 1;
    for (std::size_t row = 0; row < 3; ++row)
    {
      matrix[row][column] = static_cast<float>((isOfXyz ? LinearSrgbOf(unit) : unit)[row]);
    }
  }
  return matrix;
}
} // namespace

void
SweepResults::Clear()
{
  m_Sketch = {};
  m_Finished.clear();
}

void
SweepResults::Begin(const DesignGrid & grid, const std::array<std::size_t, 2> & size)
{
  m_Sheet.LayOut(grid, size);
  m_Rows.assign(grid.Count(), {});
}

void
SweepResults::Add(std::size_t design, const DeviceReal & xyz, SensorStage::Filter * sensor, double stops)
{
  const DataManager & data = m_Engine.data;
  CameraKernels &     kernels = m_Kernels.For(data.device, data.host);
  const Plane         planes = PixelsOf(xyz).plane;
  const std::array    size{ planes.width, planes.height / 3 };
  m_RowSurveys.Reserve(data.device, sizeof(PlaneSurvey) * size[1], SIZE_MAX);
  m_Surveys.Resize(data.device, sizeof(PlaneSurvey) * m_Rows.size());
  auto * rows = static_cast<PlaneSurvey *>(m_RowSurveys.Write());
  kernels.Run(
    size[1],
    SurveyRows{ { rows }, planes.Row<float>(size[1]), size, HUGE_VALF, xyz.GetSpacing()[0] / xyz.GetSpacing()[1] });
  kernels.Run(1, JoinSurveys{ { static_cast<PlaneSurvey *>(m_Surveys.Write()) + design }, rows, size[1] });
  m_Sheet.Add(data, kernels, design, sensor ? *sensor->GetDeviceOutput() : xyz, MatrixToSrgb(!sensor));
  m_Rows[design] = { {}, static_cast<double>(size[0]) * size[1], xyz.GetSpacing()[0], stops, { NAN, NAN, NAN, NAN } };
  if (sensor)
  {
    m_Rows[design].ofSensor = {
      sensor->GetMeanElectrons(), sensor->GetSaturatedFraction(), sensor->GetGainUsed(), sensor->GetBlackLevelUsed()
    };
  }
}

void
SweepResults::Finish(Peers & peers)
{
  const auto       designs = static_cast<int>(m_Rows.size());
  const int        first = peers.StartOf(peers.Rank(), designs);
  std::vector<Row> own(m_Rows.begin() + first, m_Rows.begin() + peers.StartOf(peers.Rank() + 1, designs));
  if (std::vector<PlaneSurvey> surveys(own.size()); !own.empty())
  {
    m_Engine.data.Fetch(
      static_cast<const PlaneSurvey *>(m_Surveys.Read()) + first, surveys.data(), static_cast<int>(own.size()));
    for (std::size_t at = 0; at < own.size(); ++at)
    {
      own[at].light = surveys[at];
    }
  }
  m_Finished = peers.Join(own);

  // A sensor's pictures are on the scale of its saturation, and have their stops already.
  const DataManager & data = m_Engine.data;
  CameraKernels &     kernels = m_Kernels.For(data.device, data.host);
  std::vector<float>  whites(m_Finished.size(), 1);
  if (std::isnan(m_Finished[0].ofSensor[0]))
  {
    const double peak = m_Sheet.Peak(data, kernels, peers);
    std::transform(m_Finished.begin(), m_Finished.end(), whites.begin(), [&](const Row & row) {
      return static_cast<float>(peak > 0 ? peak / std::exp2(row.stops) : 1);
    });
    m_Engine.findings.Set("white_luminance", peak / std::exp2(m_Finished[0].stops));
    m_Engine.findings.Warn(peak == 0 ? "the pictures are black, for the images have no visible light" : "");
  }
  m_Sketch = m_Sheet.Draw(data, kernels, peers, whites);
}

OpticsTable
SweepResults::Table(const DesignGrid & grid) const
{
  OpticsTable table(grid.Columns({ "image_pitch_mm",
                                   "mean_illuminance_lux",
                                   "peak_illuminance_lux",
                                   "rms_contrast",
                                   "sharpness_per_mm",
                                   "mean_electrons",
                                   "saturated_fraction",
                                   "gain_used",
                                   "black_level_used" }));
  for (std::size_t design = 0; design < m_Finished.size(); ++design)
  {
    const Row &         row = m_Finished[design];
    const double        mean = row.light.sum / row.pixels;
    std::vector<double> values = grid.ValuesOf(design);
    values.insert(values.end(),
                  { row.pitch,
                    mean,
                    row.light.peak,
                    std::sqrt(std::max(row.light.squares / row.pixels - mean * mean, 0.0)) / mean,
                    std::sqrt(row.light.steps / row.pixels) / row.pitch / mean });
    values.insert(values.end(), row.ofSensor.begin(), row.ofSensor.end());
    table.AddRow(values);
  }
  return table;
}
} // namespace itk::optics
