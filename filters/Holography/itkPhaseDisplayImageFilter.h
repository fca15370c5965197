// SPDX-License-Identifier: Apache-2.0
#ifndef itkPhaseDisplayImageFilter_h
#define itkPhaseDisplayImageFilter_h

#include "Holography/detail/FrameOperations.h"
#include "itkOpticsImageFilter.h"

namespace itk
{
/** \class PhaseDisplayImageFilter
 * \brief Maps the phase of a complex field to an 8-bit picture: \f$ S = \lfloor 128 (1 + \arg W / \pi) \rfloor \f$.
 * \sa HologramDisplayImageFilter
 * \ingroup Optics
 */
template <typename TInputImage, typename TOutputImage = Image<unsigned char, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT PhaseDisplayImageFilter : public OpticsImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PhaseDisplayImageFilter);

  using Self = PhaseDisplayImageFilter;
  using Superclass = OpticsImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PhaseDisplayImageFilter);

  static_assert(std::is_same_v<typename TInputImage::PixelType, std::complex<float>> &&
                  std::is_same_v<typename TOutputImage::PixelType, unsigned char>,
                "The input must be std::complex<float>, and the output unsigned char.");

protected:
  PhaseDisplayImageFilter() = default;
  ~PhaseDisplayImageFilter() override = default;

  void
  Compute(optics::DataManager & data) override
  {
    optics::DisplayPhase(m_Engine, data);
  }

private:
  optics::FieldEngine m_Engine;
};
} // namespace itk

#endif
