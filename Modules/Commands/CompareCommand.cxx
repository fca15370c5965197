// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Frames.h"
#include "Commands/Quantities.h"
#include "Commands/Spectral.h"
#include "itkChannelErrorImageFilter.h"

#include <iomanip>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;

/** Throws unless the two can be compared, and returns their wavelengths, if they have any. */
std::vector<double>
RequireAlike(const io::LoadedImage & image,
             const std::string &     path,
             const io::LoadedImage & reference,
             const std::string &     referencePath)
{
  io::RequireFinite(image, path, std::numeric_limits<float>::max());
  io::RequireFinite(reference, referencePath, std::numeric_limits<float>::max());
  if (image.Grid().GetBufferedRegion().GetSize() != reference.Grid().GetBufferedRegion().GetSize())
  {
    throw SizeError(path, image, referencePath, reference);
  }
  const std::vector<double> own = WavelengthsOf(image.Grid(), path);
  const std::vector<double> wanted = WavelengthsOf(reference.Grid(), referencePath);
  for (std::size_t band = 0; band < std::min(own.size(), wanted.size()); ++band)
  {
    if (std::abs(own[band] - wanted[band]) > 0.1 * OpticsUnits::nm)
    {
      throw Error(Text("band ",
                       band,
                       " of ",
                       path,
                       " is at ",
                       own[band] / OpticsUnits::nm,
                       " nm, but that of ",
                       referencePath,
                       " at ",
                       wanted[band] / OpticsUnits::nm));
    }
  }
  return wanted.empty() ? own : wanted;
}

/** Makes both 8-bit sRGB, with the reference's white. */
void
ToPictures(Invocation &                invocation,
           const std::vector<double> & wavelengths,
           io::LoadedImage &           image,
           io::LoadedImage &           reference)
{
  if (wavelengths.empty())
  {
    throw UsageError("--srgb is for spectral images, and neither file has wavelengths");
  }
  double white = 0;
  for (io::LoadedImage * each : { &reference, &image })
  {
    OpticsSpectrum::SetWavelengths(each->real->GetMetaDataDictionary(), wavelengths);
    each->real =
      MapPixels(*ToSrgb(invocation, *each->real, white), [](float value) { return std::round(255 * value); });
    each->isColour = true;
    each->isEightBit = true;
  }
}

void
RunCompare(Invocation & invocation)
{
  const Arguments &         arguments = invocation.GetArguments();
  io::LoadedImage           image = invocation.ReadPlanes(arguments.Word("IN"));
  io::LoadedImage           reference = invocation.ReadPlanes(arguments.Word("REFERENCE"));
  const std::vector<double> wavelengths =
    RequireAlike(image, arguments.Word("IN"), reference, arguments.Word("REFERENCE"));
  if (image.fullScale > 1 && reference.fullScale > 1 && image.fullScale != reference.fullScale)
  {
    invocation.Warn("the two files have different bit depths, and their numbers are compared as they are");
  }
  if (arguments.Has("srgb"))
  {
    ToPictures(invocation, wavelengths, image, reference);
  }
  const auto filter = ChannelErrorImageFilter<io::RealImage>::New();
  filter->SetInput(image.real);
  filter->SetReferenceImage(reference.real);
  filter->SetPeak(arguments.NumberOr("peak", reference.isEightBit ? 255.0 : 0.0));
  invocation.Update(*filter);

  const auto show = [](const std::string & channel, double error, double ratio) {
    std::cout << Text(std::left,
                      std::setw(12),
                      channel,
                      " MSE ",
                      std::setw(13),
                      error,
                      " PSNR ",
                      std::fixed,
                      std::setprecision(2),
                      ratio,
                      " dB\n");
  };
  const std::vector<double> ratios = filter->GetChannelPSNRs();
  for (std::size_t channel = 0; channel < ratios.size(); ++channel)
  {
    const std::string band = wavelengths.empty()
                               ? Text(channel)
                               : Text(wavelengths[std::min(channel, wavelengths.size() - 1)] / OpticsUnits::nm, " nm");
    show(reference.isColour ? std::array{ "red", "green", "blue" }.at(channel) : band,
         filter->GetChannelMeanSquaredErrors()[channel],
         ratios[channel]);
  }
  show("all", filter->GetMeanSquaredError(), filter->GetPSNR());
  std::cout << "peak " << filter->GetPeakUsed() << ", relative L2 error " << filter->GetRelativeError() << '\n';
  Report & report = invocation.GetReport();
  report.Set("mse", filter->GetMeanSquaredError());
  report.Set("psnr_db", filter->GetPSNR());
  report.Set("relative_error", filter->GetRelativeError());
  report.Set("peak", filter->GetPeakUsed());
  report.Set("channels/mse", filter->GetChannelMeanSquaredErrors());
  report.Set("channels/psnr_db", ratios);
  if (arguments.Has("error-map"))
  {
    const auto map = WithAxes<3>(*filter->GetOutput());
    map->SetMetaDataDictionary({});
    WriteReal(invocation, "error-map", *map, 2, 0, NAN);
  }
}
} // namespace

Command
CompareCommand()
{
  return { "compare",
           "Gives the MSE and the PSNR of each channel or band against a reference.",
           {
             Parameter("IN", Kind::InputFile, "A picture, a stack or a spectral image."),
             Parameter("REFERENCE", Kind::InputFile, "Another of the same size."),
             Parameter("error-map", Kind::OutputFile, "Writes the root mean square error over the channels."),
             Parameter(
               "peak", Kind::Number, "Of the PSNR. Default: 255 for 8 bits, or else the reference's greatest value.")
               .Within(1e-30, 1e38),
             Parameter("srgb", Kind::Switch, "Compares two spectral images as 8-bit sRGB."),
             ExposureParameter(),
           },
           RunCompare };
}
} // namespace itk::optics::cli
