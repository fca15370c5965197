// SPDX-License-Identifier: Apache-2.0
#include "itkMeasurementWorkflowBase.h"

#include "Measurement/detail/MeasurementEngine.h"

namespace itk
{
namespace
{
const optics::MeasurementEngine &
EngineOf(const MeasurementWorkflowBase & workflow)
{
  return static_cast<optics::MeasurementEngine &>(const_cast<MeasurementWorkflowBase &>(workflow).GetEngine());
}
} // namespace

double
optics::MeasurementEngine::FrameInterval(double given, const SeriesHeader & header)
{
  if (!(given >= 0) || std::isinf(given))
  {
    throw UsageError(Text("`FrameInterval` must be positive, not ", given));
  }
  const double interval = given > 0 ? given : NotedNumber(header.notes, FrameIntervalKey).value_or(0);
  if (interval <= 0 && (header.size[2] > 1 || Continues()))
  {
    findings.Warn("the time from frame to frame is not known, so times and rates are left empty; give `FrameInterval`");
  }
  return interval > 0 ? interval : NAN;
}

auto
optics::MeasurementEngine::PictureOf(const Sketch & sketch) const -> MaskImage::Pointer
{
  SeriesHeader header;
  header.size = { static_cast<std::size_t>(sketch.Width()), static_cast<std::size_t>(sketch.Height()), 3 };
  header.isColour = true;
  header.notes[MakerKey] = Outputs().at(Result).notes.at(MakerKey);
  auto picture = ImageOnGrid<MaskImage>(header, 3);
  header.GiveMetaData(picture->GetMetaDataDictionary());
  sketch.WritePlanes(picture->GetBufferPointer());
  return picture;
}

void
MeasurementWorkflowBase::Measure()
{
  this->UpdateOutputInformation();
  this->Stream({});
}

OpticsTable
MeasurementWorkflowBase::GetTable() const
{
  return EngineOf(*this).Table();
}

auto
MeasurementWorkflowBase::GetOverview() const -> PictureImageType::Pointer
{
  const optics::Sketch sketch = EngineOf(*this).Overview();
  if (sketch.IsEmpty())
  {
    itkExceptionMacro(<< "there is no overview: it shows what a measurement has found, after its run");
  }
  return EngineOf(*this).PictureOf(sketch);
}
} // namespace itk
