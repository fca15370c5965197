// SPDX-License-Identifier: Apache-2.0
// ITK's TIFF reader drops tiled and planar 16-bit files to 8 bits, and aborts on a thumbnail.
#include "Core/detail/Error.h"
#include "IO/Formats/Decoders.h"
#include "IO/Formats/Tiff/GeoTiff.h"
#include "IO/Formats/Tiff/TiffStack.h"
#include "IO/Support/NumberText.h"

#include <iomanip>
#include <numeric>

namespace itk::optics::io
{
namespace
{
TiffStack
StackOf(TiffPages & pages, const std::string & path)
{
  if (pages.StartsWithPreview() && !IsOfOme(pages.Description()))
  {
    TiffStack stack = TiffStack::Plain(pages.Count() - 1, "its first page is a colour preview, and is left out");
    std::iota(stack.pages.begin(), stack.pages.end(), 1);
    return stack;
  }
  if (IsOfImageJ(pages.Description()))
  {
    return ImageJStack(pages);
  }
  if (IsOfOme(pages.Description()))
  {
    return OmeStack(pages, path);
  }
  const auto stack = MicroscopeStack(pages);
  return stack ? *stack : ArrayStack(pages);
}

void
TakeScale(const TiffStack & stack, bool isTransposed, Raster & raster)
{
  const auto isStated = [](double value) { return value > 0 && std::isfinite(value); };
  // A resolution has the digits of a float, and the reciprocal should not show more.
  const auto rounded = [](double value) { return ToNumber(Text(std::setprecision(7), value)).value_or(value); };
  raster.isCalibrated = isStated(stack.spacing[0]);
  if (raster.isCalibrated)
  {
    raster.placement.spacing[isTransposed ? 1 : 0] = rounded(stack.spacing[0]);
    raster.placement.spacing[isTransposed ? 0 : 1] = rounded(stack.spacing[isStated(stack.spacing[1]) ? 1 : 0]);
  }
  if (raster.isCalibrated && isStated(stack.spacing[2]) && stack.slices > 1)
  {
    raster.placement.spacing[2] = rounded(stack.spacing[2]);
    raster.placement.origin[2] = std::isnormal(stack.zeroSlice) ? -stack.zeroSlice * stack.spacing[2] : 0;
  }
  raster.time.step = isStated(stack.interval) ? stack.interval : 1;
  if (isStated(stack.interval) && stack.times > 1)
  {
    raster.notes[FrameIntervalKey] = NoteOf(stack.interval);
  }
  if (!stack.valueUnit.empty())
  {
    raster.notes[ValueUnitKey] = stack.valueUnit;
  }
}
} // namespace

Raster
OpenTiff(const std::string & path)
{
  const auto      pages = std::make_shared<TiffPages>(path);
  const TiffStack stack = StackOf(*pages, path);
  pages->RequireReach();
  for (const std::size_t page : stack.pages)
  {
    pages->RequireAlike(page, stack.pages[0]);
  }
  if (constexpr std::size_t mostChannels = 65535; stack.channels > mostChannels)
  {
    throw Error(Text("it has ", stack.channels, " channels; the most is ", mostChannels));
  }

  const TiffPage first = pages->Page(stack.pages[0]);
  Raster         raster = first.Describe();
  raster.notes = NotesInText(pages->Description());
  AddWarning(raster.warning, pages->Warning());
  AddWarning(raster.warning, stack.warning);
  raster.size[2] = stack.slices * stack.times;
  raster.time.volumes = stack.times;
  raster.placement.dimension = raster.size[2] > 1 ? 3 : 2;
  raster.parts = stack.channels;
  raster.endsWithinFrame = stack.leavesPages;
  raster.channels *= raster.parts;
  raster.hasNamedChannels = raster.parts > 1 || (stack.samplesAreChannels && raster.channels > 1 && !raster.hasAlpha);
  raster.hasAlpha = raster.hasAlpha && raster.parts == 1;
  raster.alphaIsGuess = raster.hasAlpha && stack.isArray && raster.channels == 4;
  TakeScale(stack, first.IsTransposed(), raster);
  raster.RequireSlice();
  raster.ReadSliceBySlice(
    [pages, order = stack.pages, parts = raster.parts](std::size_t slice, unsigned int part, std::uint8_t * to) {
      pages->Read(order[slice * parts + part], to);
    });
  TakeGeoTiff(*pages, raster);
  return raster;
}
} // namespace itk::optics::io
