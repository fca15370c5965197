// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseImageFilterBase_h
#define itkPhaseImageFilterBase_h

#include "Phase/detail/PhaseInput.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class PhaseImageFilterBase
 * \brief Base of the filters for phase, which take images of up to three axes and 2^29 pixels.
 *
 * Between these filters a masked pixel is NaN.
 *
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT PhaseImageFilterBase : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseImageFilterBase);

  using Self = PhaseImageFilterBase;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(PhaseImageFilterBase);

  static_assert(Superclass::ImageDimension <= 3, "The phase filters take images of up to three axes.");

  using MaskImageType = Image<unsigned char, Superclass::ImageDimension>;

protected:
  using typename Superclass::Geometry;

  PhaseImageFilterBase() = default;
  ~PhaseImageFilterBase() override = default;

  /** Checks the parameters against the input. */
  virtual void
  Validate()
  {}

  void
  ComputeOutputGeometry(Geometry & geometry) final
  {
    if (geometry.region.GetNumberOfPixels() > optics::Lattice::MostPixels)
    {
      throw optics::Error(optics::Text("the image has ",
                                       geometry.region.GetNumberOfPixels(),
                                       " pixels; the phase filters take up to ",
                                       optics::Lattice::MostPixels));
    }
    std::copy_n(geometry.region.GetSize().begin(), Superclass::ImageDimension, m_Lattice.size.begin());
    this->Validate();
  }

  /** The size of the input and the output. */
  const optics::Lattice &
  GetLattice() const
  {
    return m_Lattice;
  }

private:
  optics::Lattice m_Lattice;
};
} // namespace itk

#endif
