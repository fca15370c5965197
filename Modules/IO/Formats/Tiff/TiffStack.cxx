// SPDX-License-Identifier: Apache-2.0
#include "IO/Formats/Tiff/TiffStack.h"

#include "Core/detail/Error.h"
#include "IO/Formats/Descriptions.h"

namespace itk::optics::io
{
namespace
{
/** The axes of an array that lie across its pages; or nothing if the others do not make up a page. */
std::optional<TiffStack::Axes>
AxesAcrossPages(std::vector<std::size_t> shape, std::string letters, std::size_t pageSamples)
{
  letters.resize(letters.size() == shape.size() ? letters.size() : 0);
  std::size_t within = 1;
  for (; within < pageSamples && !shape.empty(); shape.pop_back())
  {
    within = ProductOf({ within, shape.back() });
  }
  if (within != pageSamples || ProductOf(shape) == 0)
  {
    return {};
  }
  letters.resize(shape.size(), 'Q');
  if (const std::size_t last = letters.find_last_not_of("CT");
      letters.find('Z') == std::string::npos && last != std::string::npos)
  {
    letters[last] = 'Z';
  }
  TiffStack::Axes axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
  {
    axes.emplace_back(letters[axis], shape[axis]);
  }
  return axes;
}
} // namespace

TiffStack
TiffStack::Along(const Axes & axes)
{
  TiffStack stack;
  // For each axis, how far a step along it goes among the channels, the slices or the times.
  std::vector<std::size_t> steps(axes.size());
  const auto groupOf = [](char letter) { return std::min(std::string_view("CZ").find(letter), std::size_t{ 2 }); };
  std::array<std::size_t, 3> lengths{ 1, 1, 1 };
  for (std::size_t axis = axes.size(); axis-- > 0;)
  {
    std::size_t & length = lengths.at(groupOf(axes[axis].first));
    steps[axis] = std::exchange(length, length * axes[axis].second);
  }
  std::tie(stack.channels, stack.slices, stack.times) = std::tie(lengths[0], lengths[1], lengths[2]);
  const std::array<std::size_t, 3> strides{ 1, stack.channels, stack.channels * stack.slices };
  stack.pages.resize(strides[2] * stack.times);
  for (std::size_t page = 0; page < stack.pages.size(); ++page)
  {
    std::size_t plane = 0;
    for (std::size_t axis = axes.size(), rest = page; axis-- > 0; rest /= axes[axis].second)
    {
      plane += rest % axes[axis].second * steps[axis] * strides.at(groupOf(axes[axis].first));
    }
    stack.pages[plane] = page;
  }
  return stack;
}

TiffStack
TiffStack::Plain(std::size_t pages, std::string warning)
{
  TiffStack stack = Along({ { 'Z', pages } });
  stack.warning = std::move(warning);
  return stack;
}

TiffStack
ArrayStack(TiffPages & pages)
{
  const std::string_view description = pages.Description();
  const auto             shape =
    CountsIn(description.rfind("shape=", 0) == 0 ? description.substr(6) : ValueOfKey(description, "shape"));
  if (!shape)
  {
    return TiffStack::Plain(pages.Count());
  }
  const TiffFile &  file = pages.At(0);
  const std::size_t samples = ProductOf({ file.Tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                                          file.Tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                                          file.Tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1) });
  auto              axes = AxesAcrossPages(*shape, std::string(QuotedStart(ValueOfKey(description, "axes"))), samples);
  if (!axes)
  {
    return TiffStack::Plain(pages.Count()); // another program has changed the image, and kept its description
  }
  const std::size_t planes = ProductOf(*shape) / samples;
  if (ValueOfKey(description, "truncated").substr(0, 4) == "true" && planes > 1 && !pages.ContinueTo(planes))
  {
    throw Error("a stack without a page for each frame must be uncompressed, and alone in its file");
  }
  if (pages.Count() % planes != 0)
  {
    return TiffStack::Plain(
      pages.Count(), Text("it has ", pages.Count(), " pages, but describes ", planes, "; taking each page as a frame"));
  }
  // Arrays that were appended one by one have a description each.
  const bool hasSlices = std::any_of(axes->begin(), axes->end(), [](const auto & axis) { return axis.first == 'Z'; });
  axes->emplace(axes->begin(), planes == 1 && !hasSlices ? 'Z' : 'T', pages.Count() / planes);
  TiffStack stack = TiffStack::Along(*axes);
  stack.isArray = ValueOfKey(description, "axes").empty();
  return stack;
}
} // namespace itk::optics::io
