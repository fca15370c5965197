// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsUploadImageFilter_h
#define itkOpticsUploadImageFilter_h

#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class OpticsUploadImageFilter
 * \brief Copies an image to the device once, for several optics filters to read from GetDeviceOutput().
 *
 * Given a device image, its GetOutput() is the way back to the host.
 *
 * \ingroup Optics
 */
template <typename TImage>
class ITK_TEMPLATE_EXPORT OpticsUploadImageFilter : public OpticsImageFilter<TImage, TImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(OpticsUploadImageFilter);

  using Self = OpticsUploadImageFilter;
  using Superclass = OpticsImageFilter<TImage, TImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(OpticsUploadImageFilter);

protected:
  OpticsUploadImageFilter() = default;
  ~OpticsUploadImageFilter() override = default;

  void
  Compute(optics::DataManager & data) override
  {
    data.input.CopyTo(data.output.On(data.device), data.device);
  }
};
} // namespace itk

#endif
