// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/Display.h"

#include "Core/detail/Error.h"

namespace itk::optics
{
void
Display::Validate() const
{
  if (std::isnan(gamma) || gamma <= 0 || gamma > 2)
  {
    throw Error(Text("gamma is ", gamma, "; it must be above 0 and at most 2"));
  }
  if (std::abs(lower) > FLT_MAX || std::abs(upper) > FLT_MAX)
  {
    throw Error("a threshold is not finite");
  }
  if (upper <= 0)
  {
    throw Error(Text("the upper threshold (", upper, ") must be positive"));
  }
  if (lower >= upper)
  {
    throw Error(Text("the lower threshold (", lower, ") must be below the upper one (", upper, ")"));
  }
}

void
Display::Latch()
{
  m_Applied = { static_cast<float>(gamma), static_cast<float>(lower), static_cast<float>(upper) };
}

void
Display::Run(const std::shared_ptr<Device> & device, const Host & host, const Plane & field, const Plane & picture)
{
  Latch();
  Reserve(device);
  HolographyKernels & kernels = m_Kernels.For(device, host);
  IntensityRange *    range = nullptr;
  if (IsAutomatic())
  {
    auto * memory = static_cast<char *>(m_Range.Write());
    range = reinterpret_cast<IntensityRange *>(memory);
    kernels.FindRange({ field }, range, memory + AlignUp(sizeof(IntensityRange)));
  }
  kernels.MapToGrey(field, m_Applied, range, picture);
}

DisplayMap
Display::TakeFixedMap()
{
  Latch();
  return m_Applied.Resolved({});
}

std::array<double, 2>
Display::AppliedThresholds() const
{
  IntensityRange range{ NAN, NAN };
  if (void * found = m_Range.Read())
  {
    const Plane onHost = Plane::Dense(&range, PixelType::Float32, 2, 1);
    m_Range.GetDevice()->ThreadQueue()->Download(onHost.At(found), onHost);
  }
  const DisplayMap map = m_Applied.Resolved(range);
  return { map.lower, map.upper };
}
} // namespace itk::optics
