// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/TransferMaker.h"

namespace itk::optics
{
void
TransferMaker::Plan(const FrequencyGrid & grid, const BlurModel & model)
{
  m_Grid = grid;
  m_Model = &model;
  m_Table.reset();
  if (!model.IsEmpty())
  {
    m_Table.emplace(model, grid.length, grid.pitch);
  }
}

std::size_t
TransferMaker::BytesPerBand(const PupilPlan * pupil) const
{
  const std::size_t ofTable = m_Table && !m_Model->blends.empty() ? 2 * m_Table->ValuesPerBand() : 0;
  return sizeof(Complex) * (ofTable + (pupil ? pupil->ValuesPerBand() : 0));
}

Transfer
TransferMaker::Make(const CameraRun & run, const PupilPlan * pupil, int first, int count)
{
  Transfer transfer{};
  transfer.step = m_Grid.Step();
  if (pupil)
  {
    transfer.pupil = m_Pupil.Tabulate(run, *pupil, first, count);
  }
  if (m_Table)
  {
    const bool isShared = m_Model->blends.empty();
    first = isShared ? 0 : first;
    count = isShared ? 1 : count;
    m_Values.Update(run.data,
                    { *m_Model, m_Grid.length, m_Grid.pitch, first, count },
                    count * m_Table->ValuesPerBand(),
                    [&] { return m_Table->Values(run.data.host, first, count); });
    transfer.table = m_Values.Get();
    transfer.nodes = m_Table->Nodes();
    transfer.bandStride = static_cast<std::ptrdiff_t>(isShared ? 0 : m_Table->ValuesPerBand());
    transfer.interpolants = m_Interpolants.Holding(run.data, m_Table->Interpolants());
  }
  return transfer;
}
} // namespace itk::optics
