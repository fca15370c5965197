// SPDX-License-Identifier: Apache-2.0
#include "Camera/detail/SensorExposure.h"

#include "Core/detail/Arena.h"
#include "Core/detail/Error.h"

namespace itk::optics
{
auto
SensorExposure::Run(const CameraRun & run, const SensorModel & sensor) -> Outcome
{
  using Output = CameraEnums::SensorOutput;
  const Lattice          pixels{ { sensor.size[0], sensor.size[1], 1 } };
  auto *                 result = run.data.output.On(run.data.device).Row<float>(0);
  float *                channels = nullptr;
  std::array<float *, 3> planes{};
  PlaneSurvey *          surveys = nullptr;
  Arena::LayOut(m_Work, run.data.device, [&](Arena & arena) {
    channels = arena.Take<float>(3 * sensor.image.Area());
    std::generate(planes.begin(), planes.end(), [&] { return arena.Take<float>(pixels.Count()); });
    surveys = arena.Take<PlaneSurvey>(sensor.size[1] + 1);
  });
  float *    rates = planes[0];
  float *    electrons = sensor.output == Output::Electrons ? result : planes[1];
  float *    counts = sensor.output == Output::Raw ? result : planes[2];
  const auto survey = [&](const float * plane) {
    run.kernels.Run(sensor.size[1],
                    SurveyRows{ { surveys + 1 }, plane, sensor.size, static_cast<float>(sensor.Saturation()) });
    run.kernels.Run(1, JoinSurveys{ { surveys }, surveys + 1, sensor.size[1] });
    PlaneSurvey whole{};
    run.data.Fetch(surveys, &whole);
    return whole;
  };

  m_Converter.Mix(run, sensor.image, sensor.responses, channels);
  run.kernels.Run(pixels, CollectLight{ channels, sensor.cells, sensor.pattern, rates });
  double seconds = sensor.exposureTime;
  if (seconds == 0)
  {
    const double peak = survey(rates).peak;
    if (peak <= 0)
    {
      throw Error("no light reaches the sensor, so no exposure time can be chosen; give one");
    }
    constexpr double filling = 0.9;
    seconds = filling * sensor.Saturation() / (peak + sensor.darkCurrent);
  }
  run.kernels.Run(pixels,
                  ReadOut{ rates,
                           static_cast<float>(seconds),
                           static_cast<float>(sensor.darkCurrent),
                           static_cast<float>(sensor.fullWell),
                           static_cast<float>(sensor.readNoise),
                           static_cast<float>(sensor.gain),
                           static_cast<float>(sensor.blackLevel),
                           static_cast<float>(sensor.GreatestCount()),
                           sensor.isNoisy,
                           sensor.seed,
                           electrons,
                           counts });
  if (sensor.output >= Output::Linear)
  {
    const bool hasColours = sensor.filters != CameraEnums::ColourFilterArray::None;
    if (hasColours && sensor.bands != m_Bands)
    {
      m_Primaries = PrimarySpectra(sensor.bands);
      m_Bands = sensor.bands;
    }
    Develop develop = sensor.Development(hasColours ? m_Primaries : std::vector<Tristimulus>());
    develop.counts = counts;
    develop.planes = result;
    run.kernels.Run(pixels, develop);
  }
  if (sensor.output == Output::Developed)
  {
    run.kernels.Run(Lattice{ { sensor.size[0], sensor.size[1], 3 } }, EncodeSrgb{ result, 1 });
  }
  const PlaneSurvey charge = survey(electrons);
  return { seconds, charge.sum / pixels.Count(), charge.full / pixels.Count() };
}
} // namespace itk::optics
