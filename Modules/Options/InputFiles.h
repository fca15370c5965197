// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsInputFiles_h
#define itkOpticsInputFiles_h

#include "IO/Image/RawFormat.h"
#include "IO/Support/ReadLog.h"
#include "Options/Arguments.h"
#include "itkOpticsFindings.h"
#include "itkOpticsImageFile.h"

#include <any>
#include <optional>

namespace itk::optics::cli
{
/** --channel; and --raw with what goes with it, for a command that reads images. */
Parameters
ReadingParameters(bool readsImages);

io::Raw
RawOf(const Arguments & arguments);

/** The files that options name. They stay open from one run to the next, so a workflow keeps what it made of them. */
class InputFiles
{
public:
  /** Starts a run. `arguments` must outlive it. `usualChannel` holds without --channel. */
  void
  Begin(const Arguments & arguments, std::optional<int> usualChannel = {});

  /** Has a name stand for an image in memory. */
  void
  Provide(const std::string & name, const DataObject * image)
  {
    m_Provided[name] = image;
  }

  /** The provided image of that name, or null. */
  const DataObject *
  Provided(const std::string & name) const;

  /** Some files, folders, lists or patterns as one series. The channel that is chosen for one holds for those after
   * it; with `asSlices` all are taken unless --channel picks one. */
  const DataObject *
  Open(const std::string & key, const std::vector<std::string> & paths, bool asSlices = false);

  /** Returns read(), which is called only in the first run. It notes its findings and warnings in its argument. */
  template <typename TRead>
  auto
  Keep(const std::string & key, const TRead & read)
  {
    auto & [value, found] = m_Kept[key];
    value = value.has_value() ? value : std::any(read(found));
    findings.Add(found);
    return std::any_cast<decltype(read(found))>(value);
  }

  /** Of this run. */
  OpticsFindings findings;
  bool           hasChannels{};
  bool           hasRawFrames{};

  /** Those that were read for other options than the main input, in any run. */
  io::ReadLog::Files shared;

private:
  const Arguments *                                          m_Arguments{};
  std::optional<int>                                         m_Channel;
  std::map<std::string, OpticsImageFile::Pointer>            m_Files;
  std::map<std::string, DataObject::ConstPointer>            m_Provided;
  std::map<std::string, std::pair<std::any, OpticsFindings>> m_Kept;
};
} // namespace itk::optics::cli

#endif
