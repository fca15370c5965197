// SPDX-License-Identifier: Apache-2.0
#include "itkOpticsSensorFile.h"

#include "Core/detail/ItkErrors.h"
#include "IO/Optics/JsonNode.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"
#include "itkCameraWorkflow.h"
#include "itkOpticsImageFilterCommon.h"
#include "itksys/SystemTools.hxx"

namespace itk
{
namespace optics::io
{
namespace
{
CameraEnums::ColourFilterArray
FilterArrayOf(const JsonNode & node)
{
  const std::string name = node.json.is_string() ? itksys::SystemTools::LowerCase(node.json.get<std::string>()) : "";
  for (int value = 0; value <= static_cast<int>(CameraEnums::ColourFilterArray::BGGR); ++value)
  {
    if (const auto filters = static_cast<CameraEnums::ColourFilterArray>(value); Text(filters) == name)
    {
      return filters;
    }
  }
  throw Error("its " + node.name + " is not none, rggb, grbg, gbrg or bggr");
}

void
SetEfficiency(const JsonNode & node, CameraWorkflow & camera)
{
  if (!node.json.is_object())
  {
    camera.SetQuantumEfficiency({ node.Number() });
    return;
  }
  const std::vector<double> wavelengths = Scaled(node["wavelengths_nm"].Numbers(), OpticsUnits::nm);
  const bool                hasColours = node.Has("red") || node.Has("green") || node.Has("blue");
  std::vector<double>       curves;
  for (const char * key : hasColours ? std::vector{ "red", "green", "blue" } : std::vector{ "values" })
  {
    const std::vector<double> curve = node[key].Numbers(wavelengths.size());
    curves.insert(curves.end(), curve.begin(), curve.end());
  }
  camera.SetEfficiencyWavelengths(wavelengths);
  camera.SetQuantumEfficiency(curves);
}

void
SetSensorMember(const JsonNode & node, LensWorkflowBase & workflow, CameraWorkflow & camera)
{
  const std::map<std::string, void (CameraWorkflow::*)(double)> numbers{
    { "exposure_time_s", &CameraWorkflow::SetExposureTime },
    { "read_noise_e", &CameraWorkflow::SetReadNoise },
    { "dark_current_e_per_s", &CameraWorkflow::SetDarkCurrent },
    { "full_well_e", &CameraWorkflow::SetFullWell },
    { "gain_dn_per_e", &CameraWorkflow::SetGain },
    { "black_level_dn", &CameraWorkflow::SetBlackLevel }
  };
  if (numbers.count(node.name) > 0)
  {
    (camera.*numbers.at(node.name))(node.Number());
  }
  else if (node.name == "pitch_um")
  {
    workflow.SetSensorPitch(node.Number() * OpticsUnits::um);
  }
  else if (node.name == "fill_factor")
  {
    workflow.SetFillFactor(node.Number());
  }
  else if (node.name == "quantum_efficiency")
  {
    SetEfficiency(node, camera);
  }
  else if (node.name == "cfa")
  {
    camera.SetColourFilterArray(FilterArrayOf(node));
  }
  else if (node.name == "bits")
  {
    const double bits = node.Number();
    camera.SetBits(bits >= 1 && bits <= 24 && bits == std::floor(bits)
                     ? static_cast<unsigned int>(bits)
                     : throw Error("its bits are not a count from 1 to 24"));
  }
  else if (node.name != "format" && node.name != "version" && node.name != "comment")
  {
    // A misspelt member would leave an ideal sensor.
    throw Error("its member " + Json(node.name).dump() +
                " is none of pitch_um, fill_factor, quantum_efficiency, cfa, exposure_time_s, read_noise_e, "
                "dark_current_e_per_s, full_well_e, gain_dn_per_e, bits, black_level_dn and comment");
  }
}
} // namespace
} // namespace optics::io

void
OpticsSensorFile::ApplyTo(LensWorkflowBase * workflow) const
try
{
  using namespace optics::io;
  if (!workflow)
  {
    throw optics::UsageError("there is no workflow for the sensor");
  }
  auto *                        own = dynamic_cast<CameraWorkflow *>(workflow);
  const CameraWorkflow::Pointer camera = own ? CameraWorkflow::Pointer(own) : CameraWorkflow::New();
  optics::NamingTheFile(m_FileName, [&] {
    const Json document = ParseDocument(ReadText(m_FileName, 10'000'000), "itk-optics-sensor", 1);
    workflow->SetFillFactor(1); // so there is a sensor, however little the file says
    for (const auto & member : document.items())
    {
      SetSensorMember({ member.value(), member.key() }, *workflow, *camera);
    }
  });
}
catch (...)
{
  optics::RethrowForItk(*this);
}

void
OpticsSensorFile::PrintSelf(std::ostream & os, Indent indent) const
{
  Superclass::PrintSelf(os, indent);
  os << indent << "FileName: " << m_FileName << '\n';
}
} // namespace itk
