// SPDX-License-Identifier: Apache-2.0
#ifndef itkOpticsRecordings_h
#define itkOpticsRecordings_h

#include "Core/detail/SeriesInput.h"
#include "itkHologramWorkflow.h"
#include "itkMetaDataObject.h"

/** Small recordings of a bump of phase that drifts, and grows by a radian with each frame. */
namespace itk::optics::test::drifting
{
using Counts = Image<unsigned short, 3>;

constexpr int    Width = 320;
constexpr int    Height = 256;
constexpr double Wavelength = 532e-6;

inline double
PhaseAt(int x, int y, int frame)
{
  return (3 + frame % 8) * std::exp(-(std::pow(x - 70 - frame % 8, 2) + std::pow(y - 60, 2)) / 500);
}

inline double
CarrierAt(int x, int y)
{
  return 2 * Pi * (90.0 * x / Width - 76.0 * y / Height);
}

/** Of value(x, y, frame), from the frame `first` on. */
template <typename TImage, typename TValue>
typename TImage::Pointer
Frames(int count, const TValue & value, int first = 0)
{
  auto frames = TImage::New();
  frames->SetRegions(MakeSize(Width, Height, count));
  frames->Allocate();
  for (int i = 0; i < Width * Height * count; ++i)
  {
    frames->GetBufferPointer()[i] =
      static_cast<typename TImage::PixelType>(value(i % Width, i / Width % Height, first + i / Width / Height));
  }
  return frames;
}

/** With `depth` 0 there is no bump. */
inline Counts::Pointer
OffAxisFrames(int count, int first = 0, double depth = 1)
{
  const auto fringes = [=](int x, int y, int frame) {
    return 2000.5 + 1500 * std::cos(depth * PhaseAt(x, y, frame) + CarrierAt(x, y));
  };
  return Frames<Counts>(count, fringes, first);
}

inline Counts::Pointer
CameraFrames(int count, unsigned int camera)
{
  return Frames<Counts>(
    count, [=](int x, int y, int frame) { return 2000.5 + 1500 * std::cos(PhaseAt(x, y, frame) + camera * Pi / 2); });
}

inline optics::RealImage::Pointer
WrappedFrames(int count)
{
  return Frames<optics::RealImage>(
    count, [](int x, int y, int frame) { return std::remainder(PhaseAt(x, y, frame), 2 * Pi); });
}

/** Takes off-axis frames to nanometres. */
inline HologramWorkflow::Pointer
ToOpticalPath(const DataObject * frames, OpticsEnums::Backend backend)
{
  auto workflow = HologramWorkflow::New();
  workflow->SetInput(frames);
  workflow->SetBackend(backend);
  workflow->SetBackground(OffAxisFrames(1, 0, 0));
  workflow->OffAxisOn();
  workflow->SetWavelength(Wavelength);
  workflow->SetQuantity(WorkflowEnums::Quantity::OpticalPath);
  workflow->SetLengthUnit(OpticsUnits::nm);
  return workflow;
}

/** The buffered floats of some slices. */
inline std::vector<float>
SlicesOf(const DataObject & image, std::size_t first = 0, std::size_t count = SIZE_MAX)
{
  const Plane   all = optics::PixelsOf(image).plane;
  const auto &  region = dynamic_cast<const ImageBase<3> &>(image).GetBufferedRegion();
  const auto    floats = all.DenseBytes() / sizeof(float) / region.GetSize(2);
  const float * start = all.Row<float>(0) + first * floats;
  return { start, start + std::min<std::size_t>(count, region.GetSize(2) - first) * floats };
}
} // namespace itk::optics::test::drifting

#endif
