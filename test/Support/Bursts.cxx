// SPDX-License-Identifier: Apache-2.0
#include "Support/Bursts.h"

#include "Core/detail/FftwSquare.h"

#include <numeric>

namespace itk::optics::test
{
namespace
{
using ComplexValues = std::vector<Complex>;

/** A square of a picture, less its mean, and its transform. */
class SquareTransform
{
public:
  explicit SquareTransform(int side)
    : m_Side(side)
    , m_Fft(side, m_Lock)
  {}

  double
  Frequency(int at, int axis) const
  {
    const int index = axis == 0 ? at % m_Side : at / m_Side;
    return (2 * index > m_Side ? index - m_Side : index) / static_cast<double>(m_Side);
  }

  ComplexValues
  Spectrum(const RealPicture & picture, int corner, bool apodises) const
  {
    const double  mean = MeanOf(picture);
    ComplexValues values;
    for (int y = 0; y < m_Side; ++y)
    {
      for (int x = 0; x < m_Side; ++x)
      {
        const double window = apodises ? std::pow(std::sin(Pi * x / m_Side) * std::sin(Pi * y / m_Side), 2) : 1;
        values.push_back({ static_cast<float>(window * (picture.GetPixel({ { corner + x, corner + y } }) - mean)), 0 });
      }
    }
    m_Fft.Forward(values.data());
    return values;
  }

  RealPicture::Pointer
  Moved(const RealPicture & picture, const std::array<double, 2> & shift) const
  {
    ComplexValues values = Spectrum(picture, 0, false);
    for (int at = 0; at < m_Side * m_Side; ++at)
    {
      values[at] = Conjugate(values[at] * PhaseFactor(-shift[0] * Frequency(at, 0) - shift[1] * Frequency(at, 1)));
    }
    m_Fft.Forward(values.data());
    return DrawPicture(
      m_Side, m_Side, [&](int x, int y) { return values[y * m_Side + x].re / (1.0 * m_Side * m_Side); });
  }

private:
  int        m_Side;
  std::mutex m_Lock;
  FftwSquare m_Fft;
};

/** The correlation, and the ratio of the deviations. */
std::pair<double, double>
Compare(const RealPicture & a, const RealPicture & b, const ImageRegion<2> & region)
{
  std::array<double, 5> sums{};
  const auto            count = static_cast<double>(region.GetNumberOfPixels());
  for (SizeValueType at = 0; at < region.GetNumberOfPixels(); ++at)
  {
    const auto     place = std::div(static_cast<long>(at), static_cast<long>(region.GetSize(0)));
    const Index<2> index = region.GetIndex() + Offset<2>{ { place.rem, place.quot } };
    const double   x = a.GetPixel(index);
    const double   y = b.GetPixel(index);
    sums = { sums[0] + x, sums[1] + y, sums[2] + x * x, sums[3] + y * y, sums[4] + x * y };
  }
  const double ofA = sums[2] - sums[0] * sums[0] / count;
  const double ofB = sums[3] - sums[1] * sums[1] / count;
  return { (sums[4] - sums[0] * sums[1] / count) / std::sqrt(ofA * ofB), std::sqrt(ofA / ofB) };
}
} // namespace

RealPicture::Pointer
DrawPicture(int width, int height, const std::function<double(int, int)> & formula)
{
  auto picture = RealPicture::New();
  picture->SetRegions(MakeSize(width, height));
  picture->SetPixelContainer(
    Draw(MakeSize(width, height, 1), [&](int x, int y, int) { return formula(x, y); })->GetPixelContainer());
  return picture;
}

RealPicture::Pointer
DrawMottle(int width, int height)
{
  return DrawPicture(width, height, [](int x, int y) {
    double sum = 0;
    for (const int cell : { 3, 5, 11, 23 })
    {
      sum += NoiseAt((x + y / 2) / cell, (y + 999 - x / 3) / cell, cell);
    }
    return 1000 * std::exp(0.08 * sum);
  });
}

KolmogorovBurstImageFilter::Pointer
MakeSimulator(const RealPicture * object, double seeingRatio, unsigned int frames)
{
  auto simulator = KolmogorovBurstImageFilter::New();
  simulator->SetInput(object);
  simulator->SetCutoffFrequency(TestCutoff);
  simulator->SetSeeingRatio(seeingRatio);
  simulator->SetNumberOfFrames(frames);
  return simulator;
}

Cube::Pointer
Simulate(const RealPicture * object, double seeingRatio, unsigned int frames, double photons, unsigned int seed)
{
  const auto simulator = MakeSimulator(object, seeingRatio, frames);
  simulator->SetPhotonsPerPixel(photons);
  simulator->SetSeed(seed);
  simulator->Update();
  return simulator->GetOutput();
}

RealPicture::Pointer
FrameOf(const Cube & burst, int frame)
{
  const auto size = burst.GetBufferedRegion().GetSize();
  return DrawPicture(static_cast<int>(size[0]), static_cast<int>(size[1]), [&](int x, int y) {
    return burst.GetPixel({ { x, y, frame } });
  });
}

RealPicture::Pointer
PerfectImage(const RealPicture * object)
{
  return FrameOf(*Simulate(object, 0, 1));
}

double
MeanOf(const RealPicture & picture)
{
  const auto count = picture.GetBufferedRegion().GetNumberOfPixels();
  return std::accumulate(picture.GetBufferPointer(), picture.GetBufferPointer() + count, 0.0) /
         static_cast<double>(count);
}

Likeness::Likeness(const RealPicture & result, const RealPicture & truth, int margin, double cutoff)
{
  const auto            whole = static_cast<int>(truth.GetBufferedRegion().GetSize(0));
  const int             side = whole - 2 * margin;
  const SquareTransform inner(side);
  const ComplexValues   own = inner.Spectrum(result, margin, true);
  ComplexValues         other = inner.Spectrum(truth, margin, true);
  for (int step = 0; step < 30; ++step)
  {
    const int axis = step % 2;
    double    slope = 0;
    double    curvature = 0;
    for (int at = 0; at < side * side; ++at)
    {
      const Complex cross = own[at] * Conjugate(other[at]) *
                            PhaseFactor(shift[0] * inner.Frequency(at, 0) + shift[1] * inner.Frequency(at, 1));
      slope += cross.im * inner.Frequency(at, axis);
      curvature += std::sqrt(Intensity(cross)) * std::pow(inner.Frequency(at, axis), 2);
    }
    shift[axis] -= slope / curvature / (2 * Pi);
  }
  const auto moved = SquareTransform(whole).Moved(truth, shift);
  std::tie(correlation, contrast) = Compare(result, *moved, { MakeIndex(margin, margin), MakeSize(side, side) });
  worstStrip = 1;
  for (int start = margin; start + 32 <= margin + side; start += 8)
  {
    worstStrip = std::min({ worstStrip,
                            Compare(result, *moved, { MakeIndex(start, margin), MakeSize(32, side) }).first,
                            Compare(result, *moved, { MakeIndex(margin, start), MakeSize(side, 32) }).first });
  }

  other = inner.Spectrum(*moved, margin, true);
  std::array<double, 3> sums{};
  for (int at = 0; at < side * side; ++at)
  {
    if (const double share = std::hypot(inner.Frequency(at, 0), inner.Frequency(at, 1)) / cutoff;
        share > 0.3 && share < 0.5)
    {
      sums = { sums[0] + (own[at] * Conjugate(other[at])).re,
               sums[1] + Intensity(own[at]),
               sums[2] + Intensity(other[at]) };
    }
  }
  bandCorrelation = sums[0] / std::sqrt(sums[1] * sums[2]);
}
} // namespace itk::optics::test
