// SPDX-License-Identifier: Apache-2.0
#include "Commands/Commands.h"
#include "Commands/Quantities.h"
#include "Commands/TestObjects.h"
#include "Core/detail/HostDevice.h"
#include "itkFresnelPropagationImageFilter.h"
#include "itkImageBufferRange.h"

#include <random>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Value = std::complex<float>;

/** The field just behind the object. Its centre pixel lies on the axis of a sensor whose first pixel is the origin. */
io::ComplexImage::Pointer
MakeObject(Invocation & invocation, std::mt19937 & random)
{
  const Arguments &   arguments = invocation.GetArguments();
  const std::string & kind = arguments.Word("object");
  const auto &        sides = arguments.Numbers("size");
  if (!HostMemoryHolds(2.5 * sizeof(Value) * sides.front() * sides.back()))
  {
    throw Error(Text("memory cannot hold a simulation of ", sides.front(), " x ", sides.back(), " pixels"));
  }
  const auto size = MakeSize(std::lround(sides.front()), std::lround(sides.back()), 1);
  const auto centre = MakeVector(std::floor(sides.front() / 2), std::floor(sides.back() / 2));
  const auto object = io::ComplexImage::New();
  object->SetRegions(size);
  ApplyPitch(invocation, *object);
  if (kind == "speckle")
  {
    // The grid that the direct method maps on to the sensor's.
    const double lambdaD =
      arguments.Number("wavelength") / arguments.Number("index") * std::abs(arguments.Number("distance"));
    if (lambdaD == 0)
    {
      throw UsageError("a speckled object needs a --distance that is not zero");
    }
    auto spacing = object->GetSpacing();
    auto origin = object->GetOrigin();
    for (unsigned int i = 0; i < 2; ++i)
    {
      const double pitch = spacing[i];
      spacing[i] = lambdaD / (static_cast<double>(size[i]) * pitch);
      origin[i] = centre[i] * (pitch - spacing[i]);
    }
    object->SetSpacing(spacing);
    object->SetOrigin(origin);
  }
  object->Allocate();

  // Each pixel of a rough surface sums many scatterers.
  std::normal_distribution<double> scatter(0, std::sqrt(0.5));
  const double                     peakPhase = arguments.Number("phase");
  const std::map<std::string, std::function<std::complex<double>(double, double)>> fields{
    { "amplitude", BarTarget },
    { "phase", [&](double x, double y) { return std::polar(1.0, peakPhase * Cells(x, y)); } },
    { "speckle",
      [&](double x, double y) { return Die(x, y) * std::complex<double>{ scatter(random), scatter(random) }; } },
  };
  const auto & field = fields.at(kind);
  Value *      pixel = object->GetBufferPointer();
  for (SizeValueType y = 0; y < size[1]; ++y)
  {
    for (SizeValueType x = 0; x < size[0]; ++x)
    {
      *pixel++ = static_cast<Value>(field((static_cast<double>(x) - centre[0]) / sides.front(),
                                          (static_cast<double>(y) - centre[1]) / sides.back()));
    }
  }
  return object;
}

double
MeanIntensity(const io::ComplexImage & field)
{
  double sum = 0;
  for (const Value value : ImageBufferRange<const io::ComplexImage>(field))
  {
    sum += std::norm(value);
  }
  return sum / static_cast<double>(field.GetBufferedRegion().GetNumberOfPixels());
}

/** What a camera records of `field`, in units of the mean or, with --photons, in photons. */
io::RealImage::Pointer
Record(const Arguments & arguments, const io::ComplexImage & field, std::mt19937 & random)
{
  // A diffuse object needs a reference wave. An in-line hologram brings its own: the light that missed the object.
  const double      mean = MeanIntensity(field);
  const std::vector sideband = arguments.Has("sideband") ? arguments.Numbers("sideband") : std::vector<double>(2);
  const double      offAxis = arguments.Has("sideband") ? 1 : 0;
  const double      reference = arguments.Word("object") == "speckle" ? 4 * std::sqrt(mean) : offAxis;
  const auto        size = field.GetBufferedRegion().GetSize();
  const double photons = arguments.Has("photons") ? arguments.Number("photons") / (mean + reference * reference) : 0;
  return MapPixels(field, [&](const Value & value) {
    const auto at = field.ComputeIndex(&value - field.GetBufferPointer());
    const auto turnsAlong = [&](int axis) {
      return sideband[axis] * static_cast<double>(at[axis]) / static_cast<double>(size[axis]);
    };
    const double intensity =
      std::norm(std::complex<double>(value) + std::polar(reference, -2 * Pi * (turnsAlong(0) + turnsAlong(1))));
    if (photons > 0 && intensity > 0)
    {
      return static_cast<float>(std::poisson_distribution<std::int64_t>(photons * intensity)(random));
    }
    return static_cast<float>(intensity);
  });
}

void
RunSimulateHologram(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  const bool        wantsField = arguments.Word("output") == "field";
  if (wantsField)
  {
    RequireComplexFormat(arguments, "OUT");
  }
  if (wantsField && (arguments.Has("photons") || arguments.Has("sideband")))
  {
    throw UsageError(std::string(arguments.Has("photons") ? "--photons" : "--sideband") +
                     " applies only to --output intensity");
  }
  std::mt19937 random(static_cast<std::uint32_t>(arguments.Number("seed")));
  const auto   object = MakeObject(invocation, random);
  if (arguments.Has("truth"))
  {
    RequireComplexFormat(arguments, "truth");
    invocation.Write("truth", *object, 2);
  }

  const bool diffuse = arguments.Word("object") == "speckle";
  const auto filter = FresnelPropagationImageFilter<io::ComplexImage>::New();
  filter->SetInput(object);
  filter->SetMethod(diffuse ? HolographyEnums::Method::Direct : HolographyEnums::Method::AngularSpectrum);
  filter->SetWavelength(arguments.Number("wavelength"));
  filter->SetRefractiveIndex(arguments.Number("index"));
  filter->SetDistance(arguments.Number("distance"));
  invocation.Update(*filter);
  // The phase of a rough surface is random, so no chirp on it can be undersampled.
  if (!diffuse && !filter->GetSamplingWarning().empty())
  {
    invocation.Warn(
      Text("light wraps round the simulated field beyond ", filter->GetMaximumValidDistance(), " mm; raise --size"));
  }

  if (wantsField)
  {
    invocation.Write("OUT", *filter->GetOutput(), 2);
  }
  else
  {
    WriteReal(invocation, "OUT", *Record(arguments, *filter->GetOutput(), random), 2, 0, NAN);
  }
}
} // namespace

Command
SimulateHologramCommand()
{
  return {
    "simulate hologram",
    "Makes the hologram of a known object.",
    {
      Parameter("OUT", Kind::OutputFile, "A .png gets 8 bits; .nrrd, .mha, .nii and .tif get the numbers."),
      WavelengthParameter(),
      PitchParameter("The sensor's pixel pitch, or its x and y.").Required(),
      DistanceParameter("How far in front of the sensor the object stands."),
      IndexParameter(),
      Parameter("size", Kind::Integer, "The sensor's size in pixels.")
        .Values(1, 2, "W[,H]")
        .Within(16, 1 << 20)
        .Default("1024"),
      Parameter("object", Kind::Choice, "A bar target or clear cells, both in line, or a diffuse die off the axis.")
        .OneOf({ "amplitude", "phase", "speckle" })
        .Default("amplitude"),
      Parameter("phase", Kind::Number, "The phase of the thickest cell, in radians.").Within(-100, 100).Default("1"),
      Parameter("output", Kind::Choice, "What the camera records, or the object's wave at the sensor.")
        .OneOf({ "intensity", "field" })
        .Default("intensity"),
      Parameter(
        "sideband", Kind::Number, "Adds a tilted reference wave, which puts the object's wave at these FFT bins.")
        .Values(2, 2, "X,Y")
        .Within(-1e6, 1e6),
      Parameter("photons", Kind::Number, "Adds shot noise, for this mean count in a pixel.").Within(1e-3, 1e9),
      Parameter("seed", Kind::Integer, "Of the noise and of the die's roughness.").Within(0, 4e9).Default("1"),
      Parameter("truth", Kind::OutputFile, "Also writes the object's complex field."),
    },
    RunSimulateHologram
  };
}
} // namespace itk::optics::cli
