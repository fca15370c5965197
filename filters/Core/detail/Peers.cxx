// SPDX-License-Identifier: Apache-2.0
#include "Core/detail/Peers.h"

#include "Core/detail/Error.h"

namespace itk::optics
{
namespace
{
class OneProcess final : public Peers
{
public:
  int
  Rank() const override
  {
    return 0;
  }

  int
  Size() const override
  {
    return 1;
  }

  std::vector<std::string>
  Exchange(const std::string & own) override
  {
    return { own };
  }

  void
  Gather(const void * own, std::size_t bytes, void * all) override
  {
    if (own != all && bytes > 0)
    {
      std::memcpy(all, own, bytes);
    }
  }
};
} // namespace

Peers &
Peers::Alone()
{
  // Never destroyed: a filter in static storage may outlive any static of ours.
  static auto * const alone = new OneProcess;
  return *alone;
}

void
Peers::RequireSame(const std::string & summary, const std::string & name)
{
  if (Exchange(summary) != std::vector(Size(), summary))
  {
    throw Error("the ranks do not see the same " + name + "; they need the same files, and the same back end");
  }
}
} // namespace itk::optics
