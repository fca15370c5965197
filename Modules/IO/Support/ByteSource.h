// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsByteSource_h
#define itkOpticsByteSource_h

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace itk::optics::io
{
/** The bytes of an open file. Everything throws an Error that names the cause but not the file. */
class ByteSource
{
public:
  virtual ~ByteSource() = default;

  /** Throws unless all of them are there. */
  virtual void
  Read(std::uint64_t offset, std::size_t count, void * to) = 0;

  /** How many there are, or at most could be. */
  virtual std::uint64_t
  Bytes() const = 0;

  /** Call it after the last byte that matters, to have a checksum tested. */
  virtual void
  Finish()
  {}
};

/** The file is not mapped, so one that shrinks meanwhile gives an error rather than a signal. */
std::shared_ptr<ByteSource>
OpenBytes(const std::string & path);

/** What the zlib or gzip data from `offset` on inflate to. To go back is to start again. */
std::shared_ptr<ByteSource>
OpenInflated(const std::string & path, std::uint64_t offset = 0);

/** An unsigned number of up to eight bytes. */
inline std::uint64_t
NumberIn(const void * bytes, std::size_t count, bool isBigEndian)
{
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < count; ++i)
  {
    value = value << 8 | static_cast<const std::uint8_t *>(bytes)[isBigEndian ? i : count - 1 - i];
  }
  return value;
}
} // namespace itk::optics::io

#endif
