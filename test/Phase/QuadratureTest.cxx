// SPDX-License-Identifier: Apache-2.0
#include "Support/Devices.h"
#include "Support/Phases.h"
#include "itkMinimumLpNormPhaseUnwrappingImageFilter.h"
#include "itkOpticalQuadratureImageFilter.h"
#include "itkTranslationTransform.h"

#include <gmock/gmock.h>

namespace itk::optics::test
{
namespace
{
using ::testing::HasSubstr;
using Matrix = CameraAlignment::MatrixType;

ITK_OPTICS_ON_EACH_DEVICE(QuadratureSum);

constexpr Size<3> Sensor{ { 80, 60, 1 } };
constexpr double  Amplitude = 30;

double
Sample(double x, double y)
{
  return 0.3 + 9 * std::exp(-(std::pow(x - 40, 2) + std::pow(y - 30, 2)) / 200);
}

/** The microscope of the paper's Eqs. 3-6, with uneven references and dark levels. */
template <typename TFrame = Phase>
struct Microscope
{
  using Filter = OpticalQuadratureImageFilter<TFrame>;

  typename Filter::Pointer                filter = Filter::New();
  std::array<typename TFrame::Pointer, 4> mixed;
  std::array<typename TFrame::Pointer, 4> references;

  explicit Microscope(Backend                          backend,
                      const std::array<AffineMap, 4> & maps = { IdentityMap, IdentityMap, IdentityMap, IdentityMap })
  {
    filter->SetBackend(backend);
    for (int n = 0; n < 4; ++n)
    {
      const AffineMap back = InverseOf(maps[n]);
      const auto      dark = [&](int x, int y, int) { return std::round(200 + 50 * n + 20 * NoiseAt(x, y, n)); };
      const auto power = [&](int x, int y) { return std::round(4000 * (1 + 0.2 * n) + 300 * NoiseAt(x, y, n, 1)); };
      mixed[n] = Draw<TFrame>(Sensor, [&](int x, int y, int z) {
        const double phase = Sample(back[0] * x + back[1] * y + back[2], back[3] * x + back[4] * y + back[5]);
        const auto   product = std::sqrt(power(x, y)) * std::conj(std::polar(Amplitude, phase));
        const double fringe = std::array{ product.real(), product.imag(), -product.real(), -product.imag() }[n];
        return dark(x, y, z) + power(x, y) + Amplitude * Amplitude + 2 * fringe;
      });
      references[n] = Draw<TFrame>(Sensor, [&](int x, int y, int z) { return dark(x, y, z) + power(x, y); });
      filter->SetMixedImage(n, mixed[n]);
      filter->SetReferenceImage(n, references[n]);
      filter->SetSignalImage(
        n, Draw<TFrame>(Sensor, [&](int x, int y, int z) { return dark(x, y, z) + Amplitude * Amplitude; }));
      filter->SetDarkImage(n, Draw<TFrame>(Sensor, dark));
      filter->SetMatrix(n, Matrix(maps[n]));
    }
  }

  /** The field's distance from the truth, over its amplitude. */
  Phase::Pointer
  Errors() const
  {
    filter->Update();
    return Draw(Sensor, [&](int x, int y, int) {
      const std::complex<double> value = filter->GetOutput()->GetPixel({ { x, y, 0 } });
      return std::abs(value - std::polar(Amplitude, Sample(x, y))) / Amplitude;
    });
  }

  double
  GreatestError() const
  {
    return GreatestDifference(*Errors(), *Draw(Sensor, [](int, int, int) { return 0; }));
  }
};

TEST_P(QuadratureSum, GivesTheSampleBackWithItsSign)
{
  const Microscope<> microscope(GetBackend());
  EXPECT_LT(microscope.GreatestError(), 1e-5);

  const auto unwrapper = MinimumLpNormPhaseUnwrappingImageFilter<PhaseField>::New();
  unwrapper->SetInput(microscope.filter->GetDeviceOutput());
  unwrapper->SetBackend(GetBackend());
  unwrapper->Update();
  EXPECT_EQ(CountNan(*unwrapper->GetOutput()), 0U);
  EXPECT_LT(GreatestDifference(*unwrapper->GetOutput(), *Draw(Sensor, [](int x, int y, int) { return Sample(x, y); })),
            1e-5);
}

TEST_P(QuadratureSum, AlignsAfterTheFixedPatternIsGone)
{
  const Microscope<> microscope(
    GetBackend(),
    { IdentityMap, { 1.01, 0.02, -1.3, -0.015, 0.99, 0.8 }, { -1, 0, 79.4, 0, 1, 0.3 }, { 1, 0, 2, 0, 1, -1 } });
  const double cubic = microscope.GreatestError();
  EXPECT_LT(cubic, 0.005);
  EXPECT_TRUE(std::isnan(microscope.Errors()->GetPixel({ { 78, 30, 0 } })));
  EXPECT_LT(CountNan(*microscope.Errors()), 400U);
  microscope.filter->CubicInterpolationOff();
  EXPECT_GT(microscope.GreatestError(), 3 * cubic);
  EXPECT_LT(microscope.GreatestError(), 0.05);
}

TEST_P(QuadratureSum, TakesATransformInSpace)
{
  Microscope<> microscope(GetBackend(), { IdentityMap, { 1, 0, 2, 0, 1, -1 }, IdentityMap, IdentityMap });
  microscope.mixed[0]->SetSpacing(MakeVector(0.1, 0.2, 1.0));
  microscope.mixed[1]->SetSpacing(MakeVector(0.1, 0.2, 1.0));
  microscope.mixed[1]->SetOrigin(MakePoint(5.0, 0.0, 0.0));
  const auto shift = TranslationTransform<double, 2>::New();
  shift->SetOffset(MakeVector(5.2, -0.2));
  microscope.filter->SetTransform(1, shift);
  EXPECT_LT(microscope.GreatestError(), 1e-5);
  EXPECT_EQ(CountNan(*microscope.Errors()), 80U + 2 * 59);
}

TEST_P(QuadratureSum, MasksDeadAndSaturatedReferences)
{
  Microscope<Image<unsigned short, 3>> microscope(GetBackend());
  microscope.references[1]->SetPixel({ { 3, 4, 0 } }, 0);
  microscope.references[2]->SetPixel({ { 5, 6, 0 } }, 65535);
  EXPECT_EQ(CountNan(*microscope.Errors()), 2U);
  EXPECT_LT(microscope.GreatestError(), 1e-3);

  microscope.references[3]->SetPixel({ { 7, 8, 0 } }, 16383);
  microscope.references[3]->Modified();
  EXPECT_GT(microscope.GreatestError(), 0.1);
  microscope.filter->SetSaturationLevel(16383);
  EXPECT_EQ(CountNan(*microscope.Errors()), 3U);
  EXPECT_LT(microscope.GreatestError(), 1e-3);
}

TEST_P(QuadratureSum, NamesWhatIsWrong)
{
  const auto errorAfter = [&](const auto & change) {
    const Microscope<> microscope(GetBackend());
    return ErrorOf([&] {
      change(*microscope.filter);
      microscope.filter->Update();
    });
  };
  const auto zero = [](int, int, int) { return 0; };
  EXPECT_THAT(errorAfter([&](auto & filter) { filter.SetDarkImage(2, Draw(MakeSize(80, 61, 1), zero)); }),
              HasSubstr("the dark frame of camera 2 has 80 x 61 pixels, but the mixed frame of camera 0 has 80 x 60"));
  EXPECT_THAT(errorAfter([](auto & filter) { filter.SetMatrix(3, Matrix(AffineMap{ 1, 2, 0, 2, 4, 0 })); }),
              HasSubstr("the matrix of camera 3 (1,2,0,2,4,0) is singular"));
  EXPECT_THAT(errorAfter([](auto & filter) { filter.SetMatrix(1, Matrix(AffineMap{ 1, 0, 80, 0, 1, 0 })); }),
              HasSubstr("off the camera"));
  EXPECT_THAT(errorAfter([](auto & filter) { filter.SetMixedImage(1, nullptr); }),
              HasSubstr("the mixed frame of camera 1 is not set"));
  EXPECT_THAT(errorAfter([](auto & filter) { filter.SetMixedImage(4, nullptr); }), HasSubstr("no camera 4"));
  EXPECT_THAT(errorAfter([&](auto & filter) { filter.SetDarkImage(0, Draw<PhaseMask>(Sensor, zero)); }),
              HasSubstr("pixel type"));
}

using QuadratureTransfers = WithTestDevice;

TEST_F(QuadratureTransfers, ANewFrameUploadsFourImagesAndAllocatesNothing)
{
  const Microscope<> microscope(Backend::CUDA);
  const Microscope<> next(Backend::CUDA);
  microscope.filter->Update();
  EXPECT_EQ(m_Device->uploads, 16);
  const int allocations = m_Device->allocations;
  for (int n = 0; n < 4; ++n)
  {
    microscope.filter->SetMixedImage(n, next.mixed[n]);
  }
  microscope.filter->Update();
  EXPECT_EQ(m_Device->uploads, 20);
  microscope.filter->SetMatrix(1, Matrix(AffineMap{ 1, 0, 1, 0, 1, 0 }));
  microscope.filter->Update();
  EXPECT_EQ(m_Device->uploads, 20);
  EXPECT_EQ(m_Device->allocations, allocations);

  const DataObject::Pointer kept = microscope.filter->GetOutput();
  kept->DisconnectPipeline();
  microscope.filter->Update();
  EXPECT_EQ(m_Device->uploads, 20);
}
} // namespace
} // namespace itk::optics::test
