// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "itkAffineTransform.h"
#include "itkCameraAlignmentEstimator.h"
#include "itkCameraAlignmentImageFilter.h"
#include "itkResampleImageFilter.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;
using Frame = Image<float, 2>;
using Matrix = CameraAlignment::MatrixType;
using Pattern = std::function<double(double, double)>;

ITK_OPTICS_ON_EACH_DEVICE(Alignment);

constexpr int Width = 240;
constexpr int Height = 180;

Frame::Pointer
DrawFrame(const Pattern & pattern)
{
  auto frame = Frame::New();
  frame->SetRegions(MakeSize(Width, Height));
  frame->SetPixelContainer(
    Draw(MakeSize(Width, Height, 1), [&](int x, int y, int) { return pattern(x, y); })->GetPixelContainer());
  return frame;
}

TEST_P(Alignment, LinearInterpolationAgreesWithItksResampling)
{
  const auto frame = DrawFrame([](double x, double y) { return NoiseAt(static_cast<int>(x), static_cast<int>(y), 0); });
  frame->SetSpacing(MakeVector(0.3, 0.5));
  frame->SetOrigin(MakePoint(-20.0, 7.0));
  Frame::DirectionType turned;
  turned(0, 1) = 1;
  turned(1, 0) = -1;
  frame->SetDirection(turned);
  const auto transform = AffineTransform<double, 2>::New();
  transform->SetCenter(MakePoint(20.0, -30.0));
  transform->Rotate2D(0.1);
  transform->Scale(MakeVector(1.03, 0.98));

  const auto resample = ResampleImageFilter<Frame, Frame>::New();
  resample->SetInput(frame);
  resample->SetTransform(transform);
  resample->SetOutputParametersFromImage(frame);
  resample->SetDefaultPixelValue(77);
  resample->Update();
  const auto filter = CameraAlignmentImageFilter<Frame>::New();
  filter->SetInput(frame);
  filter->SetTransform(transform);
  filter->CubicInterpolationOff();
  filter->SetFillValue(77);
  filter->SetBackend(GetBackend());
  filter->Update();
  for (int i = 0; i < Width * Height; ++i)
  {
    ASSERT_NEAR(filter->GetOutput()->GetBufferPointer()[i], resample->GetOutput()->GetBufferPointer()[i], 2e-5) << i;
  }
}

TEST_P(Alignment, CubicInterpolationKeepsParabolasInEachSlice)
{
  const auto parabola = [](double x, double y, int z) { return x * x - 2 * x * y + 3 * y * y + 100 * z; };
  const auto filter = CameraAlignmentImageFilter<Image<int, 3>>::New();
  filter->SetInput(Draw<Image<int, 3>>(MakeSize(20, 20, 2), parabola));
  filter->SetMatrix(Matrix(AffineMap{ 0.7, 0.05, 2.2, -0.03, 0.7, 2.9 }));
  filter->SetBackend(GetBackend());
  filter->Update();
  const auto truth = Draw(MakeSize(20, 20, 2), [&](int x, int y, int z) {
    return parabola(0.7 * x + 0.05 * y + 2.2, -0.03 * x + 0.7 * y + 2.9, z);
  });
  EXPECT_LT(GreatestDifference(*truth, *filter->GetOutput()), 1e-3);
}

double
Mottle(double x, double y)
{
  double sum = 0;
  for (int wave = 0; wave < 40; ++wave)
  {
    sum += std::cos(0.17 * (NoiseAt(wave, 0, 0) * x + NoiseAt(wave, 1, 0) * y) + 9 * NoiseAt(wave, 2, 0));
  }
  return std::tanh(sum / 3);
}

double
Chequers(double x, double y)
{
  return std::tanh(4 * std::sin(x * Pi / 15)) * std::tanh(4 * std::sin(y * Pi / 15));
}

/** The second camera has another gain, offset and illumination, and both have noise. */
CameraAlignmentEstimator::Pointer
MakeEstimator(const Pattern & target, const AffineMap & map)
{
  const AffineMap back = InverseOf(map);
  const auto      noise = [](double x, double y, int seed) {
    return 0.05 * NoiseAt(static_cast<int>(x), static_cast<int>(y), 0, seed);
  };
  auto estimator = CameraAlignmentEstimator::New();
  estimator->SetFixedImage(DrawFrame([&](double x, double y) { return 1 + target(x, y) + noise(x, y, 1); }));
  estimator->SetMovingImage(DrawFrame([&](double x, double y) {
    const double seen = target(back[0] * x + back[1] * y + back[2], back[3] * x + back[4] * y + back[5]);
    return 500 + 900 * (0.5 + x / Width) * (1 + seen + noise(x, y, 2));
  }));
  return estimator;
}

/** In pixels, at the worst corner. */
double
Miss(CameraAlignmentEstimator & estimator, const AffineMap & truth)
{
  estimator.Compute();
  double most = 0;
  for (const auto & corner : { std::pair{ 0, 0 }, { Width, 0 }, { 0, Height }, { Width, Height } })
  {
    const auto error = [&](int i) { return estimator.GetMatrix()[i] - truth[i]; };
    const auto along = [&](int i) { return error(i) * corner.first + error(i + 1) * corner.second + error(i + 2); };
    most = std::max(most, std::hypot(along(0), along(3)));
  }
  return most;
}

TEST(AlignmentEstimate, IsRightToATenthOfAPixel)
{
  for (const AffineMap & map : { IdentityMap,
                                 AffineMap{ 1.012, 0.007, -2.4, -0.011, 0.991, 3.3 },
                                 AffineMap{ 0.97, -0.14, 45.3, 0.15, 0.98, -36.6 },
                                 AffineMap{ -1.01, 0.02, 233.7, 0.01, 1, -4.5 },
                                 AffineMap{ -1, 0, 240.5, 0, -1, 177.25 } })
  {
    EXPECT_LT(Miss(*MakeEstimator(Mottle, map), map), 0.1) << Matrix(map);
  }
}

TEST(AlignmentEstimate, OfARepeatingTargetIsTheNearestToTheGuess)
{
  const AffineMap near{ 1.004, 0.006, 1.7, -0.005, 0.997, -2.2 };
  EXPECT_LT(Miss(*MakeEstimator(Chequers, near), near), 0.1);
  const AffineMap far{ 1.004, 0.006, 31.7, -0.005, 0.997, -2.2 };
  const auto      estimator = MakeEstimator(Chequers, far);
  estimator->SetInitialMatrix(Matrix(AffineMap{ 1, 0, 30, 0, 1, 0 }));
  EXPECT_LT(Miss(*estimator, far), 0.1);
}

TEST(AlignmentEstimate, OfAGridOfDotsIsTheNearestAndSaysSo)
{
  const auto dots = [](double x, double y) {
    return 3 * std::exp(-(std::pow(std::remainder(x, 22), 2) + std::pow(std::remainder(y, 22), 2)) / 18);
  };
  for (const double shift : { 1.3, 2.9, 4.6, 6.2 })
  {
    const AffineMap map{ 1.002, 0.003, shift, -0.004, 0.999, -0.7 * shift };
    const auto      estimator = MakeEstimator(dots, map);
    EXPECT_LT(Miss(*estimator, map), 0.1) << shift;
    EXPECT_TRUE(estimator->GetAmbiguous());
  }
}

TEST(AlignmentEstimate, PassesOverHotPixels)
{
  const AffineMap map{ 1, 0, 2.4, 0, 1, -1.3 };
  const auto      hot = [](double x, double y) {
    return NoiseAt(static_cast<int>(x), static_cast<int>(y), 0) > 2.9 ? 60 : 0;
  };
  const auto estimator = CameraAlignmentEstimator::New();
  estimator->SetFixedImage(DrawFrame([&](double x, double y) { return Mottle(x, y) + hot(x, y); }));
  estimator->SetMovingImage(DrawFrame([&](double x, double y) { return Mottle(x - 2.4, y + 1.3) + hot(x, y + 500); }));
  EXPECT_LT(Miss(*estimator, map), 0.1);
  EXPECT_FALSE(estimator->GetAmbiguous());
}

TEST(AlignmentEstimate, RefusesWhatCannotBeAligned)
{
  const auto estimator = MakeEstimator(Mottle, IdentityMap);
  estimator->SetMovingImage(DrawFrame(Chequers));
  EXPECT_THAT(ErrorOf([&] { estimator->Compute(); }), HasSubstr("do not match"));
  estimator->SetMovingImage(DrawFrame([](double, double) { return 5; }));
  EXPECT_THAT(ErrorOf([&] { estimator->Compute(); }), HasSubstr("the moving image is blank"));
  const auto stripes =
    MakeEstimator([](double x, double y) { return Mottle(0.8 * x + 0.6 * y, 0); }, { 1, 0, 2, 0, 1, 3 });
  EXPECT_THAT(ErrorOf([&] { stripes->Compute(); }), HasSubstr("too little detail"));
}
} // namespace
} // namespace itk::optics::test
