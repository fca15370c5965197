// SPDX-License-Identifier: Apache-2.0
// Propagation against formulas and plain sums in double, none of which shares code with the filters.
#include "Support/Fields.h"
#include "Support/Geometry.h"
#include "itkIndexRange.h"

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(ClosedForm);

constexpr double Bound = 1e-5;
constexpr Wide   I{ 0, 1 };

/** A paraxial Gaussian beam at `z` from its waist, which is centred on (x0, y0). */
FieldFunction
GaussianBeam(double waist, double z, double wavelength = Wavelength, double x0 = 0, double y0 = 0)
{
  const Wide spread = 1.0 + I * z * wavelength / (Pi * waist * waist);
  return [=](double x, double y) {
    return std::exp(-((x - x0) * (x - x0) + (y - y0) * (y - y0)) / (waist * waist * spread)) / spread;
  };
}

/** The sum of the input's pixels, each weighted by kernel(offset from it), at the pixels of `grid`. */
Field::Pointer
SumOverPixels(const Field * input, const Field * grid, const FieldFunction & kernel)
{
  return SampleLike(grid, [&](double u, double v) {
    Wide sum;
    for (const auto & index : ImageRegionIndexRange<2>(input->GetBufferedRegion()))
    {
      const auto point = input->TransformIndexToPhysicalPoint<double>(index);
      sum += Wide(input->GetPixel(index)) * kernel(u - point[0], v - point[1]);
    }
    return sum * input->GetSpacing()[0] * input->GetSpacing()[1];
  });
}

/** The input as a sum of plane waves, each multiplied by transfer(fx, fy). */
Field::Pointer
SumOverWaves(const Field * input, const FieldFunction & transfer)
{
  const auto                                    size = input->GetBufferedRegion().GetSize();
  std::vector<std::tuple<double, double, Wide>> waves;
  for (const auto & bin : ImageRegionIndexRange<2>(input->GetBufferedRegion()))
  {
    const auto frequency = [&](int axis) {
      const auto count = static_cast<double>(size[axis]);
      return (static_cast<double>(bin[axis]) - std::floor(count / 2)) / (count * input->GetSpacing()[axis]);
    };
    Wide amplitude;
    for (const auto & index : ImageRegionIndexRange<2>(input->GetBufferedRegion()))
    {
      const auto point = input->TransformIndexToPhysicalPoint<double>(index);
      amplitude += Wide(input->GetPixel(index)) * Turn(-frequency(0) * point[0] - frequency(1) * point[1]);
    }
    waves.emplace_back(frequency(0), frequency(1), amplitude * transfer(frequency(0), frequency(1)));
  }
  return SampleLike(input, [&](double x, double y) {
    Wide sum;
    for (const auto & [fx, fy, amplitude] : waves)
    {
      sum += amplitude * Turn(fx * x + fy * y);
    }
    return sum / static_cast<double>(waves.size());
  });
}

TEST_P(ClosedForm, GaussianBeam)
{
  for (const Size<2> size : { Size<2>{ 512, 512 }, Size<2>{ 509, 487 }, Size<2>{ 600, 512 } })
  {
    const auto input = MakeField(size, GaussianBeam(0.45, 0, Wavelength, 0.3, -0.2), 0.015, 0.017);
    for (const Method method : Methods)
    {
      for (const double distance : { 1000.0, -1000.0, 400.0 })
      {
        const auto output = Result(MakeFilter(input, GetBackend(), method, distance));
        const auto expected = SampleLike(output, GaussianBeam(0.45, distance, Wavelength, 0.3, -0.2));
        EXPECT_LE(RelativeError(output, expected), Bound) << method << ' ' << size << " at " << distance;
      }
    }
  }
}

TEST_P(ClosedForm, GaussianBeamInWaterWithPadding)
{
  // The beam outgrows the window, so without the padding it would wrap round.
  const auto input = MakeField({ 128, 121 }, GaussianBeam(0.11, 0));
  for (const Method method : Methods)
  {
    const auto filter = MakeFilter(input, GetBackend(), method, 250);
    filter->SetRefractiveIndex(1.333);
    filter->SetPadding(1.5);
    const auto output = Result(filter);
    EXPECT_LE(RelativeError(output, SampleLike(output, GaussianBeam(0.11, 250, Wavelength / 1.333))), Bound) << method;
  }
}

TEST_P(ClosedForm, TiltedPlaneWave)
{
  const double fx = 77 / (256 * Pitch);
  const double fy = -53 / (211 * Pitch);
  const auto   wave = [&](double turns) { return [=](double x, double y) { return Turn(fx * x + fy * y + turns); }; };
  const auto   input = MakeField({ 256, 211 }, wave(0));
  const double square = fx * fx + fy * fy;
  for (const double distance : { 0.0, 3.0, -40.0, 1000.0 })
  {
    const double whole = distance * std::sqrt(1 / (Wavelength * Wavelength) - square);
    const auto   exact = MakeFilter(input, GetBackend(), Method::AngularSpectrum, distance);
    EXPECT_LE(RelativeError(Result(exact), SampleLike(input, wave(whole - distance / Wavelength))), Bound) << distance;
    exact->IncludeConstantPhaseOn();
    EXPECT_LE(RelativeError(Result(exact), SampleLike(input, wave(whole))), Bound) << distance;

    const auto paraxial = Result(MakeFilter(input, GetBackend(), Method::Convolution, distance));
    EXPECT_LE(RelativeError(paraxial, SampleLike(input, wave(-Wavelength * distance * square / 2))), Bound) << distance;
  }
}

TEST_P(ClosedForm, DirectMethodEqualsTheFresnelSum)
{
  for (const Size<2> size : { Size<2>{ 24, 18 }, Size<2>{ 17, 23 }, Size<2>{ 256, 2 }, Size<2>{ 1, 9 } })
  {
    const auto input = Noise(size, 1, Pitch, 1.3 * Pitch);
    for (const double distance : { 30.0, -30.0, 1000.0 })
    {
      const auto filter = MakeFilter(input, GetBackend(), Method::Direct, distance);
      filter->SetPadding(distance < 0 ? 0.2 : 0);
      filter->IncludeConstantPhaseOn();
      const auto   output = Result(filter);
      const double lambdaD = Wavelength * distance;
      const auto   kernel = [&](double x, double y) {
        return Turn(distance / Wavelength) * Turn((x * x + y * y) / (2 * lambdaD)) / (I * lambdaD);
      };
      EXPECT_LE(RelativeError(output, SumOverPixels(input, output, kernel)), Bound) << size << " at " << distance;
    }
  }
}

TEST_P(ClosedForm, SpectralMethodsEqualTheSumOverPlaneWaves)
{
  // The finer pitch holds evanescent waves.
  for (const auto & [pitch, distance] :
       { std::pair{ Pitch, 1000.0 }, { Pitch, -2.0 }, { 0.2e-3, 0.3e-3 }, { 0.2e-3, -0.3e-3 } })
  {
    const double d = distance;
    const auto   exact = [&](double fx, double fy) {
      const Wide root = std::sqrt(Wide(1 / (Wavelength * Wavelength) - fx * fx - fy * fy));
      return Turn(d * (root.real() - 1 / Wavelength)) * std::exp(-2 * Pi * std::abs(d) * root.imag());
    };
    const auto paraxial = [&](double fx, double fy) { return Turn(-Wavelength * d * (fx * fx + fy * fy) / 2); };
    for (const Size<2> size : { Size<2>{ 20, 19 }, Size<2>{ 3, 256 } })
    {
      const auto input = Noise(size, 2, pitch, 1.2 * pitch);
      EXPECT_LE(
        RelativeError(Result(MakeFilter(input, GetBackend(), Method::AngularSpectrum, d)), SumOverWaves(input, exact)),
        Bound)
        << size << " at " << d;
      EXPECT_LE(
        RelativeError(Result(MakeFilter(input, GetBackend(), Method::Convolution, d)), SumOverWaves(input, paraxial)),
        Bound)
        << size << " at " << d;
    }
  }
}

TEST_P(ClosedForm, AngularSpectrumEqualsTheRayleighSommerfeldSum)
{
  // A beam so narrow that the paraxial form is off by a percent.
  const double distance = 4e-3;
  const auto   input = MakeField({ 40, 37 }, GaussianBeam(1e-3, 0), 0.2e-3, 0.2e-3);
  const auto   filter = MakeFilter(input, GetBackend(), Method::AngularSpectrum, distance);
  filter->SetPadding(6);
  filter->IncludeConstantPhaseOn();
  const auto kernel = [&](double x, double y) {
    const double r = std::hypot(x, y, distance);
    return distance / (r * r) * (1 / (2 * Pi * r) - I / Wavelength) * Turn(r / Wavelength);
  };
  const auto expected = SumOverPixels(input, input, kernel);
  EXPECT_LE(RelativeError(Result(filter), expected), Bound);
  filter->SetMethod(Method::Convolution);
  EXPECT_GT(RelativeError(Result(filter), expected), 100 * Bound);
}

/** The field behind a slit of half-width `a`, from the Fresnel integrals by Simpson's rule. */
Wide
BehindSlit(double x, double a, double distance)
{
  constexpr int steps = 4000;
  Wide          sum;
  for (int i = 0; i <= steps; ++i)
  {
    const double offset = x - a * (2.0 * i / steps - 1);
    sum += Turn(offset * offset / (2 * Wavelength * distance)) * (i % steps == 0 ? 1.0 : 2.0 + 2 * (i % 2));
  }
  return sum * (2 * a / (3 * steps)) / std::sqrt(I * Wavelength * distance);
}

TEST_P(ClosedForm, RectangularApertureApproachesTheFresnelIntegrals)
{
  // Odd pixel counts, tripled at each step, keep the edges half way between samples.
  constexpr double a = 22.5 * 0.01;
  constexpr double b = 15.5 * 0.01;
  for (const Method method : Methods)
  {
    const double distance = method == Method::Direct ? 150 : 20;
    double       previous = 0.05;
    for (const SizeValueType side : { 135, 405, 1215 })
    {
      const double pitch = 1.35 / static_cast<double>(side);
      const auto   input = MakeField(
        { side, side },
        [](double x, double y) { return std::abs(x) < a && std::abs(y) < b ? 1.0 : 0.0; },
        pitch,
        pitch);
      const auto filter = MakeFilter(input, GetBackend(), method, distance);
      filter->SetPadding(method == Method::Direct ? 0 : 0.5);
      filter->BandLimitOn();
      const auto output = Result(filter);

      // Compared over the window that all three pitches cover.
      std::map<std::pair<double, double>, Wide> known;
      const auto                                slit = [&](double x, double half) {
        const auto [entry, isNew] = known.try_emplace({ x, half });
        return isNew ? entry->second = BehindSlit(x, half, distance) : entry->second;
      };
      const auto inside = [](double x, double y) { return std::max(std::abs(x), std::abs(y)) < 0.67; };
      const auto expected =
        SampleLike(output, [&](double x, double y) { return inside(x, y) ? slit(x, a) * slit(y, b) : 0.0; });
      const auto   actual = SampleLike(output, [&](double x, double y) {
        return inside(x, y) ? Wide(output->GetPixel(output->TransformPhysicalPointToIndex(MakePoint(x, y)))) : 0.0;
      });
      const double error = RelativeError(actual, expected);
      EXPECT_LT(error, previous) << method << " with " << side << " pixels";
      previous = error;
    }
  }
}

TEST_P(ClosedForm, ForwardThenBackReturnsTheInputAndKeepsEnergy)
{
  for (const Size<2> size : { Size<2>{ 256, 512 }, Size<2>{ 127, 90 } })
  {
    const auto input = Noise(size, 3, Pitch, 0.8 * Pitch);
    for (const Method method : Methods)
    {
      const auto there = Result(MakeFilter(input, GetBackend(), method, 1000));
      const auto back = Result(MakeFilter(there, GetBackend(), method, -1000));
      EXPECT_NEAR(Energy(there) / Energy(input), 1, Bound) << method;
      EXPECT_GT(RelativeError(there, input), 0.5) << method;
      EXPECT_LE(RelativeError(back, input), Bound) << method;
      EXPECT_TRUE(HaveSameGeometry(back, input)) << method;
    }
  }
}

TEST_P(ClosedForm, BandLimitDropsTheWavesThatWouldWrapRound)
{
  // At 100 mm, bin k of 256 moves sideways by half the window when k = 28.4.
  const auto wave = [](int bin) { return [=](double, double y) { return Turn(bin * y / (256 * Pitch)); }; };
  for (const Method method : { Method::AngularSpectrum, Method::Convolution })
  {
    for (const int bin : { 28, -28, 29, -29 })
    {
      const auto input = MakeField({ 64, 256 }, wave(bin));
      const auto filter = MakeFilter(input, GetBackend(), method, 100);
      filter->BandLimitOn();
      EXPECT_NEAR(Energy(Result(filter)) / Energy(input), std::abs(bin) == 28 ? 1 : 0, Bound) << method << ' ' << bin;
    }
  }
}
} // namespace
} // namespace itk::optics::test
