// SPDX-License-Identifier: Apache-2.0
#include "Commands/Batch/Item.h"

#include "Core/detail/Error.h"

#include <iomanip>

namespace itk::optics::cli
{
namespace
{
/** Not JSON, since a file's name need not be UTF-8. */
std::string
Packed(const std::vector<std::string> & texts)
{
  std::string packed = Text(' ', texts.size());
  for (const std::string & text : texts)
  {
    packed += Text(' ', std::quoted(text));
  }
  return packed;
}

std::vector<std::string>
Unpacked(std::istream & stream)
{
  std::size_t count = 0;
  stream >> count;
  std::vector<std::string> texts(count);
  for (std::string & text : texts)
  {
    stream >> std::quoted(text);
  }
  return texts;
}
} // namespace

std::string
Item::Pack() const
{
  return Text(number, ' ', std::quoted(stem), ' ', std::quoted(precedent), Packed(files));
}

Item
Item::Unpack(const std::string & packed)
{
  std::istringstream stream(packed);
  Item               item;
  stream >> item.number >> std::quoted(item.stem) >> std::quoted(item.precedent);
  item.files = Unpacked(stream);
  return item;
}

std::string
Outcome::Pack() const
{
  return Text(
           number, ' ', workers, ' ', static_cast<int>(state), ' ', failure.status, ' ', std::quoted(failure.cause)) +
         Text(' ', std::quoted(precedent)) + Packed(lines) + Packed(warnings);
}

Outcome
Outcome::Unpack(const std::string & packed)
{
  std::istringstream stream(packed);
  Outcome            outcome;
  int                code = 0;
  stream >> outcome.number >> outcome.workers >> code >> outcome.failure.status >> std::quoted(outcome.failure.cause) >>
    std::quoted(outcome.precedent);
  outcome.state = static_cast<State>(code);
  outcome.lines = Unpacked(stream);
  outcome.warnings = Unpacked(stream);
  return outcome;
}
} // namespace itk::optics::cli
