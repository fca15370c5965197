// SPDX-License-Identifier: Apache-2.0
#include "IO/Support/ByteSource.h"

#include "Core/detail/Error.h"
#include "Core/detail/System.h"
#include "IO/Support/ReadLog.h"
#include "IO/Support/SideBySide.h"
#include "itkMultiThreaderBase.h"
#include "itk_zlib.h"

#include <algorithm>
#include <atomic>
#include <vector>

namespace itk::optics::io
{
namespace
{
class PlainBytes : public ByteSource
{
public:
  explicit PlainBytes(const std::string & path)
    : m_File(path, os::File::Mode::Read)
    , m_Bytes(m_File.Bytes())
  {}

  void
  Read(std::uint64_t offset, std::size_t count, void * to) override
  {
    // One core cannot copy as fast as the cache or a good disk delivers. Pieces are taken in turn, so that a disk that
    // seeks is still read from front to back.
    constexpr std::size_t piece = 1 << 21;
    const auto            threads =
      std::min<std::size_t>({ count / piece, 4, MultiThreaderBase::GetGlobalDefaultNumberOfThreads() });
    std::atomic<std::size_t> next = 0;
    RunSideBySide(threads, [&](std::size_t) {
      for (std::size_t at = next.fetch_add(piece); at < count; at = next.fetch_add(piece))
      {
        if (offset >= m_Bytes || !m_File.Read(offset + at, std::min(piece, count - at), static_cast<char *>(to) + at))
        {
          throw Error("it is truncated");
        }
      }
    });
  }

  std::uint64_t
  Bytes() const override
  {
    return m_Bytes;
  }

private:
  os::File      m_File;
  std::uint64_t m_Bytes;
};

class InflatedSource : public ByteSource
{
public:
  InflatedSource(const std::string & path, std::uint64_t start)
    : m_File(path)
    , m_Start(start)
    , m_Next(start)
  {
    if (inflateInit2(&m_Stream, 15 + 32) != Z_OK) // either a zlib or a gzip header
    {
      throw std::bad_alloc();
    }
  }
  InflatedSource(const InflatedSource &) = delete;
  InflatedSource &
  operator=(const InflatedSource &) = delete;
  ~InflatedSource() override { inflateEnd(&m_Stream); }

  void
  Read(std::uint64_t offset, std::size_t count, void * to) override
  {
    if (offset < m_Position)
    {
      inflateReset(&m_Stream);
      m_Stream.avail_in = 0;
      m_Next = m_Start;
      m_Position = 0;
      m_HasEnded = false;
    }
    Inflate(offset, nullptr);
    Inflate(offset + count, static_cast<Bytef *>(to));
    if (m_Position != offset + count)
    {
      throw Error("it is truncated");
    }
  }

  std::uint64_t
  Bytes() const override
  {
    constexpr std::uint64_t greatestRatio = 1032;
    return m_File.Bytes() * greatestRatio;
  }

  void
  Finish() override
  {
    Inflate(UINT64_MAX, nullptr);
  }

private:
  bool
  HasInput()
  {
    if (m_Stream.avail_in == 0 && m_Next < m_File.Bytes())
    {
      const std::size_t count = std::min<std::uint64_t>(m_Packed.size(), m_File.Bytes() - m_Next);
      m_File.Read(m_Next, count, m_Packed.data());
      m_Stream.next_in = m_Packed.data();
      m_Stream.avail_in = count;
      m_Next += count;
    }
    return m_Stream.avail_in > 0;
  }

  /** Goes on to that position, or to the end. `to` may be null. */
  void
  Inflate(std::uint64_t until, Bytef * to)
  {
    for (const std::uint64_t from = m_Position; m_Position < until && !m_HasEnded;)
    {
      HasInput();
      const std::size_t room = std::min<std::uint64_t>(until - m_Position, to ? 1 << 30 : m_Skipped.size());
      m_Stream.next_out = to ? to + (m_Position - from) : m_Skipped.data();
      m_Stream.avail_out = room;
      const int status = inflate(&m_Stream, Z_NO_FLUSH);
      m_Position += room - m_Stream.avail_out;
      if (status == Z_STREAM_END)
      {
        // gzip data may come in several members.
        m_HasEnded = !HasInput() || m_Stream.next_in[0] != 0x1f || inflateReset(&m_Stream) != Z_OK;
      }
      else if (status != Z_OK)
      {
        throw Error("it is truncated or damaged (its compressed data does not check out)");
      }
    }
  }

  PlainBytes         m_File;
  std::uint64_t      m_Start;
  std::uint64_t      m_Next; ///< in the file
  std::uint64_t      m_Position{};
  bool               m_HasEnded{};
  z_stream           m_Stream{};
  std::vector<Bytef> m_Packed = std::vector<Bytef>(1 << 16);
  std::vector<Bytef> m_Skipped = std::vector<Bytef>(1 << 16);
};
} // namespace

std::shared_ptr<ByteSource>
OpenBytes(const std::string & path)
{
  ReadLog::Note(path);
  return std::make_shared<PlainBytes>(path);
}

std::shared_ptr<ByteSource>
OpenInflated(const std::string & path, std::uint64_t offset)
{
  ReadLog::Note(path);
  return std::make_shared<InflatedSource>(path, offset);
}
} // namespace itk::optics::io
