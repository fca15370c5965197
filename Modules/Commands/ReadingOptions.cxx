// SPDX-License-Identifier: Apache-2.0
#include "Commands/ReadingOptions.h"

#include "IO/Image/Channels.h"

namespace itk::optics::cli
{
namespace
{
using Kind = Parameter::Kind;
} // namespace

Parameter
ChannelParameter()
{
  return Parameter("channel",
                   Kind::Integer,
                   "The channel of a file that has several, from 0; or all, as frames. Default: the one in use.")
    .Within(0, 65535)
    .OneOf({ "all" });
}

std::optional<unsigned int>
ChannelOf(const Arguments & arguments)
{
  if (!arguments.Has("channel"))
  {
    return {};
  }
  return arguments.Word("channel") == "all" ? io::AllChannels : static_cast<unsigned int>(arguments.Number("channel"));
}

Parameters
RawParameters()
{
  return {
    Parameter(
      "raw", Kind::Integer, "The size of frames that have no header. Default for FRAMES: all that a file holds.")
      .Values(2, 3, "WIDTH,HEIGHT[,FRAMES]")
      .Within(1, std::numeric_limits<int>::max()),
    Parameter("raw-type", Kind::Choice, "Their samples.").OneOf(io::RawFormat::Types()),
    Parameter("raw-order", Kind::Choice, "Their byte order. Default: little.").OneOf({ "little", "big" }),
    Parameter("raw-offset", Kind::Integer, "Bytes before the first of them.").Within(0, 1e15),
    Parameter("raw-gap", Kind::Integer, "Bytes between them.").Within(0, 1e15),
  };
}

io::Raw
RawOf(const Arguments & arguments)
{
  if (!arguments.Has("raw"))
  {
    for (const char * name : { "raw-type", "raw-order", "raw-offset", "raw-gap" })
    {
      if (arguments.Has(name))
      {
        throw UsageError(Text("--", name, " needs --raw WIDTH,HEIGHT"));
      }
    }
    return {};
  }
  if (!arguments.Has("raw-type"))
  {
    throw UsageError("--raw needs --raw-type, such as uint16");
  }
  std::vector<std::size_t> size(arguments.Numbers("raw").begin(), arguments.Numbers("raw").end());
  size.resize(3);
  return io::RawFormat{ size[0],
                        size[1],
                        size[2],
                        arguments.Word("raw-type"),
                        arguments.NumberOr("raw-offset", std::uint64_t{}),
                        arguments.NumberOr("raw-gap", std::uint64_t{}),
                        arguments.Has("raw-order") && arguments.Word("raw-order") == "big" };
}
} // namespace itk::optics::cli
