// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/SensorStage.h"

#include "Workflow/detail/SceneStages.h"

namespace itk::optics
{
bool
SensorStage::IsDescribed() const
{
  const CameraWorkflow & given = m_Settings;
  return given.HasSensorPitch() || given.HasFillFactor() || !given.GetQuantumEfficiency().empty() ||
         given.HasColourFilterArray() || given.HasExposureTime() || given.HasReadNoise() || given.HasDarkCurrent() ||
         given.HasFullWell() || given.HasGain() || given.HasBits() || given.HasBlackLevel();
}

auto
SensorStage::Configure(const ImageBase<3> & image, CameraEnums::SensorOutput output) -> Filter &
{
  const CameraWorkflow & given = m_Settings;
  const SensorSettings   usual;
  for (const auto & [name, isZero] :
       { std::pair{ "SensorPitch", given.HasSensorPitch() && given.GetSensorPitch() == 0 },
         { "ExposureTime", given.HasExposureTime() && given.GetExposureTime() == 0 },
         { "FullWell", given.HasFullWell() && given.GetFullWell() == 0 },
         { "Gain", given.HasGain() && given.GetGain() == 0 } })
  {
    if (isZero) // which the filter would take for unset
    {
      throw UsageError(Text('`', name, "` must be positive"));
    }
  }
  auto & filter = m_Engine.Stage<Filter>(Text(output));
  filter.SetQuantity(output);
  filter.SetSensorPitch(given.GetSensorPitch());
  filter.SetFillFactor(given.HasFillFactor() ? given.GetFillFactor() : usual.fillFactor);
  filter.SetQuantumEfficiency(given.GetQuantumEfficiency().empty() ? usual.efficiency : given.GetQuantumEfficiency());
  filter.SetEfficiencyWavelengths(given.GetEfficiencyWavelengths());
  filter.SetUseNearestWavelength(given.GetUseNearestWavelength());
  filter.SetColourFilterArray(given.GetColourFilterArray());
  filter.SetExposureTime(given.GetExposureTime());
  filter.SetReadNoise(given.GetReadNoise());
  filter.SetDarkCurrent(given.GetDarkCurrent());
  filter.SetFullWell(given.GetFullWell());
  filter.SetGain(given.GetGain());
  filter.SetBits(given.HasBits() ? given.GetBits() : usual.bits);
  filter.SetBlackLevel(given.HasBlackLevel() ? given.GetBlackLevel() : usual.blackLevel);
  filter.SetNoise(given.GetNoise());
  filter.SetSeed(given.GetSeed());
  filter.SetExposure(given.GetExposure());
  filter.SetWorkMemoryLimit(given.GetMemoryLimit());
  SceneStages::Connect(filter, image);
  Rewording([&] { SeriesEngine::Check(filter); },
            [](const std::string & cause) {
              return cause +
                     (cause.rfind("the wavelength ", 0) == 0 ? "; see `Wavelengths` and `UseNearestWavelength`" : "");
            });
  return filter;
}

SeriesHeader
SensorStage::HeaderOf(SeriesHeader image, Filter & filter)
{
  using Output = CameraEnums::SensorOutput;
  image.TakeGrid(*filter.GetOutput());
  image.ForgetPlace();
  image.notes.clear();
  image.fitsCards.clear();
  image.isCalibrated = true;
  if (filter.GetQuantity() < Output::Linear)
  {
    image.placement.dimension = 2;
    image.notes[ValueUnitKey] = filter.GetQuantity() == Output::Raw ? "counts" : "electrons";
    return image;
  }
  return SceneStages::HeaderOf(image, Quantity::SRGB);
}

const DeviceReal *
SensorStage::Run(Filter & filter)
{
  const DeviceReal * result = m_Engine.Run(filter);
  OpticsFindings &   findings = m_Engine.findings;
  const auto &       size = result->GetLargestPossibleRegion().GetSize();
  findings.Set("sensor_size", std::array{ size[0], size[1] });
  findings.Set("sensor_pitch_mm", result->GetSpacing()[0]);
  findings.Set("exposure_time_s", filter.GetExposureTimeUsed());
  findings.Set("developed", filter.GetQuantity() >= CameraEnums::SensorOutput::Linear);
  findings.Set("gain", filter.GetGainUsed());
  findings.Set("black_level", filter.GetBlackLevelUsed());
  findings.Set("mean_electrons", filter.GetMeanElectrons());
  findings.Set("saturated_fraction", filter.GetSaturatedFraction());
  return result;
}
} // namespace itk::optics
