// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSensorExposure_h
#define itkOpticsSensorExposure_h

#include "Camera/detail/Colours.h"
#include "Camera/detail/SensorModel.h"

namespace itk::optics
{
/** Takes a spectral image through a sensor. */
class SensorExposure
{
public:
  struct Outcome
  {
    double seconds;
    double meanElectrons;
    double saturatedFraction;
  };

  Outcome
  Run(const CameraRun & run, const SensorModel & sensor);

private:
  ColourConverter          m_Converter;
  Buffer                   m_Work;
  std::vector<double>      m_Bands;
  std::vector<Tristimulus> m_Primaries; ///< of those
};
} // namespace itk::optics

#endif
