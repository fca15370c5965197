// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPace_h
#define itkOpticsPace_h

#include "itkOpticsFindings.h"

#include <array>
#include <chrono>
#include <deque>

namespace itk::optics::view
{
/** How fast frames come in and pictures go out, and how long a frame takes to become one. */
class Pace
{
public:
  using Clock = std::chrono::steady_clock;

  /** The picture of a frame is on the screen. The first, which plans and compiles, has no latency that counts. */
  void
  NotePicture(Clock::time_point arrival);

  /** Of about the last second. */
  const std::string &
  RatesAt(std::size_t framesIn);

  void
  Describe(OpticsFindings & report) const;

private:
  std::size_t                m_Pictures{};
  Clock::time_point          m_First;
  Clock::time_point          m_Last;
  std::deque<float>          m_Latencies; ///< of the latest, in milliseconds
  Clock::time_point          m_Told{ Clock::now() };
  std::array<std::size_t, 2> m_CountsThen{};
  std::string                m_Rates;
};
} // namespace itk::optics::view

#endif
