// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/BurstCalibration.h"

#include "Core/detail/Lattice.h"

#include <numeric>

namespace itk::optics
{
namespace
{
FrameImage::Pointer
FrameOf(const SeriesHeader & header)
{
  auto frame = FrameImage::New();
  frame->SetRegions(MakeSize(header.size[0], header.size[1]));
  frame->Allocate();
  return frame;
}

/** Each pixel's mean over the middle half of its values. So a cosmic ray or a saturated frame has no say. */
FrameImage::Pointer
TrimmedMean(const SeriesInput & input)
{
  const SeriesHeader & header = input.header;
  RequireBurst(header);
  const auto mean = FrameOf(header);
  VisitBurstType(header.type, [&](auto * type) {
    const auto          frames = input.ReadAll<std::remove_pointer_t<decltype(type)>>();
    std::vector<double> values;
    for (std::size_t at = 0; at < header.Area(); ++at)
    {
      values.clear();
      for (std::size_t frame = 0; frame < header.size[2]; ++frame)
      {
        if (const double value = frames->GetBufferPointer()[frame * header.Area() + at]; !std::isnan(value))
        {
          values.push_back(value);
        }
      }
      std::sort(values.begin(), values.end());
      const auto cut = static_cast<std::ptrdiff_t>(values.size() + 1) / 4;
      const auto count = static_cast<double>(values.size() - 2 * cut);
      mean->GetBufferPointer()[at] =
        static_cast<float>(std::accumulate(values.begin() + cut, values.end() - cut, 0.0) / count);
    }
  });
  return mean;
}

/** The mean of its sound pixels; zero if there is no such frame. */
double
LevelOf(const FrameImage * frame)
{
  double sum = 0;
  double count = 0;
  std::for_each_n(frame ? frame->GetBufferPointer() : nullptr,
                  frame ? frame->GetBufferedRegion().GetNumberOfPixels() : 0,
                  [&](float value) {
                    sum += IsPlausible(value) ? value : 0;
                    count += IsPlausible(value) ? 1 : 0;
                  });
  return sum / std::max(count, 1.0);
}

/** Raw flats are far brighter than darks and than empty sky, and exposed at least about as well as the burst. */
void
RequireLitFlat(double flat, double dark, const Burst & burst)
{
  constexpr int       count = 16384;
  std::vector<double> levels(count);
  for (int i = 0; i < count; ++i)
  {
    const auto [x, y] = SpreadPixel(i, count, burst.pixels.width, burst.pixels.height);
    levels[i] = burst.pixels.Read(x, y).re;
  }
  const double floor = Quantile(levels, 0.2);
  const bool   isLikeSky = Quantile(levels, 0.9995) > 3 * floor && flat < 1.1 * floor;
  if (constexpr double greatestGain = 2;
      flat > greatestGain && (burst.dark ? flat < 1.05 * dark : isLikeSky || flat < floor / 10))
  {
    throw Error(
      Text("the flats, at ",
           std::lround(flat),
           ", hold next to no light; are they dark frames? Give those as `Dark`, or scale a true flat to a mean of 1"));
  }
}
} // namespace

void
RequireBurst(const SeriesHeader & header)
{
  if (IsComplex(header.type) || (header.time.volumes > 1 && header.SlicesPerVolume() > 1 && !header.time.isOfFiles))
  {
    throw Error("cannot read " + header.name +
                (IsComplex(header.type) ? ": its pixels are complex" : ": it has 4 axes; a burst has x, y and frame"));
  }
}

FrameImage::Pointer
BurstCalibration::MeanOf(const std::string & name, const SeriesHeader & frames, Cached<FrameImage::Pointer> & kept)
{
  const auto input = m_Engine.Input(m_Channel + name);
  if (input && (name == "Dark" || (m_Dark && m_FlatIncludesDark)))
  {
    RequireSameDepth(input->header, frames);
  }
  return input ? kept.Get(input->stamp, [&] { return TrimmedMean(*input); }) : nullptr;
}

Burst
BurstCalibration::BurstOf(const ImageBase<3> & frames) const
{
  Burst        burst{ PixelsOf(frames).plane,
                      static_cast<int>(frames.GetBufferedRegion().GetSize(1)),
                      m_Dark ? m_Dark->GetBufferPointer() : nullptr,
                      m_Flat ? m_Flat->GetBufferPointer() : nullptr };
  const double dark = m_Flat ? LevelOf(m_Dark) : 0;
  const double flat = LevelOf(m_Flat);
  burst.darkInFlat = m_FlatIncludesDark && flat > dark ? 1 : 0;
  burst.flatLevel = static_cast<float>(flat - burst.darkInFlat * dark);
  if (constexpr double greatestGain = 2; m_FlatIncludesDark && flat <= dark && flat > greatestGain)
  {
    throw Error(Text("the dark frames, at ",
                     dark,
                     ", are brighter than the flats, at ",
                     flat,
                     "; are `Dark` and `Flat` swapped? If the flat has no dark in it, say so with `FlatIncludesDark`"));
  }
  return burst;
}

void
BurstCalibration::Calibrate(const ImageBase<3> & frames, const SeriesHeader & header)
{
  m_FlatIncludesDark = m_Settings().flatIncludesDark;
  m_Dark = MeanOf("Dark", header, m_RecordedDark);
  m_Flat = MeanOf("Flat", header, m_RecordedFlat);
  m_IsMosaic = false;
  const auto fits = [&](const FrameImage * frame) {
    return !frame || frame->GetBufferedRegion().GetSize() == MakeSize(header.size[0], header.size[1]);
  };
  if (!fits(m_Dark) || !fits(m_Flat) || header.Area() > Lattice::MostPixels)
  {
    return; // the filter says so
  }
  const Burst burst = BurstOf(frames);
  if (const auto flat = m_Engine.Input(m_Channel + "Flat");
      flat && m_FlatIncludesDark && SizeOf(flat->header.type) >= std::min<std::size_t>(SizeOf(header.type), 2))
  {
    RequireLitFlat(LevelOf(m_Flat), LevelOf(m_Dark), burst);
  }
  const SensorDefects defects = SensorDefects::Find(m_Engine.data.host, burst, m_Settings().removesSpikes);
  m_IsMosaic = defects.isMosaic;
  m_Engine.findings.Set("bad_pixels", defects.badPixels.size());
  m_Engine.findings.Set("bad_lines", defects.BadLineCount());
  m_Engine.findings.Set("colour_mosaic", defects.isMosaic);
  if (!defects.IsSound())
  {
    const auto    dark = FrameOf(header);
    const auto    flat = FrameOf(header);
    SensorDefects mended = defects;
    if (m_Settings().turnsToGrey)
    {
      mended.siteGains = SensorDefects().siteGains; // ToGrey suits an object of many colours too
      mended.siteOffsets = {};
    }
    mended.Mend(burst, dark->GetBufferPointer(), flat->GetBufferPointer());
    m_Dark = m_Dark || defects.isMosaic ? dark : nullptr;
    m_Flat = flat;
    m_FlatIncludesDark = false;
  }
}

RealImage::Pointer
BurstCalibration::ToGrey(const ImageBase<3> & frames, const SeriesHeader & header)
{
  m_Engine.MainInput().RequireMemory(header.size[2], sizeof(float));
  const auto grey = ImageOnGrid<RealImage>(header, header.size[2], m_Engine.data.device);
  MosaicToGrey(m_Engine.data.host, BurstOf(frames), grey->GetBufferPointer());
  m_Dark = m_Flat = nullptr;
  return grey;
}
} // namespace itk::optics
