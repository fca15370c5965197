// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsGenICamSource.h"

#include "Core/detail/Plugin.h"
#include "IO/Live/GenICam.h"
#include "IO/Live/Grabber.h"

namespace itk
{
std::unique_ptr<optics::io::Grabber>
OpticsGenICamSource::Open()
{
  const void * symbol =
    optics::PluginSymbol("libITKOpticsAravis.so", ITK_OPTICS_NAME_OF(ITK_OPTICS_OPEN_GENICAM), "Aravis");
  optics::io::GenICamSettings settings{ m_CameraName, m_ExposureTime, m_Gain, m_FrameRate, {}, m_PixelFormat };
  for (unsigned int axis = 0; axis < 2; ++axis)
  {
    settings.region[axis] = static_cast<int>(m_Region.GetIndex(axis));
    settings.region[2 + axis] = static_cast<int>(m_Region.GetSize(axis));
  }
  return optics::io::GrabberOf((*static_cast<const optics::io::OpenGenICamFunction *>(symbol))(settings));
}

void
OpticsGenICamSource::PrintSelf(std::ostream & os, Indent indent) const
{
  const auto textOf = [](const std::optional<double> & value) { return value ? optics::Text(*value) : "(unset)"; };
  Superclass::PrintSelf(os, indent);
  os << indent << "CameraName: " << m_CameraName << '\n';
  os << indent << "ExposureTime: " << textOf(m_ExposureTime) << '\n';
  os << indent << "Gain: " << textOf(m_Gain) << '\n';
  os << indent << "FrameRate: " << textOf(m_FrameRate) << '\n';
  os << indent << "Region: " << m_Region.GetIndex() << ' ' << m_Region.GetSize() << '\n';
  os << indent << "PixelFormat: " << m_PixelFormat << '\n';
}
} // namespace itk
