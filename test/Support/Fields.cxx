// SPDX-License-Identifier: Apache-2.0
#include "Support/Fields.h"

#include "itkIndexRange.h"

#include <random>

namespace itk::optics::test
{
Wide
Turn(double turns)
{
  return std::polar(1.0, 2 * Pi * std::remainder(turns, 1.0));
}

Field::Pointer
SampleLike(const Field * grid, const FieldFunction & function)
{
  const auto field = Field::New();
  field->CopyInformation(grid);
  field->SetRegions(grid->GetLargestPossibleRegion());
  field->Allocate();
  for (const auto & index : ImageRegionIndexRange<2>(field->GetBufferedRegion()))
  {
    const auto point = field->TransformIndexToPhysicalPoint<double>(index);
    field->SetPixel(index, static_cast<Field::PixelType>(function(point[0], point[1])));
  }
  return field;
}

Field::Pointer
MakeField(Size<2> size, const FieldFunction & function, double pitchX, double pitchY)
{
  const auto grid = Field::New();
  const auto centre = [&](int axis) { return std::floor(static_cast<double>(size[axis]) / 2); };
  grid->SetRegions(size);
  grid->SetSpacing(MakeVector(pitchX, pitchY));
  grid->SetOrigin(MakePoint(-centre(0) * pitchX, -centre(1) * pitchY));
  return SampleLike(grid, function);
}

Field::Pointer
Noise(Size<2> size, unsigned seed, double pitchX, double pitchY)
{
  std::mt19937                           random(seed);
  std::uniform_real_distribution<double> uniform(-0.8, 1.2);
  return MakeField(size, [&](double, double) { return Wide{ uniform(random), uniform(random) }; }, pitchX, pitchY);
}

double
RelativeError(const Field * actual, const Field * expected)
{
  if (actual->GetBufferedRegion().GetSize() != expected->GetBufferedRegion().GetSize())
  {
    return std::numeric_limits<double>::infinity();
  }
  double error = 0;
  double norm = 0;
  for (SizeValueType i = 0; i < expected->GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    const Wide value = expected->GetBufferPointer()[i];
    error += std::norm(Wide(actual->GetBufferPointer()[i]) - value);
    norm += std::norm(value);
  }
  return std::sqrt(error / norm);
}

double
Energy(const Field * field)
{
  double sum = 0;
  for (SizeValueType i = 0; i < field->GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    sum += std::norm(Wide(field->GetBufferPointer()[i]));
  }
  return sum * field->GetSpacing()[0] * field->GetSpacing()[1];
}

int
GreyDifference(const Picture * a, const Picture * b)
{
  if (a->GetBufferedRegion().GetSize() != b->GetBufferedRegion().GetSize() ||
      a->GetBufferedRegion().GetNumberOfPixels() == 0)
  {
    return 256;
  }
  int greatest = 0;
  for (SizeValueType i = 0; i < a->GetBufferedRegion().GetNumberOfPixels(); ++i)
  {
    greatest = std::max(greatest, std::abs(a->GetBufferPointer()[i] - b->GetBufferPointer()[i]));
  }
  return greatest;
}
} // namespace itk::optics::test
