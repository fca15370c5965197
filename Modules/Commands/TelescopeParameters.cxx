// SPDX-License-Identifier: Apache-2.0
#include "Commands/TelescopeParameters.h"

#include "itkFITSImageIO.h"
#include "itkMetaDataObject.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
} // namespace

Parameters
WithTelescope(Parameters parameters)
{
  Parameter wavelength = WavelengthParameter();
  wavelength.required = false;
  parameters.insert(
    std::find_if(parameters.begin(), parameters.end(), [](const Parameter & other) { return !other.IsPositional(); }),
    { Parameter("diameter", Kind::Length, "The telescope's aperture.").In("mm").Within(15, 1e5),
      wavelength,
      Parameter("scale", Kind::Angle, "The angle that a pixel spans on the sky.").In("arcsec").Within(1e-5, 100),
      Parameter("cutoff", Kind::Number, "The cut-off in cycles a pixel, in place of those three.").Within(0.01, 10),
      Parameter("obstruction", Kind::Number, "The central obstruction, as a share of the diameter.")
        .Within(0, 0.9)
        .Default("0"),
      Parameter("r0", Kind::Length, "The Fried parameter at that wavelength.").In("mm").Within(2, 1e6),
      Parameter("d-over-r0", Kind::Number, "The diameter over the Fried parameter, in place of --r0.")
        .Within(0.01, 128) });
  return parameters;
}

void
RequireTelescope(const Arguments & arguments)
{
  for (const std::string name : { "diameter", "wavelength", "scale" })
  {
    if (!arguments.Has(name) && !arguments.Has("cutoff"))
    {
      throw UsageError("--" + name + " is missing; where the optics are unknown, give --cutoff in cycles a pixel");
    }
  }
  if (arguments.Has("cutoff") && arguments.Has("diameter") && arguments.Has("wavelength") && arguments.Has("scale"))
  {
    throw UsageError(
      "--diameter, --wavelength and --scale say the cut-off already; leave out --cutoff, or one of them");
  }
  if (arguments.Has("r0") && (!arguments.Has("diameter") || arguments.Has("d-over-r0")))
  {
    throw UsageError("--r0 needs --diameter, and excludes --d-over-r0");
  }
}

void
AddHistory(Object & image, const std::string & text)
{
  FITSImageIO::CardsType cards;
  ExposeMetaData(image.GetMetaDataDictionary(), FITSImageIO::CardsKey, cards);
  cards.push_back("HISTORY " + text);
  EncapsulateMetaData(image.GetMetaDataDictionary(), FITSImageIO::CardsKey, cards);
}
} // namespace itk::optics::cli
