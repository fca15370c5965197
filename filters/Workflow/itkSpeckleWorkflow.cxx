// SPDX-License-Identifier: Apache-2.0
#include "itkSpeckleWorkflow.h"

#include "Core/detail/SeriesEngine.h"
#include "itkBispectrumSpeckleMaskingFilter.h"
#include "itkOpticsConfigure.h"
#include "itkShiftAndAddImageFilter.h"

#include <iomanip>
#include <numeric>

namespace itk
{
namespace optics
{
namespace
{
using FrameImage = Image<float, 2>;

/** Calls visit with an Image of the type in which such frames are kept. */
template <typename TVisit>
auto
VisitBurstType(PixelType type, const TVisit & visit)
{
  switch (type)
  {
    case PixelType::UInt8:
      return visit(static_cast<Image<std::uint8_t, 3> *>(nullptr));
    case PixelType::UInt16:
      return visit(static_cast<Image<std::uint16_t, 3> *>(nullptr));
    case PixelType::Int16:
      return visit(static_cast<Image<std::int16_t, 3> *>(nullptr));
    default:
      return visit(static_cast<RealImage *>(nullptr));
  }
}

void
RequireBurst(const SeriesHeader & header)
{
  if (IsComplex(header.type) || (header.time.volumes > 1 && header.SlicesPerVolume() > 1 && !header.time.isOfFiles))
  {
    throw Error("cannot read " + header.name +
                (IsComplex(header.type) ? ": its pixels are complex" : ": it has 4 axes; a burst has x, y and frame"));
  }
}

/** Each pixel's mean over the middle half of its values. So a cosmic ray or a saturated frame has no say. */
FrameImage::Pointer
TrimmedMean(const SeriesInput & input)
{
  const SeriesHeader & header = input.header;
  RequireBurst(header);
  auto mean = FrameImage::New();
  mean->SetRegions(MakeSize(header.size[0], header.size[1]));
  mean->Allocate();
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

class SpeckleEngine final : public SeriesEngine
{
public:
  explicit SpeckleEngine(SpeckleWorkflow & workflow)
    : SeriesEngine(workflow)
    , m_Settings(workflow)
  {}

private:
  bool
  UsesBispectrum() const
  {
    return m_Settings.GetRestoration() == WorkflowEnums::Restoration::Bispectrum;
  }

  void
  CheckSettings() const override
  {
    if (UsesBispectrum())
    {
      m_Settings.CheckTelescope();
    }
    else if (m_Settings.GetDeconvolve() || Input("ReferenceStar"))
    {
      throw UsageError("`Deconvolve` and `ReferenceStar` are for `Restoration` bispectrum");
    }
  }

  void
  Prepare() override
  {
    const SeriesHeader burst = MainInput().header;
    RequireBurst(burst);
    if (burst.size[2] < 2)
    {
      throw Error(burst.name +
                  " holds a single frame; a burst needs at least two, and about a hundred for a good result");
    }
    m_Header =
      burst.OfResult(PixelType::Float32, burst.notes.count(ValueUnitKey) > 0 ? burst.notes.at(ValueUnitKey) : "");
    m_Header.size[2] = 1;
    m_Header.placement.dimension = 2;
    m_Header.time = {};
    m_Header.notes.erase(FrameIntervalKey);
    m_Header.fitsCards = burst.fitsCards;
    m_Header.SetPitch(m_Settings.GetPixelPitch());
    Declare(Result, m_Header);
  }

  const FrameImage *
  MeanOf(const std::string & name, Cached<FrameImage::Pointer> & kept)
  {
    const auto input = Input(name);
    return input ? kept.Get(input->stamp, [&] { return TrimmedMean(*input); }).GetPointer() : nullptr;
  }

  /** Returns the HISTORY card. */
  template <typename TBurst>
  std::string
  Restore(BurstImageFilterBase<TBurst, FrameImage> & filter, const SeriesInput & input)
  {
    Timed("read", [&] { filter.SetInput(input.ReadAll<TBurst>(data.device)); });
    filter.SetDarkImage(MeanOf("Dark", m_Dark));
    filter.SetFlatImage(MeanOf("Flat", m_Flat));
    filter.SetFlatIncludesDark(m_Settings.GetFlatIncludesDark());
    filter.SetTileSize(m_Settings.GetTileSize());
    filter.SetTileOverlap(m_Settings.GetTileOverlap());
    filter.SetSelectedFraction(m_Settings.GetSelectedFraction());
    filter.SetAlignFrames(m_Settings.GetAlignment() != WorkflowEnums::Alignment::Off);
    filter.SetAlignTiles(m_Settings.GetAlignment() == WorkflowEnums::Alignment::Tiles);
    filter.SetRemoveSpikes(m_Settings.GetRemoveSpikes());
    filter.SetWorkMemoryLimit(m_Settings.GetMemoryLimit());
    filter.SetPeers(*peers);
    Emit(Result, Run(filter));
    filter.SetInput(static_cast<const TBurst *>(nullptr));

    std::for_each(filter.GetWarnings().begin(), filter.GetWarnings().end(), [&](const std::string & warning) {
      findings.Warn(warning);
    });
    findings.Set("frames", input.header.size[2]);
    findings.Set("used_frames", filter.GetUsedFrames());
    findings.Set("dropped_frames", filter.GetDroppedFrames());
    findings.Set("frame_shifts", filter.GetFrameShifts());
    findings.Set("repaired_pixels", filter.GetNumberOfRepairedPixels());
    findings.Set("work_bytes", filter.GetWorkMemoryUsed());
    findings.Set("tile", filter.GetTileSizeUsed());
    findings.Set("tiles/centres", filter.GetTileCenters());
    return Text("HISTORY itk-optics " ITK_OPTICS_VERSION ": ",
                m_Settings.GetRestoration(),
                " of ",
                filter.GetUsedFrames().size(),
                " frames");
  }

  /** Returns the median D/r0 of the tiles that have their own. */
  double
  NoteSeeing(const std::vector<double> &       ratios,
             const std::vector<double> &       fried,
             const std::vector<unsigned int> & unfitted)
  {
    std::vector<double> own;
    for (unsigned int tile = 0; tile < ratios.size(); ++tile)
    {
      if (unfitted.size() == ratios.size() || !std::binary_search(unfitted.begin(), unfitted.end(), tile))
      {
        own.push_back(ratios[tile]);
      }
    }
    std::sort(own.begin(), own.end());
    const double median = own[own.size() / 2];
    findings.Set("d_over_r0", median);
    findings.Set("tiles/d_over_r0", ratios);
    findings.Set("tiles/unfitted", unfitted);
    if (m_Settings.GetDiameter() > 0)
    {
      findings.Set("r0_mm", m_Settings.GetDiameter() / median);
      findings.Set("tiles/r0_mm", fried);
    }
    return median;
  }

  /** Returns the HISTORY cards. */
  template <typename TBurst>
  std::vector<std::string>
  RestoreAs(const SeriesInput & burst, const std::optional<SeriesInput> & star)
  {
    if (!UsesBispectrum())
    {
      return { Restore(Stage<ShiftAndAddImageFilter<TBurst>>(), burst) };
    }
    auto &       filter = Stage<BispectrumSpeckleMaskingFilter<TBurst>>();
    const auto   read = [&] { return DataObject::Pointer(star->ReadAll<TBurst>()); };
    DataObject * frames = star ? m_Star.Get(star->stamp + typeid(TBurst).name(), read).GetPointer() : nullptr;
    m_Settings.GiveTelescope(filter);
    filter.SetReferenceStar(static_cast<const TBurst *>(frames));
    filter.SetShiftLimit(m_Settings.GetShiftLimit());
    filter.SetNumberOfRefinements(m_Settings.GetNumberOfRefinements());
    filter.SetNoiseFilterStrength(m_Settings.GetNoiseFilterStrength());
    filter.SetDeconvolve(m_Settings.GetDeconvolve());
    const std::string method = Restore(filter, burst);
    const double      ratio =
      NoteSeeing(filter.GetTileSeeingRatios(), filter.GetTileFriedParameters(), filter.GetUnfittedTiles());
    return { method,
             Text("HISTORY D/r0 = ", std::setprecision(3), ratio, m_Settings.GetDeconvolve() ? ", deconvolved" : "") };
  }

  void
  Compute(std::size_t) override
  {
    const SeriesInput burst = MainInput();
    const auto        star = Input("ReferenceStar");
    if (star)
    {
      RequireBurst(star->header);
    }
    const PixelType type = star && star->header.type != burst.header.type ? PixelType::Float32 : burst.header.type;
    const auto      history = VisitBurstType(
      type, [&](auto * image) { return RestoreAs<std::remove_pointer_t<decltype(image)>>(burst, star); });
    SeriesHeader header = m_Header;
    header.fitsCards.insert(header.fitsCards.end(), history.begin(), history.end());
    Declare(Result, header);
  }

  const SpeckleWorkflow &     m_Settings;
  SeriesHeader                m_Header; ///< of the result, without its history
  Cached<FrameImage::Pointer> m_Dark;
  Cached<FrameImage::Pointer> m_Flat;
  Cached<DataObject::Pointer> m_Star;
};
} // namespace
} // namespace optics

SpeckleWorkflow::SpeckleWorkflow()
  : TelescopeWorkflowBase("speckle")
{
  this->SetEngine(std::make_unique<optics::SpeckleEngine>(*this));
}
} // namespace itk
