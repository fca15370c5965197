// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticalQuadratureImageFilter_hxx
#define itkOpticalQuadratureImageFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
unsigned int
OpticalQuadratureImageFilter<TInputImage, TOutputImage>::CheckCamera(unsigned int camera) const
{
  if (camera >= NumberOfCameras)
  {
    itkExceptionMacro("There is no camera " << camera << "; the cameras are 0 to 3.");
  }
  return camera;
}

template <typename TInputImage, typename TOutputImage>
std::string
OpticalQuadratureImageFilter<TInputImage, TOutputImage>::NameOf(const std::string & kind, unsigned int camera) const
{
  return kind == "mixed" && camera == 0 ? this->GetPrimaryInputName()
                                        : kind + " frame of camera " + std::to_string(camera);
}

template <typename TInputImage, typename TOutputImage>
void
OpticalQuadratureImageFilter<TInputImage, TOutputImage>::SetFrame(const std::string &   kind,
                                                                  unsigned int          camera,
                                                                  const ImageBaseType * frame)
{
  if (frame && !dynamic_cast<const InputImageType *>(frame) && !dynamic_cast<const InputDeviceImageType *>(frame))
  {
    itkExceptionMacro("The " << kind << " frame of camera " << camera << " does not have the filter's pixel type.");
  }
  this->SetNamedInput(this->NameOf(kind, this->CheckCamera(camera)), frame);
}

template <typename TInputImage, typename TOutputImage>
void
OpticalQuadratureImageFilter<TInputImage, TOutputImage>::Validate()
{
  if (std::isnan(m_SaturationLevel) || m_SaturationLevel <= 0)
  {
    throw optics::Error("SaturationLevel must be positive");
  }
  for (const char * kind : { "mixed", "signal", "reference", "dark" })
  {
    std::string  missing;
    unsigned int count = 0;
    for (unsigned int camera = 0; camera < NumberOfCameras; ++camera)
    {
      const std::string name = this->NameOf(kind, camera);
      this->RequireSameSize(name, "mixed frame of camera 0");
      count += this->GetNamedInput(name) ? 1 : 0;
      missing = this->GetNamedInput(name) ? missing : name;
    }
    if (count > 0 && count < NumberOfCameras)
    {
      throw optics::Error("the " + missing + " is not set");
    }
  }
  const ImageBaseType & grid = *this->GetNamedInput(this->NameOf("mixed", 0));
  for (unsigned int camera = 0; camera < NumberOfCameras; ++camera)
  {
    const ImageBaseType & frame = *this->GetNamedInput(this->NameOf("mixed", camera));
    m_Maps[camera] = optics::ToAffineMap(m_Alignments[camera].GetMatrix(grid, frame));
    optics::ValidateAffineMap(m_Maps[camera], this->GetLattice(), "the matrix of camera " + std::to_string(camera));
  }
}

template <typename TInputImage, typename TOutputImage>
void
OpticalQuadratureImageFilter<TInputImage, TOutputImage>::Compute(optics::DataManager & data)
{
  std::array<optics::CameraPorts, NumberOfCameras> cameras;
  for (unsigned int camera = 0; camera < NumberOfCameras; ++camera)
  {
    const auto bind = [&](const char * kind) {
      return this->template BindNamedInput<InputPixelType>(this->NameOf(kind, camera));
    };
    cameras[camera] = {
      camera == 0 ? &data.input : bind("mixed"), bind("signal"), bind("reference"), bind("dark"), m_Maps[camera]
    };
  }
  const double saturation = std::min<double>(m_SaturationLevel, std::numeric_limits<float>::max());
  m_Quadrature.Run(data, this->GetLattice(), cameras, static_cast<float>(saturation), m_Cubic);
}

template <typename TInputImage, typename TOutputImage>
void
OpticalQuadratureImageFilter<TInputImage, TOutputImage>::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  for (unsigned int camera = 0; camera < NumberOfCameras; ++camera)
  {
    os << indent << "Alignment of camera " << camera << ": " << m_Alignments[camera] << '\n';
  }
  os << indent << "CubicInterpolation: " << (m_Cubic ? "On" : "Off") << '\n';
  os << indent << "SaturationLevel: " << m_SaturationLevel << '\n';
}
} // namespace itk

#endif
