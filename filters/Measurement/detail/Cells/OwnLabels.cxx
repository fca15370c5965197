// SPDX-License-Identifier: Apache-2.0
#include "Measurement/detail/Cells/OwnLabels.h"

#include "itkScalarConnectedComponentImageFilter.h"

namespace itk::optics
{
OwnLabels::OwnLabels(const RealImage & image, const std::string & name)
  : numbers(image.GetBufferedRegion().GetNumberOfPixels())
{
  constexpr float      greatestExact = 0x1p24f;
  const float *        labels = image.GetBufferPointer();
  std::map<float, int> known;
  for (std::size_t at = 0; at < numbers.size(); ++at)
  {
    if (at > 0 && labels[at] == labels[at - 1])
    {
      numbers[at] = numbers[at - 1];
    }
    else if (labels[at] != 0 && !std::isnan(labels[at]))
    {
      if (labels[at] != std::floor(labels[at]) || labels[at] < 0 || labels[at] > greatestExact)
      {
        throw Error(Text(name, " holds ", labels[at], ", but labels are whole numbers from 0 to 2^24"));
      }
      const auto [entry, isNew] = known.try_emplace(labels[at], static_cast<int>(known.size()) + 1);
      values.insert(values.end(), isNew ? 1 : 0, labels[at]);
      numbers[at] = entry->second;
    }
  }
  if (values.size() != 1)
  {
    return;
  }
  using Numbers = Image<int, 2>;
  const auto mask = Numbers::New();
  mask->SetRegions(MakeSize(image.GetBufferedRegion().GetSize(0), image.GetBufferedRegion().GetSize(1)));
  mask->GetPixelContainer()->SetImportPointer(numbers.data(), numbers.size());
  // The plain ConnectedComponentImageFilter steps from a null pointer, at which a sanitizer stops.
  const auto parts = ScalarConnectedComponentImageFilter<Numbers, Numbers>::New();
  parts->SetInput(mask);
  parts->SetDistanceThreshold(0);
  parts->FullyConnectedOn();
  parts->Update();
  std::map<int, int> ofPart;
  std::transform(
    numbers.begin(), numbers.end(), parts->GetOutput()->GetBufferPointer(), numbers.begin(), [&](int isCell, int part) {
      return isCell == 0 ? 0 : ofPart.try_emplace(part, static_cast<int>(ofPart.size()) + 1).first->second;
    });
  values.resize(ofPart.size(), double{ values.front() });
}
} // namespace itk::optics
