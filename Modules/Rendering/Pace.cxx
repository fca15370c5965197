// SPDX-License-Identifier: Apache-2.0
#include "Rendering/Pace.h"

#include "Core/detail/Error.h"
#include "Core/detail/Quantile.h"

#include <iomanip>

namespace itk::optics::view
{
void
Pace::NotePicture(Clock::time_point arrival)
{
  constexpr std::size_t mostKept = 100000;
  m_Last = Clock::now();
  if (++m_Pictures == 1)
  {
    m_First = m_Last;
    return;
  }
  m_Latencies.push_back(std::chrono::duration<float, std::milli>(m_Last - arrival).count());
  if (m_Latencies.size() > mostKept)
  {
    m_Latencies.pop_front();
  }
}

const std::string &
Pace::RatesAt(std::size_t framesIn)
{
  const double seconds = std::chrono::duration<double>(Clock::now() - m_Told).count();
  if (seconds > (framesIn < m_CountsThen[0] + 5 ? 5 : 1))
  {
    const auto rate = [&](std::size_t count) {
      const double perSecond = static_cast<double>(count) / seconds;
      return Text(std::fixed, std::setprecision(perSecond < 10 ? 1 : 0), perSecond, "/s");
    };
    m_Rates = Text("in ", rate(framesIn - m_CountsThen[0]), ", out ", rate(m_Pictures - m_CountsThen[1]));
    m_CountsThen = { framesIn, m_Pictures };
    m_Told = Clock::now();
  }
  return m_Rates;
}

void
Pace::Describe(OpticsFindings & report) const
{
  report.Set("frames_shown", m_Pictures);
  if (m_Pictures > 1)
  {
    const std::vector<float> latencies(m_Latencies.begin(), m_Latencies.end());
    report.Set("frames_per_second",
               static_cast<double>(m_Pictures - 1) / std::chrono::duration<double>(m_Last - m_First).count());
    report.Set("latency_ms/median", Median(latencies));
    report.Set("latency_ms/p99", Quantile(latencies, 0.99));
    report.Set("latency_ms/greatest", Quantile(latencies, 1));
  }
}
} // namespace itk::optics::view
