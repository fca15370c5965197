// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSensorModel_h
#define itkOpticsSensorModel_h

#include "Camera/detail/Bands.h"
#include "Camera/detail/Colorimetry.h"
#include "Camera/itkCameraEnums.h"

namespace itk::optics
{
/** \sa SensorImageFilter */
struct SensorSettings
{
  double                         pitch{};
  double                         fillFactor{ 1 };
  std::vector<double>            efficiency{ 1 };
  std::vector<double>            efficiencyWavelengths;
  bool                           holdsEnds{};
  CameraEnums::ColourFilterArray filters{};
  double                         exposureTime{};
  double                         readNoise{};
  double                         darkCurrent{};
  double                         fullWell{};
  double                         gain{};
  unsigned int                   bits{ 12 };
  double                         blackLevel{ -1 };
  bool                           isNoisy{ true };
  unsigned int                   seed{ 1 };
  double                         stops{};
  CameraEnums::SensorOutput      output{ CameraEnums::SensorOutput::Raw };
};

/** A sensor under an image, with all that its settings leave open but the exposure time. */
struct SensorModel : SensorSettings
{
  SensorModel() = default;

  /** Throws an Error that names a setting that is wrong. */
  SensorModel(const SensorSettings &        settings,
              const Cube &                  spectral,
              const std::array<double, 2> & imagePitch,
              const std::vector<double> &   wavelengths);

  double
  GreatestCount() const
  {
    return std::exp2(bits) - 1;
  }

  /** The electrons at which the well or the converter is full. */
  double
  Saturation() const
  {
    return std::min(fullWell, (GreatestCount() - blackLevel) / gain);
  }

  /** Without its pointers. `primaries` are the PrimarySpectra of the bands, or none without colour filters. */
  Develop
  Development(const std::vector<Tristimulus> & primaries) const;

  Cube                     image;
  std::array<double, 2>    pitches{};
  std::array<int, 2>       size{};
  Cells                    cells{};
  FilterPattern            pattern{};
  std::vector<Tristimulus> responses; ///< of a pixel of each channel to each band, in electrons a second
  std::vector<double>      bands;

private:
  void
  Validate() const;

  void
  LayOut(const std::array<double, 2> & imagePitch);

  void
  ChooseRange();

  std::vector<Tristimulus>
  Efficiencies(const std::vector<double> & wavelengths) const;
};
} // namespace itk::optics

#endif
