// SPDX-License-Identifier: Apache-2.0
// Stands in for an NVIDIA driver that is too old. ITKOPTICS_FAKE_STATUS is what it answers when it is started.
#include <cstdlib>

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
extern "C" int
cuInit(unsigned int)
{
  const char * status = std::getenv("ITKOPTICS_FAKE_STATUS");
  return status ? static_cast<int>(std::strtol(status, nullptr, 10)) : 0;
}

extern "C" int
cuDriverGetVersion(int * version)
{
  *version = 11040;
  return 0;
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
