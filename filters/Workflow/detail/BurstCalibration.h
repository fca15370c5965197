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
  BurstCalibration(SeriesEngine & engine, const SpeckleWorkflow & settings)
    : m_Engine(engine)
    , m_Settings(settings)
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

  template <typename TFilter>
  void
  GiveTo(TFilter & filter) const
  {
    filter.SetDarkImage(m_Dark.GetPointer());
    filter.SetFlatImage(m_Flat.GetPointer());
    filter.SetFlatIncludesDark(m_FlatIncludesDark);
  }

private:
  FrameImage::Pointer
  MeanOf(const std::string & name, const SeriesHeader & frames, Cached<FrameImage::Pointer> & kept);

  Burst
  BurstOf(const ImageBase<3> & frames) const;

  SeriesEngine &              m_Engine;
  const SpeckleWorkflow &     m_Settings;
  Cached<FrameImage::Pointer> m_RecordedDark;
  Cached<FrameImage::Pointer> m_RecordedFlat;
  FrameImage::Pointer         m_Dark;
  FrameImage::Pointer         m_Flat;
  bool                        m_FlatIncludesDark{};
  bool                        m_IsMosaic{};
};
} // namespace itk::optics

#endif
