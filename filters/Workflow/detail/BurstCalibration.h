// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsBurstCalibration_h
#define itkOpticsBurstCalibration_h

#include "Core/detail/SeriesEngine.h"
#include "Speckle/detail/SensorDefects.h"
#include "itkSpeckleWorkflow.h"

namespace itk::optics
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
RequireBurst(const SeriesHeader & header);

/** The dark and the flat of a burst: those that were recorded, and what the burst itself shows of its sensor. */
class BurstCalibration
{
public:
  /** The workflow has the inputs Dark and Flat, and the settings FlatIncludesDark and RemoveSpikes. The names of
   * those inputs start with `channel`. */
  template <typename TWorkflow>
  BurstCalibration(SeriesEngine & engine, const TWorkflow & workflow, std::string channel = {})
    : m_Engine(engine)
    , m_Channel(std::move(channel))
    , m_Settings([&workflow] {
      Settings settings{ workflow.GetFlatIncludesDark(), workflow.GetRemoveSpikes(), false };
      if constexpr (std::is_same_v<TWorkflow, SpeckleWorkflow>)
      {
        settings.turnsToGrey = workflow.GetRestoration() == WorkflowEnums::Restoration::ShiftAndAdd;
      }
      return settings;
    })
  {}

  /** `frames` are on the host. Throws an Error for darks and flats that cannot be theirs. */
  void
  Calibrate(const ImageBase<3> & frames, const SeriesHeader & header);

  bool
  IsMosaic() const
  {
    return m_IsMosaic;
  }

  /** Those frames calibrated, and without their mosaic. They need no dark and no flat after it. */
  RealImage::Pointer
  ToGrey(const ImageBase<3> & frames, const SeriesHeader & header);

  /** Those frames with their calibration, valid until the next one. */
  Burst
  BurstOf(const ImageBase<3> & frames) const;

  template <typename TFilter>
  void
  GiveTo(TFilter & filter) const
  {
    filter.SetDarkImage(m_Dark.GetPointer());
    filter.SetFlatImage(m_Flat.GetPointer());
    filter.SetFlatIncludesDark(m_FlatIncludesDark);
  }

  template <typename TFilter>
  void
  GiveToNarrowBand(TFilter & filter) const
  {
    filter.SetNarrowBandDarkImage(m_Dark.GetPointer());
    filter.SetNarrowBandFlatImage(m_Flat.GetPointer());
    filter.SetNarrowBandFlatIncludesDark(m_FlatIncludesDark);
  }

private:
  struct Settings
  {
    bool flatIncludesDark;
    bool removesSpikes;
    bool turnsToGrey;
  };

  FrameImage::Pointer
  MeanOf(const std::string & name, const SeriesHeader & frames, Cached<FrameImage::Pointer> & kept);

  SeriesEngine &              m_Engine;
  std::string                 m_Channel;
  std::function<Settings()>   m_Settings;
  Cached<FrameImage::Pointer> m_RecordedDark;
  Cached<FrameImage::Pointer> m_RecordedFlat;
  FrameImage::Pointer         m_Dark;
  FrameImage::Pointer         m_Flat;
  bool                        m_FlatIncludesDark{};
  bool                        m_IsMosaic{};
};
} // namespace itk::optics

#endif
