// SPDX-License-Identifier: Apache-2.0
#include "Workflow/detail/EdgeMeasurement.h"

#include "Camera/detail/SlantedEdge.h"
#include "Measurement/detail/Plot.h"

namespace itk::optics
{
std::vector<MtfCurve>
EdgeMeasurement::Plan(std::vector<double> & frequencies)
{
  m_Input = m_Engine.MainInput().AsPlanes();
  m_Input.RequireReal();
  SeriesHeader header = m_Input.header;
  if (m_Settings.HasSensorPitch() && m_Settings.GetPixelPitch().GetNorm() != 0)
  {
    throw UsageError("give either `PixelPitch` or a sensor's pitch");
  }
  header.SetPitch(m_Settings.HasSensorPitch() ? MakeVector(m_Settings.GetSensorPitch(), m_Settings.GetSensorPitch())
                                              : m_Settings.GetPixelPitch());
  const bool hasPitch = header.HasPitch();
  m_Pitch = { hasPitch ? header.placement.spacing[0] : 1, hasPitch ? header.placement.spacing[1] : 1 };
  const ImageRegion<2> whole(MakeSize(header.size[0], header.size[1]));
  m_Region = m_Settings.HasEdgeRegion() ? m_Settings.GetEdgeRegion() : whole;
  if (!whole.IsInside(m_Region))
  {
    throw UsageError(Text(
      "`EdgeRegion` lies outside ", header.name, ", which has ", header.size[0], " x ", header.size[1], " pixels"));
  }
  m_IsSrgb = m_Settings.HasEdgeInSRGB() ? m_Settings.GetEdgeInSRGB()
                                        : header.IsEightBit() || (header.isColour && header.HasIntegers());
  m_Engine.findings.Set("model", "edge");
  m_Engine.findings.Set("encoding", m_IsSrgb ? "srgb" : "linear");

  const double highest = 1 / std::max(m_Pitch[0], m_Pitch[1]);
  if (!frequencies.empty() && !hasPitch)
  {
    throw UsageError(header.name + " does not state its pitch, which `Frequencies` needs; give `PixelPitch`");
  }
  if (!hasPitch)
  {
    m_Engine.findings.Warn(header.name +
                           " does not state its pitch, so frequencies are per pixel alone; give `PixelPitch`");
  }
  if (frequencies.empty())
  {
    const double step = RoundStep(highest / 80);
    for (int at = 0; at * step <= highest * (1 + 1e-9); ++at)
    {
      frequencies.push_back(at * step);
    }
  }
  const std::vector<double> wavelengths = header.WavelengthsOfSlices();
  std::vector<MtfCurve>     curves(header.isColour ? 1 : header.size[2]);
  for (std::size_t curve = 0; curve < curves.size(); ++curve)
  {
    curves[curve].wavelength = wavelengths.empty() ? NAN : wavelengths[curve];
    curves[curve].pitch = hasPitch ? m_Pitch[0] : NAN;
  }
  return curves;
}

std::vector<float>
EdgeMeasurement::ReadLight(std::size_t curve) const
{
  constexpr Colour     luminances{ 0.2126f, 0.7152f, 0.0722f };
  const SeriesHeader & header = m_Input.header;
  const auto           fullScale = static_cast<float>(header.FullScale());
  std::vector<float>   slice(header.Area());
  std::vector<float>   light(m_Region.GetNumberOfPixels());
  const std::array     size{ static_cast<int>(m_Region.GetSize(0)), static_cast<int>(m_Region.GetSize(1)) };
  const Plane          part =
    Plane::Dense(slice.data(), PixelType::Float32, static_cast<int>(header.size[0]), static_cast<int>(header.size[1]))
      .Crop(static_cast<int>(m_Region.GetIndex(0)), static_cast<int>(m_Region.GetIndex(1)), size[0], size[1]);
  for (std::size_t channel = 0; channel < (header.isColour ? 3 : 1); ++channel)
  {
    m_Input.ReadAs(curve + channel, 1, slice.data());
    std::vector<float> values(light.size());
    for (int at = 0; at < size[0] * size[1]; ++at)
    {
      const float value = part.Row<float>(at / size[0])[at % size[0]];
      if (!std::isfinite(value))
      {
        throw BadFrame("it has values that are NaN or infinite");
      }
      values[at] = value;
      light[at] += (m_IsSrgb ? LinearOfSrgb(value / fullScale) : value) * (header.isColour ? luminances[channel] : 1);
    }
    RequireUnclipped(values);
  }
  return light;
}

void
EdgeMeasurement::Measure(std::size_t number, MtfCurve & curve, const std::vector<double> & frequencies)
{
  std::vector<float> light = ReadLight(number);
  const SlantedEdge  edge(
    Plane::Dense(
      light.data(), PixelType::Float32, static_cast<int>(m_Region.GetSize(0)), static_cast<int>(m_Region.GetSize(1))),
    m_Settings.HasEdgeRegion());
  const int    axis = edge.Axis();
  const double slant = std::atan(edge.Slope() * m_Pitch[axis] / m_Pitch[1 - axis]);
  const double step = m_Pitch[axis] * std::cos(slant); // from pixel to pixel, along the edge's normal
  const auto   mtf = [&](double frequency) { return frequency * step < 1.01 ? edge.Mtf(frequency * step) : NAN; };
  std::transform(frequencies.begin(), frequencies.end(), curve.quality.mtf[axis].begin(), mtf);
  curve.quality.mtf50[axis] = FindMtf50(mtf, 0.002 / step, 1 / step);
  curve.pitch = std::isnan(curve.pitch) ? NAN : m_Pitch[axis];
  if (edge.IsCramped())
  {
    m_Engine.findings.Warn("the edge has less than ten times its width on either side, so the MTF lacks the far light "
                           "of diffraction, and may be too high by over 1 %");
  }
  if (constexpr double most = 0.03; std::abs(edge.Shading()) > most)
  {
    m_Engine.findings.Warn(Text("the light beside the edge is uneven, which changes the MTF by about ",
                                std::lround(100 * std::abs(edge.Shading())),
                                " %; divide the image by a flat field"));
  }
  m_Engine.findings.Set("edge", axis == 0 ? "upright" : "level");
  m_Engine.findings.Set("slant_deg", std::abs(slant) * 180 / Pi);
}

void
EdgeMeasurement::Compute(std::vector<MtfCurve> & curves, const std::vector<double> & frequencies)
{
  std::vector<std::string> failures;
  for (std::size_t number = 0; number < curves.size(); ++number)
  {
    m_Engine.data.progress(static_cast<double>(number) / static_cast<double>(curves.size()));
    curves[number].quality = {};
    curves[number].quality.mtf.fill(std::vector<double>(frequencies.size(), NAN));
    try
    {
      Measure(number, curves[number], frequencies);
    }
    catch (const BadFrame & error)
    {
      failures.push_back(Text("cannot measure ",
                              curves.size() > 1 ? Text("slice ", number, " of ") : "",
                              m_Input.header.name,
                              ": ",
                              error.what()));
    }
  }
  if (failures.size() == curves.size())
  {
    throw Error(failures.front() + (m_Settings.HasEdgeRegion()
                                      ? ""
                                      : "; `EdgeRegion` picks one edge out of a chart, or one near the border"));
  }
  if (!failures.empty())
  {
    m_Engine.findings.Warn(Text(failures.front(), "; curves left empty: ", failures.size()));
  }
}
} // namespace itk::optics
