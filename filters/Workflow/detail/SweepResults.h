// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSweepResults_h
#define itkOpticsSweepResults_h

#include "Workflow/detail/ContactSheet.h"
#include "Workflow/detail/SensorStage.h"
#include "itkOpticsTable.h"

namespace itk::optics
{
/** The table and the contact sheet of a camera's designs. The host waits for the device only after the last. */
class SweepResults
{
public:
  explicit SweepResults(SeriesEngine & engine)
    : m_Engine(engine)
  {}

  void
  Clear();

  /** Forgets all, and lays the sheet out for pictures of that size. The grid must last until the next call. */
  void
  Begin(const DesignGrid & grid, const std::array<std::size_t, 2> & size);

  /** Takes a design's X, Y and Z, and unless that is null the sensor that has made its picture in linear sRGB. */
  void
  Add(std::size_t design, const DeviceReal & xyz, SensorStage::Filter * sensor, double stops);

  /** After each peer has added its share. Only the first gets the sheet. */
  void
  Finish(Peers & peers);

  /** Before that it has just its columns, with those of `grid`. */
  OpticsTable
  Table(const DesignGrid & grid) const;

  SeriesHeader
  SheetHeader() const
  {
    return m_Sheet.Header();
  }

  const Sketch &
  Sheet() const
  {
    return m_Sketch;
  }

private:
  struct Row
  {
    PlaneSurvey           light;
    double                pixels;
    double                pitch;
    double                stops;
    std::array<double, 4> ofSensor;
  };

  SeriesEngine &             m_Engine;
  KernelCache<CameraKernels> m_Kernels;
  ContactSheet               m_Sheet;
  Sketch                     m_Sketch;
  Buffer                     m_RowSurveys;
  Buffer                     m_Surveys; ///< of each design
  std::vector<Row>           m_Rows;
  std::vector<Row>           m_Finished;
};
} // namespace itk::optics

#endif
