// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/LensResponse.h"

#include "Core/detail/FastLength.h"
#include "Core/detail/FftwSquare.h"
#include "Core/detail/HostDevice.h"

namespace itk::optics
{
PsfGrid::PsfGrid(double width, double wantedSpacing)
  : side(FastLength(static_cast<int>(std::min<double>(std::ceil(width / wantedSpacing - 1e-6), MostSide))))
  , spacing(std::max(wantedSpacing, width / side))
{}

double
LensResponse::PerfectPeak(double wavelength, double fNumber, double openShare)
{
  return Pi * openShare / std::pow(2 * wavelength * fNumber, 2);
}

double
LensResponse::Cutoff() const
{
  double highest = 0;
  for (const Term & term : terms)
  {
    const BlurModel & further = term.further;
    double            cutoff = term.pupil ? 1 / (term.wavelength * term.pupil->fNumber) : HUGE_VAL;
    if (further.kind != BlurModel::Kind::None)
    {
      const bool isPsf = further.kind == BlurModel::Kind::Psf;
      const auto along = [&](int axis) {
        return isPsf ? 1 / further.spacing[axis] : further.sides[axis] * further.spacing[axis];
      };
      cutoff = std::min(cutoff, std::max(along(0), along(1)) / 2);
    }
    // A Gaussian's OTF is 1e-5 there. A pillbox's never ends, and is below 1 % from its twelfth zero on.
    cutoff = std::min(cutoff, 0.77 / std::min(further.gaussian[0], further.gaussian[1]));
    highest = std::max(highest, std::isfinite(cutoff) ? cutoff : 12 / further.pillbox);
  }
  return highest;
}

double
LensResponse::Width() const
{
  constexpr double rings = 24;
  double           reach = 0;
  for (const Term & term : terms)
  {
    const auto   further = term.further.Reach();
    const double ofPupil = term.pupil ? 1.2 * term.pupil->Reach({ term.wavelength }) +
                                          rings * term.wavelength * term.pupil->fNumber / (1 - term.pupil->obstruction)
                                      : term.further.pillbox / 2;
    reach = std::max(reach, ofPupil + std::max(further[0], further[1]));
  }
  return 2 * reach;
}

ResponseSampler::ResponseSampler(std::mutex & fftwLock)
{
  m_Data.device = HostDevice();
  m_Data.host = Host().SuitedTo(0);
  m_Data.host.fftwLock = &fftwLock;
}

std::vector<Complex>
ResponseSampler::Otf(const LensResponse & response, const FrequencyGrid & grid)
{
  const CameraRun      run{ m_Data, m_Kernels.For(m_Data.device, m_Data.host), 0, 0 };
  const int            columns = grid.length[0] / 2 + 1;
  std::vector<Complex> otf(static_cast<std::size_t>(columns) * grid.length[1]);
  m_Makers.resize(std::max(m_Makers.size(), response.terms.size()));
  auto maker = m_Makers.begin();
  for (const LensResponse::Term & term : response.terms)
  {
    const auto plan = term.Plan();
    maker->Plan(grid, term.further);
    const Transfer transfer = (maker++)->Make(run, plan ? &*plan : nullptr, 0, 1);
    for (int row = 0; row < grid.length[1]; ++row)
    {
      for (int kx = 0; kx < columns; ++kx)
      {
        Complex & value = otf[row * columns + kx];
        value = value + transfer.At(0, kx, row, grid.length[1]) * static_cast<float>(term.weight);
      }
    }
  }
  return otf;
}

std::vector<float>
ResponseSampler::Psf(std::vector<Complex> otf, const PsfGrid & grid) const
{
  const int          columns = grid.side / 2 + 1;
  std::vector<float> psf(static_cast<std::size_t>(grid.side) * grid.side);
  const float        scale = 1 / static_cast<float>(psf.size());
  for (int at = 0; at < static_cast<int>(otf.size()); ++at)
  {
    otf[at] = otf[at] * ((at / columns + at % columns) % 2 == 0 ? scale : -scale); // moves it to the middle
  }
  FftwSquare(grid.side, *m_Data.host.fftwLock).Inverse(otf.data(), psf.data());
  return psf;
}
} // namespace itk::optics
