// SPDX-License-Identifier: Apache-2.0
#ifndef itkSceneSimulation_h
#define itkSceneSimulation_h

#include "itkOpticsSeriesFilter.h"
#include "itkSimulationEnums.h"

namespace itk
{
/** \class SceneSimulation
 * \brief Makes a spectral scene in photons/(s sr nm m^2): `itk-optics simulate scene`.
 * \ingroup Optics
 */
class SceneSimulation : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SceneSimulation);

  using Self = SceneSimulation;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SceneSimulation);

  /** A colour chart, the default, a grid of points or a slanted edge. */
  itkOpticsSettingMacro(Pattern, SimulationEnums::Pattern, SimulationEnums::Pattern::Chart);

  /** 384 x 256 by default. */
  itkOpticsSettingMacro(Size, Size<2>, MakeSize(384, 256));

  /** Empty, the default, is 400 to 700 nm in steps of 10. */
  itkOpticsSettingMacro(Wavelengths, ValuesType, {});

  /** D65 by default. */
  itkOpticsSettingMacro(Illuminant, SimulationEnums::Illuminant, SimulationEnums::Illuminant::D65);

  /** In cd/m^2, 100 by default. */
  itkOpticsSettingMacro(MeanLuminance, double, 100);

  /** Between the points, 32 pixels by default. One is at half the size. */
  itkOpticsSettingMacro(PointSpacing, unsigned int, 32);

  /** Of the edge, clockwise from upright. The default is 5 degrees. */
  itkOpticsSettingMacro(Slant, double, 5 * 3.14159265358979323846 / 180);

  /** The full horizontal angle and the distance, to be noted with the scene. */
  itkOpticsOptionalMacro(FieldOfView, double);
  itkOpticsOptionalMacro(SceneDistance, double);

protected:
  SceneSimulation();
  ~SceneSimulation() override = default;
};
} // namespace itk

#endif
