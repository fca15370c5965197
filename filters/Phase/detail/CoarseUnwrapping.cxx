// SPDX-License-Identifier: Apache-2.0
#include "Phase/detail/Unwrapping.h"

namespace itk::optics
{
bool
// NOLINTNEXTLINE(misc-no-recursion): the coarse grid has none of its own
Unwrapping::FollowCoarseGrid(CoarseGrid & coarse)
{
  const int     stride = static_cast<int>(m_Settings.oversampling);
  const Lattice lattice{ { (m_Lattice.size[0] - 1) / stride + 1, (m_Lattice.size[1] - 1) / stride + 1, 1 } };
  const Plane   shape = Plane::Dense(nullptr, PixelType::Float32, lattice.size[0], lattice.size[1]);
  m_Kernels.Run(lattice,
                ThinOut{ m_Phase,
                         m_Lattice.size[0],
                         stride,
                         static_cast<float *>(coarse.wrapped.Overwrite(m_Data.device, shape.DenseBytes())) });

  DataManager & data = coarse.data;
  data.device = m_Data.device;
  data.host = m_Data.host;
  data.progress = m_Data.progress;
  data.input.Bind(shape, coarse.wrapped, 0);
  data.output.Bind(shape, coarse.unwrapped, {});
  UnwrapSettings settings = m_Settings;
  settings.oversampling = 1;
  PhaseInput input;
  input.lattice = lattice;
  UnwrapFindings findings = coarse.unwrapper.Run(data, input, settings);
  data.UnbindInputs();

  const auto * const radians = static_cast<const float *>(coarse.unwrapped.buffer->Read());
  m_Kernels.Run(lattice, AverageAboutJumps{ lattice, radians, m_System.solution });
  if (findings.validPixels < static_cast<std::size_t>(lattice.Count()) ||
      Reduce(FollowCoarse{ {}, m_Phase, m_System.solution, lattice, stride, m_Cycles, m_Weight })[0] > 0)
  {
    return false;
  }
  PolishCycles(m_Cycles, 2);
  const Totals judged = Judge(m_Phase, m_Cycles, m_Phase);
  if (float median = 0; !WriteAboutMedian(median, true))
  {
    return false;
  }
  findings.validPixels = m_Lattice.Count();
  findings.residues = static_cast<std::size_t>(judged[Assess::ResidueCount]);
  findings.jumps = static_cast<std::size_t>(judged[Assess::JumpCount]);
  m_Findings = findings;
  return true;
}
} // namespace itk::optics
