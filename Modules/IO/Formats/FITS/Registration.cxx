// SPDX-License-Identifier: Apache-2.0
// Compiled into each target that links ITKOptics::FITS, as ITK's own ImageIOs are registered from a header.
#include "itkFITSImageIOFactory.h"

namespace
{
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): it allocates a few bytes
[[maybe_unused]] const bool isRegistered = (itk::FITSImageIOFactory::RegisterOneFactory(), true);
} // namespace
