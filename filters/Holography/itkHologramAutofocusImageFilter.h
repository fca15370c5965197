// SPDX-License-Identifier: Apache-2.0
#ifndef itkHologramAutofocusImageFilter_h
#define itkHologramAutofocusImageFilter_h

#include "Holography/detail/FocusSearch.h"
#include "itkFreeSpaceImageFilterBase.h"

namespace itk
{
/** \class HologramAutofocusImageFilter
 * \brief Finds the distance at which a hologram is in focus, and passes the hologram on unchanged.
 *
 * With the amplitude \f$A\f$ of the reconstruction, and means over the region of interest, the focus is where
 * - an amplitude object has the greatest \f$\langle |\nabla A|^4 \rangle\f$;
 * - a phase object has the least \f$\langle |\nabla A|^2 \rangle\f$;
 * - a speckled object has the greatest \f$\langle |\nabla S|^4 \rangle / \langle S \rangle^4\f$, where \f$S\f$ is
 *   \f$A\f$ blurred over about four grains.
 *
 * The fourth power favours a few sharp edges over noise and over the twin image. For the direct method and for speckle
 * a real frame first loses a blurred copy of itself, and with it the zero order. A real frame focuses alike on both
 * sides of the sensor; if the range holds both, the negative distance is taken.
 *
 * Distances are in millimetres, and signed as in FresnelPropagationImageFilter. The aperture is ignored. The result is
 * not the output, because the grid of a reconstruction may depend on the distance and a pipeline must know it first.
 *
 * \ingroup Optics
 */
template <typename TInputImage>
class ITK_TEMPLATE_EXPORT HologramAutofocusImageFilter : public FreeSpaceImageFilterBase<TInputImage, TInputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramAutofocusImageFilter);

  using Self = HologramAutofocusImageFilter;
  using Superclass = FreeSpaceImageFilterBase<TInputImage, TInputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramAutofocusImageFilter);

  using ObjectTypeEnum = HolographyEnums::ObjectType;

  /** The range to search. Required. */
  itkOpticsParameterMacro(MinimumDistance, double, m_Range[0]);
  itkOpticsParameterMacro(MaximumDistance, double, m_Range[1]);

  /** The default is an amplitude object. A scene for the direct method is nearly always speckled. */
  itkOpticsParameterMacro(ObjectType, ObjectTypeEnum, m_ObjectType);

  /** In the indices of the reconstruction. Empty, the default, is all of it, less a margin if the wave is uneven along
   * the borders. Except in the direct method, the outer sixteenth of the hologram is faded out. */
  itkOpticsParameterMacro(RegionOfInterest, const ImageRegion<2> &, m_RegionOfInterest);

  /** The result. NaN before the first run. */
  double
  GetDistance() const
  {
    return m_Result.distance;
  }

  /** Empty unless the best plane lies at the end of the range, or hardly stands out. It is also issued as a warning. */
  std::string
  GetFocusWarning() const
  {
    return m_Result.warning;
  }

  /** The scan of the whole range, which may have had a lower resolution. A higher score is sharper. */
  std::vector<double>
  GetScannedDistances() const
  {
    return m_Result.scan.distances;
  }
  std::vector<double>
  GetScannedScores() const
  {
    return m_Result.scan.scores;
  }

  /** In all, with the finer scans. */
  unsigned int
  GetNumberOfReconstructions() const
  {
    return m_Result.planes;
  }

protected:
  using typename Superclass::Geometry;

  HologramAutofocusImageFilter() = default;
  ~HologramAutofocusImageFilter() override = default;

  void
  ComputeOutputGeometry(Geometry & geometry) override
  {
    Geometry copy = geometry;
    this->m_Settings.light.distance = optics::Unset;
    this->m_Settings.axes = optics::ResolveAxes(copy, this->GetPixelPitch(), this->GetAperture());
    const auto & corner = m_RegionOfInterest.GetIndex();
    m_Search.Configure(this->m_Settings,
                       std::is_arithmetic_v<typename TInputImage::PixelType>,
                       m_Range,
                       m_ObjectType,
                       { corner[0] - geometry.region.GetIndex(0), corner[1] - geometry.region.GetIndex(1) },
                       { m_RegionOfInterest.GetSize(0), m_RegionOfInterest.GetSize(1) });
  }

  void
  Compute(optics::DataManager & data) override
  {
    m_Result = {};
    m_Result = m_Search.Run(data);
    this->m_Settings.light.distance = m_Result.distance;
    this->Warn(m_Result.warning);
    const optics::Plane hologram = data.input.On(data.device);
    data.device->ThreadQueue()->Copy(hologram, data.output.On(data.device));
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "MinimumDistance: " << this->GetMinimumDistance() << '\n';
    os << indent << "MaximumDistance: " << this->GetMaximumDistance() << '\n';
    os << indent << "ObjectType: " << this->GetObjectType() << '\n';
    os << indent << "RegionOfInterest: " << this->GetRegionOfInterest() << '\n';
  }

private:
  std::array<double, 2>       m_Range{ optics::Unset, optics::Unset };
  ObjectTypeEnum              m_ObjectType{ ObjectTypeEnum::Amplitude };
  ImageRegion<2>              m_RegionOfInterest;
  optics::FocusSearch         m_Search;
  optics::FocusSearch::Result m_Result;
};
} // namespace itk

#endif
