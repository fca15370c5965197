// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/SpeckleSettings.h"

#include "Core/detail/Checks.h"
#include "Speckle/detail/SeeingModel.h"
#include "Speckle/detail/Tiling.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
void
RequireBurst(const char * name, std::size_t width, std::size_t height, std::size_t frames)
{
  if (frames < 2)
  {
    throw Error(Text(name, " has a single frame; it needs at least two, and about a hundred for a good result"));
  }
  if (std::min(width, height) < Tiling::LeastSide || width * height > Lattice::MostPixels)
  {
    throw Error(Text("the frames of ",
                     name,
                     " have ",
                     width,
                     " x ",
                     height,
                     " pixels; they need ",
                     Tiling::LeastSide,
                     " each way, and at most 2^29 in all"));
  }
  RequireWithin("the number of frames", static_cast<double>(frames), 2, 500000);
}
} // namespace

std::string
Telescope::Describe() const
{
  return Text("Diameter ",
              diameter,
              ", Wavelength ",
              wavelength,
              ", PixelScale ",
              pixelScale,
              ", CutoffFrequency ",
              cutoff,
              ", Obstruction ",
              obstruction,
              ", FriedParameter ",
              friedParameter,
              ", SeeingRatio ",
              seeingRatio);
}

void
Telescope::Validate() const
{
  for (const auto & [name, value] :
       { std::pair{ "Diameter", diameter }, { "Wavelength", wavelength }, { "PixelScale", pixelScale } })
  {
    RequireWithin(name, value, 0, 1e6);
    if (value == 0 && cutoff == 0)
    {
      throw Error(Text(name, " is not set; where the optics are unknown, set CutoffFrequency"));
    }
  }
  RequireWithin("the cut-off in cycles a pixel", Cutoff(), 0.01, 10);
  RequireWithin("Obstruction", obstruction, 0, 0.9);
  RequireWithin("FriedParameter", friedParameter, 0, 1e6);
  if (friedParameter > 0 && (diameter == 0 || seeingRatio != 0))
  {
    throw Error("FriedParameter needs Diameter, and excludes SeeingRatio");
  }
  RequireWithin("D/r0", SeeingRatio(), 0, SeeingModel::GreatestRatio);
}

std::string
AdaptiveOptics::Describe() const
{
  std::string text = Text("CorrectedModes ", modes, ", Efficiencies");
  std::for_each(efficiencies.begin(), efficiencies.end(), [&](double share) { text += Text(' ', share); });
  return lockPoint.size() == 2 ? Text(text, ", LockPoint ", lockPoint[0], ' ', lockPoint[1]) : text;
}

void
AdaptiveOptics::Validate(std::size_t width, std::size_t height) const
{
  RequireWithin("`CorrectedModes`", Modes(), -1, MostModes);
  std::for_each(efficiencies.begin(), efficiencies.end(), [](double share) {
    RequireWithin("one of `Efficiencies`", share, 0, 1);
  });
  if (efficiencies.size() == 1 && modes < 0)
  {
    throw Error("a single value of `Efficiencies` needs `CorrectedModes`");
  }
  if (modes >= 0 && modes != Modes())
  {
    throw Error(Text(
      "`CorrectedModes` is ", modes, ", but `Efficiencies` has ", Modes(), " values; give one, or one for each mode"));
  }
  if (!lockPoint.empty())
  {
    if (lockPoint.size() != 2)
    {
      throw Error("`LockPoint` takes x and y");
    }
    RequireWithin("x of `LockPoint`", lockPoint[0], 0, static_cast<double>(width));
    RequireWithin("y of `LockPoint`", lockPoint[1], 0, static_cast<double>(height));
  }
}

void
SpeckleSettings::Validate(std::size_t width, std::size_t height, std::size_t frames) const
{
  RequireBurst("the burst", width, height, frames);
  RequireWithin("TileSize", tileSize, Tiling::LeastSide, 2048);
  if (tileSize % 2 != 0)
  {
    throw Error(Text("TileSize is ", tileSize, ", but must be even"));
  }
  RequireWithin("TileOverlap", overlap, 0.25, 0.9);
  RequireWithin("SelectedFraction", keptShare, 1e-6, 1);
  if (usesBispectrum)
  {
    telescope.Validate();
    adaptiveOptics.Validate(width, height);
    RequireWithin("ShiftLimit", shiftLimit, 1, ShiftSet::GreatestLimit);
    RequireWithin("NoiseFilterStrength", noiseFilter, 0, 1e6);
  }
}

void
SpeckleSettings::ValidateStar(std::size_t width, std::size_t height, std::size_t frames) const
{
  RequireBurst("the reference star", width, height, frames);
  if (telescope.SeeingRatio() > 0)
  {
    throw Error("a reference star and a given r0 exclude each other");
  }
}
} // namespace itk::optics
