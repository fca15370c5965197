// SPDX-License-Identifier: Apache-2.0
#include "itkFieldMapWorkflow.h"

#include "Core/detail/DeviceTable.h"
#include "Core/detail/Quantile.h"
#include "Core/detail/ScanNotes.h"
#include "Measurement/detail/FieldMap/FieldMapper.h"
#include "Measurement/detail/FieldMap/Scan.h"
#include "Measurement/detail/MeasurementEngine.h"
#include "Workflow/detail/FrameLoader.h"

namespace itk
{
namespace optics
{
namespace
{
class FieldMapEngine final : public MeasurementEngine
{
public:
  explicit FieldMapEngine(FieldMapWorkflow & workflow)
    : MeasurementEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  double
  CoreSeconds() override
  {
    return (5 + 250.0 / static_cast<double>(MainInput().header.time.volumes)) * NanosecondEach();
  }

  /** On the phase's grid. */
  SeriesInput
  Magnitude()
  {
    const auto given = Input("Magnitude");
    if (!given)
    {
      throw UsageError("`Magnitude` is missing");
    }
    given->RequireReal();
    const auto regridding = Regridding::Between(given->header, m_Phase);
    if (!regridding)
    {
      RequireSameFrameSize(given->header, m_Phase, given->header.SlicesPerVolume() == m_Phase.SlicesPerVolume());
      return *given;
    }
    const std::size_t slices = m_Phase.SlicesPerVolume();
    const auto        stored = given->ReadAll<RealImage>();
    const auto        moved = ImageOnGrid<RealImage>(m_Phase, slices * given->header.time.volumes);
    for (std::size_t slice = 0; slice < slices * given->header.time.volumes; ++slice)
    {
      regridding->Resample(stored->GetBufferPointer() +
                             slice / slices * given->header.SlicesPerVolume() * given->header.Area(),
                           slice % slices,
                           moved->GetBufferPointer() + slice * m_Phase.Area());
    }
    SeriesInput regridded(*moved, given->header.name);
    regridded.header.time = given->header.time;
    regridded.header.notes = given->header.notes;
    return regridded;
  }

  void
  Prepare() override
  {
    const SeriesInput phase = MainInput();
    phase.RequireReal();
    m_Phase = phase.header;
    m_Phase.SetPitch(m_Settings.GetPixelPitch());
    const SeriesInput magnitude = Magnitude();
    const std::size_t slices = m_Phase.SlicesPerVolume();
    if (m_Phase.Area() * slices > Lattice::MostPixels)
    {
      throw Error(m_Phase.name + " has more than 2^29 voxels in a volume");
    }
    const std::vector<std::string> doubts = phase.Warnings(); // such as a sidecar that could not be read
    Rewording(
      [&] { m_Echoes = Echoes(m_Phase, magnitude.header, m_Settings.GetEchoTimes()); },
      [&](const std::string & cause) { return doubts.empty() ? cause : Text(cause, " (", doubts.front(), ')'); });
    const std::vector<double> given = m_Settings.GetEchoTimes();
    const std::vector<double> stated =
      NotedNumbers(m_Phase.notes, m_Phase.time.volumes == 1 ? EchoPairKey : EchoTimesKey);
    if (given.size() == stated.size() &&
        !std::equal(
          given.begin(), given.end(), stated.begin(), [](double a, double b) { return std::abs(a / b - 1) < 0.01; }))
    {
      findings.Warn("`EchoTimes` are used, and differ from those that " + m_Phase.name + " states");
    }
    m_PhaseLoader.Open(phase, m_Phase, slices);
    m_MagnitudeLoader.Open(magnitude, m_Phase, slices);
    m_Result = m_Phase.OfResult(PixelType::Float32, "Hz");
    m_Result.size[2] = slices;
    m_Result.time = { false, 1, 1, 0, false, false, m_Phase.time.niftiHeader };
    m_Result.notes.erase(FrameIntervalKey);
    m_Mask.Open(Input("Mask"), m_Result, slices);
    Declare(Result, m_Result);
    Declare("Tissue", m_Result.OfResult(PixelType::Float32));
    findings.Set("echo_times_s", m_Echoes.times);
  }

  /** The phase and the magnitude of an echo, on the device. */
  std::array<const float *, 2>
  Load(std::size_t echo)
  {
    const auto loadMagnitude = [&, echo] { m_MagnitudeLoader.Load(m_Echoes.magnitudes[echo]); };
    const bool isBeside = Input("Magnitude").value_or(MainInput()).ReadsOnAnyThread();
    auto       magnitude = isBeside ? WorkAhead(loadMagnitude) : std::async(std::launch::deferred, loadMagnitude);
    m_PhaseLoader.Load(m_Echoes.phases[echo]);
    magnitude.get();
    const auto pixelsOf = [&](const FrameLoader & loader) {
      const StoredPixels pixels = PixelsOf(*loader.real);
      return pixels.device == data.device ? pixels.plane.Row<float>(0)
                                          : throw OutOfMemory("the GPU has too little memory for these volumes");
    };
    return { pixelsOf(m_PhaseLoader), pixelsOf(m_MagnitudeLoader) };
  }

  /** Of the values so far. */
  std::array<double, 2>
  Range(double least, double most, bool areWhole) const
  {
    if (!m_Settings.HasInputRange())
    {
      return RangeOfPhase(m_Phase, least, most, areWhole);
    }
    const auto   given = m_Settings.GetInputRange();
    const double period = given[1] - given[0];
    if (!(period > 0))
    {
      throw UsageError("`InputRange` takes the least value first, and then a greater one");
    }
    return { given[0], given[1] + (areWhole && std::fmod(period, 2) == 1 ? 1 : 0) };
  }

  const float *
  MaskOnDevice()
  {
    const MaskImage * mask = m_Mask.Get(0);
    return mask ? m_MaskValues.Holding(data, { mask->GetBufferPointer(), mask->GetBufferPointer() + m_Result.Pixels() })
                : nullptr;
  }

  void
  TakeEchoes()
  {
    const std::vector<double> & times = m_Echoes.times;
    const std::size_t           count = m_Echoes.phases.size();
    std::array<float, 2>        extremes{};
    bool                        areWhole = true;
    std::array<double, 2>       range{};
    for (std::size_t echo = 0; echo < count; ++echo)
    {
      const auto [phase, magnitude] = Load(echo);
      const auto [least, most, isWhole] = m_Mapper.Extremes(phase);
      extremes = { std::min(extremes[0], least), std::max(extremes[1], most) };
      areWhole = areWhole && isWhole;
      if (echo == 0 && count > 1)
      {
        m_Mapper.TakeFirst(phase, magnitude);
        continue;
      }
      range = echo > 1 ? range : Range(extremes[0], extremes[1], areWhole);
      const double period = range[1] - range[0];
      if (extremes[1] - extremes[0] > 1.01 * (std::max(range[1], 0.0) - std::min(range[0], 0.0)))
      {
        throw UsageError(Text(m_Phase.name,
                              " holds values from ",
                              extremes[0],
                              " to ",
                              extremes[1],
                              ", more than the period from ",
                              range[0],
                              " to ",
                              range[1],
                              "; give the right one as `InputRange`"));
      }
      const PhaseScale scale{ static_cast<float>(1 / period), static_cast<float>(-range[0] / period - 0.5) };
      echo > 1 ? m_Mapper.TakeLater(phase, magnitude, (times[echo] - times[0]) / (times[1] - times[0]))
               : m_Mapper.TakeSecond(phase, magnitude, scale, MaskOnDevice());
      data.progress(static_cast<double>(echo + 1) / static_cast<double>(count + 1));
    }
    findings.Set("phase_range", range);
  }

  void
  Compute(std::size_t) override
  {
    const auto & size = m_Result.size;
    m_Mapper.Begin(data,
                   { { static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]) } },
                   m_Echoes.phases.size());
    TakeEchoes();
    const auto memoryOf = [&](DeviceReal & image) {
      m_Result.GiveGrid(image, size[2]);
      return static_cast<float *>(image.GetResidentPixels().Overwrite(data.device, sizeof(float) * m_Result.Pixels()));
    };
    const auto found = m_Mapper.Finish(
      m_Echoes.times[1] - m_Echoes.times[0], m_Settings.GetFillValue(), memoryOf(*m_Field), memoryOf(*m_Tissue));
    if (found.voxels == 0)
    {
      throw Error(m_Phase.name + " has no voxel of tissue" + (Input("Mask") ? " within the mask" : ""));
    }
    constexpr double mostOddOffset = 1;
    if (found.strays > found.voxels / 2 || found.oddOffset > mostOddOffset)
    {
      throw Error("the phase does not grow in step with the echo times; check `EchoTimes` and their order, and of a "
                  "bipolar readout give every other echo");
    }
    if (found.strays > found.voxels / 5)
    {
      findings.Warn(Text(
        "in ",
        std::lround(100 * found.strays / found.voxels),
        " % of the voxels the phase does not grow in step with the echo times, as in fat or with wrong `EchoTimes`"));
    }
    findings.Set("voxels", found.voxels);
    findings.Set("stray_voxels", found.strays);
    findings.Set("odd_echo_offset_rad", found.oddOffset);
    Emit(Result, m_Field);
    Emit("Tissue", m_Tissue);
  }

  /** The three planes through the middle, with square pixels and the greater index of the third axis at the top. */
  Sketch
  Overview() const override
  {
    if (!findings.Has("voxels"))
    {
      return {};
    }
    const auto         field = SeriesInput(*m_Field, "the field").ReadAll<RealImage>();
    const auto         tissue = SeriesInput(*m_Tissue, "the mask").ReadAll<RealImage>();
    const auto &       spacing = m_Result.placement.spacing;
    const auto         lengthOf = [&](int axis) { return spacing[axis] * static_cast<double>(m_Result.size[axis]); };
    constexpr int      side = 448;
    const double       pitch = std::max({ lengthOf(0), lengthOf(1), lengthOf(2) }) / side;
    std::vector<float> planes(std::size_t{ 3 } * side * side, NAN);
    for (int at = 0; at < static_cast<int>(planes.size()); ++at)
    {
      const int             plane = at / side % 3;
      std::array<double, 3> place{};
      place[plane < 2 ? 0 : 1] = (at % side - side / 2.0) * pitch;
      place[plane < 1 ? 1 : 2] = (std::floor(at / (3.0 * side)) - side / 2.0) * (plane < 1 ? pitch : -pitch);
      Index<3> voxel{};
      for (int axis = 0; axis < 3; ++axis)
      {
        voxel[axis] = std::lround(std::floor((place[axis] + lengthOf(axis) / 2) / spacing[axis]));
      }
      planes[at] =
        field->GetBufferedRegion().IsInside(voxel) && tissue->GetPixel(voxel) > 0 ? field->GetPixel(voxel) : NAN;
    }
    const float limit = std::ceil(std::max({ -Quantile(planes, 0.01), Quantile(planes, 0.99), 1.f }));
    Sketch      sketch(planes.data(), 3 * side, side, { -limit, limit }, Sketch::Shades::BlueToRed);
    sketch.Write({ 40, side - 12 }, Text('-', limit, " Hz"), { 80, 130, 255 });
    sketch.Write({ 120, side - 12 }, Text('+', limit, " Hz"), { 255, 80, 80 });
    return sketch;
  }

  const FieldMapWorkflow & m_Settings;
  SeriesHeader             m_Phase;
  SeriesHeader             m_Result;
  Echoes                   m_Echoes;
  FrameLoader              m_PhaseLoader{ *this };
  FrameLoader              m_MagnitudeLoader{ *this };
  Companion<MaskImage>     m_Mask;
  DeviceTable<float>       m_MaskValues;
  FieldMapper              m_Mapper;
  DeviceReal::Pointer      m_Field{ DeviceReal::New() };
  DeviceReal::Pointer      m_Tissue{ DeviceReal::New() };
};
} // namespace
} // namespace optics

FieldMapWorkflow::FieldMapWorkflow()
  : MeasurementWorkflowBase("fieldmap")
{
  this->AddFurtherOutput("Tissue");
  this->SetEngine(std::make_unique<optics::FieldMapEngine>(*this));
}
} // namespace itk
