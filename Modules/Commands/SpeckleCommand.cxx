// SPDX-License-Identifier: Apache-2.0
#include "Commands/Frames.h"
#include "Commands/Quantities.h"
#include "Commands/TelescopeParameters.h"
#include "IO/Image/FileList.h"
#include "itkBispectrumSpeckleMaskingFilter.h"
#include "itkOpticsConfigure.h"
#include "itkShiftAndAddImageFilter.h"

#include <iomanip>
#include <numeric>

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
using Frame = Image<float, 2>;

/** `speckle f*.fits` without an output would write over the last frame. */
void
RequireOutputApart(const Arguments & arguments)
{
  const std::string & out = arguments.Word("OUT");
  const auto          isStack = [&] {
    try
    {
      return std::visit([](const auto & frames) { return frames->GetBufferedRegion().GetSize(2) > 1; },
                        io::ReadBurst({ out }).frames);
    }
    catch (const Error &)
    {
      return false;
    }
  };
  if (std::error_code ignored; std::filesystem::is_regular_file(out, ignored) &&
                               (io::DifferInDigitsAlone(out, arguments.Texts("BURST").back()) || isStack()))
  {
    throw UsageError("OUT would be " + out +
                     ", which looks like one of the frames or bursts; name the output after them and before the "
                     "options, or delete that file");
  }
}

/** Each pixel's mean over the middle half of its values in the frames that a parameter names, or null. So a cosmic ray
 * or a saturated frame has no say. */
Frame::Pointer
ReadMean(Invocation & invocation, const std::string & name)
{
  if (!invocation.GetArguments().Has(name))
  {
    return nullptr;
  }
  const auto average = [](const auto & frames) {
    const auto size = frames->GetBufferedRegion().GetSize();
    const auto area = size[0] * size[1];
    auto       mean = Frame::New();
    mean->SetRegions(MakeSize(size[0], size[1]));
    mean->Allocate();
    std::vector<double> values;
    for (std::size_t at = 0; at < area; ++at)
    {
      values.clear();
      for (std::size_t frame = 0; frame < size[2]; ++frame)
      {
        if (const double value = frames->GetBufferPointer()[frame * area + at]; !std::isnan(value))
        {
          values.push_back(value);
        }
      }
      std::sort(values.begin(), values.end());
      const auto cut = static_cast<std::ptrdiff_t>(values.size() + 1) / 4;
      const auto count = static_cast<double>(values.size() - 2 * cut);
      mean->GetBufferPointer()[at] =
        static_cast<float>(std::accumulate(values.begin() + cut, values.end() - cut, 0.0) / count);
    }
    return mean;
  };
  return invocation.Once(name, "", [&] { return std::visit(average, invocation.ReadBurst(name).frames); });
}

template <typename TBurst>
void
ReconstructBurst(Invocation & invocation, BurstImageFilterBase<TBurst, Frame> & filter, const TBurst * burst)
{
  const Arguments & arguments = invocation.GetArguments();
  const std::string align = arguments.Word("align");
  filter.SetInput(burst);
  filter.SetDarkImage(ReadMean(invocation, "dark").GetPointer());
  filter.SetFlatImage(ReadMean(invocation, "flat").GetPointer());
  filter.SetFlatIncludesDark(!arguments.Has("flat-without-dark"));
  filter.SetTileSize(arguments.Number("tile"));
  filter.SetTileOverlap(arguments.Number("overlap"));
  filter.SetSelectedFraction(arguments.Number("select"));
  filter.SetAlignFrames(align != "none");
  filter.SetAlignTiles(align == "tiles");
  filter.SetRemoveSpikes(!arguments.Has("keep-spikes"));
  filter.SetWorkMemoryLimit(arguments.NumberOr("memory-limit", SizeValueType{}));
  filter.SetPeers(invocation.GetPeers());
  invocation.Update(filter);

  for (const std::string & warning : filter.GetWarnings())
  {
    invocation.Warn(warning);
  }
  const auto counts = [](const std::vector<unsigned int> & numbers) {
    return std::vector<std::size_t>(numbers.begin(), numbers.end());
  };
  Report & report = invocation.GetReport();
  report.Set("frames", burst->GetBufferedRegion().GetSize(2));
  report.Set("used_frames", counts(filter.GetUsedFrames()));
  report.Set("dropped_frames", counts(filter.GetDroppedFrames()));
  report.Set("frame_shifts", filter.GetFrameShifts());
  report.Set("repaired_pixels", filter.GetNumberOfRepairedPixels());
  report.Set("work_bytes", filter.GetWorkMemoryUsed());
  report.Set("tile", std::size_t{ filter.GetTileSizeUsed() });
  report.Set("tiles/centres", filter.GetTileCenters());
  AddHistory(*filter.GetOutput(),
             Text("itk-optics " ITK_OPTICS_VERSION ": ",
                  arguments.Word("method"),
                  " of ",
                  filter.GetUsedFrames().size(),
                  " frames"));
}

/** Returns the median D/r0 of the tiles that have their own. */
double
ReportSeeing(Invocation &                      invocation,
             const std::vector<double> &       ratios,
             const std::vector<double> &       fried,
             const std::vector<unsigned int> & unfitted)
{
  const double        diameter = invocation.GetArguments().NumberOr("diameter", 0.0);
  std::vector<double> own;
  for (unsigned int tile = 0; tile < ratios.size(); ++tile)
  {
    if (unfitted.size() == ratios.size() || !std::binary_search(unfitted.begin(), unfitted.end(), tile))
    {
      own.push_back(ratios[tile]);
    }
  }
  std::sort(own.begin(), own.end());
  const double median = own[own.size() / 2];
  Report &     report = invocation.GetReport();
  report.Set("d_over_r0", median);
  report.Set("tiles/d_over_r0", ratios);
  report.Set("tiles/unfitted", std::vector<std::size_t>(unfitted.begin(), unfitted.end()));
  if (diameter > 0)
  {
    report.Set("r0_mm", diameter / median);
    report.Set("tiles/r0_mm", fried);
  }
  invocation.Say(Text(std::setprecision(3),
                      "D/r0 = ",
                      median,
                      diameter > 0 ? Text(std::setprecision(4), ", r0 = ", diameter / median, " mm") : ""));
  return median;
}

template <typename TBurst>
Frame::Pointer
Process(Invocation & invocation, const TBurst * burst, const TBurst * star)
{
  const Arguments & arguments = invocation.GetArguments();
  if (arguments.Word("method") == "shift-and-add")
  {
    const auto filter = invocation.Filter<ShiftAndAddImageFilter<TBurst>>();
    ReconstructBurst(invocation, *filter, burst);
    return filter->GetOutput();
  }
  const auto filter = invocation.Filter<BispectrumSpeckleMaskingFilter<TBurst>>();
  SetTelescope(arguments, *filter);
  filter->SetReferenceStar(star);
  filter->SetShiftLimit(arguments.Number("shift-limit"));
  filter->SetNumberOfRefinements(arguments.Number("refine"));
  filter->SetNoiseFilterStrength(arguments.Number("noise-filter"));
  filter->SetDeconvolve(arguments.Has("deconvolve"));
  ReconstructBurst(invocation, *filter, burst);
  const double ratio = ReportSeeing(
    invocation, filter->GetTileSeeingRatios(), filter->GetTileFriedParameters(), filter->GetUnfittedTiles());
  AddHistory(*filter->GetOutput(),
             Text("D/r0 = ", std::setprecision(3), ratio, arguments.Has("deconvolve") ? ", deconvolved" : ""));
  return filter->GetOutput();
}

void
MakeFloat(io::LoadedBurst & burst)
{
  burst.frames = std::visit(
    [](const auto & frames) {
      auto copy = MapPixels(*frames, [](auto value) { return static_cast<float>(value); });
      copy->SetMetaDataDictionary(frames->GetMetaDataDictionary());
      return copy;
    },
    burst.frames);
}

void
RunSpeckle(Invocation & invocation)
{
  const Arguments & arguments = invocation.GetArguments();
  if (!invocation.IsInBatch() && invocation.Leads())
  {
    invocation.WithFiles("read", [&] { RequireOutputApart(arguments); });
  }
  if (arguments.Word("method") == "bispectrum")
  {
    RequireTelescope(arguments);
  }
  else if (arguments.Has("deconvolve") || arguments.Has("reference"))
  {
    throw UsageError("--deconvolve and --reference are for --method bispectrum");
  }
  io::LoadedBurst burst = invocation.ReadBurst("BURST", { "dark", "flat", "reference" });
  io::LoadedBurst star;
  if (arguments.Has("reference"))
  {
    star = invocation.Once("reference", "", [&] { return invocation.ReadBurst("reference", { "dark", "flat" }); });
    if (star.frames.index() != burst.frames.index())
    {
      MakeFloat(star);
      MakeFloat(burst);
    }
  }
  const auto process = [&](const auto & frames) {
    if (frames->GetBufferedRegion().GetSize(2) < 2)
    {
      throw Error(arguments.Word("BURST") +
                  " holds a single frame; a burst needs at least two, and about a hundred for a good result");
    }
    const auto * ofStar = std::get_if<std::decay_t<decltype(frames)>>(&star.frames);
    return Process(invocation, frames.GetPointer(), ofStar ? ofStar->GetPointer() : nullptr);
  };
  const auto image = WithAxes<3>(*std::visit(process, burst.frames));
  if (!invocation.Leads())
  {
    return;
  }
  if (invocation.KeepsThirdAxis())
  {
    const auto & grid = std::visit([](const auto & frames) -> const ImageBase<3> & { return *frames; }, burst.frames);
    image->SetSpacing(grid.GetSpacing());
    image->SetOrigin(grid.GetOrigin());
    image->SetDirection(grid.GetDirection());
  }
  WriteReal(invocation, "OUT", *image, 2, NAN, NAN);
}
} // namespace

Command
SpeckleCommand()
{
  const auto files = [](const char * name, const char * help) {
    return Parameter(name, Kind::InputFile, help).Values(1, 1000000, "FILE...");
  };
  return {
    "speckle",
    "Restores a burst of short exposures to the image of a perfect telescope.",
    WithTelescope({
      files("BURST",
            "A cube, a multi-page TIFF or a SER file; or several frames, their folder, or a .txt that lists them."),
      Parameter("OUT", Kind::OutputFile, "A .png gets a picture; .fits, .nrrd, .mha, .nii and .tif get the numbers."),
      files("reference",
            "A burst of a single star in the same seeing. Without this or r0, r0 is fitted for each tile."),
      files("dark", "Dark frames, which are averaged."),
      files("flat", "Flat frames as recorded, which are averaged; or a gain table."),
      Parameter("flat-without-dark", Kind::Switch, "The flat has had its dark taken off already."),
      Parameter("method", Kind::Choice, "Shift-and-add needs no optics.")
        .OneOf({ "bispectrum", "shift-and-add" })
        .Default("bispectrum"),
      Parameter("tile", Kind::Integer, "The side of a tile in pixels; even.").Within(16, 2048).Default("256"),
      Parameter("overlap", Kind::Number, "The least overlap of tiles.").Within(0.25, 0.9).Default("0.65"),
      Parameter("select", Kind::Number, "The share of the frames to use, the sharpest first.")
        .Within(1e-4, 1)
        .Default("1"),
      Parameter("align", Kind::Choice, "Each tile after the whole frames, just those, or nothing.")
        .OneOf({ "tiles", "frames", "none" })
        .Default("tiles"),
      Parameter("keep-spikes", Kind::Switch, "Takes no pixel for a hot one, as single photons need."),
      Parameter("shift-limit", Kind::Integer, "The bispectrum's greatest shift.").Within(1, 15).Default("5"),
      Parameter("refine", Kind::Integer, "Least-squares sweeps over the phases; 0 keeps the recursion's.")
        .Within(0, 10000)
        .Default("12"),
      Parameter("noise-filter", Kind::Number, "The noise filter's strength; 0 is none.").Within(0, 1e6).Default("1"),
      Parameter("deconvolve", Kind::Switch, "Also divides by the telescope's own transfer function."),
      Parameter("memory-limit", Kind::Bytes, "Caps the work area. Default: 256MB, or 2GB on a GPU.")
        .In("MB")
        .Within(1, 1e6),
    }),
    RunSpeckle,
    "BURST",
    true
  };
}
} // namespace itk::optics::cli
