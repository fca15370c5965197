// SPDX-License-Identifier: Apache-2.0
#include "Support/Holograms.h"
#include "itkTwinImageRemovalImageFilter.h"

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(TwinRemoval);

using TwinFilter = TwinImageRemovalImageFilter<Frame>;
using Constraint = HolographyEnums::Constraint;

Field::Pointer
SmallDiscs(Wide inside, double scale = 1)
{
  return DiscObject({ 128, 120 },
                    { { -30, -25, 2 * scale }, { 20, -30, 3 * scale }, { 30, 25, 4 * scale }, { -20, 30, 5 * scale } },
                    inside);
}

/** How many times smaller the error is than that of a plain reconstruction. The camera's units are arbitrary. */
double
ErrorReduction(const Field *                             object,
               double                                    distance,
               Backend                                   backend,
               const std::function<void(TwinFilter &)> & configure)
{
  const auto frame = IntensityOf(Carried(object, distance));
  const auto plain =
    Result(MakeFilter<FresnelPropagationImageFilter<Frame>>(frame, backend, Method::AngularSpectrum, -distance));
  const auto counts = MakeFrame(frame, [&](const Index<2> & at) { return 1700 * frame->GetPixel(at); });
  const auto filter = MakeFilter<TwinFilter>(counts, backend, Method::AngularSpectrum, -distance);
  configure(*filter);
  return RelativeError(plain, object) / RelativeError(Result(filter), object);
}

TEST_P(TwinRemoval, AbsorbingDiscs)
{
  for (const double distance : { 2.0, 5.0, 10.0 })
  {
    for (const double transmitted : { 0.0, 0.5 })
    {
      EXPECT_GT(ErrorReduction(SmallDiscs(transmitted, 2), distance, GetBackend(), [](TwinFilter &) {}), 100)
        << distance << ' ' << transmitted;
    }
  }
}

TEST_P(TwinRemoval, SmallDiscsOfOneRadian)
{
  for (const double distance : { 2.0, 5.0, 10.0 })
  {
    EXPECT_GT(ErrorReduction(SmallDiscs(std::polar(1.0, 1.0)),
                             distance,
                             GetBackend(),
                             [](TwinFilter & filter) { filter.SetConstraint(Constraint::NonNegativePhase); }),
              100)
      << distance;
  }
}

TEST_P(TwinRemoval, SupportAllowsAnyObjectWithinIt)
{
  const auto outline = SmallDiscs(0, 1.5);
  const auto support = Picture::New();
  support->SetRegions(outline->GetBufferedRegion());
  support->Allocate();
  std::transform(outline->GetBufferPointer(),
                 outline->GetBufferPointer() + outline->GetBufferedRegion().GetNumberOfPixels(),
                 support->GetBufferPointer(),
                 [](std::complex<float> value) { return value == 0.f; });
  EXPECT_GT(ErrorReduction(SmallDiscs(std::polar(1.2, -0.8)),
                           5,
                           GetBackend(),
                           [&](TwinFilter & filter) {
                             filter.SetConstraint(Constraint::Support);
                             EXPECT_THAT(ErrorOf([&] { filter.Update(); }), HasSubstr("needs a support image"));
                             filter.SetSupportImage(support.GetPointer());
                           }),
            10);
}

TEST_P(TwinRemoval, PaddingHelpsAFrameThatCutsItsFringes)
{
  const std::vector<Disc> discs{ { -50, -25, 5.2 }, { 20, 48, 6.2 }, { 10, 0, 4.2 } };
  const auto              object = DiscObject({ 128, 128 }, discs, 0.3);
  const auto              whole = IntensityOf(Carried(DiscObject({ 512, 512 }, discs, 0.3), 8));
  const auto              frame =
    MakeFrame(object, [&](const Index<2> & at) { return whole->GetPixel(at + Offset<2>{ 192, 192 }); });
  const auto plain =
    Result(MakeFilter<FresnelPropagationImageFilter<Frame>>(frame, GetBackend(), Method::AngularSpectrum, -8));
  const auto   filter = MakeFilter<TwinFilter>(frame, GetBackend(), Method::AngularSpectrum, -8);
  const double unpadded = RelativeError(Result(filter), object);
  filter->SetPadding(0.25);
  const double padded = RelativeError(Result(filter), object);
  EXPECT_LT(padded, unpadded);
  EXPECT_LT(padded, RelativeError(plain, object) / 10);
  filter->SetNumberOfIterations(600);
  EXPECT_LT(RelativeError(Result(filter), object), RelativeError(plain, object) / 10);
}

using TwinRemovalTraffic = WithTestDevice;

TEST_F(TwinRemovalTraffic, IterationsStayOnTheDevice)
{
  std::vector<int> transfers;
  for (const unsigned int iterations : { 2, 20 })
  {
    const int  before = m_Device->uploads + m_Device->downloads;
    const auto filter =
      MakeFilter<TwinFilter>(IntensityOf(SmallDiscs(0.5)), Backend::CUDA, Method::AngularSpectrum, -3);
    filter->SetNumberOfIterations(iterations);
    filter->Update();
    transfers.push_back(m_Device->uploads + m_Device->downloads - before);
  }
  EXPECT_EQ(transfers[0], transfers[1]);
}
} // namespace
} // namespace itk::optics::test
