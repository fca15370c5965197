// SPDX-License-Identifier: Apache-2.0
#ifndef itkConvertWorkflow_h
#define itkConvertWorkflow_h

#include "itkOpticsSeriesFilter.h"
#include "itkWorkflowEnums.h"

namespace itk
{
/** \class ConvertWorkflow
 * \brief Gives any series as float32, takes a quantity of a field, or goes between spectra and colours: `itk-optics
 * convert`.
 *
 * It keeps the geometry, the time axis, the notes and the FITS cards. Only spectra and colours use a GPU.
 *
 * \ingroup Optics
 */
class ConvertWorkflow : public OpticsSeriesFilter
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ConvertWorkflow);

  using Self = ConvertWorkflow;
  using Superclass = OpticsSeriesFilter;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ConvertWorkflow);

  /** Of a complex field, or of a spectral image or a picture. By default it is unchanged. */
  itkOpticsSettingMacro(Quantity, WorkflowEnums::Quantity, WorkflowEnums::Quantity::Unchanged);

  /** Those of a stack that has none; or those to resample a scene to, or to give a picture. */
  itkOpticsSettingMacro(Wavelengths, ValuesType, {});

  /** Renders a result that would be spectral in sRGB. */
  itkOpticsSwitchMacro(RenderSpectra, false);

  /** Brightens sRGB by so many stops. At 0 the brightest pixel just fits. */
  itkOpticsSettingMacro(Exposure, double, 0);

  /** In place of that, the luminance that is white. */
  itkOpticsSettingMacro(WhiteLuminance, double, 0);

protected:
  ConvertWorkflow();
  ~ConvertWorkflow() override = default;
};
} // namespace itk

#endif
