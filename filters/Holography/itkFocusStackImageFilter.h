// SPDX-License-Identifier: Apache-2.0
#ifndef itkFocusStackImageFilter_h
#define itkFocusStackImageFilter_h

#include "itkFocusSeriesImageFilterBase.h"

namespace itk
{
/** \class FocusStackImageFilter
 * \brief Reconstructs a hologram at evenly spaced distances, as a volume that streams by slices.
 *
 * Slice \f$k\f$ is the field of FresnelPropagationImageFilter at \f$d_0 + k\,\Delta d\f$, or with a float output its
 * amplitude. Its physical position is that far from the hologram's plane, along the hologram's third axis; so a
 * negative step reverses the direction of that axis. Only the slices of the requested region are computed and held.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, 3>>
class ITK_TEMPLATE_EXPORT FocusStackImageFilter : public FocusSeriesImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(FocusStackImageFilter);

  using Self = FocusStackImageFilter;
  using Superclass = FocusSeriesImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(FocusStackImageFilter);

  static_assert(TOutputImage::ImageDimension == 3, "A stack has three axes.");

protected:
  using typename Superclass::Geometry;

  FocusStackImageFilter() = default;
  ~FocusStackImageFilter() override = default;

  bool
  StreamsBySlices() const override
  {
    return true;
  }

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    Superclass::ComputeOutputGeometry(geometry);
    auto & [region, spacing, origin, direction] = geometry;
    const double first = static_cast<double>(region.GetIndex(2)) * spacing[2] + this->GetDistance();
    for (unsigned int row = 0; row < 3; ++row)
    {
      origin[row] += direction(row, 2) * first;
      direction(row, 2) = this->GetDistanceStep() < 0 ? 0 - direction(row, 2) : direction(row, 2);
    }
    spacing[2] = std::abs(this->GetDistanceStep());
    region.SetIndex(2, 0);
    region.SetSize(2, this->GetNumberOfSlices());
  }

  void
  Compute(optics::DataManager & data) override
  {
    const auto & slices = this->GetRegionToCompute();
    this->m_Sweep.Stack(data, static_cast<int>(slices.GetIndex(2)), static_cast<int>(slices.GetSize(2)));
  }
};
} // namespace itk

#endif
