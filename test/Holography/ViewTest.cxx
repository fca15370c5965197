// SPDX-License-Identifier: Apache-2.0
// Aperture, mean, display and the whole view.
#include "Support/Fields.h"
#include "Support/Geometry.h"
#include "Support/Phases.h"
#include "itkSubApertureImageFilter.h"

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(Viewing);

Wide
ValueAt(const Field * field, double x, double y)
{
  return field->GetPixel(field->TransformPhysicalPointToIndex(MakePoint(x, y)));
}

Field::Pointer
Amplitude(const Field * field)
{
  return SampleLike(field, [&](double x, double y) { return std::abs(ValueAt(field, x, y)); });
}

template <typename TInput>
DisplayFilter::Pointer
MakeDisplay(const TInput * input, Backend backend)
{
  auto display = DisplayFilter::New();
  display->SetInput(input);
  display->SetBackend(backend);
  return display;
}

SubApertureImageFilter<Field>::Pointer
MakeSubAperture(const Field * input, Backend backend, const ImageRegion<2> & aperture, double distance)
{
  auto filter = SubApertureImageFilter<Field>::New();
  filter->SetInput(input);
  filter->SetBackend(backend);
  filter->SetWavelength(Wavelength);
  filter->SetDistance(distance);
  filter->SetAperture(aperture);
  return filter;
}

TEST_P(Viewing, SubApertureFollowsItsEquation)
{
  const auto input = Noise({ 90, 71 }, 1, Pitch, 2 * Pitch);
  // The aperture's centre pixel is (70, 14), and the image's (45, 35).
  const double ax = 25 * Pitch;
  const double ay = -21 * 2 * Pitch;
  const auto   expected = SampleLike(input, [&](double x, double y) {
    const bool inside = x > -10.5 * Pitch && x < 9.5 * Pitch && std::abs(y) < 8.5 * 2 * Pitch;
    return inside ? ValueAt(input, x + ax, y + ay) * Turn((ax * x + ay * y) / (Wavelength * -40)) : 0.0;
  });
  const auto   filter = MakeSubAperture(input, GetBackend(), { { 60, 6 }, { 20, 17 } }, -40);
  EXPECT_LE(RelativeError(Result(filter), expected), 1e-6);
  filter->SetDistance(0);
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("zero distance"));
}

TEST_P(Viewing, MovedAndMaskedAperturesShowTheSameAmplitude)
{
  const auto           input = Noise({ 256, 100 });
  const ImageRegion<2> aperture{ { 150, 5 }, { 61, 40 } };
  const auto           moved = MakeSubAperture(input, GetBackend(), aperture, -300);
  const auto           masked = MakeFilter(input, GetBackend(), Method::Direct, -300);
  masked->SetAperture(aperture);
  EXPECT_LE(RelativeError(Amplitude(Result(MakeFilter(moved->GetDeviceOutput(), GetBackend(), Method::Direct, -300))),
                          Amplitude(Result(masked))),
            1e-5);
}

TEST_P(Viewing, EachSliceOfAStackGetsTheViewOfItsOwnFrame)
{
  using Frames = Image<unsigned char, 3>;
  for (const Size<2> size : { Size<2>{ 256, 256 }, { 50, 37 } })
  {
    const auto frames = [&](int first, int count) {
      return Draw<Frames>(MakeSize(size[0], size[1], count), [&](int x, int y, int k) {
        return std::clamp(60 + 50 * (first + k) + 20 * NoiseAt(x, y, first + k), 0.0, 255.0);
      });
    };
    for (const Method method : Methods)
    {
      const auto viewOf = [&](const Frames * input, SizeValueType limit) {
        const auto view = HologramViewImageFilter<Frames>::New();
        view->SetInput(input);
        view->SetBackend(GetBackend());
        view->SetMethod(method);
        view->SetWavelength(Wavelength);
        view->SetPixelPitch(Pitch);
        view->SetDistance(20);
        view->SetPadding(0.5);
        view->PadWithMeanOn();
        view->SetRemoveMean(method == Method::Direct);
        view->SetAperture({ { 3, 2 }, { size[0] - 5, size[1] - 9 } });
        view->SetLowerThreshold(0);
        view->SetUpperThreshold(method == Method::Direct ? 30 : 255);
        view->SetMemoryLimit(limit);
        view->Update();
        const auto * pixels = view->GetOutput()->GetBufferPointer();
        return std::vector<double>(pixels, pixels + view->GetOutput()->GetBufferedRegion().GetNumberOfPixels());
      };
      std::vector<double> singly;
      for (int k = 0; k < 3; ++k)
      {
        const auto one = viewOf(frames(k, 1), 0);
        singly.insert(singly.end(), one.begin(), one.end());
      }
      EXPECT_GT(*std::max_element(singly.begin(), singly.end()), 20) << method;
      EXPECT_EQ(viewOf(frames(0, 3), 0), singly) << method << size;
      EXPECT_THAT(viewOf(frames(0, 3), 1'500'000), ::testing::Pointwise(::testing::DoubleNear(1), singly))
        << method << size;
    }
  }
}

TEST_P(Viewing, ApertureShowsParallax)
{
  // A point at 250 mm, seen through an aperture at a and focused on 200 mm, appears at a (1 - 200 / 250).
  const auto hologram =
    MakeField({ 512, 512 }, [](double x, double y) { return Turn((x * x + y * y) / (2 * Wavelength * 250)); });
  const auto filter = MakeFilter(hologram, GetBackend(), Method::Direct, -200);
  filter->SetAperture({ { 256 + 180 - 32, 256 - 120 - 32 }, { 64, 64 } });
  const auto   output = Result(filter);
  const auto * pixels = output->GetBufferPointer();
  const auto * peak = std::max_element(
    pixels, pixels + std::ptrdiff_t{ 512 } * 512, [](auto a, auto b) { return std::abs(a) < std::abs(b); });
  const auto point = output->TransformIndexToPhysicalPoint<double>(output->ComputeIndex(peak - pixels));
  EXPECT_NEAR(point[0], 180 * Pitch * 0.2, output->GetSpacing()[0]);
  EXPECT_NEAR(point[1], -120 * Pitch * 0.2, output->GetSpacing()[1]);
}

TEST_P(Viewing, ApertureAndMeanEqualEditingTheInput)
{
  const auto           input = Noise({ 60, 47 });
  const ImageRegion<2> aperture{ { 7, 20 }, { 31, 18 } };
  const auto           inside = [&](double x, double y) {
    return aperture.IsInside(input->TransformPhysicalPointToIndex(MakePoint(x, y)));
  };
  Wide mean;
  SampleLike(input,
             [&](double x, double y) { return mean += inside(x, y) ? ValueAt(input, x, y) / (31.0 * 18) : 0.0; });
  const auto masked = [&](Wide subtracted) {
    return SampleLike(input,
                      [&](double x, double y) { return inside(x, y) ? ValueAt(input, x, y) - subtracted : 0.0; });
  };

  for (const Method method : Methods)
  {
    const auto filter = MakeFilter(input, GetBackend(), method, 8);
    const auto plain = MakeFilter(masked(0), Backend::CPU, method, 8);
    filter->SetAperture(aperture);
    filter->SetPadding(0.2);
    plain->SetPadding(0.2);
    EXPECT_LE(RelativeError(Result(filter), Result(plain)), 1e-5) << method;

    filter->RemoveMeanOn();
    plain->SetInput(masked(mean));
    const auto withoutMean = Result(plain);
    EXPECT_LE(RelativeError(Result(filter), withoutMean), 1e-5) << method;

    if (method != Method::Direct)
    {
      filter->RemoveMeanOff();
      filter->PadWithMeanOn();
      EXPECT_LE(RelativeError(Result(filter),
                              SampleLike(input, [&](double x, double y) { return ValueAt(withoutMean, x, y) + mean; })),
                1e-5)
        << method;
    }
  }
}

TEST_P(Viewing, DisplayFollowsItsEquation)
{
  const auto field = Noise({ 70, 33 });
  const auto display = MakeDisplay(field.GetPointer(), GetBackend());
  display->SetLowerThreshold(0.3);
  display->SetUpperThreshold(1.1);
  for (const double gamma : { 0.5, 1.0, 0.2 })
  {
    display->SetGamma(gamma);
    const auto picture = Result(display);
    for (int i = 0; i < 70 * 33; ++i)
    {
      const double grey = 255 * (std::pow(std::norm(Wide(field->GetBufferPointer()[i])), gamma) - 0.3) / 0.8;
      ASSERT_NEAR(picture->GetBufferPointer()[i], std::clamp(grey, 0.0, 255.0), 0.501) << gamma;
    }
  }
  display->SetLowerThreshold(2);
  EXPECT_THAT(ErrorOf([&] { display->Update(); }), HasSubstr("must be below"));
  display->UseAutomaticThresholds();
  display->SetGamma(0);
  EXPECT_THAT(ErrorOf([&] { display->Update(); }), HasSubstr("gamma"));
}

TEST_P(Viewing, AutomaticThresholdsClipOnePixelInAThousand)
{
  for (const Size<2> size : { Size<2>{ 100, 90 }, Size<2>{ 1024, 700 } })
  {
    // Fringes with a period of two pixels, which a sample on a grid could miss, and a hot pixel.
    const auto         field = Noise(size);
    const auto         count = static_cast<std::ptrdiff_t>(ImageRegion<2>(size).GetNumberOfPixels());
    std::vector<float> amplitudes(count);
    for (std::ptrdiff_t i = 0; i < count; ++i)
    {
      field->GetBufferPointer()[i] *= i == 0 ? 1e6f : static_cast<float>(1 + 2 * (i % 2));
      amplitudes[i] = std::abs(field->GetBufferPointer()[i]);
    }
    const auto display = MakeDisplay(field.GetPointer(), GetBackend());
    display->Update();
    const auto share = [&](const auto & test) {
      return static_cast<double>(std::count_if(amplitudes.begin(), amplitudes.end(), test)) /
             static_cast<double>(count);
    };
    EXPECT_NEAR(share([lower = display->GetAppliedLowerThreshold()](float a) { return a < lower; }), 1e-3, 4e-4);
    EXPECT_NEAR(share([upper = display->GetAppliedUpperThreshold()](float a) { return a > upper; }), 1e-3, 4e-4);

    const double upper = display->GetAppliedUpperThreshold();
    display->SetLowerThreshold(0);
    display->Update();
    EXPECT_EQ(display->GetAppliedLowerThreshold(), 0);
    EXPECT_EQ(display->GetAppliedUpperThreshold(), upper);
  }
}

TEST_P(Viewing, UniformFieldsAreFlatPictures)
{
  for (const double amplitude : { 0.0, 3.0 })
  {
    const auto view = MakeFilter<View>(
      MakeField({ 50, 41 }, [&](double, double) { return amplitude; }), GetBackend(), Method::AngularSpectrum, 2);
    const auto picture = Result(view);
    EXPECT_LT(view->GetAppliedLowerThreshold(), view->GetAppliedUpperThreshold());
    const auto [darkest, brightest] =
      std::minmax_element(picture->GetBufferPointer(), picture->GetBufferPointer() + 2050);
    EXPECT_EQ(*brightest, amplitude > 0 ? 255 : 0);
    EXPECT_LE(*brightest - *darkest, 1);
  }
}

TEST_P(Viewing, ViewEqualsPropagationThenDisplay)
{
  for (const Size<2> size : { Size<2>{ 256, 512 }, Size<2>{ 128, 128 }, Size<2>{ 101, 60 } })
  {
    for (const Method method : Methods)
    {
      const auto input = Noise(size);
      const auto propagation = MakeFilter(input, GetBackend(), method, -30);
      const auto view = MakeFilter<View>(input, GetBackend(), method, -30);
      const auto configure = [&](auto & filter) {
        filter->SetAperture({ { 9, 4 }, { 80, 51 } });
        filter->SetPadding(size[0] == 256 ? 0 : 0.5);
        filter->RemoveMeanOn();
      };
      configure(propagation);
      configure(view);
      const auto display = MakeDisplay(propagation->GetDeviceOutput(), GetBackend());
      const auto expected = Result(display);
      const auto automatic = Result(view);
      EXPECT_LE(GreyDifference(automatic, expected), 1) << method << size;
      EXPECT_TRUE(HaveSameGeometry(automatic, expected));

      view->SetLowerThreshold(display->GetAppliedLowerThreshold());
      view->SetUpperThreshold(display->GetAppliedUpperThreshold());
      EXPECT_LE(GreyDifference(Result(view), expected), 1) << method << size;
    }
  }
}
} // namespace
} // namespace itk::optics::test
