// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHologramReconstruction_h
#define itkOpticsHologramReconstruction_h

#include "Commands/HologramOptics.h"
#include "Commands/HologramOutput.h"

namespace itk::optics::cli
{
/** The rows of `hologram`'s table that HologramReconstruction reads. */
Parameters
HologramReconstructionParameters();

/** The distances of --stack, rising. */
struct StackDistances
{
  /** Throws a UsageError unless they are evenly spaced. */
  explicit StackDistances(const Arguments & arguments);

  double       first;
  double       step;
  unsigned int count;
};

/** Takes each hologram of a run to the plane or planes that the command line asks for. */
class HologramReconstruction
{
public:
  virtual ~HologramReconstruction() = default;

  /** Throws a UsageError for options that do not go together. */
  static void
  CheckOptions(const Arguments & arguments);

  /** For `count` holograms of the kind of `first`. `optics` and `output` must outlive it. */
  static std::unique_ptr<HologramReconstruction>
  Create(Invocation &            invocation,
         const HologramOptics &  optics,
         HologramOutput &        output,
         const io::LoadedImage & first,
         std::size_t             count);

  /** A stack ignores the distance. */
  virtual void
  Process(const io::LoadedImage & hologram, double distance) = 0;

  /** Writes the outputs. */
  virtual void
  Finish() = 0;
};
} // namespace itk::optics::cli

#endif
