// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsTransferMaker_h
#define itkOpticsTransferMaker_h

#include "Camera/detail/BlurModel.h"
#include "Camera/detail/PupilTransfer.h"

namespace itk::optics
{
/** The frequencies of a transform. */
struct FrequencyGrid
{
  std::array<int, 2>    length;
  std::array<double, 2> pitch;

  double
  Highest() const
  {
    return std::hypot(0.5 / pitch[0], 0.5 / pitch[1]);
  }

  std::array<float, 2>
  Step() const
  {
    return { static_cast<float>(1 / (length[0] * pitch[0])), static_cast<float>(1 / (length[1] * pitch[1])) };
  }
};

/** Makes the OTF of a pupil times that of a further blur, and keeps its tables on the device. */
class TransferMaker
{
public:
  /** The model may be empty, and must last until the next call. */
  void
  Plan(const FrequencyGrid & grid, const BlurModel & model);

  /** The work memory for each band. A null pupil is left out. */
  std::size_t
  BytesPerBand(const PupilPlan * pupil) const;

  Transfer
  Make(const CameraRun & run, const PupilPlan * pupil, int first, int count);

private:
  /** The model, the lengths, the pitch, and the first and the number of the bands. */
  using TableKey = std::tuple<BlurModel, std::array<int, 2>, std::array<double, 2>, int, int>;

  FrequencyGrid                       m_Grid{};
  const BlurModel *                   m_Model{};
  std::optional<TransferTable>        m_Table;
  PupilTransfer                       m_Pupil;
  DeviceTable<Interpolant>            m_Interpolants;
  KeyedDeviceTable<TableKey, Complex> m_Values;
};
} // namespace itk::optics

#endif
