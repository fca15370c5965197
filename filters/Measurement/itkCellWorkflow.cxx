// SPDX-License-Identifier: Apache-2.0
#include "itkCellWorkflow.h"

#include "Core/detail/Quantile.h"
#include "Measurement/detail/Cells/CellHistory.h"
#include "Measurement/detail/Cells/OwnLabels.h"
#include "Measurement/detail/MeasurementEngine.h"
#include "Measurement/detail/PathBackground.h"
#include "Measurement/detail/PathInput.h"
#include "Measurement/detail/Tally.h"
#include "Workflow/detail/FrameLoader.h"

namespace itk
{
namespace optics
{
namespace
{
class CellEngine final : public MeasurementEngine
{
public:
  explicit CellEngine(CellWorkflow & workflow)
    : MeasurementEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  /** One of those that are searched side by side. */
  struct Frame
  {
    PathMap             map;
    std::string         failure; ///< why it has no answer
    Dish                dish;
    std::vector<double> ownLabels; ///< of each cell
  };

  bool
  UsesDevice() const override
  {
    return false;
  }

  void
  CheckSettings() const override
  {
    if (!(m_Settings.GetRefractionIncrement() > 0) || !(m_Settings.GetMinimumMass() >= 0))
    {
      throw UsageError("`RefractionIncrement` and `MinimumMass` must be positive");
    }
    if (m_Settings.GetReconstruction() && (IsPushed() || !m_Settings.GetUnit().empty()))
    {
      throw UsageError(IsPushed() ? "push holograms to their own workflow, and its results to this one"
                                  : "`Unit` does not apply to holograms");
    }
  }

  SeriesInput
  Reconstructed(HologramWorkflow & holograms)
  {
    holograms.SetInput(&MainInput().Data());
    holograms.SetQuantity(WorkflowEnums::Quantity::OpticalPath);
    holograms.SetPixelPitch(m_Settings.GetPixelPitch());
    holograms.SetBackend(m_Settings.GetBackend());
    m_Settings.HasWavelength() ? holograms.SetWavelength(m_Settings.GetWavelength())
                               : throw UsageError("`Wavelength` is missing, which holograms need");
    holograms.GetEngine().runsOnce = runsOnce;
    holograms.GetEngine().precedent = precedent;
    holograms.UpdateOutputInformation();
    return { *holograms.GetOutput(), MainInput().header.name };
  }

  void
  Prepare() override
  {
    HologramWorkflow * holograms = m_Settings.GetModifiableReconstruction();
    m_Input = PathInput(holograms ? Reconstructed(*holograms) : MainInput(), m_Settings, holograms != nullptr);
    SeriesHeader header = m_Input.Header();
    m_Interval = FrameInterval(m_Settings.GetFrameInterval(), header);
    if (const SeriesHeader frames = MainInput().header; holograms) // labels may have been drawn on those
    {
      header.recorded = RecordedGrid{ frames.placement, { frames.size[0], frames.size[1] } };
    }
    m_Labels.Open(Input("Labels"), header, 1);
    SetFrameCount(header.size[2]);
    ComputeInOrder();
    header.time.volumes = header.size[2];
    Declare(Result, header.OfResult(PixelType::Float32));
    m_Result = ImageOnGrid<RealImage>(header, 1);
    m_Searched.clear();
    if (!Continues())
    {
      Restart();
    }
  }

  void
  Restart()
  {
    m_Background.Restart();
    m_Tally = Tally(true);
    m_Records.clear();
    m_Searched.clear();
  }

  void
  Read(std::size_t number, Frame & frame)
  {
    Timed("read", [&] { m_Input.Read(number, frame.map); });
    frame.failure.clear();
    frame.ownLabels.clear();
    frame.dish = {};
    std::optional<OwnLabels> own;
    if (const RealImage * labels = m_Labels.Get(number))
    {
      own.emplace(*labels, Input("Labels").value_or(SeriesInput()).header.name);
    }
    try
    {
      Level(frame.map, own ? &*own : nullptr);
    }
    catch (const BadFrame & bad)
    {
      frame.failure = bad.what();
      return;
    }
    if (own)
    {
      frame.dish = MeasureLabelledCells(frame.map, std::move(own->numbers), static_cast<int>(own->values.size()));
      frame.ownLabels = std::move(own->values);
    }
  }

  void
  Level(PathMap & map, const OwnLabels * own)
  {
    const auto isEmpty = [&](int x, int y) { return own->numbers[static_cast<std::size_t>(y) * map.width + x] == 0; };
    if (!m_Settings.GetKeepZero() && !m_Background.TakeOff(map) && !(own && TakeOffKnownBackground(map, 1, isEmpty)))
    {
      throw BadFrame("it shows too little flat background to tell the zero of the path; if that is right as it stands, "
                     "give `KeepZero`");
    }
  }

  /** Reads a frame for each core, from `first` on, and searches them. */
  void
  SearchFrom(std::size_t first)
  {
    constexpr std::size_t mostPixels = 1 << 25;
    const std::size_t     most = std::clamp<std::size_t>(mostPixels / m_Input.Header().Area(), 1, data.host.workers);
    std::size_t           count = 1;
    while (count < most && WillCompute(first + count))
    {
      ++count;
    }
    m_Searched.resize(count);
    m_FirstSearched = first;
    for (std::size_t i = 0; i < count; ++i)
    {
      Read(first + i, m_Searched[i]);
    }
    const double leastVolume = m_Settings.GetMinimumMass() * m_Settings.GetRefractionIncrement();
    Timed("compute", [&] {
      data.host.parallelFor(Input("Labels") ? 0 : static_cast<int>(count), [&](int item, int) {
        Frame & frame = m_Searched[item];
        frame.dish =
          frame.failure.empty() ? FindAndMeasureCells(frame.map, !m_Settings.GetKeepZero(), leastVolume) : Dish();
      });
    });
  }

  void
  Compute(std::size_t number) override
  {
    if (number == 0 && !Continues())
    {
      Restart();
    }
    if (m_Searched.empty() || number - m_FirstSearched >= m_Searched.size())
    {
      SearchFrom(number);
    }
    m_Last = number - m_FirstSearched;
    const Frame &     frame = m_Searched[m_Last];
    const std::size_t time = m_Tally.FrameCount();
    float *           labels = m_Result->GetBufferPointer();
    Emit(Result, m_Result);
    if (!frame.failure.empty())
    {
      m_Tally.PassOver(frame.failure, number + 1 == ResultCount(), m_Input.Header().name);
      std::fill_n(labels, frame.map.values.size(), 0.f);
      return;
    }
    std::vector<Sighting> sightings;
    double                total = 0;
    for (const Cell & cell : frame.dish.cells)
    {
      constexpr double reachInRadii = 3;
      total += cell.volume;
      sightings.push_back({ { cell.centre[0], cell.centre[1], 0 },
                            reachInRadii * std::sqrt(cell.area / Pi),
                            cell.meetsBorder ? 0 : std::max(cell.volume, 0.0) });
    }
    std::vector<float> ofLabel{ 0 };
    for (const int track : m_Tally.Add(sightings, total))
    {
      const std::size_t cell = ofLabel.size() - 1;
      const double      label = frame.ownLabels.empty() ? track : frame.ownLabels[cell];
      m_Records.push_back({ time, track, m_Tally.Tracks().ParentOf(track), label, frame.dish.cells[cell] });
      ofLabel.push_back(static_cast<float>(track));
    }
    std::transform(frame.dish.labels.begin(), frame.dish.labels.end(), labels, [&](int cell) { return ofLabel[cell]; });
  }

  void
  Conclude(OpticsFindings & all) const override
  {
    if (const HologramWorkflow * holograms = m_Settings.GetReconstruction())
    {
      all.Add(holograms->GetFindings());
    }
    if (m_Tally.FrameCount() == 0)
    {
      return;
    }
    int daughters = 0;
    for (int track = 1; track <= m_Tally.Tracks().TrackCount(); ++track)
    {
      daughters += m_Tally.Tracks().ParentOf(track) > 0 ? 1 : 0;
    }
    m_Tally.Describe("cell_count", all);
    all.Set("divisions", daughters / 2);
    all.Warn(m_Records.empty() ? "no cell was found" : "");
  }

  OpticsTable
  Table() const override
  {
    return TableOfCells(m_Records, m_Interval, m_Settings.GetRefractionIncrement());
  }

  Sketch
  Overview() const override
  {
    if (m_Searched.empty() || m_Tally.FrameCount() == 0)
    {
      return {};
    }
    const PathMap & map = m_Searched[m_Last].map;
    Sketch          sketch(map.values.data(), map.width, map.height, { -2 * map.noise, Quantile(map.values, 0.9995) });
    sketch.Outline(m_Result->GetBufferPointer());
    std::vector<Trail> trails;
    for (const CellRecord & record : m_Records)
    {
      const auto & centre = record.cell.centre;
      trails.push_back({ record.frame, record.track, { centre[0] / map.pitch[0], centre[1] / map.pitch[1] } });
    }
    sketch.DrawTracks(trails, m_Tally.FrameCount() - 1);
    return sketch;
  }

  CellWorkflow &          m_Settings;
  PathInput               m_Input;
  Companion<RealImage>    m_Labels;
  double                  m_Interval{ NAN };
  PathBackground          m_Background;
  std::vector<Frame>      m_Searched;
  std::size_t             m_FirstSearched{};
  std::size_t             m_Last{}; ///< among those
  Tally                   m_Tally;
  std::vector<CellRecord> m_Records;
  RealImage::Pointer      m_Result;
};
} // namespace
} // namespace optics

CellWorkflow::CellWorkflow()
  : PathWorkflowBase("cells")
{
  this->SetEngine(std::make_unique<optics::CellEngine>(*this));
}

ModifiedTimeType
CellWorkflow::GetMTime() const
{
  return std::max(Superclass::GetMTime(), m_Reconstruction ? m_Reconstruction->GetMTime() : 0);
}
} // namespace itk
