// SPDX-License-Identifier: Apache-2.0
#include "itkDoubleStarSimulation.h"

#include "Core/detail/Checks.h"
#include "Core/detail/FastLength.h"
#include "Core/detail/FftwSquare.h"
#include "Core/detail/SeriesEngine.h"
#include "Simulation/detail/Canvas.h"
#include "Speckle/detail/Tiles.h"
#include "Workflow/detail/CutoffSettings.h"
#include "itkKolmogorovBurstImageFilter.h"

#include <iomanip>
#include <random>

namespace itk
{
namespace optics
{
namespace
{
class PairSimulator final : public SeriesEngine
{
public:
  explicit PairSimulator(DoubleStarSimulation & simulation)
    : SeriesEngine(simulation)
    , m_Settings(simulation)
  {}

private:
  bool
  UsesDevice() const override
  {
    return false;
  }

  void
  CheckSettings() const override
  {
    m_Settings.CheckTelescope();
    if (m_Settings.GetFriedParameter() + m_Settings.GetSeeingRatio() == 0)
    {
      throw UsageError("speckles need seeing; give `FriedParameter` or `SeeingRatio`");
    }
    if (const double cutoff = ApertureOf(m_Settings).Cutoff(); cutoff > 0.5)
    {
      throw UsageError(Text("the cut-off is ", cutoff, " cycles a pixel; a star between pixels needs at most 0.5"));
    }
    const auto side = static_cast<double>(std::min(m_Settings.GetSize()[0], m_Settings.GetSize()[1]));
    RequireWithin("`Separation`, in pixels and for that `Size`,", m_Settings.GetSeparation(), 0, 0.8 * side);
    RequireWithin("`PositionAngle`", m_Settings.GetPositionAngle(), -1e6, 1e6);
    RequireWithin("`MagnitudeDifference`", m_Settings.GetMagnitudeDifference(), 0, 30);
    RequireWithin("`PhotonsPerFrame`", m_Settings.GetPhotonsPerFrame(), 1, 1e11);
  }

  void
  Prepare() override
  {
    SeriesHeader burst = CanvasOf(m_Settings.GetSize(), m_Settings.GetNumberOfFrames(), sizeof(float));
    burst.fitsCards = { "ROWORDER= 'BOTTOM-UP'", "HISTORY itk-optics: a simulated double star" };
    if (const double degrees = m_Settings.GetPixelScale() * 180 / Pi; degrees > 0)
    {
      const auto card = [](const char * start, double value) {
        return Text(start, std::uppercase, std::scientific, std::setprecision(12), std::setw(20), value);
      };
      burst.fitsCards.insert(
        burst.fitsCards.begin(),
        { "CTYPE1  = 'RA---TAN'", "CTYPE2  = 'DEC--TAN'", card("CDELT1  = ", -degrees), card("CDELT2  = ", degrees) });
    }
    Declare(Result, burst);
  }

  /** Frames of a star in the middle of a square, without noise. */
  RealImage::Pointer
  SingleStar(int side)
  {
    const auto object = Image<float, 2>::New();
    object->SetRegions(Size<2>::Filled(side));
    object->Allocate(true);
    object->SetPixel({ side / 2, side / 2 }, 1);
    const auto burst = KolmogorovBurstImageFilter::New();
    m_Settings.GiveTelescope(*burst);
    burst->SetInput(object);
    burst->SetSeed(m_Settings.GetSeed());
    burst->SetNumberOfFrames(m_Settings.GetNumberOfFrames());
    Observe(*burst);
    Check(*burst);
    Update(*burst, *burst->GetOutput());
    return burst->GetOutput();
  }

  /** Of the two stars, on either side of that one. It has their photons, and undoes the gain of a pair of FFTs. */
  std::vector<Complex>
  SpectrumOfPair(const HalfPlane & plane, std::complex<double> offset) const
  {
    const double         ratio = std::pow(10, -0.4 * m_Settings.GetMagnitudeDifference());
    const double         light = m_Settings.GetPhotonsPerFrame() / (1 + ratio) / plane.side / plane.side;
    std::vector<Complex> spectrum(plane.Bins());
    for (int bin = 0; bin < plane.Bins(); ++bin)
    {
      const Place   frequency = plane.FrequencyOf(bin);
      const Complex shift = PhaseFactor((frequency.x * offset.real() + frequency.y * offset.imag()) / (2 * plane.side));
      spectrum[bin] = (shift + Conjugate(shift) * static_cast<float>(ratio)) * static_cast<float>(light);
    }
    return spectrum;
  }

  void
  Compute(std::size_t) override
  {
    const SeriesHeader & header = Outputs().at(Result);
    const auto           width = static_cast<int>(header.size[0]);
    const auto           height = static_cast<int>(header.size[1]);
    const auto           offset = std::polar(m_Settings.GetSeparation(), m_Settings.GetPositionAngle() + Pi / 2);
    // With a margin, so that no light that a shift carries round the square's edge gets into the frame.
    const int  side = FastLength(std::max(width, height) + std::max(static_cast<int>(std::abs(offset)), 32));
    const auto key = Text(std::hexfloat,
                          ApertureOf(m_Settings).Cutoff(),
                          m_Settings.GetObstruction(),
                          m_Settings.GetDiameter(),
                          m_Settings.GetFriedParameter(),
                          m_Settings.GetSeeingRatio(),
                          ' ',
                          side,
                          ' ',
                          header.size[2],
                          ' ',
                          m_Settings.GetSeed());
    CanvasOf(Size<2>::Filled(side), header.size[2], 2 * sizeof(float));
    const float *    star = m_Star.Get(key, [&] { return SingleStar(side); })->GetBufferPointer();
    const auto       pair = SpectrumOfPair({ side }, offset);
    const auto       burst = ImageOnGrid<RealImage>(header, header.size[2]);
    const FftwSquare fft(side, *data.host.fftwLock);
    data.host.parallelFor(static_cast<int>(header.size[2]), [&](int frame, int) {
      const std::ptrdiff_t area = std::ptrdiff_t{ side } * side;
      std::vector<float>   square(star + frame * area, star + (frame + 1) * area);
      std::vector<Complex> spectrum(pair.size());
      fft.Forward(square.data(), spectrum.data());
      std::transform(pair.begin(), pair.end(), spectrum.begin(), spectrum.begin(), std::multiplies<>());
      fft.Inverse(spectrum.data(), square.data());
      std::seed_seq seeds{ m_Settings.GetSeed(), static_cast<unsigned int>(frame) };
      std::mt19937  random(seeds);
      float *       pixel = burst->GetBufferPointer() + frame * header.Area();
      for (int y = (side - height) / 2; y < (side - height) / 2 + height; ++y)
      {
        const float * row = &square[y * side + (side - width) / 2];
        pixel = std::transform(row, row + width, pixel, [&](float mean) {
          return static_cast<float>(mean > 0 ? std::poisson_distribution<long>(mean)(random) : 0);
        });
      }
    });
    Emit(Result, burst);
    findings.Set("offset_x_px", offset.real());
    findings.Set("offset_y_px", offset.imag());
  }

  const DoubleStarSimulation & m_Settings;
  Cached<RealImage::Pointer>   m_Star; ///< the turbulence takes most of the time, and serves any pair
};
} // namespace
} // namespace optics

DoubleStarSimulation::DoubleStarSimulation()
  : TelescopeWorkflowBase("simulate")
{
  this->SetEngine(std::make_unique<optics::PairSimulator>(*this));
}
} // namespace itk
