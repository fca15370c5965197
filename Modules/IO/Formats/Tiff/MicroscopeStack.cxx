// SPDX-License-Identifier: Apache-2.0
// Acquisition programs that have their own ways to say what the pages are.
#include "Core/detail/Error.h"
#include "IO/Formats/Tiff/TiffStack.h"

#include <cstring>
#include <iterator>

namespace itk::optics::io
{
namespace
{
/** From Zeiss's record of the scan, which has the low byte first. */
TiffStack
LsmStack(TiffPages & pages, std::uint64_t offset)
{
  std::array<std::uint8_t, 90> record{};
  pages.Bytes().Read(offset, record.size(), record.data());
  const std::size_t slices = NumberIn(&record[16], 4, false);
  const std::size_t scan = NumberIn(&record[88], 2, false);
  const bool        isVolume = (scan == 0 || scan == 6) && slices > 1 && pages.Count() % slices == 0;
  TiffStack         stack =
    isVolume ? TiffStack::Along({ { 'T', pages.Count() / slices }, { 'Z', slices } }) : TiffStack::Plain(pages.Count());
  stack.samplesAreChannels = true;
  // The other kinds of scan go along lines, so that their rows are times or depths.
  for (std::size_t axis = 0; axis < (isVolume ? 3 : 2) && (scan == 0 || scan == 3 || scan == 6); ++axis)
  {
    const std::uint64_t bits = NumberIn(&record.at(40 + 8 * axis), 8, false);
    double              metres = 0;
    std::memcpy(&metres, &bits, sizeof(metres));
    stack.spacing.at(axis) = 1000 * metres;
  }
  return stack;
}

/** ScanImage lists its settings as MATLAB would: SI.hChannels.channelSave = [1;2]. Zero if they are not there. */
std::size_t
ScanImageChannels(const std::string & settings)
{
  for (const std::string_view key : { ".channelSave", ".channelsSave", "state.acq.numberOfChannelsSave" })
  {
    const std::size_t start = settings.find(key);
    if (start == std::string::npos)
    {
      continue;
    }
    std::string value = settings.substr(start, settings.find_first_of("\r\n", start) - start).substr(key.size());
    std::replace_if(value.begin(), value.end(), [](unsigned char letter) { return std::isdigit(letter) == 0; }, ' ');
    std::istringstream             words(value);
    const std::vector<std::size_t> numbers(std::istream_iterator<std::size_t>(words), {});
    return key[0] != '.' && !numbers.empty() ? numbers[0] : numbers.size();
  }
  return 0;
}
} // namespace

std::optional<TiffStack>
MicroscopeStack(TiffPages & pages)
{
  const TiffFile & file = pages.At(0);
  if (const auto record = pages.EntryOf(LsmTag))
  {
    return LsmStack(pages, record->value);
  }
  // These two have one directory for all planes.
  const auto metaMorph = pages.EntryOf(MetaMorphTag);
  const auto ipLab = pages.EntryOf(IpLabTag);
  if (const std::size_t planes =
        std::max(metaMorph ? metaMorph->count : 0, ipLab && ipLab->count == 1 ? ipLab->value : 0);
      planes > pages.Count())
  {
    if (!pages.ContinueTo(planes))
    {
      throw Error("it is a MetaMorph or IPLab stack that is truncated; or compressed, which is not supported");
    }
    return TiffStack::Plain(pages.Count(), pages.Count() < planes ? SayMissing(pages.Count(), planes, "planes") : "");
  }
  const std::size_t channels =
    ScanImageChannels(Text(file.Tag<const char *>(TIFFTAG_SOFTWARE, ""), '\n', pages.Description()));
  if (channels < 2)
  {
    return {};
  }
  if (pages.Count() % channels != 0)
  {
    throw Error(Text("it is truncated: its ", pages.Count(), " pages are no whole frames of ", channels, " channels"));
  }
  return TiffStack::Along({ { 'Z', pages.Count() / channels }, { 'C', channels } });
}
} // namespace itk::optics::io
