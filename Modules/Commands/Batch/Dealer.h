// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsDealer_h
#define itkOpticsDealer_h

#include "Commands/Batch/Lanes.h"
#include "Commands/Batch/Tally.h"
#include "Commands/Mpi/Messenger.h"

namespace itk::optics::cli
{
/** For rank 0, or without a messenger for a process by itself: hands the items to its own lanes and to the other ranks
 * as they come free, until all have an outcome or the tally stops the batch. */
void
DealItems(const std::vector<Item> & items, Lanes & lanes, Messenger * messenger, Tally & tally);

/** For the other ranks: works until rank 0 has no more. */
void
ServeItems(Lanes & lanes, Messenger & messenger);
} // namespace itk::optics::cli

#endif
