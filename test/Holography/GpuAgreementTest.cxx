// SPDX-License-Identifier: Apache-2.0
// Every CUDA kernel against the CPU's.
#include "Support/Fields.h"

namespace itk::optics::test
{
namespace
{
using GpuAgreement = WithGpu;

/** Those that have a kernel of their own, for rows or for columns, and then some that share one. */
constexpr std::array<SizeValueType, 25> FusedLengths{ 256,  512,  1024, 2048, 4096, 8192, 16384, 1080, 1200,
                                                      1280, 1440, 1536, 1920, 2448, 3000, 3072,  3648, 5472,
                                                      36,   100,  486,  640,  750,  2160, 6000 };

void
ExpectAgreement(Size<2> size, const std::function<void(Propagation &)> & configure = {})
{
  const auto input = Noise(size);
  for (const Method method : Methods)
  {
    for (const double distance : { 336.0, -20.0 })
    {
      const auto filter = MakeFilter(input, Backend::CPU, method, distance);
      if (configure)
      {
        configure(*filter);
      }
      const auto expected = Result(filter);
      filter->SetBackend(Backend::CUDA);
      const auto actual = Result(filter);
      EXPECT_EQ(filter->GetBackendUsed(), Backend::CUDA);
      EXPECT_LE(RelativeError(actual, expected), 1e-5) << method << ' ' << size << " at " << distance;
      filter->Modified();
      EXPECT_EQ(RelativeError(Result(filter), actual), 0) << "a run does not repeat: " << method << ' ' << size;
    }
  }
}

TEST_F(GpuAgreement, EveryFusedLengthOnRowsAndOnColumns)
{
  for (const SizeValueType length : FusedLengths)
  {
    ExpectAgreement({ length, 11 });
    ExpectAgreement({ 11, length });
  }
}

TEST_F(GpuAgreement, EveryFusedLengthWithPaddingApertureAndMean)
{
  for (const SizeValueType length : FusedLengths)
  {
    const SizeValueType side = length / 2;
    for (const Size<2> size : { Size<2>{ side, 10 }, Size<2>{ 10, side } })
    {
      ExpectAgreement(size, [&](Propagation & filter) {
        filter.SetPadding(0.5);
        filter.PadWithMeanOn();
        filter.SetRemoveMean(filter.GetDistance() < 0);
        filter.IncludeConstantPhaseOn();
        filter.SetAperture({ { 3, 1 }, { size[0] - 5, size[1] - 3 } });
      });
    }
  }
}

TEST_F(GpuAgreement, OtherSizes)
{
  for (const Size<2> size :
       { Size<2>{ 1, 1 }, { 1, 7 }, { 64, 128 }, { 210, 200 }, { 331, 257 }, { 4099, 5 }, { 3, 32768 }, { 512, 300 } })
  {
    ExpectAgreement(size);
  }
  ExpectAgreement({ 210, 199 }, [](Propagation & filter) {
    filter.SetAperture({ { 30, 10 }, { 101, 150 } });
    filter.PadWithMeanOn();
    filter.BandLimitOn();
    filter.SetPadding(filter.GetDistance() < 0 ? 0.3 : 0);
  });
}

TEST_F(GpuAgreement, TheAngularSpectrumKeepsItsPhaseOverMetresAndAtTheEvanescentEdge)
{
  for (const Size<2> size : { Size<2>{ 24, 8192 }, { 301, 200 } })
  {
    ExpectAgreement(size, [](Propagation & filter) { filter.SetDistance(filter.GetDistance() < 0 ? -900 : 3000); });
    ExpectAgreement(size, [](Propagation & filter) {
      if (filter.GetMethod() == Method::AngularSpectrum)
      {
        filter.SetPixelPitch(Wavelength / 2.7);
        filter.SetDistance(filter.GetDistance() * 1e-5);
      }
    });
  }
}

TEST_F(GpuAgreement, LargeImages)
{
  for (const Size<2> size :
       { Size<2>{ 2048, 2048 }, { 4096, 4096 }, { 8192, 8192 }, { 1920, 1080 }, { 2448, 2048 }, { 2039, 1021 } })
  {
    ExpectAgreement(size);
  }
}

TEST_F(GpuAgreement, PicturesOfEveryFusedLength)
{
  for (const SizeValueType length : FusedLengths)
  {
    for (const double gamma : { 0.5, 1.0, 0.3 })
    {
      const auto view = MakeFilter<View>(Noise({ length, 9 }), Backend::CPU, Method::Convolution, 50);
      view->SetGamma(gamma);
      const auto   expected = Result(view);
      const double lower = view->GetAppliedLowerThreshold();
      const double upper = view->GetAppliedUpperThreshold();
      view->SetBackend(Backend::CUDA);
      EXPECT_LE(GreyDifference(Result(view), expected), 1) << length;
      EXPECT_NEAR(view->GetAppliedUpperThreshold(), upper, 1e-5 * upper);
      view->SetLowerThreshold(lower);
      view->SetUpperThreshold(upper);
      EXPECT_LE(GreyDifference(Result(view), expected), 1) << length;
    }
  }
}
} // namespace
} // namespace itk::optics::test
