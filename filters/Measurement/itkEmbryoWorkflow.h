// SPDX-License-Identifier: Apache-2.0
#ifndef itkEmbryoWorkflow_h
#define itkEmbryoWorkflow_h

#include "itkPathWorkflowBase.h"

namespace itk
{
/** \class EmbryoWorkflow
 * \brief Counts the cells of a cleavage-stage embryo in an image of its optical path: `itk-optics embryo`.
 *
 * The path is explained as that of ellipsoids within a shell, less what they lose where they press on each other. This
 * is the model that Mistry et al. (2009, section 2.1) outline, found without anyone marking a cell. The result is the
 * model's path in nanometres, and the table has a row for each cell and polar body. The findings have the cell_count,
 * the residual_nm, and the confidence, from 0 to 1, that the count is exact.
 *
 * A frame must hold one whole embryo with some background round it, or nothing. This is a research tool, and has been
 * tried on no real embryo.
 *
 * \ingroup Optics
 */
class EmbryoWorkflow : public PathWorkflowBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(EmbryoWorkflow);

  using Self = EmbryoWorkflow;
  using Superclass = PathWorkflowBase;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(EmbryoWorkflow);

  /** A DIC image of each frame, on the same grid, whose outlines guide the search. Its shear, polarity and scale are
   * found from the path. */
  itkOpticsSeriesInputMacro(DIC);

  /** The path less its background and the model, in nanometres. */
  OutputImageType *
  GetResidualOutput()
  {
    return this->GetFurtherOutput("Residual");
  }

protected:
  EmbryoWorkflow();
  ~EmbryoWorkflow() override = default;
};
} // namespace itk

#endif
