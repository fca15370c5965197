// SPDX-License-Identifier: Apache-2.0
// ImageJ describes a stack in lines of key=value, and keeps its pixel size in the resolution tags.
#include "Core/detail/Error.h"
#include "IO/Formats/Descriptions.h"
#include "IO/Formats/Tiff/TiffStack.h"
#include "IO/Support/NumberText.h"
#include "IO/Support/TextFile.h"

namespace itk::optics::io
{
namespace
{
class ImageJFields
{
public:
  explicit ImageJFields(const std::string & description)
  {
    for (const std::string & line : LinesOf(DecodeText(description)))
    {
      if (const std::size_t equals = line.find('='); equals != std::string::npos)
      {
        m_Fields[Trimmed(line.substr(0, equals))] = Trimmed(line.substr(equals + 1));
      }
    }
  }

  std::string
  Word(const std::string & key, const std::string & fallback = {}) const
  {
    const auto found = m_Fields.find(key);
    return found == m_Fields.end() ? fallback : found->second;
  }

  /** One of SCIFIO's lists. */
  std::vector<std::string>
  ByAxis(const std::string & key) const
  {
    constexpr std::size_t mostAxes = 16; // each costs a step for every page
    return SplitAtCommas(Word(key), mostAxes);
  }

  std::size_t
  Count(const std::string & key) const
  {
    const auto count = ToNumber(Word(key, "1"));
    if (!count || *count < 0 || *count > 1e15 || *count != std::floor(*count))
    {
      throw Error(Text("its ImageJ description is damaged: ", key, " is ", Quoted(Word(key))));
    }
    return std::max<std::size_t>(static_cast<std::size_t>(*count), 1);
  }

private:
  std::map<std::string, std::string> m_Fields;
};

void
TakeImageJScale(const ImageJFields & fields, const TiffFile & file, TiffStack & stack)
{
  const std::string unit = fields.Word("unit");
  const auto        millimetres = [&](const char * key) { return MillimetresIn(fields.Word(key, unit)).value_or(0); };
  // Micro-Manager names micrometres but counts pixels by the centimetre, Bio-Formats names no unit, and ImageJ
  // follows both.
  const bool isByCentimetre =
    (unit == "um" || unit.empty()) && file.Tag<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT) == RESUNIT_CENTIMETER;
  const auto  across = file.Tag<float>(TIFFTAG_XRESOLUTION);
  const float down = file.Tag<float>(TIFFTAG_YRESOLUTION) > 0 ? file.Tag<float>(TIFFTAG_YRESOLUTION) : across;
  if (across > 0)
  {
    stack.spacing[0] = (isByCentimetre ? 10 : millimetres("unit")) / across;
    stack.spacing[1] = (isByCentimetre ? 10 : millimetres("yunit")) / down;
  }
  // ImageJ leaves out a spacing of 1.
  const double depth = ToNumber(fields.Word("spacing", stack.slices > 1 ? "1" : "0")).value_or(0);
  stack.spacing[2] = std::abs(depth) * millimetres("zunit");
  stack.zeroSlice = ToNumber(fields.Word("zorigin")).value_or(0);
  stack.interval = ToNumber(fields.Word("finterval")).value_or(0) * SecondsIn(fields.Word("tunit", "s")).value_or(0);
}

/** SCIFIO, which writes for ImageJ2, also lists the axes from the fastest on. Nothing if they do not fit the pages. */
std::optional<TiffStack>
ScifioStack(const ImageJFields & fields, TiffPages & pages)
{
  const std::size_t samples = pages.At(0).Tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  TiffStack::Axes   axes;
  std::size_t       planes = 1;
  const auto        names = fields.ByAxis("axes");
  auto              lengths = fields.ByAxis("lengths");
  lengths.resize(names.size());
  for (std::size_t axis = 0; axis < names.size() && !names[axis].empty(); ++axis)
  {
    const std::string & name = names[axis];
    const std::size_t   length = ToCount(lengths[axis]).value_or(0);
    if (name != "X" && name != "Y" && (name != "Channel" || length != samples))
    {
      axes.emplace_back(name == "Channel" || name == "Z" ? name[0] : 'T', length);
      planes = ProductOf({ planes, length });
    }
  }
  std::reverse(axes.begin(), axes.end());
  return planes == pages.Count() && !axes.empty() ? std::optional(TiffStack::Along(axes)) : std::nullopt;
}

/** Its resolution tags are by the centimetre, whatever the unit. */
void
TakeScifioScale(const ImageJFields & fields, TiffStack & stack)
{
  stack.spacing = {};
  const auto names = fields.ByAxis("axes");
  const auto scales = fields.ByAxis("scales");
  const auto units = fields.ByAxis("units");
  for (std::size_t axis = 0; axis < std::min({ names.size(), scales.size(), units.size() }); ++axis)
  {
    const std::string & name = names[axis];
    if (name == "X" || name == "Y" || name == "Z")
    {
      stack.spacing.at(name[0] - 'X') = ToNumber(scales[axis]).value_or(0) * MillimetresIn(units[axis]).value_or(0);
    }
  }
}

TiffStack
Hyperstack(const ImageJFields & fields, TiffPages & pages)
{
  std::map<char, std::size_t> lengths{ { 'C', fields.Count("channels") },
                                       { 'Z', fields.Count("slices") },
                                       { 'T', fields.Count("frames") } };
  if (fields.Word(MakerKey).rfind(MakerPrefix, 0) == 0 && lengths['C'] == 3 && lengths['Z'] == 1)
  {
    std::swap(lengths['C'], lengths['Z']); // our red, green and blue, which are slices in every other format
  }
  const auto planes = [&] { return ProductOf({ lengths['C'], lengths['Z'], lengths['T'] }); };
  if (const unsigned int samples = pages.At(0).Tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
      samples > 1 && lengths['C'] == samples && planes() / samples == pages.Count())
  {
    lengths['C'] = 1; // the channels are those of each page
  }
  const bool        hasAxes = planes() > 1 || !fields.Word("channels").empty();
  const std::size_t images =
    hasAxes && (fields.Word("images").empty() || planes() == pages.Count()) ? planes() : fields.Count("images");
  // Bio-Formats states no version, and describes a whole series even in a file for one of its planes.
  if (images > pages.Count() && pages.Description().rfind("ImageJ=\n", 0) != 0)
  {
    pages.ContinueTo(images);
  }
  const bool        isShort = images > pages.Count();
  const std::string missing = isShort ? SayMissing(pages.Count(), images, "images") : "";
  if (planes() != (isShort ? images : pages.Count()))
  {
    const std::string misfit = Text("it has ", pages.Count(), " pages, but describes ", planes());
    if (lengths['C'] > 1)
    {
      throw Error(misfit + ", so its channels cannot be told apart");
    }
    return TiffStack::Plain(pages.Count(), planes() > 1 ? misfit + "; taking each page as a frame" : missing);
  }
  std::string order = fields.Word("order", "czt");
  std::transform(order.begin(), order.end(), order.begin(), [](unsigned char letter) { return std::toupper(letter); });
  if (order.size() != 3 || !std::is_permutation(order.begin(), order.end(), "CZT"))
  {
    throw Error(Text("its ImageJ description is damaged: order is ", Quoted(order)));
  }
  // A recording that was stopped keeps what is whole along its slowest axis.
  TiffStack::Axes axes;
  std::size_t     room = pages.Count();
  for (const char letter : order)
  {
    axes.emplace(axes.begin(), letter, std::min(lengths[letter], room));
    room /= axes[0].second;
  }
  TiffStack stack = TiffStack::Along(axes);
  stack.warning = missing;
  const std::size_t rest = pages.Count() - stack.pages.size();
  stack.leavesPages = rest > 0;
  AddWarning(stack.warning, rest > 0 ? Text("the last ", rest, " make no whole frame, and are left out") : "");
  return stack;
}
} // namespace

bool
IsOfImageJ(const std::string & description)
{
  return description.rfind("ImageJ=", 0) == 0 || description.rfind("SCIFIO=", 0) == 0;
}

TiffStack
ImageJStack(TiffPages & pages)
{
  const ImageJFields fields(pages.Description());
  const auto         listed = ScifioStack(fields, pages);
  TiffStack          stack = listed ? *listed : Hyperstack(fields, pages);
  TakeImageJScale(fields, pages.At(0), stack);
  if (!fields.Word("SCIFIO").empty())
  {
    TakeScifioScale(fields, stack);
  }
  stack.valueUnit = fields.Word("vunit");
  if (fields.Word("cf", "20") != "20") // ImageJ's number for none
  {
    stack.valueUnit.clear();
    AddWarning(stack.warning, "ImageJ's calibration of its values is not applied");
  }
  return stack;
}
} // namespace itk::optics::io
