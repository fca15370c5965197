// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsInputs_h
#define itkOpticsInputs_h

#include "Commands/Batch/Naming.h"
#include "IO/Image/RawFormat.h"

namespace itk::optics::cli
{
/** What a command takes as one input. */
enum class InputKind : std::uint8_t
{
  File,
  Set,  ///< a few files that are named together, such as those of four cameras
  Burst ///< a stack, or single frames that lie together
};

/** The items that the lists, patterns, folders and files of --batch name, in order and each once. A listed file need
 * not exist. Throws an Error for one of `words` that names nothing. An item needs `leastFiles`. */
std::vector<Item>
CollectInputs(const std::vector<std::string> & words,
              InputKind                        kind,
              std::size_t                      leastFiles,
              const Naming &                   naming,
              const io::Raw &                  raw);
} // namespace itk::optics::cli

#endif
