// SPDX-License-Identifier: Apache-2.0
#include "Camera/CudaCameraKernels.h"
#include "Camera/detail/CameraKernels.h"
#include "Core/CudaDevice.h"
#include "Core/detail/Error.h"
#include "Holography/CudaHolographyKernels.h"
#include "Holography/FusedLineTransform.h"
#include "Holography/detail/HolographyKernels.h"
#include "Measurement/CudaMeasurementKernels.h"
#include "Measurement/detail/MeasurementKernels.h"
#include "Phase/CudaPhaseKernels.h"
#include "Phase/detail/PhaseKernels.h"
#include "Speckle/CudaSpeckleKernels.h"
#include "Speckle/detail/SpeckleKernels.h"

#include <cstdio>

namespace itk::optics::cuda
{
namespace
{
/** The GPU with the kernels of every domain. */
class EquippedDevice final : public CudaDevice
{
public:
  explicit EquippedDevice(int turn)
    : CudaDevice(turn)
  {
    try
    {
      InitializeFused(*this);
    }
    catch (const OutOfMemory &)
    {
      throw;
    }
    catch (const Error & error)
    {
      const int architecture = 10 * Properties().major + Properties().minor;
      throw Error(Text(error.what(),
                       " (the GPU's architecture is ",
                       architecture,
                       ", and the back end was built for " ITK_OPTICS_CUDA_ARCHITECTURES "); build it with CUDAARCHS=",
                       architecture,
                       architecture < 75 ? " and CUDA 12" : ""));
    }
  }

  std::unique_ptr<Kernels>
  CreateKernels(const std::string & domain) override
  {
    if (domain == HolographyKernels::Domain)
    {
      return CreateHolographyKernels(*this);
    }
    if (domain == CameraKernels::Domain)
    {
      return CreateCameraKernels(*this);
    }
    if (domain == MeasurementKernels::Domain)
    {
      return CreateMeasurementKernels(*this);
    }
    if (domain == PhaseKernels::Domain)
    {
      return CreatePhaseKernels(*this);
    }
    if (domain == SpeckleKernels::Domain)
    {
      return CreateSpeckleKernels(*this);
    }
    throw Error("the CUDA back end has no kernels for " + domain);
  }
};
} // namespace
} // namespace itk::optics::cuda

extern "C" __attribute__((visibility("default"))) itk::optics::Device *
ITK_OPTICS_OPEN_DEVICE(int turn, char * reason, std::size_t reasonSize)
{
  try
  {
    static auto * const device = new itk::optics::cuda::EquippedDevice(turn);
    return device;
  }
  catch (const std::exception & error)
  {
    std::snprintf(reason, reasonSize, "%s", error.what());
    return nullptr;
  }
}
