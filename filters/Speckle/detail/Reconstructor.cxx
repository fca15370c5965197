// SPDX-License-Identifier: Apache-2.0
#include "Speckle/detail/Reconstructor.h"

#include "Core/detail/Error.h"
#include "Speckle/detail/Reconstruction.h"

namespace itk::optics
{
namespace
{
float *
CalibrationOn(const DataManager & data, InputPort * port)
{
  return port ? port->On(data.device).Row<float>(0) : nullptr;
}
} // namespace

const Calibration &
Reconstructor::CalibrationFor(const Host & host, const Telescope & telescope, int side)
{
  if (!m_Model || m_Model->Obstruction() != telescope.obstruction)
  {
    m_Calibration.reset();
    m_Model = std::make_unique<SeeingModel>(host, telescope.obstruction);
  }
  if (!m_Calibration || m_Calibration->Order().side != side || m_Calibration->Order().cutoff != telescope.Cutoff())
  {
    m_Correction.reset();
    m_Calibration = std::make_unique<Calibration>(host, *m_Model, side, telescope.Cutoff(), true);
  }
  return *m_Calibration;
}

const CorrectionFit &
Reconstructor::CorrectionFor(const Host & host)
{
  if (!m_Correction)
  {
    m_Correction = std::make_unique<CorrectionFit>(host, *m_Calibration);
  }
  return *m_Correction;
}

SpeckleFindings
Reconstructor::Run(DataManager & data, const SpeckleSettings & settings, const BurstInputs & inputs)
{
  const auto          pixelsOf = [&](InputPort * port) { return CalibrationOn(data, port); };
  const Burst         burst{ data.input.On(data.device), inputs.height, pixelsOf(inputs.dark), pixelsOf(inputs.flat) };
  const Tiling        tiling(burst.pixels.width, burst.height, static_cast<int>(settings.tileSize), settings.overlap);
  const Calibration * calibration =
    settings.usesBispectrum ? &CalibrationFor(data.host, settings.telescope, tiling.side) : nullptr;

  const CorrectionFit * correction =
    calibration && !inputs.star && settings.adaptiveOptics.MayCorrect() ? &CorrectionFor(data.host) : nullptr;

  std::optional<ReferenceStar> star;
  if (inputs.star && calibration)
  {
    const Plane frames = inputs.star->On(data.device);
    const bool  isAlike = frames.width == burst.pixels.width && inputs.starHeight == burst.height;
    star.emplace(data.host,
                 *m_Model,
                 *calibration,
                 Burst{ frames, inputs.starHeight, isAlike ? burst.dark : nullptr, isAlike ? burst.flat : nullptr });
  }
  const NarrowBandInputs & narrow = inputs.narrow;
  if (narrow.frames)
  {
    m_NarrowImage.Resize(data.device, narrow.result.DenseBytes());
  }

  // A device that runs out of memory gets half the work at a time, until a single frame of a single tile fails too.
  for (std::size_t failed = SIZE_MAX;;)
  {
    Reconstruction reconstruction(
      data, m_Kernels.For(data.device, data.host), settings, burst, tiling, calibration, correction);
    TileSharing sharing(*inputs.peers);
    if (star)
    {
      reconstruction.AddStar(*star);
    }
    if (narrow.frames)
    {
      reconstruction.AddNarrowBand(
        { narrow.frames->On(data.device), inputs.height, pixelsOf(narrow.dark), pixelsOf(narrow.flat) },
        narrow.flatHasDark,
        narrow.result.At(m_NarrowImage.Write()));
    }
    try
    {
      SpeckleFindings findings = reconstruction.Run(m_Memory, failed / 2, sharing);
      if (narrow.frames)
      {
        data.device->ThreadQueue()->Download(narrow.result.At(m_NarrowImage.Read()), narrow.result);
      }
      return findings;
    }
    catch (const OutOfMemory &)
    {
      m_Memory.Release();
      m_Kernels = {};
      if (reconstruction.WorkBytes() >= failed || reconstruction.WorkBytes() == 0 || sharing.IsUnderWay())
      {
        throw;
      }
      failed = reconstruction.WorkBytes();
    }
  }
}
} // namespace itk::optics
