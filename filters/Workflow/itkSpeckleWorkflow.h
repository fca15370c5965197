// SPDX-License-Identifier: Apache-2.0
#ifndef itkSpeckleWorkflow_h
#define itkSpeckleWorkflow_h

#include "itkOpticsFilmMacro.h"
#include "itkTelescopeWorkflowBase.h"
#include "itkWorkflowEnums.h"

namespace itk
{
/** \class SpeckleWorkflow
 * \brief Takes a burst of short exposures to the image of a perfect telescope: `itk-optics speckle`.
 *
 * The whole burst is one frame of the result, so it is held in memory: 8 and 16-bit frames as they are, and others as
 * float32. Without a reference star, r0 and the correction by adaptive optics are fitted for each tile. With a
 * BurstLength the input is a long recording, which is streamed to a film as DestretchWorkflow makes it.
 *
 * \sa BispectrumSpeckleMaskingFilter, ShiftAndAddImageFilter
 * \ingroup Optics
 */
class SpeckleWorkflow : public TelescopeWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SpeckleWorkflow);

  using Self = SpeckleWorkflow;
  using Superclass = TelescopeWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SpeckleWorkflow);

  /** The bispectrum by default. Shift-and-add needs no telescope. */
  itkOpticsSettingMacro(Restoration, WorkflowEnums::Restoration, WorkflowEnums::Restoration::Bispectrum);

  /** What is known of the adaptive optics: how many Zernike modes it corrects, in Noll's order from tip and tilt on.
   * Zero says that there is none, and the default, -1, leaves it to the fit. */
  itkOpticsSettingMacro(CorrectedModes, int, -1);

  /** The share of its amplitude that a mode loses at the lock point: one for all, or one for each. Fitted by default.
   */
  itkOpticsSettingMacro(Efficiencies, ValuesType, {});

  /** x and y in pixels. The default is the centre of contrast. */
  itkOpticsSettingMacro(LockPoint, ValuesType, {});

  /** The frames of each burst of a film. Zero, the default, takes all for one. */
  itkOpticsSettingMacro(BurstLength, unsigned int, 0);

  /** In seconds, from one of the input's frames to the next. Zero, the default, takes the input's own times. */
  itkOpticsSettingMacro(FrameInterval, double, 0);

  itkOpticsFilmMacro();

  /** A recording of the same size that was exposed together with the input, and its own darks and flats. */
  itkOpticsSeriesInputMacro(NarrowBand);
  itkOpticsSeriesInputMacro(NarrowBandDark);
  itkOpticsSeriesInputMacro(NarrowBandFlat);

  /** Its image, or its film, which is steadied as the main one is. */
  OutputImageType *
  GetNarrowBandOutput()
  {
    return this->GetFurtherOutput("NarrowBand");
  }

  /** A burst of a single star in the same seeing. */
  itkOpticsSeriesInputMacro(ReferenceStar);

  /** Dark frames; and flat frames as recorded, or a gain table. Each pixel is averaged over the middle half of its
   * values. */
  itkOpticsSeriesInputMacro(Dark);
  itkOpticsSeriesInputMacro(Flat);

  /** On by default. Turn it off for a flat that has had its dark taken off already. */
  itkOpticsSwitchMacro(FlatIncludesDark, true);

  /** Even, and 256 by default. */
  itkOpticsSettingMacro(TileSize, unsigned int, 256);

  /** The least overlap of tiles. The default is 0.65. */
  itkOpticsSettingMacro(TileOverlap, double, 0.65);

  /** The share of the frames to use, the sharpest first. The default is 1. */
  itkOpticsSettingMacro(SelectedFraction, double, 1);

  /** The default aligns each tile after the whole frames. */
  itkOpticsSettingMacro(Alignment, WorkflowEnums::Alignment, WorkflowEnums::Alignment::Tiles);

  /** On by default: mends hot pixels, bad lines and cosmic rays, and keeps spikes that are single photons. */
  itkOpticsSwitchMacro(RemoveSpikes, true);

  /** The bispectrum's greatest shift. The default is 5. */
  itkOpticsSettingMacro(ShiftLimit, unsigned int, 5);

  /** Least-squares sweeps over the phases. The default is 12. */
  itkOpticsSettingMacro(NumberOfRefinements, unsigned int, 12);

  /** The default is 1, and 0 is no filter. */
  itkOpticsSettingMacro(NoiseFilterStrength, double, 1);

  /** Also divides by the telescope's own transfer function. */
  itkOpticsSwitchMacro(Deconvolve, false);

  /** Caps the work area, in bytes. Zero, the default, stands for 256 MB on the CPU and 2 GB on a GPU. */
  itkOpticsSettingMacro(MemoryLimit, SizeValueType, 0);

protected:
  SpeckleWorkflow();
  ~SpeckleWorkflow() override = default;
};
} // namespace itk

#endif
