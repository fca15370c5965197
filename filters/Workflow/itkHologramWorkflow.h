// SPDX-License-Identifier: Apache-2.0
#ifndef itkHologramWorkflow_h
#define itkHologramWorkflow_h

#include "itkHolographyEnums.h"
#include "itkPhaseWorkflowBase.h"

namespace itk
{
/** \class HologramWorkflow
 * \brief Takes in-line, off-axis or phase-shifted frames, or complex fields, to the object: `itk-optics hologram`.
 *
 * Each frame goes through these stages, as far as they are asked for: take off the dark frame and the background, make
 * a field, find the focus, propagate, flatten, take the Quantity. The slices of the input are a time series. The
 * method, the sideband, the kind of object and the output's grid are the first frame's; focus and flattening are each
 * frame's own. A frame that cannot give an answer is NaN, and is named in the findings.
 *
 * \code
 * auto workflow = itk::HologramWorkflow::New();
 * workflow->SetInput(frames);
 * workflow->OffAxisOn();
 * workflow->SetWavelength(532 * itk::OpticsUnits::nm);
 * workflow->SetQuantity(itk::WorkflowEnums::Quantity::OpticalPath);
 * workflow->Update();
 * \endcode
 *
 * \ingroup Optics
 */
class HologramWorkflow : public PhaseWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramWorkflow);

  using Self = HologramWorkflow;
  using Superclass = PhaseWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramWorkflow);

  /** Of the microscope. The pixel pitch is the sensor's; distances and the output are in the object's space. */
  itkOpticsSettingMacro(Magnification, double, 1);

  /** Frames without light. Their mean is taken off all others. */
  itkOpticsSeriesInputMacro(Dark);

  /** Frames without the object. An in-line hologram is divided by their mean, and any other by its field. */
  itkOpticsSeriesInputMacro(Background);

  /** Takes the field from a sideband; a field only loses its carrier. Each of the next three implies it. */
  itkOpticsSwitchMacro(OffAxis, false);

  /** In signed FFT bins. By default it is found, with a negative y, and an unwrapped phase takes the sign by which
   * its objects stand above their background. */
  itkOpticsOptionalMacro(Sideband, PairType);

  /** Takes the other of the two, which negates phase and distance. */
  itkOpticsSwitchMacro(UseOppositeSideband, false);

  /** Of the disc that is kept, in cycles a pixel. Zero, the default, is a third of the carrier. */
  itkOpticsSettingMacro(SidebandRadius, double, 0);

  /** Native gives the field of an off-axis frame only as many pixels as its disc has frequencies. They cover the same
   * area and lose nothing. Masks, the aperture and the region of interest then count those pixels. */
  itkOpticsSettingMacro(Sampling, WorkflowEnums::Sampling, WorkflowEnums::Sampling::Full);

  /** Takes the field from three or more phase-shifted frames. Each of the next four implies it. */
  itkOpticsSwitchMacro(PhaseShift, false);

  /** One for each frame of a set. Empty, the default, estimates them. */
  itkOpticsSettingMacro(PhaseSteps, ValuesType, {});

  /** Estimated steps rise from zero, or fall, which negates the phase. With neither they rise, but an unwrapped phase
   * takes the sign by which its objects stand above their background. */
  itkOpticsSwitchMacro(StepsRise, false);
  itkOpticsSwitchMacro(StepsFall, false);

  /** The phase-shifted frames to each hologram. Zero, the default, is as many as the steps, or else a volume of a
   * series, or all. */
  itkOpticsSettingMacro(FramesPerSet, unsigned int, 0);

  /** How far in front of the sensor the object of a raw frame stood. A complex or demodulated field is carried forward
   * by it. Without this, a range or a stack, such a field stays in the sensor's plane. */
  itkOpticsOptionalMacro(ObjectDistance, double);

  /** Finds that distance for each frame, between the lesser and the greater of two. */
  itkOpticsOptionalMacro(AutofocusRange, PairType);

  /** The part to focus on, in the output's pixels. Empty, the default, is all. */
  itkOpticsSettingMacro(RegionOfInterest, ImageRegion<2>, {});

  /** What to focus on. Unset, it is speckle for the direct method, phase for a field that shows it, and else amplitude.
   */
  itkOpticsOptionalMacro(ObjectType, HolographyEnums::ObjectType);

  /** Unset, it is the direct method for a macroscopic scene, and otherwise the angular spectrum. */
  itkOpticsOptionalMacro(Method, HolographyEnums::Method);

  /** From a point source to the sensor. Zero, the default, is a plane wave. */
  itkOpticsSettingMacro(SourceDistance, double, 0);

  /** The part of the hologram to look through, in pixels. Empty, the default, is all. */
  itkOpticsSettingMacro(Aperture, ImageRegion<2>, {});

  /** The margin on each side, as a fraction of the size. */
  itkOpticsSettingMacro(Padding, double, 0);

  /** Whether the mean, rather than zero, lies in the margin and outside the aperture. Unset, it does for a raw frame.
   */
  itkOpticsOptionalMacro(PadWithMean, bool);

  /** Drops the waves that would wrap round the window. */
  itkOpticsSwitchMacro(BandLimit, false);

  /** Keeps a raw frame's mean, which the direct method removes otherwise. */
  itkOpticsSwitchMacro(KeepMean, false);

  /** Includes the factor exp(ikd). */
  itkOpticsSwitchMacro(IncludeConstantPhase, false);

  /** The most GPU memory that a plain propagation takes, in bytes. Zero, the default, sets no limit. */
  itkOpticsSettingMacro(MemoryLimit, SizeValueType, 0);

  /** The output's grid, with its centre from the optical axis. By default it is the method's own. */
  itkOpticsOptionalMacro(OutputPitch, PairType);
  itkOpticsOptionalMacro(OutputSize, Size<2>);
  itkOpticsOptionalMacro(OutputCentre, PairType);

  /** Reconstructs a volume at these evenly spaced distances, in place of ObjectDistance. It rises along its third axis.
   */
  itkOpticsSettingMacro(StackDistances, ValuesType, {});

  /** Gives each pixel of the stack's sharpest slice there, not the stack; and makes GetDepthOutput(). */
  itkOpticsSwitchMacro(AllInFocus, false);

  /** The radius in pixels over which that judges sharpness. The default is 8. */
  itkOpticsSettingMacro(FocusWindow, double, 8);

  /** The distance of each pixel's sharpest slice. */
  OutputImageType *
  GetDepthOutput()
  {
    return this->GetFurtherOutput("Depth");
  }

  /** Removes an in-line hologram's twin image, given what is known of the object. */
  itkOpticsOptionalMacro(TwinRemoval, HolographyEnums::Constraint);

  /** For that: not zero where the object may be. */
  itkOpticsSeriesInputMacro(Support);

  /** The default is 100. */
  itkOpticsSettingMacro(TwinIterations, unsigned int, 100);

  /** Unset, an off-axis frame without a background loses its curvature, and an off-axis field its tilt. */
  itkOpticsOptionalMacro(Flattening, WorkflowEnums::Flattening);

  /** Makes the amplitude, the intensity or the wrapped phase an 8-bit picture, in GetPictureOutput(). */
  itkOpticsSwitchMacro(MakePicture, false);

  /** The power of the intensity that a picture shows. Unset, it is 0.5 for the amplitude and 1 for the intensity. */
  itkOpticsOptionalMacro(Gamma, double);

  /** The values of that power that are black and white. Unset, 0.1 % are clipped at each end. */
  itkOpticsOptionalMacro(Thresholds, PairType);

protected:
  HologramWorkflow();
  ~HologramWorkflow() override = default;
};
} // namespace itk

#endif
