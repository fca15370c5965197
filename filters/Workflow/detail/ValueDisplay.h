// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsValueDisplay_h
#define itkOpticsValueDisplay_h

#include "Workflow/detail/QuantityStage.h"

namespace itk::optics
{
/** What a screen needs of a real result that stays on its device: an 8-bit picture, and a few of its values. */
class ValueDisplay
{
public:
  using Picture = OpticsDeviceImage<unsigned char, 3>;
  using Range = std::array<double, 2>;

  /** From a start to an end, each as parts of the image's width and height. */
  using Line = std::array<double, 4>;

  /** `host` must outlive it. */
  explicit ValueDisplay(const Host & host)
    : m_Host(host)
  {}

  /** Takes the values along a line, and enough others for their range. It waits for the device. */
  void
  Sample(const DeviceReal & image, const Line & line);

  /** Evenly spaced. */
  std::vector<float>
  Profile() const;

  /** Of nearly all values. It holds still, between round numbers, until they leave it or fill only a part of it. */
  Range
  SteadyRange() const
  {
    return m_Steady.value_or(Range{ 0, 1 });
  }

  /** For values of another kind. */
  void
  ForgetRange()
  {
    m_Steady.reset();
  }

  /** 1 to 255 for the range, and 0 for NaN. It is valid until the next call. */
  const Picture &
  Map(const DeviceReal & image, const Range & range);

private:
  void
  FollowRange();

  const Host &              m_Host;
  KernelCache<PhaseKernels> m_Kernels;
  std::string               m_Placed; ///< what the places are of
  Buffer                    m_Places;
  Buffer                    m_Picked;
  std::vector<float>        m_Values;
  std::optional<Range>      m_Steady;
  Picture::Pointer          m_Picture{ Picture::New() };
};
} // namespace itk::optics

#endif
