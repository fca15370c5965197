// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsLibraryLock_h
#define itkOpticsLibraryLock_h

#include <mutex>

namespace itk::optics::io
{
/** Hold this around calls into the libraries that keep global state: HDF5, and those under ITK's readers and writers.
 */
[[nodiscard]] inline std::unique_lock<std::recursive_mutex>
LockLibraries()
{
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

/** ITK's readers make globals at their first use, which no other thread may do at the same time. */
void
MakeReadersGlobals();
} // namespace itk::optics::io

#endif
