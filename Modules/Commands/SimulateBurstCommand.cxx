// SPDX-License-Identifier: Apache-2.0
#include "Commands/Frames.h"
#include "Commands/Quantities.h"
#include "Commands/TelescopeParameters.h"
#include "Commands/TestObjects.h"
#include "itkKolmogorovBurstImageFilter.h"

#include <numeric>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Frame = Image<float, 2>;

Frame::Pointer
MakeBurstObject(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  if (arguments.Has("image"))
  {
    const std::string &   path = arguments.Word("image");
    const io::LoadedImage image = invocation.Read(path);
    if (SlicesOf(image.Grid()) > 1)
    {
      throw Error(path + " is a stack, but the object is one image");
    }
    io::RequireFinite(image, path);
    return WithAxes<2>(*RequireReal(image, path));
  }
  const auto width = static_cast<IndexValueType>(arguments.Numbers("size").front());
  const auto height = static_cast<IndexValueType>(arguments.Numbers("size").back());
  auto       object = Frame::New();
  object->SetRegions(MakeSize(width, height));
  object->Allocate(true);
  if (const std::string & kind = arguments.Word("object"); kind != "granulation")
  {
    object->SetPixel({ { width / 2, height / 2 } }, 1);
    object->SetPixel({ { width / 2 + 6, height / 2 + 3 } }, kind == "double-star" ? 0.5f : 0.f);
    return object;
  }
  constexpr double granule = 28; // pixels
  for (IndexValueType at = 0; at < width * height; ++at)
  {
    const auto index = object->ComputeIndex(at);
    object->GetBufferPointer()[at] =
      static_cast<float>(Granulation(static_cast<double>(index[0]) / granule, static_cast<double>(index[1]) / granule));
  }
  return object;
}

void
RunSimulateBurst(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  RequireTelescope(arguments);
  if (!arguments.Has("r0") && !arguments.Has("d-over-r0"))
  {
    throw UsageError("the seeing is missing; give --r0 or --d-over-r0");
  }
  const Frame::Pointer object = MakeBurstObject(invocation);
  const auto           filter = KolmogorovBurstImageFilter::New();
  SetTelescope(arguments, *filter);
  filter->SetInput(object);
  filter->SetNumberOfFrames(static_cast<unsigned int>(arguments.Number("frames")));
  filter->SetPhotonsPerPixel(arguments.Number("photons"));
  filter->SetSeeingGradient(arguments.Number("seeing-gradient"));
  filter->SetIsoplanaticRadius(arguments.NumberOr("isoplanatic-radius", 0.0));
  filter->SetSeed(static_cast<unsigned int>(arguments.Number("seed")));
  invocation.UpdateProcess(*filter);
  AddHistory(*filter->GetOutput(), "itk-optics: simulated through Kolmogorov turbulence");
  WriteReal(invocation, "OUT", *filter->GetOutput(), 3, NAN, NAN);
  if (!arguments.Has("truth"))
  {
    return;
  }

  const float * pixels = object->GetBufferPointer();
  const auto    count = object->GetBufferedRegion().GetNumberOfPixels();
  const double  photons = arguments.Number("photons");
  const auto    scale = static_cast<float>(
    photons > 0 ? photons * static_cast<double>(count) / std::accumulate(pixels, pixels + count, 0.0) : 1);
  filter->SetFriedParameter(0);
  filter->SetSeeingRatio(0);
  filter->SetSeeingGradient(1);
  filter->SetIsoplanaticRadius(0);
  filter->SetPhotonsPerPixel(0);
  filter->SetNumberOfFrames(1);
  filter->UpdateLargestPossibleRegion();
  WriteReal(
    invocation, "truth", *MapPixels(*filter->GetOutput(), [&](float value) { return value * scale; }), 2, NAN, NAN);
}
} // namespace

Command
SimulateBurstCommand()
{
  return {
    "simulate burst",
    "Makes short exposures of an object through the atmosphere.",
    WithTelescope({
      Parameter("OUT", Kind::OutputFile, "A cube of floats: .fits, .nrrd, .mha, .nii or .tif."),
      Parameter("object", Kind::Choice, "The double's companion is half as bright, at (+6, +3) pixels.")
        .OneOf({ "granulation", "star", "double-star" })
        .Default("granulation"),
      Parameter("size", Kind::Integer, "Of that object, in pixels.")
        .Within(16, 8192)
        .Values(1, 2, "W[,H]")
        .Default("384"),
      Parameter("image", Kind::InputFile, "An object of your own, in place of those two."),
      Parameter("frames", Kind::Integer, "How many.").Within(1, 100000).Default("100"),
      Parameter("photons", Kind::Number, "The mean count of a pixel; 0 for no noise.").Within(0, 1e9).Default("20000"),
      Parameter("seeing-gradient", Kind::Number, "r0 at the right edge over that at the left.")
        .Within(0.1, 10)
        .Default("1"),
      Parameter("isoplanatic-radius", Kind::Number, "In pixels. Default: one wavefront for the whole field.")
        .Within(8, 1e6),
      Parameter("seed", Kind::Integer, "Of the turbulence and the noise.").Within(0, 4e9).Default("1"),
      Parameter("truth", Kind::OutputFile, "Writes the perfect telescope's image."),
    }),
    RunSimulateBurst
  };
}
} // namespace itk::optics::cli
