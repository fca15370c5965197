// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsCameraMatrices_h
#define itkOpticsCameraMatrices_h

#include "Core/detail/SeriesEngine.h"
#include "itkQuadratureWorkflow.h"

namespace itk::optics
{
template <typename TValue>
using PerCamera = std::array<TValue, CameraCount>;

/** The four inputs of one kind, such as "DarkImage", with frames of the size of `like`; or none. */
std::vector<SeriesInput>
CameraInputs(const SeriesEngine & engine, const std::string & kind, const SeriesHeader & like);

/** What tells one state of them from another. */
std::string
StampOf(const std::vector<SeriesInput> & inputs);

/** Notes a camera's matrix in pixels, and in the space between two grids as a transform file has it. */
void
NoteMatrix(OpticsFindings &                    findings,
           int                                 camera,
           const CameraAlignment::MatrixType & matrix,
           const SeriesHeader &                output,
           const SeriesHeader &                seen);

/** How a quadrature microscope comes by its cameras' matrices: from numbers, transforms or pictures of a target. */
class CameraMatrices
{
public:
  using Matrices = PerCamera<CameraAlignment::MatrixType>;

  /** `mixed` gives the frames' size and their places in space. It notes the matrices among the findings. */
  Matrices
  Resolve(SeriesEngine & engine, const QuadratureWorkflow & settings, const std::vector<SeriesInput> & mixed);

private:
  Cached<std::pair<Matrices, OpticsFindings>> m_Estimated;
};
} // namespace itk::optics

#endif
