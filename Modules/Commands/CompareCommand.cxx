// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Terminal.h"
#include "Core/detail/SeriesInput.h"
#include "Options/SharedRows.h"
#include "itkChannelErrorImageFilter.h"
#include "itkConvertWorkflow.h"

#include <iomanip>

namespace itk::optics::cli
{
namespace
{
/** A file with all its channels as slices. */
struct Planes
{
  SeriesHeader       header;
  RealImage::Pointer image;

  Planes(Invocation & invocation, const std::string & name)
  {
    const MutedStderr muted;
    const SeriesInput input(*invocation.GetFiles().Open(name, invocation.arguments.Texts(name), true), name);
    input.RequireReal();
    header = input.header;
    image = input.ReadAll<RealImage>();
    if (std::any_of(image->GetBufferPointer(), image->GetBufferPointer() + header.Pixels(), [](float value) {
          return std::isinf(value);
        }))
    {
      throw Error(header.name + " has infinite pixels");
    }
    for (const std::string & warning : input.Warnings())
    {
      invocation.findings.Warn(warning);
    }
  }
};

/** Throws unless the two can be compared, and returns their wavelengths, if they have any. */
std::vector<double>
RequireAlike(const SeriesHeader & image, const SeriesHeader & reference)
{
  RequireSameFrameSize(image, reference, image.size == reference.size);
  const std::vector<double> own = image.WavelengthsOfSlices();
  const std::vector<double> wanted = reference.WavelengthsOfSlices();
  for (std::size_t band = 0; band < std::min(own.size(), wanted.size()); ++band)
  {
    if (std::abs(own[band] - wanted[band]) > 0.1 * OpticsUnits::nm)
    {
      throw Error(Text("band ",
                       band,
                       " of ",
                       image.name,
                       " is at ",
                       own[band] / OpticsUnits::nm,
                       " nm, but that of ",
                       reference.name,
                       " at ",
                       wanted[band] / OpticsUnits::nm));
    }
  }
  return wanted.empty() ? own : wanted;
}

/** Makes both 8-bit sRGB, with the reference's white. */
void
ToPictures(Invocation & invocation, const std::vector<double> & wavelengths, Planes & image, Planes & reference)
{
  if (wavelengths.empty())
  {
    throw UsageError("--srgb is for spectral images, and neither file has wavelengths");
  }
  double white = 0;
  for (Planes * each : { &reference, &image })
  {
    const auto rendering = ConvertWorkflow::New();
    rendering->SetInput(each->image);
    rendering->SetBackend(Invocation::BackendOf(invocation.arguments));
    rendering->SetWavelengths(each->header.Wavelengths().empty() ? wavelengths : std::vector<double>{});
    rendering->SetQuantity(Quantity::SRGB);
    rendering->SetExposure(invocation.arguments.NumberOr("exposure", 0.0));
    rendering->SetWhiteLuminance(white);
    rendering->Update();
    invocation.findings.Add(rendering->GetFindings());
    white = invocation.findings.GetNumber("white_luminance");
    each->image = rendering->GetOutput();
    std::for_each_n(
      each->image->GetBufferPointer(), 3 * each->header.Area(), [](float & value) { value = std::round(255 * value); });
  }
}

void
RunCompare(Invocation & invocation)
{
  const Arguments &         arguments = invocation.arguments;
  Planes                    image(invocation, "IN");
  Planes                    reference(invocation, "REFERENCE");
  const std::vector<double> wavelengths = RequireAlike(image.header, reference.header);
  const bool                isSrgb = arguments.Has("srgb");
  if (const double own = image.header.FullScale(), wanted = reference.header.FullScale();
      own > 1 && wanted > 1 && own != wanted)
  {
    invocation.findings.Warn("the two files have different bit depths, and their numbers are compared as they are");
  }
  if (isSrgb)
  {
    ToPictures(invocation, wavelengths, image, reference);
  }
  const auto filter = ChannelErrorImageFilter<RealImage>::New();
  filter->SetInput(image.image);
  filter->SetReferenceImage(reference.image);
  filter->SetPeak(arguments.NumberOr("peak", isSrgb || reference.header.IsEightBit() ? 255.0 : 0.0));
  filter->SetBackend(Invocation::BackendOf(arguments));
  filter->Update();
  const SizeValueType compared = filter->GetNumberOfComparedPixels();
  if (compared == 0)
  {
    throw Error("every pixel is NaN in one file or the other");
  }
  if (const SizeValueType count = filter->GetNumberOfUnmatchedPixels(); count > 0)
  {
    invocation.findings.Warn(Text("pixels that are NaN in just one of the files are left out: ", count));
  }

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
    show(isSrgb || reference.header.isColour ? std::array{ "red", "green", "blue" }.at(channel) : band,
         filter->GetChannelMeanSquaredErrors()[channel],
         ratios[channel]);
  }
  show("all", filter->GetMeanSquaredError(), filter->GetPSNR());
  std::cout << "peak " << filter->GetPeakUsed() << ", relative L2 error " << filter->GetRelativeError() << '\n';
  const SizeValueType masked = image.image->GetBufferedRegion().GetNumberOfPixels() - compared;
  std::cout << (masked > 0 ? Text("left out for being NaN: ", masked, " pixels\n") : "");
  OpticsFindings & report = invocation.findings;
  report.Set("masked_pixels", masked);
  report.Set("backend", filter->GetBackendUsed() == OpticsEnums::Backend::CUDA ? "cuda" : "cpu");
  report.Set("mse", filter->GetMeanSquaredError());
  report.Set("psnr_db", filter->GetPSNR());
  report.Set("relative_error", filter->GetRelativeError());
  report.Set("peak", filter->GetPeakUsed());
  report.Set("channels/mse", filter->GetChannelMeanSquaredErrors());
  report.Set("channels/psnr_db", ratios);
  if (arguments.Has("error-map"))
  {
    SeriesHeader map = image.header.OfResult(PixelType::Float32);
    map.size[2] = 1;
    map.placement.dimension = 2;
    map.time = {};
    map.displayRange[0] = 0;
    map.notes = { { MakerKey, MakerPrefix + std::string("compare") } };
    invocation.GetImage("error-map").Append(map, PixelsOf(*filter->GetOutput()).plane);
  }
}
} // namespace

Command
CompareCommand()
{
  return {
    { "compare",
      "Gives the MSE and the PSNR of each channel or band against a reference.",
      {
        Parameter("IN", Kind::InputFile, "A picture, a stack or a spectral image."),
        Parameter("REFERENCE", Kind::InputFile, "Another of the same size."),
        Parameter("error-map", Kind::OutputFile, "Writes the root mean square error over the channels."),
        Parameter("peak", Kind::Number, "Of the PSNR. Default: 255 for 8 bits, or else the reference's greatest value.")
          .Within(1e-30, 1e38),
        Parameter("srgb", Kind::Switch, "Compares two spectral images as 8-bit sRGB."),
        ExposureParameter(),
      } },
    RunCompare
  };
}
} // namespace itk::optics::cli
