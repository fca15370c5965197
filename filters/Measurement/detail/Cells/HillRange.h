// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsHillRange_h
#define itkOpticsHillRange_h

#include "Measurement/detail/Cells/Hills.h"

namespace itk::optics
{
/** Hills that are joined until only waists lie between them. The waist of a cut is its section, over the widest
 * parallel section of the lesser side. That is 1 through the middle of any cell, whatever its size, height and length.
 */
class HillRange
{
public:
  explicit HillRange(const Hills & found);

  /** The hill that stands for all that this one is joined with. */
  int
  RootOf(int hill);

  /** Joins a root to the neighbour across its largest cut, if it has one. */
  void
  JoinToNeighbour(int hill);

  std::vector<Hill> hills; ///< a root has the sums of all

private:
  /** Leaves each hill on its own. */
  void
  Start(const Hills & found);

  /** The widest first. */
  void
  JoinAtWideCuts();

  /** Moves the hills beyond the narrowest straight waist of a group to a new one, if there is such a waist. The range
   * must be at its start. */
  std::vector<int>
  SplitOff(std::vector<int> & group, std::vector<char> & sides) const;

  /** Leaves a root one cut to each of its present neighbours. */
  void
  Gather(int hill);

  void
  Join(int hill, int other);

  std::vector<int>              m_Parents;
  std::vector<std::vector<Cut>> m_Cuts; ///< each starts with its own hill; the other may have been joined since
  std::vector<int>              m_Ages; ///< how often each has changed
};
} // namespace itk::optics

#endif
