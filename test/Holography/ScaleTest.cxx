// SPDX-License-Identifier: Apache-2.0
// Reconstruction on a chosen grid, and under a point source.
#include "Support/Holograms.h"
#include "itkIndexRange.h"
#include "itkScaledFresnelImageFilter.h"

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(ScaledFresnel);
ITK_OPTICS_ON_EACH_DEVICE(PointSource);

using Scaled = ScaledFresnelImageFilter<Field>;

/** A paraxial Gaussian beam, off the axis, `distance` after its waist. */
FieldFunction
ShiftedBeam(double waist, double distance)
{
  return [=](double x, double y) {
    const Wide growth{ 1, Wavelength * distance / (Pi * waist * waist) };
    return std::exp(-(std::pow(x - 0.04, 2) + std::pow(y + 0.03, 2)) / (waist * waist * growth)) / growth;
  };
}

TEST_P(ScaledFresnel, GaussianBeamOnAnyGrid)
{
  constexpr double waist = 0.06;
  const auto       start = MakeField({ 128, 101 }, ShiftedBeam(waist, 0));
  for (const auto & [method, distance] : { std::pair(Method::Direct, 90.0),
                                           std::pair(Method::Direct, -40.0),
                                           std::pair(Method::Convolution, 5.0),
                                           std::pair(Method::AngularSpectrum, -5.0) })
  {
    for (const double pitch : { 0.002, 0.0111 })
    {
      const auto filter = MakeFilter<Scaled>(start, GetBackend(), method, distance);
      filter->SetOutputPitch(MakeVector(pitch, 1.1 * pitch));
      filter->SetOutputSize({ 75, 64 });
      filter->SetOutputCentre(MakeVector(0.05, -0.021));
      const auto field = Result(filter);
      EXPECT_LT(RelativeError(field, SampleLike(field, ShiftedBeam(waist, distance))), 2e-5)
        << method << distance << ' ' << pitch;
      EXPECT_EQ(field->GetSpacing()[0], pitch);
      EXPECT_LT((field->TransformIndexToPhysicalPoint<double>({ 37, 32 }) - MakePoint(0.05, -0.021)).GetNorm(), 1e-12);
    }
  }
}

TEST_P(ScaledFresnel, MiddleOfTheOwnGridEqualsThePlainFilterAndNothingRepeats)
{
  const auto noise = Noise({ 64, 48 });
  for (const Method method : Methods)
  {
    const auto configure = [&](auto filter) {
      filter->SetAperture({ { 5, 3 }, { 40, 30 } });
      filter->RemoveMeanOn();
      filter->IncludeConstantPhaseOn();
      filter->SetSourceDistance(90);
      return filter;
    };
    const double distance = method == Method::Direct ? -30 : -2;
    const auto   plain = Result(configure(MakeFilter(noise, GetBackend(), method, distance)));
    const auto   filter = configure(MakeFilter<Scaled>(noise, GetBackend(), method, distance));
    filter->SetOutputSize({ 100, 40 });
    const auto wide = Result(filter);
    const auto expected = SampleLike(wide, [&](double x, double y) {
      auto at = plain->TransformPhysicalPointToIndex(MakePoint(x, y));
      // The sample at the edge of the period belongs to both sides, so it is not compared.
      const auto own = wide->GetPixel(wide->TransformPhysicalPointToIndex(MakePoint(x, y)));
      return plain->GetBufferedRegion().IsInside(at) ? plain->GetPixel(at) : own * static_cast<float>(at[0] == 64);
    });
    EXPECT_LT(RelativeError(wide, expected), 1e-5) << method;
  }
}

/** The exact wave of a point that scatters, `depth` in front of the sensor, over that of the source behind it. */
Field::Pointer
ScatteredWave(double depth, double source, double offset, double pitch)
{
  return MakeField(
    { 256, 256 },
    [=](double x, double y) {
      const double path =
        std::hypot(source - depth, offset) + std::hypot(x - offset, y, depth) - std::hypot(x, y, source);
      const double edge = std::hypot(x - offset * source / (source - depth), y) / (100 * pitch);
      return Turn(path / Wavelength) * std::exp(-std::pow(edge, 8));
    },
    pitch,
    pitch);
}

TEST_P(PointSource, PointComesBackSharpWhereItWas)
{
  // The second has a numerical aperture of 0.2, where the paraxial fringes would be a wave off.
  for (const auto & [depth, source, pitch, pixels] :
       { std::tuple(40.0, 50.0, Pitch, 12), std::tuple(1.0, 1.25, 0.002, 0) })
  {
    const double magnification = source / (source - depth);
    const auto   wave = ScatteredWave(depth, source, pixels * pitch / magnification, pitch);
    const auto   filter = MakeFilter(wave, GetBackend(), Method::AngularSpectrum, -depth);
    filter->SetSourceDistance(source);
    const auto field = Result(filter);
    EXPECT_DOUBLE_EQ(filter->GetMagnification(), magnification);
    EXPECT_DOUBLE_EQ(field->GetSpacing()[0], pitch / magnification);

    // All of the wave adds up in phase at a perfect focus.
    double perfect = 0;
    for (const auto & at : ImageRegionIndexRange<2>(wave->GetBufferedRegion()))
    {
      perfect += std::abs(wave->GetPixel(at)) * pitch * pitch / (Wavelength * depth * magnification);
    }
    const auto at = field->TransformPhysicalPointToIndex(MakePoint(pixels * pitch / magnification, 0.0));
    EXPECT_EQ(at, MakeIndex(128 + pixels, 128));
    EXPECT_NEAR(std::abs(field->GetPixel(at)) / perfect, 1, 0.06) << depth;
  }
}

TEST_P(PointSource, BackUndoesForwardAndTheSourceIsALimit)
{
  const auto object = Noise({ 64, 60 }, 1, 0.001, 0.001);
  const auto forward = MakeFilter(object, GetBackend(), Method::AngularSpectrum, 0.03);
  forward->SetSourceDistance(0.01);
  const auto back = MakeFilter(Result(forward), GetBackend(), Method::AngularSpectrum, -0.03);
  back->SetSourceDistance(0.04);
  EXPECT_LT(RelativeError(Result(back), object), 1e-5);
  back->SetDistance(-0.04);
  EXPECT_THAT(ErrorOf([&] { back->Update(); }), HasSubstr("at or beyond the point source"));
}
} // namespace
} // namespace itk::optics::test
