// SPDX-License-Identifier: Apache-2.0
#ifndef itkPropagationImageFilterBase_hxx
#define itkPropagationImageFilterBase_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
void
PropagationImageFilterBase<TInputImage, TOutputImage>::ComputeOutputGeometry(Geometry & geometry)
{
  m_Settings.light = this->GetLightPath();
  m_Settings.axes = this->ResolveAxes(geometry);
  m_Settings.Validate();

  if (m_Settings.method == MethodEnum::Direct)
  {
    // The new grid has its centre pixel where the old one had, on the optical axis.
    auto & [region, spacing, origin, direction] = geometry;
    typename TOutputImage::SpacingType shift{};
    for (int i = 0; i < 2; ++i)
    {
      const IndexValueType oldCentre = region.GetIndex(i) + m_Settings.axes[i].size / 2;
      const IndexValueType newCentre = region.GetIndex(i) + m_Settings.OutputSize(i) / 2;
      shift[i] =
        static_cast<double>(oldCentre) * spacing[i] - static_cast<double>(newCentre) * m_Settings.OutputPitch(i);
      spacing[i] = m_Settings.OutputPitch(i);
      region.SetSize(i, m_Settings.OutputSize(i));
    }
    origin += direction * shift;
  }

  if (std::string warning = m_Settings.SamplingWarning(); warning != m_SamplingWarning)
  {
    m_SamplingWarning = std::move(warning);
    if (!m_SamplingWarning.empty())
    {
      itkWarningMacro(<< m_SamplingWarning);
    }
  }
}

template <typename TInputImage, typename TOutputImage>
void
PropagationImageFilterBase<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "Method: " << m_Settings.method << '\n';
  os << indent << "Padding: " << m_Settings.padding << '\n';
  os << indent << "PadWithMean: " << (m_Settings.padWithMean ? "On" : "Off") << '\n';
  os << indent << "RemoveMean: " << (m_Settings.removeMean ? "On" : "Off") << '\n';
  os << indent << "BandLimit: " << (m_Settings.bandLimit ? "On" : "Off") << '\n';
  os << indent << "MemoryLimit: " << m_Settings.memoryLimit << '\n';
}
} // namespace itk

#endif
