// SPDX-License-Identifier: Apache-2.0
#ifndef itkEmbryoSimulation_h
#define itkEmbryoSimulation_h

#include "itkMeasurementWorkflowBase.h"

namespace itk
{
/** \class EmbryoSimulation
 * \brief Makes the optical path through a known mouse embryo, in nanometres: `itk-optics simulate embryo`.
 *
 * Cells come of unequal divisions, and are packed in a shell that is about 0.09 mm wide. Each is a dented ellipsoid
 * with an index of its own, a nucleus and granules, and is cut flat where it presses on a neighbour or on the shell.
 * The table has the true cells. Without a PixelPitch the field is 0.128 mm across its shorter side.
 *
 * \ingroup Optics
 */
class EmbryoSimulation : public MeasurementWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(EmbryoSimulation);

  using Self = EmbryoSimulation;
  using Superclass = MeasurementWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(EmbryoSimulation);

  /** From 1 to 64. The default is 8. */
  itkOpticsSettingMacro(NumberOfCells, unsigned int, 8);

  /** 256 x 256 by default. */
  itkOpticsSettingMacro(Size, Size<2>, Size<2>::Filled(256));

  /** The standard deviation of the path in a pixel, a length. The default is 10 nm. */
  itkOpticsSettingMacro(Noise, double, 10 * OpticsUnits::nm);

  /** How much the granules make the index scatter, as a share of a cell's step over the medium. The default is 0.1. */
  itkOpticsSettingMacro(Texture, double, 0.1);

  /** From 0, for spheres that hardly touch, to 1, for dented ellipsoids that fill most of the shell. The default is
   * 0.5. */
  itkOpticsSettingMacro(Flattening, double, 0.5);

  /** On by default. */
  itkOpticsSwitchMacro(PolarBody, true);

  /** Of the embryo and of the noise. */
  itkOpticsSettingMacro(Seed, unsigned int, 1);

  /** What a DIC microscope that shears along the diagonal sees of it, from 0 to 1. */
  OutputImageType *
  GetDICOutput()
  {
    return this->GetFurtherOutput("DIC");
  }

protected:
  EmbryoSimulation();
  ~EmbryoSimulation() override = default;
};
} // namespace itk

#endif
