// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSensorStage_h
#define itkOpticsSensorStage_h

#include "Core/detail/SeriesEngine.h"
#include "itkCameraWorkflow.h"
#include "itkSensorImageFilter.h"

namespace itk::optics
{
/** A CameraWorkflow's sensor, with the settings as they are now. */
class SensorStage
{
public:
  using Filter = SensorImageFilter<RealImage>;

  SensorStage(SeriesEngine & engine, const CameraWorkflow & settings)
    : m_Engine(engine)
    , m_Settings(settings)
  {}

  /** Whether any of its settings is given. */
  bool
  IsDescribed() const;

  /** Checks it under an image, which need not have its pixels. */
  Filter &
  Configure(const ImageBase<3> & image, CameraEnums::SensorOutput output);

  /** Of the result of that filter. */
  static SeriesHeader
  HeaderOf(SeriesHeader image, Filter & filter);

  /** Runs that filter, and notes its findings. */
  const DeviceReal *
  Run(Filter & filter);

private:
  SeriesEngine &         m_Engine;
  const CameraWorkflow & m_Settings;
};
} // namespace itk::optics

#endif
