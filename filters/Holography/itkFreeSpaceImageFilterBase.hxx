// SPDX-License-Identifier: Apache-2.0
#ifndef itkFreeSpaceImageFilterBase_hxx
#define itkFreeSpaceImageFilterBase_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
void
FreeSpaceImageFilterBase<TInputImage, TOutputImage>::ResolveSettings(Geometry &                    geometry,
                                                                     std::initializer_list<double> distances)
{
  m_Settings.axes = optics::ResolveAxes(geometry, m_PixelPitch, m_Aperture);
  std::string warning;
  for (auto distance = std::rbegin(distances); distance != std::rend(distances); ++distance)
  {
    m_Settings.light.distance = *distance;
    m_Settings.Validate();
    warning = warning.empty() ? m_Settings.SamplingWarning() : warning;
  }
  if (warning != m_SamplingWarning)
  {
    m_SamplingWarning = std::move(warning);
    this->Warn(m_SamplingWarning);
  }
}

template <typename TInputImage, typename TOutputImage>
void
FreeSpaceImageFilterBase<TInputImage, TOutputImage>::Regrid(Geometry &   geometry,
                                                            unsigned int axis,
                                                            int          size,
                                                            double       pitch,
                                                            double       centre) const
{
  auto & [region, spacing, origin, direction] = geometry;
  const IndexValueType               oldCentre = region.GetIndex(axis) + m_Settings.axes[axis].size / 2;
  const IndexValueType               newCentre = region.GetIndex(axis) + size / 2;
  typename TOutputImage::SpacingType shift{};
  shift[axis] = static_cast<double>(oldCentre) * spacing[axis] + centre - static_cast<double>(newCentre) * pitch;
  origin += direction * shift;
  spacing[axis] = pitch;
  region.SetSize(axis, size);
}

template <typename TInputImage, typename TOutputImage>
void
FreeSpaceImageFilterBase<TInputImage, TOutputImage>::UseOwnGrid(Geometry & geometry) const
{
  for (int axis = 0; axis < 2 && (m_Settings.method == MethodEnum::Direct || m_Settings.sourceDistance > 0); ++axis)
  {
    this->Regrid(geometry, axis, m_Settings.OutputSize(axis), m_Settings.OutputPitch(axis));
  }
}

template <typename TInputImage, typename TOutputImage>
void
FreeSpaceImageFilterBase<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Wavelength: " << this->GetWavelength() << '\n';
  os << indent << "RefractiveIndex: " << this->GetRefractiveIndex() << '\n';
  os << indent << "PixelPitch: " << m_PixelPitch << '\n';
  os << indent << "Aperture: " << m_Aperture.GetIndex() << ' ' << m_Aperture.GetSize() << '\n';
  os << indent << "Method: " << m_Settings.method << '\n';
  os << indent << "Padding: " << m_Settings.padding << '\n';
  os << indent << "PadWithMean: " << (m_Settings.padWithMean ? "On" : "Off") << '\n';
  os << indent << "RemoveMean: " << (m_Settings.removeMean ? "On" : "Off") << '\n';
  os << indent << "BandLimit: " << (m_Settings.bandLimit ? "On" : "Off") << '\n';
  os << indent << "Bandwidth: " << m_Settings.bandwidth << '\n';
  os << indent << "SourceDistance: " << m_Settings.sourceDistance << '\n';
}
} // namespace itk

#endif
