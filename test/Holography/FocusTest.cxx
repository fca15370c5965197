// SPDX-License-Identifier: Apache-2.0
#include "Support/Holograms.h"
#include "itkAllInFocusImageFilter.h"
#include "itkFocusStackImageFilter.h"
#include "itkHologramAutofocusImageFilter.h"
#include "itkIndexRange.h"
#include "itkScaledFresnelImageFilter.h"
#include "itkStreamingImageFilter.h"

#include <random>

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(Autofocus);
ITK_OPTICS_ON_EACH_DEVICE(FocusStack);

using ObjectType = HolographyEnums::ObjectType;
using FieldStack = Image<std::complex<float>, 3>;

/** In millimetres, at the tests' pitch and wavelength. */
constexpr double DepthOfField = 6 * Pitch * Pitch / Wavelength;

Field::Pointer
Particles(Size<2> size, Wide inside)
{
  return DiscObject(size, { { -40, -30, 4 }, { 25, -45, 7 }, { 35, 30, 3 }, { -20, 40, 5 } }, inside);
}

template <typename TImage>
auto
MakeAutofocus(const SmartPointer<TImage> & hologram,
              Backend                      backend,
              double                       from,
              double                       to,
              ObjectType                   object = ObjectType::Amplitude)
{
  auto filter = HologramAutofocusImageFilter<TImage>::New();
  filter->SetInput(hologram);
  filter->SetBackend(backend);
  filter->SetWavelength(Wavelength);
  filter->SetMinimumDistance(from);
  filter->SetMaximumDistance(to);
  filter->SetObjectType(object);
  return filter;
}

template <typename TFilter>
void
ExpectFocus(const SmartPointer<TFilter> & filter, double distance, double bound)
{
  filter->Update();
  EXPECT_NEAR(filter->GetDistance(), distance, bound);
  EXPECT_EQ(filter->GetFocusWarning(), "");
}

TEST_P(Autofocus, FindsAmplitudeAndPhaseObjectsInFields)
{
  const auto field = Carried(Particles({ 200, 180 }, 0.2), 6.3);
  const auto filter = MakeAutofocus(field, GetBackend(), -15, 15);
  ExpectFocus(filter, -6.3, 0.02 * DepthOfField);
  EXPECT_EQ(RelativeError(filter->GetOutput(), field), 0);
  ExpectFocus(MakeAutofocus(
                Carried(Particles({ 200, 180 }, std::polar(1.0, 1.0)), -4.1), GetBackend(), -15, 15, ObjectType::Phase),
              4.1,
              0.02 * DepthOfField);
}

TEST_P(Autofocus, BordersOfATiltedWaveDoNotPullTheFocus)
{
  const auto cell = Carried(
    MakeField({ 200, 180 },
              [](double x, double y) { return Turn(0.8 * std::exp(-(x * x + y * y) / (300 * Pitch * Pitch))); }),
    5);
  const auto tilted = SampleLike(cell, [&](double x, double y) {
    return Wide(cell->GetPixel(cell->TransformPhysicalPointToIndex(MakePoint(x, y)))) *
           Turn((0.5 * x / 200 + 1.4 * y / 180) / Pitch);
  });
  ExpectFocus(MakeAutofocus(tilted, GetBackend(), -12, 12, ObjectType::Phase), -5, 0.1 * DepthOfField);
}

TEST_P(Autofocus, InLineFrameIsNotTakenForItsOwnFocus)
{
  // Half of this object is dark, and the frame's fringes are sharper than its reconstruction.
  const auto dense = MakeField({ 256, 256 }, [](double x, double y) {
    return std::sin(x * 31 + 3 * std::sin(y * 17)) * std::sin(y * 23 + x * x * 9) > 0 ? 1 : 0.1;
  });
  for (const auto & object : { Particles({ 256, 256 }, 0.2), dense })
  {
    const auto frame = Noisy(IntensityOf(Carried(object, 9)), 0.03);
    ExpectFocus(MakeAutofocus(frame, GetBackend(), -100, 0), -9, 0.1 * DepthOfField);
    ExpectFocus(MakeAutofocus(frame, GetBackend(), -20, 30), -9, 0.1 * DepthOfField);
    ExpectFocus(MakeAutofocus(frame, GetBackend(), -2, 30), 9, 0.1 * DepthOfField);
  }
}

TEST_P(Autofocus, LongRangeStartsAtALowerResolution)
{
  const auto filter =
    MakeAutofocus(Noisy(IntensityOf(Carried(Particles({ 1024, 768 }, 0.2), 47)), 0.02), GetBackend(), -90, -1);
  ExpectFocus(filter, -47, 0.1 * DepthOfField);
  EXPECT_LT(filter->GetNumberOfReconstructions(), 89 / DepthOfField * 0.6);
}

/** Two discs, 4 mm and 10 mm in front of the sensor. */
Field::Pointer
TwoDepths(Wide inside)
{
  const auto far = Carried(DiscObject({ 192, 128 }, { { -48, 0, 5 } }, inside), 6);
  const auto near = DiscObject({ 192, 128 }, { { 48, 0, 5 } }, inside);
  std::transform(far->GetBufferPointer(),
                 far->GetBufferPointer() + far->GetBufferedRegion().GetNumberOfPixels(),
                 near->GetBufferPointer(),
                 near->GetBufferPointer(),
                 std::multiplies<>());
  return Carried(near, 4);
}

TEST_P(Autofocus, RegionChoosesAmongObjects)
{
  const auto field = TwoDepths(0.1);
  field->SetRegions(ImageRegion<2>{ { 1000, -20 }, { 192, 128 } });
  const auto filter = MakeAutofocus(field, GetBackend(), -14, 0);
  filter->SetRegionOfInterest({ { 1020, 15 }, { 60, 60 } });
  ExpectFocus(filter, -10, 0.1 * DepthOfField);
  filter->SetRegionOfInterest({ { 1115, 15 }, { 60, 60 } });
  ExpectFocus(filter, -4, 0.1 * DepthOfField);
}

TEST_P(Autofocus, FindsASpeckledSceneBesideItsZeroOrder)
{
  constexpr double                 distance = 300;
  constexpr double                 pitch = Wavelength * distance / (256 * Pitch);
  std::mt19937                     random(256); // NOLINT(bugprone-random-generator-seed): the test repeats
  std::normal_distribution<double> scatter;
  const auto                       scene = MakeField(
    { 256, 256 },
    [&](double x, double y) {
      const bool isLit = std::abs(x / pitch - 60) < 36 && std::abs(y / pitch + 50) < 36 &&
                         std::hypot(x / pitch - 60, y / pitch + 50) > 14;
      return isLit ? Wide{ scatter(random), scatter(random) } : 0;
    },
    pitch,
    pitch);
  const auto wave = Result(MakeFilter(scene, Backend::CPU, Method::Direct, distance));
  const auto frame = MakeFrame(wave, [&](const Index<2> & at) { return std::norm(Wide(wave->GetPixel(at)) + 12.0); });
  for (const double padding : { 0.0, 0.5 })
  {
    const auto filter = MakeAutofocus(frame, GetBackend(), -3000, 0, ObjectType::Speckle);
    filter->SetMethod(Method::Direct);
    filter->SetPadding(padding);
    ExpectFocus(filter, -distance, 0.06 * distance);
  }
}

TEST_P(Autofocus, WorksUnderAPointSource)
{
  auto object = Particles({ 256, 256 }, 0.2);
  object->SetSpacing(MakeVector(Pitch / 5, Pitch / 5));
  const auto filter = MakeAutofocus(IntensityOf(Carried(object, 1.6, 0.4)), GetBackend(), -1.95, -0.5);
  filter->SetSourceDistance(2);
  ExpectFocus(filter, -1.6, 0.003);
}

TEST_P(Autofocus, WarnsAtTheEndOfTheRangeAndWithoutAnObject)
{
  const auto field = Carried(Particles({ 128, 128 }, 0.2), 6);
  for (const auto & [from, to, end] : { std::tuple(-5.5, -3.0, -5.5), std::tuple(-9.0, -6.6, -6.6) })
  {
    const auto filter = MakeAutofocus(field, GetBackend(), from, to);
    filter->Update();
    EXPECT_NEAR(filter->GetDistance(), end, 1e-9);
    EXPECT_THAT(filter->GetFocusWarning(), HasSubstr("end of the range"));
  }
  const auto flat = MakeFrame(field, [](const Index<2> &) { return 5; });
  for (const auto & frame : { flat, Noisy(flat, 1), MakeFrame(field, [](const Index<2> &) { return 0; }) })
  {
    const auto filter = MakeAutofocus(frame, GetBackend(), -10, -2);
    filter->Update();
    EXPECT_NE(filter->GetFocusWarning(), "");
    EXPECT_NEAR(filter->GetDistance(), -6, 4 + 1e-9);
  }
}

TEST_P(Autofocus, RefusesBadRangesAndRegions)
{
  const auto field = Noise({ 64, 64 });
  EXPECT_THAT(ErrorOf([&] { MakeAutofocus(field, GetBackend(), 5, 1)->Update(); }), HasSubstr("reversed"));
  EXPECT_THAT(ErrorOf([&] { MakeAutofocus(field, GetBackend(), NAN, 1)->Update(); }), HasSubstr("not set"));
  const auto filter = MakeAutofocus(field, GetBackend(), 1, 5);
  filter->SetRegionOfInterest({ { 40, 0 }, { 30, 30 } });
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("leaves the image: along x"));
  filter->SetRegionOfInterest({ { 0, 0 }, { 30, 2 } });
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("too small"));
}

template <typename TFilter>
auto
MakeSeries(const Field * field, Backend backend, Method method, double first, double step, unsigned int count)
{
  auto filter = MakeFilter<TFilter>(field, backend, method, first);
  filter->SetDistanceStep(step);
  filter->SetNumberOfSlices(count);
  return filter;
}

Field::Pointer
SliceOf(const FieldStack * stack, IndexValueType slice, const Field * like)
{
  return SampleLike(like, [&](double x, double y) {
    const auto at = like->TransformPhysicalPointToIndex(MakePoint(x, y));
    return stack->GetPixel({ at[0], at[1], slice });
  });
}

TEST_P(FocusStack, SlicesAreReconstructionsAtTheirPhysicalPlaces)
{
  const auto field = Noise({ 64, 50 });
  for (const Method method : Methods)
  {
    const double first = method == Method::Direct ? -20 : 1;
    const auto   filter = MakeSeries<FocusStackImageFilter<Field>>(field, GetBackend(), method, first, -0.75, 4);
    filter->SetPadWithMean(true);
    const auto stack = Result(filter);
    for (const IndexValueType slice : { 0, 3 })
    {
      const double distance = first - 0.75 * static_cast<double>(slice);
      const auto   plain = MakeFilter<ScaledFresnelImageFilter<Field>>(field, Backend::CPU, method, distance);
      plain->SetOutputPitch(MakeVector(stack->GetSpacing()[0], stack->GetSpacing()[1]));
      const auto expected = Result(plain);
      EXPECT_LT(RelativeError(SliceOf(stack, slice, expected), expected), 1e-5) << method;
      EXPECT_LT(
        (stack->TransformIndexToPhysicalPoint<double>({ 32, 25, slice }) - MakePoint(0.0, 0.0, distance)).GetNorm(),
        1e-12);
    }
    EXPECT_NEAR(stack->GetSpacing()[0], method == Method::Direct ? Wavelength * 22.25 / (64 * Pitch) : Pitch, 1e-12);
  }
}

TEST_P(FocusStack, StreamsBySlices)
{
  using Amplitudes = Image<float, 3>;
  const auto field = Noise({ 64, 50 });
  const auto filter =
    MakeSeries<FocusStackImageFilter<Field, Amplitudes>>(field, GetBackend(), Method::AngularSpectrum, 0, 1e-4, 30000);
  for (const IndexValueType slice : { 29000, 7, 8 })
  {
    Amplitudes * stack = filter->GetOutput();
    stack->UpdateOutputInformation();
    stack->SetRequestedRegion({ { 10, 10, slice }, { 5, 5, 2 } });
    stack->Update();
    EXPECT_EQ(stack->GetBufferedRegion(), (ImageRegion<3>{ { 0, 0, slice }, { 64, 50, 2 } }));
    const auto expected = Carried(field, 1e-4 * static_cast<double>(slice + 1));
    EXPECT_NEAR(stack->GetPixel({ 12, 13, slice + 1 }), std::abs(expected->GetPixel({ 12, 13 })), 1e-5);
  }
  if (GetParam() == std::string("TestDevice"))
  {
    EXPECT_EQ(m_Device->uploads, 1);
    EXPECT_LT(m_Device->peakBytes, 1 << 20);
  }

  filter->SetNumberOfSlices(10);
  filter->SetDistanceStep(0.1);
  const auto streamer = StreamingImageFilter<Amplitudes, Amplitudes>::New();
  streamer->SetInput(filter->GetOutput());
  streamer->SetNumberOfStreamDivisions(4);
  streamer->Update();
  EXPECT_LT(filter->GetOutput()->GetBufferedRegion().GetSize(2), 4);
  EXPECT_NEAR(
    streamer->GetOutput()->GetPixel({ 12, 13, 5 }), std::abs(Carried(field, 0.5)->GetPixel({ 12, 13 })), 1e-5);
}

TEST_P(FocusStack, EdgesOfSmallerFieldsOfViewAreNotSharp)
{
  // Under a point source, the slices nearer to it see less.
  auto       object = DiscObject({ 192, 192 }, { { -60, 50, 5 }, { 20, -10, 5 } }, 0.1);
  const auto filter = MakeSeries<AllInFocusImageFilter<Field>>(
    Carried(object, 5, 15), GetBackend(), Method::AngularSpectrum, -4, -0.2, 41);
  filter->SetSourceDistance(20);
  filter->Update();
  for (const auto & place : { MakePoint(-60 * Pitch, 50 * Pitch), MakePoint(20 * Pitch, -10 * Pitch) })
  {
    EXPECT_NEAR(filter->GetDepthMap()->GetPixel(filter->GetDepthMap()->TransformPhysicalPointToIndex(place)), -5, 0.1);
  }
  const auto * pixels = filter->GetOutput()->GetBufferPointer();
  EXPECT_EQ(std::count(pixels, pixels + filter->GetOutput()->GetBufferedRegion().GetNumberOfPixels(), 0.f), 0);
}

TEST_P(FocusStack, AllInFocusShowsEachObjectAtItsDepth)
{
  for (const auto & [object, inside] :
       { std::pair(ObjectType::Amplitude, Wide(0.1)), std::pair(ObjectType::Phase, std::polar(1.0, 1.0)) })
  {
    const auto filter =
      MakeSeries<AllInFocusImageFilter<Field>>(TwoDepths(inside), GetBackend(), Method::AngularSpectrum, -2, -0.25, 41);
    filter->SetObjectType(object);
    filter->GetDepthMap()->Update();
    EXPECT_NEAR(filter->GetDepthMap()->GetPixel({ 48, 64 }), -10, 0.05) << object;
    EXPECT_NEAR(filter->GetDepthMap()->GetPixel({ 144, 64 }), -4, 0.05) << object;
    EXPECT_EQ(filter->GetDepthMap()->GetOrigin(), filter->GetOutput()->GetOrigin());
    for (const IndexValueType x : { 48, 144 })
    {
      EXPECT_LT(std::abs(Wide(filter->GetOutput()->GetPixel({ x + 4, 64 })) - inside), 0.05) << object;
      EXPECT_LT(std::abs(filter->GetOutput()->GetPixel({ x + 6, 64 }) - 1.f), 0.05) << object;
    }
  }
}
} // namespace
} // namespace itk::optics::test
