// SPDX-License-Identifier: Apache-2.0
#include "Support/Holograms.h"

#include "itkIndexRange.h"

#include <random>

namespace itk::optics::test
{
Field::Pointer
DiscObject(Size<2> size, const std::vector<Disc> & discs, Wide inside)
{
  return MakeField(size, [&](double x, double y) {
    const auto covers = [&](const Disc & disc) {
      return std::hypot(x / Pitch - disc.x, y / Pitch - disc.y) < disc.radius;
    };
    return std::any_of(discs.begin(), discs.end(), covers) ? inside : 1;
  });
}

Field::Pointer
Carried(const Field * field, double distance, double sourceDistance)
{
  const auto filter = MakeFilter(field, Backend::CPU, Method::AngularSpectrum, distance);
  filter->SetSourceDistance(sourceDistance);
  return Result(filter);
}

Frame::Pointer
MakeFrame(const ImageBase<2> * like, const std::function<double(const Index<2> &)> & function)
{
  const auto frame = Frame::New();
  frame->CopyInformation(like);
  frame->SetRegions(like->GetLargestPossibleRegion());
  frame->Allocate();
  for (const auto & index : ImageRegionIndexRange<2>(frame->GetBufferedRegion()))
  {
    frame->SetPixel(index, static_cast<float>(function(index)));
  }
  return frame;
}

Frame::Pointer
IntensityOf(const Field * field)
{
  return MakeFrame(field, [&](const Index<2> & index) { return std::norm(field->GetPixel(index)); });
}

Frame::Pointer
Noisy(const Frame * frame, double deviation)
{
  std::mt19937                     random(frame->GetBufferedRegion().GetNumberOfPixels());
  std::normal_distribution<double> noise(0, deviation);
  return MakeFrame(frame, [&](const Index<2> & index) { return frame->GetPixel(index) + noise(random); });
}
} // namespace itk::optics::test
