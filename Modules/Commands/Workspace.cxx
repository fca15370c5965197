// SPDX-License-Identifier: Apache-2.0
#include "Commands/Workspace.h"

namespace itk::optics::cli
{
void
Turns::lock()
{
  std::unique_lock lock(m_Mutex);
  ++m_Waiting;
  m_Freed.wait(lock, [&] { return m_Free > 0; });
  --m_Waiting;
  --m_Free;
}

bool
Turns::HasOneFree()
{
  const std::scoped_lock lock(m_Mutex);
  return m_Free > m_Waiting;
}

void
Turns::unlock()
{
  const std::scoped_lock lock(m_Mutex);
  ++m_Free;
  m_Freed.notify_one();
}

void
Workspace::YieldTurn()
{
  if (m_Turn)
  {
    m_Turn.unlock();
  }
}

void
Workspace::EndFilter()
{
  if (m_Turn.mutex()->IsForFilters())
  {
    YieldTurn();
  }
}

void
Workspace::AwaitTurn()
{
  if (!m_Turn)
  {
    m_Turn.lock();
  }
}

void
Workspace::Tidy(bool hasFailed)
{
  if (hasFailed)
  {
    m_Filters.clear();
  }
  for (const auto & [key, kept] : m_Filters)
  {
    kept.releaseInput(*kept.filter);
  }
  YieldTurn();
}
} // namespace itk::optics::cli
