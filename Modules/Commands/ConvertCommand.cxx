// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Quantities.h"

namespace itk::optics::cli
{
namespace
{
void
Run(Invocation & invocation)
{
  const Arguments &     arguments = invocation.GetArguments();
  const io::LoadedImage image = invocation.Read(arguments.Word("IN"));
  if (arguments.Has("pitch"))
  {
    ApplyPitch(invocation, image.Grid());
    if (!io::ImageWriter::HoldsGeometry(arguments.Word("OUT")))
    {
      invocation.Warn(arguments.Word("OUT") + " does not keep the pitch; .nrrd, .mha, .nii and .fits do");
    }
  }
  if (image.real)
  {
    if (arguments.Has("output"))
    {
      throw UsageError("--output is for a complex field, but " + arguments.Word("IN") + " is real");
    }
    WriteReal(
      invocation, "OUT", *image.real, image.dimension, image.isEightBit ? 0 : NAN, image.isEightBit ? 255 : NAN);
    return;
  }
  const std::string quantity = arguments.Has("output") ? arguments.Word("output") : "field";
  if (quantity == "field")
  {
    RequireComplexFormat(arguments, "OUT");
  }
  WriteQuantity(invocation, "OUT", *image.complex, image.dimension, quantity);
}
} // namespace

Command
ConvertCommand()
{
  using Kind = Parameter::Kind;
  return { "convert",
           "Writes an image in another format, as float32 or as a picture.",
           {
             Parameter("IN", Kind::InputFile, "An image or a stack, real or complex."),
             Parameter(
               "OUT", Kind::OutputFile, "A .png gets a picture; .nrrd, .mha, .nii, .fits and .tif get the numbers."),
             PitchParameter("The pixel pitch to store, or its x and y."),
             Parameter("output", Kind::Choice, "What to write of a complex field. Default: field.")
               .OneOf({ "amplitude", "intensity", "phase", "field" }),
           },
           Run };
}
} // namespace itk::optics::cli
