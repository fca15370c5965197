// SPDX-License-Identifier: Apache-2.0
// A filter behind a C interface, so that test_exchange.py can pass it GPU arrays where ITK's wheel is not installed.
#include "itkFresnelPropagationImageFilter.h"

namespace
{
using Pixel = std::complex<float>;
using Probe = itk::FresnelPropagationImageFilter<itk::Image<Pixel, 2>>;
} // namespace

extern "C" {
// NOLINTBEGIN(misc-use-internal-linkage): ctypes finds them by name

/** Zero without a GPU. */
std::uintptr_t
ProbeStream()
{
  return itk::OpticsBackends::IsAvailable(itk::OpticsEnums::Backend::CUDA) ? itk::OpticsBackends::GetCudaStream() : 0;
}

/** Queues a propagation by 0.3 mm, of 500 nm at a pitch of 2 um. `release` is called when the pixels are let go. */
Probe *
ProbeStart(const Pixel * pixels, int width, int height, void (*release)(void *))
{
  const auto image = Probe::InputDeviceImageType::New();
  image->SetRegions(itk::MakeSize(width, height));
  image->ImportPixels(pixels, itk::OpticsEnums::Backend::CUDA, { nullptr, release });
  const auto probe = Probe::New();
  probe->SetInput(image);
  probe->SetWavelength(500 * itk::OpticsUnits::nm);
  probe->SetPixelPitch(2 * itk::OpticsUnits::um);
  probe->SetDistance(0.3);
  probe->GetDeviceOutput()->Update();
  probe->Register();
  return probe;
}

/** They live as long as the probe. */
Pixel *
ProbePixels(Probe * probe, bool ofInput, std::uintptr_t stream)
{
  return (ofInput ? probe->GetDeviceInput() : probe->GetDeviceOutput())->ExportPixels(stream).get();
}

void
ProbeEnd(Probe * probe)
{
  probe->UnRegister();
}

// NOLINTEND(misc-use-internal-linkage)
}
