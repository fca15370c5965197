// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsPeers_h
#define itkOpticsPeers_h

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace itk::optics
{
/** The processes that share one run of a filter, such as the ranks of an MPI job. All of them make the same calls in
 * the same order. A call throws if another process has failed in its place. */
class Peers
{
public:
  /** A process by itself. */
  static Peers &
  Alone();

  virtual ~Peers() = default;

  virtual int
  Rank() const = 0;

  virtual int
  Size() const = 0;

  /** Gives every process the few bytes of each, by rank. */
  virtual std::vector<std::string>
  Exchange(const std::string & own) = 0;

  /** Lays the bytes of all end to end at rank 0's `all`, where its own may lie already. The others ignore `all`. */
  virtual void
  Gather(const void * own, std::size_t bytes, void * all) = 0;

  /** Throws an Error on all unless they have the same `summary` of their input, which is called `name`. */
  void
  RequireSame(const std::string & summary, const std::string & name);

  /** Where a rank's even share of `count` things starts. Rank 0 has the first thing, and Size() starts at the end. */
  int
  StartOf(int rank, int count) const
  {
    return static_cast<int>((std::int64_t{ count } * rank + Size() - 1) / Size());
  }

  /** The values of all, end to end. */
  template <typename TValue>
  std::vector<TValue>
  Join(const std::vector<TValue> & own)
  {
    static_assert(std::is_trivially_copyable_v<TValue>);
    const auto *        first = reinterpret_cast<const char *>(own.data());
    std::vector<TValue> all;
    for (const std::string & part : Exchange({ first, first + sizeof(TValue) * own.size() }))
    {
      for (std::size_t at = 0; at < part.size(); at += sizeof(TValue))
      {
        std::memcpy(static_cast<void *>(&all.emplace_back()), part.data() + at, sizeof(TValue));
      }
    }
    return all;
  }
};
} // namespace itk::optics

#endif
