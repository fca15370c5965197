// SPDX-License-Identifier: Apache-2.0
#include "Holography/detail/Schedule.h"

#include <algorithm>

namespace itk::optics
{
using Method = PropagationSettings::Method;

Schedule::Schedule(const PropagationSettings & settings, bool needsPhase)
  : m_Settings(settings.AsPlaneWave())
{
  const double wavelength = settings.light.WavelengthInMedium();
  for (int axis = 0; axis < 2; ++axis)
  {
    if (settings.method == Method::Direct)
    {
      MakeDirectChirps(axis, needsPhase);
    }
    else if (settings.method == Method::Convolution)
    {
      // exp(-i pi lambda d f^2), with f = m / window.
      Chirp & transfer = m_Chirps[Inner + axis];
      transfer.length = settings.Length(axis);
      const double window = transfer.length * m_Settings.axes[axis].pitch;
      transfer.spectral = true;
      transfer.quadratic = -wavelength * m_Settings.light.distance / (2 * window * window);
      transfer.limit = BandLimit(axis);
      transfer.scale = 1.f / static_cast<float>(transfer.length);
    }
  }
  if (settings.constantPhase)
  {
    m_Chirps[Outer].length = settings.Length(0);
    m_Chirps[Outer].constant += std::remainder(settings.light.distance / wavelength, 1.0);
  }
}

void
Schedule::MakeDirectChirps(int axis, bool needsPhase)
{
  // With x = m pitch and u = n outputPitch, counted from the centre c, the factor of one axis is
  //   pitch / sqrt(i lambda d) exp(i pi u^2 / (lambda d)) sum U exp(i pi x^2 / (lambda d)) exp(-+2 pi i m n / N).
  // The FFT counts from zero, and m n = (m + c)(n + c) - c m - c n - c^2: so the shifts are linear phases.
  const int    length = m_Settings.Length(axis);
  const int    centre = length / 2;
  const double lambdaD = m_Settings.light.WavelengthInMedium() * m_Settings.light.distance;
  const double sign = lambdaD > 0 ? 1 : -1;
  const double pitch = m_Settings.axes[axis].pitch;
  const double outputPitch = m_Settings.OutputPitch(axis);

  Chirp & inner = m_Chirps[Inner + axis];
  inner.length = length;
  inner.quadratic = pitch * pitch / (2 * lambdaD);
  inner.linear = sign * centre / length;
  inner.scale = static_cast<float>(pitch / std::sqrt(std::abs(lambdaD)));

  if (needsPhase)
  {
    Chirp & outer = m_Chirps[Outer + axis];
    outer.length = length;
    outer.quadratic = outputPitch * outputPitch / (2 * lambdaD);
    outer.linear = inner.linear;
    outer.constant = inner.linear * centre - sign / 8;
  }
}

int
Schedule::BandLimit(int axis) const
{
  const int length = m_Settings.Length(axis);
  if (!m_Settings.bandLimit || m_Settings.light.distance == 0)
  {
    return length;
  }
  // Waves that move sideways by more than half the window would wrap round.
  const double window = length * m_Settings.axes[axis].pitch;
  const double slope = window / (2 * std::abs(m_Settings.light.distance));
  const double sine = m_Settings.method == Method::Convolution ? slope : slope / std::hypot(1.0, slope);
  return static_cast<int>(std::min<double>(length, sine * window / m_Settings.light.WavelengthInMedium()));
}

AngularTransfer
Schedule::MakeAngularTransfer() const
{
  const double    wavelength = m_Settings.light.WavelengthInMedium();
  AngularTransfer angular;
  angular.width = m_Settings.Length(0);
  angular.height = m_Settings.Length(1);
  angular.stepX = wavelength / (angular.width * m_Settings.axes[0].pitch);
  angular.stepY = wavelength / (angular.height * m_Settings.axes[1].pitch);
  angular.waves = m_Settings.light.distance / wavelength;
  angular.limitX = BandLimit(0);
  angular.limitY = BandLimit(1);
  angular.scale = static_cast<float>(1.0 / angular.width / angular.height);
  angular.evanescent = std::hypot(angular.stepX * angular.width, angular.stepY * angular.height) >= 2;
  return angular;
}

auto
Schedule::GetRowSpectraKey() const -> RowSpectraKey
{
  const auto & [x, y] = m_Settings.axes;
  return {
    m_Settings.Length(0), x.apertureStart, x.apertureSize, y.apertureStart, y.apertureSize, NeedsMean() ? 1 : 0
  };
}

Plane
Schedule::Aperture(const Plane & input) const
{
  const auto & [x, y] = m_Settings.axes;
  return input.Crop(x.apertureStart, y.apertureStart, x.apertureSize, y.apertureSize);
}

Plane
Schedule::WorkShape() const
{
  const int width = HasRowSpectra() ? m_Settings.Length(0) : m_Settings.OutputSize(0);
  return Plane::Dense(nullptr, PixelType::Complex64, width, m_Settings.OutputSize(1));
}

Plane
Schedule::ResultWithin(const Plane & work) const
{
  return work.Crop(HasRowSpectra() ? m_Settings.Margin(0) : 0, 0, m_Settings.OutputSize(0), work.height);
}

LinePass
Schedule::Along(int axis, const Stages & stages) const
{
  const auto table = [&](int index) { return m_Chirps[index].length > 0 ? stages.tables[index] : nullptr; };
  LinePass   pass;
  pass.columns = axis == 1;
  pass.length = m_Settings.Length(axis);
  pass.frames = stages.frames;
  pass.sourceFrameRows = pass.targetFrameRows = m_Settings.OutputSize(1);
  pass.sourceOffset = m_Settings.Margin(axis) + m_Settings.axes[axis].apertureStart;
  pass.after = table(Outer + axis);
  if (m_Settings.method == Method::Direct)
  {
    pass.before = table(Inner + axis);
    pass.forward = m_Settings.light.distance > 0;
    pass.inverse = !pass.forward;
  }
  else
  {
    pass.forward = true;
    pass.transfer = table(Inner + axis);
    pass.inverse = true;
    pass.targetOffset = m_Settings.Margin(axis);
  }
  return pass;
}

auto
Schedule::GetPasses(const Stages & stages) const -> Passes
{
  const auto & [x, y] = m_Settings.axes;
  const int  height = m_Settings.OutputSize(1);
  const auto firstOf = [&](const Plane & frames) { return frames.Crop(0, 0, frames.width, height); };
  LinePass   columns = Along(1, stages);
  LinePass   rows = Along(0, stages);
  rows.target = firstOf(stages.result);
  rows.display = stages.display;

  // Padding with the mean is padding with zeros once the mean is out; a uniform field then propagates to itself.
  const Complex * mean = NeedsMean() ? stages.mean : nullptr;
  rows.add = m_Settings.removeMean ? nullptr : mean;

  if (!HasRowSpectra())
  {
    columns.source = Aperture(stages.input);
    columns.subtract = mean;
    columns.target = stages.work.Crop(rows.sourceOffset - rows.targetOffset, 0, x.apertureSize, height);
    columns.sourceFrameRows = stages.input.height / stages.frames;
    rows.source = columns.target;
    return { { columns, rows }, 2 };
  }

  LinePass spectra;
  spectra.length = rows.length;
  spectra.frames = stages.frames;
  spectra.sourceFrameRows = stages.input.height / stages.frames;
  spectra.targetFrameRows = height;
  spectra.source = Aperture(stages.input);
  spectra.sourceOffset = rows.sourceOffset;
  spectra.subtract = mean;
  spectra.forward = true;
  spectra.target = stages.rowSpectra.Crop(0, y.apertureStart, rows.length, y.apertureSize);

  columns.source = spectra.target;
  columns.useAngular = true;
  columns.angular = MakeAngularTransfer();
  columns.target = firstOf(stages.work);

  rows.source = columns.target;
  rows.sourceOffset = 0;
  rows.forward = false;
  return { { spectra, columns, rows }, 3 };
}
} // namespace itk::optics
