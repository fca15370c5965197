// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsMatio_h
#define itkOpticsMatio_h

#include <matio.h>

#include <algorithm>
#include <string>

/** What reading and writing through matio share. */
namespace itk::optics::io::matio
{
constexpr std::size_t MostBytesAtOnce = 500'000'000;

/** matio reports failures to a log, and then often goes on. */
inline thread_local std::string firstComplaint;

inline void
Listen()
{
  static const int once = Mat_LogInitFunc("itk-optics", [](int level, auto * message) {
    if (level <= MATIO_LOG_LEVEL_WARNING && firstComplaint.empty())
    {
      firstComplaint = message;
    }
  });
  static_cast<void>(once);
  firstComplaint.clear();
}

/** In strips, so that both sides use whole cache lines. */
template <typename TFrom>
void
Transpose(const TFrom * from, std::size_t length, std::size_t lines, float * to)
{
  constexpr std::size_t strip = 16;
  for (std::size_t first = 0; first < lines; first += strip)
  {
    for (std::size_t i = 0; i < length; ++i)
    {
      for (std::size_t line = first; line < std::min(first + strip, lines); ++line)
      {
        to[i * lines + line] = static_cast<float>(from[line * length + i]);
      }
    }
  }
}
} // namespace itk::optics::io::matio

#endif
