// SPDX-License-Identifier: Apache-2.0
#ifndef itkDoubleStarWorkflow_h
#define itkDoubleStarWorkflow_h

#include "itkMeasurementWorkflowBase.h"
#include "itkOpticsApertureMacro.h"

namespace itk
{
/** \class DoubleStarWorkflow
 * \brief Measures a double star in a burst of short exposures: `itk-optics double-star`.
 *
 * Two stars multiply the mean power spectrum of the frames by \f$1 + V \cos 2\pi f \cdot s\f$ (A. Labeyrie, Astron.
 * Astrophys. 6, 85, 1970). A fit gives their offset \f$s\f$, and their flux ratio \f$r\f$ from
 * \f$V = 2 r / (1 + r^2)\f$. The bispectrum tells \f$s\f$ from \f$-s\f$. Errors are standard deviations, from the
 * scatter among runs of frames.
 *
 * The table has one row, whose columns are among the findings too: resolved, separation_arcsec, position_angle_deg,
 * magnitude_difference, their errors, the epoch, and for a single star the detection_limit_mag. What is not known is
 * NaN. The result is the autocorrelation without its central peak. The burst is held in memory, and the work is the
 * CPU's.
 *
 * A FITS header's world coordinates give the north, the parity and the PixelScale, unless those are set.
 *
 * \sa SpeckleWorkflow, DoubleStarSimulation
 * \ingroup Optics
 */
class DoubleStarWorkflow : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(DoubleStarWorkflow);

  using Self = DoubleStarWorkflow;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(DoubleStarWorkflow);

  itkOpticsApertureMacro();

  /** Where north is, counterclockwise from up. A frame is shown with its first row at the top, unless it is of a FITS
   * file whose ROWORDER does not say so. It needs the parity too. */
  itkOpticsOptionalMacro(North, double);

  /** The parity: false if east is a quarter turn counterclockwise from north, as on the sky. */
  itkOpticsOptionalMacro(Mirrored, bool);

  /** As a Julian year. By default, that of the input's header. */
  itkOpticsOptionalMacro(Epoch, double);

  /** A burst of a single star through the same optics, by whose power spectrum the input's is divided. */
  itkOpticsSeriesInputMacro(ReferenceStar);

  /** These four are those of SpeckleWorkflow. Single photons are never taken for spikes. */
  itkOpticsSeriesInputMacro(Dark);
  itkOpticsSeriesInputMacro(Flat);
  itkOpticsSwitchMacro(FlatIncludesDark, true);
  itkOpticsSwitchMacro(RemoveSpikes, true);

protected:
  DoubleStarWorkflow();
  ~DoubleStarWorkflow() override = default;
};
} // namespace itk

#endif
