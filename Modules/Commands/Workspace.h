// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsWorkspace_h
#define itkOpticsWorkspace_h

#include "IO/Support/ReadLog.h"
#include "itkProcessObject.h"

#include <any>
#include <condition_variable>
#include <optional>
#include <typeindex>

namespace itk::optics::cli
{
/** Lets so many threads compute at a time. */
class Turns
{
public:
  /** A turn `isForFilters` alone if what a command does between them needs another processor. */
  Turns(unsigned int count, bool isForFilters)
    : m_Free(count)
    , m_IsForFilters(isForFilters)
  {}

  bool
  IsForFilters() const
  {
    return m_IsForFilters;
  }

  /** Beyond those that threads are about to take. */
  bool
  HasOneFree();

  /** Named as a mutex's are, for std::unique_lock. */
  void
  lock();

  void
  unlock();

private:
  std::mutex              m_Mutex;
  std::condition_variable m_Freed;
  unsigned int            m_Free;
  unsigned int            m_Waiting{};
  bool                    m_IsForFilters;
};

/** What one thread of a batch keeps from input to input: filters with their plans and memory, and calibration. */
class Workspace
{
public:
  /** Something made of the files that all inputs share, and all else that came of making it. */
  struct Calibration
  {
    std::string                 condition;
    std::any                    value;
    std::vector<std::string>    warnings;
    std::optional<unsigned int> channel;
    io::ReadLog::Files          files;
  };

  explicit Workspace(Turns & turns)
    : m_Turn(turns, std::defer_lock)
  {}

  /** The same filter for the same type and role. */
  template <typename TFilter>
  typename TFilter::Pointer
  Filter(const std::string & role)
  {
    KeptFilter & kept = m_Filters[{ typeid(TFilter), role }];
    if (!kept.filter)
    {
      kept.filter = TFilter::New();
      kept.releaseInput = [](ProcessObject & filter) {
        static_cast<TFilter &>(filter).SetInput(static_cast<const typename TFilter::InputImageType *>(nullptr));
      };
    }
    return static_cast<TFilter *>(kept.filter.GetPointer());
  }

  Calibration &
  CalibrationNamed(const std::string & name)
  {
    return m_Calibrations[name];
  }

  /** Before computing. */
  void
  AwaitTurn();

  /** After a filter has run. */
  void
  EndFilter();

  /** Before reading or writing, so that another thread computes meanwhile. */
  void
  YieldTurn();

  /** After each input. A failure leaves the filters in no known state, so it drops them. */
  void
  Tidy(bool hasFailed);

private:
  struct KeptFilter
  {
    ProcessObject::Pointer filter;
    void (*releaseInput)(ProcessObject &){};
  };

  std::unique_lock<Turns>                                       m_Turn;
  std::map<std::pair<std::type_index, std::string>, KeptFilter> m_Filters;
  std::map<std::string, Calibration>                            m_Calibrations;
};
} // namespace itk::optics::cli

#endif
