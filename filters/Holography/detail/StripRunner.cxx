// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/StripRunner.h"

#include "Core/detail/Error.h"

#include <algorithm>

namespace itk::optics
{
namespace
{
/** Larger strips are no faster, since the transfers take nearly all the time. */
constexpr std::size_t MostUsefulBytes = 256'000'000;

/** A strip with its source and its target laid out one after the other in `memory`, and the offset of what follows. */
std::pair<LinePass, std::size_t>
LayOut(LinePass strip, char * memory)
{
  const std::size_t sourceBytes = AlignUp(strip.source.DenseBytes());
  strip.source = strip.source.At(memory);
  strip.target = strip.target.At(memory ? memory + sourceBytes : nullptr);
  return { strip, sourceBytes + AlignUp(strip.target.DenseBytes()) };
}

std::size_t
BytesFor(HolographyKernels & kernels, const LinePass & pass, int lines)
{
  const auto [strip, bytes] = LayOut(pass.Strip(0, lines), nullptr);
  return bytes + kernels.WorkBytes(strip);
}
} // namespace

void
StripRunner::Reserve(const std::shared_ptr<Device> & device, std::size_t budget)
{
  m_Bytes = std::min(budget, MostUsefulBytes);
  if (!m_Memory.Fits(device, m_Bytes))
  {
    // Half of what is free stays free, for the FFT plans and for other programs.
    m_Memory.Release();
    m_Bytes = std::min(m_Bytes, device->FreeBytes() / 2);
    m_Memory.Resize(device, m_Bytes);
  }
}

int
StripRunner::LinesPerStrip(HolographyKernels & kernels, const LinePass & pass) const
{
  const LinePass    line = pass.Strip(0, 1);
  const std::size_t most = m_Bytes / (line.source.DenseBytes() + line.target.DenseBytes());
  int               lines = 1;
  while (lines < pass.Lines() && 2 * static_cast<std::size_t>(lines) <= most)
  {
    lines *= 2;
  }
  for (; lines >= 1; lines /= 2)
  {
    const int full = std::min(lines, pass.Lines());
    const int last = (pass.Lines() - 1) % full + 1;
    if (BytesFor(kernels, pass, full) <= m_Bytes && BytesFor(kernels, pass, last) <= m_Bytes)
    {
      return full;
    }
  }
  throw OutOfMemory(Text("the memory limit, or the free memory of the GPU, is too small: it leaves ",
                         m_Bytes,
                         " bytes for strips, and one line takes ",
                         BytesFor(kernels, pass, 1)));
}

void
StripRunner::Run(HolographyKernels & kernels, const LinePass & pass, const std::function<void(double)> & progress)
{
  const int  lines = LinesPerStrip(kernels, pass);
  const auto queue = m_Memory.GetDevice()->ThreadQueue();
  auto *     memory = static_cast<char *>(m_Memory.Write());
  for (int first = 0; first < pass.Lines(); first += lines)
  {
    const LinePass onHost = pass.Strip(first, std::min(lines, pass.Lines() - first));
    const auto [onDevice, used] = LayOut(onHost, memory);
    queue->Upload(onHost.source, onDevice.source);
    kernels.Transform(onDevice, memory + used);
    queue->Download(onDevice.target, onHost.target);
    progress(static_cast<double>(first + onHost.Lines()) / pass.Lines());
  }
}
} // namespace itk::optics
