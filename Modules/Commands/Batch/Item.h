// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsItem_h
#define itkOpticsItem_h

#include "Commands/Failure.h"

#include <cstdint>
#include <vector>

namespace itk::optics::cli
{
/** One input of a batch. */
struct Item
{
  std::vector<std::string> files;  ///< several for a set of frames
  std::string              stem{}; ///< of its outputs' names
  std::size_t              number{};
  std::string              precedent{}; ///< that it follows; see Precedent.h

  /** For another rank. */
  std::string
  Pack() const;

  static Item
  Unpack(const std::string & packed);
};

struct Outcome
{
  enum class State : std::uint8_t
  {
    NotStarted,
    Done,
    Skipped,
    Failed,
    Fatal ///< it has failed for a cause that all others would meet too
  };

  std::size_t              number{}; ///< of the item
  State                    state{};
  Failure                  failure{};
  std::vector<std::string> lines{};
  std::vector<std::string> warnings{};
  std::size_t              workers{};   ///< how many items its rank now takes at a time
  std::string              precedent{}; ///< that it sets

  std::string
  Pack() const;

  static Outcome
  Unpack(const std::string & packed);
};
} // namespace itk::optics::cli

#endif
