// SPDX-License-Identifier: Apache-2.0
#include "Slicer/Pitch.h"

#include "Core/detail/SeriesHeader.h"
#include "itkMtfWorkflow.h"
#include "itkOpticsImageFile.h"
#include "itkOpticsSensorFile.h"
#include "itkOpticsUnits.h"

namespace itk::optics::slicer
{
namespace
{
constexpr const char * SpacingSwitch = "spacing-is-the-pitch";

bool
GivesPitch(const cli::Arguments & arguments)
{
  if (arguments.Has("sensor"))
  {
    const auto file = OpticsSensorFile::New();
    const auto described = MtfWorkflow::New();
    file->SetFileName(arguments.Word("sensor"));
    file->ApplyTo(described);
    if (described->HasSensorPitch())
    {
      return true;
    }
  }
  return arguments.Has("pitch") || arguments.Has("sensor-pitch");
}
} // namespace

std::string
AddSpacingSwitch(cli::Parameters & parameters)
{
  const auto pitch =
    std::find_if(parameters.begin(), parameters.end(), [](const cli::Parameter & row) { return row.name == "pitch"; });
  pitch->help = pitch->help.substr(0, pitch->help.find('.')) + ". A volume needs either this or the tick below.";
  parameters.emplace(pitch + 1,
                     SpacingSwitch,
                     cli::Kind::Switch,
                     "Takes the volume's spacing for the pitch. Tick it for the result of a run that was given the "
                     "pitch. Do not tick it for a TIFF, JPEG or PNG, unless you have set its spacing yourself.");
  return SpacingSwitch;
}

void
RequirePitch(const cli::Arguments & arguments, const std::string & volume)
{
  const bool isGiven = GivesPitch(arguments);
  if (isGiven && arguments.Has(SpacingSwitch))
  {
    throw UsageError("give a pitch or tick 'Spacing is the pitch', not both");
  }
  if (isGiven || arguments.Has(SpacingSwitch))
  {
    return;
  }
  const auto file = OpticsImageFile::New();
  file->SetFileName(volume);
  file->SetChannel(OpticsImageFile::ChannelsAsSlices);
  const auto spacing = file->GetHeader().placement.spacing;
  throw UsageError(Text(volume,
                        " has a spacing of ",
                        spacing[0] / OpticsUnits::um,
                        " x ",
                        spacing[1] / OpticsUnits::um,
                        " um, which may come from a file's dpi or be Slicer's default; fill in 'Pitch', or tick "
                        "'Spacing is the pitch' if it is"));
}
} // namespace itk::optics::slicer
