// SPDX-License-Identifier: Apache-2.0
#include "Support/Holograms.h"
#include "itkIndexRange.h"
#include "itkOffAxisDemodulationImageFilter.h"
#include "itkWavefrontFlatteningImageFilter.h"

namespace itk::optics::test
{
namespace
{
ITK_OPTICS_ON_EACH_DEVICE(OffAxis);
ITK_OPTICS_ON_EACH_DEVICE(Flattening);

using Demodulation = OffAxisDemodulationImageFilter<Frame>;
using Bins = Vector<double, 2>;

/** In turns, at a position in pixels from the centre. */
double
SmoothCell(double x, double y)
{
  return 0.6 * std::exp(-(x * x + y * y) / 300);
}

Field::Pointer
PhaseField(Size<2> size, const std::function<double(double, double)> & turns)
{
  return MakeField(size, [&](double x, double y) { return Turn(turns(x / Pitch, y / Pitch)); });
}

/** |O + R|^2, with O R* at `sideband`. */
Frame::Pointer
Interfered(const Field * object, const Bins & sideband)
{
  const auto size = object->GetBufferedRegion().GetSize();
  return MakeFrame(object, [&](const Index<2> & at) {
    const auto along = [&](int axis) {
      return sideband[axis] * static_cast<double>(at[axis]) / static_cast<double>(size[axis]);
    };
    return std::norm(Wide(object->GetPixel(at)) + Turn(-along(0) - along(1)));
  });
}

Demodulation::Pointer
MakeDemodulation(const Frame * frame, Backend backend)
{
  const auto filter = Demodulation::New();
  filter->SetBackend(backend);
  filter->SetInput(frame);
  return filter;
}

/** The greatest difference, at least `margin` pixels from the border. */
double
InnerDifference(const Field * a, const Field * b, int margin)
{
  auto inner = a->GetBufferedRegion();
  inner.ShrinkByRadius(margin);
  double most = 0;
  for (const auto & at : ImageRegionIndexRange<2>(inner))
  {
    const double difference = std::abs(a->GetPixel(at) - b->GetPixel(at));
    most = std::isnan(difference) ? HUGE_VAL : std::max(most, difference);
  }
  return most;
}

TEST_P(OffAxis, EitherSidebandGivesTheWaveOrItsConjugate)
{
  for (const Size<2> size : { Size<2>{ 256, 256 }, Size<2>{ 251, 210 } })
  {
    const auto object = PhaseField(size, SmoothCell);
    const auto filter = MakeDemodulation(Interfered(object, MakeVector(70.0, -65.0)), GetBackend());
    filter->SetSideband(MakeVector(70.0, -65.0));
    EXPECT_LT(RelativeError(Result(filter), object), 1e-4);
    filter->UseOppositeSidebandOn();
    EXPECT_LT(RelativeError(Result(filter), PhaseField(size, [](double x, double y) { return -SmoothCell(x, y); })),
              1e-4);
  }
}

TEST_P(OffAxis, FindsTheSidebandToAFractionOfABin)
{
  const auto object = PhaseField({ 300, 256 }, [](double x, double y) { return SmoothCell(2 * x, 2 * y); });
  // In each quadrant, along an axis, near the zero order, and near the Nyquist frequency.
  for (const Bins & bins : { MakeVector(61.3, -40.45),
                             MakeVector(-77.8, -90.1),
                             MakeVector(-83.5, 0.0),
                             MakeVector(0.0, -50.25),
                             MakeVector(14.2, -11.7),
                             MakeVector(140.4, -60.0) })
  {
    const auto filter = MakeDemodulation(Noisy(Interfered(object, -bins), 0.2), GetBackend());
    filter->Update();
    EXPECT_LT((filter->GetAppliedSideband() - bins).GetNorm(), 0.05) << bins;
    filter->UseOppositeSidebandOn();
    filter->Update();
    EXPECT_LT((filter->GetAppliedSideband() + bins).GetNorm(), 0.05) << bins;
  }
}

TEST_P(OffAxis, IsNotMisledByAnUnevenBeamOrBySensorPatterns)
{
  const auto fringes = Interfered(PhaseField({ 256, 256 }, SmoothCell), MakeVector(50.0, -72.0));
  const auto filter =
    MakeDemodulation(MakeFrame(fringes,
                               [&](const Index<2> & at) {
                                 const auto [x, y] =
                                   std::array{ static_cast<double>(at[0]), static_cast<double>(at[1]) };
                                 return (10 + fringes->GetPixel(at)) * std::exp(-(x * x + y * y) / 5e4) +
                                        2.0 * static_cast<double>(at[0] % 2) + 0.2 * std::cos(0.4 * y);
                               }),
                     GetBackend());
  filter->Update();
  EXPECT_LT((filter->GetAppliedSideband() - MakeVector(50.0, -72.0)).GetNorm(), 0.5);
}

TEST_P(OffAxis, CurvedWaveIsFoundByItsCentroidAndFlattened)
{
  const Size<2> size{ 512, 512 };
  const auto curved = PhaseField(size, [](double x, double y) { return SmoothCell(x, y) + 1.4e-4 * (x * x + y * y); });
  const auto filter = MakeDemodulation(Interfered(curved, MakeVector(-130.0, -120.0)), GetBackend());
  const auto flattening = WavefrontFlatteningImageFilter<Field>::New();
  flattening->SetBackend(GetBackend());
  flattening->SetInput(filter->GetDeviceOutput());
  flattening->Update();
  EXPECT_LT((filter->GetAppliedSideband() - MakeVector(-130.0, -120.0)).GetNorm(), 1.5);
  // The borders ring a little, so the bar is what the true wavefront would leave.
  filter->SetRadius(filter->GetAppliedRadius());
  const auto flat = Result(flattening);
  filter->SetSideband(MakeVector(-130.0, -120.0));
  const auto field = Result(filter);
  const auto ideal = SampleLike(field, [&](double x, double y) {
    return Wide(field->GetPixel(field->TransformPhysicalPointToIndex(MakePoint(x, y)))) *
           Turn(-1.4e-4 * (x * x + y * y) / (Pitch * Pitch));
  });
  EXPECT_LT(InnerDifference(flat, PhaseField(size, SmoothCell), 40),
            InnerDifference(ideal, PhaseField(size, SmoothCell), 40) + 0.01);
}

TEST_P(OffAxis, ReferenceHologramTakesOutAnyAberration)
{
  const Size<2> size{ 256, 240 };
  const auto    aberration = [](double x, double y) { return 0.4 * std::sin(x / 30) * std::cos(y / 45) + 0.011 * x; };
  const Bins    bins = MakeVector(75.4, -66.7);
  const auto    filter = MakeDemodulation(
    Interfered(PhaseField(size, [&](double x, double y) { return SmoothCell(x, y) + aberration(x, y); }), bins),
    GetBackend());
  filter->SetReferenceImage(Interfered(PhaseField(size, aberration), bins).GetPointer());
  EXPECT_LT(InnerDifference(Result(filter), PhaseField(size, SmoothCell), 8), 0.02);

  // The reference's field is kept for the next frame.
  filter->SetSideband(filter->GetAppliedSideband());
  filter->SetInput(filter->GetReferenceImage());
  EXPECT_LT(InnerDifference(Result(filter), PhaseField(size, [](double, double) { return 0; }), 0), 1e-5);
}

TEST_P(OffAxis, FaintCurvedFringesBehindAFieldStop)
{
  const Bins bins = MakeVector(-66.0, -61.0);
  const auto record = [&](double cell) {
    const auto fringes = Interfered(
      PhaseField({ 256, 256 }, [=](double x, double y) { return cell * SmoothCell(x, y) + 2e-4 * (x * x + y * y); }),
      bins);
    return Noisy(MakeFrame(fringes,
                           [&](const Index<2> & at) {
                             return std::hypot(at[0] - 128, at[1] - 128) < 110 ? 20 + fringes->GetPixel(at) : 0;
                           }),
                 0.03 + 0.001 * cell);
  };
  const auto filter = MakeDemodulation(record(1), GetBackend());
  filter->SetReferenceImage(record(0).GetPointer());
  const auto field = Result(filter);
  EXPECT_LT((filter->GetAppliedSideband() - bins).GetNorm(), 3);
  const auto expected = PhaseField({ 256, 256 }, SmoothCell);
  EXPECT_LT(InnerDifference(field, expected, 60), 0.05);
  EXPECT_LT(InnerDifference(field, expected, 0), 0.25);
}

TEST_P(OffAxis, FramesWithoutACarrierAreRefused)
{
  const auto object = DiscObject({ 256, 256 }, { { 0, 0, 5 }, { 50, -70, 3 } }, std::polar(1.0, 1.0));
  const auto flat = MakeFrame(object, [](const Index<2> &) { return 7; });
  for (const auto & frame : { flat,
                              Noisy(flat, 1),
                              IntensityOf(Carried(object, 8)),
                              IntensityOf(DiscObject({ 256, 256 }, { { 9, 0, 30 } }, 0)) })
  {
    EXPECT_THAT(ErrorOf([&] { MakeDemodulation(frame, GetBackend())->Update(); }),
                HasSubstr("the hologram has no carrier"));
  }
  const auto filter = MakeDemodulation(Interfered(object, MakeVector(60.0, -60.0)), GetBackend());
  filter->SetReferenceImage(Noisy(flat, 1).GetPointer());
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("the reference hologram has no carrier"));
  filter->SetSideband(MakeVector(60.0, -60.0));
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("the reference hologram has no carrier"));
  filter->SetReferenceImage(Interfered(object, MakeVector(60.0, 60.0)).GetPointer());
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("another carrier"));
  filter->SetSideband(MakeVector(129.0, 0.0));
  EXPECT_THAT(ErrorOf([&] { filter->Update(); }), HasSubstr("between -128 and 128"));
}

TEST_P(OffAxis, FieldLosesItsCarrierAndNothingElse)
{
  const auto object = DiscObject({ 128, 90 }, { { 10, 10, 6 } }, { 0, 0.5 });
  const auto filter = OffAxisDemodulationImageFilter<Field>::New();
  filter->SetBackend(GetBackend());
  filter->SetInput(SampleLike(object, [&](double x, double y) {
    const auto at = object->TransformPhysicalPointToIndex(MakePoint(x, y));
    return Wide(object->GetPixel(at)) *
           Turn(-5.25 * static_cast<double>(at[0]) / 128 + 20.0 * static_cast<double>(at[1]) / 90);
  }));
  filter->Update();
  EXPECT_LT((filter->GetAppliedSideband() - MakeVector(-5.25, 20.0)).GetNorm(), 0.03);
  filter->SetSideband(MakeVector(-5.25, 20.0));
  EXPECT_LT(RelativeError(Result(filter), object), 1e-5);
}

TEST_P(Flattening, LargeCellAndDarkCornersDoNotBendTheFit)
{
  // The cell is a parabola of three turns, over 40 % of the frame.
  const auto scene = [](const std::function<double(double, double)> & background) {
    return MakeField({ 240, 200 }, [&](double u, double v) {
      const auto [x, y] = std::array{ u / Pitch, v / Pitch };
      return (std::hypot(x, y) < 135 ? 1.0 : 0.0) *
             Turn(3 * std::max(0.0, 1 - (std::pow(x - 10, 2) + y * y) / 6100) + background(x, y));
    });
  };
  const std::array<std::function<double(double, double)>, 3> backgrounds{
    [](double, double) { return 0.45; },
    [](double x, double y) { return 0.45 + 0.21 * x - 0.07 * y; },
    [](double x, double y) { return 0.45 + 0.11 * x - 0.07 * y + 6e-4 * x * x - 2e-4 * x * y - 3e-4 * y * y; }
  };
  for (unsigned int order = 0; order < 3; ++order)
  {
    const auto filter = WavefrontFlatteningImageFilter<Field>::New();
    filter->SetBackend(GetBackend());
    filter->SetOrder(order);
    filter->SetInput(scene(backgrounds[order]));
    EXPECT_LT(InnerDifference(Result(filter), scene([](double, double) { return 0; }), 0), 0.01) << order;
    EXPECT_TRUE(filter->GetBackgroundFound());
  }
}

TEST_P(Flattening, LeavesSpeckleAndDarknessAlone)
{
  const auto noise = Noise({ 128, 128 });
  const auto speckle = SampleLike(noise, [&](double x, double y) {
    return Turn(1e3 * noise->GetPixel(noise->TransformPhysicalPointToIndex(MakePoint(x, y))).real());
  });
  for (const auto & field : { speckle, MakeField({ 40, 40 }, [](double, double) { return 0; }) })
  {
    const auto filter = WavefrontFlatteningImageFilter<Field>::New();
    filter->SetBackend(GetBackend());
    filter->SetInput(field);
    EXPECT_LT(InnerDifference(Result(filter), field, 0), 1e-6);
    EXPECT_FALSE(filter->GetBackgroundFound());
  }
}
} // namespace
} // namespace itk::optics::test
