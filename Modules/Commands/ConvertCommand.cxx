// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Frames.h"
#include "Commands/Quantities.h"
#include "Commands/Spectral.h"
#include "itkOpticsSpectrum.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

void
RunConvert(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  const std::string form = arguments.Has("output") ? arguments.Word("output") : "";
  const bool        isSpectralForm = form == "spectral" || form == "xyz" || form == "srgb";
  const bool        asksForSpectra = arguments.Has("wavelengths") || isSpectralForm;
  io::LoadedImage   image;
  if (asksForSpectra)
  {
    image.real = ReadScene(invocation, arguments.Word("IN"));
  }
  else
  {
    image = invocation.Read(arguments.Word("IN"));
  }
  if (arguments.Has("pitch"))
  {
    ApplyPitch(invocation, image.Grid());
    if (!io::ImageWriter::HoldsGeometry(arguments.Word("OUT")))
    {
      invocation.Warn(arguments.Word("OUT") + " does not keep the pitch; .nrrd, .mha, .nii, .fits and .mat do");
    }
  }
  if (image.real)
  {
    if (!form.empty() && !isSpectralForm)
    {
      throw UsageError("--output is for a complex field, but " + arguments.Word("IN") + " is real");
    }
    if (asksForSpectra ||
        (image.Grid().GetMetaDataDictionary().HasKey(OpticsSpectrum::WavelengthsKey) && SlicesOf(image.Grid()) > 1))
    {
      WriteSpectral(invocation, "OUT", *image.real, form);
      return;
    }
    WriteReal(
      invocation, "OUT", *image.real, image.dimension, image.isEightBit ? 0 : NAN, image.isEightBit ? 255 : NAN);
    return;
  }
  const std::string quantity = form.empty() ? "field" : form;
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
  return {
    "convert",
    "Writes an image in another format, as float32 or as a picture.",
    {
      Parameter("IN", Kind::InputFile, "An image or a stack, real or complex."),
      Parameter("OUT",
                Kind::OutputFile,
                "A .png gets a picture; .nrrd, .mha, .nii, .fits, .mat, .npy and .tif get the numbers."),
      PitchParameter("The pixel pitch to store, or its x and y."),
      Parameter("output",
                Kind::Choice,
                "What to write of a complex field, or of a spectral image or an sRGB picture. Default: what it is.")
        .OneOf({ "amplitude", "intensity", "phase", "field", "spectral", "xyz", "srgb" }),
      WavelengthsParameter("Those of a stack that has none; or those to resample a scene to, or to give a picture."),
      ExposureParameter(),
    },
    RunConvert,
    "IN"
  };
}
} // namespace itk::optics::cli
