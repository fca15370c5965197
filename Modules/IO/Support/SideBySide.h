// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsSideBySide_h
#define itkOpticsSideBySide_h

#include <future>
#include <vector>

namespace itk::optics::io
{
/** Calls `work(0)` on this thread and `work(1)` to `work(threads - 1)` on new ones, and passes on what they throw.
 * Not through ITK's pool, where waiting for a disk would hold up the filters. */
template <typename TWork>
void
RunSideBySide(std::size_t threads, const TWork & work)
{
  std::vector<std::future<void>> helpers;
  for (std::size_t thread = 1; thread < threads; ++thread)
  {
    helpers.push_back(std::async(work, thread));
  }
  work(0);
  for (std::future<void> & helper : helpers)
  {
    helper.get();
  }
}
} // namespace itk::optics::io

#endif
