// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMeasurementEngine_h
#define itkOpticsMeasurementEngine_h

#include "Core/detail/SeriesEngine.h"
#include "Measurement/detail/Sketch.h"
#include "itkOpticsTable.h"

namespace itk::optics
{
/** The engine of a MeasurementWorkflowBase. */
class MeasurementEngine : public SeriesEngine
{
public:
  using SeriesEngine::SeriesEngine;

  /** Of the frames so far; before any, just the columns. */
  virtual OpticsTable
  Table() const
  {
    return OpticsTable();
  }

  /** Empty before the first frame, and for a simulation. */
  virtual Sketch
  Overview() const
  {
    return {};
  }

  /** With red, green and blue as its slices, and the maker of the main output. */
  MaskImage::Pointer
  PictureOf(const Sketch & sketch) const;

protected:
  /** The seconds from frame to frame: those given, or else the header's. NaN if neither is known, with a warning for a
   * series. */
  double
  FrameInterval(double given, const SeriesHeader & header);
};
} // namespace itk::optics

#endif
