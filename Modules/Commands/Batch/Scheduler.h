// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsScheduler_h
#define itkOpticsScheduler_h

#include "Commands/Batch/Summary.h"
#include "Commands/Batch/Workers.h"
#include "Commands/Mpi/Messenger.h"

namespace itk::optics::cli
{
/** For rank 0, or without a messenger for a process by itself: hands the items to its own workers and to the other
 * ranks as they come free, until all have an outcome or the summary stops the batch. While their precedent is open,
 * they go one at a time. */
void
ScheduleItems(const std::vector<Item> & items, Workers & workers, Messenger * messenger, Summary & summary);

/** For the other ranks: works until rank 0 has no more. */
void
ServeItems(Workers & workers, Messenger & messenger);
} // namespace itk::optics::cli

#endif
