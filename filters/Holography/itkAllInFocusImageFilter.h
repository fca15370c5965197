// SPDX-License-Identifier: Apache-2.0
#ifndef itkAllInFocusImageFilter_h
#define itkAllInFocusImageFilter_h

#include "itkFocusSeriesImageFilterBase.h"

namespace itk
{
/** \class AllInFocusImageFilter
 * \brief Takes each pixel from the slice of a focus stack in which it is sharpest, and maps that slice's distance.
 *
 * The stack is never stored. With the amplitude \f$A\f$ of the field \f$U\f$, sharpness is a local mean of
 * - \f$|\nabla A|^4\f$ for an amplitude object,
 * - \f$|\nabla U|^2 - 2|\nabla A|^2\f$ for a phase object,
 * - the first again, after a blur of 4 pixels, for a speckled one.
 *
 * The depth map is in millimetres, signed as the filter's distance, and interpolated between slices. It means nothing
 * where no edge lies within the window.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<std::complex<float>, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT AllInFocusImageFilter : public FocusSeriesImageFilterBase<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(AllInFocusImageFilter);

  using Self = AllInFocusImageFilter;
  using Superclass = FocusSeriesImageFilterBase<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(AllInFocusImageFilter);

  using ObjectTypeEnum = HolographyEnums::ObjectType;
  using DepthImageType = Image<float, TOutputImage::ImageDimension>;

  /** The default is an amplitude object. */
  itkOpticsParameterMacro(ObjectType, ObjectTypeEnum, m_ObjectType);

  /** The standard deviation of the local mean, in output pixels; about the objects' radius is best. The default is 8.
   */
  itkOpticsParameterMacro(WindowRadius, double, m_WindowRadius);

  /** On the host, whichever output was updated. */
  DepthImageType *
  GetDepthMap()
  {
    return static_cast<DepthImageType *>(this->ProcessObject::GetOutput(DepthName));
  }

  using Superclass::MakeOutput;
  DataObject::Pointer
  MakeOutput(const ProcessObject::DataObjectIdentifierType & name) override
  {
    return name == DepthName ? DataObject::Pointer(DepthImageType::New()) : Superclass::MakeOutput(name);
  }

  void
  UpdateOutputData(DataObject * output) override
  {
    if (output == this->GetDepthMap())
    {
      // No copy between the other two outputs would bring it back.
      this->GetOutput()->ReleaseData();
      this->GetDeviceOutput()->ReleaseData();
    }
    Superclass::UpdateOutputData(output);
  }

protected:
  using typename Superclass::Geometry;

  AllInFocusImageFilter() { Superclass::SetOutput(DepthName, DepthImageType::New()); }
  ~AllInFocusImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    optics::RequireWithin("the window's radius", m_WindowRadius, 0, 1000);
    Superclass::ComputeOutputGeometry(geometry);
    DepthImageType * depth = this->GetDepthMap();
    depth->SetLargestPossibleRegion(geometry.region);
    depth->SetSpacing(geometry.spacing);
    depth->SetOrigin(geometry.origin);
    depth->SetDirection(geometry.direction);
  }

  void
  Compute(optics::DataManager & data) override
  {
    DepthImageType * depth = this->GetDepthMap();
    depth->CopyInformation(this->GetOutput());
    depth->SetBufferedRegion(depth->GetLargestPossibleRegion());
    depth->Allocate();
    this->m_Sweep.Merge(
      data, static_cast<int>(this->GetNumberOfSlices()), m_ObjectType, m_WindowRadius, depth->GetBufferPointer());
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "ObjectType: " << this->GetObjectType() << '\n';
    os << indent << "WindowRadius: " << this->GetWindowRadius() << '\n';
  }

private:
  static constexpr const char * DepthName = "Depth";

  ObjectTypeEnum m_ObjectType{ ObjectTypeEnum::Amplitude };
  double         m_WindowRadius{ 8 };
};
} // namespace itk

#endif
