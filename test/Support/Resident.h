// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsResident_h
#define itkOpticsResident_h

#include "itkOpticsUploadImageFilter.h"

namespace itk::optics::test
{
/** Frames that lie on the device, as a GPU array does, and have no source. */
template <typename TImage>
DataObject::Pointer
Resident(const TImage & frames, OpticsEnums::Backend backend)
{
  const auto upload = OpticsUploadImageFilter<TImage>::New();
  upload->SetInput(&frames);
  upload->SetBackend(backend);
  const DataObject::Pointer resident = upload->GetDeviceOutput();
  resident->Update();
  resident->DisconnectPipeline();
  return resident;
}
} // namespace itk::optics::test

#endif
