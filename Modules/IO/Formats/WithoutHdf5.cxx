// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"

namespace itk::optics::io
{
Raster
OpenHdf5(const std::string &, const std::string &)
{
  throw Error("it is an HDF5 file, and this build has no HDF5; in Python, give the workflow an array from h5py");
}
} // namespace itk::optics::io
