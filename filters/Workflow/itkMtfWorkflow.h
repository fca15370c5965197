// SPDX-License-Identifier: Apache-2.0
#ifndef itkMtfWorkflow_h
#define itkMtfWorkflow_h

#include "itkLensWorkflowBase.h"

namespace itk
{
/** \class MtfWorkflow
 * \brief Predicts the MTF of a lens, or measures that of a camera on a slanted edge: `itk-optics mtf`.
 *
 * Without an input it predicts: there is a curve for each design, field height and wavelength, with its MTF50, Strehl
 * ratio and encircled energy. A point off the axis lies along x, so the tangential MTF is that along x. With a
 * SensorPitch the MTF includes the pixels' squares.
 *
 * An input is the image of one slanted edge, which is measured as in ISO 12233. Each of its bands or frames gives a
 * curve.
 *
 * The table has all the numbers, and the overview is a plot. The output has a slice for each curve, with the tangential
 * MTF in its first row and the sagittal one in its second. It runs on the CPU.
 *
 * \ingroup Optics
 */
class MtfWorkflow : public LensWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(MtfWorkflow);

  using Self = MtfWorkflow;
  using Superclass = LensWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(MtfWorkflow);

  /** In cycles/mm, rising. Empty, the default, takes round steps up to the cut-off, or up to one cycle per pixel. */
  itkOpticsSettingMacro(Frequencies, ValuesType, {});

  /** Ideal heights in the image. Empty, the default, takes those of a Lens's PSFs, or else the axis. */
  itkOpticsSettingMacro(FieldHeights, ValuesType, {});

  /** One for each wavelength. They add a curve of the mixed light, which has no wavelength in the table. */
  itkOpticsSettingMacro(Weights, ValuesType, {});

  /** Of the circle whose share of the light is given. Unset, it is that of a round pupil's first dark ring. */
  itkOpticsOptionalMacro(EncircledRadius, double);

  /** Whether GetPSFOutput() is made. */
  itkOpticsSwitchMacro(MakePSF, false);

  /** A slice for each curve, with a sum of 1. */
  OutputImageType *
  GetPSFOutput();

  /** The part of the input that has the edge, all of which then counts. */
  itkOpticsOptionalMacro(EdgeRegion, ImageRegion<2>);

  /** Whether the input is encoded as sRGB rather than linear. Unset, one of 8 bits, or of colours in integers, is. */
  itkOpticsOptionalMacro(EdgeInSRGB, bool);

#ifndef ITK_WRAPPING_PARSER
  static constexpr const char * PSFOutputName = "PSFs";
#endif

protected:
  MtfWorkflow();
  ~MtfWorkflow() override = default;
};
} // namespace itk

#endif
