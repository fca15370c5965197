// SPDX-License-Identifier: Apache-2.0
#include "itkSpeckleWorkflow.h"

#include "Workflow/detail/BurstCalibration.h"
#include "Workflow/detail/QuantityStage.h"
#include "itkBispectrumSpeckleMaskingFilter.h"
#include "itkOpticsConfigure.h"
#include "itkShiftAndAddImageFilter.h"

#include <iomanip>

namespace itk
{
namespace optics
{
namespace
{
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

  double
  CoreSeconds() override
  {
    return (UsesBispectrum() ? 130 : 40) * NanosecondEach();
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
    m_Header.fitsCards = burst.fitsCards.empty() ? std::vector<std::string>{ TopDownCard } : burst.fitsCards;
    m_Header.SetPitch(m_Settings.GetPixelPitch());
    Declare(Result, m_Header);
  }

  /** Returns the HISTORY card. */
  template <typename TBurst>
  std::string
  Restore(BurstImageFilterBase<TBurst, FrameImage> &               filter,
          const TBurst &                                           frames,
          const OpticsDeviceImage<typename TBurst::PixelType, 3> * uploaded = nullptr)
  {
    uploaded ? filter.SetInput(uploaded) : filter.SetInput(&frames);
    m_Calibration.GiveTo(filter);
    filter.KeepPhotonsOn();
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
    findings.Set("frames", frames.GetBufferedRegion().GetSize(2));
    findings.Set("frame_gains", filter.GetFrameGains());
    findings.Set("photons_kept", filter.GetPhotonsKept());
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

  /** Returns the frames on the GPU, or null on the CPU. */
  template <typename TBurst>
  const OpticsDeviceImage<typename TBurst::PixelType, 3> *
  CalibrateWhileUploading(const TBurst & frames, const SeriesHeader & header)
  {
    using Uploaded = OpticsDeviceImage<typename TBurst::PixelType, 3>;
    const auto calibrate = [&] { Timed("compute", [&] { m_Calibration.Calibrate(frames, header); }); };
    if (data.device->SharesHostMemory())
    {
      m_Uploaded = nullptr;
      calibrate();
      return nullptr;
    }
    if (!dynamic_cast<Uploaded *>(m_Uploaded.GetPointer()))
    {
      m_Uploaded = Uploaded::New();
    }
    auto * const uploaded = static_cast<Uploaded *>(m_Uploaded.GetPointer());
    const Plane  target = Overwrite(*uploaded, frames, data.device);
    data.device->ThreadQueue()->Finish(); // the upload is on another thread's queue
    auto arrival = std::async(std::launch::async | std::launch::deferred, [&] {
      Timed("upload", [&] { data.device->ThreadQueue()->Upload(PixelsOf(frames).plane, target); });
    });
    calibrate();
    arrival.get();
    return uploaded;
  }

  /** Returns the HISTORY cards. */
  template <typename TBurst>
  std::vector<std::string>
  RestoreAs(const SeriesInput & burst, const std::optional<SeriesInput> & star)
  {
    typename TBurst::ConstPointer recorded;
    Timed("read", [&] { recorded = burst.Whole<TBurst>(data.device); });
    const auto * uploaded = CalibrateWhileUploading(*recorded, burst.header);
    if (!UsesBispectrum() && m_Calibration.IsMosaic())
    {
      const auto grey = m_Calibration.ToGrey(*recorded, burst.header);
      recorded = nullptr;
      m_Uploaded = nullptr;
      return { Restore(Stage<ShiftAndAddImageFilter<RealImage>>(), *grey) };
    }
    if (!UsesBispectrum())
    {
      return { Restore(Stage<ShiftAndAddImageFilter<TBurst>>(), *recorded, uploaded) };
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
    const std::string method = Restore(filter, *recorded, uploaded);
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
  BurstCalibration            m_Calibration{ *this, m_Settings };
  Cached<DataObject::Pointer> m_Star;
  DataObject::Pointer         m_Uploaded;
};
} // namespace
} // namespace optics

SpeckleWorkflow::SpeckleWorkflow()
  : TelescopeWorkflowBase("speckle")
{
  this->SetEngine(std::make_unique<optics::SpeckleEngine>(*this));
}
} // namespace itk
